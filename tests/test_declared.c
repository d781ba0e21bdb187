/* What a declared system may and may not do. */
#define _POSIX_C_SOURCE 200809L
#include "support/buffers.h"
#include "support/capture.h"
#include "support/host.h"
#include "support/sparse.h"

#include <fenv.h>
#include <unistd.h>

/* What a system tries, on its context. It tells whether that worked. */
typedef bool deed_fn(weft_world *w, fixture *f);

typedef struct attempt {
    fixture *f;
    deed_fn *deed;
    bool uses_world_itself, worked;
} attempt;

static void try_deed(weft_world *w, UNUSED double dt, void *ctx) {
    attempt *a = ctx;
    a->worked = a->deed(a->uses_world_itself ? a->f->w : w, a->f);
}

static void try_deed_on_span(weft_span *span, double dt, void *ctx) { try_deed(span->world, dt, ctx); }

/* Runs one update with the system "tester", which is the desc with a name and a function. */
static bool try_in(attempt a, weft_system_desc desc) {
    desc.name = "tester", desc.phase = WEFT_PHASE_UPDATE, desc.ctx = &a;
    if (desc.query)
        desc.each = try_deed_on_span;
    else
        desc.run = try_deed;
    assert_ok(weft_system_add(a.f->w, &desc));
    weft_result result = weft_update(a.f->w, 0);
    assert_int_equal(result != WEFT_OK, a.f->log.count != 0);
    assert_ok(weft_system_remove(a.f->w, "tester"));
    return a.worked;
}

#define TRIES(f, deed, ...) try_in((attempt){f, deed, false, false}, (weft_system_desc){__VA_ARGS__})

static void assert_blames(fixture *f, const char *call, const char *subject) {
    assert_int_equal(f->log.count, 1);
    assert_non_null(strstr(f->log.errors[0].message, "tester"));
    assert_string_equal(weft_last_error(f->w)->system, "tester");
    assert_error(f, WEFT_ERROR_STATE, call, subject);
}

static weft_entity spawn_one_of_each(weft_world *w, weft_entity target) {
    return weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Burning), WEFT_DEFAULT(Poison), WEFT_DEFAULT(Step),
                      WEFT_VALUE(Follows, {target, 0}), WEFT_VALUE(Owes, {target, 1}));
}

static weft_query *burning;

/* `a` and `b` have one of each kind of type, and edges to `c`. Only `b` is Marked, and `query` matches it. */
static weft_world *set_scene(fixture *f) {
    weft_world *w = fixture_add_sparse(f);
    assert_ok(register_buffers(w));
    assert_ok(weft_resource_set(w, Score, {1}));
    f->c = weft_spawn(w, WEFT_DEFAULT(Shield));
    f->a = spawn_one_of_each(w, f->c);
    f->b = spawn_one_of_each(w, f->c);
    assert_ok(weft_add(w, f->b, Marked));
    f->query = QUERY_OF(w, Marked);
    burning = QUERY_OF(w, Burning);
    return w;
}

#define DEED(name, ...) \
    static bool name(UNUSED weft_world *w, UNUSED fixture *f) { return (__VA_ARGS__); }

static weft_span *span_of_a(weft_world *w, fixture *f, weft_span *span) {
    return weft_archetype_span(w, weft_archetype_of(w, f->a), span);
}

static bool look_up(weft_world *w, fixture *f) {
    weft_lookup lookup = weft_lookup_of(w, Health);
    return weft_lookup_get(&lookup, f->a, Health);
}

static bool read_in_loop(weft_world *w, UNUSED fixture *f) {
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Health)}}) return weft_column(span, Health);
    return false;
}

static bool write_in_loop(weft_world *w, UNUSED fixture *f) {
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Health)}, .exclude = {WEFT_TYPE(Marked)}})
        return weft_column_mut(span, Health);
    return false;
}

static bool loop_by_bit(weft_world *w, UNUSED fixture *f) {
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Burning)}}) return true;
    return false;
}

static bool loop_by_change(weft_world *w, UNUSED fixture *f) {
    WEFT_EACH_MATCH(span, w, {.changed = {WEFT_TYPE(Health)}}) return true;
    return false;
}

