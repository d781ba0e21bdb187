/* Events and their observers. */
#include "support/support.h"

static void note_hit(UNUSED weft_world *w, weft_entity address, const void *event, void *ctx) {
    note(ctx, "%u:%d", slot_of(address), ((const Hit *)event)->damage);
}

static void emit_hits(weft_world *w, fixture *f) {
    assert_true(weft_has_observers(w, f->a, Hit) && !weft_has_observers(w, f->b, Hit) &&
                !weft_has_observers(w, f->a, Ping));
    assert_ok(weft_emit(w, f->a, Hit, {1}));
    assert_ok(weft_emit(w, f->b, Hit, {2}));
    assert_ok(weft_signal(w, f->a, Ping));
    assert_ok(weft_emit(w, WEFT_WORLD, Hit, {3}));
    note(f, "returned");
}

PATH_TEST(event_reaches_only_its_address_and_type) {
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn_empty(w);
    OBSERVE(w, f->a, Hit, .run = note_hit, .ctx = f);
    OBSERVE(w, WEFT_WORLD, Hit, .run = note_hit, .ctx = f);
    assert_ok(on_path(f, emit_hits));
    assert_notes(f, f->path == PATH_JOB ? "returned 1:1 0:3" : "1:1 0:3 returned");
}

#define ON_PING(w, ...) OBSERVE(w, WEFT_WORLD, Ping, __VA_ARGS__)
#define STOP_PING(w, ...) \
    assert_ok(weft_stop_observing(w, &(weft_observer_desc){.event = WEFT_TYPE(Ping), __VA_ARGS__}))

static void ping(weft_world *w) { assert_ok(weft_signal(w, WEFT_WORLD, Ping)); }

TEST(observers_run_in_order_and_stop_by_name_or_by_function_and_context) {
    speaker a = {f, "a"}, b = {f, "b"}, c = {f, "c"};
    char name[] = "second";
    ON_PING(w, .run = observer_says, .ctx = &a);
    ON_PING(w, .run = observer_says, .ctx = &b, .name = name);
    ON_PING(w, .run = observer_says, .ctx = &c);
    ON_PING(w, .run = observer_says, .ctx = &a);
    name[0] = '?';
    STOP_PING(w, .name = "nobody");
    STOP_PING(w, .run = count_events, .ctx = &a);
    ping(w);
    assert_notes(f, "a b c a");
    STOP_PING(w, .run = observer_says, .ctx = &a);
    ping(w);
    assert_notes(f, "b c");
    STOP_PING(w, .name = "second");
    ping(w);
    assert_notes(f, "c");
    STOP_PING(w, .run = observer_says, .ctx = &c);
    STOP_PING(w, .run = observer_says, .ctx = &c);
    assert_false(weft_has_observers(w, WEFT_WORLD, Ping));
}

TEST(named_observer_is_unique_and_can_be_replaced_in_place) {
    speaker a = {f, "a"}, b = {f, "b"}, c = {f, "c"};
    ON_PING(w, .run = observer_says, .ctx = &a, .name = "first", .replace = true);
    ON_PING(w, .run = observer_says, .ctx = &b);
    assert_refused(
        f, weft_observe(w, &(weft_observer_desc){.event = WEFT_TYPE(Ping), .run = count_events, .name = "first"}),
        WEFT_ERROR_CONFLICT, "weft_observe", "first");
    OBSERVE(w, WEFT_WORLD, Hit, .run = note_hit, .name = "first");
    ON_PING(w, .run = observer_says, .ctx = &c, .name = "first", .replace = true);
    ping(w);
    assert_notes(f, "c b");
}

static void ping_again(weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    assert_null(event);
    note(ctx, "once");
    ping(w);
}

TEST(once_stops_before_its_call) {
    ON_PING(w, .run = ping_again, .ctx = f, .once = true);
    ON_PING(w, .run = observer_says, .ctx = SAYS(f, "always"));
    ping(w);
    ping(w);
    assert_notes(f, "once always always always");
}

static void reshuffle(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    fixture *f = ctx;
    STOP_PING(w, .name = "victim");
    STOP_PING(w, .run = reshuffle, .ctx = f);
    for (int i = 0; i < 100; i++) {
        ON_PING(w, .run = count_events, .ctx = &f->calls);
        OBSERVE(w, weft_spawn_empty(w), Ping, .run = count_events, .ctx = &f->calls);
    }
}

TEST(observer_added_in_a_dispatch_waits_and_one_stopped_is_not_called) {
    ON_PING(w, .run = reshuffle, .ctx = f);
    ON_PING(w, .run = observer_says, .ctx = SAYS(f, "victim"), .name = "victim");
    ON_PING(w, .run = observer_says, .ctx = SAYS(f, "rest"));
    ping(w);
    assert_int_equal(f->calls, 0);
    ping(w);
    assert_int_equal(f->calls, 100);
    assert_notes(f, "rest rest");
}

