/* Describing a prefab as a document. */
#include "mutate/prefab.h"
#include "save/packing.h"

/* One value of a part. Sorted, these are the columns of one table after another, and then the edges. */
typedef struct exported_value {
    uint32_t part, index;
    uint32_t type;   /* in the document */
    uint32_t target; /* of an edge, its ID there */
    bool is_edge;
} exported_value;

typedef struct exporter {
    wf_codec *codec;
    const wf_prefab_version *version;
    wf_packing packing;
    weft_document *document;
    wf_type *types; /* by the document's index, as they are packed */
    exported_value *values;
    uint32_t value_count;
} exporter;

static const wf_spawn_row *part_at(const exporter *x, uint32_t part) { return &x->version->parts.group.rows[part]; }

static uint32_t exported_id(const exporter *x, weft_entity e) {
    uint32_t number = wf_part_number(x->version, e);
    return number == WF_NOT_COPIED ? 0 : number + 1;
}

/* The type that it gives each value is the store's index, for now. */
static bool list_part_values(exporter *x) {
    x->values = wf_codec_take(x->codec, x->version->parts.values.count, sizeof *x->values);
    for (uint32_t part = 0; x->values && part < x->version->parts.group.count; part++)
        for (uint32_t i = 0; i < part_at(x, part)->count; i++) {
            const wf_type *type = wf_spawn_row_type(part_at(x, part), i);
            weft_entity target = wf_spawn_row_target(part_at(x, part), i);
            if (!target || exported_id(x, target))
                x->values[x->value_count++] =
                    (exported_value){part, i, type->index, exported_id(x, target), wf_is_relationship(type)};
        }
    return x->values != NULL;
}

/* A transient type that cannot be packed is taken for one with no data, and so gets its defaults when it is read. */
static wf_type packable_form(const wf_type *type) {
    wf_type form = *type;
    bool can_be_packed = type->described && (!type->hooks.drop || type->hooks.save) &&
                         (!wf_is_buffer(type) || wf_packed_size(type, WF_SAVE_TEXT_BYTES));
    if (can_be_packed || !type->info.transient) return form;
    form.hooks = (wf_hooks){0};
    form.traits = 0;
    form.described = true;
    form.info.buffer = form.info.opaque = false;
    form.info.field_count = wf_is_relationship(type);
    return form;
}

static bool export_types(exporter *x) {
    const wf_store *store = x->codec->world->store;
    uint32_t *numbers = wf_codec_alloc(x->codec, store->types.all.count, sizeof *numbers), count = 0;
    const char **names = wf_codec_take(x->codec, store->types.all.count, sizeof *names);
    if (!numbers || !names) return false;
    for (const exported_value *value = x->values; value != x->values + x->value_count; value++)
        if (!numbers[value->type]++) names[count++] = wf_store_type(store, value->type)->handle.name;
    wf_sort((void *)names, 0, count, sizeof *names, wf_name_before);
    weft_document_type *types = wf_codec_take(x->codec, count, sizeof *types);
    x->types = wf_codec_take(x->codec, count, sizeof *x->types);
    if (!types || !x->types) return false;
    x->document->types = types;
    x->document->type_count = count;
    for (uint32_t i = 0; i < count; i++) {
        x->types[i] = packable_form(wf_types_find_name(&store->types, names[i]));
        numbers[x->types[i].index] = i;
        if (!wf_pack_schema(&x->packing, &x->types[i], &types[i])) return false;
    }
    for (exported_value *value = x->values; value != x->values + x->value_count; value++)
        value->type = numbers[value->type];
    return true;
}

static bool exported_before(const void *first, const void *second) {
    const exported_value *a = first, *b = second;
    if (a->is_edge != b->is_edge) return b->is_edge;
    if (!a->is_edge) return a->part != b->part ? a->part < b->part : a->type < b->type;
    if (a->type != b->type) return a->type < b->type;
    return a->target != b->target ? a->target < b->target : a->part < b->part;
}

static bool export_reference(void *element, void *x) {
    weft_entity e = exported_id(x, wf_target_of(element));
    memcpy(element, &e, sizeof e);
    return true;
}

/* A bitwise copy with the document's IDs, which a save hook must see too. */
static void *with_exported_ids(exporter *x, const wf_type *type, const void *structs, uint32_t count) {
    void *copy = wf_codec_take_aligned(x->codec, count, type->handle.size);
    if (!copy) return NULL;
    memcpy(copy, structs, (size_t)count * type->handle.size);
    wf_structs_visit(type, WEFT_SCALAR_ENTITY, copy, count, export_reference, x);
    return copy;
}

/* The IDs that a hook visits are in memory that a bitwise copy would share with the prefab. */
static bool export_value(exporter *x, const wf_type *type, const void *value, unsigned char *packed) {
    const wf_env *env = &x->codec->world->env;
    if (!type->hooks.visit_entities) {
        const void *copy = with_exported_ids(x, type, value, 1);
        return copy && wf_pack_structs(&x->packing, type, copy, 1, packed);
    }
    void *copy = wf_codec_take_aligned(x->codec, 1, type->handle.size);
    if (!copy) return false;
    if (!wf_values_copy(env, type, copy, value, 1))
        return wf_codec_step(x->codec, wf_copy_failed(env, x->codec->call, type));
    wf_structs_visit(type, WEFT_SCALAR_ENTITY, copy, 1, export_reference, x);
    bool is_packed = wf_pack_structs(&x->packing, type, copy, 1, packed);
    wf_values_drop(env, type, copy, 1);
    return is_packed;
}

