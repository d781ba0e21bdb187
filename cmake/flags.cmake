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

# Fused multiply-adds and the x87's wide registers both round differently from plain IEEE arithmetic.
include(CheckSymbolExists)
if(MSVC)
    set(WEFT_FLOAT_FLAGS /fp:precise)
else()
    set(WEFT_FLOAT_FLAGS -ffp-contract=off)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
        check_symbol_exists(__i386__ "" WEFT_X86_32)
    endif()
    if(WEFT_X86_32)
        list(APPEND WEFT_FLOAT_FLAGS -msse2 -mfpmath=sse)
    endif()
endif()
add_library(weft_deterministic INTERFACE)
add_library(weft::deterministic ALIAS weft_deterministic)
set_target_properties(weft_deterministic PROPERTIES EXPORT_NAME deterministic)
target_compile_options(weft_deterministic INTERFACE ${WEFT_FLOAT_FLAGS})

# Sets the flags that each of Weft's libraries is compiled with.
function(weft_library_flags target)
    target_compile_options(${target} PRIVATE ${WEFT_FLOAT_FLAGS})
    if(MSVC)
        # The variadic macros need the conforming preprocessor, which is not MSVC's default for C++.
        target_compile_options(${target} PUBLIC /Zc:preprocessor)
    endif()
endfunction()

# A target that an uninstrumented program loads, as LuaJIT does, opts out with the property WEFT_UNSANITIZED.
if(WEFT_SANITIZE)
    set(sanitized $<NOT:$<BOOL:$<TARGET_PROPERTY:WEFT_UNSANITIZED>>>)
    add_compile_options("$<${sanitized}:-fsanitize=${WEFT_SANITIZE};-fno-sanitize-recover=all;-fno-omit-frame-pointer>")
    add_link_options("$<${sanitized}:-fsanitize=${WEFT_SANITIZE}>")
endif()
