# Compiles every C and C++ snippet of the README and the manual, and runs those that are whole programs.

find_package(Python3 REQUIRED COMPONENTS Interpreter)
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages} extract.py given.h given.hpp)

set(CMAKE_CXX_STANDARD 17) # the oldest that <weft/weft.hpp> takes
add_custom_target(snippets)
foreach(page IN LISTS pages)
    cmake_path(GET page STEM page_name)
    execute_process(
        COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/extract.py
            ${page} ${CMAKE_CURRENT_BINARY_DIR}/${page_name}
        OUTPUT_VARIABLE sources COMMAND_ERROR_IS_FATAL ANY)
    foreach(source ${sources})
        cmake_path(GET source FILENAME name)
        string(MAKE_C_IDENTIFIER snippet_${page_name}_${name} target)
        if(name MATCHES "^program")
            add_executable(${target} ${source})
            add_test(NAME ${target} COMMAND ${target} WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${page_name})
        else()
            add_library(${target} OBJECT ${source})
            # A fragment shows a call, not what is done with its result.
            target_compile_options(${target} PRIVATE -Wno-unused -Wno-unused-parameter)
        endif()
        target_compile_options(${target} BEFORE PRIVATE -Wall -Wextra -Wpedantic -Wconversion -Werror)
        target_link_libraries(${target} PRIVATE weft::json weft::recording weft::weft m)
        add_dependencies(snippets ${target})
    endforeach()
endforeach()
