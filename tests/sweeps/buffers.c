/* Running out of memory with buffers and prefabs. */
#include "support/buffers.h"
#include "scenes.h"
#include "support/sparse.h"

enum { HOLDER = LONER + 1, LONG = 5000, REPEATS = 70 };

/* Porter is a tag that needs a buffer. */
WEFT_DECLARE_TAG(Porter);

static weft_result register_types(weft_world *w, stage *s) {
    weft_result result = register_buffers(w);
    if (!result) result = register_sparse_types(w, &s->f.ledger);
    return result ? result : weft_register_component(w, Porter, .needs = {WEFT_TYPE(Cargo)});
}

static weft_result set_cargo(weft_world *w, stage *s, weft_entity e) {
    const Cargo load[] = {{s->e[ROOT], "ore", 1}, {s->e[GRANDCHILD], "wood", 2}, {s->e[FAN], "wool", 3}};
    return weft_buffer_set(w, e, Cargo, load, COUNT_OF(load));
}

static weft_result push_own_element(weft_world *w, weft_entity e) {
    return weft_buffer_push_raw(w, e, WEFT_TYPE(Step), weft_buffer(w, e, Step, NULL));
}

static weft_result set_own_elements(weft_world *w, weft_entity e) {
    return weft_buffer_set(w, e, Step, weft_buffer(w, e, Step, NULL) + 1, 600);
}

ACT(types, IN_PART, register_types(w, s));
ACT(spawn_holder, WHOLE,
    GIVES(s->e[HOLDER] = weft_spawn(w, WEFT_VALUE(Step, {1}), WEFT_VALUE(Cargo, {s->e[ROOT], "salt", 1}),
                                    WEFT_VALUE(weft_child_of, {s->e[ROOT]}))));
ACT(add_empty, WHOLE, weft_add(w, s->e[ROOT], Step));
ACT(add_needy, WHOLE, weft_add(w, s->e[FAN], Porter));
ACT(set_adding, WHOLE, set_cargo(w, s, s->e[CHILD]));
ACT(set_longer, WHOLE, set_cargo(w, s, s->e[HOLDER]));
ACT(push_plain, WHOLE, weft_buffer_push(w, s->e[ROOT], Step, {2}));
ACT(push_text, WHOLE, weft_buffer_push(w, s->e[FAN], Cargo, {s->e[FAN], "a new text", 4}));
ACT(push_own, WHOLE, push_own_element(w, s->e[HOLDER]));
ACT(lengthen, WHOLE, weft_buffer_resize(w, s->e[HOLDER], Step, LONG));
ACT(set_own, WHOLE, set_own_elements(w, s->e[HOLDER]));
ACT(erase_some, WHOLE, weft_buffer_erase(w, s->e[HOLDER], Step, 2, 500));
ACT(remove_buffer, WHOLE, weft_remove(w, s->e[ROOT], Step));
ACT(clone_family, OR_FAILED, GIVES(weft_clone(w, s->e[ROOT], true)));
ACT(cascade, OR_FAILED, weft_despawn(w, s->e[ROOT]));
ACT(compact_world, WHOLE, weft_compact(w, NULL, NULL));
ACT(check_world, WHOLE, weft_world_check(w));
ACT(clear_world, WHOLE, weft_clear_entities(w));

#define FURNISHED &population, &types, &spawn_holder, &set_adding, &lengthen

TEST(buffer_calls) {
    SWEEP_AFTER(1, &population, &types, &spawn_holder, &add_empty, &add_needy, &set_adding, &set_longer, &push_plain,
                &push_text, &push_own, &lengthen, &set_own, &erase_some, &remove_buffer, &clone_family, &cascade,
                &compact_world, &check_world, &clear_world);
}

static weft_result create_bundle(weft_world *w) {
    weft_bundle_desc desc = {"porter", {WEFT_TYPE(Step)}, {{WEFT_TYPE(Cargo), .value = &(Cargo){.name = "hay"}}}};
    return GIVES(weft_bundle_create(w, &desc));
}

