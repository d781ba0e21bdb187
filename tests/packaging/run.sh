#!/usr/bin/env bash
# Usage: run.sh STEP
# Runs one of the functions below in a folder of its own. CTest orders them, and sets VERSION and XXHASH_HEADER.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/../.." && pwd)
# The steps share one temporary folder, which they find through this link in the build folder.
link=$PWD/scratch
warnings=(-Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror)
export CMAKE_GENERATOR=Ninja

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# refute PATTERN WHY: fails, and shows the lines, if any line of the input matches.
refute() {
    if grep -E -e "$1"; then fail "$2"; fi
}

# expect_failure TEXT COMMAND...: the command fails, and says the text.
expect_failure() {
    if "${@:2}" >said 2>&1; then fail "this succeeded: ${*:2}"; fi
    grep -v '^+' said | tr -s ' \n' ' ' | grep -F -e "$1" >/dev/null || fail "wanted \"$1\" in: $(cat said)"
}

build_consumer() {
    cmake -S "$consumer" -B . -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
    cmake --build .
    ./game
    ./game_cpp
    ./namespaces
}

consumer_commands() {
    grep -E '"command".*/(game\.c|namespaces\.cpp)"' compile_commands.json
}

links_shared_weft() {
    readelf -d "$1" | grep 'NEEDED.*libweft\.so'
}

unpack() {
    clean_up
    ln -s "$(mktemp -d)" "$link"
    "$checkout/scripts/dist.py" "$VERSION" "$XXHASH_HEADER" "$link"
    tar -xzf "$link/weft-$VERSION.tar.gz" -C "$link"
}

clean_up() {
    if [ -L "$link" ]; then rm -rf "$(readlink "$link")" "$link"; fi
}

# Moving the installed tree shows that nothing in it depends on where it was built or put.
tarball_builds_and_installs() {
    cmake -S "$sources" -B build -DWEFT_WERROR=ON -DCMAKE_INSTALL_LIBDIR=lib
    cmake --build build
    cmake --install build --prefix first
    rm -r build
    mv first "$prefix"
}

find_package_gives_static_and_shared() {
    build_consumer -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build . --target game_shared
    ./game_shared
    links_shared_weft game_shared
    [ "$(./save_file)" = WEFT_OK ]
    consumer_commands | refute ' -W' "warning flags reach the consumer"
    consumer_commands | grep 'ffp-contract=off.*game\.c'
    consumer_commands | refute 'ffp-contract.*namespaces' "float flags reach a target that did not ask"
    refute 'WEFT_YAJL|WEFT_ZSTD|JANSSON|SDL2|CMOCKA' "a package was looked for that the consumer did not ask for" <CMakeCache.txt
}

find_package_gives_add_ons_on_request() {
    cmake -S "$consumer" -B . -DCMAKE_PREFIX_PATH="$prefix" -DCOMPONENTS='json;recording'
    cmake --build . --target {json,recording}{,_cpp}
    for program in {json,recording}{,_cpp}; do "./$program"; done
}

pkg_config_gives_static_and_shared() {
    export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    [ "$(pkg-config --modversion weft)" = "$VERSION" ]
    pkg-config --cflags --libs weft | xargs cc "$consumer/game.c" -o shared
    pkg-config --cflags --libs --static weft | xargs cc -static "$consumer/game.c" -o static
    pkg-config --cflags --libs weft-json | xargs cc "$consumer/json.c" -o json
    pkg-config --cflags --libs weft-recording | xargs cc "$consumer/recording.c" -o recording
    pkg-config --cflags --libs weft | xargs c++ -std=c++17 "$consumer/game.cpp" -o shared_cpp
    links_shared_weft shared
    LD_LIBRARY_PATH=$prefix/lib ./shared_cpp
    LD_LIBRARY_PATH=$prefix/lib ./shared
    LD_LIBRARY_PATH=$prefix/lib ./json
    LD_LIBRARY_PATH=$prefix/lib ./recording
    ./static
}

command_and_lua_binding_are_installed() {
    "$prefix/bin/weft" --version | grep -F "$VERSION"
    LUA_PATH="$prefix/share/lua/5.1/?.lua;$prefix/share/lua/5.1/?/init.lua" luajit -e '
        local world = require("weft").newWorld()
        assert(world:isAlive(world:spawn()))'
}

