/* The callbacks that Weft runs. Each notes what it was told, and may then make calls of its own. */
#include "game.h"

static uint64_t digest_of_buffers(weft_entity e) {
    uint64_t digest = 0;
    EACH_TYPE(type, BUFFERS) {
        if (!weft_has_raw(game.w, e, handles[type])) continue;
        int64_t number = read_buffer(game.w, e, type);
        digest += digest_of_value(type, ref.unsettled & ONLY(type) ? 0 : number);
    }
    return digest;
}

static uint64_t digest_of_row(const weft_span *span, uint32_t row) {
    uint64_t digest = 1 + digest_of_buffers(span->entities[row]);
    EACH_TYPE(type, SPARSE) {
        const void *bytes = weft_get_raw(span->world, span->entities[row], handles[type]);
        if (bytes) digest += digest_of_value(type, unpack(type, bytes));
    }
    EACH_TYPE(type, COMPONENTS & ~BUFFERS) {
        if (!weft_archetype_has_raw(span->archetype, handles[type])) continue;
        const char *column = weft_column_raw(span, handles[type]);
        digest += digest_of_value(type, handles[type]->size ? unpack(type, column + row * handles[type]->size) : 0);
    }
    return digest;
}

static uint64_t digest_of_entity(weft_entity e) {
    uint64_t digest = 1 + digest_of_buffers(e);
    EACH_TYPE(type, COMPONENTS & ~BUFFERS) {
        if (weft_has_raw(game.w, e, handles[type]))
            digest += digest_of_value(type, unpack(type, weft_get_raw(game.w, e, handles[type])));
    }
    return digest;
}

/* What is staged during a clear or a load is dropped, so the reference is not told of it. */
static void stage_in_vain(weft_entity focus) {
    static const call_kind kinds[] = {CALL_SET, CALL_REMOVE, CALL_SET_ENABLED, CALL_SPAWN, CALL_DESPAWN};
    call c = {.kind = kinds[pick(COUNT_OF(kinds))]};
    if (choose_arguments(&c, focus)) perform_staged(game.w, &c);
}

static void react(weft_entity focus) {
    while (game.reactions_left > 0 && one_in(2)) {
        game.reactions_left--;
        call c = {.kind = choose_kind(true)};
        if (game.is_wiping)
            stage_in_vain(focus);
        else if (choose_arguments(&c, focus))
            make_call(&c);
    }
    trace_end_callback();
}

static void hear_rows(weft_span *span, notice_kind kind, int index) {
    REQUIRE(span->count, "%s #%d got an empty span", notice_name(kind), index);
    REQUIRE(weft_is_staging(game.w), "%s #%d runs outside a scope", notice_name(kind), index);
    for (uint32_t i = 0; i < span->count; i++)
        trace_notice((notice){kind, index, span->entities[i], digest_of_row(span, i)});
}

static void *cell_to_write(weft_span *span, uint32_t row, int type) {
    if (!is_sparse(type)) return (char *)weft_column_mut_raw(span, handles[type]) + row * handles[type]->size;
    void *bytes = weft_get_mut_raw(span->world, span->entities[row], handles[type]);
    REQUIRE(bytes, ID " has no %s to write", ID_PARTS(span->entities[row]), roles[type].name);
    return bytes;
}

void write_cell(weft_span *span, uint32_t row, int type, int64_t number) {
    if (is_buffer(type))
        write_buffer_row(span->world, span->entities[row], type, number);
    else
        overwrite(type, cell_to_write(span, row, type), number);
}

void fill_rows(weft_span *span, void *ctx) {
    const fill_order *order = ctx;
    hear_rows(span, NOTICE_FILLED, 0);
    for (uint32_t i = 0; i < span->count; i++)
        write_cell(span, i, order->type, filled_number(order->salt, span->entities[i]));
    react(span->entities[0]);
}

static void on_added(weft_span *span, void *ctx) {
    watcher *by = ctx;
    by->rows += (long)span->count;
    hear_rows(span, NOTICE_ADDED, (int)(by - game.watchers));
    react(span->entities[span->count - 1]);
}

static void on_removed(weft_span *span, void *ctx) {
    watcher *by = ctx;
    by->rows -= (long)span->count;
    hear_rows(span, NOTICE_REMOVED, (int)(by - game.watchers));
    react(span->entities[0]);
}

static void on_activated(const weft_archetype *archetype, void *ctx) {
    (void)archetype;
    ((watcher *)ctx)->archetypes++;
}

static void on_deactivated(const weft_archetype *archetype, void *ctx) {
    (void)archetype;
    ((watcher *)ctx)->archetypes--;
}

