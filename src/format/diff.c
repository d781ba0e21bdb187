/* Comparing two documents, by ID and by name, and putting each difference into words. */
#include "format/convert.h"
#include "format/saved_ids.h"
#include "stage/moment.h"

#include <stdarg.h>
#include <stdio.h>

enum { SHOWN_BYTES = 40, SHOWN_BEFORE = 8, SENTENCE_BYTES = 1024 };

/* One document of the two. */
typedef struct side {
    const weft_document *document;
    wf_saved_ids saved_ids;
    uint32_t *ranks;                   /* by type: its place among the names of both documents */
    const weft_document_column *edges; /* of the relationship in hand, or NULL */
    uint32_t row;                      /* of the entity in hand */
} side;

typedef struct differ {
    wf_codec *codec;
    side a, b;
    uint32_t rank_count;
    const weft_field_info ***partners; /* by type and field of `a`: the field of that name in `b`, or NULL */
    weft_difference_fn *visit;
    void *ctx;
    bool stopped;
    uint64_t unpaired; /* the items so far that one document lacks */
    /* What is being compared: "entity 7, ", a type, and the target or index that tells its values apart. */
    weft_entity entity;
    const char *owner, *type;
    wf_phrase which, element;
} differ;

/* An edge, for sorting by source. */
typedef struct edge_key {
    weft_entity source, target;
    uint32_t index;
} edge_key;

typedef int pair_order_fn(const differ *d, const void *a, const void *b);
typedef void pair_visit_fn(differ *d, const void *a, const void *b);

static bool has_stopped(const differ *d) { return d->stopped || d->codec->result; }

/* Goes through two sorted lists together. `visit` gets NULL in place of the partner that an item lacks. */
static void visit_pairs(differ *d, pair_order_fn *order_of, pair_visit_fn *visit, size_t item_size, const void *list_a,
                        uint32_t count_a, const void *list_b, uint32_t count_b) {
    uint32_t i = 0, j = 0;
    while (!has_stopped(d)) {
        const void *a = i < count_a ? (const char *)list_a + i * item_size : NULL;
        const void *b = j < count_b ? (const char *)list_b + j * item_size : NULL;
        if (!a && !b) return;
        int order = a && b ? order_of(d, a, b) : 0;
        if (order < 0) b = NULL;
        if (order > 0) a = NULL;
        visit(d, a, b);
        i += a != NULL;
        j += b != NULL;
    }
}

/* The same for the list that two records have under one name. */
#define VISIT_LISTS(d, order_of, visit, a, b, list, count) \
    visit_pairs(d, order_of, visit, sizeof *(a)->list, (a)->list, (a)->count, (b)->list, (b)->count)

static void focus_on(differ *d, weft_entity entity, const char *owner, const char *type) {
    d->entity = entity;
    d->type = type;
    d->which.text[0] = '\0';
    d->owner = owner;
}

WF_PRINTF(3, 4) static void tell(differ *d, const char *field, const char *format, ...) {
    if (has_stopped(d)) return;
    char text[SENTENCE_BYTES], message[SENTENCE_BYTES];
    wf_phrase entity = d->entity ? wf_say("entity " WF_ID "%s", d->entity, d->type ? ", " : "") : wf_say("%s", "");
    int used = snprintf(text, sizeof text, "%.40s%.120s%.100s%.40s%s%.100s%.20s: ", entity.text, d->owner,
                        d->type ? d->type : "", d->which.text, field ? "." : "", field ? field : "", d->element.text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + used, sizeof text - (size_t)used, format, arguments);
    va_end(arguments);
    wf_escape(message, sizeof message, text, strlen(text), false);
    d->stopped = !d->visit(&(weft_difference){d->entity, d->type, field, message}, d->ctx);
}

static void tell_unequal(differ *d, const char *field, wf_phrase left, wf_phrase right) {
    tell(d, field, "%s != %s", left.text, right.text);
}

/* Tells of an item that one document lacks, and gives whether both have it. */
static bool in_both(differ *d, const char *field, bool in_first, bool in_second) {
    d->unpaired += in_first != in_second;
    if (in_first != in_second) tell(d, field, "only in the %s", in_first ? "first" : "second");
    return in_first && in_second;
}

