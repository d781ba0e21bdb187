/* The prefab cache: learning from a spawn, and repeating it. */
#include "mutate/prefab_cache.h"

#include "store/edges.h"
#include "store/sets.h"

enum { FORBID_CACHED_PART = WF_FORBID_CACHED_SPAWN | WF_DROPS };

static bool is_part(const wf_prefab_cache *cache, weft_entity e) { return e - WF_FIRST_PART < cache->part_count; }

/* ---- Learning ---- */

typedef struct reference_count {
    const wf_prefab_cache *cache;
    uint32_t count;
} reference_count;

static bool count_reference(void *element, void *ctx) {
    reference_count *references = ctx;
    references->count += is_part(references->cache, wf_target_of(element));
    return true;
}

static wf_part_step step_of(const wf_prefab_cache *cache, const wf_spawn_row *part, uint32_t index) {
    wf_part_step step = {wf_spawn_row_type(part, index), part->values[index].data, .on = part->enabled[index]};
    reference_count references = {cache, 0};
    wf_values_visit(step.type, WEFT_SCALAR_ENTITY, (void *)(uintptr_t)step.data, 1, count_reference, &references);
    step.refers = references.count > (wf_is_relationship(step.type) ? 1u : 0u);
    step.is_plain = !references.count && !(step.type->traits & (WF_KEPT | WF_HAS_BITS));
    return step;
}

/* An edge to the outside may have to be left out. */
static bool can_be_cached(const wf_prefab_cache *cache, const wf_spawn_row *part, uint32_t index) {
    const wf_type *type = wf_spawn_row_type(part, index);
    return !wf_is_relationship(type) ||
           (type->traits & WF_ONE_EDGE && is_part(cache, wf_spawn_row_target(part, index)));
}

bool wf_prefab_cache_init(wf_prefab_cache *cache, wf_copier *parts) {
    cache->part_count = parts->group.count;
    wf_cached_part *cached = wf_arena_take(parts->heap, &parts->arena, cache->part_count * sizeof *cached, WF_ALIGN);
    wf_part_step *step = cache->steps =
        wf_arena_take(parts->heap, &parts->arena, wf_bytes(parts->values.count, sizeof *step), WF_ALIGN);
    if (!cached || !step) return false;
    for (uint32_t p = 0; p < cache->part_count; p++) {
        const wf_spawn_row *part = &parts->group.rows[p];
        for (uint32_t i = 0; i < part->count; i++, step++) {
            if (!can_be_cached(cache, part, i)) return true;
            *step = step_of(cache, part, i);
            cache->edge_count += wf_is_relationship(step->type);
            cache->has_kept |= (step->type->traits & (WF_SPARSE | WF_BUFFER)) != 0;
        }
        cached[p].end = step;
    }
    cache->parts = cached;
    return true;
}

static bool learn_given(wf_prefab_cache *cache, const wf_command *command) {
    if (command->count > WF_MOST_CACHED_GIVEN) return false;
    cache->given_count = command->count;
    cache->given_have_needs = cache->given_have_ids = false;
    cache->state_tag = wf_given_state_tag(command);
    for (uint32_t i = 0; i < command->count; i++) {
        const wf_type *type = wf_type_of(cache->given[i] = command->values[i].type);
        if (type->traits & (type->traits & WF_ONE_EDGE ? WF_SPARSE_NEEDS : WF_KEPT | WF_SPARSE_NEEDS)) return false;
        cache->given_have_needs |= type->needs.count != 0;
        for (uint32_t j = wf_is_relationship(type); j < type->info.field_count; j++)
            cache->given_have_ids |= type->info.fields[j].scalar == WEFT_SCALAR_ENTITY;
    }
    return true;
}

