/* Spawning a document's entities into a running world: every value is made first, with its references rewritten to the
 * IDs that the entities are about to get, and then they are spawned as one group. */
#include "snapshot/instantiate.h"

#include "snapshot/outgoing.h"
#include "world/spawn.h"

#define NO_BIRTH UINT32_MAX

typedef struct instancer {
    weft_world *world;
    const wf_loader *loader;
    wf_outgoing outgoing;
    weft_entity parent;
    const wf_type *child_of;
    uint32_t *table_starts; /* the first birth of each table */
    weft_entity *ids;       /* by birth */
    wf_birth *births;
    uint32_t current;
    /* The document's edges by their number less one, then each birth's edge to `parent`. Unused ones have NO_BIRTH. */
    wf_edge_place *edges;
    WF_VEC(weft_value) values; /* of one birth after another */
    WF_VEC(bool) enabled;
    wf_arena arena;
} instancer;

static bool rewrite_reference(void *element, void *ctx) {
    const instancer *in = ctx;
    uint32_t found = wf_roster_find(&in->outgoing.roster, wf_target_of(element));
    weft_entity e = WEFT_NONE;
    if (found != WF_NOT_SAVED) {
        const wf_member *member = &in->outgoing.roster.members[found];
        e = in->ids[in->table_starts[member->table] + member->row];
    }
    memcpy(element, &e, sizeof e);
    return true;
}

/* Gives the current birth a value from a column, or without one the type's defaults. */
static void *add_birth_value(instancer *in, const wf_type *type, const weft_document_column *column, uint32_t row,
                             weft_entity saved_id, bool on) {
    wf_heap *heap = in->world->store.env.heap;
    void *value = wf_arena_take(heap, &in->arena, WF_MAX(type->handle.size, 1), type->handle.align);
    if (!value || !wf_vec_room(heap, &in->values) || !wf_vec_room(heap, &in->enabled)) {
        wf_codec_out_of_memory(in->loader->codec);
        return NULL;
    }
    if (column ? !wf_unpack(in->loader, column, row, 1, &saved_id, value)
               : !wf_unpack_defaults(in->loader, type, 1, value))
        return NULL;
    if (column) wf_values_visit(type, WEFT_SCALAR_ENTITY, value, 1, rewrite_reference, in);
    wf_vec_put(&in->values, (weft_value){&type->handle, value});
    wf_vec_put(&in->enabled, on);
    in->births[in->current].count++;
    return value;
}

static bool add_if_absent(instancer *in, const wf_type *type) {
    for (uint32_t i = in->values.count - in->births[in->current].count; i < in->values.count; i++)
        if (in->values.items[i].type == &type->handle) return true;
    return add_birth_value(in, type, NULL, 0, WEFT_NONE, !type->info.starts_off) != NULL;
}

static bool add_new_needs(instancer *in, const weft_document_column *column) {
    const wf_migration *migration = &in->loader->migrations[column->type];
    for (uint32_t i = 0; i < migration->new_need_count; i++)
        if (!add_if_absent(in, migration->new_needs[i])) return false;
    return true;
}

static bool add_birth_components(instancer *in, const weft_document_table *table, uint32_t row) {
    const wf_saved_edge *edges = in->outgoing.edges;
    const weft_document_column *end = table->columns + table->column_count;
    for (const weft_document_column *column = table->columns; column != end; column++) {
        const wf_type *type = in->loader->migrations[column->type].type;
        bool on = !column->enabled || wf_saved_bit(column->enabled, row);
        if (type && !add_birth_value(in, type, column, row, table->entities[row], on)) return false;
    }
    for (const weft_document_column *column = table->columns; column != end; column++)
        if (!add_new_needs(in, column)) return false;
    for (uint32_t at = wf_outgoing_first(&in->outgoing, table->entities[row]); at; at = edges[at].next)
        if (!add_new_needs(in, edges[at].column)) return false;
    return !in->world->spawn_tag || add_if_absent(in, in->world->spawn_tag);
}

