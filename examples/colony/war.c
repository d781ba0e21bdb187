/* Squads get orders, and their soldiers march and fight. */
#include "grid.h"
#include "systems.h"

enum { ORDER_SECONDS = 4, PATROL = 5 };

/* What it takes to tell whether an entity belongs to the enemy. */
typedef struct foes {
    weft_lookup in_squad, serves;
    weft_entity enemy;
} foes;

static bool is_foe(weft_entity e, const void *ctx) {
    const foes *f = ctx;
    const InSquad *squad = weft_lookup_get(&f->in_squad, e, InSquad);
    return squad && weft_lookup_get(&f->serves, squad->target, Serves)->target == f->enemy;
}

static weft_entity nearest_foe(const weft_world *w, weft_entity faction, Position center, int32_t radius) {
    const AtWarWith *war = weft_get(w, faction, AtWarWith);
    if (!war) return WEFT_NONE;
    foes f = {weft_lookup_of(w, InSquad), weft_lookup_of(w, Serves), war->target};
    return grid_nearest(w, center, radius, is_foe, &f);
}

/* A squad patrols around its own camp, or in a war around the enemy's. */
static void give_orders(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    Squad *squad = weft_column_mut(span, Squad);
    for (uint32_t i = 0; i < span->count; i++) {
        weft_entity faction = weft_span_via(span, 0, i);
        const AtWarWith *war = weft_get(w, faction, AtWarWith);
        const Position *camp = weft_get(w, war ? war->target : faction, Position);
        squad[i].rally = map_near(weft_resource_mut(w, weft_random), *camp, PATROL);
    }
}

void add_give_orders(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Squad)}, .via = {{.path = {WEFT_TYPE(Serves)}}}};
    weft_system_add(w, &(weft_system_desc){.name = "give orders",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = give_orders,
                                           .run_if = weft_if_every(ORDER_SECONDS, 0),
                                           .reads = {WEFT_TYPE(AtWarWith), WEFT_TYPE(Position)},
                                           .writes = {WEFT_TYPE(Squad), WEFT_TYPE(weft_random)}});
}

/* A soldier's own place near the rallying point, which is the same in every step. */
static Position post_of(weft_entity soldier, Position rally) {
    weft_random random;
    weft_random_seed(&random, soldier);
    return map_near(&random, rally, 2);
}

static void follow_orders(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    const Position *at = weft_column(span, Position);
    const Soldier *soldier = weft_column(span, Soldier);
    const InSquad *squad = weft_column(span, InSquad);
    Goal *goal = weft_column_mut(span, Goal);
    for (uint32_t i = 0; i < span->count; i++) {
        weft_entity foe = nearest_foe(w, weft_span_via(span, 0, i), at[i], soldier[i].sight);
        if (foe != WEFT_NONE)
            goal[i].at = *weft_get(w, foe, Position);
        else
            goal[i].at = post_of(span->entities[i], weft_get(w, squad[i].target, Squad)->rally);
    }
}

void add_follow_orders(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Soldier), WEFT_TYPE(Position), WEFT_TYPE(Goal)},
                            .via = {{.path = {TO_FACTION}}}};
    weft_system_add(w, &(weft_system_desc){.name = "follow orders",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = follow_orders,
                                           .reads = {WEFT_TYPE(Squad), WEFT_TYPE(AtWarWith), WEFT_TYPE(Grid)},
                                           .writes = {WEFT_TYPE(Goal)}});
}

/* It touches no Health: the hits wait in the inbox of "take hits". */
static void attack(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    const weft_child_of *bearer = weft_column(span, weft_child_of);
    Weapon *weapon = weft_column_mut(span, Weapon);
    for (uint32_t i = 0; i < span->count; i++) {
        if (weapon[i].wait > 0) {
            weapon[i].wait--;
            continue;
        }
        const Position *at = weft_get(w, bearer[i].target, Position);
        weft_entity foe = nearest_foe(w, weft_span_via(span, 0, i), *at, weapon[i].range);
        if (foe == WEFT_NONE) continue;
        weft_emit(w, WEFT_WORLD, Hit, {foe, weapon[i].damage, weapon[i].bleeding});
        weapon[i].wait = weapon[i].reload;
    }
}

/* The query finds the weapons whose bearer's squad's faction is at war. */
void add_attack(weft_world *w) {
    weft_query_desc rows = {
        .include = {WEFT_TYPE(Weapon)},
        .via = {{.path = {WEFT_TYPE(weft_child_of), TO_FACTION}, .include = {WEFT_TYPE(AtWarWith)}}}};
    weft_system_add(w, &(weft_system_desc){.name = "attack",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = attack,
                                           .reads = {WEFT_TYPE(Position), WEFT_TYPE(Grid)},
                                           .writes = {WEFT_TYPE(Weapon)},
                                           .structural = true});
}
