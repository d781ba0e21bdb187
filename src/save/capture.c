/* Describing a store as a document. Where a column is already in its packed form, the document points straight at it.
 * Nothing here depends on the order of registration or of archetypes' creation, so equal worlds give equal bytes. */
#include "save/capture.h"

#include "save/filter.h"
#include "save/inboxes.h"
#include "save/mixes.h"
#include "stage/moment.h"
#include "store/tables.h"

/* Consecutive rows that are saved, with the same sparse components. */
typedef struct row_range {
    const weft_archetype *archetype;
    uint32_t first, count, mix;
} row_range;

/* What is saved of one of the store's types. */
typedef struct type_use {
    bool used;
    uint32_t number; /* in the document */
    uint32_t count;  /* of the values in its list */
    weft_entity *owners;
    unsigned char *values; /* bitwise copies */
} type_use;

typedef struct capture {
    wf_codec *codec;
    const wf_store *store;
    const uint64_t *kept;
    weft_document document;
    wf_mixes mixes;
    row_range *ranges;
    uint32_t range_count;
    type_use *uses;        /* by the store's index */
    const wf_type **types; /* by the document's */
    wf_packing packing;
} capture;

static bool is_captured(const capture *c, uint32_t slot) { return !c->kept || weft_bit_(c->kept, slot); }

static bool is_saved_component(const wf_type *type) { return !type->info.transient && !wf_is_relationship(type); }

/* ---- Rows ---- */

#define EACH_IN_MIX(mix, c, number) \
    for (const wf_mix *mix = &(c)->mixes.all[number]; mix->set; mix = &(c)->mixes.all[mix->rest]) /* NOLINT */

static bool fits_a_table(capture *c, const row_range *range) {
    uint32_t count = c->mixes.all[range->mix].size;
    if (count + range->archetype->column_count - 1 <= WEFT_MAX_ENTITY_TYPES) return true;
    WF_EACH_COLUMN(column, range->archetype) count += is_saved_component(column->type);
    weft_entity e = wf_entities(range->archetype)[range->first];
    return count <= WEFT_MAX_ENTITY_TYPES ||
           wf_codec_fail(c->codec, WEFT_ERROR_LIMIT, e,
                         "entity " WF_ID " has more components than the %d that a save holds of one; remove some", e,
                         WEFT_MAX_ENTITY_TYPES);
}

static bool add_row_range(capture *c, row_range range, uint32_t end) {
    range.count = end - range.first;
    if (!range.count) return true;
    if (!fits_a_table(c, &range)) return false;
    EACH_IN_MIX(mix, c, range.mix) c->uses[mix->set->type->index].used = true;
    c->ranges = wf_codec_grow(c->codec, c->ranges, c->range_count, sizeof *c->ranges);
    if (c->ranges) c->ranges[c->range_count++] = range;
    return c->ranges != NULL;
}

/* Each row that the filter leaves out ends a range, and so does one with another mix. */
static bool add_row_ranges(capture *c, const weft_archetype *archetype) {
    row_range range = {archetype, 0, 0, 0};
    uint32_t rows_to_see = c->kept || c->mixes.by_slot ? archetype->count : 0;
    for (uint32_t row = 0; row < rows_to_see; row++) {
        uint32_t slot = wf_slot(wf_entities(archetype)[row]), mix = c->mixes.by_slot ? c->mixes.by_slot[slot] : 0;
        if (is_captured(c, slot) && mix == range.mix) continue;
        if (!add_row_range(c, range, row)) return false;
        range.first = row + !is_captured(c, slot);
        range.mix = mix;
    }
    return add_row_range(c, range, archetype->count);
}

static bool list_row_ranges(capture *c) {
    wf_archetypes filled = {.items = wf_codec_take(c->codec, c->store->all.count, sizeof(void *))};
    if (!filled.items || !wf_mixes_find(c->codec, c->store, &c->mixes)) return false;
    wf_tables_list(c->store, &filled);
    for (uint32_t i = 0; i < filled.count; i++) {
        uint32_t before = c->range_count;
        if (!add_row_ranges(c, filled.items[i])) return false;
        if (c->range_count == before) continue;
        WF_EACH_COLUMN(column, filled.items[i]) c->uses[column->type->index].used |= is_saved_component(column->type);
    }
    return true;
}

static void insert_number(uint32_t *numbers, uint32_t at, uint32_t number) {
    for (; at && numbers[at - 1] > number; at--) numbers[at] = numbers[at - 1];
    numbers[at] = number;
}

