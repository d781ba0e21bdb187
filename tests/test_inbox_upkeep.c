/* Inboxes as state: the hash, checkpoints, compaction, memory, and recovery from a longjmp. */
#include "support/buffers.h"
#include "support/inboxes.h"

#define FIXED WEFT_PHASE_FIXED_UPDATE
#define FRAME WEFT_PHASE_UPDATE

static void ignore_events(UNUSED weft_world *w, UNUSED double dt, UNUSED void *ctx) {}

#define RECEIVER(w, name, phase, ...) SYSTEM(w, name, phase, ignore_events, .receives = {__VA_ARGS__})

/* ---- The hash ---- */

INBOX_TEST(empty_inboxes_and_those_of_frames_add_nothing_to_the_hash) {
    uint64_t before = hash_of(w);
    RECEIVER(w, "fixed", FIXED, WEFT_TYPE(Position), WEFT_TYPE(weft_on_spawn));
    RECEIVER(w, "frame", FRAME, WEFT_TYPE(Hit));
    EMIT_HITS(w, 1);
    assert_int_equal(hash_of(w), before);
    assert_ok(weft_emit(w, WEFT_WORLD, Position, {0, 0}));
    assert_int_not_equal(hash_of(w), before);
    assert_ok(weft_phase_run(w, FIXED, 0));
    assert_int_equal(hash_of(w), before);
}

static uint64_t hash_with(fixture *f, const char *system, const weft_type *type, const int32_t *values, size_t count) {
    weft_world *w = fixture_reopen(f, NULL);
    assert_ok(register_hit(w));
    assert_ok(register_buffers(w));
    RECEIVER(w, system, FIXED, type);
    for (size_t i = 0; i < count; i++) assert_ok(weft_emit_raw(w, WEFT_WORLD, type, &values[i]));
    return hash_of(w);
}

TEST(hash_tells_systems_types_values_and_orders_apart) {
    static const int32_t values[] = {1, 2, 1};
    const uint64_t hashes[] = {
        hash_with(f, "a", WEFT_TYPE(Hit), values, 2),     hash_with(f, "b", WEFT_TYPE(Hit), values, 2),
        hash_with(f, "a", WEFT_TYPE(Health), values, 2),  hash_with(f, "a", WEFT_TYPE(Hit), values + 1, 2),
        hash_with(f, "a", WEFT_TYPE(Hit), values, 3),     hash_with(f, "a", WEFT_TYPE(Frozen), values, 1),
        hash_with(f, "a", WEFT_TYPE(Frozen), values, 2),  hash_with(f, "a", WEFT_TYPE(Step), values, 2),
        hash_with(f, "a", WEFT_TYPE(Step), values + 1, 2)};
    for (size_t i = 0; i < COUNT_OF(hashes); i++)
        for (size_t j = 0; j < i; j++) assert_int_not_equal(hashes[i], hashes[j]);
}

