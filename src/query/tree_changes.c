/* Finding what has changed in a tree, by comparing the rows that were stamped with a copy. That costs the calls that
 * change them nothing, and makes a restore or a load a change like any other. */
#include "query/tree.h"
#include "query/walk.h"
#include "store/columns.h"

enum { SPARE_RANKS = 16, ROWS_COMPARED_AT_ONCE = 32 };

/* ---- Tables ---- */

wf_tree_table *wf_tree_add_table(const weft_query *query, const weft_archetype *archetype) {
    wf_tree *tree = query->tree;
    wf_tree_table table = {.archetype = archetype,
                           .values = wf_tree_cell(archetype, 0, tree->value),
                           .inputs = wf_tree_cell(archetype, 0, tree->input)};
    if (!wf_vec_push(query->heap, &tree->tables, table) ||
        !wf_map_add(query->heap, &tree->table_numbers, wf_from_pointer(archetype), tree->tables.count))
        return NULL;
    return &tree->tables.items[tree->tables.count - 1];
}

bool wf_tree_reset(const weft_query *query) {
    wf_tree *tree = query->tree;
    wf_tree_unmark(tree);
    tree->entities.count = tree->tables.count = tree->outsiders.count = tree->due.count = tree->forgotten = 0;
    wf_map_clear(&tree->table_numbers);
    uint32_t ranks = 0;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        const weft_archetype *archetype = query->matches.items[i].archetype;
        wf_tree_table *table = wf_tree_add_table(query, archetype);
        if (!table) return false;
        table->first = ranks;
        table->room = WF_MIN(archetype->capacity, 2 * archetype->count + SPARE_RANKS);
        table->stale = true;
        ranks += table->room;
    }
    return wf_vec_reserve(query->heap, &tree->row_entities, ranks) &&
           wf_vec_reserve(query->heap, &tree->row_targets, ranks) &&
           wf_vec_cover(query->heap, &tree->due, wf_bit_words(ranks));
}

static uint64_t shape_stamp(const weft_query *query, const wf_tree_table *table) {
    const weft_archetype *archetype = table->archetype;
    const weft_column_ *edges = wf_column_of(archetype, query->tree->relationship);
    uint64_t stamp = WF_MAX(archetype->stamp, edges ? edges->stamp : 0);
    if (table->count && query->terms.by_row)
        WF_EACH_COLUMN(column, archetype)
            if (column->bits) stamp = WF_MAX(stamp, column->stamp);
    return stamp;
}

static void note_addresses(const wf_tree *tree, wf_tree_table *table) {
    const void *values = wf_tree_cell(table->archetype, 0, tree->value);
    const void *inputs = wf_tree_cell(table->archetype, 0, tree->input);
    table->moved = values != table->values || inputs != table->inputs;
    table->values = values, table->inputs = inputs;
}

wf_tree_state wf_tree_survey(const wf_store *store, const weft_query *query) {
    const wf_tree *tree = query->tree;
    if (!tree->stamp || store->pruned_stamp > tree->stamp) return WF_TREE_UNFIT;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        const weft_archetype *archetype = query->matches.items[i].archetype;
        if (archetype->stamp <= tree->stamp || !archetype->count) continue;
        uint32_t number = wf_tree_table_number(tree, archetype);
        if (!number || archetype->count > tree->tables.items[number - 1].room) return WF_TREE_UNFIT;
    }
    bool stale = false;
    for (uint32_t i = 0; i < tree->tables.count; i++) {
        wf_tree_table *table = &tree->tables.items[i];
        if (store->moved_stamp > tree->stamp) note_addresses(tree, table);
        if (table->moved && table->count) return WF_TREE_UNFIT;
        table->stale |= table->moved || shape_stamp(query, table) > tree->stamp;
        stale |= table->stale;
    }
    if (!stale) return WF_TREE_CURRENT;
    return tree->forgotten > tree->tables.count / 2 ? WF_TREE_UNFIT : WF_TREE_STALE;
}

/* ---- Marks. They go by slot, since marking an entity that took a dead one's place does no harm. ---- */

static inline bool mark_entity(const weft_query *query, weft_entity e, uint8_t also) {
    wf_tree *tree = query->tree;
    uint32_t slot = wf_slot(e);
    if (!slot || slot >= tree->marks.count) return true;
    if (!tree->marks.items[slot] && !wf_vec_push(query->heap, &tree->marked, slot)) return false;
    tree->marks.items[slot] |= WF_TREE_MARKED | WF_TREE_WAITING | also;
    return true;
}

/* An entity is not as it was, and its former parent may have lost it. */
static inline bool mark_departure(const weft_query *query, weft_entity e, weft_entity target) {
    return !e || (mark_entity(query, e, WF_TREE_MOVED) && mark_entity(query, target, 0));
}

