/* Inboxes: which events reach a system, when, and in what order. */
#include "support/buffers.h"
#include "support/inboxes.h"

#define FIXED WEFT_PHASE_FIXED_UPDATE
#define FRAME WEFT_PHASE_UPDATE

INBOX_TEST(each_system_gets_each_event_once_and_in_order) {
    HIT_READER(f, "fixed", FIXED);
    HIT_READER(f, "frame", FRAME);
    EMIT_HITS(w, 1, 2);
    assert_ok(weft_step(w));
    EMIT_HITS(w, 3);
    assert_ok(weft_step(w));
    assert_notes(f, "fixed:1,2 fixed:3");
    run_once(w);
    run_once(w);
    assert_notes(f, "frame:1,2,3");
}

INBOX_TEST(only_events_at_the_world_since_the_adding_are_received) {
    EMIT_HITS(w, 1);
    HIT_READER(f, "a", FRAME);
    assert_ok(weft_emit(w, weft_spawn_empty(w), Hit, {2}));
    assert_ok(weft_emit(w, WEFT_WORLD, Position, {3, 3}));
    EMIT_HITS(w, 4);
    run_once(w);
    assert_notes(f, "a:4");
}

static void emit_three(weft_world *w, UNUSED fixture *f) { EMIT_HITS(w, 1, 2, 3); }

INBOX_PATH_TEST(events_arrive_from_every_path) {
    HIT_READER(f, "a", FIXED);
    assert_ok(on_path(f, emit_three));
    run_once(w);
    assert_notes(f, "a:1,2,3");
}

static bool is_called(UNUSED weft_world *w, UNUSED double dt, void *ctx) { return ((fixture *)ctx)->calls; }

INBOX_TEST(events_wait_for_a_condition_or_a_disabled_phase) {
    HIT_READER(f, "tested", FIXED, .run_if = weft_if(is_called, f));
    HIT_READER(f, "off", FRAME);
    assert_ok(weft_phase_set_enabled(w, FRAME, false));
    for (int32_t i = 1; i <= 3; i++) {
        EMIT_HITS(w, i);
        run_once(w);
    }
    assert_notes(f, "");
    f->calls = 1;
    assert_ok(weft_phase_set_enabled(w, FRAME, true));
    run_once(w);
    assert_notes(f, "tested:1,2,3 off:1,2,3");
}

static bool has_two_hits(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count = 1;
    assert_nothing((fixture *)ctx, weft_inbox(w, Hit, &count), WEFT_ERROR_STATE, "weft_inbox", "weft_inbox_count");
    assert_int_equal(count, 0);
    return weft_inbox_count(w, Hit) >= 2;
}

INBOX_TEST(condition_can_count_what_waits) {
    HIT_READER(f, "a", FIXED, .run_if = weft_if(has_two_hits, f));
    for (int32_t i = 1; i <= 5; i++) {
        EMIT_HITS(w, i);
        assert_ok(weft_step(w));
    }
    assert_notes(f, "a:1,2 a:3,4");
}

static void answer_at_length(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count, later;
    const Hit *hits = weft_inbox(w, Hit, &count);
    for (uint32_t i = 0; i < count; i++)
        for (int32_t n = 0; n < 100; n++) EMIT_HITS(w, hits[i].damage + 1);
    assert_ptr_equal(weft_inbox(w, Hit, &later), hits);
    assert_int_equal(later, count);
    note(ctx, "%ux%d", count, hits[count - 1].damage);
}

INBOX_TEST(own_events_wait_for_the_next_run_and_move_nothing) {
    SYSTEM(w, "echo", FIXED, answer_at_length, .ctx = f, .receives = {WEFT_TYPE(Hit)});
    EMIT_HITS(w, 1);
    for (int i = 0; i < 3; i++) assert_ok(weft_step(w));
    assert_notes(f, "1x1 100x2 10000x3");
}