static bool loop_via_bit(weft_world *w, UNUSED fixture *f) {
    WEFT_EACH_MATCH(span, w, {.via = {{{WEFT_TYPE(Follows)}, .exclude = {WEFT_TYPE(Stunned)}}}}) return true;
    return false;
}

static void read_column(weft_span *span, void *found) { *(bool *)found = weft_column(span, Shield); }

static bool read_in_visit(weft_world *w, UNUSED fixture *f) {
    bool found = false;
    weft_archetypes_with(w, Shield, read_column, &found);
    return found;
}

DEED(count_by_bit, weft_query_count(burning))
DEED(count_groups_by_bit, weft_query_groups(burning, NULL, 0))
DEED(get, weft_get(w, f->a, Health))
DEED(get_sparse, weft_get(w, f->a, Poison))
DEED(read_span, weft_column(span_of_a(w, f, &(weft_span){0}), Health))
DEED(read_bit, weft_is_enabled(w, f->a, Burning))
DEED(read_buffer, weft_buffer(w, f->a, Step, NULL))
DEED(read_resource, weft_resource(w, Score))
DEED(get_edge, weft_get_edge(w, f->a, Owes, f->c))
DEED(next_edge, weft_next_edge(w, f->a, Owes, WEFT_NONE))
DEED(sources, !weft_sources(w, f->c, Owes, count_visits, &f->calls))
DEED(traverse, !weft_traverse(w, f->c, Follows, count_visits, &f->calls))
DEED(walk_up, !weft_walk_up(w, f->a, Follows, 0, count_visits, &f->calls))
DEED(read_stamp, weft_is_dirty(weft_archetype_of(w, f->a), Health))
DEED(read_stamps, weft_is_any_dirty(weft_archetype_of(w, f->c)))

typedef struct use {
    deed_fn *deed;
    const char *call;
    const weft_type *type;
} use;

TEST(reading_needs_the_type_to_be_declared) {
    const use reads[] = {{get, "weft_get", WEFT_TYPE(Health)},
                         {get_sparse, "weft_get", WEFT_TYPE(Poison)},
                         {look_up, "weft_lookup_of", WEFT_TYPE(Health)},
                         {read_span, "weft_column", WEFT_TYPE(Health)},
                         {read_in_loop, "weft_column", WEFT_TYPE(Health)},
                         {read_in_visit, "weft_column", WEFT_TYPE(Shield)},
                         {loop_by_bit, "weft_cursor_open", WEFT_TYPE(Burning)},
                         {loop_via_bit, "weft_cursor_open", WEFT_TYPE(Stunned)},
                         {count_by_bit, "weft_query_count", WEFT_TYPE(Burning)},
                         {count_groups_by_bit, "weft_query_groups", WEFT_TYPE(Burning)},
                         {loop_by_change, "weft_cursor_open", WEFT_TYPE(Health)},
                         {read_bit, "weft_is_enabled", WEFT_TYPE(Burning)},
                         {read_buffer, "weft_buffer", WEFT_TYPE(Step)},
                         {read_resource, "weft_resource", WEFT_TYPE(Score)},
                         {get_edge, "weft_get_edge", WEFT_TYPE(Owes)},
                         {next_edge, "weft_next_edge", WEFT_TYPE(Owes)},
                         {sources, "weft_sources", WEFT_TYPE(Owes)},
                         {traverse, "weft_traverse", WEFT_TYPE(Follows)},
                         {walk_up, "weft_walk_up", WEFT_TYPE(Follows)},
                         {read_stamp, "weft_is_dirty", WEFT_TYPE(Health)},
                         {read_stamps, "weft_is_any_dirty", WEFT_TYPE(Shield)}};
    for (size_t i = 0; i < 2 * COUNT_OF(reads); i++) {
        const use *read = &reads[i / 2];
        attempt a = {f, read->deed, .uses_world_itself = i % 2};
        w = fixture_reopen(f, NULL), set_scene(f);
        assert_true(try_in(a, (weft_system_desc){.reads = {read->type}}));
        assert_ok(weft_mark_dirty(w, f->a, Health));
        assert_ok(weft_mark_dirty(w, f->c, Shield));
        assert_true(try_in(a, (weft_system_desc){.writes = {read->type}}));
        assert_false(try_in(a, (weft_system_desc){.reads = {WEFT_TYPE(Position)}}));
        assert_blames(f, read->call, read->type->name);
    }
}

