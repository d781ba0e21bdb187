/* Each stated limit, and one past it. */
#include "support/support.h"

static const weft_type *types[WEFT_MAX_TYPES];

TEST(world_at_the_ceiling_holds_one_fewer_than_its_slots) {
    w = fixture_reopen(f, &(weft_world_desc){.max_entities = WEFT_MAX_SLOTS});
    BATCH(w, WEFT_MAX_SLOTS - 2, NULL);
    assert_int_equal(weft_spawn_empty(w), WEFT_MAX_SLOTS - 1);
    assert_nothing(f, weft_spawn_empty(w), WEFT_ERROR_LIMIT, "weft_spawn", "max_entities");
    assert_ok(weft_set(w, WEFT_MAX_SLOTS - 1, Health, {1}));
    assert_int_equal(FIELD(w, WEFT_MAX_SLOTS - 1, Health, points), 1);
    assert_ok(weft_clear_entities(w));
}

TEST(default_world_holds_two_to_the_twenty) {
    assert_nothing(f, weft_batch_spawn(w, &(weft_batch_desc){.count = (1u << 20) + 1}).count, WEFT_ERROR_LIMIT,
                   "weft_batch_spawn", "max_entities");
    assert_nothing(f, weft_batch_spawn(w, &(weft_batch_desc){.count = UINT32_MAX}).count, WEFT_ERROR_LIMIT,
                   "weft_batch_spawn", "max_entities");
    assert_ok(weft_reserve(w, 1u << 20, NULL, 0));
}

TEST(world_takes_4096_types) {
    uint32_t taken = 0;
    while (weft_type_at(w, taken)) taken++;
    register_numbered(w, "T", types, WEFT_MAX_TYPES - taken);
    assert_refused(f, weft_register_component(w, Hit), WEFT_ERROR_LIMIT, "weft_register", "Hit");
    assert_nothing(f, weft_state_create(w, &(weft_state_desc){.name = "late"}), WEFT_ERROR_LIMIT, "weft_register",
                   "late");
    assert_ok(weft_register_component(w, Frozen));
    const weft_type *last = weft_type_at(w, WEFT_MAX_TYPES - 1);
    assert_true(weft_has_raw(w, weft_spawn(w, weft_make_value(last, NULL)), last));
}

static void add_one_too_many(weft_world *w, fixture *f) {
    weft_add(w, f->a, Frozen);
    weft_set(w, f->a, Likes, {f->b, 0});
}

PATH_TEST(entity_takes_255_types) {
    enum { MOST = WEFT_MAX_ENTITY_TYPES };
    weft_value values[MOST + 1];
    int32_t numbers[MOST + 1];
    register_numbered(w, "T", types, MOST + 1);
    for (int32_t i = 0; i <= MOST; i++) {
        numbers[i] = i;
        values[i] = weft_make_value(types[i], &numbers[i]);
    }
    assert_nothing(f, weft_spawn_raw(w, values, MOST + 1), WEFT_ERROR_LIMIT, "weft_spawn", "255");
    f->a = weft_spawn_raw(w, values, MOST);
    f->b = weft_spawn_empty(w);
    on_path(f, add_one_too_many);
    assert_error(f, WEFT_ERROR_LIMIT, "weft_add", "255");
    assert_error(f, WEFT_ERROR_LIMIT, "weft_set", "255");
    assert_refused(f, weft_batch_add(QUERY(w, .name = "all"), Frozen), WEFT_ERROR_LIMIT, "weft_batch_add", "255");
    assert_false(weft_has(w, f->b, Frozen));
    weft_entity copy = weft_clone(w, f->a, false);
    for (int32_t i = 0; i < MOST; i++) {
        assert_memory_equal(checked_get(w, copy, types[i], __FILE__, __LINE__), &i, sizeof i);
        assert_ok(weft_set_raw(w, copy, types[i], &numbers[i + 1]));
        assert_memory_equal(weft_get_mut_raw(w, copy, types[i]), &numbers[i + 1], sizeof i);
    }
    WEFT_EACH(span, QUERY(w, .include = {types[0]})) {
        for (int i = 0; i < MOST; i++)
            assert_ptr_equal(weft_column_mut_raw(span, types[i]), weft_get_raw(w, f->a, types[i]));
    }
}

TEST(each_dense_edge_counts_as_a_type) {
    weft_entity e = weft_spawn_empty(w), first = BATCH(w, WEFT_MAX_ENTITY_TYPES + 1, NULL).first;
    for (uint32_t i = 0; i < WEFT_MAX_ENTITY_TYPES; i++) assert_ok(weft_set(w, e, Likes, {first + i, (int32_t)i}));
    assert_refused(f, weft_set(w, e, Likes, {first + WEFT_MAX_ENTITY_TYPES, 0}), WEFT_ERROR_LIMIT, "weft_set", "Likes");
    assert_int_equal(weft_get_edge(w, e, Likes, first + 254)->amount, 254);
    assert_int_equal(FIELD(w, e, Likes, target), first);
}

