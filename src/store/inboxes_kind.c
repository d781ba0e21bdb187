/* Inboxes, as a kind of state. The lists of a store and of an image have one order, so they are walked side by side. */
#include "store/inboxes.h"

static weft_result hash_inboxes(const wf_store *store, wf_hasher *h) {
    WF_EACH_INBOX(inbox, store->inboxes.waiting) {
        if (!wf_inbox_is_saved(inbox)) continue;
        wf_hasher_add(h, wf_hash_text(inbox->system));
        wf_hasher_add(h, inbox->type->key);
        wf_hasher_add(h, inbox->events.count);
        WF_TRY(wf_hasher_add_structs(h, inbox->type, inbox->events.data, inbox->events.count));
    }
    return WEFT_OK;
}

static bool is_interned_element(void *element, void *strings) {
    const char *text;
    memcpy(&text, element, sizeof text);
    return !text || wf_strings_find(strings, text) == text;
}

static bool is_sound_inbox(const wf_store *store, const wf_inbox *inbox) {
    const wf_events *events = &inbox->events;
    if (inbox->has_draft || events->count > events->capacity || events->count > WEFT_MAX_INBOX) return false;
    return wf_structs_visit(inbox->type, WEFT_SCALAR_STRING, events->data, events->count, is_interned_element,
                            store->types.strings);
}

static weft_result check_inboxes(const wf_store *store, const char *call) {
    WF_EACH_INBOX(inbox, store->inboxes.waiting) {
        if (is_sound_inbox(store, inbox) && (!inbox->next || wf_inbox_compare(inbox, wf_inbox_id_of(inbox->next)) < 0))
            continue;
        return wf_refuse(store->env, WEFT_ERROR_STATE,
                         "%s: the %s inbox of \"%s\" is damaged; look for a write through a pointer from weft_inbox",
                         call, inbox->type->handle.name, inbox->system);
    }
    return WEFT_OK;
}

static void mark_list_strings(wf_store *store, wf_inbox *first) {
    WF_EACH_INBOX(inbox, first)
        wf_structs_mark_strings(&store->strings, inbox->type, inbox->events.data, inbox->events.count);
}

static void mark_inbox_strings(wf_store *store) {
    mark_list_strings(store, store->inboxes.waiting);
    mark_list_strings(store, store->inboxes.taken);
}

static void mark_image_inbox_strings(wf_store *store, const wf_image *image) {
    mark_list_strings(store, image->inboxes);
}

/* ---- Copies ---- */

static bool is_transferred(const wf_transfer *t, const wf_inbox *inbox) {
    return inbox->owner == WF_OF_STEPS || (inbox->owner == WF_OF_FRAMES && !(t->skipped & WF_PER_MACHINE));
}

static weft_result reserve_inboxes(const wf_transfer *t, wf_inbox **to, wf_inbox *first) {
    const wf_env *env = t->store->env;
    WF_EACH_INBOX(from, first) {
        if (!from->events.count || !is_transferred(t, from)) continue;
        if (!wf_can_duplicate(from->type)) return wf_cannot_duplicate(env, t->call, from->type);
        wf_inbox *inbox = wf_inbox_ensure(env->heap, &to, wf_inbox_id_of(from));
        if (!inbox || !wf_inbox_reserve(env->heap, inbox, from->events.count)) return wf_no_memory(env, t->call);
    }
    return WEFT_OK;
}

static weft_result reserve_inbox_save(wf_transfer *t) {
    return reserve_inboxes(t, &t->image->inboxes, t->store->inboxes.waiting);
}

static weft_result reserve_inbox_restore(wf_transfer *t) {
    return reserve_inboxes(t, &t->store->inboxes.waiting, t->image->inboxes);
}

/* How many events the two are known to start with. */
static uint32_t count_shared(const wf_transfer *t, const wf_inbox *a, const wf_inbox *b) {
    return t->since && a->era && a->era == b->era ? WF_MIN(a->events.count, b->events.count) : 0;
}