DEED(get_mut, weft_get_mut(w, f->a, Health))
DEED(get_sparse_mut, weft_get_mut(w, f->a, Poison))
DEED(get_edge_mut, weft_get_edge_mut(w, f->a, Follows, f->c))
DEED(write_span, weft_column_mut(span_of_a(w, f, &(weft_span){0}), Health))
DEED(write_row, !weft_archetype_set(weft_archetype_of(w, f->a), 0, Health, {1}))
DEED(write_buffer, weft_buffer_mut(w, f->a, Step, NULL))
DEED(push, !weft_buffer_push(w, f->a, Step, {1}))
DEED(erase, !weft_buffer_erase(w, f->a, Step, 0, 1))
DEED(resize, !weft_buffer_resize(w, f->a, Step, 3))
DEED(mark, !weft_mark_dirty(w, f->a, Health))
DEED(mark_column, !weft_archetype_mark_dirty(weft_archetype_of(w, f->a), Health))
DEED(write_resource, weft_resource_mut(w, Score))
DEED(set_resource, !weft_resource_set(w, Score, {2}))
DEED(remove_resource, !weft_resource_remove(w, Score))
DEED(add_resource, !weft_resource_add(w, Score))

enum { WRITES_OF_ROWS = 10 };

/* The first WRITES_OF_ROWS write a row of `a`. */
static use write_at(size_t index) {
    const use writes[] = {{get_mut, "weft_get_mut", WEFT_TYPE(Health)},
                          {get_sparse_mut, "weft_get_mut", WEFT_TYPE(Poison)},
                          {get_edge_mut, "weft_get_edge_mut", WEFT_TYPE(Follows)},
                          {write_span, "weft_column_mut", WEFT_TYPE(Health)},
                          {write_in_loop, "weft_column_mut", WEFT_TYPE(Health)},
                          {write_row, "weft_archetype_set", WEFT_TYPE(Health)},
                          {write_buffer, "weft_buffer_mut", WEFT_TYPE(Step)},
                          {push, "weft_buffer_push", WEFT_TYPE(Step)},
                          {erase, "weft_buffer_erase", WEFT_TYPE(Step)},
                          {resize, "weft_buffer_resize", WEFT_TYPE(Step)},
                          {mark, "weft_mark_dirty", WEFT_TYPE(Health)},
                          {mark_column, "weft_archetype_mark_dirty", WEFT_TYPE(Health)},
                          {write_resource, "weft_resource_mut", WEFT_TYPE(Score)},
                          {set_resource, "weft_resource_set", WEFT_TYPE(Score)},
                          {remove_resource, "weft_resource_remove", WEFT_TYPE(Score)},
                          {add_resource, "weft_resource_add", WEFT_TYPE(Score)}};
    return index < COUNT_OF(writes) ? writes[index] : (use){0};
}

TEST(writing_needs_the_type_among_the_writes) {
    set_scene(f);
    for (size_t i = 0; write_at(i).deed; i++) {
        use write = write_at(i);
        assert_true(TRIES(f, write.deed, .writes = {write.type}));
        assert_true(TRIES(f, write.deed, .query = f->query, .writes = {write.type}));
        assert_false(TRIES(f, write.deed, .reads = {write.type}, .structural = true));
        assert_blames(f, write.call, write.type->name);
    }
}

TEST(parallel_system_writes_only_its_own_rows) {
    set_scene(f);
    weft_query *own = QUERY(w, .include = {WEFT_TYPE(Health)}, .exclude = {WEFT_TYPE(Marked)});
    for (size_t i = 0; i < WRITES_OF_ROWS; i++) {
        use write = write_at(i);
        assert_true(TRIES(f, write.deed, .query = own, .parallel = true, .writes = {write.type}));
        assert_false(TRIES(f, write.deed, .query = f->query, .parallel = true, .writes = {write.type}));
        assert_int_equal(f->log.errors[0].entity, f->a);
        assert_blames(f, write.call, write.type->name);
    }
}

