/* Every call that changes a world, at every moment: it works, or it is refused and says so. */
#include "calls.h"

TEST(each_call_works_or_is_refused_with_nothing_changed) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        open_scene(f);
        at_moment(f, when, no_calls);
        uint64_t untouched = hash_of(f->w);
        for (attempt.wanted = 0;; attempt.wanted++) {
            attempt.call = NULL;
            open_scene(f);
            at_moment(f, when, try_one_call);
            if (!attempt.call) break;
            if (attempt.worked != (attempt.moments >> when & 1))
                fail_msg("%s %s at moment %d", attempt.call, attempt.worked ? "worked" : "failed", when);
            if (attempt.worked) continue;
            assert_error(f, WEFT_ERROR_STATE, attempt.call, "");
            assert_int_equal(hash_of(f->w), untouched);
        }
    }
}

static void read_everything(weft_world *w, fixture *f) {
    int rows = 0;
    assert_int_equal(FIELD(w, f->a, Health, points), FULL_HEALTH);
    assert_true(weft_is_enabled(w, f->a, Burning) && weft_get_edge(w, f->a, Likes, f->b) && weft_resource(w, Score));
    assert_string_equal(weft_state_peek(w), "play");
    assert_ptr_equal(weft_bundle_find(w, "bare"), attempt.bundle);
    assert_true(weft_type_find(w, "Health") && weft_phase_is_enabled(w, WEFT_PHASE_UPDATE) &&
                weft_world_stats(w).entities >= 2);
    assert_matches(f->query, f->a);
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Burning)}}) count_rows(span, &rows);
    assert_ok(weft_archetypes_with(w, Health, count_rows, &rows));
    assert_ok(weft_walk_up(w, f->a, Likes, 0, count_visits, &rows));
    assert_ok(weft_traverse(w, f->a, Owes, count_visits, &rows));
    assert_int_equal(rows, 3);
}

TEST(reading_works_at_every_moment) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        open_scene(f);
        at_moment(f, when, read_everything);
    }
}

static void run_the_pipeline(weft_world *w, fixture *f) { f->calls = weft_update(w, 0) == WEFT_ERROR_STATE; }

TEST(update_is_refused_from_any_callback) {
    for (moment when = IN_SYSTEM; when < MOMENT_COUNT; when++) {
        open_scene(f);
        at_moment(f, when, run_the_pipeline);
        assert_true(f->calls);
        assert_error(f, WEFT_ERROR_STATE, when == IN_LOOP ? "weft_cursor_open" : "weft_update", "");
    }
}

TEST(defer_blocks_the_calls_that_need_a_quiet_world) {
    open_scene(f);
    w = f->w;
    uint64_t hash;
    weft_defer(w);
    assert_refused(f, weft_compact(w, NULL, NULL), WEFT_ERROR_STATE, "weft_compact", "scope");
    assert_refused(f, weft_world_hash(w, &hash), WEFT_ERROR_STATE, "weft_world_hash", "scope");
    assert_refused(f, weft_checkpoint_save(attempt.checkpoint), WEFT_ERROR_STATE, "weft_checkpoint_save", "scope");
    assert_refused(f, weft_checkpoint_restore(attempt.checkpoint), WEFT_ERROR_STATE, "weft_checkpoint_restore",
                   "scope");
    assert_ok(weft_commit(w));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
