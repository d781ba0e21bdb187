/* Running out of memory where archetypes outgrow a record's room, come back from that, or fill after a long rest. */
#include "sweep.h"

enum { FEW = 2047, TAGS = 11, LOOPS = 1000 };

/* Every one is left empty. Those with Likes can be freed, once their target has died. */
static weft_result approach_the_limit(weft_world *w, stage *s) {
    const weft_type *types[TAGS];
    register_numbered(w, "T", types, TAGS);
    s->e[0] = weft_spawn(w, WEFT_DEFAULT(Health));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Likes, {s->e[0], 0}));
    for (uint32_t i = 1; weft_world_stats(w).archetypes < FEW - 4; i++) {
        const weft_type *type = types[__builtin_ctz(i)];
        (weft_has_raw(w, e, type) ? weft_remove_raw : weft_add_raw)(w, e, type);
    }
    return weft_despawn(w, e);
}

static weft_result spawn_in_new_archetypes(weft_world *w, stage *s) {
    for (int i = 1; i < CAST_SIZE && s->e[i - 1]; i++)
        s->e[i] = weft_spawn(w, WEFT_VALUE(Health, {i}), WEFT_VALUE(Follows, {s->e[i - 1], 0}));
    for (int i = 1; i < CAST_SIZE; i++)
        if (s->e[i]) assert_int_equal(FIELD(w, s->e[i], Health, points), i);
    return WEFT_OK;
}

ACT(near_the_limit, IN_PART, approach_the_limit(w, s));
ACT(past_the_limit, IN_PART, spawn_in_new_archetypes(w, s));
ACT(spawn_far_off, WHOLE, weft_spawn_at(w, 4000, WEFT_DEFAULT(Wide)));
ACT(end_the_target, OR_FAILED, weft_despawn(w, s->e[0]));
ACT(back_to_few, WHOLE, weft_compact(w, NULL, NULL));

TEST(past_the_limit_of_a_record) { SWEEP_AFTER(1, &near_the_limit, &past_the_limit, &spawn_far_off); }

TEST(back_within_the_limit_of_a_record) {
    SWEEP_AFTER(3, &near_the_limit, &past_the_limit, &end_the_target, &back_to_few);
}

static int64_t one_group(UNUSED const weft_archetype *archetype, UNUSED void *ctx) { return 1; }

/* Queries that are made once loops have long passed the archetypes have no room for them yet. */
static weft_result empty_and_rest(weft_world *w, stage *s) {
    s->e[0] = weft_spawn_empty(w);
    BATCH(w, 6, NULL);
    for (weft_entity target = 1; target <= 6; target++) weft_spawn(w, WEFT_VALUE(Follows, {target, 0}));
    assert_ok(weft_checkpoint_save(s->checkpoint = weft_checkpoint_create(w)));
    assert_ok(weft_save_memory(w, &s->bytes, NULL));
    weft_query *followers = QUERY_OF(w, Follows);
    assert_ok(weft_batch_despawn(followers));
    for (int i = 0; i < LOOPS; i++) assert_int_equal(collect(followers, NULL, 0), 0);
    s->query =
        QUERY(w, .include = {WEFT_TYPE(Follows)}, .group_by = one_group, .on_added = count_rows, .ctx = &s->heard);
    return WEFT_OK;
}

static weft_result count_followers(stage *s) {
    s->heard += 100 * (int)weft_query_count(s->query);
    return WEFT_OK;
}

ACT(long_rest, IN_PART, empty_and_rest(w, s));
ACT(refill_by_spawn, WHOLE, GIVES(weft_spawn(w, WEFT_VALUE(Follows, {1, 0}))));
ACT(refill_by_move, WHOLE, weft_set(w, s->e[0], Follows, {2, 0}));
ACT(refill_by_restore, OR_FAILED, weft_checkpoint_restore(s->checkpoint));
ACT(refill_by_load, WHOLE, weft_load_memory(w, s->bytes.data, s->bytes.size, NULL));
ACT(count, WHOLE, count_followers(s));

TEST(archetypes_that_fill_after_a_long_rest) {
    SWEEP_AFTER(1, &long_rest, &refill_by_spawn, &refill_by_move, &refill_by_restore, &count);
    SWEEP_AFTER(1, &long_rest, &refill_by_load, &count);
}
