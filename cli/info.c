/* `weft info`: a summary of a save. */
#include "cli.h"
#include "progress.h"

typedef struct type_use {
    uint64_t values, elements;
} type_use;

static void count_values(type_use *uses, const weft_document_column *columns, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uses[columns[i].type].values += columns[i].count;
        if (columns[i].starts) uses[columns[i].type].elements += columns[i].starts[columns[i].count];
    }
}

static void show_fields(const weft_document_type *type) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const weft_field_info *field = &type->fields[i];
        printf("%s%s ", i ? ", " : " { ", weft_scalar_name(field->scalar));
        show_text(stdout, field->name);
        if (field->length > 1) printf("[%" PRIu32 "]", field->length);
    }
    if (type->field_count) fputs(" }", stdout);
}

static void show_type(const weft_document_type *type, type_use use) {
    static const char *const kinds[] = {"component", "relationship", "resource"};
    static const char *const encodings[] = {"", " (opaque)", " (saved by hooks)"};
    bool tag = type->kind == WEFT_KIND_COMPONENT && !type->field_count;
    printf("%10" PRIu64 "  %-12s  ", use.values, tag ? "tag" : type->buffer ? "buffer" : kinds[type->kind]);
    show_text(stdout, type->name);
    show_fields(type);
    if (type->buffer) printf(" (%" PRIu64 " element%s)", use.elements, plural(use.elements));
    printf("%s%s\n", encodings[type->encoding], type->enableable ? " (enableable)" : "");
}

static void show_inboxes(const weft_document *document) {
    printf("inboxes:   %" PRIu32 "\n", document->inbox_count);
    for (uint32_t i = 0; i < document->inbox_count; i++) {
        const weft_document_inbox *inbox = &document->inboxes[i];
        printf("%10" PRIu32 "  %-12s  ", inbox->events.count, "events");
        show_text(stdout, document->types[inbox->events.type].name);
        fputs(" for ", stdout);
        show_text(stdout, inbox->system);
        putchar('\n');
    }
}

static void show_contents(const weft_document *document) {
    type_use uses[WEFT_MAX_TYPES] = {0};
    uint64_t entities = 0, edges = 0;
    for (uint32_t i = 0; i < document->table_count; i++) {
        entities += document->tables[i].count;
        count_values(uses, document->tables[i].columns, document->tables[i].column_count);
    }
    for (uint32_t i = 0; i < document->relationship_count; i++) edges += document->relationships[i].count;
    count_values(uses, document->relationships, document->relationship_count);
    count_values(uses, document->resources, document->resource_count);

    printf("entities:  %" PRIu64 "\n", entities);
    printf("edges:     %" PRIu64 "\n", edges);
    printf("free IDs:  %" PRIu32 "\n", document->free_count);
    if (document->has_resources)
        printf("resources: %" PRIu32 "\n", document->resource_count);
    else
        puts("resources: not saved");
    printf("types:     %" PRIu32 "\n", document->type_count);
    for (uint32_t i = 0; i < document->type_count; i++) show_type(&document->types[i], uses[i]);
    if (document->inbox_count) show_inboxes(document);
    printf("blobs:     %" PRIu32 "\n", document->blob_count);
    for (uint32_t i = 0; i < document->blob_count; i++) {
        printf("%10" PRIu64 "  %-12s  ", (uint64_t)document->blobs[i].size, "bytes");
        show_text(stdout, document->blobs[i].name);
        putchar('\n');
    }
}

int run_info(tool *t) {
    const input *in = &t->inputs[0];
    if (!read_inputs(t, 1)) return STATUS_ERROR;
    if (in->is_recording && !(t->arguments.options & OPTION_STEP)) return run_recording_info(t);
    if (!require_documents(t, 1)) return STATUS_ERROR;
    progress_erase();
    printf("format:    %s, version %" PRIu32 ", %" PRIu64 " bytes\n", in->was_json ? "JSON" : "binary",
           weft_document_version(in->document), in->size);
    if (in->is_recording) printf("keyframe:  of step %" PRIu64 "\n", t->arguments.step);
    show_contents(in->document);
    return STATUS_OK;
}
