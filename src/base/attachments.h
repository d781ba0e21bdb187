/* Attachments: blocks that count their users. */
#ifndef WF_BASE_ATTACHMENTS_H
#define WF_BASE_ATTACHMENTS_H

#include "base/env.h"

typedef struct wf_attachments {
    const wf_env *env; /* the world's own */
    struct wf_attachment *newest;
    wf_map by_address, by_name;
    wf_lock lock;
    bool are_dropped;
} wf_attachments;

weft_result wf_attachment_create(const wf_env *env, const weft_attachment_desc *desc, void **attachment);
void *wf_attachment_find(const wf_env *env, const char *name);

bool wf_is_attachment(const wf_env *env, const void *ctx);

/* Adds a user to what is known to be an attachment, or NULL. */
void wf_attachment_hold(void *attachment);

/* Adds a user if `ctx` is an attachment, and tells whether it is. A holder must remember the answer: any other `ctx`
 * may be left dangling, and then come to have the address of one. Not for jobs. */
static inline bool wf_ctx_hold(const wf_env *env, void *ctx) {
    if (!env->attachments->newest || !wf_is_attachment(env, ctx)) return false;
    wf_attachment_hold(ctx);
    return true;
}

static inline void wf_ctx_release(void *ctx, bool held) {
    if (held) weft_attachment_release(ctx);
}

/* A loan is a use by a call in progress or a staged one, which weft_world_recover ends. These take NULL too. */
void wf_loan_begin(void *attachment);
void wf_loan_end(void *attachment);
void wf_loans_unwind(wf_attachments *all);

/* The two steps of a world's end. Between them, holders may still release what they hold. */
void wf_attachments_drop(wf_attachments *all);
void wf_attachments_free(wf_attachments *all);

#endif