static int order_of_numbers(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

/* Types and blobs start with their names. */
static int order_of_names(const differ *d, const void *a, const void *b) {
    (void)d;
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int order_of_columns(const differ *d, const void *a, const void *b) {
    return order_of_numbers(d->a.ranks[((const weft_document_column *)a)->type],
                            d->b.ranks[((const weft_document_column *)b)->type]);
}

static const char *name_of_columns(const differ *d, const weft_document_column *a, const weft_document_column *b) {
    return a ? d->a.document->types[a->type].name : d->b.document->types[b->type].name;
}

static wf_phrase say_text(const weft_document_text *text, size_t from, bool binary) {
    if (!text) return wf_say("null");
    if (!text->size) return wf_say("\"\"");
    size_t rest = text->size - from;
    char shown[4 * SHOWN_BYTES + 1];
    wf_escape(shown, sizeof shown, (const char *)text->data + from, WF_MIN(rest, SHOWN_BYTES), binary);
    return wf_say("%s\"%s\"%s", from ? "..." : "", shown, rest > SHOWN_BYTES ? "..." : "");
}

static void diff_texts(differ *d, const char *field, const weft_document_text *a, const weft_document_text *b,
                       bool binary) {
    if (!a && !b) return;
    size_t same = 0, shared = a && b ? WF_MIN(a->size, b->size) : 0;
    while (same < shared && ((const char *)a->data)[same] == ((const char *)b->data)[same]) same++;
    if (a && b && same == a->size && same == b->size) return;
    size_t from = same < SHOWN_BYTES ? 0 : same - SHOWN_BEFORE;
    tell_unequal(d, field, say_text(a, from, binary), say_text(b, from, binary));
}

static void diff_field(differ *d, const weft_field_info *field, const unsigned char *a, const unsigned char *b,
                       bool binary) {
    if (field->scalar != WEFT_SCALAR_STRING && memcmp(a, b, field->size) == 0) return;
    if (field->scalar == WEFT_SCALAR_CHAR) {
        weft_document_text left = wf_used_chars(a, field->size), right = wf_used_chars(b, field->size);
        diff_texts(d, field->name, &left, &right, binary);
        return;
    }
    uint32_t width = weft_scalar_packed_size(field->scalar);
    for (uint32_t i = 0; i < field->length; i++, a += width, b += width) {
        if (d->stopped) break;
        if (field->length > 1) d->element = wf_say("[%" PRIu32 "]", i);
        uint64_t x = wf_packed_get(a, width), y = wf_packed_get(b, width);
        if (field->scalar == WEFT_SCALAR_STRING)
            diff_texts(d, field->name, wf_saved_text(d->a.document, a), wf_saved_text(d->b.document, b), binary);
        else if (field->scalar == WEFT_SCALAR_BOOL ? !x != !y : x != y)
            tell_unequal(d, field->name, wf_say_number(field->scalar, x), wf_say_number(field->scalar, y));
    }
    d->element.text[0] = '\0';
}

static const weft_field_info *field_called(const weft_document_type *type, const char *name, uint32_t hint) {
    if (hint < type->field_count && strcmp(type->fields[hint].name, name) == 0) return &type->fields[hint];
    for (uint32_t i = 0; i < type->field_count; i++)
        if (strcmp(type->fields[i].name, name) == 0) return &type->fields[i];
    return NULL;
}

/* Names are compared here, once, so that their length adds nothing to the cost of a row. */
static void pair_types(differ *d, const void *first, const void *second) {
    const weft_document_type *a = first, *b = second;
    if (a) d->a.ranks[a - d->a.document->types] = d->rank_count;
    if (b) d->b.ranks[b - d->b.document->types] = d->rank_count;
    d->rank_count++;
    const weft_field_info **partners = a && b ? wf_codec_take(d->codec, a->field_count, sizeof *partners) : NULL;
    if (!partners) return;
    d->partners[a - d->a.document->types] = partners;
    for (uint32_t i = 0; i < a->field_count; i++) partners[i] = field_called(b, a->fields[i].name, i);
}

/* Fields that the schemas do not share are told once, with the schemas. */
static void diff_values(differ *d, const weft_document_type *type_a, const unsigned char *a, const unsigned char *b) {
    const weft_field_info **partners = d->partners[type_a - d->a.document->types];
    for (uint32_t i = 0; i < type_a->field_count; i++) {
        const weft_field_info *field = &type_a->fields[i], *other = partners[i];
        if (other && other->scalar == field->scalar && other->length == field->length)
            diff_field(d, field, a + field->offset, b + other->offset, type_a->encoding != WEFT_ENCODING_FIELDS);
    }
}

/* Two runs of packed values, from the first of each. */
static void diff_runs(differ *d, const weft_document_column *a, uint32_t first_a, const weft_document_column *b,
                      uint32_t first_b, uint32_t count) {
    for (uint32_t i = 0; i < count && !has_stopped(d); i++) {
        d->which = wf_say("[%" PRIu32 "]", i);
        diff_values(d, &d->a.document->types[a->type], wf_saved_value(d->a.document, a, first_a + i),
                    wf_saved_value(d->b.document, b, first_b + i));
    }
    d->which.text[0] = '\0';
}

/* A plain value counts as a buffer of one. */
static void diff_buffers(differ *d, const weft_document_column *a, uint32_t row_a, const weft_document_column *b,
                         uint32_t row_b) {
    uint32_t count_a = wf_saved_length(a, row_a), count_b = wf_saved_length(b, row_b);
    if (count_a != count_b) tell(d, NULL, "%" PRIu32 " elements != %" PRIu32, count_a, count_b);
    diff_runs(d, a, wf_saved_start(a, row_a), b, wf_saved_start(b, row_b), WF_MIN(count_a, count_b));
}

static void diff_rows(differ *d, const weft_document_column *a, uint32_t row_a, const weft_document_column *b,
                      uint32_t row_b) {
    const weft_document_type *type_a = &d->a.document->types[a->type], *type_b = &d->b.document->types[b->type];
    if (type_a->size && type_b->size && (type_a->buffer || type_b->buffer))
        diff_buffers(d, a, row_a, b, row_b);
    else if (type_a->size && type_b->size)
        diff_values(d, type_a, wf_saved_value(d->a.document, a, row_a), wf_saved_value(d->b.document, b, row_b));
    bool on_a = !type_a->enableable || wf_saved_bit(a->enabled, row_a);
    bool on_b = !type_b->enableable || wf_saved_bit(b->enabled, row_b);
    if (on_a != on_b) tell(d, NULL, "%s", on_a ? "on != off" : "off != on");
}

static void diff_component(differ *d, const void *a, const void *b) {
    d->type = name_of_columns(d, a, b);
    if (in_both(d, NULL, a, b)) diff_rows(d, a, d->a.row, b, d->b.row);
}

static int order_of_entities(const differ *d, const void *first, const void *second) {
    (void)d;
    weft_entity a = ((const wf_saved_id *)first)->id, b = ((const wf_saved_id *)second)->id;
    return wf_slot(a) != wf_slot(b) ? order_of_numbers(wf_slot(a), wf_slot(b)) : order_of_numbers(a, b);
}

static void diff_entity(differ *d, const void *first, const void *second) {
    const wf_saved_id *a = first, *b = second;
    focus_on(d, a ? a->id : b->id, "", NULL);
    if (!in_both(d, NULL, a, b)) return;
    const weft_document_table *table_a = &d->a.document->tables[a->table], *table_b = &d->b.document->tables[b->table];
    d->a.row = a->row;
    d->b.row = b->row;
    VISIT_LISTS(d, order_of_columns, diff_component, table_a, table_b, columns, column_count);
}

static int order_of_edges(const differ *d, const void *first, const void *second) {
    (void)d;
    const edge_key *a = first, *b = second;
    return a->source != b->source ? order_of_numbers(a->source, b->source) : order_of_numbers(a->target, b->target);
}

static bool edge_key_before(const void *a, const void *b) { return order_of_edges(NULL, a, b) < 0; }

static edge_key *edges_by_source(wf_codec *codec, const side *s, uint32_t count) {
    edge_key *keys = wf_codec_take(codec, count, sizeof *keys);
    if (!keys) return NULL;
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (edge_key){s->edges->sources[i], wf_saved_target(s->document, s->edges, i), i};
    wf_sort(keys, 0, count, sizeof *keys, edge_key_before);
    return keys;
}

static void diff_edge(differ *d, const void *first, const void *second) {
    const edge_key *a = first, *b = second, *edge = a ? a : b;
    focus_on(d, edge->source, "", name_of_columns(d, d->a.edges, d->b.edges));
    d->which = wf_say("(" WF_ID ")", edge->target);
    if (in_both(d, NULL, a, b)) diff_rows(d, d->a.edges, a->index, d->b.edges, b->index);
}

/* Both columns hold the same edges. */
static void diff_link_order(differ *d, const weft_document_column *a, const weft_document_column *b) {
    weft_entity told = WEFT_NONE;
    for (uint32_t i = 0; i < a->count; i++) {
        weft_entity target = wf_saved_target(d->a.document, a, i);
        if (a->sources[i] == b->sources[i] || target == told) continue;
        told = target;
        focus_on(d, target, "sources of ", name_of_columns(d, a, b));
        tell(d, NULL, "linked next is " WF_ID " != " WF_ID, a->sources[i], b->sources[i]);
    }
}

static void diff_relationship(differ *d, const void *first, const void *second) {
    const weft_document_column *a = d->a.edges = first, *b = d->b.edges = second;
    uint32_t count_a = a ? a->count : 0, count_b = b ? b->count : 0;
    const edge_key *keys_a = edges_by_source(d->codec, &d->a, count_a),
                   *keys_b = edges_by_source(d->codec, &d->b, count_b);
    uint64_t unpaired = d->unpaired;
    visit_pairs(d, order_of_edges, diff_edge, sizeof *keys_a, keys_a, count_a, keys_b, count_b);
    if (a && b && count_a == count_b && d->unpaired == unpaired) diff_link_order(d, a, b);
}

static void diff_resource(differ *d, const void *first, const void *second) {
    const weft_document_column *a = first, *b = second;
    focus_on(d, WEFT_NONE, "resource ", name_of_columns(d, a, b));
    if (!in_both(d, NULL, a, b)) return;
    if (a->count != b->count) {
        tell(d, NULL, "%" PRIu32 " values != %" PRIu32, a->count, b->count);
        return;
    }
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->count > 1) d->which = wf_say("[%" PRIu32 "]", i);
        diff_rows(d, a, i, b, i);
    }
}