TEST(parallel_system_cannot_write_a_span_that_is_only_partly_its_own) {
    f->a = weft_ids_at(BATCH(w, 2, WEFT_TYPE(Health)), 0);
    assert_false(TRIES(f, write_span, .query = QUERY_OF(w, Health), .parallel = true, .rows_per_job = 1,
                       .writes = {WEFT_TYPE(Health)}));
    for (int job = 0; job < 2; job++) assert_error(f, WEFT_ERROR_STATE, "weft_column_mut", "Health");
}

TEST(world_itself_cannot_be_written_through) {
    set_scene(f);
    assert_false(try_in((attempt){f, get_mut, true, false}, (weft_system_desc){.writes = {WEFT_TYPE(Health)}}));
    assert_blames(f, "weft_get_mut", "jobs are running");
}

DEED(flip_a, !weft_set_enabled(w, f->a, Burning, false))

TEST(row_that_the_query_passes_over_is_not_visited) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Burning), WEFT_DEFAULT(Shield));
    assert_ok(weft_set_enabled(w, weft_clone(w, f->a, false), Shield, true));
    assert_false(TRIES(f, flip_a, .query = QUERY_OF(w, Shield), .writes = {WEFT_TYPE(Burning)}));
    assert_blames(f, "weft_set_enabled", "Burning");
}

static bool draw_health(void *value, void *w) {
    weft_random *random = weft_resource_mut(w, weft_random);
    ((Health *)value)->points = (int32_t)weft_random_below(random, 1000);
    return random;
}

DEED(spawn_bundle, weft_spawn_bundle_named_raw(w, "random", NULL, 0))

TEST(factory_of_a_bundle_may_draw_from_a_resource_that_is_declared) {
    weft_bundle_create(w, &(weft_bundle_desc){"random", .with = {{WEFT_TYPE(Health), .make = draw_health, .ctx = w}}});
    assert_true(TRIES(f, spawn_bundle, .writes = {WEFT_TYPE(weft_random)}, .structural = true));
    assert_int_equal(count_with(w, Health), 1);
    assert_false(TRIES(f, spawn_bundle, .reads = {WEFT_TYPE(weft_random)}, .structural = true));
    assert_error(f, WEFT_ERROR_STATE, "weft_resource_mut", "weft_random");
    assert_error(f, WEFT_ERROR_ARGUMENT, "weft_spawn_bundle", "factory");
}

DEED(visit_dirty, !weft_archetypes_dirty(w, count_rows, &f->calls))
DEED(mark_all, !weft_archetype_mark_all_dirty(weft_archetype_of(w, f->c)))

TEST(calls_on_every_column_are_refused) {
    set_scene(f);
    assert_false(TRIES(f, visit_dirty, .writes = {WEFT_TYPE(Shield)}));
    assert_blames(f, "weft_archetypes_dirty", "weft_is_dirty");
    assert_false(TRIES(f, mark_all, .writes = {WEFT_TYPE(Shield)}));
    assert_blames(f, "weft_archetype_mark_all_dirty", "weft_archetype_mark_dirty");
}

static bool ask_about_structure(weft_world *w, fixture *f) {
    int rows = 0;
    WEFT_EACH(span, f->query) rows += (int)span->count;
    return rows == 1 && weft_query_count(f->query) == 1 && weft_has(w, f->a, Health) && weft_has(w, f->a, Poison) &&
           weft_has(w, f->a, Step) && !weft_has(w, f->a, Marked) && !weft_get_raw(w, f->a, WEFT_TYPE(Unregistered));
}

TEST(what_entities_have_needs_no_declaration) {
    set_scene(f);
    assert_true(TRIES(f, ask_about_structure, .reads = {WEFT_TYPE(Position)}));
}

static bool describe_a(weft_world *w, fixture *f) { return weft_entity_text(w, f->a, f->notes, sizeof f->notes); }

