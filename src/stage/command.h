/* Commands: the general way that entities change. A call builds one and submits it. With no scope open it is applied;
 * otherwise it is logged, and applied when its turn comes. What a command does is up to its operation. */
#ifndef WF_STAGE_COMMAND_H
#define WF_STAGE_COMMAND_H

#include "stage/loop.h"

typedef struct wf_command {
    struct wf_command *next;
    const struct wf_op *op;
    bool on;    /* the bit to set; of a clone, with the tree below */
    bool shown; /* a flip that was made at once too */
    bool had_turn;
    uint32_t count; /* values that the command still owns; of a batch spawn, entities */
    union {
        weft_entity entity; /* of a batch spawn, the first of a range */
        weft_query *query;
    };
    union {
        const wf_type *type; /* of a clone, the state's tag */
        weft_entity *list;   /* the IDs of a batch spawn, unless they are a range */
        void *source;        /* what a prefab's spawn copies */
    };
    union {
        void *value; /* or what else its operation needs */
        weft_value *values;
        weft_entity other;
    };
} wf_command;

typedef enum wf_subject {
    WF_NO_SUBJECT,
    WF_LIVING_ENTITY, /* or one whose spawn is staged */
    WF_ANY_ENTITY,    /* a dead one leaves nothing to do */
    WF_NEW_ENTITY,
    WF_CHOSEN_ENTITY, /* whose edges may name IDs that are yet to be spawned */
    WF_NEW_BATCH,
    WF_CHOSEN_BATCH,
    WF_QUERY /* on which the command has a hold */
} wf_subject;

typedef enum wf_payload {
    WF_NO_PAYLOAD, /* that staging has to know of */
    WF_VALUE,
    WF_VALUES,
    WF_EVENT,   /* in `value`: one struct, even if its type is a buffer's */
    WF_FILL,    /* in `value`, or at its start */
    WF_TARGET,  /* in `other` */
    WF_ORIGINAL /* in `other`: a living entity */
} wf_payload;

typedef struct wf_fill {
    weft_span_fn *run;
    void *ctx;
    void *loan; /* `ctx`, if that is an attachment and the fill is staged */
} wf_fill;

typedef weft_result wf_command_fn(weft_world *w, wf_command *command);

typedef struct wf_op {
    const char *call; /* the public one */
    wf_subject subject;
    wf_payload payload;
    wf_command_fn *apply_now, *apply_at_turn;

    /* The rest are optional. The first two log the command and do what shows at once. */
    wf_command_fn *stage, *stage_detached;
    void (*unstage)(weft_world *w, const wf_command *command); /* undoes that, and tells nobody */
    void (*cancel)(weft_world *w, const wf_command *command);  /* the same, but tells those who heard of it */
    wf_command_fn *merge; /* for what only waits in a job's log, in place of being submitted to the world's */
    bool despawns;        /* its event has fired, so it takes place even in a wave that is skipped */
    bool takes_markers;   /* a sparse edge may have the target WEFT_NONE, as in a batch spawn */
} wf_op;

static inline weft_entity wf_batch_id(const wf_command *command, uint32_t index) {
    return command->list ? command->list[index] : command->entity + index;
}

/* Of a command whose payload is WF_VALUES. */
static inline bool wf_command_has_value(const wf_command *command, const wf_type *type) {
    for (uint32_t i = 0; i < command->count; i++)
        if (command->values[i].type == &type->handle) return true;
    return false;
}

/* Memory that lasts until the log has drained. NULL if it ran out. */
static inline void *wf_log_take(weft_world *w, size_t size, size_t align) {
    return wf_arena_take(w->env.heap, &w->log.arena, size, align);
}

/* The same for bytes of an unknown type, whose alignment must divide their size. */
static inline void *wf_log_take_sized(weft_world *w, size_t size) {
    return wf_log_take(w, size, size ? WF_MIN(size & (0 - size), WEFT_MAX_ALIGN) : 1);
}

/* Starts a command. NULL, with the error reported, if memory ran out. */
static inline wf_command *wf_command_new(weft_world *w, const wf_op *op, weft_entity e, const wf_type *type) {
    /* A command that is never logged has taken memory too, which the end of the scope gives back. */
    if (wf_is_staging(w))
        w->has_scope_notes = true;
    else
        wf_arena_reset(&w->log.arena);
    wf_command *command = wf_log_take(w, sizeof *command, _Alignof(wf_command));
    if (command)
        *command = (wf_command){.op = op, .entity = e, .type = type};
    else
        (void)wf_no_memory(&w->env, op->call);
    return command;
}

