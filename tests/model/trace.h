/* Calls as data, and the trace of what Weft did with one. */
#ifndef MODEL_TRACE_H
#define MODEL_TRACE_H

#include "lists.h"

enum { MAX_VIAS = 2, MAX_PATH = 3 };

typedef struct via_term {
    type_set include, exclude;
    uint8_t path[MAX_PATH], length;
    bool repeat, negate;
} via_term;

/** A query desc as sets of types. */
typedef struct filter {
    type_set include, include_any, exclude, disabled, present, absent, changed;
    type_set targeting, not_targeting; /**< At most one relationship between them, with `target`. */
    weft_entity target;
    bool logic, with_disabled, masked, grouped;
    bool watched;    /**< Has callbacks. */
    uint32_t serial; /**< Of the query that has it. Systems and trackers keep one that has been replaced. */
    int via_count;
    via_term vias[MAX_VIAS];
} filter;

static inline type_set types_of_vias(const filter *f) {
    type_set types = 0;
    for (const via_term *term = f->vias; term < f->vias + f->via_count; term++) {
        types |= term->include | term->exclude;
        for (int i = 0; i < term->length; i++) types |= ONLY(term->path[i]);
    }
    return types;
}

static inline type_set named_types(const filter *f) {
    return f->include | f->include_any | f->exclude | f->disabled | f->present | f->absent;
}

static inline type_set types_read_by(const filter *f) {
    return named_types(f) | f->targeting | f->not_targeting | types_of_vias(f);
}

/* The calls up to CALL_BATCH_SET_ENABLED are staged in a scope. Only the reference makes CALL_PLACEHOLDER. */
/* clang-format off */
#define CALL_KINDS(X) \
    X(SPAWN) X(SPAWN_AT) X(SPAWN_BUNDLE) X(CLONE) X(SPAWN_PREFAB) X(BATCH_SPAWN) X(BATCH_SPAWN_AT) \
    X(DESPAWN) X(SET) X(ADD) X(REMOVE) X(REMOVE_EDGE) X(SET_ENABLED) X(PLACEHOLDER) \
    X(BATCH_DESPAWN) X(BATCH_SET) X(BATCH_ADD) X(BATCH_FILL) X(BATCH_REMOVE) X(BATCH_SET_ENABLED) \
    X(PUSH) X(ERASE) X(RESIZE) X(WRITE_ITEM) \
    X(WRITE) X(MISUSE) X(SET_ROW) X(SET_RESOURCE) X(REMOVE_RESOURCE) X(OBSERVE) X(STOP_OBSERVING) X(CLEAR_OBSERVERS) X(EMIT) \
    X(POST) X(SORT) X(TRACK) X(POLL) X(ADD_SYSTEM) X(REMOVE_SYSTEM) \
    X(PUSH_STATE) X(POP_STATE) X(DEFER) X(COMMIT) X(OPEN_LOOP) X(ADVANCE_LOOP) X(CLOSE_LOOP) X(PARALLEL_LOOP) \
    X(PREFAB_FROM_ENTITY) X(PREFAB_FROM_SAVE) X(REPLACE_QUERY) X(FRAME_END) X(STEP) X(UPDATE) \
    X(RESERVE) X(CLEAR) X(COMPACT) X(CHECKPOINT) X(RESTORE) X(SAVE) X(LOAD)
/* clang-format on */

#define AS_ENUMERATOR(name) CALL_##name,
typedef enum call_kind { CALL_KINDS(AS_ENUMERATOR) CALL_KIND_COUNT } call_kind;

static inline bool is_staged_kind(call_kind kind) { return kind <= CALL_BATCH_SET_ENABLED; }
static inline bool is_spawn_kind(call_kind kind) { return kind <= CALL_BATCH_SPAWN_AT; }
static inline bool chooses_ids(call_kind kind) { return kind == CALL_SPAWN_AT || kind == CALL_BATCH_SPAWN_AT; }
/** The calls of jobs that give a provisional ID. */
static inline bool is_provisional_kind(call_kind kind) { return kind == CALL_SPAWN || kind == CALL_SPAWN_PREFAB; }
static inline bool is_query_batch_kind(call_kind kind) { return kind >= CALL_BATCH_DESPAWN && is_staged_kind(kind); }
/** The changes to a buffer that show at once. Setting one is a CALL_SET. */
static inline bool is_edit_kind(call_kind kind) { return kind >= CALL_PUSH && kind <= CALL_WRITE_ITEM; }

enum { MAX_VALUES = 5, QUERY_COUNT = 6, CHECKPOINT_COUNT = 2, BUNDLE_COUNT = 5, PREFAB_COUNT = 3, LISTENERS = 4 };

