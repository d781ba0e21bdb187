/* Raw arrays: the least that a scene can be kept in, with no checks, archetypes or change stamps.
 *
 * An entity's ID is its number. As in an ECS, a row holds its entity's 8-byte ID, and an 8-byte record leads from
 * the ID to the row. Those two and the values are the state that `memcpy` copies. */
#ifndef BENCH_RAW_TABLE_H
#define BENCH_RAW_TABLE_H

#include "../trial.h"

enum { WORD_BITS = 64 };

extern const workload raw_entities[], raw_loops[], raw_copies[], raw_buffers[], raw_follow[];

typedef struct table {
    uint32_t count, cargo_count;
    uint64_t *ids, *rows; /* by row, and by ID */
    Position *position;
    Velocity *velocity;
    unsigned char *cargo[MAX_CARGO];
} table;

/* Resident room for the scene's entities, and none of them. */
table table_create(trial *t);

/* Replaces the rows with the scene's entities, with the values of those numbered from `first`. */
void table_fill(table *rows, const scene *s, uint32_t first);

/* The same from 0, in a new table. */
table table_filled(trial *t);

/* The IDs in the trial's order. The rows are as table_fill left them. */
const uint64_t *table_shuffled_ids(trial *t, const table *rows);

/* The sum of the digests of the rows whose bit is set, or with NULL of all. */
uint64_t table_sum(const table *rows, const uint64_t *bits, const void *values, size_t size);

/* Checks every value and tag of the scene. */
void table_check(trial *t, const table *rows);

/* A bit for each of the scene's entities, all 0. */
static inline uint64_t *bits_create(trial *t) {
    return trial_array(t, t->scene.entities / WORD_BITS + 1, sizeof(uint64_t));
}

static inline void put_bit(uint64_t *bits, uint64_t row, bool on) {
    uint64_t *word = &bits[row / WORD_BITS];
    *word = (*word & ~((uint64_t)1 << row % WORD_BITS)) | (uint64_t)on << row % WORD_BITS;
}

static inline void table_move(const table *rows) {
    Position *position = rows->position;
    const Velocity *velocity = rows->velocity;
    for (uint32_t i = 0, count = rows->count; i < count; i++) advance(&position[i], &velocity[i]);
}

#endif
