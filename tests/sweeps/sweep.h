/* Failure sweeps: a scene is played again and again, and each time another of its allocations or copies fails. */
#ifndef SWEEPS_SWEEP_H
#define SWEEPS_SWEEP_H

#include "support/support.h"

enum { CAST_SIZE = 8 };

/** What the acts of a scene share. It starts zeroed, with a world that has the common types. */
typedef struct stage {
    fixture f;
    weft_entity e[CAST_SIZE];
    weft_query *query;
    weft_checkpoint *checkpoint;
    weft_bytes bytes; /**< Freed when the scene ends. */
    int heard;        /**< Callbacks count here, so a call that fails must leave it alone. */
} stage;

/** What an act may leave behind when memory runs out. */
typedef enum promise {
    WHOLE,     /**< Nothing: it fails, the world is as it was, and trying again works. */
    OR_FAILED, /**< The same, or a world that is marked failed: it is a cascade, a restore or a change of state. */
    IN_PART    /**< It makes several calls, any of which may be reported and skipped, or be a cascade. */
} promise;

typedef struct act {
    const char *name;
    promise promise;
    weft_result (*play)(weft_world *w, stage *s);
} act;

/** Defines an act from an expression that gives a weft_result, and may use `w` and `s`. */
#define ACT(name, promise, ...)                                                                     \
    static weft_result play_##name(UNUSED weft_world *w, UNUSED stage *s) { return (__VA_ARGS__); } \
    static const act name = {#name, promise, play_##name}

/** The result of a call that gives a pointer, an ID or a count. */
#define GIVES(...) ((__VA_ARGS__) ? WEFT_OK : weft_last_error(w)->code)

/** Fails each allocation of each act in turn, once and from then on, and then calls of a copy hook. */
#define SWEEP(...) SWEEP_AFTER(0, __VA_ARGS__)
/** The same, but the first acts only set the stage, because another scene sweeps them. */
#define SWEEP_AFTER(prelude, ...) sweep((const act *const[]){__VA_ARGS__, NULL}, prelude)
void sweep(const act *const *scene, size_t prelude);

#endif
