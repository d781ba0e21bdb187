/* Building and checking a scene in raw arrays. */
#include "table.h"

const workload *const with_raw[] = {raw_entities, raw_loops, raw_copies, raw_buffers, raw_follow, NULL};

table table_create(trial *t) {
    uint32_t n = t->scene.entities;
    table rows = {.cargo_count = cargo_count(&t->scene),
                  .ids = trial_array(t, n, sizeof(uint64_t)),
                  .rows = trial_array(t, n, sizeof(uint64_t)),
                  .position = trial_array(t, n, sizeof(Position)),
                  .velocity = trial_array(t, n, sizeof(Velocity))};
    for (uint32_t k = 0; k < rows.cargo_count; k++) rows.cargo[k] = trial_array(t, n, t->scene.cargo[k]);
    return rows;
}

void table_fill(table *rows, const scene *s, uint32_t first) {
    uint32_t n = rows->count = s->entities;
    for (uint32_t i = 0; i < n; i++) {
        rows->ids[i] = rows->rows[i] = i;
        rows->position[i] = position_of(first + i);
        rows->velocity[i] = velocity_of(first + i);
    }
    for (uint32_t k = 0; k < rows->cargo_count; k++)
        for (uint32_t i = 0, size = s->cargo[k]; i < n; i++)
            copy_cargo(rows->cargo[k] + (size_t)i * size, cargo_of(first + i + k), size);
}

table table_filled(trial *t) {
    table rows = table_create(t);
    table_fill(&rows, &t->scene, 0);
    return rows;
}

const uint64_t *table_shuffled_ids(trial *t, const table *rows) {
    uint64_t *ids = trial_array(t, rows->count, sizeof *ids);
    trial_shuffle_ids(t, ids, rows->ids, sizeof *ids);
    return ids;
}

uint64_t table_sum(const table *rows, const uint64_t *bits, const void *values, size_t size) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < rows->count; i++)
        if (!bits || bits[i / WORD_BITS] >> i % WORD_BITS & 1)
            sum += digest(&rows->position[i], size ? (const char *)values + i * size : NULL, size);
    return sum;
}

void table_check(trial *t, const table *rows) {
    const scene *s = &t->scene;
    trial_check(t, table_sum(rows, NULL, rows->velocity, sizeof(Velocity)));
    for (uint32_t k = 0; k < rows->cargo_count; k++) trial_check(t, table_sum(rows, NULL, rows->cargo[k], s->cargo[k]));
    /* Tags follow from the ID, and so take no room. */
    for (uint32_t k = 0; k < tag_count(s); k++) {
        uint64_t *tagged = bits_create(t);
        for (uint32_t i = 0; i < rows->count; i++) put_bit(tagged, i, rows->ids[i] % s->archetypes >> k & 1);
        trial_check(t, table_sum(rows, tagged, NULL, 0));
    }
}
