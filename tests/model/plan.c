/* Turning bytes into an episode's plan: its size, its types, and how often it makes each kind of call. */
#include "game.h"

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
