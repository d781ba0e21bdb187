/* Registers the types. Their fields are what lets Weft hash and save them. */
#include "types.h"

static void register_looks(weft_world *w) {
    weft_register_component(w, Sprite,
                            .fields = {WEFT_FIELD(Sprite, shape, "uint32_t"), WEFT_FIELD(Sprite, radius, "float")});
    weft_register_component(w, Tint, .opaque = true);
    weft_register_component(w, Shockwave, .fields = {WEFT_FIELD(Shockwave, speed, "float")});
    weft_register_component(w, Spark);
    weft_register_component(w, Tile);
    weft_register_component(w, Shadow);
}

static void register_actors(weft_world *w) {
    weft_register_component(w, Velocity,
                            .fields = {WEFT_FIELD(Velocity, x, "float"), WEFT_FIELD(Velocity, y, "float")});
    weft_register_component(w, Ship,
                            .fields = {WEFT_FIELD(Ship, hull, "int32_t"), WEFT_FIELD(Ship, level, "int32_t"),
                                       WEFT_FIELD(Ship, gems, "int32_t"), WEFT_FIELD(Ship, gun_wait, "float"),
                                       WEFT_FIELD(Ship, missile_wait, "float"), WEFT_FIELD(Ship, pulse_wait, "float"),
                                       WEFT_FIELD(Ship, shield, "float")});
    weft_register_component(w, Turret,
                            .fields = {WEFT_FIELD(Turret, wait, "float"), WEFT_FIELD(Turret, hostile, "bool")});
    weft_register_component(w, Burning, .fields = {WEFT_FIELD(Burning, seconds, "float")}, .enableable = true,
                            .starts_off = true);
    weft_register_component(w, Stunned, .fields = {WEFT_FIELD(Stunned, seconds, "float")}, .enableable = true,
                            .starts_off = true);
    weft_register_component(w, Enemy,
                            .fields = {WEFT_FIELD(Enemy, breed, "uint32_t"), WEFT_FIELD(Enemy, health, "float"),
                                       WEFT_FIELD(Enemy, speed, "float")},
                            .needs = {WEFT_TYPE(Velocity), WEFT_TYPE(Burning), WEFT_TYPE(Stunned)});
    weft_register_component(w, Bullet, .fields = {WEFT_FIELD(Bullet, hits_left, "int32_t")});
    weft_register_component(w, Missile);
    weft_register_component(w, Plasma);
    weft_register_component(w, Gem);
    /* Sparse, or each prey would get an archetype of its own. */
    weft_register_relationship(w, Homing, .exclusive = true, .sparse = true);
}

static void register_resources(weft_world *w) {
    weft_register_resource(w, Input,
                           .fields = {WEFT_FIELD(Input, move.x, "float"), WEFT_FIELD(Input, move.y, "float"),
                                      WEFT_FIELD(Input, aim.x, "float"), WEFT_FIELD(Input, aim.y, "float"),
                                      WEFT_FIELD(Input, fire, "bool"), WEFT_FIELD(Input, pulse, "bool")});
    weft_register_resource(w, Round,
                           .fields = {WEFT_FIELD(Round, steps, "uint32_t"), WEFT_FIELD(Round, score, "uint32_t"),
                                      WEFT_FIELD(Round, kills, "uint32_t")});
    weft_register_resource(w, Floor, .fields = {WEFT_FIELD(Floor, first_tile, "entity")});
}

void types_register(weft_world *w) {
    register_looks(w);
    register_actors(w);
    register_resources(w);
}