TEST(text_of_an_entity_has_only_the_values_that_are_declared) {
    set_scene(f);
    assert_true(TRIES(f, describe_a, .reads = {WEFT_TYPE(Health)}));
    assert_true(strstr(f->notes, "Health {points: 100}") && strstr(f->notes, "Poison") && !strstr(f->notes, "damage"));
}

TEST(query_counts_as_read_and_not_as_written) {
    set_scene(f);
    weft_query *queries[] = {QUERY(w, .include = {WEFT_TYPE(Marked), WEFT_TYPE(Health)}),
                             QUERY(w, .present = {WEFT_TYPE(Shield)}, .exclude = {WEFT_TYPE(Health)}),
                             QUERY(w, .include = {WEFT_TYPE(Marked)}, .changed = {WEFT_TYPE(Health)})};
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        assert_true(TRIES(f, get, .query = queries[i], .reads = {WEFT_TYPE(Position)}));
        assert_ok(weft_mark_dirty(w, f->b, Health));
        assert_false(TRIES(f, get_mut, .query = queries[i], .reads = {WEFT_TYPE(Position)}));
        assert_blames(f, "weft_get_mut", "Health");
    }
}

DEED(spawn, weft_spawn(w, WEFT_DEFAULT(Velocity)))
DEED(spawn_at, !weft_spawn_at(w, 900, WEFT_DEFAULT(Velocity)))
DEED(spawn_batch, weft_batch_spawn(w, &(weft_batch_desc){.count = 2}).count)
DEED(spawn_prefab, weft_spawn_prefab_raw(w, weft_prefab_at(w, 0), NULL, 0))
DEED(clone, weft_clone(w, f->a, false))
DEED(overwrite, !weft_set(w, f->a, Health, {3}))
DEED(set_sparse, !weft_set(w, f->a, Poison, {9}))
DEED(set_buffer, !weft_buffer_set(w, f->a, Step, &(Step){1}, 1))
DEED(add, !weft_add(w, f->a, Frozen))
DEED(take_away, !weft_remove(w, f->a, Frozen))
DEED(cut_edge, !weft_remove_edge(w, f->a, Owes, f->c))
DEED(emit, !weft_emit(w, WEFT_WORLD, Hit, {1}))
DEED(despawn, !weft_despawn(w, f->a))

static void score_hit(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    weft_resource_mut(w, Score)->points++;
}

TEST(only_a_structural_system_makes_calls_that_wait_for_the_merge) {
    const use calls[] = {{spawn, "weft_spawn", NULL},
                         {spawn_at, "weft_spawn_at", NULL},
                         {spawn_batch, "weft_batch_spawn", NULL},
                         {spawn_prefab, "weft_spawn_prefab", NULL},
                         {clone, "weft_clone", NULL},
                         {overwrite, "weft_set", NULL},
                         {set_sparse, "weft_set", NULL},
                         {set_buffer, "weft_buffer_set", NULL},
                         {add, "weft_add", NULL},
                         {take_away, "weft_remove", NULL},
                         {cut_edge, "weft_remove_edge", NULL},
                         {flip_a, "weft_set_enabled", NULL},
                         {emit, "weft_emit", NULL},
                         {despawn, "weft_despawn", NULL}};
    set_scene(f);
    assert_non_null(weft_prefab_from_entity(w, "shield", f->c));
    OBSERVE(w, WEFT_WORLD, Hit, .run = score_hit);
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        uint64_t before = hash_of(w);
        assert_false(TRIES(f, calls[i].deed, .query = f->query, .writes = {WEFT_TYPE(Health), WEFT_TYPE(Burning)}));
        assert_blames(f, calls[i].call, "structural");
        assert_int_equal(hash_of(w), before);
        assert_true(TRIES(f, calls[i].deed, .reads = {WEFT_TYPE(Position)}, .structural = true));
        assert_int_not_equal(hash_of(w), before);
    }
}

DEED(flip_own, !weft_set_enabled(w, f->b, Burning, f->calls) && weft_is_enabled(w, f->b, Burning) == f->calls)
DEED(flip_what_is_missing, !weft_set_enabled(w, f->b, Shield, true))

