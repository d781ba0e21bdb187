/* The world that the loaders are fuzzed in, and what must hold of it afterwards. */
#include "fuzz.h"
#include "support/sparse.h"

enum { MAX_ENTITIES = 400 };

static void count_error(const weft_error *error, void *ctx) {
    REQUIRE(error->code != WEFT_OK && !strncmp(error->message, "weft_", strlen("weft_")), "a bad error: %s",
            error->message);
    for (const char *at = error->message; *at; at++)
        REQUIRE((unsigned char)*at >= ' ', "an error holds a control character");
    ((host *)ctx)->errors++;
}

static void on_added(weft_span *span, void *ctx) { ((host *)ctx)->rows += (long)span->count; }
static void on_removed(weft_span *span, void *ctx) { ((host *)ctx)->rows -= (long)span->count; }

static void draw(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_random_below(weft_resource_mut(w, weft_random), MAX_ENTITIES);
}

/* It reads all that it is given, for the sanitizer to judge. */
static void read_mail(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    uint32_t count;
    const Label *labels = weft_inbox(w, Label, &count);
    for (uint32_t i = 0; i < count; i++)
        REQUIRE(!labels[i].text || strlen(labels[i].text) < SIZE_MAX / 2, "an event's text has no end");
    const Tracked *tracked = weft_inbox(w, Tracked, &count);
    for (uint32_t i = 0; i < count; i++) REQUIRE(tracked[i].token, "no hook has built an event");
}

static void register_own_types(weft_world *w) {
    weft_type scalars = {.name = "Scalars"}, bytes = {.name = "Bytes", .size = 3, .align = 1};
    weft_type_desc desc = {&scalars, .needs = {WEFT_TYPE(Shield), WEFT_TYPE(Poison)}, .formerly = "Numbers"};
    static const char *const names[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        desc.fields[i] = (weft_field){names[i], weft_scalar_name((weft_scalar)i), .formerly = i ? NULL : "z"};
    desc.fields[COUNT_OF(names)] = (weft_field){"words", .type = "string[2]"};
    desc.fields[COUNT_OF(names) + 1] = (weft_field){"code.text", .type = "char[4]"};
    REQUIRE_OK(weft_register_raw(w, &desc));
    REQUIRE_OK(weft_register_raw(w, &(weft_type_desc){&bytes, .opaque = true}));
}

static void register_buffers(weft_world *w) {
    weft_type load = {.name = "Load"}, trail = {.name = "Trail"}, blocks = {.name = "Blocks", .size = 2, .align = 1};
    REQUIRE_OK(weft_register_raw(w, &(weft_type_desc){&load, .buffer = true, .enableable = true, .formerly = "Freight",
                                                      .fields = {{"what", .type = "string"},
                                                                 {"owner", .type = "entity"},
                                                                 {"count", "uint8_t", .formerly = "n"}},
                                                      .needs = {WEFT_TYPE(Velocity)}}));
    REQUIRE_OK(weft_register_raw(
        w, &(weft_type_desc){&trail, .buffer = true, .fields = {{"x", .type = "float"}, {"y", .type = "float"}}}));
    REQUIRE_OK(weft_register_raw(w, &(weft_type_desc){&blocks, .buffer = true, .opaque = true}));
}

void host_open(host *h) {
    *h = (host){0};
    weft_world *w = h->w = weft_world_create(&(weft_world_desc){
        .max_entities = MAX_ENTITIES, .allocator = heap_allocator(&h->heap), .on_error = {count_error, h}});
    REQUIRE_OK(register_common_types(w, &h->ledger));
    REQUIRE_OK(register_sparse_types(w, &h->ledger));
    register_own_types(w);
    register_buffers(w);
    weft_state_create(w, &(weft_state_desc){"play", .on_blur = WEFT_STATE_PAUSE});
    weft_state_create(w, &(weft_state_desc){.name = "menu"});
    weft_system_add(w, &(weft_system_desc){"draw", WEFT_PHASE_FIXED_UPDATE, draw, .run_if = weft_if_every(0.02, 0.01)});
    weft_system_add(w, &(weft_system_desc){"blink", WEFT_PHASE_UPDATE, draw, .run_if = weft_if_cooldown(0.5)});
    weft_system_add(w,
                    &(weft_system_desc){"mail", WEFT_PHASE_FIXED_LAST, read_mail,
                                        .receives = {WEFT_TYPE(Label), WEFT_TYPE(Tracked), WEFT_TYPE(Stunned),
                                                     WEFT_TYPE(Likes), WEFT_TYPE(Score), weft_type_find(w, "Load")}});
    weft_query_create(
        w, &(weft_query_desc){.on_added = on_added, .on_removed = on_removed, .ctx = h, .with_disabled = true});
    /* Between them these two hear of each entity once more. */
    weft_query_desc by_tag = {.include = {WEFT_TYPE(Selected)},
                              .on_added = on_added,
                              .on_removed = on_removed,
                              .ctx = h,
                              .with_disabled = true};
    weft_query_create(w, &by_tag);
    by_tag.include[0] = NULL;
    by_tag.exclude[0] = WEFT_TYPE(Selected);
    weft_query_create(w, &by_tag);
    h->anchor = weft_spawn(w, WEFT_VALUE(weft_key, {"anchor"}), WEFT_VALUE(Tracked, {1, NULL}));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {h->anchor}), WEFT_VALUE(Likes, {h->anchor, 1}), WEFT_DEFAULT(Charm),
               WEFT_DEFAULT(Sprite));
    REQUIRE(!h->errors, "%s", weft_last_error(w)->message);
}

