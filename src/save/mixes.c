/* Finding the mixes, one set at a time. */
#include "save/mixes.h"

static bool add_mix(wf_codec *codec, wf_mixes *mixes, wf_mix mix) {
    mixes->all = wf_codec_grow(codec, mixes->all, mixes->count, sizeof mix);
    if (mixes->all) mixes->all[mixes->count++] = mix;
    return mixes->all != NULL;
}

static bool mix_in(wf_codec *codec, wf_mixes *mixes, wf_set *set) {
    for (uint32_t row = 0; row < set->table.count; row++) {
        uint32_t *mix = &mixes->by_slot[wf_slot(wf_set_owners(set)[row])];
        if (mixes->all[mixes->all[*mix].larger].set != set) {
            mixes->all[*mix].larger = mixes->count;
            if (!add_mix(codec, mixes, (wf_mix){set, *mix, mixes->all[*mix].size + 1, 0})) return false;
        }
        *mix = mixes->all[*mix].larger;
    }
    return true;
}

bool wf_mixes_find(wf_codec *codec, const wf_store *store, wf_mixes *mixes) {
    *mixes = (wf_mixes){0};
    if (!add_mix(codec, mixes, (wf_mix){0})) return false;
    WF_EACH_SET(set, store) {
        if (!set->table.count || set->traits & WF_LOCAL) continue;
        if (!mixes->by_slot) mixes->by_slot = wf_codec_alloc(codec, store->head->slot_count, sizeof(uint32_t));
        if (!mixes->by_slot || !mix_in(codec, mixes, set)) return false;
    }
    return true;
}
