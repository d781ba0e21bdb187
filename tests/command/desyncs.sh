#!/bin/sh
# `weft diff` of two recordings.
# shellcheck source=/dev/null
. "$(dirname "$0")/checks.sh"
ASAN_OPTIONS=${ASAN_OPTIONS%:detect_leaks=0}

prints 0 diff late.rec short.rec <<'END'
the first has steps 17 to 60, and the second 0 to 25
the hashes are equal from step 17 to 25, and so are the inputs
END
prints 0 diff crashed.rec plain.rec <<'END'
the first has steps 0 to 34, and the second 0 to 45
step 34 of the first never ended
the hashes are equal from step 0 to 33, and so are the inputs
END
run 0 diff version1.weftrec version1.weftrec
holds stdout 'step 40 of the second has no hash: an error stopped the recording'
refuses 'cannot be compared: the first has steps 0 to 45, and the second 50 to 60' diff plain.rec later.rec

prints 1 diff plain.rec pushed.rec <<'END'
first step whose hashes differ: 24
last equal step before it: 23
the inputs first differ at step 23:
  resource Pad.push: 0 != 1
differences in the keyframes of step 30:
  entity 1, Position.x: 30 != 31
END
prints 1 diff plain.rec glitched.rec <<'END'
first step whose hashes differ: 30
last equal step before it: 29
the inputs were the same up to there
neither was changed between steps just before, so the game is not deterministic
differences in the keyframes of step 30:
  entity 1, Position.x: 30 != 31
END
prints 1 diff plain.rec edited.rec <<'END'
first step whose hashes differ: 24
last equal step before it: 23
the inputs were the same up to there
the second was changed between steps 23 and 24, by more than the inputs
differences in the keyframes of step 30:
  entity 2, Health.points: 100 != 99
END
run 1 diff edited.rec edited_pushed.rec
holds stdout 'both were changed between steps 23 and 24'
holds stdout 'resource Pad.push: 0 != 1'
run 1 diff blob.rec blob_pushed.rec
holds stdout 'blob keys: "rest" != "push"'

# Inputs that left the hashes equal are told of, and are not taken for the cause of what comes later.
prints 1 diff plain.rec pressed.rec <<'END'
the hashes are equal from step 0 to 45
the inputs first differ at step 12, with no effect on the hashes:
  resource Pad.unused: 0 != 1
END
prints 1 diff plain.rec pressed_pushed.rec <<'END'
first step whose hashes differ: 24
last equal step before it: 23
the inputs first differ at step 12, with no effect on the hashes:
  resource Pad.unused: 0 != 1
the inputs also differ at step 23:
  resource Pad.push: 0 != 1
differences in the keyframes of step 30:
  entity 1, Position.x: 30 != 31
END
run 1 diff plain.rec pressed_glitched.rec
holds stdout 'the inputs were the same at step 23'
holds stdout 'the game is not deterministic'

prints 1 diff pushed_back.rec plain.rec <<'END'
first step whose hashes differ: 24
last equal step before it: 23
the hashes are equal again at step 27
the inputs first differ at step 23:
  resource Pad.push: 1 != 0
differences in the keyframes of step 30:
  none
END
prints 1 diff busy.rec plain.rec <<'END'
the first has steps 0 to 6, and the second 0 to 45
first step whose hashes differ: 1
last equal step before it: 0
the inputs were the same up to there
the first was changed between steps 0 and 1, by more than the inputs
no step from 1 on has a keyframe in both, so only the game can show what differs
END
prints 1 diff restless.rec later.rec <<'END'
the first has steps 0 to 200, and the second 50 to 60
first step whose hashes differ: 50
no step before it is equal: they began differently, or parted before the steps that both have
differences in the keyframes of step 50:
  entity 2, Health.points: 92 != 100
END

run 1 diff plain.rec mouse.rec
holds stdout 'the lists of inputs differ: Mouse is only in the second'
run 1 diff plain.rec no_inputs.rec
holds stdout 'the lists of inputs differ: Pad is only in the first'
holds stdout '  resource Pad: only in the first'
run 1 diff glitched.rec slow.rec
holds stdout 'the timesteps differ: 0.25 != 0.5'
if grep -q deterministic stdout; then fail 'other timesteps are reason enough'; fi

# --entity and --type narrow the keyframes' differences alone.
prints 1 diff plain.rec edited_pushed.rec --type Health <<'END'
first step whose hashes differ: 24
last equal step before it: 23
the inputs first differ at step 23:
  resource Pad.push: 0 != 1
the second was changed between steps 23 and 24, by more than the inputs
differences in the keyframes of step 30:
  entity 2, Health.points: 100 != 99
END
run 2 diff plain.rec pushed.rec --entity boat
holds stderr 'neither keyframe of step 30 has an entity whose ID, key or name is "boat"'
run 0 diff plain.rec short.rec --type Pad --entity rock
refuses 'no keyframe of either file has a type "Helth"' diff plain.rec short.rec --type Helth
