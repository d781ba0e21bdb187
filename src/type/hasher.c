/* The hasher. */
#include "type/hasher.h"

#include "type/pack.h"

enum { HASH_BLOCK = 1 << 16, TEXT_HASH_SIZE = sizeof(uint64_t) };

void wf_hasher_add_words(wf_hasher *h, const uint64_t *words, size_t count) {
    for (size_t done = 0; done < count; done += WF_GATHERED) {
        uint64_t swapped[WF_GATHERED];
        size_t step = WF_MIN(count - done, WF_GATHERED);
        if (!wf_is_little_endian()) wf_copy_little_endian(swapped, words + done, sizeof *words, step);
        const uint64_t *packed = wf_is_little_endian() ? words + done : swapped;
        h->hash = wf_hash_mix(h->hash, wf_hash_bytes(packed, step * sizeof *words));
    }
}

void wf_hasher_add(wf_hasher *h, uint64_t number) {
    h->gathered[h->gathered_count++] = number;
    if (h->gathered_count < WF_GATHERED) return;
    wf_hasher_add_words(h, h->gathered, WF_GATHERED);
    h->gathered_count = 0;
}

static bool hash_text(void *ctx, const void *data, size_t size, uint64_t *reference) {
    (void)ctx;
    *reference = data ? wf_hash_bytes(data, size) : 0;
    return true;
}

static weft_result reserve_block(wf_hasher *h, size_t size) {
    return wf_vec_reserve(h->env->scratch, &h->block, size) ? WEFT_OK : wf_no_memory(h->env, h->call);
}

/* Their lengths, and the elements of them all as if they were one array. */
static weft_result add_buffers(wf_hasher *h, const wf_packer *packer, const wf_type *type, const weft_buffer_ *buffers,
                               uint32_t count) {
    size_t stride = wf_packed_size(type, TEXT_HASH_SIZE), filled = 0;
    for (uint32_t i = 0; i < count; i++) wf_hasher_add(h, buffers[i].count);
    if (!stride) return WEFT_OK;
    size_t most = WF_MAX(HASH_BLOCK / stride, 1);
    bool flat = wf_packs_flat(type);
    WF_TRY(reserve_block(h, most * stride));
    for (const weft_buffer_ *buffer = buffers; buffer != buffers + count; buffer++)
        for (uint32_t done = 0, step; done < buffer->count; done += step) {
            step = (uint32_t)WF_MIN(buffer->count - done, most - filled);
            const unsigned char *elements = buffer->items + (size_t)done * type->handle.size;
            if (flat)
                memcpy(h->block.items + filled * stride, elements, step * stride);
            else
                WF_TRY(wf_pack(packer, h->call, type, elements, step, h->block.items + filled * stride));
            filled += step;
            if (filled < most) continue;
            wf_hasher_add(h, wf_hash_bytes(h->block.items, filled * stride));
            filled = 0;
        }
    wf_hasher_add(h, wf_hash_bytes(h->block.items, filled * stride));
    return WEFT_OK;
}

weft_result wf_hasher_add_structs(wf_hasher *h, const wf_type *type, const void *structs, uint32_t count) {
    WF_TRY(wf_pack_check(h->env, h->call, type));
    wf_packer packer = {h->env, TEXT_HASH_SIZE, hash_text, NULL};
    size_t stride = wf_packed_size(type, TEXT_HASH_SIZE);
    if (!stride) return WEFT_OK;
    bool flat = wf_packs_flat(type);
    for (uint32_t done = 0, step; done < count; done += step) {
        step = (uint32_t)WF_MIN(count - done, WF_MAX(HASH_BLOCK / stride, 1));
        const unsigned char *bytes = (const unsigned char *)structs + (size_t)done * type->handle.size;
        if (!flat) {
            WF_TRY(reserve_block(h, step * stride));
            WF_TRY(wf_pack(&packer, h->call, type, bytes, step, h->block.items));
        }
        wf_hasher_add(h, wf_hash_bytes(flat ? bytes : h->block.items, step * stride));
    }
    return WEFT_OK;
}

weft_result wf_hasher_add_values(wf_hasher *h, const wf_type *type, const void *values, uint32_t count) {
    if (!wf_is_buffer(type)) return wf_hasher_add_structs(h, type, values, count);
    WF_TRY(wf_pack_check(h->env, h->call, type));
    return add_buffers(h, &(wf_packer){h->env, TEXT_HASH_SIZE, hash_text, NULL}, type, values, count);
}

uint64_t wf_hasher_end(wf_hasher *h) {
    wf_vec_free(h->env->scratch, &h->block);
    wf_hasher_add_words(h, h->gathered, h->gathered_count);
    return h->hash;
}