static void count_down(weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    int32_t left = ((const Hit *)event)->damage - 1;
    if (left) weft_emit(w, WEFT_WORLD, Hit, {left});
}

INBOX_TEST(order_is_that_of_the_calls_when_an_observer_emits_again) {
    OBSERVE(w, WEFT_WORLD, Hit, .run = count_down);
    HIT_READER(f, "a", FRAME);
    EMIT_HITS(w, 3, 2);
    run_once(w);
    assert_notes(f, "a:3,2,1,2,1");
}

static void note_count(weft_world *w, UNUSED double dt, void *ctx) { note(ctx, "%u", weft_inbox_count(w, Hit)); }

INBOX_TEST(emit_that_nests_too_deep_reaches_no_inbox) {
    SYSTEM(w, "a", FRAME, note_count, .ctx = f, .receives = {WEFT_TYPE(Hit)});
    OBSERVE(w, WEFT_WORLD, Hit, .run = count_down);
    EMIT_HITS(w, 100);
    assert_error(f, WEFT_ERROR_LIMIT, "weft_emit", "nested");
    run_once(w);
    assert_notes(f, "64");
}

static void descend(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    if (++((fixture *)ctx)->calls < WEFT_MAX_NESTING)
        assert_ok(weft_signal(w, WEFT_WORLD, Ping));
    else
        EMIT_HITS(w, 7);
}

INBOX_TEST(inbox_adds_no_level_of_nesting) {
    HIT_READER(f, "a", FRAME);
    OBSERVE(w, WEFT_WORLD, Ping, .run = descend, .ctx = f);
    assert_ok(weft_signal(w, WEFT_WORLD, Ping));
    run_once(w);
    assert_notes(f, "a:7");
}

INBOX_TEST(observers_come_and_go_beside_inboxes) {
    weft_observer_desc counter = {.event = WEFT_TYPE(Hit), .run = count_events, .ctx = &f->calls};
    for (int i = 0; i < 20; i++) assert_ok(weft_observe(w, &counter));
    HIT_READER(f, "a", FRAME);
    EMIT_HITS(w, 1);
    assert_ok(weft_stop_observing(w, &counter));
    EMIT_HITS(w, 2);
    assert_ok(weft_observe(w, &counter));
    EMIT_HITS(w, 3);
    assert_ok(weft_clear_observers(w, WEFT_WORLD));
    assert_true(weft_has_observers(w, WEFT_WORLD, Hit));
    EMIT_HITS(w, 4);
    run_once(w);
    assert_notes(f, "a:1,2,3,4");
    assert_int_equal(f->calls, 21);
    assert_ok(weft_system_remove(w, "a"));
    assert_false(weft_has_observers(w, WEFT_WORLD, Hit));
}

static void count_in_each_span(weft_span *span, UNUSED double dt, void *ctx) {
    __atomic_add_fetch((int *)ctx, (int)(weft_inbox_count(span->world, Hit) * span->count), __ATOMIC_RELAXED);
}

TEST(every_span_and_job_of_a_run_sees_the_same_events) {
    assert_ok(register_hit(w = fixture_reopen(f, &(weft_world_desc){.workers = 4})));
    BATCH(w, 3000, WEFT_TYPE(Position));
    BATCH(w, 2000, WEFT_TYPE(Position), WEFT_TYPE(Frozen));
    weft_query *all = QUERY_OF(w, Position);
    for (int parallel = 0; parallel < 2; parallel++) {
        SYSTEM(w, "before", FRAME, .query = all, .each = count_in_each_span, .ctx = &f->calls, .replace = true,
               .receives = {WEFT_TYPE(Hit)});
        SYSTEM(w, "a", FRAME, .query = all, .each = count_in_each_span, .parallel = parallel, .ctx = &f->calls,
               .replace = true, .receives = {WEFT_TYPE(Hit)});
        f->calls = 0;
        EMIT_HITS(w, 1, 2, 3);
        run_once(w);
        run_once(w);
        assert_int_equal(f->calls, 2 * 3 * 5000);
    }
}