static void echo(weft_world *w, weft_entity address, const void *event, void *ctx) {
    const Hit *hit = event;
    if (hit->damage > 1) weft_emit(w, address, Hit, {hit->damage - 1});
    if (ctx) note_hit(w, address, event, ctx);
}

static void emit_three(weft_world *w, UNUSED fixture *f) { assert_ok(weft_emit(w, WEFT_WORLD, Hit, {3})); }

PATH_TEST(observer_may_emit_its_own_event_and_payloads_stay_valid) {
    OBSERVE(w, WEFT_WORLD, Hit, .run = echo, .ctx = f);
    OBSERVE(w, WEFT_WORLD, Hit, .run = note_hit, .ctx = f);
    assert_ok(on_path(f, emit_three));
    assert_notes(f, "0:1 0:1 0:2 0:2 0:3 0:3");
}

TEST(events_nest_sixty_four_deep_and_no_deeper) {
    OBSERVE(w, WEFT_WORLD, Hit, .run = echo);
    OBSERVE(w, WEFT_WORLD, Hit, .run = count_events, .ctx = &f->calls);
    assert_ok(weft_emit(w, WEFT_WORLD, Hit, {WEFT_MAX_NESTING}));
    assert_int_equal(f->log.count, 0);
    weft_emit(w, WEFT_WORLD, Hit, {WEFT_MAX_NESTING + 1});
    assert_error(f, WEFT_ERROR_LIMIT, "weft_emit", "Hit");
    assert_int_equal(f->calls, 2 * WEFT_MAX_NESTING);
}

static void despawn_address(weft_world *w, weft_entity address, UNUSED const void *event, void *ctx) {
    assert_ok(weft_despawn(w, address));
    OBSERVE(w, weft_spawn_empty(w), Hit, .run = note_hit, .ctx = ctx);
}

static void hit_a(weft_world *w, fixture *f) { assert_ok(weft_emit(w, f->a, Hit, {1})); }

PATH_TEST(observer_may_despawn_the_entity_that_the_next_one_addresses) {
    f->a = weft_spawn_empty(w);
    OBSERVE(w, f->a, Hit, .run = despawn_address, .ctx = f);
    OBSERVE(w, f->a, Hit, .run = note_hit, .ctx = f);
    assert_ok(on_path(f, hit_a));
    assert_false(weft_is_alive(w, f->a));
    assert_notes(f, "");
}

TEST(observers_end_with_their_entity_on_every_path) {
    for (int way = 0; way < 3; way++) {
        weft_entity parent = weft_spawn_empty(w), e = weft_spawn(w, WEFT_DEFAULT(Enemy));
        if (way == 2) assert_ok(weft_set(w, e, weft_child_of, {parent}));
        OBSERVE(w, e, Hit, .run = note_hit, .ctx = f, .name = "named");
        assert_ok(way == 0   ? weft_despawn(w, e)
                  : way == 1 ? weft_batch_despawn(QUERY_OF(w, Enemy))
                             : weft_despawn(w, parent));
        assert_ok(weft_spawn_at_raw(w, e, NULL, 0));
        assert_false(weft_has_observers(w, e, Hit));
    }
}

TEST(stale_address_does_not_reach_the_next_owner_of_the_slot) {
    weft_entity stale = dead_entity(w), heir = weft_spawn_empty(w);
    OBSERVE(w, heir, Hit, .run = note_hit, .ctx = f);
    const weft_observer_desc desc = {stale, WEFT_TYPE(Hit), note_hit, .ctx = f};
    assert_refused(f, weft_observe(w, &desc), WEFT_ERROR_DEAD_ENTITY, "weft_observe", "entity");
    assert_ok(weft_emit(w, stale, Hit, {1}));
    assert_ok(weft_stop_observing(w, &desc));
    assert_ok(weft_clear_observers(w, stale));
    assert_true(weft_has_observers(w, heir, Hit) && !weft_has_observers(w, stale, Hit));
    assert_notes(f, "");
}

TEST(staged_spawn_can_be_observed_and_a_despawning_entity_keeps_no_observer) {
    weft_entity doomed = weft_spawn_empty(w);
    weft_defer(w);
    weft_entity e = weft_spawn_empty(w);
    OBSERVE(w, e, Ping, .run = count_events, .ctx = &f->calls);
    assert_ok(weft_despawn(w, doomed));
    OBSERVE(w, doomed, Ping, .run = count_events, .ctx = &f->calls);
    assert_ok(weft_commit(w));
    assert_ok(weft_spawn_at_raw(w, doomed, NULL, 0));
    assert_true(weft_has_observers(w, e, Ping) && !weft_has_observers(w, doomed, Ping));
}

static void clear_own_address(weft_world *w, weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    assert_ok(weft_clear_observers(w, address));
}

