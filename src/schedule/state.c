/* States. The stack is a resource that lists their names, so it can name one that this world has not created. */
#include "schedule/state.h"

#include "mutate/mutations.h"

static const char tag_prefix[] = "state.", state_call[] = "weft_state_create";

static wf_pool *stack_of(const weft_world *w) { return wf_pool_of(w->store, w->schedule->stack); }
static const char **names_in(const wf_pool *stack) { return (const char **)(void *)stack->data; }

static wf_state *find_state(const weft_world *w, const char *name) {
    return name ? wf_to_pointer(wf_map_get(&w->schedule->states_by_name, wf_hash_text(name))) : NULL;
}

/* The name `below` places under the top, or NULL. A created state's own copy outlives any compaction. */
static const char *name_at(const weft_world *w, uint32_t below) {
    const wf_pool *stack = stack_of(w);
    const char *name = below < stack->count ? names_in(stack)[stack->count - 1 - below] : NULL;
    const wf_state *state = find_state(w, name);
    return state ? state->desc.name : name;
}

const char *weft_state_peek(const weft_world *w) { return w ? name_at(w, 0) : NULL; }

bool weft_state_is(const weft_world *w, const char *name) {
    const wf_pool *stack = w && name ? stack_of(w) : NULL;
    return stack && stack->count && strcmp(names_in(stack)[stack->count - 1], name) == 0;
}

static void update_spawn_tag(weft_world *w) {
    const wf_state *top = find_state(w, name_at(w, 0));
    w->mutations->spawn_tag = top ? top->tag : NULL;
}

void wf_states_resync(weft_world *w) {
    wf_pool *stack = stack_of(w);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < stack->count; i++)
        if (names_in(stack)[i]) names_in(stack)[kept++] = names_in(stack)[i];
    stack->count = kept;
    update_spawn_tag(w);
}

weft_result wf_state_tag_register(weft_world *w, const char *prefix, const char *name, const weft_type *need,
                                  const wf_type **tag) {
    size_t length = strlen(prefix), size = length + strlen(name) + 1;
    char *text = wf_alloc(w->env.scratch, size, 1);
    if (!text) return wf_no_memory(&w->env, state_call);
    memcpy(text, prefix, length + 1);
    memcpy(text + length, name, size - length);
    weft_type handle = {text, 0, 1, 0, NULL};
    /* A creation that ran out of memory may have left a mark, which a scope would not let it register again. */
    const wf_type *left = need ? wf_types_find(&w->store->types, &handle) : NULL;
    weft_result result = WEFT_OK;
    if (!left || !left->info.enableable)
        result = weft_register_raw(w, &(weft_type_desc){.type = &handle, .enableable = need != NULL, .needs = {need}});
    wf_type *registered = wf_types_find(&w->store->types, &handle);
    if (!result) registered->is_of_states = true;
    *tag = registered;
    wf_free(w->env.scratch, text, size, 1);
    return result;
}

static weft_result add_state(weft_world *w, const char *name, bool restores, wf_state **added) {
    wf_state *state = wf_map_room(w->env.heap, &w->schedule->states_by_name) ? wf_new(w->env.heap, wf_state) : NULL;
    if (!state) return wf_no_memory(&w->env, state_call);
    weft_result result = restores ? wf_marks_init(w, state, name) : WEFT_OK;
    if (!result) result = wf_state_tag_register(w, tag_prefix, name, NULL, &state->tag);
    if (result) {
        wf_marks_free(state);
        wf_delete(w->env.heap, state);
        return result;
    }
    state->desc.name = state->tag->handle.name + sizeof tag_prefix - 1;
    *added = state;
    wf_map_put(&w->schedule->states_by_name, wf_hash_text(name), wf_from_pointer(state));
    update_spawn_tag(w);
    return WEFT_OK;
}

