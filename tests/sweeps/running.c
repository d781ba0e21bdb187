/* Running out of memory in queries, walks, systems, states and jobs. */
#include "scenes.h"

static int64_t by_size(const weft_archetype *archetype, UNUSED void *ctx) {
    uint32_t length = 0;
    while (weft_archetype_type_at(archetype, length, NULL)) length++;
    return length;
}

static weft_result create_query(weft_world *w, stage *s, bool temp) {
    weft_query_desc desc = {"sized",
                            .include = {WEFT_TYPE(weft_transform)},
                            .temp = temp,
                            .group_by = by_size,
                            .not_targeting = {{WEFT_TYPE(Likes), s->e[ROOT]}},
                            .ctx = &s->heard};
    if (!temp) desc.on_added = count_rows;
    return GIVES(s->query = weft_query_create(w, &desc));
}

/* A walk may have gone part of its way when it fails, so its visits count only on success. */
static weft_result hear(stage *s, weft_result result, const int *visits) {
    if (!result) s->heard += *visits;
    return result;
}

static weft_result loop_from_desc(weft_world *w, stage *s) {
    weft_cursor cursor;
    int rows = 0;
    weft_cursor_open_desc(&cursor, w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}, .group_by = by_size});
    for (weft_span *span; (span = weft_cursor_next(&cursor));) count_rows(span, &rows);
    return hear(s, weft_cursor_close(&cursor), &rows);
}

static weft_result nest_loops(weft_world *w, stage *s) {
    enum { DEPTH = 40 };
    static weft_cursor cursors[DEPTH];
    weft_result first = WEFT_OK;
    (void)w;
    for (int i = 0; i < DEPTH; i++) weft_cursor_open(&cursors[i], s->query);
    for (int i = DEPTH; i-- > 0;) {
        weft_result result = weft_cursor_close(&cursors[i]);
        if (result) first = result;
    }
    return first;
}

typedef weft_result walk_fn(weft_world *w, weft_entity e, const weft_type *type, weft_visit_fn *visit, void *ctx);

static weft_result walk_from_root(weft_world *w, stage *s, walk_fn *walk, const weft_type *type) {
    int visits = 0;
    return hear(s, walk(w, s->e[ROOT], type, count_visits, &visits), &visits);
}

static weft_result walk_archetypes(weft_world *w, stage *s, weft_result (*walk)(weft_world *, weft_span_fn *, void *)) {
    int rows = 0;
    return hear(s, walk(w, count_rows, &rows), &rows);
}

static weft_result step_through(weft_world *w, stage *s) {
    weft_traversal traversal;
    int visits = 0;
    weft_traversal_open(&traversal, w, s->e[ROOT], Owes);
    while (weft_traversal_next(&traversal)) visits++;
    return hear(s, weft_traversal_close(&traversal), &visits);
}

static void count_tree(const weft_tree *tree, void *ctx) { *(int *)ctx += (int)tree->count; }

ACT(grouped_query, WHOLE, create_query(w, s, false));
ACT(temp_query, WHOLE, create_query(w, s, true));
ACT(new_match, WHOLE, weft_add(w, s->e[LONER], weft_transform));
ACT(desc_loop, WHOLE, loop_from_desc(w, s));
ACT(nested_loops, WHOLE, nest_loops(w, s));
ACT(every_archetype, WHOLE, walk_archetypes(w, s, weft_archetypes_each));
ACT(dirty_archetypes, WHOLE, walk_archetypes(w, s, weft_archetypes_dirty));
ACT(list_sources, WHOLE, walk_from_root(w, s, weft_sources_raw, WEFT_TYPE(weft_child_of)));
ACT(traverse_tree, WHOLE, walk_from_root(w, s, weft_traverse_raw, WEFT_TYPE(weft_child_of)));
ACT(traverse_graph, WHOLE, step_through(w, s));
ACT(parent_first, WHOLE,
    weft_query_parent_first(s->query, &(weft_tree_desc){
                                          .value = WEFT_TYPE(weft_transform), .run = count_tree, .ctx = &s->heard}));

static weft_result group_children(weft_world *w, stage *s) {
    weft_entity above = s->e[LONER];
    for (int i = 0; i < 20; i++) {
        above = weft_spawn(w, WEFT_VALUE(weft_child_of, {above}));
        weft_spawn(w, WEFT_VALUE(weft_child_of, {above}), WEFT_DEFAULT(weft_transform));
    }
    return create_query(w, s, false);
}

ACT(grouped_children, WHOLE, group_children(w, s));
ACT(ancestor_first, WHOLE,
    weft_query_ancestor_first(s->query, &(weft_tree_desc){
                                            .value = WEFT_TYPE(weft_transform), .run = count_tree, .ctx = &s->heard}));

TEST(walk_past_groups) { SWEEP_AFTER(2, &population, &grouped_children, &ancestor_first); }

TEST(queries_and_walks) {
    SWEEP_AFTER(1, &population, &temp_query, &grouped_query, &new_match, &desc_loop, &nested_loops, &every_archetype,
                &dirty_archetypes, &list_sources, &traverse_tree, &traverse_graph, &parent_first);
}

static void breed(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    enum { SPACING = 100 };
    weft_world *w = span->world;
    for (uint32_t i = 0; i < span->count; i += SPACING) {
        weft_entity parent = span->entities[i];
        weft_entity young = weft_spawn(w, WEFT_VALUE(weft_ttl, {0.01}), WEFT_VALUE(Label, {"young"}));
        weft_set(w, young, weft_child_of, {parent});
        weft_set(w, parent, Aim, {young});
        weft_set(w, parent, Tracked, {1, NULL});
        weft_emit(w, parent, Hit, {1});
    }
}

