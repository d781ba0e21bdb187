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

add_executable(portable main.c scene.c)
target_link_libraries(portable PRIVATE weft::weft weft::deterministic)
weft_warnings(portable)
add_test(NAME portable COMMAND portable ${CMAKE_CURRENT_SOURCE_DIR}/../data/version1.weft)

add_executable(growth growth.c)
target_link_libraries(growth PRIVATE weft::weft)
weft_warnings(growth)
add_test(NAME growth COMMAND growth)
