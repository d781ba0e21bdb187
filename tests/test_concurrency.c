/* Declared systems on real threads: the result is that of running them one by one. Workers make no assertion. */
#define _POSIX_C_SOURCE 200809L
#include "support/buffers.h"
#include "support/host.h"
#include "support/sparse.h"

#include <pthread.h>

static const weft_condition unconditional;

/* ---- Random schedules ---- */

enum { NUMBERS = 8, USE_BURNING = NUMBERS, USE_POISON, USE_STEPS, USE_SCORE, USES };
enum { SYSTEMS = 24, CROWD = 700, STEPS = 12, SEEDS = 4 };

typedef struct scene scene;

/* A system that folds all that it may read into all that it may write. */
typedef struct mixer {
    const scene *scene;
    char name[16];
    uint32_t reads, writes; /* a bit for each use */
    weft_query *query;
    bool parallel, structural, receives;
} mixer;

struct scene {
    const weft_type *types[USES];
    mixer mixers[SYSTEMS];
};

static uint32_t mix(uint32_t sum, int64_t value) { return (sum ^ (uint32_t)value) * 2654435761u + 1; }

static uint32_t read_entity(weft_world *w, const scene *s, uint32_t uses, weft_entity e, uint32_t sum) {
    for (int use = 0; use < USE_STEPS; use++) {
        const int32_t *value = uses >> use & 1 ? weft_get_raw(w, e, s->types[use]) : NULL;
        if (value) sum = mix(sum, *value + weft_is_enabled_raw(w, e, s->types[use]));
    }
    uint32_t count = 0;
    const Step *steps = uses >> USE_STEPS & 1 ? weft_buffer(w, e, Step, &count) : NULL;
    for (uint32_t i = 0; i < count; i++) sum = mix(sum, steps[i].n);
    return uses >> USE_SCORE & 1 ? mix(sum, weft_resource(w, Score)->points) : sum;
}

static void write_entity(weft_world *w, const mixer *m, weft_entity e, uint32_t sum) {
    for (int use = 0; use < USE_STEPS; use++) {
        int32_t *value = m->writes >> use & 1 ? weft_get_mut_raw(w, e, m->scene->types[use]) : NULL;
        if (value) *value = (int32_t)(mix(sum, use) >> 8);
    }
    if (m->writes >> USE_STEPS & 1 && weft_has(w, e, Step)) {
        weft_buffer_resize(w, e, Step, sum >> 9 & 15);
        weft_buffer_push(w, e, Step, {(int32_t)(sum >> 4)});
    }
    if (m->writes >> USE_SCORE & 1) weft_resource_mut(w, Score)->points = sum;
}

static void change_structure(weft_world *w, const mixer *m, weft_entity e, uint32_t sum) {
    const weft_type *type = m->scene->types[(sum >> 20) % USE_SCORE];
    switch ((sum >> 8) % 150) {
    case 0: weft_despawn(w, e); break;
    case 1: weft_spawn(w, weft_make_value(type, NULL), WEFT_VALUE(Aim, {weft_spawn_empty(w)})); break;
    case 2: weft_clone(w, e, false); break;
    case 3: weft_add_raw(w, e, type); break;
    case 4: weft_remove_raw(w, e, type); break;
    case 5: weft_emit(w, WEFT_WORLD, Hit, {(int32_t)(sum >> 1)}); break;
    default: break;
    }
}

static void mix_rows(weft_span *span, bool visits, const mixer *m) {
    weft_world *w = span->world;
    uint32_t uses = m->reads | m->writes, hits = 0, start = 0;
    bool has_via = weft_query_describe(m->query)->via[0].path[0];
    const Hit *hit = m->receives ? weft_inbox(w, Hit, &hits) : NULL;
    for (uint32_t i = 0; i < hits; i++) start = mix(start, hit[i].damage);
    WEFT_ROWS(i, span) {
        weft_entity e = span->entities[i];
        uint32_t sum = read_entity(w, m->scene, uses, e, mix(start, (int64_t)e));
        if (has_via) sum = mix(sum, (int64_t)weft_span_via(span, 0, i));
        weft_entity other = 1 + (sum >> 8) % CROWD;
        sum = read_entity(w, m->scene, m->parallel ? uses & ~m->writes : uses, other, sum);
        write_entity(w, m, m->parallel || sum >> 12 & 1 ? e : other, sum);
        if (visits && m->writes >> USE_BURNING & 1 && weft_has(w, e, Burning))
            weft_set_enabled(w, e, Burning, sum >> 13 & 3);
        if (m->structural) change_structure(w, m, e, sum);
    }
}

