/* Values: making, copying and dropping them through their types' hooks. */
#include "type/value.h"

#include "type/layout.h"

enum { REPEAT_BLOCK = 4096 };

static const _Alignas(WEFT_MAX_ALIGN) unsigned char no_elements[1] = {0};
const weft_buffer_ wf_empty_buffer = {.items = (unsigned char *)(uintptr_t)no_elements};

static bool copy_by_hook(const wf_env *env, const wf_type *type, unsigned char *to, const unsigned char *from,
                         size_t from_stride, uint32_t count) {
    bool sealed = wf_seal(env);
    uint32_t done = 0;
    for (; done < count; done++)
        if (!type->hooks.copy(to + (size_t)done * type->handle.size, from + done * from_stride, type->hooks.ctx)) break;
    wf_unseal(env, sealed);
    if (done < count) wf_values_drop(env, type, to, done);
    return done == count;
}

static bool is_exempt(wf_exemption exemption, const wf_type *type) {
    return exemption == WF_ALL_VALUES || (exemption == WF_UNIQUE_VALUES && !wf_can_duplicate(type));
}

bool wf_values_copy(const wf_env *env, const wf_type *type, void *to, const void *from, uint32_t count) {
    if (type->hooks.copy && !is_exempt(env->skips_copies, type))
        return copy_by_hook(env, type, to, from, type->handle.size, count);
    if (count && type->value_size) memcpy(to, from, (size_t)count * type->value_size);
    return true;
}

void wf_bytes_repeat(void *to, const void *from, size_t size, size_t count) {
    size_t total = size * count;
    if (!total) return;
    wf_copy(to, from, size);
    /* The filled part doubles until it is a block that stays in cache, and that block is then repeated. */
    size_t done = size, block = size;
    while (done < total) {
        size_t step = WF_MIN(block, total - done);
        memcpy((unsigned char *)to + done, to, step);
        done += step;
        if (block < REPEAT_BLOCK) block = done;
    }
}

bool wf_values_repeat(const wf_env *env, const wf_type *type, void *to, const void *from, uint32_t count) {
    if (type->hooks.copy) return copy_by_hook(env, type, to, from, 0, count);
    wf_bytes_repeat(to, from, type->value_size, count);
    return true;
}

void wf_values_run_drop(const wf_env *env, const wf_type *type, void *values, uint32_t count) {
    if (is_exempt(env->skips_drops, type)) return;
    bool sealed = wf_seal(env), doubted = wf_doubt_values(env);
    for (size_t i = 0; i < count; i++)
        type->hooks.drop((unsigned char *)values + i * type->handle.size, type->hooks.ctx);
    wf_trust_values(env, doubted);
    wf_unseal(env, sealed);
}

void wf_values_run_overwrite(const wf_env *env, const wf_type *type, void *old, const void *fresh, uint32_t count) {
    bool sealed = wf_seal(env), doubted = wf_doubt_values(env);
    for (size_t at = 0; at < (size_t)count * type->handle.size; at += type->handle.size)
        type->hooks.overwrite((unsigned char *)old + at, (unsigned char *)(uintptr_t)fresh + at, type->hooks.ctx);
    wf_trust_values(env, doubted);
    wf_unseal(env, sealed);
}

bool wf_structs_visit(const wf_type *type, weft_scalar scalar, void *values, uint32_t count, wf_element_fn *visit,
                      void *ctx) {
    size_t element_size = wf_scalar_size(scalar);
    if (scalar == WEFT_SCALAR_ENTITY && type->hooks.visit_entities)
        for (size_t row = 0; row < count; row++)
            if (!type->hooks.visit_entities((unsigned char *)values + row * type->handle.size, visit, ctx,
                                            type->hooks.ctx))
                return false;
    for (uint32_t f = 0; f < type->info.field_count; f++) {
        const weft_field_info *field = &type->info.fields[f];
        if (field->scalar != scalar) continue;
        for (size_t row = 0; row < count; row++) {
            unsigned char *elements = (unsigned char *)values + row * type->handle.size + field->offset;
            for (size_t i = 0; i < field->length; i++)
                if (!visit(elements + i * element_size, ctx)) return false;
        }
    }
    return true;
}

