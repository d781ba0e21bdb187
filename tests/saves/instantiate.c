/* Spawning a save's entities into a running world. */
#include "saves.h"

enum { MOST_SLOTS = 512 };

typedef struct id_map {
    weft_entity by_slot[MOST_SLOTS], saved[MOST_SLOTS];
    uint32_t count;
} id_map;

static void map_id(weft_entity saved, weft_entity loaded, void *ctx) {
    id_map *map = ctx;
    map->by_slot[slot_of(saved)] = loaded;
    map->saved[map->count++] = saved;
}

#define INSTANTIATE(w, save, map, ...) \
    assert_ok(LOAD(w, save, .instantiate = true, .on_entity = map_id, .ctx = (map), __VA_ARGS__))

TEST(copies_get_fresh_ids_and_their_references_follow) {
    weft_entity gone = dead_entity(w), ship = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 3}), WEFT_VALUE(Aim, {gone}));
    weft_entity late = weft_spawn(w, WEFT_VALUE(Aim, {ship}), WEFT_DEFAULT(Burning), WEFT_DEFAULT(Shield));
    weft_entity early = weft_spawn(w, WEFT_VALUE(weft_child_of, {ship}), WEFT_VALUE(Likes, {late, 4}));
    weft_set(w, late, weft_child_of, {ship});
    weft_set(w, ship, Owes, {late, 5});
    weft_set(w, ship, Owes, {early, 6});
    weft_set_enabled(w, late, Burning, false);
    weft_set_enabled(w, late, Shield, true);
    weft_resource_set(w, Score, {1});
    weft_bytes save = SAVE(w, 0);
    weft_resource_set(w, Score, {2});
    for (uint32_t copies = 2; copies <= 3; copies++) {
        id_map map = {0};
        INSTANTIATE(w, save, &map, .on_dropped = NULL);
        weft_entity ship2 = map.by_slot[slot_of(ship)], late2 = map.by_slot[slot_of(late)];
        weft_entity early2 = map.by_slot[slot_of(early)];
        assert_int_equal(weft_world_stats(w).entities, 3 * copies);
        assert_int_equal(FIELD(w, ship2, Aim, at), WEFT_NONE);
        assert_int_equal(FIELD(w, late2, Aim, at), ship2);
        assert_int_equal(FIELD(w, ship2, Tracked, value), 3);
        assert_sources(w, ship2, weft_child_of, early2, late2);
        assert_int_equal(weft_get_edge(w, early2, Likes, late2)->amount, 4);
        assert_int_equal(weft_get_edge(w, ship2, Owes, late2)->amount, 5);
        assert_int_equal(weft_get_edge(w, ship2, Owes, early2)->amount, 6);
        assert_true(!weft_is_enabled(w, late2, Burning) && weft_is_enabled(w, late2, Shield));
    }
    assert_sources(w, ship, weft_child_of, early, late);
    assert_int_equal(weft_resource(w, Score)->points, 2);
}

static void assert_same_edges(weft_world *w, const id_map *map, weft_entity e, const weft_type *type) {
    weft_entity copy = map->by_slot[slot_of(e)];
    int balance = 0;
    for (const weft_entity *edge = weft_next_edge_raw(w, e, type, 0); edge;
         edge = weft_next_edge_raw(w, e, type, *edge))
        balance += weft_get_edge_raw(w, copy, type, map->by_slot[slot_of(*edge)]) ? 1 : 1000;
    for (const weft_entity *edge = weft_next_edge_raw(w, copy, type, 0); edge;
         edge = weft_next_edge_raw(w, copy, type, *edge))
        balance--;
    assert_int_equal(balance, 0);
}