/* ---- What events hold ---- */

static void read_odd_types(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    const Wide *wides = weft_inbox(w, Wide, &count);
    assert_aligned(wides, WIDE_ALIGN);
    for (uint32_t i = 0; i < count; i++) note(ctx, "%g", (double)wides[i].lanes[15]);
    const Cargo *cargo = weft_inbox(w, Cargo, &count);
    for (uint32_t i = 0; i < count; i++)
        note(ctx, "%s@%g", cargo[i].name, (double)FIELD(w, cargo[i].owner, Position, x));
    const Tracked *tracked = weft_inbox(w, Tracked, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "t%d", tracked[i].token ? tracked[i].value : 0);
    const Likes *likes = weft_inbox(w, Likes, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "l%d", likes[i].amount);
    note(ctx, "%u", weft_inbox_count(w, Frozen));
}

static void emit_odd_types(weft_world *w, fixture *f) {
    char name[] = "ore";
    Tracked own = tracked_make(&f->ledger, 5);
    weft_entity owner = weft_spawn(w, WEFT_VALUE(Position, {9, 0}));
    for (int i = 0; i < 2; i++) {
        assert_ok(weft_emit(w, WEFT_WORLD, Wide, {.lanes[15] = 1.5f}));
        assert_ok(weft_emit(w, WEFT_WORLD, Cargo, {owner, name, 1}));
        assert_ok(weft_signal(w, WEFT_WORLD, Frozen));
        name[0] = 'a';
    }
    assert_ok(weft_emit(w, WEFT_WORLD, Likes, {owner, 4}));
    assert_ok(weft_emit_raw(w, WEFT_WORLD, WEFT_TYPE(Tracked), &own));
    memset(name, 'x', strlen(name));
    owned_release(&f->ledger, &(Owned){own.value, own.token});
}

PATH_TEST(inbox_has_its_own_copy_of_any_type) {
    assert_ok(register_buffers(w));
    SYSTEM(w, "a", FIXED, read_odd_types, .ctx = f,
           .receives = {WEFT_TYPE(Wide), WEFT_TYPE(Cargo), WEFT_TYPE(Tracked), WEFT_TYPE(Frozen), WEFT_TYPE(Likes),
                        WEFT_TYPE(Tracked)});
    assert_ok(on_path(f, emit_odd_types));
    assert_live(f, 1);
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_step(w));
    assert_notes(f, "1.5 1.5 ore@9 are@9 t5 l4 2");
    assert_live(f, 0);
}

INBOX_TEST(handle_that_is_only_a_name_works_and_one_of_another_size_is_refused) {
    weft_type named = {.name = "Hit"}, larger = {"Hit", 8, 4, 0, NULL};
    SYSTEM(w, "a", FRAME, note_hits, .ctx = SAYS(f, "a"), .receives = {&named});
    assert_ok(weft_emit_raw(w, WEFT_WORLD, &named, &(Hit){1}));
    assert_refused(f, weft_emit_raw(w, WEFT_WORLD, &named, NULL), WEFT_ERROR_ARGUMENT, "weft_emit", "NULL");
    assert_refused(f, weft_emit_raw(w, WEFT_WORLD, &larger, (int32_t[]){2, 2}), WEFT_ERROR_CONFLICT, "weft_emit",
                   "8 bytes");
    run_once(w);
    assert_notes(f, "a:1");
}

/* ---- Built-in events ---- */

static void note_births(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    const weft_on_spawn *spawns = weft_inbox(w, weft_on_spawn, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "+%u", slot_of(spawns[i].entity));
    const weft_on_despawn *despawns = weft_inbox(w, weft_on_despawn, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "-%u", slot_of(despawns[i].entity));
}

