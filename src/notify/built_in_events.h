/* Weft's own events, as types that an inbox can hold. */
#ifndef WF_NOTIFY_BUILT_IN_EVENTS_H
#define WF_NOTIFY_BUILT_IN_EVENTS_H

#include "store/store.h"

/* Registers the built-in event of this name, if it is one and the world lacks it. No world has them from the start,
 * since few need them. */
weft_result wf_event_register(wf_store *store, const char *call, const char *name);

/* Whether it is the event of a save, a load, a restore or a new archetype. Those differ between peers. */
bool wf_event_is_per_machine(const char *name);

#endif
