/* Images: swapping one that a load has made into a world. */
#ifndef WF_ROLLBACK_IMAGE_H
#define WF_ROLLBACK_IMAGE_H

#include "store/kinds.h"

/* Replaces the world's entities with a valid image's, whose keys are unique and whose slots are within the world's
 * limit. With `resources`, those that are not transient are replaced too, as are inboxes, and built-in ones that the
 * image lacks start afresh. `keeps_frames` leaves those alone that weft_rollback does.
 * Queries are told, entities' observers end and a failed world recovers; no event is emitted.
 * If memory runs out the world is as it was. The caller frees the image either way. */
weft_result wf_image_install(weft_world *w, const char *call, wf_image *image, bool resources, bool keeps_frames);

#endif
