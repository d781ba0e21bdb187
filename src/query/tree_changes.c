/* Finding what has changed in a tree, by comparing the rows that were stamped with a copy. That costs the calls that
 * change them nothing, and makes a restore or a load a change like any other. */
#include "query/tree.h"
#include "query/walk.h"

enum { SPARE_RANKS = 16, SPARE_TABLES = 8, ROWS_COMPARED_AT_ONCE = 32 };

/* ---- Tables ---- */

static unsigned char *column_data(const weft_archetype *archetype, const wf_type *type) {
    const weft_column_ *column = type ? wf_column_of(archetype, type) : NULL;
    return column ? column->data : NULL;
}

/* Adds a table without ranks, and gives its number; 0 if memory ran out. */
static uint32_t add_tree_table(const weft_query *query, const weft_archetype *archetype) {
    wf_tree *tree = query->tree;
    wf_tree_table table = {.archetype = archetype,
                           .edges = wf_column_of(archetype, tree->relationship),
                           .values = column_data(archetype, tree->value),
                           .inputs = column_data(archetype, tree->input)};
    uint32_t number = tree->tables.count;
    bool added = wf_vec_push(query->heap, &tree->tables, table) &&
                 wf_map_add(query->heap, &tree->table_numbers, wf_from_pointer(archetype), number);
    return added ? number : 0;
}

bool wf_tree_reset(const weft_query *query) {
    wf_tree *tree = query->tree;
    if (!wf_vec_cover(query->heap, &tree->tables, 1) || !wf_vec_cover(query->heap, &tree->marks, 1)) return false;
    wf_tree_unmark(tree);
    tree->marks.items[0].progress = WF_TREE_PLACED;
    tree->tables.count = 1;
    tree->entities.count = tree->outsiders.count = tree->due.count = 0;
    wf_map_clear(&tree->table_numbers);
    uint32_t ranks = 0;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        const weft_archetype *archetype = query->matches.items[i].archetype;
        uint32_t number = add_tree_table(query, archetype);
        if (!number) return false;
        wf_tree_table *table = &tree->tables.items[number];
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
    bool filtered = query->terms.by_row && table->count;
    uint64_t rows = filtered ? wf_terms_stamp(&query->terms, table->archetype) : table->archetype->stamp;
    return table->edges ? WF_MAX(rows, table->edges->stamp) : rows;
}

static void note_addresses(const wf_tree *tree, wf_tree_table *table) {
    unsigned char *values = column_data(table->archetype, tree->value);
    unsigned char *inputs = column_data(table->archetype, tree->input);
    table->moved = values != table->values || inputs != table->inputs;
    table->values = values, table->inputs = inputs;
}

wf_tree_state wf_tree_survey(const wf_store *store, const weft_query *query, bool *is_cluttered) {
    const wf_tree *tree = query->tree;
    *is_cluttered = false;
    if (!tree->stamp || store->pruned_stamp > tree->stamp) return WF_TREE_UNFIT;
    for (uint32_t i = 0; i < query->matches.count; i++) {
        const weft_archetype *archetype = query->matches.items[i].archetype;
        if (archetype->stamp <= tree->stamp || !archetype->count) continue;
        uint32_t number = wf_tree_table_number(tree, archetype);
        if (!number || archetype->count > tree->tables.items[number].room) return WF_TREE_UNFIT;
    }
    bool stale = false;
    uint32_t needed = query->matches.count;
    for (uint32_t i = 1; i < tree->tables.count; i++) {
        wf_tree_table *table = &tree->tables.items[i];
        if (store->moved_stamp > tree->stamp) note_addresses(tree, table);
        if (table->moved && table->count) return WF_TREE_UNFIT;
        table->stale |= table->moved || shape_stamp(query, table) > tree->stamp;
        stale |= table->stale;
        needed += table->outsiders != 0;
    }
    *is_cluttered = tree->tables.count > 2 * needed + SPARE_TABLES;
    return stale ? WF_TREE_STALE : WF_TREE_CURRENT;
}

/* ---- Marks. They go by slot, since marking an entity that took a dead one's place does no harm. ---- */

/* A target that was written through a pointer may be any number. */
static inline uint32_t mark_number(const wf_tree *tree, weft_entity e) {
    return wf_slot(e) < tree->mark_numbers.count ? tree->mark_numbers.items[wf_slot(e)] : 0;
}

/* Gives the entity's mark, which may be mark 0; NULL if memory ran out. */
WEFT_FAST_ wf_tree_mark *mark_entity(const weft_query *query, weft_entity e, bool moved) {
    wf_tree *tree = query->tree;
    uint32_t slot = wf_slot(e);
    if (!slot || slot >= tree->mark_numbers.count) return tree->marks.items;
    uint32_t number = tree->mark_numbers.items[slot];
    if (!number) {
        number = tree->marks.count;
        if (!wf_vec_push(query->heap, &tree->marks, (wf_tree_mark){.slot = slot})) return NULL;
        tree->mark_numbers.items[slot] = number;
    }
    if (moved) tree->marks.items[number].moved = true;
    return &tree->marks.items[number];
}

void wf_tree_unmark(wf_tree *tree) {
    for (size_t i = tree->marks.count; i-- > 1;) tree->mark_numbers.items[tree->marks.items[i].slot] = 0;
    tree->marks.count = 1;
}