TEST(hash_depends_on_no_order_of_adding_and_on_no_padding) {
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        assert_ok(register_buffers(w = fixture_reopen(f, NULL)));
        RECEIVER(w, i ? "a" : "b", FIXED, i ? WEFT_TYPE(Cargo) : WEFT_TYPE(Step),
                 i ? WEFT_TYPE(Step) : WEFT_TYPE(Cargo));
        RECEIVER(w, i ? "b" : "a", FIXED, WEFT_TYPE(Cargo), WEFT_TYPE(Step));
        Cargo cargo;
        memset(&cargo, i, sizeof cargo);
        cargo.owner = 3, cargo.name = "ore", cargo.amount = 4;
        assert_ok(weft_emit_raw(w, WEFT_WORLD, WEFT_TYPE(Cargo), &cargo));
        assert_ok(weft_emit(w, WEFT_WORLD, Step, {1}));
        hashes[i] = hash_of(w);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(event_without_fields_cannot_be_hashed_unless_it_is_transient) {
    uint64_t before = hash_of(w), hash;
    assert_ok(weft_register_component(w, Hit, .transient = true));
    HIT_READER(f, "a", FIXED);
    EMIT_HITS(w, 1);
    assert_int_equal(hash_of(w), before);
    weft_checkpoint *checkpoint = saved_now(w);
    run_once(w);
    assert_ok(weft_rollback(checkpoint));
    run_once(w);
    assert_notes(f, "a:1 a:1");

    assert_ok(weft_register_component(w = fixture_reopen(f, NULL), Hit));
    HIT_READER(f, "a", FIXED);
    EMIT_HITS(w, 1);
    assert_refused(f, weft_world_hash(w, &hash), WEFT_ERROR_ARGUMENT, "weft_world_hash", "Hit");
}

/* ---- Checkpoints ---- */

INBOX_TEST(restore_takes_back_every_inbox_and_rollback_only_the_fixed) {
    HIT_READER(f, "fixed", FIXED);
    HIT_READER(f, "frame", FRAME);
    EMIT_HITS(w, 1);
    uint64_t hash = hash_of(w);
    weft_checkpoint *checkpoint = saved_now(w);
    run_once(w);
    assert_notes(f, "fixed:1 frame:1");

    EMIT_HITS(w, 2);
    assert_ok(weft_rollback(checkpoint));
    assert_int_equal(hash_of(w), hash);
    EMIT_HITS(w, 3);
    run_once(w);
    assert_notes(f, "fixed:1,3 frame:2,3");

    assert_ok(weft_rollback(checkpoint));
    assert_restores(w, checkpoint, hash);
    run_once(w);
    assert_notes(f, "fixed:1 frame:1");
}

INBOX_TEST(checkpoints_of_two_futures_stay_apart) {
    HIT_READER(f, "a", FIXED);
    EMIT_HITS(w, 1);
    weft_checkpoint *fork = saved_now(w);
    EMIT_HITS(w, 2);
    weft_checkpoint *left = saved_now(w);
    assert_ok(weft_rollback(fork));
    EMIT_HITS(w, 3, 4);
    weft_checkpoint *right = saved_now(w);
    assert_ok(weft_rollback(left));
    run_once(w);
    assert_ok(weft_rollback(right));
    assert_ok(weft_checkpoint_save(left));
    assert_ok(weft_rollback(left));
    run_once(w);
    assert_notes(f, "a:1,2 a:1,3,4");
}

INBOX_TEST(restore_goes_by_the_name_of_the_system) {
    HIT_READER(f, "old", FIXED);
    EMIT_HITS(w, 1);
    uint64_t hash = hash_of(w);
    weft_checkpoint *checkpoint = saved_now(w);
    assert_ok(weft_system_remove(w, "old"));
    HIT_READER(f, "new", FIXED);
    EMIT_HITS(w, 2);
    assert_restores(w, checkpoint, hash);
    EMIT_HITS(w, 3);
    HIT_READER(f, "old", FIXED);
    run_once(w);
    assert_notes(f, "new:3 old:1");
}

static void emit_tracked(weft_world *w, int count) {
    for (int i = 0; i < count; i++) assert_ok(weft_emit(w, WEFT_WORLD, Tracked, {i, NULL}));
}

#define assert_copies(f, count, call)                         \
    do {                                                      \
        int64_t before = (f)->ledger.copies;                  \
        assert_ok(call);                                      \
        assert_int_equal((f)->ledger.copies - before, count); \
    } while (0)

TEST(checkpoint_copies_only_the_events_that_it_lacks) {
    RECEIVER(w, "a", FIXED, WEFT_TYPE(Tracked));
    emit_tracked(w, 10);
    weft_checkpoint *checkpoint = saved_now(w);
    assert_copies(f, 0, weft_checkpoint_save(checkpoint));
    emit_tracked(w, 2);
    assert_copies(f, 2, weft_checkpoint_save(checkpoint));
    emit_tracked(w, 3);
    assert_copies(f, 0, weft_rollback(checkpoint));
    assert_copies(f, 0, weft_checkpoint_save(checkpoint));
    assert_live(f, 24);
    assert_ok(weft_step(w));
    assert_copies(f, 12, weft_rollback(checkpoint));
    assert_ok(weft_checkpoints_mark_stale(w));
    assert_copies(f, 12, weft_checkpoint_save(checkpoint));
    assert_ok(weft_system_remove(w, "a"));
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_live(f, 0);
}

static void forget(UNUSED void *value, UNUSED void *ctx) {}

INBOX_TEST(type_that_loses_its_way_to_be_copied_is_refused_from_then_on) {
    HIT_READER(f, "a", FIXED);
    EMIT_HITS(w, 1);
    assert_ok(weft_register_component(w, Hit, .fields = {WEFT_FIELD(Hit, damage, "int32_t")}, .drop = forget));
    assert_refused(f, weft_emit(w, WEFT_WORLD, Hit, {2}), WEFT_ERROR_ARGUMENT, "weft_emit", "copy hook");
    assert_refused(f, weft_checkpoint_save(weft_checkpoint_create(w)), WEFT_ERROR_ARGUMENT, "weft_checkpoint_save",
                   "copy hook");
}

static void note_machine_events(weft_world *w, UNUSED double dt, void *ctx) {
    note(ctx, "%u %u", weft_inbox_count(w, weft_on_after_restore), weft_inbox_count(w, weft_on_archetype_created));
}

TEST(restore_takes_back_no_event_about_restores_or_archetypes) {
    SYSTEM(w, "a", FRAME, note_machine_events, .ctx = f,
           .receives = {WEFT_TYPE(weft_on_after_restore), WEFT_TYPE(weft_on_archetype_created)});
    weft_spawn(w, WEFT_DEFAULT(Position));
    weft_checkpoint *checkpoint = saved_now(w);
    weft_spawn(w, WEFT_DEFAULT(Velocity));
    for (int i = 0; i < 2; i++) {
        assert_ok(weft_checkpoint_restore(checkpoint));
        assert_ok(weft_checkpoint_restore(checkpoint));
        run_once(w);
    }
    assert_notes(f, "2 2 2 0");
}

static void restore_and_read(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    const Label *labels = weft_inbox(w, Label, &count);
    weft_checkpoint *checkpoint = saved_now(w);
    assert_ok(weft_emit(w, WEFT_WORLD, Label, {"undone"}));
    assert_ok(weft_checkpoint_restore(checkpoint));
    weft_checkpoint_destroy(checkpoint);
    assert_ok(weft_clear_entities(w));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_world_check(w));
    for (uint32_t i = 0; i < count; i++) note(ctx, "%s", labels[i].text);
}

