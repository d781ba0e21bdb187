/* Every public function with NULL, and with another world's handles. */
#include "support/buffers.h"
#include "support/support.h"

#define REFUSED(call) assert_int_equal(call, WEFT_ERROR_ARGUMENT)
#define NOTHING(call) assert_true(!(call))

static void ignore_tree(UNUSED const weft_tree *tree, UNUSED void *ctx) {}
static void ignore_span(UNUSED weft_span *span, UNUSED double dt, UNUSED void *ctx) {}
static weft_result empty_plugin(UNUSED weft_world *w, UNUSED void *ctx) { return WEFT_OK; }

TEST(null_world_is_refused_by_world_type_and_entity_calls) {
    Health health = {0};
    weft_world_destroy(NULL);
    weft_defer(NULL);
    weft_bytes_free(NULL, &(weft_bytes){0});
    NOTHING(weft_world_stats(NULL).bytes || weft_world_failed(NULL) || weft_is_staging(NULL));
    NOTHING(weft_world_resize(NULL, NULL, 0, 8, 8));
    assert_non_null(weft_last_error(NULL)->message);
    REFUSED(weft_world_report(NULL, WEFT_ERROR_ARGUMENT, 0, "mod: odd"));
    REFUSED(weft_world_check(NULL));
    REFUSED(weft_reserve(NULL, 1, NULL, 0));
    REFUSED(weft_clear_entities(NULL));
    REFUSED(weft_compact(NULL, NULL, NULL));
    REFUSED(weft_commit(NULL));
    REFUSED(weft_world_recover(NULL));
    REFUSED(weft_despawn_tree(NULL, 1));
    REFUSED(weft_rollback(NULL));
    REFUSED(weft_frame_end(NULL));
    REFUSED(weft_register_component(NULL, Health));
    NOTHING(weft_type_find(NULL, "Health") || weft_type_at(NULL, 0) || weft_type_describe(NULL, WEFT_TYPE(Health)));
    REFUSED(weft_field_read(NULL, WEFT_TYPE(Health), &health, "points", &health, 4));
    REFUSED(weft_field_write(NULL, WEFT_TYPE(Health), &health, "points", &health, 4));
    REFUSED(weft_value_build(NULL, WEFT_TYPE(Health), &health, NULL, 0));
    NOTHING(weft_spawn(NULL, WEFT_DEFAULT(Health)) || weft_spawn_empty(NULL) || weft_clone(NULL, 1, true));
    NOTHING(weft_is_alive(NULL, 1) || weft_is_despawning(NULL, 1) || weft_archetype_of(NULL, 1) ||
            weft_key_find(NULL, "k"));
    NOTHING(weft_get(NULL, 1, Health) || weft_get_mut(NULL, 1, Health) || weft_has(NULL, 1, Health) ||
            weft_is_enabled(NULL, 1, Health));
    weft_lookup lookup = weft_lookup_of(NULL, Health);
    NOTHING(weft_lookup_get(&lookup, 1, Health) || weft_lookup_get_raw(&lookup, 1));
    REFUSED(weft_spawn_at(NULL, 1, WEFT_DEFAULT(Health)));
    REFUSED(weft_despawn(NULL, 1));
    REFUSED(weft_set(NULL, 1, Health, {1}));
    REFUSED(weft_add(NULL, 1, Health));
    REFUSED(weft_remove(NULL, 1, Health));
    REFUSED(weft_set_enabled(NULL, 1, Burning, true));
    REFUSED(weft_mark_dirty(NULL, 1, Health));
    NOTHING(weft_batch_spawn(NULL, &(weft_batch_desc){.count = 1}).count);
    REFUSED(weft_batch_spawn_at(NULL, &(weft_entity){1}, &(weft_batch_desc){.count = 1}));
    REFUSED(weft_archetypes_each(NULL, count_rows, NULL));
    REFUSED(weft_archetypes_with(NULL, Health, count_rows, NULL));
    REFUSED(weft_archetypes_dirty(NULL, count_rows, NULL));
    NOTHING(weft_archetype_span(NULL, weft_archetype_of(w, weft_spawn_empty(w)), &(weft_span){0}));
    NOTHING(weft_query_create(NULL, &(weft_query_desc){.name = "q"}));
    WEFT_EACH_MATCH(span, NULL, {.name = "q"}) fail();
}