void wf_prefab_cache_learn(const wf_store *store, wf_prefab_cache *cache, const wf_command *command,
                           const wf_spawn_row *rows) {
    cache->is_learnt = false;
    if (!cache->parts || !learn_given(cache, command)) return;
    /* A given edge whose target had died was left out, and its column with it. */
    for (uint32_t i = 0; i < command->count; i++)
        if (!rows->archetype || !wf_column_of(rows->archetype, wf_type_of(cache->given[i]))) return;
    wf_part_step *step = cache->steps;
    for (uint32_t p = 0; p < cache->part_count; p++) {
        cache->parts[p].archetype = rows[p].archetype;
        if (!rows[p].archetype) return;
        for (; step != cache->parts[p].end; step++) {
            if (step->type->traits & FORBID_CACHED_PART) return;
            step->column = wf_column_of(rows[p].archetype, step->type);
        }
    }
    cache->spawns_forgotten = store->spawns_forgotten;
    cache->indices_given_up = store->indices_given_up;
    cache->is_learnt = true;
}

/* ---- Spawning ---- */

static bool takes_given(const weft_world *w, const wf_prefab_cache *cache, const wf_command *command) {
    if (command->count != cache->given_count || wf_given_state_tag(command) != cache->state_tag) return false;
    for (uint32_t i = 0; i < command->count; i++) {
        const weft_value *value = &command->values[i];
        if (value->type != cache->given[i]) return false;
        if (wf_type_of(value->type)->traits & WF_ONE_EDGE && !wf_in_use(w, wf_target_of(value->data))) return false;
    }
    return true;
}

/* Several parts may share an archetype, so they are counted in as pending rows, and out again. */
static bool has_rows_for_parts(const wf_prefab_cache *cache) {
    bool fit = true;
    for (uint32_t p = 0; p < cache->part_count; p++) {
        const weft_archetype *archetype = cache->parts[p].archetype;
        fit &= archetype->count + archetype->info->pending++ < archetype->capacity &&
               !(archetype->traits & FORBID_CACHED_PART);
    }
    for (uint32_t p = 0; p < cache->part_count; p++) cache->parts[p].archetype->info->pending--;
    return fit;
}

bool wf_prefab_cache_serves(const weft_world *w, const wf_prefab_cache *cache, const wf_command *command) {
    const wf_store *store = w->store;
    return cache->is_learnt && cache->spawns_forgotten == store->spawns_forgotten &&
           cache->indices_given_up == store->indices_given_up && !w->observers->spawns &&
           !w->mutations->placeholder_stages.count && !wf_is_linked(&store->links, wf_slot(command->entity)) &&
           takes_given(w, cache, command) && has_rows_for_parts(cache);
}

static weft_result make_room_for_kept(wf_store *store, const wf_prefab_cache *cache, const char *call) {
    wf_plan plan = {.call = call};
    const wf_part_step *step = cache->steps;
    for (const wf_cached_part *part = cache->parts; part != cache->parts + cache->part_count; part++)
        for (; step != part->end; step++)
            if (!wf_is_relationship(step->type))
                WF_TRY(wf_value_admit(store, &plan, step->type, part->entity, step->data));
    while (step-- != cache->steps)
        if (!wf_is_relationship(step->type) && !wf_values_make_room(store, &plan, step->type))
            return wf_no_memory(store->env, call);
    return WEFT_OK;
}

/* Chooses the IDs, and makes room for all but the rows. */
static weft_result plan_parts(weft_world *w, wf_prefab_cache *cache, const wf_command *command) {
    wf_store *store = w->store;
    const char *call = command->op->call;
    uint32_t given = command->entity != WEFT_NONE, fresh = cache->part_count - given;
    WF_TRY(wf_index_reserve(store, call, fresh));
    cache->parts->entity = command->entity;
    for (uint32_t i = 0; i < fresh; i++) cache->parts[given + i].entity = wf_index_peek(store, i);
    uint32_t slots = w->head.slot_count + fresh - WF_MIN(fresh, store->index.free.count);
    bool has_edges = cache->edge_count || cache->parts->archetype->traits & WF_ONE_EDGE;
    if (!wf_taken_ids_reserve(w, fresh) ||
        (has_edges && !wf_links_reserve(w->env.heap, &store->links, cache->edge_count + command->count, slots)))
        return wf_no_memory(&w->env, call);
    return cache->has_kept ? make_room_for_kept(store, cache, call) : WEFT_OK;
}