static weft_result create_state(weft_world *w, const weft_state_desc *desc, wf_state **state) {
    const char *call = state_call;
    WF_TRY(wf_require(w, call, WF_FORBID_READERS));
    if (!desc || !desc->name || !*desc->name) return wf_null(&w->env, call, "the desc or its name");
    const weft_state_action actions[] = {desc->on_enter, desc->on_exit, desc->on_blur, desc->on_focus};
    bool restores = false;
    for (size_t i = 0; i < WF_COUNT(actions); i++) {
        if (actions[i] == WEFT_STATE_RESTORE)
            restores = true;
        else if ((unsigned)actions[i] > WEFT_STATE_DESPAWN)
            return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: \"%s\" has an unknown action; use a WEFT_STATE value",
                             call, desc->name);
    }
    *state = find_state(w, desc->name);
    if (*state && !desc->replace)
        return wf_refuse(&w->env, WEFT_ERROR_CONFLICT,
                         "%s: there is a state \"%s\" already; choose another name, or set replace", call, desc->name);
    if (!*state)
        WF_TRY(add_state(w, desc->name, restores, state));
    else if (restores)
        WF_TRY(wf_marks_init(w, *state, desc->name));
    wf_state old = **state;
    (*state)->desc = *desc;
    (*state)->desc.name = old.desc.name;
    (*state)->holds_ctx = wf_ctx_hold(&w->env, desc->ctx);
    (*state)->restores = restores;
    if (!desc->on_exit) (*state)->desc.on_exit = WEFT_STATE_DESPAWN;
    wf_ctx_release(old.desc.ctx, old.holds_ctx);
    return WEFT_OK;
}

const weft_type *weft_state_create(weft_world *w, const weft_state_desc *desc) {
    wf_state *state;
    return create_state(w, desc, &state) ? NULL : &state->tag->handle;
}

void wf_states_free(weft_world *w) {
    wf_map *states = &w->schedule->states_by_name;
    for (uint32_t i = 0; i < states->capacity; i++)
        wf_delete(w->env.heap, (wf_state *)wf_to_pointer(states->entries[i].value));
    wf_map_free(w->env.heap, states);
}

static weft_result apply_action(weft_world *w, wf_state *state, weft_state_action action) {
    if (!action || action == WEFT_STATE_KEEP) return WEFT_OK;
    if (action == WEFT_STATE_RESTORE) return wf_marks_undo(w, state);
    if (state->restores && action == WEFT_STATE_PAUSE) return wf_mark_apply(w, state, &state->marks[WF_MARK_PAUSED]);
    if (state->restores && action == WEFT_STATE_DISABLE)
        return wf_mark_apply(w, state, &state->marks[WF_MARK_DISABLED]);
    const weft_type *tag = &state->tag->handle;
    if (!state->members)
        state->members =
            weft_query_create(w, &(weft_query_desc){.name = tag->name, .include = {tag}, .with_disabled = true});
    weft_query *members = state->members;
    if (!members) return WEFT_ERROR_MEMORY;
    switch (action) {
    case WEFT_STATE_PAUSE: return weft_batch_add(members, weft_paused);
    case WEFT_STATE_RESUME: return weft_batch_remove(members, weft_paused);
    case WEFT_STATE_DISABLE: return weft_batch_add(members, weft_disabled);
    case WEFT_STATE_ENABLE: return weft_batch_remove(members, weft_disabled);
    default: return weft_batch_despawn(members);
    }
}

typedef enum state_change { ON_ENTER, ON_FOCUS, ON_EXIT, ON_BLUR } state_change;

/* Runs one transition of a state, if it is one that this world knows. */
static weft_result run_transition(weft_world *w, state_change which, const char *name, const char *other) {
    wf_state *state = find_state(w, name), *known = find_state(w, other);
    if (!state) return WEFT_OK;
    const weft_state_desc *desc = &state->desc;
    const struct {
        weft_state_action action;
        weft_state_fn *callback;
        const weft_type *event;
    } all[] = {[ON_ENTER] = {desc->on_enter, desc->entered, WEFT_TYPE(weft_on_state_enter)},
               [ON_FOCUS] = {desc->on_focus, desc->focused, WEFT_TYPE(weft_on_state_focus)},
               [ON_EXIT] = {desc->on_exit, desc->exited, WEFT_TYPE(weft_on_state_exit)},
               [ON_BLUR] = {desc->on_blur, desc->blurred, WEFT_TYPE(weft_on_state_blur)}};
    weft_on_state_enter event = {desc->name, known ? known->desc.name : NULL};
    /* What this runs may replace the state. */
    void *ctx = desc->ctx, *loan = state->holds_ctx ? ctx : NULL;
    wf_loan_begin(loan);
    w->busy++;
    w->schedule->leaving = which == ON_EXIT || which == ON_BLUR;
    weft_result result = apply_action(w, state, all[which].action);
    if (!result && all[which].callback) all[which].callback(w, event.state, ctx);
    if (!result) wf_note(w, wf_dispatch(w, WEFT_WORLD, all[which].event, &event));
    w->schedule->leaving = false;
    w->busy--;
    wf_loan_end(loan);
    return result;
}

