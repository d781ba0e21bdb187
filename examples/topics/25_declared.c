/* Declared systems: those that touch different data run at the same time, with the result of one thread. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Plant, { uint32_t height; });
WEFT_STRUCT(Sheep, { uint32_t wool; });
WEFT_STRUCT(Barn, { uint64_t wool; });

enum { FLOCK = 400, STEPS = 50, FULL_FLEECE = 20 };

static void grow_plants(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Plant *plant = weft_column_mut(span, Plant);
    for (uint32_t i = 0; i < span->count; i++) plant[i].height++;
}

static void grow_wool(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Sheep *sheep = weft_column_mut(span, Sheep);
    for (uint32_t i = 0; i < span->count; i++) sheep[i].wool += 1 + weft_entity_slot(span->entities[i]) % 3;
}

/* It is not parallel, so it may write a resource. It spawns, so it is structural. */
static void shear(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Sheep *sheep = weft_column_mut(span, Sheep);
    Barn *barn = weft_resource_mut(span->world, Barn);
    for (uint32_t i = 0; i < span->count; i++) {
        if (sheep[i].wool < FULL_FLEECE) continue;
        barn->wool += sheep[i].wool;
        sheep[i].wool = 0;
        weft_spawn(span->world, WEFT_DEFAULT(Plant));
    }
}

static weft_world *create_farm(uint32_t workers) {
    weft_world *w = weft_world_create(&(weft_world_desc){.workers = workers});
    CHECK(w != NULL);
    weft_register_component(w, Plant);
    weft_register_component(w, Sheep);
    weft_register_resource(w, Barn);
    weft_resource_add(w, Barn);
    weft_query *plants = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Plant)}});
    weft_query *sheep = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Sheep)}});
    const weft_phase phase = WEFT_PHASE_FIXED_UPDATE;
    const weft_system_desc systems[] = {
        {"grow plants", phase, .query = plants, .each = grow_plants, .writes = {WEFT_TYPE(Plant)}},
        {"grow wool", phase, .query = sheep, .each = grow_wool, .parallel = true, .writes = {WEFT_TYPE(Sheep)},
         .rows_per_job = 100},
        {"shear", phase, .query = sheep, .each = shear, .writes = {WEFT_TYPE(Sheep), WEFT_TYPE(Barn)},
         .structural = true}};
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) CHECK(weft_system_add(w, &systems[i]) == WEFT_OK);
    weft_batch_spawn(w, &(weft_batch_desc){.count = FLOCK, .types = {WEFT_TYPE(Sheep)}});
    return w;
}

static uint64_t work_and_destroy(weft_world *w) {
    uint64_t hash = 0;
    for (int i = 0; i < STEPS; i++) CHECK(weft_step(w) == WEFT_OK);
    CHECK(weft_resource(w, Barn)->wool > 0 && weft_world_hash(w, &hash) == WEFT_OK);
    weft_world_destroy(w);
    return hash;
}

int main(void) {
    char schedule[2048];
    weft_world *w = create_farm(4);
    CHECK(weft_schedule_text(w, schedule, sizeof schedule) < sizeof schedule);
    printf("%s", schedule);
    CHECK(work_and_destroy(w) == work_and_destroy(create_farm(1)));
    return 0;
}
