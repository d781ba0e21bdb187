/* Plane geometry with the same bits on every machine. Of libm it uses only functions that IEEE 754 makes exact. */
#ifndef ARENA_VEC_H
#define ARENA_VEC_H

#include <weft/weft.h>

#include <math.h>

#define TURN 6.2831853f

WEFT_STRUCT(Vec, { float x, y; });

static inline float clamp(float x, float low, float high) { return x < low ? low : x > high ? high : x; }

static inline Vec vec_add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y}; }
static inline Vec vec_sub(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y}; }
static inline Vec vec_scale(Vec v, float factor) { return (Vec){v.x * factor, v.y * factor}; }
static inline Vec vec_mix(Vec from, Vec to, float share) { return vec_add(from, vec_scale(vec_sub(to, from), share)); }
static inline float vec_dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
static inline float vec_length(Vec v) { return sqrtf(vec_dot(v, v)); }
static inline bool vec_near(Vec a, Vec b, float reach) { return vec_dot(vec_sub(a, b), vec_sub(a, b)) < reach * reach; }

static inline Vec vec_resize(Vec v, float length) {
    float old = vec_length(v);
    return old > 0 ? vec_scale(v, length / old) : v;
}

static inline Vec vec_polar(float angle, float length) {
    Vec v;
    weft_sin_cos(angle, &v.y, &v.x);
    return vec_scale(v, length);
}

static inline float vec_angle(Vec v) { return weft_atan2(v.y, v.x); }

static inline Vec position_of(const weft_transform *place) { return (Vec){place->x, place->y}; }

static inline weft_transform transform_at(Vec at, float rotation) { return weft_transform_at(at.x, at.y, rotation); }

#endif
