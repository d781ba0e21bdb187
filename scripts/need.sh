#!/bin/sh
# Usage: need.sh PACKAGE...
# Installs whichever of these Debian packages are missing. On other systems it names what to install.
set -eu

# Succeeds if what a package provides is at hand, however it was installed.
provided() {
    case $1 in
    gcc) command -v cc ;;
    g++) command -v c++ ;;
    ninja-build) command -v ninja ;;
    lua-busted) command -v busted ;;
    lua-check) command -v luacheck ;;
    qemu-user) command -v qemu-aarch64 ;;
    qemu-system-x86) command -v qemu-system-x86_64 ;;
    emscripten) command -v emcc ;;
    gcc-mingw-w64-*) command -v x86_64-w64-mingw32-gcc ;;
    g++-mingw-w64-*) command -v x86_64-w64-mingw32-g++ ;;
    g++-*) command -v "${1#g++-}-g++" ;;
    gcc-*) command -v "${1#gcc-}-gcc" ;;
    libxxhash-dev) pkg-config --exists libxxhash ;;
    libenet-dev) pkg-config --exists libenet ;;
    libcmocka-dev) pkg-config --exists cmocka ;;
    libjansson-dev) pkg-config --exists jansson ;;
    libyajl-dev) pkg-config --exists yajl ;;
    libzstd-dev) pkg-config --exists libzstd ;;
    libluajit-5.1-dev) pkg-config --exists luajit ;;
    libsdl2-dev) pkg-config --exists sdl2 ;;
    # These only complete another package, and only Debian splits them off.
    lib*-dev | lib*-cross | wine64) ! command -v apt-get || dpkg-query -W -f '${Status}' "$1" | grep 'ok installed' ;;
    *) command -v "$1" ;;
    esac >/dev/null 2>&1
}

missing=
for package; do
    provided "$package" || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "Install your system's counterparts of these Debian packages, then try again:$missing" >&2
    exit 1
fi

echo "Installing:$missing"
apt=$(dirname "$0")/apt.sh
# One unreachable source fails the update, yet the others may well hold the packages.
"$apt" update || echo "Some package lists could not be updated; trying with the rest." >&2
# shellcheck disable=SC2086 # One word for each package.
"$apt" install -y --no-install-recommends $missing
