/* The life of a query's parent-first order, and whether a walk of it has anything new to see. */
#include "query/tree.h"

#include "query/walk.h"

void wf_tree_free(weft_query *query) {
    wf_tree *tree = query->tree;
    if (!tree) return;
    wf_heap *heap = query->heap;
    wf_vec_free(heap, &tree->entities);
    wf_vec_free(heap, &tree->parents);
    wf_vec_free(heap, &tree->values);
    wf_vec_free(heap, &tree->parent_values);
    wf_vec_free(heap, &tree->inputs);
    wf_vec_free(heap, &tree->origins);
    wf_vec_free(heap, &tree->tables);
    wf_map_free(heap, &tree->table_numbers);
    wf_vec_free(heap, &tree->row_entities);
    wf_vec_free(heap, &tree->row_targets);
    wf_vec_free(heap, &tree->outsiders);
    wf_vec_free(heap, &tree->marks);
    wf_vec_free(heap, &tree->mark_numbers);
    wf_vec_free(heap, &tree->due);
    wf_vec_free(heap, &tree->listed);
    wf_vec_free(heap, &tree->runs);
    wf_delete(heap, tree);
    query->tree = NULL;
}

void wf_tree_forget(weft_query *query, const weft_archetype *archetype) {
    wf_tree *tree = query->tree;
    uint32_t number = wf_tree_table_number(tree, archetype);
    if (!number) return;
    wf_map_remove(&tree->table_numbers, wf_from_pointer(archetype), number);
    wf_tree_table *table = &tree->tables.items[number];
    table->archetype = archetype->store->nowhere;
    table->edges = NULL;
    table->values = table->inputs = NULL;
    table->stale = archetype->stamp > tree->stamp;
}

static bool values_changed(const weft_query *query) {
    const wf_tree *tree = query->tree;
    if (!query->terms.changed) return true;
    for (uint32_t i = 1; i < tree->tables.count; i++) {
        const wf_tree_table *table = &tree->tables.items[i];
        if (table->readers && wf_type_stamp(table->archetype, tree->value) > query->last_run) return true;
        if (table->count && wf_query_changes(query, table->archetype)) return true;
    }
    return false;
}

/* Sets `changed` if any entity had to be placed. */
static weft_result mend_tree(wf_store *store, const weft_query *query, bool anew, bool *changed) {
    wf_tree *tree = query->tree;
    tree->stamp = 0; /* so that what an error leaves half done is built anew */
    if ((anew && !wf_tree_reset(query)) || !wf_tree_mark_changes(store, query))
        return wf_no_memory(store->env, tree->call);
    if (tree->marks.count == 1) return WEFT_OK;
    *changed = true;
    WF_TRY(wf_tree_place_marked(store, query));
    wf_tree_unmark(tree);
    return WEFT_OK;
}

weft_result wf_tree_refresh(wf_store *store, weft_query *query, bool *changed) {
    wf_tree *tree = query->tree;
    bool is_cluttered;
    wf_tree_state state = wf_tree_survey(store, query, &is_cluttered);
    *changed = state == WF_TREE_UNFIT || store->floor_stamp > tree->stamp;
    tree->lacks_a_parent = false;
    if (state != WF_TREE_CURRENT) WF_TRY(mend_tree(store, query, state == WF_TREE_UNFIT, changed));
    /* Every walk passes the tables. Building anew to have fewer changes nothing that it sees. */
    if (is_cluttered) WF_TRY(mend_tree(store, query, true, &(bool){false}));
    tree->stamp = tree->lacks_a_parent ? 0 : wf_store_tick(store);
    *changed = *changed || values_changed(query);
    return WEFT_OK;
}