TEST(frame_system_keeps_its_events_through_its_own_restore_and_compaction) {
    SYSTEM(w, "a", FRAME, restore_and_read, .ctx = f, .receives = {WEFT_TYPE(Label)});
    assert_ok(weft_emit(w, WEFT_WORLD, Label, {"kept"}));
    run_once(w);
    run_once(w);
    assert_notes(f, "kept");
}

static void emit_calls(weft_world *w, UNUSED double dt, void *ctx) { EMIT_HITS(w, ++((fixture *)ctx)->calls); }
static void emit_step(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    EMIT_HITS(w, (int32_t)weft_world_time(w).step);
}

INBOX_TEST(sync_test_names_an_event_that_differs_and_repeats_none) {
    RECEIVER(w, "reader", WEFT_PHASE_FIXED_FIRST, WEFT_TYPE(Hit));
    HIT_READER(f, "frame", FRAME);
    SYSTEM(w, "emitter", FIXED, .run = emit_step);
    assert_ok(weft_sync_test(w, &(weft_sync_desc){.steps = 3}));
    assert_ok(weft_update_frame(w, 0));
    assert_notes(f, "frame:0,1,2");
    SYSTEM(w, "emitter", FIXED, emit_calls, .ctx = f, .replace = true);
    assert_refused(f, weft_sync_test(w, NULL), WEFT_ERROR_CONFLICT, "weft_sync_test",
                   "inbox of \"reader\", Hit[0].damage: 1 != 2");
}

/* ---- Memory ---- */

static void note_labels(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    const Label *labels = weft_inbox(w, Label, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "%s", labels[i].text);
}

