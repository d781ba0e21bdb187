/* Reading JSON into a document: what its parts share. Each part reports the first error and returns false. */
#ifndef WF_JSON_READER_H
#define WF_JSON_READER_H

#include "bases.h"
#include "tree.h"

#define WF_JSON_NO_TYPE UINT32_MAX

/* One element of "entities", or a part of a prefab that one of those uses. */
typedef struct wf_json_entity {
    weft_entity id;
    const char *label; /* where its "id" is a name */
    const wf_json_node *components, *enabled;
    uint32_t use;  /* one more than the index of the use that it comes from, or 0 */
    uint16_t row;  /* in that use's base */
    bool numbered; /* whether its "id" is a number */
    bool has_edges;
} wf_json_entity;

_Static_assert(WEFT_MAX_PREFAB_ENTITIES - 1 <= UINT16_MAX, "an entity's `row` is too narrow");

/* An element of "entities" that has a "prefab". */
typedef struct wf_json_use {
    const wf_json_base *base;
    const wf_json_node *parts;
    uint32_t root;      /* that element's index */
    uint32_t *entities; /* by the base's row, an index in the entities; WF_JSON_NO_ROW for a part that is removed */
} wf_json_use;

typedef struct wf_json_label {
    const char *name;
    uint32_t entity;
    bool is_inherited;   /* from a base, whose labels may repeat */
    bool is_second_name; /* it finds the entity, and a prefab does not keep it */
} wf_json_label;

/* A former name under which the text gives a type. */
typedef struct wf_json_alias {
    const char *former, *name;
} wf_json_alias;

/* What the text and the world say of one type. */
typedef struct wf_json_type {
    const char *name;
    const wf_json_node *schema, *resource;
    const weft_type_info *registered;
    const wf_json_base *base; /* one that has the type, and the type's index there */
    uint32_t base_type;
    wf_json_name *field_names;
    uint32_t *renamed, renamed_count; /* the fields that have former names */
} wf_json_type;

typedef struct wf_json_reader {
    wf_json_call *call;
    weft_document document;
    weft_document_type *types;
    weft_document_table *tables;
    weft_document_text *texts;
    wf_json_type *mentions;   /* by type */
    wf_json_entity *entities; /* those of the text, and then the parts of each use */
    wf_json_entity **by_slot;
    wf_json_label *labels; /* ascending by name */
    wf_json_base **bases;
    wf_json_use *uses;
    wf_json_alias *aliases;
    uint32_t entity_count, label_count, base_count, use_count, alias_count;
    weft_prefab_draft *draft;     /* where the text is a prefab's */
    bool is_conversion;           /* the world is not to hold what is read */
    bool refuses_dead_ids;        /* in `entity` fields too */
    uint32_t *kept, kept_count;   /* types, with room for all that the text has */
    const wf_json_node **members; /* by field, what the object in hand gives */
} wf_json_reader;

/* Nothing describes such a type, so its values are passed over. */
static inline bool wf_json_is_unknown(const wf_json_reader *r, uint32_t type) {
    return !r->mentions[type].schema && !r->mentions[type].registered;
}

/* ids.c */

/* Lists the entities, gives each an ID, and settles the allocator's state. */
bool wf_json_read_ids(wf_json_reader *r, const wf_json_node *entities, const wf_json_node *allocator);

/* Lists their labels, and keeps what a load's errors are to call them. */
bool wf_json_name_entities(wf_json_reader *r);

/* Makes errors name this entity and, unless it is NULL, a type. */
void wf_json_enter_entity(wf_json_reader *r, const wf_json_entity *entity, const char *type);

/* labels.c */

/* Lists the labels of the text's entities and of their parts. */
bool wf_json_read_labels(wf_json_reader *r);

/* Reads an entity's number or label, or null. With `must_exist`, a number must be the "id" of an entity. */
bool wf_json_read_reference(wf_json_reader *r, const wf_json_node *value, bool must_exist, weft_entity *e);

/* The same for a label or the digits of a number, as a key or a string has them. */
bool wf_json_read_reference_text(wf_json_reader *r, const char *text, bool must_exist, weft_entity *e);

/* uses.c */

/* Notes that an element of "entities" has these two keys, of which one may be NULL. */
bool wf_json_add_use(wf_json_reader *r, wf_json_entity *entity, const wf_json_node *prefab, const wf_json_node *parts);