static int order_of_inboxes(const differ *d, const void *first, const void *second) {
    const weft_document_inbox *a = first, *b = second;
    int order = strcmp(a->system, b->system);
    return order ? order : order_of_columns(d, &a->events, &b->events);
}

/* An inbox that a document lacks is an empty one. */
static void diff_inbox(differ *d, const void *first, const void *second) {
    const weft_document_inbox *a = first, *b = second;
    wf_phrase owner = wf_say("inbox of \"%.100s\", ", a ? a->system : b->system);
    focus_on(d, WEFT_NONE, owner.text, name_of_columns(d, a ? &a->events : NULL, b ? &b->events : NULL));
    uint32_t count_a = a ? a->events.count : 0, count_b = b ? b->events.count : 0;
    if (count_a != count_b) tell(d, NULL, "%" PRIu32 " events != %" PRIu32, count_a, count_b);
    if (a && b && d->a.document->types[a->events.type].size && d->b.document->types[b->events.type].size)
        diff_runs(d, &a->events, 0, &b->events, 0, WF_MIN(count_a, count_b));
    d->owner = "";
}

static wf_phrase say_field_type(const weft_field_info *field) {
    const char *scalar = weft_scalar_name(field->scalar);
    return field->length > 1 ? wf_say("%s[%lu]", scalar, (unsigned long)field->length) : wf_say("%s", scalar);
}