void host_check(host *h) {
    REQUIRE(!weft_world_check(h->w), "%s", weft_last_error(h->w)->message);
    REQUIRE(h->rows == 2 * (long)weft_world_stats(h->w).entities, "added and removed rows do not balance");
}

void host_close(host *h) {
    host_check(h);
    weft_world_destroy(h->w);
    REQUIRE(!h->heap.blocks && !h->heap.misuses, "%zu blocks were never freed", h->heap.blocks);
    REQUIRE(!h->ledger.live && !h->ledger.strays, "a value was not dropped exactly once");
}

uint64_t host_hash(host *h) {
    uint64_t hash;
    REQUIRE_DONE(h, weft_world_hash(h->w, &hash));
    return hash;
}

/* These read all that they are given, for the sanitizer to judge. */
static void read_dropped(const char *type, const char *field, void *ctx) {
    *(size_t *)ctx += strlen(type) + (field ? strlen(field) : 0);
}

static void read_blob(const weft_blob *blob, void *ctx) {
    *(size_t *)ctx += strlen(blob->name);
    for (size_t i = 0; i < blob->size; i++) *(size_t *)ctx += ((const unsigned char *)blob->data)[i];
}

static bool try_load(host *h, load_fn *load, const void *data, size_t size, weft_load_desc desc) {
    size_t sum = 0;
    uint64_t before = host_hash(h);
    desc.on_dropped = read_dropped;
    desc.on_blob = read_blob;
    desc.ctx = &sum;
    h->errors = 0;
    weft_result result = load(h->w, data, size, &desc);
    REQUIRE(h->errors == (result != WEFT_OK), "a load gave %s and %ld errors", weft_result_name(result), h->errors);
    REQUIRE(!result || host_hash(h) == before, "a load that failed changed the world");
    host_check(h);
    return result == WEFT_OK;
}

static void save_and_load(host *h) {
    weft_bytes save = {0};
    uint64_t before = host_hash(h);
    REQUIRE_DONE(h, weft_save_memory(h->w, &save, NULL));
    REQUIRE_DONE(h, weft_load_memory(h->w, save.data, save.size, NULL));
    REQUIRE(host_hash(h) == before, "a loaded world does not come back the same from its own save");
    weft_bytes_free(h->w, &save);
}

static void play_on(host *h) {
    weft_update(h->w, 0.05);
    weft_spawn_empty(h->w);
    if (weft_state_peek(h->w)) weft_state_pop(h->w);
    host_check(h);
    REQUIRE_DONE(h, weft_batch_despawn(weft_query_create(h->w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}})));
    REQUIRE_DONE(h, weft_compact(h->w, NULL, NULL));
}

void host_try_loading(host *h, load_fn *load, const void *data, size_t size) {
    try_load(h, load, data, size, (weft_load_desc){.skip_unknown = true, .instantiate = true, .parent = h->anchor});
    if (!try_load(h, load, data, size, (weft_load_desc){.skip_unknown = size % 4 != 0})) return;
    save_and_load(h);
    play_on(h);
}

static bool refuse_difference(const weft_difference *difference, void *ctx) {
    (void)ctx;
    disagree(__FILE__, __LINE__, "JSON does not keep a save: %s", difference->message);
}

void host_try_converting(host *h, const void *save, size_t size) {
    const weft_document *original = weft_document_decode(h->w, save, size);
    if (!original) return;
    weft_bytes json = {0}, again = {0};
    if (weft_json_from_save(h->w, save, size, &json) != WEFT_OK) {
        const char *message = weft_last_error(h->w)->message;
        REQUIRE(strstr(message, "is not UTF-8"), "%s", message); /* Of a name: the one thing that JSON cannot hold. */
        weft_document_destroy(original);
        return;
    }
    REQUIRE_DONE(h, weft_json_to_save(h->w, json.data, json.size, &again));
    const weft_document *converted = weft_document_decode(h->w, again.data, again.size);
    REQUIRE_DONE(h, weft_document_diff(h->w, original, converted, refuse_difference, NULL));
    weft_document_destroy(original);
    weft_document_destroy(converted);
    weft_bytes_free(h->w, &json);
    weft_bytes_free(h->w, &again);
}
