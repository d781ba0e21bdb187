/* The lives of trackers, and of their mirrors. */
#include "query/tracker.h"

enum { FEWEST_MIRRORED_ROWS = 8, MOST_MIRROR_SLACK = 4 };

/* ---- Mirrors ---- */

static size_t mirror_bits_size(uint32_t rows) { return wf_bit_words(rows) * sizeof(uint64_t); }

/* A tag's values have an address too. */
static size_t mirror_values_size(const weft_tracker *tracker, uint32_t rows) {
    return rows ? WF_MAX(wf_bytes(rows, tracker->type->value_size), 1) : 0;
}

static void free_mirror_rows(weft_tracker *tracker, const wf_mirror *mirror) {
    wf_free(&tracker->pool, mirror->held, mirror_bits_size(mirror->capacity), WF_ALIGN);
    wf_free(&tracker->pool, mirror->entities, mirror->capacity * sizeof(weft_entity), WF_ALIGN);
    wf_free(&tracker->pool, mirror->values, mirror_values_size(tracker, mirror->capacity), WEFT_MAX_ALIGN);
}

static bool resize_mirror(weft_tracker *tracker, wf_mirror *mirror, uint32_t rows) {
    wf_mirror resized = *mirror;
    for (resized.capacity = FEWEST_MIRRORED_ROWS; resized.capacity < rows;) resized.capacity *= 2;
    resized.held = wf_alloc(&tracker->pool, mirror_bits_size(resized.capacity), WF_ALIGN);
    resized.entities = wf_resize(&tracker->pool, NULL, 0, resized.capacity * sizeof(weft_entity), WF_ALIGN);
    resized.values = wf_resize(&tracker->pool, NULL, 0, mirror_values_size(tracker, resized.capacity), WEFT_MAX_ALIGN);
    if (!resized.held || !resized.entities || !resized.values) {
        free_mirror_rows(tracker, &resized);
        return false;
    }
    if (mirror->rows) {
        memcpy(resized.held, mirror->held, mirror_bits_size(mirror->rows));
        memcpy(resized.entities, mirror->entities, mirror->rows * sizeof(weft_entity));
        memcpy(resized.values, mirror->values, (size_t)mirror->rows * tracker->type->value_size);
    }
    free_mirror_rows(tracker, mirror);
    *mirror = resized;
    return true;
}

wf_mirror *wf_mirror_of(weft_tracker *tracker, const weft_archetype *archetype) {
    wf_heap *heap = tracker->query->heap;
    wf_mirror *mirror = wf_mirror_find(tracker, archetype);
    if (!mirror) {
        if (!wf_vec_room(heap, &tracker->mirrors) || !wf_map_room(heap, &tracker->mirrors_by_id)) return NULL;
        mirror = wf_new(&tracker->pool, wf_mirror);
        if (!mirror) return NULL;
        mirror->archetype_id = archetype->info->id;
        wf_vec_put(&tracker->mirrors, mirror);
        wf_map_put(&tracker->mirrors_by_id, mirror->archetype_id, wf_from_pointer(mirror));
    }
    return archetype->count <= mirror->capacity || resize_mirror(tracker, mirror, archetype->count) ? mirror : NULL;
}

void wf_mirrors_prune(weft_tracker *tracker) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tracker->mirrors.count; i++) {
        wf_mirror *mirror = tracker->mirrors.items[i];
        if (mirror->listed_in == tracker->polls) {
            tracker->mirrors.items[kept++] = mirror;
            continue;
        }
        wf_map_remove(&tracker->mirrors_by_id, mirror->archetype_id, wf_from_pointer(mirror));
        free_mirror_rows(tracker, mirror);
        wf_delete(&tracker->pool, mirror);
    }
    tracker->mirrors.count = kept;
}

/* ---- Trackers ---- */

weft_tracker *wf_trackers_add(weft_query *query, const wf_type *type) {
    weft_tracker *tracker = wf_new(query->heap, weft_tracker);
    if (!tracker) return NULL;
    wf_query_retain(query);
    tracker->query = query;
    tracker->type = type;
    tracker->pool.parent = query->heap;
    tracker->next = query->queries->trackers;
    if (tracker->next) tracker->next->previous = tracker;
    return query->queries->trackers = tracker;
}