static wf_phrase say_nature(const weft_document_type *type) {
    static const char *const encodings[] = {
        [WEFT_ENCODING_FIELDS] = "", [WEFT_ENCODING_OPAQUE] = "opaque ", [WEFT_ENCODING_HOOKS] = "hook-saved "};
    return wf_say("%s%s%s%s", type->enableable ? "enableable " : "", encodings[type->encoding],
                  type->buffer ? "buffer" : wf_kind_noun(type->kind), type->starts_off ? " that starts off" : "");
}

static void diff_schema(differ *d, const void *first, const void *second) {
    const weft_document_type *a = first, *b = second;
    /* A type that only one document has shows where it is used. */
    if (!a || !b) return;
    focus_on(d, WEFT_NONE, "type ", a->name);
    wf_phrase left = say_nature(a), right = say_nature(b);
    if (strcmp(left.text, right.text) != 0) tell_unequal(d, NULL, left, right);
    for (uint32_t i = 0; i < a->field_count; i++) {
        const weft_field_info *field = &a->fields[i], *other = field_called(b, field->name, i);
        if (!in_both(d, field->name, true, other)) continue;
        if (other->scalar != field->scalar || other->length != field->length)
            tell_unequal(d, field->name, say_field_type(field), say_field_type(other));
    }
    for (uint32_t i = 0; i < b->field_count; i++)
        in_both(d, b->fields[i].name, field_called(a, b->fields[i].name, i), true);
    focus_on(d, WEFT_NONE, "default of ", a->name);
    diff_values(d, a, a->defaults, b->defaults);
}