static void mix_each(weft_span *span, UNUSED double dt, void *ctx) { mix_rows(span, true, ctx); }

static void mix_run(UNUSED weft_world *w, UNUSED double dt, void *ctx) {
    WEFT_EACH(span, ((const mixer *)ctx)->query) mix_rows(span, false, ctx);
}

static bool score_is_odd(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    return weft_resource(w, Score)->points >> 7 & 1;
}

static bool one_in(weft_random *dice, uint32_t odds) { return weft_random_below(dice, odds) == 0; }

static weft_query *choose_query(weft_world *w, mixer *m, weft_random *dice, bool may_watch) {
    uint32_t first = weft_random_below(dice, USE_SCORE), second = weft_random_below(dice, USE_SCORE);
    weft_query_desc desc = {.include = {m->scene->types[first]}};
    m->reads |= 1u << first;
    if (one_in(dice, 3)) {
        (may_watch && one_in(dice, 2) ? desc.changed : desc.exclude)[0] = m->scene->types[second];
        m->reads |= 1u << second;
    }
    if (one_in(dice, 3)) {
        uint32_t far = one_in(dice, 2) ? USE_BURNING : weft_random_below(dice, USE_SCORE);
        desc.via[0] = (weft_via){{WEFT_TYPE(Owes)}, .exclude = {m->scene->types[far]}, .repeat = one_in(dice, 2)};
        m->reads |= 1u << far;
    }
    desc.masked = one_in(dice, 3);
    return checked_query(w, &desc);
}

static void add_mixer(weft_world *w, mixer *m, weft_random *dice, bool declared) {
    bool visits = !one_in(dice, 4);
    m->parallel = visits && one_in(dice, 3);
    m->structural = one_in(dice, 6);
    m->receives = one_in(dice, 4);
    m->reads = one_in(dice, 2) ? 1u << weft_random_below(dice, USES) : 0;
    m->writes = 1u << weft_random_below(dice, m->parallel ? USE_SCORE : USES);
    m->query = choose_query(w, m, dice, visits);
    weft_system_desc desc = {m->name,
                             one_in(dice, 5) ? WEFT_PHASE_FIXED_POST_UPDATE : WEFT_PHASE_FIXED_UPDATE,
                             visits ? NULL : mix_run,
                             visits ? m->query : NULL,
                             visits ? mix_each : NULL,
                             m->parallel,
                             .ctx = m,
                             .receives = {m->receives ? WEFT_TYPE(Hit) : NULL},
                             .structural = m->structural,
                             .rows_per_job = weft_random_below(dice, 100)};
    if (one_in(dice, 5)) desc.run_if = one_in(dice, 2) ? weft_if(score_is_odd, NULL) : weft_if_every(0.04, 0.01);
    for (int use = 0, reads = 0, writes = 0; declared && use < USES; use++) {
        if (m->reads >> use & 1) desc.reads[reads++] = m->scene->types[use];
        if (m->writes >> use & 1) desc.writes[writes++] = m->scene->types[use];
    }
    assert_ok(weft_system_add(w, &desc));
}

static void build_scene(weft_world *w, scene *s, uint64_t seed, bool declared) {
    weft_random dice;
    weft_random_seed(&dice, seed);
    assert_ok(register_buffers(w));
    assert_ok(weft_register_component(w, Hit, .fields = {WEFT_FIELD(Hit, damage, "int32_t")}));
    assert_ok(weft_resource_set(w, Score, {0}));
    register_numbered(w, "N", s->types, NUMBERS);
    s->types[USE_BURNING] = WEFT_TYPE(Burning), s->types[USE_POISON] = WEFT_TYPE(Poison);
    s->types[USE_STEPS] = WEFT_TYPE(Step), s->types[USE_SCORE] = WEFT_TYPE(Score);
    for (uint32_t i = 0; i < CROWD; i++) {
        weft_entity e = weft_spawn_empty(w);
        for (uint32_t use = 0; use < USE_SCORE; use++)
            if ((i + use) % 4) assert_ok(weft_add_raw(w, e, s->types[use]));
        if (i) assert_ok(weft_set(w, e, Owes, {1 + weft_random_below(&dice, i), 0}));
    }
    for (int i = 0; i < SYSTEMS; i++) {
        s->mixers[i] = (mixer){.scene = s};
        (void)snprintf(s->mixers[i].name, sizeof s->mixers[i].name, "mixer %d", i);
        add_mixer(w, &s->mixers[i], &dice, declared);
    }
}

