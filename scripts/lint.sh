#!/usr/bin/env bash
# Usage: lint.sh BUILD_FOLDER [PATH...]
# Runs every linter over the files under the given paths, or all of them, and fails if any one objects.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
build=$1
shift
paths=("$@")
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-2}
status=0

files() {
    git ls-files --cached --others --exclude-standard -- "${paths[@]}" | grep -E "$1" || true
}

# clang-tidy needs a file's flags, so it takes the files that the build compiles.
compiled() {
    grep -Fx -f <(sed -n "s|^ *\"file\": \"$PWD/\(.*\)\",\{0,1\}\$|\1|p" "$build/compile_commands.json") || true
}

files '\.(c|h|cpp|hpp)$' | xargs -r clang-format --dry-run --Werror || status=1
files '\.sh$|^\.ci/run$' | xargs -r shellcheck || status=1
files '\.(lua|rockspec)$' | xargs -r luacheck --quiet || status=1
files '\.(c|cpp)$' | compiled | xargs -r -n 1 -P "$jobs" clang-tidy --quiet -p "$build" 2>&1 |
    sed '/^[0-9]* warnings\{0,1\} generated\.$/d' || status=1
exit "$status"