static bool follow_part(void *element, void *ctx) {
    const wf_prefab_cache *cache = ctx;
    weft_entity e = wf_target_of(element);
    if (is_part(cache, e)) memcpy(element, &cache->parts[e - WF_FIRST_PART].entity, sizeof e);
    return true;
}

static void write_step(wf_store *store, wf_prefab_cache *cache, const wf_cached_part *part, const wf_part_step *step) {
    const wf_type *type = step->type;
    uint32_t row = part->row;
    const weft_column_ *column = step->column;
    if (type->traits & (WF_SPARSE | WF_BUFFER)) {
        wf_rows_write(store, part->archetype, row, 1, type, step->data, type->value_size, true);
        column = wf_column_holding(part->archetype, type, &row);
    } else {
        wf_copy(wf_cell(column, row), step->data, column->size);
    }
    if (column->bits) weft_put_bit_(column->bits, row, step->on);
    if (step->refers)
        wf_values_visit(type, WEFT_SCALAR_ENTITY, wf_cell(column, row), 1, follow_part, cache);
    else if (type->traits & WF_ONE_EDGE)
        follow_part(wf_cell(column, row), cache);
}

/* What the root has for the sake of a given value starts as it does in any spawn. */
static void start_root(const wf_prefab_cache *cache, const weft_archetype *archetype) {
    if (archetype->traits & WF_HAS_BITS) wf_rows_start_bits(archetype, archetype->count, 1);
    if (!cache->given_have_needs) return;
    WF_EACH_FILLED_COLUMN(column, archetype)
        wf_copy(wf_cell(column, archetype->count), column->type->default_value, column->size);
}

static void insert_parts(weft_world *w, wf_prefab_cache *cache, bool is_staged) {
    wf_store *store = w->store;
    const wf_part_step *step = cache->steps;
    start_root(cache, cache->parts->archetype);
    for (wf_cached_part *part = cache->parts; part != cache->parts + cache->part_count; part++) {
        if (!is_staged || part != cache->parts) {
            wf_index_take(store);
            if (wf_spawns_newborns(w)) wf_newborns_add(w, part->entity);
        }
        size_t row = part->row = part->archetype->count;
        wf_row_insert(store, part->archetype, part->entity);
        for (; step != part->end; step++) {
            if (WEFT_LIKELY_(step->is_plain))
                wf_copy(wf_cell(step->column, row), step->data, step->column->size);
            else
                write_step(store, cache, part, step);
        }
    }
}

static void link_parts(wf_store *store, const wf_prefab_cache *cache) {
    for (const wf_cached_part *part = cache->parts; part != cache->parts + cache->part_count; part++) {
        if (!(part->archetype->traits & WF_ONE_EDGE)) continue;
        WF_EACH_FILLED_COLUMN(column, part->archetype)
            if (column->type->traits & WF_ONE_EDGE)
                wf_edge_link(store, column->type, part->entity, wf_target_of(wf_cell(column, part->row)));
    }
}

weft_result wf_prefab_cache_spawn(weft_world *w, wf_prefab_cache *cache, wf_command *command) {
    WF_TRY(plan_parts(w, cache, command));
    insert_parts(w, cache, command->entity != WEFT_NONE);
    const wf_cached_part *root = cache->parts;
    for (const weft_value *value = command->values; value != command->values + command->count; value++) {
        const weft_column_ *column = wf_column_of(root->archetype, wf_type_of(value->type));
        wf_copy(wf_cell(column, root->row), value->data, column->size);
        if (cache->given_have_ids)
            wf_values_visit(column->type, WEFT_SCALAR_ENTITY, wf_cell(column, root->row), 1, follow_part, cache);
    }
    link_parts(w->store, cache);
    command->entity = root->entity;
    command->count = 0;
    return WEFT_OK;
}
