/* The C half of twins.cpp. */
#ifndef PORTABLE_TWINS_H
#define PORTABLE_TWINS_H

#include <weft/weft.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A world that knows the types, as C declares them, and has no entities. */
weft_world *c_world(void);
void c_populate(weft_world *w);
/* Reads what either half has spawned through C's structs. */
void c_expect_populated(weft_world *w);

#ifdef __cplusplus
}
#endif

#endif
