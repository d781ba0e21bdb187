/* The scene in tests/data/version2.weft, which uses all that format 2 adds. Neither may ever change. */
#ifndef TEST_SAMPLE2_H
#define TEST_SAMPLE2_H

#include "saves.h"

/** Reopens the fixture with the sample's types and no entities. Of the wide type's 70 fields it has three. */
weft_world *sample2_open(fixture *f);

/** Makes the scene by calls, and gives its save with one more entity, which has the wide type in full. */
weft_bytes sample2_make(weft_world *w);

/** The world holds what that save does. */
void sample2_check(weft_world *w);

#endif