static uint64_t play_scene(fixture *f, weft_world_desc desc, uint64_t seed, bool declared) {
    scene s;
    weft_world *w = fixture_reopen_sparse(f, &desc);
    build_scene(w, &s, seed, declared);
    for (int i = 0; i < STEPS; i++) assert_ok(weft_step(w));
    assert_ok(weft_rollback(saved_now(w)));
    assert_ok(weft_step(w));
    return hash_of(w);
}

TEST(random_schedules_end_as_they_do_undeclared) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        uint64_t wanted = play_scene(f, (weft_world_desc){0}, seed, false);
        const uint32_t workers[] = {1, 2, 3, 8, 32};
        for (size_t i = 0; i < COUNT_OF(workers); i++)
            assert_int_equal(play_scene(f, (weft_world_desc){.workers = workers[i]}, seed, true), wanted);
        for (int threaded = 0; threaded < 2; threaded++) {
            host tasks = {.threaded = threaded};
            assert_int_equal(play_scene(f, hosted_by(&tasks), seed, true), wanted);
            assert_true(tasks.most > 1);
        }
    }
}

/* ---- Who runs beside whom ---- */

static void meet(UNUSED weft_world *w, UNUSED double dt, void *barrier) { pthread_barrier_wait(barrier); }

TEST(systems_of_a_group_run_at_the_same_time) {
    pthread_barrier_t barrier;
    assert_int_equal(pthread_barrier_init(&barrier, NULL, 3), 0);
    w = fixture_reopen(f, &(weft_world_desc){.workers = 3});
    const weft_type *types[] = {WEFT_TYPE(Position), WEFT_TYPE(Health), WEFT_TYPE(Score)};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = meet, .ctx = &barrier, .reads = {WEFT_TYPE(Velocity)},
               .writes = {types[i]});
    assert_ok(weft_update(w, 0));
    assert_int_equal(pthread_barrier_destroy(&barrier), 0);
}

static void add_one(weft_span *span, UNUSED double dt, void *type) {
    int32_t *numbers = weft_column_mut_raw(span, *(const weft_type **)type);
    WEFT_ROWS(i, span) numbers[i]++;
}

TEST(group_of_more_jobs_than_run_at_once_runs_each_once) {
    enum { MANY = 150, ROWS = 90, UPDATES = 40 };
    host tasks = {.threaded = true};
    weft_world_desc descs[] = {{.workers = 1}, {.workers = 4}, hosted_by(&tasks)};
    for (size_t d = 0; d < COUNT_OF(descs); d++) {
        const weft_type *types[MANY];
        weft_entity last[MANY];
        w = fixture_reopen(f, &descs[d]);
        register_numbered(w, "N", types, MANY);
        for (int i = 0; i < MANY; i++) {
            last[i] = weft_ids_at(BATCH(w, ROWS, types[i]), ROWS - 1);
            SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .query = QUERY(w, .include = {types[i]}), .each = add_one,
                   .ctx = &types[i], .parallel = i % 40 == 39, .writes = {types[i]}, .rows_per_job = 2);
        }
        for (int i = 0; i < UPDATES; i++) assert_ok(weft_update(w, 0));
        for (int i = 0; i < MANY; i++) assert_int_equal(*(const int32_t *)weft_get_raw(w, last[i], types[i]), UPDATES);
    }
    assert_int_equal(tasks.most, 65);
}

/* However the clock decides to run a group from one update to the next. */
TEST(light_group_runs_each_system_once_and_heeds_conditions) {
    enum { UPDATES = 200 };
    int runs[3] = {0};
    w = fixture_reopen(f, &(weft_world_desc){.workers = 2});
    for (int i = 0; i < 3; i++)
        SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = count_runs, .ctx = &runs[i], .reads = {WEFT_TYPE(Health)},
               .run_if = i == 1 ? weft_if_every(2, 0) : unconditional);
    for (int i = 0; i < UPDATES; i++) assert_ok(weft_update_frame(w, 1));
    assert_true(runs[0] == UPDATES && runs[1] == UPDATES / 2 && runs[2] == UPDATES);
}

/* ---- A schedule that changes while it runs ---- */

static void emit_hit(weft_world *w, UNUSED double dt, UNUSED void *ctx) { weft_emit(w, WEFT_WORLD, Hit, {1}); }

static void add_point(weft_world *w, UNUSED double dt, UNUSED void *ctx) { weft_resource_mut(w, Score)->points++; }

static void double_points(weft_world *w, UNUSED double dt, UNUSED void *ctx) {
    weft_resource_mut(w, Score)->points *= 2;
}

