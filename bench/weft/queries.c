/* Weft: loops, the three forms of a status, and creating queries and archetypes. */
#include "world.h"

typedef struct Status {
    bool burning;
} Status;
WEFT_DECLARE(Status);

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

/* Gives every mover its status, not burning. */
static void add_status(weft_world *w, status_form form) {
    weft_register_component(w, Status);
    weft_register_component(w, Burning, .enableable = form == STATUS_ENABLEABLE,
                            .starts_off = form == STATUS_ENABLEABLE);
    if (form == STATUS_TAG) return;
    weft_query *movers = movers_query(w);
    weft_batch_add_raw(movers, form == STATUS_FIELD ? WEFT_TYPE(Status) : WEFT_TYPE(Burning));
    weft_query_destroy(movers);
}

static void set_burning(weft_world *w, status_form form, const weft_entity *ids, uint32_t n, bool on) {
    if (form == STATUS_ENABLEABLE)
        for (uint32_t i = 0; i < n; i++) weft_set_enabled(w, ids[i], Burning, on);
    else if (form == STATUS_FIELD)
        for (uint32_t i = 0; i < n; i++) weft_get_mut(w, ids[i], Status)->burning = on;
    else if (on)
        for (uint32_t i = 0; i < n; i++) weft_add(w, ids[i], Burning);
    else
        for (uint32_t i = 0; i < n; i++) weft_remove(w, ids[i], Burning);
}

static uint64_t sum_of_burning(weft_world *w) {
    uint64_t sum = sum_of(w, WEFT_TYPE(Burning));
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Status)}}) {
        const Position *position = weft_column(span, Position);
        const Status *status = weft_column(span, Status);
        for (uint32_t i = 0; i < span->count; i++)
            if (status[i].burning) sum += digest(&position[i], NULL, 0);
    }
    return sum;
}

static void toggle(trial *t) {
    weft_world *w = open_world(&t->scene);
    const weft_entity *ids = populate_shuffled(t, w);
    uint32_t n = victim_count(&t->scene);
    add_status(w, t->scene.status);
    t->operations = 2 * n;
    while (trial_next(t))
        for (int on = 1; on >= 0; on--) {
            trial_start(t, WHOLE);
            set_burning(w, t->scene.status, ids, n, on);
            trial_stop(t);
            trial_check(t, sum_of_burning(w));
        }
    weft_world_destroy(w);
}

static void move_masked(weft_span *span) {
    Position *position = weft_column_mut(span, Position);
    const Velocity *velocity = weft_column(span, Velocity);
    WEFT_ROWS(i, span) advance(&position[i], &velocity[i]);
}

static void move_flagged(weft_span *span) {
    Position *position = weft_column_mut(span, Position);
    const Velocity *velocity = weft_column(span, Velocity);
    const Status *status = weft_column(span, Status);
    for (uint32_t i = 0; i < span->count; i++)
        if (status[i].burning) advance(&position[i], &velocity[i]);
}

static void move_burning(weft_query *burning, status_form form, bool masked) {
    WEFT_EACH(span, burning) {
        if (masked)
            move_masked(span);
        else if (form == STATUS_FIELD)
            move_flagged(span);
        else
            move_span(span);
    }
}

static void iterate_burning(trial *t) {
    weft_world *w = open_world(&t->scene);
    const weft_entity *ids = populate_listed(t, w);
    status_form form = t->scene.status;
    add_status(w, form);
    for (uint32_t i = 0; i < t->scene.entities; i++)
        if (starts_burning(i, t->scene.percent_burning)) set_burning(w, form, &ids[i], 1, true);
    const weft_type *status = form == STATUS_FIELD ? WEFT_TYPE(Status) : WEFT_TYPE(Burning);
    weft_query_desc desc = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity), status},
                            .masked = form == STATUS_ENABLEABLE && !t->scene.unmasked};
    weft_query *burning = weft_query_create(w, &desc);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        move_burning(burning, form, desc.masked);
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
    {WORK_TOGGLE, .run = toggle},
    {WORK_ITERATE_BURNING, .run = iterate_burning},
    {WORK_QUERY_CREATE, .run = query_create},
    {WORK_ARCHETYPE_CREATE, .run = archetype_create},
    {0},
};