TEST(flip_of_a_visited_row_is_a_write) {
    set_scene(f);
    for (int kind = 0; kind < 4; kind++) {
        bool parallel = kind / 2, structural = kind % 2;
        f->calls = kind % 2;
        assert_false(TRIES(f, flip_own, .query = f->query, .parallel = parallel, .structural = structural,
                           .reads = {WEFT_TYPE(Burning)}));
        if (!structural) assert_blames(f, "weft_set_enabled", "Burning");
        /* A structural system's has waited for the merge. */
        assert_int_equal(weft_is_enabled(w, f->b, Burning) == f->calls, structural);
        assert_ok(weft_set_enabled(w, f->b, Burning, !f->calls));
        assert_true(TRIES(f, flip_own, .query = f->query, .parallel = parallel, .structural = structural,
                          .writes = {WEFT_TYPE(Burning)}));
        assert_int_equal(weft_is_enabled(w, f->b, Burning), f->calls);
    }
    assert_false(TRIES(f, flip_what_is_missing, .query = f->query, .writes = {WEFT_TYPE(Shield)}));
    assert_error(f, WEFT_ERROR_MISSING, "weft_set_enabled", "Shield");
}

TEST(declaration_is_checked_when_the_system_is_added) {
    weft_system_desc desc = {"tester", WEFT_PHASE_UPDATE, count_runs, .reads = {WEFT_TYPE(Unregistered)}};
    assert_refused(f, weft_system_add(w, &desc), WEFT_ERROR_MISSING, "weft_system_add", "Unregistered");
    desc.reads[0] = NULL, desc.writes[0] = WEFT_TYPE(Unregistered);
    assert_refused(f, weft_system_add(w, &desc), WEFT_ERROR_MISSING, "weft_system_add", "Unregistered");
    desc = (weft_system_desc){
        "tester",         WEFT_PHASE_UPDATE,           .query = QUERY_OF(w, Health), .each = try_deed_on_span,
        .parallel = true, .writes = {WEFT_TYPE(Score)}};
    assert_refused(f, weft_system_add(w, &desc), WEFT_ERROR_ARGUMENT, "weft_system_add", "Score");
    assert_int_equal(weft_world_stats(w).systems, 0);
}

static void heal_a(weft_world *w, UNUSED double dt, void *ctx) {
    const fixture *f = ctx;
    weft_lookup lookup = weft_lookup_of(w, Health);
    const Health *health = weft_lookup_get(&lookup, f->a, Health);
    if (health) weft_get_mut(w, f->a, Health)->points = health->points + 1;
}

TEST(declared_system_finds_archetypes_that_were_made_after_it) {
    enum { TAGS = 12 };
    const weft_type *tags[TAGS];
    register_numbered(w, "T", tags, TAGS);
    SYSTEM(w, "heal", WEFT_PHASE_UPDATE, heal_a, .ctx = f, .writes = {WEFT_TYPE(Health)});
    assert_ok(weft_update(w, 0));
    f->a = weft_spawn(w, WEFT_VALUE(Health, {0}));
    for (int32_t i = 1; i < 1 << TAGS; i++) {
        const weft_type *tag = tags[__builtin_ctz((unsigned)i)];
        assert_ok((weft_has_raw(w, f->a, tag) ? weft_remove_raw : weft_add_raw)(w, f->a, tag));
        if (i % 1000 == 0) assert_ok(weft_compact(w, NULL, NULL));
        assert_ok(weft_update(w, 0));
        assert_int_equal(FIELD(w, f->a, Health, points), i);
    }
}

static void misread(weft_world *w, UNUSED double dt, void *ctx) {
    if (!weft_get(w, 1, Health)) (void)snprintf(ctx, WEFT_MAX_ERROR_SYSTEM, "%s", weft_last_error(w)->system);
}

static void list_system(const weft_error *error, void *f) { note(f, "%s@%d", error->system, (int)error->step); }

