/* A keeper stands between a heap and its allocator while someone may still hold pointers into the heap. The blocks that
 * were there when it began stay readable and writable after they are freed or moved, until it ends. */
#ifndef WF_BASE_KEEPER_H
#define WF_BASE_KEEPER_H

#include "base/containers.h"

typedef struct wf_keeper {
    wf_heap *heap;                     /* NULL while it is not at work */
    wf_heap real;                      /* has the heap's own allocator, and counts all that is held from it */
    WF_VEC(struct wf_kept_block) kept; /* with room for every block that may yet be kept */
    wf_map newer;                      /* the addresses of the blocks that need no keeping */
} wf_keeper;

/* Keeps the blocks that the heap has now, beside any that are kept already. False if memory ran out. */
bool wf_keeper_begin(wf_keeper *keeper, wf_heap *heap);

/* Frees what was kept, and steps aside. Does nothing if it is not at work. */
void wf_keeper_end(wf_keeper *keeper);

#endif
