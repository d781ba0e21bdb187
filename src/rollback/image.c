/* Installing an image. */
#include "rollback/image.h"

#include "notify/archetypes.h"
#include "notify/watch.h"
#include "world/upkeep.h"

weft_result wf_image_install(weft_world *w, const char *call, wf_image *image, bool resources, bool keeps_frames) {
    uint32_t skipped = (resources ? WF_LOCAL : WF_KEPT_BY(WF_KIND_RESOURCES)) | (keeps_frames ? WF_PER_MACHINE : 0);
    wf_transfer transfer = {w->store, image, call, .skipped = skipped, .archetype_for = wf_archetype_for};
    WF_TRY(wf_require(w, call, WF_FORBID_STATE_EXIT));
    WF_TRY(wf_store_reserve_install(&transfer));
    w->midway = true;
    wf_tell_all_removed(w);
    wf_watchers_remember(w);
    wf_world_empty(w);
    wf_store_install(&transfer);
    w->store->floor_stamp = w->head.tick;
    w->later->resources_replaced(w);
    wf_tell_turned(w);
    wf_tell_all_added(w);
    w->midway = false;
    return WEFT_OK;
}
