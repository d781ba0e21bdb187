/* `weft show`: the values in a save. Each line starts with whose they are, so that it makes sense after grep. */
#include "lookup.h"
#include "os.h"
#include "progress.h"
#include "values.h"

/* One end of an edge. Those of an entity form a list. */
typedef struct edge_end {
    const struct edge_end *next;
    uint32_t index;
    uint16_t relationship;
    bool is_target;
} edge_end;

/* Where the entity in a slot is. */
typedef struct place {
    const weft_document_table *table; /* NULL: there is none */
    const edge_end *ends;
    uint32_t row;
} place;

static void add_end(place *places, weft_entity e, edge_end *room, edge_end end) {
    *room = end;
    room->next = places[slot_of(e)].ends;
    places[slot_of(e)].ends = room;
}

/* Lists grow at the front. Going backward leaves in each the entity's own edges, then those to it in link order. */
static bool add_edges(tool *t, const weft_document *document, place *places) {
    size_t count = 0;
    for (uint32_t r = 0; r < document->relationship_count; r++) count += document->relationships[r].count;
    edge_end *room = allocate(t, count, 2 * sizeof *room);
    if (!room) return false;
    for (uint16_t r = (uint16_t)document->relationship_count; r-- > 0;)
        for (uint32_t i = document->relationships[r].count; i-- > 0;)
            add_end(places, edge_target(document, &document->relationships[r], i), room++,
                    (edge_end){NULL, i, r, true});
    for (uint16_t r = (uint16_t)document->relationship_count; r-- > 0;)
        for (uint32_t i = document->relationships[r].count; i-- > 0;)
            add_end(places, document->relationships[r].sources[i], room++, (edge_end){NULL, i, r, false});
    return true;
}

static const place *places_by_slot(tool *t, const weft_document *document) {
    place *places = allocate(t, document->slot_count, sizeof *places);
    if (!places) return NULL;
    for (uint32_t i = 0; i < document->table_count; i++)
        for (uint32_t row = 0; row < document->tables[i].count; row++)
            places[slot_of(document->tables[i].entities[row])] = (place){&document->tables[i], NULL, row};
    return add_edges(t, document, places) ? places : NULL;
}

static void begin_line(const char *owner, const weft_document *document, const weft_document_column *column) {
    fputs(owner, stdout);
    show_text(stdout, document->types[column->type].name);
}

static void show_item(const char *owner, const weft_document *document, const weft_document_column *column,
                      uint32_t first, uint32_t index) {
    begin_line(owner, document, column);
    printf("[%" PRIu32 "]", index);
    show_value(document, column, first + index, 0);
    putchar('\n');
}

static void show_component(const char *owner, const weft_document *document, const weft_document_column *column,
                           uint32_t row) {
    uint32_t elements = column->starts ? column->starts[row + 1] - column->starts[row] : 0;
    begin_line(owner, document, column);
    if (column->starts)
        printf(" (%" PRIu32 " element%s)", elements, plural(elements));
    else
        show_value(document, column, row, 0);
    if (document->types[column->type].enableable)
        fputs(column->enabled[row / 8] >> (row % 8) & 1 ? " (on)" : " (off)", stdout);
    putchar('\n');
    for (uint32_t i = 0; i < elements; i++) show_item(owner, document, column, column->starts[row], i);
}

static void show_edge(const char *owner, const weft_document *document, const edge_end *end) {
    const weft_document_column *edges = &document->relationships[end->relationship];
    begin_line(owner, document, edges);
    fputs(end->is_target ? " <- " : " -> ", stdout);
    show_entity_id(end->is_target ? edges->sources[end->index] : edge_target(document, edges, end->index));
    show_value(document, edges, end->index, 1);
    putchar('\n');
}

static void show_entity(const weft_document *document, const place *at) {
    char owner[sizeof "entity 18446744073709551615, "];
    weft_entity e = at->table->entities[at->row];
    snprintf(owner, sizeof owner, "entity %" PRIu64 ", ", e);
    printf("entity %" PRIu64 "\n", e);
    for (uint32_t i = 0; i < at->table->column_count; i++)
        show_component(owner, document, &at->table->columns[i], at->row);
    for (const edge_end *end = at->ends; end; end = end->next) show_edge(owner, document, end);
}

/* A NULL set takes them all. Output that may be going to a screen is its own sign of progress, and another line would
 * land in the middle of it. */
static void show_entities(const weft_document *document, const place *places, const entity_set *chosen) {
    bool goes_to_file = os_stdout_is_file();
    progress_stage("writing", NULL);
    for (uint32_t slot = 1; slot < document->slot_count && !ferror(stdout); slot++) {
        const place *at = &places[slot];
        if (goes_to_file && slot % PROGRESS_STRIDE == 0) progress_advance(slot, document->slot_count);
        if (at->table && (!chosen || set_has(chosen, at->table->entities[at->row]))) show_entity(document, at);
    }
}

/* Some of Weft's own resources are lists. */
static void show_resource(const weft_document *document, const weft_document_column *column) {
    if (column->count == 1)
        show_component("resource ", document, column, 0);
    else
        for (uint32_t i = 0; i < column->count; i++) show_item("resource ", document, column, 0, i);
}

static void begin_inbox_line(const weft_document_inbox *inbox) {
    fputs("inbox of ", stdout);
    show_quoted(stdout, inbox->system, strlen(inbox->system));
}

static void show_inbox(const weft_document *document, const weft_document_inbox *inbox) {
    const weft_document_column *events = &inbox->events;
    begin_inbox_line(inbox);
    begin_line(", ", document, events);
    printf(" (%" PRIu32 " event%s)\n", events->count, plural(events->count));
    if (!document->types[events->type].size) return;
    for (uint32_t i = 0; i < events->count; i++) {
        begin_inbox_line(inbox);
        show_item(", ", document, events, 0, i);
    }
}

static void show_blob(const weft_blob *blob) {
    fputs("blob ", stdout);
    show_text(stdout, blob->name);
    printf(" (%" PRIu64 " byte%s)\n", (uint64_t)blob->size, plural(blob->size));
}

static void show_the_rest(const weft_document *document) {
    for (uint32_t i = 0; i < document->resource_count; i++) show_resource(document, &document->resources[i]);
    for (uint32_t i = 0; i < document->inbox_count; i++) show_inbox(document, &document->inboxes[i]);
    for (uint32_t i = 0; i < document->blob_count; i++) show_blob(&document->blobs[i]);
}

int run_show(tool *t) {
    const input *in = &t->inputs[0];
    const char *word = t->arguments.operands[1];
    entity_set chosen = {0};
    if (!read_inputs(t, 1) || !require_documents(t, 1)) return STATUS_ERROR;
    if (word && !add_entities_called(t, in->document, word, &chosen)) return STATUS_ERROR;
    if (word && !chosen.count) {
        complain_of_entity(in, word);
        return STATUS_ERROR;
    }
    const place *places = places_by_slot(t, in->document);
    if (!places) return STATUS_ERROR;
    progress_erase();
    show_entities(in->document, places, word ? &chosen : NULL);
    if (!word) show_the_rest(in->document);
    return STATUS_OK;
}
