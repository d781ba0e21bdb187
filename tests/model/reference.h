/* The reference world: an array of entities, with no archetypes, indexes or caches. */
#ifndef MODEL_REFERENCE_H
#define MODEL_REFERENCE_H

#include "systems.h"

enum { MAX_POPULATION = 6000, STAMP_BUCKETS = 64, GROUP_COUNT = 4 };

typedef struct id_list {
    weft_entity *items;
    size_t count, capacity;
} id_list;

typedef struct edge {
    int type;
    weft_entity target;
    int64_t number;
    uint64_t linked; /**< When. Edges that one call linked tie, until their order has been seen. */
} edge;

typedef struct listener {
    int index;
    bool of_despawn, once;
    uint64_t added;
} listener;

/** The observers at one address. */
typedef struct audience {
    listener listeners[2 * LISTENERS];
    int count;
} audience;

typedef enum life { FREE, RESERVED, ALIVE } life;

typedef struct entity {
    weft_entity id; /**< In a free slot, the last that it held. */
    life life;
    bool despawning, doomed;
    bool stands_in; /**< It was reserved to be a placeholder. */
    bool filling;   /**< It is a placeholder whose spawn-at has been made. */
    bool placing;   /**< Its spawn can no longer be called off. */
    type_set has, on;
    type_set held[STATE_COUNT]; /**< The EFFECTS that each state would undo. */
    int64_t numbers[COMPONENT_COUNT];
    LIST(edge) edges;
    audience audience;
    uint64_t freed_in;                 /**< The `round` in which it ended. */
    uint64_t moved, flipped;           /**< Times, like `written`. */
    uint64_t written[COMPONENT_COUNT]; /**< When the value last changed for certain. */
} entity;

/** What a checkpoint or a save holds. */
typedef struct contents {
    entity slots[MAX_POPULATION + 1];
    uint32_t slot_count; /**< No slot from here up has been used. */
    uint32_t used;       /**< Slots that are not free. */
    int states[STATE_COUNT], state_depth;
    int64_t treasure; /**< 0: not set. */
    uint64_t step, frame, frames_begun;
    system_state systems[PACE_COUNT][SYSTEM_COUNT]; /**< By name. */
} contents;

typedef struct snapshot {
    bool taken;
    contents contents;
} snapshot;

typedef struct prefab {
    entity *parts; /**< The root, and then depth first. */
    uint32_t count;
} prefab;

typedef struct query_history {
    uint64_t ran; /**< When a loop over it last ran to its end, or 0. */
    int loops;
    type_set *bits; /**< By slot, the types that were on when the first of those loops began. */
} query_history;

typedef struct listed_system {
    const system_plan *plan;
    uint64_t added; /**< When its name was taken. */
    inbox restores; /**< No restore or load takes these events back. */
} listed_system;

typedef struct reference {
    uint32_t max_entities;
    bool hears_spawns, hears_despawns;
    type_set unsettled; /**< The types that callbacks edit, so that the next one may read another value. */
    weft_state_action actions[STATE_COUNT][TRANSITION_COUNT];

    filter queries[QUERY_COUNT];
    audience audience; /**< At the world's address. */

    const prefab *prefabs[PREFAB_COUNT];          /**< By name. */
    int prefab_order[PREFAB_COUNT], prefab_count; /**< The names, as they were first taken. */

    listed_system systems[SYSTEM_COUNT]; /**< By name. */
    bool takes_step, is_stepping;
    uint64_t inboxes_being_read; /**< A digest of the events of the system that is running. */
    long tokens_being_read;

    int defers, loops, holds; /**< Open scopes: the host's two kinds, and Weft's own. */
    int callbacks;            /**< Those that are running. */
    LIST(call) log;
    size_t turns_begun; /**< The rest of the log is still to come. */

    uint64_t time;  /**< Grows with every change. */
    uint64_t round; /**< Grows whenever all is quiet. */
    uint32_t freed_this_round;

    /* Weft stamps whole columns, so a change may show on any entity that has the same types. */
    uint64_t column_touched[STAMP_BUCKETS][COMPONENT_COUNT], rows_touched[STAMP_BUCKETS], all_touched;
    /* A change to a sparse type shows everywhere. These are when one may last have been stamped, and when one must. */
    uint64_t sparse_touched[COMPONENT_COUNT], sparse_changed[COMPONENT_COUNT];
    uint64_t frame_ended;
    LIST(query_history) histories; /**< By serial. */
} reference;

