/* Prefabs: named trees of entities, to spawn copies of.
 *
 * A prefab is no part of the world's state: it is not hashed, saved, rolled back, matched or cleared. So peers and
 * replays need the same prefabs, as they need the same code. It has one root, and leaves out keys, weft_placeholder,
 * the tags of states and a pause or disable that WEFT_STATE_RESTORE would undo. Its handle is good until the world is
 * destroyed.
 *
 * Making a prefab under a name that is taken replaces that one's content and gives the same handle. Its variants are
 * made again, and spawns that are already staged keep the old content. A call that fails, for a variant's sake too,
 * gives NULL and changes no prefab. A job or a hook cannot make one. */
#ifndef WEFT_PREFAB_H
#define WEFT_PREFAB_H

#include "document.h"

WEFT_BEGIN_

#define WEFT_MAX_PREFAB_ENTITIES 65536 /**< Entities in a prefab. More is WEFT_ERROR_LIMIT. */

typedef struct weft_prefab weft_prefab;

/** Makes a prefab of a living entity and its descendants, as they are now, with what weft_clone would copy. Edges and
 *  `entity` fields that point outside the tree keep their IDs; that includes the root's own parent. */
WEFT_API weft_prefab *weft_prefab_from_entity(weft_world *w, const char *name, weft_entity root);

/** Makes a prefab of a save's entities, all but one of which must have a parent. They migrate as in a load, and an
 *  `entity` field that names none of them becomes WEFT_NONE. */
WEFT_API weft_prefab *weft_prefab_from_save(weft_world *w, const char *name, const void *data, size_t size);

/** The prefab of that name. NULL, with no error, if there is none. */
WEFT_API weft_prefab *weft_prefab_find(const weft_world *w, const char *name);

/** The world's prefabs in the order in which they were first made; NULL past the last. */
WEFT_API weft_prefab *weft_prefab_at(const weft_world *w, uint32_t index);

WEFT_API const char *weft_prefab_name(const weft_prefab *prefab);

/** The root's value of a component, or NULL if it has none, until a prefab is next made. Refuses a buffer and a
 *  relationship. An `entity` field that names a part holds a stand-in, which is of use only in a value that is given to
 *  a spawn of this prefab: there it follows the copy. */
WEFT_API const void *weft_prefab_get_raw(const weft_prefab *prefab, const weft_type *type);
#define weft_prefab_get(prefab, T) WEFT_CAST_(const T *, weft_prefab_get_raw(prefab, WEFT_TYPE(T)))

/** Spawns a copy of the tree, all or none, and gives the root. Each given value takes the place of the root's whole
 *  value of that type, or is added with what it needs. Edges and `entity` fields within the tree follow the copy, and
 *  an edge to an outside target that has died is left out. Each entity gets the top state's tag and a spawn event.
 *
 *  In a scope the root's ID and event come at once, as with weft_spawn, and those of the rest at the call's turn. */
WEFT_API weft_entity weft_spawn_prefab_raw(weft_world *w, const weft_prefab *prefab, const weft_value *values,
                                           size_t count);

/** Takes one or more values, as weft_spawn does. With none, call weft_spawn_prefab_raw with NULL and 0. */
#define weft_spawn_prefab(w, prefab, ...) weft_spawn_prefab_raw(w, prefab, WEFT_LIST_(weft_value, __VA_ARGS__))

/* The rest is for libraries that read prefabs from a form of their own, as <weft/json.h> does. */

/** A prefab's entities as plain data. Each list but `bases` goes by slot, has `document->slot_count` entries, and may
 *  be NULL, as may any entry. */
typedef struct weft_prefab_content {
    const weft_document *document WEFT_ZERO_;
    const char *const *labels WEFT_ZERO_;       /**< By which variants name the parts. */
    const char *const *entity_names WEFT_ZERO_; /**< What errors call the entities, as in weft_load_desc. */
    const weft_prefab *const *bases WEFT_ZERO_; /**< The prefabs that it was read from, and has to follow. */
    size_t base_count WEFT_ZERO_;
} weft_prefab_content;

/** Fills in the document and the labels of a prefab, which last until the scratch is freed, a prefab is made, a type is
 *  registered again or the world is compacted. The entities have the IDs 1, 2, ... and a table each, the root first and
 *  then depth first. One that was not read from a source has the text of its weft_name as its label.
 *
 *  Transient components are there too, without fields if a save could not hold them; any other such type is refused by
 *  name. `pointer` fields and edges to the outside are left out, and `entity` fields that point there are WEFT_NONE. */
WEFT_API weft_result weft_prefab_export(weft_world *w, weft_scratch *scratch, const weft_prefab *prefab,
                                        weft_prefab_content *content);

typedef struct weft_prefab_draft weft_prefab_draft;

typedef struct weft_prefab_source {
    /** Such as "json". A format's prefabs are read with the functions that were given last, so code can be reloaded. */
    const char *format WEFT_ZERO_;
    /** Ends in weft_prefab_draft_fill, or reports an error and returns its code. It must not change the world. */
    weft_result (*read)(weft_world *w, const struct weft_prefab_source *source, weft_prefab_draft *draft) WEFT_ZERO_;
    const void *data WEFT_ZERO_;
    size_t size WEFT_ZERO_;
    const char *call WEFT_ZERO_, *origin WEFT_ZERO_; /**< Errors start with these: the caller's name, and a file's. */
    /** Optional: a file that gives the data, and the origin unless that is set. `wanted` is as in weft_file_read_if. */
    const char *path WEFT_ZERO_;
    bool (*wanted)(const void *start, size_t size) WEFT_ZERO_;
} weft_prefab_source;

/** Makes a prefab by calling `read`. One that has bases keeps a copy of the source, and is read from that again
 *  whenever one of them is replaced; if the copy then fails, from its file as that is now. WEFT_ERROR_CONFLICT if it
 *  would come to be its own base. */
WEFT_API weft_prefab *weft_prefab_from_source(weft_world *w, const char *name, const weft_prefab_source *source);

/** Whether `name` is that of the prefab being read, or of one that is made from it: neither can be its base. */
WEFT_API bool weft_prefab_draft_is_base_of(const weft_prefab_draft *draft, const char *name);

/** Gives the prefab that is being read its content, which is checked and copied as weft_prefab_from_save would. */
WEFT_API weft_result weft_prefab_draft_fill(weft_prefab_draft *draft, const weft_prefab_content *content);

WEFT_END_

#endif
