/* Building an image from a document. A saved table knows only components, so its rows are cut into runs with the same
 * edges, and each run goes to the table of its whole signature. Those tables are sized first, and then filled. */
#include "save/rebuild.h"

#include "save/inboxes.h"
#include "save/outgoing.h"
#include "store/keys.h"
#include "store/pool.h"
#include "store/sets.h"
#include "store/tables.h"

typedef struct row_run {
    const weft_document_table *table;
    uint32_t first, count;
    uint32_t destination;
    const uint32_t *edges; /* `edge_count` for each row */
    uint32_t edge_count;
} row_run;

typedef struct builder {
    const wf_loader *loader;
    wf_codec *codec;
    wf_heap *heap;
    wf_image *image;
    wf_outgoing outgoing;
    uint32_t *column_edges; /* the edges whose values go into columns, row by row */
    uint32_t column_edge_count;
    row_run *runs;
    uint32_t run_count;
    wf_map by_signature; /* one more than the index of each of the image's tables */
} builder;

/* ---- Slots ---- */

static void free_saved_slot(wf_image *image, uint32_t slot, uint64_t generation) {
    image->records.items[slot] = wf_record(generation, WF_FREE, image->free.count);
    wf_vec_put(&image->free, slot);
}

static bool rebuild_slots(builder *b) {
    const weft_document *document = b->loader->document;
    wf_image *image = b->image;
    uint32_t alive = 0, limit = b->loader->store->index.limit;
    if (document->slots > limit)
        return wf_codec_fail(b->codec, WEFT_ERROR_LIMIT, WEFT_NONE,
                             "the save needs room for %" PRIu32 " entities and this world has %" PRIu32
                             "; raise max_entities",
                             document->slots - 1, limit - 1);
    for (uint32_t t = 0; t < document->table_count; t++) alive += document->tables[t].count;
    uint32_t unlisted = document->slots - 1 - alive - document->free_count;
    if (!wf_vec_reserve(b->heap, &image->records, document->slots) ||
        !wf_vec_reserve(b->heap, &image->free, unlisted + document->free_count))
        return wf_codec_out_of_memory(b->codec);
    uint64_t *records = image->records.items;
    memset(records, 0, (unlisted ? document->slots : 1) * sizeof *records);
    image->records.count = document->slots;
    image->fresh_generation = document->generation;
    for (uint32_t t = 0; t < document->table_count; t++) {
        const weft_entity *ids = document->tables[t].entities, *end = ids + document->tables[t].count;
        for (const weft_entity *e = ids; e != end; e++)
            records[wf_slot(*e)] = wf_record(*e >> WEFT_SLOT_BITS_, WF_RESERVED, 0);
    }
    /* The slots that the save does not list are used after those that it does, lowest first. */
    if (unlisted) {
        for (uint32_t i = 0; i < document->free_count; i++) records[wf_slot(document->free_ids[i])] = 1;
        for (uint32_t slot = document->slots - 1; slot; slot--)
            if (!records[slot]) free_saved_slot(image, slot, document->generation);
    }
    for (uint32_t i = 0; i < document->free_count; i++)
        free_saved_slot(image, wf_slot(document->free_ids[i]), document->free_ids[i] >> WEFT_SLOT_BITS_);
    return true;
}

/* ---- Cutting runs ---- */

static wf_column_id column_of_saved_edge(const builder *b, uint32_t number) {
    const wf_saved_edge *edge = &b->outgoing.edges[number];
    wf_type *type = wf_outgoing_type(b->loader, edge);
    return (wf_column_id){type, type->info.sparse ? WEFT_NONE : wf_outgoing_target(b->loader, edge)};
}

/* Lists each dense edge of an entity, and of each sparse relationship the edge with the lowest target. */
static uint32_t list_column_edges(builder *b, weft_entity e) {
    const wf_saved_edge *edges = b->outgoing.edges;
    uint32_t *listed = b->column_edges + b->column_edge_count, count = 0;
    for (uint32_t at = wf_outgoing_first(&b->outgoing, e); at; at = edges[at].next) {
        const wf_saved_edge *edge = &edges[at], *last = count ? &edges[listed[count - 1]] : NULL;
        if (!last || last->column != edge->column || !wf_outgoing_type(b->loader, edge)->info.sparse)
            listed[count++] = at;
        else if (wf_outgoing_target(b->loader, edge) < wf_outgoing_target(b->loader, last))
            listed[count - 1] = at;
    }
    b->column_edge_count += count;
    return count;
}

