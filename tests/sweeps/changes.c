/* Running out of memory while entities change: at once, in batches and staged. */
#include "scenes.h"

static weft_result give_owned(weft_world *w, stage *s) {
    Owned owned = owned_make(&s->f.ledger, 1);
    weft_result result = weft_set_raw(w, s->e[1], WEFT_TYPE(Owned), &owned);
    if (result) owned_release(&s->f.ledger, &owned);
    return result;
}

static weft_result overwrite_row(weft_world *w, stage *s) {
    return weft_archetype_set(weft_archetype_of(w, s->e[0]), 0, Tracked, {9, NULL});
}

ACT(spawn_empty, WHOLE, GIVES(s->e[1] = weft_spawn_empty(w)));
ACT(spawn_values, WHOLE,
    GIVES(s->e[0] = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(Tracked, {1, NULL}), WEFT_VALUE(Label, {"one"}),
                               WEFT_VALUE(weft_key, {"first"}), WEFT_DEFAULT(Shield), WEFT_DEFAULT(Wide))));
ACT(spawn_far_off, WHOLE, weft_spawn_at(w, 1000, WEFT_DEFAULT(Position), WEFT_VALUE(weft_key, {"far"})));
ACT(set_new_type, WHOLE, weft_set(w, s->e[1], Position, {1, 2}));
ACT(set_copied, WHOLE, weft_set(w, s->e[1], Tracked, {2, NULL}));
ACT(set_text, WHOLE, weft_set(w, s->e[0], Label, {"another"}));
ACT(set_key, WHOLE, weft_set(w, s->e[0], weft_key, {"renamed"}));
ACT(set_owned, WHOLE, give_owned(w, s));
ACT(set_row, WHOLE, overwrite_row(w, s));
ACT(add_type, WHOLE, weft_add(w, s->e[0], Burning));
ACT(remove_type, WHOLE, weft_remove(w, s->e[0], Position));
ACT(clone_one, WHOLE, GIVES(weft_clone(w, s->e[0], false)));
ACT(despawn_one, WHOLE, weft_despawn(w, s->e[1]));
ACT(reserve_rows, WHOLE, weft_reserve(w, 2000, (const weft_type *[]){WEFT_TYPE(Velocity), WEFT_TYPE(Burning)}, 2));
ACT(compact_world, WHOLE, weft_compact(w, NULL, NULL));
ACT(check_world, WHOLE, weft_world_check(w));
ACT(clear_world, WHOLE, weft_clear_entities(w));

#define ENTITY_ACTS                                                                                             \
    &spawn_empty, &spawn_values, &spawn_far_off, &set_new_type, &set_copied, &set_copied, &set_text, &set_key,  \
        &set_owned, &set_row, &add_type, &remove_type, &clone_one, &despawn_one, &reserve_rows, &compact_world, \
        &check_world, &clear_world, &spawn_values

TEST(entities) { SWEEP(ENTITY_ACTS); }

TEST(watched_entities) { SWEEP(&watchers, ENTITY_ACTS); }

ACT(link_dense, WHOLE, weft_set(w, s->e[LONER], Likes, {s->e[ROOT], 1}));
ACT(link_sparse, WHOLE, weft_set(w, s->e[LONER], Owes, {s->e[ROOT], 1}));
ACT(retarget, WHOLE, weft_set(w, s->e[FAN], Follows, {s->e[ROOT], 1}));
ACT(reparent, WHOLE, weft_set(w, s->e[GRANDCHILD], weft_child_of, {s->e[ROOT]}));
ACT(unlink_one, WHOLE, weft_remove_edge(w, s->e[FAN], Likes, s->e[PART]));
ACT(unlink_all, WHOLE, weft_remove(w, s->e[FAN], Owes));
ACT(clone_edges, WHOLE, GIVES(weft_clone(w, s->e[FAN], false)));
ACT(clone_family, OR_FAILED, GIVES(weft_clone(w, s->e[ROOT], true)));
ACT(cascade, OR_FAILED, weft_despawn(w, s->e[ROOT]));

TEST(edges) {
    SWEEP(&population, &watchers, &link_dense, &link_sparse, &retarget, &reparent, &unlink_one, &clone_edges,
          &unlink_all, &clone_family, &cascade, &compact_world);
}

static void number_rows(weft_span *span, UNUSED void *ctx) {
    Health *health = weft_column_mut(span, Health);
    for (uint32_t i = 0; i < span->count; i++) health[i].points = (int32_t)i;
}

static weft_batch_desc batch_of(uint32_t count, bool recycle) {
    return (weft_batch_desc){count,
                             {WEFT_TYPE(Position), WEFT_TYPE(Health), WEFT_TYPE(Owes), WEFT_TYPE(Tracked)},
                             .fill = {.run = number_rows},
                             .recycle = recycle};
}

static weft_result spawn_batch(weft_world *w, bool recycle) {
    weft_batch_desc desc = batch_of(5, recycle);
    return GIVES(weft_batch_spawn(w, &desc).count);
}

static weft_result spawn_batch_at(weft_world *w) {
    weft_batch_desc desc = batch_of(3, false);
    return weft_batch_spawn_at(w, (weft_entity[]){3000, 900, 2000}, &desc);
}

static weft_result query_loners(weft_world *w, stage *s) {
    return GIVES(s->query = weft_query_create(w, &(weft_query_desc){.absent = {WEFT_TYPE(Stunned)}}));
}