static void spawn_and_despawn_in_every_way(weft_world *w, fixture *f) {
    weft_spawn(w, WEFT_DEFAULT(Position));
    weft_spawn(w, WEFT_DEFAULT(Position));
    weft_spawn_bundle_raw(w, weft_bundle_at(w, 0), NULL, 0);
    weft_spawn_prefab_raw(w, weft_prefab_at(w, 0), NULL, 0);
    weft_clone(w, f->a, true);
    weft_despawn(w, f->a);
    weft_despawn(w, f->b);
    if (f->path != PATH_JOB) weft_batch_despawn(f->query);
}

static void note_spawn(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    note(ctx, "+%u", slot_of(((const weft_on_spawn *)event)->entity));
}

static void note_despawn(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    note(ctx, "-%u", slot_of(((const weft_on_despawn *)event)->entity));
}

/* The caches have seen each call before anything listens. */
static void prepare_births(weft_world *w, fixture *f) {
    on_path(f, no_calls);
    weft_bundle *bundle = weft_bundle_create(w, &(weft_bundle_desc){"unit", .with = {{.type = WEFT_TYPE(Velocity)}}});
    f->a = weft_spawn(w, WEFT_DEFAULT(Position));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a}));
    weft_spawn_prefab_raw(w, weft_prefab_from_entity(w, "pair", f->a), NULL, 0);
    weft_spawn_bundle_raw(w, bundle, NULL, 0);
    f->b = weft_spawn(w, WEFT_DEFAULT(Position));
    BATCH(w, 3, WEFT_TYPE(Enemy));
    f->query = QUERY_OF(w, Enemy);
}

PATH_TEST(spawns_and_despawns_are_those_that_observers_hear_of) {
    static fixture spawns, despawns;
    spawns.notes[0] = despawns.notes[0] = '\0';
    prepare_births(w, f);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = note_spawn, .ctx = &spawns);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = note_despawn, .ctx = &despawns);
    assert_ok(on_path(f, spawn_and_despawn_in_every_way));
    assert_true(strlen(spawns.notes) > 20 && strlen(despawns.notes) > 6);
    note(&spawns, "%s", despawns.notes);

    prepare_births(w = fixture_reopen(f, NULL), f);
    SYSTEM(w, "a", FIXED, note_births, .ctx = f, .receives = {WEFT_TYPE(weft_on_spawn), WEFT_TYPE(weft_on_despawn)});
    assert_ok(on_path(f, spawn_and_despawn_in_every_way));
    assert_ok(weft_step(w));
    assert_notes(f, spawns.notes);
}

static void note_states(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    const weft_on_state_enter *entered = weft_inbox(w, weft_on_state_enter, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "%s/%s", entered[i].state, entered[i].other ? entered[i].other : "");
    const weft_on_state_exit *left = weft_inbox(w, weft_on_state_exit, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "~%s", left[i].state);
    note(ctx, "%u %u", weft_inbox_count(w, weft_on_state_blur), weft_inbox_count(w, weft_on_state_focus));
}

TEST(changes_of_state_are_received) {
    SYSTEM(w, "a", FIXED, note_states, .ctx = f,
           .receives = {WEFT_TYPE(weft_on_state_enter), WEFT_TYPE(weft_on_state_exit), WEFT_TYPE(weft_on_state_blur),
                        WEFT_TYPE(weft_on_state_focus)});
    weft_state_create(w, &(weft_state_desc){.name = "play"});
    weft_state_create(w, &(weft_state_desc){.name = "menu"});
    assert_ok(weft_state_push(w, "play"));
    assert_ok(weft_state_push(w, "menu"));
    assert_ok(weft_state_pop(w));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_step(w));
    assert_notes(f, "play/ menu/play ~menu 1 1");
}