TEST(null_world_is_refused_by_edge_event_bundle_and_resource_calls) {
    const weft_observer_desc observer = {.event = WEFT_TYPE(Hit), .run = count_events};
    weft_traversal walk;
    NOTHING(weft_get_edge(NULL, 1, Likes, 2) || weft_get_edge_mut(NULL, 1, Likes, 2) ||
            weft_next_edge(NULL, 1, Likes, 0));
    REFUSED(weft_remove_edge(NULL, 1, Likes, 2));
    REFUSED(weft_sources(NULL, 1, Owes, count_visits, NULL));
    REFUSED(weft_traverse(NULL, 1, Owes, count_visits, NULL));
    REFUSED(weft_walk_up(NULL, 1, Owes, 0, count_visits, NULL));
    NOTHING(weft_traversal_next(weft_traversal_open(&walk, NULL, 1, Owes)));
    REFUSED(weft_traversal_close(&walk));
    REFUSED(weft_observe(NULL, &observer));
    REFUSED(weft_stop_observing(NULL, &observer));
    REFUSED(weft_clear_observers(NULL, 1));
    REFUSED(weft_emit(NULL, 1, Hit, {1}));
    NOTHING(weft_has_observers(NULL, 1, Hit));
    NOTHING(weft_bundle_create(NULL, &(weft_bundle_desc){.name = "b"}) || weft_bundle_find(NULL, "b") ||
            weft_bundle_at(NULL, 0));
    NOTHING(weft_spawn_bundle_raw(NULL, weft_bundle_create(w, &(weft_bundle_desc){.name = "b"}), NULL, 0));
    NOTHING(weft_spawn_bundle_named_raw(NULL, "b", NULL, 0));
    NOTHING(weft_resource(NULL, Score) || weft_resource_mut(NULL, Score));
    REFUSED(weft_resource_set(NULL, Score, {1}));
    REFUSED(weft_resource_remove(NULL, Score));
    REFUSED(weft_resource_add(NULL, Score));
}

TEST(null_world_is_refused_by_buffer_and_prefab_calls) {
    const weft_prefab *prefab = weft_prefab_from_entity(w, "p", weft_spawn_empty(w));
    uint32_t count = 1;
    NOTHING(weft_buffer(NULL, 1, Step, &count) || count || weft_buffer_mut(NULL, 1, Step, NULL));
    REFUSED(weft_buffer_set(NULL, 1, Step, NULL, 0));
    REFUSED(weft_buffer_push(NULL, 1, Step, {1}));
    REFUSED(weft_buffer_erase(NULL, 1, Step, 0, 0));
    REFUSED(weft_buffer_resize(NULL, 1, Step, 0));
    NOTHING(weft_prefab_from_entity(NULL, "p", 1) || weft_prefab_from_save(NULL, "p", "", 0) ||
            weft_prefab_from_source(NULL, "p", &(weft_prefab_source){.format = "f"}));
    NOTHING(weft_prefab_find(NULL, "p") || weft_prefab_find(w, NULL) || weft_prefab_at(NULL, 0) ||
            weft_prefab_name(NULL));
    NOTHING(weft_spawn_prefab_raw(NULL, prefab, NULL, 0) || weft_prefab_draft_is_base_of(NULL, "p"));
    REFUSED(weft_prefab_export(NULL, &(weft_scratch){0}, prefab, &(weft_prefab_content){0}));
    REFUSED(weft_prefab_draft_fill(NULL, &(weft_prefab_content){0}));
}

TEST(null_world_is_refused_by_pipeline_and_rollback_calls) {
    NOTHING(weft_phase_register(NULL, &(weft_phase_desc){.name = "p"}) || weft_phase_name(NULL, 1) ||
            weft_phase_is_enabled(NULL, 1));
    REFUSED(weft_phase_set_enabled(NULL, 1, true));
    REFUSED(weft_phase_run(NULL, 1, 0));
    REFUSED(weft_system_add(NULL, &(weft_system_desc){.phase = 1, .run = count_runs}));
    REFUSED(weft_system_remove(NULL, "s"));
    REFUSED(weft_startup(NULL));
    REFUSED(weft_update(NULL, 0));
    REFUSED(weft_update_frame(NULL, 0));
    REFUSED(weft_step(NULL));
    REFUSED(weft_shutdown(NULL));
    REFUSED(weft_plugin_add(NULL, empty_plugin, NULL));
    NOTHING(weft_world_time(NULL).step || weft_system_at(NULL, 0, &(weft_system_info){0}));
    REFUSED(weft_timing_set_enabled(NULL, true));
    REFUSED(weft_profiler_set(NULL, NULL));
    REFUSED(weft_schedule_each(NULL, NULL, NULL));
    NOTHING(weft_schedule_text(NULL, NULL, 0) || weft_inbox(NULL, Hit, NULL) || weft_inbox_count(NULL, Hit));
    REFUSED(weft_trace_start(NULL, 0));
    REFUSED(weft_trace_stop(NULL, &(weft_bytes){0}));
    NOTHING(weft_state_create(NULL, &(weft_state_desc){.name = "s"}) || weft_state_peek(NULL) ||
            weft_checkpoint_create(NULL));
    REFUSED(weft_state_push(NULL, "s"));
    REFUSED(weft_state_pop(NULL));
    NOTHING(weft_state_is(NULL, "s") || weft_state_is(w, NULL));
    REFUSED(weft_world_hash(NULL, &(uint64_t){0}));
}

