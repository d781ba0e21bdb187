/* Growable arrays, a hash map, hashing and sorting. A zeroed container is an empty one. */
#ifndef WF_BASE_CONTAINERS_H
#define WF_BASE_CONTAINERS_H

#include "base/heap.h"

#define WF_VEC(T)                 \
    struct {                      \
        T *items;                 \
        uint32_t count, capacity; \
    }

bool wf_vec_grow(wf_heap *heap, void *items, uint32_t *capacity, size_t needed, size_t size);
bool wf_vec_extend(wf_heap *heap, void *items, uint32_t *count, uint32_t *capacity, size_t needed, size_t size);

#define wf_vec_item_size(vec) sizeof((vec)->items[0])

/* Makes room for `total` items. False if memory ran out. */
#define wf_vec_reserve(heap, vec, total) \
    ((total) <= (vec)->capacity || wf_vec_grow(heap, &(vec)->items, &(vec)->capacity, total, wf_vec_item_size(vec)))
#define wf_vec_room(heap, vec) wf_vec_reserve(heap, vec, (size_t)(vec)->count + 1)
/* Appends into room that was reserved. */
#define wf_vec_put(vec, ...) ((vec)->items[(vec)->count++] = (__VA_ARGS__))
#define wf_vec_push(heap, vec, ...) (wf_vec_room(heap, vec) && (wf_vec_put(vec, __VA_ARGS__), true))
/* Lengthens the array to at least `total` with zeroed items. */
#define wf_vec_cover(heap, vec, total) \
    ((total) <= (vec)->count ||        \
     wf_vec_extend(heap, &(vec)->items, &(vec)->count, &(vec)->capacity, total, wf_vec_item_size(vec)))
/* Overwrites an array, which has room, with another. */
#define wf_vec_copy(to, from)     \
    ((to)->count = (from)->count, \
     (to)->count ? (void)memcpy((to)->items, (from)->items, (to)->count * wf_vec_item_size(to)) : (void)0)
/* Removes an item and keeps the order. */
#define wf_vec_erase(vec, index) \
    memmove((vec)->items + (index), (vec)->items + (index) + 1, (--(vec)->count - (index)) * wf_vec_item_size(vec))
/* Opens a gap for an item, in room that was reserved. */
#define wf_vec_open(vec, index) \
    memmove((vec)->items + (index) + 1, (vec)->items + (index), ((vec)->count++ - (index)) * wf_vec_item_size(vec))
#define wf_vec_free(heap, vec) \
    (wf_free(heap, (vec)->items, (vec)->capacity * wf_vec_item_size(vec), WF_ALIGN), memset(vec, 0, sizeof *(vec)))

#define WF_SWAP(T, a, b) \
    do {                 \
        T swapped = (a); \
        (a) = (b);       \
        (b) = swapped;   \
    } while (0)

/* Maps hashes to values that are not 0. A hash may have several values; callers tell them apart. */
typedef struct wf_map {
    struct wf_map_entry {
        uint64_t hash, value;
    } * entries;
    uint32_t count, capacity;
} wf_map;

#define WF_GOLDEN_RATIO 0x9E3779B97F4A7C15u

/* Moves a map into the smallest table that has room for `total` values. False if memory ran out. */
bool wf_map_resize(wf_heap *heap, wf_map *map, size_t total);
bool wf_map_reserve(wf_heap *heap, wf_map *map, size_t total);
static inline bool wf_map_room(wf_heap *heap, wf_map *map) { return wf_map_reserve(heap, map, (size_t)map->count + 1); }
/* Adds into room that was reserved. */
void wf_map_put(wf_map *map, uint64_t hash, uint64_t value);
bool wf_map_add(wf_heap *heap, wf_map *map, uint64_t hash, uint64_t value);
void wf_map_remove(wf_map *map, uint64_t hash, uint64_t value);
/* For a hash that has one value at most: gives it `value`, or none with 0, and returns the old one. There is room. */
uint64_t wf_map_replace(wf_map *map, uint64_t hash, uint64_t value);
void wf_map_clear(wf_map *map);
void wf_map_free(wf_heap *heap, wf_map *map);

static inline uint32_t wf_map_home(uint64_t hash) { return (uint32_t)(hash * WF_GOLDEN_RATIO >> 32); }

/* The next value under `hash`, or 0. `*probe` starts at 0. */
static inline uint64_t wf_map_next(const wf_map *map, uint64_t hash, uint32_t *probe) {
    if (!map->count) return 0;
    for (;;) {
        const struct wf_map_entry *entry = &map->entries[(wf_map_home(hash) + (*probe)++) & (map->capacity - 1)];
        if (entry->hash == hash || !entry->value) return entry->value;
    }
}

static inline uint64_t wf_map_get(const wf_map *map, uint64_t hash) {
    uint32_t probe = 0;
    return wf_map_next(map, hash, &probe);
}

static inline uint64_t wf_from_pointer(const void *pointer) { return (uintptr_t)pointer; }
static inline void *wf_to_pointer(uint64_t value) { return (void *)(uintptr_t)value; }

static inline uint32_t wf_count_bits(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (uint32_t)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

/* The same on every platform and in every release: type keys, and so iteration order, rest on it. */
uint64_t wf_hash_bytes(const void *data, size_t size);
static inline uint64_t wf_hash_text(const char *text) { return wf_hash_bytes(text, strlen(text)); }

/* Folds a number into a hash, with the finaliser of splitmix64. */
static inline uint64_t wf_hash_mix(uint64_t hash, uint64_t value) {
    uint64_t x = (hash ^ value) + WF_GOLDEN_RATIO;
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9u;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EBu;
    return x ^ (x >> 31);
}

/* Sorts items of up to WF_SORT_ITEM bytes in place; unlike qsort it never allocates. The first `sorted` items are
 * in order already. */
enum { WF_SORT_ITEM = 32 };
typedef bool wf_less_fn(const void *a, const void *b);
void wf_sort(void *items, size_t sorted, size_t count, size_t size, wf_less_fn *less);

/* The order of items that start with their names. */
bool wf_name_before(const void *a, const void *b);

/* Sorts the names, and gives the first that is there twice, or NULL. */
const char *wf_repeated_name(const char **names, size_t count);

/* Moves the item at `at` down a binary heap, whose top is its greatest item, to where it belongs. */
void wf_sift_down(void *items, size_t at, size_t count, size_t size, wf_less_fn *less);

/* The place of the first of some sorted items for which less(key, item) holds, or `count` if there is none. */
static inline size_t wf_search(const void *key, const void *items, size_t count, size_t size, wf_less_fn *less) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (less(key, (const unsigned char *)items + middle * size))
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

#endif
