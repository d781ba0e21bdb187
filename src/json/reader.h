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
    const wf_node *components, *enabled;
} wf_json_entity;

/* What the text and the world say of one type. */
typedef struct wf_json_type {
    const char *name;
    const wf_node *schema, *resource;
    const weft_type_info *registered;
} wf_json_type;

typedef struct wf_reader {
    wf_json_call *call;
    weft_document document;
    weft_document_type *types;
    weft_document_text *texts;
    wf_json_type *mentions; /* by type */
    wf_json_entity *entities;
    wf_json_entity **by_slot, **by_label;
    uint32_t entity_count, label_count;
    bool has_chosen_ids; /* whether any ID was left to the reader */
} wf_reader;

/* Nothing describes such a type, so its values are passed over. */
static inline bool wf_is_unknown(const wf_reader *r, uint32_t type) {
    return !r->mentions[type].schema && !r->mentions[type].registered;
}

/* ids.c */

/* Lists the entities, gives each an ID, and settles the allocator's state. */
bool wf_read_ids(wf_reader *r, const wf_node *entities, const wf_node *allocator);

/* Makes errors name this entity. */
void wf_enter_entity(wf_reader *r, const wf_json_entity *entity);

/* Reads an entity's number or label, or null. With `must_exist`, a number must be the "id" of an entity. */
bool wf_read_reference(wf_reader *r, const wf_node *value, bool must_exist, weft_entity *e);

/* The same for a label or the digits of a number, as a key has them. */
bool wf_read_key_reference(wf_reader *r, const char *key, weft_entity *e);

/* schemas.c */

/* Describes every type that the text lists or uses. */
bool wf_read_types(wf_reader *r, const wf_node *described, const wf_node *resources, bool keep_unknown);

uint32_t wf_find_type(const wf_reader *r, const char *name);

/* Zeroed room for a type's values, within the limit on expansion. */
unsigned char *wf_alloc_values(wf_reader *r, uint32_t type, size_t count);

/* values.c */

bool wf_read_unsigned(wf_json_call *call, const wf_node *value, uint64_t most, uint64_t *number);

/* The same for text that wf_json_is_whole accepts. */
bool wf_read_digits(wf_json_call *call, const char *digits, uint64_t most, uint64_t *number);

/* Whether text is digits, after an optional minus. */
bool wf_json_is_whole(const char *text);

/* Reads a string or {"hex": "..."}. */
bool wf_read_bytes(wf_json_call *call, const wf_node *value, weft_document_text *bytes);

/* Adds a text to the document and packs its number. */
bool wf_pack_text(wf_reader *r, weft_document_text text, unsigned char *packed);

/* Reads one field into its place in a packed value. */
bool wf_read_field(wf_reader *r, const weft_document_type *type, const weft_field_info *field, const wf_node *given,
                   unsigned char *value);

/* Reads an object into a packed value; what it omits takes the default. */
bool wf_read_value(wf_reader *r, uint32_t type_index, const wf_node *given, unsigned char *value);

/* edges.c */

bool wf_read_edges(wf_reader *r, const wf_node *link_order);

#endif
