/* Raw arrays: loops, bits, calls through pointers and a game's frame. */
#include "../game.h"
#include "table.h"

static void iterate(trial *t) {
    const table rows = table_filled(t);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        table_move(&rows);
        trial_stop(t);
    }
    table_check(t, &rows);
}

static void move_slowly(const table *rows) {
    for (uint32_t i = 0; i < rows->count; i++) advance_slowly(&rows->position[i], &rows->velocity[i]);
}

static void iterate_slowly(trial *t) {
    const table rows = table_filled(t);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        move_slowly(&rows);
        trial_stop(t);
    }
    table_check(t, &rows);
}

static void toggle(trial *t) {
    const table rows = table_filled(t);
    const uint64_t *ids = table_shuffled_ids(t, &rows), *row_of = rows.rows;
    uint64_t *burning = bits_create(t);
    uint32_t n = victim_count(&t->scene);
    t->operations = 2 * n;
    while (trial_next(t))
        for (int on = 1; on >= 0; on--) {
            trial_start(t, WHOLE);
            for (uint32_t i = 0; i < n; i++) put_bit(burning, row_of[ids[i]], on);
            trial_stop(t);
            trial_check(t, table_sum(&rows, burning, NULL, 0));
        }
}

static void iterate_burning(trial *t) {
    const table rows = table_filled(t);
    uint64_t *burning = bits_create(t);
    for (uint32_t i = 0; i < rows.count; i++) put_bit(burning, i, starts_burning(i, t->scene.percent_burning));
    Position *position = rows.position;
    const Velocity *velocity = rows.velocity;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t base = 0, n = rows.count; base < n; base += WORD_BITS)
            for (uint64_t word = burning[base / WORD_BITS]; word; word &= word - 1)
                advance(&position[base + lowest_bit(word)], &velocity[base + lowest_bit(word)]);
        trial_stop(t);
    }
    table_check(t, &rows);
}

/* A list of the holders' IDs. */
static void iterate_sparse(trial *t) {
    const table rows = table_filled(t);
    uint64_t *holders = trial_array(t, rows.count, sizeof *holders);
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows.count; i++)
        if (starts_burning(i, t->scene.percent_burning)) holders[count++] = rows.ids[i];
    const uint64_t *row_of = rows.rows;
    Position *position = rows.position;
    const Velocity *velocity = rows.velocity;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < count; i++) advance(&position[row_of[holders[i]]], &velocity[row_of[holders[i]]]);
        trial_stop(t);
    }
    table_check(t, &rows);
}

/* The nodes lie parent first, whatever order they came in. */
static void tree_propagate(trial *t) {
    uint32_t n = t->scene.entities;
    Local *local = trial_array(t, n, sizeof *local);
    Global *global = trial_array(t, n, sizeof *global);
    uint32_t *parent = trial_array(t, n, sizeof *parent);
    for (uint32_t node = 0; node < n; node++) local[node] = local_of(node);
    for (uint32_t node = 1; node < n; node++) parent[node] = parent_of(node, t->scene.children);
    while (trial_next(t)) {
        global[0] = global_of(t->pass);
        trial_start(t, WHOLE);
        for (uint32_t node = 1; node < n; node++) global[node] = compose(&global[parent[node]], &local[node]);
        trial_stop(t);
    }
    uint64_t sum = 0;
    for (uint32_t node = 0; node < n; node++)
        sum += digest_node(&local[node], &global[node], node ? &local[parent[node]] : NULL);
    trial_check(t, sum);
}

static void add_to(uint64_t *total, uint32_t amount) { *total += amount; }

/* Volatile, so that the call is not inlined. */
static void (*volatile const callback)(uint64_t *total, uint32_t amount) = add_to;

static void emit(trial *t) {
    uint64_t taken = 0;
    t->operations = EMITS;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < EMITS; i++) callback(&taken, i);
        trial_stop(t);
    }
    trial_check(t, taken);
}

static void empty_systems(trial *t) {
    uint64_t calls = 0;
    t->operations = SYSTEMS * SYSTEM_FRAMES;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < SYSTEMS * SYSTEM_FRAMES; i++) callback(&calls, 1);
        trial_stop(t);
    }
    trial_check(t, calls);
}

static void (*volatile const move_system)(const table *rows) = table_move;

static void query_systems(trial *t) {
    const table rows = table_filled(t);
    t->operations = SYSTEMS * SYSTEM_FRAMES;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < SYSTEMS * SYSTEM_FRAMES; i++) move_system(&rows);
        trial_stop(t);
    }
    table_check(t, &rows);
}