TEST(null_handle_leads_to_no_world_and_is_refused_in_silence) {
    weft_archetype *archetype = weft_archetype_of(w, weft_spawn_empty(w));
    weft_cursor cursor;
    weft_query_destroy(NULL);
    weft_checkpoint_destroy(NULL);
    NOTHING(weft_query_describe(NULL) || weft_query_count(NULL) || weft_query_count_group(NULL, 0) ||
            weft_query_groups(NULL, NULL, 0));
    NOTHING(weft_query_group_of(NULL, archetype, &(int64_t){0}) || weft_bundle_describe(NULL));
    NOTHING(weft_cursor_next(weft_cursor_open(&cursor, NULL)));
    REFUSED(weft_cursor_close(&cursor));
    WEFT_EACH(span, NULL) fail();
    WEFT_EACH_GROUP(span, NULL, 0) fail();
    NOTHING(weft_lookup_get(NULL, 1, Health) || weft_lookup_get_raw(NULL, 1));
    NOTHING(weft_cursor_next(NULL) || weft_traversal_next(NULL));
    NOTHING(weft_cursor_open(NULL, QUERY_OF(w, Health)) || weft_cursor_open_group(NULL, QUERY_OF(w, Health), 0));
    NOTHING(weft_cursor_open_desc(NULL, w, &(weft_query_desc){.name = "q"}) || weft_traversal_open(NULL, w, 1, Owes));
    REFUSED(weft_cursor_close(NULL));
    REFUSED(weft_traversal_close(NULL));
    REFUSED(weft_query_parallel(NULL, count_rows, NULL));
    weft_tracker_destroy(NULL);
    NOTHING(weft_tracker_create(NULL, Health) || weft_tracker_poll(NULL, NULL) || weft_span_via(NULL, 0, 0));
    NOTHING(weft_query_sorted(NULL, &(weft_sort_desc){WEFT_TYPE(Health), .field = "points"}).count);
    REFUSED(weft_query_parent_first(NULL, &(weft_tree_desc){.value = WEFT_TYPE(Health), .run = ignore_tree}));
    REFUSED(weft_batch_despawn(NULL));
    REFUSED(weft_batch_set(NULL, WEFT_DEFAULT(Health)));
    REFUSED(weft_batch_add(NULL, Health));
    REFUSED(weft_batch_fill(NULL, Health, {.run = count_rows}));
    REFUSED(weft_batch_remove(NULL, Health));
    REFUSED(weft_batch_set_enabled(NULL, Burning, true));
    NOTHING(weft_column(NULL, Health) || weft_column_mut(NULL, Health) || weft_span_next_row(NULL, 0) ||
            weft_span_group(NULL) || weft_span_changed(NULL, Health));
    WEFT_ROWS(i, NULL) fail();
    NOTHING(weft_archetype_id(NULL) || weft_archetype_count(NULL) || weft_archetype_type_at(NULL, 0, NULL) ||
            weft_archetype_has(NULL, Health));
    NOTHING(weft_is_dirty(NULL, Health) || weft_is_any_dirty(NULL) || weft_archetype_dirty_types(NULL, NULL, 0));
    REFUSED(weft_archetype_set(NULL, 0, Health, {1}));
    REFUSED(weft_archetype_mark_dirty(NULL, Health));
    REFUSED(weft_archetype_mark_all_dirty(NULL));
    REFUSED(weft_archetype_clear_dirty(NULL));
    REFUSED(weft_checkpoint_save(NULL));
    REFUSED(weft_checkpoint_restore(NULL));
    weft_random_seed(NULL, 1);
    NOTHING(weft_random_next(NULL) || weft_random_below(NULL, 5) || weft_random_float(NULL) != 0);
}

