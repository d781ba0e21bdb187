/* A scene that uses most of Weft, with float arithmetic that a fused multiply-add or the x87 would change. */
#ifndef PORTABLE_SCENE_H
#define PORTABLE_SCENE_H

#include <weft/weft.h>

/* Registers the scene's types, systems, observers and states, and spawns nothing. */
void scene_install(weft_world *w);

void scene_populate(weft_world *w);

/* Runs the frames from `first` up to `end`. What happens in each depends only on its number and the world. */
void scene_play(weft_world *w, uint32_t first, uint32_t end);

#endif
