/* flecs: trees in its Parent storage, pairs and events. */
#include "../churn.h"
#include "world.h"

/* How a node finds its parent's Global. */
enum { BY_ID, BY_REF };

typedef ecs_ref_t ParentRef;

static ECS_COMPONENT_DECLARE(ParentRef);
static ECS_COMPONENT_DECLARE(Local);
static ECS_COMPONENT_DECLARE(Global);
static ECS_COMPONENT_DECLARE(Damage);

static ecs_world_t *open_tree_world(void) {
    ecs_world_t *world = ecs_mini();
    REALM_REGISTER(world, Local);
    REALM_REGISTER(world, Global);
    return world;
}

static ecs_entity_t fill_node(ecs_world_t *world, ecs_entity_t e, uint32_t node) {
    *ecs_ensure(world, e, Local) = local_of(node);
    *ecs_ensure(world, e, Global) = global_of(node);
    return e;
}

static void check_tree(trial *t, ecs_world_t *world) {
    ecs_query_t *nodes = ecs_query(
        world,
        {.terms = {{.id = ecs_id(Local)}, {.id = ecs_id(Global)}, {.id = ecs_id(EcsParent), .oper = EcsOptional}}});
    uint64_t sum = 0;
    for (ecs_iter_t it = ecs_query_iter(world, nodes); ecs_query_next(&it);) {
        const Local *local = ecs_field(&it, Local, 0);
        const Global *global = ecs_field(&it, Global, 1);
        const EcsParent *parent = ecs_field(&it, EcsParent, 2);
        for (int32_t i = 0; i < it.count; i++)
            sum += digest_node(&local[i], &global[i], parent ? ecs_get(world, parent[i].value, Local) : NULL);
    }
    ecs_query_fini(nodes);
    trial_check(t, sum);
}

/* Each node starts in the table of the one before, which is its final table except where the depth changes.
 * ecs_new_w_parent and ecs_insert would both move it several times. */
static void add_descendants(ecs_world_t *world, const scene *s, ecs_entity_t *ids) {
    for (uint32_t node = 1, n = s->entities, children = s->children; node < n; node++) {
        ecs_entity_t e = ids[node] = ecs_new_w_table(world, ecs_get_table(world, ids[node - 1]));
        ecs_set(world, e, EcsParent, {ids[parent_of(node, children)]});
        *ecs_get_mut(world, e, Local) = local_of(node);
        *ecs_get_mut(world, e, Global) = global_of(node);
    }
}

static void tree(trial *t) {
    ecs_world_t *world = open_tree_world();
    ecs_entity_t *ids = trial_array(t, t->scene.entities, sizeof *ids);
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        ids[0] = fill_node(world, ecs_new(world), 0);
        add_descendants(world, &t->scene, ids);
        trial_stop(t);
        check_tree(t, world);
        trial_start(t, SECOND_HALF);
        ecs_delete(world, ids[0]);
        trial_stop(t);
        check_tree(t, world);
    }
    ecs_fini(world);
}

static void compose_fields(ecs_world_t *world, const ecs_iter_t *it) {
    const Local *local = ecs_field(it, Local, 0);
    Global *global = ecs_field(it, Global, 1);
    const EcsParent *parent = ecs_field(it, EcsParent, 2);
    for (int32_t i = 0, count = it->count; i < count; i++)
        global[i] = compose(ecs_get_mut(world, parent[i].value, Global), &local[i]);
}

static void compose_through_refs(ecs_world_t *world, const ecs_iter_t *it) {
    const Local *local = ecs_field(it, Local, 0);
    Global *global = ecs_field(it, Global, 1);
    ParentRef *parent = ecs_field(it, ParentRef, 2);
    for (int32_t i = 0, count = it->count; i < count; i++)
        global[i] = compose(ecs_ref_get(world, &parent[i], Global), &local[i]);
}

/* Each node keeps a reference, as Weft keeps a pointer. */
static void add_parent_refs(trial *t, ecs_world_t *world, const ecs_entity_t *ids) {
    const uint32_t *order = trial_order(t);
    REALM_REGISTER(world, ParentRef);
    for (uint32_t i = 0; i < t->scene.entities; i++) {
        if (!order[i]) continue;
        ParentRef ref = ecs_ref_init(world, ids[parent_of(order[i], t->scene.children)], Global);
        ecs_set_ptr(world, ids[order[i]], ParentRef, &ref);
    }
}

static ecs_entity_t *create_shuffled_tree(trial *t, ecs_world_t *world) {
    uint32_t n = t->scene.entities;
    const uint32_t *order = trial_order(t);
    ecs_entity_t *ids = trial_array(t, n, sizeof *ids);
    for (uint32_t i = 0; i < n; i++) ids[order[i]] = fill_node(world, ecs_new(world), order[i]);
    for (uint32_t i = 0; i < n; i++)
        if (order[i]) ecs_set(world, ids[order[i]], EcsParent, {ids[parent_of(order[i], t->scene.children)]});
    if (t->way == BY_REF) add_parent_refs(t, world, ids);
    return ids;
}

static ecs_query_t *query_by_depth(ecs_world_t *world, int way) {
    return ecs_query(world, {.terms = {{.id = ecs_id(Local), .inout = EcsIn},
                                       {.id = ecs_id(Global)},
                                       {.id = way == BY_REF ? ecs_id(ParentRef) : ecs_id(EcsParent)}},
                             .cache_kind = EcsQueryCacheAuto,
                             .flags = EcsQueryGroupByOrdered,
                             .group_by = EcsParentDepth});
}

