/* Acts that several scenes start from. */
#ifndef SWEEPS_SCENES_H
#define SWEEPS_SCENES_H

#include "sweep.h"

enum { ROOT, CHILD, GRANDCHILD, PART, FAN, LONER, CROWD = 300 };

/** Fills `s->e` with the entities above, joined by every kind of edge, and spawns a crowd with Position and Stunned. */
extern const act population;

/** Makes `s->query`, over Position, whose callbacks count in `s->heard`, as do the spawn and despawn events. */
extern const act watchers;

#endif
