/* The calls that make a prefab from JSON. */
#include "call.h"

enum { ORIGIN_BYTES = 128 };

static weft_result read_source(weft_world *w, const weft_prefab_source *source, weft_prefab_draft *draft) {
    wf_json_call call = {.world = w, .name = source->call, .path = source->origin};
    wf_json_read_prefab(&call, source->data, source->size, draft);
    return wf_json_end(&call);
}

weft_prefab *weft_json_prefab_memory(weft_world *w, const char *name, const char *text, size_t size) {
    char origin[ORIGIN_BYTES];
    (void)snprintf(origin, sizeof origin, "prefab \"%.100s\"", name ? name : "");
    return weft_prefab_from_source(
        w, name,
        &(weft_prefab_source){"json", read_source, text, size, __func__, origin, .wanted = weft_json_may_be_save});
}

weft_prefab *weft_json_prefab_file(weft_world *w, const char *name, const char *path) {
    weft_prefab_source source = {"json", read_source, .call = __func__, .path = path ? path : "",
                                 .wanted = weft_json_may_be_save};
    return weft_prefab_from_source(w, name, &source);
}
