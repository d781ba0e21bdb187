#!/usr/bin/env bash
# Usage: typecheck.sh DROP_IN
# Has GCC and Clang check the libraries under more warnings than the build uses, without making any code: each source
# alone, and then the core's joined in the drop-in weft.c, which shows a file-static name that is used twice. The C++
# headers are checked in a program that instantiates them.
set -euo pipefail
cd "$(dirname "$0")/.."

common=(-fsyntax-only -DWEFT_SHARED -Werror -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow
    -Wwrite-strings -Wpointer-arith -Wundef -Wvla -Wformat=2 -Wimplicit-fallthrough)
flags=(-std=c11 "${common[@]}" -Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition)
cpp_flags=(-std=c++17 "${common[@]}" -Wold-style-cast -Wnon-virtual-dtor -Woverloaded-virtual -Wextra-semi
    -Wmissing-declarations)

# Usage: check_each FOLDER COMPILER [FLAG...]
check_each() {
    find "$1" -name '*.c' -print0 |
        xargs -0 -n 16 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-2}" "${@:2}" "${flags[@]}" -Iinclude -DWEFT_BUILDING
}

for compiler in gcc clang; do
    check_each src "$compiler" -Isrc
    check_each addons "$compiler"
    check_each addons/recording "$compiler" -DWEFT_NO_THREADS -DWEFT_NO_FILES
    "$compiler" "${flags[@]}" "$1"
    "$compiler" "${flags[@]}" -DWEFT_NO_THREADS -DWEFT_NO_FILES "$1"
    echo "$compiler: ok"
done

for compiler in g++ clang++; do
    "$compiler" "${cpp_flags[@]}" -Iinclude -include weft/json.hpp tests/cpp_builds/whole_api.cpp
    "$compiler" "${cpp_flags[@]}" -fno-exceptions -Iinclude tests/packaging/consumer/recording.cpp
    "$compiler" "${cpp_flags[@]}" -DWEFT_NO_THREADS -DWEFT_NO_FILES -DDROP_IN -I"${1%/*}" \
        tests/packaging/consumer/game.cpp
    echo "$compiler: ok"
done
