/* Archetypes: creating, finding and freeing them. */
#include "store/column_index.h"
#include "store/inboxes.h"
#include "store/move_cache.h"
#include "store/sets.h"
#include "store/spawn_cache.h"

enum {
    MULTIPLIER_TRIES = 128,
    FEW_AGAIN = WF_DISTANT - WF_DISTANT / 8 /* archetypes: not so many that the next few would be far again */
};

weft_archetype *wf_archetype_find(const wf_store *store, const wf_signature *signature) {
    uint64_t hash = wf_signature_hash(signature);
    uint32_t probe = 0;
    weft_archetype *found;
    while ((found = wf_to_pointer(wf_map_next(&store->by_signature, hash, &probe))) != NULL)
        if (wf_signature_fits(signature, weft_columns_(found), found->column_count)) break;
    return found;
}

uint64_t wf_type_stamp(const weft_archetype *archetype, const wf_type *type) {
    if (type->traits & WF_SPARSE) return wf_column_stamp(archetype, wf_set_values(wf_set_of(archetype->store, type)));
    uint64_t latest = 0;
    for (weft_column_ *column = wf_column_of(archetype, type); column; column = wf_next_of_type(archetype, column)) {
        uint64_t stamp = wf_column_stamp(archetype, column);
        latest = WF_MAX(latest, stamp);
    }
    return latest;
}

bool wf_type_mark(const weft_archetype *archetype, const wf_type *type) {
    weft_column_ *first = wf_column_of(archetype, type);
    for (weft_column_ *column = first; column; column = wf_next_of_type(archetype, column))
        WEFT_STORE_(column->stamp, archetype->store->head->tick);
    return first != NULL;
}

/* Fills the map with the archetype's multiplier. False if two types fell on one entry. */
static bool fill_map(weft_archetype *archetype) {
    bool perfect = true;
    memset(archetype->map, 0, sizeof archetype->map);
    WF_EACH_COLUMN(column, archetype) {
        uint8_t *entry = &archetype->map[((uint32_t)column->key * archetype->multiplier) >> (32 - WEFT_MAP_BITS_)];
        if (*entry)
            perfect &= column[-1].type == column->type;
        else
            *entry = (uint8_t)(column - weft_columns_(archetype));
    }
    return perfect;
}

static void choose_multiplier(weft_archetype *archetype) {
    for (uint32_t attempt = 0; attempt < MULTIPLIER_TRIES; attempt++) {
        archetype->multiplier = (uint32_t)wf_hash_mix(0, attempt) | 1;
        if (fill_map(archetype)) return;
    }
    archetype->traits |= WF_CROWDED;
}

void wf_archetype_refresh(weft_archetype *archetype) {
    archetype->traits &= WF_WATCHED | WF_CROWDED | WF_FAR | WF_ASLEEP;
    archetype->traits |= archetype->store->sets.traits & WF_SPARSE;
    uint32_t tags = 0;
    WF_EACH_COLUMN(column, archetype) {
        tags += !column->size;
        uint32_t traits = column->type->traits;
        column->flags =
            (traits & WF_FORBID_PLAIN_SET ? WEFT_COLUMN_HOOKED_ : 0) | (traits & WF_GUARDED ? WEFT_COLUMN_GUARDED_ : 0);
        archetype->traits |= traits;
    }
    if (2 * tags >= archetype->column_count) archetype->traits |= WF_MOSTLY_TAGS;
}

static size_t archetype_size(size_t column_count) {
    return sizeof(weft_archetype) + column_count * sizeof(weft_column_) + sizeof(wf_archetype_info);
}

static weft_archetype *allocate_archetype(wf_store *store, const wf_column_id *ids, uint32_t count) {
    weft_archetype *archetype = wf_alloc(store->env->heap, archetype_size(count + 1), WF_CACHE_LINE);
    if (!archetype) return NULL;
    archetype->column_count = count + 1;
    archetype->store = store;
    archetype->info = (wf_archetype_info *)(void *)(weft_columns_(archetype) + count + 1);
    wf_move_cache_init(archetype);
    wf_columns_init(weft_columns_(archetype), ids, count);
    choose_multiplier(archetype);
    wf_archetype_refresh(archetype);
    return archetype;
}

static void free_archetype(wf_store *store, weft_archetype *archetype) {
    for (uint32_t i = 0; i < archetype->column_count; i++)
        wf_column_free(store->env->heap, weft_columns_(archetype) + i);
    wf_free(store->env->heap, archetype, archetype_size(archetype->column_count), WF_CACHE_LINE);
}

