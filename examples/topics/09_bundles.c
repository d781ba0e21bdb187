/* Bundles: a named template that says what a goblin is made of. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Position, { float x, y; });
WEFT_STRUCT(Health, { int32_t points; });
WEFT_STRUCT(Purse, { uint32_t coins; });
WEFT_DECLARE_TAG(Hostile);

enum { MOST_COINS = 20 };

static bool fill_purse(void *value, void *ctx) {
    Purse *purse = value;
    purse->coins = 1 + weft_random_below(ctx, MOST_COINS);
    return true;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Position);
    weft_register_component(w, Health);
    weft_register_component(w, Purse);
    weft_register_component(w, Hostile);

    weft_random luck;
    weft_random_seed(&luck, 1);
    weft_bundle_desc desc = {.name = "goblin",
                             .required = {WEFT_TYPE(Position)},
                             .with = {{.type = WEFT_TYPE(Hostile)},
                                      {.type = WEFT_TYPE(Health), .value = &(Health){30}},
                                      {.type = WEFT_TYPE(Purse), .make = fill_purse, .ctx = &luck}}};
    weft_bundle *goblin = weft_bundle_create(w, &desc);
    CHECK(goblin != NULL && weft_bundle_find(w, "goblin") == goblin);

    /* Code spawns by handle; a level file would spawn by name. */
    weft_entity scout = weft_spawn_bundle(w, goblin, WEFT_VALUE(Position, {1, 2}));
    weft_entity guard = weft_spawn_bundle_named(w, "goblin", WEFT_VALUE(Position, {8, 9}));
    CHECK(weft_has(w, scout, Hostile) && weft_get(w, scout, Health)->points == 30);
    CHECK(weft_get(w, guard, Position)->x == 8 && weft_get(w, guard, Purse)->coins > 0);

    printf("they carry %u and %u coins\n", weft_get(w, scout, Purse)->coins, weft_get(w, guard, Purse)->coins);
    weft_world_destroy(w);
    return 0;
}