TEST(null_is_refused_in_silence_by_the_calls_for_add_ons) {
    weft_scratch scratch = {0};
    weft_scratch_free(NULL, &scratch);
    weft_scratch_free(w, NULL);
    NOTHING(weft_scratch_alloc(NULL, &scratch, 1, 1) || weft_scratch_alloc(w, NULL, 1, 1));
    NOTHING(weft_scratch_array(NULL, &scratch, NULL, 1, 1) || weft_scratch_array(w, NULL, NULL, 1, 1));
    NOTHING(weft_document_of_type(NULL, &scratch, WEFT_TYPE(Health)) ||
            weft_document_of_type(w, NULL, WEFT_TYPE(Health)) || weft_document_of_type(w, &scratch, NULL));
    NOTHING(weft_real_bits_to_text(WEFT_SCALAR_FLOAT, 0, 1, NULL));
    NOTHING(weft_real_bits_from_text(WEFT_SCALAR_FLOAT, NULL, &(uint64_t){0}) ||
            weft_real_bits_from_text(WEFT_SCALAR_FLOAT, "1", NULL));
}

TEST(null_is_harmless_in_the_calls_for_bindings) {
    weft_catch caught;
    weft_attachment_release(NULL);
    weft_throw(NULL, NULL, NULL);
    weft_catch_begin(w, NULL);
    REFUSED(weft_catch_end(NULL));
    weft_catch_begin(NULL, &caught);
    NOTHING(weft_attachment_create(NULL, &(weft_attachment_desc){.size = 1}) || weft_may_set_up(NULL));
    NOTHING(weft_attachment_find(NULL, "a") || weft_attachment_find(w, NULL));
    NOTHING(weft_scalar_convert(WEFT_SCALAR_INT8, WEFT_SCALAR_INT8, NULL));
    REFUSED(weft_error_handler_set(NULL, NULL));
    assert_nothing(f, weft_attachment_create(w, NULL), WEFT_ERROR_ARGUMENT, "weft_attachment_create", "the desc");
    assert_ok(weft_catch_end(&caught));
}

TEST(results_that_are_not_wanted_may_be_null) {
    weft_archetype *archetype = weft_archetype_of(w, weft_spawn(w, WEFT_DEFAULT(Health)));
    weft_query *query = QUERY_OF(w, Health);
    float cosine = 0;
    weft_sin_cos(0, NULL, &cosine);
    weft_sin_cos(0, &(float){0}, NULL);
    weft_bytes_free(w, NULL);
    assert_exactly(cosine, 1);
    assert_true(weft_query_group_of(query, archetype, NULL));
    NOTHING(weft_field_parse("int", NULL, &(uint32_t){0}) || weft_field_parse("int", &(weft_scalar){0}, NULL));
    assert_int_equal(weft_query_groups(query, NULL, 5) + weft_archetype_dirty_types(archetype, NULL, 5), 2);
    NOTHING(weft_type_find(w, NULL) || weft_type_describe(w, NULL) || weft_key_find(w, NULL) ||
            weft_bundle_find(w, NULL));
    NOTHING(weft_has_observers_raw(w, WEFT_WORLD, NULL) || weft_archetype_has_raw(archetype, NULL) ||
            weft_is_dirty_raw(archetype, NULL));
    WEFT_EACH(span, query) NOTHING(weft_span_changed_raw(span, NULL));
    NOTHING(weft_query_group_of(query, NULL, NULL) || weft_system_at(w, 0, NULL));
}

static struct {
    int wanted;
    const char *call;
} attempt;

#define TRY(name, failed)            \
    if (index++ == attempt.wanted) { \
        attempt.call = name;         \
        assert_true(failed);         \
    }
#define TRY_CALL(call, ...) TRY(#call, call(__VA_ARGS__) == WEFT_ERROR_ARGUMENT)
#define TRY_RAW(call, ...) TRY(#call, call##_raw(__VA_ARGS__) == WEFT_ERROR_ARGUMENT)
#define TRY_GET(call, ...) TRY(#call, !call##_raw(__VA_ARGS__))
#define TRY_MAKE(call, ...) TRY(#call, !call(__VA_ARGS__))

