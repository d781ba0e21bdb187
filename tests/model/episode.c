/* An episode: one world, from its creation to its end. */
#include "game.h"
#include "model.h"

enum { REACTIONS_A_CALL = 16 };

game_state game;

static uint32_t calls_to_a_comparison;

static void count_error(const weft_error *error, void *ctx) {
    (void)ctx;
    if (trace.verbose) printf("%*s  (%s)\n", 4 * trace.depth, "", error->message);
    game.error_count++;
    game.last_error = error->code;
    if (!game.first_error) game.first_error = error->code;
    game.lacked_memory |= error->code == WEFT_ERROR_MEMORY;
}

static void require_fingerprint(fingerprint wanted, const char *after) {
    fingerprint actual = take_fingerprint();
    REQUIRE(actual.row_order == wanted.row_order, "the rows are in another order after %s", after);
    REQUIRE(actual.hash == wanted.hash, "the hash differs after %s", after);
}

static void check_trees(void) {
    for (int i = 0; i < QUERY_COUNT; i++) check_parent_first(i);
}

static void play_upkeep(call *c) {
    bool moves_columns = c->kind == CALL_COMPACT || c->kind == CALL_RESERVE;
    bool keeps_world = c->kind != CALL_CLEAR && c->kind != CALL_RESTORE && c->kind != CALL_LOAD;
    fingerprint before = take_fingerprint();
    if (c->kind == CALL_CHECKPOINT && !game.is_ticking && one_in(4)) {
        set_aside_and_back();
        require_fingerprint(before, "being set aside");
    }
    if (moves_columns) check_trees();
    if (c->kind == CALL_CHECKPOINT || c->kind == CALL_SAVE) compare_worlds();
    make_call(c);
    if (game.is_lost) return;
    if (keeps_world) require_fingerprint(before, call_name(c->kind));
    if (moves_columns) check_trees();
    if (c->result) return;
    if (c->kind == CALL_CHECKPOINT) game.checkpoint_prints[c->index] = before;
    if (c->kind == CALL_SAVE) game.save_print = before;
    if (c->kind == CALL_LOAD && !game.save_print.has_transient) require_fingerprint(game.save_print, "a load");
    if (c->kind != CALL_RESTORE) return;
    fingerprint kept = game.checkpoint_prints[c->index];
    require_fingerprint(kept, "a restore");
    REQUIRE(before.hash != kept.hash || before.contents == kept.contents, "two different worlds hash alike");
    for (int i = 0; i < QUERY_COUNT; i++) game.watchers[i].rows = rows_watched(i); /* A restore is silent. */
}

void commit_all(void) {
    while (ref.defers && !game.is_lost) make_call(&(call){.kind = CALL_COMMIT});
}

/* The reference reads the IDs of cloned children from Weft afterwards, so nothing may come after such a clone. */
static void play_deep_clone(call *c) {
    if (ref.loops) return;
    game.reactions_left = 0;
    make_call(c);
    commit_all();
}

static void play_call(weft_entity focus);

void play_some_calls(weft_entity focus) {
    while (one_in(2)) play_call(focus);
}

/* A checkpoint copies only what has changed, so a change that it overlooks shows best when there are few others. */
static void play_short_rollback(int index) {
    enum { MOST_CALLS = 4 };
    weft_entity focus = WEFT_NONE;
    uint64_t made_before = game.made_count;
    for (uint32_t calls = 1 + pick(MOST_CALLS); calls && !game.is_lost; calls--) {
        play_call(focus);
        if (game.made_count > made_before) focus = game.recent[game.made_count % RECENT_IDS];
    }
    commit_all();
    call last = {.kind = one_in(4) ? CALL_CHECKPOINT : CALL_RESTORE, .index = index};
    last.on = one_in(2);
    if (!game.is_lost) play_upkeep(&last);
}

/* An entity that comes and goes leaves no row behind. Its second life takes the shortcuts that its first prepared. */
static void play_brief_lives(int index) {
    call spawn = {.kind = CALL_SPAWN};
    choose_arguments(&spawn, WEFT_NONE);
    for (int lives = 0; lives < 2 && !game.is_lost; lives++) {
        call c = spawn;
        make_call(&c);
        if (!game.is_lost) make_call(&(call){.kind = CALL_DESPAWN, .subject = c.made});
        if (!game.is_lost) play_upkeep(&(call){.kind = CALL_RESTORE, .index = index});
    }
}

