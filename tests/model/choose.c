/* Turning bytes into an episode's plan and its calls. */
#include "game.h"

enum { MAX_NUMBER = 64, MAX_SALT = 64, MAX_SPAWN_VALUES = 4 };

static const struct {
    uint32_t weight;
    bool in_callbacks;
} kinds[CALL_KIND_COUNT] = {
    [CALL_SPAWN] = {60, true},
    [CALL_SPAWN_AT] = {10, true},
    [CALL_SPAWN_BUNDLE] = {8, true},
    [CALL_CLONE] = {16, true},
    [CALL_SPAWN_PREFAB] = {12, true},
    [CALL_BATCH_SPAWN] = {10, true},
    [CALL_BATCH_SPAWN_AT] = {4, true},
    [CALL_DESPAWN] = {40, true},
    [CALL_SET] = {160, true},
    [CALL_ADD] = {40, true},
    [CALL_REMOVE] = {50, true},
    [CALL_REMOVE_EDGE] = {16, true},
    [CALL_SET_ENABLED] = {50, true},
    [CALL_BATCH_DESPAWN] = {3, true},
    [CALL_BATCH_SET] = {6, true},
    [CALL_BATCH_ADD] = {5, true},
    [CALL_BATCH_FILL] = {4, true},
    [CALL_BATCH_REMOVE] = {6, true},
    [CALL_BATCH_SET_ENABLED] = {5, true},
    [CALL_PUSH] = {40, true},
    [CALL_ERASE] = {16, true},
    [CALL_RESIZE] = {12, true},
    [CALL_WRITE_ITEM] = {16, true},
    [CALL_WRITE] = {20, false},
    [CALL_MISUSE] = {2, true},
    [CALL_SET_ROW] = {8, false},
    [CALL_SET_RESOURCE] = {2, false},
    [CALL_REMOVE_RESOURCE] = {1, false},
    [CALL_OBSERVE] = {24, true},
    [CALL_STOP_OBSERVING] = {8, true},
    [CALL_CLEAR_OBSERVERS] = {2, false},
    [CALL_EMIT] = {20, true},
    [CALL_POST] = {16, true},
    [CALL_SORT] = {8, true},
    [CALL_TRACK] = {2, false},
    [CALL_POLL] = {14, true},
    [CALL_ADD_SYSTEM] = {6, false},
    [CALL_REMOVE_SYSTEM] = {2, false},
    [CALL_PUSH_STATE] = {3, false},
    [CALL_POP_STATE] = {3, false},
    [CALL_DEFER] = {12, false},
    [CALL_COMMIT] = {2, false},
    [CALL_OPEN_LOOP] = {10, false},
    [CALL_PARALLEL_LOOP] = {4, false},
    [CALL_PREFAB_FROM_ENTITY] = {3, false},
    [CALL_PREFAB_FROM_SAVE] = {1, true},
    [CALL_REPLACE_QUERY] = {5, false},
    [CALL_FRAME_END] = {8, false},
    [CALL_STEP] = {4, false},
    [CALL_UPDATE] = {3, false},
    [CALL_RESERVE] = {3, false},
    [CALL_CLEAR] = {1, false},
    [CALL_COMPACT] = {2, false},
    [CALL_CHECKPOINT] = {3, false},
    [CALL_RESTORE] = {2, false},
    [CALL_SAVE] = {1, false},
    [CALL_LOAD] = {1, false},
};

int choose_from(type_set set) {
    for (uint32_t skip = pick(count_types(set)); skip; skip--) set &= set - 1;
    return first_type(set);
}

int choose_type(type_set allowed) { return choose_from(game.palette & allowed ? game.palette & allowed : allowed); }

/* While weft_placeholder comes or goes, whether a callback's call meets a placeholder is Weft's choice. */
static type_set changeable_types(void) {
    return (COMPONENTS | RELATIONSHIPS) & ~(game.callbacks_react ? ONLY(PLACEHOLDER) : 0);
}

static int choose_changed_type(void) { return choose_type(changeable_types()); }

static uint32_t choose_population(void) {
    enum { SMALL = 8, CHUNKS = 3 * WEFT_CHUNK_ROWS, RARE = 16 };
    return SMALL + pick(one_in(RARE) ? CHUNKS : 5 * SMALL);
}

