/* weft_world_recover. One game calls every kind of callback, and is played again and again, with a `longjmp` out of the
 * first callback, then the second, and so on. */
#include "support/buffers.h"
#include "support/support.h"

#include <weft/json.h>

enum { MOST_TOKENS = 4096, KINDS_OF_CALLBACK = 36 };

/* A value with all hooks, which is a number in a table, so that one which is never dropped is no leak. */
typedef struct Token {
    uint32_t serial;
} Token;
WEFT_DECLARE(Token);

typedef struct Purse {
    uint32_t serial;
} Purse;
WEFT_DECLARE(Purse);

/* The same as a sparse component, and as a local one. */
typedef Token Badge;
typedef Token Handle;
WEFT_DECLARE(Badge);
WEFT_DECLARE(Handle);

/* The same for inboxes and trackers, whose own copies can be dropped with no change to the world. */
typedef Token Letter;
WEFT_DECLARE(Letter);

static struct {
    jmp_buf escape;
    int countdown;     /* to the callback that jumps; 0: none does */
    const char *where; /* the kind of the one that did */
    bool is_live[MOST_TOKENS];
    uint32_t issued, live;
    weft_world *w;
    weft_query *tokens;
    weft_checkpoint *start, *middle;
    weft_bytes save, save_of_fields;
} game;

static void pass(const char *where) {
    if (!game.countdown || --game.countdown) return;
    game.where = where;
    longjmp(game.escape, 1);
}

static bool issue(void *value) {
    assert_true(++game.issued < MOST_TOKENS);
    game.is_live[((Token *)value)->serial = game.issued] = true;
    game.live++;
    return true;
}

static bool copy_token(void *to, UNUSED const void *from, UNUSED void *ctx) { return pass("copy"), issue(to); }
static bool init_token(UNUSED void *value, UNUSED void *ctx) { return pass("init"), true; }
static bool make_token(void *value, UNUSED void *ctx) { return pass("make"), issue(value); }

static void drop_token(void *value, void *where) {
    uint32_t serial = ((Token *)value)->serial;
    assert_true(serial < MOST_TOKENS && game.is_live[serial]);
    game.is_live[serial] = false;
    game.live--;
    pass(where ? where : "drop");
}

static bool save_token(UNUSED const void *value, weft_write_fn *write, void *sink, UNUSED void *ctx) {
    bool written = write(sink, "t", 1);
    return pass("save"), written;
}

static bool load_token(void *value, UNUSED const void *data, UNUSED size_t size, UNUSED void *ctx) {
    return pass("load"), issue(value);
}

static bool load_token_fields(void *value, UNUSED const weft_document *document, UNUSED const weft_document_type *saved,
                              UNUSED const void *packed, UNUSED void *ctx) {
    return pass("load_fields"), issue(value);
}

static bool visit_token(UNUSED void *value, UNUSED weft_id_fn *visit, UNUSED void *visitor, UNUSED void *ctx) {
    return pass("visit_entities"), true;
}

static void overwrite_token(UNUSED void *old, UNUSED void *fresh, UNUSED void *ctx) { pass("overwrite"); }

static void on_error(UNUSED const weft_error *error, UNUSED void *ctx) { pass("handler"); }
static void on_rows(UNUSED weft_span *span, void *where) { pass(where); }
static void on_archetype(UNUSED const weft_archetype *archetype, UNUSED void *ctx) { pass("activated"); }
static int64_t group_by(UNUSED const weft_archetype *archetype, UNUSED void *ctx) { return pass("group_by"), 0; }
static void on_event(UNUSED weft_world *w, UNUSED weft_entity at, UNUSED const void *event, void *where) {
    pass(where);
}
static void on_state(UNUSED weft_world *w, UNUSED const char *state, UNUSED void *ctx) { pass("state"); }
static void on_tree(UNUSED const weft_tree *tree, UNUSED void *ctx) { pass("tree"); }
static bool on_visit(UNUSED weft_entity e, UNUSED uint32_t depth, UNUSED void *ctx) { return pass("visit"), true; }
static void on_entity(UNUSED weft_entity saved, UNUSED weft_entity loaded, UNUSED void *ctx) { pass("on_entity"); }
static bool keep(UNUSED const weft_world *w, UNUSED weft_entity e, UNUSED void *ctx) { return pass("keep"), true; }
static bool on_test(UNUSED weft_world *w, UNUSED double dt, UNUSED void *ctx) { return pass("condition"), true; }
static void on_profile(UNUSED const char *name, UNUSED void *ctx) { pass("profiler"); }
static void before_step(UNUSED weft_world *w, UNUSED uint32_t index, UNUSED void *ctx) { pass("before_step"); }
static weft_result plugin(UNUSED weft_world *w, UNUSED void *ctx) { return pass("plugin"), WEFT_OK; }
static void run_system(UNUSED weft_world *w, UNUSED double dt, UNUSED void *ctx) { pass("system"); }

