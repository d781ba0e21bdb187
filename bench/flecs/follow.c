/* flecs: terms that look up a hierarchy, and sorted queries. */
#include "../follow.h"
#include "world.h"

/* The storage of the hierarchy. A cached query is matched again after a parent's tags change. */
enum { IN_PAIRS, IN_PAIRS_UNCACHED, IN_PARENT };

/* What sorts a table: flecs' quicksort with a call for each comparison, the same with the comparison inlined, or a
 * function of the program's. */
enum { BY_CALLBACK, BY_INLINED, BY_INSERTION };

static void tag_parent(const realm *r, ecs_entity_t parent, bool tagged) {
    (tagged ? ecs_add_id : ecs_remove_id)(r->world, parent, r->tags[0]);
}

/* Returns the parents. */
static const ecs_entity_t *create_families(trial *t, realm *r) {
    uint32_t count = parent_count(&t->scene);
    ecs_entity_t *parents = trial_array(t, count, sizeof *parents);
    for (uint32_t i = 0; i < count; i++) {
        parents[i] = ecs_new(r->world);
        *ecs_ensure(r->world, parents[i], Health) = full_health();
        tag_parent(r, parents[i], starts_tagged(i));
    }
    for (uint32_t i = 0; i < t->scene.entities; i++) {
        ecs_entity_t parent = parents[parent_of_child(t, i)];
        ecs_entity_t child = t->way != IN_PARENT ? ecs_new_w_pair(r->world, EcsChildOf, parent)
                                                 : ecs_new_w_parent(r->world, parent, NULL);
        *ecs_ensure(r->world, child, Position) = position_of(i);
        *ecs_ensure(r->world, child, Velocity) = velocity_of(i);
    }
    return parents;
}

static void up(trial *t) {
    realm r = realm_open(t, ecs_mini());
    const ecs_entity_t *parents = create_families(t, &r);
    ecs_query_t *children =
        ecs_query(r.world, {.terms = {{.id = ecs_id(Position)},
                                      {.id = ecs_id(Velocity), .inout = EcsIn},
                                      {.id = r.tags[0], .src.id = EcsUp, .trav = EcsChildOf}},
                            .cache_kind = t->way == IN_PAIRS_UNCACHED ? EcsQueryCacheNone : EcsQueryCacheAuto});
    churn_begin(t);
    const tag_change *next = draw_tag_changes(t);
    uint32_t count = tag_changes_per_frame(&t->scene);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t frame = 0; frame < CHURN_FRAMES; frame++) {
            for (uint32_t i = 0; i < count; i++, next++) tag_parent(&r, parents[next->parent], next->tagged);
            move_matches(r.world, children);
        }
        trial_stop(t);
    }
    realm_check(t, &r);
    ecs_fini(r.world);
}

static inline int compare_keys(ecs_entity_t a, const void *of_a, ecs_entity_t b, const void *of_b) {
    (void)a, (void)b;
    float first = ((const Position *)of_a)->y, second = ((const Position *)of_b)->y;
    return (first > second) - (first < second);
}

ECS_SORT_TABLE_WITH_COMPARE(Position, sort_inlined, compare_keys, static)

static void sort_by_insertion(ecs_world_t *world, ecs_table_t *table, ecs_entity_t *entities, void *column,
                              int32_t size, int32_t first, int32_t last, ecs_order_by_action_t compare) {
    (void)entities, (void)size, (void)compare;
    const Position *position = column;
    for (int32_t next = first + 1; next <= last; next++)
        for (int32_t row = next; row > first && position[row].y < position[row - 1].y; row--)
            ecs_table_swap_rows(world, table, row - 1, row);
}

static void take_keys(ecs_world_t *world, const ecs_query_t *movers, const ranking *ranks) {
    for (ecs_iter_t it = ecs_query_iter(world, movers); ecs_query_next(&it);) {
        Position *position = ecs_field(&it, Position, 0);
        for (int32_t i = 0; i < it.count; i++) take_key(&position[i], ranks);
    }
}

static ecs_query_t *sorted_query(ecs_world_t *world, ecs_sort_table_action_t sort) {
    return ecs_query(world,
                     {.terms = {{.id = ecs_id(Position), .inout = EcsIn}, {.id = ecs_id(Velocity), .inout = EcsIn}},
                      .order_by = ecs_id(Position),
                      .order_by_callback = compare_keys,
                      .order_by_table_callback = sort});
}

static uint64_t walk_in_order(ecs_iter_t *it) {
    uint64_t folded = 0;
    while (ecs_query_next(it)) {
        const Position *position = ecs_field(it, Position, 0);
        for (int32_t i = 0, count = it->count; i < count; i++) folded = fold_in_order(folded, &position[i]);
    }
    return folded;
}

static void order_by(trial *t) {
    static const ecs_sort_table_action_t sorts[] = {
        [BY_CALLBACK] = NULL, [BY_INLINED] = sort_inlined, [BY_INSERTION] = sort_by_insertion};
    realm r = realm_open(t, ecs_mini());
    realm_populate(&r, NULL);
    ecs_query_t *movers = realm_movers(&r);
    ranking ranks = ranking_begin(t);
    /* Creating a query sorts the table. From no order at all, an insertion sort would take minutes. */
    take_keys(r.world, movers, &ranks);
    ecs_query_fini(sorted_query(r.world, sort_inlined));
    ecs_query_t *sorted = sorted_query(r.world, sorts[t->way]);
    while (trial_next(t)) {
        ranking_nudge(&ranks, t);
        take_keys(r.world, movers, &ranks);
        trial_start(t, FIRST_HALF);
        ecs_iter_t it = ecs_query_iter(r.world, sorted);
        trial_stop(t);
        trial_start(t, SECOND_HALF);
        uint64_t folded = walk_in_order(&it);
        trial_stop(t);
        trial_check(t, folded);
    }
    ecs_fini(r.world);
}

const workload flecs_follow[] = {
    {WORK_VIA, IN_PAIRS, "ChildOf", up},
    {WORK_VIA, IN_PAIRS_UNCACHED, "ChildOf-uncached", up},
    {WORK_VIA, IN_PARENT, "Parent", up},
    {WORK_SORT_NEAR, BY_CALLBACK, "callback", order_by},
    {WORK_SORT_NEAR, BY_INLINED, "inlined", order_by},
    {WORK_SORT_NEAR, BY_INSERTION, "insertion", order_by},
    {WORK_SORT_FAR, BY_CALLBACK, "callback", order_by},
    {WORK_SORT_FAR, BY_INLINED, "inlined", order_by},
    {0},
};