static void free_polling_room(weft_tracker *tracker) {
    wf_heap *heap = tracker->query->heap;
    wf_vec_free(heap, &tracker->departures);
    wf_vec_free(heap, &tracker->arrivals);
    wf_vec_free(heap, &tracker->departure_numbers);
    wf_vec_free(heap, &tracker->matching);
    wf_heap_trim(&tracker->pool);
}

/* Nothing is listed or loose. */
static void free_change_list(weft_tracker *tracker) {
    wf_heap *heap = tracker->query->heap;
    wf_vec_free(heap, &tracker->changes);
    wf_vec_free(heap, &tracker->loose);
    wf_arena_free(heap, &tracker->values);
}

void wf_trackers_shrink(const wf_queries *queries) {
    for (weft_tracker *tracker = queries->trackers; tracker; tracker = tracker->next) {
        free_polling_room(tracker);
        tracker->is_to_shrink = true;
    }
}

void wf_trackers_finish_shrinking(weft_tracker *tracker) {
    tracker->is_to_shrink = false;
    free_change_list(tracker);
    for (uint32_t i = 0; i < tracker->mirrors.count; i++) {
        wf_mirror *mirror = tracker->mirrors.items[i];
        if (mirror->capacity / MOST_MIRROR_SLACK > WF_MAX(mirror->rows, FEWEST_MIRRORED_ROWS))
            (void)resize_mirror(tracker, mirror, mirror->rows);
    }
    wf_heap_trim(&tracker->pool);
}

/* If a drop hook never returns, the tracker is left as one that has yet to see the entities that it has let go. */
static void release_mirrored(weft_tracker *tracker) {
    tracker->seen = (wf_seen){0};
    if (!wf_is_buffer(tracker->type) && !tracker->provenances.count) return;
    for (uint32_t i = 0; i < tracker->mirrors.count; i++) {
        wf_mirror *mirror = tracker->mirrors.items[i];
        for (uint32_t row = 0; row < mirror->rows; row++) {
            if (!weft_bit_(mirror->held, row)) continue;
            weft_put_bit_(mirror->held, row, false);
            if (wf_held_owns(tracker, mirror->entities[row]))
                wf_held_release(tracker, wf_mirror_value(tracker, mirror, row));
        }
    }
}

void wf_trackers_remove(weft_tracker *tracker) {
    weft_query *query = tracker->query;
    wf_held_release_loose(tracker);
    release_mirrored(tracker);
    tracker->polls++;
    wf_mirrors_prune(tracker);
    free_polling_room(tracker);
    free_change_list(tracker);
    wf_vec_free(query->heap, &tracker->mirrors);
    wf_map_free(query->heap, &tracker->mirrors_by_id);
    wf_vec_free(query->heap, &tracker->provenances);
    *(tracker->previous ? &tracker->previous->next : &query->queries->trackers) = tracker->next;
    if (tracker->next) tracker->next->previous = tracker->previous;
    wf_delete(query->heap, tracker);
    wf_query_release(query);
}

static void mark_tracked_strings(const weft_tracker *tracker, wf_strings *strings) {
    const wf_type *type = tracker->type;
    for (uint32_t i = 0; i < tracker->mirrors.count; i++) {
        const wf_mirror *mirror = tracker->mirrors.items[i];
        for (uint32_t row = 0; row < mirror->rows; row++)
            if (weft_bit_(mirror->held, row))
                wf_values_mark_strings(strings, type, wf_mirror_value(tracker, mirror, row), 1);
    }
    for (uint32_t i = 0; i < tracker->changes.count; i++)
        wf_structs_mark_strings(strings, type, tracker->changes.items[i].before,
                                tracker->changes.items[i].before_count);
    for (uint32_t i = 0; i < tracker->loose.count; i++)
        wf_values_mark_strings(strings, type, tracker->loose.items[i], 1);
}

void wf_trackers_mark_strings(const wf_queries *queries) {
    for (const weft_tracker *tracker = queries->trackers; tracker; tracker = tracker->next)
        if (tracker->type->traits & WF_HAS_STRINGS) mark_tracked_strings(tracker, &queries->store->strings);
}
