/* Building and checking a scene in flecs. */
#include "world.h"

ECS_COMPONENT_DECLARE(Position);
ECS_COMPONENT_DECLARE(Velocity);
ECS_COMPONENT_DECLARE(Health);

const workload *const with_flecs[] = {flecs_entities, flecs_queries, flecs_links, flecs_pipeline,
                                      flecs_prefabs,  flecs_follow,  NULL};

ecs_entity_t realm_register(ecs_world_t *world, size_t size, size_t align) {
    ecs_entity_t id = ecs_new_low_id(world);
    if (!size) return id;
    return ecs_component(world, {.entity = id, .type = {.size = (ecs_size_t)size, .alignment = (ecs_size_t)align}});
}

realm realm_open(trial *t, ecs_world_t *world) {
    const scene *s = &t->scene;
    realm r = {.world = world, .scene = s, .tables = trial_array(t, s->archetypes + 1, sizeof(ecs_table_t *))};
    REALM_REGISTER(world, Position);
    REALM_REGISTER(world, Velocity);
    REALM_REGISTER(world, Health);
    for (uint32_t k = 0; k < MAX_TAGS; k++) r.tags[k] = realm_register(world, 0, 0);
    for (uint32_t k = 0; k < cargo_count(s); k++)
        r.cargo[k] = realm_register(world, s->cargo[k], cargo_align(s->cargo[k]));
    for (uint32_t k = 0; k < s->idle_types; k++) realm_register(world, sizeof(uint64_t), _Alignof(uint64_t));
    for (uint32_t k = 0; k < s->idle_queries; k++) realm_wounded(&r, k);
    return r;
}

ecs_table_t *realm_table(realm *r, uint32_t tags) {
    if (r->tables[tags]) return r->tables[tags];
    /* ecs_table_find wants ascending IDs, which is the order of registration. */
    ecs_id_t ids[2 + MAX_TAGS + MAX_CARGO] = {ecs_id(Position), ecs_id(Velocity)};
    int32_t count = 2;
    for (uint32_t bits = tags; bits; bits &= bits - 1) ids[count++] = r->tags[lowest_bit(bits)];
    for (uint32_t k = 0; k < cargo_count(r->scene); k++) ids[count++] = r->cargo[k];
    return r->tables[tags] = ecs_table_find(r->world, ids, count);
}

void realm_populate(realm *r, ecs_entity_t *ids) {
    ecs_world_t *world = r->world;
    const scene *s = r->scene;
    uint32_t n = s->entities, cargo = cargo_count(s);
    for (uint32_t i = 0, tags = 0; i < n; i++, tags = next_tags(s, tags)) {
        ecs_table_t *table = realm_table(r, tags);
        int32_t row = ecs_table_count(table);
        ecs_entity_t e = ecs_new_w_table(world, table);
        *(Position *)ecs_table_get_column(table, 0, row) = position_of(i);
        *(Velocity *)ecs_table_get_column(table, 1, row) = velocity_of(i);
        for (uint32_t k = 0; k < cargo; k++)
            copy_cargo(ecs_table_get_column(table, (int32_t)(2 + k), row), cargo_of(i + k), s->cargo[k]);
        if (ids) ids[i] = e;
    }
}

ecs_entity_t *realm_populate_listed(trial *t, realm *r) {
    ecs_entity_t *ids = trial_array(t, t->scene.entities, sizeof *ids);
    realm_populate(r, ids);
    return ids;
}

ecs_entity_t *realm_populate_shuffled(trial *t, realm *r) {
    ecs_entity_t *ids = trial_array(t, t->scene.entities, sizeof *ids);
    trial_shuffle_ids(t, ids, realm_populate_listed(t, r), sizeof *ids);
    return ids;
}

void realm_clear(realm *r) {
    for (uint32_t tags = 0; tags <= r->scene->archetypes; tags++)
        if (r->tables[tags]) ecs_table_clear_entities(r->world, r->tables[tags]);
}

ecs_query_t *realm_movers(const realm *r) {
    return ecs_query(r->world, {.terms = {{.id = ecs_id(Position)}, {.id = ecs_id(Velocity), .inout = EcsIn}},
                                .cache_kind = EcsQueryCacheAuto});
}

ecs_query_t *realm_wounded(const realm *r, uint32_t index) {
    return ecs_query(r->world,
                     {.terms = {{.id = ecs_id(Position)}, {.id = ecs_id(Health)}, {.id = r->tags[index % MAX_TAGS]}},
                      .cache_kind = EcsQueryCacheAuto});
}

uint64_t realm_sum(const realm *r, ecs_entity_t component) {
    const ecs_type_info_t *info = ecs_get_type_info(r->world, component);
    size_t size = info ? (size_t)info->size : 0;
    ecs_query_t *query = ecs_query(r->world, {.terms = {{.id = ecs_id(Position)}, {.id = component}}});
    uint64_t sum = 0;
    for (ecs_iter_t it = ecs_query_iter(r->world, query); ecs_query_next(&it);) {
        const Position *position = ecs_field(&it, Position, 0);
        for (int32_t i = 0; i < it.count; i++)
            sum += digest(&position[i], size ? ecs_get_id(r->world, it.entities[i], component) : NULL, size);
    }
    ecs_query_fini(query);
    return sum;
}

void realm_check(trial *t, const realm *r) {
    trial_check(t, realm_sum(r, ecs_id(Velocity)));
    for (uint32_t k = 0; k < cargo_count(r->scene); k++) trial_check(t, realm_sum(r, r->cargo[k]));
    for (uint32_t k = 0; k < tag_count(r->scene); k++) trial_check(t, realm_sum(r, r->tags[k]));
}
