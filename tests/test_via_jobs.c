/* Via terms and sparse targets in jobs, on several workers. */
#include "support/support.h"

#define T WEFT_TYPE
#define PARENT T(weft_child_of)

enum { PARENTS = 60, CHILDREN = 9000, STEPS = 4 };

static const uint32_t worker_counts[] = {1, 2, 3, 8};

typedef struct camp {
    weft_entity parents[PARENTS];
    weft_query *lit, *under_first;
} camp;

/* Runs of seven children share a parent, and every third parent is switched on. */
static weft_world *pitch_camp(fixture *f, camp *c, uint32_t workers, bool masked) {
    weft_world *w = fixture_reopen(f, &(weft_world_desc){.workers = workers});
    for (int i = 0; i < PARENTS; i++) {
        c->parents[i] = weft_spawn(w, WEFT_DEFAULT(Burning));
        assert_ok(weft_set_enabled(w, c->parents[i], Burning, i % 3 == 0));
    }
    for (int i = 0; i < CHILDREN; i++)
        weft_spawn(w, WEFT_VALUE(Health, {0}), WEFT_DEFAULT(Aim), WEFT_VALUE(Velocity, {0, 0}),
                   WEFT_VALUE(weft_child_of, {c->parents[i / 7 % PARENTS]}));
    c->lit = QUERY(w, .masked = masked, .via = {{.path = {PARENT}, .include = {T(Burning)}}});
    c->under_first = QUERY(w, .targeting = {{PARENT, c->parents[0]}});
    return w;
}

static void put_out_parents(weft_span *span, void *ctx) {
    (void)ctx;
    Aim *aims = weft_column_mut(span, Aim);
    WEFT_ROWS(row, span) {
        aims[row].at = weft_span_via(span, 0, row);
        weft_set_enabled(span->world, aims[row].at, Burning, false);
    }
}

TEST(jobs_visit_every_match_though_they_switch_its_parent_off) {
    for (size_t i = 0; i < 2 * COUNT_OF(worker_counts); i++) {
        camp c;
        w = pitch_camp(f, &c, worker_counts[i / 2], i % 2);
        assert_ok(weft_query_parallel(c.lit, put_out_parents, NULL));
        WEFT_EACH(span, QUERY_OF(w, Aim)) {
            for (uint32_t row = 0; row < span->count; row++) {
                uint32_t parent = row / 7 % PARENTS;
                assert_int_equal(weft_column(span, Aim)[row].at, parent % 3 ? WEFT_NONE : c.parents[parent]);
            }
        }
        assert_no_matches(c.lit);
    }
}

static int32_t count_both(const camp *c) {
    uint32_t count = weft_query_count(c->lit) + weft_query_count(c->under_first);
    WEFT_EACH(span, c->lit) count += weft_span_via(span, 0, 0) != WEFT_NONE ? span->count : 0;
    return (int32_t)count;
}

static void count_into_health(weft_span *span, void *ctx) { weft_column_mut(span, Health)->points = count_both(ctx); }

TEST(jobs_share_a_query_whose_answers_are_out_of_date) {
    for (size_t i = 0; i < COUNT_OF(worker_counts); i++) {
        camp c;
        w = pitch_camp(f, &c, worker_counts[i], false);
        weft_query *all = QUERY_OF(w, Health);
        weft_entity first;
        collect(all, &first, 1);
        for (int step = 0; step < STEPS; step++) {
            assert_ok(weft_set_enabled(w, c.parents[3 * step + 1], Burning, true));
            assert_ok(weft_query_parallel(all, count_into_health, &c));
            assert_int_equal(FIELD(w, first, Health, points), count_both(&c));
        }
    }
}

static void put_out_own_rows(weft_span *span, void *ctx) {
    fixture *f = ctx;
    WEFT_EACH(lit, f->query) {
        for (uint32_t i = 0; i < span->count; i++) weft_set_enabled(span->world, span->entities[i], Burning, false);
        f->calls += (int)(lit->count + weft_query_count(f->query));
    }
}

TEST(loop_in_a_job_keeps_its_answers_to_itself) {
    for (int is_fresh = 0; is_fresh < 2; is_fresh++) {
        camp c;
        w = pitch_camp(f, &c, 1, false);
        f->query = c.lit;
        f->calls = 0;
        uint32_t lit = weft_query_count(is_fresh ? c.lit : checked_query(w, weft_query_describe(c.lit)));
        assert_ok(weft_query_parallel(QUERY(w, .present = {T(Burning)}), put_out_own_rows, f));
        assert_int_equal(f->calls, lit);
        assert_no_matches(c.lit);
    }
}

static void add_to_health(weft_span *span, double dt, void *ctx) {
    (void)dt;
    Health *health = weft_column_mut(span, Health);
    int32_t others = span->first_row < 64 ? (int32_t)weft_query_count(((camp *)ctx)->lit) : 1;
    for (uint32_t i = 0; i < span->count; i++) health[i].points += others;
}

static void add_to_velocity(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) velocity[i].x += (float)slot_of(weft_span_via(span, 0, i));
}

TEST(declared_systems_share_a_query_with_one_result) {
    uint64_t hashes[COUNT_OF(worker_counts)];
    for (size_t i = 0; i < COUNT_OF(worker_counts); i++) {
        camp c;
        w = pitch_camp(f, &c, worker_counts[i], false);
        SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .query = c.lit, .each = add_to_health, .ctx = &c,
               .writes = {T(Health)}, .parallel = true, .rows_per_job = 500);
        SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .query = c.lit, .each = add_to_velocity, .writes = {T(Velocity)});
        weft_entity late = WEFT_NONE;
        for (int step = 0; step < STEPS; step++) {
            assert_ok(weft_set_enabled(w, c.parents[3 * step + 1], Burning, true));
            late = weft_spawn(w, WEFT_VALUE(Health, {0}), WEFT_DEFAULT(Aim), WEFT_VALUE(Velocity, {0, 0}),
                              WEFT_VALUE(weft_child_of, {c.parents[1]}));
            assert_ok(weft_step(w));
        }
        assert_int_equal(FIELD(w, late, Health, points), 1);
        assert_exactly(FIELD(w, late, Velocity, x), slot_of(c.parents[1]));
        hashes[i] = hash_of(w);
        assert_int_equal(hashes[i], hashes[0]);
    }
}

static void count_around_a_flip(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    for (int i = 0; i < 3; i++) {
        weft_get_mut(w, f->a, Burning)->damage++;
        note(f, "%u", weft_query_count(f->query));
    }
}

static void flip_and_count(weft_span *span, double dt, void *ctx) {
    count_around_a_flip(span->world, dt, ctx);
    weft_set_enabled(span->world, span->entities[0], Burning, false);
    count_around_a_flip(span->world, dt, ctx);
}

TEST(answers_that_a_job_keeps_last_until_it_flips_a_bit) {
    f->a = weft_spawn(w, WEFT_DEFAULT(Burning));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a}));
    f->query = QUERY(w, .via = {{.path = {PARENT}, .include = {T(Burning)}}});
    SYSTEM(w, "flip", WEFT_PHASE_UPDATE, .query = QUERY_OF(w, Burning), .each = flip_and_count, .ctx = f,
           .writes = {T(Burning)});
    for (int i = 0; i < 20; i++) {
        assert_ok(weft_update(w, 0));
        assert_notes(f, "1 1 1 0 0 0");
        assert_ok(weft_set_enabled(w, f->a, Burning, true));
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
