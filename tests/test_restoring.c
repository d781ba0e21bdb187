/* WEFT_STATE_RESTORE: a state undoes its own pauses and disables, and no others. */
#include "support/support.h"

#include <weft/json.h>

static const weft_type *create_states(weft_world *w, weft_state_action on_blur) {
    const weft_type *play = weft_state_create(
        w, &(weft_state_desc){"play", .on_blur = on_blur, .on_focus = WEFT_STATE_RESTORE, .replace = true});
    assert_true(play && weft_state_create(w, &(weft_state_desc){"menu", .on_exit = WEFT_STATE_KEEP, .replace = true}));
    return play;
}

/* The game has paused `b`; `a` and `c` are awake. */
static const weft_type *start_playing(fixture *f) {
    const weft_type *play = create_states(f->w, WEFT_STATE_PAUSE);
    assert_ok(weft_state_push(f->w, "play"));
    f->a = weft_spawn_empty(f->w);
    f->b = weft_spawn(f->w, WEFT_DEFAULT(weft_paused));
    f->c = weft_spawn_empty(f->w);
    return play;
}

#define PAUSED(w, e) weft_has(w, e, weft_paused)

TEST(restore_undoes_the_states_own_pause_or_disable_and_leaves_no_trace) {
    for (int disables = 0; disables < 2; disables++) {
        w = fixture_reopen(f, NULL);
        const weft_type *effect = disables ? WEFT_TYPE(weft_disabled) : WEFT_TYPE(weft_paused);
        create_states(w, disables ? WEFT_STATE_DISABLE : WEFT_STATE_PAUSE);
        assert_ok(weft_state_push(w, "play"));
        weft_spawn_empty(w);
        weft_spawn(w, WEFT_DEFAULT(weft_paused));
        weft_spawn(w, WEFT_DEFAULT(weft_disabled));
        weft_spawn(w, WEFT_DEFAULT(weft_paused), WEFT_DEFAULT(weft_disabled));
        uint64_t before = hash_of(w);
        assert_ok(weft_state_push(w, "menu"));
        assert_int_equal(count_with_raw(w, effect), 4);
        assert_ok(weft_state_pop(w));
        assert_int_equal(count_with_raw(w, effect), 2);
        assert_int_equal(hash_of(w), before);
    }
}

static void wake_and_pause_again(weft_world *w, fixture *f) {
    assert_ok(weft_remove(w, f->a, weft_paused));
    assert_ok(weft_add(w, f->a, weft_paused));
    assert_ok(weft_remove(w, f->b, weft_paused));
}

PATH_TEST(pause_that_the_game_made_after_waking_an_entity_stays) {
    assert_ok(on_path(f, no_calls));
    start_playing(f);
    assert_ok(weft_state_push(w, "menu"));
    assert_ok(on_path(f, wake_and_pause_again));
    assert_ok(weft_state_pop(w));
    assert_true(PAUSED(w, f->a) && !PAUSED(w, f->b) && !PAUSED(w, f->c));
    assert_int_equal(count_with_raw(w, weft_type_find(w, "weft.paused_by.play")), 0);
}

TEST(batch_that_wakes_some_rows_ends_the_states_claim_on_those_alone) {
    start_playing(f);
    weft_ids ids = BATCH(w, 200, WEFT_TYPE(Stunned));
    for (uint32_t i = 0; i < ids.count; i += 3) assert_ok(weft_set_enabled(w, weft_ids_at(ids, i), Stunned, false));
    assert_ok(weft_state_push(w, "menu"));
    weft_query *stunned = QUERY_OF(w, Stunned);
    assert_ok(weft_batch_remove(stunned, weft_paused));
    assert_ok(weft_batch_add(stunned, weft_paused));
    assert_ok(weft_state_pop(w));
    for (uint32_t i = 0; i < ids.count; i++) assert_int_equal(PAUSED(w, weft_ids_at(ids, i)), i % 3 != 0);
}

