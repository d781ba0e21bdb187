#!/usr/bin/env bash
# Usage: fuzz.sh [SECONDS [TARGET...]]
# Runs each libFuzzer target (binary, json, recording, fields, structs, calls) for SECONDS, 60 by default, under ASan
# and UBSan.
# Inputs pile up in build/fuzz/corpus. One that fails is kept in build/fuzz/failures; give it to the target's program,
# build/fuzz/tests/fuzz/fuzz_<target>, to see the failure again. WEFT_SHOW_CALLS=1 makes fuzz_calls print its calls.
set -euo pipefail
cd "$(dirname "$0")/.."
build=build/fuzz
all=(binary json recording fields structs calls)
seconds=${1:-60}
targets=("${@:2}")
((${#targets[@]})) || targets=("${all[@]}")

usage() {
    echo "usage: fuzz.sh [SECONDS [TARGET...]], where SECONDS is above 0 and a TARGET is one of: ${all[*]}" >&2
    exit 2
}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || usage
for target in "${targets[@]}"; do
    [[ " ${all[*]} " == *" $target "* ]] || usage
done

cmake -S . -B $build -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS=-O1 -DWEFT_TESTS=ON \
    -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++ -DWEFT_RECORDING=ON \
    -DWEFT_SANITIZE=address,undefined,fuzzer-no-link
cmake --build $build --target fuzz_seeds "${targets[@]/#/fuzz_}"
mkdir -p "${all[@]/#/$build/corpus/}" $build/failures
$build/tests/fuzz/fuzz_seeds $build/corpus

status=0
for target in "${targets[@]}"; do
    log=$build/$target.log
    if UBSAN_OPTIONS=print_stacktrace=1 "$build/tests/fuzz/fuzz_$target" "$build/corpus/$target" \
        -max_total_time="$seconds" -max_len=8192 -timeout=60 -rss_limit_mb=1024 -malloc_limit_mb=128 \
        -artifact_prefix="$build/failures/$target-" >"$log" 2>&1; then
        echo "$target: $(tail -n 1 "$log")"
    else
        grep -v '^#[0-9]' "$log" | tail -n 60
        echo "$target: failed; see $log"
        status=1
    fi
done
exit $status
