/* Documents: the content of a save as plain data, for tools that have none of the game's code.
 * In these calls the world only lends its allocator and error handler. */
#ifndef WEFT_DOCUMENT_H
#define WEFT_DOCUMENT_H

#include "save.h"
#include "scratch.h"

WEFT_BEGIN_

#define WEFT_SAVE_VERSION 2 /**< The newest format that this library reads and writes. */

/** How a type's payload was saved. Saves store these numbers. */
typedef enum weft_encoding {
    WEFT_ENCODING_FIELDS, /**< As its declared fields, without pointers. */
    WEFT_ENCODING_OPAQUE, /**< As one field, "bytes", that is an array of char. */
    WEFT_ENCODING_HOOKS   /**< As one field, "bytes", that is a string of any bytes. No string means the defaults. */
} weft_encoding;

/** A packed value is its fields, little-endian, with no padding. A string is a uint32_t: 0 for NULL, or else one more
 *  than its index in the document's `texts`. No text is used twice. */
typedef struct weft_document_type {
    const char *name;
    weft_kind kind;
    weft_encoding encoding;
    bool enableable, starts_off;
    const weft_field_info *fields; /**< Their places in a packed value. A relationship's first is `target`. */
    uint32_t field_count;
    uint32_t size;            /**< Of a packed value. */
    const void *defaults;     /**< One packed value. */
    const char *const *needs; /**< The saved types that it needed, ascending. A load adds only other needs. */
    uint32_t need_count;
    bool buffer; /**< A component whose packed value, with at least one field, is one element. */
} weft_document_type;

/** The values of one component in a table, of one resource, or of one relationship's edges. */
typedef struct weft_document_column {
    uint32_t type;      /**< An index in the document's `types`. Lists of columns ascend by it. */
    uint32_t count;     /**< In a table, the table's. */
    const void *values; /**< `count` packed values. */
    /** Of an enableable component: a bit per value, the lowest bit of a byte first. */
    const unsigned char *enabled;
    /** Of a relationship: each edge's source. Edges ascend by their target's slot, then in link order. */
    const weft_entity *sources;
    /** Of a buffer: `count + 1` numbers that rise from 0. `values` then holds the elements of one row after another,
     * and those of row `i` are from `starts[i]` up to `starts[i + 1]`. */
    const uint32_t *starts;
} weft_document_column;

/** Entities that have the same components. A load places entities in the order of tables and rows. */
typedef struct weft_document_table {
    const weft_entity *entities;
    const weft_document_column *columns;
    uint32_t count, column_count;
} weft_document_table;

/** The events of one type that wait for a fixed system. */
typedef struct weft_document_inbox {
    const char *system;
    /** From 1 to WEFT_MAX_INBOX, of a type of any kind; of a buffer, elements. Its last three members are NULL. */
    weft_document_column events;
} weft_document_inbox;

typedef struct weft_document_text {
    const void *data;
    size_t size;
} weft_document_text;

typedef struct weft_document {
    const weft_document_type *types; /**< Ascending by name. */
    const weft_document_table *tables;
    const weft_document_column *relationships, *resources;
    const weft_document_text *texts;
    const weft_blob *blobs;      /**< Ascending by name. */
    const weft_entity *free_ids; /**< The IDs that spawns will get, the last one first. */
    uint32_t type_count, table_count, relationship_count, resource_count, text_count, blob_count, free_count;
    union {
#ifndef slots
        uint32_t slots; /**< The same as `slot_count`. It is left out where Qt has defined the word away. */
#endif
        uint32_t slot_count; /**< Every ID's slot is below this. */
    };
    uint32_t generation; /**< Of the first ID in each slot that is neither an entity's nor in `free_ids`. */
    bool has_resources;  /**< False: a load leaves the world's resources and inboxes alone. */
    const weft_document_inbox *inboxes; /**< Ascending by system, then by type. Only with `has_resources`. */
    uint32_t inbox_count;
} weft_document;

/** Checks a save and describes it, or gives NULL. The document points into `data`, which must outlive it. */
WEFT_API const weft_document *weft_document_decode(weft_world *w, const void *data, size_t size);

/** Frees a document that weft_document_decode gave. It does nothing to NULL, or to one of weft_document_of_type. */
WEFT_API void weft_document_destroy(const weft_document *document);

/** The format that a document is written in: 1, unless it has a buffer, an inbox or a type of over WEFT_MAX_FIELDS
 *  fields. */
WEFT_API uint32_t weft_document_version(const weft_document *document);

/** Checks a document and writes it as a save, which the caller returns with weft_bytes_free. */
WEFT_API weft_result weft_document_encode(weft_world *w, const weft_document *document, weft_bytes *save);

/** Describes a registered type in the form of a save: a document with that one type, whose fields keep their former
 *  names, and the texts of its defaults. It does not check that a save would take the type: one that was registered
 *  without fields has none here. It lasts until the scratch is freed, the type is registered again or the world is
 *  compacted. NULL, with no error, if the type is not registered or memory ran out. */
WEFT_API const weft_document *weft_document_of_type(weft_world *w, weft_scratch *scratch, const weft_type *type);

/** The bytes of one element in a packed value. 0 for a pointer, which no save holds, or an unknown scalar. */
WEFT_API uint32_t weft_scalar_packed_size(weft_scalar scalar);

/** Turns the bits of a number, bool or entity into those of another scalar, as a load does where a field's type has
 *  changed. False, with `*bits` in doubt, if the value does not fit, and for a string or a pointer. */
WEFT_API bool weft_scalar_convert(weft_scalar from, weft_scalar to, uint64_t *bits);

#define WEFT_MAX_REAL_TEXT 48 /**< Bytes that weft_real_bits_to_text may write, its NUL included. */

/** Writes the bits of a WEFT_SCALAR_FLOAT or WEFT_SCALAR_DOUBLE as "%.*g" would, with the least precision from
 *  `precision` up to 17 that reads back exactly; with 6, whole numbers below a million have no exponent. A NaN is
 *  "nan:0x" and its bits in hex. The locale and the floating-point modes make no difference. `text` has
 *  WEFT_MAX_REAL_TEXT bytes. False for any other scalar. */
WEFT_API bool weft_real_bits_to_text(weft_scalar scalar, uint64_t bits, int precision, char *text);

/** Reads a number as JSON spells it, such as "-1.5e3", or any other text that weft_real_bits_to_text writes, as the
 * bits of the nearest double, or of the float nearest to that. The locale and the floating-point modes make no
 * difference. False, with `*bits` unchanged, for other text, for a number too large for the scalar and for any other
 * scalar. */
WEFT_API bool weft_real_bits_from_text(weft_scalar scalar, const char *text, uint64_t *bits);

/** Members that do not apply are WEFT_NONE or NULL. All is good for the call. */
typedef struct weft_difference {
    weft_entity entity;
    const char *type, *field;
    const char *message; /**< Such as "entity 7, Position.x: 1.5 != 2", with control characters escaped. */
} weft_difference;

/** False stops the comparison. */
typedef bool weft_difference_fn(const weft_difference *difference, void *ctx);

/** Visits the differences between two documents: entities by ID, then edges, resources, inboxes, schemas, blobs, the
 *  order of rows and the free IDs. Floats are compared by their bits. */
WEFT_API weft_result weft_document_diff(weft_world *w, const weft_document *a, const weft_document *b,
                                        weft_difference_fn *visit, void *ctx);

WEFT_END_

#endif
