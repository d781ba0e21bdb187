#!/bin/sh
# The command as it is built without weft::recording.
# shellcheck source=/dev/null
. "$(dirname "$0")/checks.sh"

advice='weft: plain.rec: it is a recording, which this build of weft cannot read; install zstd'
refuses "$advice" info plain.rec
holds stderr '-DWEFT_RECORDING=ON'
refuses "$advice" diff plain.rec short.rec
refuses "$advice" convert --step 20 plain.rec out.weft
run 0 show saved.weft ship
holds stdout 'entity 1, Position {x: 20}'
