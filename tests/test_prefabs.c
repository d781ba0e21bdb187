/* Making prefabs from entities and saves, and spawning them. */
#include "support/buffers.h"
#include "support/support.h"

static weft_prefab *prefab_of(weft_world *w, const char *name, weft_entity root) {
    weft_prefab *prefab = weft_prefab_from_entity(w, name, root);
    assert_non_null(prefab);
    assert_ok(weft_despawn(w, root));
    return prefab;
}

static weft_entity named_child(weft_world *w, weft_entity parent, const char *name) {
    return weft_spawn(w, WEFT_VALUE(weft_name, {name}), WEFT_VALUE(weft_child_of, {parent}));
}

/* The rows of its parts are not in the order of the tree. */
static weft_entity spawn_tank(weft_world *w) {
    weft_entity gun = weft_spawn(w, WEFT_VALUE(weft_name, {"gun"}), WEFT_VALUE(Tracked, {.value = 5}));
    weft_entity hull = weft_spawn(w, WEFT_VALUE(Health, {80}), WEFT_VALUE(Aim, {gun}), WEFT_VALUE(Burning, {2}),
                                  WEFT_VALUE(Owes, {gun, 3}));
    named_child(w, gun, "barrel");
    named_child(w, hull, "track");
    assert_ok(weft_set(w, gun, weft_child_of, {hull}));
    assert_ok(weft_set(w, gun, Likes, {hull, 4}));
    assert_ok(weft_set_enabled(w, hull, Burning, false));
    assert_ok(weft_buffer_set(w, hull, Cargo, (Cargo[]){{gun, "shell", 1}, {hull, "fuel", 2}}, 2));
    return hull;
}

static bool note_part(weft_entity e, uint32_t depth, void *ctx) {
    fixture *f = ctx;
    note(f, "%s:%u", FIELD(f->w, e, weft_name, text), depth);
    return true;
}

static void assert_tank(fixture *f, weft_entity hull) {
    weft_world *w = f->w;
    weft_entity gun = FIELD(w, hull, Aim, at);
    assert_ok(weft_traverse(w, hull, weft_child_of, note_part, f));
    assert_notes(f, "track:1 gun:1 barrel:2");
    assert_int_equal(FIELD(w, gun, weft_child_of, target), hull);
    assert_int_equal(FIELD(w, gun, Tracked, value), 5);
    assert_int_equal(weft_get_edge(w, gun, Likes, hull)->amount, 4);
    assert_int_equal(weft_get_edge(w, hull, Owes, gun)->amount, 3);
    assert_false(weft_is_enabled(w, hull, Burning));
    const Cargo *cargo = weft_buffer(w, hull, Cargo, NULL);
    assert_true(cargo[0].owner == gun && cargo[1].owner == hull);
    assert_string_equal(cargo[1].name, "fuel");
}

static weft_prefab *tank_prefab(weft_world *w) {
    assert_ok(register_buffers(w));
    return prefab_of(w, "tank", spawn_tank(w));
}

static void spawn_two(weft_world *w, UNUSED fixture *f) {
    const weft_prefab *tank = weft_prefab_find(w, "tank");
    weft_entity first = weft_spawn_prefab(w, tank, WEFT_VALUE(weft_key, {"first"}));
    assert_ok(weft_set(w, first, Position, {1, 2}));
    assert_non_null(weft_spawn_prefab(w, tank, WEFT_VALUE(weft_key, {"second"}), WEFT_VALUE(Health, {1}),
                                      WEFT_VALUE(Burning, {9}), WEFT_VALUE(Owes, {first, 6}), WEFT_VALUE(Health, {2}),
                                      WEFT_VALUE(Tracked, {.value = 8}), WEFT_DEFAULT(Shield)));
}

