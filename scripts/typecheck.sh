#!/usr/bin/env bash
# Usage: typecheck.sh DROP_IN
# Has GCC and Clang check the library under more warnings than the build uses, without making any code: each source
# alone, and then all of them joined in the drop-in weft.c, which shows a file-static name that is used twice.
set -euo pipefail
cd "$(dirname "$0")/.."

flags=(-std=c11 -fsyntax-only -DWEFT_SHARED -Werror
    -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes
    -Wold-style-definition -Wwrite-strings -Wpointer-arith -Wundef -Wvla -Wformat=2 -Wimplicit-fallthrough)

for compiler in gcc clang; do
    find src -name '*.c' -print0 |
        xargs -0 -n 16 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-2}" "$compiler" "${flags[@]}" -Iinclude -Isrc -DWEFT_BUILDING
    "$compiler" "${flags[@]}" "$1"
    "$compiler" "${flags[@]}" -DWEFT_NO_THREADS -DWEFT_NO_FILES "$1"
    echo "$compiler: ok"
done
