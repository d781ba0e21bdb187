/* Runs of calls that chance would seldom make: a tree that refers to itself, a world with one root, repeated spawns. */
#include "game.h"

static void set_parent(weft_entity child, weft_entity parent) {
    call c = {.kind = CALL_SET, .subject = child, .value_count = 1};
    c.values[0] = (value){.type = CHILD_OF, .given = true, .target = parent};
    make_call(&c);
}

static weft_entity choose_member(const id_list *tree) { return tree->items[pick((uint32_t)tree->count)]; }

static void aim_into_tree(value *v, const id_list *tree) {
    if (!v->given || one_in(3)) return;
    if (v->target) v->target = choose_member(tree);
    if (v->aim) v->aim = choose_member(tree);
    if (AIMS & ONLY(v->type)) v->number = (int64_t)choose_member(tree);
}

/* Gives the root, which is new. */
static weft_entity grow_tree(void) {
    enum { MOST_CALLS = 8 };
    id_list tree = {0};
    for (uint32_t calls = 1 + pick(MOST_CALLS); calls && !game.is_lost; calls--) {
        call c = {.kind = !tree.count || one_in(2) ? CALL_SPAWN : CALL_SET};
        choose_arguments(&c, WEFT_NONE);
        for (int i = 0; tree.count && i < c.value_count; i++) aim_into_tree(&c.values[i], &tree);
        if (tree.count && c.kind == CALL_SET)
            c.subject = choose_member(&tree);
        else if (tree.count)
            c.values[c.value_count++] = (value){.type = CHILD_OF, .given = true, .target = choose_member(&tree)};
        make_call(&c);
        if (c.made) APPEND(tree, c.made);
    }
    weft_entity root = tree.count ? tree.items[0] : WEFT_NONE;
    free(tree.items);
    return root;
}

static void gather_under_one_root(void) {
    weft_entity root = WEFT_NONE;
    EACH_ALIVE(e) {
        if (game.is_lost || next_edge(e, CHILD_OF, WEFT_NONE)) continue;
        if (root)
            set_parent(e->id, root);
        else
            root = e->id;
    }
}

void prepare_tree(call *c) {
    if (!is_staging() && one_in(2)) c->subject = grow_tree();
    if (!game.is_lost) compare_index(CHILD_OF); /* The reference has to know the order of siblings. */
}

bool prepare_save(void) {
    enum { MOST_ENTITIES = 64 };
    if (is_staging() || now.used > MOST_ENTITIES || one_in(4)) return false;
    if (one_in(2)) make_call(&(call){.kind = CALL_CLEAR});
    if (!game.is_lost) grow_tree();
    gather_under_one_root();
    return !game.is_lost;
}

static weft_entity spawn_again(const call *first) {
    call c = *first;
    if (!game.is_lost) make_call(&c);
    return c.made;
}

static void despawn(weft_entity e) {
    if (!game.is_lost) make_call(&(call){.kind = CALL_DESPAWN, .subject = e});
}

static void spawn_as_target_dies(const call *first) {
    const value *v = first->values, *end = v + first->value_count;
    while (v < end && !v->target) v++;
    if (v == end || !may_lose_targets(first) || game.is_lost) return;
    make_call(&(call){.kind = CALL_DEFER});
    despawn(v->target);
    spawn_again(first);
    if (!game.is_lost) make_call(&(call){.kind = CALL_COMMIT});
}

/* Weft remembers where a spawn went, and repeats that while it holds. Some runs end in a spawn for which it does not.
 */
void play_prefab_spawns(const call *first) {
    enum { MOST_SPAWNS = 4, LOSE_TARGET = 1, LOSE_ARCHETYPES, ENDINGS = 6 };
    uint64_t started = ref.time;
    uint32_t count = 1 + pick(MOST_SPAWNS), ending = is_staging() ? 0 : pick(ENDINGS);
    weft_entity roots[MOST_SPAWNS];
    for (uint32_t i = 0; i < count; i++) roots[i] = spawn_again(first);
    if (ending == LOSE_TARGET) spawn_as_target_dies(first);
    if (ending == LOSE_ARCHETYPES) {
        for (uint32_t i = 0; i < count; i++) despawn(roots[i]);
        if (!game.is_lost) make_call(&(call){.kind = CALL_COMPACT});
        spawn_again(first);
    }
    EACH_ALIVE(e) {
        if (!game.is_lost && e->moved > started) compare_entity(e->id);
    }
}
