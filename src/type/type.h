/* Registered types: their keys, layouts and hooks. */
#ifndef WF_TYPE_TYPE_H
#define WF_TYPE_TYPE_H

#include "base/env.h"
#include "type/strings.h"
#include "type/traits.h"

typedef struct wf_hooks {
    bool (*init)(void *value, void *ctx);
    bool (*copy)(void *to, const void *from, void *ctx);
    void (*drop)(void *value, void *ctx);
    bool (*save)(const void *value, weft_write_fn *write, void *sink, void *ctx);
    bool (*load)(void *value, const void *data, size_t size, void *ctx);
    void *ctx;
    bool (*visit_entities)(void *value, weft_id_fn *visit, void *visitor, void *ctx);
    bool (*load_fields)(void *value, const weft_document *document, const weft_document_type *saved, const void *packed,
                        void *ctx);
    void (*overwrite)(void *old, void *fresh, void *ctx);
} wf_hooks;

typedef struct wf_type {
    weft_type handle; /* name, size, alignment and declaration */
    uint64_t key;     /* the hash of the name */
    uint32_t index;   /* order of registration, which must never influence the simulation */
    weft_type_info info;
    wf_map field_numbers; /* from 1, by the hash of the name; empty in a type that has few fields */
    wf_hooks hooks;
    WF_VEC(struct wf_type *) needs; /* transitively */
    uint32_t traits;
    bool described;    /* can be hashed and saved */
    bool is_of_states; /* the tag of a state, or one of its marks */
    /* A value as columns and commands hold it. That of a buffer is a weft_buffer_, and the rest describes an element.
     */
    uint32_t value_size, value_align;
    const void *default_value;
    uint32_t buffer_index; /* of a buffer, among those that the store has */
    void *attachment;      /* the ctx of its hooks, if that is one */
    const char *unsaved_because;
    bool move_only; /* its copy hook cannot take a value that is in the world */
} wf_type;

typedef struct wf_types {
    WF_VEC(wf_type *) all;
    wf_map by_key, by_spelling;
    wf_strings *strings;
} wf_types;

/* The type behind one of the world's own handles. */
static inline wf_type *wf_type_of(const weft_type *own) { return (wf_type *)(uintptr_t)own; }

static inline bool wf_is_relationship(const wf_type *type) { return type->info.kind == WEFT_KIND_RELATIONSHIP; }
static inline bool wf_is_buffer(const wf_type *type) { return (type->traits & WF_BUFFER) != 0; }
static inline bool wf_is_dense(const wf_type *type) { return wf_is_relationship(type) && !type->info.sparse; }
static inline bool wf_is_indexed(const wf_type *type) { return type->info.sparse || type->info.reverse_index; }
static inline bool wf_starts_on(const wf_type *type) { return !type->info.starts_off; }
static inline bool wf_can_duplicate(const wf_type *type) {
    return type->hooks.copy ? !type->move_only : !type->hooks.drop;
}

/* Whether its fields stand for all its data. A relationship has its target as a field even if it has no others. */
static inline bool wf_has_fields(const wf_type *type) {
    if (!wf_is_relationship(type)) return type->info.field_count > 0;
    return type->info.field_count > 1 || type->handle.size == sizeof(weft_entity);
}

/* The advice in the message of a call that wanted an enable bit, and of one that wanted a duplicate. */
static inline const char *wf_way_to_switch(const wf_type *type) {
    return type->traits & WF_SPARSE ? "it is sparse, so add and remove it instead" : "register it as enableable";
}

static inline const char *wf_why_unique(const wf_type *type) {
    return type->move_only ? "is move-only" : "has a drop hook";
}

static inline const char *wf_way_to_copy(const wf_type *type) {
    return type->move_only ? "make it copyable" : "give it a copy hook";
}

