/* Error reports, and the library's name for itself. */
#include "base/env.h"

#include <stdarg.h>
#include <stdio.h>

static void call_handler(wf_env *env) {
    env->reporting = true;
    bool sealed = wf_seal(env);
    if (env->handler.report)
        env->handler.report(&env->last, env->handler.ctx);
    else
        (void)fprintf(stderr, "%s\n", env->message);
    wf_unseal(env, sealed);
    env->reporting = false;
}

void wf_report(const wf_env *shared_env, weft_error error, const char *format, ...) {
    wf_env *env = (wf_env *)(uintptr_t)shared_env;
    /* The handler's own mistakes must not overwrite the error that it is reading. */
    if (env->reporting) return;
    char message[WEFT_MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    va_end(arguments);

    bool from_job = (*env->gate & WEFT_GATE_SHARED_) != 0;
    if (from_job) wf_lock_take(&env->heap->lock);
    if (!env->withheld) {
        memcpy(env->message, message, strlen(message) + 1);
        env->last = (weft_error){error.code, env->message, error.entity};
        env->withheld = from_job;
    }
    if (from_job)
        wf_lock_release(&env->heap->lock);
    else
        call_handler(env);
}

weft_result wf_report_withheld(wf_env *env) {
    if (!env->withheld) return WEFT_OK;
    env->withheld = false;
    call_handler(env);
    return env->last.code;
}

void weft_error_keep(const weft_error *error, void *kept) {
    weft_kept_error *first = kept;
    if (!error || !first || first->code != WEFT_OK) return;
    first->code = error->code;
    first->entity = error->entity;
    (void)snprintf(first->message, sizeof first->message, "%s", error->message ? error->message : "");
}

#define SPELL(x) #x
#define SPELL_VALUE(x) SPELL(x)

const char *weft_version(void) {
    return SPELL_VALUE(WEFT_VERSION_MAJOR) "." SPELL_VALUE(WEFT_VERSION_MINOR) "." SPELL_VALUE(WEFT_VERSION_PATCH);
}

const char *weft_result_name(weft_result result) {
    static const char *const names[] = {"WEFT_OK",
                                        "WEFT_ERROR_ARGUMENT",
                                        "WEFT_ERROR_DEAD_ENTITY",
                                        "WEFT_ERROR_MISSING",
                                        "WEFT_ERROR_CONFLICT",
                                        "WEFT_ERROR_LIMIT",
                                        "WEFT_ERROR_STATE",
                                        "WEFT_ERROR_MEMORY",
                                        "WEFT_ERROR_FORMAT",
                                        "WEFT_ERROR_IO"};
    return (size_t)result < WF_COUNT(names) ? names[result] : "unknown result";
}
