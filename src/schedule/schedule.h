/* The schedule: phases, the systems in them, their conditions, and clocks. */
#ifndef WF_SCHEDULE_SCHEDULE_H
#define WF_SCHEDULE_SCHEDULE_H

#include "stage/loop.h"
#include "store/pool.h"

typedef void wf_each_fn(weft_span *span, double dt, void *ctx);

_Static_assert(WEFT_MAX_CONDITIONS <= 16, "holding_clauses has a bit for each");

typedef struct wf_system {
    weft_phase phase; /* 0 once it is removed */
    void (*run)(weft_world *w, double dt, void *ctx);
    void *ctx;
    weft_clause_ *clauses; /* NULL: it always runs */
    wf_each_fn *each;
    weft_query *query;
    bool is_bare; /* it has no condition, declaration or inbox */
    bool parallel;
    bool holds_ctx;
    uint16_t holding_clauses; /* a bit for each that holds its ctx */
    uint32_t rows_per_job;
    struct wf_declaration *declared; /* NULL unless it says what it reads or writes */
    struct wf_receiver *receiver;    /* NULL unless it has inboxes */
    const char *name;
    struct wf_node *node;                     /* of its name */
    WF_VEC(struct wf_constraint) constraints; /* linked into the graph, so they do not move */
    uint64_t serial;                          /* order of adding */
    uint32_t position;                        /* among its phase's members */
    uint64_t runs, last_nanoseconds, total_nanoseconds;
    struct wf_system *next_retired;
} wf_system;

/* A hosted system has no function. A binding tests its condition and calls it, when a walk stops there. */
static inline bool wf_is_hosted(const wf_system *system) { return !system->run && !system->each; }

typedef WF_VEC(wf_system *) wf_systems;

/* Compares two items of a wf_systems. */
static inline bool wf_added_earlier(const void *a, const void *b) {
    return (*(wf_system *const *)a)->serial < (*(wf_system *const *)b)->serial;
}

typedef struct wf_phase {
    const char *name;
    weft_phase parent, first_child, last_child, previous, next;
    bool off, off_before_replay, running;
    bool is_last;    /* Weft's own, which stays last in its group and sees all that the others deferred */
    bool stale;      /* `members` is sorted into `order`, which has room for it, when the phase next starts */
    bool is_grouped; /* its declared systems know their groups in `order` */
    wf_systems order, members;
    uint32_t place; /* in the order of running, while weft_schedule_check needs it */
    weft_phase top; /* likewise, the highest phase above it whose order Weft decides */
} wf_phase;

/* The built-in resources. Saves know their names and fields. */
typedef struct wf_step_clock {
    uint64_t step, seed;
} wf_step_clock;

typedef struct wf_frame_clock {
    uint64_t frame;
    double elapsed, accumulated, dropped;
} wf_frame_clock;

/* One of a list that ascends by system and clause. */
typedef struct wf_timer {
    const char *system;
    uint32_t clause, firings;
    double elapsed;
} wf_timer;

typedef struct wf_replay {
    weft_replay_desc desc;
    bool is_on;
    bool may_end;         /* it is neither beginning nor ending */
    bool has_seen_enough; /* `look` has given false */
} wf_replay;

typedef struct wf_schedule {
    weft_world_desc desc; /* with the defaults filled in */
    WF_VEC(wf_phase) phases;
    wf_systems systems; /* in the order added */
    wf_map phases_by_name, nodes_by_name, states_by_name;
    uint64_t added, visits; /* systems and searches so far */
    wf_system *retired;     /* kept until nothing is running */
    uint32_t unnamed, running;
    const wf_system *running_system; /* the innermost, or NULL */
    uint32_t system_count;           /* but for Weft's own */
    bool stepping;                   /* the fixed group is running */
    bool leaving;                    /* a state is being blurred or exited */
    bool without_steps;
    bool rendering;    /* render phases are being run one by one, and have had their start */
    uint32_t entering; /* enters and focuses in progress */
    const wf_type *step_clock, *frame_clock, *step_timers, *frame_timers, *stack;
    wf_thread_pool *threads;
    uint64_t indices_replaced; /* column indices, when the declarations last copied them */

    weft_step_hooks step_hooks;
    bool in_step_hook;
    wf_replay replay;

    bool observed; /* by timing, a profiler, a trace or a replay that looks */
    bool timing;
    weft_profiler profiler;
    struct wf_trace *trace;
} wf_schedule;

/* Time that falls short of a deadline by this share of it has reached it, so that rounding loses no tick. */
#define WF_TOLERANCE 1e-6

/* On failure the world still needs wf_schedule_free. */
weft_result wf_schedule_init(weft_world *w, const weft_world_desc *desc);
void wf_schedule_free(weft_world *w);