extern reference ref;
extern contents now;
extern snapshot checkpoints[CHECKPOINT_COUNT], saved;

#define EACH_ALIVE(e)                                                \
    for (entity *e = now.slots; e < now.slots + now.slot_count; e++) \
        if (e->life == ALIVE)

static inline bool is_staging(void) { return ref.defers || ref.loops || ref.holds || ref.callbacks; }

static inline query_history *history_of(uint32_t serial) { return &ref.histories.items[serial]; }
static inline uint32_t new_query_serial(void) { return (uint32_t)APPEND(ref.histories, (query_history){0}); }

static inline type_set types_on(const entity *e) { return e->has & (e->on | ~ENABLEABLE); }

/* reference.c: entities and what can happen to them. */

void reference_reset(void);
entity *find(weft_entity id); /**< Reserved or alive; otherwise NULL. */
entity *find_alive(weft_entity id);
entity *find_key(int64_t number);
edge *find_edge(const entity *e, int type, weft_entity target);
const edge *next_edge(const entity *e, int type, weft_entity after);
edge first_value(const entity *e, int type); /**< What a get gives, where a component has no target. */
bool is_under(weft_entity id, int type, weft_entity ancestor); /**< Or is `ancestor` itself. */
bool matches(const filter *f, const entity *e);
bool matches_structure(const filter *f, const entity *e);
bool matches_archetype(const filter *f, const entity *e); /**< Whatever sparse types and edges `e` has. */
int64_t group_of(type_set has);
int rank_of_group(int64_t group); /**< Its place among all that there can be. */
uint64_t digest_of(const entity *e);
long tokens_of(const entity *entities, uint32_t entity_count);
long tokens_in(const contents *c);
int64_t stored_number(const value *v);

entity *reserve(weft_entity id);        /**< An ID that Weft gave out, which has to be new. */
entity *reserve_chosen(weft_entity id); /**< Any ID whose slot is free. */
void strip(entity *e);                  /**< Of its components and edges. */
void release(entity *e);
void add_component(entity *e, int type);
void put_value(entity *e, const value *v, uint64_t linked);
void remove_type(entity *e, int type);
void remove_edge(entity *e, int type, weft_entity target);
void flip(entity *e, int type, bool on);
void write_number(entity *e, int type, int64_t number);
void copy_contents(contents *to, const contents *from);

/** An entity as it was before a change, from which the change's callbacks follow. */
typedef struct change {
    entity *entity;
    uint32_t watchers;
    type_set had;
    uint64_t digest;
    bool was_alive;
} change;

change begin_change(entity *e);
void end_change(const change *c, bool values_are_settled);
void expect_removal(entity *e); /**< From every query that watches it. */

void touch_column(type_set has, int type);
bool must_show_change(const entity *e, int type, uint64_t since);
bool may_show_change(const entity *e, int type, uint64_t since);

/** Whether a loop must, or may, visit `e` as far as `changed` goes. Its query last ran at `ran`, or never with 0. */
bool must_count_as_changed(const filter *f, uint64_t ran, const entity *e);
bool may_count_as_changed(const filter *f, uint64_t ran, const entity *e);

/* via.c */

/** While a loop over a query is open, its via terms go by the enable bits that there were when that began. */
void hold_answers(uint32_t serial);
void release_answers(uint32_t serial);

weft_entity reached_by(const filter *f, int term, const entity *from);
bool matches_vias(const filter *f, const entity *e);

/* notices.c: the callbacks that are due, and reading the trace. */

size_t due_mark(void);
void expect(notice n);

/** Reads callbacks from the trace until all that fell due since `mark` have come. */
void settle(size_t mark);

/** Expects one callback, and reads it. */
void hear(notice n);

/** Reads what is left of the current call's callbacks, without expecting any. */
void hear_the_rest(void);

/** Reads callbacks for as long as they are due, whenever they fell due. */
void hear_what_is_due(void);

/** The next callback's first notice, or NULL. */
const notice *peek_notice(void);

/** Appends the entities of the spawn events that come next, until the list has `count`. */
void peek_spawns(id_list *ids, uint32_t count);

/** Follows the call that has just been made on Weft, and empties the trace. */
void follow_trace(void);

/* rules.c and upkeep.c: what each call does when it is made. */

