/* The spawn cache: for a list of types in one order, the archetype and the column of each value. It serves spawns that
 * involve no hook. A `tag` is one more value at the end of the list, or NULL. */
#ifndef WF_STORE_SPAWN_CACHE_H
#define WF_STORE_SPAWN_CACHE_H

#include "store/rows.h"

enum { WF_NO_EDGE = UINT16_MAX };

typedef struct wf_cached_spawn {
    uint64_t hash;
    struct wf_cached_spawn *next; /* of the same archetype */
    weft_archetype *archetype;
    const wf_type *tag;   /* its last value's type, if that is a tag */
    uint32_t given;       /* the first steps, which take values; the others take defaults */
    uint32_t staged_size; /* of those values in a log, each padded to WF_PLAIN_ALIGN; UINT32_MAX if that will not do */
    uint16_t edge;        /* the step of its one edge */
    bool complete;        /* the values are all there is to a row */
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

/* Whether the entry is for a list of this length. Its types have yet to be compared. */
WEFT_FAST_ bool wf_cached_spawn_fits(const wf_cached_spawn *entry, size_t count, const wf_type *tag) {
    return tag ? entry->given == count + 1 && entry->tag == tag : entry->given == count;
}

WEFT_FAST_ bool wf_takes_cached_spawn(const weft_archetype *archetype) {
    return archetype->count < archetype->capacity && !(archetype->traits & WF_FORBID_CACHED_SPAWN);
}

WEFT_FAST_ bool wf_spawn_step_takes(const struct wf_spawn_step *step, const weft_value *value) {
    return WEFT_LIKELY_(value->type && WEFT_LOAD_(value->type->private_key) == step->key);
}

/* Writes values into a row past the last, checking on the way that they are those of the steps. */
WEFT_FAST_ bool wf_spawn_steps_write(const struct wf_spawn_step *step, size_t row, const weft_value *values,
                                     size_t count) {
    for (const weft_value *end = values + count; values != end; step++, values++) {
        if (!wf_spawn_step_takes(step, values)) return false;
        const weft_column_ *column = step->column;
        if (WEFT_LIKELY_(values->data))
            WF_FOR_SIZE(size, step->size, wf_copy_fixed(column->data + row * size, values->data, size));
        else if (step->size)
            wf_copy(wf_cell(column, row), column->type->info.defaults, step->size);
    }
    return true;
}

/* The same for a whole list, if the entry is its own and can be used now. */
WEFT_FAST_ bool wf_cached_spawn_write(const wf_cached_spawn *entry, const weft_value *values, size_t count,
                                      const wf_type *tag) {
    return WEFT_LIKELY_(wf_cached_spawn_fits(entry, count, tag) && wf_takes_cached_spawn(entry->archetype)) &&
           (!count || wf_spawn_steps_write(entry->steps, entry->archetype->count, values, count));
}

/* Writes the rest of that row. False if its edge needs the general path. */
bool wf_cached_spawn_complete(wf_store *store, const wf_cached_spawn *entry, weft_entity e);

static inline uint64_t wf_spawn_cache_hash(const weft_value *values, size_t count, const wf_type *tag) {
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++)
        hash = hash * 33 + (values[i].type ? WEFT_LOAD_(values[i].type->private_key) : 0);
    return tag ? hash * 33 + tag->handle.private_key : hash;
}

/* The one entry that can be that of a list, or NULL. */
WEFT_FAST_ const wf_cached_spawn *wf_spawn_cache_find(const wf_store *store, const weft_value *values, size_t count,
                                                      const wf_type *tag) {
    return wf_to_pointer(wf_map_get(&store->spawn_cache, wf_spawn_cache_hash(values, count, tag)));
}

/* Spawns come in runs, so an entry that served the last two, and is complete, is tried before any is looked up. */
static inline void wf_spawn_cache_note(wf_store *store, const wf_cached_spawn *entry) {
    store->repeated_spawn = entry && entry == store->last_spawn && entry->complete ? entry : NULL;
    store->last_spawn = entry;
}

/* Finds the entry and writes the values; NULL if none applies. One that is not `complete` has to be completed. */
WEFT_FAST_ const wf_cached_spawn *wf_spawn_cache_follow(const wf_store *store, const weft_value *values, size_t count,
                                                        const wf_type *tag) {
    const wf_cached_spawn *entry = wf_spawn_cache_find(store, values, count, tag);
    return entry && wf_cached_spawn_write(entry, values, count, tag) ? entry : NULL;
}

#endif
