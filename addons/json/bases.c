/* Bases: the prefabs that a text uses, each exported and indexed once. */
#include "bases.h"

/* About what the reader takes for an entity, and for each of its values, edges and texts, beside their own bytes. */
enum { ENTITY_BYTES = 128, VALUE_BYTES = 48 };

static bool index_parts(wf_json_call *call, wf_json_base *base) {
    base->parts = wf_json_alloc(call, base->count, sizeof *base->parts);
    if (!base->parts) return false;
    for (uint32_t row = 1; row < base->count; row++)
        if (base->labels[row]) base->parts[base->part_count++] = (wf_json_name){base->labels[row], row};
    return wf_json_sort(call, base->parts, base->part_count, sizeof *base->parts, wf_json_order_by_name);
}

static uint32_t source_row(const wf_json_base_edge *edge) { return (uint32_t)edge->column->sources[edge->index] - 1; }

static int order_by_source(const void *a, const void *b) { return wf_json_order(source_row(a), source_row(b)); }

/* The sort is stable, so a source's edges stay in order of type. */
static bool index_edges(wf_json_call *call, wf_json_base *base) {
    const weft_document *document = base->document;
    size_t count = 0;
    for (uint32_t r = 0; r < document->relationship_count; r++) count += document->relationships[r].count;
    wf_json_base_edge *edge = base->edges = wf_json_alloc(call, count, sizeof *base->edges);
    base->edge_starts = wf_json_alloc(call, (size_t)base->count + 1, sizeof *base->edge_starts);
    base->parents = wf_json_alloc(call, base->count, sizeof *base->parents);
    if (!base->parents) return false;
    for (uint32_t r = 0; r < document->relationship_count; r++) {
        const weft_document_column *column = &document->relationships[r];
        bool is_parent = strcmp(document->types[column->type].name, WEFT_TYPE(weft_child_of)->name) == 0;
        for (uint32_t i = 0; i < column->count; i++, edge++) {
            *edge = (wf_json_base_edge){column, i};
            base->edge_starts[source_row(edge) + 1]++;
            weft_entity target = wf_json_base_target(base, edge);
            if (is_parent && target) base->parents[source_row(edge)] = (uint32_t)target - 1;
        }
    }
    for (uint32_t row = 0; row < base->count; row++) base->edge_starts[row + 1] += base->edge_starts[row];
    return wf_json_sort(call, base->edges, count, sizeof *base->edges, order_by_source);
}

static uint64_t measure_columns(const weft_document *document, const weft_document_column *columns, uint32_t count) {
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < count; i++) {
        const weft_document_column *column = &columns[i];
        uint64_t values = column->starts ? column->starts[column->count] : column->count;
        bytes += (uint64_t)column->count * VALUE_BYTES + values * document->types[column->type].size;
    }
    return bytes;
}

static uint64_t measure(const wf_json_base *base) {
    const weft_document *document = base->document;
    uint64_t bytes = measure_columns(document, document->relationships, document->relationship_count);
    for (uint32_t row = 0; row < base->count; row++)
        bytes += ENTITY_BYTES + (base->labels[row] ? strlen(base->labels[row]) : 0) +
                 measure_columns(document, document->tables[row].columns, document->tables[row].column_count);
    for (uint32_t i = 0; i < document->text_count; i++) bytes += VALUE_BYTES + (uint64_t)document->texts[i].size;
    return bytes;
}

wf_json_base *wf_json_base_open(wf_json_call *call, const weft_prefab *prefab) {
    weft_prefab_content content;
    wf_json_base *base = wf_json_alloc(call, 1, sizeof *base);
    if (base) call->result = weft_prefab_export(call->world, &call->scratch, prefab, &content);
    if (!base || call->result != WEFT_OK) return NULL;
    *base = (wf_json_base){prefab, content.document, .count = content.document->table_count};
    base->labels = content.labels ? content.labels + 1 : wf_json_alloc(call, base->count, sizeof *base->labels);
    base->types = wf_json_alloc(call, base->document->type_count, sizeof *base->types);
    if (!base->types || !index_parts(call, base) || !index_edges(call, base)) return NULL;
    base->bytes = measure(base);
    return base;
}

uint32_t wf_json_base_find(const wf_json_base *base, const char *label) {
    bool is_shared;
    const wf_json_name *part = wf_json_find_name(base->parts, base->part_count, sizeof *part, label, &is_shared);
    return !part ? WF_JSON_NO_ROW : is_shared ? WF_JSON_SEVERAL_ROWS : part->index;
}
