/* The types that every world has, and its random generator. */
#ifndef WEFT_BUILTIN_H
#define WEFT_BUILTIN_H

#include "type.h"

WEFT_BEGIN_

/** A label; any number of entities may share one. */
typedef struct weft_name {
    const char *text;
} weft_name;

/** A name that is unique in the world. Only set and spawn write it. NULL text is no key. */
typedef struct weft_key {
    const char *text;
} weft_key;

/** The living entity with this key, in constant time; WEFT_NONE, with no error, if there is none. */
WEFT_API weft_entity weft_key_find(const weft_world *w, const char *text);

/** The parent: exclusive, sparse and cascading. */
typedef struct weft_child_of {
    weft_entity target;
} weft_child_of;

/** Seconds to live. The system "weft.ttl" counts it down in fixed-last, unless the entity is paused or disabled,
 *  and despawns the entity when it runs out. */
typedef struct weft_ttl {
    double remaining;
} weft_ttl;

/** A place in the world. Rotation is in radians. The defaults have a scale of 1. */
typedef struct weft_transform {
    float x, y, z;
    int32_t layer;
    float rotation, scale_x, scale_y;
} weft_transform;

/** A place relative to the nearest ancestor that has a transform, or to the origin if none has. Weft composes it into
 *  the entity's own weft_transform, which takes that ancestor's layer, as each fixed step starts and ends, in
 *  post-update and as rendering starts. An entity with no parent is left alone. The defaults have a scale of 1. */
typedef struct weft_relative_transform {
    float x, y, z;
    float rotation, scale_x, scale_y;
} weft_relative_transform;

/** A transform with a scale of 1, where an initialiser that omits the scale would give 0. */
WEFT_API weft_transform weft_transform_at(float x, float y, float rotation);
WEFT_API weft_relative_transform weft_relative_transform_at(float x, float y, float rotation);

/** Sine and cosine with the same bits on every platform, which those of libm do not promise.
 *  An angle that is not finite, or is beyond 10^15, counts as 0. */
WEFT_API void weft_sin_cos(float radians, float *sine, float *cosine);

/** The angle of (x, y), from -pi to pi, with the same bits on every platform. 0 at the origin. */
WEFT_API float weft_atan2(float y, float x);

/** A random generator (xoshiro256**). Each world has one as a resource, seeded from its desc:
 *  `weft_random_float(weft_resource_mut(w, weft_random))`. A job seeds one of its own. */
typedef struct weft_random {
    uint64_t state[4];
} weft_random;

WEFT_API void weft_random_seed(weft_random *random, uint64_t seed);

/** 64 random bits. */
WEFT_API uint64_t weft_random_next(weft_random *random);

/** An integer from 0 up to, and not including, `bound`, without bias. 0 if `bound` is 0. */
WEFT_API uint32_t weft_random_below(weft_random *random, uint32_t bound);

/** A number from 0 up to, and not including, 1. */
WEFT_API float weft_random_float(weft_random *random);

WEFT_END_

WEFT_DECLARE(weft_name);
WEFT_DECLARE(weft_key);
WEFT_DECLARE(weft_child_of);
WEFT_DECLARE(weft_ttl);
WEFT_DECLARE(weft_transform);
WEFT_DECLARE(weft_relative_transform);
WEFT_DECLARE(weft_random);
/** Hides an entity from every query that does not ask for it. */
WEFT_DECLARE_TAG(weft_disabled);
/** Hides an entity from logic queries. */
WEFT_DECLARE_TAG(weft_paused);

#endif