TEST(needs_cannot_take_an_entity_past_its_types) {
    register_numbered(w, "T", types, 1);
    for (uint32_t i = 1; i <= WEFT_MAX_ENTITY_TYPES; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "Link%u", i);
        assert_ok(weft_register_raw(w, &(weft_type_desc){&(weft_type){.name = name}, .needs = {types[i - 1]}}));
        types[i] = weft_type_find(w, name);
    }
    assert_true(weft_has_raw(w, weft_spawn(w, weft_make_value(types[254], NULL)), types[0]));
    assert_nothing(f, weft_spawn(w, weft_make_value(types[255], NULL)), WEFT_ERROR_LIMIT, "weft_spawn", "255");
}

TEST(type_takes_64_fields_and_a_relationship_its_target_besides) {
    char names[WEFT_MAX_FIELDS][8];
    weft_type component = {.name = "Many"}, edge = {.name = "ManyEdge"};
    weft_type_desc desc = {.type = &component};
    for (int i = 0; i < WEFT_MAX_FIELDS; i++) {
        (void)snprintf(names[i], sizeof names[i], "f%d", i);
        desc.fields[i] = (weft_field){.name = names[i], .type = i % 2 ? "string" : "entity"};
    }
    assert_ok(weft_register_raw(w, &desc));
    desc.type = &edge;
    desc.kind = WEFT_KIND_RELATIONSHIP;
    assert_ok(weft_register_raw(w, &desc));
    assert_int_equal(weft_type_describe(w, &component)->field_count, WEFT_MAX_FIELDS);
    assert_string_equal(weft_type_describe(w, &edge)->fields[WEFT_MAX_FIELDS].name, "f63");
}

TEST(every_list_takes_32_terms) {
    enum { TERMS = WEFT_MAX_TERMS, LISTS = 6 };
    weft_query_desc desc = {.name = "full"};
    const weft_type **lists[LISTS] = {desc.include,  desc.include_any, desc.exclude,
                                      desc.disabled, desc.present,     desc.absent};
    weft_batch_desc batch = {.count = 1};
    weft_bundle_desc bundle = {.name = "full"};
    weft_value values[TERMS];
    weft_entity e = weft_spawn_empty(w);
    for (uint32_t i = 0; i < LISTS * TERMS; i++) {
        char name[16];
        (void)snprintf(name, sizeof name, "T%u", i);
        uint32_t list = i / TERMS, term = i % TERMS;
        assert_ok(weft_register_raw(
            w, &(weft_type_desc){&(weft_type){.name = name}, .enableable = true, .starts_off = list > 0}));
        lists[list][term] = weft_type_find(w, name);
        if (list < LISTS - 1) assert_ok(weft_add_raw(w, e, lists[list][term]));
    }
    for (uint32_t i = 0; i < TERMS; i++) {
        batch.types[i] = bundle.required[i] = desc.changed[i] = desc.include[i];
        bundle.with[i].type = desc.absent[i];
        values[i] = weft_make_value(desc.include[i], NULL);
    }
    weft_query *query = checked_query(w, &desc);
    assert_no_matches(query);
    assert_ok(weft_set_enabled_raw(w, e, desc.include_any[TERMS - 1], true));
    assert_ok(weft_set_enabled_raw(w, e, desc.include[TERMS - 1], true));
    assert_matches(query, e);
    assert_ok(weft_set_enabled_raw(w, e, desc.include[TERMS - 1], false));
    assert_no_matches(query);

    weft_state_create(w, &(weft_state_desc){.name = "play"});
    assert_ok(weft_state_push(w, "play"));
    assert_true(weft_has_raw(w, checked_batch(w, &batch).first, desc.include[TERMS - 1]));
    assert_true(weft_has_raw(w, weft_spawn_bundle_raw(w, weft_bundle_create(w, &bundle), values, TERMS),
                             desc.absent[TERMS - 1]));
}

TEST(alignment_and_size_have_ceilings) {
    weft_type aligned = {"Aligned", 256, 2 * WEFT_MAX_ALIGN, 0, NULL}, huge = {"Huge", WEFT_MAX_SIZE + 1, 1, 0, NULL},
              laid_out = {.name = "Long"};
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){.type = &aligned}), WEFT_ERROR_LIMIT, "weft_register",
                   "Aligned");
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){.type = &huge}), WEFT_ERROR_LIMIT, "weft_register",
                   "Huge");
    assert_refused(f,
                   weft_register_raw(w, &(weft_type_desc){&laid_out, .fields = {{.name = "a", .type = "char[16777216]"},
                                                                                {.name = "b", .type = "char"}}}),
                   WEFT_ERROR_LIMIT, "weft_register", "Long");
    huge = (weft_type){"Huge", WEFT_MAX_SIZE, WEFT_MAX_ALIGN, 0, NULL};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &huge}));
    const char *value = weft_get_raw(w, weft_spawn(w, weft_make_value(&huge, NULL)), &huge);
    assert_aligned(value, WEFT_MAX_ALIGN);
    assert_int_equal(value[WEFT_MAX_SIZE - 1], 0);
}

TEST(long_name_is_kept_whole_and_fits_in_a_message) {
    static char name[5000];
    memset(name, 'n', sizeof name - 1);
    weft_type handle = {.name = name};
    assert_refused(f, weft_add_raw(w, weft_spawn_empty(w), &handle), WEFT_ERROR_MISSING, "weft_add", "nnnn");
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &handle}));
    assert_string_equal(weft_type_find(w, name)->name, name);
    assert_string_equal(weft_state_create(w, &(weft_state_desc){.name = name})->name + strlen("state."), name);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
