/* Packing values for the hash and for saves. */
#include "type/pack.h"

#include "type/layout.h"

void wf_copy_little_endian(void *to, const void *from, size_t size, size_t count) {
    if (wf_is_little_endian()) {
        if (count) memcpy(to, from, size * count);
        return;
    }
    for (size_t i = 0; i < size * count; i++)
        ((unsigned char *)to)[i] = ((const unsigned char *)from)[i - i % size + (size - 1 - i % size)];
}

static size_t target_size(const wf_type *type) { return wf_is_relationship(type) ? sizeof(weft_entity) : 0; }

static size_t packed_field_size(const weft_field_info *field, uint32_t reference_size) {
    if (field->scalar == WEFT_SCALAR_POINTER) return 0;
    return field->scalar == WEFT_SCALAR_STRING ? (size_t)field->length * reference_size : field->size;
}

size_t wf_packed_size(const wf_type *type, uint32_t reference_size) {
    if (type->hooks.save) return target_size(type) + reference_size;
    if (type->info.opaque) return type->handle.size;
    size_t size = 0;
    for (uint32_t i = 0; i < type->info.field_count; i++)
        size += packed_field_size(&type->info.fields[i], reference_size);
    return size;
}

bool wf_packs_flat(const wf_type *type) {
    if (type->hooks.save || !wf_is_little_endian()) return false;
    if (type->info.opaque) return true;
    uint32_t end = 0;
    for (uint32_t i = 0; i < type->info.field_count; i++) {
        const weft_field_info *field = &type->info.fields[i];
        if (field->offset != end || field->scalar == WEFT_SCALAR_STRING || field->scalar == WEFT_SCALAR_POINTER)
            return false;
        end += field->size;
    }
    return end == type->handle.size;
}

weft_result wf_pack_check(const wf_env *env, const char *call, const wf_type *type) {
    if (type->described) return WEFT_OK;
    if (type->unsaved_because)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %.150s is in use but %s", call, type->handle.name,
                         type->unsaved_because);
    return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                     "%s: %s is in use but has no fields; define it with WEFT_STRUCT, or register it with fields, save "
                     "hooks, opaque or transient",
                     call, type->handle.name);
}

static bool pack_reference(const wf_packer *packer, const void *data, size_t size, unsigned char *out) {
    uint64_t reference;
    if (!packer->refer(packer->ctx, data, size, &reference)) return false;
    for (uint32_t i = 0; i < packer->reference_size; i++) out[i] = (unsigned char)(reference >> 8 * i);
    return true;
}

static bool pack_strings(const wf_packer *packer, const unsigned char *strings, uint32_t count, unsigned char *out) {
    for (size_t i = 0; i < count; i++) {
        const char *text;
        memcpy(&text, strings + i * sizeof text, sizeof text);
        if (!pack_reference(packer, text, text ? strlen(text) : 0, out + i * packer->reference_size)) return false;
    }
    return true;
}

static bool pack_field(const wf_packer *packer, const wf_type *type, const weft_field_info *field,
                       const unsigned char *values, uint32_t count, unsigned char *out, size_t stride) {
    size_t scalar_size = wf_scalar_size(field->scalar);
    const unsigned char *from = values + field->offset;
    size_t size = type->handle.size, width = field->size;
    if (field->scalar == WEFT_SCALAR_POINTER) return true;
    if (field->scalar != WEFT_SCALAR_STRING && wf_is_little_endian()) {
        for (size_t row = 0; row < count; row++) wf_copy(out + row * stride, from + row * size, width);
        return true;
    }
    for (size_t row = 0; row < count; row++, from += size) {
        if (field->scalar != WEFT_SCALAR_STRING)
            wf_copy_little_endian(out + row * stride, from, scalar_size, field->length);
        else if (!pack_strings(packer, from, field->length, out + row * stride))
            return false;
    }
    return true;
}

typedef struct hook_output {
    wf_heap *heap;
    WF_VEC(unsigned char) bytes;
    bool failed;
} hook_output;

static bool take_hook_bytes(void *sink, const void *data, size_t size) {
    hook_output *output = sink;
    output->failed |=
        size > UINT32_MAX / 2 || !wf_vec_reserve(output->heap, &output->bytes, output->bytes.count + size);
    if (output->failed || !size) return !output->failed;
    memcpy(output->bytes.items + output->bytes.count, data, size);
    output->bytes.count += (uint32_t)size;
    return true;
}

static weft_result pack_by_hook(const wf_packer *packer, const char *call, const wf_type *type,
                                const unsigned char *values, uint32_t count, unsigned char *out) {
    const wf_env *env = packer->env;
    size_t target = target_size(type);
    hook_output output = {.heap = env->scratch};
    bool sealed = wf_seal(env), saved = true;
    for (size_t row = 0; row < count; row++, out += target + packer->reference_size) {
        const unsigned char *value = values + row * type->handle.size;
        if (target) wf_copy_little_endian(out, value, target, 1);
        output.bytes.count = 0;
        saved = type->hooks.save(value, take_hook_bytes, &output, type->hooks.ctx);
        if (saved && !output.failed)
            output.failed = !pack_reference(packer, output.bytes.count ? (void *)output.bytes.items : "",
                                            output.bytes.count, out + target);
        if (!saved || output.failed) break;
    }
    wf_unseal(env, sealed);
    wf_vec_free(env->scratch, &output.bytes);
    if (output.failed) return wf_no_memory(env, call);
    if (saved) return WEFT_OK;
    return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: the save hook of %s refused a value; remove or repair that value",
                     call, type->handle.name);
}

weft_result wf_pack(const wf_packer *packer, const char *call, const wf_type *type, const void *values, uint32_t count,
                    unsigned char *out) {
    size_t stride = wf_packed_size(type, packer->reference_size), target = target_size(type);
    if (!count || !stride) return WEFT_OK;
    if (wf_packs_flat(type)) {
        memcpy(out, values, count * stride);
        return WEFT_OK;
    }
    if (type->hooks.save) return pack_by_hook(packer, call, type, values, count, out);
    if (type->info.opaque) {
        for (size_t row = 0; row < count; row++, out += stride) {
            const unsigned char *value = (const unsigned char *)values + row * type->handle.size;
            wf_copy_little_endian(out, value, target, 1);
            memcpy(out + target, value + target, stride - target);
        }
        return WEFT_OK;
    }
    for (uint32_t i = 0; i < type->info.field_count; i++) {
        if (!pack_field(packer, type, &type->info.fields[i], values, count, out, stride))
            return wf_no_memory(packer->env, call);
        out += packed_field_size(&type->info.fields[i], packer->reference_size);
    }
    return WEFT_OK;
}
