# Clang in MSVC's dialect, on a machine without Microsoft's SDK: MinGW lends its headers, its libraries and its linker.
# CLANG_CL is a Clang under the name clang-cl, and MINGW_INCLUDE the folder that holds MinGW's windows.h.
# MINGW_CXX_INCLUDE is that of its C++ library.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_C_COMPILER ${CLANG_CL})
set(CMAKE_C_FLAGS_INIT "--target=x86_64-pc-windows-msvc /O2 /arch:AVX2 /GS- /Zl")
string(APPEND CMAKE_C_FLAGS_INIT " -imsvc \"${MINGW_INCLUDE}\" \"/FI${CMAKE_CURRENT_LIST_DIR}/system.h\"")
set(CMAKE_CXX_COMPILER ${CLANG_CL})
set(CMAKE_CXX_FLAGS_INIT "-imsvc \"${MINGW_CXX_INCLUDE}\" -imsvc \"${MINGW_CXX_INCLUDE}/x86_64-w64-mingw32\"")
# Only Microsoft's runtime has what RTTI and the guards of local statics need.
string(APPEND CMAKE_CXX_FLAGS_INIT " ${CMAKE_C_FLAGS_INIT} /GR- /Zc:threadSafeInit-")
# Of the cold inline functions, whose sections would all have one name, MinGW's linker would keep only the first.
string(APPEND CMAKE_CXX_FLAGS_INIT " -mllvm -profile-guided-section-prefix=false")
set(CMAKE_MSVC_RUNTIME_LIBRARY "")
set(CMAKE_AR x86_64-w64-mingw32-ar CACHE STRING "")
set(CMAKE_LINKER x86_64-w64-mingw32-gcc CACHE STRING "")
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_USER_MAKE_RULES_OVERRIDE ${CMAKE_CURRENT_LIST_DIR}/rules.cmake)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CLANG_CL MINGW_INCLUDE MINGW_CXX_INCLUDE)
set(CMAKE_TRY_COMPILE_CONFIGURATION Release)
