/* What the host and the reloadable module share. */
#ifndef RELOAD_GAME_H
#define RELOAD_GAME_H

#include <weft/weft.h>

typedef struct {
    int32_t value;
} Distance;
typedef struct {
    int32_t *charge; /* allocated, so that the module's hooks are needed to copy and drop it */
} Battery;
typedef struct {
    int32_t pings, alarms, arrivals;
} Tally;

WEFT_DECLARE(Distance);
WEFT_DECLARE(Battery);
WEFT_DECLARE(Tally);
WEFT_DECLARE_TAG(Ping);

enum {
    RUNNERS = 20000, /* enough rows to be cut into several jobs */
    STEPS_PER_ALARM = 4,
    HEAD_START = 100,
    FULL_CHARGE = 42
};

/* Kept by the host, since the module's own variables go with it. */
typedef struct {
    weft_query *runners, *arrivals;
    weft_checkpoint *checkpoint;
    weft_entity captain;
    int last_dropper; /* the version whose drop hook ran last */
} game_memory;

typedef struct {
    /* Registers the module's types, systems, observers and state, in place of an earlier version's. */
    void (*attach)(weft_world *w, game_memory *memory);
    /* Spawns the entities and takes a checkpoint. */
    void (*populate)(weft_world *w, game_memory *memory);
    /* weft_step, from the module's copy of Weft. */
    weft_result (*step)(weft_world *w);
    /* Removes the one kind of callback that cannot be replaced by name: a query's. */
    void (*detach)(game_memory *memory);
} game_module;

#endif