static bool export_buffer(exporter *x, const exported_value *value, weft_document_column *column) {
    const weft_buffer_ *own = part_at(x, value->part)->values[value->index].data;
    weft_buffer_ copy = {with_exported_ids(x, &x->types[value->type], own->items, own->count), .count = own->count};
    return copy.items && wf_pack_buffers(&x->packing, &x->types[value->type], &copy, column);
}

static bool export_column(exporter *x, const exported_value *values, uint32_t count, weft_document_column *column) {
    static const unsigned char bits[] = {0, 1};
    const wf_type *type = &x->types[values->type];
    *column = (weft_document_column){.type = values->type, .count = count};
    if (type->info.enableable) column->enabled = &bits[part_at(x, values->part)->enabled[values->index]];
    if (wf_is_buffer(type)) return export_buffer(x, values, column);
    size_t stride = x->document->types[values->type].size;
    unsigned char *packed = wf_codec_take(x->codec, count, stride);
    column->values = packed;
    for (uint32_t i = 0; packed && stride && i < count; i++)
        if (!export_value(x, type, part_at(x, values[i].part)->values[values[i].index].data, packed + i * stride))
            return false;
    return packed != NULL;
}

/* Gives the first value that is an edge, or NULL after an error. */
static const exported_value *export_tables(exporter *x) {
    uint32_t count = x->version->parts.group.count;
    weft_document_table *tables = wf_codec_take(x->codec, count, sizeof *tables);
    weft_entity *ids = wf_codec_take(x->codec, count, sizeof *ids);
    weft_document_column *columns = wf_codec_take(x->codec, x->value_count, sizeof *columns);
    if (!tables || !ids || !columns) return NULL;
    x->document->tables = tables;
    x->document->table_count = count;
    x->document->slot_count = count + 1;
    const exported_value *value = x->values, *end = value + x->value_count;
    for (uint32_t part = 0; part < count; part++) {
        ids[part] = part + 1;
        tables[part] = (weft_document_table){&ids[part], columns, 1, 0};
        for (; value != end && !value->is_edge && value->part == part; value++, tables[part].column_count++)
            if (!export_column(x, value, 1, columns++)) return NULL;
    }
    return value;
}

static bool export_edges(exporter *x, const exported_value *edges) {
    const exported_value *end = x->values + x->value_count;
    weft_document_column *columns = wf_codec_take(x->codec, x->document->type_count, sizeof *columns);
    weft_entity *sources = wf_codec_take(x->codec, (size_t)(end - edges), sizeof *sources);
    if (!columns || !sources) return false;
    x->document->relationships = columns;
    for (uint32_t count; edges != end; edges += count, sources += count) {
        for (count = 0; edges + count != end && edges[count].type == edges->type; count++)
            sources[count] = edges[count].part + 1;
        weft_document_column *column = &columns[x->document->relationship_count++];
        if (!export_column(x, edges, count, column)) return false;
        column->sources = sources;
    }
    return true;
}

static void export_version(exporter *x, const weft_prefab *prefab, weft_prefab_content *content) {
    uint32_t count = x->version->parts.group.count;
    const char **labels = wf_codec_alloc(x->codec, count + 1, sizeof *labels);
    x->document = wf_codec_alloc(x->codec, 1, sizeof *x->document);
    if (!labels || !x->document || !list_part_values(x) || !export_types(x)) return;
    wf_sort(x->values, 0, x->value_count, sizeof *x->values, exported_before);
    const exported_value *edges = export_tables(x);
    if (!edges || !export_edges(x, edges)) return;
    x->document->texts = x->packing.texts;
    x->document->text_count = x->packing.text_count;
    for (uint32_t part = 0; part < count; part++) labels[part + 1] = wf_part_label(prefab, part);
    *content = (weft_prefab_content){x->document, labels, NULL, x->version->bases, x->version->base_count};
}

weft_result weft_prefab_export(weft_world *w, weft_scratch *scratch, const weft_prefab *prefab,
                               weft_prefab_content *content) {
    if (content) *content = (weft_prefab_content){0};
    WF_TRY(wf_require(w, __func__, WF_FORBID_READERS));
    WF_TRY(wf_prefab_check(w, __func__, prefab));
    if (!scratch || !content) return wf_null(&w->env, __func__, "the scratch or the place for the content");
    const weft_prefab_source *reading = w->mutations->prefabs.reading;
    const char *file = reading ? reading->origin : NULL;
    wf_phrase origin = wf_say("%.110s%sprefab \"%.70s\"", file ? file : "", file ? ": " : "", prefab->name);
    wf_heap *heap = wf_scratch_heap(w, scratch);
    wf_codec codec = {w, heap, reading ? reading->call : __func__, origin.text, .scratch = *scratch};
    /* A handler that throws may have the caller's scratch freed on the way out, so it is given back first. */
    bool was_holding = w->env.holding;
    wf_errors_hold(&w->env);
    export_version(&(exporter){&codec, prefab->version, .packing.codec = &codec}, prefab, content);
    *scratch = codec.scratch;
    return was_holding ? codec.result : wf_errors_release(&w->env, codec.result);
}
