/* A query's matches in the order of a key. */
#include "query/sorted.h"

#include "mutate/mutations.h"

weft_ids weft_query_sorted(weft_query *query, const weft_sort_desc *desc) {
    const char *call = "weft_query_sorted";
    const weft_ids none = {0};
    if (!query || wf_require(query->world, call, WF_FORBID_READERS)) return none;
    weft_world *w = query->world;
    wf_sort_rule rule;
    if (desc ? wf_sort_rule_of(w->store, call, desc, &rule) : wf_null(&w->env, call, "the desc")) return none;
    if (!wf_sorted_refresh(query, &rule, wf_scope_number(w))) {
        (void)wf_no_memory(&w->env, call);
        return none;
    }
    static const weft_entity nobody = WEFT_NONE;
    uint32_t count = query->by_key->order.count;
    return (weft_ids){.count = count, .list = count ? query->by_key->order.items : &nobody};
}
