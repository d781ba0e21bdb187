/* What a world needs of its checkpoints. */
#ifndef WF_SNAPSHOT_CHECKPOINT_H
#define WF_SNAPSHOT_CHECKPOINT_H

#include "world/world.h"

void wf_checkpoints_mark_strings(weft_world *w);
void wf_checkpoints_free(weft_world *w);

#endif
