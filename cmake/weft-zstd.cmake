# Defines weft::zstd, which weft::recording links, if zstd is found. The build and the installed package share this.

if(TARGET weft::zstd)
    return()
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(WEFT_ZSTD_PC QUIET libzstd>=1.4)
endif()
find_path(WEFT_ZSTD_INCLUDE_DIR zstd.h HINTS ${WEFT_ZSTD_PC_INCLUDE_DIRS})
find_library(WEFT_ZSTD_LIBRARY NAMES zstd zstd_static libzstd NAMES_PER_DIR HINTS ${WEFT_ZSTD_PC_LIBRARY_DIRS})
if(WEFT_ZSTD_INCLUDE_DIR AND WEFT_ZSTD_LIBRARY)
    add_library(weft::zstd UNKNOWN IMPORTED)
    set_target_properties(weft::zstd PROPERTIES
        IMPORTED_LOCATION "${WEFT_ZSTD_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${WEFT_ZSTD_INCLUDE_DIR}")
endif()