PATH_TEST(spawn_copies_the_tree_under_the_given_values) {
    tank_prefab(w);
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(on_path(f, spawn_two));
    weft_entity first = weft_key_find(w, "first"), second = weft_key_find(w, "second");
    assert_tank(f, first);
    assert_tank(f, second);
    assert_int_equal(FIELD(w, first, Health, points), 80);
    assert_exactly(FIELD(w, first, Position, y), 2);
    assert_int_equal(FIELD(w, second, Health, points), 2);
    assert_int_equal(FIELD(w, second, Burning, damage), 9);
    assert_int_equal(weft_get_edge(w, second, Owes, first)->amount, 6);
    assert_false(weft_is_enabled(w, second, Shield));
    assert_live(f, 4);
}

TEST(prefab_from_a_save_is_the_same_tree) {
    assert_ok(register_buffers(w));
    weft_entity outside = weft_spawn_empty(w), hull = spawn_tank(w);
    assert_ok(weft_buffer_push(w, hull, Cargo, {.owner = outside}));
    assert_ok(weft_despawn(w, outside));
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    weft_prefab *tank = weft_prefab_from_save(w, "tank", save.data, save.size);
    weft_bytes_free(w, &save);
    weft_entity copy = weft_spawn_prefab_raw(w, tank, NULL, 0);
    assert_tank(f, copy);
    assert_int_equal(weft_buffer(w, copy, Cargo, NULL)[2].owner, WEFT_NONE);
}

TEST(prefab_is_no_part_of_the_worlds_state) {
    assert_ok(register_buffers(w));
    weft_entity hull = spawn_tank(w);
    uint64_t hash = hash_of(w);
    weft_bytes save;
    weft_checkpoint *before = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(before));
    assert_ok(weft_save_memory(w, &save, NULL));
    weft_prefab *tank = weft_prefab_from_entity(w, "tank", hull);
    assert_int_equal(hash_of(w), hash);
    assert_int_equal(count_with(w, Health), 1);
    assert_ok(weft_checkpoint_restore(before));
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    weft_bytes_free(w, &save);
    assert_ok(weft_clear_entities(w));
    assert_tank(f, weft_spawn_prefab_raw(w, tank, NULL, 0));
    assert_true(weft_prefab_at(w, 0) == tank && !weft_prefab_at(w, 1) && !weft_prefab_find(w, "tan"));
    assert_string_equal(weft_prefab_name(tank), "tank");
}

TEST(references_to_the_outside_stay_but_for_an_edge_to_the_dead) {
    weft_entity parent = weft_spawn_empty(w), liked = weft_spawn_empty(w);
    weft_prefab *fan = prefab_of(
        w, "fan",
        weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}), WEFT_VALUE(Likes, {liked, 1}), WEFT_VALUE(Aim, {liked})));
    weft_entity e = weft_spawn_prefab_raw(w, fan, NULL, 0);
    assert_true(FIELD(w, e, weft_child_of, target) == parent && weft_get_edge(w, e, Likes, liked));
    assert_int_equal(FIELD(w, weft_spawn_prefab(w, fan, WEFT_VALUE(weft_child_of, {liked})), weft_child_of, target),
                     liked);
    weft_defer(w);
    assert_ok(weft_despawn(w, liked));
    assert_ok(weft_despawn(w, parent));
    e = weft_spawn_prefab_raw(w, fan, NULL, 0);
    assert_ok(weft_commit(w));
    assert_true(weft_is_alive(w, e) && !weft_has(w, e, weft_child_of) && !weft_has(w, e, Likes));
    assert_int_equal(FIELD(w, e, Aim, at), liked);
}

TEST(edge_to_the_dead_is_left_out_though_the_staged_root_has_its_id) {
    weft_checkpoint *empty = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(empty));
    weft_entity parent = weft_spawn_empty(w);
    weft_prefab *child = prefab_of(w, "child", named_child(w, parent, "child"));
    assert_ok(weft_checkpoint_restore(empty));
    weft_defer(w);
    assert_int_equal(weft_spawn_prefab_raw(w, child, NULL, 0), parent);
    assert_ok(weft_commit(w));
    assert_false(weft_has(w, parent, weft_child_of));
}