/* The document's numbers for the components of a range, ascending. */
static uint32_t saved_components(const capture *c, const row_range *range, uint32_t *numbers) {
    uint32_t count = 0;
    WF_EACH_COLUMN(column, range->archetype)
        if (is_saved_component(column->type)) insert_number(numbers, count++, c->uses[column->type->index].number);
    EACH_IN_MIX(mix, c, range->mix) insert_number(numbers, count++, c->uses[mix->set->type->index].number);
    return count;
}

static bool capture_holders(capture *c, const weft_document_table *table, weft_document_column *column) {
    wf_set *set = wf_set_of(c->store, c->types[column->type]);
    size_t stride = c->document.types[column->type].size;
    unsigned char *values = wf_codec_take(c->codec, column->count, stride);
    column->values = values;
    for (uint32_t i = 0; values && stride && i < table->count; i++) {
        const void *value = wf_cell(wf_set_values(set), *wf_holder_entry(set, table->entities[i]) - 1);
        if (!wf_pack_structs(&c->packing, set->type, value, 1, values + i * stride)) return false;
    }
    return values != NULL;
}

static bool capture_values(capture *c, const row_range *ranges, const row_range *end, weft_document_column *column) {
    const wf_type *type = c->types[column->type];
    if (end - ranges == 1 && wf_packs_flat(type)) {
        column->values = wf_cell(wf_column_of(ranges->archetype, type), ranges->first);
        return true;
    }
    size_t stride = c->document.types[column->type].size;
    unsigned char *values = wf_codec_take(c->codec, column->count, stride);
    column->values = values;
    for (const row_range *range = ranges; values && range != end; range++) {
        const void *cells = wf_cell(wf_column_of(range->archetype, type), range->first);
        if (!wf_pack_structs(&c->packing, type, cells, range->count, values)) return false;
        values += range->count * stride;
    }
    return values != NULL;
}

static bool capture_buffers(capture *c, const row_range *ranges, const row_range *end, weft_document_column *column) {
    const wf_type *type = c->types[column->type];
    weft_buffer_ *joined = wf_codec_take(c->codec, column->count, sizeof *joined), *next = joined;
    for (const row_range *range = ranges; joined && range != end; range++) {
        memcpy(next, wf_cell(wf_column_of(range->archetype, type), range->first), range->count * sizeof *next);
        next += range->count;
    }
    return joined && wf_pack_buffers(&c->packing, type, joined, column);
}

static bool capture_column(capture *c, const row_range *ranges, const row_range *end, weft_document_column *column) {
    const wf_type *type = c->types[column->type];
    unsigned char *bits = type->info.enableable ? wf_codec_alloc(c->codec, wf_bit_words(column->count), 8) : NULL;
    column->enabled = bits;
    uint32_t row = 0;
    for (const row_range *range = ranges; bits && range != end; range++) {
        wf_bits_export(bits, row, wf_column_of(range->archetype, type)->bits, range->first, range->count);
        row += range->count;
    }
    return (wf_is_buffer(type) ? capture_buffers : capture_values)(c, ranges, end, column) && !c->codec->result;
}

static bool capture_table(capture *c, const row_range *ranges, const row_range *end, const uint32_t *numbers,
                          weft_document_table *table) {
    for (const row_range *range = ranges; range != end; range++) table->count += range->count;
    table->entities = wf_entities(ranges->archetype) + ranges->first;
    if (end - ranges > 1) {
        weft_entity *joined = wf_codec_take(c->codec, table->count, sizeof *joined);
        if (!joined) return false;
        table->entities = joined;
        for (const row_range *range = ranges; range != end; range++) {
            memcpy(joined, wf_entities(range->archetype) + range->first, range->count * sizeof *joined);
            joined += range->count;
        }
    }
    weft_document_column *columns = wf_codec_take(c->codec, table->column_count, sizeof *columns);
    if (!columns) return false;
    table->columns = columns;
    for (uint32_t i = 0; i < table->column_count; i++) {
        columns[i] = (weft_document_column){.type = numbers[i], .count = table->count};
        bool is_sparse = c->types[numbers[i]]->traits & WF_SPARSE;
        if (!(is_sparse ? capture_holders(c, table, &columns[i]) : capture_column(c, ranges, end, &columns[i])))
            return false;
    }
    return true;
}

