/* What a system that runs as jobs does in place. It is written once, for two sides: Weft and the reference. */
#ifndef MODEL_WORK_H
#define MODEL_WORK_H

#include "game.h"

typedef struct worker worker;

/** TREASURE belongs to every ID. */
typedef struct side {
    bool (*has)(const worker *by, weft_entity id, int type);
    uint64_t (*read)(const worker *by, weft_entity id, int type);
    void (*write)(const worker *by, weft_entity id, int type, int64_t number);
    void (*flip)(const worker *by, weft_entity id, int type, bool on);
    weft_entity (*reach)(const worker *by, weft_entity id, int term);
} side;

struct worker {
    const side *side;
    const system_plan *system;
    uint64_t start; /**< A digest of its inboxes and its inner loop. */

    /* On Weft's side. */
    weft_world *w;
    weft_span *span;
    uint32_t row;
};

extern const side weft_side, reference_side;

/** The types whose bits a system may flip in its own rows. */
type_set own_flips(const system_plan *s);

/** Reads an entity and some others, writes what follows from that, and gives a digest of all that it read. */
uint64_t work_on(const worker *by, weft_entity id);

#endif