TEST(edge_to_the_dead_is_left_out_though_a_later_spawn_brings_its_id_back) {
    weft_entity parent = weft_spawn_empty(w), reused_first = weft_spawn_empty(w);
    weft_prefab *child = prefab_of(w, "child", named_child(w, parent, "child"));
    assert_ok(weft_despawn(w, parent));
    assert_ok(weft_despawn(w, reused_first));
    weft_defer(w);
    weft_entity e = weft_spawn_prefab_raw(w, child, NULL, 0);
    assert_ok(weft_spawn_at(w, parent, WEFT_VALUE(weft_child_of, {e})));
    assert_ok(weft_commit(w));
    assert_false(weft_has(w, e, weft_child_of));
    assert_ok(weft_world_check(w));
}

static bool copy_edge(void *to, const void *from, void *live) {
    memcpy(to, from, sizeof(weft_entity));
    return ++*(int *)live;
}

static void drop_edge(UNUSED void *value, void *live) { --*(int *)live; }

TEST(given_edge_takes_the_place_of_one_without_a_target) {
    static weft_type holds = {.name = "Holds", .size = sizeof(weft_entity), .align = alignof(weft_entity)};
    assert_ok(weft_register_raw(w, &(weft_type_desc){&holds, WEFT_KIND_RELATIONSHIP, .sparse = true, .transient = true,
                                                     .copy = copy_edge, .drop = drop_edge, .ctx = &f->calls}));
    weft_entity held = weft_spawn_empty(w);
    weft_ids idle = weft_batch_spawn(w, &(weft_batch_desc){.count = 1, .types = {&holds}});
    weft_prefab *holder = prefab_of(w, "holder", weft_ids_at(idle, 0));
    int live = f->calls;
    weft_entity e = weft_spawn_prefab(w, holder, weft_make_value(&holds, &held));
    assert_non_null(weft_get_edge_raw(w, e, &holds, held));
    assert_ok(weft_despawn(w, e));
    assert_int_equal(f->calls, live);
}

TEST(given_parent_that_dies_first_takes_the_tree_with_it) {
    weft_prefab *tank = tank_prefab(w);
    weft_entity parent = weft_spawn_empty(w);
    weft_defer(w);
    assert_ok(weft_despawn(w, parent));
    assert_non_null(weft_spawn_prefab(w, tank, WEFT_VALUE(weft_child_of, {parent}), WEFT_VALUE(Tracked, {.value = 1})));
    assert_ok(weft_commit(w));
    assert_int_equal(weft_world_stats(w).entities, 0);
    assert_live(f, 1);
}

TEST(despawn_tree_reaches_a_staged_root_by_the_prefabs_own_parent) {
    weft_entity parent = weft_spawn_empty(w);
    weft_prefab *child = prefab_of(w, "child", named_child(w, parent, "child"));
    weft_defer(w);
    weft_entity e = weft_spawn_prefab_raw(w, child, NULL, 0);
    assert_ok(weft_despawn_tree(w, parent));
    assert_true(weft_is_despawning(w, e));
    assert_ok(weft_commit(w));
}

TEST(given_value_brings_its_needs_and_keeps_the_prefabs) {
    weft_type mark = {.name = "Mark"}, runner = {.name = "Runner"};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &mark, .sparse = true}));
    assert_ok(weft_register_raw(
        w, &(weft_type_desc){.type = &runner, .needs = {WEFT_TYPE(Health), WEFT_TYPE(Velocity), &mark}}));
    weft_prefab *weak = prefab_of(w, "weak", weft_spawn(w, WEFT_VALUE(Health, {3})));
    weft_entity e = weft_spawn_prefab(w, weak, WEFT_VALUE(Velocity, {4, 0}), weft_make_value(&runner, NULL));
    assert_int_equal(FIELD(w, e, Health, points), 3);
    assert_exactly(FIELD(w, e, Velocity, x), 4);
    assert_true(weft_has_raw(w, e, &mark));
}

