/* Plants grow, and workers carry what they pick to their camp. */
#include "grid.h"
#include "inventory.h"
#include "systems.h"

enum { REGROW_SECONDS = 4, WANDER = 5, SEARCH = 10 };

static void regrow(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Plant *plant = weft_column_mut(span, Plant);
    for (uint32_t i = 0; i < span->count; i++)
        if (plant[i].amount < plant[i].most) plant[i].amount++;
}

void add_regrow(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Plant)}};
    weft_system_add(w, &(weft_system_desc){.name = "regrow",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = regrow,
                                           .run_if = weft_if_every(REGROW_SECONDS, 0),
                                           .writes = {WEFT_TYPE(Plant)}});
}

static bool is_ripe(weft_entity e, const void *plants) {
    const Plant *plant = weft_lookup_get(plants, e, Plant);
    return plant && plant->amount > 0;
}

static void find_work(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    weft_lookup plants = weft_lookup_of(w, Plant);
    const Position *at = weft_column(span, Position);
    Worker *worker = weft_column_mut(span, Worker);
    Goal *goal = weft_column_mut(span, Goal);
    for (uint32_t i = 0; i < span->count; i++) {
        if (inventory_count(w, span->entities[i], NULL) >= worker[i].capacity) {
            worker[i].plant = WEFT_NONE;
            goal[i].at = *weft_get(w, weft_span_via(span, 0, i), Position);
        } else if (!is_ripe(worker[i].plant, &plants)) {
            /* Each looks around another spot, or they would all make for the same plant. */
            Position spot = map_near(weft_resource_mut(w, weft_random), at[i], WANDER);
            worker[i].plant = grid_nearest(w, spot, SEARCH, is_ripe, &plants);
            if (worker[i].plant != WEFT_NONE) goal[i].at = *weft_get(w, worker[i].plant, Position);
        }
    }
}

void add_find_work(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Worker), WEFT_TYPE(Position), WEFT_TYPE(Goal)},
                            .via = {{.path = {TO_FACTION}}}};
    weft_system_add(w, &(weft_system_desc){.name = "find work",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = find_work,
                                           .reads = {WEFT_TYPE(Plant), WEFT_TYPE(Stack), WEFT_TYPE(Grid)},
                                           .writes = {WEFT_TYPE(Worker), WEFT_TYPE(Goal), WEFT_TYPE(weft_random)}});
}

/* It is not parallel, so it may write to the plant as well as to its own rows. */
static void harvest(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    const Position *at = weft_column(span, Position);
    const Worker *worker = weft_column(span, Worker);
    for (uint32_t i = 0; i < span->count; i++) {
        if (worker[i].plant == WEFT_NONE || distance(at[i], *weft_get(w, worker[i].plant, Position)) > 0) continue;
        Plant *plant = weft_get_mut(w, worker[i].plant, Plant);
        if (plant->amount == 0) continue;
        plant->amount--;
        inventory_add(w, span->entities[i], plant->item, 1);
    }
}

void add_harvest(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Worker), WEFT_TYPE(Position)}};
    weft_system_add(w, &(weft_system_desc){.name = "harvest",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = harvest,
                                           .writes = {WEFT_TYPE(Plant), WEFT_TYPE(Stack)}});
}

static void deliver(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_world *w = span->world;
    const Position *at = weft_column(span, Position);
    for (uint32_t i = 0; i < span->count; i++) {
        weft_entity camp = weft_span_via(span, 0, i);
        if (distance(at[i], *weft_get(w, camp, Position)) > 0) continue;
        /* Growing the camp's buffer does not move the worker's. */
        uint32_t count;
        const Stack *load = weft_buffer(w, span->entities[i], Stack, &count);
        for (uint32_t k = 0; k < count; k++) inventory_add(w, camp, load[k].item, load[k].amount);
        weft_buffer_resize(w, span->entities[i], Stack, 0);
    }
}

void add_deliver(weft_world *w) {
    weft_query_desc rows = {.include = {WEFT_TYPE(Worker), WEFT_TYPE(Position)}, .via = {{.path = {TO_FACTION}}}};
    weft_system_add(w, &(weft_system_desc){.name = "deliver",
                                           .phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &rows),
                                           .each = deliver,
                                           .writes = {WEFT_TYPE(Stack)}});
}
