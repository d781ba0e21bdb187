/* Making prefabs from JSON: what is refused, reading a file again, and memory. */
#include "tanks.h"

enum { MIB = 1 << 20 };

static const char heavy_text[] = TANK("'parts': {'gun': {'components': {'Gun': {'damage': 9}}}}");

static weft_prefab *try_file(weft_world *w, const char *name, const char *path, const char *text) {
    weft_bytes json = double_quoted(text);
    assert_ok(weft_file_write(w, path, json.data, json.size));
    weft_prefab *prefab = weft_json_prefab_file(w, name, path);
    assert_int_equal(remove(path), 0);
    return prefab;
}

#define SMALL_TANK(label, range)                                                                                   \
    "{'entities': [{'id': 'hull'}, {'id': '" label                                                                 \
    "', 'components': {'weft_name': {'text': 'gun'}, 'weft_child_of': {'target': 'hull'}, 'Gun': {'range': " range \
    "}}}]}"

static Gun gun_of(weft_world *w, const char *prefab) {
    weft_entity root = spawn_named(w, prefab);
    Gun gun = *weft_get(w, part_of(w, root, "gun"), Gun);
    assert_ok(weft_despawn(w, root));
    return gun;
}

TEST(variants_follow_an_edited_file_from_their_kept_texts) {
    weft_prefab *tank = add_tank(w), *heavy = try_file(w, "heavy", "heavy.json", heavy_text);
    make_prefab(w, "pair",
                "{'entities': [{'id': 1}, {'prefab': 'heavy', 'components': {'weft_child_of': {'target': 1}}}]}");
    assert_ptr_equal(try_file(w, "tank", "tank.json", SMALL_TANK("gun", "77")), tank);
    assert_ptr_equal(weft_prefab_find(w, "heavy"), heavy);
    Gun gun = gun_of(w, "pair");
    assert_true(gun.damage == 9 && gun.range == 77);
    assert_tree(w, spawn_named(w, "pair"), "?(?(gun))");
}

static void spawn_around_an_edit(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    WEFT_EACH(span, f->query) {
        f->a = spawn_named(w, "heavy");
        assert_non_null(try_file(w, "tank", "tank.json", SMALL_TANK("gun", "77")));
        f->b = spawn_named(w, "heavy");
    }
}

TEST(system_may_read_a_file_again_between_two_spawns) {
    add_tank(w);
    make_prefab(w, "heavy", heavy_text);
    weft_entity earlier = spawn_named(w, "heavy");
    weft_spawn(w, WEFT_DEFAULT(Frozen));
    f->query = QUERY_OF(w, Frozen);
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = spawn_around_an_edit, .ctx = f);
    assert_ok(weft_update(w, 0));
    assert_int_equal(FIELD(w, part_of(w, earlier, "gun"), Gun, range), 40);
    assert_int_equal(FIELD(w, part_of(w, f->a, "gun"), Gun, range), 40);
    assert_int_equal(FIELD(w, part_of(w, f->b, "gun"), Gun, range), 77);
    assert_int_equal(FIELD(w, part_of(w, f->b, "gun"), Gun, damage), 9);
}

TEST(files_as_windows_saves_them_are_read_or_explained) {
    add_tank(w);
    assert_non_null(try_file(w, "heavy", "heavy.json",
                             "\xEF\xBB\xBF{'entities': [\r\n\t{'prefab': 'tank',\r\n"
                             "\t'parts': {'gun': {'components': {'Gun': {'damage': 9.0}}}}}\r\n]}\r\n"));
    assert_non_null(try_file(w, "tank", "tank.json", "\xEF\xBB\xBF" SMALL_TANK("gun", "77") "\r\n"));
    assert_true(gun_of(w, "heavy").damage == 9 && gun_of(w, "heavy").range == 77);
    assert_nothing(f, try_file(w, "tank", "tank.json", "\xFF\xFE{"), WEFT_ERROR_FORMAT, "weft_json_prefab_file",
                   "tank.json: the text seems to be UTF-16");
    assert_nothing(f, try_file(w, "tank", "tank.json", "{'entities': [\r\n{'id': 'caf\xE9'}]}"), WEFT_ERROR_FORMAT,
                   "weft_json_prefab_file", "tank.json: line 2, column 12: these bytes are not UTF-8");
}