static void rearrange(weft_world *w) {
    assert_ok(weft_system_remove(w, "doomed"));
    SYSTEM(w, "late", WEFT_PHASE_UPDATE, double_points, .replace = true, .writes = {WEFT_TYPE(Score)});
    for (int i = 0; i < 40; i++) SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = add_point, .writes = {WEFT_TYPE(Score)});
}

static void rearrange_on_event(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, UNUSED void *ctx) {
    assert_ok(weft_system_remove(w, "first"));
    rearrange(w);
}

static bool rearrange_and_hold(weft_world *w, UNUSED double dt, UNUSED void *ctx) { return rearrange(w), true; }

TEST(system_that_is_replaced_midway_is_grouped_by_its_new_declaration) {
    for (int by_condition = 0; by_condition < 2; by_condition++) {
        host tasks = {0};
        weft_world_desc desc = hosted_by(&tasks);
        w = fixture_reopen(f, &desc);
        assert_ok(weft_resource_set(w, Score, {0}));
        if (!by_condition) OBSERVE(w, WEFT_WORLD, Hit, .run = rearrange_on_event);
        SYSTEM(w, "idle", WEFT_PHASE_UPDATE, count_runs, .ctx = &f->calls, .reads = {WEFT_TYPE(Health)});
        SYSTEM(w, "first", WEFT_PHASE_UPDATE, emit_hit, .reads = {WEFT_TYPE(Health)}, .structural = true);
        SYSTEM(w, "early", WEFT_PHASE_UPDATE, add_point, .writes = {WEFT_TYPE(Score)},
               .run_if = by_condition ? weft_if(rearrange_and_hold, NULL) : unconditional);
        SYSTEM(w, "late", WEFT_PHASE_UPDATE, count_runs, .ctx = &f->calls, .reads = {WEFT_TYPE(Health)});
        SYSTEM(w, "doomed", WEFT_PHASE_UPDATE, emit_hit, .reads = {WEFT_TYPE(Health)});
        assert_ok(weft_update(w, 0));
        assert_int_equal(weft_resource(w, Score)->points, 2);
    }
}

/* ---- Cuts ---- */

static void note_span(weft_span *span, UNUSED double dt, void *f) { note(f, "%u+%u", span->first_row, span->count); }

static void run_cut(fixture *f, weft_query *query, uint32_t rows_per_job) {
    SYSTEM(f->w, "cut", WEFT_PHASE_UPDATE, .query = query, .each = note_span, .parallel = true, .ctx = f,
           .replace = true, .rows_per_job = rows_per_job);
    assert_ok(weft_update(f->w, 0));
}

TEST(rows_per_job_gives_the_size_of_jobs) {
    weft_ids ids = BATCH(w, 400, WEFT_TYPE(Burning));
    run_cut(f, QUERY_OF(w, Burning), 0);
    assert_notes(f, "0+400");
    run_cut(f, QUERY_OF(w, Burning), 150);
    assert_notes(f, "0+150 150+150 300+100");
    run_cut(f, QUERY_OF(w, Burning), UINT32_MAX);
    assert_notes(f, "0+400");
    assert_ok(weft_set_enabled(w, weft_ids_at(ids, 160), Burning, false));
    run_cut(f, QUERY(w, .include = {WEFT_TYPE(Burning)}, .masked = true), 150);
    assert_notes(f, "0+150 150+10 161+139 300+100");
}

static void toggle(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    WEFT_ROWS(i, span) {
        weft_set_enabled(span->world, span->entities[i], Burning, false);
        weft_column_mut(span, Burning)[i].damage += !weft_is_enabled(span->world, span->entities[i], Burning);
    }
}

TEST(jobs_whose_rows_share_a_word_of_bits_lose_no_flip) {
    enum { ROWS = 400 };
    for (int declared = 0; declared < 2; declared++) {
        host tasks = {.threaded = true};
        weft_world_desc desc = hosted_by(&tasks);
        w = fixture_reopen(f, &desc);
        weft_ids ids = BATCH(w, ROWS, WEFT_TYPE(Burning));
        weft_query *burning = QUERY_OF(w, Burning), *off = QUERY(w, .disabled = {WEFT_TYPE(Burning)});
        SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .query = burning, .each = toggle, .parallel = true,
               .writes = {declared ? WEFT_TYPE(Burning) : NULL}, .rows_per_job = 1);
        for (int round = 1; round <= 20; round++) {
            assert_ok(weft_update(w, 0));
            assert_int_equal(weft_query_count(off), ROWS);
            for (uint32_t i = 0; i < ROWS; i++) assert_int_equal(FIELD(w, ids.first + i, Burning, damage), round);
            assert_ok(weft_batch_set_enabled(off, Burning, true));
        }
        assert_int_equal(tasks.most, 58);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