bool wf_values_visit(const wf_type *type, weft_scalar scalar, void *values, uint32_t count, wf_element_fn *visit,
                     void *ctx) {
    if (!wf_is_buffer(type)) return wf_structs_visit(type, scalar, values, count, visit, ctx);
    for (const weft_buffer_ *buffer = values; count; count--, buffer++)
        if (!wf_structs_visit(type, scalar, buffer->items, buffer->count, visit, ctx)) return false;
    return true;
}

typedef struct interning {
    wf_heap *heap;
    wf_strings *strings;
} interning;

static bool intern_element(void *element, void *ctx) {
    const interning *into = ctx;
    const char *text;
    memcpy(&text, element, sizeof text);
    if (!text) return true;
    text = wf_intern(into->heap, into->strings, text, strlen(text));
    if (text) memcpy(element, &text, sizeof text);
    return text != NULL;
}

static bool mark_element(void *element, void *strings) {
    const char *text;
    memcpy(&text, element, sizeof text);
    wf_strings_mark(strings, text);
    return true;
}

void wf_structs_mark_strings(wf_strings *strings, const wf_type *type, const void *structs, uint32_t count) {
    if (type->traits & WF_HAS_STRINGS)
        wf_structs_visit(type, WEFT_SCALAR_STRING, (void *)(uintptr_t)structs, count, mark_element, strings);
}

void wf_values_mark_strings(wf_strings *strings, const wf_type *type, const void *values, uint32_t count) {
    if (type->traits & WF_HAS_STRINGS)
        wf_values_visit(type, WEFT_SCALAR_STRING, (void *)(uintptr_t)values, count, mark_element, strings);
}

weft_result wf_structs_intern(const wf_env *env, const wf_types *types, const char *call, const wf_type *type,
                              void *structs, uint32_t count) {
    interning into = {env->heap, types->strings};
    if (type->traits & WF_HAS_STRINGS &&
        !wf_structs_visit(type, WEFT_SCALAR_STRING, structs, count, intern_element, &into))
        return wf_no_memory(env, call);
    return WEFT_OK;
}

weft_result wf_strings_write(const wf_env *env, const wf_types *types, const char *call, void *to, const void *from,
                             uint32_t count) {
    interning into = {env->heap, types->strings};
    size_t size = count * sizeof(const char *);
    const char **texts = wf_resize(env->scratch, NULL, 0, size, WF_ALIGN);
    if (!texts) return wf_no_memory(env, call);
    memcpy((void *)texts, from, size);
    bool interned = true;
    for (uint32_t i = 0; i < count; i++) interned = interned && intern_element((void *)&texts[i], &into);
    if (interned) memcpy(to, (const void *)texts, size);
    wf_free(env->scratch, (void *)texts, size, WF_ALIGN);
    return interned ? WEFT_OK : wf_no_memory(env, call);
}

static weft_result finish_value(const wf_env *env, const wf_types *types, const char *call, const wf_type *type,
                                void *value) {
    if (type->hooks.init) {
        bool sealed = wf_seal(env), accepted = type->hooks.init(value, type->hooks.ctx);
        wf_unseal(env, sealed);
        if (!accepted)
            return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                             "%s: the init hook of %s refused the value; give one that it accepts", call,
                             type->handle.name);
    }
    return wf_structs_intern(env, types, call, type, value, 1);
}

weft_result wf_value_accept(const wf_env *env, const wf_types *types, const char *call, const wf_type *type, void *to,
                            const void *from) {
    const void *given = from ? from : type->info.defaults;
    if (!(type->traits & WF_COPIES))
        wf_copy(to, given, type->handle.size);
    else if (!copy_by_hook(env, type, to, given, 0, 1))
        return wf_copy_failed(env, call, type);
    weft_result result = from ? finish_value(env, types, call, type, to) : WEFT_OK;
    if (result) wf_value_decline(env, type, to);
    return result;
}

void wf_value_decline(const wf_env *env, const wf_type *type, void *value) {
    if (type->hooks.copy) wf_values_drop(env, type, value, 1);
}
