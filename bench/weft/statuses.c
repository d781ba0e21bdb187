/* Weft: the four forms of a status, changed and looped over. */
#include "../churn.h"
#include "world.h"

/* How a loop meets the holders of a sparse tag. */
enum { MASKED, PLAIN };

typedef struct Status {
    bool burning;
} Status;
WEFT_DECLARE(Status);

/* The type that an entity has whether it burns or not; NULL where there is none. */
static const weft_type *standing_type(status_form form) {
    return form == STATUS_FIELD ? WEFT_TYPE(Status) : form == STATUS_ENABLEABLE ? WEFT_TYPE(Burning) : NULL;
}

/* Gives every mover its status, not burning. */
static void add_status(weft_world *w, status_form form) {
    weft_register_component(w, Status);
    weft_register_component(w, Burning, .enableable = form == STATUS_ENABLEABLE,
                            .starts_off = form == STATUS_ENABLEABLE, .sparse = form == STATUS_SPARSE);
    if (!standing_type(form)) return;
    weft_query *movers = movers_query(w);
    weft_batch_add_raw(movers, standing_type(form));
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

static void change_status(weft_world *w, status_form form, weft_entity *ids, const status_change *c) {
    set_burning(w, form, &ids[c->stops], 1, false);
    set_burning(w, form, &ids[c->starts], 1, true);
    weft_despawn(w, ids[c->replaced]);
    Position position = position_of(c->replaced);
    Velocity velocity = velocity_of(c->replaced);
    const weft_type *standing = standing_type(form);
    weft_value values[] = {WEFT_REF(Position, &position), WEFT_REF(Velocity, &velocity),
                           weft_make_value(standing, NULL)};
    ids[c->replaced] = weft_spawn_raw(w, values, standing ? 3 : 2);
}

static void time_churn(trial *t, weft_world *w, weft_entity *ids, weft_query *burning, bool masked) {
    churn_begin(t);
    const status_change *next = draw_status_changes(t);
    uint32_t count = status_changes_per_frame(&t->scene);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t frame = 0; frame < CHURN_FRAMES; frame++) {
            for (uint32_t i = 0; i < count; i++) change_status(w, t->scene.status, ids, next++);
            move_burning(burning, t->scene.status, masked);
        }
        trial_stop(t);
    }
}

static void iterate_status(trial *t, bool masked) {
    weft_world *w = open_world(&t->scene);
    weft_entity *ids = populate_listed(t, w);
    status_form form = t->scene.status;
    add_status(w, form);
    for (uint32_t i = 0; i < t->scene.entities; i++)
        if (starts_burning(i, t->scene.percent_burning)) set_burning(w, form, &ids[i], 1, true);
    const weft_type *status = form == STATUS_FIELD ? WEFT_TYPE(Status) : WEFT_TYPE(Burning);
    weft_query_desc desc = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity), status}, .masked = masked};
    weft_query *burning = weft_query_create(w, &desc);
    if (t->scene.churn)
        time_churn(t, w, ids, burning, masked);
    else
        while (trial_next(t)) {
            trial_start(t, WHOLE);
            move_burning(burning, form, masked);
            trial_stop(t);
        }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void iterate_burning(trial *t) { iterate_status(t, t->scene.status == STATUS_ENABLEABLE && !t->scene.unmasked); }

static void iterate_sparse(trial *t) { iterate_status(t, t->way == MASKED); }

const workload weft_statuses[] = {
    {WORK_TOGGLE, .run = toggle},
    {WORK_ITERATE_BURNING, .run = iterate_burning},
    {WORK_ITERATE_SPARSE, MASKED, "masked", iterate_sparse},
    {WORK_ITERATE_SPARSE, PLAIN, "plain", iterate_sparse},
    {0},
};