static double sort_key(UNUSED const void *value, UNUSED void *ctx) { return pass("key"), 0; }
static bool on_entry(UNUSED const weft_schedule_entry *entry, UNUSED void *ctx) { return pass("listing"), true; }

static void read_inbox(weft_world *w, UNUSED double dt, void *where) {
    weft_inbox_count(w, Letter);
    pass(where);
}

static void *run_jobs_now(weft_task_fn *run, void *task, uint32_t count, UNUSED void *ctx) {
    for (uint32_t i = 0; i < count; i++) run(task, i);
    return NULL;
}

static void wait_for_nothing(UNUSED void *ticket, UNUSED void *ctx) {}

/* A variant that changes nothing. */
static weft_result read_variant(weft_world *w, UNUSED const weft_prefab_source *source, weft_prefab_draft *draft) {
    const weft_prefab *base = weft_prefab_find(w, "family");
    weft_prefab_content content;
    weft_scratch scratch = {0};
    weft_result result = weft_prefab_export(w, &scratch, base, &content);
    pass("read");
    if (!result)
        result =
            weft_prefab_draft_fill(draft, &(weft_prefab_content){content.document, .bases = &base, .base_count = 1});
    weft_scratch_free(w, &scratch);
    return pass("read"), result;
}

static void stage_work(weft_span *span, UNUSED double dt, void *where) {
    if (span->entities[0] != weft_key_find(span->world, "root")) return;
    weft_entity e = weft_spawn(span->world, WEFT_DEFAULT(Token), WEFT_VALUE(weft_child_of, {span->entities[0]}));
    weft_set(span->world, span->entities[0], Token, {0});
    weft_set(span->world, span->entities[0], Badge, {0});
    weft_despawn_tree(span->world, e);
    weft_spawn_prefab(span->world, weft_prefab_find(span->world, "variant"), WEFT_VALUE(Token, {0}));
    weft_buffer_set(span->world, span->entities[0], Step, &(Step){1}, 1);
    pass(where);
    weft_add(span->world, WEFT_NONE, weft_paused);
}