static void pass_null_to_a_job_call(weft_world *w, fixture *f) {
    int index = 0;
    Health health;
    weft_lookup lookup;
    weft_span span;
    weft_cursor cursor;
    weft_traversal walk;
    weft_archetype *archetype = weft_archetype_of(w, f->a);
    TRY_GET(weft_spawn, w, NULL, 1)
    TRY_GET(weft_spawn, w, &(weft_value){NULL, NULL}, 1)
    TRY_RAW(weft_spawn_at, w, 77, NULL, 1)
    TRY_GET(weft_spawn_bundle, w, NULL, NULL, 0)
    TRY_GET(weft_spawn_bundle, w, weft_bundle_at(w, 0), NULL, 1)
    TRY_GET(weft_spawn_bundle, w, weft_bundle_at(w, 0), &(weft_value){NULL, NULL}, 1)
    TRY("weft_spawn_bundle", !weft_spawn_bundle_named_raw(w, NULL, NULL, 0))
    TRY_GET(weft_spawn_prefab, w, NULL, NULL, 0)
    TRY_GET(weft_spawn_prefab, w, weft_prefab_at(w, 0), NULL, 1)
    TRY_GET(weft_spawn_prefab, w, weft_prefab_at(w, 0), &(weft_value){NULL, NULL}, 1)
    TRY_GET(weft_buffer, w, f->a, NULL, NULL)
    TRY_GET(weft_buffer_mut, w, f->a, NULL, NULL)
    TRY_RAW(weft_buffer_set, w, f->a, NULL, &health, 1)
    TRY_CALL(weft_buffer_set, w, f->a, Step, NULL, 1)
    TRY_RAW(weft_buffer_push, w, f->a, NULL, &health)
    TRY_RAW(weft_buffer_erase, w, f->a, NULL, 0, 0)
    TRY_RAW(weft_buffer_resize, w, f->a, NULL, 0)
    TRY("weft_batch_spawn", !weft_batch_spawn(w, NULL).count)
    TRY_CALL(weft_batch_spawn_at, w, NULL, &(weft_batch_desc){.count = 1})
    TRY_CALL(weft_batch_spawn_at, w, &f->a, NULL)
    TRY_GET(weft_get, w, f->a, NULL)
    TRY_GET(weft_get, w, f->a, &(weft_type){0})
    TRY("weft_get", !weft_has_raw(w, f->a, NULL))
    TRY("weft_lookup_of", (lookup = weft_lookup_of_raw(w, NULL), !weft_lookup_get_raw(&lookup, f->a)))
    TRY_GET(weft_get_mut, w, f->a, NULL)
    TRY_GET(weft_is_enabled, w, f->a, NULL)
    TRY_RAW(weft_set, w, f->a, NULL, &health)
    TRY_RAW(weft_add, w, f->a, NULL)
    TRY_RAW(weft_remove, w, f->a, NULL)
    TRY_RAW(weft_set_enabled, w, f->a, NULL, true)
    TRY_RAW(weft_mark_dirty, w, f->a, NULL)
    TRY_CALL(weft_field_read, w, NULL, &health, "points", &health, 4)
    TRY_GET(weft_get_edge, w, f->a, NULL, f->a)
    TRY_GET(weft_get_edge_mut, w, f->a, NULL, f->a)
    TRY_GET(weft_next_edge, w, f->a, NULL, f->a)
    TRY_RAW(weft_remove_edge, w, f->a, NULL, f->a)
    TRY_RAW(weft_sources, w, f->a, NULL, count_visits, NULL)
    TRY_CALL(weft_sources, w, f->a, Owes, NULL, NULL)
    TRY_CALL(weft_traverse, w, f->a, Owes, NULL, NULL)
    TRY_CALL(weft_walk_up, w, f->a, Owes, 0, NULL, NULL)

    TRY("weft_traversal_open", !weft_traversal_next(weft_traversal_open_raw(&walk, w, f->a, NULL)))
    TRY_RAW(weft_emit, w, f->a, NULL, NULL)
    TRY_RAW(weft_emit, w, f->a, &(weft_type){0}, NULL)
    TRY_RAW(weft_add, w, f->a, &(weft_type){0})
    TRY_GET(weft_resource, w, NULL)
    TRY_MAKE(weft_archetype_span, w, NULL, &span)
    TRY_MAKE(weft_archetype_span, w, archetype, NULL)
    TRY_GET(weft_column, weft_archetype_span(w, archetype, &span), NULL)
    TRY_GET(weft_column_mut, weft_archetype_span(w, archetype, &span), NULL)
    TRY_RAW(weft_archetype_set, archetype, 0, NULL, NULL)
    TRY_RAW(weft_archetype_mark_dirty, archetype, NULL)
    TRY_CALL(weft_archetypes_each, w, NULL, NULL)
    TRY_CALL(weft_archetypes_dirty, w, NULL, NULL)
    TRY_RAW(weft_archetypes_with, w, NULL, count_rows, NULL)

    TRY("weft_cursor_open_desc", !weft_cursor_next(weft_cursor_open_desc(&cursor, w, NULL)))
    TRY_CALL(weft_field_read, w, WEFT_TYPE(Health), NULL, "points", &health, 4)
    TRY_CALL(weft_field_read, w, WEFT_TYPE(Health), &health, NULL, &health, 4)
    TRY_CALL(weft_field_read, w, WEFT_TYPE(Health), &health, "points", NULL, 4)
    TRY_CALL(weft_field_write, w, WEFT_TYPE(Health), NULL, "points", &health, 4)
    TRY_CALL(weft_field_write, w, WEFT_TYPE(Health), &health, "points", NULL, 4)
    TRY_CALL(weft_value_build, w, WEFT_TYPE(Health), NULL, NULL, 0)
    TRY_CALL(weft_value_build, w, WEFT_TYPE(Health), &health, NULL, 1)
}

