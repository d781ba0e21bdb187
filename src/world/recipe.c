/* Recipes: the shortcut for a spawn that involves no hook. Each remembers, for one list of types in one order, the
 * archetype and the column of each value. */
#include "world/despawn.h"
#include "world/spawn.h"

enum { MOST_RECIPES = 1 << 16, NO_EDGE = UINT16_MAX };

typedef struct wf_recipe {
    weft_archetype *archetype;
    uint16_t given; /* the first steps, which take values; the others take defaults */
    uint16_t edge;  /* the step of its one sparse, exclusive edge */
    struct recipe_step {
        uint64_t key;
        weft_column_ *column;
    } steps[];
} wf_recipe;

static size_t recipe_size(const weft_archetype *archetype) {
    return sizeof(wf_recipe) + (archetype->column_count - 1u) * sizeof(struct recipe_step);
}

static uint64_t key_in(const weft_value *value) { return value->type ? WEFT_LOAD_(value->type->private_key) : 0; }

/* The state's tag counts as one more value. */
WEFT_FAST_ bool recipe_fits(const wf_recipe *recipe, const weft_value *values, size_t count, const wf_type *tag) {
    if (recipe->given != count + (tag != NULL)) return false;
    for (size_t i = 0; i < count; i++)
        if (recipe->steps[i].key != key_in(&values[i])) return false;
    return !tag || recipe->steps[count].key == tag->handle.private_key;
}

static uint64_t recipe_hash(const weft_value *values, size_t count, const wf_type *tag) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) hash = hash * 33 + key_in(&values[i]);
    return tag ? hash * 33 + tag->handle.private_key : hash;
}

static const wf_recipe *find_recipe(weft_world *w, const weft_value *values, size_t count, const wf_type *tag) {
    const wf_recipe *recipe = wf_to_pointer(wf_map_get(&w->recipes, recipe_hash(values, count, tag)));
    return recipe && recipe_fits(recipe, values, count, tag) ? w->last_recipe = recipe : NULL;
}

static bool can_link(wf_store *store, const wf_recipe *recipe, const weft_value *values, weft_entity e) {
    const void *edge = values[recipe->edge].data;
    return edge && wf_index_in_use(store, wf_target_of(edge)) && !wf_is_linked(&store->links, wf_slot(e)) &&
           wf_links_reserve(store->env.heap, &store->links, 1, store->head.slots + 1);
}

static void finish_row(wf_store *store, const wf_recipe *recipe, const weft_value *values, size_t count, uint32_t row) {
    const weft_archetype *archetype = recipe->archetype;
    for (size_t i = 0; i + 1 < archetype->column_count; i++) {
        const weft_column_ *column = recipe->steps[i].column;
        if (i >= count) wf_copy(wf_cell(column, row), column->type->info.defaults, column->size);
        if (column->bits) weft_put_bit_(column->bits, row, !column->type->info.starts_off);
    }
    if (recipe->edge != NO_EDGE)
        wf_edge_link(store, recipe->steps[recipe->edge].column->type, wf_entities(archetype)[row],
                     wf_target_of(values[recipe->edge].data));
}

/* With WEFT_NONE it takes an ID, for which there is room. */
WEFT_FAST_ weft_entity follow_recipe(weft_world *w, weft_entity e, const weft_value *values, size_t count,
                                     const wf_type *tag) {
    wf_store *store = &w->store;
    const wf_recipe *recipe = w->last_recipe;
    if (!WEFT_LIKELY_(recipe && recipe_fits(recipe, values, count, tag))) recipe = find_recipe(w, values, count, tag);
    if (!WEFT_LIKELY_(recipe)) return WEFT_NONE;
    weft_archetype *archetype = recipe->archetype;
    uint32_t row = archetype->count;
    unsigned flags = archetype->flags;
    if (!WEFT_LIKELY_(row < archetype->capacity && !(flags & WF_WATCHED))) return WEFT_NONE;
    if (flags & WF_HAS_EDGES && !can_link(store, recipe, values, e)) return WEFT_NONE;

    if (!e) e = wf_index_take(store);
    archetype->count = row + 1;
    archetype->stamp = store->head.tick;
    wf_entities(archetype)[row] = e;
    wf_index_place(store, e, archetype, row);
    bool complete = count + 1 == archetype->column_count && !(flags & (WF_HAS_BITS | WF_HAS_EDGES));
    for (size_t i = 0; i < count; i++) {
        const weft_column_ *column = recipe->steps[i].column;
        wf_copy(wf_cell(column, row), WEFT_LIKELY_(values[i].data) ? values[i].data : column->type->info.defaults,
                column->size);
    }
    if (!complete) finish_row(store, recipe, values, count, row);
    return e;
}

