# The checks that every platform runs. They need no test framework, so that scripts/portable.sh can build this folder
# alone with any cross compiler. It may add DEMO=ON, and DROP_IN, the folder of a drop-in to check as well. The C++
# checks are left out where it names no C++ compiler.

cmake_minimum_required(VERSION 3.21)
if(NOT TARGET weft::weft)
    project(portable C)
    if(CMAKE_CXX_COMPILER)
        enable_language(CXX)
    endif()
    enable_testing()
    set(CMAKE_C_STANDARD 11)
    # Windows finds a DLL beside the program.
    set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    add_library(weft::zstd INTERFACE IMPORTED)
    target_include_directories(weft::zstd INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}/zstd)
    set(WEFT_RECORDING ON)
    add_subdirectory(../.. weft)
endif()

set(old_save ${CMAKE_CURRENT_SOURCE_DIR}/../data/version1.weft)

function(add_portable_program name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE weft::weft weft::deterministic $<$<BOOL:${UNIX}>:m>)
    weft_warnings(${name})
endfunction()

# Adds portable_<name> from <name>.c. The library's calls of any functions that follow go to the test's wrappers.
function(add_portable_test name)
    add_portable_program(portable_${name} ${name}.c)
    add_test(NAME portable_${name} COMMAND portable_${name})
    foreach(call IN LISTS ARGN)
        target_link_options(portable_${name} PRIVATE LINKER:-wrap,${call})
    endforeach()
endfunction()

add_portable_program(portable main.c scene.c)
add_test(NAME portable COMMAND portable ${old_save})

add_portable_test(game_data)
add_portable_test(growth)
add_portable_test(logic)
add_portable_test(loop_exits)
add_portable_test(recording)
target_link_libraries(portable_recording PRIVATE weft::recording weft::zstd)
add_portable_test(sparse)
add_portable_test(structs)
if(WEFT_THREADS)
    add_portable_test(float_mode)
endif()

if(CMAKE_CXX_COMPILER_LOADED)
    include(cpp.cmake)
endif()

# Only calls from a static library can be wrapped.
if(MINGW AND NOT BUILD_SHARED_LIBS)
    add_portable_test(windows_files __imp_Sleep __imp_MoveFileExW __imp_ReplaceFileW)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT BUILD_SHARED_LIBS)
    add_portable_test(workers pthread_mutex_init pthread_cond_init pthread_create)
    add_portable_test(mappings mmap munmap mremap)
    # A sanitizer build makes no mappings, and QEMU's user mode has its own in place of a kernel's.
    if(WEFT_SANITIZE OR CMAKE_CROSSCOMPILING_EMULATOR MATCHES "^qemu-")
        set_tests_properties(portable_mappings PROPERTIES DISABLED ON)
    endif()
endif()

if(DEMO)
    add_portable_program(portable_demo ../../examples/demo.c)
    add_test(NAME portable_demo COMMAND portable_demo)
endif()

if(DROP_IN)
    # It gets no float flags. The scene is the user's own code, and does.
    add_library(drop_in OBJECT ${DROP_IN}/weft.c)
    weft_warnings(drop_in)
    find_package(Threads REQUIRED)
    add_executable(portable_drop_in main.c scene.c)
    target_link_libraries(portable_drop_in PRIVATE drop_in weft::deterministic Threads::Threads $<$<BOOL:${UNIX}>:m>)
    target_include_directories(portable_drop_in PRIVATE ../../include)
    add_test(NAME portable_drop_in COMMAND portable_drop_in ${old_save})
    set_tests_properties(portable portable_drop_in PROPERTIES RESOURCE_LOCK saved_file)
endif()
