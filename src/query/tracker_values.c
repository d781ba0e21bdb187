/* The values that a tracker holds: comparing, copying and dropping them. */
#include "query/tracker.h"
#include "type/pack.h"

/* ---- Comparing ---- */

static bool digest_bytes(void *ctx, const void *data, size_t size, uint64_t *reference) {
    (void)ctx;
    *reference = wf_hash_bytes(data, size);
    return true;
}

/* Never 0. */
static weft_result digest_value(const weft_tracker *tracker, const char *call, const void *value, uint64_t *digest) {
    const wf_packer packer = {tracker->query->queries->store->env, sizeof(uint64_t), digest_bytes, NULL};
    unsigned char packed[sizeof(weft_entity) + sizeof(uint64_t)] = {0};
    WF_TRY(wf_pack(&packer, call, tracker->type, value, 1, packed));
    *digest = wf_hash_bytes(packed, sizeof packed) | 1;
    return WEFT_OK;
}

static bool are_same_texts(const unsigned char *a, const unsigned char *b, uint32_t count) {
    for (size_t i = 0; i < count; i++) {
        const char *x, *y;
        memcpy(&x, a + i * sizeof x, sizeof x);
        memcpy(&y, b + i * sizeof y, sizeof y);
        if (x != y && (!x || !y || strcmp(x, y) != 0)) return false;
    }
    return true;
}

static bool are_same_structs(const wf_type *type, const unsigned char *a, const unsigned char *b, uint32_t count) {
    size_t size = type->handle.size;
    if (memcmp(a, b, count * size) == 0) return true;
    if (!wf_has_fields(type)) return false;
    for (; count; count--, a += size, b += size) {
        for (uint32_t i = 0; i < type->info.field_count; i++) {
            const weft_field_info *field = &type->info.fields[i];
            const unsigned char *x = a + field->offset, *y = b + field->offset;
            if (field->scalar == WEFT_SCALAR_STRING ? !are_same_texts(x, y, field->length)
                                                    : memcmp(x, y, field->size) != 0)
                return false;
        }
    }
    return true;
}

weft_result wf_held_compare(const weft_tracker *tracker, const char *call, weft_entity e, const void *held,
                            const void *value, bool *differs) {
    const wf_type *type = tracker->type;
    uint64_t before = wf_is_tracked_by_digest(type) ? wf_provenance_of(tracker, e).digest : 0, now;
    if (before) {
        WF_TRY(digest_value(tracker, call, value, &now));
        *differs = now != before;
    } else if (wf_is_buffer(type)) {
        const weft_buffer_ *a = held, *b = value;
        *differs = a->count != b->count || !are_same_structs(type, a->items, b->items, a->count);
    } else {
        *differs = !are_same_structs(type, held, value, 1);
    }
    return WEFT_OK;
}

/* ---- Copying and dropping ---- */

static weft_result copy_for_tracker(weft_tracker *tracker, const char *call, void *to, const void *from) {
    const wf_env *env = tracker->query->queries->store->env;
    const wf_type *type = tracker->type;
    if (!wf_is_buffer(type)) return wf_values_copy(env, type, to, from, 1) ? WEFT_OK : wf_copy_failed(env, call, type);
    const weft_buffer_ *buffer = from;
    size_t size = (size_t)buffer->count * type->handle.size;
    void *items = wf_resize(&tracker->pool, NULL, 0, size, WEFT_MAX_ALIGN);
    if (size && !items) return wf_no_memory(env, call);
    if (items) memcpy(items, buffer->items, size);
    *(weft_buffer_ *)to = wf_buffer_view(items, buffer->count);
    return WEFT_OK;
}

weft_result wf_held_take(weft_tracker *tracker, const char *call, wf_arrival *arrival) {
    wf_store *store = tracker->query->queries->store;
    const wf_type *type = tracker->type;
    if (wf_is_tracked_by_digest(type)) WF_TRY(digest_value(tracker, call, arrival->value, &arrival->digest));
    void *copy = wf_held_room(tracker);
    if (!copy) return wf_no_memory(store->env, call);
    WF_TRY(copy_for_tracker(tracker, call, copy, arrival->value));
    arrival->value = copy;

    /* What was written through a pointer may be the program's own text, which the tracker must not rely on. */
    weft_buffer_ structs = wf_structs_of(type, copy);
    wf_errors_hold(store->env);
    weft_result result = wf_structs_intern(store->env, &store->types, call, type, structs.items, structs.count);
    if (type->traits & (WF_COPIES | WF_BUFFER)) {
        if (result)
            wf_held_release(tracker, copy);
        else
            wf_vec_put(&tracker->loose, copy);
    }
    return wf_errors_release(store->env, result);
}

/* Unlike wf_values_drop, this puts none of the world's values in doubt. */
void wf_held_release(weft_tracker *tracker, void *value) {
    const wf_env *env = tracker->query->queries->store->env;
    const wf_type *type = tracker->type;
    if (wf_is_buffer(type)) {
        const weft_buffer_ *buffer = value;
        if (buffer->count)
            wf_free(&tracker->pool, buffer->items, (size_t)buffer->count * type->handle.size, WEFT_MAX_ALIGN);
    } else if (type->hooks.drop) {
        bool sealed = wf_seal(env);
        type->hooks.drop(value, type->hooks.ctx);
        wf_unseal(env, sealed);
    }
}

void wf_held_release_loose(weft_tracker *tracker) {
    tracker->changes.count = 0;
    while (tracker->loose.count) wf_held_release(tracker, tracker->loose.items[--tracker->loose.count]);
    wf_arena_reset(&tracker->values);
}
