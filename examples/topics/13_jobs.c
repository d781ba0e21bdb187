/* Jobs: a parallel system that spawns and despawns, with one result on any number of threads. */
#include <weft/weft.h>

#include "../check.h"

#include <inttypes.h>

WEFT_STRUCT(Cell, { uint32_t energy; });

enum { CELLS = 20000, STEPS = 20, SPLIT_ENERGY = 12, ODDS_OF_DEATH = 16 };

/* A job makes its calls on span->world. It may not write the world's generator, so each cell seeds its own. */
static void live(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    uint64_t step = weft_world_time(span->world).step;
    Cell *cell = weft_column_mut(span, Cell);
    for (uint32_t i = 0; i < span->count; i++) {
        weft_random luck;
        weft_random_seed(&luck, span->entities[i] * STEPS + step);
        cell[i].energy += weft_random_below(&luck, 3);
        if (weft_random_below(&luck, ODDS_OF_DEATH) == 0) {
            weft_despawn(span->world, span->entities[i]);
        } else if (cell[i].energy >= SPLIT_ENERGY) {
            cell[i].energy /= 2;
            weft_spawn(span->world, WEFT_REF(Cell, &cell[i]));
        }
    }
}

static uint64_t simulate(uint32_t workers) {
    weft_world *w = weft_world_create(&(weft_world_desc){.workers = workers});
    CHECK(w != NULL);
    weft_register_component(w, Cell);
    weft_query *cells = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Cell)}});
    weft_system_add(
        w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_UPDATE, .query = cells, .each = live, .parallel = true});

    weft_batch_spawn(w, &(weft_batch_desc){.count = CELLS, .types = {WEFT_TYPE(Cell)}});
    for (int i = 0; i < STEPS; i++) CHECK(weft_step(w) == WEFT_OK);

    uint64_t hash = 0;
    CHECK(weft_query_count(cells) != CELLS && weft_world_hash(w, &hash) == WEFT_OK);
    printf("workers %u: %u cells, hash %016" PRIx64 "\n", workers, weft_query_count(cells), hash);
    weft_world_destroy(w);
    return hash;
}

int main(void) {
    uint64_t alone = simulate(1);
    CHECK(simulate(4) == alone);
    return 0;
}