static const weft_state_action actions[] = {WEFT_STATE_DEFAULT, WEFT_STATE_KEEP,    WEFT_STATE_PAUSE,
                                            WEFT_STATE_RESUME,  WEFT_STATE_DISABLE, WEFT_STATE_ENABLE,
                                            WEFT_STATE_DESPAWN, WEFT_STATE_RESTORE};

static void favour_restoring_states(void) {
    static const weft_state_action keeping[] = {WEFT_STATE_PAUSE, WEFT_STATE_DISABLE, WEFT_STATE_RESTORE};
    enum { WEIGHT = 30 };
    game.palette |= ONLY(choose_from(EFFECTS));
    game.palette |= ONLY(FIRST_STATE + pick(STATE_COUNT));
    game.weights[CALL_PUSH_STATE] = game.weights[CALL_POP_STATE] = WEIGHT;
    for (int state = 0; state < STATE_COUNT; state++)
        for (int t = 0; t < TRANSITION_COUNT; t++)
            if (!one_in(4)) ref.actions[state][t] = keeping[pick(COUNT_OF(keeping))];
}

/* Most calls then change a cascading edge, and many wait in one log. */
static void favour_trees(void) {
    static const call_kind favoured[] = {CALL_SPAWN_AT, CALL_DESPAWN, CALL_BATCH_SET, CALL_BATCH_REMOVE, CALL_DEFER};
    enum { WEIGHT = 40 };
    game.palette = ONLY(choose_from(game.palette)) | ONLY(CHILD_OF);
    game.palette |= ONLY(choose_from(CASCADES));
    game.weights[CALL_SET] = kinds[CALL_SET].weight;
    for (size_t i = 0; i < COUNT_OF(favoured); i++) game.weights[favoured[i]] = WEIGHT;
}

/* Queries then often have several sparse terms, and their callbacks hear of most changes. */
static void favour_sparse_types(void) {
    game.palette = ONLY(choose_from(game.palette));
    game.palette |= ONLY(choose_from(ENABLEABLE));
    for (uint32_t i = 2 + pick(3); i; i--) game.palette |= ONLY(choose_from(SPARSE | ONLY(NEEDS_SPARSE)));
    game.has_watchers = !one_in(4);
}

/* Buffers are then edited often, in jobs too, and between checkpoints. */
static void favour_buffers(void) {
    static const call_kind favoured[] = {CALL_PARALLEL_LOOP, CALL_CHECKPOINT, CALL_RESTORE, CALL_COMPACT, CALL_CLONE};
    game.palette = ONLY(choose_from(game.palette));
    for (uint32_t i = 1 + pick(3); i; i--) game.palette |= ONLY(choose_from(BUFFERS));
    if (one_in(2)) game.palette |= ONLY(one_in(2) ? WALKER : SPARSE_WALKER);
    if (one_in(2)) game.palette |= ONLY(CHILD_OF);
    for (int kind = CALL_PUSH; kind <= CALL_WRITE_ITEM; kind++) game.weights[kind] = 2 * kinds[kind].weight;
    for (size_t i = 0; i < COUNT_OF(favoured); i++) game.weights[favoured[i]] += kinds[favoured[i]].weight;
}

/* Prefabs then hold references of every kind, are replaced often, and outlive what they refer to. */
static void favour_prefabs(void) {
    static const call_kind favoured[] = {
        CALL_SPAWN_PREFAB, CALL_PREFAB_FROM_ENTITY, CALL_PREFAB_FROM_SAVE, CALL_DESPAWN,    CALL_BATCH_DESPAWN,
        CALL_DEFER,        CALL_PARALLEL_LOOP,      CALL_COMPACT,          CALL_CHECKPOINT, CALL_RESTORE};
    enum { FACTOR = 4 };
    if (one_in(2)) game.palette = ONLY(choose_from(game.palette));
    game.palette |= ONLY(choose_from(AIMS | ONLY(CARGO)));
    game.palette |= ONLY(one_in(2) ? CHILD_OF : choose_from(RELATIONSHIPS));
    for (size_t i = 0; i < COUNT_OF(favoured); i++) game.weights[favoured[i]] = FACTOR * kinds[favoured[i]].weight;
}