bool wf_recipe_place(weft_world *w, weft_entity e, const weft_value *values, size_t count) {
    return follow_recipe(w, e, values, count, NULL) != WEFT_NONE;
}

WEFT_FAST_ weft_entity spawn_new(weft_world *w, wf_op op, const weft_value *values, size_t count) {
    if (WEFT_LIKELY_(w && (values || !count) && !w->store.head.gate && !w->observers.spawns &&
                     wf_index_has_room(&w->store))) {
        weft_entity e = follow_recipe(w, WEFT_NONE, values, count, w->spawn_tag);
        if (WEFT_LIKELY_(e)) return e;
    }
    weft_entity e = WEFT_NONE;
    wf_spawn(w, op, &e, values, count);
    return e;
}

weft_entity wf_spawn_new(weft_world *w, wf_op op, const weft_value *values, size_t count) {
    return spawn_new(w, op, values, count);
}

weft_entity weft_spawn_raw(weft_world *w, const weft_value *values, size_t count) {
    return spawn_new(w, WF_OP_SPAWN, values, count);
}

static bool is_plain(const weft_archetype *archetype, const weft_value *values, uint32_t count, uint16_t *edge) {
    wf_column_set seen = {{0}};
    *edge = NO_EDGE;
    for (uint32_t i = 0; i < count; i++) {
        const wf_type *type = wf_type_of(values[i].type);
        const weft_column_ *column = wf_column_of(archetype, type);
        if (wf_has_hooks(type) || weft_bit_(seen.words, (uint32_t)(column - weft_columns_(archetype)))) return false;
        wf_column_set_add(&seen, archetype, column);
        if (!wf_is_relationship(type)) continue;
        if (*edge != NO_EDGE || !type->info.sparse || !type->info.exclusive) return false;
        *edge = (uint16_t)i;
    }
    WF_EACH_COLUMN(column, archetype)
        if (column->type->hooks.copy) return false;
    return true;
}

/* A recipe is only a shortcut, so having no memory for one is no error. */
void wf_recipe_learn(weft_world *w, const weft_value *values, uint32_t count, weft_archetype *archetype) {
    uint16_t edge;
    uint64_t hash = recipe_hash(values, count, NULL);
    if (wf_map_get(&w->recipes, hash) || !is_plain(archetype, values, count, &edge)) return;
    if (w->recipes.count == MOST_RECIPES) wf_recipes_free(w);
    if (!wf_map_reserve(w->store.env.heap, &w->recipes, (size_t)w->recipes.count + 1)) return;
    wf_recipe *recipe = wf_alloc(w->store.env.heap, recipe_size(archetype), WF_ALIGN);
    if (!recipe) return;
    recipe->archetype = archetype;
    recipe->given = (uint16_t)count;
    recipe->edge = edge;
    uint32_t rest = count;
    WF_EACH_COLUMN(column, archetype) {
        uint32_t step = 0;
        while (step < count && values[step].type != &column->type->handle) step++;
        recipe->steps[step < count ? step : rest++] = (struct recipe_step){column->key, column};
    }
    wf_map_put(&w->recipes, hash, wf_from_pointer(recipe));
}

void wf_recipes_free(weft_world *w) {
    for (uint32_t i = 0; i < w->recipes.capacity; i++) {
        wf_recipe *recipe = wf_to_pointer(w->recipes.entries[i].value);
        if (recipe) wf_free(w->store.env.heap, recipe, recipe_size(recipe->archetype), WF_ALIGN);
    }
    wf_map_free(w->store.env.heap, &w->recipes);
    w->last_recipe = NULL;
}
