/* flecs: instances of a prefab. */
#include "../data.h"
#include "world.h"

/* The storage of the prefab's tree. */
enum { IN_PAIRS, IN_PARENT };

static ecs_entity_t make_prefab(ecs_world_t *world, int way) {
    ecs_entity_t root = ecs_new_w_id(world, EcsPrefab);
    *ecs_ensure(world, root, Position) = position_of(0);
    *ecs_ensure(world, root, Health) = (Health){100, 100};
    for (uint32_t i = 1; i <= PREFAB_CHILDREN; i++) {
        ecs_entity_t child = ecs_new_w_id(world, EcsPrefab);
        *ecs_ensure(world, child, Position) = position_of(i);
        *ecs_ensure(world, child, Velocity) = velocity_of(i);
        if (way == IN_PAIRS)
            ecs_add_pair(world, child, EcsChildOf, root);
        else
            ecs_set(world, child, EcsParent, {root});
    }
    return root;
}

static void prefab_spawn(trial *t) {
    realm r = realm_open(t, ecs_mini());
    ecs_world_t *world = r.world;
    ecs_entity_t prefab = make_prefab(world, t->way);
    uint32_t n = t->scene.entities;
    ecs_entity_t *roots = trial_array(t, n, sizeof *roots);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) {
            roots[i] = ecs_new_w_pair(world, EcsIsA, prefab);
            *ecs_get_mut(world, roots[i], Position) = position_of(i);
        }
        trial_stop(t);
        trial_check(t, realm_sum(&r, ecs_id(Health)));
        trial_check(t, realm_sum(&r, ecs_id(Velocity)));
        for (uint32_t i = 0; i < n; i++) ecs_delete(world, roots[i]);
    }
    ecs_fini(world);
}

const workload flecs_prefabs[] = {
    {WORK_PREFAB_SPAWN, IN_PAIRS, "ChildOf", prefab_spawn},
    {WORK_PREFAB_SPAWN, IN_PARENT, "Parent", prefab_spawn},
    {0},
};
