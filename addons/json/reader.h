/* Reading JSON into a document: what its parts share. Each part reports the first error and returns false. */
#ifndef WF_JSON_READER_H
#define WF_JSON_READER_H

#include "tree.h"

#define WF_JSON_NO_TYPE UINT32_MAX

/* One element of "entities". */
typedef struct wf_json_entity {
    weft_entity id;
    const char *label; /* where its "id" is a name */
    bool numbered;     /* whether its "id" is a number */
    bool has_edges;
    const wf_json_node *components, *enabled;
} wf_json_entity;

/* An entry of a list that ascends by name. */
typedef struct wf_json_name {
    const char *name;
    uint32_t index;
} wf_json_name;

/* What the text and the world say of one type. */
typedef struct wf_json_type {
    const char *name;
    const wf_json_node *schema, *resource;
    const weft_type_info *registered;
    wf_json_name *field_names;
    uint32_t *renamed, renamed_count; /* the fields that have former names */
} wf_json_type;

typedef struct wf_json_reader {
    wf_json_call *call;
    weft_document document;
    weft_document_type *types;
    weft_document_table *tables;
    weft_document_text *texts;
    wf_json_type *mentions; /* by type */
    wf_json_entity *entities;
    wf_json_entity **by_slot, **by_label;
    uint32_t entity_count, label_count;
    const wf_json_node **members; /* by field, what the object in hand gives */
} wf_json_reader;

/* Nothing describes such a type, so its values are passed over. */
static inline bool wf_json_is_unknown(const wf_json_reader *r, uint32_t type) {
    return !r->mentions[type].schema && !r->mentions[type].registered;
}

/* ids.c */

/* Lists the entities, gives each an ID, and settles the allocator's state. */
bool wf_json_read_ids(wf_json_reader *r, const wf_json_node *entities, const wf_json_node *allocator);

/* Makes errors name this entity and, unless it is NULL, a type. */
void wf_json_enter_entity(wf_json_reader *r, const wf_json_entity *entity, const char *type);

/* Reads an entity's number or label, or null. With `must_exist`, a number must be the "id" of an entity. */
bool wf_json_read_reference(wf_json_reader *r, const wf_json_node *value, bool must_exist, weft_entity *e);

/* The same for a label or the digits of a number, as a key or a string has them. */
bool wf_json_read_reference_text(wf_json_reader *r, const char *text, bool must_exist, weft_entity *e);

/* schemas.c */

/* Describes every type that the text lists or uses. */
bool wf_json_read_types(wf_json_reader *r, const wf_json_node *described, const wf_json_node *resources,
                        bool keep_unknown);

uint32_t wf_json_find_type(const wf_json_reader *r, const char *name);

/* Zeroed room for a type's values, within the limit on expansion. */
unsigned char *wf_json_alloc_values(wf_json_reader *r, uint32_t type, size_t count);

/* values.c */

/* Reads a whole number from -below_zero to `most`, in two's complement. */
bool wf_json_read_whole(wf_json_call *call, const wf_json_node *value, uint64_t below_zero, uint64_t most,
                        uint64_t *bits);

/* The same for the text of a number. */
bool wf_json_read_digits(wf_json_call *call, const char *text, uint64_t below_zero, uint64_t most, uint64_t *bits);

/* Whether text is digits, after an optional minus. */
bool wf_json_is_whole(const char *text);

/* Reads a string or {"hex": "..."}. */
bool wf_json_read_bytes(wf_json_call *call, const wf_json_node *value, weft_document_text *bytes);

/* Gives a field of a packed value its own copies of the texts that it names in `from`. */
bool wf_json_copy_texts(wf_json_reader *r, const weft_document *from, const weft_document_type *type,
                        const weft_field_info *field, unsigned char *value);

/* Reads one field into its place in a packed value. */
bool wf_json_read_field(wf_json_reader *r, const weft_document_type *type, const weft_field_info *field,
                        const wf_json_node *given, unsigned char *value);

/* objects.c */

/* Prepares a type for wf_json_read_value, and refuses two fields of one name. */
bool wf_json_index_fields(wf_json_reader *r, uint32_t type);

/* Reads an object into a packed value; what it omits takes the default. */
bool wf_json_read_value(wf_json_reader *r, uint32_t type_index, const wf_json_node *given, unsigned char *value);

/* tables.c, buffers.c and edges.c */

bool wf_json_read_tables(wf_json_reader *r);

/* Fills in the starts and values of a column, whose rows are those of `entities`. */
bool wf_json_read_buffers(wf_json_reader *r, const wf_json_entity *entities, weft_document_column *column);

bool wf_json_read_edges(wf_json_reader *r, const wf_json_node *link_order);

#endif