static inline bool goes_in_column(const builder *b, uint32_t edge, wf_column_id column) {
    wf_column_id own = column_of_saved_edge(b, edge);
    return own.type == column.type && own.target == column.target;
}

static bool have_same_columns(const builder *b, const uint32_t *edges, const uint32_t *others, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!goes_in_column(b, edges[i], column_of_saved_edge(b, others[i]))) return false;
    return true;
}

static void add_migrated_column(wf_signature *signature, const wf_migration *migration, weft_entity target) {
    if (!migration->type) return;
    wf_signature_insert(signature, migration->type, target);
    for (uint32_t i = 0; i < migration->new_need_count; i++)
        wf_signature_insert(signature, migration->new_needs[i], WEFT_NONE);
}

/* Finds or adds the image's table for a signature. */
static bool find_table_for(builder *b, const wf_signature *signature, uint32_t *index) {
    uint64_t hash = wf_signature_hash(signature);
    for (uint32_t probe = 0;;) {
        uint64_t found = wf_map_next(&b->by_signature, hash, &probe);
        if (!found) break;
        *index = (uint32_t)found - 1;
        const wf_table *table = &b->image->tables.items[*index];
        if (wf_signature_fits(signature, table->columns, table->column_count)) return true;
    }
    *index = b->image->tables.count;
    bool added = wf_vec_cover(b->heap, &b->image->tables, *index + 1) &&
                 wf_table_init(b->heap, &b->image->tables.items[*index], signature) &&
                 wf_map_add(b->codec->heap, &b->by_signature, hash, *index + 1);
    return added || wf_codec_out_of_memory(b->codec);
}

static bool add_row_run(builder *b, row_run run) {
    const wf_migration *migrations = b->loader->migrations;
    wf_signature signature;
    wf_signature_clear(&signature);
    for (uint32_t i = 0; i < run.table->column_count; i++)
        add_migrated_column(&signature, &migrations[run.table->columns[i].type], WEFT_NONE);
    for (uint32_t i = 0; i < run.edge_count; i++)
        if (!signature.overflow)
            add_migrated_column(&signature, &migrations[b->outgoing.edges[run.edges[i]].column->type],
                                column_of_saved_edge(b, run.edges[i]).target);
    if (signature.overflow)
        return wf_codec_fail(b->codec, WEFT_ERROR_LIMIT, run.table->entities[run.first],
                             "%.100s would take %s past %d types; give it fewer, or make edges sparse",
                             signature.overflow->handle.name,
                             wf_say_entity(b->codec, run.table->entities[run.first]).text, WEFT_MAX_ENTITY_TYPES);
    if (!find_table_for(b, &signature, &run.destination)) return false;
    b->runs = wf_codec_grow(b->codec, b->runs, b->run_count, sizeof run);
    if (b->runs) b->runs[b->run_count++] = run;
    return b->runs != NULL;
}

static bool cut_row_runs(builder *b, const weft_document_table *table) {
    if (!b->outgoing.count) return add_row_run(b, (row_run){table, .count = table->count});
    row_run run = {0};
    for (uint32_t row = 0; row < table->count; row++) {
        const uint32_t *edges = b->column_edges + b->column_edge_count;
        uint32_t edge_count = list_column_edges(b, table->entities[row]);
        bool goes_on = row && edge_count == run.edge_count && have_same_columns(b, edges, run.edges, edge_count);
        if (row && !goes_on && !add_row_run(b, run)) return false;
        if (!goes_on) run = (row_run){table, row, .edges = edges, .edge_count = edge_count};
        run.count++;
    }
    return add_row_run(b, run);
}

static bool size_image_tables(builder *b) {
    const weft_document *document = b->loader->document;
    if (document->relationship_count && !wf_outgoing_build(b->loader, &b->outgoing)) return false;
    b->column_edges = wf_codec_take(b->codec, b->outgoing.count, sizeof *b->column_edges);
    if (!b->column_edges) return false;
    for (uint32_t t = 0; t < document->table_count; t++)
        if (!cut_row_runs(b, &document->tables[t])) return false;
    uint32_t *rows = wf_codec_alloc(b->codec, b->image->tables.count, sizeof *rows);
    if (!rows) return false;
    for (uint32_t i = 0; i < b->run_count; i++) rows[b->runs[i].destination] += b->runs[i].count;
    for (uint32_t t = 0; t < b->image->tables.count; t++) {
        const wf_table *table = &b->image->tables.items[t];
        for (uint32_t i = 0; i < table->column_count; i++)
            if (!wf_column_reserve(b->heap, &table->columns[i], rows[t])) return wf_codec_out_of_memory(b->codec);
    }
    return true;
}