TEST(actions_that_share_a_scope_see_the_world_as_it_is_at_their_turn) {
    start_playing(f);
    weft_defer(w);
    weft_spawn_empty(w);
    assert_ok(weft_add(w, f->c, weft_paused));
    assert_ok(weft_state_push(w, "menu"));
    assert_ok(weft_remove(w, f->a, weft_paused));
    assert_ok(weft_state_pop(w));
    assert_ok(weft_state_push(w, "menu"));
    assert_ok(weft_commit(w));
    assert_int_equal(count_with(w, weft_paused), 4);
    weft_defer(w);
    assert_ok(weft_remove(w, f->a, weft_paused));
    assert_ok(weft_add(w, f->a, weft_paused));
    assert_ok(weft_state_pop(w));
    assert_ok(weft_commit(w));
    assert_matches(QUERY_OF(w, weft_paused), f->a, f->b, f->c);
}

TEST(newcomers_are_left_alone_and_clones_follow_their_originals) {
    const weft_type *play = start_playing(f);
    assert_ok(weft_state_push(w, "menu"));
    assert_ok(weft_despawn(w, f->c));
    weft_entity newcomer = weft_spawn(w, WEFT_DEFAULT(weft_paused), weft_make_value(play, NULL));
    weft_entity of_a = weft_clone(w, f->a, false), of_b = weft_clone(w, f->b, false);
    assert_true(PAUSED(w, of_a));
    assert_ok(weft_state_pop(w));
    assert_matches(QUERY_OF(w, weft_paused), f->b, newcomer, of_b);
}

TEST(nested_states_each_undo_their_own) {
    const weft_type *play = start_playing(f);
    const weft_type *map = weft_state_create(
        w, &(weft_state_desc){"map", .on_exit = WEFT_STATE_KEEP, WEFT_STATE_PAUSE, WEFT_STATE_RESTORE});
    assert_ok(weft_add_raw(w, f->a, map));
    assert_ok(weft_state_push(w, "map"));
    weft_entity pin = weft_spawn(w, weft_make_value(play, NULL));
    assert_ok(weft_state_push(w, "menu"));
    assert_true(PAUSED(w, pin));
    assert_ok(weft_state_pop(w));
    assert_matches(QUERY_OF(w, weft_paused), f->a, f->b, f->c);
    assert_ok(weft_state_pop(w));
    assert_matches(QUERY_OF(w, weft_paused), f->b);
}

TEST(one_restore_undoes_every_earlier_pause_and_disable) {
    weft_state_create(w,
                      &(weft_state_desc){"play", WEFT_STATE_RESTORE, WEFT_STATE_DISABLE, .on_blur = WEFT_STATE_PAUSE});
    weft_state_create(w, &(weft_state_desc){.name = "menu"});
    assert_ok(weft_state_push(w, "play"));
    weft_entity first = weft_spawn_empty(w);
    for (int i = 0; i < 2; i++) {
        assert_ok(weft_state_push(w, "menu"));
        assert_true(PAUSED(w, first));
        assert_ok(weft_state_pop(w));
        assert_ok(weft_remove(w, first, weft_paused));
        weft_spawn_empty(w);
    }
    assert_ok(weft_state_pop(w));
    assert_true(count_with(w, weft_paused) == 1 && count_with(w, weft_disabled) == 3);
    assert_ok(weft_state_push(w, "play"));
    assert_true(count_with(w, weft_paused) == 0 && count_with(w, weft_disabled) == 0);
}

TEST(what_a_state_remembers_is_hashed_and_rolled_back) {
    start_playing(f);
    assert_ok(weft_despawn(w, f->c));
    assert_ok(weft_state_push(w, "menu"));
    uint64_t by_the_state = hash_of(w);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_remove(w, f->a, weft_paused));
    assert_ok(weft_add(w, f->a, weft_paused));
    assert_int_not_equal(hash_of(w), by_the_state);
    for (int i = 0; i < 2; i++) {
        assert_ok(weft_checkpoint_restore(checkpoint));
        assert_int_equal(hash_of(w), by_the_state);
        assert_ok(weft_state_pop(w));
        assert_true(!PAUSED(w, f->a) && PAUSED(w, f->b));
        assert_ok(weft_compact(w, NULL, NULL));
    }
}

