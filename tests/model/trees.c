/* The parent-first walk, whose cached order and pointers must follow every change of the world. */
#include "game.h"

typedef struct tree_walk {
    const filter *filter;
    int relationship, value;
    uint32_t rows;
} tree_walk;

static const void *cell_of(weft_entity e, int type) { return weft_get_raw(game.w, e, handles[type]); }

static weft_entity parent_of(const entity *e, int relationship) {
    const edge *up = next_edge(e, relationship, WEFT_NONE);
    return up ? up->target : WEFT_NONE;
}

static void check_tree(const weft_tree *tree, void *ctx) {
    static bool visited[MAX_POPULATION + 1];
    tree_walk *walk = ctx;
    memset(visited, 0, now.slot_count * sizeof *visited);
    for (uint32_t i = 0; i < tree->count; i++, walk->rows++) {
        weft_entity id = tree->entities[i];
        const entity *e = find_alive(id);
        REQUIRE(e && matches(walk->filter, e) && !visited[slot_of(id)], ID " is not due in the tree", ID_PARTS(id));
        const entity *parent = find(parent_of(e, walk->relationship));
        REQUIRE(tree->parents[i] == parent_of(e, walk->relationship), ID " has the wrong parent", ID_PARTS(id));
        REQUIRE(!parent || !matches(walk->filter, parent) || visited[slot_of(parent->id)],
                ID " comes before its parent", ID_PARTS(id));
        REQUIRE(tree->values[i] == cell_of(id, walk->value) && tree->inputs[i] == cell_of(id, LAMP) &&
                    tree->parent_values[i] == cell_of(tree->parents[i], walk->value),
                "the tree has a stale pointer for " ID, ID_PARTS(id));
        visited[slot_of(id)] = true;
        trace_digest(id);
    }
}

void check_parent_first(int index) {
    const filter *f = &ref.queries[index];
    type_set writable = (f->include | f->present | f->disabled) & WRITABLE & ~SPARSE;
    if (!writable || f->changed) return;
    tree_walk walk = {f, CHILD_OF, first_type(writable), 0};
    EACH_TYPE(type, game.palette & RELATIONSHIPS) {
        if (roles[type].cascade_delete) walk.relationship = type;
    }
    weft_tree_desc desc = {handles[walk.relationship], handles[walk.value], handles[LAMP], check_tree, &walk};
    REQUIRE_OK(weft_query_parent_first(game.watchers[index].query, &desc));
    EACH_ALIVE(e) {
        if (matches_archetype(f, e)) touch_column(e->has, walk.value);
        walk.rows -= matches(f, e);
    }
    REQUIRE(!walk.rows, "the tree of query #%d leaves out an entity", index);
}