TEST(broken_edit_leaves_every_prefab_as_it_was) {
    add_tank(w);
    assert_non_null(try_file(w, "heavy", "heavy.json", heavy_text));
    assert_nothing(f, try_file(w, "tank", "tank.json", SMALL_TANK("gun", "77,")), WEFT_ERROR_FORMAT,
                   "weft_json_prefab_file", "tank.json: line 1, column");
    assert_nothing(f, try_file(w, "tank", "tank.json", SMALL_TANK("cannon", "77")), WEFT_ERROR_FORMAT,
                   "weft_json_prefab_file",
                   "heavy.json: entities[0]: prefab \"tank\" has no part \"gun\"; use one of: cannon");
    assert_nothing(f, try_file(w, "tank", "tank.json", ""), WEFT_ERROR_FORMAT, "weft_json_prefab_file",
                   "tank.json: the text is empty");
    assert_nothing(f, weft_json_prefab_file(w, "tank", "tank.json"), WEFT_ERROR_IO, "weft_json_prefab_file",
                   "tank.json");
    assert_true(gun_of(w, "tank").range == 40 && gun_of(w, "heavy").range == 40);
    assert_non_null(try_file(w, "tank", "tank.json", SMALL_TANK("gun", "77")));
    assert_int_equal(gun_of(w, "heavy").range, 77);
}

static void write_heavy(weft_world *w, const char *text) {
    weft_bytes json = double_quoted(text);
    assert_ok(weft_file_write(w, "heavy.json", json.data, json.size));
}

TEST(variant_whose_kept_text_no_longer_fits_is_read_from_its_file) {
    const char *call = "weft_json_prefab_file";
    add_tank(w);
    assert_non_null(try_file(w, "heavy", "heavy.json", heavy_text));
    write_heavy(w, TANK("'parts': {'canon': {}}"));
    assert_nothing(f, try_file(w, "tank", "tank.json", SMALL_TANK("cannon", "77")), WEFT_ERROR_FORMAT, call,
                   "no part \"canon\"");
    assert_nothing(f, try_file(w, "tank", "heavy.json", SMALL_TANK("cannon", "77")), WEFT_ERROR_FORMAT, call,
                   "edit that one's file");
    assert_nothing(f, weft_prefab_from_entity(w, "", 1), WEFT_ERROR_ARGUMENT, "weft_prefab_from_entity", "");

    write_heavy(w, TANK("'parts': {'cannon': {'components': {'Gun': {'damage': 11}}}}"));
    assert_non_null(try_file(w, "tank", "tank.json", SMALL_TANK("gun", "66")));
    assert_int_equal(gun_of(w, "heavy").damage, 9);
    assert_non_null(try_file(w, "tank", "tank.json", SMALL_TANK("cannon", "77")));
    assert_int_equal(weft_last_error(w)->code, WEFT_ERROR_ARGUMENT);
    assert_int_equal(remove("heavy.json"), 0);
    assert_non_null(try_file(w, "tank", "tank.json", SMALL_TANK("cannon", "88")));
    assert_true(gun_of(w, "heavy").damage == 11 && gun_of(w, "heavy").range == 88);
}

TEST(prefab_cannot_be_its_own_base) {
    add_tank(w);
    make_prefab(w, "heavy", heavy_text);
    assert_nothing(f, try_file(w, "tank", "tank.json", "{'entities': [{'id': 'a', 'prefab': 'heavy'}]}"),
                   WEFT_ERROR_CONFLICT, "weft_json_prefab_file", "tank.json: entity \"a\": ");
    assert_nothing(f, try_prefab(w, "tank", heavy_text), WEFT_ERROR_CONFLICT, "weft_json_prefab_memory",
                   "its own base");
    assert_bad_prefab(f, "{'entities': [{'prefab': 'bad'}]}", WEFT_ERROR_CONFLICT, "entities[0]: ");
    assert_int_equal(gun_of(w, "tank").damage, 5);
}

