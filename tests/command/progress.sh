#!/bin/sh
# Progress, by the command that is built on fake_os.c, so that no test here waits for a real clock.
# shellcheck source=/dev/null
. "$(dirname "$0")/checks.sh"

# With a clock that stands still, only a stage that is expected to take a second is told of.
export TICK=0
run 0 info heavy.rec
is stderr </dev/null
run 0 diff blob.weft blob.weft
is stderr </dev/null
export FILE_SIZE=2e9
run 0 info crowd.weft
echo 'weft: reading crowd.weft' | is stderr
run 0 info plain.rec
is stderr </dev/null
export FILE_SIZE=0

# Small files are never worth a word, however slow the machine is.
export TICK=100
run 0 convert version1.json small.json
is stderr </dev/null
run 1 diff plain.rec pushed.rec
is stderr </dev/null

export TICK=1
run 0 info heavy.rec
is stderr <<'END'
weft: checking heavy.rec: 44%
weft: checking heavy.rec: 88%
END
prints 0 diff long.rec long.rec <<'END'
the hashes are equal from step 0 to 8200, and so are the inputs
END
is stderr <<'END'
weft: comparing steps: 49%
weft: comparing steps: 99%
END
run 0 diff blob.weft blob.weft
echo 'weft: comparing' | is stderr
run 1 diff crowd.weft saved.weft --all
echo 'weft: comparing' | is stderr
run 0 convert --step 0 heavy.rec heavy.json
holds stderr 'weft: converting heavy.rec'
run 0 show crowd.weft
is stderr <<'END'
weft: writing: 40%
weft: writing: 81%
END

# Output that may reach a screen is left alone.
export PIPED=1
run 0 show crowd.weft
is stderr </dev/null
run 1 diff crowd.weft saved.weft --all
is stderr </dev/null

# On a terminal there is one line, which fits and is gone at the end.
export TERMINAL=1
long=a_name_that_is_so_long_that_the_line_would_not_fit_on_a_terminal.rec
ln -s heavy.rec $long
run 0 info $long
line='weft: checking ...ng_that_the_line_would_not_fit_on_a_terminal.rec'
printf '%s: 44%%\r%71s\r%s: 88%%\r%71s\r' "$line" '' "$line" '' | is stderr