static void note_archetypes(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    const weft_on_archetype_created *events = weft_inbox(w, weft_on_archetype_created, &count);
    for (uint32_t i = 0; i < count; i++)
        note(ctx, "%s", !events[i].archetype ? "gone" : weft_archetype_count(events[i].archetype) ? "used" : "empty");
}

TEST(archetype_that_is_freed_meanwhile_is_null) {
    for (int automatic = 0; automatic < 2; automatic++) {
        w = fixture_reopen(f, &(weft_world_desc){.auto_compact = automatic});
        weft_entity target = weft_spawn_empty(w);
        SYSTEM(w, "a", FRAME, note_archetypes, .ctx = f, .receives = {WEFT_TYPE(weft_on_archetype_created)});
        weft_spawn(w, WEFT_DEFAULT(Position));
        assert_ok(weft_despawn(w, weft_spawn(w, WEFT_VALUE(Likes, {target, 1}))));
        assert_ok(weft_despawn(w, target));
        if (!automatic) assert_ok(weft_compact(w, NULL, NULL));
        for (int i = 0; i < 100; i++) assert_ok(weft_step(w));
        run_once(w);
        assert_notes(f, "used gone");
    }
}

/* ---- Replacing and removing ---- */

INBOX_TEST(replace_keeps_what_both_receive_and_removal_drops_all) {
    uint64_t empty = hash_of(w);
    SYSTEM(w, "a", FIXED, note_count, .receives = {WEFT_TYPE(Tracked), WEFT_TYPE(Hit)});
    EMIT_HITS(w, 1);
    assert_ok(weft_emit(w, WEFT_WORLD, Tracked, {1, NULL}));
    HIT_READER(f, "a", WEFT_PHASE_FIXED_LAST, .replace = true);
    assert_live(f, 0);
    assert_false(weft_has_observers(w, WEFT_WORLD, Tracked));
    EMIT_HITS(w, 2);
    assert_ok(weft_phase_run(w, WEFT_PHASE_FIXED_LAST, 0));
    assert_notes(f, "a:1,2");

    EMIT_HITS(w, 3);
    assert_ok(weft_system_remove(w, "a"));
    assert_int_equal(hash_of(w), empty);
    HIT_READER(f, "a", FIXED);
    run_once(w);
    assert_notes(f, "");
}

INBOX_TEST(replace_into_or_out_of_the_fixed_group_starts_empty) {
    uint64_t empty = hash_of(w);
    HIT_READER(f, "a", FRAME);
    EMIT_HITS(w, 1);
    HIT_READER(f, "a", FIXED, .replace = true);
    assert_int_equal(hash_of(w), empty);
    EMIT_HITS(w, 2);
    HIT_READER(f, "a", FRAME, .replace = true);
    assert_int_equal(hash_of(w), empty);
    EMIT_HITS(w, 3);
    run_once(w);
    assert_notes(f, "a:3");
}

INBOX_TEST(refused_replace_keeps_the_inbox) {
    HIT_READER(f, "a", FRAME);
    SYSTEM(w, "b", FRAME, count_runs, .ctx = &f->calls, .after = {"a"});
    EMIT_HITS(w, 1);
    weft_system_desc cyclic = {
        "a", FRAME, note_count, .after = {"b"}, .replace = true, .receives = {WEFT_TYPE(Position), WEFT_TYPE(Hit)}};
    assert_refused(f, weft_system_add(w, &cyclic), WEFT_ERROR_CONFLICT, "weft_system_add", "cycle");
    assert_false(weft_has_observers(w, WEFT_WORLD, Position));
    EMIT_HITS(w, 2);
    run_once(w);
    assert_notes(f, "a:1,2");
}

typedef struct mutiny {
    speaker says;
    test_fn *act;
} mutiny;

static void act_and_read(weft_world *w, double dt, void *ctx) {
    mutiny *m = ctx;
    m->act(w, m->says.f);
    EMIT_HITS(w, 9);
    note_hits(w, dt, &m->says);
}

static speaker heir;

