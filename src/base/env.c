/* Error reports, and the library's name for itself. */
#include "base/attachments.h"

#include <stdarg.h>
#include <stdio.h>

void wf_error_print(const weft_error *error) {
    if (error->system)
        (void)fprintf(stderr, "%s (system \"%s\", step %" PRIu64 ")\n", error->message, error->system, error->step);
    else
        (void)fprintf(stderr, "%s\n", error->message);
}

/* Tells whether the handler is spared the error. A job's handler is its log. */
static bool is_caught(const wf_env *env) {
    weft_catch *caught = env->caught ? *env->caught : NULL;
    if (!caught) return false;
    if (caught->error.code) return !env->handler.report || *env->gate & WEFT_GATE_JOB_;
    weft_error_keep(&env->last, &caught->error);
    caught->thrown = env->thrown;
    if (env->thrown) wf_attachment_hold(env->thrown);
    return true;
}

static void call_handler(wf_env *env) {
    if (is_caught(env)) return;
    env->reporting = true;
    env->reported = env->last;
    bool sealed = wf_seal(env);
    if (env->handler.report)
        env->handler.report(&env->reported, env->handler.ctx);
    else
        wf_error_print(&env->reported);
    wf_unseal(env, sealed);
    env->last = env->reported;
    env->reporting = false;
}

static void store_error(wf_env *env, weft_result code, weft_entity entity, const char *message) {
    memcpy(env->message, message, strlen(message) + 1);
    env->last = (weft_error){.code = code, .message = env->message, .entity = entity};
    if (env->locate) env->locate(env->world, &env->last);
    if (!env->last.system) return;
    (void)snprintf(env->system, sizeof env->system, "%s", env->last.system);
    env->last.system = env->system;
}

void wf_report(const wf_env *shared_env, weft_result code, weft_entity entity, const char *format, ...) {
    wf_env *env = (wf_env *)(uintptr_t)shared_env;
    /* The handler's own mistakes must not overwrite the text that it reads. This shows only if it never returns. */
    if (env->reporting) {
        env->last.code = code;
        env->last.message =
            "weft: the error handler is running, and may only read; make the call after it returns" WF_OR_RECOVER;
        return;
    }
    char message[WEFT_MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    va_end(arguments);

    if (*env->gate & WEFT_GATE_SHARED_) {
        env->pass_to_job(env->world, &(weft_error){.code = code, .message = message, .entity = entity});
    } else if (!env->held) {
        store_error(env, code, entity, message);
        env->held = env->holding && !(*env->gate & WEFT_GATE_SEALED_);
        if (!env->held) call_handler(env);
    }
}

weft_result wf_errors_release(wf_env *env, weft_result result) {
    bool held = env->held;
    env->holding = env->held = false;
    if (held) call_handler(env);
    return result;
}

void wf_env_unwind(wf_env *env) {
    if (env->reporting) env->last = env->reported;
    env->reporting = env->holding = env->held = false;
    env->thrown = NULL;
    *env->caught = NULL;
    env->recoveries++;
    *env->gate &= ~(uint32_t)WEFT_GATE_SEALED_;
}

void weft_error_keep(const weft_error *error, void *kept) {
    weft_kept_error *first = kept;
    if (!error || !first || first->code != WEFT_OK) return;
    first->code = error->code;
    first->entity = error->entity;
    (void)snprintf(first->message, sizeof first->message, "%s", error->message ? error->message : "");
    (void)snprintf(first->system, sizeof first->system, "%s", error->system ? error->system : "");
    first->step = error->step;
}

#define SPELL(x) #x
#define SPELL_VALUE(x) SPELL(x)

const char *weft_version(void) {
    return SPELL_VALUE(WEFT_VERSION_MAJOR) "." SPELL_VALUE(WEFT_VERSION_MINOR) "." SPELL_VALUE(WEFT_VERSION_PATCH);
}

#define NAMED(result) [result] = #result

const char *weft_result_name(weft_result result) {
    static const char *const names[] = {NAMED(WEFT_OK),
                                        NAMED(WEFT_ERROR_ARGUMENT),
                                        NAMED(WEFT_ERROR_DEAD_ENTITY),
                                        NAMED(WEFT_ERROR_MISSING),
                                        NAMED(WEFT_ERROR_CONFLICT),
                                        NAMED(WEFT_ERROR_LIMIT),
                                        NAMED(WEFT_ERROR_STATE),
                                        NAMED(WEFT_ERROR_MEMORY),
                                        NAMED(WEFT_ERROR_FORMAT),
                                        NAMED(WEFT_ERROR_IO)};
    return (size_t)result < WF_COUNT(names) ? names[result] : "unknown result";
}