/* The shortcut for repeated spawns is open only where nobody listens, and to values without hooks. */
static void favour_repeated_spawns(void) {
    favour_prefabs();
    ref.hears_spawns = game.has_watchers = false;
    game.palette = ONLY(CHILD_OF) | ONLY(CARGO) | ONLY(choose_from(AIMS));
    for (uint32_t i = 1 + pick(2); i; i--) game.palette |= ONLY(choose_from(WRITABLE));
}

/* Paths are then long, and branch and form cycles. */
static void favour_paths(void) {
    enum { CROWD_ROOM = 200 };
    game.palette = ONLY(choose_from(game.palette));
    game.palette |= ONLY(choose_from(ENABLEABLE | SPARSE));
    for (uint32_t i = 1 + pick(3); i; i--) game.palette |= ONLY(choose_from(RELATIONSHIPS));
    game.weights[CALL_SET] = 3 * kinds[CALL_SET].weight;
    game.weights[CALL_OPEN_LOOP] += kinds[CALL_OPEN_LOOP].weight;
    game.via_odds = 2;
    game.has_crowd = ref.max_entities < CROWD_ROOM && one_in(4);
    if (game.has_crowd) ref.max_entities = CROWD_ROOM;
}

/* Sorts and polls skip what seems unchanged, so a change that they overlook shows best when there are few others. */
static void favour_sorts_and_polls(void) {
    enum { WEIGHT = 150 };
    if (one_in(2)) favour_paths();
    game.weights[CALL_SORT] = game.weights[CALL_POLL] = WEIGHT;
    game.weights[CALL_TRACK] = game.weights[CALL_REPLACE_QUERY] = 2;
}

/* Systems then run often, and on few types, so that they meet. */
static void favour_systems(void) {
    static const call_kind favoured[] = {CALL_ADD_SYSTEM, CALL_REMOVE_SYSTEM, CALL_POST,    CALL_EMIT,        CALL_SAVE,
                                         CALL_LOAD,       CALL_CHECKPOINT,    CALL_RESTORE, CALL_SET_RESOURCE};
    enum { WEIGHT = 30 };
    if (one_in(4)) favour_paths();
    if (one_in(2)) game.palette = ONLY(choose_from(game.palette)) | (game.palette & RELATIONSHIPS);
    game.palette |= ONLY(choose_from(WRITABLE));
    game.palette |= ONLY(choose_from(one_in(2) ? ENABLEABLE : WRITABLE | BUFFERS));
    for (size_t i = 0; i < COUNT_OF(favoured); i++) game.weights[favoured[i]] = 2 * kinds[favoured[i]].weight;
    game.weights[CALL_STEP] = game.weights[CALL_UPDATE] = WEIGHT;
    game.first_systems = 2 * SYSTEM_COUNT;
    ref.hears_spawns |= one_in(2); /* Jobs spawn only where that is heard. */
}

/* Some features show only when several kinds of call and type meet, which chance alone seldom brings about. */
static void choose_theme(void) {
    enum {
        PLACEHOLDERS = 1,
        TREES,
        STATES,
        SPARSE_TYPES,
        BUFFER_TYPES,
        PREFABS,
        REPEATED_SPAWNS,
        PATHS,
        SORTS_AND_POLLS,
        SYSTEMS,
        MORE_SYSTEMS,
        ODDS = 15,
        FACTOR = 8
    };
    switch (pick(ODDS)) {
    case PLACEHOLDERS:
        game.palette |= ONLY(choose_from(RELATIONSHIPS));
        game.palette |= ONLY(choose_from(CASCADES));
        game.weights[CALL_SPAWN_AT] = FACTOR * kinds[CALL_SPAWN_AT].weight;
        break;
    case TREES: favour_trees(); break;
    case STATES: favour_restoring_states(); break;
    case SPARSE_TYPES: favour_sparse_types(); break;
    case BUFFER_TYPES: favour_buffers(); break;
    case PREFABS: favour_prefabs(); break;
    case REPEATED_SPAWNS: favour_repeated_spawns(); break;
    case PATHS: favour_paths(); break;
    case SORTS_AND_POLLS: favour_sorts_and_polls(); break;
    case SYSTEMS:
    case MORE_SYSTEMS: favour_systems(); break;
    default: break;
    }
}

