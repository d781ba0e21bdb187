/* The prefabs of the world that is fuzzed in, and what must hold of one that an input makes. */
#include "fuzz.h"

static weft_prefab *make_from_text(host *h, const char *name, const char *text) {
    return weft_json_prefab_memory(h->w, name, text, strlen(text));
}

static weft_entity spawn_part(weft_world *w, const char *name, weft_entity parent) {
    return weft_spawn(w, WEFT_VALUE(weft_name, {name}), WEFT_VALUE(weft_child_of, {parent}));
}

void host_add_prefabs(host *h) {
    weft_world *w = h->w;
    const weft_type *load = weft_type_find(w, "Load");
    weft_entity cart = weft_spawn(w, WEFT_VALUE(weft_name, {"cart"}), WEFT_VALUE(Position, {1, 2}),
                                  WEFT_DEFAULT(Shield), WEFT_VALUE(Tracked, {3, NULL}), weft_make_value(load, NULL));
    weft_entity seat = spawn_part(w, "seat", cart), axle = spawn_part(w, "axle", cart),
                wheel = spawn_part(w, "wheel", axle);
    weft_set(w, cart, Aim, {wheel});
    weft_set(w, cart, Likes, {seat, 1});
    weft_set(w, cart, Likes, {axle, 2});
    weft_set(w, seat, Follows, {wheel, 0.5f});
    weft_set(w, wheel, Owes, {cart, 4});
    weft_buffer_push_raw(w, cart, load, NULL);
    weft_field_write(w, load, weft_buffer_mut_raw(w, cart, load, NULL), "owner", &seat, sizeof seat);
    weft_prefab_from_entity(w, "cart", cart);
    weft_despawn(w, cart);
    make_from_text(h, "wagon",
                   "{\"entities\": [{\"prefab\": \"cart\", \"components\": {\"Trail\": [{}, {\"x\": 1}]}}]}");
    REQUIRE(!h->errors, "%s", weft_last_error(w)->message);
}

/* Empty where there is no such prefab. `*values` counts its components. */
static weft_bytes encode_prefab(host *h, const char *name, size_t *values) {
    weft_scratch scratch = {0};
    weft_prefab_content content;
    weft_bytes save = {0};
    *values = 0;
    if (!weft_prefab_find(h->w, name)) return save;
    REQUIRE_DONE(h, weft_prefab_export(h->w, &scratch, weft_prefab_find(h->w, name), &content));
    REQUIRE_DONE(h, weft_document_encode(h->w, content.document, &save));
    for (uint32_t i = 0; i < content.document->table_count; i++) *values += content.document->tables[i].column_count;
    weft_scratch_free(h->w, &scratch);
    return save;
}

static bool are_equal(weft_bytes a, weft_bytes b) {
    return a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size));
}

static void spawn_twice(host *h, const weft_prefab *prefab) {
    uint64_t before = host_hash(h);
    h->errors = 0;
    weft_entity root = weft_spawn_prefab_raw(h->w, prefab, NULL, 0);
    REQUIRE(h->errors == !root, "a spawn gave %ld errors", h->errors);
    REQUIRE(root || host_hash(h) == before, "a spawn that failed changed the world");
    weft_defer(h->w);
    weft_spawn_prefab(h->w, prefab, WEFT_VALUE(weft_child_of, {h->anchor}));
    weft_commit(h->w);
    host_check(h);
    if (root) REQUIRE_DONE(h, weft_despawn(h->w, root));
}

/* The variant may have more, as it regains the needs that its base lacks. */
static void compare_with_variant(host *h, const char *name) {
    char text[64];
    size_t values, variant_values;
    snprintf(text, sizeof text, "{\"entities\": [{\"prefab\": \"%s\"}]}", name);
    if (!make_from_text(h, "twin", text)) {
        REQUIRE(weft_last_error(h->w)->code == WEFT_ERROR_LIMIT, "%s", weft_last_error(h->w)->message);
        return;
    }
    weft_bytes base = encode_prefab(h, name, &values), variant = encode_prefab(h, "twin", &variant_values);
    REQUIRE(variant_values > values || are_equal(base, variant),
            "a variant that overrides nothing differs from its base");
    weft_bytes_free(h->w, &base);
    weft_bytes_free(h->w, &variant);
}

void host_try_prefab(host *h, prefab_fn *make, const char *name, const void *data, size_t size) {
    size_t values;
    uint64_t hash = host_hash(h);
    weft_bytes before = encode_prefab(h, name, &values);
    h->errors = 0;
    const weft_prefab *prefab = make(h->w, name, data, size);
    REQUIRE(h->errors == !prefab, "making a prefab gave %ld errors", h->errors);
    REQUIRE(host_hash(h) == hash, "making a prefab changed the world");
    weft_bytes after = encode_prefab(h, name, &values);
    REQUIRE(prefab || are_equal(before, after), "a call that failed changed a prefab");
    weft_bytes_free(h->w, &before);
    weft_bytes_free(h->w, &after);
    if (!prefab) return;
    compare_with_variant(h, name);
    REQUIRE_DONE(h, weft_compact(h->w, NULL, NULL));
    spawn_twice(h, prefab);
}