static void diff_blob(differ *d, const void *first, const void *second) {
    const weft_blob *a = first, *b = second;
    focus_on(d, WEFT_NONE, "blob ", NULL);
    d->which = wf_say("%s", a ? a->name : b->name);
    if (in_both(d, NULL, a, b))
        diff_texts(d, NULL, &(weft_document_text){a->data, a->size}, &(weft_document_text){b->data, b->size}, true);
}

/* Both documents hold the same entities. */
static void diff_row_order(differ *d) {
    const weft_document_table *a = d->a.document->tables, *b = d->b.document->tables;
    for (uint32_t seen = 0, i = 0, j = 0; seen < d->a.saved_ids.count; seen++, i++, j++) {
        if (i == a->count) a++, i = 0;
        if (j == b->count) b++, j = 0;
        if (a->entities[i] == b->entities[j]) continue;
        focus_on(d, a->entities[i], "", NULL);
        tell(d, NULL, "the order of rows differs: in its place the second has entity " WF_ID, b->entities[j]);
        return;
    }
}

static void diff_allocator_number(differ *d, const char *what, uint64_t a, uint64_t b) {
    focus_on(d, WEFT_NONE, what, NULL);
    if (a != b) tell(d, NULL, "%" PRIu64 " != %" PRIu64, a, b);
}

static void diff_allocators(differ *d, const weft_document *a, const weft_document *b) {
    diff_allocator_number(d, "allocator, slots", a->slots, b->slots);
    diff_allocator_number(d, "allocator, generation", a->generation, b->generation);
    diff_allocator_number(d, "allocator, number of free IDs", a->free_count, b->free_count);
    uint32_t i = a->free_count == b->free_count ? a->free_count : 0;
    while (i && a->free_ids[i - 1] == b->free_ids[i - 1]) i--;
    if (i) diff_allocator_number(d, "allocator, free IDs", a->free_ids[i - 1], b->free_ids[i - 1]);
}

static bool prepare_side(wf_codec *codec, const weft_document *document, side *s) {
    s->document = document;
    s->ranks = wf_codec_take(codec, document->type_count, sizeof *s->ranks);
    return s->ranks && wf_saved_ids_build(codec, document, &s->saved_ids);
}

static void diff_documents(differ *d, const weft_document *a, const weft_document *b) {
    d->partners = wf_codec_take(d->codec, a->type_count, sizeof *d->partners);
    if (!prepare_side(d->codec, a, &d->a) || !prepare_side(d->codec, b, &d->b)) return;
    VISIT_LISTS(d, order_of_names, pair_types, a, b, types, type_count);
    VISIT_LISTS(d, order_of_entities, diff_entity, &d->a.saved_ids, &d->b.saved_ids, members, count);
    VISIT_LISTS(d, order_of_columns, diff_relationship, a, b, relationships, relationship_count);
    /* Other entities or types move rows as a matter of course. */
    bool rows_compare = !d->unpaired;
    focus_on(d, WEFT_NONE, "resources", NULL);
    if (in_both(d, NULL, a->has_resources, b->has_resources)) {
        VISIT_LISTS(d, order_of_columns, diff_resource, a, b, resources, resource_count);
        VISIT_LISTS(d, order_of_inboxes, diff_inbox, a, b, inboxes, inbox_count);
    }
    VISIT_LISTS(d, order_of_names, diff_schema, a, b, types, type_count);
    VISIT_LISTS(d, order_of_names, diff_blob, a, b, blobs, blob_count);
    if (rows_compare && !has_stopped(d)) diff_row_order(d);
    diff_allocators(d, a, b);
}

weft_result weft_document_diff(weft_world *w, const weft_document *a, const weft_document *b, weft_difference_fn *visit,
                               void *ctx) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    wf_codec codec = {.world = w, .heap = w->env.temporary, .call = "weft_document_diff"};
    differ d = {.codec = &codec, .visit = visit, .ctx = ctx};
    /* In a job or a hook the world cannot be destroyed anyway, and other threads may be here too. */
    bool holds_world = !wf_only_reads(w);
    if (holds_world) w->busy++;
    if (!a || !b || !visit)
        wf_codec_fail(&codec, WEFT_ERROR_ARGUMENT, WEFT_NONE, "a document or `visit` is NULL; pass all three");
    else if (wf_document_check(&codec, a) && wf_document_check(&codec, b))
        diff_documents(&d, a, b);
    if (holds_world) w->busy--;
    return wf_codec_end(&codec);
}
