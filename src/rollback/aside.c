/* The world goes aside as it would into a checkpoint, so that nothing which query callbacks do to its last moments
 * lasts. Only values that cannot be duplicated are moved. On the way back all are, since a move cannot fail. */
#include "rollback/aside.h"

#include "notify/archetypes.h"
#include "notify/watch.h"
#include "rollback/checkpoint.h"
#include "store/pool.h"
#include "store/sets.h"
#include "store/tables.h"
#include "world/upkeep.h"

static wf_transfer transfer_of(weft_world *w, const char *call) {
    return (wf_transfer){w->store, &w->checkpoints->aside->image, call, .skipped = WF_LOCAL | WF_PER_MACHINE,
                         .archetype_for = wf_archetype_for};
}

static void free_aside(weft_world *w) {
    wf_aside *aside = w->checkpoints->aside;
    w->env.skips_drops = aside->unowned;
    aside->unowned = WF_ALL_VALUES;
    wf_image_free(w->store, &aside->image);
    w->env.skips_drops = WF_NO_VALUES;
    wf_image_free(w->store, &aside->locals);
    wf_observer_list_clear(&aside->observers);
    wf_vec_free(w->env.heap, &aside->observers);
    wf_delete(w->env.heap, aside);
    w->checkpoints->aside = NULL;
    w->upkeep->is_suspended = w->observers->posts_signals_to_nobody = false;
    w->queries->serial_when_aside = 0;
}

static weft_result copy_aside(weft_world *w, const char *call) {
    wf_aside *aside = w->checkpoints->aside;
    wf_transfer transfer = transfer_of(w, call);
    if (!wf_vec_reserve(w->env.heap, &aside->observers, w->observers->on_entities) ||
        !wf_locals_reserve(w->store, &aside->locals))
        return wf_no_memory(&w->env, call);
    WF_TRY(wf_store_reserve_save(&transfer));
    wf_store_save(&transfer);
    return transfer.result;
}

static void retake(const wf_type *type, void *to, const void *from, uint32_t count) {
    if (count && !wf_can_duplicate(type)) memcpy(to, from, (size_t)count * type->value_size);
}

/* Until the world is emptied it shares these with the image, and a callback may have replaced what one of them owns. */
static void retake_unique_values(const wf_store *store, wf_image *image) {
    for (uint32_t i = 0; i < image->tables.count; i++) {
        const wf_table *table = &image->tables.items[i];
        for (uint32_t at = 1; at < table->column_count; at++)
            retake(table->columns[at].type, table->columns[at].data, weft_columns_(table->home)[at].data, table->count);
    }
    for (uint32_t i = 0; i < image->pools.count; i++) {
        const wf_type *type = wf_store_type(store, i);
        const wf_pool *taken = &image->pools.items[i], *pool = wf_pool_of(store, type);
        const wf_table *set = i < image->sets.count ? &image->sets.items[i] : NULL;
        retake(type, taken->data, pool->data, WF_MIN(taken->count, pool->count));
        if (set && set->count)
            retake(type, set->columns[1].data, wf_set_values(wf_set_of(store, type))->data, set->count);
    }
}

static void forget_unique_resources(wf_store *store) {
    for (uint32_t i = 0; i < store->types.all.count; i++) {
        const wf_type *type = wf_store_type(store, i);
        if (!(type->traits & WF_LOCAL) && !wf_can_duplicate(type))
            wf_pool_clear(store->env, &store->pools.items[i], type);
    }
}

weft_result wf_aside_take(weft_world *w, const char *call) {
    wf_aside *aside = w->checkpoints->aside = wf_new(w->env.heap, wf_aside);
    if (!aside) return wf_no_memory(&w->env, call);
    aside->unowned = WF_ALL_VALUES;
    wf_errors_hold(&w->env);
    w->env.skips_copies = w->env.skips_drops = WF_UNIQUE_VALUES;
    weft_result result = copy_aside(w, call);
    w->env.skips_copies = WF_NO_VALUES;
    aside->unowned = WF_UNIQUE_VALUES;
    if (result) free_aside(w);
    WF_TRY(wf_errors_release(&w->env, result));

    w->midway = true;
    w->upkeep->is_suspended = w->observers->posts_signals_to_nobody = true;
    w->queries->serial_when_aside = w->queries->serial;
    wf_observers_list(w->observers, &aside->observers);
    wf_locals_swap(w->store, &aside->locals);
    wf_tell_all_removed(w);
    retake_unique_values(w->store, &aside->image);
    wf_watchers_remember(w);
    wf_world_empty(w);
    forget_unique_resources(w->store);
    w->env.skips_drops = WF_NO_VALUES;
    aside->unowned = WF_NO_VALUES;
    wf_tell_turned(w);
    w->midway = false;
    return WEFT_OK;
}

/* Failing here loses the game, so all spare memory is given up for a second try. */
static weft_result reserve_return(weft_world *w, wf_transfer *transfer) {
    wf_env before = w->env;
    wf_errors_hold(&w->env);
    weft_result result = wf_store_reserve_restore(transfer);
    wf_errors_take_back(&w->env, &before);
    if (!result) return WEFT_OK;
    wf_heap_trim(w->env.scratch);
    wf_arena_free(w->env.heap, &w->log.arena);
    return wf_store_reserve_restore(transfer);
}

static weft_result move_back(weft_world *w, const char *call) {
    wf_transfer transfer = transfer_of(w, call);
    wf_watchers_remember(w);
    wf_world_empty(w);
    w->env.skips_copies = WF_ALL_VALUES;
    weft_result result = reserve_return(w, &transfer);
    if (!result) {
        w->checkpoints->aside->unowned = WF_ALL_VALUES;
        bool doubted = wf_doubt_values(&w->env);
        wf_store_restore(&transfer);
        wf_trust_values(&w->env, doubted);
    }
    w->env.skips_copies = WF_NO_VALUES;
    w->store->floor_stamp = w->head.tick;
    w->later->resources_replaced(w);
    wf_tell_turned(w);
    return result;
}

/* These take the place of whatever the callbacks of the world's return have added. */
static weft_result return_locals_and_observers(weft_world *w, const char *call) {
    wf_aside *aside = w->checkpoints->aside;
    if (!wf_observers_reserve_restore(w->env.heap, w->observers, &aside->observers, aside->image.records.count))
        return wf_no_memory(&w->env, call);
    wf_observers_restore(w->observers, &aside->observers);
    for (uint32_t i = 0; i < aside->observers.count; i++) {
        weft_entity e = aside->observers.items[i].address;
        if (!wf_in_use(w, e)) wf_observers_clear(w->observers, e);
    }
    wf_locals_swap(w->store, &aside->locals);
    return WEFT_OK;
}

weft_result wf_aside_put_back(weft_world *w, const char *call) {
    w->midway = true;
    wf_tell_all_removed(w);
    weft_result result = move_back(w, call);
    if (!result) wf_tell_all_added(w);
    w->midway = false;
    if (!result) {
        wf_dispatch(w, WEFT_WORLD, WEFT_TYPE(weft_on_after_load), NULL);
        wf_dispatch(w, WEFT_WORLD, WEFT_TYPE(weft_on_after_restore), NULL);
        result = return_locals_and_observers(w, call);
    }
    free_aside(w);
    return result ? wf_world_fail(w, result) : WEFT_OK;
}

void wf_aside_unwind(weft_world *w) {
    w->env.skips_copies = WF_NO_VALUES;
    if (!w->checkpoints->aside) return;
    free_aside(w);
    wf_world_fail(w, WEFT_ERROR_STATE);
}