static void spawn_tank_prefab(weft_world *w, UNUSED fixture *f) {
    assert_non_null(weft_spawn_prefab_raw(w, weft_prefab_find(w, "tank"), NULL, 0));
}

PATH_TEST(each_entity_gets_its_event_and_the_top_states_tag) {
    tank_prefab(w);
    on_path(f, no_calls);
    const weft_type *tag = weft_state_create(w, &(weft_state_desc){.name = "battle"});
    assert_ok(weft_state_push(w, "battle"));
    int added = 0;
    QUERY(w, .include = {tag}, .on_added = count_rows, .ctx = &added);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = count_events, .ctx = &f->calls);
    assert_ok(on_path(f, spawn_tank_prefab));
    assert_int_equal(f->calls, 4);
    assert_int_equal(added, 4);
}

TEST(prefab_leaves_out_keys_and_what_states_gave) {
    const weft_type *tag = weft_state_create(
        w, &(weft_state_desc){.name = "play", .on_blur = WEFT_STATE_PAUSE, .on_focus = WEFT_STATE_RESTORE});
    weft_state_create(w, &(weft_state_desc){.name = "menu"});
    assert_ok(weft_state_push(w, "play"));
    weft_entity e = weft_spawn(w, WEFT_VALUE(weft_key, {"hero"}), WEFT_DEFAULT(Enemy));
    assert_ok(weft_state_push(w, "menu"));
    assert_true(weft_has(w, e, weft_paused));
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    weft_prefab *prefabs[] = {weft_prefab_from_entity(w, "a", e), weft_prefab_from_save(w, "b", save.data, save.size)};
    weft_bytes_free(w, &save);
    for (size_t i = 0; i < COUNT_OF(prefabs); i++) {
        weft_entity copy = weft_spawn_prefab_raw(w, prefabs[i], NULL, 0);
        assert_false(weft_has_raw(w, copy, tag));
        assert_ptr_equal(weft_archetype_of(w, copy), weft_archetype_of(w, weft_spawn(w, WEFT_DEFAULT(Enemy))));
    }
}

TEST(replacing_keeps_the_handle_and_staged_spawns_keep_the_old) {
    weft_prefab *unit = prefab_of(w, "unit", weft_spawn(w, WEFT_VALUE(Tracked, {.value = 1})));
    weft_entity model = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 2}));
    weft_defer(w);
    weft_entity before = weft_spawn_prefab_raw(w, unit, NULL, 0);
    assert_ptr_equal(weft_prefab_from_entity(w, "unit", model), unit);
    weft_entity after = weft_spawn_prefab_raw(w, unit, NULL, 0);
    assert_ok(weft_commit(w));
    assert_int_equal(FIELD(w, before, Tracked, value), 1);
    assert_int_equal(FIELD(w, after, Tracked, value), 2);
    assert_live(f, 4);
}

TEST(prefab_has_its_own_copy_of_a_string_that_was_written_in_place) {
    char text[] = "mine";
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Label));
    weft_get_mut(w, e, Label)->text = text;
    weft_prefab *prefab = prefab_of(w, "label", e);
    text[0] = 'x';
    assert_ok(weft_compact(w, NULL, NULL));
    assert_string_equal(FIELD(w, weft_spawn_prefab_raw(w, prefab, NULL, 0), Label, text), "mine");
}

static void despawn_at_once(weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    fixture *f = ctx;
    if (!f->calls--) assert_ok(weft_despawn(w, ((const weft_on_spawn *)event)->entity));
}

static void spawn_tank_with_owned(weft_world *w, fixture *f) {
    Owned owned = owned_make(&f->ledger, 1);
    weft_spawn_prefab(w, weft_prefab_find(w, "tank"), WEFT_REF(Owned, &owned));
}

PATH_TEST(observer_may_despawn_any_part_as_it_hears_of_it) {
    static const uint32_t left[] = {0, 3, 2, 3};
    tank_prefab(w);
    on_path(f, no_calls);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = despawn_at_once, .ctx = f);
    for (int part = 0; part < 4; part++) {
        uint32_t before = weft_world_stats(w).entities;
        f->calls = part;
        assert_ok(on_path(f, spawn_tank_with_owned));
        assert_int_equal(weft_world_stats(w).entities - before, left[part]);
    }
}