static wf_archetypes *find_bucket(wf_store *store, uint64_t hash) {
    return hash ? wf_to_pointer(wf_map_get(&store->buckets, hash)) : &store->all;
}

/* A bucket with room for one more. NULL if memory ran out. */
static wf_archetypes *reserve_bucket(wf_store *store, uint64_t hash) {
    wf_heap *heap = store->env->heap;
    wf_archetypes *bucket = find_bucket(store, hash);
    if (!bucket) {
        bucket = wf_map_room(heap, &store->buckets) ? wf_new(heap, wf_archetypes) : NULL;
        if (!bucket) return NULL;
        wf_map_put(&store->buckets, hash, wf_from_pointer(bucket));
    }
    return wf_vec_room(heap, bucket) ? bucket : NULL;
}

uint32_t wf_buckets_of(const weft_archetype *archetype, uint64_t hashes[WF_MAX_BUCKETS]) {
    uint32_t count = 0;
    hashes[count++] = 0;
    WF_EACH_COLUMN(column, archetype) {
        if (column[-1].type != column->type) hashes[count++] = wf_column_id_hash(column->type, WEFT_NONE);
        if (column->target) hashes[count++] = wf_column_id_hash(column->type, column->target);
    }
    return count;
}

/* Makes sure that an index is unused. */
static bool reserve_archetype_index(wf_store *store) {
    wf_heap *heap = store->env->heap;
    while (!store->unused_indices.count) {
        uint32_t index = store->directory.count;
        if (!wf_vec_reserve(heap, &store->unused_indices, index + 1) ||
            !wf_vec_push(heap, &store->directory, store->nowhere))
            return false;
        store->head->archetypes = store->directory.items;
        if (index >= WF_FIRST_ARCHETYPE && index != WF_DISTANT) wf_vec_put(&store->unused_indices, index);
    }
    return true;
}

static void number_archetype(weft_archetype *archetype, uint32_t index) {
    archetype->index = index;
    archetype->place = WF_MIN(index, WF_DISTANT);
    archetype->traits = (archetype->traits & ~(uint32_t)WF_FAR) | (index > WF_DISTANT ? WF_FAR : 0);
}

/* Enters an archetype in every list. False, with it in none, if memory ran out. */
static bool enlist_archetype(wf_store *store, weft_archetype *archetype) {
    uint64_t hashes[WF_MAX_BUCKETS];
    wf_archetypes *buckets[WF_MAX_BUCKETS];
    uint32_t count = wf_buckets_of(archetype, hashes);
    for (uint32_t i = 0; i < count; i++) {
        buckets[i] = reserve_bucket(store, hashes[i]);
        if (!buckets[i]) return false;
    }
    if (!reserve_archetype_index(store) || !wf_map_room(store->env->heap, &store->by_signature)) return false;
    number_archetype(archetype, store->unused_indices.items[store->unused_indices.count - 1]);
    if (!wf_column_indices_reserve(store, archetype)) return false;

    for (uint32_t i = 0; i < count; i++) wf_vec_put(buckets[i], archetype);
    wf_map_put(&store->by_signature, archetype->info->hash, wf_from_pointer(archetype));
    archetype->info->id = ++store->next_archetype_id;
    store->unused_indices.count--;
    store->directory.items[archetype->index] = archetype;
    wf_column_indices_add(store, archetype);
    return true;
}

weft_archetype *wf_archetype_create(wf_store *store, const wf_signature *signature) {
    weft_archetype *archetype = allocate_archetype(store, signature->ids, signature->count);
    if (!archetype) return NULL;
    archetype->info->hash = wf_signature_hash(signature);
    if (enlist_archetype(store, archetype)) return archetype;
    free_archetype(store, archetype);
    return NULL;
}

static void delist_archetype(wf_store *store, weft_archetype *archetype) {
    wf_map_remove(&store->by_signature, archetype->info->hash, wf_from_pointer(archetype));
    wf_column_indices_remove(store, archetype);
    store->directory.items[archetype->index] = store->nowhere;
    wf_vec_put(&store->unused_indices, archetype->index);
    store->indices_given_up++;
    free_archetype(store, archetype);
}

static void free_bucket(wf_store *store, uint64_t hash, wf_archetypes *bucket) {
    wf_map_remove(&store->buckets, hash, wf_from_pointer(bucket));
    wf_vec_free(store->env->heap, bucket);
    wf_delete(store->env->heap, bucket);
}

