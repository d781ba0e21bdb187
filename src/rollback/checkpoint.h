/* What a world needs of its checkpoints. */
#ifndef WF_ROLLBACK_CHECKPOINT_H
#define WF_ROLLBACK_CHECKPOINT_H

#include "rollback/aside.h"

/* The images that a world has to free. */
typedef struct wf_checkpoints {
    weft_checkpoint *first;
    wf_image *loading; /* of the load in progress */
    wf_aside *aside;   /* while a replay has set the world aside */
    uint64_t doubts;   /* calls of weft_checkpoints_mark_stale so far */
} wf_checkpoints;

void wf_checkpoints_mark_strings(weft_world *w);
void wf_checkpoints_free(weft_world *w);

/* Empties a checkpoint that was left half saved, and frees the images of a load or a replay that never ended. */
void wf_checkpoints_unwind(weft_world *w);

#endif