static void push_on_rows(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) {
        weft_entity e = span->entities[i];
        weft_buffer_push(span->world, e, Step, {3});
        if (e % 100 == 0) weft_buffer_set(span->world, e, Cargo, &(Cargo){e, "made in a job", 1}, 1);
    }
}

static weft_result stage_all(weft_world *w, stage *s, const act *const *staged) {
    weft_defer(w);
    for (; *staged; staged++) (*staged)->play(w, s);
    return weft_commit(w);
}
#define STAGE_ALL(...) stage_all(w, s, (const act *const[]){__VA_ARGS__, NULL})

ACT(query_positions, WHOLE,
    GIVES(s->query = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}})));
ACT(bundle, WHOLE, create_bundle(w));
ACT(spawn_bundle, WHOLE, GIVES(weft_spawn_bundle_named(w, "porter", WEFT_VALUE(Step, {4}))));
ACT(batch_spawn, WHOLE, GIVES(weft_batch_spawn(w, &(weft_batch_desc){3, .types = {WEFT_TYPE(Porter)}}).count));
ACT(batch_set, WHOLE, weft_batch_set(s->query, WEFT_VALUE(Step, {5})));
ACT(batch_add, WHOLE, weft_batch_add(s->query, Porter));
ACT(batch_remove, WHOLE, weft_batch_remove(s->query, Step));
ACT(jobs, IN_PART, weft_query_parallel(s->query, push_on_rows, NULL));
ACT(one_scope, IN_PART, STAGE_ALL(&set_longer, &set_own, &spawn_bundle, &batch_set, &clone_family, &cascade));

TEST(buffers_in_batches_jobs_and_scopes) {
    SWEEP_AFTER(6, FURNISHED, &query_positions, &bundle, &spawn_bundle, &batch_spawn, &batch_set, &jobs, &batch_add,
                &batch_remove, &one_scope);
}

static weft_result save_anew(weft_world *w, stage *s) {
    weft_bytes_free(w, &s->bytes);
    return weft_save_memory(w, &s->bytes, NULL);
}

ACT(take_hash, WHOLE, weft_world_hash(w, &(uint64_t){0}));
ACT(create_checkpoint, WHOLE, GIVES(s->checkpoint = weft_checkpoint_create(w)));
ACT(save_checkpoint, WHOLE, weft_checkpoint_save(s->checkpoint));
ACT(restore_checkpoint, OR_FAILED, weft_checkpoint_restore(s->checkpoint));
ACT(save, WHOLE, save_anew(w, s));
ACT(load, WHOLE, weft_load_memory(w, s->bytes.data, s->bytes.size, NULL));
ACT(instantiate, WHOLE, weft_load_memory(w, s->bytes.data, s->bytes.size, &(weft_load_desc){.instantiate = true}));
ACT(remove_key, WHOLE, weft_remove(w, s->e[ROOT], weft_key));

TEST(buffers_in_checkpoints) {
    SWEEP_AFTER(7, FURNISHED, &query_positions, &create_checkpoint, &take_hash, &save_checkpoint, &batch_set,
                &save_checkpoint, &cascade, &batch_remove, &compact_world, &restore_checkpoint);
}

TEST(buffers_in_saves) { SWEEP_AFTER(6, FURNISHED, &remove_key, &save, &cascade, &load, &instantiate); }

/* ---- Prefabs ---- */

static weft_result spawn_of(weft_world *w, const char *name) {
    return GIVES(weft_spawn_prefab_raw(w, weft_prefab_find(w, name), NULL, 0));
}

static weft_result spawn_with_values(weft_world *w, stage *s) {
    return GIVES(weft_spawn_prefab(w, weft_prefab_find(w, "family"), WEFT_VALUE(Tracked, {9, NULL}),
                                   WEFT_VALUE(Label, {"given"}), WEFT_DEFAULT(Porter), WEFT_VALUE(Step, {6}),
                                   WEFT_VALUE(Owes, {s->e[LONER], 1})));
}

