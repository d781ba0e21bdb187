/* Weft: loops, and creating queries and archetypes. */
#include "world.h"

/* One mover passes through `count` archetypes, in the order of a Gray code, which changes one tag at a time. */
static void leave_empty_archetypes(weft_world *w, uint32_t count) {
    const weft_type *tags[32];
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Velocity));
    for (uint32_t step = 1; step <= count; step++) {
        uint32_t k = lowest_bit(step);
        if (step == 1U << k) tags[k] = register_numbered(w, "Passing", k, 0);
        if (weft_has_raw(w, e, tags[k]))
            weft_remove_raw(w, e, tags[k]);
        else
            weft_add_raw(w, e, tags[k]);
    }
    weft_despawn(w, e);
}

static void iterate(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_query *movers = movers_query(w);
    if (t->scene.idle_archetypes) leave_empty_archetypes(w, t->scene.idle_archetypes);
    populate(w, &t->scene, 0, NULL);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        WEFT_EACH(span, movers) move_span(span);
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

/* The count is timed too, so that a query which matches lazily pays for it here. */
static void query_create(trial *t) {
    weft_world *w = open_world(&t->scene);
    populate(w, &t->scene, 0, NULL);
    for (uint32_t k = 0; k < MAX_TAGS; k++)
        weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Health), weft_make_value(scene_tag(k), NULL));
    t->operations = NEW_QUERIES;
    while (trial_next(t)) {
        weft_query *queries[NEW_QUERIES];
        uint64_t matches = 0;
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < NEW_QUERIES; i++) {
            queries[i] = wounded_query(w, i);
            matches += weft_query_count(queries[i]);
        }
        trial_stop(t);
        trial_check(t, matches);
        for (uint32_t i = 0; i < NEW_QUERIES; i++) weft_query_destroy(queries[i]);
    }
    weft_world_destroy(w);
}

static void archetype_create(trial *t) {
    t->operations = t->scene.entities = t->scene.archetypes;
    while (trial_next(t)) {
        weft_world *w = open_world(&t->scene);
        weft_query *movers = movers_query(w);
        trial_start(t, WHOLE);
        populate(w, &t->scene, 0, NULL);
        WEFT_EACH(span, movers) move_span(span);
        trial_stop(t);
        check_scene(t, w);
        weft_world_destroy(w);
    }
}

const workload weft_queries[] = {
    {WORK_ITERATE, .run = iterate},
    {WORK_QUERY_CREATE, .run = query_create},
    {WORK_ARCHETYPE_CREATE, .run = archetype_create},
    {0},
};
