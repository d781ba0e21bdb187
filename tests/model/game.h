/* The Weft side of an episode: the world under test, and what is done to it. */
#ifndef MODEL_GAME_H
#define MODEL_GAME_H

#include "reference.h"
#include "support/heap.h"

typedef struct Ping {
    uint32_t salt;
} Ping;
WEFT_DECLARE(Ping);

/** The design names no code for refusing a value that has `drop` and no `copy`. */
#define CANNOT_DUPLICATE (OUTCOME(WEFT_ERROR_ARGUMENT) | OUTCOME(WEFT_ERROR_STATE))

/** A power of two, so that sums of it are exact. */
#define FRAME_SECONDS 0.015625

enum { KEY_COUNT = 6, RECENT_IDS = 4, MAX_LOOP_DEPTH = 3, BUNDLE_REQUIRES = 2, MAX_CHOSEN_IDS = 4 };
enum { TRACKER_COUNT = 3, NEIGHBOUR_COUNT = 3 };

/** What a world looked like, to be compared with how it looks after it has been brought back. */
typedef struct fingerprint {
    uint64_t hash, row_order;
    uint64_t contents; /**< The reference's own hash, of less than Weft's covers. */
    bool has_transient;
} fingerprint;

/** A query and what its callbacks have counted. */
typedef struct watcher {
    weft_query *query;
    long rows, archetypes;
} watcher;

/** The types of the values that the last spawn of a prefab was given. */
typedef struct given_types {
    int types[MAX_VALUES], count;
} given_types;

typedef struct sort_plan {
    int type, offset;
    bool by_field, descending;
} sort_plan;

/** A tracker, and what its last poll gave. */
typedef struct follower {
    weft_tracker *tracker;
    int type;
    filter filter;
    const weft_change *changes;
    uint32_t count;
    uint64_t digest;
    long tokens, former_tokens; /**< In its copy, and in the `before` values of those changes. */
} follower;

typedef struct game_state {
    weft_world *w;
    test_heap heap;
    bool uses_heap;
    watcher watchers[QUERY_COUNT];
    const weft_type *marks[STATE_COUNT][COMPONENT_COUNT]; /**< By effect, the tags with which a state remembers. */
    weft_bundle *bundles[BUNDLE_COUNT];
    weft_prefab *prefabs[PREFAB_COUNT];
    given_types given[PREFAB_COUNT];
    weft_query *no_entities, *everything;
    sort_plan sorts[QUERY_COUNT];
    weft_ids sorted; /**< What the last sort gave. */
    follower followers[TRACKER_COUNT];
    weft_checkpoint *checkpoints[CHECKPOINT_COUNT];
    weft_bytes save;
    bool save_is_json;
    fingerprint checkpoint_prints[CHECKPOINT_COUNT], save_print;
    weft_lookup lookups[TYPE_COUNT];
    type_set looked_up; /**< The types whose lookups are still good. */
    long fixed_tokens;  /**< Those that defaults and bundles hold. */

    /* Each episode leaves most things out, so that the rest meet often and the fast paths stay open. */
    type_set palette, events;
    uint32_t weights[CALL_KIND_COUNT];
    bool watches_stamp; /**< Which ends an era of stamps, and so could hide a call that fails to. */
    uint64_t stamp, stamped_hash;
    bool has_crowd, has_watchers, callbacks_react, runs_out_of_memory;
    uint32_t via_odds, first_systems;
    phase busiest_phase;

    int reactions_left;                      /**< Calls that callbacks may still make. */
    bool is_wiping;                          /**< A clear or a load is running. */
    bool is_ticking;                         /**< A step or an update is running. */
    weft_entity neighbours[NEIGHBOUR_COUNT]; /**< What systems read and write beside their own rows. */
    weft_entity recent[RECENT_IDS];
    LIST(call) job_calls;
    bool job_calls_may_lapse; /**< They are those of systems, which meet the world as earlier ones leave it. */
    uint64_t call_count, made_count, error_count;
    weft_result first_error, last_error; /**< The first is since the stretch of systems began. */
    bool lacked_memory;                  /**< That error was reported during the current call. */
    bool is_lost;                        /**< Memory ran out midway, so the reference can follow no further. */
} game_state;

