# Defines weft::yajl, the parser that weft::json links, if YAJL is found. The build and the installed package share
# this. YAJL itself installs only a pkg-config file; the CMake packages are those of package managers.

if(TARGET weft::yajl)
    return()
endif()

if(NOT WEFT_YAJL_LIBRARY)
    find_package(yajl CONFIG QUIET)
    foreach(weft_yajl_target yajl::yajl yajl)
        if(yajl_FOUND AND TARGET ${weft_yajl_target})
            add_library(weft::yajl INTERFACE IMPORTED)
            set_target_properties(weft::yajl PROPERTIES INTERFACE_LINK_LIBRARIES ${weft_yajl_target})
            return()
        endif()
    endforeach()
endif()

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(WEFT_YAJL_PC QUIET yajl>=2)
endif()
# Some versions of yajl.pc name the folder of the headers, and others its parent.
find_path(WEFT_YAJL_INCLUDE_DIR yajl/yajl_parse.h HINTS ${WEFT_YAJL_PC_INCLUDE_DIRS} PATH_SUFFIXES ..)
find_library(WEFT_YAJL_LIBRARY NAMES yajl yajl_s NAMES_PER_DIR HINTS ${WEFT_YAJL_PC_LIBRARY_DIRS})
if(WEFT_YAJL_INCLUDE_DIR AND WEFT_YAJL_LIBRARY)
    add_library(weft::yajl UNKNOWN IMPORTED)
    set_target_properties(weft::yajl PROPERTIES
        IMPORTED_LOCATION "${WEFT_YAJL_LIBRARY}" INTERFACE_INCLUDE_DIRECTORIES "${WEFT_YAJL_INCLUDE_DIR}")
endif()
