/* Systems that tell what their inboxes held. */
#include "inboxes.h"

weft_result register_hit(weft_world *w) {
    return weft_register_component(w, Hit, .fields = {WEFT_FIELD(Hit, damage, "int32_t")});
}

void note_hits(weft_world *w, UNUSED double dt, void *ctx) {
    const speaker *says = ctx;
    uint32_t count;
    const Hit *hits = weft_inbox(w, Hit, &count);
    assert_non_null(hits);
    assert_int_equal(weft_inbox_count(w, Hit), count);
    char list[MAX_MESSAGE] = "";
    for (size_t i = 0, used = 0; i < count && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%d", i ? "," : "", (int)hits[i].damage);
    if (count) note(says->f, "%s:%s", says->word, list);
}

void emit_hits(weft_world *w, const int32_t *damages, size_t count) {
    for (size_t i = 0; i < count; i++) assert_ok(weft_emit(w, WEFT_WORLD, Hit, {damages[i]}));
}

void run_once(weft_world *w) {
    assert_ok(weft_step(w));
    assert_ok(weft_update_frame(w, 0));
}
