/* The errors that many calls share, and the failure of a whole world. */
#ifndef WF_STAGE_ERRORS_H
#define WF_STAGE_ERRORS_H

#include "stage/marks.h"

#define wf_dead_entity(w, call, e)                \
    wf_fail(&(w)->env, WEFT_ERROR_DEAD_ENTITY, e, \
            "%s: entity " WF_ID " is not alive; check weft_is_alive before using a stored ID", call, e)

#define wf_lacks_type(w, call, e, type)                                                                \
    wf_fail(&(w)->env, WEFT_ERROR_MISSING, e, "%s: entity " WF_ID " has no %s; add it first", call, e, \
            (type)->handle.name)

#define wf_guarded(env, call, type)                                                                                  \
    wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: an index depends on the values of %s; change them with weft_set", call, \
              (type)->handle.name)

#define wf_has_no_column(env, call, type, instead) \
    wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s is sparse, so it has no column; %s", call, (type)->handle.name, instead)

#define wf_not_one_value(env, call, type, instead) \
    wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s is a buffer; use %s", call, (type)->handle.name, instead)

#define wf_not_a_buffer(env, call, type)                                                              \
    wf_refuse(env, WEFT_ERROR_ARGUMENT,                                                               \
              "%s: %s is not a buffer; register it with .buffer, or use weft_get and weft_set", call, \
              (type)->handle.name)

#define wf_buffer_too_long(env, call, e, type)                                                                      \
    wf_fail(env, WEFT_ERROR_LIMIT, e, "%s: the %s of entity " WF_ID " would have over %u elements; split it", call, \
            (type)->handle.name, e, WEFT_MAX_BUFFER_ELEMENTS)

#define wf_not_enableable(w, call, type)                                                                 \
    wf_refuse(&(w)->env, WEFT_ERROR_ARGUMENT, "%s: %s has no enable bit; %s", call, (type)->handle.name, \
              wf_way_to_switch(type))

/* Keeps the first error that no caller was there to get, nor any catch inside the run, and passes `result` on. */
static inline weft_result wf_note(weft_world *w, weft_result result) {
    if (result && !w->first_error && w->head.caught == w->catch_of_run) w->first_error = result;
    return result;
}

static inline bool wf_is_failed(const weft_world *w) { return (w->head.gate & WEFT_GATE_FAILED_) != 0; }

/* Marks the world failed, and passes `result` on. */
static inline weft_result wf_world_fail(weft_world *w, weft_result result) {
    w->head.gate |= WEFT_GATE_FAILED_;
    wf_marks_clear(w);
    return result;
}

#endif
