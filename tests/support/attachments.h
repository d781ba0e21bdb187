/* Attachments that note their own end. */
#ifndef TEST_ATTACHMENTS_H
#define TEST_ATTACHMENTS_H

#include "support.h"

/** Notes "~" and the speaker's word. */
void drop_speaker(void *attachment);

/** A speaker in an attachment, with that drop. The caller is its one user. */
speaker *attach_speaker(weft_world *w, fixture *f, const char *word);

/** A fill or a query's callback that notes its speaker's word. */
void span_says(weft_span *span, void *ctx);

#endif