typedef struct call {
    call_kind kind;
    weft_entity subject; /**< The entity, address or chosen ID. */
    value values[MAX_VALUES];
    int value_count;
    int index; /**< Of the query, bundle, prefab, state, listener, checkpoint, tracker or system. */
    bool on;   /**< The bit to set; or `children`, `recycle`, `once` or `replace`; or a tree, a rollback, an own element
                *   or an update that takes a step. */
    bool of_despawn; /**< An observer's event, which is otherwise Ping. */
    uint32_t count;  /**< Of a batch spawn, or of elements. */
    uint32_t first;  /**< An index in a buffer, a tracker's query, or the serial of a loop's. */
    uint32_t salt;   /**< Decides what a fill writes, or what jobs do. */
    type_set filled; /**< The column that a fill writes, if there is a fill. */
    filter filter;   /**< Of the query. */
    weft_cursor *cursor;
    bool is_trespass;                 /**< A job's edit of a row that is not its own. */
    const struct system_plan *system; /**< The one to add, or the one in which a step or update has stopped. */
    bool resumes;                     /**< A step or update goes on from such a stop. */

    /* What Weft said just before the call, which counts only where a change under way leaves it open. */
    bool subject_was_open, subject_was_despawning, subject_had_type;
    size_t first_family, family_count; /**< In `trace.families`. */

    weft_result result;
    weft_entity made;
    int64_t edited;  /**< The buffer just after an edit. */
    size_t first_id; /**< Where a batch's IDs start in `trace.ids`. */
    weft_span *span; /**< Where a loop has advanced to. */

    /* The reference's notes on a call in its log. */
    type_set state_tag;
    const struct prefab *prefab;          /**< The content that the name had when the call was made. */
    weft_entity placeholders[MAX_VALUES]; /**< Those that are placed with it. */
    int placeholder_count;
    bool fills;            /**< Its chosen ID was a placeholder's. */
    type_set holder;       /**< The state that remembers this pause or disable, or undoes its own. */
    bool dropped;          /**< It belongs to a spawn that was called off. */
    bool may_pass_quietly; /**< If it fails at its turn, that need not be reported. */
} call;

/** Asking for a pointer to what is not there is no error. */
static inline bool is_reported(const call *c) {
    return c->result && !(c->result == WEFT_ERROR_MISSING && (c->kind == CALL_WRITE || c->kind == CALL_WRITE_ITEM));
}

#define NOTICE_KINDS(X) \
    X(ADDED) X(REMOVED) X(FILLED) X(SPAWNED) X(DESPAWNED) X(HEARD_DESPAWN) X(HEARD_PING) X(TRANSITION) X(TESTED)

#define AS_NOTICE(name) NOTICE_##name,
typedef enum notice_kind { NOTICE_KINDS(AS_NOTICE) } notice_kind;

typedef enum transition { ENTER, EXIT, BLUR, FOCUS, TRANSITION_COUNT } transition;

/** What a callback was told about one entity. */
typedef struct notice {
    notice_kind kind;
    int index; /**< Of the query, listener or system; a state and a transition; or 1 if a despawn event ends no entity.
                */
    weft_entity entity;
    uint64_t digest; /**< Of the values that the callback could read. 0 where they are not settled. */
} notice;

static inline uint64_t digest_of_value(int type, int64_t number) {
    return scramble((uint64_t)number * TYPE_COUNT + (uint64_t)type);
}

/** A fill or a loop pushes on a buffer until it is this long, and then writes its first element. */
enum { LONG_ROW = 5 };

static inline int64_t filled_number(uint32_t salt, weft_entity e) { return (int64_t)(scramble(salt + e) % INIT_ADDS); }

/* A trace is a tree, written flat:  call = CALL callback* END,  callback = NOTICE+ call* END. */
typedef enum step_kind { STEP_CALL, STEP_NOTICE, STEP_END } step_kind;

typedef struct step {
    step_kind kind;
    size_t call;
    notice notice;
} step;

enum { CASCADE_COUNT = 4 };

/** An entity, and its target in each of CASCADES. */
typedef struct family {
    weft_entity id, parents[CASCADE_COUNT];
} family;

static inline uint32_t cascade_index(int type) { return count_types(CASCADES & (ONLY(type) - 1)); }

/** An entity that was seen under the root of a prefab's copy, just after that was placed. */
typedef struct seen_part {
    weft_entity root, id;
} seen_part;

typedef struct trace_log {
    LIST(step) steps;
    LIST(call) calls;
    LIST(weft_entity) ids;
    LIST(family) families;
    LIST(seen_part) parts;
    size_t read;
    int depth;
    uint64_t digest; /**< Of every ID given out and every callback, in order. */
    bool verbose;
} trace_log;

extern trace_log trace;

static inline void trace_digest(uint64_t number) { trace.digest = scramble(trace.digest + number); }

size_t trace_begin_call(const call *c);
void trace_end_call(size_t begun, const call *c);
void trace_notice(notice n);
void trace_end_callback(void);

void print_call(const call *c);
const char *call_name(call_kind kind);
const char *notice_name(notice_kind kind);

#endif