static void add_heir(weft_world *w, fixture *f, weft_phase phase) {
    heir = (speaker){f, "heir"};
    SYSTEM(w, "a", phase, note_hits, .ctx = &heir, .replace = true, .receives = {WEFT_TYPE(Hit)});
}

static void remove_self(weft_world *w, UNUSED fixture *f) { assert_ok(weft_system_remove(w, "a")); }
static void replace_self(weft_world *w, fixture *f) { add_heir(w, f, FRAME); }

static void replace_self_by_a_deaf_one(weft_world *w, fixture *f) {
    SYSTEM(w, "a", FRAME, count_runs, .ctx = &f->calls, .replace = true);
}

static void move_and_run_self(weft_world *w, fixture *f) {
    EMIT_HITS(w, 8);
    add_heir(w, f, WEFT_PHASE_STARTUP);
    assert_ok(weft_phase_run(w, WEFT_PHASE_STARTUP, 0));
    add_heir(w, f, FRAME);
}

static void remove_and_add_self(weft_world *w, fixture *f) {
    EMIT_HITS(w, 8);
    remove_self(w, f);
    replace_self(w, f);
}

TEST(run_keeps_its_events_when_its_system_is_removed_or_replaced) {
    static const struct {
        test_fn *act;
        const char *notes;
    } cases[] = {{remove_self, "a:1,2"},
                 {replace_self, "a:1,2 heir:9"},
                 {replace_self_by_a_deaf_one, "a:1,2"},
                 {move_and_run_self, "heir:8 a:1,2 heir:9"},
                 {remove_and_add_self, "a:1,2 heir:9"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_ok(register_hit(w = fixture_reopen(f, NULL)));
        mutiny m = {{f, "a"}, cases[i].act};
        SYSTEM(w, "a", FRAME, act_and_read, .ctx = &m, .receives = {WEFT_TYPE(Hit), WEFT_TYPE(Tracked)});
        EMIT_HITS(w, 1, 2);
        assert_ok(weft_emit(w, WEFT_WORLD, Tracked, {1, NULL}));
        for (int frame = 0; frame < 3; frame++) run_once(w);
        assert_notes(f, cases[i].notes);
        assert_live(f, 0);
    }
}

static void run_startup(weft_world *w, UNUSED fixture *f) {
    EMIT_HITS(w, 8);
    assert_ok(weft_phase_run(w, WEFT_PHASE_STARTUP, 0));
}

INBOX_TEST(nested_run_has_its_own_inboxes) {
    HIT_READER(f, "inner", WEFT_PHASE_STARTUP);
    SYSTEM(w, "a", FRAME, act_and_read, .ctx = &(mutiny){{f, "a"}, run_startup}, .receives = {WEFT_TYPE(Hit)});
    EMIT_HITS(w, 1);
    run_once(w);
    run_once(w);
    assert_notes(f, "inner:1,8 a:1 inner:9,8 a:8,9");
}

/* ---- Refusals ---- */

#define assert_not_added(f, code, subject, ...)                                                           \
    assert_refused(f, weft_system_add((f)->w, &(weft_system_desc){.run = note_count, __VA_ARGS__}), code, \
                   "weft_system_add", subject)

INBOX_TEST(wrong_receives_are_refused) {
    assert_not_added(f, WEFT_ERROR_ARGUMENT, "no name", .phase = FRAME, .receives = {WEFT_TYPE(Hit)});
    assert_not_added(f, WEFT_ERROR_ARGUMENT, "no name", .name = "", .phase = FRAME, .receives = {WEFT_TYPE(Hit)});
    assert_not_added(f, WEFT_ERROR_MISSING, "Ping", .name = "a", .phase = FRAME,
                     .receives = {WEFT_TYPE(Hit), WEFT_TYPE(Ping)});
    assert_not_added(f, WEFT_ERROR_ARGUMENT, "copy hook", .name = "a", .phase = FRAME, .receives = {WEFT_TYPE(Owned)});
    assert_not_added(f, WEFT_ERROR_ARGUMENT, "NULL", .name = "a", .phase = FRAME, .receives = {&(weft_type){0}});
    weft_phase own = weft_phase_register(w, &(weft_phase_desc){"own", .parent = FIXED});
    const weft_type *local[] = {WEFT_TYPE(weft_on_before_save), WEFT_TYPE(weft_on_after_load),
                                WEFT_TYPE(weft_on_after_restore), WEFT_TYPE(weft_on_archetype_created)};
    for (size_t i = 0; i < COUNT_OF(local); i++)
        assert_not_added(f, WEFT_ERROR_ARGUMENT, local[i]->name, .name = "a",
                         .phase = i % 2 ? own : WEFT_PHASE_FIXED_GROUP, .receives = {local[i]});
    assert_int_equal(weft_world_stats(w).systems, 0);
    assert_false(weft_has_observers(w, WEFT_WORLD, Hit));
}

static void read_wrongly(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    uint32_t count;
    assert_nothing(f, weft_inbox(w, Position, &count), WEFT_ERROR_MISSING, "weft_inbox", "does not receive Position");
    assert_nothing(f, weft_inbox_count(w, Ping), WEFT_ERROR_MISSING, "weft_inbox_count", "does not receive Ping");
    assert_nothing(f, weft_inbox_raw(w, NULL, &count), WEFT_ERROR_ARGUMENT, "weft_inbox", "NULL");
    if (f->calls++) return;
    assert_nothing(f, weft_inbox(w, Hit, NULL), WEFT_ERROR_ARGUMENT, "weft_inbox", "count");
    assert_nothing(f, weft_inbox_raw(w, &(weft_type){"Hit", 8, 4, 0, NULL}, &count), WEFT_ERROR_CONFLICT, "weft_inbox",
                   "8 bytes");
}

INBOX_TEST(wrong_reads_are_refused) {
    uint32_t count = 1;
    SYSTEM(w, "a", FIXED, read_wrongly, .ctx = f, .receives = {WEFT_TYPE(Hit)});
    SYSTEM(w, "deaf", FIXED, read_wrongly, .ctx = f);
    assert_ok(weft_step(w));
    assert_int_equal(f->calls, 2);
    assert_nothing(f, weft_inbox(w, Hit, &count), WEFT_ERROR_STATE, "weft_inbox", "no system is running");
    assert_int_equal(count, 0);
    assert_null(weft_inbox(NULL, Hit, &count));
    assert_int_equal(weft_inbox_count(NULL, Hit), 0);
}

static void fill_inboxes(weft_world *w, const weft_type *type, const void *event) {
    for (uint32_t i = 0; i < WEFT_MAX_INBOX; i++)
        if (weft_emit_raw(w, WEFT_WORLD, type, event)) fail();
}

INBOX_TEST(full_inbox_of_a_fixed_system_refuses_the_emit_for_all) {
    SYSTEM(w, "full", FIXED, note_count, .ctx = f, .receives = {WEFT_TYPE(Hit)});
    fill_inboxes(w, WEFT_TYPE(Hit), &(Hit){0});
    HIT_READER(f, "other", FRAME);
    OBSERVE(w, WEFT_WORLD, Hit, .run = count_events, .ctx = &f->calls);
    assert_refused(f, weft_emit(w, WEFT_WORLD, Hit, {1}), WEFT_ERROR_LIMIT, "weft_emit", "\"full\"");
    assert_ok(weft_step(w));
    EMIT_HITS(w, 2);
    run_once(w);
    assert_notes(f, "1048576 1 other:2");
    assert_int_equal(f->calls, 1);
}

INBOX_TEST(full_inbox_of_a_frame_system_does_not_change_the_simulation) {
    SYSTEM(w, "full", FRAME, note_count, .ctx = f, .receives = {WEFT_TYPE(Hit)});
    fill_inboxes(w, WEFT_TYPE(Hit), &(Hit){0});
    HIT_READER(f, "other", FIXED);
    OBSERVE(w, WEFT_WORLD, Hit, .run = count_events, .ctx = &f->calls);
    assert_refused(f, weft_emit(w, WEFT_WORLD, Hit, {1}), WEFT_ERROR_LIMIT, "weft_emit", "\"full\"");
    run_once(w);
    assert_notes(f, "other:1 1048576");
    assert_int_equal(f->calls, 1);
}

TEST(full_inbox_stops_no_despawn) {
    SYSTEM(w, "full", FIXED, count_runs, .ctx = &f->calls, .receives = {WEFT_TYPE(weft_on_despawn)});
    fill_inboxes(w, WEFT_TYPE(weft_on_despawn), &(weft_on_despawn){WEFT_NONE});
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = note_despawn, .ctx = f);
    weft_entity e = weft_spawn_empty(w);
    weft_despawn(w, e);
    assert_error(f, WEFT_ERROR_LIMIT, "weft_emit", "\"full\"");
    assert_false(weft_is_alive(w, e));
    assert_notes(f, "-1");
}