static weft_result may_change_stack(const weft_world *w, const char *call) {
    WF_TRY(wf_require(w, call, WF_FORBID_READERS_OR_FAILED | WF_FORBID_STATE_EXIT));
    if (w->schedule->entering < WEFT_MAX_NESTING) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_LIMIT,
                     "%s: changes of state are nested deeper than %d; stop the callbacks from undoing each other", call,
                     WEFT_MAX_NESTING);
}

/* The name to put on the stack, which has room for it; NULL if memory ran out. */
static const char *reserve_place(weft_world *w, const wf_state *state) {
    if (!wf_pool_reserve(w->env.heap, stack_of(w), w->schedule->stack, (size_t)stack_of(w)->count + 1)) return NULL;
    return wf_intern(w->env.heap, &w->store->strings, state->desc.name, strlen(state->desc.name));
}

static weft_result activate_top(weft_world *w, state_change which, const char *other) {
    update_spawn_tag(w);
    w->schedule->entering++;
    weft_result result = run_transition(w, which, name_at(w, 0), other);
    w->schedule->entering--;
    /* The stack has changed and the first transition has run, so there is no way back. */
    return result == WEFT_ERROR_MEMORY ? wf_world_fail(w, result) : result;
}

static bool is_on_stack(const weft_world *w, const char *name) {
    for (uint32_t i = 0; i < stack_of(w)->count; i++)
        if (strcmp(names_in(stack_of(w))[i], name) == 0) return true;
    return false;
}

weft_result weft_state_push(weft_world *w, const char *name) {
    const char *call = "weft_state_push";
    WF_TRY(may_change_stack(w, call));
    const wf_env *env = &w->env;
    if (!name) return wf_null(env, call, "the name");
    const wf_state *state = find_state(w, name);
    if (!state)
        return wf_refuse(env, WEFT_ERROR_MISSING, "%s: there is no state \"%s\"; call weft_state_create first", call,
                         name);
    if (!state->desc.repeatable && is_on_stack(w, name))
        return wf_refuse(env, WEFT_ERROR_CONFLICT, "%s: \"%s\" is on the stack already; pop it first", call, name);
    if (!reserve_place(w, state)) return wf_no_memory(env, call);
    WF_TRY(run_transition(w, ON_BLUR, name_at(w, 0), state->desc.name));
    /* Again, since the blur may have compacted. */
    const char *interned = reserve_place(w, state);
    if (!interned) return wf_no_memory(env, call);
    wf_pool *stack = stack_of(w);
    names_in(stack)[stack->count++] = interned;
    return activate_top(w, ON_ENTER, name_at(w, 1));
}

weft_result weft_state_pop(weft_world *w) {
    WF_TRY(may_change_stack(w, "weft_state_pop"));
    if (!stack_of(w)->count)
        return wf_refuse(&w->env, WEFT_ERROR_STATE, "weft_state_pop: the stack of states is empty; push one first");
    const wf_state *top = find_state(w, name_at(w, 0));
    const char *name = top ? top->desc.name : NULL;
    /* Popped first, so that nothing which the exit spawns is left with the tag of a state that is gone. */
    stack_of(w)->count--;
    update_spawn_tag(w);
    weft_result result = run_transition(w, ON_EXIT, name, name_at(w, 0));
    if (!result) return activate_top(w, ON_FOCUS, name);
    stack_of(w)->count++;
    update_spawn_tag(w);
    return result;
}