static void set_up(weft_world *w) {
    weft_type_desc desc = {.type = WEFT_TYPE(Token),
                           .init = init_token,
                           .copy = copy_token,
                           .drop = drop_token,
                           .save = save_token,
                           .load = load_token,
                           .visit_entities = visit_token,
                           .load_fields = load_token_fields,
                           .overwrite = overwrite_token};
    assert_ok(weft_register_raw(w, &desc));
    weft_type_desc letter = desc, sparse = desc;
    letter.type = WEFT_TYPE(Letter);
    letter.ctx = "shred";
    assert_ok(weft_register_raw(w, &letter));
    sparse.type = WEFT_TYPE(Badge);
    sparse.sparse = true;
    assert_ok(weft_register_raw(w, &sparse));
    sparse.type = WEFT_TYPE(Handle);
    sparse.transient = true;
    assert_ok(weft_register_raw(w, &sparse));
    desc.type = WEFT_TYPE(Purse);
    desc.kind = WEFT_KIND_RESOURCE;
    assert_ok(weft_register_raw(w, &desc));
    assert_ok(weft_resource_add(w, Purse));
    assert_ok(weft_register_relationship(w, PartOf));
    assert_ok(weft_register_component(w, Frozen));
    assert_ok(register_buffers(w));
    game.tokens =
        QUERY(w, .include = {WEFT_TYPE(Token)}, .group_by = group_by, .on_added = on_rows, .on_removed = on_rows,
              .on_activated = on_archetype, .on_deactivated = on_archetype, .ctx = "query");
    QUERY(w, .include = {WEFT_TYPE(Badge)}, .on_added = on_rows, .on_removed = on_rows, .ctx = "query");
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = on_event, .ctx = "spawn");
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = on_event, .ctx = "despawn");
    OBSERVE(w, WEFT_WORLD, weft_on_archetype_created, .run = on_event, .ctx = "created");
    OBSERVE(w, WEFT_WORLD, Ping, .run = on_event, .ctx = "observer");
    OBSERVE(w, WEFT_WORLD, weft_on_before_save, .run = on_event, .ctx = "observer");
    OBSERVE(w, WEFT_WORLD, weft_on_after_restore, .run = on_event, .ctx = "observer");
    SYSTEM(w, .name = "a", .phase = WEFT_PHASE_UPDATE, .run = run_system, .run_if = weft_if(on_test, NULL));
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .query = game.tokens, .each = stage_work, .ctx = "each");
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .query = game.tokens, .each = stage_work, .ctx = "job", .parallel = true);
    SYSTEM(w, "reader", WEFT_PHASE_FIXED_FIRST, read_inbox, .ctx = "inbox", .receives = {WEFT_TYPE(Letter)});
    SYSTEM(w, "beside", WEFT_PHASE_FIXED_LAST, read_inbox, .ctx = "declared", .receives = {WEFT_TYPE(Letter)},
           .reads = {WEFT_TYPE(Purse)});
    for (int i = 0; i < 2; i++)
        SYSTEM(w, .phase = WEFT_PHASE_FIXED_LAST, .query = game.tokens, .each = stage_work, .ctx = "declared",
               .reads = {WEFT_TYPE(Token)}, .structural = true);
    weft_state_create(
        w, &(weft_state_desc){.name = "play", .on_blur = WEFT_STATE_PAUSE, .entered = on_state, .blurred = on_state});
    weft_state_create(w, &(weft_state_desc){.name = "menu", .exited = on_state});
    weft_bundle_create(w, &(weft_bundle_desc){.name = "made", .with = {{WEFT_TYPE(Token), .make = make_token}}});
    weft_spawn(w, WEFT_DEFAULT(Token), WEFT_VALUE(weft_name, {"first"}));
    game.start = weft_checkpoint_create(w);
    game.middle = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(game.start));
}

static void change_entities(weft_world *w) {
    weft_state_push(w, "play");
    weft_entity root = weft_spawn(w, WEFT_VALUE(Token, {0}), WEFT_VALUE(weft_key, {"root"}));
    weft_entity child =
        weft_spawn(w, WEFT_DEFAULT(Token), WEFT_VALUE(weft_child_of, {root}), WEFT_VALUE(PartOf, {root}));
    weft_spawn_at(w, 40, WEFT_VALUE(PartOf, {41}), WEFT_DEFAULT(Token));
    weft_spawn_at(w, 41, WEFT_DEFAULT(Token));
    weft_spawn_bundle_named_raw(w, "made", NULL, 0);
    weft_batch_spawn(w, &(weft_batch_desc){.count = 2, .types = {WEFT_TYPE(Token)}, .fill = {on_rows, "fill", 5}});
    weft_add(w, root, Badge);
    weft_set(w, child, Handle, {0});
    weft_checkpoint_save(game.middle);
    weft_despawn(w, weft_clone(w, root, true));
    weft_batch_set(game.tokens, WEFT_VALUE(Token, {0}));
    weft_batch_add(game.tokens, Frozen);
    weft_archetype_set(weft_archetype_of(w, child), 0, Token, {0});
    weft_resource_set(w, Purse, {0});
    weft_traverse(w, root, weft_child_of, on_visit, NULL);
    weft_query_parent_first(game.tokens, &(weft_tree_desc){.value = WEFT_TYPE(Token), .run = on_tree});
    weft_archetypes_each(w, on_rows, "visit");
    weft_query_destroy(weft_query_create(w, &(weft_query_desc){.name = "grouped", .group_by = group_by}));
    weft_remove(w, child, Token);
    weft_batch_spawn(w, &(weft_batch_desc){.count = 2, .types = {WEFT_TYPE(Badge), WEFT_TYPE(Handle)}});
    weft_batch_set(game.tokens, WEFT_VALUE(Badge, {0}));
    weft_batch_remove(game.tokens, Badge);
    weft_set(w, child, Handle, {0});
    weft_remove(w, child, Handle);
}

