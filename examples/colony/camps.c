/* Factions raise people and huts, and go to war when they have grown angry. */
#include "inventory.h"
#include "map.h"
#include "systems.h"

enum { MOST_BEDS = 32, VILLAGE = 3 };

/* Anger grows in peace, and ebbs with each second of war and each death. */
enum { WAR_ANGER = 200, MOST_GROWTH = 10, WEARINESS = 5, GRIEF = 10 };

static int32_t free_beds(const Faction *faction) { return faction->beds - (faction->born - faction->fallen); }

static void breed(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    static const char *const turns[] = {"worker", "worker", "porter", "spearman", "worker", "archer", "spearman"};
    weft_world *w = span->world;
    const Position *at = weft_column(span, Position);
    Faction *faction = weft_column_mut(span, Faction);
    for (uint32_t i = 0; i < span->count; i++) {
        const weft_prefab *kind = weft_prefab_find(w, turns[(size_t)faction[i].born % (sizeof turns / sizeof *turns)]);
        if (free_beds(&faction[i]) == 0 || !inventory_pay(w, span->entities[i], weft_prefab_get(kind, Cost))) continue;
        weft_entity squad = weft_prefab_get(kind, Soldier) ? faction[i].guards : faction[i].workers;
        weft_spawn_prefab(w, kind, WEFT_REF(Position, &at[i]), WEFT_VALUE(Goal, {at[i]}), WEFT_VALUE(InSquad, {squad}));
        faction[i].born++;
    }
}

void add_breed(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Faction), WEFT_TYPE(Position)}};
    weft_system_add(w, &(weft_system_desc){.name = "breed",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = breed,
                                           .run_if = weft_if_every(1, 0),
                                           .writes = {WEFT_TYPE(Faction), WEFT_TYPE(Stack)},
                                           .structural = true});
}

static void build(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    const weft_prefab *hut = weft_prefab_find(w, "hut");
    const Position *at = weft_column(span, Position);
    Faction *faction = weft_column_mut(span, Faction);
    for (uint32_t i = 0; i < span->count; i++) {
        if (free_beds(&faction[i]) > 0 || faction[i].beds >= MOST_BEDS) continue;
        if (!inventory_pay(w, span->entities[i], weft_prefab_get(hut, Cost))) continue;
        Position site = map_near(weft_resource_mut(w, weft_random), at[i], VILLAGE);
        weft_spawn_prefab(w, hut, WEFT_REF(Position, &site));
        faction[i].beds += weft_prefab_get(hut, Hut)->beds;
    }
}

void add_build(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Faction), WEFT_TYPE(Position)}};
    weft_system_add(w, &(weft_system_desc){.name = "build",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = build,
                                           .run_if = weft_if_every(2, 0),
                                           .writes = {WEFT_TYPE(Faction), WEFT_TYPE(Stack), WEFT_TYPE(weft_random)},
                                           .structural = true});
}

static void mourn(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    uint32_t count;
    const Death *deaths = weft_inbox(w, Death, &count);
    for (uint32_t i = 0; i < count; i++) {
        Faction *faction = weft_get_mut(w, deaths[i].faction, Faction);
        faction->fallen++;
        faction->anger -= GRIEF;
    }
}

/* However seldom it runs, its inbox gives it each death once. */
void add_mourn(weft_world *w) {
    weft_system_add(w, &(weft_system_desc){.name = "mourn",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .run = mourn,
                                           .run_if = weft_if_every(1, 0),
                                           .receives = {WEFT_TYPE(Death)},
                                           .writes = {WEFT_TYPE(Faction)}});
}

static void declare_war(weft_world *w, weft_entity first, weft_entity second) {
    weft_set(w, first, AtWarWith, {second});
    weft_set(w, second, AtWarWith, {first});
    weft_emit(w, WEFT_WORLD, Treaty, {first, second, .broken = true});
}

static void make_peace(weft_world *w, weft_entity first, weft_entity second) {
    weft_remove(w, first, AtWarWith);
    weft_remove(w, second, AtWarWith);
    weft_emit(w, WEFT_WORLD, Treaty, {first, second, .broken = false});
}

/* Any two angry factions fight, until their anger together is spent. */
static void negotiate(weft_world *w, double dt, void *factions) {
    (void)dt;
    weft_entity angry = WEFT_NONE;
    WEFT_EACH(span, factions) {
        Faction *faction = weft_column_mut(span, Faction);
        const AtWarWith *war = weft_column(span, AtWarWith);
        for (uint32_t i = 0; i < span->count; i++) {
            weft_entity e = span->entities[i];
            if (war) {
                faction[i].anger -= WEARINESS;
                /* One side speaks for both. */
                if (e < war[i].target && faction[i].anger + weft_get(w, war[i].target, Faction)->anger <= 0)
                    make_peace(w, e, war[i].target);
            } else if (faction[i].anger < WAR_ANGER) {
                faction[i].anger += (int32_t)weft_random_below(weft_resource_mut(w, weft_random), MOST_GROWTH);
            } else if (angry == WEFT_NONE) {
                angry = e;
            } else {
                declare_war(w, e, angry);
                angry = WEFT_NONE;
            }
        }
    }
}

void add_negotiate(weft_world *w) {
    weft_system_add(
        w, &(weft_system_desc){.name = "negotiate",
                               .phase = WEFT_PHASE_FIXED_UPDATE,
                               .run = negotiate,
                               .ctx = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Faction)}}),
                               .run_if = weft_if_every(1, 0),
                               .reads = {WEFT_TYPE(AtWarWith)},
                               .writes = {WEFT_TYPE(Faction), WEFT_TYPE(weft_random)},
                               .structural = true});
}