static void propagate(ecs_world_t *world, const ecs_query_t *by_depth, int way) {
    for (ecs_iter_t it = ecs_query_iter(world, by_depth); ecs_query_next(&it);)
        (way == BY_REF ? compose_through_refs : compose_fields)(world, &it);
}

static void tree_propagate(trial *t) {
    ecs_world_t *world = open_tree_world();
    const ecs_entity_t *ids = create_shuffled_tree(t, world);
    ecs_query_t *by_depth = query_by_depth(world, t->way);
    while (trial_next(t)) {
        *ecs_get_mut(world, ids[0], Global) = global_of(t->pass);
        trial_start(t, WHOLE);
        propagate(world, by_depth, t->way);
        trial_stop(t);
    }
    check_tree(t, world);
    ecs_fini(world);
}

static void set_parent(ecs_world_t *world, ecs_entity_t e, ecs_entity_t parent, int way) {
    ecs_set(world, e, EcsParent, {parent});
    if (way == BY_REF) *ecs_get_mut(world, e, ParentRef) = ecs_ref_init(world, parent, Global);
}

/* The new leaf starts in the old one's table, which is its final table unless the depth differs. */
static void change_tree(ecs_world_t *world, ecs_entity_t *ids, const tree_change *c, int way) {
    ecs_table_t *table = ecs_get_table(world, ids[c->leaf]);
    ecs_delete(world, ids[c->leaf]);
    ecs_entity_t e = ids[c->leaf] = ecs_new_w_table(world, table);
    *ecs_get_mut(world, e, Local) = local_of(c->leaf);
    *ecs_get_mut(world, e, Global) = global_of(c->leaf);
    set_parent(world, e, ids[c->leaf_parent], way);
    set_parent(world, ids[c->moved], ids[c->moved_parent], way);
}

static void tree_churn(trial *t) {
    ecs_world_t *world = open_tree_world();
    ecs_entity_t *ids = create_shuffled_tree(t, world);
    ecs_query_t *by_depth = query_by_depth(world, t->way);
    churn_begin(t);
    const tree_change *next = draw_tree_changes(t);
    uint32_t count = tree_changes_per_frame(&t->scene);
    while (trial_next(t)) {
        for (uint32_t frame = 0; frame < CHURN_FRAMES; frame++) {
            *ecs_get_mut(world, ids[0], Global) = global_of(frame);
            trial_start(t, FIRST_HALF);
            for (uint32_t i = 0; i < count; i++) change_tree(world, ids, next++, t->way);
            trial_stop(t);
            trial_start(t, SECOND_HALF);
            propagate(world, by_depth, t->way);
            trial_stop(t);
        }
        check_tree(t, world);
    }
    ecs_fini(world);
}

static void despawn_targets(trial *t) {
    uint32_t n = t->scene.entities, victims = t->operations = (n + 1) / 2;
    const uint32_t *order = trial_order(t);
    while (trial_next(t)) {
        ecs_world_t *world = ecs_mini();
        realm r = realm_open(t, world);
        ecs_entity_t follows = realm_register(world, 0, 0);
        ecs_add_id(world, follows, EcsExclusive);
        if (t->scene.sparse) ecs_add_id(world, follows, EcsDontFragment);
        const ecs_entity_t *ids = realm_populate_listed(t, &r);
        for (uint32_t i = 0; i < n; i++) ecs_add_pair(world, ids[i], follows, ids[(i + 1) % n]);
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < victims; i++) ecs_delete(world, ids[order[i]]);
        trial_stop(t);
        for (uint32_t i = victims; i < n; i++) trial_check(t, ecs_get_target(world, ids[order[i]], follows, 0) != 0);
        realm_check(t, &r);
        ecs_fini(world);
    }
}

static void take_damage(ecs_iter_t *it) { *(uint64_t *)it->ctx += ((const Damage *)it->param)->points; }

static void emit(trial *t) {
    ecs_world_t *world = ecs_mini();
    realm_open(t, world);
    REALM_REGISTER(world, Damage);
    uint64_t taken = 0;
    ecs_entity_t target = 0;
    for (uint32_t i = 0; i <= t->scene.idle_observers; i++) {
        ecs_entity_t address = ecs_new_w(world, Position);
        ecs_observer(world, {.query.terms = {{.id = EcsAny, .src.id = address}},
                             .events = {ecs_id(Damage)},
                             .callback = take_damage,
                             .ctx = &taken});
        if (i == t->scene.idle_observers / 2) target = address;
    }
    t->operations = EMITS;
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < EMITS; i++)
            ecs_emit(world, &(ecs_event_desc_t){.event = ecs_id(Damage), .entity = target, .param = &(Damage){i}});
        trial_stop(t);
    }
    trial_check(t, taken);
    ecs_fini(world);
}

const workload flecs_links[] = {
    {WORK_TREE, .run = tree},
    {WORK_TREE_PROPAGATE, BY_ID, "by_id", tree_propagate},
    {WORK_TREE_PROPAGATE, BY_REF, "by_ref", tree_propagate},
    {WORK_TREE_CHURN, BY_ID, "by_id", tree_churn},
    {WORK_TREE_CHURN, BY_REF, "by_ref", tree_churn},
    {WORK_DESPAWN_TARGETS, .run = despawn_targets},
    {WORK_EMIT, .run = emit},
    {0},
};
