/* A document's entities in order of slot, found by ID in constant time. */
#include "snapshot/roster.h"

static uint32_t bits_set_in(uint64_t word) {
    word -= word >> 1 & 0x5555555555555555u;
    word = (word & 0x3333333333333333u) + (word >> 2 & 0x3333333333333333u);
    return (uint32_t)(((word + (word >> 4)) & 0x0F0F0F0F0F0F0F0Fu) * 0x0101010101010101u >> 56);
}

static inline uint32_t members_below(const wf_roster *roster, uint32_t slot) {
    uint64_t word = roster->taken[slot / 64], below = ((uint64_t)1 << (slot % 64)) - 1;
    /* Most words are full. */
    return roster->ranks[slot / 64] + (word == UINT64_MAX ? slot % 64 : bits_set_in(word & below));
}

bool wf_roster_build(wf_codec *codec, const weft_document *document, wf_roster *roster) {
    uint32_t words = document->slots / 64 + 1;
    *roster = (wf_roster){.slots = document->slots};
    roster->taken = wf_codec_alloc(codec, words, sizeof *roster->taken);
    roster->ranks = wf_codec_take(codec, words, sizeof *roster->ranks);
    if (!roster->ranks) return false;
    for (uint32_t t = 0; t < document->table_count; t++)
        for (uint32_t row = 0; row < document->tables[t].count; row++)
            weft_put_bit_(roster->taken, wf_slot(document->tables[t].entities[row]), true);
    for (uint32_t i = 0; i < words; i++) {
        roster->ranks[i] = roster->count;
        roster->count += bits_set_in(roster->taken[i]);
    }
    roster->members = wf_codec_take(codec, roster->count, sizeof *roster->members);
    if (!roster->members) return false;
    for (uint32_t t = 0; t < document->table_count; t++)
        for (uint32_t row = 0; row < document->tables[t].count; row++) {
            weft_entity e = document->tables[t].entities[row];
            roster->members[members_below(roster, wf_slot(e))] = (wf_member){e, t, row};
        }
    return true;
}

uint32_t wf_roster_find(const wf_roster *roster, weft_entity e) {
    uint32_t slot = wf_slot(e);
    if (slot >= roster->slots || !weft_bit_(roster->taken, slot)) return WF_NOT_SAVED;
    uint32_t index = members_below(roster, slot);
    return roster->members[index].id == e ? index : WF_NOT_SAVED;
}