TEST(mistakes_name_the_entity_and_the_way_out) {
    static const char *const cases[][2] = {
        {"{'entities': []}", "there is no entity"},
        {"{'entities': [{'id': 'a', 'prefab': 'tank'}, {'prefab': 'tank'}]}",
         "entities[1]: it has no parent, nor has entity \"a\""},
        {"{'entities': [{'id': 4, 'components': {'weft_child_of': {'target': 4}}}]}",
         "entity 4: it has a parent, as has every entity"},
        {TANK("'id': 't', 'parts': {'gun': {'components': {'weft_child_of': null}}}"),
         "entity \"t\" and entity \"t\", part \"gun\" both have no parent"},
        {TANK("'parts': {'gun': {'components': {'weft_child_of': {'target': 'barrel'}}}}"), "entities[0], part \""},
        {TANK("'components': {'Tracked': {'bytes': 'x'}}"), "entities[0], Tracked: the load hook"},
        {TANK("'parts': {'gnu': {}}"),
         "entities[0]: prefab \"tank\" has no part \"gnu\"; use one of: barrel, gun, hatch"},
        {TANK("'parts': {'hull': null}"), "\"hull\" is the root of prefab \"tank\""},
        {TANK("'parts': {'gun': {'components': {'Gun': {'damgae': 1}}}}"),
         "part \"gun\", Gun.damgae: there is no such field"},
        {TANK("'parts': {'gun': {'Gun': {}}}"),
         "part \"gun\": the key \"Gun\" is unknown; use one of: components, enabled"},
        {TANK("'parts': {'gun': false}"), "the part is a boolean"},
        {TANK("'parts': {'gun': {'components': []}}"), "\"components\" is a list"},
        {TANK("'parts': {'gun': {'enabled': true}}"), "\"enabled\" is a boolean"},
        {TANK("'parts': ['gun']"), "\"parts\" is a list"},
        {TANK("'components': {'Score': {}}"), "move it to \"resources\""},
        {"{'entities': [{'prefab': 3}]}", "\"prefab\" is a number"},
        {"{'entities': [{'parts': {}}]}", "it has \"parts\" and no \"prefab\""},
        {"{'entities': [{'prefab': 'bare', 'parts': {'a': {}}}]}", "give its parts an \"id\""}};
    add_tank(w);
    make_prefab(w, "bare", "{'entities': [{}]}");
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_bad_prefab(f, cases[i][0], WEFT_ERROR_FORMAT, cases[i][1]);
    assert_bad_prefab(f, "{'entities': [{'id': 'a', 'prefab': 'tnak'}]}", WEFT_ERROR_MISSING,
                      "entity \"a\": the world has no prefab \"tnak\"");
    assert_bad_prefab(f, TANK("'parts': {'gun': {'components': {'Gnu': {}}}}"), WEFT_ERROR_MISSING,
                      "part \"gun\", Gnu: the type is unknown");
}

TEST(scene_with_a_missing_prefab_changes_nothing) {
    weft_spawn(w, WEFT_DEFAULT(Health));
    uint64_t hash = hash_of(w);
    assert_refused(f, load_text(w, TANK("'id': 5"), &(weft_load_desc){.skip_unknown = true}), WEFT_ERROR_MISSING,
                   "weft_json_load_memory", "entity 5: the world has no prefab");
    assert_int_equal(hash_of(w), hash);
}

TEST(null_arguments_are_refused) {
    assert_null(weft_json_prefab_memory(NULL, "a", "{}", 2));
    assert_null(weft_json_prefab_file(NULL, "a", "a.json"));
    assert_nothing(f, try_prefab(w, NULL, "{'entities': [{}]}"), WEFT_ERROR_ARGUMENT, "weft_json_prefab_memory",
                   "name");
    assert_nothing(f, try_file(w, NULL, "a.json", "{'entities': [{}]}"), WEFT_ERROR_ARGUMENT, "weft_json_prefab_file",
                   "name");
    assert_nothing(f, weft_json_prefab_memory(w, "a", NULL, 2), WEFT_ERROR_ARGUMENT, "weft_json_prefab_memory", "NULL");
    assert_nothing(f, weft_json_prefab_file(w, "a", NULL), WEFT_ERROR_ARGUMENT, "weft_json_prefab_file", "NULL");
}

TEST(prefab_ignores_the_sections_that_instantiate_does) {
    weft_resource_set(w, Score, {5});
    weft_entity e = spawn_text(
        w, "{'resources': {'Score': {'points': 1}}, 'blobs': {'a': 'b'}, 'allocator': {'slots': 90, 'free': [3]},"
           " 'entities': [{'id': 40, 'components': {'weft_key': {'text': 'k'}}}]}");
    assert_true(e == 1 && !weft_has(w, e, weft_key));
    assert_int_equal(weft_resource(w, Score)->points, 5);
}

#define FOLLOWER(name)                                                     \
    "{'id': '" name "', 'components': {'weft_name': {'text': '" name "'}," \
    " 'weft_child_of': {'target': 'r'}, 'Follows': {'target': 'r'}}}"