TEST(random_worlds_are_copied_whole) {
    const weft_type *edges[] = {WEFT_TYPE(Likes), WEFT_TYPE(Follows), WEFT_TYPE(Owes), WEFT_TYPE(PartOf),
                                WEFT_TYPE(weft_child_of)};
    for (uint64_t seed = 0; seed < 6; seed++) {
        id_map map = {0};
        fill_randomly(w = fixture_reopen(f, NULL), seed, 700);
        uint32_t count = weft_world_stats(w).entities, tracked = count_with(w, Tracked);
        weft_bytes save = SAVE(w, 0);
        INSTANTIATE(w, save, &map, .on_dropped = NULL);
        assert_int_equal(map.count, count);
        assert_int_equal(count_with(w, Tracked), 2 * tracked);
        for (uint32_t i = 0; i < map.count; i++) {
            weft_entity e = map.saved[i], copy = map.by_slot[slot_of(e)];
            for (size_t t = 0; t < COUNT_OF(edges); t++) assert_same_edges(w, &map, e, edges[t]);
            assert_int_equal(weft_is_enabled(w, copy, Stunned), weft_is_enabled(w, e, Stunned));
            if (weft_has(w, e, Position)) assert_exactly(FIELD(w, copy, Position, y), FIELD(w, e, Position, y));
        }
    }
}

TEST(roots_go_under_the_parent) {
    id_map map = {0};
    weft_entity root = weft_spawn_empty(w), child = weft_spawn(w, WEFT_VALUE(weft_child_of, {root}));
    weft_entity unlinked = BATCH(w, 1, WEFT_TYPE(weft_child_of)).first;
    weft_bytes save = SAVE(w, 0);
    weft_entity level = weft_spawn_empty(w), dead = dead_entity(w);
    INSTANTIATE(w, save, &map, .parent = level);
    assert_sources(w, level, weft_child_of, map.by_slot[root], map.by_slot[unlinked]);
    assert_sources(w, map.by_slot[root], weft_child_of, map.by_slot[child]);
    assert_load_refused(f, save, WEFT_ERROR_DEAD_ENTITY, "", .instantiate = true, .parent = dead);
    assert_load_refused(f, save, WEFT_ERROR_ARGUMENT, "instantiate", .parent = level);
}

TEST(all_or_none_are_spawned) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 5});
    weft_spawn(w, WEFT_DEFAULT(Tracked));
    weft_entity keyed = weft_spawn(w, WEFT_DEFAULT(Tracked), WEFT_VALUE(weft_key, {"only"}));
    weft_bytes save = SAVE(w, 0);
    assert_load_refused(f, save, WEFT_ERROR_CONFLICT, "only", .instantiate = true);
    weft_remove(w, keyed, weft_key);
    assert_ok(LOAD(w, save, .instantiate = true));
    weft_despawn(w, weft_key_find(w, "only"));
    weft_spawn_empty(w);
    assert_load_refused(f, save, WEFT_ERROR_LIMIT, "max_entities", .instantiate = true);
}

TEST(prefab_from_a_larger_world_fits_a_small_one) {
    assert_ok(weft_spawn_at(w, 5000, WEFT_DEFAULT(Enemy)));
    assert_ok(weft_resource_set_raw(w, DEFINE(w, "EditorOnly", .kind = WEFT_KIND_RESOURCE), NULL));
    weft_bytes save = SAVE(w, .filter = QUERY_OF(w, Enemy));
    assert_in_range(save.size, 0, 2000);
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 1});
    assert_ok(LOAD(w, save, .instantiate = true, .on_dropped = note_dropped, .ctx = f));
    assert_int_equal(count_with(w, Enemy), 1);
    assert_notes(f, "");
}

TEST(copies_join_the_top_state_and_queries_but_emit_no_load_event) {
    int rows = 0, loads = 0;
    BATCH(w, 2, WEFT_TYPE(Enemy));
    weft_bytes save = SAVE(w, 0);
    QUERY(w, .include = {WEFT_TYPE(Enemy)}, .on_added = count_rows, .ctx = &rows);
    OBSERVE(w, WEFT_WORLD, weft_on_after_load, .run = count_events, .ctx = &loads);
    weft_state_create(w, &(weft_state_desc){.name = "level"});
    assert_ok(weft_state_push(w, "level"));
    assert_ok(LOAD(w, save, .instantiate = true));
    assert_int_equal(rows, 4);
    assert_int_equal(loads, 0);
    assert_ok(weft_state_pop(w));
    assert_int_equal(count_with(w, Enemy), 2);
}