static inline const char *wf_way_to_be_local(const wf_type *type) {
    if (type->traits & WF_LOCAL || wf_is_relationship(type)) return "";
    if (type->traits & WF_SPARSE) return ", or make it transient and so local";
    if (!type->move_only) return "";
    return type->info.kind == WEFT_KIND_RESOURCE ? ", or transient, which checkpoints leave out"
                                                 : ", or sparse and transient, which checkpoints and clones leave out";
}

static inline bool wf_needs(const wf_type *type, const wf_type *needed) {
    for (uint32_t i = 0; i < type->needs.count; i++)
        if (type->needs.items[i] == needed) return true;
    return false;
}

/* A handle caches its name's hash with its size folded into the high half, so that one comparison checks both.
 * The low half is never 0. A handle that is only a name folds in nothing. */
static inline bool wf_handle_is_sized(const weft_type *handle) { return (handle->size | handle->align) != 0; }

/* No handle caches this. */
#define WF_NO_KEY ((uint64_t)1 << 32)

static inline uint64_t wf_size_fold(uint32_t size) { return ((uint64_t)size + 1) << 32; }

static inline uint64_t wf_handle_fold(const weft_type *handle) {
    return wf_handle_is_sized(handle) ? wf_size_fold(handle->size) : 0;
}

/* Such as "component". NULL for a number that is no kind. */
const char *wf_kind_noun(weft_kind kind);

uint64_t wf_key_of_name(const char *name);
uint64_t wf_handle_cache(const weft_type *handle);

/* The key of a handle that has a name. */
static inline uint64_t wf_handle_key(const weft_type *handle) {
    uint64_t cached = WEFT_LOAD_(handle->private_key);
    return (cached ? cached : wf_handle_cache(handle)) ^ wf_handle_fold(handle);
}

static inline bool wf_handle_fits(const weft_type *handle, const wf_type *type) {
    return handle->size == type->handle.size || !wf_handle_is_sized(handle);
}

/* The registered type of a handle, whatever its size; NULL if there is none. */
static inline wf_type *wf_types_find(const wf_types *types, const weft_type *handle) {
    return handle && handle->name ? wf_to_pointer(wf_map_get(&types->by_key, wf_handle_key(handle))) : NULL;
}

wf_type *wf_types_find_name(const wf_types *types, const char *name);

/* Kinds that a call accepts. */
enum {
    WF_COMPONENTS = 1 << WEFT_KIND_COMPONENT,
    WF_RELATIONSHIPS = 1 << WEFT_KIND_RELATIONSHIP,
    WF_RESOURCES = 1 << WEFT_KIND_RESOURCE,
    WF_ON_ENTITIES = WF_COMPONENTS | WF_RELATIONSHIPS,
    WF_ANY_KIND = WF_ON_ENTITIES | WF_RESOURCES
};

WEFT_COLD_ weft_result wf_types_refuse(const wf_env *env, const char *call, const weft_type *handle,
                                       const wf_type *type, unsigned kinds);

/* Finds the type of a handle, or reports why it cannot be used. */
static inline weft_result wf_types_resolve(const wf_env *env, const wf_types *types, const char *call,
                                           const weft_type *handle, unsigned kinds, wf_type **type) {
    *type = wf_types_find(types, handle);
    if (*type && wf_handle_fits(handle, *type) && (kinds >> (*type)->info.kind & 1)) return WEFT_OK;
    weft_result refused = wf_types_refuse(env, call, handle, *type, kinds);
    return refused ? refused : WEFT_ERROR_ARGUMENT;
}

/* Adds a type, or gives one of the same layout new hooks and defaults. */
weft_result wf_types_register(wf_env *env, wf_types *types, const weft_type_desc *desc);

/* The first step of freeing them, which runs the last drop hooks. */
void wf_types_drop_defaults(wf_env *env, wf_types *types);
void wf_types_free(wf_env *env, wf_types *types);

#define WF_EACH_TERM(i, list) for (uint32_t i = 0; i < WEFT_MAX_TERMS && (list)[i]; i++)

#endif