/* By row, the entities that match, with WEFT_NONE for the others. NULL if memory ran out. */
static const weft_entity *matching_rows(const weft_query *query, const weft_archetype *archetype) {
    const weft_entity *entities = wf_entities(archetype);
    uint32_t left = archetype->count ? wf_query_count_rows(query, archetype) : 0;
    if (left == archetype->count) return entities;
    if (!wf_vec_reserve(query->heap, &query->tree->listed, archetype->count)) return NULL;
    weft_entity *listed = query->tree->listed.items;
    wf_query_list_rows(query, archetype, listed);
    for (uint32_t row = archetype->count; row-- > 0;)
        listed[row] = left && listed[left - 1] == entities[row] ? listed[--left] : WEFT_NONE;
    return listed;
}

static bool compare_rows(const weft_query *query, wf_tree_table *table) {
    const wf_tree *tree = query->tree;
    const weft_column_ *edges = wf_column_of(table->archetype, tree->relationship);
    const weft_entity *now = matching_rows(query, table->archetype);
    if (!now) return false;
    weft_entity *entities = tree->row_entities.items + table->first, *targets = tree->row_targets.items + table->first;
    uint32_t count = table->archetype->count;
    for (uint32_t row = count; row < table->count; row++)
        if (!mark_departure(query, entities[row], targets[row])) return false;
    for (uint32_t row = table->count; row < count; row++) entities[row] = targets[row] = WEFT_NONE;
    table->count = count;
    for (uint32_t first = 0; first < count; first += ROWS_COMPARED_AT_ONCE) {
        uint32_t end = WF_MIN(first + ROWS_COMPARED_AT_ONCE, count);
        size_t size = (end - first) * sizeof *now;
        if (!memcmp(entities + first, now + first, size) &&
            (!edges || (edges->size == sizeof *now && !memcmp(targets + first, wf_cell(edges, first), size))))
            continue;
        for (uint32_t row = first; row < end; row++) {
            weft_entity target = edges ? wf_target_of(wf_cell(edges, row)) : WEFT_NONE;
            if (entities[row] == now[row] && targets[row] == target) continue;
            if (!mark_departure(query, entities[row], targets[row]) || !mark_entity(query, now[row], WF_TREE_MOVED))
                return false;
            entities[row] = now[row], targets[row] = target;
        }
    }
    return true;
}

static bool compare_outsiders(const weft_query *query) {
    const wf_tree *tree = query->tree;
    for (uint32_t i = 0; i < tree->outsiders.count; i++) {
        const wf_tree_outsider *was = &tree->outsiders.items[i];
        const wf_tree_table *table = &tree->tables.items[was->table];
        if (!table->stale) continue;
        bool same = !table->moved && was->row < table->archetype->count &&
                    wf_entities(table->archetype)[was->row] == was->entity &&
                    wf_tree_target(tree, table->archetype, was->row) == was->target;
        if (!same && !mark_departure(query, was->entity, was->target)) return false;
    }
    return true;
}

/* Also tells the matches from the rest. The list grows as it is read. */
static bool mark_ancestors(const wf_store *store, const weft_query *query) {
    const wf_tree *tree = query->tree;
    for (uint32_t i = 0; i < tree->marked.count; i++) {
        uint32_t slot = tree->marked.items[i], row;
        const weft_archetype *archetype = wf_tree_find(store, slot, &row);
        if (!archetype) continue;
        uint32_t number = wf_tree_table_number(tree, archetype);
        const wf_tree_table *table = number ? &tree->tables.items[number - 1] : NULL;
        if (table && row < table->count && tree->row_entities.items[table->first + row]) {
            tree->marks.items[slot] |= WF_TREE_MATCH;
            weft_put_bit_(tree->due.items, table->first + row, true);
        }
        if (!mark_entity(query, wf_tree_target(tree, archetype, row), 0)) return false;
    }
    return true;
}

/* An entry knows only its parent, so marks pass down through outsiders. Those that are marked leave the list, and come
 * back if a match still leads to them. */
static bool drop_marked_outsiders(const weft_query *query) {
    wf_tree *tree = query->tree;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tree->outsiders.count; i++) {
        wf_tree_outsider outsider = tree->outsiders.items[i];
        uint32_t parent = wf_slot(outsider.target);
        uint8_t above = parent < tree->marks.count ? tree->marks.items[parent] : 0;
        if (above && !mark_entity(query, outsider.entity, above & WF_TREE_MOVED)) return false;
        if (!tree->marks.items[wf_slot(outsider.entity)]) tree->outsiders.items[kept++] = outsider;
    }
    tree->outsiders.count = kept;
    return true;
}

bool wf_tree_mark_changes(const wf_store *store, const weft_query *query) {
    wf_tree *tree = query->tree;
    if (tree->due.count && !wf_vec_cover(query->heap, &tree->marks, store->head->slot_count)) return false;
    if (!compare_outsiders(query)) return false;
    for (uint32_t i = 0; i < tree->tables.count; i++) {
        wf_tree_table *table = &tree->tables.items[i];
        if (table->stale && table->room && !compare_rows(query, table)) return false;
        table->stale = table->moved = false;
    }
    return !tree->marked.count || (mark_ancestors(store, query) && drop_marked_outsiders(query));
}
