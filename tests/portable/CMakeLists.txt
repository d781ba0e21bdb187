# The checks that every platform runs. They need no test framework, so that scripts/portable.sh can build this folder
# alone with any cross compiler.

cmake_minimum_required(VERSION 3.21)
if(NOT TARGET weft::weft)
    project(portable C)
    enable_testing()
    set(CMAKE_C_STANDARD 11)
    # Windows finds a DLL beside the program.
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_subdirectory(../.. weft)
endif()

function(add_portable_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE weft::weft weft::deterministic $<$<BOOL:${UNIX}>:m>)
    weft_warnings(${name})
endfunction()

function(add_portable_test name)
    add_portable_program(portable_${name} ${name}.c)
    add_test(NAME portable_${name} COMMAND portable_${name})
endfunction()

add_portable_program(portable main.c scene.c)
add_test(NAME portable COMMAND portable ${CMAKE_CURRENT_SOURCE_DIR}/../data/version1.weft)

add_portable_test(growth)
if(WEFT_THREADS)
    add_portable_test(float_mode)
endif()

# Only calls from a static library can be wrapped, and only by GNU's linker.
if(MINGW AND NOT BUILD_SHARED_LIBS)
    add_portable_test(windows_files)
    foreach(call Sleep MoveFileExW ReplaceFileW)
        target_link_options(portable_windows_files PRIVATE LINKER:--wrap=__imp_${call})
    endforeach()
endif()
