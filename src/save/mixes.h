/* Mixes: which sparse components each entity has. A save holds those as columns, so entities share a table only where
 * they have the same mix. */
#ifndef WF_SAVE_MIXES_H
#define WF_SAVE_MIXES_H

#include "format/codec.h"
#include "store/sets.h"

/* One set, and the mix of the others. Mix 0 has none. */
typedef struct wf_mix {
    wf_set *set;
    uint32_t rest, size;
    uint32_t larger; /* the latest mix to be made from this one */
} wf_mix;

typedef struct wf_mixes {
    uint32_t *by_slot; /* NULL where no entity has a sparse component that is saved */
    wf_mix *all;
    uint32_t count;
} wf_mixes;

/* Its memory is the codec's. */
bool wf_mixes_find(wf_codec *codec, const wf_store *store, wf_mixes *mixes);

#endif
