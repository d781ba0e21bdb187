# Links with MinGW's tools. MSVC's code calls the stack probe by another name, and refers to _fltused if it has floats.

set(CMAKE_C_STANDARD_LIBRARIES_INIT "")
set(CMAKE_C_CREATE_STATIC_LIBRARY "<CMAKE_COMMAND> -E rm -f <TARGET>" "<CMAKE_AR> qcs <TARGET> <OBJECTS>")
set(CMAKE_C_LINK_EXECUTABLE "<CMAKE_LINKER> <OBJECTS> <LINK_LIBRARIES> -o <TARGET>")
string(APPEND CMAKE_C_LINK_EXECUTABLE " -Wl,--defsym=__chkstk=___chkstk_ms,--defsym=_fltused=0")

set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "")
set(CMAKE_CXX_LINK_EXECUTABLE "${CMAKE_C_LINK_EXECUTABLE}")
# The code for exceptions cannot be linked in this way, so a target that is only compiled has to ask for them.
string(REPLACE " /EHsc" "" CMAKE_CXX_FLAGS_INIT "${CMAKE_CXX_FLAGS_INIT}")