TEST(prefab_links_other_edges_in_the_order_of_its_tree) {
    weft_entity root = spawn_text(w, "{'link_order': {'weft_child_of': {'r': ['b']}, 'Follows': {'r': ['a', 'b']}},"
                                     " 'entities': [{'id': 'r'}, " FOLLOWER("a") ", " FOLLOWER("b") "]}");
    assert_tree(w, root, "?(b a)");
    assert_sources(w, root, Follows, part_of(w, root, "b"), part_of(w, root, "a"));
}

TEST(saved_text_of_a_tree_is_a_prefab) {
    add_tank(w);
    spawn_named(w, "tank");
    weft_bytes text = assert_round_trip(w, SAVE(w, 0));
    assert_non_null(weft_json_prefab_memory(w, "copy", text.data, text.size));
    assert_tree(w, spawn_named(w, "copy"), "hull(gun(barrel) hatch)");
}

/* A root with so many children, each of which is a use of `base` unless that is NULL. */
static const char *root_with(size_t count, const char *base) {
    const char *use = base ? repeated(", {'prefab': '", base, 1, "', ") : ", {";
    return repeated("{'entities': [{'id': 'r'}",
                    repeated(use, "'components': {'weft_child_of': {'target': 'r'}}}", 1, ""), count, "]}");
}

TEST(prefab_has_a_limit_on_its_entities) {
    make_prefab(w, "row", root_with(254, NULL));
    make_prefab(w, "full", root_with(257, "row"));
    make_prefab(w, "variant", "{'entities': [{'prefab': 'full'}]}");
    assert_bad_prefab(f, root_with(258, "row"), WEFT_ERROR_LIMIT,
                      "entities[257]: this takes the prefab past its limit of 65536");
    assert_bad_prefab(f, root_with(WEFT_MAX_PREFAB_ENTITIES, NULL), WEFT_ERROR_LIMIT, "entities[65536]: ");
}

TEST(edit_that_takes_a_variant_past_the_limit_is_refused) {
    make_prefab(w, "row", root_with(2, NULL));
    assert_non_null(try_file(w, "grid", "grid.json", root_with(300, "row")));
    assert_nothing(f, try_file(w, "row", "row.json", root_with(300, NULL)), WEFT_ERROR_LIMIT, "weft_json_prefab_file",
                   "grid.json: entities[218]: this takes the prefab past its limit");
    spawn_named(w, "grid");
    assert_int_equal(weft_world_stats(w).entities, 1 + 300 * 3);
}

TEST(small_text_cannot_use_large_prefabs_without_end) {
    const weft_type *page = DEFINE(w, "Page", .fields = {{"a", .type = "char[1024]"}}, .buffer = true);
    weft_entity book = weft_spawn(w, weft_make_value(page, NULL));
    assert_ok(weft_buffer_resize_raw(w, book, page, 1024));
    assert_non_null(weft_prefab_from_entity(w, "book", book));
    make_prefab(w, "word", repeated("{'entities': [{'components': {'Label': {'text': '", "x", MIB, "'}}}]}"));
    make_prefab(w, "row", root_with(1000, NULL));
    make_prefab(w, "named",
                repeated("{'entities': [{'id': 1}, {'components': {'weft_child_of': {'target': 1}}, 'id': '", "x", MIB,
                         "'}]}"));
    static const char *const bases[] = {"book", "word", "row", "named"};
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        const char *text = root_with(1000, bases[i]);
        size_t before = f->heap.peak_bytes = f->heap.bytes;
        assert_refused(f, load_text(w, text, NULL), WEFT_ERROR_LIMIT, "weft_json_load_memory",
                       "use fewer or smaller prefabs");
        assert_bad_prefab(f, text, WEFT_ERROR_LIMIT, "would expand past the limit");
        assert_in_range(f->heap.peak_bytes - before, 0, 4 * MIB);
    }
}

TEST(high_id_in_a_prefab_cannot_take_much_memory) {
    size_t before = f->heap.peak_bytes = f->heap.bytes;
    make_prefab(w, "numbered", "{'entities': [{'id': 4194303}]}");
    assert_in_range(f->heap.peak_bytes - before, 0, 2 * MIB);
    if (sizeof(void *) < 8) return;
    assert_bad_prefab(f, "{'entities': [{'id': 'a'}], 'allocator': {'slots': 4194304}}", WEFT_ERROR_LIMIT,
                      "use smaller IDs");
    assert_in_range(f->heap.peak_bytes - before, 0, 2 * MIB);
}