/* Appends the parts of every use to the entities, which may move. */
bool wf_json_add_parts(wf_json_reader *r);

/* inherit.c */

static inline const wf_json_use *wf_json_use_of(const wf_json_reader *r, const wf_json_entity *entity) {
    return &r->uses[entity->use - 1];
}

/* What "components" or "enabled" gives for a type, under its name or a former one, or NULL. */
const wf_json_node *wf_json_given(const wf_json_reader *r, const wf_json_node *object, uint32_t type);

/* The column of one row that an entity's base has for a component, or NULL. */
const weft_document_column *wf_json_inherited_column(const wf_json_reader *r, const wf_json_entity *entity,
                                                     uint32_t type);

/* The edges that an entity's base has of a relationship; `*count` may be 0. */
const wf_json_base_edge *wf_json_inherited_edges(const wf_json_reader *r, const wf_json_entity *entity, uint32_t type,
                                                 uint32_t *count);

/* The text's ID for an ID of the base; WEFT_NONE for a part that is removed. */
weft_entity wf_json_inherited_id(const wf_json_reader *r, const wf_json_use *use, weft_entity in_base);

/* Copies a field from a packed value of the base of the entity in hand, with the text's own IDs and texts. */
bool wf_json_inherit_field(wf_json_reader *r, const weft_document_type *type, const weft_field_info *field,
                           const unsigned char *inherited, unsigned char *value);

/* Lists in `r->kept` the types that an entity with a base ends up with, and refuses a wrong removal. */
bool wf_json_list_kept_types(wf_json_reader *r, const wf_json_entity *entity);

/* types.c */

/* Finds every type that the text lists or uses. */
bool wf_json_list_types(wf_json_reader *r, const wf_json_node *root, bool keep_unknown);

/* Gives each its schema, whose defaults may use labels. */
bool wf_json_describe_types(wf_json_reader *r);

uint32_t wf_json_find_type(const wf_json_reader *r, const char *name);

/* Refuses a key of "enabled" or "link_order" that is no type's name, in the text or the world. */
bool wf_json_check_type_name(wf_json_reader *r, const char *name);

/* Zeroed room for a type's values, within the limit on expansion. */
unsigned char *wf_json_alloc_values(wf_json_reader *r, uint32_t type, size_t count);

/* schemas.c */

/* Reads a type's entry in "types". */
bool wf_json_read_schema(wf_json_reader *r, weft_document_type *type, const wf_json_node *schema);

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

/* Adds a text to the document and gives its number. */
bool wf_json_add_text(wf_json_reader *r, weft_document_text text, uint64_t *number);

/* Gives a field of a packed value its own copies of the texts that it names in `from`. */
bool wf_json_copy_texts(wf_json_reader *r, const weft_document *from, const weft_document_type *type,
                        const weft_field_info *field, unsigned char *value);

/* Reads one field into its place in a packed value. */
bool wf_json_read_field(wf_json_reader *r, const weft_document_type *type, const weft_field_info *field,
                        const wf_json_node *given, unsigned char *value);

/* objects.c */

/* Prepares a type for wf_json_read_value, and refuses two fields of one name. */
bool wf_json_index_fields(wf_json_reader *r, uint32_t type);

/* Reads an object into a packed value; what it omits comes from `inherited`, a packed value of the base of the entity
 * in hand, or without one from the defaults. With `inherited`, `given` may be NULL. */
bool wf_json_read_value(wf_json_reader *r, uint32_t type_index, const wf_json_node *given,
                        const unsigned char *inherited, unsigned char *value);

/* tables.c, buffers.c, edges.c and inboxes.c */

bool wf_json_read_tables(wf_json_reader *r);

/* Fills in the starts and values of a column, whose rows are those of `entities`. */
bool wf_json_read_buffers(wf_json_reader *r, const wf_json_entity *entities, weft_document_column *column);

/* The "target" of an edge, or NULL after an error. */
const wf_json_node *wf_json_target(wf_json_call *call, const wf_json_node *given);

bool wf_json_read_edges(wf_json_reader *r, const wf_json_node *link_order);

/* Makes errors name this system's inboxes. */
static inline void wf_json_enter_inbox(wf_json_reader *r, const char *system) {
    r->call->at = (wf_json_place){.owner = "inbox of", .label = system};
}

bool wf_json_read_inboxes(wf_json_reader *r, const wf_json_node *inboxes);

#endif
