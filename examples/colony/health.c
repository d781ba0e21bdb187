/* Wounds, healing and death. */
#include "systems.h"

/* These are the hits of the step before. While they wait, they are part of the hash, a checkpoint and a save. */
static void take_hits(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    uint32_t count;
    const Hit *hits = weft_inbox(w, Hit, &count);
    for (uint32_t i = 0; i < count; i++) {
        Health *health = weft_get_mut(w, hits[i].victim, Health);
        if (!health) continue; /* It has died since. */
        health->points -= hits[i].damage;
        if (hits[i].bleeding) weft_set(w, hits[i].victim, Bleeding, {hits[i].bleeding});
    }
}

void add_take_hits(weft_world *w) {
    weft_system_add(w, &(weft_system_desc){.name = "take hits",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .run = take_hits,
                                           .receives = {WEFT_TYPE(Hit)},
                                           .writes = {WEFT_TYPE(Health)},
                                           .structural = true});
}

static void bleed(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Health *health = weft_column_mut(span, Health);
    for (uint32_t i = 0; i < span->count; i++) {
        Bleeding *wound = weft_get_mut(span->world, span->entities[i], Bleeding);
        health[i].points--;
        if (--wound->steps == 0) weft_remove(span->world, span->entities[i], Bleeding);
    }
}

void add_bleed(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Health), WEFT_TYPE(Bleeding)}};
    weft_system_add(w, &(weft_system_desc){.name = "bleed",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = bleed,
                                           .writes = {WEFT_TYPE(Health), WEFT_TYPE(Bleeding)},
                                           .structural = true});
}

static void heal(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Health *health = weft_column_mut(span, Health);
    for (uint32_t i = 0; i < span->count; i++)
        if (health[i].points > 0 && health[i].points < health[i].most) health[i].points++;
}

/* The query finds the units that do not bleed, and whose faction is not at war. */
void add_heal(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Health)},
                            .exclude = {WEFT_TYPE(Bleeding)},
                            .via = {{.path = {TO_FACTION}, .include = {WEFT_TYPE(AtWarWith)}, .negate = true}}};
    weft_system_add(w, &(weft_system_desc){.name = "heal",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = heal,
                                           .run_if = weft_if_every(1, 0),
                                           .writes = {WEFT_TYPE(Health)}});
}

static void die(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    const Health *health = weft_column(span, Health);
    for (uint32_t i = 0; i < span->count; i++) {
        if (health[i].points > 0) continue;
        weft_emit(span->world, WEFT_WORLD, Death, {weft_span_via(span, 0, i)});
        weft_despawn(span->world, span->entities[i]); /* Its weapon goes with it. */
    }
}

void add_die(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Health)}, .via = {{.path = {TO_FACTION}}}};
    weft_system_add(w, &(weft_system_desc){.name = "die",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = die,
                                           .reads = {WEFT_TYPE(Health)},
                                           .structural = true});
}
