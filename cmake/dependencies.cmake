# Finds what the libraries need: xxHash's header, threads, YAJL for weft::json and zstd for weft::recording.

find_package(PkgConfig QUIET)

# Only the header is used, so the host's copy serves a cross build too.
find_file(WEFT_XXHASH_HEADER xxhash.h PATHS /usr/include /usr/local/include CMAKE_FIND_ROOT_PATH_BOTH)
set(xxhash_header ${WEFT_XXHASH_HEADER})
if(NOT xxhash_header)
    include(FetchContent)
    # SOURCE_SUBDIR names a folder without a CMakeLists.txt, so that none of xxHash's targets is added.
    FetchContent_Declare(xxhash SOURCE_SUBDIR doc
        DOWNLOAD_COMMAND ${CMAKE_COMMAND} -DFOLDER=<SOURCE_DIR> -P ${CMAKE_CURRENT_LIST_DIR}/fetch-xxhash.cmake)
    FetchContent_MakeAvailable(xxhash)
    set(xxhash_header ${xxhash_SOURCE_DIR}/xxhash.h)
endif()
if(NOT EXISTS "${xxhash_header}" OR IS_DIRECTORY "${xxhash_header}")
    message(FATAL_ERROR "${xxhash_header} is not a file. Set WEFT_XXHASH_HEADER to the full path of xxhash.h.")
endif()
# A folder of its own keeps the host's other headers out of a cross compiler's path.
set(WEFT_XXHASH_DIR ${PROJECT_BINARY_DIR}/xxhash)
configure_file(${xxhash_header} ${WEFT_XXHASH_DIR}/xxhash.h COPYONLY)

if(WEFT_THREADS)
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads REQUIRED)
endif()

if(WEFT_JSON)
    include(${CMAKE_CURRENT_LIST_DIR}/weft-yajl.cmake)
    if(NOT TARGET weft::yajl)
        message(FATAL_ERROR "weft::json and the weft command need YAJL 2 (on Debian: libyajl-dev). Install it, add its "
            "prefix to CMAKE_PREFIX_PATH, or set WEFT_YAJL_INCLUDE_DIR and WEFT_YAJL_LIBRARY. -DWEFT_JSON=OFF builds "
            "the core library alone.")
    endif()
endif()

if(WEFT_RECORDING)
    include(${CMAKE_CURRENT_LIST_DIR}/weft-zstd.cmake)
    if(NOT TARGET weft::zstd)
        message(FATAL_ERROR "weft::recording needs zstd 1.4 or later (on Debian: libzstd-dev). Install it, add its "
            "prefix to CMAKE_PREFIX_PATH, or set WEFT_ZSTD_INCLUDE_DIR and WEFT_ZSTD_LIBRARY. -DWEFT_RECORDING=OFF "
            "builds without it.")
    endif()
endif()
