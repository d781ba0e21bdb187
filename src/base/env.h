/* What every layer needs of its world: memory, error reports, and the gate that closes while a hook runs. */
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

typedef struct wf_env {
    wf_heap *heap, *scratch;
    uint32_t *gate;
    weft_error_handler handler;
    bool reporting;
    bool withheld; /* `last` came from a job's call on the real world, and the handler has yet to see it */
    weft_error last;
    char message[WEFT_MAX_MESSAGE];
} wf_env;

/* Gives the handler one sentence, "call: what happened; the way out". Errors are not world state, hence const. */
WEFT_COLD_ WF_PRINTF(3, 4) void wf_report(const wf_env *env, weft_error error, const char *format, ...);

/* Reports an error and evaluates to its code. */
#define wf_fail(env, code, entity, ...) \
    (wf_report(env, (weft_error){code, NULL, entity}, __VA_ARGS__), (weft_result)(code))
#define wf_refuse(env, code, ...) wf_fail(env, code, WEFT_NONE, __VA_ARGS__)

#define wf_no_memory(env, call) \
    wf_refuse(env, WEFT_ERROR_MEMORY, "%s: out of memory; free some, or compact the world, and try again", call)
#define wf_null(env, call, what) wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s is NULL; pass a valid one", call, what)

/* Hands the handler an error that was withheld while jobs ran, and returns its code. */
weft_result wf_report_withheld(wf_env *env);

/* Brackets a user's hook that may only read. While jobs run the real world is read-only already. */
static inline bool wf_seal(const wf_env *env) {
    if (*env->gate & (WEFT_GATE_SEALED_ | WEFT_GATE_SHARED_)) return false;
    *env->gate |= WEFT_GATE_SEALED_;
    return true;
}

static inline void wf_unseal(const wf_env *env, bool sealed) {
    if (sealed) *env->gate &= ~(uint32_t)WEFT_GATE_SEALED_;
}

#endif
