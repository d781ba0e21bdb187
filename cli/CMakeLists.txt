# The `weft` command.

if(NOT TARGET weft_json)
    return()
endif()

# All but the recordings and the operating system, for which the tests have other parts too.
add_library(weft_cli_core OBJECT
    main.c commands.c options.c errors.c input.c progress.c text.c values.c lookup.c info.c show.c convert.c diff.c)
target_link_libraries(weft_cli_core PUBLIC weft::json)
weft_warnings(weft_cli_core)

if(TARGET weft::recording)
    add_library(weft_cli_recordings OBJECT
        recordings/open.c recordings/keyframes.c recordings/info.c recordings/compare.c recordings/diff.c)
    target_link_libraries(weft_cli_recordings PUBLIC weft::recording)
else()
    add_library(weft_cli_recordings OBJECT no_recordings.c)
endif()
target_link_libraries(weft_cli_recordings PUBLIC weft::json)
weft_warnings(weft_cli_recordings)

add_executable(weft_cli os.c)
set_target_properties(weft_cli PROPERTIES OUTPUT_NAME weft)
target_link_libraries(weft_cli PRIVATE weft_cli_core weft_cli_recordings)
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