typedef bool attempt(weft_world *w);

/* Until `call` succeeds, the variant's gun keeps its range. */
static void fail_each_allocation(fixture *f, attempt *call) {
    int32_t range = gun_of(f->w, "heavy").range;
    for (uint64_t granted = 0;; granted++) {
        uint64_t refusals = f->heap.refusals, hash = hash_of(f->w);
        heap_fail_after(&f->heap, granted, granted % 2);
        bool succeeded = call(f->w);
        heap_recover(&f->heap);
        assert_int_equal(f->log.count, !succeeded);
        if (succeeded) {
            assert_true(granted > 0);
            return;
        }
        assert_true(f->heap.refusals != refusals && f->log.errors[0].code == WEFT_ERROR_MEMORY);
        f->log.count = 0;
        assert_int_equal(hash_of(f->w), hash);
        assert_null(weft_prefab_find(f->w, "new"));
        assert_int_equal(gun_of(f->w, "heavy").range, range);
    }
}

static const char busy_text[] =
    "{'entities': [{'id': 'a', 'prefab': 'heavy', 'components': {'Health': null, 'Likes': {'target': 'b/gun'}}},"
    " {'id': 'b', 'prefab': 'tank', 'components': {'weft_child_of': {'target': 'a'}},"
    "  'parts': {'hatch': null, 'gun': {'components': {'Cannon': {'power': 1}, 'Cargo': [{}, {}]}}}}]}";

static bool load_scene(weft_world *w) { return load_text(w, busy_text, NULL) == WEFT_OK; }
static bool instantiate_scene(weft_world *w) {
    return load_text(w, busy_text, &(weft_load_desc){.instantiate = true}) == WEFT_OK;
}
static bool replace_base(weft_world *w) { return weft_json_prefab_file(w, "tank", "edited.json") != NULL; }
static bool make_nested(weft_world *w) { return try_prefab(w, "new", busy_text) != NULL; }

TEST(each_failed_allocation_is_reported_once_and_changes_nothing) {
    add_tank(w);
    make_prefab(w, "heavy", heavy_text);
    fail_each_allocation(f, load_scene);
    fail_each_allocation(f, instantiate_scene);
    weft_bytes edit = double_quoted(tank_text);
    strstr(edit.data, "40")[0] = '5';
    assert_ok(weft_file_write(w, "edited.json", edit.data, edit.size));
    fail_each_allocation(f, replace_base);
    assert_int_equal(remove("edited.json"), 0);
    assert_int_equal(gun_of(w, "heavy").range, 50);
    fail_each_allocation(f, make_nested);
    assert_tree(w, spawn_named(w, "new"), "hull(gun(barrel) hatch hull(gun(barrel)))");
}

static void jump_out(UNUSED const weft_error *error, void *place) { longjmp(*(jmp_buf *)place, 1); }

static void fail_with_a_jump(weft_world *w, jmp_buf place, const char *name, const char *text) {
    weft_bytes json = double_quoted(text);
    assert_ok(weft_file_write(w, "jump.json", json.data, json.size));
    if (!setjmp(place)) {
        weft_json_prefab_file(w, name, "jump.json");
        fail_msg("accepted: %s", text);
    }
    assert_ok(weft_world_recover(w));
    assert_int_equal(remove("jump.json"), 0);
}

TEST(handler_that_jumps_out_of_a_broken_edit_leaks_nothing) {
    static const char *const edits[] = {"{",
                                        SMALL_TANK("cannon", "1"),
                                        SMALL_TANK("gun", "0.5"),
                                        "{'entities': []}",
                                        TANK("'components': {}"),
                                        ONE("'Tracked': {'bytes': 'x'}")};
    jmp_buf place;
    test_heap heap = {0};
    test_ledger ledger = {0};
    w = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&heap), .on_error = {jump_out, &place}});
    assert_ok(register_common_types(w, &ledger));
    add_tank(w);
    make_prefab(w, "heavy", heavy_text);
    for (size_t i = 0; i < COUNT_OF(edits); i++) fail_with_a_jump(w, place, "tank", edits[i]);
    assert_int_equal(gun_of(w, "heavy").range, 40);
    make_prefab(w, "tank", SMALL_TANK("gun", "77"));
    assert_int_equal(gun_of(w, "heavy").range, 77);
    weft_world_destroy(w);
    assert_true(heap.blocks == 0 && ledger.live == 0);
}
