/* Running out of memory in the hash, checkpoints, saves and JSON. */
#include "scenes.h"

#include <weft/json.h>

#define SAVE_PATH "sweep.weft"

static weft_result hash_world(weft_world *w) {
    uint64_t hash;
    return weft_world_hash(w, &hash);
}

static weft_result furnish(weft_world *w, stage *s) {
    weft_observe(w, &(weft_observer_desc){s->e[CHILD], WEFT_TYPE(Hit), count_events, &s->heard, .name = "ear"});
    weft_state_create(w, &(weft_state_desc){.name = "play"});
    weft_state_push(w, "play");
    weft_system_add(w, &(weft_system_desc){"tick", WEFT_PHASE_FIXED_UPDATE, count_runs, .ctx = &s->f.calls,
                                           .run_if = weft_if_every(1, 0)});
    weft_resource_set(w, Score, {7});
    return weft_step(w);
}

/* Afterwards the world has neither the archetypes nor the room that it had. */
static weft_result lay_waste(weft_world *w, stage *s) {
    weft_despawn(w, s->e[ROOT]);
    weft_batch_despawn(s->query);
    weft_resource_remove(w, Score);
    weft_spawn(w, WEFT_VALUE(weft_key, {"root"}), WEFT_VALUE(Tracked, {5, NULL}));
    return weft_compact(w, NULL, NULL);
}

ACT(furnishings, IN_PART, furnish(w, s));
ACT(waste, IN_PART, lay_waste(w, s));
ACT(take_hash, WHOLE, hash_world(w));
ACT(create_checkpoint, WHOLE, GIVES(s->checkpoint = weft_checkpoint_create(w)));
ACT(save_checkpoint, WHOLE, weft_checkpoint_save(s->checkpoint));
ACT(grow, WHOLE, weft_batch_set(s->query, WEFT_VALUE(Owes, {s->e[LONER], 1})));
ACT(restore_checkpoint, OR_FAILED, weft_checkpoint_restore(s->checkpoint));
ACT(hit_child, WHOLE, weft_emit(w, s->e[CHILD], Hit, {1}));
ACT(sync_test, IN_PART, weft_sync_test(w, &(weft_sync_desc){.steps = 2}));

TEST(checkpoints) {
    SWEEP_AFTER(2, &population, &watchers, &furnishings, &take_hash, &create_checkpoint, &save_checkpoint, &grow,
                &save_checkpoint, &waste, &restore_checkpoint, &hit_child, &sync_test);
}

typedef weft_result save_fn(weft_world *w, weft_bytes *save, const weft_save_desc *desc);

static weft_result save_with(weft_world *w, stage *s, save_fn *save, weft_query *filter) {
    const weft_blob blobs[] = {{"title", "level", 5}, {"author", "", 0}};
    weft_bytes_free(w, &s->bytes);
    return save(w, &s->bytes, &(weft_save_desc){filter, blobs, .blob_count = COUNT_OF(blobs)});
}

static bool count_difference(UNUSED const weft_difference *difference, void *ctx) { return ++*(int *)ctx > 0; }

/* Compares the stage's save with the world as it is now, and encodes it again. */
static weft_result use_documents(weft_world *w, stage *s) {
    weft_bytes now = {0}, again = {0};
    int differences = 0;
    const weft_document *a = weft_document_decode(w, s->bytes.data, s->bytes.size);
    const weft_document *b = a && !weft_save_memory(w, &now, NULL) ? weft_document_decode(w, now.data, now.size) : NULL;
    weft_result result = GIVES(b);
    if (!result) result = weft_document_diff(w, a, b, count_difference, &differences);
    if (!result) result = weft_document_encode(w, a, &again);
    if (!result) s->heard += differences + (int)again.size;
    weft_document_destroy(a);
    weft_document_destroy(b);
    weft_bytes_free(w, &now);
    weft_bytes_free(w, &again);
    return result;
}

static weft_result convert(weft_world *w, stage *s,
                           weft_result (*run)(weft_world *, const void *, size_t, weft_bytes *)) {
    weft_bytes converted = {0};
    weft_result result = run(w, s->bytes.data, s->bytes.size, &converted);
    if (result) return result;
    weft_bytes_free(w, &s->bytes);
    s->bytes = converted;
    return WEFT_OK;
}

ACT(save_all, WHOLE, save_with(w, s, weft_save_memory, NULL));
ACT(save_some, WHOLE, save_with(w, s, weft_save_memory, s->query));
ACT(compare_saves, WHOLE, use_documents(w, s));
ACT(load, WHOLE, weft_load_memory(w, s->bytes.data, s->bytes.size, NULL));
ACT(instantiate, WHOLE,
    weft_load_memory(w, s->bytes.data, s->bytes.size, &(weft_load_desc){.instantiate = true, .parent = s->e[LONER]}));
ACT(drop_key, WHOLE, weft_remove(w, s->e[ROOT], weft_key));
ACT(save_file, WHOLE, weft_save_file(w, SAVE_PATH, NULL));
ACT(load_file, WHOLE, weft_load_file(w, SAVE_PATH, NULL));

TEST(saves) {
    SWEEP_AFTER(3, &population, &watchers, &furnishings, &save_all, &waste, &compare_saves, &load, &save_some,
                &drop_key, &instantiate);
}

TEST(files) {
    SWEEP_AFTER(1, &furnishings, &save_file, &load_file);
    assert_int_equal(remove(SAVE_PATH), 0);
}

static weft_result thin_the_crowd(weft_world *w, stage *s) {
    s->query = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Stunned)}});
    return s->query ? weft_batch_despawn(s->query) : weft_last_error(w)->code;
}

ACT(no_crowd, IN_PART, thin_the_crowd(w, s));
ACT(save_json, WHOLE, save_with(w, s, weft_json_save_memory, NULL));
ACT(load_json, WHOLE, weft_json_load_memory(w, s->bytes.data, s->bytes.size, NULL));
ACT(json_to_save, WHOLE, convert(w, s, weft_json_to_save));
ACT(save_to_json, WHOLE, convert(w, s, weft_json_from_save));

static const char scene[] = "{\"entities\": [{\"id\": \"a\\n\"}, {\"components\": {\"Label\": {\"text\": \"\\u00e9\"},"
                            "\"Health\": {}, \"weft_child_of\": {\"target\": \"a\\n\"}}}]}";
ACT(instantiate_scene, WHOLE, weft_json_load_memory(w, scene, strlen(scene), &(weft_load_desc){.instantiate = true}));

TEST(json) {
    SWEEP_AFTER(3, &population, &no_crowd, &furnishings, &save_json, &waste, &json_to_save, &save_to_json, &load_json,
                &instantiate_scene);
}
