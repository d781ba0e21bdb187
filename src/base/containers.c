/* Growable arrays, the hash map and sorting. */
#include "base/containers.h"

#include "base/xxh.h"

enum {
    SMALLEST_VEC = 4,
    SMALLEST_MAP = 8,
    FEW_UNSORTED = 512, /* moving items aside for each costs less than a heap's comparisons */
    SMALL_PART = 128,
    MOST_SPLITS = 24
};

bool wf_vec_grow(wf_heap *heap, void *items, uint32_t *capacity, size_t needed, size_t size) {
    if (needed > UINT32_MAX / 2) return false;
    size_t grown = WF_MAX(WF_MAX(needed, 2 * (size_t)*capacity), SMALLEST_VEC);
    void *block;
    memcpy(&block, items, sizeof block);
    block = wf_resize(heap, block, *capacity * size, wf_bytes(grown, size), WF_ALIGN);
    if (!block) return false;
    memcpy(items, &block, sizeof block);
    *capacity = (uint32_t)grown;
    return true;
}

bool wf_vec_extend(wf_heap *heap, void *items, uint32_t *count, uint32_t *capacity, size_t needed, size_t size) {
    if (needed > *capacity && !wf_vec_grow(heap, items, capacity, needed, size)) return false;
    unsigned char *block;
    memcpy(&block, items, sizeof block);
    memset(block + *count * size, 0, (needed - *count) * size);
    *count = (uint32_t)needed;
    return true;
}

bool wf_map_resize(wf_heap *heap, wf_map *map, size_t total) {
    if (total > UINT32_MAX / 4) return false;
    wf_map fresh = {NULL, 0, SMALLEST_MAP};
    while (fresh.capacity / 2 < total) fresh.capacity *= 2;
    fresh.entries = wf_alloc(heap, wf_bytes(fresh.capacity, sizeof *fresh.entries), WF_ALIGN);
    if (!fresh.entries) return false;
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value) wf_map_put(&fresh, map->entries[i].hash, map->entries[i].value);
    wf_map_free(heap, map);
    *map = fresh;
    return true;
}

bool wf_map_reserve(wf_heap *heap, wf_map *map, size_t total) {
    return total <= map->capacity / 2 || wf_map_resize(heap, map, total);
}

void wf_map_put(wf_map *map, uint64_t hash, uint64_t value) {
    uint32_t mask = map->capacity - 1, at = wf_map_home(hash) & mask;
    while (map->entries[at].value) at = (at + 1) & mask;
    map->entries[at] = (struct wf_map_entry){hash, value};
    map->count++;
}

bool wf_map_add(wf_heap *heap, wf_map *map, uint64_t hash, uint64_t value) {
    if (!wf_map_room(heap, map)) return false;
    wf_map_put(map, hash, value);
    return true;
}

void wf_map_remove(wf_map *map, uint64_t hash, uint64_t value) {
    if (!map->count) return;
    struct wf_map_entry *entries = map->entries;
    uint32_t mask = map->capacity - 1, hole = wf_map_home(hash) & mask;
    while (entries[hole].hash != hash || entries[hole].value != value) {
        if (!entries[hole].value) return;
        hole = (hole + 1) & mask;
    }
    /* Later entries move up wherever the hole lies on their way from home, so no search is cut short. */
    for (uint32_t at = (hole + 1) & mask; entries[at].value; at = (at + 1) & mask) {
        if (((at - wf_map_home(entries[at].hash)) & mask) < ((at - hole) & mask)) continue;
        entries[hole] = entries[at];
        hole = at;
    }
    entries[hole] = (struct wf_map_entry){0, 0};
    map->count--;
}

uint64_t wf_map_replace(wf_map *map, uint64_t hash, uint64_t value) {
    uint32_t probe = 0;
    uint64_t old = wf_map_next(map, hash, &probe);
    if (old && value)
        map->entries[(wf_map_home(hash) + probe - 1) & (map->capacity - 1)].value = value;
    else if (old)
        wf_map_remove(map, hash, old);
    else if (value)
        wf_map_put(map, hash, value);
    return old;
}

