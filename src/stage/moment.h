/* Moments: when a call may not be made. docs/where-to-call.md has the table that these masks give. */
#ifndef WF_STAGE_MOMENT_H
#define WF_STAGE_MOMENT_H

#include "stage/errors.h"

enum {
    WF_FORBID_SCOPE = WEFT_GATE_SCOPED_,
    WF_FORBID_JOB = WEFT_GATE_JOB_,
    WF_FORBID_HOOK = WEFT_GATE_SEALED_,
    WF_FORBID_BESIDE_JOBS = WEFT_GATE_SHARED_, /* the world's own context while jobs run */
    WF_FORBID_FAILED = WEFT_GATE_FAILED_,
    WF_FORBID_STEP = 64, /* these two are the schedule's to tell */
    WF_FORBID_STATE_EXIT = 128,
    WF_FORBID_STAGING = 512, /* a bit of the gate too, of a declared system that is not structural */

    WF_FORBID_WRITING = WEFT_GATE_FROZEN_,                    /* for the changes that show at once, in a job too */
    WF_FORBID_FROZEN = WF_FORBID_WRITING | WF_FORBID_STAGING, /* for those that in a job wait for the merge */
    WF_FORBID_READERS = WF_FORBID_HOOK | WF_FORBID_JOB | WF_FORBID_BESIDE_JOBS,
    WF_FORBID_READERS_OR_FAILED = WF_FORBID_READERS | WF_FORBID_FAILED,
    WF_FORBID_BUSY = WF_FORBID_READERS | WF_FORBID_SCOPE | WF_FORBID_STEP, /* for clear, load and restore */
    WF_FORBID_BUSY_OR_FAILED = WF_FORBID_BUSY | WF_FORBID_FAILED           /* for compact, hash and save */
};

/* In a job or a hook, where a loop opens no scope. */
static inline bool wf_only_reads(const weft_world *w) { return (w->head.gate & WF_FORBID_READERS) != 0; }

/* The rest of wf_require. */
weft_result wf_check_moment(const weft_world *w, const char *call, uint32_t forbidden);

/* Refuses a NULL world, or a call at a moment that is forbidden. */
static inline weft_result wf_require(const weft_world *w, const char *call, uint32_t forbidden) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    if (WEFT_LIKELY_(!(forbidden & (w->head.gate | WF_FORBID_STEP | WF_FORBID_STATE_EXIT)))) return WEFT_OK;
    return wf_check_moment(w, call, forbidden);
}

#endif
