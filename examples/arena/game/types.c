/* Registers the types, and reads the prefabs that are made of them. */
#include "types.h"

#include <weft/json.h>

#include <stdio.h>

static void register_looks(weft_world *w) {
    weft_register_component(w, Sprite);
    weft_register_component(w, Tint);
    weft_register_component(w, Shockwave);
    weft_register_component(w, Spark);
    weft_register_component(w, Tile);
    weft_register_component(w, Shadow);
}

static void register_actors(weft_world *w) {
    weft_register_component(w, Velocity,
                            .fields = {WEFT_FIELD(Velocity, x, "float"), WEFT_FIELD(Velocity, y, "float")});
    weft_register_component(w, Ship);
    weft_register_component(w, Turret);
    weft_register_component(w, Burning, .enableable = true, .starts_off = true);
    weft_register_component(w, Stunned, .enableable = true, .starts_off = true);
    weft_register_component(w, Bounty);
    weft_register_component(w, Enemy,
                            .needs = {WEFT_TYPE(Velocity), WEFT_TYPE(Burning), WEFT_TYPE(Stunned), WEFT_TYPE(Bounty),
                                      WEFT_TYPE(Sprite), WEFT_TYPE(Tint)});
    weft_register_component(w, Bullet);
    weft_register_component(w, Missile);
    weft_register_component(w, Plasma);
    weft_register_component(w, Gem);
    /* Sparse, or each prey would get an archetype of its own. */
    weft_register_relationship(w, Homing, .exclusive = true, .sparse = true);
}

void types_register(weft_world *w) {
    weft_register_component(w, Vec); /* No entity has it, but a struct's members must be known. */
    register_looks(w);
    register_actors(w);
    weft_register_resource(w, Input);
    weft_register_resource(w, Round);
    weft_register_resource(w, Floor);
}

bool prefabs_read(weft_world *w, const char *folder) {
    /* Each comes after those that it uses. */
    static const char *const names[] = {"turret", "hostile_turret", "mite", "dart", "carrier"};
    bool all_read = true;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s.json", folder, names[i]);
        all_read &= weft_json_prefab_file(w, names[i], path) != NULL;
    }
    return all_read;
}