static void pass_null_to_a_world_call(weft_world *w, fixture *f) {
    int index = 0;
    TRY_RAW(weft_register, w, NULL)
    TRY_RAW(weft_register, w, &(weft_type_desc){.type = NULL})
    TRY_RAW(weft_register, w, &(weft_type_desc){WEFT_TYPE(Hit), .field_default_count = 1})
    TRY_MAKE(weft_query_create, w, NULL)
    TRY_MAKE(weft_bundle_create, w, NULL)
    TRY_MAKE(weft_prefab_from_entity, w, NULL, f->a)
    TRY_MAKE(weft_prefab_from_entity, w, "", f->a)
    TRY_MAKE(weft_prefab_from_save, w, NULL, "", 0)
    TRY_MAKE(weft_prefab_from_save, w, "p", NULL, 1)
    TRY_MAKE(weft_prefab_from_source, w, "p", NULL)
    TRY_CALL(weft_prefab_export, w, NULL, weft_prefab_at(w, 0), &(weft_prefab_content){0})
    TRY_CALL(weft_prefab_export, w, &(weft_scratch){0}, NULL, &(weft_prefab_content){0})
    TRY_CALL(weft_prefab_export, w, &(weft_scratch){0}, weft_prefab_at(w, 0), NULL)
    TRY_MAKE(weft_state_create, w, NULL)
    TRY_CALL(weft_state_push, w, NULL)
    TRY_CALL(weft_system_add, w, NULL)
    TRY_CALL(weft_system_remove, w, NULL)
    TRY_CALL(weft_plugin_add, w, NULL, NULL)
    TRY_CALL(weft_trace_stop, w, NULL)
    TRY_CALL(weft_observe, w, NULL)
    TRY_CALL(weft_observe, w, &(weft_observer_desc){.run = count_events})
    TRY_CALL(weft_observe, w, &(weft_observer_desc){.event = WEFT_TYPE(Hit)})
    TRY_CALL(weft_stop_observing, w, NULL)
    TRY_CALL(weft_stop_observing, w, &(weft_observer_desc){.event = WEFT_TYPE(Hit)})
    TRY_CALL(weft_observe, w, &(weft_observer_desc){.event = &(weft_type){0}, .run = count_events})
    TRY_MAKE(weft_bundle_create, w, &(weft_bundle_desc){.name = ""})
    TRY_MAKE(weft_state_create, w, &(weft_state_desc){.name = ""})
    TRY_RAW(weft_resource_add, w, NULL)
    TRY_CALL(weft_stop_observing, w, &(weft_observer_desc){.run = count_events})
    TRY_RAW(weft_resource_set, w, NULL, NULL)
    TRY_GET(weft_resource_mut, w, NULL)
    TRY_RAW(weft_resource_remove, w, NULL)
    TRY_CALL(weft_batch_set, f->query, weft_make_value(NULL, NULL))
    TRY_RAW(weft_batch_add, f->query, NULL)
    TRY_RAW(weft_batch_fill, f->query, NULL, (weft_fill){.run = count_rows})
    TRY_RAW(weft_batch_remove, f->query, NULL)
    TRY_RAW(weft_batch_set_enabled, f->query, NULL, true)
    TRY_CALL(weft_query_parallel, f->query, NULL, NULL)
    TRY_CALL(weft_query_parent_first, f->query, NULL)
    TRY_CALL(weft_query_parent_first, f->query, &(weft_tree_desc){.run = ignore_tree})
}

