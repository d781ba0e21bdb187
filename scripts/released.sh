#!/usr/bin/env bash
# Usage: released.sh [REGEX]
# Builds the examples and test suites of each release, as git has them, against an installation of today's library,
# and runs them, or those whose names match REGEX.
set -euo pipefail
cd "$(dirname "$0")/.."

# Each is a version and its commit. tests/released/<version>.txt lists the results that were corrected since, and
# <version>-model.patch teaches them to that release's model test.
releases=(1.0:0f08bae)
build=$PWD/build/released

cmake -S . -B "$build/library" -G Ninja --log-level=WARNING -DCMAKE_INSTALL_LIBDIR=lib
cmake --build "$build/library"
cmake --install "$build/library" --prefix "$build/prefix" >"$build/install.log"

for release in "${releases[@]}"; do
    version=${release%:*}
    commit=${release#*:}
    if ! git cat-file -e "$commit^{commit}"; then
        echo "Release $version is commit $commit, which is not here. Use a full clone: git fetch --unshallow" >&2
        exit 1
    fi
    mkdir -p "$build/$version/source"
    git archive "$commit" tests examples docs/lua.md bindings/luajit/{example.lua,spec,.busted} |
        tar -x -C "$build/$version/source"
    git apply --directory="${build#"$PWD"/}/$version/source" "tests/released/$version-model.patch"
    cmake -S tests/released -B "$build/$version/build" -G Ninja --log-level=WARNING \
        -DINSTALLED="$build/prefix" -DRELEASE="$version" -DSOURCE="$build/$version/source"
    cmake --build "$build/$version/build"
    ctest --test-dir "$build/$version/build" --output-on-failure --no-tests=error --timeout 600 -R "${1:-.}"
done