static void play_call(weft_entity focus) {
    play_empty_archetypes();
    call c = {.kind = choose_kind(false)};
    if (c.kind == CALL_PREFAB_FROM_SAVE && !ref.is_stepping && prepare_save())
        play_upkeep(&(call){.kind = CALL_SAVE, .salt = pick(3)});
    if (game.is_lost || !choose_arguments(&c, focus)) return;
    if (c.kind == CALL_PREFAB_FROM_ENTITY) prepare_tree(&c);
    if (game.is_lost) return;
    if (c.kind == CALL_SET) choose_own_elements(&c);
    game.reactions_left = game.callbacks_react ? REACTIONS_A_CALL : 0;
    if (c.kind == CALL_OPEN_LOOP) {
        if (ref.loops < MAX_LOOP_DEPTH) play_loop(c.index, play_some_calls);
    } else if (c.kind == CALL_PARALLEL_LOOP) {
        game.reactions_left = 0;
        if (!is_staging()) play_parallel_loop(c.index);
    } else if (c.kind == CALL_CLONE && c.on) {
        play_deep_clone(&c);
    } else if (c.kind == CALL_SPAWN_PREFAB) {
        play_prefab_spawns(&c);
    } else if (c.kind == CALL_STEP || c.kind == CALL_UPDATE) {
        play_ticks(&c);
    } else if (c.kind >= CALL_RESERVE && !is_staging() && !ref.is_stepping) {
        play_upkeep(&c);
        bool equals_checkpoint = !c.result && (c.kind == CALL_CHECKPOINT || c.kind == CALL_RESTORE);
        while (equals_checkpoint && !game.is_lost && !one_in(3) && choices_remain())
            (one_in(4) ? play_brief_lives : play_short_rollback)(c.index);
    } else {
        make_call(&c);
    }
    if (c.kind == CALL_SORT && !c.result) check_sorted(c.index);
    if (c.kind == CALL_POLL && !c.result) check_tracker(c.index);
    if (game.watches_stamp && !game.is_lost && !is_staging() && !ref.is_stepping) take_fingerprint();
    if (!game.is_lost && (c.subject || c.made)) compare_entity(c.made ? c.made : c.subject);
}

static void check_everything(void) {
    if (game.is_lost) return;
    compare_worlds();
    for (int i = 0; i < QUERY_COUNT; i++) check_query(i);
    check_trees();
}

/* With these, an automatic collection of strings takes several turns, and calls come in the middle of it. */
static void hold_many_strings(void) {
    enum { COUNT = 8192 };
    static char texts[COUNT][TEXT_BYTES];
    static const char *strings[COUNT];
    static weft_type library = {.name = "Library", .size = sizeof strings, .align = alignof(char *)};
    for (int i = 0; i < COUNT; i++) {
        if (!strings[i]) spell(-1 - i, texts[i]);
        strings[i] = texts[i];
    }
    weft_type_desc desc = {.type = &library, .kind = WEFT_KIND_RESOURCE, .transient = true};
    desc.fields[0] = (weft_field){"strings", "string[8192]", .size = sizeof strings};
    REQUIRE_OK(weft_register_raw(game.w, &desc));
    REQUIRE_OK(weft_resource_set_raw(game.w, &library, strings));
}

/* A twin differs in all that must not matter. */
static void open_world(bool is_large, bool is_twin) {
    enum { RARE = 16 };
    choose_plan(is_large);
    /* A comparison costs as much as the world is large, but one episode in a few can afford many. */
    calls_to_a_comparison = (one_in(RARE) ? 1 : RARE) * (1 + ref.max_entities / 8);
    game.watches_stamp = !is_large && one_in(RARE);
    game.uses_heap = game.runs_out_of_memory || one_in(2) != is_twin;
    weft_world_desc desc = {
        .timestep = FRAME_SECONDS, .max_entities = ref.max_entities, .on_error = {count_error, NULL}};
    desc.auto_compact = one_in(2) != is_twin;
    if (game.uses_heap) desc.allocator = heap_allocator(&game.heap);
    choose_workers(&desc, is_twin);
    game.w = weft_world_create(&desc);
    REQUIRE(game.w, "the world was refused");
    cast_register(game.w, (int)pick(TYPE_COUNT) + (is_twin ? TYPE_COUNT / 2 : 0));
    REQUIRE_OK(weft_register_component(game.w, Ping, .fields = {WEFT_FIELD(Ping, salt, "uint32_t")}));
    game.everything = weft_query_create(game.w, &(weft_query_desc){.with_disabled = true});
    create_states();
    create_bundles();
    create_lookout();
    plan_empty_archetypes(is_twin);
    observe_lives();
    if (one_in(RARE)) hold_many_strings();
    for (int i = 0; i < CHECKPOINT_COUNT; i++) game.checkpoints[i] = weft_checkpoint_create(game.w);
    game.fixed_tokens = live_tokens();
    for (int i = 0; i < QUERY_COUNT; i++)
        make_call(&(call){.kind = CALL_REPLACE_QUERY, .index = i, .filter = choose_filter()});
    add_first_systems();
}

