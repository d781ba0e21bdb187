# Installs, tests and measures the LuaJIT binding.

if(NOT TARGET weft_shared)
    return()
endif()

# The binding needs each add-on as a shared library, on the same core that it has loaded. Sets <name>_library to that
# target, which is a new one unless all libraries are shared.
function(weft_lua_add_on name)
    if(BUILD_SHARED_LIBS)
        set(${name}_library weft_${name} PARENT_SCOPE)
        return()
    endif()
    set(target weft_${name}_shared)
    set(${name}_library ${target} PARENT_SCOPE)
    weft_add_library(${name}_shared weft_${name} SHARED ${ARGN})
    target_link_libraries(${target} PRIVATE weft_shared)
    # The binding looks for it where the core is. Its import library must not take the static one's name.
    set_target_properties(${target} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:weft_shared> RUNTIME_OUTPUT_DIRECTORY $<TARGET_FILE_DIR:weft_shared>
        ARCHIVE_OUTPUT_NAME ${target} EXPORT_COMPILE_COMMANDS OFF WEFT_UNSANITIZED ON)
    if(WEFT_INSTALL)
        # Without the plain name, -lweft_<name> goes on finding the static library.
        install(TARGETS ${target} LIBRARY NAMELINK_SKIP)
    elseif(NOT WEFT_TESTS)
        set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
endfunction()

if(TARGET weft_json)
    weft_lua_add_on(json ${WEFT_JSON_SOURCES})
endif()
if(TARGET weft_json_shared)
    target_link_libraries(weft_json_shared PRIVATE weft::yajl)
endif()
if(TARGET weft_recording)
    weft_lua_add_on(recording ${WEFT_RECORDING_SOURCES})
endif()
if(TARGET weft_recording_shared)
    weft_link_recording(weft_recording_shared)
endif()

if(WEFT_INSTALL)
    set(module_dir ${CMAKE_INSTALL_DATADIR}/lua/5.1)
    # A path from the modules to the library's folder, so that the installed tree works under any prefix.
    if(WIN32)
        cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_BINDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/lua/5.1/weft
            OUTPUT_VARIABLE library_dir)
    else()
        cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_DATADIR}/lua/5.1/weft
            OUTPUT_VARIABLE library_dir)
    endif()
    file(GENERATE OUTPUT location.lua CONTENT "return \"${library_dir}/\"\n")
    install(FILES weft.lua DESTINATION ${module_dir})
    install(DIRECTORY weft DESTINATION ${module_dir})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/location.lua DESTINATION ${module_dir}/weft)

    # `--component lua` puts the modules and the library, and nothing else, straight into a game's folder or a rock.
    set(WEFT_LUA_LIBRARY_DIR . CACHE STRING "Where the component lua puts the shared library")
    set(component COMPONENT lua EXCLUDE_FROM_ALL)
    install(FILES weft.lua DESTINATION . ${component})
    install(DIRECTORY weft DESTINATION . ${component})
    file(TO_CMAKE_PATH "${WEFT_LUA_LIBRARY_DIR}" component_library_dir)
    install(PROGRAMS $<TARGET_FILE:weft_shared> DESTINATION ${component_library_dir}
        RENAME ${CMAKE_SHARED_LIBRARY_PREFIX}weft${CMAKE_SHARED_LIBRARY_SUFFIX} ${component})
    foreach(name json recording)
        if(NOT ${name}_library)
            continue()
        endif()
        set(component COMPONENT lua-${name} EXCLUDE_FROM_ALL)
        install(PROGRAMS $<TARGET_FILE:${${name}_library}> DESTINATION ${component_library_dir}
            RENAME ${CMAKE_SHARED_LIBRARY_PREFIX}weft_${name}${CMAKE_SHARED_LIBRARY_SUFFIX} ${component})
        if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
            # A plain copy would look for YAJL or zstd in the build's folder and in the player's working directory.
            install(CODE [[
                list(GET CMAKE_INSTALL_MANIFEST_FILES -1 copy)
                file(RPATH_REMOVE FILE "$ENV{DESTDIR}${copy}")]] ${component})
        endif()
    endforeach()
endif()

set(environment "WEFT_LIBRARY=$<TARGET_FILE:weft_shared>" "LUA_PATH=${CMAKE_CURRENT_SOURCE_DIR}/?.lua")
set(benchmarks ${PROJECT_SOURCE_DIR}/bench/lua)

if(WEFT_BENCH)
    add_custom_target(weft_bench_lua
        COMMAND ${CMAKE_COMMAND} -E env ${environment} luajit ${benchmarks}/movement.lua
        COMMAND ${CMAKE_COMMAND} -E env ${environment} luajit ${benchmarks}/compare.lua
        DEPENDS weft_shared USES_TERMINAL VERBATIM)
endif()

if(WEFT_TESTS)
    find_program(WEFT_LUAJIT luajit)
    find_program(WEFT_BUSTED busted)
    if(NOT WEFT_LUAJIT OR NOT WEFT_BUSTED)
        message(WARNING "The Lua binding is not tested, because luajit or busted is missing.")
        return()
    endif()
    add_test(NAME lua_declarations COMMAND ${WEFT_LUAJIT} ${CMAKE_CURRENT_SOURCE_DIR}/generate.lua --check)
    add_test(NAME lua_example COMMAND ${WEFT_LUAJIT} ${CMAKE_CURRENT_SOURCE_DIR}/example.lua)
    add_test(NAME lua_benchmark COMMAND ${WEFT_LUAJIT} ${benchmarks}/movement.lua --check)
    add_test(NAME lua_comparison COMMAND ${WEFT_LUAJIT} ${benchmarks}/compare.lua --check)
    add_test(NAME lua_differential COMMAND ${WEFT_LUAJIT} ${CMAKE_CURRENT_SOURCE_DIR}/differential/main.lua)
    set_tests_properties(lua_differential PROPERTIES SKIP_RETURN_CODE 77)
    set_tests_properties(lua_example lua_benchmark lua_comparison lua_differential
        PROPERTIES ENVIRONMENT "${environment}")
    add_test(NAME lua_specs COMMAND ${WEFT_BUSTED} --lua=${WEFT_LUAJIT} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(lua_specs PROPERTIES ENVIRONMENT "WEFT_LIBRARY=$<TARGET_FILE:weft_shared>")
endif()
