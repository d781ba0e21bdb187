#!/usr/bin/env bash
# Usage: portable.sh [PLATFORM...]
# Builds tests/portable for each platform, or for all of them, and runs it there or under an emulator.
set -euo pipefail
cd "$(dirname "$0")/.."

all=(gcc-O0 gcc-O2 clang-O0 clang-O2 debian-kernel x86 aarch64 s390x musl windows windows-dll clang-cl macos wasm)
tools=$PWD/build/portable/tools

cross_compile_for() {
    options+=(-DCMAKE_SYSTEM_NAME="$1" -DCMAKE_C_COMPILER="$2")
}

# cross_gcc SYSTEM TRIPLET
cross_gcc() {
    cross_compile_for "$1" "$2-gcc"
    options+=(-DCMAKE_CXX_COMPILER="$2-g++" -DCMAKE_CXX_FLAGS=-O2 -DCMAKE_EXE_LINKER_FLAGS=-static)
}

emulate_linux() {
    scripts/need.sh {gcc,g++}"-$1-linux-gnu" "libc6-dev-$2-cross" qemu-user
    cross_gcc Linux "$1-linux-gnu"
    options+=(-DCMAKE_CROSSCOMPILING_EMULATOR="qemu-$1")
}

use_wine() {
    scripts/need.sh {gcc,g++}-mingw-w64-x86-64-win32 wine wine64
    options+=(-DCMAKE_CROSSCOMPILING_EMULATOR=wine)
    # Wine turns file names into bytes by the locale.
    export WINEDEBUG=-all WINEPREFIX=$PWD/build/portable/wine LC_ALL=C.UTF-8
    # Programs that start together race to make the prefix and its server, so both are ready first, and stay.
    mkdir -p "$WINEPREFIX"
    trap 'wineserver --kill || true' EXIT
    wineserver --persistent || true # it fails if this prefix has one already
    wineboot --init >"$WINEPREFIX.log" 2>&1
}

# For compilers that fuse unless they are told not to, which the drop-in has to do without flags.
check_drop_in_too() {
    make --silent dist >/dev/null
    options+=(-DDROP_IN="$PWD/build/dist/drop-in")
}

# unpack_file PACKAGE PATTERN NAME: takes one file out of a Debian package. Installing a kernel or a BusyBox would
# change how this machine boots.
unpack_file() {
    [ ! -f "$tools/$3" ] || return 0
    (cd "$tools" && apt-get -qq download "$1")
    dpkg-deb --fsys-tarfile "$tools/$1"_*.deb | tar -xO --wildcards "$2" >"$tools/$3.part"
    chmod +x "$tools/$3.part"
    mv "$tools/$3.part" "$tools/$3"
    rm "$tools/$1"_*.deb
}

fetch_debian_kernel() {
    if [ -f "$tools/vmlinuz" ] && [ -f "$tools/busybox" ]; then return; fi
    local image=
    if command -v apt-get >/dev/null; then
        scripts/apt.sh update || echo "Some package lists could not be updated; trying with the rest." >&2
        image=$(apt-cache depends linux-image-cloud-amd64 | grep -om 1 'linux-image-[0-9].*') || true
    fi
    if [ -z "$image" ]; then
        echo "This needs vmlinuz from Debian's linux-image-cloud-amd64, and busybox from its busybox-static." \
            "Put them in $tools." >&2
        exit 1
    fi
    unpack_file "$image" '*/vmlinuz-*' vmlinuz
    unpack_file busybox-static '*/bin/busybox' busybox
}

