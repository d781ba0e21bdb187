/* Systems that Lua calls itself. A run goes on in C until it comes to some, lists them, and returns. */
#ifndef WF_LUA_SCHEDULE_H
#define WF_LUA_SCHEDULE_H

#include <weft/weft.h>

WEFT_BEGIN_

enum { WEFT_LUA_MOST_LISTED_ = 128 };

/* Which of the public calls a run stands for. */
enum {
    WEFT_LUA_UPDATE_,
    WEFT_LUA_UPDATE_FRAME_,
    WEFT_LUA_STEP_,
    WEFT_LUA_STARTUP_,
    WEFT_LUA_SHUTDOWN_,
    WEFT_LUA_PHASE_RUN_
};

typedef struct weft_lua_run_ {
    double dt;                          /* of the listed systems */
    int32_t ids[WEFT_LUA_MOST_LISTED_]; /* as weft_lua_system_add_ was given them */
    weft_result result;                 /* once the run has ended */
    uint64_t private_state[16];
} weft_lua_run_;

/* Adds a system whose desc has no function, and gives its name or NULL. Its condition is checked, and left to Lua. */
WEFT_API const char *weft_lua_system_add_(weft_world *w, weft_system_desc *desc, int32_t id);

/* Gives one of Weft's own systems the phase and the constraints of a desc that names it. */
WEFT_API weft_result weft_lua_system_move_(weft_world *w, weft_system_desc *desc);

/* The `frame` of a world whose order Lua decides. It does nothing: Lua runs the phases once an update has begun. */
WEFT_API void weft_lua_own_frame_(weft_world *w, double dt, void *ctx);

/* Gives false, and leaves the reason in `result`, if the call is refused. */
WEFT_API bool weft_lua_run_begin_(weft_lua_run_ *run, weft_world *w, int call, weft_phase phase, double dt);

/* Gives the number of systems that it has listed, or 0 once the run has ended. `done` says how many of the last list
 * Lua has dealt with. It leaves the rest if a system was added or removed meanwhile. */
WEFT_API uint32_t weft_lua_run_on_(weft_lua_run_ *run, uint32_t done);

/* Ends a run, if it has not ended, without its remaining Lua systems. */
WEFT_API void weft_lua_run_finish_(weft_lua_run_ *run);

/* Has errors name a listed system, counted from 1. With 0 they name none of them. */
WEFT_API void weft_lua_run_blame_(weft_lua_run_ *run, uint32_t listed);

/* Tests a timer or a state, as the clause at place `at` of a listed system's condition. Calls nothing back. */
WEFT_API bool weft_lua_run_holds_(weft_lua_run_ *run, uint32_t listed, const weft_clause_ *clause, uint32_t at);

/* The first phase after `after` whose own switch is off, whatever those of its groups are; 0 if there is none. */
WEFT_API weft_phase weft_lua_next_phase_off_(const weft_world *w, weft_phase after);

/* weft_sync_test, with a function that applies the inputs of a step and takes it. */
typedef weft_result weft_lua_step_fn_(weft_world *w, uint32_t index, void *ctx);
WEFT_API weft_result weft_lua_sync_test_(weft_world *w, uint32_t steps, weft_lua_step_fn_ *take_step, void *ctx);

WEFT_END_

#endif
