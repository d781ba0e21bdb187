/* Registers the types, and reads the prefabs that are made of them. */
#include "types.h"

#include <weft/json.h>

#include <stdio.h>

void types_register(weft_world *w) {
    weft_register_component(w, Position);
    weft_register_component(w, Look);
    weft_register_component(w, Cost);
    weft_register_component(w, Stack, .buffer = true);
    weft_register_component(w, Plant);
    weft_register_component(w, Hut);

    /* Sparse, so that the units of all squads share their archetypes. */
    weft_register_relationship(w, InSquad, .exclusive = true, .sparse = true);
    weft_register_relationship(w, Serves, .exclusive = true, .sparse = true);
    weft_register_relationship(w, AtWarWith, .exclusive = true, .sparse = true);
    weft_register_component(w, Squad);
    weft_register_component(w, Faction);

    weft_register_component(w, Health);
    weft_register_component(w, Bleeding, .sparse = true); /* Few have it, and not for long. */
    weft_register_component(w, Goal);
    weft_register_component(w, Waypoint, .buffer = true);
    weft_register_component(w, Legs, .needs = {WEFT_TYPE(Goal), WEFT_TYPE(Waypoint)});
    weft_register_component(w, Worker, .needs = {WEFT_TYPE(Stack)});
    weft_register_component(w, Soldier);
    weft_register_component(w, Weapon);

    /* Events that wait in an inbox are hashed and saved, so their fields must be known too. */
    weft_register_component(w, Hit);
    weft_register_component(w, Death);
    weft_register_component(w, Treaty);
}

void prefabs_read(weft_world *w, const char *folder) {
    /* A variant comes after its base. */
    static const char *const names[] = {"bush",   "tree",   "hut",      "camp",  "unit",
                                        "worker", "porter", "spearman", "archer"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s.json", folder, names[i]);
        weft_json_prefab_file(w, names[i], path);
    }
}
