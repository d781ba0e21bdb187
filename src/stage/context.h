/* Contexts: what a `weft_world *` points at. A context has the log, the open scopes and loops, the provisional IDs and
 * the errors of those who make calls on it. A world has one of its own, and each job has one. All else is shared. */
#ifndef WF_STAGE_CONTEXT_H
#define WF_STAGE_CONTEXT_H

#include "base/attachments.h"
#include "base/keeper.h"
#include "query/walk.h"

/* Staged commands, in the order they were made. They and their values live in the arena. */
typedef struct wf_log {
    struct wf_command *first, *last;
    /* For weft_world_recover: the one that is being submitted, and the one in a drain whose turn it is. */
    struct wf_command *submitted, *turn;
    wf_arena arena;
} wf_log;

/* An open cursor or traversal. */
typedef struct wf_loop {
    uint64_t serial;
    weft_query *query;
    struct wf_descent *descent;
    const void *owner; /* an address in its cursor, which is never read */
    bool scoped;
    bool guarded; /* by a WEFT_EACH, which will come back to the world to close it */
} wf_loop;

/* What a layer needs of those that come after it. src/weft.c fills these in. */
typedef struct wf_later_layers {
    void (*scope_ended)(weft_world *w);                                  /* the outermost, if `has_scope_notes` */
    const char *(*why_refused)(const weft_world *w, uint32_t forbidden); /* NULL if the schedule has no objection */
    void (*mark_strings)(weft_world *w);
    void (*resources_replaced)(weft_world *w);
    void (*free_world)(weft_world *w); /* the last of its memory */
} wf_later_layers;

struct weft_world {
    weft_head_ head; /* for inline calls. A job's is a copy, since nothing in it changes while jobs run. */
    wf_env env;
    weft_world *own; /* the world's own context */

    /* What each layer holds for the world as a whole. */
    wf_store *store;
    wf_queries *queries;
    struct wf_stage *stage;
    struct wf_observers *observers;
    struct wf_mutations *mutations;
    struct wf_upkeep *upkeep;
    struct wf_checkpoints *checkpoints;
    struct wf_schedule *schedule;
    const wf_later_layers *later;

    wf_log log;
    WF_VEC(wf_loop) loops;
    WF_VEC(weft_entity) batch_ids; /* what the batch spawns in progress will return */
    uint64_t loop_serial;
    uint32_t depth, defers;   /* open scopes, and how many of them weft_defer opened */
    uint32_t wave;            /* of the drain in progress, counted from its last free one; otherwise 0 */
    uint32_t busy;            /* calls in progress that run the program's code outside any scope */
    weft_result first_error;  /* of those that no caller was there to get */
    bool midway;              /* a change has begun to alter the store, and has not told everyone yet */
    bool has_scope_notes;     /* a layer keeps something until the outermost scope ends */
    bool may_write_resources; /* although a hook is running */

    /* Commands are logged with no side effect, and spawns get provisional IDs: in a job, and where callbacks' work is
     * going to be dropped. */
    bool detached;
    weft_entity first_provisional;
    uint32_t provisional_count;

    const weft_catch *catch_of_run; /* the innermost when the update, step or phase in progress began */
};

enum { WF_CULPRIT_SIZE = 96 };

/* What staging holds for the world as a whole. Each part is described in the header of its name. */
typedef struct wf_stage {
    WF_VEC(uint32_t) marks; /* by slot, how far a despawn has come */

    /* The drain. */
    uint64_t waves;                /* so far */
    bool wave_is_free;             /* it has despawned an entity that is no newborn */
    char culprit[WF_CULPRIT_SIZE]; /* the callback that staged work in the last wave */
    WF_VEC(uint64_t) newborn_bits; /* by slot */
    WF_VEC(uint32_t) newborns;     /* slots that callbacks have taken since the drain or the outermost scope began */

    /* Jobs. */
    WF_VEC(struct wf_job *) jobs;
    uint32_t jobs_running;
    uint32_t jobs_in_log;           /* whose arenas hold commands of the world's own log */
    const struct wf_system *blamed; /* for the error of a job that is being reported */
    weft_head_ whole_head;          /* the store's, while that of the world's own context hides every type */
    wf_lock stray_lock;
    wf_lock job_lock; /* for the little else that jobs write in common */

    /* Stranded loops. */
    WF_VEC(wf_loop) stranded;
    wf_keeper keeper;
    uint32_t awaited; /* of a world that is destroyed, the WEFT_EACH loops that have yet to end */
} wf_stage;

/* Alive, or waiting for its staged spawn. */
static inline bool wf_in_use(const weft_world *w, weft_entity e) { return wf_index_place_of(&w->head, e) != WF_FREE; }

static inline bool wf_is_alive(const weft_world *w, weft_entity e) {
    return wf_index_place_of(&w->head, e) >= WF_FIRST_ARCHETYPE;
}

static inline weft_result wf_resolve(const weft_world *w, const char *call, const weft_type *handle, unsigned kinds,
                                     wf_type **type) {
    return wf_types_resolve(&w->env, &w->store->types, call, handle, kinds, type);
}

/* Frees what a context holds. Its log holds no work. */
void wf_context_free(weft_world *w);

/* Frees the world's own context, the jobs' and what they share. */
void wf_stage_free(weft_world *w);

#endif