ACT(batch_spawn, WHOLE, spawn_batch(w, false));
ACT(batch_spawn_recycled, WHOLE, spawn_batch(w, true));
ACT(batch_spawn_at, WHOLE, spawn_batch_at(w));
ACT(batch_flip, WHOLE, weft_batch_set_enabled(s->query, Stunned, false));
ACT(batch_add, WHOLE, weft_batch_add(s->query, Shield));
ACT(batch_fill, WHOLE, weft_batch_fill(s->query, Health, {.run = number_rows}));
ACT(batch_set_text, WHOLE, weft_batch_set(s->query, WEFT_VALUE(Label, {"all"})));
ACT(batch_set_copied, WHOLE, weft_batch_set(s->query, WEFT_VALUE(Tracked, {8, NULL})));
ACT(batch_link_dense, WHOLE, weft_batch_set(s->query, WEFT_VALUE(Follows, {s->e[LONER], 1})));
ACT(batch_link_sparse, WHOLE, weft_batch_set(s->query, WEFT_VALUE(Owes, {s->e[LONER], 1})));
ACT(batch_remove, WHOLE, weft_batch_remove(s->query, Health));
ACT(batch_unlink, WHOLE, weft_batch_remove(s->query, Follows));
ACT(batch_despawn, OR_FAILED, weft_batch_despawn(s->query));
ACT(narrow_the_query, WHOLE, query_loners(w, s));

TEST(batches) {
    SWEEP_AFTER(2, &population, &watchers, &batch_spawn, &batch_spawn_at, &batch_flip, &batch_add, &batch_fill,
                &batch_set_text, &batch_link_dense, &batch_link_sparse, &batch_remove, &batch_unlink, &narrow_the_query,
                &batch_set_copied, &batch_despawn, &batch_spawn_recycled);
}

static bool make_tracked(void *value, void *ctx) {
    *(Tracked *)value = tracked_make(ctx, 1);
    return true;
}

static weft_result create_bundle(weft_world *w, const char *name, weft_bundle_part tracked) {
    weft_bundle_desc desc = {
        name, {WEFT_TYPE(Position), WEFT_TYPE(Likes)}, {tracked, {WEFT_TYPE(Label), .value = &(Label){name}}}};
    return GIVES(weft_bundle_create(w, &desc));
}

static weft_result spawn_bundle(weft_world *w, stage *s, const char *name) {
    return GIVES(weft_spawn_bundle_named(w, name, WEFT_DEFAULT(Position), WEFT_VALUE(Likes, {s->e[1], 1})));
}

ACT(bundle_of_values, WHOLE,
    create_bundle(w, "held", (weft_bundle_part){WEFT_TYPE(Tracked), .value = &(Tracked){1, NULL}}));
ACT(bundle_of_factories, WHOLE,
    create_bundle(w, "made", (weft_bundle_part){WEFT_TYPE(Tracked), .make = make_tracked, .ctx = &s->f.ledger}));
ACT(spawn_held, WHOLE, spawn_bundle(w, s, "held"));
ACT(spawn_made, WHOLE, spawn_bundle(w, s, "made"));

TEST(bundles) { SWEEP(&spawn_empty, &bundle_of_values, &bundle_of_factories, &spawn_made, &spawn_held); }

static weft_result stage_everything(weft_world *w, stage *s) {
    static const act *const staged[] = {&link_dense,     &link_sparse, &retarget,       &clone_edges,
                                        &clone_family,   &set_owned,   &spawn_held,     &batch_spawn,
                                        &batch_spawn_at, &batch_fill,  &batch_set_text, &batch_flip,
                                        &unlink_all,     &set_key,     &spawn_far_off,  &cascade};
    weft_defer(w);
    for (size_t i = 0; i < COUNT_OF(staged); i++) staged[i]->play(w, s);
    weft_entity short_lived = weft_spawn(w, WEFT_VALUE(Tracked, {1, NULL}));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {short_lived}), WEFT_VALUE(Label, {"orphan"}));
    weft_despawn(w, short_lived);
    return weft_commit(w);
}

static weft_result stage_in_a_loop(weft_world *w, stage *s) {
    WEFT_EACH(span, s->query) {
        for (uint32_t i = 0; i < span->count; i++) weft_set(w, span->entities[i], Wide, {{(float)i}});
    }
    return WEFT_OK;
}

ACT(one_scope, IN_PART, stage_everything(w, s));
ACT(long_log, IN_PART, stage_in_a_loop(w, s));

TEST(staged_calls) { SWEEP_AFTER(2, &population, &watchers, &bundle_of_values, &one_scope, &long_log); }

static void leave_an_heir(weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    stage *s = ctx;
    weft_spawn(w, WEFT_VALUE(Follows, {s->e[LONER], 1}), WEFT_VALUE(Tracked, {1, NULL}));
}

static void hit_back(weft_world *w, weft_entity address, const void *event, UNUSED void *ctx) {
    int32_t damage = ((const Hit *)event)->damage;
    weft_set(w, address, Tracked, {damage, NULL});
    if (damage) weft_emit(w, address, Hit, {damage - 1});
}

static weft_result observe(weft_world *w, stage *s, int who, const weft_type *event, weft_observer_fn *run,
                           const char *name) {
    return weft_observe(w, &(weft_observer_desc){s->e[who], event, run, s, name, .replace = name != NULL});
}

ACT(observe_despawn, WHOLE, observe(w, s, CHILD, WEFT_TYPE(weft_on_despawn), leave_an_heir, NULL));
ACT(observe_by_name, WHOLE, observe(w, s, FAN, WEFT_TYPE(Hit), hit_back, "revenge"));
ACT(emit_nested, IN_PART, weft_emit(w, s->e[FAN], Hit, {3}));
ACT(cascade_with_heirs, IN_PART, weft_despawn(w, s->e[ROOT]));
ACT(stop_observers, WHOLE, weft_clear_observers(w, s->e[FAN]));

TEST(events) {
    SWEEP_AFTER(1, &population, &observe_despawn, &observe_by_name, &observe_by_name, &emit_nested, &cascade_with_heirs,
                &stop_observers);
}
