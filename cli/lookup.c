/* Finding entities by ID, key, name or component, in a few passes over a document's tables. */
#include "lookup.h"

#include "values.h"

#include <stdlib.h>

/* The entities that meet each condition that is not zero. */
typedef struct criteria {
    weft_entity id;
    const weft_document_type *type;
    const char *text; /* in the type's one field, a string */
} criteria;

const weft_document_type *find_type(const weft_document *document, const char *name) {
    for (uint32_t i = 0; i < document->type_count; i++)
        if (strcmp(document->types[i].name, name) == 0) return &document->types[i];
    return NULL;
}

static const weft_document_column *find_column(const weft_document *document, const weft_document_table *table,
                                               const weft_document_type *type) {
    for (uint32_t i = 0; i < table->column_count; i++)
        if (&document->types[table->columns[i].type] == type) return &table->columns[i];
    return NULL;
}

static bool has_text(const weft_document *document, const weft_document_column *column, uint32_t row,
                     const char *wanted) {
    const weft_document_text *text = packed_text(document, packed_value(document, column, row));
    return text && text->size == strlen(wanted) && (!text->size || memcmp(text->data, wanted, text->size) == 0);
}

/* Counts the matches, and stores them unless `ids` is NULL. */
static size_t find_matches(const weft_document *document, criteria wanted, weft_entity *ids) {
    size_t count = 0;
    for (uint32_t i = 0; i < document->table_count; i++) {
        const weft_document_table *table = &document->tables[i];
        const weft_document_column *column = find_column(document, table, wanted.type);
        if (wanted.type && !column) continue;
        for (uint32_t row = 0; row < table->count; row++) {
            if (wanted.id && table->entities[row] != wanted.id) continue;
            if (wanted.text && !has_text(document, column, row, wanted.text)) continue;
            if (ids) ids[count] = table->entities[row];
            count++;
        }
    }
    return count;
}

static int order_of_ids(const void *first, const void *second) {
    weft_entity a = *(const weft_entity *)first, b = *(const weft_entity *)second;
    return (a > b) - (a < b);
}

static bool add_matches(tool *t, const weft_document *document, criteria wanted, entity_set *set) {
    size_t added = find_matches(document, wanted, NULL);
    if (!added) return true;
    weft_entity *ids = allocate(t, set->count + added, sizeof *ids);
    if (!ids) return false;
    if (set->count) memcpy(ids, set->ids, set->count * sizeof *ids);
    find_matches(document, wanted, ids + set->count);
    *set = (entity_set){ids, set->count + added};
    qsort(set->ids, set->count, sizeof *ids, order_of_ids);
    return true;
}

/* A file may give a built-in type's name to a type of another shape. */
static const weft_document_type *find_label_type(const weft_document *document, const weft_type *label) {
    const weft_document_type *type = find_type(document, label->name);
    return type && !type->buffer && type->field_count == 1 && type->fields->scalar == WEFT_SCALAR_STRING ? type : NULL;
}

bool add_entities_called(tool *t, const weft_document *document, const char *word, entity_set *set) {
    uint64_t id;
    const criteria ways[] = {{.id = parse_number(word, &id) ? id : WEFT_NONE},
                             {.type = find_label_type(document, WEFT_TYPE(weft_key)), .text = word},
                             {.type = find_label_type(document, WEFT_TYPE(weft_name)), .text = word}};
    size_t before = set->count;
    for (size_t i = 0; i < sizeof ways / sizeof *ways && set->count == before; i++)
        if ((ways[i].id || ways[i].type) && !add_matches(t, document, ways[i], set)) return false;
    return true;
}

bool add_entities_with(tool *t, const weft_document *document, const char *type, entity_set *set) {
    criteria wanted = {.type = find_type(document, type)};
    return !wanted.type || add_matches(t, document, wanted, set);
}

bool set_has(const entity_set *set, weft_entity e) {
    return set->count && bsearch(&e, set->ids, set->count, sizeof e, order_of_ids);
}

static weft_entity find_in_slot(const weft_entity *ids, uint32_t count, uint32_t slot) {
    for (uint32_t i = 0; i < count; i++)
        if (slot_of(ids[i]) == slot) return ids[i];
    return WEFT_NONE;
}

void complain_of_entity(const input *in, const char *word) {
    const weft_document *document = in->document;
    weft_entity e, holder = WEFT_NONE;
    if (!parse_number(word, &e)) {
        complain(in->path, "no entity has the key or name \"%s\"", word);
        return;
    }
    for (uint32_t i = 0; i < document->table_count && !holder; i++)
        holder = find_in_slot(document->tables[i].entities, document->tables[i].count, slot_of(e));
    if (holder > e)
        complain(in->path, "entity %s is stale: it was despawned, and its slot now holds entity %" PRIu64, word,
                 holder);
    else if (find_in_slot(document->free_ids, document->free_count, slot_of(e)) > e)
        complain(in->path, "entity %s is stale: it was despawned, and its slot is free", word);
    else
        complain(in->path, "there is no entity %s", word);
}
