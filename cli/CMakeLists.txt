# The `weft` command.

if(NOT TARGET weft_json)
    return()
endif()

add_executable(weft_cli main.c commands.c info.c show.c)
set_target_properties(weft_cli PROPERTIES OUTPUT_NAME weft)
target_link_libraries(weft_cli PRIVATE weft::json)
weft_warnings(weft_cli)
if(MINGW)
    # The program starts at wmain.
    target_link_options(weft_cli PRIVATE -municode)
endif()

if(WEFT_INSTALL)
    if(BUILD_SHARED_LIBS AND UNIX)
        file(RELATIVE_PATH libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
        set_target_properties(weft_cli PROPERTIES INSTALL_RPATH "$<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN>/${libraries}")
    endif()
    install(TARGETS weft_cli)
endif()