static void run_substeps(weft_world *w, double dt, void *phase) { weft_phase_run(w, *(weft_phase *)phase, dt); }

INBOX_TEST(receiver_that_runs_in_a_step_must_be_under_the_fixed_group) {
    weft_phase phase = weft_phase_register(w, &(weft_phase_desc){.name = "adrift"});
    SYSTEM(w, "substeps", WEFT_PHASE_FIXED_UPDATE, run_substeps, .ctx = &phase);
    HIT_READER(f, "a", phase);
    assert_refused(f, weft_step(w), WEFT_ERROR_STATE, "weft_phase_run", "adrift");
    phase = weft_phase_register(w, &(weft_phase_desc){"fixed", .parent = WEFT_PHASE_FIXED_GROUP});
    HIT_READER(f, "b", phase);
    EMIT_HITS(w, 1);
    assert_ok(weft_step(w));
    assert_notes(f, "b:1");
}

static void count_hits(weft_world *w, UNUSED double dt, void *count) { *(uint32_t *)count += weft_inbox_count(w, Hit); }
static void count_hits_on_rows(weft_span *span, double dt, void *count) { count_hits(span->world, dt, count); }

TEST(run_that_has_no_memory_to_start_leaves_its_events_waiting) {
    enum { DECLARED_RUN, LOOP, PARALLEL_LOOP, GROUP, KINDS };
    for (int kind = 0; kind < KINDS; kind++) {
        uint32_t counts[2] = {0};
        w = fixture_reopen(f, &(weft_world_desc){.workers = 2});
        assert_ok(register_hit(w));
        weft_spawn(w, WEFT_DEFAULT(Health));
        bool loops = kind == LOOP || kind == PARALLEL_LOOP;
        for (int i = 0; i <= (kind == GROUP); i++)
            SYSTEM(w, i ? "b" : "a", WEFT_PHASE_STARTUP, loops ? NULL : count_hits, loops ? QUERY_OF(w, Health) : NULL,
                   loops ? count_hits_on_rows : NULL, kind == PARALLEL_LOOP, .ctx = &counts[i],
                   .receives = {WEFT_TYPE(Hit)}, .reads = {loops ? NULL : WEFT_TYPE(Health)});
        EMIT_HITS(w, 1);
        heap_fail_after(&f->heap, 0, true);
        assert_int_equal(weft_startup(w), WEFT_ERROR_MEMORY);
        heap_recover(&f->heap);
        f->log.count = 0;
        assert_int_equal(counts[0] + counts[1], 0);
        assert_ok(weft_startup(w));
        assert_true(counts[0] == 1 && counts[1] == (kind == GROUP));
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