static void use_prefabs(weft_world *w) {
    weft_entity root = weft_spawn(w, WEFT_DEFAULT(Token), WEFT_VALUE(Step, {1}));
    weft_spawn(w, WEFT_DEFAULT(Badge), WEFT_VALUE(weft_child_of, {root}), WEFT_VALUE(Cargo, {root, "ore", 1}));
    weft_prefab *family = weft_prefab_from_entity(w, "family", root);
    weft_prefab_from_source(w, "variant", &(weft_prefab_source){"variant", .read = read_variant});
    weft_spawn_prefab(w, family, WEFT_VALUE(Token, {0}), WEFT_VALUE(Step, {2}));
    weft_defer(w);
    weft_spawn_prefab_raw(w, family, NULL, 0);
    weft_prefab_from_entity(w, "family", root);
    weft_commit(w);
    weft_prefab_from_entity(w, "family", root);
}

static void follow_changes(weft_world *w) {
    weft_tracker *tracker = weft_tracker_create(game.tokens, Letter);
    for (int i = 0; i < 2; i++) {
        weft_batch_set(game.tokens, WEFT_VALUE(Letter, {0}));
        weft_tracker_poll(tracker, NULL);
    }
    weft_batch_remove(game.tokens, Letter);
    weft_tracker_poll(tracker, NULL);
    weft_tracker_destroy(tracker);
    weft_query_sorted(game.tokens, &(weft_sort_desc){.by = WEFT_TYPE(Token), .key = sort_key});
    weft_schedule_each(w, on_entry, NULL);
    weft_emit(w, WEFT_WORLD, Letter, {0});
}

static void make_mistakes(weft_world *w) {
    weft_prefab_from_save(w, "two roots", game.save.data, game.save.size);
    weft_add(w, WEFT_NONE, Frozen);
    weft_set(w, WEFT_NONE, Token, {0});
    weft_spawn(w, WEFT_DEFAULT(Token), WEFT_VALUE(weft_key, {"root"}));
    weft_register_component(w, Position, .needs = {WEFT_TYPE(Unregistered)});
    weft_query_create(w, &(weft_query_desc){.name = "bad", .include = {WEFT_TYPE(Unregistered)}});
    weft_bundle_create(w, &(weft_bundle_desc){.name = "bad", .required = {WEFT_TYPE(Unregistered)}});
    weft_system_add(
        w, &(weft_system_desc){.phase = WEFT_PHASE_UPDATE, .run = run_system, .before = {"a"}, .after = {"a"}});
    weft_load_memory(w, game.save.data, game.save.size - 1, NULL);
    weft_load_memory(w, game.save.data, game.save.size, &(weft_load_desc){.instantiate = true});
    weft_load_file(w, WEFT_TEST_DATA "/version1.weft", NULL);
    weft_save_file(w, WEFT_TEST_DATA "/no such folder/save.weft", NULL);
    weft_json_load_file(w, WEFT_TEST_DATA "/version1.weft", NULL);
    weft_json_load_memory(w, "{\"entities\": [{}, 3]}", 21, NULL);
}