TEST(what_a_state_remembers_comes_through_a_save_and_its_json) {
    start_playing(f);
    assert_ok(weft_state_push(w, "menu"));
    assert_ok(weft_remove(w, f->c, weft_paused));
    assert_ok(weft_add(w, f->c, weft_paused));
    uint64_t saved = hash_of(w);
    weft_bytes save, json;
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_ok(weft_json_save_memory(w, &json, NULL));
    for (int way = 0; way < 4; way++) {
        fixture fresh = {0};
        weft_world *into = way < 2 ? w : fixture_open(&fresh, NULL);
        create_states(into, WEFT_STATE_PAUSE);
        assert_ok(way % 2 ? weft_json_load_memory(into, json.data, json.size, NULL)
                          : weft_load_memory(into, save.data, save.size, NULL));
        assert_int_equal(hash_of(into), saved);
        assert_ok(weft_state_pop(into));
        assert_matches(QUERY_OF(into, weft_paused), f->b, f->c);
        if (into != w) fixture_close(&fresh);
    }
    weft_bytes_free(w, &save);
    weft_bytes_free(w, &json);
}

TEST(states_that_do_not_name_the_action_remember_nothing) {
    weft_bytes saves[2];
    fixture others[2] = {0};
    for (int i = 0; i < 2; i++) {
        weft_world *other = fixture_open(&others[i], NULL);
        if (i) create_states(other, WEFT_STATE_PAUSE);
        weft_state_create(other, &(weft_state_desc){"play", .on_blur = WEFT_STATE_PAUSE, .replace = true});
        weft_state_create(other, &(weft_state_desc){"menu", .replace = true});
        assert_ok(weft_state_push(other, "play"));
        weft_spawn_empty(other);
        assert_ok(weft_state_push(other, "menu"));
        assert_ok(weft_save_memory(other, &saves[i], NULL));
    }
    assert_null(weft_type_find(others[0].w, "weft.paused_by.play"));
    assert_int_equal(hash_of(others[0].w), hash_of(others[1].w));
    assert_int_equal(saves[0].size, saves[1].size);
    assert_memory_equal(saves[0].data, saves[1].data, saves[0].size);
    for (int i = 0; i < 2; i++) {
        weft_bytes_free(others[i].w, &saves[i]);
        fixture_close(&others[i]);
    }
}

static void reopen_the_menu(weft_span *span, void *ctx) {
    if (!((fixture *)ctx)->calls++) assert_ok(weft_state_push(span->world, "menu"));
}

TEST(callback_of_a_waking_entity_may_pause_the_state_again) {
    start_playing(f);
    assert_ok(weft_state_push(w, "menu"));
    QUERY(w, .include = {WEFT_TYPE(weft_paused)}, .on_removed = reopen_the_menu, .ctx = f);
    assert_ok(weft_state_pop(w));
    assert_true(weft_state_is(w, "menu") && count_with(w, weft_paused) == 3);
    assert_ok(weft_state_pop(w));
    assert_matches(QUERY_OF(w, weft_paused), f->b);
}

TEST(creation_that_ran_out_of_memory_can_be_tried_again_in_a_scope) {
    const weft_state_desc desc = {"play", .on_blur = WEFT_STATE_PAUSE, .on_focus = WEFT_STATE_RESTORE};
    bool created = false;
    for (uint64_t granted = 0; !created; granted++) {
        w = fixture_reopen(f, NULL);
        weft_defer(w);
        heap_fail_after(&f->heap, granted, true);
        created = weft_state_create(w, &desc) != NULL;
        heap_recover(&f->heap);
        f->log.count = 0;
        if (!created) assert_non_null(weft_state_create(w, &desc));
        assert_ok(weft_commit(w));
        start_playing(f);
        assert_ok(weft_state_push(w, "menu"));
        assert_ok(weft_state_pop(w));
        assert_matches(QUERY_OF(w, weft_paused), f->b);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
