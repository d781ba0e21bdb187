# A user's project. It gets Weft from a folder (FOLDER), a git repository (REPOSITORY) or an installation.
cmake_minimum_required(VERSION 3.21)
project(consumer CXX)
if(NOT CXX_ONLY)
    enable_language(C)
endif()

if(FOLDER)
    add_subdirectory(${FOLDER} weft)
elseif(REPOSITORY)
    include(FetchContent)
    FetchContent_Declare(weft GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
    FetchContent_MakeAvailable(weft)
else()
    find_package(weft 1.0 REQUIRED ${COMPONENTS})
endif()

function(add_program name source)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_program(namespaces namespaces.cpp weft::weft)
target_compile_features(namespaces PRIVATE cxx_std_20)
if(CXX_ONLY)
    return()
endif()

add_program(game game.c weft::weft weft::deterministic)
add_program(save_file save_file.c weft::weft)

add_program(game_shared game.c weft::shared)
set_target_properties(game_shared PROPERTIES EXCLUDE_FROM_ALL ON)

if(TARGET weft::json)
    add_program(json json.c weft::json)
endif()
