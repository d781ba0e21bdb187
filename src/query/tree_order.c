/* Placing the marked entities of a tree. Nothing under an unmarked entity has changed, so the unmarked entries keep
 * their ranks and their order. They are merged with the marked rows by rank, and then moved in runs. */
#include "query/tree.h"

#define NONE_DUE UINT32_MAX

typedef struct tree_merge {
    const wf_store *store;
    const weft_query *query;
    wf_tree *tree;
    uint32_t count; /* of the new order so far */
} tree_merge;

static inline void *cell_of_mark(const wf_tree_mark *mark, unsigned char *column, const wf_type *type) {
    return column ? column + (size_t)mark->row * type->handle.size : NULL;
}

/* Points an entry at the value that a placed parent passes down. */
static inline void take_from_parent(const wf_tree *tree, uint32_t place, const wf_tree_mark *parent) {
    const wf_tree_mark *holder = &tree->marks.items[parent->next];
    wf_tree_table *home = &tree->tables.items[holder->table];
    tree->parent_values.items[place] = cell_of_mark(holder, home->values, tree->value);
    tree->origins.items[place].home = holder->table;
    home->readers++;
}

/* ---- Deciding the places ---- */

/* Its parent has been placed. False if memory ran out. */
static bool place_outsider(const tree_merge *m, wf_tree_mark *mark) {
    wf_tree *tree = m->tree;
    wf_tree_table *table = &tree->tables.items[mark->table];
    if (!table->values) mark->next = tree->inherits ? tree->marks.items[mark->parent].next : 0;
    tree->lacks_a_parent |= !mark->table;
    if (!mark->table) return true;
    table->outsiders++;
    wf_tree_outsider outsider = {wf_entities(table->archetype)[mark->row], wf_tree_target(table, mark->row),
                                 mark->table, mark->row};
    return wf_vec_push(m->query->heap, &tree->outsiders, outsider);
}

/* Places a mark if it is waiting, after those of its ancestors that are. */
WEFT_FAST_ weft_result place_with_ancestors(tree_merge *m, uint32_t number, uint32_t rank) {
    const wf_tree *tree = m->tree;
    wf_tree_mark *marks = tree->marks.items;
    uint32_t top = 0;
    for (; marks[number].progress == WF_TREE_WAITING; top = number, number = marks[number].parent)
        marks[number].progress = WF_TREE_ON_PATH, marks[number].next = top;
    if (marks[number].progress == WF_TREE_ON_PATH) {
        weft_entity e = wf_index_id(m->store, marks[number].slot);
        return wf_fail(m->store->env, WEFT_ERROR_CONFLICT, e,
                       "%s: entity " WF_ID " is its own ancestor by %s; remove an edge of the cycle", tree->call, e,
                       tree->relationship->handle.name);
    }
    while (top) {
        wf_tree_mark *mark = &marks[top];
        WF_SWAP(uint32_t, mark->next, top);
        mark->progress = WF_TREE_PLACED;
        if (mark->is_match)
            mark->place = m->count++, mark->rank = rank;
        else if (!place_outsider(m, mark))
            return wf_no_memory(m->store->env, tree->call);
    }
    return WEFT_OK;
}

/* Takes the lowest rank that is due. None is below `rank`. */
static uint32_t take_due(const wf_tree *tree, uint32_t rank) {
    for (uint32_t i = rank / 64; i < tree->due.count; i++) {
        uint64_t word = tree->due.items[i];
        if (!word) continue;
        tree->due.items[i] = word & (word - 1);
        return i * 64 + weft_lowest_bit_(word);
    }
    return NONE_DUE;
}

static bool is_ranked_at_least(const void *rank, const void *origin) {
    return ((const wf_tree_origin *)origin)->rank >= *(const uint32_t *)rank;
}

/* The first entry from `at` that may need anything done, or `end`. One whose parent is not marked is not marked itself,
 * and the children of `settled` need nothing unless they are. */
static inline uint32_t next_to_review(const wf_tree *tree, size_t at, size_t end, weft_entity settled) {
    const weft_entity *entities = tree->entities.items, *parents = tree->parents.items;
    const uint32_t *numbers = tree->mark_numbers.items;
    while (at < end && parents[at] == settled && !numbers[wf_slot(entities[at])]) at++;
    while (at < end && parents[at] && !numbers[wf_slot(parents[at])]) at++;
    return (uint32_t)at;
}

/* Gives the next places to some old entries. False if memory ran out. */
static inline bool keep_entries(tree_merge *m, uint32_t from, uint32_t end) {
    wf_tree_run run = {from, m->count, end - from};
    m->count += run.count;
    return !run.count || run.from == run.to || wf_vec_push(m->query->heap, &m->tree->runs, run);
}