/* A seat is a row, and a successor overwrites it. */
typedef struct match {
    game rules;
    table rows;
    Health *health;
    Life *life;
    uint64_t *burning;
} match;

static void seat_player(match *m, Life life) {
    m->rows.position[life.seat] = seat_position(life.seat);
    m->rows.velocity[life.seat] = velocity_of(life.seat);
    m->health[life.seat] = full_health();
    m->life[life.seat] = life;
    put_bit(m->burning, life.seat, m->rules.burning[life.seat]);
}

static void play_frame(match *m) {
    uint32_t n = m->rules.seats, flips = flip_count(&m->rules), reads = read_count(&m->rules);
    const Position *position = m->rows.position;
    Velocity *velocity = m->rows.velocity;
    Life *life = m->life;
    for (uint32_t i = 0; i < n; i++) fall(&velocity[i]);
    table_move(&m->rows);
    for (uint32_t i = 0; i < n; i++) bounce(&position[i], &velocity[i]);
    const uint32_t *seats = game_pick(&m->rules, flips);
    for (uint32_t i = 0; i < flips; i++) put_bit(m->burning, seats[i], game_flip(&m->rules, seats[i]));
    for (uint32_t base = 0; base < n; base += WORD_BITS)
        for (uint64_t word = m->burning[base / WORD_BITS]; word; word &= word - 1)
            burn(&m->health[base + lowest_bit(word)]);
    seats = game_pick(&m->rules, reads);
    for (uint32_t i = 0; i < reads; i++) m->rules.seen += bits_of(&position[seats[i]]);
    for (uint32_t i = 0; i < n; i++)
        if (age(&life[i])) seat_player(m, next_life(&m->rules, i));
}

static void frame(trial *t) {
    uint32_t n = t->scene.entities;
    match m = {game_create(t), table_filled(t), trial_array(t, n, sizeof(Health)), trial_array(t, n, sizeof(Life)),
               bits_create(t)};
    for (uint32_t seat = 0; seat < n; seat++) seat_player(&m, first_life(seat));
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        play_frame(&m);
        trial_stop(t);
    }
    table_check(t, &m.rows);
    trial_check(t, table_sum(&m.rows, NULL, m.health, sizeof(Health)));
    trial_check(t, table_sum(&m.rows, NULL, m.life, sizeof(Life)));
    trial_check(t, table_sum(&m.rows, m.burning, NULL, 0));
    for (uint32_t team = 0; team < TEAMS; team++) {
        uint64_t *members = bits_create(t);
        for (uint32_t seat = team; seat < n; seat += TEAMS) put_bit(members, seat, true);
        trial_check(t, table_sum(&m.rows, members, NULL, 0));
    }
    trial_check(t, m.rules.seen);
}

/* A table for each system, and one thread whatever the scene's workers. */
static void systems_apart(trial *t, uint32_t systems, uint32_t frames, void (*move)(const table *)) {
    table tables[SYSTEMS];
    for (uint32_t k = 0; k < systems; k++) {
        tables[k] = table_filled(t);
        for (uint32_t i = 0; i < tables[k].count; i++) tables[k].velocity[i] = velocity_of(k);
    }
    t->operations = systems * frames;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t frame = 0; frame < frames; frame++)
            for (uint32_t k = 0; k < systems; k++) move(&tables[k]);
        trial_stop(t);
    }
    for (uint32_t k = 0; k < systems; k++)
        for (uint32_t i = 0; i < tables[k].count; i++) trial_check(t, bits_of(&tables[k].position[i]));
}

static void apart_light(trial *t) { systems_apart(t, SYSTEMS, SYSTEM_FRAMES, table_move); }

static void apart_heavy(trial *t) { systems_apart(t, HEAVY_SYSTEMS, HEAVY_FRAMES, move_slowly); }

const workload raw_loops[] = {
    {WORK_ITERATE, .run = iterate},
    {WORK_CPP_ITERATE, .run = iterate},
    {WORK_PARALLEL, .run = iterate_slowly},
    {WORK_TOGGLE, .run = toggle},
    {WORK_ITERATE_BURNING, .run = iterate_burning},
    {WORK_ITERATE_SPARSE, .run = iterate_sparse},
    {WORK_TREE_PROPAGATE, .run = tree_propagate},
    {WORK_EMIT, .run = emit},
    {WORK_SYSTEM, .run = empty_systems},
    {WORK_SYSTEM_QUERY, .run = query_systems},
    {WORK_FRAME, .run = frame},
    {WORK_APART_LIGHT, .run = apart_light},
    {WORK_APART_HEAVY, .run = apart_heavy},
    {0},
};
