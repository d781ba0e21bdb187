# Finds what the libraries need: xxHash's header, threads and, for weft::json, Jansson.

find_package(PkgConfig QUIET)

# Only the header is used, so the host's copy serves a cross build too.
find_file(WEFT_XXHASH_HEADER xxhash.h PATHS /usr/include /usr/local/include CMAKE_FIND_ROOT_PATH_BOTH)
set(xxhash_header ${WEFT_XXHASH_HEADER})
if(NOT xxhash_header)
    include(FetchContent)
    # SOURCE_SUBDIR names a folder without a CMakeLists.txt, so that none of xxHash's targets is added.
    FetchContent_Declare(xxhash
        GIT_REPOSITORY https://github.com/Cyan4973/xxHash.git GIT_TAG v0.8.2 SOURCE_SUBDIR doc)
    FetchContent_MakeAvailable(xxhash)
    set(xxhash_header ${xxhash_SOURCE_DIR}/xxhash.h)
endif()
# A folder of its own keeps the host's other headers out of a cross compiler's path.
set(WEFT_XXHASH_DIR ${PROJECT_BINARY_DIR}/xxhash)
configure_file(${xxhash_header} ${WEFT_XXHASH_DIR}/xxhash.h COPYONLY)

if(WEFT_THREADS)
    set(THREADS_PREFER_PTHREAD_FLAG ON)
    find_package(Threads REQUIRED)
endif()

if(WEFT_JSON)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(WEFT_JANSSON QUIET IMPORTED_TARGET GLOBAL jansson)
    endif()
    if(NOT WEFT_JANSSON_FOUND)
        message(FATAL_ERROR "weft::json and the weft command need Jansson and pkg-config (on Debian: libjansson-dev "
            "and pkg-config). Install them, or configure with -DWEFT_JSON=OFF for the core library alone.")
    endif()
endif()
