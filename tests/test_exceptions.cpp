// C++ exceptions pass through Weft's frames. tests/test_recover.c covers every kind of callback, with longjmp.
#ifdef __clang__
// The fixture is C, and returns descs, whose members have initialisers in C++.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif
#include "support/fixture.h"

#include <stdexcept>

namespace {

void stage_and_throw(weft_world *w, double, void *ctx) {
    auto *f = static_cast<fixture *>(ctx);
    WEFT_EACH(span, f->query) {
        weft_add(w, span->entities[0], Frozen);
        weft_defer(w);
        if (f->calls++ == 0) throw std::runtime_error("the first frame");
        weft_commit(w);
    }
}

void throw_on_rows(weft_span *, void *) { throw std::runtime_error("rows"); }

void freeze_first(weft_world *w, weft_query *query) {
    WEFT_EACH(span, query) {
        weft_add(w, span->entities[0], Frozen);
        return;
    }
}

template <class Calls> bool throws(Calls calls) {
    try {
        calls();
    } catch (const std::runtime_error &) {
        return true;
    }
    return false;
}

} // namespace

TEST(next_frame_runs_after_a_system_has_thrown) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Tracked));
    weft_query_desc tracked = {.include = {WEFT_TYPE(Tracked)}};
    f->query = weft_query_create(w, &tracked);
    weft_system_desc system = {.phase = WEFT_PHASE_UPDATE, .run = stage_and_throw, .ctx = f};
    assert_ok(weft_system_add(w, &system));
    assert_true(throws([&] { weft_update(w, 0); }));
    assert_ok(weft_world_recover(w));
    assert_false(weft_has(w, e, Frozen));
    assert_ok(weft_update(w, 0));
    assert_true(weft_has(w, e, Frozen));
}

TEST(throw_from_the_middle_of_a_change_fails_the_world_until_a_restore) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Tracked));
    weft_checkpoint *before = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(before));
    weft_query_desc watched = {.include = {WEFT_TYPE(Tracked)}, .on_removed = throw_on_rows};
    weft_query_create(w, &watched);
    assert_true(throws([&] { weft_remove(w, e, Tracked); }));
    assert_int_equal(weft_world_recover(w), WEFT_ERROR_STATE);
    assert_refused(f, weft_add(w, e, Frozen), WEFT_ERROR_STATE, "weft_add", "restore");
    assert_ok(weft_checkpoint_restore(before));
    assert_ok(weft_add(w, e, Frozen));
}

TEST(callback_may_throw_while_a_return_closes_a_loop) {
    weft_spawn(w, WEFT_DEFAULT(Tracked));
    weft_query_desc tracked = {.include = {WEFT_TYPE(Tracked)}};
    weft_query_desc frozen = {.include = {WEFT_TYPE(Frozen)}, .on_added = throw_on_rows};
    weft_query_create(w, &frozen);
    assert_true(throws([&] { freeze_first(w, weft_query_create(w, &tracked)); }));
    assert_int_equal(weft_world_recover(w), WEFT_ERROR_STATE);
    assert_ok(weft_clear_entities(w));
}

TEST(exception_that_leaves_a_loop_closes_it_as_a_return_does) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Tracked));
    weft_query_desc tracked = {.include = {WEFT_TYPE(Tracked)}};
    assert_true(throws([&] {
        WEFT_EACH(span, weft_query_create(w, &tracked)) {
            weft_add(w, span->entities[0], Frozen);
            throw std::runtime_error("the body");
        }
    }));
    assert_true(weft_has(w, e, Frozen));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