static void pass_null_to_a_quiet_call(weft_world *w, UNUSED fixture *f) {
    int index = 0;
    TRY_CALL(weft_reserve, w, 1, NULL, 1)
    TRY_CALL(weft_world_hash, w, NULL)
    TRY_MAKE(weft_phase_register, w, NULL)
}

static void try_each(fixture *f, moment when, test_fn *calls) {
    for (attempt.wanted = 0;; attempt.wanted++) {
        weft_world *w = fixture_reopen(f, NULL);
        f->a = weft_spawn(w, WEFT_DEFAULT(Health));
        f->query = QUERY_OF(w, Health);
        weft_bundle_create(w, &(weft_bundle_desc){"unit", .required = {WEFT_TYPE(Health)}});
        assert_ok(register_buffers(w));
        weft_prefab_from_entity(w, "unit", f->a);
        attempt.call = NULL;
        at_moment(f, when, calls);
        if (!attempt.call) return;
        assert_error(f, WEFT_ERROR_ARGUMENT, attempt.call, "");
    }
}

TEST(null_argument_is_reported_from_loops_callbacks_and_jobs) {
    const moment moments[] = {AT_REST, IN_LOOP, IN_CALLBACK, IN_JOB};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        try_each(f, moments[i], pass_null_to_a_job_call);
        if (moments[i] != IN_JOB) try_each(f, moments[i], pass_null_to_a_world_call);
    }
    try_each(f, AT_REST, pass_null_to_a_quiet_call);
}

static fixture foreign;

static void pass_foreign_handles(weft_world *w, fixture *f) {
    weft_archetype *archetype = weft_archetype_of(foreign.w, foreign.a);
    NOTHING(weft_spawn_bundle_raw(w, weft_bundle_at(foreign.w, 0), NULL, 0));
    NOTHING(weft_spawn_prefab_raw(w, weft_prefab_at(foreign.w, 0), NULL, 0));
    NOTHING(weft_archetype_span(w, archetype, &(weft_span){0}));
    NOTHING(weft_query_group_of(f->query, archetype, &(int64_t){0}));
    assert_int_equal(weft_add_raw(w, f->a, weft_type_find(foreign.w, "Hit")), WEFT_ERROR_MISSING);
    assert_ok(weft_add_raw(w, f->a, weft_type_find(foreign.w, "Frozen")));
}

TEST(handles_of_another_world_are_refused_but_its_type_handles_are_good) {
    fixture_open(&foreign, NULL);
    assert_ok(weft_register_component(foreign.w, Hit));
    foreign.a = weft_spawn(foreign.w, WEFT_DEFAULT(Health));
    weft_bundle_create(foreign.w, &(weft_bundle_desc){.name = "theirs"});
    weft_prefab_from_entity(foreign.w, "theirs", foreign.a);
    for (moment when = AT_REST; when <= IN_JOB; when++) {
        w = fixture_reopen(f, NULL);
        f->a = weft_spawn(w, WEFT_DEFAULT(Health));
        f->query = QUERY_OF(w, Health);
        at_moment(f, when, pass_foreign_handles);
        assert_error(f, WEFT_ERROR_ARGUMENT, "weft_spawn_bundle", "another world");
        assert_error(f, WEFT_ERROR_ARGUMENT, "weft_spawn_prefab", "another world");
        assert_error(f, WEFT_ERROR_ARGUMENT, "weft_archetype_span", "another world");
        assert_error(f, WEFT_ERROR_MISSING, "weft_add", "Hit");
        assert_true(weft_has(w, f->a, Frozen));
    }
    const weft_system_desc system = {"borrower", WEFT_PHASE_UPDATE, .query = QUERY_OF(foreign.w, Health),
                                     .each = ignore_span};
    assert_refused(f, weft_system_add(w, &system), WEFT_ERROR_ARGUMENT, "weft_system_add", "another world");
    fixture_close(&foreign);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
