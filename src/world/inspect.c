/* What a program can ask of a world as a whole: its stats, memory, errors and invariants. */
#include "world/world.h"

weft_stats weft_world_stats(const weft_world *w) {
    weft_stats stats = {0};
    if (!w) return stats;
    uint64_t in_use[WEFT_MAX_TYPES / 64] = {0};
    for (uint32_t i = 0; i < w->store.all.archetypes.count; i++) {
        const weft_archetype *archetype = w->store.all.archetypes.items[i];
        if (!archetype->count) continue;
        stats.entities += archetype->count;
        WF_EACH_COLUMN(column, archetype) {
            stats.components += !weft_bit_(in_use, column->type->index);
            weft_put_bit_(in_use, column->type->index, true);
        }
    }
    stats.archetypes = w->store.all.archetypes.count;
    stats.systems = w->system_count;
    wf_heap *heap = w->store.env.heap;
    wf_lock_take(&heap->lock);
    stats.bytes = w->real->keeper.heap ? w->real->keeper.real.bytes : heap->bytes;
    wf_lock_release(&heap->lock);
    return stats;
}

bool weft_world_failed(const weft_world *w) { return w && wf_is_failed(w); }

void *weft_world_resize(weft_world *w, void *block, size_t old_size, size_t new_size, size_t align) {
    if (!w || !align || align & (align - 1) || align > WEFT_MAX_ALIGN) return NULL;
    return wf_resize(w->store.env.heap, block, old_size, new_size, align);
}

weft_result weft_world_report(weft_world *w, weft_result code, weft_entity entity, const char *message) {
    return w && code ? wf_fail(&w->store.env, code, entity, "%s", message ? message : weft_result_name(code)) : code;
}

const weft_error *weft_last_error(const weft_world *w) {
    static const weft_error no_world = {.code = WEFT_ERROR_ARGUMENT,
                                        .message = "weft_last_error: the world is NULL; pass a valid one"};
    return w ? &w->store.env.last : &no_world;
}

void weft_bytes_free(weft_world *w, weft_bytes *bytes) {
    if (!w || !bytes) return;
    wf_free(w->store.env.heap, bytes->data, bytes->size, 1);
    *bytes = (weft_bytes){0};
}

static bool query_is_current(const weft_query *query) {
    uint32_t matching = 0;
    for (uint32_t i = 0; i < query->matches.count; i++)
        if (!wf_query_matches(query, query->matches.items[i].archetype)) return false;
    for (uint32_t i = 0; query->anchor && i < query->anchor->archetypes.count; i++)
        matching += wf_query_matches(query, query->anchor->archetypes.items[i]);
    return !query->anchor || matching == query->matches.count;
}

weft_result weft_world_check(weft_world *w) {
    const char *call = "weft_world_check";
    WF_TRY(wf_require(w, call, WF_WRITABLE | WEFT_GATE_SCOPED_));
    WF_TRY(wf_store_check(&w->store, call));
    WF_TRY(wf_keys_check(w, call));
    bool sound = true;
    for (uint32_t slot = 0; slot < w->marks.count; slot++) sound &= !w->marks.items[slot];
    for (const weft_query *query = w->first_query; query; query = query->next) sound &= query_is_current(query);
    for (uint32_t i = 1; i < w->observers.nodes.count; i++) {
        const wf_observer *observer = &w->observers.nodes.items[i];
        sound &= !observer->run || !observer->address || weft_is_alive(w, observer->address);
    }
    if (sound) return WEFT_OK;
    return wf_refuse(&w->store.env, WEFT_ERROR_STATE,
                     "%s: a query, observer or despawn is out of date; look for a write through a stale pointer", call);
}