static void despawn_other(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *other) {
    assert_ok(weft_despawn(w, *(weft_entity *)other));
}

TEST(calls_on_a_root_that_is_called_off_pass_quietly_though_its_parent_died) {
    weft_prefab *tank = tank_prefab(w);
    weft_entity parent = weft_spawn_empty(w);
    weft_defer(w);
    assert_ok(weft_despawn(w, parent));
    weft_entity hull = weft_spawn_prefab(w, tank, WEFT_VALUE(weft_child_of, {parent}));
    assert_ok(weft_set(w, hull, Position, {1, 2}));
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = despawn_other, .ctx = &hull);
    assert_ok(weft_commit(w));
    assert_int_equal(weft_world_stats(w).entities, 0);
}

TEST(staged_spawn_that_fails_has_its_despawn_event_without_memory) {
    weft_prefab *empty = weft_prefab_from_entity(w, "empty", weft_spawn_empty(w));
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = count_events, .ctx = &f->calls);
    weft_defer(w);
    assert_non_null(weft_spawn_prefab(w, empty, WEFT_DEFAULT(Health)));
    heap_fail_after(&f->heap, 0, true);
    assert_refused(f, weft_commit(w), WEFT_ERROR_MEMORY, "weft_spawn_prefab", "memory");
    heap_recover(&f->heap);
    assert_int_equal(f->calls, 1);
}

TEST(spawn_that_fails_spawns_nothing_and_takes_no_value) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = 6});
    weft_prefab *tank = tank_prefab(w);
    weft_spawn(w, WEFT_VALUE(weft_key, {"taken"}));
    Owned owned = owned_make(&f->ledger, 1);
    const char *call = "weft_spawn_prefab";
    assert_nothing(f, weft_spawn_prefab(w, tank, WEFT_REF(Owned, &owned), WEFT_VALUE(weft_key, {"taken"})),
                   WEFT_ERROR_CONFLICT, call, "taken");
    f->ledger.fail_copy_at = f->ledger.copies + 1;
    assert_nothing(f, weft_spawn_prefab(w, tank, WEFT_REF(Owned, &owned)), WEFT_ERROR_MEMORY, call, "Tracked");
    assert_nothing(f, weft_spawn_prefab(w, tank, WEFT_VALUE(Likes, {99, 1})), WEFT_ERROR_DEAD_ENTITY, call, "Likes");
    assert_int_equal(weft_world_stats(w).entities, 1);
    assert_non_null(weft_spawn_prefab(w, tank, WEFT_REF(Owned, &owned)));
    assert_nothing(f, weft_spawn_prefab_raw(w, tank, NULL, 0), WEFT_ERROR_LIMIT, call, "max_entities");
    assert_nothing(f, weft_spawn_prefab_raw(w, NULL, NULL, 0), WEFT_ERROR_ARGUMENT, call, "NULL");
    weft_world *other = weft_world_create(&(weft_world_desc){.on_error = error_log_handler(&f->log)});
    assert_nothing(f, weft_spawn_prefab_raw(other, tank, NULL, 0), WEFT_ERROR_ARGUMENT, call, "another world");
    weft_world_destroy(other);
}

static void refuse_save_of_world(fixture *f, weft_result code, const char *subject) {
    weft_bytes save;
    assert_ok(weft_save_memory(f->w, &save, NULL));
    assert_nothing(f, weft_prefab_from_save(f->w, "unit", save.data, save.size), code, "weft_prefab_from_save",
                   subject);
    weft_bytes_free(f->w, &save);
}