# Zig's Clang brings the headers and libraries of other systems with it. Debian 12 does not package it.
use_zig() {
    local zig
    zig=$(command -v zig || echo "$tools/zig/bin/zig")
    if [ ! -x "$zig" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "This needs zig. Put it on the PATH, or install micromamba, which will fetch it." >&2
            exit 1
        fi
        echo "Installing zig from conda-forge in $tools/zig"
        micromamba create -y -q -p "$tools/zig" -c conda-forge zig=0.15
    fi
    for tool in cc ar ranlib; do
        printf '#!/bin/sh\nexec "%s" %s "$@"\n' "$zig" $tool >"$tools/zig-$tool"
        chmod +x "$tools/zig-$tool"
    done
    options=(-DCMAKE_C_FLAGS="-O2 -target $2 -fno-sanitize=undefined"
        -DCMAKE_AR="$tools/zig-ar" -DCMAKE_RANLIB="$tools/zig-ranlib")
    cross_compile_for "$1" "$tools/zig-cc"
    export ZIG_GLOBAL_CACHE_DIR=$tools/zig-cache ZIG_LOCAL_CACHE_DIR=$tools/zig-cache
}

mingw_folder_of() {
    x86_64-w64-mingw32-g++ -M -include "$1" -x c++ /dev/null | tr ' ' '\n' | sed -n "s|/$1\$||p" | sort -u
}

use_clang_cl() {
    scripts/need.sh clang
    if ! grep -qw avx2 /proc/cpuinfo; then
        echo "This needs a processor with AVX2." >&2
        exit 1
    fi
    # Clang takes its dialect from the name that it is called by.
    ln -sf "$(command -v clang)" "$tools/clang-cl"
    options+=(--toolchain "$PWD/tests/portable/clang-cl/toolchain.cmake" -DCMAKE_BUILD_TYPE=Release
        -DCLANG_CL="$tools/clang-cl" -DMINGW_INCLUDE="$(mingw_folder_of windows.h)"
        -DMINGW_CXX_INCLUDE="$(mingw_folder_of vector)")
}

# Sets `options` for a platform and installs its tools. The float flags are left to the build, which is under test.
prepare() {
    options=(-DCMAKE_C_FLAGS=-O2)
    launcher=()
    runs=true
    case $1 in
    gcc-O[02] | clang-O[02])
        scripts/need.sh "${1%-*}" g++
        options=(-DCMAKE_C_COMPILER="${1%-*}" -DCMAKE_{C,CXX}_FLAGS="-${1#*-}")
        if [[ $1 == gcc-* ]]; then options+=(-DCMAKE_CXX_COMPILER=g++); else options+=(-DCMAKE_CXX_COMPILER=clang++); fi
        ;;
    debian-kernel)
        scripts/need.sh qemu-system-x86
        fetch_debian_kernel
        cross_compile_for Linux cc
        options+=(-DCMAKE_EXE_LINKER_FLAGS=-static -DDEMO=ON
            "-DCMAKE_CROSSCOMPILING_EMULATOR=$PWD/scripts/boot.sh;$tools/vmlinuz;$tools/busybox")
        ;;
    x86)
        scripts/need.sh {gcc,g++}-i686-linux-gnu libc6-dev-i386-cross
        cross_gcc Linux i686-linux-gnu
        ;;
    aarch64)
        emulate_linux aarch64 arm64
        check_drop_in_too
        ;;
    s390x) emulate_linux s390x s390x ;;
    musl) use_zig Linux x86_64-linux-musl ;;
    windows | windows-dll)
        use_wine
        cross_gcc Windows x86_64-w64-mingw32
        if [ "$1" = windows-dll ]; then options+=(-DBUILD_SHARED_LIBS=ON); fi
        ;;
    clang-cl)
        options=()
        use_wine
        use_clang_cl
        check_drop_in_too
        ;;
    macos)
        use_zig Darwin aarch64-macos.11.0
        runs=false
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
        if $runs; then ctest --test-dir "$folder" --verbose --no-tests=error --timeout 600; fi
}

[ $# -gt 0 ] || set -- "${all[@]}"
mkdir -p "$tools"
status=0
for platform; do
    prepare "$platform"
    log=build/portable/$platform.log
    if check "$platform" >"$log" 2>&1; then
        if $runs; then echo "$platform: ok"; else echo "$platform: links"; fi
    else
        cat "$log"
        echo "$platform: FAILED"
        status=1
    fi
done
exit "$status"
