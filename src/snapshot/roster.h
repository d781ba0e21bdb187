/* A document's entities in order of slot, found by ID in constant time. Its memory follows the number of entities,
 * and two bits a slot, so that a small file with large IDs stays cheap. */
#ifndef WF_SNAPSHOT_ROSTER_H
#define WF_SNAPSHOT_ROSTER_H

#include "snapshot/format.h"

#define WF_NOT_SAVED UINT32_MAX

typedef struct wf_member {
    weft_entity id;
    uint32_t table, row;
} wf_member;

typedef struct wf_roster {
    wf_member *members;
    uint64_t *taken; /* a bit per slot */
    uint32_t *ranks; /* the members before each word of `taken` */
    uint32_t count, slots;
} wf_roster;

/* The entities' slots must be distinct and in range. */
bool wf_roster_build(wf_codec *codec, const weft_document *document, wf_roster *roster);

/* An index in `members`, or WF_NOT_SAVED. */
uint32_t wf_roster_find(const wf_roster *roster, weft_entity e);

#endif
