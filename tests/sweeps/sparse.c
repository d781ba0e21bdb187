/* Running out of memory with sparse and local components. */
#include "support/sparse.h"
#include "scenes.h"

#include <weft/json.h>

/* Sick is sparse and needs a column and a set. Witch is a column that needs Sick. */
WEFT_DECLARE_TAG(Sick);
WEFT_DECLARE_TAG(Witch);

enum { FAR = 3000 };

static weft_result register_needy(weft_world *w) {
    weft_result result =
        weft_register_component(w, Sick, .needs = {WEFT_TYPE(Velocity), WEFT_TYPE(Charm)}, .sparse = true);
    return result ? result : weft_register_component(w, Witch, .needs = {WEFT_TYPE(Sick)});
}

static weft_result watch_charms(weft_world *w, stage *s) {
    weft_query_desc desc = {
        .include = {WEFT_TYPE(Charm)}, .on_added = count_rows, .on_removed = count_rows, .ctx = &s->heard};
    return GIVES(weft_query_create(w, &desc));
}

static weft_result query_of(weft_world *w, stage *s, const weft_type *type) {
    return GIVES(s->query = weft_query_create(w, &(weft_query_desc){.include = {type}}));
}

/* The hash does not cover local values, so one that a failed call left behind has to be looked for. */
static weft_result set_body(weft_world *w, stage *s) {
    Body body = owned_make(&s->f.ledger, 1);
    weft_result result = weft_set_raw(w, s->e[LONER], WEFT_TYPE(Body), &body);
    if (result) owned_release(&s->f.ledger, &body);
    if (!weft_is_staging(w)) assert_int_equal(weft_has(w, s->e[LONER], Body), !result);
    return result;
}

ACT(sparse_types, IN_PART, register_sparse_types(w, &s->f.ledger));
ACT(needy_types, IN_PART, register_needy(w));
ACT(charm_watcher, WHOLE, watch_charms(w, s));
ACT(spawn_values, WHOLE,
    GIVES(weft_spawn(w, WEFT_DEFAULT(Health), WEFT_VALUE(Remark, {"one"}), WEFT_VALUE(Charm, {1, NULL}),
                     WEFT_DEFAULT(Sprite), WEFT_VALUE(weft_child_of, {s->e[ROOT]}), WEFT_VALUE(Prey, {s->e[ROOT]}))));
ACT(spawn_far_off, WHOLE,
    weft_spawn_at(w, FAR, WEFT_DEFAULT(Witch), WEFT_DEFAULT(Selected), WEFT_VALUE(Owes, {FAR + 1, 0})));
ACT(fill_placeholder, WHOLE, weft_spawn_at(w, FAR + 1, WEFT_DEFAULT(Poison), WEFT_DEFAULT(Charm)));
ACT(set_plain, WHOLE, weft_set(w, s->e[ROOT], Poison, {1}));
ACT(set_copied, WHOLE, weft_set(w, s->e[CHILD], Charm, {2, NULL}));
ACT(set_text, WHOLE, weft_set(w, s->e[ROOT], Remark, {"two"}));
ACT(set_local, WHOLE, set_body(w, s));
ACT(add_needy_set, WHOLE, weft_add(w, s->e[FAN], Sick));
ACT(add_needy_column, WHOLE, weft_add(w, s->e[LONER], Witch));
ACT(remove_value, WHOLE, weft_remove(w, s->e[FAN], Charm));
ACT(clone_one, WHOLE, GIVES(weft_clone(w, s->e[LONER], false)));
ACT(clone_family, OR_FAILED, GIVES(weft_clone(w, s->e[ROOT], true)));
ACT(despawn_one, WHOLE, weft_despawn(w, s->e[LONER]));
ACT(cascade, OR_FAILED, weft_despawn(w, s->e[ROOT]));
ACT(reserve_values, WHOLE, weft_reserve(w, 2000, (const weft_type *[]){WEFT_TYPE(Witch), WEFT_TYPE(Poison)}, 2));
ACT(compact_world, WHOLE, weft_compact(w, NULL, NULL));
ACT(check_world, WHOLE, weft_world_check(w));
ACT(clear_world, WHOLE, weft_clear_entities(w));

#define PRELUDE &population, &sparse_types, &needy_types
#define ENTITY_ACTS                                                                                                \
    &set_plain, &set_copied, &set_copied, &set_text, &set_local, &spawn_values, &spawn_far_off, &fill_placeholder, \
        &add_needy_set, &add_needy_column, &remove_value, &clone_one, &clone_family, &despawn_one, &cascade,       \
        &reserve_values, &compact_world, &check_world, &clear_world

TEST(sparse_values) { SWEEP_AFTER(1, PRELUDE, ENTITY_ACTS); }

TEST(watched_sparse_values) { SWEEP_AFTER(3, PRELUDE, &charm_watcher, ENTITY_ACTS); }

static void worsen(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) weft_get_mut(span->world, span->entities[i], Poison)->damage++;
}

static const weft_batch_desc *coven(void) {
    static weft_batch_desc desc;
    desc = (weft_batch_desc){3, {WEFT_TYPE(Witch), WEFT_TYPE(Poison), WEFT_TYPE(Sprite)}, .fill = {.run = worsen}};
    return &desc;
}

static weft_result create_bundle(weft_world *w) {
    weft_bundle_desc desc = {
        "witch", {WEFT_TYPE(Charm)}, {{.type = WEFT_TYPE(Witch)}, {WEFT_TYPE(Remark), .value = &(Remark){"boo"}}}};
    return GIVES(weft_bundle_create(w, &desc));
}

