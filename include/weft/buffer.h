/* Buffers: components that hold any number of elements. A type that is registered with `buffer` describes one element.
 *
 * weft_add gives an entity an empty buffer. Each value in a spawn gives one element, as does one in a bundle or
 * weft_batch_set, and WEFT_DEFAULT gives none. weft_get, weft_set, weft_column and their kin refuse the type.
 *
 * The elements are contiguous and aligned. A pointer to them is good until that buffer is set or changes size, and
 * otherwise for as long as a pointer from get is: no change to one buffer moves another.
 *
 * weft_buffer_set is staged in a scope. The other changes show at once, as a write through get-mut does, and a job may
 * make them on its own rows. Each marks the column dirty. */
#ifndef WEFT_BUFFER_H
#define WEFT_BUFFER_H

#include "type.h"

WEFT_BEGIN_

#define WEFT_MAX_BUFFER_ELEMENTS (1u << 24) /**< Elements in one buffer. More is WEFT_ERROR_LIMIT. */

/** The elements, on or off, and their number in `*count` unless that is NULL. NULL and 0 if `e` is dead or lacks the
 *  type; an empty buffer is not NULL. Refuses a type that is no buffer. */
WEFT_INLINE const void *weft_buffer_raw(const weft_world *w, weft_entity e, const weft_type *type, uint32_t *count);

/** The same for writing. */
WEFT_INLINE void *weft_buffer_mut_raw(weft_world *w, weft_entity e, const weft_type *type, uint32_t *count);

/** Replaces the elements with copies of `items`, which may be its own, and adds the buffer if `e` lacks it. */
WEFT_API weft_result weft_buffer_set_raw(weft_world *w, weft_entity e, const weft_type *type, const void *items,
                                         size_t count);

/** Appends a copy of `item` (NULL: the defaults). This and the next two give WEFT_ERROR_MISSING if `e` lacks the
 *  buffer, as it does while the add or spawn that brings it is only staged. A job cannot push a provisional ID. */
WEFT_API weft_result weft_buffer_push_raw(weft_world *w, weft_entity e, const weft_type *type, const void *item);

/** Removes `count` elements from `first` on, and keeps the order of the rest. Refuses a range past the end. */
WEFT_API weft_result weft_buffer_erase_raw(weft_world *w, weft_entity e, const weft_type *type, size_t first,
                                           size_t count);

/** Cuts the buffer to `count` elements, or lengthens it with the defaults. */
WEFT_API weft_result weft_buffer_resize_raw(weft_world *w, weft_entity e, const weft_type *type, size_t count);

#define weft_buffer(w, e, T, count) WEFT_CAST_(const T *, weft_buffer_raw(w, e, WEFT_TYPE(T), count))
#define weft_buffer_mut(w, e, T, count) WEFT_CAST_(T *, weft_buffer_mut_raw(w, e, WEFT_TYPE(T), count))
/** `weft_buffer_set(w, e, Waypoint, path, 3)`: the last two arguments are the items and their count. */
#define weft_buffer_set(w, e, T, ...) \
    weft_buffer_set_raw(w, e, WEFT_TYPE(T), 0 ? WEFT_CAST_(const T *, 0) : __VA_ARGS__)
/** `weft_buffer_push(w, e, Waypoint, {3, 4})` */
#define weft_buffer_push(w, e, T, ...) weft_buffer_push_raw(w, e, WEFT_TYPE(T), WEFT_TEMP_(T, __VA_ARGS__))
#define weft_buffer_erase(w, e, T, first, count) weft_buffer_erase_raw(w, e, WEFT_TYPE(T), first, count)
#define weft_buffer_resize(w, e, T, count) weft_buffer_resize_raw(w, e, WEFT_TYPE(T), count)

WEFT_END_

#endif