/* Keeps the old entries of a range that are not marked, each after its waiting ancestors. */
static weft_result merge_entries(tree_merge *m, uint32_t from, uint32_t end) {
    const wf_tree *tree = m->tree;
    weft_entity settled = WEFT_NONE;
    for (uint32_t at = from; (at = next_to_review(tree, at, end, settled)) < end; at++) {
        uint32_t above = tree->mark_numbers.items[wf_slot(tree->parents.items[at])];
        const wf_tree_mark *parent = &tree->marks.items[above];
        bool is_void = tree->mark_numbers.items[wf_slot(tree->entities.items[at])];
        if (is_void || parent->progress == WF_TREE_WAITING) {
            if (!keep_entries(m, from, at)) return wf_no_memory(m->store->env, tree->call);
            if (!is_void) WF_TRY(place_with_ancestors(m, above, tree->origins.items[at].rank));
            from = at + is_void;
        }
        if (is_void || parent->moved) {
            tree->tables.items[tree->origins.items[at].home].readers--;
            if (!is_void) take_from_parent(tree, at, parent);
        } else {
            settled = tree->parents.items[at];
        }
    }
    return keep_entries(m, from, end) ? WEFT_OK : wf_no_memory(m->store->env, tree->call);
}

static weft_result decide_places(tree_merge *m) {
    const wf_tree *tree = m->tree;
    const wf_tree_origin *origins = tree->origins.items;
    for (uint32_t at = 0, count = tree->entities.count, due = take_due(tree, 0);; due = take_due(tree, due)) {
        if (at < count && origins[at].rank < due) {
            uint32_t end = (uint32_t)wf_search(&due, origins, count, sizeof *origins, is_ranked_at_least);
            WF_TRY(merge_entries(m, at, end));
            at = end;
        }
        if (due == NONE_DUE) return WEFT_OK;
        WF_TRY(place_with_ancestors(m, tree->mark_numbers.items[wf_slot(tree->row_entities.items[due])], due));
    }
}

/* ---- Writing the entries ---- */

static bool reserve_entries(wf_heap *heap, wf_tree *tree, uint32_t count) {
    return wf_vec_reserve(heap, &tree->entities, count) && wf_vec_reserve(heap, &tree->parents, count) &&
           wf_vec_reserve(heap, &tree->values, count) && wf_vec_reserve(heap, &tree->parent_values, count) &&
           wf_vec_reserve(heap, &tree->inputs, count) && wf_vec_reserve(heap, &tree->origins, count);
}

#define MOVE_RUN(vec, run) \
    memmove((vec)->items + (run).to, (vec)->items + (run).from, (run).count * wf_vec_item_size(vec))

static void move_entries(const wf_tree *tree, wf_tree_run run) {
    MOVE_RUN(&tree->entities, run);
    MOVE_RUN(&tree->parents, run);
    MOVE_RUN(&tree->values, run);
    MOVE_RUN(&tree->parent_values, run);
    MOVE_RUN(&tree->inputs, run);
    MOVE_RUN(&tree->origins, run);
}

/* In this order no run lands on one that has yet to move. */
static void move_runs(const wf_tree *tree) {
    const wf_tree_run *runs = tree->runs.items;
    for (uint32_t i = 0; i < tree->runs.count; i++)
        if (runs[i].to < runs[i].from) move_entries(tree, runs[i]);
    for (uint32_t i = tree->runs.count; i-- > 0;)
        if (runs[i].to > runs[i].from) move_entries(tree, runs[i]);
}

static inline void write_entry(const wf_tree *tree, const wf_tree_mark *mark) {
    const wf_tree_table *table = &tree->tables.items[mark->table];
    const wf_tree_mark *parent = &tree->marks.items[mark->parent];
    uint32_t place = mark->place;
    tree->entities.items[place] = wf_entities(table->archetype)[mark->row];
    tree->parents.items[place] = parent->table ? wf_tree_target(table, mark->row) : WEFT_NONE;
    tree->values.items[place] = cell_of_mark(mark, table->values, tree->value);
    tree->inputs.items[place] = cell_of_mark(mark, table->inputs, tree->input);
    tree->origins.items[place].rank = mark->rank;
    take_from_parent(tree, place, parent);
}

weft_result wf_tree_place_marked(const wf_store *store, const weft_query *query) {
    wf_tree *tree = query->tree;
    tree_merge m = {store, query, tree, 0};
    tree->runs.count = 0;
    WF_TRY(decide_places(&m));
    if (!reserve_entries(query->heap, tree, m.count)) return wf_no_memory(store->env, tree->call);
    move_runs(tree);
    for (uint32_t i = 1; i < tree->marks.count; i++)
        if (tree->marks.items[i].is_match) write_entry(tree, &tree->marks.items[i]);
    tree->entities.count = m.count;
    return WEFT_OK;
}