/* Neighbours that differ only in edges or transient components share a table. */
static bool capture_tables(capture *c) {
    weft_document_table *tables = NULL;
    uint32_t numbers[WEFT_MAX_ENTITY_TYPES] = {0}, others[WEFT_MAX_ENTITY_TYPES];
    for (uint32_t first = 0, end; first < c->range_count; first = end) {
        uint32_t count = saved_components(c, &c->ranges[first], numbers);
        for (end = first + 1; end < c->range_count; end++) {
            const row_range *next = &c->ranges[end];
            if (next->mix != next[-1].mix) break;
            if (next->archetype == next[-1].archetype) continue;
            if (saved_components(c, next, others) != count || memcmp(numbers, others, count * sizeof *others) != 0)
                break;
        }
        c->document.tables = tables = wf_codec_grow(c->codec, tables, c->document.table_count, sizeof *tables);
        if (!tables) return false;
        weft_document_table *table = &tables[c->document.table_count++];
        *table = (weft_document_table){.column_count = count};
        if (!capture_table(c, c->ranges + first, c->ranges + end, numbers, table)) return false;
    }
    return true;
}

/* ---- Lists: the values that the kinds of state keep beside the tables ---- */

static bool is_left_out(const capture *c, const wf_values *values) {
    if (!values->owner) return !c->document.has_resources;
    weft_entity target = wf_is_relationship(values->type) ? wf_target_of(values->data) : WEFT_NONE;
    return !is_captured(c, wf_slot(values->owner)) || (target && !is_captured(c, wf_slot(target)));
}

static bool count_listed(const wf_values *values, void *ctx) {
    capture *c = ctx;
    if (!is_left_out(c, values)) c->uses[values->type->index].count += values->count;
    return true;
}

static bool copy_listed(const wf_values *values, void *ctx) {
    const capture *c = ctx;
    type_use *use = &c->uses[values->type->index];
    size_t size = values->type->handle.size;
    if (is_left_out(c, values)) return true;
    use->owners[use->count] = values->owner;
    wf_copy(use->values + use->count * size, values->data, values->count * size);
    use->count += values->count;
    return true;
}

/* A sparse edge that was never set is only in its column. A save has those first. */
static void list_unset_edges(capture *c, const row_range *range, wf_values_fn *visit) {
    WF_EACH_COLUMN(column, range->archetype) {
        if (!column->type->info.sparse || column->type->info.transient) continue;
        for (uint32_t row = range->first; row < range->first + range->count; row++)
            if (!wf_target_of(wf_cell(column, row)))
                visit(&(wf_values){column->type, wf_cell(column, row), 1, wf_entities(range->archetype)[row], true}, c);
    }
}

static void list_values(capture *c, wf_values_fn *visit) {
    for (uint32_t i = 0; i < c->range_count; i++) list_unset_edges(c, &c->ranges[i], visit);
    wf_store_list(c->store, visit, c);
}

static bool copy_out_lists(capture *c) {
    list_values(c, count_listed);
    for (uint32_t i = 0; i < c->store->types.all.count; i++) {
        type_use *use = &c->uses[i];
        if (!use->count) continue;
        use->owners = wf_codec_take(c->codec, use->count, sizeof *use->owners);
        use->values = wf_codec_take_aligned(c->codec, use->count, wf_store_type(c->store, i)->handle.size);
        if (!use->owners || !use->values) return false;
        use->count = 0;
        use->used = true;
    }
    list_values(c, copy_listed);
    return true;
}

/* A column for each relationship, or each resource. */
static bool capture_lists(capture *c, weft_kind kind, const weft_document_column **list, uint32_t *count) {
    weft_document_column *columns = wf_codec_alloc(c->codec, c->document.type_count, sizeof *columns);
    *list = columns;
    if (!columns) return false;
    for (uint32_t i = 0; i < c->document.type_count; i++) {
        const wf_type *type = c->types[i];
        const type_use *use = &c->uses[type->index];
        if (type->info.kind != kind || !use->count) continue;
        unsigned char *values = use->values;
        if (!wf_packs_flat(type)) {
            values = wf_codec_take(c->codec, use->count, c->document.types[i].size);
            if (!values || !wf_pack_structs(&c->packing, type, use->values, use->count, values)) return false;
        }
        columns[(*count)++] =
            (weft_document_column){i, use->count, values, .sources = use->owners[0] ? use->owners : NULL};
    }
    return true;
}

/* ---- Schemas ---- */

static bool type_name_before(const void *a, const void *b) {
    return strcmp((*(const wf_type *const *)a)->handle.name, (*(const wf_type *const *)b)->handle.name) < 0;
}