TEST(making_that_fails_leaves_the_prefab_as_it_was) {
    const char *call = "weft_prefab_from_entity";
    weft_prefab *unit = prefab_of(w, "unit", weft_spawn(w, WEFT_VALUE(Health, {1})));
    refuse_save_of_world(f, WEFT_ERROR_FORMAT, "no entity");
    Owned owned = owned_make(&f->ledger, 1);
    weft_entity root = weft_spawn(w, WEFT_VALUE(Tracked, {.value = 1})), other = weft_spawn(w, WEFT_REF(Owned, &owned));
    refuse_save_of_world(f, WEFT_ERROR_FORMAT, "both have no parent");
    assert_ok(weft_set(w, other, weft_child_of, {root}));
    assert_nothing(f, weft_prefab_from_entity(w, "unit", root), WEFT_ERROR_ARGUMENT, call, "Owned");
    assert_nothing(f, weft_prefab_from_entity(w, "new", dead_entity(w)), WEFT_ERROR_DEAD_ENTITY, call, "");
    assert_nothing(f, weft_prefab_from_entity(w, "", root), WEFT_ERROR_ARGUMENT, call, "name");
    assert_nothing(f, weft_prefab_from_save(w, "unit", "text", 4), WEFT_ERROR_FORMAT, "weft_prefab_from_save",
                   "prefab \"unit\"");
    assert_true(!weft_prefab_find(w, "new") && !weft_prefab_at(w, 1));
    assert_int_equal(FIELD(w, weft_spawn_prefab_raw(w, unit, NULL, 0), Health, points), 1);
}

static void spawn_with_the_roots_aim(weft_world *w, UNUSED fixture *f) {
    const weft_prefab *turret = weft_prefab_find(w, "turret");
    for (int i = 0; i < 3; i++) {
        Aim aim = *weft_prefab_get(turret, Aim);
        assert_non_null(weft_spawn_prefab(w, turret, WEFT_REF(Aim, &aim)));
    }
}

/* The later spawns are served by the cache. */
PATH_TEST(value_that_is_taken_from_the_root_and_given_back_follows_the_copy) {
    weft_entity root = weft_spawn(w, WEFT_VALUE(Health, {30}));
    assert_ok(weft_set(w, root, Aim, {named_child(w, root, "barrel")}));
    const weft_prefab *turret = prefab_of(w, "turret", root);
    assert_int_equal(weft_prefab_get(turret, Health)->points, 30);
    assert_true(!weft_prefab_get(turret, Position) && !weft_prefab_get(NULL, Health));
    assert_ok(on_path(f, spawn_with_the_roots_aim));
    assert_int_equal(weft_query_count(QUERY_OF(w, Aim)), 3);
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Aim)}})
        WEFT_ROWS(i, span)
            assert_int_equal(FIELD(w, weft_column(span, Aim)[i].at, weft_child_of, target), span->entities[i]);
    assert_ok(register_buffers(w));
    assert_nothing(f, weft_prefab_get(turret, Step), WEFT_ERROR_ARGUMENT, "weft_prefab_get", "is a buffer");
    assert_nothing(f, weft_prefab_get(turret, Likes), WEFT_ERROR_ARGUMENT, "weft_prefab_get", "Likes");
}

TEST(prefab_that_could_never_be_spawned_is_refused) {
    weft_type knows = {.name = "Knows"};
    assert_ok(weft_register_raw(w, &(weft_type_desc){&knows, WEFT_KIND_RELATIONSHIP, .sparse = true}));
    weft_entity root = weft_spawn_empty(w);
    for (int i = 0; i <= WEFT_MAX_ENTITY_TYPES; i++) {
        weft_entity child = named_child(w, root, "friend");
        assert_ok(weft_set_raw(w, root, &knows, &child));
    }
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    weft_world *other = weft_world_create(&(weft_world_desc){.on_error = error_log_handler(&f->log)});
    assert_ok(weft_register_raw(other, &(weft_type_desc){&knows, .kind = WEFT_KIND_RELATIONSHIP}));
    assert_nothing(f, weft_prefab_from_save(other, "host", save.data, save.size), WEFT_ERROR_LIMIT,
                   "weft_prefab_from_save", "the root has more than 255 types");
    weft_world_destroy(other);
    weft_bytes_free(w, &save);
}