static void play(weft_world *w) {
    uint64_t hash;
    change_entities(w);
    use_prefabs(w);
    follow_changes(w);
    weft_signal(w, WEFT_WORLD, Ping);
    weft_plugin_add(w, plugin, NULL);
    weft_profiler_set(w, &(weft_profiler){.begin = on_profile});
    weft_update(w, 1.0 / 60);
    weft_profiler_set(w, NULL);
    weft_emit(w, WEFT_WORLD, Letter, {0});
    weft_sync_test(w, &(weft_sync_desc){.before_step = before_step});
    weft_state_push(w, "menu");
    weft_state_pop(w);
    weft_world_hash(w, &hash);
    weft_save_memory(w, &game.save, &(weft_save_desc){.keep = keep});
    make_mistakes(w);
    weft_load_memory(w, game.save.data, game.save.size, &(weft_load_desc){.on_entity = on_entity});
    weft_spawn(w, WEFT_DEFAULT(Handle), WEFT_DEFAULT(Badge));
    weft_checkpoint_restore(game.middle);
    weft_despawn(w, weft_key_find(w, "root"));
    weft_checkpoint_save(game.middle);
    weft_bytes_free(w, &game.save);
    weft_save_memory(w, &game.save, NULL);
    weft_load_memory(w, game.save.data, game.save.size, &(weft_load_desc){.instantiate = true});
    weft_load_memory(w, game.save_of_fields.data, game.save_of_fields.size, NULL);
    weft_clear_entities(w);
}

/* False if the game ended before that many callbacks had run. */
static bool play_until(int callbacks) {
    game.countdown = callbacks;
    if (setjmp(game.escape)) return true;
    play(game.w);
    game.countdown = 0;
    return false;
}

static bool is_one_of(const char *where, const char *kinds) {
    char word[32], list[512];
    (void)snprintf(word, sizeof word, " %s ", where);
    (void)snprintf(list, sizeof list, " %s ", kinds);
    return strstr(list, word) != NULL;
}

static void assert_usable(weft_world *w, int callbacks) {
    bool failed = weft_world_failed(w);
    if (is_one_of(game.where, "system condition profiler each job observer visit tree plugin before_step on_entity "
                              "make init save load_fields visit_entities keep read key listing inbox declared"))
        assert_false(failed);
    if (is_one_of(game.where, "query fill drop overwrite")) assert_true(failed);
    assert_false(weft_is_staging(w));
    if (failed) assert_ok(callbacks % 2 ? weft_clear_entities(w) : weft_checkpoint_restore(game.start));
    assert_ok(weft_world_check(w));
    assert_ok(weft_checkpoint_restore(game.start));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_true(weft_spawn(w, WEFT_DEFAULT(Token), WEFT_DEFAULT(Frozen), WEFT_DEFAULT(Badge), WEFT_DEFAULT(Handle)));
    assert_ok(weft_checkpoint_save(game.middle));
    assert_ok(weft_update(w, 1.0 / 60));
    assert_int_equal(weft_query_count(game.tokens), 2);
    assert_int_equal(weft_query_sorted(game.tokens, &(weft_sort_desc){WEFT_TYPE(Token), .key = sort_key}).count, 2);
    const weft_prefab *remade = weft_prefab_from_entity(w, "family", weft_spawn(w, WEFT_VALUE(Step, {5})));
    assert_steps(w, weft_spawn_prefab_raw(w, remade, NULL, 0), 5);
    assert_ok(weft_world_check(w));
}