/* ---- Filling ---- */

static bool fill_edge_column(const builder *b, const row_run *run, const weft_column_ *column, uint32_t row) {
    uint32_t which = 0, last = run->edge_count - 1;
    while (which < last && !goes_in_column(b, run->edges[which], (wf_column_id){column->type, column->target})) which++;
    for (uint32_t i = 0; i < run->count; i++) {
        const wf_saved_edge *edge = &b->outgoing.edges[run->edges[(size_t)i * run->edge_count + which]];
        if (wf_unpack(b->loader, edge->column, edge->index, 1, &run->table->entities[run->first + i],
                      wf_cell(column, row + i)))
            continue;
        wf_values_drop(b->loader->store->env, column->type, wf_cell(column, row), i);
        return false;
    }
    return true;
}

static bool fill_component_column(const builder *b, const row_run *run, const weft_column_ *column, uint32_t row) {
    const weft_document_column *saved = NULL;
    for (uint32_t i = 0; i < run->table->column_count; i++)
        if (b->loader->migrations[run->table->columns[i].type].type == column->type) saved = &run->table->columns[i];
    /* What was saved before it became enableable was in effect on. */
    if (column->bits && saved && saved->enabled)
        wf_bits_import(column->bits, row, saved->enabled, run->first, run->count);
    else if (column->bits)
        wf_bits_fill(column->bits, row, run->count, saved || wf_starts_on(column->type));
    return saved ? wf_unpack(b->loader, saved, run->first, run->count, run->table->entities + run->first,
                             wf_cell(column, row))
                 : wf_unpack_defaults(b->loader, column->type, run->count, wf_cell(column, row));
}

static bool fill_row_run(const builder *b, const row_run *run) {
    wf_table *table = &b->image->tables.items[run->destination];
    memcpy(wf_cell(table->columns, table->count), run->table->entities + run->first, run->count * sizeof(weft_entity));
    for (uint32_t i = 1; i < table->column_count; i++) {
        const weft_column_ *column = &table->columns[i];
        bool filled = wf_is_relationship(column->type) ? fill_edge_column(b, run, column, table->count)
                                                       : fill_component_column(b, run, column, table->count);
        if (filled) continue;
        for (const weft_column_ *made = column - 1; made != table->columns; made--)
            wf_values_drop(b->loader->store->env, made->type, wf_cell(made, table->count), run->count);
        return false;
    }
    table->count += run->count;
    return true;
}

/* Appends a run to the image's set of a sparse component, with its saved values or the defaults, unless it is there. */
static bool fill_set(const builder *b, const row_run *run, const wf_type *type, const weft_document_column *saved) {
    if (!type || !(type->traits & WF_SPARSE)) return true;
    const weft_entity *owners = run->table->entities + run->first;
    wf_table *set = wf_image_set(b->heap, b->image, type, 0);
    if (set && set->count && *(const weft_entity *)wf_cell(set->columns, set->count - 1) == owners[run->count - 1])
        return true;
    if (!set || !wf_image_set(b->heap, b->image, type, set->count + run->count))
        return wf_codec_out_of_memory(b->codec);
    void *values = wf_cell(&set->columns[1], set->count);
    if (!(saved ? wf_unpack(b->loader, saved, run->first, run->count, owners, values)
                : wf_unpack_defaults(b->loader, type, run->count, values)))
        return false;
    memcpy(wf_cell(set->columns, set->count), owners, run->count * sizeof *owners);
    set->count += run->count;
    return true;
}

static bool fill_needed_sets(const builder *b, const row_run *run, const weft_document_column *column) {
    const wf_migration *migration = &b->loader->migrations[column->type];
    for (uint32_t i = 0; migration->type && i < migration->new_need_count; i++)
        if (!fill_set(b, run, migration->new_needs[i], NULL)) return false;
    return true;
}

static bool fill_sets(const builder *b, const row_run *run) {
    const weft_document_column *columns = run->table->columns;
    for (uint32_t i = 0; i < run->table->column_count; i++)
        if (!fill_set(b, run, b->loader->migrations[columns[i].type].type, &columns[i])) return false;
    for (uint32_t i = 0; i < run->table->column_count; i++)
        if (!fill_needed_sets(b, run, &columns[i])) return false;
    for (uint32_t i = 0; i < run->edge_count; i++)
        if (!fill_needed_sets(b, run, b->outgoing.edges[run->edges[i]].column)) return false;
    return true;
}

static bool fill_image_tables(const builder *b) {
    for (uint32_t i = 0; i < b->run_count; i++)
        if (!fill_row_run(b, &b->runs[i]) || !fill_sets(b, &b->runs[i])) return false;
    return true;
}