static bool capture_schemas(capture *c) {
    const wf_store *store = c->store;
    WF_EACH_INBOX(inbox, store->inboxes.waiting)
        c->uses[inbox->type->index].used |= c->document.has_resources && wf_inbox_is_saved(inbox);
    uint32_t count = 0;
    for (uint32_t i = 0; i < store->types.all.count; i++)
        if (c->uses[i].used) c->types[count++] = wf_store_type(store, i);
    wf_sort(c->types, 0, count, sizeof(void *), type_name_before);
    weft_document_type *types = wf_codec_take(c->codec, count, sizeof *types);
    if (!types) return false;
    c->document.types = types;
    c->document.type_count = count;
    for (uint32_t i = 0; i < count; i++) {
        c->uses[c->types[i]->index].number = i;
        if (!wf_pack_schema(&c->packing, c->types[i], &types[i])) return false;
    }
    return true;
}

/* ---- The rest ---- */

/* A filtered save has no free list, which could dwarf it. Its other slots start past every generation so far, so that
 * a field that names an entity left out never comes to name a new one. */
static void capture_filtered_index(capture *c) {
    const wf_store *store = c->store;
    uint32_t highest = store->index.fresh_generation;
    c->document.slots = 1;
    for (uint32_t slot = 1; slot < store->head->slot_count; slot++) {
        highest = WF_MAX(highest, wf_record_generation(store->head->records[slot]));
        if (is_captured(c, slot)) c->document.slots = slot + 1;
    }
    c->document.generation = (highest + 1) & WF_LAST_GENERATION;
}

static bool capture_index(capture *c) {
    const wf_store *store = c->store;
    if (c->kept) {
        capture_filtered_index(c);
        return true;
    }
    weft_entity *ids = wf_codec_take(c->codec, store->index.free.count, sizeof *ids);
    if (!ids) return false;
    for (uint32_t i = 0; i < store->index.free.count; i++) ids[i] = wf_index_id(store, store->index.free.items[i]);
    c->document.slots = store->head->slot_count;
    c->document.generation = store->index.fresh_generation;
    c->document.free_ids = ids;
    c->document.free_count = store->index.free.count;
    return true;
}

static bool capture_blobs(capture *c, const weft_blob *given, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!given || !given[i].name || !*given[i].name || (given[i].size && !given[i].data))
            return wf_codec_fail(c->codec, WEFT_ERROR_ARGUMENT, WEFT_NONE,
                                 "blob %" PRIu64 " has no name or no data; give it both", (uint64_t)i);
    weft_blob *blobs = wf_codec_take(c->codec, count, sizeof *blobs);
    if (!blobs) return false;
    if (count) memcpy(blobs, given, count * sizeof *blobs);
    wf_sort(blobs, 0, count, sizeof *blobs, wf_name_before);
    for (size_t i = 1; i < count; i++)
        if (!wf_name_before(&blobs[i - 1], &blobs[i]))
            return wf_codec_fail(c->codec, WEFT_ERROR_CONFLICT, WEFT_NONE, "two blobs are named \"%.100s\"; rename one",
                                 blobs[i].name);
    c->document.blobs = blobs;
    c->document.blob_count = (uint32_t)count;
    return true;
}

bool wf_capture(wf_codec *codec, const weft_save_desc *desc, wf_document_fn *use, void *ctx) {
    const wf_store *store = codec->world->store;
    capture c = {codec, store, .document.has_resources = !desc->without_resources, .packing.codec = codec};
    if (!wf_mark_kept(codec, desc, &c.kept)) return false;
    weft_document *document = &c.document;
    c.uses = wf_codec_alloc(codec, store->types.all.count, sizeof *c.uses);
    c.types = wf_codec_take(codec, store->types.all.count, sizeof(void *));
    bool captured =
        c.uses && c.types && capture_blobs(&c, desc->blobs, desc->blob_count) && capture_index(&c) &&
        list_row_ranges(&c) && copy_out_lists(&c) && capture_schemas(&c) && capture_tables(&c) &&
        capture_lists(&c, WEFT_KIND_RELATIONSHIP, &document->relationships, &document->relationship_count) &&
        capture_lists(&c, WEFT_KIND_RESOURCE, &document->resources, &document->resource_count) &&
        (!document->has_resources || wf_capture_inboxes(&c.packing, store, document));
    document->texts = c.packing.texts;
    document->text_count = c.packing.text_count;
    return captured && use(codec, document, ctx);
}