/* All that it has allows the cache of the archetypes that its last spawn went to. */
static weft_result spawn_plain_tree(weft_world *w, stage *s) {
    weft_entity root = s->e[HOLDER] = weft_spawn(w, WEFT_VALUE(Step, {1}), WEFT_DEFAULT(Poison));
    return GIVES(weft_spawn(w, WEFT_VALUE(weft_child_of, {root}), WEFT_VALUE(Cargo, {root, "fuel", 1})));
}

static weft_result spawn_plain_often(weft_world *w) {
    weft_result result = WEFT_OK;
    for (int i = 0; i < REPEATS && !result; i++) result = spawn_of(w, "plain");
    return result;
}

static bool is_of_the_family(UNUSED const weft_world *w, weft_entity e, void *ctx) {
    const stage *s = ctx;
    return e == s->e[ROOT] || e == s->e[CHILD] || e == s->e[GRANDCHILD] || e == s->e[HOLDER];
}

static void spawn_from_a_job(weft_span *span, UNUSED void *ctx) {
    weft_spawn_prefab(span->world, weft_prefab_find(span->world, "family"), WEFT_VALUE(Label, {"from a job"}));
}

static weft_result export_family(weft_world *w) {
    weft_scratch scratch = {0};
    weft_result result = weft_prefab_export(w, &scratch, weft_prefab_find(w, "family"), &(weft_prefab_content){0});
    weft_scratch_free(w, &scratch);
    return result;
}

ACT(give_charm, WHOLE, weft_set(w, s->e[CHILD], Charm, {2, NULL}));
ACT(make_family, WHOLE, GIVES(weft_prefab_from_entity(w, "family", s->e[ROOT])));
ACT(replace_family, WHOLE, GIVES(weft_prefab_from_entity(w, "family", s->e[CHILD])));
ACT(save_family, WHOLE, weft_save_memory(w, &s->bytes, &(weft_save_desc){.keep = is_of_the_family, .ctx = s}));
ACT(make_from_save, WHOLE, GIVES(weft_prefab_from_save(w, "family", s->bytes.data, s->bytes.size)));
ACT(spawn_family, OR_FAILED, spawn_of(w, "family"));
ACT(spawn_family_with_values, OR_FAILED, spawn_with_values(w, s));
ACT(export, WHOLE, export_family(w));
ACT(plain_tree, IN_PART, spawn_plain_tree(w, s));
ACT(make_plain, WHOLE, GIVES(weft_prefab_from_entity(w, "plain", s->e[HOLDER])));
ACT(spawn_plain, IN_PART, spawn_plain_often(w));
ACT(spawning_jobs, IN_PART, weft_query_parallel(s->query, spawn_from_a_job, NULL));
ACT(prefabs_in_a_scope, IN_PART,
    STAGE_ALL(&spawn_family, &spawn_plain, &replace_family, &spawn_family_with_values, &cascade));

/* The hash does not cover prefabs, so a spawn follows each making, to show what a failure left. */
TEST(prefabs_of_living_trees) {
    SWEEP_AFTER(6, FURNISHED, &give_charm, &make_family, &spawn_family, &spawn_family_with_values, &export,
                &replace_family, &spawn_family, &cascade, &compact_world, &spawn_family);
}

TEST(prefabs_of_saves) {
    SWEEP_AFTER(7, FURNISHED, &give_charm, &save_family, &make_from_save, &spawn_family, &make_from_save,
                &spawn_family);
}

TEST(repeated_staged_and_watched_prefabs) {
    SWEEP_AFTER(7, FURNISHED, &make_family, &plain_tree, &make_plain, &spawn_plain, &watchers, &spawn_family,
                &spawning_jobs, &prefabs_in_a_scope);
}
