/* The spawn cache: for a list of types in one order, the archetype and the column of each value. It serves spawns that
 * involve no hook. A `tag` is one more value at the end of the list, or NULL. */
#ifndef WF_STORE_SPAWN_CACHE_H
#define WF_STORE_SPAWN_CACHE_H

#include "store/rows.h"

typedef struct wf_cached_spawn {
    uint64_t hash;
    struct wf_cached_spawn *next; /* of the same archetype */
    weft_archetype *archetype;
    const wf_type *tag; /* its last value's type, if that is a tag */
    uint32_t given;     /* the first steps, which take values; the others take defaults */
    uint16_t edge;      /* the step of its one edge */
    bool complete;      /* the values are all there is to a row */
    struct wf_spawn_step {
        uint64_t key;
        weft_column_ *column;
        size_t size; /* kept here so that a tag's column is never read */
    } steps[];
} wf_cached_spawn;

/* Remembers where these values, with the world's own handles, went. */
void wf_spawn_cache_learn(wf_store *store, const weft_value *values, uint32_t count, weft_archetype *archetype);

/* Forget the entries of one archetype, or all of them. */
void wf_spawn_cache_cut(wf_store *store, weft_archetype *archetype);
void wf_spawn_cache_free(wf_store *store);

/* Writes the values into the row past the last, checking on the way that they are the entry's. */
WEFT_FAST_ bool wf_cached_spawn_write(const wf_cached_spawn *entry, const weft_value *values, size_t count,
                                      const wf_type *tag) {
    const weft_archetype *archetype = entry->archetype;
    size_t row = archetype->count;
    bool fits = tag ? entry->given == count + 1 && entry->tag == tag : entry->given == count;
    if (!WEFT_LIKELY_(fits && row < archetype->capacity && !(archetype->traits & WF_FORBID_CACHED_SPAWN))) return false;
    for (const struct wf_spawn_step *step = entry->steps, *end = step + count; step != end; step++, values++) {
        if (!WEFT_LIKELY_(values->type && WEFT_LOAD_(values->type->private_key) == step->key)) return false;
        const weft_column_ *column = step->column;
        if (WEFT_LIKELY_(values->data))
            WF_FOR_SIZE(size, step->size, wf_copy_fixed(column->data + row * size, values->data, size));
        else if (step->size)
            wf_copy(wf_cell(column, row), column->type->info.defaults, step->size);
    }
    return true;
}

/* Writes the rest of that row. False if its edge needs the general path. */
bool wf_cached_spawn_complete(wf_store *store, const wf_cached_spawn *entry, weft_entity e);

static inline uint64_t wf_spawn_cache_hash(const weft_value *values, size_t count, const wf_type *tag) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = hash * 33 + (values[i].type ? WEFT_LOAD_(values[i].type->private_key) : 0);
    return tag ? hash * 33 + tag->handle.private_key : hash;
}

/* Finds the entry and writes the values; NULL if none applies. One that is not `complete` has to be completed. */
WEFT_FAST_ const wf_cached_spawn *wf_spawn_cache_follow(const wf_store *store, const weft_value *values, size_t count,
                                                        const wf_type *tag) {
    const wf_cached_spawn *entry =
        wf_to_pointer(wf_map_get(&store->spawn_cache, wf_spawn_cache_hash(values, count, tag)));
    return entry && wf_cached_spawn_write(entry, values, count, tag) ? entry : NULL;
}

#endif
