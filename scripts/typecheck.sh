#!/usr/bin/env bash
# Has GCC and Clang check the library's sources under more warnings than the build uses, without making any code.
set -euo pipefail
cd "$(dirname "$0")/.."

flags=(-std=c11 -fsyntax-only -Iinclude -Isrc -DWEFT_BUILDING -DWEFT_SHARED -Werror
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
    -Wold-style-definition -Wwrite-strings -Wpointer-arith -Wundef -Wvla -Wformat=2 -Wimplicit-fallthrough)

for compiler in gcc clang; do
    find src -name '*.c' -print0 | xargs -0 -n 16 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-2}" "$compiler" "${flags[@]}"
    echo "$compiler: ok"
done
