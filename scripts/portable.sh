#!/usr/bin/env bash
# Usage: portable.sh [PLATFORM...]
# Builds tests/portable for each platform, or for all of them, and runs it there or under an emulator.
set -euo pipefail
cd "$(dirname "$0")/.."

all=(gcc-O0 gcc-O2 clang-O0 clang-O2 x86 aarch64 windows windows-dll wasm)

cross_compile_for() {
    options+=(-DCMAKE_SYSTEM_NAME="$1" -DCMAKE_C_COMPILER="$2")
}

# Sets `options` for a platform and installs its tools. The float flags are left to the build, which is under test.
prepare() {
    options=(-DCMAKE_C_FLAGS=-O2)
    launcher=()
    case $1 in
    gcc-O[02] | clang-O[02])
        scripts/need.sh "${1%-*}"
        options=(-DCMAKE_C_COMPILER="${1%-*}" -DCMAKE_C_FLAGS="-${1#*-}")
        ;;
    x86)
        scripts/need.sh gcc-i686-linux-gnu libc6-dev-i386-cross
        cross_compile_for Linux i686-linux-gnu-gcc
        options+=(-DCMAKE_EXE_LINKER_FLAGS=-static)
        ;;
    aarch64)
        scripts/need.sh gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
        cross_compile_for Linux aarch64-linux-gnu-gcc
        options+=(-DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64)
        ;;
    windows | windows-dll)
        scripts/need.sh gcc-mingw-w64-x86-64-win32 wine wine64
        cross_compile_for Windows x86_64-w64-mingw32-gcc
        options+=(-DCMAKE_CROSSCOMPILING_EMULATOR=wine)
        if [ "$1" = windows-dll ]; then options+=(-DBUILD_SHARED_LIBS=ON); fi
        # Wine turns file names into bytes by the locale.
        export WINEDEBUG=-all WINEPREFIX=$PWD/build/portable/wine LC_ALL=C.UTF-8
        ;;
    wasm)
        scripts/need.sh emscripten
        launcher=(emcmake)
        options+=(-DWEFT_THREADS=OFF "-DCMAKE_EXE_LINKER_FLAGS=-sNODERAWFS -sALLOW_MEMORY_GROWTH -sEXIT_RUNTIME"
            "-DCMAKE_CROSSCOMPILING_EMULATOR=node;--no-experimental-fetch")
        export NODE_PATH=/usr/share/nodejs
        ;;
    *)
        echo "There is no platform \"$1\". Choose from: ${all[*]}" >&2
        exit 2
        ;;
    esac
}

check() {
    local folder=build/portable/$1
    "${launcher[@]}" cmake -S tests/portable -B "$folder" -G Ninja -DWEFT_WERROR=ON "${options[@]}" &&
        cmake --build "$folder" &&
        ctest --test-dir "$folder" --output-on-failure --no-tests=error --timeout 600
}

[ $# -gt 0 ] || set -- "${all[@]}"
mkdir -p build/portable
status=0
for platform; do
    prepare "$platform"
    log=build/portable/$platform.log
    if check "$platform" >"$log" 2>&1; then
        echo "$platform: ok"
    else
        cat "$log"
        echo "$platform: FAILED"
        status=1
    fi
done
exit "$status"
