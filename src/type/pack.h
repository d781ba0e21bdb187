/* Packed values: the form that the hash and saves share, the same on every platform.
 *
 * A packed value is its fields in the order declared, little-endian and without padding. A pointer takes no room, and
 * a string is a number that stands for its text. An opaque value is its bytes. A value with a save hook is a number
 * that stands for what the hook wrote. In all three a relationship's target comes first. Of a buffer, these calls
 * take elements. */
#ifndef WF_TYPE_PACK_H
#define WF_TYPE_PACK_H

#include "type/value.h"

typedef struct wf_packer {
    const wf_env *env;
    uint32_t reference_size; /* bytes in a number that stands for other bytes: 4 or 8 */
    /* Gives the number for some bytes, or for a NULL string. False if memory ran out. */
    bool (*refer)(void *ctx, const void *data, size_t size, uint64_t *reference);
    void *ctx;
} wf_packer;

size_t wf_packed_size(const wf_type *type, uint32_t reference_size);

/* Whether an array of the type is packed just as it lies in memory. */
bool wf_packs_flat(const wf_type *type);

/* Refuses, by name, a type that cannot be packed. */
weft_result wf_pack_check(const wf_env *env, const char *call, const wf_type *type);

weft_result wf_pack(const wf_packer *packer, const char *call, const wf_type *type, const void *values, uint32_t count,
                    unsigned char *out);

static inline bool wf_is_little_endian(void) {
    const uint16_t one = 1;
    return *(const unsigned char *)&one == 1;
}

/* Copies `count` scalars of `size` bytes between the machine's byte order and little-endian. */
void wf_copy_little_endian(void *to, const void *from, size_t size, size_t count);

#endif