static inline void wf_log_append(weft_world *w, wf_command *command) {
    wf_log *log = &w->log;
    command->next = NULL;
    *(log->first ? &log->last->next : &log->first) = command;
    log->last = command;
    w->head.gate |= WEFT_GATE_LOGGED_;
}

/* Whether a scope is open in which commands are logged with their side effects. */
static inline bool wf_stages_plainly(const weft_world *w) { return !(w->head.gate & WF_FORBID_FROZEN) && !w->detached; }

enum { WF_COMMAND_SIZE = (sizeof(wf_command) + WF_PLAIN_ALIGN - 1) / WF_PLAIN_ALIGN * WF_PLAIN_ALIGN };

/* For shortcuts in a scope: the place of a command with a tail of `size` bytes, or NULL if the log would have to grow.
 * Nothing is taken until wf_log_keep, which appends it. */
WEFT_FAST_ wf_command *wf_log_peek(const weft_world *w, uint64_t size) {
    uintptr_t start = wf_round_up(w->log.arena.next, WF_PLAIN_ALIGN);
    return WEFT_LIKELY_(start + size + WF_COMMAND_SIZE <= w->log.arena.end) ? (wf_command *)start : NULL;
}

static inline void *wf_command_tail(wf_command *command) { return (unsigned char *)command + WF_COMMAND_SIZE; }

WEFT_FAST_ void wf_log_keep(weft_world *w, wf_command *command, uint64_t size) {
    w->log.arena.next = (uintptr_t)wf_command_tail(command) + (size_t)size;
    wf_log_append(w, command);
}

/* Staged spawns and despawns name entities from all over the index. So each starts to fetch the next one's record and
 * mark from memory. */
static inline void wf_fetch_for_next(const weft_world *w, const wf_command *command) {
    if (!command->next) return;
    wf_fetch_item(w->head.records, wf_slot(command->next->entity), sizeof *w->head.records);
    wf_fetch_item(w->stage->marks.items, wf_slot(command->next->entity), sizeof *w->stage->marks.items);
}

/* Starts a command on an entity, after checking the moment and the type. */
weft_result wf_command_on_entity(weft_world *w, const wf_op *op, weft_entity e, const weft_type *handle, unsigned kinds,
                                 wf_command **command);

/* Makes the value of a buffer from elements that are in the log's memory. NULL for those means that it ran out. */
weft_result wf_command_keep_items(weft_world *w, const wf_op *op, const wf_type *type, void *items, uint32_t count,
                                  void **value);

/* The same from a copy of the caller's elements. */
weft_result wf_command_accept_items(weft_world *w, const wf_op *op, const wf_type *type, const void *items,
                                    uint32_t count, void **value);

/* Makes the command's own copy of any value that it was given, which for a buffer is one element. */
weft_result wf_command_accept(weft_world *w, const wf_op *op, const wf_type *type, const void *given, void **value);

/* Checks a command's entities, then applies or logs it. If that fails, the caller keeps what it handed over. */
weft_result wf_submit(weft_world *w, wf_command *command);

/* The same for a command that a job logged, which owns its values whatever happens. */
weft_result wf_resubmit(weft_world *w, wf_command *command);

/* Drops what a command still owns; `declined`, only the copies that it made. */
void wf_command_release(weft_world *w, wf_command *command, bool declined);

/* Applies logged commands in order, and returns the first error. */
weft_result wf_commands_apply(weft_world *w, wf_command *first);

/* In their place, only does what makes spawn and despawn events balance: despawns take place, and spawns are
 * cancelled. */
void wf_commands_call_off(weft_world *w, wf_command *first);

/* Drops the logged commands, and frees the IDs that they reserved. */
void wf_log_discard(weft_world *w);

/* Whether a spawn on this detached context gave the ID. */
static inline bool wf_is_provisional(const weft_world *w, weft_entity e) {
    return w->detached && e - w->first_provisional < w->provisional_count;
}

/* The result of a command whose entity has no row at its turn. */
weft_result wf_missed_turn(weft_world *w, const wf_command *command);

#endif