/* An entity is not as it was, and its former parent may have lost it. */
static bool mark_departure(const weft_query *query, weft_entity e, weft_entity target) {
    return mark_entity(query, e, true) && mark_entity(query, target, false);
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

static bool compare_rows(const weft_query *query, uint32_t number) {
    const wf_tree *tree = query->tree;
    wf_tree_table *table = &tree->tables.items[number];
    const weft_column_ *edges = table->edges;
    const weft_entity *now = matching_rows(query, table->archetype);
    if (!now) return false;
    weft_entity *entities = tree->row_entities.items + table->first, *targets = tree->row_targets.items + table->first;
    uint32_t count = table->archetype->count;
    for (uint32_t row = count; row < table->count; row++)
        if (entities[row] && !mark_departure(query, entities[row], targets[row])) return false;
    for (uint32_t row = table->count; row < count; row++) entities[row] = targets[row] = WEFT_NONE;
    table->count = count;
    for (uint32_t first = 0; first < count; first += ROWS_COMPARED_AT_ONCE) {
        uint32_t end = WF_MIN(first + ROWS_COMPARED_AT_ONCE, count);
        size_t size = (end - first) * sizeof *now;
        if (!memcmp(entities + first, now + first, size) &&
            (!edges || (edges->size == sizeof *now && !memcmp(targets + first, wf_cell(edges, first), size))))
            continue;
        for (uint32_t row = first; row < end; row++) {
            weft_entity target = wf_tree_target(table, row);
            if (entities[row] == now[row] && targets[row] == target) continue;
            if (entities[row] && !mark_departure(query, entities[row], targets[row])) return false;
            entities[row] = now[row], targets[row] = target;
            if (!now[row]) continue;
            wf_tree_mark *mark = mark_entity(query, now[row], true);
            if (!mark) return false;
            mark->table = number, mark->row = row;
        }
    }
    return true;
}

static bool compare_outsiders(const weft_query *query) {
    const wf_tree *tree = query->tree;
    const wf_tree_outsider *outsiders = tree->outsiders.items;
    for (size_t i = 0, count = tree->outsiders.count; i < count;) {
        uint32_t number = outsiders[i].table;
        const wf_tree_table table = tree->tables.items[number];
        const weft_entity *entities = wf_entities(table.archetype);
        for (uint32_t rows = table.moved ? 0 : table.archetype->count; i < count && outsiders[i].table == number; i++) {
            const wf_tree_outsider *was = &outsiders[i];
            if (!table.stale || (was->row < rows && entities[was->row] == was->entity &&
                                 wf_tree_target(&table, was->row) == was->target))
                continue;
            if (!mark_departure(query, was->entity, was->target)) return false;
        }
    }
    return true;
}

/* Finds the table and the row of whichever entity has the slot now. False if memory ran out. */
static bool locate_mark(const wf_store *store, const weft_query *query, wf_tree_mark *mark) {
    if (mark->slot >= store->head->slot_count) return true;
    const weft_archetype *archetype = wf_index_find(store, wf_index_id(store, mark->slot), &mark->row);
    if (!archetype) return true;
    mark->table = wf_tree_table_number(query->tree, archetype);
    if (!mark->table) mark->table = add_tree_table(query, archetype);
    return mark->table;
}

/* Fills in the marks from `first` on, and marks their parents, so the list grows as it is read. */
static bool mark_ancestors(const wf_store *store, const weft_query *query, uint32_t first) {
    const wf_tree *tree = query->tree;
    for (size_t i = first; i < tree->marks.count; i++) {
        wf_tree_mark *mark = &tree->marks.items[i];
        if (!mark->table && !locate_mark(store, query, mark)) return false;
        const wf_tree_table *table = &tree->tables.items[mark->table];
        uint32_t rank = table->first + mark->row;
        mark->is_match = mark->row < table->count && tree->row_entities.items[rank];
        if (mark->is_match) weft_put_bit_(tree->due.items, rank, true);
        weft_entity target = wf_tree_target(table, mark->row);
        if (!mark_entity(query, target, false)) return false;
        tree->marks.items[i].parent = mark_number(tree, target);
    }
    return true;
}

/* An entry knows only its parent, so marks pass down through outsiders. Those that are marked leave the list, and come
 * back if a match still leads to them. */
static bool drop_marked_outsiders(const weft_query *query) {
    wf_tree *tree = query->tree;
    wf_tree_outsider *outsiders = tree->outsiders.items;
    uint32_t dropped = 0;
    for (size_t i = 0, count = tree->outsiders.count; i < count; i++) {
        uint32_t above = outsiders[i].target ? mark_number(tree, outsiders[i].target) : 0;
        if (above && !mark_entity(query, outsiders[i].entity, tree->marks.items[above].moved)) return false;
        if (tree->mark_numbers.items[wf_slot(outsiders[i].entity)])
            dropped++, tree->tables.items[outsiders[i].table].outsiders--;
        else if (dropped)
            outsiders[i - dropped] = outsiders[i];
    }
    tree->outsiders.count -= dropped;
    return true;
}

bool wf_tree_mark_changes(const wf_store *store, const weft_query *query) {
    wf_tree *tree = query->tree;
    if (tree->due.count && !wf_vec_cover(query->heap, &tree->mark_numbers, store->head->slot_count)) return false;
    if (!compare_outsiders(query)) return false;
    for (uint32_t i = 1; i < tree->tables.count; i++) {
        wf_tree_table *table = &tree->tables.items[i];
        if (table->stale && table->room && !compare_rows(query, i)) return false;
        table->stale = table->moved = false;
    }
    if (tree->marks.count == 1) return true;
    if (!mark_ancestors(store, query, 1)) return false;
    uint32_t filled = tree->marks.count;
    return drop_marked_outsiders(query) && mark_ancestors(store, query, filled);
}
