/* Opening the inboxes of Lua's systems, and posting Lua's events. */
#include "lua/inboxes.h"

#include "notify/post.h"
#include "schedule/constraint.h"
#include "schedule/inbox.h"
#include "stage/moment.h"

void weft_lua_receiver_open_(weft_lua_receiver_ *receiver, weft_world *w, const char *name) {
    wf_system *system = wf_system_find(w->schedule, name);
    receiver->system = system;
    if (!system) return;
    wf_inboxes_begin(w, system);
    const wf_system *outer = w->schedule->running_system;
    w->schedule->running_system = system;
    for (uint32_t i = 0; i < WEFT_MAX_TERMS && receiver->inboxes[i].type; i++) {
        weft_lua_inbox_ *inbox = &receiver->inboxes[i];
        uint32_t count;
        inbox->events = weft_inbox_raw(w, inbox->type, &count);
        inbox->count = (int32_t)count;
    }
    w->schedule->running_system = outer;
}

void weft_lua_receiver_close_(weft_lua_receiver_ *receiver, weft_world *w) {
    for (uint32_t i = 0; i < WEFT_MAX_TERMS && receiver->inboxes[i].type; i++) receiver->inboxes[i].count = 0;
    if (receiver->system) wf_inboxes_end(w, receiver->system);
    receiver->system = NULL;
}

int32_t weft_lua_inbox_count_(weft_world *w, const char *name, const weft_type *type) {
    const wf_system *outer = w->schedule->running_system;
    w->schedule->running_system = wf_system_find(w->schedule, name);
    uint32_t count = w->schedule->running_system ? weft_inbox_count_raw(w, type) : 0;
    w->schedule->running_system = outer;
    return (int32_t)count;
}

bool weft_lua_is_received_(const weft_world *w, const weft_type *type) {
    return wf_open_inboxes(w, WEFT_WORLD, type) != NULL;
}

bool weft_lua_post_(weft_world *w, const weft_type *type, const void *event) {
    if (wf_require(w, "weft_emit", WF_FORBID_FROZEN)) return false;
    wf_inbox *inboxes = wf_open_inboxes(w, WEFT_WORLD, type);
    const wf_inbox *full = NULL;
    if (inboxes && (wf_post_check(w, inboxes, type, event) || wf_post(w, inboxes, event, &full))) return false;
    if (full) (void)wf_inbox_overflow(w, full);
    return true;
}
