#!/bin/sh
# `weft info` of a recording, its keyframes taken as saves, and the recordings that are refused.
# shellcheck source=/dev/null
. "$(dirname "$0")/checks.sh"

ln -s edited.rec misnamed.json
prints 0 info misnamed.json <<END
format:    recording, version 1, $(($(wc -c <edited.rec))) bytes
steps:     0 to 45, 11.25 seconds
timestep:  0.25 seconds, 4 a second
inputs:    Pad
keyframes: 6, at an interval of 10 steps, with 1 forced by changes between steps
at steps:  0 to 20 every 10, 23, 30, 40
file:      whole
last step: 45 ended
END

# tells FILE TEXT
tells() {
    run 0 info "$1"
    holds stdout "$2"
}
tells late.rec 'steps:     17 to 60, 10.75 seconds'
tells still.rec 'steps:     0 to 0, 0.00 seconds'
tells busy.rec 'at steps:  0 to 5'
tells blob.rec 'inputs:    Pad, keys (blob)'
tells no_inputs.rec 'inputs:    none'
tells restless.rec '100 to 110 every 5, ... and more'
run 0 info restless.rec --all
holds stdout '196, 200'
tells crashed.rec 'last step: 34 never ended: the game crashed or was killed in it'
holds stdout 'file:      whole'
tells version1.weftrec 'last step: 40 has no hash'
holds stdout 'stopped:   weft_recording: stopped at step 40: Window'
head -c $(($(wc -c <crashed.rec) - 1)) crashed.rec >cut.rec
tells cut.rec 'file:      cut short'
holds stdout 'last step: 33 ended'

run 0 convert --step 20 plain.rec keyframe.json
grep -qF '"Position": {"x": 20}' keyframe.json
run 0 info --step 20 plain.rec
holds stdout 'keyframe:  of step 20'
holds stdout 'entities:  2'
prints 0 diff --step 20 keyframe.json plain.rec </dev/null
prints 1 diff --step 30 plain.rec saved.weft --entity ship <<'END'
entity 1, Position.x: 30 != 20
END
prints 1 diff --step 40 plain.rec edited.rec <<'END'
entity 2, Health.points: 100 != 99
END
run 0 show --step 23 edited.rec
holds stdout 'entity 2, Health {points: 99}'

steps='steps with a keyframe: 0 to 40 every 10'
refuses "plain.rec: it is a recording, so pick one of its keyframes with --step; $steps" convert plain.rec out.weft
refuses 'would replace its own recording' convert --step 20 plain.rec plain.rec
refuses 'with --step' diff saved.weft plain.rec
refuses "step 25 has no keyframe, and only the game can replay it; the nearest are at 20 and 30; $steps" \
    convert --step 25 plain.rec out.weft
refuses 'plain.rec: step 23 has no keyframe' diff --step 23 edited.rec plain.rec
refuses 'the nearest is at 40;' info --step 45 plain.rec
refuses 'it has no step 10, only 17 to 60; steps with a keyframe: 17, 20 to 60 every 10' show --step 10 late.rec
[ ! -e out.weft ]

# shellcheck disable=SC2002 # The input is meant to be a pipe.
cat plain.rec | refuses 'a recording cannot come through a pipe' info /dev/stdin
head -c 100 plain.rec >stump.rec
refuses 'weft: stump.rec ends before its first keyframe does' info stump.rec
{ head -c 2000 plain.rec && printf 'damage' && tail -c +2007 plain.rec; } >damaged.rec
refuses 'weft: damaged.rec is damaged at byte' diff plain.rec damaged.rec
tr -d '\r' <plain.rec >as_text.rec
refuses 'copy it as binary' info as_text.rec
