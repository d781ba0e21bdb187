/* Saves as JSON: the same content, exact in both directions, and fit to diff and to write by hand.
 * These calls are in a library of their own, `weft::json`, which needs YAJL. Each converts, before or after the
 * binary or file call that it mirrors, and an error of that call comes under that call's name. */
#ifndef WEFT_JSON_H
#define WEFT_JSON_H

#include "weft.h"

WEFT_BEGIN_

/** weft_save_memory as UTF-8 JSON. The text has no final NUL. */
WEFT_API weft_result weft_json_save_memory(weft_world *w, weft_bytes *json, const weft_save_desc *desc);

/** weft_load_memory from JSON. A type that the text does not describe takes the world's fields and defaults, and an
 *  entity with "prefab" starts from that prefab of the world, or gives WEFT_ERROR_MISSING. WEFT_ERROR_FORMAT comes with
 *  the line and column, or the entity, type and field. WEFT_ERROR_LIMIT is also for a key of over 65,535 bytes, and for
 *  uses of prefabs and values of the text's own types that would take over 32 MiB and 256 times `size`. */
WEFT_API weft_result weft_json_load_memory(weft_world *w, const void *json, size_t size, const weft_load_desc *desc);

/** weft_json_save_memory, then weft_file_write. */
WEFT_API weft_result weft_json_save_file(weft_world *w, const char *path, const weft_save_desc *desc);

/** weft_file_read_if with weft_json_may_be_save, then weft_json_load_memory. */
WEFT_API weft_result weft_json_load_file(weft_world *w, const char *path, const weft_load_desc *desc);

/** Makes a prefab of the text's entities, all but one of which must have a parent, or replaces the one of that name as
 *  prefab.h describes. Resources, blobs and the allocator are checked and ignored. A text that uses other prefabs is
 *  copied, and is read again whenever one of those is replaced. A failure gives NULL and changes no prefab: the errors
 *  of weft_json_load_memory, WEFT_ERROR_FORMAT for two roots or none, WEFT_ERROR_CONFLICT for a prefab that would be
 *  its own base, and WEFT_ERROR_LIMIT for more than WEFT_MAX_PREFAB_ENTITIES. */
WEFT_API weft_prefab *weft_json_prefab_memory(weft_world *w, const char *name, const char *text, size_t size);

/** weft_file_read_if with weft_json_may_be_save, then weft_json_prefab_memory. Call it again to take in an edit. Weft
 *  itself reads the file again only when a base is replaced and the text that it kept no longer fits. */
WEFT_API weft_prefab *weft_json_prefab_file(weft_world *w, const char *name, const char *path);

/** False if no text that starts with these bytes is a save. Reading just these bytes as JSON then reports why. */
WEFT_API bool weft_json_may_be_save(const void *start, size_t size);

/** Converts a binary save to JSON. The world only lends its allocator and error handler. WEFT_ERROR_LIMIT is for a
 *  name of over 65,535 bytes, and for names whose repeats would take over 32 MiB and 256 times `size`. */
WEFT_API weft_result weft_json_from_save(weft_world *w, const void *save, size_t size, weft_bytes *json);

/** Converts JSON to a binary save, without changing the world. Each type must be described in the text or
 *  registered in the world. The prefabs that it uses are the world's, and the save has their entities in full. */
WEFT_API weft_result weft_json_to_save(weft_world *w, const void *json, size_t size, weft_bytes *save);

WEFT_END_

#endif
