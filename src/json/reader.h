/* Reading JSON into a document: what its parts share. Each part reports the first error and returns false. */
#ifndef WF_JSON_READER_H
#define WF_JSON_READER_H

#include "call.h"

#include <jansson.h>

#define WF_JSON_NO_TYPE UINT32_MAX
/* In the tree, a long whole number is an object with this key and a string of its digits. */
#define WF_JSON_DIGITS_KEY "#"

/* One element of "entities". */
typedef struct wf_json_entity {
    weft_entity id;
    const char *label; /* where its "id" is a name */
    bool numbered;     /* whether its "id" is a number */
    json_t *components, *enabled;
} wf_json_entity;

typedef struct wf_reader {
    wf_json_call *call;
    weft_document document;
    weft_document_type *types;
    weft_document_text *texts;
    bool *unknown; /* by type: nothing describes it, so its values are passed over */
    wf_json_entity *entities;
    wf_json_entity **by_slot, **by_label;
    uint32_t entity_count, label_count;
    bool has_chosen_ids; /* whether any ID was left to the reader */
} wf_reader;

/* parse.c */

/* The text's root, which the caller releases, or NULL. */
json_t *wf_json_parse(wf_json_call *call, const char *text, size_t size);

/* Refuses a value of another type than the one wanted, where JSON_TRUE stands for both booleans. NULL passes. */
bool wf_json_expect(wf_json_call *call, const json_t *value, json_type wanted, const char *what);

/* Whether a name is a list, or one of its parts between commas. The list may be NULL. */
bool wf_json_is_listed(const char *key, const char *keys);

/* Refuses a key of the object that is neither "comment" nor in the list, such as "id, components, enabled". */
bool wf_json_expect_keys(wf_json_call *call, json_t *object, const char *keys);

/* What a value is, for a message: "a list", "null". */
const char *wf_json_noun(const json_t *value);

/* ids.c */

/* Lists the entities, gives each an ID, and settles the allocator's state. */
bool wf_read_ids(wf_reader *r, json_t *entities, json_t *allocator);

/* Makes errors name this entity. */
void wf_enter_entity(wf_reader *r, const wf_json_entity *entity);

/* Reads an entity's number or label, or null. With `must_exist`, a number must be the "id" of an entity. */
bool wf_read_reference(wf_reader *r, const json_t *value, bool must_exist, weft_entity *e);

/* schemas.c */

/* Describes every type that the text lists or uses. */
bool wf_read_types(wf_reader *r, json_t *described, json_t *resources, bool keep_unknown);

uint32_t wf_find_type(const wf_reader *r, const char *name);

/* values.c */

bool wf_read_unsigned(wf_json_call *call, const json_t *value, uint64_t most, uint64_t *number);

/* The digits of a long whole number, or of a string that spells one; otherwise NULL. */
const char *wf_json_digits(const json_t *value);

/* Reads a string or {"hex": "..."}. */
bool wf_read_bytes(wf_json_call *call, json_t *value, weft_document_text *bytes);

/* Adds a text to the document and packs its number. */
bool wf_pack_text(wf_reader *r, weft_document_text text, unsigned char *packed);

/* Reads one field into its place in a packed value. */
bool wf_read_field(wf_reader *r, const weft_document_type *type, const weft_field_info *field, json_t *given,
                   unsigned char *value);

/* Reads an object into a packed value; what it omits takes the default. */
bool wf_read_value(wf_reader *r, uint32_t type_index, json_t *given, unsigned char *value);

/* edges.c */

bool wf_read_edges(wf_reader *r, json_t *link_order);

/* Edges and resources are one object or a list of them. */
static inline size_t wf_json_count(const json_t *value) { return json_is_array(value) ? json_array_size(value) : 1; }

static inline json_t *wf_json_item(json_t *value, size_t index) {
    return json_is_array(value) ? json_array_get(value, index) : value;
}

#endif
