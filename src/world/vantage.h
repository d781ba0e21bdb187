/* The scopes and loops around a sort or a poll. */
#ifndef WF_WORLD_VANTAGE_H
#define WF_WORLD_VANTAGE_H

#include "query/seen.h"
#include "stage/moment.h"

static inline wf_vantage wf_vantage_of(const weft_world *w) {
    return (wf_vantage){w->depth != 0, w->loops.count ? w->loops.items[0].serial : UINT64_MAX, w->loop_serial};
}

#endif
