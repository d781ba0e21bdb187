/* Migration: matching a document's types and fields with a world's, and making the world's values from packed ones. */
#ifndef WF_SAVE_MIGRATE_H
#define WF_SAVE_MIGRATE_H

#include "format/format.h"

/* What becomes of one saved type. */
typedef struct wf_migration {
    const weft_document_type *saved;
    wf_type *type;                   /* NULL where its values are dropped */
    const weft_field_info **origins; /* for each of the world's fields, the saved one that it takes, or NULL */
    wf_type **new_needs;             /* what it needs now and did not then */
    uint32_t new_need_count;
    bool has_payload; /* the saved type has more than a target */
    bool by_hook;     /* the type's hooks build its values */
    bool flat;        /* an array of packed values is an array of values, but for the byte order of targets */
    bool is_preset;   /* a prefab takes the type's defaults, and no saved value may differ from the saved ones */
    bool ignored;     /* a resource or an event that is not loaded, and no loss */
} wf_migration;

typedef struct wf_loader {
    wf_codec *codec;
    const wf_store *store;
    const weft_document *document;
    wf_migration *migrations; /* by the document's index */
    bool is_for_prefab;       /* which keeps transient components */
} wf_loader;

/* Fills in `migrations`, or refuses a type that is unknown or has changed beyond conversion. */
bool wf_migrations_plan(wf_loader *loader, const weft_load_desc *desc);

/* Tells the desc's callback of each type and field that has no place. */
void wf_migrations_list_dropped(const wf_loader *loader, const weft_load_desc *desc);

/* Makes values in uninitialised memory from a column's, all or none. `owners` names their entities in errors, and is
 * NULL for a resource. Those of a buffer point at elements in the codec's memory. */
bool wf_unpack(const wf_loader *loader, const weft_document_column *column, uint32_t first, uint32_t count,
               const weft_entity *owners, void *values);

/* The same from a type's defaults. */
bool wf_unpack_defaults(const wf_loader *loader, const wf_type *type, uint32_t count, void *values);

/* The same for all the events of an inbox, which are structs even if their type is a buffer's. */
bool wf_unpack_events(const wf_loader *loader, const weft_document_inbox *inbox, void *events);

#endif
