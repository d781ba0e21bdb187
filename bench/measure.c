/* Measuring: each trial gets a process of its own, so that none inherits another's heap. */
#include "measure.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

const library_info libraries[LIBRARIES] = {
    [WEFT] = {"weft", "Weft", with_weft},
#ifdef BENCH_HAS_FLECS
    [FLECS] = {"flecs", "flecs", with_flecs},
#else
    [FLECS] = {"flecs", "flecs", NULL},
#endif
#ifdef BENCH_HAS_ENTT
    [ENTT] = {"entt", "EnTT", with_entt},
#else
    [ENTT] = {"entt", "EnTT", NULL},
#endif
    [LIMIT] = {"limit", "raw", with_raw},
};

/* Far beyond any trial, so that work which has turned quadratic fails its row instead of stalling the run. */
enum { TRIAL_SECONDS = 120 };

typedef struct outcome {
    double best;
    uint64_t checksum;
} outcome;

static void enter(result *res, library which) {
    for (const workload *const *table = libraries[which].tables; table && *table; table++)
        for (const workload *load = *table; load->run; load++) {
            if (load->work != res->row->work) continue;
            if (res->entrant_count == MAX_ENTRANTS) trial_fail("a row has more ways than MAX_ENTRANTS");
            res->entrants[res->entrant_count++] = (entrant){which, load, INFINITY};
        }
}

result result_create(const row *r, uint32_t n) {
    result res = {.row = r, .n = n};
    for (library which = WEFT; which < LIBRARIES; which++)
        if (!r->without[which]) enter(&res, which);
    return res;
}

const entrant *result_winner(const result *res, library which) {
    const entrant *winner = NULL;
    for (size_t i = 0; i < res->entrant_count && !res->failed; i++) {
        const entrant *e = &res->entrants[i];
        if (e->library == which && isfinite(e->best) && (!winner || e->best < winner->best)) winner = e;
    }
    return winner;
}

double result_figure(const result *res, library which) {
    const entrant *winner = result_winner(res, which);
    return winner ? winner->best : (double)NAN;
}

trial measure_once(const row *r, size at, const workload *load) {
    trial t = row_trial(r, at);
    t.way = load->way;
    load->run(&t);
    trial_free(&t);
    return t;
}

static bool measure_in_child(const row *r, size at, const workload *load, outcome *out) {
    int ends[2];
    fflush(NULL);
    if (pipe(ends) != 0) trial_fail("cannot create a pipe");
    pid_t child = fork();
    if (child < 0) trial_fail("cannot start a process");
    if (child == 0) {
        alarm(TRIAL_SECONDS);
        trial t = measure_once(r, at, load);
        outcome sent = {t.best, t.checksum};
        _Exit(write(ends[1], &sent, sizeof sent) == (ssize_t)sizeof sent ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(ends[1]);
    bool received = read(ends[0], out, sizeof *out) == (ssize_t)sizeof *out;
    close(ends[0]);
    int status = 0;
    return waitpid(child, &status, 0) == child && status == 0 && received;
}

static void blame(result *res, const entrant *e, const char *fault) {
    const char *way = e->workload->way_name;
    fprintf(stderr, "weft_bench: %s at %" PRIu32 ": %s%s%s %s\n", res->row->name, res->n, libraries[e->library].key,
            way ? ":" : "", way ? way : "", fault);
    res->failed = true;
}

result measure(const row *r, size at, uint32_t rounds) {
    result res = result_create(r, at.n);
    uint64_t expected = 0;                          /* a checksum that nothing was folded into */
    if (r->measured == ALLOCATED_BYTES) rounds = 1; /* Every round would count the same. */
    for (uint32_t round = 0; round < rounds && !res.failed; round++)
        for (size_t i = 0; i < res.entrant_count; i++) {
            entrant *e = &res.entrants[i];
            outcome out;
            if (!measure_in_child(r, at, e->workload, &out)) {
                blame(&res, e, "did not finish");
                continue;
            }
            if (!expected) expected = out.checksum;
            if (!out.checksum) blame(&res, e, "checked nothing");
            if (out.checksum != expected) blame(&res, e, "ends in another checksum than the first to finish");
            if (out.best < e->best) e->best = out.best;
        }
    return res;
}