extern game_state game;

/* episode.c */

void play_some_calls(weft_entity focus);
void commit_all(void);

/* plan.c */

void choose_plan(bool is_large);
call_kind choose_kind(bool in_callback);

/* choose.c */

int choose_from(type_set set);

/** One of the episode's types that is in `allowed`, or failing that any type in it. */
int choose_type(type_set allowed);

value choose_value(int type, weft_entity focus);

/** Mostly one that takes calls; sometimes a dead, stale or made-up ID. */
weft_entity choose_entity(weft_entity focus);

/** Fills in the arguments of `c->kind`, which often concern `focus`. False if there are none to be had. */
bool choose_arguments(call *c, weft_entity focus);

/* filters.c */

filter choose_filter(void);
weft_entity choose_match(const filter *f); /**< WEFT_NONE if there is none. */
void describe_filter(const filter *f, weft_query_desc *desc);
void list_types(const weft_type **list, type_set set);

/* chosen_ids.c */

/** Chooses the ID of a spawn-at, and points some of its edges at IDs that are yet to be spawned. */
void choose_spawn_at(call *c);
void choose_batch_ids(call *c);

/* buffer_calls.c */

/** The number of the list that Weft has; EMPTY_LIST if `e` lacks the type. */
int64_t read_buffer(const weft_world *w, weft_entity e, int type);
int64_t number_of_items(int type, const void *items, uint32_t count);
uint32_t choose_length(void);

/** Chooses the range of an edit, which has its entity and value. False if none may be made now. */
bool choose_edit(call *c);

/** Sometimes has a CALL_SET of a buffer take some of the elements that it has now. Not for callbacks or jobs. */
void choose_own_elements(call *c);

weft_result set_buffer(weft_world *w, const call *c);
weft_result perform_edit(call *c);

/** Treats a buffer as a single value, or another type as a buffer. */
weft_result misuse_type(const call *c);

void perform_edit_in_job(weft_world *w, call *c);
void write_buffer_row(weft_world *w, weft_entity e, int type, int64_t number);

/* prefab_calls.c */

void create_lookout(void);
bool choose_making(call *c, weft_entity focus);
bool choose_prefab_spawn(call *c, weft_entity focus);

/** Whether the reference could follow this spawn if the targets that it gives had died by its turn. */
bool may_lose_targets(const call *c);

weft_result make_prefab(const call *c);
weft_entity spawn_prefab(weft_world *w, const call *c, const weft_value *values);
void compare_prefabs(void);

/* prefab_scenes.c */

/** Comes before a CALL_PREFAB_FROM_ENTITY, and often gives it a new tree. */
void prepare_tree(call *c);

/** Often leaves the world with one root, so that a save of it makes a prefab, and then gives true. */
bool prepare_save(void);

/** Makes a spawn one or more times, and compares all that it placed. */
void play_prefab_spawns(const call *first);

/* perform.c */

bool is_open(weft_entity e); /**< Alive or despawning, by what Weft says. */
void note_recent(weft_entity e);

/** Makes a call on Weft and then, unless this is a callback, on the reference. */
void make_call(call *c);

/** What comes before and after the call on Weft itself. */
size_t begin_call(call *c);
void end_call(size_t begun, const call *c);

/** Makes a call that is staged in a scope, on a world or a job's view of it. */
void perform_staged(weft_world *w, call *c);

void create_bundles(void);

/** Appends the values that a bundle adds to those it requires. */
void add_bundle_parts(call *c);
extern const int bundle_requires[BUNDLE_COUNT][BUNDLE_REQUIRES];

/* callbacks.c */

typedef struct fill_order {
    int type;
    uint32_t salt;
} fill_order;

