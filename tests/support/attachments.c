/* Attachments that note their own end. */
#include "attachments.h"

void drop_speaker(void *attachment) {
    const speaker *said = attachment;
    note(said->f, "~%s", said->word);
}

speaker *attach_speaker(weft_world *w, fixture *f, const char *word) {
    speaker *made = weft_attachment_create(w, &(weft_attachment_desc){.size = sizeof *made, .drop = drop_speaker});
    assert_non_null(made);
    *made = (speaker){f, word};
    return made;
}

void span_says(UNUSED weft_span *span, void *ctx) {
    const speaker *said = ctx;
    note(said->f, "%s", said->word);
}