void choose_plan(bool is_large) {
    ref.max_entities = is_large ? MAX_POPULATION : choose_population();
    ref.hears_spawns = one_in(2);
    ref.hears_despawns = one_in(2);
    game.has_watchers = one_in(2);
    game.callbacks_react = !one_in(3);
    type_set components = one_in(2) ? COMPONENTS : COMPONENTS & ~SPARSE & ~ONLY(NEEDS_SPARSE);
    for (uint32_t i = 2 + pick(6); i; i--) game.palette |= ONLY(choose_from(one_in(4) ? ENABLEABLE : components));
    for (uint32_t i = pick(4); i; i--) game.palette |= ONLY(one_in(4) ? CHILD_OF : choose_from(RELATIONSHIPS));
    for (int kind = 0; kind < CALL_KIND_COUNT; kind++) {
        static const uint32_t factors[] = {1, 1, 1, 0, 0, 3};
        game.weights[kind] = kinds[kind].weight * factors[pick(COUNT_OF(factors))];
    }
    game.weights[CALL_SPAWN] += kinds[CALL_SPAWN].weight / 2;
    for (int state = 0; state < STATE_COUNT; state++)
        for (int t = 0; t < TRANSITION_COUNT; t++) ref.actions[state][t] = actions[pick(COUNT_OF(actions))];
    for (uint32_t i = 1 + pick(4); i; i--) game.events |= ONLY(choose_from(EVENTS));
    game.busiest_phase = one_in(3) ? UPDATE : FIXED_UPDATE;
    game.via_odds = 5;
    choose_theme();
    if (!game.weights[CALL_ADD_SYSTEM]) game.weights[CALL_REMOVE_SYSTEM] = game.weights[CALL_POST] = 0;
    ref.unsettled = game.callbacks_react && one_in(2) ? BUFFERS : 0;
    for (int kind = CALL_PUSH; kind <= CALL_WRITE_ITEM && !(game.palette & BUFFERS); kind++) game.weights[kind] = 0;
}

call_kind choose_kind(bool in_callback) {
    enum { CALLS_IN_A_DEFER = 12 };
    if (!in_callback && ref.defers && one_in(CALLS_IN_A_DEFER)) return CALL_COMMIT;
    uint32_t total = 0;
    for (int kind = 0; kind < CALL_KIND_COUNT; kind++) total += game.weights[kind];
    int kind = 0;
    for (uint32_t left = pick(total); left >= game.weights[kind]; kind++) left -= game.weights[kind];
    return in_callback && !kinds[kind].in_callbacks ? CALL_DESPAWN : (call_kind)kind;
}

weft_entity choose_entity(weft_entity focus) {
    enum { TRIES = 4, RARE = 32 };
    uint32_t way = pick(RARE);
    if (focus && way < RARE / 3) return focus;
    if (way >= RARE - 2 * RECENT_IDS && game.recent[way % RECENT_IDS]) return game.recent[way % RECENT_IDS];
    const entity *e = &now.slots[pick(now.slot_count + 1) % COUNT_OF(now.slots)];
    for (int i = 0; i < TRIES && e->life == FREE && now.used; i++) e = &now.slots[pick(now.slot_count)];
    if (way == RARE / 2 && e->id > WEFT_MAX_SLOTS) return e->id - WEFT_MAX_SLOTS;
    return e->id ? e->id : WEFT_MAX_SLOTS - 1;
}

static int64_t choose_number(int type) {
    switch (roles[type].shape) {
    case SHAPE_NONE: return 0;
    case SHAPE_ENTITY: return (int64_t)choose_entity(WEFT_NONE);
    case SHAPE_TEXT: return pick(type == KEY ? KEY_COUNT : MAX_NUMBER);
    default: return 1 + pick(MAX_NUMBER);
    }
}

value choose_value(int type, weft_entity focus) {
    value v = {.type = type, .given = is_relationship(type) || (roles[type].shape != SHAPE_NONE && !one_in(6))};
    if (v.given) v.number = choose_number(type);
    if (is_relationship(type)) v.target = choose_entity(focus);
    if (is_buffer(type)) v.length = 1;
    if (type == CARGO && v.given) v.aim = choose_entity(focus);
    return v;
}

static void give(call *c, value v) { c->values[c->value_count++] = v; }
static void name_type(call *c, int type) { give(c, (value){.type = type}); }

