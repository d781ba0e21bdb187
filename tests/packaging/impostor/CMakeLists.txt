# A project that is only configured, to see which flags Weft would give to compilers that are not on this machine. It
# passes for SYSTEM and for the compiler COMPILER of version VERSION. Weft comes from FOLDER, or from an installation.
cmake_minimum_required(VERSION 3.21)
project(impostor ${LANGUAGES})
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

if(NOT FOLDER)
    find_package(weft REQUIRED)
endif()
set(CMAKE_SYSTEM_NAME ${SYSTEM})
foreach(language IN LISTS LANGUAGES)
    set(CMAKE_${language}_COMPILER_ID ${COMPILER})
    set(CMAKE_${language}_COMPILER_VERSION ${VERSION})
endforeach()
if(FOLDER)
    add_subdirectory(${FOLDER} weft)
endif()

add_library(game OBJECT ../consumer/namespaces.cpp ../consumer/game.c)
target_link_libraries(game PRIVATE weft::weft weft::deterministic)
