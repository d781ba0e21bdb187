/* Selecting a query's rows for a batch call. */
#include "query/selection.h"

uint32_t wf_selected_run(const wf_row_selection *rows, uint32_t index, uint32_t *row) {
    *row = index;
    if (rows->whole) return rows->count - index;
    wf_index_find(rows->from->store, rows->entities[index], row);
    const weft_entity *column = wf_entities(rows->from) + *row;
    uint32_t run = 1, most = WF_MIN(rows->count - index, rows->from->count - *row);
    while (run < most && column[run] == rows->entities[index + run]) run++;
    return run;
}

bool wf_select(wf_heap *scratch, weft_query *query, bool listed, wf_selection *selection) {
    *selection = (wf_selection){0};
    size_t to_list = 0;
    if (!wf_query_make_ready(query)) return false;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        weft_archetype *archetype = query->matches.items[i].archetype;
        uint32_t count = wf_query_count_visits(query, archetype);
        if (!count) continue;
        wf_row_selection rows = {.from = archetype, .count = count, .whole = count == archetype->count};
        if (!wf_vec_push(scratch, &selection->parts, rows)) return false;
        selection->total += count;
        if (listed || !rows.whole) to_list += count;
    }
    if (!wf_vec_reserve(scratch, &selection->entities, to_list)) return false;
    weft_entity *out = selection->entities.items;
    for (uint32_t i = 0; i < selection->parts.count; i++) {
        wf_row_selection *rows = &selection->parts.items[i];
        if (rows->whole && !listed) continue;
        rows->entities = out;
        out = wf_query_list_rows(query, rows->from, out);
    }
    return true;
}

/* Moves the entities that a set lacks to the start of a list, with the order of both kinds kept, and gives their
 * number. Only they can change archetype, so no row moves after a fill has been given it. */
static uint32_t put_holders_last(weft_entity *entities, uint32_t count, const wf_set *set, weft_entity *holders) {
    uint32_t others = 0;
    for (uint32_t i = 0; i < count; i++) {
        weft_entity e = entities[i];
        entities[others] = holders[i - others] = e;
        others += !wf_set_has(set, e);
    }
    memcpy(entities + others, holders, (count - others) * sizeof *entities);
    return others;
}

bool wf_selection_split(wf_heap *scratch, wf_selection *selection, const wf_set *set) {
    if (!selection->total) return true;
    wf_selection split = {0};
    size_t most = 2 * (size_t)selection->parts.count;
    bool ready = wf_vec_reserve(scratch, &split.parts, most) && wf_vec_reserve(scratch, &selection->parts, most) &&
                 wf_vec_reserve(scratch, &split.entities, selection->total);
    weft_entity *entities = selection->entities.items;
    for (uint32_t i = 0; ready && i < selection->parts.count; i++) {
        wf_row_selection rows = selection->parts.items[i];
        uint32_t others = put_holders_last(entities, rows.count, set, split.entities.items);
        entities += rows.count;
        if (others && others < rows.count) {
            wf_vec_put(&split.parts, (wf_row_selection){.from = rows.from, .entities = rows.entities, .count = others});
            rows =
                (wf_row_selection){.from = rows.from, .entities = rows.entities + others, .count = rows.count - others};
        }
        wf_vec_put(&split.parts, rows);
    }
    if (ready) wf_vec_copy(&selection->parts, &split.parts);
    wf_selection_free(scratch, &split);
    return ready;
}

void wf_selection_free(wf_heap *scratch, wf_selection *selection) {
    wf_vec_free(scratch, &selection->parts);
    wf_vec_free(scratch, &selection->entities);
}
