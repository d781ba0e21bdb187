/* Weft: via terms, sorting and trackers. */
#include "../follow.h"
#include "world.h"

/* How a loop takes the rows that a via term selects. */
enum { MASKED, PLAIN };

typedef struct Under {
    weft_entity target;
} Under;

WEFT_DECLARE(Under);

static void tag_parent(weft_world *w, weft_entity parent, bool tagged) {
    if (tagged)
        weft_add(w, parent, Burning);
    else
        weft_remove(w, parent, Burning);
}

/* Returns the parents. */
static const weft_entity *spawn_families(trial *t, weft_world *w, const weft_type *link) {
    uint32_t count = parent_count(&t->scene);
    weft_entity *parents = trial_array(t, count, sizeof *parents);
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = weft_spawn(w, WEFT_VALUE(Health, full_health()));
        tag_parent(w, parents[i], starts_tagged(i));
    }
    for (uint32_t i = 0; i < t->scene.entities; i++)
        weft_spawn(w, WEFT_VALUE(Position, position_of(i)), WEFT_VALUE(Velocity, velocity_of(i)),
                   weft_make_value(link, &parents[parent_of_child(t, i)]));
    return parents;
}

static void move_masked(weft_query *query) {
    WEFT_EACH(span, query) {
        Position *position = weft_column_mut(span, Position);
        const Velocity *velocity = weft_column(span, Velocity);
        WEFT_ROWS(i, span) advance(&position[i], &velocity[i]);
    }
}

static void move_plain(weft_query *query) {
    WEFT_EACH(span, query) move_span(span);
}

static void via(trial *t) {
    weft_world *w = open_world(&t->scene);
    weft_register_component(w, Burning);
    weft_register_relationship(w, Under, .exclusive = true);
    const weft_type *link = t->scene.sparse ? WEFT_TYPE(weft_child_of) : WEFT_TYPE(Under);
    const weft_entity *parents = spawn_families(t, w, link);
    weft_query_desc desc = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)},
                            .via = {{.path = {link}, .include = {WEFT_TYPE(Burning)}}},
                            .masked = t->way == MASKED};
    weft_query *children = weft_query_create(w, &desc);
    churn_begin(t);
    const tag_change *next = draw_tag_changes(t);
    uint32_t count = tag_changes_per_frame(&t->scene);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t frame = 0; frame < CHURN_FRAMES; frame++) {
            for (uint32_t i = 0; i < count; i++, next++) tag_parent(w, parents[next->parent], next->tagged);
            (t->way == MASKED ? move_masked : move_plain)(children);
        }
        trial_stop(t);
    }
    check_scene(t, w);
    weft_world_destroy(w);
}

static void take_keys(weft_query *movers, const ranking *ranks) {
    WEFT_EACH(span, movers) {
        Position *position = weft_column_mut(span, Position);
        for (uint32_t i = 0; i < span->count; i++) take_key(&position[i], ranks);
    }
}

static uint64_t walk_in_order(weft_world *w, weft_ids order) {
    weft_lookup positions = weft_lookup_of(w, Position);
    uint64_t folded = 0;
    for (uint32_t i = 0; i < order.count; i++)
        folded = fold_in_order(folded, weft_lookup_get(&positions, weft_ids_at(order, i), Position));
    return folded;
}

static void sorted(trial *t) {
    weft_world *w = open_world(&t->scene);
    populate(w, &t->scene, 0, NULL);
    weft_query *movers = movers_query(w);
    ranking ranks = ranking_begin(t);
    while (trial_next(t)) {
        ranking_nudge(&ranks, t);
        take_keys(movers, &ranks);
        trial_start(t, FIRST_HALF);
        weft_ids order = weft_query_sorted(movers, &(weft_sort_desc){.by = WEFT_TYPE(Position), .field = "y"});
        trial_stop(t);
        trial_start(t, SECOND_HALF);
        uint64_t folded = walk_in_order(w, order);
        trial_stop(t);
        trial_check(t, folded);
    }
    weft_world_destroy(w);
}

static void tracker_poll(trial *t) {
    weft_world *w = open_world(&t->scene);
    populate(w, &t->scene, 0, NULL);
    weft_query *movers = movers_query(w);
    weft_tracker *tracker = weft_tracker_create(movers, Position);
    uint32_t count;
    weft_tracker_poll(tracker, &count);
    while (trial_next(t)) {
        WEFT_EACH(span, movers) {
            Position *position = weft_column_mut(span, Position);
            for (uint32_t i = 0; i < span->count; i++) drift(&position[i], t->pass);
        }
        trial_start(t, WHOLE);
        const weft_change *changes = weft_tracker_poll(tracker, &count);
        trial_stop(t);
        for (uint32_t i = 0; i < count; i++)
            trial_check(t, digest(changes[i].before, changes[i].now, sizeof(Position)));
        trial_check(t, count);
    }
    weft_world_destroy(w);
}

const workload weft_follow[] = {
    {WORK_VIA, MASKED, "masked", via}, {WORK_VIA, PLAIN, "plain", via},          {WORK_SORT_NEAR, .run = sorted},
    {WORK_SORT_FAR, .run = sorted},    {WORK_TRACKER_POLL, .run = tracker_poll}, {0},
};
