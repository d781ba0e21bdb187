/* Keeping a sorted list up to date with the entities that match. */
#include "query/sorted.h"

#include "query/walk.h"

static bool is_same_rule(const wf_sort_rule *a, const wf_sort_rule *b) {
    return a->type == b->type && a->key == b->key && a->ctx == b->ctx && a->scalar == b->scalar &&
           a->offset == b->offset && a->descending == b->descending;
}

static bool may_have_other_matches(const weft_query *query, const weft_archetype *archetype, uint64_t since) {
    return wf_terms_stamp(&query->terms, archetype) > since || archetype->store->floor_stamp > since;
}

typedef struct sort_survey {
    uint32_t rows, most_rows;
    bool regrouped, rewritten; /* other entities may match; some may have other keys */
} sort_survey;

/* An archetype that has lost all its rows may be gone with its stamps, but then the total is lower. */
static sort_survey survey_matches(const weft_query *query, uint64_t since) {
    const wf_sorted *sorted = query->by_key;
    sort_survey found = {0};
    for (uint32_t i = 0; i < query->matches.count; i++) {
        const weft_archetype *archetype = query->matches.items[i].archetype;
        if (!archetype->count) continue;
        found.rows += archetype->count;
        found.most_rows = WF_MAX(found.most_rows, archetype->count);
        found.regrouped = found.regrouped || may_have_other_matches(query, archetype, since);
        found.rewritten = found.rewritten || wf_type_stamp(archetype, sorted->rule.type) > since;
    }
    found.regrouped |= found.rows != sorted->rows;
    return found;
}

static bool make_sorting_room(const weft_query *query, const sort_survey *found) {
    wf_sorted *sorted = query->by_key;
    uint32_t slots = query->queries->store->head->slot_count;
    return wf_vec_cover(query->heap, &sorted->keys.by_slot, slots) &&
           wf_vec_cover(query->heap, &sorted->keys.keyless, wf_bit_words(slots)) &&
           wf_vec_cover(query->heap, &sorted->listed, wf_bit_words(slots)) &&
           wf_vec_cover(query->heap, &sorted->matching, wf_bit_words(slots)) &&
           (!query->terms.by_row || wf_vec_reserve(query->heap, &sorted->passed, found->most_rows));
}

/* Reads the keys that may have changed, and tells whether any has. If `regrouped`, it also fills in `matching`. */
static bool read_matches(const weft_query *query, uint64_t since, bool regrouped) {
    wf_sorted *sorted = query->by_key;
    bool changed = false;
    if (regrouped) memset(sorted->matching.items, 0, sorted->matching.count * sizeof(uint64_t));
    for (uint32_t i = 0; i < query->matches.count; i++) {
        const weft_archetype *archetype = query->matches.items[i].archetype;
        uint32_t count = archetype->count;
        if (!count) continue;
        bool is_stale =
            may_have_other_matches(query, archetype, since) || wf_type_stamp(archetype, sorted->rule.type) > since;
        if (!is_stale && !regrouped) continue;
        const weft_entity *entities = wf_entities(archetype);
        if (query->terms.by_row) {
            entities = sorted->passed.items;
            count = (uint32_t)(wf_query_list_rows(query, archetype, sorted->passed.items) - entities);
        }
        if (is_stale) changed |= wf_sort_keys_read(&sorted->keys, &sorted->rule, archetype, entities, count);
        if (!regrouped) continue;
        for (uint32_t j = 0; j < count; j++) weft_put_bit_(sorted->matching.items, wf_slot(entities[j]), true);
    }
    return changed;
}

/* Makes the order hold the entities of the slots that match: the slots that it had, and then the others. False if
 * memory ran out. */
static bool relist_slots(const weft_query *query, bool *changed) {
    const wf_store *store = query->queries->store;
    wf_sorted *sorted = query->by_key;
    uint64_t *listed = sorted->listed.items, *matching = sorted->matching.items, difference = 0;
    uint32_t total = 0, count = 0;
    for (uint32_t i = 0; i < sorted->listed.count; i++) total += wf_count_bits(matching[i]);
    if (!wf_vec_reserve(query->heap, &sorted->order, total)) return false;
    weft_entity *order = sorted->order.items;
    for (uint32_t i = 0, old_count = sorted->order.count; i < old_count; i++) {
        weft_entity was = order[i];
        if (!weft_bit_(matching, wf_slot(was))) continue;
        order[count] = wf_index_id(store, wf_slot(was));
        difference |= order[count++] ^ was;
    }
    *changed |= difference || count != total;
    for (uint32_t i = 0; i < sorted->listed.count; i++) {
        for (uint64_t come = matching[i] & ~listed[i]; come; come &= come - 1)
            order[count++] = wf_index_id(store, i * 64 + weft_lowest_bit_(come));
        listed[i] = matching[i];
    }
    sorted->order.count = total;
    return true;
}

static bool put_in_order(wf_heap *scratch, wf_sorted *sorted) {
    size_t size = 2 * (size_t)sorted->order.count * sizeof(wf_sort_item);
    if (!size) return true;
    wf_sort_item *room = wf_resize(scratch, NULL, 0, size, WF_ALIGN);
    if (!room) return false;
    wf_order_mend(sorted->order.items, sorted->order.count, &sorted->keys, room);
    wf_free(scratch, room, size, WF_ALIGN);
    return true;
}

bool wf_sorted_refresh(weft_query *query, const wf_sort_rule *rule, uint64_t scope) {
    wf_store *store = query->queries->store;
    if (!query->by_key) query->by_key = wf_new(query->heap, wf_sorted);
    wf_sorted *sorted = query->by_key;
    if (!sorted) return false;
    bool changed = !sorted->is_whole;
    if (changed || rule->new_keys || !is_same_rule(rule, &sorted->rule)) sorted->seen = (wf_seen){0};
    sorted->rule = *rule;
    sorted->is_whole = false;

    if (!wf_query_make_ready(query)) return false;
    sort_survey found = survey_matches(query, sorted->seen.stamp);
    found.regrouped |= changed;
    if (found.regrouped || found.rewritten) {
        if (!make_sorting_room(query, &found)) return false;
        changed |= read_matches(query, sorted->seen.stamp, found.regrouped);
        if (found.regrouped && !relist_slots(query, &changed)) return false;
        if (changed && !put_in_order(store->env->scratch, sorted)) return false;
    }
    sorted->rows = found.rows;
    sorted->is_whole = true;
    wf_seen_advance(&sorted->seen, store, scope);
    return true;
}

void wf_sorted_free(weft_query *query) {
    wf_sorted *sorted = query->by_key;
    if (!sorted) return;
    wf_vec_free(query->heap, &sorted->order);
    wf_vec_free(query->heap, &sorted->keys.by_slot);
    wf_vec_free(query->heap, &sorted->keys.keyless);
    wf_vec_free(query->heap, &sorted->listed);
    wf_vec_free(query->heap, &sorted->matching);
    wf_vec_free(query->heap, &sorted->passed);
    wf_delete(query->heap, sorted);
    query->by_key = NULL;
}