TEST(errors_of_a_group_name_their_own_systems_in_order) {
    host tasks = {.threaded = true};
    weft_world_desc descs[] = {{.workers = 1}, {.workers = 3}, hosted_by(&tasks)};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        char seen[3][WEFT_MAX_ERROR_SYSTEM] = {""};
        const char *names[] = {"a", "b", "c"};
        descs[i].on_error = (weft_error_handler){list_system, f};
        weft_world *other = weft_world_create(&descs[i]);
        assert_ok(weft_register_component(other, Health));
        assert_ok(weft_step(other));
        for (int n = 0; n < 3; n++)
            SYSTEM(other, names[n], WEFT_PHASE_FIXED_UPDATE, misread, .ctx = seen[n], .reads = {WEFT_TYPE(weft_name)});
        assert_int_equal(weft_step(other), WEFT_ERROR_STATE);
        assert_notes(f, "a@1 b@1 c@1");
        for (int n = 0; n < 3; n++) assert_string_equal(seen[n], names[n]);
        weft_world_destroy(other);
    }
}

static void misread_and_measure_stderr(weft_world *w, UNUSED double dt, void *written) {
    if (!weft_get(w, 1, Health)) *(off_t *)written = lseek(STDERR_FILENO, 0, SEEK_CUR);
}

TEST(refusal_reaches_stderr_at_once_and_only_once_where_there_is_no_handler) {
    char text[1024] = "";
    off_t before_merge = 0;
    weft_world *plain = weft_world_create(NULL);
    assert_ok(weft_register_component(plain, Health));
    SYSTEM(plain, "tester", WEFT_PHASE_UPDATE, misread_and_measure_stderr, .ctx = &before_merge,
           .reads = {WEFT_TYPE(weft_name)});
    stderr_capture capture = capture_stderr();
    weft_result result = weft_update(plain, 0);
    release_stderr(capture, text, sizeof text);
    assert_int_equal(result, WEFT_ERROR_STATE);
    assert_int_equal(strlen(text), before_merge);
    assert_string_equal(text, "weft_get: system \"tester\" has not declared Health; add it to its `reads` (system "
                              "\"tester\", step 0)\n");
    assert_string_equal(weft_last_error(plain)->system, "tester");
    weft_world_destroy(plain);
}

static void round_upward(UNUSED weft_world *w, UNUSED double dt, void *found) {
    *(int *)found = fegetround();
    fesetround(FE_UPWARD);
}

TEST(float_mode_of_one_system_does_not_reach_the_next) {
    int found[2] = {-1, -1};
    for (int i = 0; i < 2; i++)
        SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = round_upward, .ctx = &found[i], .reads = {WEFT_TYPE(Health)});
    assert_ok(weft_update(w, 0));
    assert_true(found[0] == FE_TONEAREST && found[1] == FE_TONEAREST && fegetround() == FE_TONEAREST);
}

static bool leave_own_cursor_open(weft_world *w, UNUSED fixture *f) {
    weft_cursor cursor;
    return weft_cursor_open_desc(&cursor, w, &(weft_query_desc){.include = {WEFT_TYPE(Marked)}});
}

TEST(cursor_that_is_left_open_is_reported) {
    set_scene(f);
    assert_true(TRIES(f, leave_own_cursor_open, .reads = {WEFT_TYPE(Health)}));
    assert_blames(f, "weft_cursor_open", "left a cursor");
}

static void visit_nothing(UNUSED weft_span *span, UNUSED double dt, UNUSED void *ctx) {}

static bool loop_over_query(UNUSED weft_world *w, fixture *f) {
    weft_cursor cursor;
    return !weft_cursor_close(weft_cursor_open(&cursor, f->query));
}

TEST(changes_that_a_system_of_the_group_uses_up_cannot_be_looped_over) {
    f->query = QUERY(w, .changed = {WEFT_TYPE(Health)});
    assert_true(TRIES(f, loop_over_query, .reads = {WEFT_TYPE(Health)}));
    SYSTEM(w, "watcher", WEFT_PHASE_UPDATE, .query = f->query, .each = visit_nothing, .reads = {WEFT_TYPE(Health)});
    assert_false(TRIES(f, loop_over_query, .reads = {WEFT_TYPE(Health)}));
    assert_blames(f, "weft_cursor_open", "watcher");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
