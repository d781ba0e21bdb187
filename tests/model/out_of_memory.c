/* Running out of memory in the middle of an episode. */
#include "game.h"

enum { ODDS = 3, MOST_GRANTED = 6 };

/* The others make several changes, of which some may be done and some skipped. */
static bool is_one_change(call_kind kind) {
    return kind != CALL_EMIT && kind != CALL_PUSH_STATE && kind != CALL_POP_STATE && kind != CALL_COMMIT &&
           kind != CALL_PARALLEL_LOOP && kind != CALL_STEP && kind != CALL_UPDATE;
}

void limit_memory(const call *c) {
    if (!game.runs_out_of_memory || ref.loops || c->kind == CALL_OPEN_LOOP || c->kind == CALL_REPLACE_QUERY) return;
    if (!one_in(ODDS)) return;
    uint32_t granted = pick(1 + pick(MOST_GRANTED));
    heap_fail_after(&game.heap, granted, one_in(2));
    if (trace.verbose) printf("memory runs out after %u allocations:\n", granted);
}

/* The reference cannot tell which changes were made, but what is left must still be a sound world. */
void check_remains(void) {
    while (weft_is_staging(game.w)) weft_commit(game.w);
    if (weft_world_failed(game.w)) {
        REQUIRE(!weft_spawn_empty(game.w), "a failed world takes a change");
        if (game.call_count % 2) return;
        REQUIRE_OK(weft_clear_entities(game.w));
    }
    REQUIRE_OK(weft_world_check(game.w));
    trace.steps.count = trace.calls.count = 0;
}

static void lose_track(void) {
    game.is_lost = true;
    game.reactions_left = 0;
    choices_start(NULL, 0);
    if (!game.is_ticking) check_remains();
}

bool lift_memory_limit(const call *c) {
    enum { CALL_AND_END = 2 };
    heap_recover(&game.heap);
    if (!game.lacked_memory) return false;
    game.lacked_memory = false;
    REQUIRE(game.heap.refusals, "memory was reported to have run out, but had not");
    bool was_refused = c->result == WEFT_ERROR_MEMORY && is_one_change(c->kind) && !weft_world_failed(game.w);
    if (was_refused)
        REQUIRE(trace.steps.count == CALL_AND_END, "%s ran a callback and then failed", call_name(c->kind));
    else
        lose_track();
    trace.steps.count = trace.calls.count = 0;
    if (was_refused) compare_worlds();
    return true;
}