TEST(clearing_an_address_stops_all_its_observers_even_in_a_dispatch) {
    weft_entity addresses[] = {WEFT_WORLD, weft_spawn_empty(w)};
    for (int i = 0; i < 2; i++) {
        OBSERVE(w, addresses[i], Ping, .run = clear_own_address);
        OBSERVE(w, addresses[i], Ping, .run = count_events, .ctx = &f->calls);
        OBSERVE(w, addresses[i], Hit, .run = count_events, .ctx = &f->calls);
    }
    for (int i = 0; i < 2; i++) {
        assert_true(weft_has_observers(w, addresses[i], Hit));
        assert_ok(weft_signal(w, addresses[i], Ping));
        assert_false(weft_has_observers(w, addresses[i], Hit));
    }
    assert_int_equal(f->calls, 0);
}

static void clear_the_world(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    weft_clear_entities(w);
}

TEST(observer_that_clears_the_world_ends_the_dispatch_at_its_entity) {
    weft_entity e = weft_spawn_empty(w);
    OBSERVE(w, e, Ping, .run = clear_the_world);
    OBSERVE(w, e, Ping, .run = count_events, .ctx = &f->calls);
    assert_ok(weft_signal(w, e, Ping));
    assert_int_equal(f->calls, 0);
    assert_false(weft_is_alive(w, e));
}

TEST(observers_that_come_and_go_leave_no_memory_behind) {
    size_t bytes = 0;
    for (int round = 0; round < 2000; round++) {
        char name[16];
        (void)snprintf(name, sizeof name, "name %d", round);
        weft_entity e = weft_spawn_empty(w);
        OBSERVE(w, e, Hit, .run = note_hit);
        ON_PING(w, .run = count_events, .ctx = &f->calls, .name = name, .once = true);
        ping(w);
        assert_ok(weft_despawn(w, e));
        if (round % 100 == 99) assert_ok(weft_compact(w, NULL, NULL));
        if (round == 199) bytes = f->heap.bytes;
    }
    assert_in_range(f->heap.bytes, 0, bytes);
}

TEST(event_handle_of_another_size_is_refused) {
    weft_type larger = {.name = "Hit", .size = 16, .align = 4}, by_name = {.name = "Hit"};
    OBSERVE(w, WEFT_WORLD, Hit, .run = note_hit, .ctx = f);
    assert_refused(f, weft_emit_raw(w, WEFT_WORLD, &larger, (int32_t[4]){1}), WEFT_ERROR_CONFLICT, "weft_emit", "Hit");
    assert_refused(f, weft_emit_raw(w, WEFT_WORLD, WEFT_TYPE(Hit), NULL), WEFT_ERROR_ARGUMENT, "weft_emit", "NULL");
    assert_refused(f, weft_observe(w, &(weft_observer_desc){.event = &larger, .run = note_hit}), WEFT_ERROR_CONFLICT,
                   "weft_observe", "Hit");
    assert_ok(weft_observe(w, &(weft_observer_desc){.event = &by_name, .run = note_hit, .ctx = f}));
    assert_ok(weft_emit_raw(w, WEFT_WORLD, &by_name, &(Hit){4}));
    assert_ok(weft_emit(w, WEFT_WORLD, Hit, {5}));
    assert_notes(f, "0:4 0:4 0:5 0:5");
}

static void note_new_archetype(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, void *ctx) {
    const weft_archetype *archetype = ((const weft_on_archetype_created *)event)->archetype;
    note(ctx, "%d%d", weft_archetype_has(archetype, Position), weft_archetype_has(archetype, Frozen));
}

TEST(each_new_archetype_is_announced_once) {
    OBSERVE(w, WEFT_WORLD, weft_on_archetype_created, .run = note_new_archetype, .ctx = f);
    for (int i = 0; i < 2; i++) {
        weft_entity e = weft_spawn(w, WEFT_DEFAULT(Position));
        assert_ok(weft_add(w, e, Frozen));
        assert_ok(weft_batch_remove(QUERY_OF(w, Frozen), Position));
    }
    assert_notes(f, "10 11 01");
}

static void echo_twice(weft_world *w, weft_entity address, UNUSED const void *event, void *ctx) {
    ++*(int *)ctx;
    weft_signal(w, address, Ping);
    weft_signal(w, address, Ping);
}

TEST(observer_that_emits_twice_runs_away_only_once) {
    ON_PING(w, .run = echo_twice, .ctx = &f->calls);
    weft_signal(w, WEFT_WORLD, Ping);
    assert_error(f, WEFT_ERROR_LIMIT, "weft_emit", "Ping");
    assert_int_equal(f->calls, WEFT_MAX_NESTING);
}

TEST(handle_without_a_size_cannot_give_a_sized_observer_nothing) {
    OBSERVE(w, WEFT_WORLD, Hit, .run = observer_says, .ctx = SAYS(f, "hit"));
    assert_refused(f, weft_emit_raw(w, WEFT_WORLD, &(weft_type){.name = "Hit"}, NULL), WEFT_ERROR_CONFLICT, "weft_emit",
                   "Hit");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
