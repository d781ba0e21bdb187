/* What every layer needs of the context that it is called on: memory, error reports, and the gate that closes while a
 * hook runs. */
#ifndef WF_BASE_ENV_H
#define WF_BASE_ENV_H

#include "base/containers.h"

#include <inttypes.h>

#if defined(__MINGW32__)
#define WF_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#elif WEFT_GNU_
#define WF_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define WF_PRINTF(text, first)
#endif

/* Returns the result of a step that failed. */
#define WF_TRY(step)                        \
    do {                                    \
        weft_result tried = (step);         \
        if (tried != WEFT_OK) return tried; \
    } while (0)

#define WF_ID "%" PRIu64

/* Ends the message of an error that a world gives for ever once a callback has been left by force. */
#define WF_OR_RECOVER ", or call weft_world_recover if an exception or longjmp has left a callback"

/* The values whose copy or drop hook is not run. The unique ones are those that cannot be duplicated. */
typedef enum wf_exemption { WF_NO_VALUES, WF_UNIQUE_VALUES, WF_ALL_VALUES } wf_exemption;

typedef struct wf_env {
    /* What `temporary` and `scratch` give out is freed before the outermost call on the world returns. */
    wf_heap *heap, *temporary, *scratch;
    uint32_t *gate;
    weft_catch **caught;       /* the innermost */
    weft_catch *catch_at_hold; /* the one that a held error is for */
    struct wf_attachments *attachments;
    void *thrown; /* the loan of an attachment that goes with the error which is held, or with the handler */
    weft_error_handler handler;
    weft_world *world;
    void (*locate)(const weft_world *w, weft_error *error); /* fills in the system and the step */
    /* While jobs run, the errors of the world's own context go to that of the job which made the call. */
    void (*pass_to_job)(weft_world *w, const weft_error *error);
    uint32_t recoveries; /* each has emptied `temporary` */
    bool reporting, holding;
    bool held;            /* the handler has yet to see `last` */
    bool values_in_doubt; /* a hook is running, and values that are still counted may have been dropped */
    /* Values that are being moved as bytes, or let go because dropping one twice would be worse than never. */
    wf_exemption skips_copies, skips_drops;
    weft_error last, reported;
    char message[WEFT_MAX_MESSAGE], system[WEFT_MAX_ERROR_SYSTEM];
} wf_env;

/* Gives the handler one sentence, "call: what happened; the way out". Errors are not world state, hence const. */
WEFT_COLD_ WF_PRINTF(4, 5) void wf_report(const wf_env *env, weft_result code, weft_entity entity, const char *format,
                                          ...);

/* The same for a finished message, with an attachment or NULL for the catch that takes it. One that `is_shown` has been
 * printed already. */
WEFT_COLD_ void wf_report_whole(const wf_env *env, weft_error error, void *thrown, bool is_shown);

/* What a world without a handler does with one. */
void wf_error_print(const weft_error *error);

/* Reports an error and evaluates to its code. */
#define wf_fail(env, code, entity, ...) (wf_report(env, code, entity, __VA_ARGS__), (weft_result)(code))
#define wf_refuse(env, code, ...) wf_fail(env, code, WEFT_NONE, __VA_ARGS__)

#define wf_no_memory(env, call) \
    wf_refuse(env, WEFT_ERROR_MEMORY, "%s: out of memory; free some, or compact the world, and try again", call)
#define wf_null(env, call, what) wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s is NULL; pass a valid one", call, what)

/* These bracket work that has to be undone after an error. The handler, which may never return, hears of the error
 * only at the end. `result` is passed on. */
static inline void wf_errors_hold(wf_env *env) {
    if (!env->holding) env->catch_at_hold = *env->caught;
    env->holding = true;
}

weft_result wf_errors_release(wf_env *env, weft_result result);

/* Forgets the error that has been held since `before` was copied. */
void wf_errors_take_back(wf_env *env, const wf_env *before);

/* Forgets the hook or handler that was running, and every catch. */
void wf_env_unwind(wf_env *env);

/* Lets the catches that are open end after their world. */
void wf_catches_detach(wf_env *env);

/* These bracket the dropping of values that their holder still counts. */
static inline bool wf_doubt_values(const wf_env *env) {
    if (env->values_in_doubt || *env->gate & WEFT_GATE_SHARED_) return false;
    return ((wf_env *)(uintptr_t)env)->values_in_doubt = true;
}

static inline void wf_trust_values(const wf_env *env, bool doubted) {
    if (doubted) ((wf_env *)(uintptr_t)env)->values_in_doubt = false;
}

/* Brackets a user's hook that may only read. While jobs run, the world's own context is read-only already. */
static inline bool wf_seal(const wf_env *env) {
    if (*env->gate & (WEFT_GATE_SEALED_ | WEFT_GATE_SHARED_)) return false;
    *env->gate |= WEFT_GATE_SEALED_;
    return true;
}

static inline void wf_unseal(const wf_env *env, bool sealed) {
    if (sealed) *env->gate &= ~(uint32_t)WEFT_GATE_SEALED_;
}

#endif
