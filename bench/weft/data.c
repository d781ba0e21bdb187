/* Weft: buffers and prefabs. */
#include "../data.h"
#include "world.h"

WEFT_DECLARE(Stack);

static weft_world *open_buffer_world(const scene *s) {
    weft_world *w = open_world(s);
    weft_register_component(w, Stack, .buffer = true);
    return w;
}

/* Each buffer is grown one element at a time, as a game would. */
static void fill_buffers(weft_world *w, const scene *s, uint32_t first) {
    weft_clear_entities(w);
    for (uint32_t i = first; i < first + s->entities; i++) {
        weft_entity e = weft_spawn(w, WEFT_DEFAULT(Stack));
        for (uint32_t k = 0; k < length_of(i); k++) weft_buffer_push(w, e, Stack, stack_of(i, k));
    }
}

static uint64_t sum_of_buffers(weft_query *holders) {
    uint64_t sum = 0;
    WEFT_EACH(span, holders) {
        for (uint32_t i = 0; i < span->count; i++) {
            uint32_t count;
            const Stack *stacks = weft_buffer(span->world, span->entities[i], Stack, &count);
            sum += sum_of_stacks(stacks, count);
        }
    }
    return sum;
}

static weft_query *holders_query(weft_world *w) {
    return weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Stack)}});
}

static void buffer_iterate(trial *t) {
    weft_world *w = open_buffer_world(&t->scene);
    weft_query *holders = holders_query(w);
    fill_buffers(w, &t->scene, 0);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        uint64_t sum = sum_of_buffers(holders);
        trial_stop(t);
        trial_check(t, sum);
    }
    weft_world_destroy(w);
}

static void buffer_checkpoint(trial *t) {
    weft_world *w = open_buffer_world(&t->scene);
    weft_checkpoint *saved = weft_checkpoint_create(w);
    while (trial_next(t)) {
        fill_buffers(w, &t->scene, t->pass);
        trial_start(t, FIRST_HALF);
        weft_checkpoint_save(saved);
        trial_stop(t);
        fill_buffers(w, &t->scene, 0);
        trial_start(t, SECOND_HALF);
        weft_checkpoint_restore(saved);
        trial_stop(t);
    }
    trial_check(t, sum_of_buffers(holders_query(w)));
    weft_world_destroy(w);
}

static weft_prefab *make_prefab(weft_world *w) {
    weft_entity root = weft_spawn(w, WEFT_VALUE(Position, position_of(0)), WEFT_VALUE(Health, {100, 100}));
    for (uint32_t i = 1; i <= PREFAB_CHILDREN; i++)
        weft_spawn(w, WEFT_VALUE(Position, position_of(i)), WEFT_VALUE(Velocity, velocity_of(i)),
                   WEFT_VALUE(weft_child_of, {root}));
    weft_prefab *prefab = weft_prefab_from_entity(w, "unit", root);
    weft_despawn(w, root);
    return prefab;
}

static void prefab_spawn(trial *t) {
    weft_world *w = open_world(&t->scene);
    const weft_prefab *prefab = make_prefab(w);
    uint32_t n = t->scene.entities;
    weft_entity *roots = trial_array(t, n, sizeof *roots);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) roots[i] = weft_spawn_prefab(w, prefab, WEFT_VALUE(Position, position_of(i)));
        trial_stop(t);
        trial_check(t, sum_of(w, WEFT_TYPE(Health)));
        trial_check(t, sum_of(w, WEFT_TYPE(Velocity)));
        for (uint32_t i = 0; i < n; i++) weft_despawn(w, roots[i]);
    }
    weft_world_destroy(w);
}

const workload weft_data[] = {
    {WORK_BUFFER_ITERATE, .run = buffer_iterate},
    {WORK_BUFFER_CHECKPOINT, .run = buffer_checkpoint},
    {WORK_PREFAB_SPAWN, .run = prefab_spawn},
    {0},
};