/* Makes `to` equal to `from`, with which it shares its first events. */
static void copy_inbox(wf_transfer *t, wf_inbox *to, const wf_inbox *from, uint32_t shared) {
    const wf_env *env = t->store->env;
    uint32_t missing = from->events.count - shared;
    wf_inbox_truncate(env, to, shared);
    if (!missing || wf_structs_copy(env, to->type, wf_inbox_at(to, shared), wf_inbox_at(from, shared), missing))
        to->events.count += missing;
    else if (!t->result)
        t->result = wf_copy_failed(env, t->call, to->type);
}

static void save_inboxes(wf_transfer *t) {
    wf_inbox **source = &t->store->inboxes.waiting;
    for (wf_inbox **link = &t->image->inboxes; *link;) {
        wf_inbox *to = *link, *from = wf_inbox_seek(&source, wf_inbox_id_of(to));
        if (!from) {
            wf_inbox_delete(t->store->env, link);
            continue;
        }
        copy_inbox(t, to, from, count_shared(t, to, from));
        if (!from->era) wf_inbox_begin_era(t->store, from);
        to->era = from->era;
        link = &to->next;
    }
}

/* Of those that no system receives, only the ones that hold events are kept. */
static void delete_unused_inboxes(wf_store *store) {
    for (wf_inbox **link = &store->inboxes.waiting; *link;)
        if ((*link)->receivers || (*link)->events.count)
            link = &(*link)->next;
        else
            wf_inbox_delete(store->env, link);
}

static void restore_inboxes(wf_transfer *t) {
    wf_inbox **source = &t->image->inboxes;
    WF_EACH_INBOX(to, t->store->inboxes.waiting) {
        if (!is_transferred(t, to)) continue;
        wf_inbox *from = wf_inbox_seek(&source, wf_inbox_id_of(to));
        uint32_t shared = from ? count_shared(t, to, from) : 0;
        if (!shared || shared != to->events.count) wf_inbox_begin_era(t->store, to);
        if (from) {
            copy_inbox(t, to, from, shared);
            from->era = t->result ? 0 : to->era;
        } else {
            wf_inbox_truncate(t->store->env, to, 0);
        }
    }
    delete_unused_inboxes(t->store);
}

/* Inboxes go with the resources, as timers do. A save has only those of steps, so those of frames are emptied. */
static void install_inboxes(wf_transfer *t) {
    if (t->skipped & WF_KEPT_BY(WF_KIND_RESOURCES)) return;
    WF_EACH_INBOX(inbox, t->store->inboxes.waiting) {
        if (!is_transferred(t, inbox)) continue;
        wf_inbox_begin_era(t->store, inbox);
        wf_inbox_truncate(t->store->env, inbox, 0);
    }
    wf_inbox **place = &t->store->inboxes.waiting;
    for (wf_inbox **link = &t->image->inboxes; *link;) {
        wf_inbox *loaded = *link, *own = wf_inbox_seek(&place, wf_inbox_id_of(loaded));
        if (own) {
            WF_SWAP(wf_events, own->events, loaded->events);
            link = &loaded->next;
        } else {
            *link = loaded->next;
            loaded->next = *place;
            *place = loaded;
        }
    }
    delete_unused_inboxes(t->store);
}

static void shrink_inboxes(wf_store *store) {
    delete_unused_inboxes(store);
    WF_EACH_INBOX(inbox, store->inboxes.waiting) wf_inbox_shrink(store->env->heap, inbox);
    WF_EACH_INBOX(inbox, store->inboxes.taken) wf_inbox_shrink(store->env->heap, inbox);
}

static void free_inboxes(wf_store *store) { wf_inbox_delete_all(store->env, &store->inboxes.waiting); }

static void free_image_inboxes(const wf_store *store, wf_image *image) {
    wf_inbox_delete_all(store->env, &image->inboxes);
}

const wf_kind wf_inboxes = {
    .hash = hash_inboxes,
    .check = check_inboxes,
    .mark_strings = mark_inbox_strings,
    .mark_image_strings = mark_image_inbox_strings,
    .reserve = {[WF_SAVE] = reserve_inbox_save, [WF_RESTORE] = reserve_inbox_restore},
    .copy = {[WF_SAVE] = save_inboxes, [WF_RESTORE] = restore_inboxes, [WF_INSTALL] = install_inboxes},
    .shrink = shrink_inboxes,
    .free = free_inboxes,
    .free_image = free_image_inboxes};
