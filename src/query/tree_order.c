/* Placing the marked entities of a tree. Nothing under an unmarked entity has changed, so the unmarked entries keep
 * their ranks and their order. They are merged with the marked rows by rank, and then moved in runs. */
#include "query/tree.h"

#define NO_RANK UINT32_MAX

typedef struct tree_merge {
    const wf_store *store;
    const weft_query *query;
    wf_tree *tree;
    uint32_t count; /* of the new order so far */
} tree_merge;

/* A target that is not alive has been written through a pointer, or is being despawned. */
static inline weft_entity parent_in(const tree_merge *m, const weft_archetype *archetype, uint32_t row) {
    weft_entity target = wf_tree_target(m->tree, archetype, row);
    return wf_index_in_use(m->store, target) ? target : WEFT_NONE;
}

/* The entity whose value the children of a placed one are given. It may lack one. */
static inline weft_entity holder_for(const wf_tree *tree, weft_entity parent) {
    weft_entity holder = wf_map_get(&tree->holders, parent);
    return holder ? holder : parent;
}

/* ---- Deciding the places ---- */

static inline bool add_match_entry(tree_merge *m, uint32_t slot, uint32_t rank) {
    return wf_vec_push(m->query->heap, &m->tree->additions, (wf_tree_addition){slot, m->count++, rank});
}

static bool add_outsider(const tree_merge *m, uint32_t slot) {
    wf_tree *tree = m->tree;
    uint32_t row;
    const weft_archetype *archetype = wf_tree_find(m->store, slot, &row);
    if (!archetype) return true;
    if (!wf_tree_table_number(tree, archetype) && !wf_tree_add_table(m->query, archetype)) return false;
    wf_tree_outsider outsider = {wf_index_id(m->store, slot), wf_tree_target(tree, archetype, row),
                                 wf_tree_table_number(tree, archetype) - 1, row};
    if (!wf_vec_push(m->query->heap, &tree->outsiders, outsider)) return false;
    if (!tree->inherits || !outsider.target || wf_column_of(archetype, tree->value)) return true;
    return wf_map_add(m->query->heap, &tree->holders, outsider.entity, holder_for(tree, outsider.target));
}

/* Places an entity if it is waiting, after those of its ancestors that are. */
static weft_result place_with_ancestors(tree_merge *m, uint32_t slot, uint32_t rank) {
    wf_tree *tree = m->tree;
    uint8_t *marks = tree->marks.items;
    for (uint32_t row; marks[slot] & WF_TREE_WAITING;) {
        if (!wf_vec_push(m->query->heap, &tree->path, slot)) return wf_no_memory(m->store->env, tree->call);
        marks[slot] ^= WF_TREE_WAITING | WF_TREE_ON_PATH;
        const weft_archetype *archetype = wf_tree_find(m->store, slot, &row);
        slot = wf_slot(parent_in(m, archetype, row));
    }
    if (marks[slot] & WF_TREE_ON_PATH) {
        weft_entity e = wf_index_id(m->store, slot);
        return wf_fail(m->store->env, WEFT_ERROR_CONFLICT, e,
                       "%s: entity " WF_ID " is its own ancestor by %s; remove an edge of the cycle", tree->call, e,
                       tree->relationship->handle.name);
    }
    while (tree->path.count) {
        slot = tree->path.items[--tree->path.count];
        marks[slot] ^= WF_TREE_ON_PATH;
        if (!(marks[slot] & WF_TREE_MATCH ? add_match_entry(m, slot, rank) : add_outsider(m, slot)))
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
    return NO_RANK;
}

/* The end of the entries from `at` that come before `rank` and need nothing done. */
static uint32_t end_of_run(const wf_tree *tree, size_t at, uint32_t rank) {
    const uint8_t *marks = tree->marks.items;
    const weft_entity *entities = tree->entities.items, *parents = tree->parents.items;
    const wf_tree_origin *origins = tree->origins.items;
    for (size_t count = tree->entities.count; at < count && origins[at].rank < rank; at++)
        if (marks[wf_slot(entities[at])] || marks[wf_slot(parents[at])] & (WF_TREE_WAITING | WF_TREE_MOVED)) break;
    return (uint32_t)at;
}

/* Deals with an entry that ends a run, and steps past it unless it can begin the next. */
static weft_result review_entry(tree_merge *m, uint32_t *at) {
    const wf_tree *tree = m->tree;
    uint32_t slot = wf_slot(tree->entities.items[*at]), parent = wf_slot(tree->parents.items[*at]);
    wf_tree_origin origin = tree->origins.items[*at];
    if (!tree->marks.items[slot]) {
        WF_TRY(place_with_ancestors(m, parent, origin.rank));
        if (!(tree->marks.items[parent] & WF_TREE_MOVED)) return WEFT_OK;
        if (!add_match_entry(m, slot, origin.rank)) return wf_no_memory(m->store->env, tree->call);
    }
    if (origin.home) tree->tables.items[origin.home - 1].readers--;
    ++*at;
    return WEFT_OK;
}

static weft_result decide_places(tree_merge *m) {
    wf_tree *tree = m->tree;
    for (uint32_t at = 0, due = take_due(tree, 0);;) {
        wf_tree_run run = {at, m->count, end_of_run(tree, at, due) - at};
        if (run.count && run.from != run.to && !wf_vec_push(m->query->heap, &tree->runs, run))
            return wf_no_memory(m->store->env, tree->call);
        at += run.count, m->count += run.count;
        if (at < tree->entities.count && tree->origins.items[at].rank < due) {
            WF_TRY(review_entry(m, &at));
        } else if (due != NO_RANK) {
            WF_TRY(place_with_ancestors(m, wf_slot(tree->row_entities.items[due]), due));
            due = take_due(tree, due);
        } else {
            return WEFT_OK;
        }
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

static void write_entry(const tree_merge *m, wf_tree_addition added) {
    const wf_tree *tree = m->tree;
    uint32_t row;
    const weft_archetype *archetype = wf_index_at(m->store, added.slot, &row);
    weft_entity parent = parent_in(m, archetype, row);
    tree->entities.items[added.to] = wf_index_id(m->store, added.slot);
    tree->parents.items[added.to] = parent;
    tree->values.items[added.to] = wf_tree_cell(archetype, row, tree->value);
    tree->inputs.items[added.to] = wf_tree_cell(archetype, row, tree->input);
    archetype = wf_index_find(m->store, holder_for(tree, parent), &row);
    const void *above = tree->parent_values.items[added.to] = wf_tree_cell(archetype, row, tree->value);
    uint32_t home = above ? wf_tree_table_number(tree, archetype) : 0;
    tree->origins.items[added.to] = (wf_tree_origin){added.rank, home};
    if (home) tree->tables.items[home - 1].readers++;
}

weft_result wf_tree_place_marked(const wf_store *store, const weft_query *query) {
    wf_tree *tree = query->tree;
    tree_merge m = {store, query, tree, 0};
    tree->path.count = tree->runs.count = tree->additions.count = 0;
    if (tree->holders.count) wf_map_clear(&tree->holders);
    WF_TRY(decide_places(&m));
    if (!reserve_entries(query->heap, tree, m.count)) return wf_no_memory(store->env, tree->call);
    move_runs(tree);
    for (uint32_t i = 0; i < tree->additions.count; i++) write_entry(&m, tree->additions.items[i]);
    tree->entities.count = m.count;
    wf_tree_unmark(tree);
    return WEFT_OK;
}
