/* Systems, their conditions and their inboxes, as data. */
#ifndef MODEL_SYSTEMS_H
#define MODEL_SYSTEMS_H

#include "trace.h"

/* The events that an inbox can take: four of their own, and values of some of the cast's types. */
enum { PING_EVENT = TREASURE + 1, SPAWN_EVENT, DESPAWN_EVENT, RESTORE_EVENT, EVENT_COUNT = 9 };
#define POSTED (ONLY(WIDE) | ONLY(TAG) | ONLY(SHARED) | ONLY(NAME) | ONLY(AIM))
#define EVENTS (POSTED | ONLY(PING_EVENT) | ONLY(SPAWN_EVENT) | ONLY(DESPAWN_EVENT) | ONLY(RESTORE_EVENT))

static inline uint32_t event_index(int event) { return count_types(EVENTS & (ONLY(event) - 1)); }

const weft_type *event_handle(int event);

/** The events of one type that wait for one system. */
typedef struct inbox {
    uint32_t count;
    uint64_t digest;
} inbox;

typedef enum clause_kind { ALWAYS, IF_TEST, IF_STATE, IF_AFTER, IF_EVERY, IF_COOLDOWN, CLAUSE_KIND_COUNT } clause_kind;
typedef enum joint { ALONE, JOINT_NOT, JOINT_AND, JOINT_OR, JOINT_COUNT } joint;

enum { MAX_CLAUSES = 3 };

typedef struct clause {
    clause_kind kind;
    uint32_t number; /**< The state, or a time in frames. */
} clause;

typedef struct condition {
    joint joint;
    clause first, second;
} condition;

typedef struct timer {
    uint32_t frames;
    bool has_fired;
} timer;

/** What a world keeps under a system's name. */
typedef struct system_state {
    timer timers[MAX_CLAUSES];
    inbox inboxes[EVENT_COUNT];
} system_state;

/** The phases that get systems, in the order in which they run. */
typedef enum phase { PRE_UPDATE, FIXED_UPDATE, FIXED_POST_UPDATE, UPDATE, RENDER, PHASE_COUNT } phase;
typedef enum pace { EACH_FRAME, EACH_STEP, PACE_COUNT } pace;

static inline pace pace_of(phase p) { return p == FIXED_UPDATE || p == FIXED_POST_UPDATE ? EACH_STEP : EACH_FRAME; }

enum { SYSTEM_COUNT = 8 };

/** A system's desc, and its `ctx`. It never changes, and lasts until the episode ends. */
typedef struct system_plan {
    int name;
    phase phase;
    bool has_query, parallel, declared, structural;
    int query;
    filter filter;
    int inner_query; /**< One that its jobs loop over, until that is replaced. */
    uint32_t inner_serial;
    bool has_inner_loop;
    type_set reads, writes, receives; /**< One that is not declared keeps to the first two all the same. */
    uint32_t rows_per_job, salt;
    condition condition;
} system_plan;

/** The others run on the calling thread, and make any call that the main loop may. */
static inline bool runs_as_jobs(const system_plan *s) { return s->declared || s->parallel; }
static inline bool stages_in_jobs(const system_plan *s) { return s->declared ? s->structural : s->parallel; }

#endif
