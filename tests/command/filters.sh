#!/bin/sh
# `weft diff` with --entity, --type and --limit.
# shellcheck source=/dev/null
. "$(dirname "$0")/checks.sh"

cat >a.json <<'END'
{"entities": [
  {"id": 1, "components": {"weft_key": {"text": "hero"}, "weft_ttl": {"remaining": 1}, "weft_name": {"text": "A"}}},
  {"id": 2, "components": {"weft_ttl": {"remaining": 2}, "weft_child_of": {"target": 1}}},
  {"id": 3, "components": {"weft_paused": {}}},
  {"id": 4, "components": {}}]}
END
cat >b.json <<'END'
{"entities": [
  {"id": 1, "components": {"weft_key": {"text": "hero"}, "weft_ttl": {"remaining": 5}, "weft_name": {"text": "B"}}},
  {"id": 2, "components": {"weft_ttl": {"remaining": 6}}},
  {"id": 3, "components": {"weft_paused": {}}},
  {"id": 5, "components": {"weft_ttl": {"remaining": 7}}}]}
END
prints 1 diff a.json b.json --entity B <<'END'
entity 1, weft_name.text: "A" != "B"
entity 1, weft_ttl.remaining: 1 != 5
END
prints 1 diff a.json b.json --type weft_ttl <<'END'
entity 1, weft_ttl.remaining: 1 != 5
entity 2, weft_ttl.remaining: 2 != 6
entity 5: only in the second
END
prints 1 diff a.json b.json --type weft_child_of --entity 2 <<'END'
entity 2, weft_child_of(1): only in the first
END
prints 1 diff a.json b.json --entity 5 <<'END'
entity 5: only in the second
END
prints 1 diff a.json b.json --type weft_ttl --limit 1 <<'END'
entity 1, weft_ttl.remaining: 1 != 5
... and more
END
prints 1 diff a.json version1.weft --type Weather <<'END'
resources: only in the second
END
prints 1 diff a.json inboxes.weft --type Hit <<'END'
resources: only in the second
END
prints 0 diff a.json b.json --entity 3 </dev/null
refuses 'neither file has an entity whose ID, key or name is "6"' diff a.json b.json --entity 6
refuses 'neither file has a type "weft_tll"' diff a.json a.json --type weft_tll

run 1 diff a.json b.json --type weft_ttl --limit 3
has_lines 3
run 1 diff crowd.weft saved.weft
has_lines 21
holds stdout '... and more'
run 1 diff crowd.weft saved.weft --type Position --limit 0
has_lines 10000
