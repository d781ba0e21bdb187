/* Playing a scene with one failure, and judging what it leaves. */
#include "sweep.h"

enum { MAX_ACTS = 48, MAX_ENTITIES = 4096 };

typedef enum failure { FAIL_ONCE, FAIL_FROM_THEN_ON, FAIL_A_COPY, FAILURE_COUNT } failure;

/* All that a scene can see of its world. */
typedef struct sight {
    uint64_t hash;
    uint32_t entities, systems, types, bundles, prefabs;
    int heard;
} sight;

typedef struct trial {
    const act *const *scene;
    sight straight[MAX_ACTS + 1]; /* Before each act, and after the last. */
    size_t act;
    failure failure;
    uint64_t granted;
    stage s;
} trial;

static void demand(const trial *t, bool condition, const char *complaint) {
    static const char *const failures[] = {"allocation", "allocations from", "copy"};
    const error_log *log = &t->s.f.log;
    if (condition) return;
    fail_msg("%s, failing %s %u: %s (%s)", t->scene[t->act]->name, failures[t->failure], (unsigned)t->granted + 1,
             complaint, log->count ? log->errors[0].message : "no error");
}

static sight look(stage *s) {
    weft_stats stats = weft_world_stats(s->f.w);
    sight seen = {hash_of(s->f.w), stats.entities, stats.systems, .heard = s->heard};
    while (weft_type_at(s->f.w, seen.types)) seen.types++;
    while (weft_bundle_at(s->f.w, seen.bundles)) seen.bundles++;
    while (weft_prefab_at(s->f.w, seen.prefabs)) seen.prefabs++;
    return seen;
}

static bool looks_as_before(trial *t, size_t index) {
    sight seen = look(&t->s), wanted = t->straight[index];
    return seen.hash == wanted.hash && seen.entities == wanted.entities && seen.systems == wanted.systems &&
           seen.types == wanted.types && seen.bundles == wanted.bundles && seen.prefabs == wanted.prefabs &&
           seen.heard == wanted.heard;
}

static void open_stage(stage *s) {
    memset(s, 0, sizeof *s);
    fixture_open(&s->f, &(weft_world_desc){.max_entities = MAX_ENTITIES});
}

static void close_stage(stage *s) {
    weft_bytes_free(s->f.w, &s->bytes);
    fixture_close(&s->f);
}

static void play_unhindered(trial *t, size_t index) {
    weft_result result = t->scene[index]->play(t->s.f.w, &t->s);
    if (result || t->s.f.log.count) print_error("%s failed with nothing in its way\n", t->scene[index]->name);
    demand(t, !result && !t->s.f.log.count, "the scene cannot go on");
}

static void read_rows(weft_span *span, void *ctx) {
    for (uint32_t i = 0; i < span->count; i++)
        demand(ctx, weft_archetype_of(span->world, span->entities[i]) == span->archetype, "a row cannot be read");
}

/* Half of the trials destroy the failed world as it is. */
static void judge_failed_world(trial *t) {
    fixture *f = &t->s.f;
    demand(t, t->scene[t->act]->promise != WHOLE, "the world is marked failed");
    assert_ok(weft_archetypes_each(f->w, read_rows, t));
    assert_nothing(f, weft_spawn_empty(f->w), WEFT_ERROR_STATE, "weft_spawn", "");
    if (t->granted % 2) return;
    assert_ok(weft_clear_entities(f->w));
    demand(t, !weft_world_failed(f->w) && weft_spawn_empty(f->w), "a clear does not revive the world");
}

/* Gives false if the act needs too little to meet the failure. */
static bool play_hindered(trial *t, weft_result *result) {
    fixture *f = &t->s.f;
    int64_t copy_to_fail = f->ledger.copies + (int64_t)t->granted + 1;
    if (t->failure == FAIL_A_COPY)
        f->ledger.fail_copy_at = copy_to_fail;
    else
        heap_fail_after(&f->heap, t->granted, t->failure == FAIL_FROM_THEN_ON);
    *result = t->scene[t->act]->play(f->w, &t->s);
    heap_recover(&f->heap);
    f->ledger.fail_copy_at = 0;
    return t->failure == FAIL_A_COPY ? f->ledger.copies >= copy_to_fail : f->heap.refusals > 0;
}

static void judge(trial *t, weft_result result) {
    fixture *f = &t->s.f;
    bool in_part = t->scene[t->act]->promise == IN_PART, reported = f->log.count > 0;
    demand(t, !weft_is_staging(f->w), "a scope is left open");
    demand(t, reported || (!result && !weft_world_failed(f->w)), "the failure is not reported");
    demand(t, !reported || f->log.errors[0].code == WEFT_ERROR_MEMORY, "the error is not one of memory");
    demand(t, in_part || result == (reported ? WEFT_ERROR_MEMORY : WEFT_OK), "the result is not the error");
    f->log.count = 0;
    if (weft_world_failed(f->w)) {
        judge_failed_world(t);
        return;
    }
    demand(t, !weft_world_check(f->w), "an invariant is broken");
    if (reported && in_part) return;
    if (reported) demand(t, looks_as_before(t, t->act), "a call that failed changed the world");
    size_t next = reported ? t->act : t->act + 1;
    while (t->scene[next]) play_unhindered(t, next++);
    demand(t, looks_as_before(t, next), "the scene ends otherwise");
}

static bool try_failure(trial *t) {
    weft_result result;
    open_stage(&t->s);
    for (size_t i = 0; i < t->act; i++) play_unhindered(t, i);
    bool struck = play_hindered(t, &result);
    if (struck) judge(t, result);
    close_stage(&t->s);
    return struck;
}

/* A batch copies one value for each of its rows, and the later rows are all alike. */
static uint64_t next_granted(const trial *t) {
    enum { EVERY_COPY = 24 };
    return t->granted + (t->failure == FAIL_A_COPY && t->granted >= EVERY_COPY ? EVERY_COPY : 1);
}

void sweep(const act *const *scene, size_t prelude) {
    static trial t;
    t = (trial){.scene = scene};
    open_stage(&t.s);
    for (t.straight[0] = look(&t.s); scene[t.act]; t.straight[++t.act] = look(&t.s)) {
        assert_true(t.act < MAX_ACTS);
        play_unhindered(&t, t.act);
    }
    close_stage(&t.s);

    unsigned trials = 0;
    for (t.act = prelude; scene[t.act]; t.act++)
        for (t.failure = FAIL_ONCE; t.failure < FAILURE_COUNT; t.failure++)
            for (t.granted = 0; try_failure(&t); t.granted = next_granted(&t)) trials++;
    print_message("%u failures\n", trials);
    assert_true(trials >= t.act - prelude);
}
