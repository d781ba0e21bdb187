/* What the suites about JSON prefabs share: a tank, and short ways to make, spawn and look into prefabs. */
#ifndef TEST_TANKS_H
#define TEST_TANKS_H

#include "json_text.h"

/** A buffer. */
typedef struct Cargo {
    const char *what;
    weft_entity packer;
    int32_t count;
} Cargo;
WEFT_DECLARE(Cargo);

/** Formerly Cannon, whose `damage` was `power`. It needs Velocity. */
typedef struct Gun {
    int32_t damage, range;
} Gun;
WEFT_DECLARE(Gun);

/** A root "hull" with the children "gun" and "hatch"; "gun" has the child "barrel". Each has its label for its name. */
extern const char tank_text[];

/** A text whose one entity uses the tank, with more keys. */
#define TANK(keys) "{'entities': [{'prefab': 'tank', " keys "}]}"

/** Registers the types above, and makes the prefab "tank". */
weft_prefab *add_tank(weft_world *w);

weft_prefab *try_prefab(weft_world *w, const char *name, const char *text);

/** These must succeed. */
weft_prefab *make_prefab(weft_world *w, const char *name, const char *text);
weft_entity spawn_named(weft_world *w, const char *prefab);
weft_entity spawn_text(weft_world *w, const char *text);

/** The first descendant of that weft_name, or WEFT_NONE. */
weft_entity part_of(weft_world *w, weft_entity root, const char *name);

/** The names in a tree are these, as in "hull(gun(barrel) hatch)". An entity without one is "?". */
void assert_tree(weft_world *w, weft_entity root, const char *wanted);

/** The text is refused as a prefab with this error, which names the prefab, and none is made. */
void assert_bad_prefab(fixture *f, const char *text, weft_result code, const char *subject);

#endif
