/* Despawns that set each other off, callbacks that never stop, and the balance of spawn and despawn events. */
#include "support/support.h"

enum { CHAIN = 1000, SLOTS = 20000 };

static struct { int spawns[SLOTS], despawns[SLOTS], total_spawns, total_despawns; } heard;

static weft_entity subject_of(const void *event) { return ((const weft_on_despawn *)event)->entity; }

static void hear_spawn(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    heard.spawns[slot_of(subject_of(event)) % SLOTS]++;
    heard.total_spawns++;
}

static void hear_despawn(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    heard.despawns[slot_of(subject_of(event)) % SLOTS]++;
    heard.total_despawns++;
}

static void listen(weft_world *w) {
    memset(&heard, 0, sizeof heard);
    OBSERVE(w, WEFT_WORLD, weft_on_spawn, .run = hear_spawn);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = hear_despawn);
}

static void assert_balanced(weft_world *w) {
    assert_int_equal(heard.total_spawns - heard.total_despawns, weft_world_stats(w).entities);
    for (int slot = 0; slot < SLOTS; slot++) assert_in_range(heard.spawns[slot] - heard.despawns[slot], 0, 1);
}

static void lay_barrels(weft_world *w, fixture *f) {
    on_path(f, no_calls);
    listen(w);
    f->a = weft_spawn(w, WEFT_DEFAULT(Enemy));
    for (int i = 1; i < CHAIN; i++) weft_spawn(w, WEFT_DEFAULT(Enemy));
}

static void despawn_a(weft_world *w, fixture *f) { assert_ok(weft_despawn(w, f->a)); }

static void assert_chain_ends(weft_world *w, fixture *f) {
    assert_ok(on_path(f, despawn_a));
    assert_int_equal(count_with(w, Enemy), 0);
    for (uint32_t i = 0; i < CHAIN; i++) assert_int_equal(heard.despawns[slot_of(f->a) + i], 1);
}

static void despawn_next(weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    if (weft_has(w, subject_of(event) + 1, Enemy)) assert_ok(weft_despawn(w, subject_of(event) + 1));
}

static void despawn_next_row(weft_span *span, UNUSED void *ctx) { weft_despawn(span->world, span->entities[0] + 1); }

PATH_TEST(chain_of_despawn_observers_runs_to_its_end) {
    lay_barrels(w, f);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = despawn_next);
    assert_chain_ends(w, f);
}

PATH_TEST(chain_of_query_callbacks_runs_to_its_end) {
    lay_barrels(w, f);
    QUERY(w, .include = {WEFT_TYPE(Enemy)}, .on_removed = despawn_next_row);
    assert_chain_ends(w, f);
}

static void mark_next(weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    if (weft_has(w, subject_of(event) + 1, Enemy)) assert_ok(weft_add(w, subject_of(event) + 1, Marked));
}

static void freeze_row(weft_span *span, UNUSED void *ctx) { weft_add(span->world, span->entities[0], Frozen); }

static void despawn_row(weft_span *span, UNUSED void *ctx) { weft_despawn(span->world, span->entities[0]); }

TEST(chain_may_take_several_waves_for_each_link) {
    lay_barrels(w, f);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = mark_next);
    QUERY(w, .include = {WEFT_TYPE(Marked)}, .on_added = freeze_row);
    QUERY(w, .include = {WEFT_TYPE(Frozen)}, .on_added = despawn_row);
    assert_chain_ends(w, f);
}

static void explode(weft_world *w, UNUSED weft_entity address, const void *event, UNUSED void *ctx) {
    assert_true(weft_spawn(w, WEFT_DEFAULT(Marked)));
    assert_ok(weft_emit(w, WEFT_WORLD, Aim, {subject_of(event)}));
}

TEST(chain_may_spawn_debris_and_pass_through_events_of_its_own) {
    lay_barrels(w, f);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = explode);
    OBSERVE(w, WEFT_WORLD, Aim, .run = despawn_next);
    assert_chain_ends(w, f);
    assert_int_equal(count_with(w, Marked), CHAIN);
    assert_balanced(w);
}

static void despawn_marked_and_mark_next(weft_span *span, void *ctx) {
    fixture *f = ctx;
    if (weft_is_alive(span->world, span->entities[0] + 1)) weft_add(span->world, span->entities[0] + 1, Marked);
    assert_ok(weft_batch_despawn(f->query));
}

TEST(chain_of_batch_despawns_runs_to_its_end) {
    lay_barrels(w, f);
    f->query = QUERY(w, .include = {WEFT_TYPE(Marked)}, .on_removed = despawn_marked_and_mark_next, .ctx = f);
    assert_ok(weft_add(w, f->a, Marked));
    assert_ok(weft_batch_despawn(f->query));
    assert_int_equal(heard.total_despawns, CHAIN);
}

