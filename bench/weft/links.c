/* Weft: trees, edges and events. */
#include "../churn.h"
#include "world.h"

typedef struct Follows {
    weft_entity target;
} Follows;

WEFT_DECLARE(Follows);
WEFT_DECLARE(Local);
WEFT_DECLARE(Global);
WEFT_DECLARE(Damage);

static weft_world *open_tree_world(const scene *s) {
    weft_world *w = open_world(s);
    weft_register_component(w, Local);
    weft_register_component(w, Global);
    return w;
}

static weft_entity spawn_unlinked(weft_world *w, uint32_t node) {
    return weft_spawn(w, WEFT_VALUE(Local, local_of(node)), WEFT_VALUE(Global, global_of(node)));
}

static inline weft_entity spawn_linked(weft_world *w, uint32_t node, weft_entity parent) {
    return weft_spawn(w, WEFT_VALUE(Local, local_of(node)), WEFT_VALUE(Global, global_of(node)),
                      WEFT_VALUE(weft_child_of, {parent}));
}

static void check_tree(trial *t, weft_world *w) {
    uint64_t sum = 0;
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Local), WEFT_TYPE(Global)}}) {
        const Local *local = weft_column(span, Local);
        const Global *global = weft_column(span, Global);
        const weft_child_of *parent = weft_column(span, weft_child_of);
        for (uint32_t i = 0; i < span->count; i++)
            sum += digest_node(&local[i], &global[i], parent ? weft_get(w, parent[i].target, Local) : NULL);
    }
    trial_check(t, sum);
}

static void tree(trial *t) {
    weft_world *w = open_tree_world(&t->scene);
    uint32_t n = t->scene.entities, children = t->scene.children;
    weft_entity *ids = trial_array(t, n, sizeof *ids);
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        ids[0] = spawn_unlinked(w, 0);
        for (uint32_t node = 1; node < n; node++) ids[node] = spawn_linked(w, node, ids[parent_of(node, children)]);
        trial_stop(t);
        check_tree(t, w);
        trial_start(t, SECOND_HALF);
        weft_despawn(w, ids[0]);
        trial_stop(t);
        check_tree(t, w);
    }
    weft_world_destroy(w);
}

static void compose_all(const weft_tree *nodes, void *ctx) {
    (void)ctx;
    for (uint32_t i = 0; i < nodes->count; i++)
        *(Global *)nodes->values[i] = compose(nodes->parent_values[i], nodes->inputs[i]);
}

static weft_entity *spawn_shuffled_tree(trial *t, weft_world *w) {
    uint32_t n = t->scene.entities;
    const uint32_t *order = trial_order(t);
    weft_entity *ids = trial_array(t, n, sizeof *ids);
    for (uint32_t i = 0; i < n; i++) ids[order[i]] = spawn_unlinked(w, order[i]);
    for (uint32_t i = 0; i < n; i++)
        if (order[i]) weft_set(w, ids[order[i]], weft_child_of, {ids[parent_of(order[i], t->scene.children)]});
    return ids;
}

static weft_query *linked_query(weft_world *w) {
    weft_query_desc desc = {.include = {WEFT_TYPE(Local), WEFT_TYPE(Global), WEFT_TYPE(weft_child_of)}};
    return weft_query_create(w, &desc);
}

static void propagate(weft_query *linked) {
    weft_tree_desc walk = {.value = WEFT_TYPE(Global), .input = WEFT_TYPE(Local), .run = compose_all};
    weft_query_parent_first(linked, &walk);
}

static void tree_propagate(trial *t) {
    weft_world *w = open_tree_world(&t->scene);
    const weft_entity *ids = spawn_shuffled_tree(t, w);
    weft_query *linked = linked_query(w);
    while (trial_next(t)) {
        weft_set(w, ids[0], Global, global_of(t->pass));
        trial_start(t, WHOLE);
        propagate(linked);
        trial_stop(t);
    }
    check_tree(t, w);
    weft_world_destroy(w);
}

static void change_tree(weft_world *w, weft_entity *ids, const tree_change *c) {
    weft_despawn(w, ids[c->leaf]);
    ids[c->leaf] = spawn_linked(w, c->leaf, ids[c->leaf_parent]);
    weft_set(w, ids[c->moved], weft_child_of, {ids[c->moved_parent]});
}

static void tree_churn(trial *t) {
    weft_world *w = open_tree_world(&t->scene);
    weft_entity *ids = spawn_shuffled_tree(t, w);
    weft_query *linked = linked_query(w);
    churn_begin(t);
    const tree_change *next = draw_tree_changes(t);
    uint32_t count = tree_changes_per_frame(&t->scene);
    while (trial_next(t)) {
        for (uint32_t frame = 0; frame < CHURN_FRAMES; frame++) {
            weft_set(w, ids[0], Global, global_of(frame));
            trial_start(t, FIRST_HALF);
            for (uint32_t i = 0; i < count; i++) change_tree(w, ids, next++);
            trial_stop(t);
            trial_start(t, SECOND_HALF);
            propagate(linked);
            trial_stop(t);
        }
        check_tree(t, w);
    }
    weft_world_destroy(w);
}

static void despawn_targets(trial *t) {
    uint32_t n = t->scene.entities, victims = t->operations = (n + 1) / 2;
    const uint32_t *order = trial_order(t);
    while (trial_next(t)) {
        weft_world *w = open_world(&t->scene);
        weft_register_relationship(w, Follows, .exclusive = true, .sparse = t->scene.sparse);
        const weft_entity *ids = populate_listed(t, w);
        for (uint32_t i = 0; i < n; i++) weft_set(w, ids[i], Follows, {ids[(i + 1) % n]});
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < victims; i++) weft_despawn(w, ids[order[i]]);
        trial_stop(t);
        for (uint32_t i = victims; i < n; i++) trial_check(t, weft_has(w, ids[order[i]], Follows));
        check_scene(t, w);
        weft_world_destroy(w);
    }
}

static void take_damage(weft_world *w, weft_entity address, const void *event, void *ctx) {
    (void)w, (void)address;
    *(uint64_t *)ctx += ((const Damage *)event)->points;
}

static void emit(trial *t) {
    weft_world *w = open_world(&t->scene);
    uint64_t taken = 0;
    weft_observer_desc observer = {.event = WEFT_TYPE(Damage), .run = take_damage, .ctx = &taken};
    weft_entity target = WEFT_NONE;
    for (uint32_t i = 0; i <= t->scene.idle_observers; i++) {
        observer.address = weft_spawn(w, WEFT_DEFAULT(Position));
        weft_observe(w, &observer);
        if (i == t->scene.idle_observers / 2) target = observer.address;
    }
    t->operations = EMITS;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < EMITS; i++) weft_emit(w, target, Damage, {i});
        trial_stop(t);
    }
    trial_check(t, taken);
    weft_world_destroy(w);
}

const workload weft_links[] = {
    {WORK_TREE, .run = tree},
    {WORK_TREE_PROPAGATE, .run = tree_propagate},
    {WORK_TREE_CHURN, .run = tree_churn},
    {WORK_DESPAWN_TARGETS, .run = despawn_targets},
    {WORK_EMIT, .run = emit},
    {0},
};
