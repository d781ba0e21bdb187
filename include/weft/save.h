/* Saves: to memory and to files, and back.
 *
 * A save holds what the hash covers, and the frame clocks; it holds no transient value, `pointer` field or observer.
 * Saving and loading are refused in a scope or a fixed step. A NULL desc takes every default. */
#ifndef WEFT_SAVE_H
#define WEFT_SAVE_H

#include "type.h"

WEFT_BEGIN_

/** Named bytes of the program's own that travel with a save: a thumbnail, a level's name, a version. */
typedef struct weft_blob {
    const char *name WEFT_ZERO_;
    const void *data WEFT_ZERO_;
    size_t size WEFT_ZERO_;
} weft_blob;

typedef struct weft_save_desc {
    /** Keeps only the entities that a loop over this query would visit, and the edges between them. */
    weft_query *filter WEFT_ZERO_;
    const weft_blob *blobs WEFT_ZERO_; /**< Their names must differ. */
    size_t blob_count WEFT_ZERO_;
    bool without_resources WEFT_ZERO_; /**< Loading such a save leaves resources, clocks and inboxes alone. */
    /** Keeps only the entities for which this gives true, and the edges between them. It is asked once about each
     *  entity that `filter` keeps, or without one about every entity, disabled ones too. It may only read the world. */
    bool (*keep)(const weft_world *w, weft_entity e, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_; /**< Passed to `keep`. */
} weft_save_desc;

/** The callbacks run once the load has succeeded, in the order below, and may use the world freely. What they are
 *  given is good for the call. */
typedef struct weft_load_desc {
    bool skip_unknown WEFT_ZERO_; /**< Drops types that the world has not registered, instead of failing. */
    /** Spawns the saved entities beside those that the world has, all or none, and ignores saved resources and
     *  inboxes. They get fresh IDs; edges and `entity` fields follow them, and a field that names no saved entity
     *  becomes WEFT_NONE. */
    bool instantiate WEFT_ZERO_;
    /** With `instantiate`: becomes the parent of each entity that was saved without one. */
    weft_entity parent WEFT_ZERO_;
    /** Gets each saved type (`field` is NULL) and field that the world had no place for. */
    void (*on_dropped)(const char *type, const char *field, void *ctx) WEFT_ZERO_;
    /** Gets each entity's ID in the save and in the world, which differ only with `instantiate`. */
    void (*on_entity)(weft_entity saved, weft_entity loaded, void *ctx) WEFT_ZERO_;
    /** Gets each blob, in order of name. */
    void (*on_blob)(const weft_blob *blob, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_; /**< Passed to every callback. */
    /** By slot, what errors call the saved entities in place of "entity 7". NULL entries keep that. */
    const char *const *entity_names WEFT_ZERO_;
    size_t entity_name_count WEFT_ZERO_;
    /** Leaves alone what weft_rollback does: the frame clock, and the timers and inboxes of systems outside the fixed
     *  group. */
    bool keep_frames WEFT_ZERO_;
} weft_load_desc;

/** Emits weft_on_before_save, then saves into `*save`, which the caller returns with weft_bytes_free. Refuses, by
 *  name, a type in use that has neither fields, save hooks, `opaque` nor `transient`, or has `drop` and no hooks. */
WEFT_API weft_result weft_save_memory(weft_world *w, weft_bytes *save, const weft_save_desc *desc);

/** Replaces the world's entities, its resources that are not transient and the events in its inboxes, then emits
 *  weft_on_after_load. Queries get `on_removed` and `on_added`, entities' observers end, and no spawn or despawn event
 *  fires.
 *
 *  Types and fields are matched by name or former name: new fields take defaults and numbers convert. A failure
 *  leaves the world as it was: WEFT_ERROR_FORMAT for a damaged, foreign or newer save or a value that does not fit,
 *  WEFT_ERROR_MISSING for an unknown type, WEFT_ERROR_LIMIT for more entities than the world holds. */
WEFT_API weft_result weft_load_memory(weft_world *w, const void *data, size_t size, const weft_load_desc *desc);

/** weft_save_memory, then weft_file_write. */
WEFT_API weft_result weft_save_file(weft_world *w, const char *path, const weft_save_desc *desc);

/** weft_file_read, then weft_load_memory. */
WEFT_API weft_result weft_load_file(weft_world *w, const char *path, const weft_load_desc *desc);

/** Reads a whole file into `*bytes`, which the caller returns with weft_bytes_free. Paths are UTF-8.
 *  In a library built without file I/O, every call that takes a path gives WEFT_ERROR_IO. */
WEFT_API weft_result weft_file_read(weft_world *w, const char *path, weft_bytes *bytes);

/** The same, but a file of 4,096 bytes or more is read whole only if `wanted` gives true for those first bytes.
 *  Otherwise `*bytes` gets just them, which is enough to say what the file is not. NULL wants every file. */
WEFT_API weft_result weft_file_read_if(weft_world *w, const char *path, bool (*wanted)(const void *start, size_t size),
                                       weft_bytes *bytes);

/** Writes a file beside `path`, syncs it and renames it, so that a failure or a crash leaves the previous one whole. */
WEFT_API weft_result weft_file_write(weft_world *w, const char *path, const void *data, size_t size);

WEFT_END_

/** A signal at the world's address, before anything is read. Its observers may change the world. */
WEFT_DECLARE_TAG(weft_on_before_save);
/** A signal at the world's address, after the load's callbacks. Not emitted with `instantiate`. */
WEFT_DECLARE_TAG(weft_on_after_load);

#endif