TEST(compaction_keeps_the_strings_of_inboxes_and_of_their_checkpoints) {
    w = fixture_reopen(f, &(weft_world_desc){.auto_compact = true});
    SYSTEM(w, "a", FRAME, note_labels, .ctx = f, .receives = {WEFT_TYPE(Label)});
    assert_ok(weft_emit(w, WEFT_WORLD, Label, {"saved"}));
    weft_checkpoint *checkpoint = saved_now(w);
    run_once(w);
    assert_ok(weft_emit(w, WEFT_WORLD, Label, {"waiting"}));
    for (int i = 0; i < 300; i++) assert_ok(weft_step(w));
    assert_ok(weft_compact(w, NULL, NULL));
    run_once(w);
    assert_ok(weft_checkpoint_restore(checkpoint));
    run_once(w);
    assert_notes(f, "saved waiting saved");
}

INBOX_TEST(compaction_gives_back_what_a_burst_took) {
    RECEIVER(w, "a", FIXED, WEFT_TYPE(Hit));
    assert_ok(weft_step(w));
    assert_ok(weft_compact(w, NULL, NULL));
    size_t before = f->heap.bytes;
    for (int i = 0; i < 20000; i++) {
        EMIT_HITS(w, i);
        if (i % 10000 == 9999) assert_ok(weft_step(w));
    }
    assert_true(f->heap.bytes > before + 20000 * sizeof(Hit));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_true(f->heap.bytes <= before);
}

INBOX_TEST(steady_frame_allocates_nothing) {
    RECEIVER(w, "fixed", WEFT_PHASE_FIXED_FIRST, WEFT_TYPE(Hit), WEFT_TYPE(Label), WEFT_TYPE(weft_on_despawn));
    RECEIVER(w, "frame", FRAME, WEFT_TYPE(Hit), WEFT_TYPE(weft_on_after_restore));
    SYSTEM(w, "emitter", FIXED, .run = emit_step);
    weft_checkpoint *checkpoint = saved_now(w);
    uint64_t requests = 0;
    for (int frame = 0; frame < 40; frame++) {
        if (frame == 10) requests = f->heap.requests;
        for (int i = 0; i < 50; i++) assert_ok(weft_emit(w, WEFT_WORLD, Label, {"again"}));
        assert_ok(weft_despawn(w, weft_spawn_empty(w)));
        assert_ok(weft_checkpoint_save(checkpoint));
        assert_ok(weft_step(w));
        assert_ok(weft_rollback(checkpoint));
        hash_of(w);
        run_once(w);
    }
    assert_int_equal(f->heap.requests, requests);
}

static void damage_and_keep(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    *(const Label **)ctx = weft_inbox(w, Label, &count);
}

TEST(check_finds_a_write_through_an_old_pointer) {
    const Label *old = NULL, *first;
    SYSTEM(w, "a", FIXED, damage_and_keep, .ctx = (void *)&old, .receives = {WEFT_TYPE(Label)});
    assert_ok(weft_emit(w, WEFT_WORLD, Label, {"one"}));
    assert_ok(weft_step(w));
    first = old;
    assert_ok(weft_emit(w, WEFT_WORLD, Label, {"two"}));
    assert_ok(weft_step(w));
    assert_ok(weft_emit(w, WEFT_WORLD, Label, {"three"}));
    ((Label *)(uintptr_t)first)->text = "not the world's";
    assert_refused(f, weft_world_check(w), WEFT_ERROR_STATE, "weft_world_check", "Label inbox of \"a\"");
    assert_ok(weft_step(w));
}

/* ---- Recovery ---- */

static jmp_buf escape;

static void read_and_jump(weft_world *w, double dt, void *ctx) {
    fixture *f = ((speaker *)ctx)->f;
    note_hits(w, dt, ctx);
    if (f->calls++) return;
    EMIT_HITS(w, 2);
    if (f->a) SYSTEM(w, "a", FIXED, read_and_jump, .ctx = ctx, .replace = true, .receives = {WEFT_TYPE(Hit)});
    longjmp(escape, 1);
}

