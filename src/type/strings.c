/* Interning strings, and reclaiming them by mark and sweep. */
#include "type/strings.h"

typedef struct interned_text {
    size_t length;
    bool marked;
    char text[];
} interned_text;

static interned_text *find_interned(const wf_strings *strings, uint64_t hash, const char *text, size_t length) {
    uint32_t probe = 0;
    interned_text *found;
    while ((found = wf_to_pointer(wf_map_next(&strings->by_text, hash, &probe))) != NULL)
        if (found->length == length && memcmp(found->text, text, length) == 0) break;
    return found;
}

const char *wf_intern(wf_heap *heap, wf_strings *strings, const char *text, size_t length) {
    uint64_t hash = wf_hash_bytes(text, length);
    wf_lock_take(&strings->lock);
    interned_text *found = find_interned(strings, hash, text, length);
    if (!found && wf_map_reserve(heap, &strings->by_text, (size_t)strings->by_text.count + 1)) {
        found = wf_alloc(heap, sizeof *found + length + 1, WF_ALIGN);
        if (found) {
            found->length = length;
            memcpy(found->text, text, length);
            wf_map_put(&strings->by_text, hash, wf_from_pointer(found));
        }
    }
    wf_lock_release(&strings->lock);
    return found ? found->text : NULL;
}

const char *wf_strings_find(wf_strings *strings, const char *text) {
    size_t length = strlen(text);
    wf_lock_take(&strings->lock);
    const interned_text *found = find_interned(strings, wf_hash_bytes(text, length), text, length);
    wf_lock_release(&strings->lock);
    return found ? found->text : NULL;
}

void wf_strings_mark(wf_strings *strings, const char *text) {
    if (!text) return;
    size_t length = strlen(text);
    interned_text *found = find_interned(strings, wf_hash_bytes(text, length), text, length);
    if (found) found->marked = true;
}

void wf_strings_sweep(wf_heap *heap, wf_strings *strings) {
    wf_map *map = &strings->by_text;
    for (uint32_t i = 0; i < map->capacity; i++) {
        /* A removal pulls a later entry into this place. */
        for (interned_text *string; (string = wf_to_pointer(map->entries[i].value)) != NULL && !string->marked;) {
            wf_map_remove(map, map->entries[i].hash, map->entries[i].value);
            wf_free(heap, string, sizeof *string + string->length + 1, WF_ALIGN);
        }
    }
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].value) ((interned_text *)wf_to_pointer(map->entries[i].value))->marked = false;
    if (!map->count) wf_map_free(heap, map);
}
