/* Calls that run out of memory in a world with none to spare: each says so, and changes nothing. */
#include "support/support.h"

static void add_conditional_system(weft_world *w, fixture *f) {
    weft_system_add(w, &(weft_system_desc){"s", WEFT_PHASE_UPDATE, count_runs, .after = {"t"}, .ctx = &f->calls,
                                           .run_if = weft_if_state("play")});
}

static void start_trace(weft_world *w, UNUSED fixture *f) { weft_trace_start(w, 10); }
static void save_checkpoint(weft_world *w, UNUSED fixture *f) { weft_checkpoint_save(weft_checkpoint_create(w)); }
static void set_text(weft_world *w, fixture *f) { weft_set(w, f->a, Label, {"new"}); }
static void link_sparsely(UNUSED weft_world *w, fixture *f) { weft_batch_set(f->query, WEFT_VALUE(Owes, {f->b, 1})); }
static void clone_tree(weft_world *w, fixture *f) { weft_clone(w, f->a, true); }
static void reserve(weft_world *w, UNUSED fixture *f) {
    weft_reserve(w, 5000, (const weft_type *[]){WEFT_TYPE(Wide)}, 1);
}
static void observe(weft_world *w, fixture *f) {
    weft_observe(w, &(weft_observer_desc){f->a, WEFT_TYPE(Hit), .run = count_events});
}
static void walk_archetypes(weft_world *w, fixture *f) { weft_archetypes_each(w, count_rows, &f->calls); }
static void traverse(weft_world *w, fixture *f) { weft_traverse(w, f->a, Owes, count_visits, &f->calls); }
static void fail_in_job(weft_span *span, UNUSED void *ctx) {
    weft_world_report(span->world, WEFT_ERROR_MEMORY, WEFT_NONE, "mod: no room");
}
static void report_from_job(UNUSED weft_world *w, fixture *f) { weft_query_parallel(f->query, fail_in_job, NULL); }

static void open_compacted(fixture *f) {
    weft_world *w = fixture_reopen(f, NULL);
    f->a = weft_spawn(w, WEFT_DEFAULT(Health), WEFT_DEFAULT(Tracked));
    f->b = weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a}), WEFT_VALUE(Owes, {f->a, 0}), WEFT_DEFAULT(Marked));
    BATCH(w, 200, WEFT_TYPE(Health));
    f->query = QUERY(w, .include = {WEFT_TYPE(Health)}, .on_added = count_rows, .ctx = &f->calls);
    assert_ok(weft_compact(w, NULL, NULL));
}

static void starve(fixture *f, test_fn *call) {
    open_compacted(f);
    uint64_t hash = hash_of(f->w);
    int refusals = 0;
    for (uint64_t granted = 0;; granted++) {
        open_compacted(f);
        heap_fail_after(&f->heap, granted, true);
        call(f->w, f);
        heap_recover(&f->heap);
        for (uint32_t i = 0; i < f->log.count; i++) assert_int_equal(f->log.errors[i].code, WEFT_ERROR_MEMORY);
        if (f->log.count) assert_int_equal(hash_of(f->w), hash);
        refusals += f->log.count && strstr(f->log.errors[0].message, "out of memory; ");
        f->log.count = 0;
        if (!f->heap.refusals) break;
    }
    assert_true(refusals > 0);
}

TEST(setup_without_memory_changes_nothing) {
    starve(f, add_conditional_system);
    starve(f, start_trace);
    starve(f, observe);
    starve(f, reserve);
    starve(f, save_checkpoint);
}

TEST(change_without_memory_changes_nothing) {
    starve(f, set_text);
    starve(f, link_sparsely);
    starve(f, clone_tree);
}

TEST(walk_or_job_without_memory_changes_nothing) {
    starve(f, walk_archetypes);
    starve(f, traverse);
    starve(f, report_from_job);
}

TEST(system_whose_timer_finds_no_memory_waits_for_the_next_frame) {
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = count_runs, .ctx = &f->calls, .run_if = weft_if_after(0));
    assert_ok(weft_phase_run(w, WEFT_PHASE_POST_UPDATE, 0));
    heap_fail_after(&f->heap, 0, false);
    assert_refused(f, weft_update(w, 0), WEFT_ERROR_MEMORY, "weft_update", "memory");
    assert_int_equal(f->calls, 0);
    assert_ok(weft_update(w, 0));
    assert_int_equal(f->calls, 1);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