void watch(weft_query_desc *desc, watcher *by) {
    desc->on_added = on_added;
    desc->on_removed = on_removed;
    desc->on_activated = on_activated;
    desc->on_deactivated = on_deactivated;
    desc->ctx = by;
}

static void on_spawn(weft_world *w, weft_entity address, const void *event, void *ctx) {
    (void)ctx;
    weft_entity e = ((const weft_on_spawn *)event)->entity;
    bool is_placed = weft_is_alive(w, e) && !weft_has(w, e, weft_placeholder);
    REQUIRE(address == WEFT_WORLD && !is_placed, ID " was placed before its spawn event", ID_PARTS(e));
    trace_notice((notice){NOTICE_SPAWNED, 0, e, 0});
    react(e);
}

static void on_despawn(weft_world *w, weft_entity address, const void *event, void *ctx) {
    weft_entity e = ((const weft_on_despawn *)event)->entity;
    bool stays = !weft_is_despawning(w, e);
    REQUIRE(ctx ? address == e && !stays : address == WEFT_WORLD, "a bad despawn event for " ID, ID_PARTS(e));
    trace_notice(
        (notice){ctx ? NOTICE_HEARD_DESPAWN : NOTICE_DESPAWNED, ctx ? *(int *)ctx : stays, e, digest_of_entity(e)});
    react(e);
}

static void on_ping(weft_world *w, weft_entity address, const void *event, void *ctx) {
    (void)w;
    trace_notice((notice){NOTICE_HEARD_PING, *(int *)ctx, address, ((const Ping *)event)->salt + 1});
    react(address);
}

weft_observer_desc describe_listener(const call *c) {
    static const char *const names[LISTENERS] = {"ann", "bob", "cat", "dan"};
    static int indexes[LISTENERS] = {0, 1, 2, 3};
    return (weft_observer_desc){.address = c->subject,
                                .event = c->of_despawn ? WEFT_TYPE(weft_on_despawn) : WEFT_TYPE(Ping),
                                .run = c->of_despawn ? on_despawn : on_ping,
                                .ctx = &indexes[c->index],
                                .name = names[c->index],
                                .once = c->on};
}

void observe_lives(void) {
    weft_observer_desc spawns = {.event = WEFT_TYPE(weft_on_spawn), .run = on_spawn};
    weft_observer_desc despawns = {.event = WEFT_TYPE(weft_on_despawn), .run = on_despawn};
    if (ref.hears_spawns) REQUIRE_OK(weft_observe(game.w, &spawns));
    if (ref.hears_despawns) REQUIRE_OK(weft_observe(game.w, &despawns));
}

static void hear_transition(const char *name, transition t) {
    int state = 0;
    while (state < STATE_COUNT && strcmp(roles[FIRST_STATE + state].name, name) != 0) state++;
    trace_notice((notice){NOTICE_TRANSITION, state * TRANSITION_COUNT + (int)t, WEFT_WORLD, 0});
    trace_end_callback();
}

#define TRANSITION_CALLBACK(name, t)                                \
    static void name(weft_world *w, const char *state, void *ctx) { \
        (void)w, (void)ctx;                                         \
        hear_transition(state, t);                                  \
    }
TRANSITION_CALLBACK(entered, ENTER)
TRANSITION_CALLBACK(exited, EXIT)
TRANSITION_CALLBACK(blurred, BLUR)
TRANSITION_CALLBACK(focused, FOCUS)

static const weft_type *find_mark(const char *prefix, int state) {
    char name[2 * TEXT_BYTES];
    snprintf(name, sizeof name, "%s%s", prefix, roles[FIRST_STATE + state].name);
    const weft_type *mark = weft_type_find(game.w, name);
    REQUIRE((mark != NULL) == names_restore(state), "%s should exist only for a state that restores", name);
    return mark;
}

void create_states(void) {
    for (int state = 0; state < STATE_COUNT; state++) {
        const weft_state_action *actions = ref.actions[state];
        weft_state_desc desc = {.name = roles[FIRST_STATE + state].name,
                                .on_enter = actions[ENTER],
                                .on_exit = actions[EXIT],
                                .on_blur = actions[BLUR],
                                .on_focus = actions[FOCUS],
                                .entered = entered,
                                .exited = exited,
                                .blurred = blurred,
                                .focused = focused};
        handles[FIRST_STATE + state] = weft_state_create(game.w, &desc);
        REQUIRE(handles[FIRST_STATE + state], "a state was refused");
        game.marks[state][PAUSED] = find_mark("weft.paused_by.", state);
        game.marks[state][DISABLED] = find_mark("weft.disabled_by.", state);
    }
}
