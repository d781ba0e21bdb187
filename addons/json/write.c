/* Writing a document as JSON, with a line for each value so that text tools can compare two. */
#include "print.h"

/* An edge, for listing with its source. */
typedef struct placed_edge {
    uint32_t place, relationship, index;
} placed_edge;

typedef struct writer {
    wf_json_printer printer;
    const weft_document *document;
    uint32_t *places; /* by slot: where an entity comes in the text */
    const placed_edge *edges;
    size_t edge_count, next_edge;
    unsigned depth;
    bool first; /* whether the innermost list is still empty */
} writer;

static void put(writer *w, const char *text) { wf_json_print(&w->printer, text); }

static void new_line(writer *w) {
    put(w, "\n");
    for (unsigned i = 0; i < w->depth; i++) put(w, "  ");
}

static void open_list(writer *w, const char *bracket) {
    put(w, bracket);
    w->depth++;
    w->first = true;
}

static void close_list(writer *w, const char *bracket) {
    w->depth--;
    if (!w->first) new_line(w);
    put(w, bracket);
    w->first = false;
}

static void next_item(writer *w) {
    if (!w->first) put(w, ",");
    w->first = false;
    new_line(w);
}

static void next_key(writer *w, const char *key) {
    next_item(w);
    wf_json_print_name(&w->printer, key);
    put(w, ": ");
}

static void open_member(writer *w, const char *key, const char *bracket) {
    next_key(w, key);
    open_list(w, bracket);
}

static void write_number(writer *w, const char *key, uint64_t number) {
    next_key(w, key);
    wf_json_print_integer(&w->printer, number);
}

static void write_ids(writer *w, const weft_entity *ids, uint32_t count) {
    put(w, "[");
    for (uint32_t i = 0; i < count; i++) {
        if (i) put(w, ", ");
        wf_json_print_integer(&w->printer, ids[i]);
    }
    put(w, "]");
}

static void write_fields(writer *w, const weft_document_type *type, uint32_t first) {
    open_member(w, "fields", "[");
    for (uint32_t i = first; i < type->field_count; i++) {
        const weft_field_info *field = &type->fields[i];
        next_item(w);
        put(w, "{\"name\": ");
        wf_json_print_name(&w->printer, field->name);
        put(w, ", \"type\": \"");
        put(w, weft_scalar_name(field->scalar));
        if (field->length > 1) {
            put(w, "[");
            wf_json_print_integer(&w->printer, field->length);
            put(w, "]");
        }
        put(w, "\", \"default\": ");
        wf_json_print_field(&w->printer, type, field, type->defaults);
        put(w, "}");
    }
    close_list(w, "]");
}

static void write_word(writer *w, const char *key, const char *word) {
    next_key(w, key);
    wf_json_print_name(&w->printer, word);
}

static void write_flag(writer *w, const char *key, bool set) {
    if (!set) return;
    next_key(w, key);
    put(w, "true");
}

static void write_type(writer *w, const weft_document_type *type) {
    open_member(w, type->name, "{");
    if (type->kind != WEFT_KIND_COMPONENT) write_word(w, "kind", wf_json_kinds[type->kind]);
    if (type->encoding != WEFT_ENCODING_FIELDS) write_word(w, "encoding", wf_json_encodings[type->encoding]);
    write_flag(w, "buffer", type->buffer);
    write_flag(w, "enableable", type->enableable);
    write_flag(w, "starts_off", type->starts_off);
    if (type->need_count) next_key(w, "needs");
    for (uint32_t i = 0; i < type->need_count; i++) {
        put(w, i ? ", " : "[");
        wf_json_print_name(&w->printer, type->needs[i]);
    }
    if (type->need_count) put(w, "]");
    uint32_t first = type->kind == WEFT_KIND_RELATIONSHIP;
    if (type->field_count > first) write_fields(w, type, first);
    close_list(w, "}");
}

/* One of the values that go under a type's name. Several make a list. */
static void write_value(writer *w, const weft_document_column *column, uint32_t index, bool is_first, bool is_last) {
    bool listed = !is_first || !is_last;
    if (is_first) next_key(w, w->document->types[column->type].name);
    if (listed && is_first) open_list(w, "[");
    if (listed) next_item(w);
    wf_json_print_value(&w->printer, column, index);
    if (listed && is_last) close_list(w, "]");
}

static void write_list(writer *w, const weft_document_column *column, uint32_t first, uint32_t end) {
    open_member(w, w->document->types[column->type].name, "[");
    for (uint32_t i = first; i < end; i++) {
        next_item(w);
        wf_json_print_value(&w->printer, column, i);
    }
    close_list(w, "]");
}

static int order_by_place(const void *a, const void *b) {
    return wf_json_order(((const placed_edge *)a)->place, ((const placed_edge *)b)->place);
}

/* The sort is stable, so a source's edges stay in order of relationship and target. */
static bool place_edges(writer *w) {
    const weft_document *document = w->document;
    size_t count = 0;
    for (uint32_t r = 0; r < document->relationship_count; r++) count += document->relationships[r].count;
    if (!count) return true;
    placed_edge *edges = wf_json_alloc(w->printer.call, count, sizeof *edges);
    w->places = wf_json_alloc(w->printer.call, document->slots, sizeof *w->places);
    if (!edges || !w->places) return false;
    for (uint32_t t = 0, place = 0; t < document->table_count; t++)
        for (uint32_t row = 0; row < document->tables[t].count; row++)
            w->places[wf_json_slot(document->tables[t].entities[row])] = place++;
    for (uint32_t r = 0; r < document->relationship_count; r++)
        for (uint32_t i = 0; i < document->relationships[r].count; i++)
            edges[w->edge_count++] =
                (placed_edge){w->places[wf_json_slot(document->relationships[r].sources[i])], r, i};
    w->edges = edges;
    return wf_json_sort(w->printer.call, edges, count, sizeof *edges, order_by_place);
}

