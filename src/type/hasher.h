/* The hasher behind the world hash. Values are hashed in their packed form, in blocks of a fixed number of rows, so
 * that neither padding, byte order nor the size of a pointer shows. */
#ifndef WF_TYPE_HASHER_H
#define WF_TYPE_HASHER_H

#include "type/type.h"

enum { WF_GATHERED = 512 };

typedef struct wf_hasher {
    const wf_env *env;
    const char *call;
    const weft_type *const *left_out; /* resources, in a list as a desc has them; or NULL */
    bool takes_stamps;                /* in place of values, where there are many */
    uint64_t hash;
    WF_VEC(unsigned char) block;
    uint32_t gathered_count;
    uint64_t gathered[WF_GATHERED]; /* small numbers, which are hashed together */
} wf_hasher;

/* Zeroing `gathered` would be a large part of hashing a small world. */
static inline void wf_hasher_begin(wf_hasher *h, const wf_env *env, const char *call) {
    memset(h, 0, offsetof(wf_hasher, gathered));
    h->env = env, h->call = call;
}

void wf_hasher_add(wf_hasher *h, uint64_t number);
void wf_hasher_add_words(wf_hasher *h, const uint64_t *words, size_t count);

/* These refuse a type that cannot be packed. Of a buffer, the first takes elements. */
weft_result wf_hasher_add_structs(wf_hasher *h, const wf_type *type, const void *structs, uint32_t count);
weft_result wf_hasher_add_values(wf_hasher *h, const wf_type *type, const void *values, uint32_t count);

/* Frees what it holds, and gives the hash. */
uint64_t wf_hasher_end(wf_hasher *h);

#endif