static void choose_spawn_values(call *c, weft_entity focus) {
    for (uint32_t i = pick(MAX_SPAWN_VALUES + 1); i; i--) give(c, choose_value(choose_from(game.palette), focus));
}

static void choose_batch_spawn(call *c) {
    type_set types = 0;
    for (uint32_t i = pick(MAX_SPAWN_VALUES); i; i--) types |= ONLY(choose_from(game.palette));
    EACH_TYPE(type, types) name_type(c, type);
    type_set fillable = types & (WRITABLE | BUFFERS);
    if (fillable && one_in(2)) c->filled = ONLY(choose_from(fillable));
    c->count = 1 + pick(one_in(2) ? ref.max_entities - ref.max_entities / 4 : MAX_CHOSEN_IDS);
    if (c->kind == CALL_BATCH_SPAWN_AT) choose_batch_ids(c);
}

/* Mostly in an archetype that holds rows, whose columns then move while none of its rows changes. */
static void choose_reserve(call *c, weft_entity focus) {
    const entity *like = find_alive(choose_entity(focus));
    c->count = pick(ref.max_entities - now.used + 2);
    EACH_TYPE(type, like ? like->has & COMPONENTS : ONLY(choose_type(COMPONENTS))) {
        if (c->value_count < MAX_VALUES) name_type(c, type);
    }
}

static bool choose_edge(call *c, bool writable) {
    const entity *e = find_alive(c->subject);
    if (!e || !e->edges.count) return false;
    const edge *chosen = &e->edges.items[pick((uint32_t)e->edges.count)];
    give(c, (value){.type = chosen->type, .given = writable, .number = choose_number(PLAIN), .target = chosen->target});
    return chosen->target && (!writable || (roles[chosen->type].shape == SHAPE_NUMBER && !roles[chosen->type].sparse));
}

static bool choose_write(call *c) {
    if (c->kind == CALL_WRITE && one_in(3)) return choose_edge(c, true);
    int type =
        choose_type(c->kind == CALL_WRITE ? WRITABLE : COMPONENTS & ~SPARSE & ~BUFFERS & ~ONLY(KEY) & ~ONLY(CHECKED));
    give(c, (value){.type = type, .given = true, .number = choose_number(type)});
    return c->kind == CALL_WRITE || (find_alive(c->subject) && roles[type].shape != SHAPE_NONE);
}

/* Which rows a batch on a `changed` query takes depends on whole archetypes, which the reference does not have. */
static bool choose_query(call *c) {
    c->index = (int)pick(QUERY_COUNT);
    c->filter = ref.queries[c->index];
    return !c->filter.changed && game.watchers[c->index].query;
}

/* Observers end somewhere inside a despawn, so those of an entity that is despawning are left alone. */
static bool choose_address(call *c, weft_entity focus) {
    c->index = (int)pick(LISTENERS);
    c->subject = c->kind != CALL_CLEAR_OBSERVERS && one_in(3) ? WEFT_WORLD : choose_entity(focus);
    c->of_despawn = c->subject && !trace.depth && one_in(3);
    if (!c->subject) return true;
    return (weft_is_alive(game.w, c->subject) || (!trace.depth && find(c->subject))) &&
           !weft_is_despawning(game.w, c->subject);
}

/* An event at an entity's address must reach no inbox. */
static bool choose_post(call *c, weft_entity focus) {
    int type = choose_from(game.events & POSTED ? game.events & POSTED : POSTED);
    give(c, (value){.type = type, .given = roles[type].shape != SHAPE_NONE, .number = choose_number(type)});
    if (one_in(8)) c->subject = choose_entity(focus);
    return !c->subject || weft_is_alive(game.w, c->subject);
}