TEST(prefab_has_a_limit_of_entities) {
    weft_entity root = weft_spawn_empty(w), last = root;
    for (uint32_t i = 1; i < WEFT_MAX_PREFAB_ENTITIES; i++)
        last = weft_spawn(w, WEFT_VALUE(weft_child_of, {i % 2 ? last : root}));
    assert_non_null(weft_prefab_from_entity(w, "unit", root));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {root}));
    assert_nothing(f, weft_prefab_from_entity(w, "unit", root), WEFT_ERROR_LIMIT, "weft_prefab_from_entity", "65536");
    refuse_save_of_world(f, WEFT_ERROR_LIMIT, "65536");
}

/* A tree that needs no hook and has no dense edge, so that its spawns after the first can take the shortcut. */
static weft_prefab *plain_prefab(weft_world *w, const weft_type *watching, const weft_type *runner) {
    assert_ok(register_buffers(w));
    assert_ok(
        weft_register_raw(w, &(weft_type_desc){watching, .fields = {WEFT_FIELD(Aim, at, "entity")}, .sparse = true}));
    assert_ok(weft_register_raw(
        w, &(weft_type_desc){runner, .needs = {WEFT_TYPE(Health), WEFT_TYPE(Shield), WEFT_TYPE(Step)}}));
    weft_entity root = weft_spawn(w, WEFT_VALUE(Position, {1, 2}), WEFT_VALUE(Burning, {3}));
    weft_entity a = named_child(w, root, "a"), b = named_child(w, root, "b"), c = named_child(w, a, "c");
    assert_ok(weft_set_enabled(w, root, Burning, false));
    assert_ok(weft_set(w, root, Aim, {c}));
    assert_ok(weft_set_raw(w, c, watching, &(Aim){b}));
    assert_ok(weft_buffer_set(w, c, Cargo, (Cargo[]){{root, "x", 1}, {99, "y", 2}}, 2));
    return prefab_of(w, "plain", root);
}

