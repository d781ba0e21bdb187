/* The scene in tests/data/version1.weft, which uses every feature of the format. Neither may ever change. */
#ifndef TEST_SAMPLE_H
#define TEST_SAMPLE_H

#include "saves.h"

/** Reopens the fixture with the sample's types, state and system, and no entities. */
weft_world *sample_open(fixture *f);

/** Makes the scene by calls, and saves it. */
weft_bytes sample_make(weft_world *w);

/** The world holds the scene. */
void sample_check(weft_world *w);

#endif
