/* Values: making, copying and dropping them through their types' hooks, which run with the world sealed. */
#ifndef WF_TYPE_VALUE_H
#define WF_TYPE_VALUE_H

#include "type/type.h"

extern const weft_buffer_ wf_empty_buffer;

/* A buffer's value outside its column. */
static inline weft_buffer_ wf_buffer_view(void *items, uint32_t count) {
    return count ? (weft_buffer_){.items = items, .count = count} : wf_empty_buffer;
}

/* The structs that a value has: a buffer's elements, or else itself. */
static inline weft_buffer_ wf_structs_of(const wf_type *type, void *value) {
    return wf_is_buffer(type) ? *(const weft_buffer_ *)value : wf_buffer_view(value, 1);
}

/* Makes in `to` the value that a set or spawn was given: copied, normalised by `init`, its strings interned.
 * A NULL `from` is the defaults. Of a buffer, it takes and makes one element. */
weft_result wf_value_accept(const wf_env *env, const wf_types *types, const char *call, const wf_type *type, void *to,
                            const void *from);

/* Points the strings of some structs of the type at the world's copies. On failure they are still the caller's. */
weft_result wf_structs_intern(const wf_env *env, const wf_types *types, const char *call, const wf_type *type,
                              void *structs, uint32_t count);

/* Stores the world's copies of an array of strings, all of them or none. */
weft_result wf_strings_write(const wf_env *env, const wf_types *types, const char *call, void *to, const void *from,
                             uint32_t count);

/* Undoes wf_value_accept for a call that is about to fail: the caller keeps what it would have handed over. */
void wf_value_decline(const wf_env *env, const wf_type *type, void *value);

/* Fills an array with one item. */
void wf_bytes_repeat(void *to, const void *from, size_t size, size_t count);

/* Duplicates an array, or one value `count` times. If a copy hook fails, nothing is left to drop. The duplicate of a
 * buffer points at the same elements. */
bool wf_values_copy(const wf_env *env, const wf_type *type, void *to, const void *from, uint32_t count);
bool wf_values_repeat(const wf_env *env, const wf_type *type, void *to, const void *from, uint32_t count);

/* The same for structs of the type, such as events or a buffer's elements. */
static inline bool wf_structs_copy(const wf_env *env, const wf_type *type, void *to, const void *from, uint32_t count) {
    if (type->hooks.copy) return wf_values_copy(env, type, to, from, count);
    wf_copy(to, from, (size_t)count * type->handle.size);
    return true;
}

/* Whether wf_values_copy may be given the type now. */
static inline bool wf_may_copy(const wf_env *env, const wf_type *type) {
    return env->skips_copies || wf_can_duplicate(type);
}

void wf_values_run_drop(const wf_env *env, const wf_type *type, void *values, uint32_t count);

static inline void wf_values_drop(const wf_env *env, const wf_type *type, void *values, uint32_t count) {
    if (type->hooks.drop) wf_values_run_drop(env, type, values, count);
}

void wf_values_run_overwrite(const wf_env *env, const wf_type *type, void *old, const void *fresh, uint32_t count);

/* Comes before values are dropped for as many fresh ones, which the world has made and so may change. */
static inline void wf_values_give_way(const wf_env *env, const wf_type *type, void *old, const void *fresh,
                                      uint32_t count) {
    if (type->hooks.overwrite) wf_values_run_overwrite(env, type, old, fresh, count);
}

/* Calls `visit` on the address of every element of the fields of one scalar. Those may be unaligned. The first
 * takes structs of the type, which are a buffer's elements, and the second values. */
typedef bool wf_element_fn(void *element, void *ctx);
bool wf_structs_visit(const wf_type *type, weft_scalar scalar, void *values, uint32_t count, wf_element_fn *visit,
                      void *ctx);
bool wf_values_visit(const wf_type *type, weft_scalar scalar, void *values, uint32_t count, wf_element_fn *visit,
                     void *ctx);

void wf_structs_mark_strings(wf_strings *strings, const wf_type *type, const void *structs, uint32_t count);
void wf_values_mark_strings(wf_strings *strings, const wf_type *type, const void *values, uint32_t count);

/* The target of a relationship's value. */
static inline weft_entity wf_target_of(const void *edge) {
    weft_entity target;
    memcpy(&target, edge, sizeof target);
    return target;
}

#define wf_copy_failed(env, call, type)                                                                       \
    wf_refuse(env, WEFT_ERROR_MEMORY, "%s: the copy hook of %s failed; free some memory and try again", call, \
              (type)->handle.name)
#define wf_cannot_duplicate(env, call, type)                                                                   \
    wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s %s and cannot be duplicated; %s%s", call, (type)->handle.name, \
              wf_why_unique(type), wf_way_to_copy(type), wf_way_to_be_local(type))

#endif