static void write_edges(writer *w, uint32_t place) {
    bool is_first = true;
    for (; w->next_edge < w->edge_count; w->next_edge++) {
        const placed_edge *edge = &w->edges[w->next_edge], *next = edge + 1;
        if (edge->place != place) return;
        bool is_last =
            next == w->edges + w->edge_count || next->place != place || next->relationship != edge->relationship;
        write_value(w, &w->document->relationships[edge->relationship], edge->index, is_first, is_last);
        is_first = is_last;
    }
}

/* A bit is left out only where "on" is both the obvious reading and the right one. */
static void write_enable_bits(writer *w, const weft_document_table *table, uint32_t row) {
    bool opened = false;
    for (uint32_t c = 0; c < table->column_count; c++) {
        const weft_document_type *type = &w->document->types[table->columns[c].type];
        bool on = !type->enableable || table->columns[c].enabled[row / 8] >> (row % 8) & 1;
        if (on && !type->starts_off) continue;
        if (!opened) next_key(w, "enabled");
        put(w, opened ? ", " : "{");
        wf_json_print_name(&w->printer, type->name);
        put(w, on ? ": true" : ": false");
        opened = true;
    }
    if (opened) put(w, "}");
}

static void write_entity(writer *w, const weft_document_table *table, uint32_t row, uint32_t place) {
    next_item(w);
    open_list(w, "{");
    write_number(w, "id", table->entities[row]);
    open_member(w, "components", "{");
    for (uint32_t c = 0; c < table->column_count; c++) {
        const uint32_t *starts = table->columns[c].starts;
        if (starts)
            write_list(w, &table->columns[c], starts[row], starts[row + 1]);
        else
            write_value(w, &table->columns[c], row, true, true);
    }
    write_edges(w, place);
    close_list(w, "}");
    write_enable_bits(w, table, row);
    close_list(w, "}");
}

static weft_entity target_of(const writer *w, const weft_document_column *edges, uint32_t index) {
    size_t size = w->document->types[edges->type].size;
    return wf_json_get((const unsigned char *)edges->values + index * size, sizeof(weft_entity));
}

/* Lists the sources of those targets only, whose link order is not the order of the text. */
static void write_link_order(writer *w, const weft_document_column *edges) {
    bool opened = false;
    for (uint32_t first = 0, end; first < edges->count; first = end) {
        weft_entity target = target_of(w, edges, first);
        bool in_order = true;
        for (end = first + 1; end < edges->count; end++) {
            if (target_of(w, edges, end) != target) break;
            in_order &= w->places[wf_json_slot(edges->sources[end - 1])] < w->places[wf_json_slot(edges->sources[end])];
        }
        if (in_order) continue;
        if (!opened) open_member(w, w->document->types[edges->type].name, "{");
        opened = true;
        next_item(w);
        put(w, "\"");
        wf_json_print_integer(&w->printer, target);
        put(w, "\": ");
        write_ids(w, edges->sources + first, end - first);
    }
    if (opened) close_list(w, "}");
}

static void write_allocator(writer *w) {
    open_member(w, "allocator", "{");
    write_number(w, "slots", w->document->slots);
    write_number(w, "generation", w->document->generation);
    next_key(w, "free");
    write_ids(w, w->document->free_ids, w->document->free_count);
    close_list(w, "}");
}

static void write_inboxes(writer *w, const weft_document_inbox *inbox, const weft_document_inbox *end) {
    open_member(w, "inboxes", "{");
    while (inbox != end) {
        const char *system = inbox->system;
        open_member(w, system, "{");
        for (; inbox != end && strcmp(inbox->system, system) == 0; inbox++)
            write_list(w, &inbox->events, 0, inbox->events.count);
        close_list(w, "}");
    }
    close_list(w, "}");
}

static void write_sections(writer *w, const weft_document *document) {
    open_member(w, "types", "{");
    for (uint32_t i = 0; i < document->type_count; i++) write_type(w, &document->types[i]);
    close_list(w, "}");

    if (document->has_resources) {
        open_member(w, "resources", "{");
        for (uint32_t r = 0; r < document->resource_count; r++)
            for (uint32_t i = 0; i < document->resources[r].count; i++)
                write_value(w, &document->resources[r], i, i == 0, i + 1 == document->resources[r].count);
        close_list(w, "}");
    }
    if (document->inbox_count) write_inboxes(w, document->inboxes, document->inboxes + document->inbox_count);

    open_member(w, "entities", "[");
    for (uint32_t t = 0, place = 0; t < document->table_count; t++)
        for (uint32_t row = 0; row < document->tables[t].count; row++)
            write_entity(w, &document->tables[t], row, place++);
    close_list(w, "]");

    open_member(w, "link_order", "{");
    for (uint32_t i = 0; i < document->relationship_count; i++) write_link_order(w, &document->relationships[i]);
    close_list(w, "}");

    write_allocator(w);

    open_member(w, "blobs", "{");
    for (uint32_t i = 0; i < document->blob_count; i++) {
        next_key(w, document->blobs[i].name);
        wf_json_print_bytes(&w->printer, document->blobs[i].data, document->blobs[i].size);
    }
    close_list(w, "}");
}

bool wf_json_write(wf_json_call *call, const weft_document *document, weft_bytes *json) {
    writer w = {.printer = {.call = call, .document = document}, .document = document};
    if (!place_edges(&w)) return false;
    open_list(&w, "{");
    write_number(&w, "weft", weft_document_version(document));
    write_sections(&w, document);
    close_list(&w, "}\n");
    return wf_json_print_finish(&w.printer, json);
}