/* Random calls alone would seldom fill one archetype with more rows than a span's mask covers. */
static void spawn_multitude(void) {
    enum { MOST_FLIPS = 16 };
    game.palette |= ONLY(LAMP) | ONLY(SPARSE_TAG);
    filter lit = {.include = ONLY(LAMP), .masked = true, .serial = new_query_serial()};
    make_call(&(call){.kind = CALL_REPLACE_QUERY, .filter = lit});
    filter rare = {.include = ONLY(SPARSE_TAG), .masked = one_in(2), .serial = new_query_serial()};
    make_call(&(call){.kind = CALL_REPLACE_QUERY, .index = 1, .filter = rare});
    make_call(&(call){.kind = CALL_BATCH_SPAWN,
                      .values = {{.type = LAMP}},
                      .value_count = 1,
                      .count = ref.max_entities - ref.max_entities / 8});
    for (uint32_t flips = pick(MOST_FLIPS); flips && !game.is_lost; flips--)
        make_call(&(call){.kind = CALL_SET_ENABLED,
                          .subject = 1 + pick(ref.max_entities),
                          .values = {{.type = LAMP}},
                          .value_count = 1});
    for (uint32_t adds = pick(MOST_FLIPS); adds && !game.is_lost; adds--)
        make_call(&(call){.kind = CALL_ADD,
                          .subject = 1 + pick(ref.max_entities),
                          .values = {{.type = SPARSE_TAG}},
                          .value_count = 1});
    check_everything();
}

/* Weft answers via terms 64 rows at a time, and mends the answers of a few sources among many. */
static void spawn_crowd(void) {
    enum { TARGETS = 12 };
    int relationship = choose_type(RELATIONSHIPS);
    for (int i = 0; i < TARGETS && !game.is_lost; i++) {
        call c = {.kind = CALL_SPAWN};
        choose_arguments(&c, WEFT_NONE);
        make_call(&c);
    }
    uint32_t slot_count = now.slot_count, salt = pick(UINT8_MAX);
    for (uint32_t i = ref.max_entities - ref.max_entities / 4; slot_count && i && !game.is_lost; i--) {
        value link = {
            .type = relationship, .given = true, .number = 1, .target = now.slots[scramble(salt + i) % slot_count].id};
        if (roles[relationship].shape == SHAPE_NONE) link.number = 0;
        if (find_alive(link.target)) make_call(&(call){.kind = CALL_SPAWN, .values = {link}, .value_count = 1});
    }
}

static void close_world(void) {
    if (game.save.data) weft_bytes_free(game.w, &game.save);
    weft_world_destroy(game.w);
    REQUIRE(!trace.steps.count, "destroying the world ran a callback");
    REQUIRE(!live_tokens(), "%ld values were never dropped", live_tokens());
    REQUIRE(!game.heap.blocks && !game.heap.misuses, "%zu blocks were never freed", game.heap.blocks);
    free(game.job_calls.items);
    forget_systems();
}

typedef enum twist { TWIST_TWIN = 1, TWIST_OUT_OF_MEMORY, TWIST_STAGED_END, TWIST_ODDS = 6 } twist;

static twist play_episode(const uint8_t *bytes, size_t size, bool is_twin) {
    enum { CALLS_TO_A_COMPACTION = 7, LARGE_ODDS = 64 };
    choices_start(bytes, size);
    uint32_t first_choice = pick(LARGE_ODDS);
    bool is_large = first_choice == LARGE_ODDS - 1;
    twist chosen = (twist)(is_large ? pick(TWIST_ODDS) : first_choice % TWIST_ODDS);
    game = (game_state){.runs_out_of_memory = chosen == TWIST_OUT_OF_MEMORY};
    trace.ids.count = trace.parts.count = trace.families.count = trace.digest = 0;
    reference_reset();
    open_world(is_large, is_twin);
    if (is_large) spawn_multitude();
    if (game.has_crowd) spawn_crowd();
    for (uint32_t played = 1; choices_remain(); played++) {
        if (is_twin && played % CALLS_TO_A_COMPACTION == 0 && !is_staging()) {
            REQUIRE_OK(weft_compact(game.w, NULL, NULL));
            game.looked_up = 0;
        }
        play_call(WEFT_NONE);
        if (played % calls_to_a_comparison == 0) check_everything();
    }
    if (chosen != TWIST_STAGED_END) commit_all();
    check_everything();
    if (chosen == TWIST_TWIN) trace_digest(take_fingerprint().hash);
    close_world();
    return chosen;
}

uint64_t model_play(const uint8_t *bytes, size_t size, bool verbose) {
    trace.verbose = verbose;
    if (play_episode(bytes, size, false) != TWIST_TWIN) return game.call_count;
    uint64_t digest = trace.digest;
    if (verbose) puts("the same in a twin world:");
    play_episode(bytes, size, true);
    REQUIRE(trace.digest == digest, "a twin world gave other IDs, another order or another hash");
    return game.call_count;
}

size_t model_generate(uint64_t seed, uint8_t *bytes) {
    enum { SIZE_CLASSES = 7, BYTES_IN_A_WORD = 8 };
    uint64_t state = scramble(seed);
    size_t size = (size_t)MODEL_MAX_BYTES >> state % SIZE_CLASSES;
    for (size_t i = 0; i < size; i++) {
        if (i % BYTES_IN_A_WORD == 0) state = scramble(state);
        bytes[i] = (uint8_t)(state >> i % BYTES_IN_A_WORD * 8);
    }
    bytes[0] = (uint8_t)seed; /* The first choice is the kind of episode, and any run of seeds should have each. */
    return size;
}