TEST(world_works_again_and_frees_everything_after_a_jump_from_any_callback) {
    char seen[400] = "";
    bool jumped = true;
    int kinds = 0;
    weft_bytes save_of_fields;
    assert_ok(weft_register_component(w, Token, .fields = {WEFT_FIELD(Token, serial, "uint32_t")}));
    weft_spawn(w, WEFT_DEFAULT(Token));
    assert_ok(weft_save_memory(w, &save_of_fields, NULL));
    for (int callbacks = 1; jumped; callbacks++) {
        test_heap heap = {0};
        memset(&game, 0, sizeof game);
        game.save_of_fields = save_of_fields;
        game.w = weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&heap),
                                                      .on_error = {on_error, NULL},
                                                      .tasks = {run_jobs_now, wait_for_nothing, NULL}});
        set_up(game.w);
        jumped = play_until(callbacks);
        if (jumped) {
            weft_result result = weft_world_recover(game.w);
            assert_int_equal(result, weft_world_failed(game.w) ? WEFT_ERROR_STATE : WEFT_OK);
            assert_usable(game.w, callbacks);
            if (!is_one_of(game.where, seen)) {
                (void)snprintf(seen + strlen(seen), sizeof seen - strlen(seen), " %s", game.where);
                kinds++;
            }
        }
        weft_bytes_free(game.w, &game.save);
        weft_world_destroy(game.w);
        if (heap.blocks || heap.misuses)
            fail_msg("%zu blocks are left after callback %d, %s", heap.blocks, callbacks, game.where);
        if (!jumped ||
            is_one_of(game.where,
                      "system condition profiler each job observer visit tree plugin key listing inbox declared"))
            assert_int_equal(game.live, 0);
    }
    assert_int_equal(kinds, KINDS_OF_CALLBACK);
    weft_bytes_free(w, &save_of_fields);
}

static void jump(UNUSED weft_world *w, UNUSED double dt, UNUSED void *ctx) { longjmp(game.escape, 1); }

TEST(stuck_world_names_the_way_out) {
    SYSTEM(w, .name = "jump", .phase = WEFT_PHASE_FIXED_UPDATE, .run = jump);
    if (!setjmp(game.escape)) weft_step(w);
    assert_refused(f, weft_update(w, 0), WEFT_ERROR_STATE, "weft_update", "weft_world_recover");
    assert_refused(f, weft_compact(w, NULL, NULL), WEFT_ERROR_STATE, "weft_compact", "weft_world_recover");
    assert_refused(f, weft_phase_run(w, WEFT_PHASE_FIXED_UPDATE, 0), WEFT_ERROR_STATE, "weft_phase_run",
                   "weft_world_recover");
    assert_string_equal(weft_last_error(w)->system, "jump");
    assert_ok(weft_world_recover(w));
    assert_int_equal(weft_world_time(w).step, 0);
}

static void jump_from_handler(UNUSED const weft_error *error, UNUSED void *ctx) { longjmp(game.escape, 1); }

TEST(world_stuck_in_its_handler_names_the_way_out_and_a_refusal_does_not_fail_it) {
    game.w = weft_world_create(&(weft_world_desc){.on_error = {jump_from_handler, NULL}});
    weft_spawn(game.w, WEFT_VALUE(weft_key, {"boss"}));
    if (!setjmp(game.escape)) weft_spawn(game.w, WEFT_VALUE(weft_key, {"boss"}));
    assert_int_equal(weft_update(game.w, 0), WEFT_ERROR_STATE);
    assert_non_null(strstr(weft_last_error(game.w)->message, "weft_world_recover"));
    assert_ok(weft_world_recover(game.w));
    assert_non_null(strstr(weft_last_error(game.w)->message, "boss"));
    assert_ok(weft_update(game.w, 0));
    weft_world_destroy(game.w);
}

TEST(scratch_that_is_held_across_a_recovery_is_empty) {
    weft_scratch scratch = {0};
    size_t before = f->heap.bytes;
    for (int round = 0; round < 2; round++) {
        assert_non_null(weft_scratch_alloc(w, &scratch, 100, 1));
        assert_ok(weft_world_recover(w));
        assert_true(f->heap.bytes <= before);
    }
    weft_scratch_free(w, &scratch);
}

static void recover_is_refused(weft_world *w, UNUSED fixture *f) {
    assert_int_equal(weft_world_recover(w), WEFT_ERROR_STATE);
}

TEST(recover_drops_what_was_staged_and_is_refused_in_a_job) {
    weft_entity e = weft_spawn_empty(w);
    weft_defer(w);
    weft_entity staged = weft_spawn(w, WEFT_DEFAULT(Tracked));
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_world_recover(w));
    assert_true(weft_is_alive(w, e) && !weft_is_despawning(w, e) && !weft_is_alive(w, staged));
    assert_live(f, 0);
    assert_refused(f, in_job(f, recover_is_refused), WEFT_ERROR_STATE, "weft_world_recover", "a job");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