static void replace_row(weft_span *span, void *ctx) {
    fixture *f = ctx;
    f->calls++;
    if (span->entities[0] != f->c) weft_despawn(span->world, span->entities[0]);
    if (f->b)
        weft_clone(span->world, f->b, true);
    else
        weft_spawn(span->world, WEFT_DEFAULT(Marked));
}

TEST(despawning_what_the_drain_spawned_counts_toward_the_limit) {
    lay_barrels(w, f);
    QUERY(w, .name = "phoenix", .include = {WEFT_TYPE(Marked)}, .on_added = replace_row, .ctx = f);
    weft_spawn(w, WEFT_DEFAULT(Marked));
    assert_error(f, WEFT_ERROR_LIMIT, "weft_commit", "phoenix");
    /* One call comes before the drain, and its first two waves despawn entities from before it too. */
    assert_int_equal(f->calls, WEFT_MAX_NESTING + 3);
    assert_balanced(w);
}

/* Each copy of the tree has a child, which is despawned and makes another copy. */
TEST(despawning_the_children_of_clones_counts_toward_the_limit) {
    listen(w);
    f->b = weft_spawn_empty(w);
    f->c = weft_spawn(w, WEFT_VALUE(weft_child_of, {f->b}), WEFT_DEFAULT(Marked));
    QUERY(w, .name = "hydra", .include = {WEFT_TYPE(Marked)}, .on_added = replace_row, .ctx = f);
    assert_error(f, WEFT_ERROR_LIMIT, "weft_commit", "hydra");
    assert_balanced(w);
}

static void spawn_and_despawn_two(weft_world *w, UNUSED weft_entity address, UNUSED const void *event,
                                  UNUSED void *ctx) {
    for (int i = 0; i < 2; i++) weft_despawn(w, weft_spawn_empty(w));
}

TEST(observers_that_never_stop_are_cut_short_with_their_events_balanced) {
    listen(w);
    OBSERVE(w, WEFT_WORLD, weft_on_despawn, .run = spawn_and_despawn_two);
    weft_despawn(w, weft_spawn_empty(w));
    assert_error(f, WEFT_ERROR_LIMIT, "weft_emit", "spawn");
    assert_in_range(heard.total_spawns, WEFT_MAX_NESTING, 4 * WEFT_MAX_NESTING);
    assert_balanced(w);
}

static void spawn_marked(weft_span *span, UNUSED void *ctx) { weft_spawn(span->world, WEFT_DEFAULT(Marked)); }

TEST(limit_blames_the_callback_that_staged_and_not_an_observer_that_heard) {
    listen(w);
    QUERY(w, .name = "breeder", .include = {WEFT_TYPE(Marked)}, .on_added = spawn_marked);
    weft_spawn(w, WEFT_DEFAULT(Marked));
    assert_error(f, WEFT_ERROR_LIMIT, "weft_commit", "query breeder");
    assert_balanced(w);
}

static void ping(weft_span *span, UNUSED void *ctx) { weft_signal(span->world, WEFT_WORLD, Ping); }

static void spawn_marked_on_event(weft_world *w, UNUSED weft_entity address, UNUSED const void *event,
                                  UNUSED void *ctx) {
    weft_spawn(w, WEFT_DEFAULT(Marked));
}

TEST(limit_blames_an_observer_that_staged_and_not_the_callback_that_emitted) {
    QUERY(w, .include = {WEFT_TYPE(Marked)}, .on_added = ping);
    OBSERVE(w, WEFT_WORLD, Ping, .run = spawn_marked_on_event);
    weft_spawn(w, WEFT_DEFAULT(Marked));
    assert_error(f, WEFT_ERROR_LIMIT, "weft_commit", "an observer of Ping");
}

TEST(staged_spawn_or_clone_that_fails_at_its_turn_gets_a_despawn_event) {
    listen(w);
    weft_entity parent = weft_spawn_empty(w), child = weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}));
    weft_defer(w);
    weft_spawn(w, WEFT_VALUE(weft_key, {"boss"}));
    OBSERVE(w, weft_spawn(w, WEFT_VALUE(weft_key, {"boss"})), weft_on_despawn, .run = count_events, .ctx = &f->calls);
    assert_ok(weft_despawn(w, parent));
    assert_true(weft_clone(w, child, false));
    assert_refused(f, weft_commit(w), WEFT_ERROR_CONFLICT, "weft_spawn", "boss");
    assert_error(f, WEFT_ERROR_DEAD_ENTITY, "weft_clone", "not alive");
    assert_true(heard.total_spawns == 5 && f->calls == 1);
    assert_balanced(w);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