/* Appends a column's values to their type's pool. */
static wf_pool *fill_pool(const builder *b, const weft_document_column *column, uint32_t first, uint32_t count) {
    const wf_type *type = b->loader->migrations[column->type].type;
    wf_pool *pool =
        wf_vec_cover(b->heap, &b->image->pools, type->index + 1) ? &b->image->pools.items[type->index] : NULL;
    if (!pool || !wf_pool_reserve(b->heap, pool, type, (size_t)pool->count + count)) {
        wf_codec_out_of_memory(b->codec);
        return NULL;
    }
    const weft_entity *owners = column->sources ? column->sources + first : NULL;
    if (!wf_unpack(b->loader, column, first, count, owners, wf_pool_at(pool, type, pool->count))) return NULL;
    pool->count += count;
    return pool;
}

/* Tells the kind of state that keeps a type of a value that is in a column of the image, or at the end of a pool. */
static bool note_loaded(const builder *b, const wf_type *type, weft_entity owner, const void *value, wf_pool *pool) {
    wf_values loaded = {type, value, 1, owner, true};
    return wf_kind_of(type)->load(b->loader->store, b->image, &loaded, pool) || wf_codec_out_of_memory(b->codec);
}

/* In the order of the document, which is that of the links. */
static bool rebuild_edges(const builder *b) {
    uint64_t *in_column = wf_codec_alloc(b->codec, b->outgoing.count / 64 + 1, sizeof *in_column);
    if (!in_column) return false;
    for (uint32_t i = 0; i < b->column_edge_count; i++) weft_put_bit_(in_column, b->column_edges[i], true);
    for (uint32_t number = 1; number <= b->outgoing.count; number++) {
        const wf_saved_edge *edge = &b->outgoing.edges[number];
        weft_entity target = wf_outgoing_target(b->loader, edge);
        wf_pool *pool = NULL;
        if (!weft_bit_(in_column, number)) {
            pool = fill_pool(b, edge->column, edge->index, 1);
            if (!pool) return false;
        }
        if (!note_loaded(b, wf_outgoing_type(b->loader, edge), edge->column->sources[edge->index], &target, pool))
            return false;
    }
    return true;
}

static bool rebuild_resources(const builder *b) {
    const weft_document *document = b->loader->document;
    for (uint32_t i = 0; i < document->resource_count; i++) {
        const weft_document_column *column = &document->resources[i];
        const wf_type *type = b->loader->migrations[column->type].type;
        if (type && column->count > 1 && !(type->traits & WF_LIST))
            return wf_codec_fail(b->codec, WEFT_ERROR_FORMAT, WEFT_NONE, "resource %.100s has several values; keep one",
                                 type->handle.name);
        if (type && !fill_pool(b, column, 0, column->count)) return false;
    }
    return true;
}

static bool note_column(const builder *b, const wf_table *table, const weft_column_ *column) {
    if (!(column->type->traits & WF_KEPT) || wf_is_relationship(column->type)) return true;
    for (uint32_t row = 0; row < table->count; row++) {
        const void *value = wf_cell(column, row);
        weft_entity e = *(const weft_entity *)wf_cell(table->columns, row);
        weft_entity other = column->type->traits & WF_UNIQUE ? wf_key_holder(&b->image->keys, value) : WEFT_NONE;
        if (other)
            return wf_codec_fail(b->codec, WEFT_ERROR_FORMAT, e, "%s and %s both have the key \"%.100s\"; change one",
                                 wf_say_entity(b->codec, other).text, wf_say_entity(b->codec, e).text,
                                 wf_key_text(value));
        if (!note_loaded(b, column->type, e, value, NULL)) return false;
    }
    return true;
}

static bool note_kept_components(const builder *b) {
    for (uint32_t t = 0; t < b->image->tables.count; t++) {
        const wf_table *table = &b->image->tables.items[t];
        for (uint32_t i = 1; i < table->column_count; i++)
            if (!note_column(b, table, &table->columns[i])) return false;
    }
    return true;
}

bool wf_rebuild(const wf_loader *loader, wf_image *image) {
    builder b = {loader, loader->codec, loader->store->env->heap, .image = image};
    bool built = rebuild_slots(&b) && size_image_tables(&b) && fill_image_tables(&b) && rebuild_edges(&b) &&
                 rebuild_resources(&b) && note_kept_components(&b) && wf_rebuild_inboxes(loader, image);
    wf_map_free(b.codec->heap, &b.by_signature);
    return built;
}
