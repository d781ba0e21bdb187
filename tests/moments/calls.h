/* Every call that is refused or staged somewhere, and the scene that it is made in. */
#ifndef MOMENTS_CALLS_H
#define MOMENTS_CALLS_H

#include "support/buffers.h"
#include "support/support.h"

typedef struct call_attempt {
    int wanted;
    bool name_only;     /* finds the call without making it */
    const char *listed; /* its name in the manual's table */
    const char *call;   /* its name in errors */
    int moments;
    bool worked, has_no_result;
    weft_checkpoint *checkpoint;
    weft_bundle *bundle;
    weft_tracker *tracker;
    struct weft_recording *recording; /* opened only for the calls that take one */
    weft_entity walker;               /* has a buffer, and is the row of the job that in_job runs */
} call_attempt;

extern call_attempt attempt;

enum { MAX_SAVE = 16384 };

typedef struct saved_scene {
    const char *path;
    char data[MAX_SAVE];
    size_t size;
} saved_scene;

/* The scene, and one entity of it, in each form. The calls that load need them filled in and written. */
extern saved_scene binary, json, binary_prefab, json_prefab;

void open_scene(fixture *f);

/* Each makes the call whose number is `attempt.wanted`. The first knows only those whose `moments` are listed. */
void try_one_call(weft_world *w, fixture *f);
void try_any_call(weft_world *w, fixture *f);

/* The manual's name for the call with this number, or NULL past the last. */
const char *choose_call(fixture *f, int number);

#endif
