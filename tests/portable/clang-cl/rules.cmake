# Links with MinGW's tools. MSVC's code calls the stack probe by another name, and refers to _fltused if it has floats.

set(CMAKE_C_STANDARD_LIBRARIES_INIT "")
set(CMAKE_C_CREATE_STATIC_LIBRARY "<CMAKE_COMMAND> -E rm -f <TARGET>" "<CMAKE_AR> qcs <TARGET> <OBJECTS>")
set(CMAKE_C_LINK_EXECUTABLE "<CMAKE_LINKER> <OBJECTS> <LINK_LIBRARIES> -o <TARGET>")
string(APPEND CMAKE_C_LINK_EXECUTABLE " -Wl,--defsym=__chkstk=___chkstk_ms,--defsym=_fltused=0")
