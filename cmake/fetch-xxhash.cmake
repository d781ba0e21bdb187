# Clones xxHash into FOLDER. FetchContent's own git step cannot say what to do when it fails.

file(REMOVE_RECURSE "${FOLDER}")
execute_process(COMMAND git clone --quiet --depth 1 --branch v0.8.2 https://github.com/Cyan4973/xxHash.git "${FOLDER}"
    RESULT_VARIABLE result ERROR_VARIABLE reason)
if(NOT result EQUAL 0)
    message(FATAL_ERROR "Weft needs xxhash.h, which is not installed and could not be fetched with git. Install it (on "
        "Debian: libxxhash-dev), or set WEFT_XXHASH_HEADER to the full path of a copy.\n${reason}(git: ${result})")
endif()
