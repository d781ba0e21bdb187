/* Checkpoints. After a save or a restore the world and the image are equal, so whichever way the next copy goes, only
 * what the world has stamped since needs copying. Both directions reserve everything first. */
#include "rollback/checkpoint.h"

#include "notify/archetypes.h"
#include "notify/watch.h"
#include "world/upkeep.h"

struct weft_checkpoint {
    weft_world *world;
    weft_checkpoint *next;
    wf_image image;
    wf_observer_list observers;
    uint64_t stamp; /* when it last equalled the world; 0 while it is empty */
    bool is_stale;  /* the world may differ from it where no stamp says so */
    bool is_torn;   /* its values are being replaced or dropped, which weft_world_recover has to know */
};

static wf_transfer plan_transfer(weft_checkpoint *checkpoint, const char *call, uint32_t skipped) {
    const weft_world *w = checkpoint->world;
    bool is_stale = checkpoint->is_stale || w->store->buffers.packed_stamp > checkpoint->stamp;
    uint64_t since = is_stale || wf_is_failed(w) ? 0 : checkpoint->stamp;
    return (wf_transfer){w->store, &checkpoint->image, call, since, skipped, .archetype_for = wf_archetype_for};
}

weft_result weft_checkpoint_save(weft_checkpoint *checkpoint) {
    if (!checkpoint) return WEFT_ERROR_ARGUMENT;
    weft_world *w = checkpoint->world;
    wf_transfer transfer = plan_transfer(checkpoint, __func__, WF_LOCAL);
    WF_TRY(wf_require(w, transfer.call, WF_FORBID_BUSY_OR_FAILED));
    WF_TRY(wf_store_reserve_save(&transfer));
    if (!wf_vec_reserve(w->env.heap, &checkpoint->observers, w->observers->on_entities))
        return wf_no_memory(&w->env, transfer.call);

    checkpoint->is_torn = true;
    wf_store_save(&transfer);
    wf_observer_list_clear(&checkpoint->observers);
    if (!transfer.result) wf_observers_list(w->observers, &checkpoint->observers);
    checkpoint->stamp = transfer.result ? 0 : wf_store_tick(w->store);
    checkpoint->is_stale = false;
    if (transfer.result) wf_image_free(w->store, &checkpoint->image);
    checkpoint->is_torn = false;
    return transfer.result;
}

static weft_result restore(weft_checkpoint *checkpoint, const char *call, uint32_t skipped) {
    if (!checkpoint) return WEFT_ERROR_ARGUMENT;
    weft_world *w = checkpoint->world;
    wf_transfer transfer = plan_transfer(checkpoint, call, skipped);
    WF_TRY(wf_require(w, call, WF_FORBID_BUSY | WF_FORBID_STATE_EXIT));
    if (!checkpoint->stamp)
        return wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: the checkpoint is empty; call weft_checkpoint_save first",
                         call);
    WF_TRY(wf_store_reserve_restore(&transfer));
    if (!wf_observers_reserve_restore(w->env.heap, w->observers, &checkpoint->observers,
                                      checkpoint->image.records.count))
        return wf_no_memory(&w->env, call);

    w->midway = true;
    wf_watchers_remember(w);
    bool doubted = wf_doubt_values(&w->env);
    wf_store_restore(&transfer);
    wf_trust_values(&w->env, doubted);
    wf_observers_restore(w->observers, &checkpoint->observers);
    w->head.gate &= ~(uint32_t)WEFT_GATE_FAILED_;
    if (transfer.result) {
        wf_world_empty(w);
        wf_world_fail(w, transfer.result);
    } else {
        checkpoint->stamp = wf_store_tick(w->store);
        checkpoint->is_stale = false;
    }
    w->store->floor_stamp = w->head.tick;
    w->later->resources_replaced(w);
    wf_tell_turned(w);
    w->midway = false;
    if (!transfer.result) wf_dispatch(w, WEFT_WORLD, WEFT_TYPE(weft_on_after_restore), NULL);
    return transfer.result;
}

weft_result weft_checkpoint_restore(weft_checkpoint *checkpoint) { return restore(checkpoint, __func__, WF_LOCAL); }

weft_result weft_rollback(weft_checkpoint *checkpoint) {
    return restore(checkpoint, __func__, WF_LOCAL | WF_PER_MACHINE);
}

weft_result weft_checkpoints_mark_stale(weft_world *w) {
    WF_TRY(wf_require(w, "weft_checkpoints_mark_stale", WF_FORBID_READERS));
    for (weft_checkpoint *checkpoint = w->checkpoints->first; checkpoint; checkpoint = checkpoint->next)
        checkpoint->is_stale = true;
    w->checkpoints->doubts++;
    return WEFT_OK;
}

weft_checkpoint *weft_checkpoint_create(weft_world *w) {
    const char *call = "weft_checkpoint_create";
    if (wf_require(w, call, WF_FORBID_BESIDE_JOBS | WF_FORBID_JOB)) return NULL;
    weft_checkpoint *checkpoint = wf_new(w->env.heap, weft_checkpoint);
    if (!checkpoint) {
        (void)wf_no_memory(&w->env, call);
        return NULL;
    }
    checkpoint->world = w;
    checkpoint->next = w->checkpoints->first;
    return w->checkpoints->first = checkpoint;
}

static void free_checkpoint(weft_checkpoint *checkpoint) {
    weft_world *w = checkpoint->world;
    checkpoint->is_torn = true;
    wf_image_free(w->store, &checkpoint->image);
    weft_checkpoint **link = &w->checkpoints->first;
    while (*link != checkpoint) link = &(*link)->next;
    *link = checkpoint->next;
    wf_observer_list_clear(&checkpoint->observers);
    wf_vec_free(w->env.heap, &checkpoint->observers);
    wf_delete(w->env.heap, checkpoint);
}

void weft_checkpoint_destroy(weft_checkpoint *checkpoint) {
    if (checkpoint && !wf_require(checkpoint->world, "weft_checkpoint_destroy", WF_FORBID_READERS))
        free_checkpoint(checkpoint);
}

void wf_checkpoints_free(weft_world *w) {
    wf_aside_unwind(w);
    while (w->checkpoints->first) free_checkpoint(w->checkpoints->first);
}

static void free_image(weft_world *w, wf_image *image, bool in_doubt) {
    w->env.skips_drops = in_doubt ? WF_ALL_VALUES : WF_NO_VALUES;
    wf_image_free(w->store, image);
    w->env.skips_drops = WF_NO_VALUES;
}

void wf_checkpoints_unwind(weft_world *w) {
    wf_index_reveal(w->store);
    wf_aside_unwind(w);
    for (weft_checkpoint *checkpoint = w->checkpoints->first; checkpoint; checkpoint = checkpoint->next) {
        if (!checkpoint->is_torn) continue;
        free_image(w, &checkpoint->image, true);
        wf_observer_list_clear(&checkpoint->observers);
        checkpoint->stamp = 0;
        checkpoint->is_torn = false;
    }
    if (w->checkpoints->loading) free_image(w, w->checkpoints->loading, w->env.values_in_doubt);
    w->checkpoints->loading = NULL;
}

void wf_checkpoints_mark_strings(weft_world *w) {
    for (const weft_checkpoint *checkpoint = w->checkpoints->first; checkpoint; checkpoint = checkpoint->next)
        wf_image_mark_strings(w->store, &checkpoint->image);
}