static bool add_birth_edges(instancer *in, weft_entity saved_id) {
    const wf_birth *birth = &in->births[in->current];
    bool is_root = true;
    for (uint32_t at = wf_outgoing_first(&in->outgoing, saved_id); at; at = in->outgoing.edges[at].next) {
        const wf_saved_edge *edge = &in->outgoing.edges[at];
        const wf_type *type = wf_outgoing_type(in->loader, edge);
        if (type == in->child_of && in->parent && !wf_outgoing_target(in->loader, edge)) continue;
        is_root &= type != in->child_of;
        in->edges[at - 1] = (wf_edge_place){in->current, birth->count};
        if (!add_birth_value(in, type, edge->column, edge->index, saved_id, true)) return false;
    }
    if (!is_root || !in->parent) return true;
    in->edges[in->outgoing.count + in->current] = (wf_edge_place){in->current, birth->count};
    weft_child_of *edge = add_birth_value(in, in->child_of, NULL, 0, WEFT_NONE, true);
    if (edge) edge->target = in->parent;
    return edge != NULL;
}

static bool make_births(instancer *in) {
    const weft_document *document = in->loader->document;
    for (uint32_t t = 0; t < document->table_count; t++) {
        const weft_document_table *table = &document->tables[t];
        for (uint32_t row = 0; row < table->count; row++, in->current++)
            if (!add_birth_components(in, table, row) || !add_birth_edges(in, table->entities[row])) return false;
    }
    return true;
}

static bool plan_births(instancer *in) {
    const weft_document *document = in->loader->document;
    wf_codec *codec = in->loader->codec;
    wf_store *store = &in->world->store;
    uint32_t count = in->outgoing.roster.count;
    if (!wf_codec_step(codec, wf_index_reserve(store, codec->call, count))) return false;
    size_t places = (size_t)in->outgoing.count + count;
    in->table_starts = wf_codec_alloc(codec, document->table_count + 1, sizeof *in->table_starts);
    in->ids = wf_codec_take(codec, count, sizeof *in->ids);
    in->edges = wf_codec_take(codec, places, sizeof *in->edges);
    in->births = wf_codec_alloc(codec, count, sizeof *in->births);
    if (!in->table_starts || !in->ids || !in->edges || !in->births) return false;
    for (uint32_t t = 0; t < document->table_count; t++)
        in->table_starts[t + 1] = in->table_starts[t] + document->tables[t].count;
    for (uint32_t i = 0; i < count; i++) in->births[i].entity = in->ids[i] = wf_index_peek(store, i);
    for (size_t i = 0; i < places; i++) in->edges[i].birth = NO_BIRTH;
    return true;
}

static void spawn_births(instancer *in) {
    wf_codec *codec = in->loader->codec;
    wf_group group = {in->births, in->outgoing.roster.count, .exact = true, .edges = in->edges};
    for (uint32_t i = 0; i < in->outgoing.count + group.count; i++)
        if (in->edges[i].birth != NO_BIRTH) in->edges[group.edge_count++] = in->edges[i];
    wf_scope scope = wf_scope_open(in->world);
    wf_codec_step(codec, wf_spawn_group(in->world, codec->call, &group));
    /* What callbacks staged has its own errors. */
    (void)wf_scope_close(in->world, scope);
}

const weft_entity *wf_instantiate(weft_world *w, const wf_loader *loader, weft_entity parent) {
    wf_store *store = &w->store;
    instancer in = {w, loader, .parent = parent, .child_of = wf_types_find(&store->types, WEFT_TYPE(weft_child_of))};
    if (!wf_outgoing_build(loader, &in.outgoing) || !plan_births(&in)) return NULL;
    uint32_t count = in.outgoing.roster.count;
    bool made = make_births(&in);
    /* The lists have stopped moving. */
    for (uint32_t i = 0, first = 0; in.values.count && i < count; first += in.births[i++].count) {
        in.births[i].values = in.values.items + first;
        in.births[i].enabled = in.enabled.items + first;
    }
    if (made && count) spawn_births(&in);
    for (const wf_birth *birth = in.births; birth != in.births + count; birth++)
        for (uint32_t i = 0; i < birth->count; i++)
            wf_values_drop(&store->env, wf_types_find(&store->types, birth->values[i].type),
                           (void *)(uintptr_t)birth->values[i].data, 1);
    wf_vec_free(store->env.heap, &in.values);
    wf_vec_free(store->env.heap, &in.enabled);
    wf_arena_free(store->env.heap, &in.arena);
    return loader->codec->result ? NULL : in.ids;
}