ACT(query_positions, WHOLE, query_of(w, s, WEFT_TYPE(Position)));
ACT(query_charms, WHOLE, query_of(w, s, WEFT_TYPE(Charm)));
ACT(bundle, WHOLE, create_bundle(w));
ACT(spawn_bundle, WHOLE, GIVES(weft_spawn_bundle_named(w, "witch", WEFT_DEFAULT(Charm))));
ACT(batch_spawn, WHOLE, GIVES(weft_batch_spawn(w, coven()).count));
ACT(batch_spawn_at, WHOLE, weft_batch_spawn_at(w, (weft_entity[]){4000, 900, 2000}, coven()));
ACT(batch_add, WHOLE, weft_batch_add(s->query, Sick));
ACT(batch_add_column, WHOLE, weft_batch_add(s->query, Witch));
ACT(batch_fill, WHOLE, weft_batch_fill(s->query, Poison, {.run = worsen}));
ACT(batch_set_text, WHOLE, weft_batch_set(s->query, WEFT_VALUE(Remark, {"all"})));
ACT(batch_set_copied, WHOLE, weft_batch_set(s->query, WEFT_VALUE(Charm, {8, NULL})));
ACT(batch_remove, WHOLE, weft_batch_remove(s->query, Charm));
ACT(batch_despawn, OR_FAILED, weft_batch_despawn(s->query));

TEST(sparse_batches) {
    SWEEP_AFTER(5, PRELUDE, &charm_watcher, &set_copied, &bundle, &spawn_bundle, &batch_spawn, &batch_spawn_at,
                &query_charms, &batch_set_copied, &batch_add_column, &query_positions, &batch_fill, &batch_set_text,
                &batch_add, &batch_remove, &query_charms, &batch_despawn);
}

static weft_result stage_everything(weft_world *w, stage *s) {
    static const act *const staged[] = {&set_plain,    &set_copied,    &set_text,         &set_local,
                                        &spawn_values, &spawn_far_off, &add_needy_column, &clone_family,
                                        &batch_spawn,  &batch_fill,    &remove_value,     &cascade};
    weft_defer(w);
    for (size_t i = 0; i < COUNT_OF(staged); i++) staged[i]->play(w, s);
    return weft_commit(w);
}

static void breed(weft_span *span, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++) {
        weft_spawn(span->world, WEFT_VALUE(Prey, {span->entities[i]}), WEFT_VALUE(Remark, {"young"}));
        weft_set(span->world, span->entities[i], Charm, {3, NULL});
    }
}

/* A loop may report that it could not be opened, but may not leave out a row. */
static weft_result count_in_a_loop(weft_world *w, stage *s) {
    weft_cursor cursor;
    int rows = 0;
    weft_cursor_open(&cursor, s->query);
    for (weft_span *span; (span = weft_cursor_next(&cursor));) count_rows(span, &rows);
    weft_result result = weft_cursor_close(&cursor);
    if (!result) s->heard += rows + (int)weft_world_stats(w).components;
    return result;
}

ACT(one_scope, IN_PART, stage_everything(w, s));
ACT(jobs, IN_PART, weft_query_parallel(s->query, breed, NULL));
ACT(loop, WHOLE, count_in_a_loop(w, s));

TEST(sparse_loops_and_staged_calls) {
    SWEEP_AFTER(6, PRELUDE, &charm_watcher, &add_needy_set, &query_charms, &loop, &jobs, &one_scope, &loop);
}

static weft_result save_with(weft_world *w, stage *s, bool json, weft_query *filter) {
    weft_bytes_free(w, &s->bytes);
    return (json ? weft_json_save_memory : weft_save_memory)(w, &s->bytes, &(weft_save_desc){.filter = filter});
}

ACT(take_hash, WHOLE, weft_world_hash(w, &(uint64_t){0}));
ACT(create_checkpoint, WHOLE, GIVES(s->checkpoint = weft_checkpoint_create(w)));
ACT(save_checkpoint, WHOLE, weft_checkpoint_save(s->checkpoint));
ACT(restore_checkpoint, OR_FAILED, weft_checkpoint_restore(s->checkpoint));
ACT(save_all, WHOLE, save_with(w, s, false, NULL));
ACT(save_some, WHOLE, save_with(w, s, false, s->query));
ACT(save_some_as_json, WHOLE, save_with(w, s, true, s->query));
ACT(load, WHOLE, weft_load_memory(w, s->bytes.data, s->bytes.size, NULL));
ACT(load_json, WHOLE, weft_json_load_memory(w, s->bytes.data, s->bytes.size, NULL));
ACT(instantiate, WHOLE, weft_load_memory(w, s->bytes.data, s->bytes.size, &(weft_load_desc){.instantiate = true}));

#define FURNISHED PRELUDE, &charm_watcher, &query_charms, &spawn_values, &spawn_far_off, &set_local

TEST(sparse_checkpoints) {
    SWEEP_AFTER(9, FURNISHED, &create_checkpoint, &take_hash, &save_checkpoint, &batch_spawn, &save_checkpoint,
                &batch_despawn, &compact_world, &restore_checkpoint);
}

TEST(sparse_saves) {
    SWEEP_AFTER(8, FURNISHED, &save_all, &batch_despawn, &load, &save_some, &instantiate, &save_some_as_json,
                &load_json);
}
