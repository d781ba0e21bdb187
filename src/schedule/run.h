/* Runs: an update, a step or one phase, from its refusals to its result. */
#ifndef WF_SCHEDULE_RUN_H
#define WF_SCHEDULE_RUN_H

#include "schedule/walk.h"

typedef enum wf_run_kind { WF_RUN_PHASE, WF_RUN_STEP, WF_RUN_FRAME } wf_run_kind;

typedef struct wf_run {
    wf_walk walk;
    wf_run_kind kind;
    weft_result outer_error; /* that an enclosing run has so far */
    const weft_catch *outer_catch;
    bool was_stepping;
    uint64_t start; /* for the trace */
} wf_run;

/* Once one of these has succeeded, the caller takes the walk on as far as it likes, and then calls wf_run_finish. */
weft_result wf_run_begin_phase(weft_world *w, wf_run *run, const char *call, weft_phase phase, double dt);
weft_result wf_run_begin_step(weft_world *w, wf_run *run);
weft_result wf_run_begin_frame(weft_world *w, wf_run *run, const char *call, double dt, bool without_steps);

/* Runs what is left but for hosted systems, and gives the run's first error. */
weft_result wf_run_finish(weft_world *w, wf_run *run);

/* weft_sync_test, with a function that applies the inputs of a step and takes it. */
typedef weft_result wf_sync_step_fn(weft_world *w, uint32_t index, void *ctx);
weft_result wf_sync_test(weft_world *w, uint32_t steps, wf_sync_step_fn *take_step, void *ctx);

#endif
