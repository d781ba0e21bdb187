#!/usr/bin/env bash
# Usage: lint.sh BUILD_FOLDER [PATH...]
# Runs every linter over the files under the given paths, or all of them, and fails if any one objects.
set -uo pipefail
cd "$(dirname "$0")/.." || exit
build=$1
shift
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-2}
status=0

# The largest come first, so that no core is left with a long file at the end.
all=$(find "${@:-.}" \( -name .git -o -name build \) -prune -o -type f -printf '%s %p\n' | sort -rn |
    sed 's|^[0-9]* \(\./\)\{0,1\}||') || exit
compiled=$(sed -n "s|^ *\"file\": \"$PWD/\(.*\)\",\{0,1\}\$|\1|p" "$build/compile_commands.json") || exit

files() {
    grep -E "$1" <<<"$all" || true
}

files '\.(c|h|cpp|hpp)$' | xargs -r clang-format --dry-run --Werror || status=1
files '\.sh$|^\.ci/run$' | xargs -r shellcheck || status=1
files '\.(lua|rockspec)$' | xargs -r luacheck --quiet || status=1
files '\.py$' | xargs -r flake8 --max-line-length=120 || status=1

# clang-tidy needs a file's flags and headers, so it takes what the build compiles. The rest is an error, except for
# the benchmark's peers, whose headers are there only with PEERS, and the tests that only Windows compiles.
for source in $(files '\.(c|cpp)$' | grep -Fxv "$compiled"); do
    case $source in
    bench/flecs* | bench/entt*) echo "$source: not given to clang-tidy, because PEERS lacks its library" ;;
    tests/portable/windows_* | tests/portable/clang-cl/*) echo "$source: not given to clang-tidy: it is for Windows" ;;
    *) echo "$source: error: no target compiles this file" && status=1 ;;
    esac
done
files '\.(c|cpp)$' | { grep -Fx "$compiled" || true; } | xargs -r -n 1 -P "$jobs" clang-tidy --quiet -p "$build" 2>&1 |
    sed '/^[0-9]* warnings\{0,1\} generated\.$/d' || status=1
exit "$status"
