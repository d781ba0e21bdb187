/* Choosing the archetypes that fall asleep. */
#include "query/sleep.h"

#include "query/matches.h"

enum {
    PASSES_PER_LOOK = 16, /* at one archetype or match, so that looking adds little to walking */
    LEAST_LOOKS = 32,
    WAKING_PASSES = 64, /* that making or waking an archetype counts as */
    MOST_WAKES = 6
};

/* Waking costs as much as some hundred passes. So each time, an archetype has to stay empty for twice as long. */
static bool falls_asleep(const weft_archetype *archetype) {
    wf_archetype_info *info = archetype->info;
    if (archetype->count || info->is_reserved) {
        info->idle = 0;
        return false;
    }
    return ++info->idle >> info->wakes != 0;
}

void wf_queries_rest(wf_queries *queries) {
    bool any = false;
    for (uint32_t i = 0; i < queries->awake.count; i++) {
        if (!falls_asleep(queries->awake.items[i])) continue;
        queries->awake.items[i]->traits |= WF_ASLEEP;
        any = true;
    }
    if (any) wf_queries_prune(queries);
    int64_t looks = LEAST_LOOKS + queries->awake.count;
    for (const weft_query *query = queries->first; query; query = query->next) looks += 1 + query->matches.count / 2;
    queries->credit = PASSES_PER_LOOK * looks;
}

void wf_archetype_wake(wf_queries *queries, weft_archetype *archetype) {
    wf_archetype_info *info = archetype->info;
    if (wf_is_asleep(archetype) && info->wakes < MOST_WAKES) info->wakes++;
    info->idle = 0;
    archetype->traits &= ~(uint32_t)WF_ASLEEP;
    queries->credit -= WAKING_PASSES;
}
