# Compiler flags: the build type, warnings, float determinism and sanitizers. None leaks into a consumer.

if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    if(WEFT_TESTS OR WEFT_EXAMPLES OR WEFT_BENCH)
        enable_language(CXX)
    endif()
    # Release is the -O2 that distributions use and that the published figures were measured with.
    string(REPLACE -O3 -O2 CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")
    string(REPLACE -O3 -O2 CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)

# Turns on the project's warnings for one target.
function(weft_warnings target)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${WEFT_WERROR}>:/WX>)
    else()
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wconversion -Wshadow $<$<BOOL:${WEFT_WERROR}>:-Werror>)
    endif()
    if(MINGW)
        # Its isnan and isinf pass a double to their float versions, in a branch that is never taken.
        target_compile_options(${target} PRIVATE -Wno-float-conversion)
    endif()
endfunction()

# Fused multiply-adds and the x87's wide registers both round differently from plain IEEE arithmetic. Each kind of
# compiler is told so in its own words. MSVC's /fp:precise forbids fusing from Visual Studio 2022 on; clang-cl's never.
set(oldest_msvc 19.30)
set(msvc_float_flags /fp:precise)
set(clang_cl_float_flags /clang:-ffp-contract=off)
set(gnu_float_flags -ffp-contract=off)
include(CheckSymbolExists)
if(CMAKE_SIZEOF_VOID_P EQUAL 4 AND NOT MSVC)
    check_symbol_exists(__i386__ "" WEFT_X86_32)
    if(WEFT_X86_32)
        list(APPEND gnu_float_flags -msse2 -mfpmath=sse)
    endif()
endif()
# For IBM Z, GCC in its ISO modes computes floats as doubles. "fast" means in their own type.
set(gcc_float_flags "")
check_symbol_exists(__s390__ "" WEFT_S390)
if(WEFT_S390)
    set(gcc_float_flags -fexcess-precision=fast)
endif()

# WEFT_FLOAT_FLAGS are those of the compiler that builds Weft.
if(CMAKE_C_COMPILER_ID STREQUAL "MSVC")
    if(CMAKE_C_COMPILER_VERSION VERSION_LESS oldest_msvc)
        message(FATAL_ERROR "Weft needs Visual Studio 2022 or later. MSVC ${CMAKE_C_COMPILER_VERSION} may fuse "
            "multiplications with additions, and would then compute other worlds than every other platform.")
    endif()
    set(WEFT_FLOAT_FLAGS ${msvc_float_flags})
elseif(MSVC)
    set(WEFT_FLOAT_FLAGS ${clang_cl_float_flags})
elseif(CMAKE_C_COMPILER_ID STREQUAL "GNU")
    set(WEFT_FLOAT_FLAGS ${gnu_float_flags} ${gcc_float_flags})
else()
    set(WEFT_FLOAT_FLAGS ${gnu_float_flags})
endif()

# A program's compiler need not be that one, so what reaches programs is chosen when they are configured.
set(is_msvc "$<OR:$<COMPILE_LANG_AND_ID:C,MSVC>,$<COMPILE_LANG_AND_ID:CXX,MSVC>>")
set(is_gcc "$<OR:$<COMPILE_LANG_AND_ID:C,GNU>,$<COMPILE_LANG_AND_ID:CXX,GNU>>")
set(is_clang "$<OR:$<COMPILE_LANG_AND_ID:C,Clang,IntelLLVM>,$<COMPILE_LANG_AND_ID:CXX,Clang,IntelLLVM>>")
set(is_windows_clang "$<AND:$<PLATFORM_ID:Windows>,${is_clang}>")
set(is_other "$<AND:$<COMPILE_LANGUAGE:C,CXX,OBJC,OBJCXX>,$<NOT:${is_msvc}>,$<NOT:${is_windows_clang}>>")
set(compiler_version "$<IF:$<COMPILE_LANGUAGE:C>,$<C_COMPILER_VERSION>,$<CXX_COMPILER_VERSION>>")
set(is_old_msvc "$<AND:${is_msvc},$<VERSION_LESS:${compiler_version},${oldest_msvc}>>")

add_library(weft_deterministic INTERFACE)
add_library(weft::deterministic ALIAS weft_deterministic)
set_target_properties(weft_deterministic PROPERTIES EXPORT_NAME deterministic)
target_compile_options(weft_deterministic INTERFACE
    "$<${is_other}:${gnu_float_flags}>"
    "$<${is_gcc}:${gcc_float_flags}>"
    "$<${is_msvc}:${msvc_float_flags}>"
    # An expression cannot raise an error, but the compiler can: it stops at a header that is not there, and names it.
    "$<${is_old_msvc}:/FIweft-deterministic-needs-Visual-Studio-2022>"
    "$<BUILD_INTERFACE:$<${is_windows_clang}:$<IF:$<BOOL:${MSVC}>,${clang_cl_float_flags},-ffp-contract=off>>>"
    # Before CMake 3.30 an installed package cannot tell clang-cl from clang. Both take this spelling.
    "$<INSTALL_INTERFACE:$<${is_windows_clang}:SHELL:-Xclang -ffp-contract=off>>")

# Sets the flags that each of Weft's libraries is compiled with.
function(weft_library_flags target)
    target_compile_options(${target} PRIVATE ${WEFT_FLOAT_FLAGS})
    # The variadic macros need the conforming preprocessor, which is not MSVC's default for C++.
    target_compile_options(${target} PUBLIC "$<${is_msvc}:/Zc:preprocessor>")
    # A C++ exception that leaves a callback passes through Weft's frames, which 32-bit ARM does not allow for unasked.
    if(NOT MSVC AND NOT EMSCRIPTEN)
        target_compile_options(${target} PRIVATE -funwind-tables)
    endif()
    # A section for each function and variable lets a linker drop those that a program never reaches.
    get_target_property(kind ${target} TYPE)
    if(kind STREQUAL "STATIC_LIBRARY")
        target_compile_options(${target} PRIVATE "$<IF:$<BOOL:${MSVC}>,/Gy;/Gw,-ffunction-sections;-fdata-sections>")
    endif()
endfunction()

# A target that an uninstrumented program loads, as LuaJIT does, opts out with the property WEFT_UNSANITIZED.
if(WEFT_SANITIZE)
    set(sanitized $<NOT:$<BOOL:$<TARGET_PROPERTY:WEFT_UNSANITIZED>>>)
    add_compile_options("$<${sanitized}:-fsanitize=${WEFT_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
    add_link_options("$<${sanitized}:-fsanitize=${WEFT_SANITIZE}>")
endif()