/** The results that the design allows. */
typedef uint32_t outcomes;
#define OUTCOME(result) ((outcomes)1 << (result))
#define SUCCESS OUTCOME(WEFT_OK)

outcomes follow(const call *c);
outcomes follow_upkeep(const call *c);
outcomes submit(call c);
outcomes drain(void);
void begin_loop(uint32_t serial);
outcomes end_loop(uint32_t serial);

/** Some of `game.job_calls`. */
typedef struct call_range {
    size_t first, end;
} call_range;

outcomes merge_job_calls(const call_range *ranges, size_t count);
void announce_despawn(entity *e, bool in_order);

/** Drops the calls that are staged on an entity, if it is despawned before it is placed. */
void drop_calls_if_unborn(const entity *e);

/** Whether the change that is under way has ended an entity that Weft still has. */
bool is_going(weft_entity id, bool was_open);

/* turns.c, spawns.c and clones.c: what a call does at its turn. */

/** Why a staged call would fail if its turn came now; 0 if it would not. */
outcomes refusals_at_turn(const call *c);
void take_turn(const call *c);
void put_or_lose(entity *e, const value *v, uint64_t linked);
void fill_row(const call *c, entity *e);

/** The IDs that a spawn of any kind takes. */
uint32_t spawn_count(const call *c);
weft_entity spawn_id(const call *c, uint32_t index);

/** Whether a later value of a spawn takes this one's place. */
bool is_overridden(const call *c, int index);
/** One of a spawn's values. That of a buffer has an element for each value of its type. */
value spawned_value(const call *c, int index);
void add_state_tag(const call *c, entity *e);
void place_spawns(const call *c, uint64_t linked);

/** For an entity whose staged spawn did not take place. */
void call_off(entity *e);

outcomes refusals_of_clone(const call *c);
void place_clone(const call *c, uint64_t linked);

/* copies.c */

/** What becomes of a reference to an entity that is not copied. With the second, only edges are left out. */
typedef enum outsider_rule { OUTSIDERS_STAY, LIVING_OUTSIDERS_STAY, OUTSIDERS_GO } outsider_rule;

/** The two lists run in step. */
typedef struct pairing {
    id_list originals, copies;
    outsider_rule outsiders;
} pairing;

void pair(pairing *p, weft_entity original, weft_entity copy);
void free_pairing(pairing *p);
void copy_entity(const pairing *p, entity *copy, const entity *original, uint64_t linked);

/* prefabs.c */

outcomes follow_making(const call *c);
outcomes refusals_of_prefab(const call *c);
void place_prefab(const call *c); /**< Takes the IDs too, but for that of a staged root. */
void forget_prefabs(void);

/* buffers.c */

outcomes follow_edit(const call *c);

/** What a fill or a loop does to a value of any type. */
void write_row(entity *e, int type, int64_t number);

/* placeholders.c */

bool is_unfilled(const entity *e);
outcomes refusals_of_chosen_id(const call *c, weft_entity id);
void take_chosen_id(weft_entity id);
bool may_stand_in(const call *c, const value *v); /**< Whether a placeholder can be the target of this edge. */
outcomes refusals_of_placeholders(const call *c);

/** Reserves the targets that a spawn-at lacks, and notes them in the call. */
void reserve_placeholders(call *c);

/* cascades.c */

void stage_tree_despawn(const call *c);

/* inboxes.c */

void post(int event, int64_t number);
void post_notice(const notice *n); /**< If it is of an event at the world's address. */

/** A spawn or despawn event at the world's address, which reaches inboxes whether or not it has an observer. */
void tell_world(notice n, void (*deliver)(notice));

/** Empties a system's inboxes, and gives a digest of what they held. */
uint64_t take_inboxes(const system_plan *s);

/** Empties those that a replacement does not take over. */
void hand_over_inboxes(const system_plan *old, const system_plan *heir);

uint64_t count_waiting(const system_plan *s);
uint64_t digest_of_fixed_inboxes(void);
long tokens_in_inboxes(const contents *c);

/* schedule.c, conditions.c and visits.c */

outcomes follow_system_call(const call *c);

/** Runs the systems of a step or update, up to the one in which Weft has stopped. */
outcomes follow_stretch(const call *c);

bool condition_holds(const system_plan *s);
outcomes follow_work(const system_plan *s);
void require_no_other_work(void);

/* states.c */

bool names_restore(int state);
outcomes push_state(int state);
outcomes pop_state(void);

#endif
