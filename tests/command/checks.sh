# What the scripts here share. Each is run as: script.sh WEFT MADE_FILES DATA_FOLDER
# They work in a temporary folder that has links to the files that files.c makes and to those of tests/data.
# shellcheck shell=sh
set -eu
weft=$1
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
ln -s "$2"/* "$3"/version1.* "$3"/version2.* "$3"/inboxes.* "$folder"
cd "$folder"

# The search for leaks at exit is a third of a run. desyncs.sh, whose runs free and reuse the most, turns it back on.
export ASAN_OPTIONS="${ASAN_OPTIONS:-}:detect_leaks=0"

fail() {
    echo "weft $command: $1"
    echo '-- stdout:' && head -n 50 stdout
    echo '-- stderr:' && cat stderr
    exit 1
}

# run STATUS ARGUMENT...: leaves the two streams in the files stdout and stderr.
run() {
    wanted=$1 status=0
    shift
    command=$*
    "$weft" "$@" >stdout 2>stderr || status=$?
    [ "$status" = "$wanted" ] || fail "wanted status $wanted, got $status"
}

# holds STREAM TEXT: the last run printed TEXT there.
holds() {
    grep -qF -- "$2" "$1" || fail "$1 lacks \"$2\""
}

# is STREAM: the last run printed there just what is on stdin.
is() {
    diff -u - "$1" || fail "$1 is not as wanted"
}

# has_lines COUNT: the last run printed that many.
has_lines() {
    [ "$(wc -l <stdout)" -eq "$1" ] || fail "wanted $1 lines"
}

# prints STATUS ARGUMENT...: stdout is just what is on stdin.
prints() {
    run "$@" </dev/null
    is stdout
}

# refuses TEXT ARGUMENT...: the status is 2, stderr holds TEXT, and stdout is empty.
refuses() {
    text=$1
    shift
    run 2 "$@"
    holds stderr "$text"
    is stdout </dev/null
}