static bool is_no_newer(const void *archetype, const void *listed) {
    return ((const weft_archetype *)archetype)->info->id <= (*(weft_archetype *const *)listed)->info->id;
}

void wf_archetype_remove(wf_store *store, weft_archetype *archetype) {
    wf_move_cache_cut(store->env->heap, archetype);
    wf_spawn_cache_cut(store, archetype);
    uint64_t hashes[WF_MAX_BUCKETS];
    uint32_t count = wf_buckets_of(archetype, hashes);
    for (uint32_t i = 0; i < count; i++) {
        wf_archetypes *bucket = find_bucket(store, hashes[i]);
        size_t at = wf_search(archetype, bucket->items, bucket->count, sizeof(void *), is_no_newer);
        wf_vec_erase(bucket, at);
        if (hashes[i] && !bucket->count) free_bucket(store, hashes[i], bucket);
    }
    wf_inboxes_forget_archetypes(store, archetype);
    delist_archetype(store, archetype);
    store->index.stamp = store->head->tick;
}

static void prune_bucket(wf_archetypes *bucket) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < bucket->count; i++)
        if (!bucket->items[i]->info->doomed) bucket->items[kept++] = bucket->items[i];
    bucket->count = kept;
}

void wf_archetypes_prune(wf_store *store) {
    for (uint32_t at = 0; at < store->buckets.capacity;) {
        struct wf_map_entry entry = store->buckets.entries[at];
        wf_archetypes *bucket = wf_to_pointer(entry.value);
        if (bucket) prune_bucket(bucket);
        if (bucket && !bucket->count)
            free_bucket(store, entry.hash, bucket); /* which may pull another into this place */
        else
            at++;
    }
    prune_bucket(&store->all);
    wf_inboxes_forget_archetypes(store, NULL);
    /* From the top, so that the lowest indices, which records can hold, are reused first. */
    for (uint32_t i = store->directory.count; i-- > 0;)
        if (store->directory.items[i]->info->doomed) delist_archetype(store, store->directory.items[i]);
    store->index.stamp = store->pruned_stamp = store->head->tick;
}

void wf_archetypes_renumber(wf_store *store, wf_renumbered_fn *moved, void *ctx) {
    if (!store->head->distant || store->all.count > FEW_AGAIN) return;
    weft_archetype **directory = store->directory.items;
    store->unused_indices.count = 0;
    store->directory.count = WF_DISTANT;
    for (uint32_t index = WF_DISTANT; index-- > WF_FIRST_ARCHETYPE;)
        if (directory[index] == store->nowhere) wf_vec_put(&store->unused_indices, index);
    for (uint32_t i = 0; i < store->all.count; i++) {
        weft_archetype *archetype = store->all.items[i];
        uint32_t old = archetype->index;
        if (old < WF_DISTANT) continue;
        wf_column_indices_remove(store, archetype);
        number_archetype(archetype, store->unused_indices.items[--store->unused_indices.count]);
        directory[archetype->index] = archetype;
        wf_column_indices_add(store, archetype);
        wf_index_place_rows(store, archetype, 0, archetype->count);
        store->indices_given_up++;
        moved(old, archetype->index, ctx);
    }
    store->index.stamp = store->head->tick;
    wf_column_indices_narrow(store);
}

bool wf_archetypes_init(wf_store *store) {
    store->nowhere = allocate_archetype(store, NULL, 0);
    return store->nowhere && wf_column_indices_init(store) && reserve_archetype_index(store);
}

void wf_archetypes_free(wf_store *store) {
    wf_heap *heap = store->env->heap;
    for (uint32_t i = 0; i < store->all.count; i++) store->all.items[i]->info->doomed = true;
    wf_archetypes_prune(store);
    if (store->nowhere) free_archetype(store, store->nowhere);
    wf_column_indices_free(store);
    wf_vec_free(heap, &store->all);
    wf_map_free(heap, &store->buckets);
    wf_map_free(heap, &store->by_signature);
    wf_vec_free(heap, &store->directory);
    wf_vec_free(heap, &store->unused_indices);
}

static bool listed_before(const void *a, const void *b) {
    return wf_archetype_before(*(weft_archetype *const *)a, *(weft_archetype *const *)b);
}

void wf_archetypes_sort(wf_archetypes *list) { wf_sort(list->items, 0, list->count, sizeof(void *), listed_before); }