static bool choose_for_entity(call *c, weft_entity focus) {
    c->subject = choose_entity(focus);
    switch (c->kind) {
    case CALL_CLONE: c->on = c->on && !trace.depth; return true;
    case CALL_DESPAWN: c->on = c->on && c->salt % 4; return true;
    case CALL_SET:
        give(c, choose_value(choose_changed_type(), focus));
        if (is_buffer(c->values[0].type)) c->values[0].length = choose_length();
        return true;
    case CALL_PUSH:
    case CALL_ERASE:
    case CALL_RESIZE:
    case CALL_WRITE_ITEM: give(c, choose_value(choose_type(BUFFERS), focus)); return choose_edit(c);
    case CALL_MISUSE:
        name_type(c, choose_from(game.palette));
        return is_open(c->subject) && !weft_is_despawning(game.w, c->subject);
    case CALL_ADD:
    case CALL_REMOVE: name_type(c, choose_changed_type()); return true;
    case CALL_REMOVE_EDGE: return choose_edge(c, false);
    case CALL_SET_ENABLED:
        /* Mid-batch, whether a callback's flip reaches another row before the batch does is Weft's choice. */
        if (trace.depth) c->subject = focus;
        name_type(c, choose_type(ENABLEABLE));
        return true;
    case CALL_WRITE:
    case CALL_SET_ROW: return choose_write(c);
    default: return true;
    }
}

/* Mid-batch, whether a callback's edit reaches another row before the batch writes it is Weft's choice. */
static bool choose_for_query(call *c, weft_entity focus) {
    switch (c->kind) {
    case CALL_BATCH_SET: give(c, choose_value(choose_type(changeable_types() & ~ref.unsettled), focus)); break;
    case CALL_BATCH_ADD:
    case CALL_BATCH_REMOVE: name_type(c, choose_changed_type()); break;
    case CALL_BATCH_SET_ENABLED: name_type(c, choose_type(ENABLEABLE)); break;
    case CALL_BATCH_FILL:
        name_type(c, choose_type((WRITABLE | BUFFERS) & ~ref.unsettled));
        c->filled = ONLY(c->values[0].type);
        break;
    default: break;
    }
    return choose_query(c);
}

bool choose_arguments(call *c, weft_entity focus) {
    uint32_t bits = pick(MAX_SALT);
    c->on = bits % 2;
    c->salt = bits / 2;
    if (is_query_batch_kind(c->kind) || c->kind == CALL_PARALLEL_LOOP) return choose_for_query(c, focus);
    switch (c->kind) {
    case CALL_SPAWN_AT:
        choose_spawn_values(c, focus);
        choose_spawn_at(c);
        return true;
    case CALL_SPAWN: choose_spawn_values(c, focus); return true;
    case CALL_SPAWN_PREFAB: return choose_prefab_spawn(c, focus);
    case CALL_PREFAB_FROM_ENTITY:
    case CALL_PREFAB_FROM_SAVE: return choose_making(c, focus);
    case CALL_SPAWN_BUNDLE:
        c->index = (int)pick(BUNDLE_COUNT);
        for (int i = 0; i < BUNDLE_REQUIRES; i++) give(c, choose_value(bundle_requires[c->index][i], focus));
        add_bundle_parts(c);
        return true;
    case CALL_BATCH_SPAWN:
    case CALL_BATCH_SPAWN_AT: choose_batch_spawn(c); return true;
    case CALL_SET_RESOURCE: give(c, choose_value(TREASURE, focus)); return true;
    case CALL_OBSERVE:
    case CALL_STOP_OBSERVING:
    case CALL_CLEAR_OBSERVERS:
    case CALL_EMIT: return choose_address(c, focus);
    case CALL_POST: return choose_post(c, focus);
    case CALL_SORT: choose_sort(c); return game.watchers[c->index].query;
    case CALL_TRACK:
    case CALL_POLL: return choose_tracker_call(c);
    case CALL_ADD_SYSTEM:
    case CALL_REMOVE_SYSTEM: choose_system_call(c); return true;
    case CALL_PUSH_STATE: c->index = (int)pick(STATE_COUNT); return true;
    case CALL_REPLACE_QUERY: c->filter = choose_filter(); /* fall through */
    case CALL_OPEN_LOOP: c->index = (int)pick(QUERY_COUNT); return true;
    case CALL_RESERVE: choose_reserve(c, focus); return true;
    case CALL_CHECKPOINT:
    case CALL_RESTORE: c->index = (int)pick(CHECKPOINT_COUNT); return true;
    case CALL_LOAD: return saved.taken;
    case CALL_STEP:
    case CALL_UPDATE: return !is_staging() && !game.is_ticking;
    case CALL_FRAME_END: return !is_staging();
    default: return c->kind > CALL_SET_ROW || choose_for_entity(c, focus);
    }
}