TEST(spawns_come_out_alike_whether_or_not_anyone_listens) {
    weft_type watching = {.name = "Watching", .size = sizeof(Aim)}, runner = {.name = "Runner"};
    uint64_t hashes[2];
    for (int listens = 0; listens < 2; listens++) {
        w = fixture_reopen(f, NULL);
        const weft_prefab *plain = plain_prefab(w, &watching, &runner);
        if (listens) OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = count_events, .ctx = &f->calls);
        weft_state_create(w, &(weft_state_desc){.name = "late"});
        weft_entity last = weft_spawn_empty(w), doomed = weft_spawn_empty(w);
        for (uint32_t i = 0; i < 400; i++) {
            weft_value values[] = {WEFT_VALUE(Position, {(float)i, 0}), WEFT_VALUE(Burning, {9}),
                                   WEFT_VALUE(weft_child_of, {i % 7 ? last : doomed}), weft_make_value(&runner, NULL)};
            if (i % 3 == 0) weft_defer(w);
            if (i % 21 == 0) assert_ok(weft_despawn(w, doomed));
            weft_entity root = weft_spawn_prefab_raw(w, plain, values, i / 20 % 5);
            if (i % 7) last = root;
            if (i % 3 == 0) assert_ok(weft_commit(w));
            if (i % 21 == 0) doomed = weft_spawn_empty(w);
            if (i % 90 == 0) assert_ok(weft_compact(w, NULL, NULL));
            if (i == 250) assert_ok(weft_state_push(w, "late"));
        }
        hashes[listens] = hash_of(w);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

/* ---- Sources ---- */

/* The source names a base, whose Health it doubles. */
static weft_result read_doubled(weft_world *w, const weft_prefab_source *source, weft_prefab_draft *draft) {
    const weft_prefab *base = weft_prefab_find(w, source->data);
    weft_scratch scratch = {0};
    weft_prefab_content content;
    weft_result result = weft_prefab_export(w, &scratch, base, &content);
    if (!result && !content.document->tables->column_count)
        result = weft_world_report(w, WEFT_ERROR_MISSING, WEFT_NONE, "read_doubled: the base is bare; give it Health");
    if (!result) {
        *(unsigned char *)(uintptr_t)content.document->tables->columns->values *= 2;
        result =
            weft_prefab_draft_fill(draft, &(weft_prefab_content){content.document, .bases = &base, .base_count = 1});
    }
    weft_scratch_free(w, &scratch);
    return result;
}

static weft_prefab *doubled(weft_world *w, const char *name, const char *base) {
    return weft_prefab_from_source(
        w, name, &(weft_prefab_source){"doubled", read_doubled, base, strlen(base) + 1, .origin = name});
}

static int32_t health_of(weft_world *w, const char *name) {
    return FIELD(w, weft_spawn_prefab_raw(w, weft_prefab_find(w, name), NULL, 0), Health, points);
}

TEST(variants_follow_their_bases_all_or_none) {
    prefab_of(w, "c", weft_spawn_empty(w));
    prefab_of(w, "a", weft_spawn(w, WEFT_VALUE(Health, {1})));
    assert_true(doubled(w, "b", "a") && doubled(w, "c", "b"));
    assert_int_equal(health_of(w, "c"), 4);
    prefab_of(w, "a", weft_spawn(w, WEFT_VALUE(Health, {5})));
    assert_int_equal(health_of(w, "c"), 20);

    assert_nothing(f, weft_prefab_from_entity(w, "a", weft_spawn_empty(w)), WEFT_ERROR_MISSING, "read_doubled",
                   "\"a\" was not replaced");
    assert_nothing(f, doubled(w, "a", "c"), WEFT_ERROR_CONFLICT, "weft_prefab_from_source", "made from itself");
    assert_nothing(f, doubled(w, "a", "a"), WEFT_ERROR_CONFLICT, "weft_prefab_from_source", "made from itself");
    assert_true(health_of(w, "a") == 5 && health_of(w, "b") == 10 && health_of(w, "c") == 20);

    prefab_of(w, "b", weft_spawn(w, WEFT_VALUE(Health, {3})));
    prefab_of(w, "a", weft_spawn_empty(w));
    assert_int_equal(health_of(w, "c"), 6);
}

static weft_result read_nothing(weft_world *w, const weft_prefab_source *source, UNUSED weft_prefab_draft *draft) {
    return source->size && !weft_prefab_from_entity(w, "inner", 1) ? WEFT_ERROR_STATE : WEFT_OK;
}

TEST(reader_must_fill_its_draft_and_make_no_other) {
    weft_prefab_source source = {"nothing", read_nothing, .data = "x"};
    assert_nothing(f, weft_prefab_from_source(w, "a", &source), WEFT_ERROR_ARGUMENT, "weft_prefab_from_source",
                   "no content");
    source.size = 1;
    assert_nothing(f, weft_prefab_from_source(w, "a", &source), WEFT_ERROR_STATE, "weft_prefab_from_entity",
                   "being read");
    assert_nothing(f, weft_prefab_from_source(w, "a", NULL), WEFT_ERROR_ARGUMENT, "weft_prefab_from_source", "NULL");
}

TEST(export_is_a_save_of_the_tree_with_its_names_as_labels) {
    assert_ok(register_buffers(w));
    weft_entity outside = weft_spawn_empty(w), hull = spawn_tank(w);
    assert_ok(weft_set(w, hull, Follows, {outside, 1}));
    weft_scratch scratch = {0};
    weft_prefab_content content;
    weft_bytes save;
    assert_ok(weft_prefab_export(w, &scratch, prefab_of(w, "tank", hull), &content));
    assert_true(content.document->slot_count == 5 && !content.labels[1]);
    assert_string_equal(content.labels[4], "barrel");
    assert_ok(weft_document_encode(w, content.document, &save));
    weft_scratch_free(w, &scratch);
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    weft_bytes_free(w, &save);
    assert_tank(f, 1);
    assert_false(weft_has(w, 1, Follows));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
