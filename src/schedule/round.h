/* A round: the jobs that are handed to the workers together, and merged together. They are those of one parallel loop,
 * or of declared systems that may run at the same time. */
#ifndef WF_SCHEDULE_ROUND_H
#define WF_SCHEDULE_ROUND_H

#include "base/os_float.h"
#include "schedule/schedule.h"
#include "stage/jobs.h"

/* What a system or a parallel loop brings to a round. It has one of the three functions. */
typedef struct wf_work {
    const wf_owner *owner;
    weft_query *query;
    void (*run)(weft_world *w, double dt, void *ctx);
    wf_each_fn *each;
    weft_span_fn *visit;
    void *ctx;
    bool parallel;
    uint32_t rows_per_job;

    /* The round fills in the rest. */
    uint32_t first_piece, piece_count;
    uint32_t first_change;
    const wf_set *guide;
    bool shares_words; /* two of its jobs may have rows whose enable bits are in one word */
} wf_work;

typedef struct wf_cut {
    uint32_t match, row;
} wf_cut;

/* One job's share of a work. */
typedef struct wf_piece {
    const wf_work *work;
    wf_cut first, end;
    uint64_t thread, started, ended; /* in a round that is timed */
} wf_piece;

typedef struct wf_round {
    weft_world *w;
    double dt;
    bool is_of_group; /* so nothing else measures its systems */
    bool timed;
    wf_float_mode float_mode; /* the driving thread's */
    WF_VEC(uint32_t) changes; /* by parallel work and match, read before any job can stamp a column */
    uint32_t work_count, piece_count;
    wf_work works[WF_MOST_JOBS];
    wf_piece pieces[WF_MOST_JOBS];
} wf_round;

static inline wf_work wf_work_of(const wf_system *system, const wf_owner *owner) {
    return (wf_work){owner,
                     system->query,
                     system->run,
                     system->each,
                     .ctx = system->ctx,
                     .parallel = system->parallel,
                     .rows_per_job = system->rows_per_job};
}

void wf_round_begin(wf_round *round, weft_world *w, double dt, bool is_of_group);

/* Whether the round has room for a work's jobs, which an empty one always has. */
bool wf_round_fits(const wf_round *round, const wf_work *work);

/* Cuts a work that fits into jobs. After an error the round is as it was; otherwise they are sure to run. */
weft_result wf_round_add(wf_round *round, const char *call, const wf_work *work);

/* Runs the jobs and merges them, and gives the first error. Their times can still be read afterwards. */
weft_result wf_round_run(wf_round *round, const char *call);

#endif