void wf_map_clear(wf_map *map) {
    if (map->count) memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void wf_map_free(wf_heap *heap, wf_map *map) {
    wf_free(heap, map->entries, map->capacity * sizeof *map->entries, WF_ALIGN);
    *map = (wf_map){0};
}

#ifdef WF_XXH_WIDE_LOOP
#include <cpuid.h>

/* The processor has to have the instructions, and the system has to save their registers. __builtin_cpu_supports would
 * ask the same, through a part of the compiler's library that not every toolchain links. */
static bool ask_processor_for_avx2(void) {
    const unsigned basic_features = 1, extended_features = 7, saves_wide_registers = 6;
    unsigned eax, ebx, ecx, edx;
    if (!__get_cpuid(basic_features, &eax, &ebx, &ecx, &edx) || !(ecx & bit_OSXSAVE) || !(ecx & bit_AVX)) return false;
    __asm__ volatile("xgetbv" : "=a"(eax), "=d"(edx) : "c"(0));
    if ((eax & saves_wide_registers) != saves_wide_registers) return false;
    return __get_cpuid_count(extended_features, 0, &eax, &ebx, &ecx, &edx) && ebx & bit_AVX2;
}

/* Asking takes microseconds in a virtual machine. Threads that ask at once store the same answer. */
bool wf_has_avx2(void) {
    enum { NOT_ASKED, ABSENT, PRESENT };
    static int answer;
    int known = __atomic_load_n(&answer, __ATOMIC_RELAXED);
    if (known == NOT_ASKED) {
        known = ask_processor_for_avx2() ? PRESENT : ABSENT;
        __atomic_store_n(&answer, known, __ATOMIC_RELAXED);
    }
    return known == PRESENT;
}

XXH_TARGET_AVX2 static uint64_t hash_with_avx2(const void *data, size_t size) {
    return XXH3_hashLong_64b_internal(data, size, XXH3_kSecret, sizeof XXH3_kSecret, WF_XXH_WIDE_LOOP,
                                      XXH3_scrambleAcc_avx2);
}
#endif

uint64_t wf_hash_bytes(const void *data, size_t size) {
#ifdef WF_XXH_WIDE_LOOP
    if (size > XXH3_MIDSIZE_MAX && wf_has_avx2()) return hash_with_avx2(data, size);
#endif
    return XXH3_64bits(data, size);
}

static void swap_items(unsigned char *a, unsigned char *b, size_t size) {
    unsigned char held[WF_SORT_ITEM];
    wf_copy(held, a, size);
    wf_copy(a, b, size);
    wf_copy(b, held, size);
}

/* An item usually belongs near the bottom. So the hole goes all the way down, at one comparison a level, and back. */
void wf_sift_down(void *items, size_t at, size_t count, size_t size, wf_less_fn *less) {
    if (at >= count) return;
    unsigned char *bytes = items;
    _Alignas(WF_ALIGN) unsigned char held[WF_SORT_ITEM];
    size_t hole = at;
    wf_copy(held, bytes + at * size, size);
    for (size_t child = 2 * hole + 1; child < count; hole = child, child = 2 * hole + 1) {
        if (child + 1 < count) child += less(bytes + child * size, bytes + (child + 1) * size);
        wf_copy(bytes + hole * size, bytes + child * size, size);
    }
    for (; hole > at && less(bytes + (hole - 1) / 2 * size, held); hole = (hole - 1) / 2)
        wf_copy(bytes + hole * size, bytes + (hole - 1) / 2 * size, size);
    wf_copy(bytes + hole * size, held, size);
}

static void insert_sorted(unsigned char *items, size_t count, size_t size, wf_less_fn *less) {
    unsigned char held[WF_SORT_ITEM];
    size_t place = wf_search(items + count * size, items, count, size, less);
    memcpy(held, items + count * size, size);
    memmove(items + (place + 1) * size, items + place * size, (count - place) * size);
    memcpy(items + place * size, held, size);
}

static void sort_by_heap(unsigned char *items, size_t count, size_t size, wf_less_fn *less) {
    for (size_t at = count / 2; at-- > 0;) wf_sift_down(items, at, count, size, less);
    while (count-- > 1) {
        swap_items(items, items + count * size, size);
        wf_sift_down(items, 0, count, size, less);
    }
}

/* A heap reaches all over a list, and over what its items point at. So the list is first split around its middle items,
 * `depth` times at most, into parts that fit in the cache. */
static void sort_in_parts(unsigned char *items, size_t count, size_t size, wf_less_fn *less, unsigned depth) {
    while (count > SMALL_PART && depth--) {
        size_t below = 0;
        swap_items(items, items + count / 2 * size, size);
        for (size_t i = 1; i < count; i++)
            if (less(items + i * size, items)) swap_items(items + ++below * size, items + i * size, size);
        swap_items(items, items + below * size, size);
        sort_in_parts(items, below, size, less, depth);
        items += (below + 1) * size, count -= below + 1;
    }
    sort_by_heap(items, count, size, less);
}

void wf_sort(void *items, size_t sorted, size_t count, size_t size, wf_less_fn *less) {
    unsigned char *bytes = items;
    if (count - sorted <= FEW_UNSORTED) {
        for (; sorted < count; sorted++) insert_sorted(bytes, sorted, size, less);
        return;
    }
    sort_in_parts(bytes, count, size, less, MOST_SPLITS);
}

bool wf_name_before(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b) < 0;
}

const char *wf_repeated_name(const char **names, size_t count) {
    wf_sort((void *)names, 0, count, sizeof *names, wf_name_before);
    for (size_t i = 1; i < count; i++)
        if (strcmp(names[i - 1], names[i]) == 0) return names[i];
    return NULL;
}