TEST(run_that_is_left_by_longjmp_has_had_its_events) {
    for (volatile weft_entity replaces = 0; replaces < 2; replaces++) {
        assert_ok(register_hit(fixture_reopen(f, NULL)));
        f->a = replaces;
        SYSTEM(f->w, "a", FIXED, read_and_jump, .ctx = SAYS(f, "a"), .receives = {WEFT_TYPE(Hit), WEFT_TYPE(Tracked)});
        HIT_READER(f, "later", WEFT_PHASE_FIXED_LAST);
        EMIT_HITS(f->w, 1);
        emit_tracked(f->w, 2);
        if (!setjmp(escape)) weft_step(f->w);
        assert_ok(weft_world_recover(f->w));
        assert_live(f, 0);
        run_once(f->w);
        assert_notes(f, "a:1 a:2 later:1,2");
    }
}

static bool copy_or_jump(void *to, const void *from, void *ctx) {
    fixture *f = ctx;
    if (--f->calls == 0) longjmp(escape, 1);
    *(Hit *)to = *(const Hit *)from;
    f->ledger.live++;
    return true;
}

static void count_drop(UNUSED void *value, void *ctx) { ((fixture *)ctx)->ledger.live--; }

TEST(emit_that_is_left_by_longjmp_reaches_no_inbox) {
    assert_ok(weft_register_component(w, Hit, .transient = true, .copy = copy_or_jump, .drop = count_drop, .ctx = f));
    HIT_READER(f, "a", FIXED);
    HIT_READER(f, "b", FRAME);
    int64_t live = f->ledger.live;
    f->calls = 2;
    if (!setjmp(escape)) weft_emit(f->w, WEFT_WORLD, Hit, {1});
    assert_ok(weft_world_recover(f->w));
    assert_int_equal(f->ledger.live, live);
    EMIT_HITS(f->w, 2);
    run_once(f->w);
    assert_notes(f, "a:2 b:2");
}

static bool copy_plainly(void *to, const void *from, UNUSED void *ctx) { return memcpy(to, from, sizeof(Hit)); }

static void drop_or_jump(UNUSED void *value, void *ctx) {
    if (--((fixture *)ctx)->calls == 0) longjmp(escape, 1);
}

static void end_a_run(weft_world *w, UNUSED fixture *f) { weft_step(w); }
static void remove_the_system(weft_world *w, UNUSED fixture *f) { weft_system_remove(w, "a"); }

static void replace_the_system(weft_world *w, UNUSED fixture *f) {
    SYSTEM(w, "a", FIXED, ignore_events, .replace = true);
}

static void jump_out_of_a_drop(fixture *f, test_fn *dropping) {
    weft_world *w = fixture_reopen(f, NULL);
    assert_ok(weft_register_component(w, Hit, .transient = true, .copy = copy_plainly, .drop = drop_or_jump, .ctx = f));
    SYSTEM(w, "a", FIXED, note_labels, .ctx = f, .receives = {WEFT_TYPE(Hit), WEFT_TYPE(Label)});
    EMIT_HITS(w, 1);
    assert_ok(weft_emit(w, WEFT_WORLD, Label, {"once"}));
    f->calls = 1;
    if (!setjmp(escape)) dropping(f->w, f);
    assert_int_equal(f->calls, 0);
    weft_world_recover(f->w);
    assert_ok(weft_clear_entities(f->w));
    run_once(f->w);
    assert_notes(f, dropping == end_a_run ? "once" : "");
}

TEST(drop_that_is_left_by_longjmp_leaks_no_system_and_repeats_no_event) {
    jump_out_of_a_drop(f, end_a_run);
    jump_out_of_a_drop(f, remove_the_system);
    jump_out_of_a_drop(f, replace_the_system);
}

static void emit_tracked_and_jump(weft_span *span, UNUSED void *ctx) {
    emit_tracked(span->world, 2);
    longjmp(escape, 1);
}

TEST(events_of_a_job_that_is_never_merged_are_dropped) {
    RECEIVER(w, "a", FIXED, WEFT_TYPE(Tracked));
    weft_spawn(w, WEFT_DEFAULT(Position));
    if (!setjmp(escape)) weft_query_parallel(QUERY_OF(f->w, Position), emit_tracked_and_jump, NULL);
    assert_live(f, 2);
    assert_ok(weft_world_recover(f->w));
    assert_live(f, 0);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
