/* Making, finding and releasing attachments. */
#include "base/attachments.h"

/* It lies just before the memory that the program gets. */
typedef struct wf_attachment {
    wf_attachments *all;
    struct wf_attachment *older, *newer;
    const char *name;
    void (*drop)(void *attachment);
    size_t size, align;  /* of the whole block */
    size_t users, loans; /* those are among the users */
} wf_attachment;

static wf_attachment *header_of(void *attachment) { return (wf_attachment *)attachment - 1; }
static size_t header_room(size_t align) { return wf_round_up(sizeof(wf_attachment), align); }

static void free_attachment(wf_attachment *header) {
    wf_heap *heap = header->all->env->heap;
    wf_text_free(heap, header->name);
    wf_free(heap, (char *)(header + 1) - header_room(header->align), header->size, header->align);
}

static wf_attachment *find_attachment(const wf_attachments *all, const char *name) {
    uint64_t hash = wf_hash_text(name);
    for (uint32_t probe = 0;;) {
        wf_attachment *found = wf_to_pointer(wf_map_next(&all->by_name, hash, &probe));
        if (!found || strcmp(found->name, name) == 0) return found;
    }
}

static weft_result enlist_attachment(wf_attachments *all, wf_attachment *header) {
    wf_heap *heap = all->env->heap;
    if (all->are_dropped) return WEFT_ERROR_STATE;
    if (header->name && find_attachment(all, header->name)) return WEFT_ERROR_CONFLICT;
    if (!wf_map_room(heap, &all->by_address) || (header->name && !wf_map_room(heap, &all->by_name)))
        return WEFT_ERROR_MEMORY;
    wf_map_put(&all->by_address, wf_from_pointer(header + 1), 1);
    if (header->name) wf_map_put(&all->by_name, wf_hash_text(header->name), wf_from_pointer(header));
    header->older = all->newest;
    if (all->newest) all->newest->newer = header;
    all->newest = header;
    return WEFT_OK;
}

static void unlist_attachment(wf_attachments *all, const wf_attachment *header) {
    wf_map_remove(&all->by_address, wf_from_pointer(header + 1), 1);
    if (header->name) wf_map_remove(&all->by_name, wf_hash_text(header->name), wf_from_pointer(header));
    if (header->older) header->older->newer = header->newer;
    *(header->newer ? &header->newer->older : &all->newest) = header->older;
}

static weft_result make_attachment(wf_attachments *all, const weft_attachment_desc *desc, void **attachment) {
    size_t align = WF_MAX(desc->align, WF_MAX(WF_ALIGN, _Alignof(long double))), room = header_room(align);
    /* With no byte of its own, its address could be that of the allocator's next block, and so of another `ctx`. */
    size_t size = WF_MAX(desc->size, 1);
    char *block = size < SIZE_MAX - room ? wf_alloc(all->env->heap, room + size, align) : NULL;
    if (!block) return WEFT_ERROR_MEMORY;
    wf_attachment *header = header_of(block + room);
    *header = (wf_attachment){all, .drop = desc->drop, .size = room + size, .align = align, .users = 1};
    weft_result result = WEFT_ERROR_MEMORY;
    if (wf_text_copy(all->env->heap, &header->name, desc->name)) {
        wf_lock_take(&all->lock);
        result = enlist_attachment(all, header);
        wf_lock_release(&all->lock);
    }
    if (result)
        free_attachment(header);
    else
        *attachment = header + 1;
    return result;
}

weft_result wf_attachment_create(const wf_env *env, const weft_attachment_desc *desc, void **attachment) {
    const char *call = "weft_attachment_create";
    if (!desc) return wf_null(env, call, "the desc");
    if (desc->align & (desc->align - 1) || desc->align > WEFT_MAX_ALIGN)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: the alignment is %" PRIu64 "; give a power of two up to %d",
                         call, (uint64_t)desc->align, WEFT_MAX_ALIGN);
    weft_result result = make_attachment(env->attachments, desc, attachment);
    if (result == WEFT_ERROR_CONFLICT)
        return wf_refuse(env, result, "%s: there is an attachment \"%s\" already; choose another name", call,
                         desc->name);
    if (result == WEFT_ERROR_STATE) return wf_refuse(env, result, "%s: the world is being destroyed; make none", call);
    return result ? wf_no_memory(env, call) : WEFT_OK;
}

void *wf_attachment_find(const wf_env *env, const char *name) {
    wf_lock_take(&env->attachments->lock);
    wf_attachment *header = find_attachment(env->attachments, name);
    wf_lock_release(&env->attachments->lock);
    return header ? header + 1 : NULL;
}

bool wf_is_attachment(const wf_env *env, const void *ctx) {
    wf_lock_take(&env->attachments->lock);
    bool is_attachment = ctx && wf_map_get(&env->attachments->by_address, wf_from_pointer(ctx)) != 0;
    wf_lock_release(&env->attachments->lock);
    return is_attachment;
}

static void add_user(void *attachment, size_t loans) {
    if (!attachment) return;
    wf_attachment *header = header_of(attachment);
    wf_lock_take(&header->all->lock);
    header->users++;
    header->loans += loans;
    wf_lock_release(&header->all->lock);
}

void wf_attachment_hold(void *attachment) { add_user(attachment, 0); }
void wf_loan_begin(void *attachment) { add_user(attachment, 1); }

static void drop_attachment(wf_attachment *header) {
    if (!header->drop) return;
    bool sealed = wf_seal(header->all->env);
    header->drop(header + 1);
    wf_unseal(header->all->env, sealed);
}

static void remove_user(void *attachment, size_t loans) {
    if (!attachment) return;
    wf_attachment *header = header_of(attachment);
    wf_attachments *all = header->all;
    wf_lock_take(&all->lock);
    header->loans -= loans;
    bool was_last = !--header->users && !all->are_dropped;
    if (was_last) unlist_attachment(all, header);
    wf_lock_release(&all->lock);
    if (!was_last) return;
    drop_attachment(header);
    free_attachment(header);
}

void weft_attachment_release(void *attachment) { remove_user(attachment, 0); }
void wf_loan_end(void *attachment) { remove_user(attachment, 1); }

void wf_loans_unwind(wf_attachments *all) {
    wf_attachment *header = all->newest;
    while (header) {
        if (!header->loans) {
            header = header->older;
            continue;
        }
        wf_loan_end(header + 1);
        header = all->newest; /* a drop may have released any of the others */
    }
}

void wf_attachments_drop(wf_attachments *all) {
    all->are_dropped = true;
    for (wf_attachment *header = all->newest; header; header = header->older) drop_attachment(header);
}

void wf_attachments_free(wf_attachments *all) {
    while (all->newest) {
        wf_attachment *header = all->newest;
        all->newest = header->older;
        free_attachment(header);
    }
    wf_map_free(all->env->heap, &all->by_address);
    wf_map_free(all->env->heap, &all->by_name);
}