/** Does to a row of a span what write_row does in the reference. */
void write_cell(weft_span *span, uint32_t row, int type, int64_t number);

void fill_rows(weft_span *span, void *ctx);
void watch(weft_query_desc *desc, watcher *by);
weft_observer_desc describe_listener(const call *c);
void observe_lives(void);
void create_states(void);

/* loops.c, trees.c and jobs.c */

/** Walks a query and checks its rows, calling `body` between spans unless it is NULL. */
void play_loop(int index, void (*body)(weft_entity focus));
void check_query(int index);

/** The same checks for the loop that Weft makes for a system. */
void begin_system_loop(const system_plan *s);
void visit_system_span(const system_plan *s, weft_span *span);
void end_system_loop(const system_plan *s);

void check_parent_first(int index);
void play_parallel_loop(int index);
void run_job(weft_span *span, void *ctx);
void resolve_provisional(call *c, weft_entity spawned);

/** Where some calls are to be made in a job. */
typedef struct job_scope {
    weft_entity row;
    const filter *loop; /**< NULL in a system. */
    type_set own_flips; /**< The bits that may be flipped in that row. */
    size_t limit;       /**< For the count of `game.job_calls`. */
} job_scope;

call_range plan_job_calls(const job_scope *scope);

/** Stops at a call that no longer fits the world, and ends the range there. */
void perform_job_calls(weft_world *w, weft_entity row, call_range *range);

/* sorting.c and trackers.c. The checks are of the last sort or poll, and not for callbacks. */

void choose_sort(call *c);
weft_result sort_query(const call *c);
void check_sorted(int index);

bool choose_tracker_call(call *c);
weft_result replace_tracker(const call *c);
weft_result poll_tracker(const call *c);
void check_tracker(int index);

/* system_calls.c, conditions.c and inboxes.c */

void choose_workers(weft_world_desc *desc, bool is_twin);
void choose_system_call(call *c);
weft_result add_system(const call *c);
weft_result remove_system(const call *c);
void add_first_systems(void);
void forget_systems(void);

condition choose_condition(void);
weft_condition describe_condition(const system_plan *s);

/** The digest that take_inboxes gives, of what Weft has for the running system. */
uint64_t read_inboxes(const weft_world *w, const system_plan *s);

/* ticks.c, visits.c and work.c */

void play_ticks(const call *c);
void play_in_system(weft_world *w, double dt, void *ctx);
void play_in_span(weft_span *span, double dt, void *ctx);

/** Chooses the neighbours, and the calls that systems will make in jobs. */
void plan_work(void);

void work_alone(weft_world *w, double dt, void *ctx);
void work_on_span(weft_span *span, double dt, void *ctx);

/** A digest of the neighbours. */
uint64_t survey_weft(weft_world *w);
uint64_t survey_reference(void);

/* empty_archetypes.c */

/** Chooses whether the world gets thousands of empty archetypes, and long runs of loops that pass over empty ones.
 *  It is called before the world has observers or queries. */
void plan_empty_archetypes(bool is_twin);

/** Does what is due of that plan. Called before each of the episode's own calls. */
void play_empty_archetypes(void);

/* upkeep.c */

/** Sets the world aside as a search does, and puts it back. Not for systems. */
void set_aside_and_back(void);

/* out_of_memory.c */

/** Sometimes makes the allocator fail during the call that is about to be made. */
void limit_memory(const call *c);

/** Judges a call that ran out of memory and gives true; the reference is then not to follow it. */
bool lift_memory_limit(const call *c);

/** Checks a world that the reference can follow no further. Not for systems. */
void check_remains(void);

/* compare.c */

/** A get through a lookup that is as old as it may be. Not for callbacks or jobs. */
const void *look_up(weft_entity id, int type);

void compare_entity(weft_entity id);
void compare_index(int type);
void compare_worlds(void);
fingerprint take_fingerprint(void);
long rows_watched(int index);

/** The caller frees `items`. */
id_list sources_of(weft_entity target, int type);

#endif
