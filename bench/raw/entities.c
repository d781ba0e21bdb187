/* Raw arrays: adding, removing, reading and changing rows. */
#include "table.h"

static void spawn(trial *t) {
    table rows = table_filled(t);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        table_fill(&rows, &t->scene, 0);
        trial_stop(t);
    }
    table_check(t, &rows);
}

static void spawn_cold(trial *t) {
    while (trial_next(t)) {
        size_t before = resident_bytes();
        trial_start(t, WHOLE);
        table rows = table_filled(t);
        trial_stop(t);
        trial_size(t, RESIDENT_BYTES, resident_bytes() - before);
        table_check(t, &rows);
    }
}

static void despawn(trial *t) {
    const scene *s = &t->scene;
    table rows = table_filled(t);
    const uint64_t *victims = table_shuffled_ids(t, &rows);
    uint32_t n = t->operations = victim_count(s), cargo = rows.cargo_count;
    while (trial_next(t)) {
        table_fill(&rows, s, 0);
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) {
            uint64_t hole = rows.rows[victims[i]], last = --rows.count;
            if (hole == last) continue;
            rows.rows[rows.ids[hole] = rows.ids[last]] = hole;
            rows.position[hole] = rows.position[last];
            rows.velocity[hole] = rows.velocity[last];
            for (uint32_t k = 0; k < cargo; k++)
                copy_cargo(rows.cargo[k] + hole * s->cargo[k], rows.cargo[k] + last * s->cargo[k], s->cargo[k]);
        }
        trial_stop(t);
    }
    table_check(t, &rows);
}

/* Each ID still has to be marked as dead. */
static void batch_despawn(trial *t) {
    table rows = table_create(t);
    uint64_t survivors = 0;
    for (uint32_t i = 0; i < SURVIVORS; i++) {
        Position position = position_of(i);
        survivors += digest(&position, &position, sizeof position);
    }
    while (trial_next(t)) {
        table_fill(&rows, &t->scene, 0);
        trial_start(t, WHOLE);
        while (rows.count) rows.rows[rows.ids[--rows.count]] = UINT64_MAX;
        trial_stop(t);
        for (uint32_t i = 0; i < t->scene.entities; i++) trial_check(t, rows.rows[i] != UINT64_MAX);
        trial_check(t, survivors + table_sum(&rows, NULL, rows.position, sizeof(Position)));
    }
}

static void get(trial *t) {
    const table rows = table_filled(t);
    const uint64_t *ids = table_shuffled_ids(t, &rows), *row_of = rows.rows;
    const Position *position = rows.position;
    uint32_t n = rows.count;
    while (trial_next(t)) {
        uint64_t sum = 0;
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) sum += bits_of(&position[row_of[ids[i]]]);
        trial_stop(t);
        trial_check(t, sum);
    }
}

static void set(trial *t) {
    const table rows = table_filled(t);
    const uint64_t *ids = table_shuffled_ids(t, &rows), *row_of = rows.rows;
    Position *position = rows.position;
    uint32_t n = rows.count;
    while (trial_next(t)) {
        uint32_t pass = t->pass;
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) position[row_of[ids[i]]] = position_of(pass + i);
        trial_stop(t);
    }
    table_check(t, &rows);
}

/* No row moves: each has room for a Health, and a bit that says whether it is there. */
static void add_remove(trial *t) {
    const table rows = table_filled(t);
    uint32_t n = rows.count;
    Health *health = trial_array(t, n, sizeof *health);
    uint64_t *present = bits_create(t);
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        for (uint32_t i = 0; i < n; i++) {
            uint64_t row = rows.rows[rows.ids[i]];
            health[row] = full_health();
            put_bit(present, row, true);
        }
        trial_stop(t);
        trial_check(t, table_sum(&rows, present, health, sizeof *health));
        trial_start(t, SECOND_HALF);
        for (uint32_t i = 0; i < n; i++) put_bit(present, rows.rows[rows.ids[i]], false);
        trial_stop(t);
        trial_check(t, table_sum(&rows, present, health, sizeof *health));
    }
    table_check(t, &rows);
}

static void batch_add_remove(trial *t) {
    const table rows = table_filled(t);
    uint32_t n = rows.count;
    Health *health = trial_array(t, n, sizeof *health);
    uint64_t *present = bits_create(t);
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        for (uint32_t i = 0; i < n; i++) health[i] = full_health();
        memset(present, UINT8_MAX, n / 8 + 1);
        trial_stop(t);
        trial_check(t, table_sum(&rows, present, health, sizeof *health));
        trial_start(t, SECOND_HALF);
        memset(present, 0, n / 8 + 1);
        trial_stop(t);
        trial_check(t, table_sum(&rows, present, health, sizeof *health));
    }
    table_check(t, &rows);
}

const workload raw_entities[] = {
    {WORK_SPAWN, .run = spawn},
    {WORK_CPP_SPAWN, .run = spawn},
    {WORK_SPAWN_COLD, .run = spawn_cold},
    {WORK_SPAWN_SCENE, .run = spawn},
    {WORK_SPAWN_BUNDLED, .run = spawn},
    {WORK_BATCH_SPAWN, .run = spawn},
    {WORK_DESPAWN, .run = despawn},
    {WORK_BATCH_DESPAWN, .run = batch_despawn},
    {WORK_GET, .run = get},
    {WORK_CPP_GET, .run = get},
    {WORK_SET, .run = set},
    {WORK_CPP_SET, .run = set},
    {WORK_ADD_REMOVE, .run = add_remove},
    {WORK_ADD_REMOVE_STAGED, .run = add_remove},
    {WORK_BATCH_ADD_REMOVE, .run = batch_add_remove},
    {0},
};
