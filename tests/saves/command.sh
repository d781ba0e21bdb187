#!/bin/sh
# Usage: command.sh WEFT DATA_FOLDER
# Runs the weft command as its users do, and checks each exit status and output.
set -eu
weft=$1
sample=$2/version1.weft
sample2=$2/version2.weft
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cp "$2/version1.json" "$folder/committed.json"
cp "$2/version2.json" "$folder/committed2.json"
cp "$2/inboxes.weft" "$2/inboxes.json" "$folder"
cd "$folder"

# expect STATUS TEXT ARGUMENT...: the output holds TEXT, or is empty if that is.
expect() {
    wanted=$1 text=$2 status=0
    shift 2
    "$weft" "$@" >output 2>&1 || status=$?
    if [ -z "$text" ]; then [ ! -s output ] || status="$status and output"; else
        grep -qF -- "$text" output || status="$status and no \"$text\""
    fi
    [ "$status" = "$wanted" ] && return
    echo "weft $*: wanted status $wanted, got $status"
    cat output
    exit 1
}

expect 0 'weft convert IN OUT' --help
expect 0 'weft 1.' --version
expect 2 'no command'
expect 2 'unknown command list' list
expect 2 'unknown option -x' info -x
expect 2 'wrong number of files' diff "$sample"

expect 0 'entities:  17' info "$sample"
expect 0 'Armor { int32_t rating } (enableable)' info "$sample"
expect 0 'thumbnail' info committed.json

expect 0 '' convert "$sample" a.JSON
cmp a.JSON committed.json
expect 0 '' convert a.JSON b.weft
cmp b.weft "$sample"
expect 0 '' diff a.JSON "$sample"
# shellcheck disable=SC2002 # The input is meant to be a pipe.
cat a.JSON | expect 0 '' diff /dev/stdin b.weft

sed 's/"rating": 9/"rating": 8/' a.JSON >edited.json
expect 1 'entity 8388610, Armor.rating: 9 != 8' diff b.weft edited.json
echo '{"entities": []}' >empty.json
expect 1 '... and more' diff b.weft empty.json

expect 0 'binary, version 1' info "$sample"
expect 0 'binary, version 2' info "$sample2"
expect 0 'JSON, version 2' info committed2.json
expect 0 '9  buffer        Order { int8_t code } (4 elements) (enableable)' info "$sample2"
expect 0 'int16_t cell[34].y }' info "$sample2"
expect 0 '' convert "$sample2" c.json
cmp c.json committed2.json
expect 0 '' convert c.json d.weft
cmp d.weft "$sample2"
expect 0 '' diff c.json "$sample2"
sed 's/"count": 300/"count": 301/' c.json >edited.json
expect 1 'entity 2, Item[0].count: 300 != 301' diff d.weft edited.json
sed '/{"x": 2, "y": 0},/d' c.json >edited.json
expect 1 'entity 6, Stop: 2 elements != 1' diff d.weft edited.json
sed 's/"cell\[34\].y": -107/"cell[34].y": 0/' c.json >edited.json
expect 1 'entity 13, wide_grid.cell[34].y: -107 != 0' diff d.weft edited.json
expect 0 '2  events        Hit for damage' info inboxes.weft
expect 0 '' convert inboxes.json e.weft
cmp e.weft inboxes.weft
sed 's/"name": "wool"/"name": "silk"/' inboxes.json >edited.json
expect 1 'inbox of "all sorts", Cargo[1].name: "wool" != "silk"' diff e.weft edited.json
echo '{"entities": [{"prefab": "tank"}]}' >uses.json
expect 2 'entities[0]: it uses prefab "tank"' info uses.json
expect 2 'only the game that makes them can read such a text' convert uses.json uses.weft

head -c 100 b.weft >short.weft
expect 2 'weft: short.weft: the save is truncated' diff b.weft short.weft
expect 2 'truncated' convert short.weft b.weft
cmp b.weft "$sample"
expect 2 'cannot read none.weft' info none.weft
expect 2 'cannot write none/a.json' convert b.weft none/a.json
echo 'hello' >notes.txt
expect 2 'not a Weft save' info notes.txt
printf '{"entities": [\n  {"id": 1,}]}' >typo.json
expect 2 'weft: typo.json: line 2, column 12' info typo.json

for name in scene.json scene.txt; do
    printf '\377\376{\0}\0' >$name
    expect 2 'UTF-16' info $name
    printf '{\0}\0' >$name
    expect 2 'UTF-16' info $name
    printf '// A scene\n{"entities": []}' >$name
    expect 2 'JSON has no comments' info $name
    echo '{"entities": [{"components": {"weft_ttl": {"remaining": 10,5}}}]}' >$name
    expect 2 'a decimal point' info $name
    printf '\211PNG\r\n' >$name
    expect 2 'not a Weft save' info $name
done
# An endless input can only be refused from its start.
expect 2 'not a Weft save' info /dev/zero
: >nothing.json
expect 2 'the text is empty' info nothing.json
: >nothing.weft
expect 2 'the save is empty' info nothing.weft
expect 0 '' convert b.weft 'żółw 龟.json'
expect 0 '' diff b.weft 'żółw 龟.json'

printf '%s' '{"types": {"a\u001b[2J": {}}, "blobs": {"\u009b\u202e": ""}, "entities": []}' >hostile.json
expect 0 'a\x1b[2J' info hostile.json
expect 1 'blob \xc2\x9b\xe2\x80\xae: only in the first' diff hostile.json empty.json
