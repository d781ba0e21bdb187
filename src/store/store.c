/* Setting a store up, and adding types to it. */
#include "store/buffers.h"
#include "store/move_cache.h"
#include "store/sets.h"
#include "store/spawn_cache.h"

bool wf_store_init(wf_store *store, uint32_t max_entities) {
    store->head->tick = 1;
    store->types.strings = &store->strings;
    store->index.limit = WF_MIN(max_entities + 1, WEFT_MAX_SLOTS);
    if (!wf_index_grow(store, 1)) return false;
    store->head->records[store->head->slot_count++] = wf_record(0, WF_FREE, 0);
    return wf_archetypes_init(store);
}

static void refresh_traits(wf_store *store) {
    wf_sets_refresh(store);
    for (uint32_t i = 0; i < store->all.count; i++) wf_archetype_refresh(store->all.items[i]);
}

weft_result wf_store_register(wf_store *store, const weft_type_desc *desc, uint32_t traits) {
    uint32_t count = store->types.all.count;
    bool is_new = !desc || !wf_types_find(&store->types, desc->type);
    bool needs_set = is_new && desc && desc->sparse && desc->kind == WEFT_KIND_COMPONENT;
    wf_set *set = NULL;
    if ((is_new && !wf_vec_cover(store->env->heap, &store->pools, count + 1)) ||
        (is_new && !wf_vec_cover(store->env->heap, &store->tallies, count + 1)) ||
        (is_new && desc && desc->buffer && !wf_vec_room(store->env->heap, &store->buffers.heaps)) ||
        (needs_set && (set = wf_set_allocate(store)) == NULL))
        return wf_no_memory(store->env, "weft_register");
    wf_errors_hold(store->env);
    weft_result result = wf_types_register(store->env, &store->types, desc);
    if (result) wf_delete(store->env->heap, set);
    WF_TRY(wf_errors_release(store->env, result));
    if (is_new) {
        wf_type *type = wf_store_type(store, count);
        type->traits |= traits;
        wf_kinds_adopt(type);
        type->buffer_index = store->buffers.heaps.count;
        if (wf_is_buffer(type)) wf_vec_put(&store->buffers.heaps, (wf_buffer_heap){.type = type});
    } else {
        wf_store_forget(store);
    }
    if (set) wf_set_enlist(store, set, wf_store_type(store, count));
    if (set || !is_new) refresh_traits(store);
    return WEFT_OK;
}

void wf_store_forget(wf_store *store) {
    wf_spawn_cache_free(store);
    for (uint32_t i = 0; i < store->all.count; i++) wf_move_cache_free(store->env->heap, store->all.items[i]);
}
