/* Putting a world in order after an exception or a `longjmp` has left calls on it unfinished. Their stack frames are
 * gone, so this goes only by what the world itself records. */
#include "mutate/despawn.h"
#include "mutate/prefab.h"
#include "stage/jobs.h"
#include "stage/stranded.h"
#include "store/links.h"
#include "world/upkeep.h"

static bool is_in_log(const wf_log *log, const wf_command *wanted) {
    const wf_command *command = log->first;
    while (command && command != wanted) command = command->next;
    return command != NULL;
}

/* Of a command that was midway it is not known which values the world took, so none is dropped. */
static void release_interrupted(weft_world *w, wf_command *command, bool declined) {
    if (w->midway || w->env.values_in_doubt) command->count = 0;
    wf_command_release(w, command, declined);
}

static void drop_commands(weft_world *w) {
    wf_log *log = &w->log;
    wf_command *submitted = log->submitted, *turn = log->turn;
    log->submitted = log->turn = NULL;
    if (submitted && !is_in_log(log, submitted)) release_interrupted(w, submitted, true);
    if (turn) {
        release_interrupted(w, turn, false);
        for (wf_command *later = turn->next; later; later = later->next) wf_command_release(w, later, false);
    }
    /* Their IDs are freed together with those of the commands above. */
    w->detached = true;
    wf_log_discard(w);
    w->detached = w->own != w;
}

static void drop_context(weft_world *w) {
    drop_commands(w);
    wf_loops_forget(w);
    w->batch_ids.count = 0;
}

/* Tells whether any rows were prepared. */
static bool drop_prepared_rows(const wf_store *store) {
    bool any = false;
    for (uint32_t i = 0; i < store->all.count; i++) {
        wf_archetype_info *info = store->all.items[i]->info;
        any |= info->pending != 0;
        info->pending = 0;
    }
    return any;
}

/* Tells whether all could be freed. One that an edge points at cannot, short of a cascade and its callbacks. */
static bool free_reserved_ids(weft_world *w) {
    bool all = true;
    wf_marks_clear(w);
    for (uint32_t slot = w->head.slot_count; slot-- > 1;) {
        if (wf_record_place(w->head.records[slot]) != WF_RESERVED) continue;
        if (wf_is_linked(&w->store->links, slot))
            all = false;
        else
            wf_abandon(w, wf_index_id(w->store, slot));
    }
    return all;
}

static void close_scopes(weft_world *w) {
    w->observers->nesting = w->observers->floor = w->observers->runaway = 0;
    wf_observers_recycle(w->observers);
    w->midway = w->may_write_resources = w->env.values_in_doubt = false;
    w->wave = w->busy = w->defers = 0;
    w->head.epoch++;
    w->depth = 1;
    wf_scope_leave(w);
}

void wf_world_unwind(weft_world *w) {
    wf_jobs_stop(w);
    for (uint32_t i = 0; i < w->stage->jobs.count; i++) drop_context(&w->stage->jobs.items[i]->context);
    drop_context(w);
    wf_prefabs_unwind(w);
    wf_stranded_free(w);
    wf_queries_unwind(w->queries);
    wf_strings_rest(&w->store->strings);
    bool in_doubt = w->env.values_in_doubt, had_prepared = drop_prepared_rows(w->store);
    w->env.skips_drops = in_doubt ? WF_ALL_VALUES : WF_NO_VALUES;
    if (in_doubt) wf_world_empty(w);
    w->env.skips_drops = WF_NO_VALUES;
    bool is_whole = free_reserved_ids(w) && !in_doubt && !had_prepared && !w->midway;
    if (!is_whole) wf_world_fail(w, WEFT_ERROR_STATE);
    close_scopes(w);
}
