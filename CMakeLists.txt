cmake_minimum_required(VERSION 3.21)

include(cmake/version.cmake)
project(weft VERSION ${WEFT_VERSION} DESCRIPTION "A deterministic entity component system" LANGUAGES C)

# A project that embeds Weft gets the library alone unless it asks for more.
option(WEFT_THREADS "Run jobs on Weft's own threads" ON)
option(WEFT_FILES "Read and write files" ON)
option(WEFT_JSON "Build weft::json (needs Jansson)" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_CLI "Build the weft command (needs WEFT_JSON and WEFT_FILES)" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_LUA "Include the LuaJIT binding" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_INSTALL "Generate install rules" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_EXAMPLES "Build the examples" OFF)
option(WEFT_BENCH "Build the benchmark" OFF)
option(WEFT_TESTS "Build the tests (needs cmocka)" OFF)
option(WEFT_WERROR "Treat warnings in Weft's own code as errors" OFF)
set(WEFT_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(cmake/flags.cmake)
include(cmake/dependencies.cmake)
include(cmake/libraries.cmake)

if(WEFT_TESTS)
    enable_testing()
endif()

function(weft_add_part folder wanted)
    if(wanted AND EXISTS ${PROJECT_SOURCE_DIR}/${folder}/CMakeLists.txt)
        add_subdirectory(${folder})
    endif()
endfunction()

if(WEFT_JSON AND WEFT_FILES)
    weft_add_part(cli ${WEFT_CLI})
endif()
weft_add_part(bindings/luajit ${WEFT_LUA})
weft_add_part(examples ${WEFT_EXAMPLES})
weft_add_part(bench ${WEFT_BENCH})
weft_add_part(tests ${WEFT_TESTS})

if(WEFT_INSTALL)
    include(cmake/install.cmake)
endif()
