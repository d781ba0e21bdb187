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

/* Tells whether the innermost catch had room for the error. */
static bool give_to_catch(const wf_env *env, const weft_error *error, void *thrown) {
    weft_catch *caught = *env->caught;
    if (!caught || caught->error.code) return false;
    weft_error_keep(error, &caught->error);
    wf_attachment_hold(caught->thrown = thrown);
    return true;
}

static void call_handler(wf_env *env) {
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

/* A job's handler is its log, which its own catch keeps every error out of. */
static void deliver(wf_env *env, bool is_shown) {
    bool is_quiet =
        *env->caught ? !env->handler.report || *env->gate & WEFT_GATE_JOB_ : is_shown && !env->handler.report;
    if (!give_to_catch(env, &env->last, env->thrown) && !is_quiet) call_handler(env);
    void *thrown = env->thrown;
    env->thrown = NULL;
    wf_loan_end(thrown);
}

static void store_error(wf_env *env, const weft_error *error) {
    size_t length = WF_MIN(strlen(error->message), sizeof env->message - 1);
    memmove(env->message, error->message, length);
    env->message[length] = '\0';
    env->last = *error;
    env->last.message = env->message;
    if (!error->system) return;
    (void)snprintf(env->system, sizeof env->system, "%s", error->system);
    env->last.system = env->system;
}

void wf_report_whole(const wf_env *shared_env, weft_error error, void *thrown, bool is_shown) {
    wf_env *env = (wf_env *)(uintptr_t)shared_env;
    if (*env->gate & WEFT_GATE_SHARED_) {
        env->pass_to_job(env->world, &error);
        return;
    }
    if (env->locate) env->locate(env->world, &error);
    /* The handler's own mistakes must not overwrite the text that it reads. This shows only if it never returns. */
    if (env->reporting) {
        give_to_catch(env, &error, thrown);
        env->last.code = error.code;
        env->last.message =
            "weft: the error handler is running, and may only read; make the call after it returns" WF_OR_RECOVER;
        return;
    }
    if (!env->held) store_error(env, &error);
    /* A catch that a callback has begun since will have ended before held errors are released. */
    bool is_caught = env->holding && *env->caught != env->catch_at_hold && give_to_catch(env, &error, thrown);
    if (is_caught || env->held) return;
    wf_loan_begin(env->thrown = thrown);
    env->held = env->holding && !(*env->gate & WEFT_GATE_SEALED_);
    if (!env->held) deliver(env, is_shown);
}

void wf_report(const wf_env *env, weft_result code, weft_entity entity, const char *format, ...) {
    char message[WEFT_MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    va_end(arguments);
    wf_report_whole(env, (weft_error){.code = code, .message = message, .entity = entity}, NULL, false);
}

weft_result wf_errors_release(wf_env *env, weft_result result) {
    bool held = env->held;
    env->holding = env->held = false;
    if (held) deliver(env, false);
    return result;
}

void wf_errors_take_back(wf_env *env, const wf_env *before) {
    if (!before->held) wf_loan_end(env->thrown);
    *env = *before;
}

void wf_env_unwind(wf_env *env) {
    if (env->reporting) env->last = env->reported;
    env->reporting = env->holding = env->held = false;
    env->thrown = NULL;
    *env->caught = NULL;
    env->recoveries++;
    *env->gate &= ~(uint32_t)WEFT_GATE_SEALED_;
}

void wf_catches_detach(wf_env *env) {
    for (weft_catch *caught = *env->caught; caught; caught = caught->private_outer) {
        caught->private_place = &caught->private_outer;
        caught->thrown = NULL;
    }
    *env->caught = NULL;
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
