#!/bin/sh
# `weft show`.
# shellcheck source=/dev/null
. "$(dirname "$0")/checks.sh"

prints 0 show version1.weft hero <<'END'
entity 4194305
entity 4194305, Alert (off)
entity 4194305, Armor {rating: 3} (on)
entity 4194305, Scalars {flag: true, letter: "w", i8: -128, u8: 255, i16: -32768, u16: 65535, i32: -2147483648, u32: 4294967295, i64: -9223372036854775808, u64: 18446744073709551615, single: [0.1, -0, 3.4028235e+38, nan:0xffc00123], real: [0.1, 4.94066e-324, -inf, nan:0x7ff8000000000000], other: 8388610, words: ["café \"1\"\x0a", null], more: "\xff", code: "abc", cell.x: -2, cell.y: 5}
entity 4194305, weft_key {text: "hero"}
entity 4194305, weft_transform {x: 10, y: 20, z: 0, layer: 1, rotation: 0, scale_x: 1, scale_y: 1}
entity 4194305, Bond -> 8388610 {strength: 0.5}
entity 4194305, Bond -> 4194309 {strength: 0.25}
entity 4194305, Debt -> 4194307 {strength: 3}
entity 4194305, weft_child_of <- 4194307
entity 4194305, weft_child_of <- 4194308
END
prints 0 show version1.json Guard <<'END'
entity 8388610
entity 8388610, Armor {rating: 9} (on)
entity 8388610, Route {bytes: "inn,mill\x00"}
entity 8388610, weft_name {text: "Guard"}
entity 8388610, Debt -> 8388610 {strength: 1}
entity 8388610, Debt -> 4194307 {strength: 2}
entity 8388610, Bond <- 4194305 {strength: 0.5}
entity 8388610, Debt <- 8388610 {strength: 1}
END
prints 0 show version2.weft 6 <<'END'
entity 6
entity 6, Order (0 elements) (off)
entity 6, Stop (2 elements)
entity 6, Stop[0] {x: 2, y: 0}
entity 6, Stop[1] {x: 2, y: 0.5}
END

run 0 show version1.weft
[ "$(grep -c '^entity [0-9]*$' stdout)" = 17 ] || fail 'wanted 17 entities'
holds stdout 'entity 4194308, Tiles {bytes: "\x00\x01\x02\xfd\xfe\xff"}'
holds stdout 'entity 4194322, Debt -> none {strength: 0}'
holds stdout 'resource Weather {wind: 1.5, sky: "clear"}'
holds stdout 'resource weft.states[1] {name: "menu"}'
holds stdout 'blob thumbnail (3 bytes)'

run 0 show inboxes.weft
holds stdout 'inbox of "all sorts", Cargo[1] {owner: none, name: "wool", amount: 3}'
holds stdout 'inbox of "all sorts", Likes[0] {target: 1, amount: 5}'
holds stdout 'inbox of "all sorts", Stunned (3 events)'

prints 0 show plain.rec ship --step 30 <<'END'
entity 1
entity 1, Position {x: 30}
entity 1, weft_key {text: "ship"}
END

# An ID comes before a key, and a key before a name, which many may share.
cat >labels.json <<'END'
{"entities": [
  {"id": 1, "components": {"weft_key": {"text": "2"}, "weft_name": {"text": "twin"}}},
  {"id": 2, "components": {"weft_name": {"text": "99"}}},
  {"id": 3, "components": {"weft_key": {"text": "99"}, "weft_name": {"text": "twin"}}}]}
END
entities() {
    run 0 show labels.json "$1"
    [ "$(sed -n 's/^entity \([0-9]*\)$/\1/p' stdout | xargs)" = "$2" ] || fail "wanted entities $2"
}
entities 2 2
entities 99 3
entities twin '1 3'

refuses 'entity 1 is stale: it was despawned, and its slot now holds entity 4194305' show version1.weft 1
refuses 'entity 16 is stale: it was despawned, and its slot is free' show version1.weft 16
refuses 'version1.weft: there is no entity 8388609' show version1.weft 8388609
refuses 'there is no entity 0' show version1.weft 0

cat >strange.json <<'END'
{"types": {"a\u001b[2J": {"fields": [{"name": "text", "type": "string"}]},
           "weft_name": {"fields": [{"name": "text", "type": "uint32_t"}]}},
 "entities": [{"id": 1, "components": {"a\u001b[2J": {"text": "\\\u202e\nentity 2"}, "weft_name": {"text": 77}}}]}
END
prints 0 show strange.json 1 <<'END'
entity 1
entity 1, a\x1b[2J {text: "\\\xe2\x80\xae\x0aentity 2"}
entity 1, weft_name {text: 77}
END
refuses 'no entity has the key or name "\x1b"' show strange.json "$(printf '\033')"
