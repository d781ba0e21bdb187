#!/bin/sh
# Where options may stand, how they are spelled, and what is said of mistakes.
# shellcheck source=/dev/null
. "$(dirname "$0")/checks.sh"

run 0 convert plain.rec --step=20 between.weft
run 0 --step 20 convert plain.rec before.weft
cmp between.weft saved.weft
cmp before.weft saved.weft

ln -s plain.rec ./--help
run 0 convert --step 20 -- --help -x.weft
cmp ./-x.weft saved.weft
run 0 show plain.rec --help
holds stdout '--step N'

refuses 'unknown option --steps=3' info --steps=3 plain.rec
refuses 'a value must follow --step' info plain.rec --step
for number in -1 18446744073709551616; do
    refuses 'a whole number from 0 up must follow --step' info plain.rec --step $number
done
refuses 'no value can follow --all' diff --all=1 saved.weft saved.weft
refuses 'only one value can be given for --limit or --all' diff --limit 3 --all saved.weft saved.weft
refuses 'this command does not take --entity' convert --entity 1 saved.weft out.weft
refuses 'wrong number of files for show' show
refuses 'a save has none; leave it out' show --step 20 saved.weft
