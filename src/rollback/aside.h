/* Setting a world aside while a replay uses it, and putting it back. */
#ifndef WF_ROLLBACK_ASIDE_H
#define WF_ROLLBACK_ASIDE_H

#include "notify/observers.h"
#include "stage/moment.h"

typedef struct wf_aside {
    wf_image image;  /* all that weft_rollback would take back */
    wf_image locals; /* the columns of the local sets themselves */
    wf_observer_list observers;
    wf_exemption unowned; /* of the image's values: the world has them too, or they are in doubt */
} wf_aside;

/* Leaves the world without entities. If that fails, it is as it was. */
weft_result wf_aside_take(weft_world *w, const char *call);

/* If that fails, the world has failed. Either way nothing is left aside. */
weft_result wf_aside_put_back(weft_world *w, const char *call);

/* Gives up what is aside, if anything is. */
void wf_aside_unwind(weft_world *w);

#endif