/* Forgets the runs and changes of state that were in progress. */
void wf_schedule_unwind(weft_world *w);

static inline bool wf_has_workers(const wf_schedule *schedule) {
    return schedule->threads || schedule->desc.tasks.enqueue;
}

/* Whether something is called on the driving thread between any two systems. */
static inline bool wf_runs_one_by_one(const wf_schedule *schedule) {
    return schedule->profiler.begin || schedule->profiler.end || schedule->replay.desc.look;
}

/* The running system that a call on any context comes from, or NULL. */
const wf_system *wf_system_here(const weft_world *w);

/* Tells an error the system and the step. The schedule may be half made. */
void wf_schedule_locate(const weft_world *w, weft_error *error);

/* As wf_later_layers.why_refused. */
const char *wf_schedule_why_refused(const weft_world *w, uint32_t forbidden);

/* Follows a restore or a load, whose resources may hold anything. */
void wf_schedule_resync(weft_world *w);

static inline wf_step_clock *wf_steps(const weft_world *w) {
    return (wf_step_clock *)(void *)wf_pool_of(w->store, w->schedule->step_clock)->data;
}

static inline wf_frame_clock *wf_frames(const weft_world *w) {
    return (wf_frame_clock *)(void *)wf_pool_of(w->store, w->schedule->frame_clock)->data;
}

/* Whether a name is one of Weft's own. */
static inline bool wf_is_built_in(const char *name) { return strncmp(name, "weft.", sizeof "weft." - 1) == 0; }

static inline bool wf_is_duration(double seconds) { return seconds >= 0 && seconds - seconds == 0; }

/* Registered phases are numbered from here, which leaves room for more built-in ones. */
enum { WF_BUILT_IN_PHASES = WEFT_PHASE_SHUTDOWN_GROUP + 1, WF_FIRST_OWN_PHASE = 64 };

/* The phase exists. */
static inline wf_phase *wf_phase_at(const wf_schedule *schedule, weft_phase phase) {
    uint32_t index = phase < WF_FIRST_OWN_PHASE ? phase : phase - WF_FIRST_OWN_PHASE + WF_BUILT_IN_PHASES;
    return &schedule->phases.items[index];
}

/* A phase counts as under itself. */
static inline bool wf_phase_is_under(const wf_schedule *schedule, weft_phase phase, weft_phase group) {
    while (phase && phase != group) phase = wf_phase_at(schedule, phase)->parent;
    return phase != 0;
}

bool wf_phases_init(weft_world *w);
void wf_phases_free(weft_world *w);
weft_result wf_phase_check(const weft_world *w, const char *call, weft_phase phase);

/* weft_system_add, which can also add a hosted system, and gives the name that the system has. */
weft_result wf_system_add(weft_world *w, const weft_system_desc *desc, bool hosted, const char **given_name);

/* Frees the systems that were removed or replaced, unless a run may still look at them. */
void wf_systems_free_retired(weft_world *w);
void wf_systems_free(weft_world *w);

/* Checks a condition and copies it into a system. */
weft_result wf_condition_copy(weft_world *w, const char *call, wf_system *system, const weft_condition *condition);
void wf_condition_free(weft_world *w, wf_system *system);
bool wf_condition_holds(weft_world *w, const wf_system *system, double dt);
bool wf_condition_calls_back(const wf_system *system);

/* Tests a clause that heads no others, as the one at place `at` of a system's condition. */
bool wf_clause_holds(weft_world *w, const wf_system *system, const weft_clause_ *clause, uint32_t at, double dt);
void wf_timers_remove(weft_world *w, const char *system);

/* Sorts a list of timers that may hold anything, and drops those that name no system. */
void wf_timers_repair(wf_pool *pool);

/* Runs a system whose condition holds, with its inboxes, and measures it. */
void wf_system_call(weft_world *w, wf_system *system, double dt);

/* The middle of that, for one that is parallel or declared. */
weft_result wf_system_run_as_jobs(weft_world *w, wf_system *system, double dt);

static inline void wf_system_add_time(wf_system *system, uint64_t nanoseconds) {
    system->runs++;
    system->total_nanoseconds += system->last_nanoseconds = nanoseconds;
}

/* Follows a change to the timing, the profiler, the trace or the replay. */
void wf_schedule_note_observers(wf_schedule *schedule);

/* These do nothing without a trace. `job` counts a system's from 1, and is 0 if it has only one. */
void wf_trace_record(weft_world *w, const char *name, uint64_t start, uint64_t end);
void wf_trace_record_job(weft_world *w, const char *name, uint32_t job, uint64_t thread, uint64_t start, uint64_t end);
void wf_trace_free(weft_world *w);

#endif
