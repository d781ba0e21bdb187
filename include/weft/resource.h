/* Resources: one value per type, held by the world. Changes show at once, and jobs may only read. */
#ifndef WEFT_RESOURCE_H
#define WEFT_RESOURCE_H

#include "type.h"

WEFT_BEGIN_

/** Sets a resource (NULL: to its defaults). */
WEFT_API weft_result weft_resource_set_raw(weft_world *w, const weft_type *type, const void *value);

/** Sets a resource to its defaults, unless it is set already. */
WEFT_API weft_result weft_resource_add_raw(weft_world *w, const weft_type *type);

/** The value, or NULL if it is not set. Good until it is removed, or the next restore or load. */
WEFT_API const void *weft_resource_raw(const weft_world *w, const weft_type *type);

/** The same for writing. */
WEFT_API void *weft_resource_mut_raw(weft_world *w, const weft_type *type);

/** Drops the value, if it is set. Refuses a built-in resource. */
WEFT_API weft_result weft_resource_remove_raw(weft_world *w, const weft_type *type);

#define weft_resource_set(w, T, ...) weft_resource_set_raw(w, WEFT_TYPE(T), WEFT_TEMP_(T, __VA_ARGS__))
#define weft_resource_add(w, T) weft_resource_add_raw(w, WEFT_TYPE(T))
#define weft_resource(w, T) WEFT_CAST_(const T *, weft_resource_raw(w, WEFT_TYPE(T)))
#define weft_resource_mut(w, T) WEFT_CAST_(T *, weft_resource_mut_raw(w, WEFT_TYPE(T)))
#define weft_resource_remove(w, T) weft_resource_remove_raw(w, WEFT_TYPE(T))

WEFT_END_

#endif
