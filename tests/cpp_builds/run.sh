#!/usr/bin/env bash
# Usage: run.sh STEP COMPILER LIBRARY
# Runs one of the functions below, in a temporary folder. LIBRARY is Weft's shared library, built with no sanitizer.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
include=$here/../../include
compiler=$2
compile=("$compiler" -I"$include" -Werror -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow
    -Wold-style-cast)
link=("$3" "-Wl,-rpath,${3%/*}")
bare=(-fno-exceptions -fno-rtti)

# Clang 14 knows C++23 only by this name.
every_standard_gives_no_warning() {
    for standard in 17 20 2b; do
        "${compile[@]}" -std=c++$standard -fsyntax-only "$here"/{whole_api,c_macros}.cpp
        "${compile[@]}" -std=c++$standard -fsyntax-only "${bare[@]}" "$here/whole_api.cpp"
    done
}

# GCC finds some of its warnings only as it optimises.
whole_api_runs_optimised() {
    "${compile[@]}" -std=c++17 -O2 "$here/whole_api.cpp" "${link[@]}" -o whole_api
    ./whole_api
}

runs_without_exceptions() {
    for program in whole_api no_exceptions; do
        "${compile[@]}" -std=c++20 -O2 "${bare[@]}" "$here/$program.cpp" "${link[@]}" -o $program
        ./$program
    done
}

# The system never unloads a library that has a unique symbol, and a world in a global variable may be made before
# another initialiser has run. Without optimising, GCC emits the most of both.
headers_make_no_unique_symbol_and_no_initialiser() {
    "${compile[@]}" -std=c++17 -fPIC -c "$here/whole_api.cpp"
    readelf -CsW whole_api.o >symbols
    grep -q ' WEAK .* weft::' symbols
    if grep -E ' UNIQUE +DEFAULT .*weft|_GLOBAL__sub_I' symbols; then exit 1; fi
}

# The standard library's headers use some of these words too, and are not on trial.
builds_beside_the_macros_of_other_libraries() {
    local foreign=$here/../packaging/consumer/foreign_macros.h
    grep -rhE '^#include <[a-z_]+>' "$include/weft" "$here/types.hpp" >system.hpp
    printf '#include <%s.h>\n' stdio stdlib string >>system.hpp
    compile+=(-std=c++17 -fsyntax-only -include system.hpp)
    "${compile[@]}" -include "$foreign" -include weft/json.hpp -include weft/recording.hpp "$here/whole_api.cpp"
    "${compile[@]}" -include weft/json.hpp -include weft/recording.hpp -include "$foreign" "$here/whole_api.cpp"
}

older_standard_is_told_which_it_needs() {
    echo '#include <weft/weft.hpp>' >old.cpp
    if "${compile[@]}" -std=c++14 -fsyntax-only old.cpp 2>said; then exit 1; fi
    grep 'error:' said | tee errors
    [ "$(wc -l <errors)" = 1 ]
    grep -F 'needs C++17' errors
}

# run_modules LIBRARY_COMPILER FLAG...
run_modules() {
    compile+=(-std=c++17 "${@:2}")
    "$1" "${compile[@]:1}" -DMODULE=library -shared -fPIC "$here/modules/module.cpp" "${link[@]}" -o libmodule.so
    "${compile[@]}" -DMODULE=other_file "$here"/modules/{host,module}.cpp "$PWD/libmodule.so" "${link[@]}" -o host
    ASAN_OPTIONS=detect_odr_violation=2 ./host
}

modules_share_a_world() { run_modules "$compiler" -fvisibility=hidden; }

modules_of_two_compilers_share_a_world() { run_modules clang++ -fvisibility=hidden; }

modules_pass_the_odr_check_of_lto() { run_modules "$compiler" -fvisibility=hidden -O2 -flto=1 -Wodr; }

# This check is of the variables that both modules export, so they export all they can.
modules_pass_the_odr_check_of_asan() {
    run_modules "$compiler" -rdynamic -fsanitize=address,undefined -fno-sanitize-recover=all
}

each_mistake_gives_one_error() { "$here/mistakes.py" "$compiler"; }

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
set -x
"$1"
