/* The built-in time to live, random generator and trigonometry. */
#include "support/support.h"

#include <math.h>

TEST(entity_lives_for_exactly_its_steps) {
    const int lives[] = {1, 2, 6, 30, 60, 180, 600};
    for (size_t i = 0; i < COUNT_OF(lives); i++) {
        weft_entity e = weft_spawn(w, WEFT_VALUE(weft_ttl, {lives[i] / 60.0}));
        int steps = 0;
        for (; weft_is_alive(w, e); steps++) assert_ok(weft_step(w));
        assert_int_equal(steps, lives[i]);
    }
}

TEST(time_to_live_counts_only_in_fixed_steps_and_not_while_paused_or_disabled) {
    w = fixture_reopen(f, &(weft_world_desc){.timestep = 0.25});
    weft_entity e = weft_spawn(w, WEFT_VALUE(weft_ttl, {1})), child = weft_spawn(w, WEFT_VALUE(weft_child_of, {e}));
    weft_entity paused = weft_spawn(w, WEFT_VALUE(weft_ttl, {1}), WEFT_DEFAULT(weft_paused));
    weft_entity hidden = weft_spawn(w, WEFT_VALUE(weft_ttl, {1}), WEFT_DEFAULT(weft_disabled));
    assert_ok(weft_update_frame(w, 5));
    assert_ok(weft_update(w, 0.6));
    assert_exactly(FIELD(w, e, weft_ttl, remaining), 0.5);
    assert_ok(weft_update(w, 0.4));
    assert_false(weft_is_alive(w, e) || weft_is_alive(w, child));
    assert_exactly(FIELD(w, paused, weft_ttl, remaining) + FIELD(w, hidden, weft_ttl, remaining), 2);
}

TEST(spent_time_to_live_ends_at_the_next_step_and_an_infinite_one_never) {
    weft_spawn(w, WEFT_DEFAULT(weft_ttl));
    weft_spawn(w, WEFT_VALUE(weft_ttl, {-1}));
    weft_entity immortal = weft_spawn(w, WEFT_VALUE(weft_ttl, {(double)INFINITY}));
    assert_ok(weft_step(w));
    assert_matches(QUERY_OF(w, weft_ttl), immortal);
}

TEST(built_in_system_can_be_removed) {
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(weft_ttl));
    assert_ok(weft_system_remove(w, "weft.ttl"));
    assert_ok(weft_step(w));
    assert_true(weft_is_alive(w, e));
    assert_int_equal(weft_world_stats(w).systems, 0);
}

TEST(generator_gives_the_published_xoshiro_sequence) {
    weft_random random = {{1, 2, 3, 4}};
    const uint64_t wanted[] = {11520, 0, 1509978240, UINT64_C(1215971899390074240)};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) assert_int_equal(weft_random_next(&random), wanted[i]);
}

TEST(worlds_generator_is_seeded_from_its_desc) {
    uint64_t firsts[2];
    for (uint64_t seed = 0; seed < 2; seed++) {
        w = fixture_reopen(f, &(weft_world_desc){.seed = seed});
        weft_random own;
        weft_random_seed(&own, seed);
        firsts[seed] = weft_random_next(weft_resource_mut(w, weft_random));
        assert_int_equal(firsts[seed], weft_random_next(&own));
    }
    assert_true(firsts[0] && firsts[0] != firsts[1]);
}

TEST(bounded_numbers_are_in_range_and_even) {
    enum { DRAWS = 30000 };
    weft_random *random = weft_resource_mut(w, weft_random);
    assert_int_equal(weft_random_below(random, 0) + weft_random_below(random, 1), 0);
    /* With this bound, both a remainder and a bare multiplication favour a third of the results. */
    const uint32_t bound = 3u << 30;
    int low = 0, multiples = 0, halves = 0;
    for (int i = 0; i < DRAWS; i++) {
        uint32_t number = weft_random_below(random, bound);
        float fraction = weft_random_float(random);
        assert_true(number < bound && fraction >= 0 && fraction < 1);
        low += number < bound / 3;
        multiples += number % 3 == 0;
        halves += fraction < 0.5f;
    }
    assert_near(low, DRAWS / 3.0, 400);
    assert_near(multiples, DRAWS / 3.0, 400);
    assert_near(halves, DRAWS / 2.0, 400);
}

TEST(sine_and_cosine_are_accurate) {
    float sine, cosine;
    for (int i = -20000; i <= 20000; i++) {
        float angle = (float)i * (i % 2 ? 0.001f : 0.5f);
        weft_sin_cos(angle, &sine, &cosine);
        assert_near(sine, sin((double)angle), 2e-7);
        assert_near(cosine, cos((double)angle), 2e-7);
    }
    weft_sin_cos(0, &sine, &cosine);
    assert_true(sine == 0 && cosine == 1);
}

TEST(sine_and_cosine_survive_extreme_angles) {
    float sine, cosine;
    const float huge[] = {1e9f, -1e19f, 3e38f}, odd[] = {INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(huge); i++) {
        weft_sin_cos(huge[i], &sine, &cosine);
        assert_near(sine * sine + cosine * cosine, 1, 1e-5);
        weft_sin_cos(odd[i], &sine, &cosine);
        assert_true(sine == 0 && cosine == 1);
    }
}

TEST(zeroed_generator_does_not_stay_zero) {
    weft_random zeroed = {{0}};
    assert_int_not_equal(weft_random_next(&zeroed), 0);
}

TEST(angle_of_a_point_is_accurate_in_every_quadrant) {
    for (int y = -60; y <= 60; y++)
        for (int x = -60; x <= 60; x++) assert_near(weft_atan2((float)y, (float)x), atan2(y, x), 3e-7);
    assert_near(weft_atan2(INFINITY, INFINITY), atan2(1, 1), 3e-7);
    assert_near(weft_atan2(1e-30f, -1e30f), atan2(0, -1), 3e-7);
    assert_exactly(weft_atan2(NAN, 1), 0);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