static weft_result add_timed_system(weft_world *w, stage *s, const char *name, const char *before) {
    return weft_system_add(
        w, &(weft_system_desc){name, WEFT_PHASE_FIXED_UPDATE, count_runs, .before = {before}, .ctx = &s->heard,
                               .run_if = weft_if_or(weft_if_state("play"), weft_if_every(0.01, 0.005)),
                               .replace = name != NULL});
}

static weft_result stop_trace(weft_world *w) {
    weft_bytes json = {0};
    weft_result result = weft_trace_stop(w, &json);
    weft_bytes_free(w, &json);
    return result;
}

ACT(new_phase, WHOLE, GIVES(weft_phase_register(w, &(weft_phase_desc){"physics", .after = WEFT_PHASE_FIXED_UPDATE})));
ACT(named_system, WHOLE, add_timed_system(w, s, "tick", NULL));
ACT(ordered_system, WHOLE, add_timed_system(w, s, NULL, "tick"));
ACT(parallel_system, WHOLE,
    weft_system_add(w, &(weft_system_desc){"breed", WEFT_PHASE_FIXED_UPDATE, .query = s->query, .each = breed,
                                           .parallel = true}));
ACT(start_trace, WHOLE, weft_trace_start(w, 0));
ACT(end_trace, IN_PART, stop_trace(w));
ACT(run_startup, IN_PART, weft_startup(w));
ACT(run_frame, IN_PART, weft_update(w, 0.04));
ACT(remove_system, WHOLE, weft_system_remove(w, "tick"));

TEST(systems_and_jobs) {
    SWEEP_AFTER(2, &population, &watchers, &new_phase, &named_system, &ordered_system, &named_system, &parallel_system,
                &start_trace, &run_startup, &run_frame, &remove_system, &end_trace);
}

static void keep_score(weft_world *w, UNUSED double dt, UNUSED void *ctx) { weft_resource_set(w, Score, {1}); }

static weft_result declare_scorer(weft_world *w, const char *name) {
    return weft_system_add(w, &(weft_system_desc){name, WEFT_PHASE_FIXED_UPDATE, keep_score, .replace = true,
                                                  .reads = {WEFT_TYPE(Label)}, .writes = {WEFT_TYPE(Score)}});
}

ACT(describe_query, WHOLE, GIVES(weft_query_describe(s->query)));
ACT(declared_system, WHOLE, declare_scorer(w, "score"));
ACT(declared_rival, WHOLE, declare_scorer(w, "score again"));
ACT(declared_parallel_system, WHOLE,
    weft_system_add(w, &(weft_system_desc){"breed", WEFT_PHASE_FIXED_UPDATE, .query = s->query, .each = breed,
                                           .parallel = true, .writes = {WEFT_TYPE(Health), WEFT_TYPE(Burning)},
                                           .structural = true, .rows_per_job = 1}));

TEST(declared_systems) {
    SWEEP_AFTER(2, &population, &watchers, &describe_query, &declared_system, &declared_rival, &declared_system,
                &declared_parallel_system, &run_frame, &start_trace, &run_frame, &end_trace);
}

ACT(create_play, WHOLE,
    GIVES(weft_state_create(w,
                            &(weft_state_desc){"play", .on_blur = WEFT_STATE_PAUSE, .on_focus = WEFT_STATE_RESUME})));
ACT(create_menu, WHOLE, GIVES(weft_state_create(w, &(weft_state_desc){.name = "menu"})));
ACT(push_play, WHOLE, weft_state_push(w, "play"));
ACT(push_menu, OR_FAILED, weft_state_push(w, "menu"));
ACT(spawn_in_state, WHOLE, GIVES(weft_spawn(w, WEFT_VALUE(weft_child_of, {s->e[ROOT]}))));
ACT(pop_state, OR_FAILED, weft_state_pop(w));

static weft_result create_restoring(weft_world *w, weft_state_action on_blur) {
    return GIVES(weft_state_create(w, &(weft_state_desc){"play", .on_exit = WEFT_STATE_RESTORE, .on_blur = on_blur,
                                                         .on_focus = WEFT_STATE_RESTORE, .replace = true}));
}

ACT(create_pausing, IN_PART, create_restoring(w, WEFT_STATE_PAUSE));
ACT(change_to_disabling, WHOLE, create_restoring(w, WEFT_STATE_DISABLE));
ACT(wake_one, WHOLE, weft_remove(w, s->e[LONER], weft_paused));
ACT(keep_pausing, WHOLE,
    GIVES(weft_state_create(w, &(weft_state_desc){"play", .on_exit = WEFT_STATE_RESTORE, .on_blur = WEFT_STATE_PAUSE,
                                                  .replace = true})));

TEST(states_that_restore) {
    SWEEP(&create_pausing, &create_menu, &push_play, &population, &push_menu, &wake_one, &pop_state,
          &change_to_disabling, &push_menu, &pop_state, &keep_pausing, &push_menu, &wake_one, &pop_state, &push_menu,
          &pop_state, &pop_state);
}

TEST(states) {
    SWEEP(&create_play, &create_menu, &push_play, &population, &push_menu, &spawn_in_state, &pop_state, &pop_state);
}
