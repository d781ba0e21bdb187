/* Prefabs: a tank and a variant from JSON, and a change of balance that reaches both while the game runs. */
#include <weft/json.h>

#include "../check.h"

#include <string.h>

WEFT_STRUCT(Position, { float x, y; });
WEFT_STRUCT(Hull, {
    int32_t armor;
    weft_entity gun;
});
WEFT_STRUCT(Gun, { float damage, range; });

/* A game would keep these in files, and read them with weft_json_prefab_file. */
#define TEXT(...) #__VA_ARGS__
/* clang-format off */
#define TANK_WITH_RANGE(range) TEXT({"entities": [                                                          \
    {"id": "hull", "components": {"Position": {}, "Hull": {"armor": 100, "gun": "gun"}}},                   \
    {"id": "gun", "components": {"weft_child_of": {"target": "hull"}, "Gun": {"damage": 5, "range": range}}} \
]})
static const char HEAVY_TANK[] = TEXT({"entities": [
    {"prefab": "tank",
     "components": {"Hull": {"armor": 250}},
     "parts": {"gun": {"components": {"Gun": {"damage": 9}}}}}
]});
/* clang-format on */

static weft_prefab *read_prefab(weft_world *w, const char *name, const char *text) {
    weft_prefab *prefab = weft_json_prefab_memory(w, name, text, strlen(text));
    CHECK(prefab != NULL);
    return prefab;
}

/* The hull's field names the gun of its own copy. */
static Gun gun_of(const weft_world *w, weft_entity tank) { return *weft_get(w, weft_get(w, tank, Hull)->gun, Gun); }

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Position);
    weft_register_component(w, Hull);
    weft_register_component(w, Gun);

    read_prefab(w, "tank", TANK_WITH_RANGE(40));
    weft_prefab *heavy = read_prefab(w, "heavy tank", HEAVY_TANK);
    CHECK(weft_world_stats(w).entities == 0);

    weft_entity veteran = weft_spawn_prefab(w, heavy, WEFT_VALUE(Position, {10, 4}));
    CHECK(weft_get(w, veteran, Hull)->armor == 250 && gun_of(w, veteran).damage == 9);

    /* The variant follows its base. What has been spawned stays as it is. */
    read_prefab(w, "tank", TANK_WITH_RANGE(55));
    weft_entity recruit = weft_spawn_prefab(w, heavy, WEFT_VALUE(Position, {12, 4}));
    printf("range %g, and now %g\n", gun_of(w, veteran).range, gun_of(w, recruit).range);
    CHECK(gun_of(w, veteran).range == 40 && gun_of(w, recruit).range == 55 && gun_of(w, recruit).damage == 9);

    weft_world_destroy(w);
    return 0;
}
