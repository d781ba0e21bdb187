/* Events: giving them to the inboxes and the observers at an address. */
#ifndef WF_NOTIFY_EVENT_H
#define WF_NOTIFY_EVENT_H

#include "notify/observers.h"
#include "stage/command.h"

/* Gives one of Weft's own events to the inboxes and the observers at an address. */
weft_result wf_dispatch(weft_world *w, weft_entity address, const weft_type *type, const void *event);

/* For spawn and despawn events, which must balance. Past the limit on nesting the observers are called all the same,
 * and what they stage is dropped. The caller holds a scope. */
void wf_dispatch_surely(weft_world *w, weft_entity address, const weft_type *type, const void *event);

#endif
