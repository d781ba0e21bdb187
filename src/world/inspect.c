/* What a program can ask of a world as a whole: its memory, errors and invariants. */
#include "notify/observers.h"
#include "query/matches.h"
#include "stage/jobs.h"
#include "store/kinds.h"

bool weft_world_failed(const weft_world *w) { return w && wf_is_failed(w); }

void *weft_world_resize(weft_world *w, void *block, size_t old_size, size_t new_size, size_t align) {
    if (!w || !align || align & (align - 1) || align > WEFT_MAX_ALIGN) return NULL;
    return wf_resize(w->env.heap, block, old_size, new_size, align);
}

weft_result weft_world_report(weft_world *w, weft_result code, weft_entity entity, const char *message) {
    return w && code ? wf_fail(&w->env, code, entity, "%s", message ? message : weft_result_name(code)) : code;
}

weft_result weft_error_handler_set(weft_world *w, const weft_error_handler *handler) {
    WF_TRY(wf_require(w, "weft_error_handler_set", WF_FORBID_READERS));
    w->env.handler = handler ? *handler : (weft_error_handler){0};
    return WEFT_OK;
}

const weft_error *weft_last_error(const weft_world *w) {
    static const weft_error no_world = {.code = WEFT_ERROR_ARGUMENT,
                                        .message = "weft_last_error: the world is NULL; pass a valid one"};
    return w ? &wf_context_here(w)->env.last : &no_world;
}

void weft_bytes_free(weft_world *w, weft_bytes *bytes) {
    if (!w || !bytes) return;
    wf_free(w->env.heap, bytes->data, bytes->size, 1);
    *bytes = (weft_bytes){0};
}

weft_result weft_world_check(weft_world *w) {
    const char *call = "weft_world_check";
    WF_TRY(wf_require(w, call, WF_FORBID_READERS_OR_FAILED | WF_FORBID_SCOPE));
    WF_TRY(wf_store_check(w->store, call));
    bool sound = wf_queries_are_current(w->queries);
    for (uint32_t slot = 0; slot < w->stage->marks.count; slot++) sound &= !w->stage->marks.items[slot];
    for (uint32_t i = 1; i < w->observers->nodes.count; i++) {
        const wf_observer *observer = &w->observers->nodes.items[i];
        sound &= !observer->run || !observer->address || weft_is_alive(w, observer->address);
    }
    if (sound) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_STATE,
                     "%s: a query, observer or despawn is out of date; look for a write through a stale pointer", call);
}