# luajit_runs_weft TREE: the binding works with only the variables that LuaRocks sets, and uses the tree's library.
luajit_runs_weft() {
    (
        eval "$("${rocks[@]}" --tree "$1" path)"
        luajit -e 'local world = require("weft.tecs").newWorld()
            assert(world:isAlive(world:spawn()))
            print(io.open("/proc/self/maps"):read("*a"))' | grep -F "/$1/lib/lua/5.1/libweft.so"
    )
}

# The library is compiled once, from the sources that the source rock holds.
luarocks() {
    unset WEFT_LIBRARY
    mkdir server
    rocks=(command luarocks --lua-version 5.1 --only-server "$PWD/server")
    "${rocks[@]}" pack "$scratch/weft-$VERSION-1.rockspec"
    "${rocks[@]}" unpack "weft-$VERSION-1.src.rock"
    (cd "weft-$VERSION-1/weft-$VERSION" && "${rocks[@]}" --tree ../../'first tree' make)
    rm -r "weft-$VERSION-1" ./*.src.rock
    luajit_runs_weft 'first tree'

    "${rocks[@]}" --tree 'first tree' pack weft
    "${rocks[@]}" --tree 'first tree' remove weft
    find 'first tree' -name '*weft*' | refute . "removing the rock left files behind"
    # The rock holds machine code, so its name must not say that it suits all machines.
    "${rocks[@]}" --tree second install "weft-$VERSION-1.$("${rocks[@]}" config arch).rock"
    luajit_runs_weft second
    # A game that keeps a tree in its folder sets only the path of Lua modules.
    LUA_PATH='second/share/lua/5.1/?.lua' luajit -e 'require("weft")'
}

lua_finds_weft_in_the_executable() {
    unset WEFT_LIBRARY
    cat >host.c <<'END'
#include <lauxlib.h>
#include <lualib.h>
int main(int argc, char **argv) {
    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    return luaL_dostring(lua, argv[argc - 1]) && puts(lua_tostring(lua, -1));
}
END
    pkg-config --cflags --libs luajit |
        xargs cc -DWEFT_SHARED -fvisibility=hidden -rdynamic -o host host.c "$scratch/drop-in/weft.c" -pthread -lm
    # The host stands for a system that loads no library.
    LUA_PATH="$sources/bindings/luajit/?.lua" ./host '
        local ffi = require("ffi")
        ffi.load = function() error("not on this system") end
        local world = require("weft").newWorld()
        assert(world:isAlive(world:spawn()) and require("weft.library") == ffi.C)'
}

# Every function that the headers declare, the inline ones too, and nothing else.
shared_library_exports_the_api_alone() {
    cc -E -P -DWEFT_SHARED -DWEFT_EXPORT_INLINE_ "$prefix/include/weft/weft.h" |
        sed -En '/visibility\("default"\)/ { s/__attribute__[^ ]*//g; s/\(.*//; s/.*[ *]//p; }' | sort -u >declared
    nm -D --defined-only --format=just-symbols "$prefix/lib/libweft.so" | sed '/^weft_lua_.*_$/d' | sort >exported
    grep -x weft_get_raw declared
    diff declared exported
    sed '/^weft_/d' exported | refute . "the shared library exports a name without the prefix"
}

# The programs expand the headers' macros, under the optimiser's further warnings.
headers_give_no_warnings() {
    for compiler in {gcc,clang}' -x c -std=c11' {g++,clang++}' -x c++ -std=c++20'; do
        read -ra compile <<<"$compiler"
        compile+=("${warnings[@]}" -Wundef -I"$prefix/include")
        "${compile[@]}" -O2 -c "$consumer"/{game,json,recording}.c
    done
    for compiler in g++ clang++; do
        "$compiler" -std=c++20 "${warnings[@]}" -Wold-style-cast -I"$prefix/include" -fsyntax-only \
            "$consumer"/{namespaces,json,recording}.cpp
    done
}

# Writes all.c, and what it needs of a C library, for a Clang that passes for another compiler.
prepare_disguise() {
    mkdir libc
    printf '%s\n' '#include <stddef.h>' 'void *memmove(void *, const void *, size_t), *memset(void *, int, size_t);' \
        >libc/string.h
    # Clang knows the two intrinsics that the headers use.
    touch libc/intrin.h
    echo '#include <weft/weft.h>' >all.c
    disguised=(clang -U__clang__ -ffreestanding -nostdlibinc -isystem libc -I"$prefix/include")
}

# Clang stands in for MSVC, whose macros it can take on, and for a compiler that Weft has never heard of.
headers_guard_compiler_extensions() {
    local msvc='-D_MSVC_TRADITIONAL=0 -DWEFT_SHARED -Wno-language-extension-token'
    prepare_disguise
    for language in '-x c -std=c11' '-x c++ -std=c++20'; do
        for compiler in --target={x86_64,i686}"-pc-windows-msvc $msvc" -fgnuc-version=0; do
            read -ra flags <<<"$language $compiler"
            "${disguised[@]}" "${warnings[@]}" "${flags[@]}" -fsyntax-only all.c
            "${disguised[@]}" "${flags[@]}" -E -dD all.c |
                awk '/^# [0-9]+ "/ { ours = $3 ~ /include\/weft\// } ours' |
                sed s/__builtin_offsetof/offsetof/g >expanded
            grep -q weft_world_create expanded
            refute '__attribute__|__builtin_|__atomic_|__typeof__|__extension__' "unguarded under $compiler" <expanded
            if [[ $compiler == *msvc* ]]; then grep -q __iso_volatile_store64 expanded; fi
        done
    done
}

old_preprocessor_of_msvc_is_named() {
    prepare_disguise
    # Versions before 2017 do not define the macro at all.
    for macro in -D_MSVC_TRADITIONAL=1 -U_MSVC_TRADITIONAL; do
        expect_failure /Zc:preprocessor "${disguised[@]}" --target=x86_64-pc-windows-msvc $macro -fsyntax-only all.c
    done
}

# The programs expand the headers' macros, and the search covers those that they leave out.
headers_avoid_the_macros_of_other_libraries() {
    local foreign=$consumer/foreign_macros.h weft=$prefix/include/weft/json.h
    # The C library's headers use some of these words too, and are not on trial.
    printf '#include <%s.h>\n' stdio stdlib string >system.h
    for compiler in 'cc -x c -std=c11' 'c++ -x c++ -std=c++20'; do
        read -ra compile <<<"$compiler -fsyntax-only -include system.h"
        compile+=("${warnings[@]}" -I"$prefix/include")
        "${compile[@]}" -include "$foreign" "$consumer"/{game,json,recording}.c
        "${compile[@]}" -include "$weft" -include "$foreign" "$consumer"/{game,json,recording}.c
    done
    sed -n 's/^#define \([^ ]*\).*/\1/p' "$foreign" >words
    cc -E -dD -include system.h -include "$foreign" -I"$prefix/include" "$weft" |
        awk '/^# [0-9]+ "/ { ours = $3 ~ /include\/weft\// } ours && /^#define/' >macros
    grep -q WEFT_EACH macros
    if grep -wFf words macros; then fail "a macro of Weft's uses a word that another library defines"; fi
}

# flags_for FOLDER SYSTEM COMPILER VERSION OPTION...: prints those of Weft's flags that each of a user's files gets.
flags_for() {
    cmake -S "$sources/tests/packaging/impostor" -B "$1" -DSYSTEM="$2" -DCOMPILER="$3" -DVERSION="$4" "${@:5}" >&2
    grep '"command".*game\.dir' "$1/compile_commands.json" | sed 's/ -o .*//' | while read -r command; do
        grep -oE ' (/(fp:|Zc:|clang:|FI)[^ ]*|-Xclang|-ffp-contract=[a-z]*)' <<<"$command" | sort | xargs
    done | sort -u
}

# The installed Weft was built by none of these compilers.
each_compiler_gets_its_own_flags() {
    export LC_ALL=C
    for languages in CXX 'C;CXX'; do
        local way=(-DLANGUAGES="$languages" -DCMAKE_PREFIX_PATH="$prefix") folder=${languages/;/-}
        [ "$(flags_for "$folder" Windows MSVC 19.30 "${way[@]}")" = '/Zc:preprocessor /fp:precise' ]
        [ "$(flags_for "$folder" Windows Clang 14.0 "${way[@]}")" = '-Xclang -ffp-contract=off' ]
        [ "$(flags_for "$folder" Windows GNU 12.2 "${way[@]}")" = -ffp-contract=off ]
        [ "$(flags_for "$folder" Linux Clang 14.0 "${way[@]}")" = -ffp-contract=off ]
        [[ "$(flags_for "$folder" Windows MSVC 19.29 "${way[@]}")" == /FI*Visual-Studio-2022* ]]
    done
    way=(-DLANGUAGES='C;CXX' -DFOLDER="$sources" -DMSVC=ON)
    [ "$(flags_for embedded Windows MSVC 19.30 "${way[@]}")" = '/Zc:preprocessor /fp:precise' ]
    [ "$(flags_for embedded Windows Clang 14.0 "${way[@]}")" = /clang:-ffp-contract=off ]
    expect_failure 'Visual Studio 2022' cmake embedded -DCOMPILER=MSVC -DVERSION=19.29
}

static_program_links_only_what_it_calls() {
    cc -I"$prefix/include" "$consumer/save_file.c" "$prefix/lib/libweft.a" -pthread -lm -o whole
    cc -I"$prefix/include" "$consumer/save_file.c" "$prefix/lib/libweft.a" -pthread -lm -Wl,--gc-sections -o trimmed
    [ "$(./trimmed)" = WEFT_OK ]
    # The program saves and never loads, and the two calls are in one file.
    nm whole | grep -w weft_load_file
    nm trimmed | grep -w weft_save_file
    nm trimmed | refute ' weft_load_file$' "a function that is never called was linked"
}

old_xxhash_is_refused() {
    cp "$scratch"/drop-in/* .
    sed -Ei 's/^(#define XXH_VERSION_MINOR +)8/\17/' xxhash.h
    expect_failure 'xxHash 0.8.0 or later' cc -fsyntax-only weft.c
}

# The real apt-get, on an empty system of its own that has no sources. `id` spares a user the sudo.
installing_waits_for_the_locks_of_apt() {
    command -v apt-get || return 0
    mkdir -p bin root/{etc/apt/{apt.conf,preferences}.d,var/lib/{apt/lists/partial,dpkg},var/cache/apt/archives/partial}
    touch root/etc/apt/sources.list root/var/lib/dpkg/status
    printf 'Dir "%s";\nDir::State::status "%s";\n' "$PWD/root" "$PWD/root/var/lib/dpkg/status" >apt.conf
    printf '#!/bin/sh\necho 0\n' >bin/id
    chmod +x bin/id
    export APT_CONFIG=$PWD/apt.conf PATH=$PWD/bin:$PATH
    "$sources/tests/packaging/hold_lock.py" root/var/lib/apt/lists/lock "$sources/scripts/apt.sh" update
    "$sources/tests/packaging/hold_lock.py" root/var/lib/dpkg/lock-frontend "$sources/scripts/apt.sh" install -y
    expect_failure 'locate package no-such-tool' "$sources/scripts/need.sh" no-such-tool
}

missing_tool_is_named_where_there_is_no_apt() {
    expect_failure 'try again: qemu-system-x86 wine' env PATH="$PWD" "$sources/scripts/need.sh" qemu-system-x86 wine
}

mismatched_header_is_refused() {
    cp -r "$prefix/include" .
    sed 's/^#define WEFT_VERSION_MINOR .*/& + 1/' "$prefix/include/weft/base.h" >include/weft/base.h
    cc -Iinclude "$consumer/save_file.c" "$prefix/lib/libweft.a" -pthread -lm -o newer
    if ./newer 2>errors; then fail "a world was created"; fi
    grep 'weft_world_create: .*header' errors
}

fetch_content_brings_the_library_alone() {
    cp -r "$sources" repository
    commit_all repository
    build_consumer -DREPOSITORY="file://$PWD/repository"
    consumer_commands | refute ' -W|NDEBUG' "Weft's flags or build type reach the consumer"
    refute 'WEFT_YAJL|WEFT_ZSTD|JANSSON|SDL2|CMOCKA|ENET' "a package was looked for that the consumer did not ask for" \
        <CMakeCache.txt
    refute 'weft-src/(tests|examples|bench|cli|addons)/' "more than the core is configured" <compile_commands.json
    find . -name 'libweft*.so' | refute . "the shared library was built unasked"
    cmake --install . --prefix installed
    [ ! -e installed ] || fail "the consumer's install includes Weft"
}

subdirectory_builds_without_threads_and_files() {
    build_consumer -DFOLDER="$sources" -DWEFT_THREADS=OFF -DWEFT_FILES=OFF -DWEFT_RECORDING=ON -DWEFT_WERROR=ON
    ./recording
    [ "$(./save_file)" = WEFT_ERROR_IO ]
    nm -u weft/libweft{,_recording}.a |
        refute ' (pthread_.*|f?open(64)?|rename|fsync)$' "the library still uses threads or files"
}

project_without_c_links_weft() {
    cmake -S "$consumer" -B installed -DCXX_ONLY=ON -DCMAKE_PREFIX_PATH="$prefix"
    cmake -S "$consumer" -B embedded -DCXX_ONLY=ON -DFOLDER="$sources"
    for way in installed embedded; do
        cmake --build $way
        $way/game_cpp
        $way/namespaces
    done
}

# The project asks for C99, and the headers need more.
headers_raise_the_c_standard() {
    cmake -S "$consumer" -B . -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_C_STANDARD=99 -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    consumer_commands | grep 'std=gnu11.*game\.c'
}

# A local repository with the pinned tag stands in for xxHash's own.
missing_xxhash_is_fetched() {
    mkdir upstream
    { cat "$XXHASH_HEADER" && echo '/* fetched */'; } >upstream/xxhash.h
    commit_all upstream
    git -C upstream tag v0.8.2
    GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$PWD/upstream.insteadOf" \
        GIT_CONFIG_VALUE_0=https://github.com/Cyan4973/xxHash.git GIT_ALLOW_PROTOCOL=file \
        cmake -S "$consumer" -B . -DFOLDER="$sources" -DWEFT_XXHASH_HEADER=OFF
    cmp upstream/xxhash.h weft/xxhash/xxhash.h
}

unreachable_xxhash_names_the_option() {
    expect_failure WEFT_XXHASH_HEADER env GIT_ALLOW_PROTOCOL=file \
        cmake -S "$consumer" -B . -DFOLDER="$sources" -DWEFT_XXHASH_HEADER=OFF
}

yajl_and_zstd_are_found_without_pkg_config() {
    cmake -S "$consumer" -B . -DCMAKE_PREFIX_PATH="$prefix" -DCOMPONENTS='json;recording' \
        -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
    cmake --build . --target json recording
    ./json
    ./recording
}

# A build that has never asked for recordings does not need zstd, and one that asks is told what is missing.
missing_zstd_matters_only_on_request() {
    local hidden=(-DWEFT_ZSTD_INCLUDE_DIR=OFF -DWEFT_ZSTD_LIBRARY=OFF)
    cmake -S "$sources" -B unasked "${hidden[@]}"
    grep WEFT_RECORDING:BOOL=OFF unasked/CMakeCache.txt
    expect_failure libzstd-dev cmake -S "$sources" -B asked "${hidden[@]}" -DWEFT_RECORDING=ON
}

commit_all() {
    git -C "$1" init -q -b main
    git -C "$1" add -A
    git -C "$1" -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -q -m Import
}

# build_drop_in CXX_COMPILER C_COMPILER [FLAG...]
build_drop_in() {
    cp "$scratch"/drop-in/* "$consumer"/{game.c,game.cpp,check.h} .
    grep 'BSD 2-Clause' LICENSE.xxhash
    "${@:2}" "${warnings[@]}" -DDROP_IN -c game.c weft.c
    "$2" game.o weft.o -pthread -lm -o game
    "$1" -std=c++17 "${warnings[@]}" -Wold-style-cast -DDROP_IN game.cpp weft.o -pthread -o game_cpp
    ./game
    ./game_cpp
}

drop_in_builds_with_gcc() { build_drop_in g++ gcc -std=c11; }

drop_in_builds_with_clang() { build_drop_in clang++ clang; }

if [[ $1 != unpack && $1 != clean_up ]]; then
    scratch=$(readlink "$link")
    sources=$scratch/weft-$VERSION
    consumer=$sources/tests/packaging/consumer
    prefix=$scratch/prefix
    mkdir "$scratch/$1"
    cd "$scratch/$1"
fi
set -x
"$1"
