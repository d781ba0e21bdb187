/* Run conditions, and the timers that they keep in resources. A condition is its clauses in prefix order, each with
 * the length of what it heads. */
#include "schedule/schedule.h"

/* The share of an interval that is left of it by a jitter which could take it all. */
#define LEAST_INTERVAL 0.01

enum { IF_ALWAYS, IF_TEST, IF_STATE, IF_AFTER, IF_EVERY, IF_COOLDOWN, IF_NOT, IF_AND, IF_OR, IF_TOO_LONG };

static weft_condition single_clause(weft_clause_ clause) {
    clause.length = 1;
    return (weft_condition){{clause}};
}

weft_condition weft_if(weft_test_fn *test, void *ctx) {
    return single_clause((weft_clause_){.kind = IF_TEST, .test = test, .ctx = ctx});
}

weft_condition weft_if_after(double seconds) {
    return single_clause((weft_clause_){.kind = IF_AFTER, .seconds = seconds});
}

weft_condition weft_if_every(double seconds, double jitter) {
    return single_clause((weft_clause_){.kind = IF_EVERY, .seconds = seconds, .jitter = jitter});
}

weft_condition weft_if_cooldown(double seconds) {
    return single_clause((weft_clause_){.kind = IF_COOLDOWN, .seconds = seconds});
}

weft_condition weft_if_state(const char *name) {
    return single_clause((weft_clause_){.kind = IF_STATE, .state = name});
}

static weft_condition combine(uint32_t kind, const weft_condition *const *operands, size_t count) {
    weft_condition whole = single_clause((weft_clause_){.kind = kind});
    weft_clause_ *head = whole.private_clauses;
    for (size_t i = 0; i < count; i++) {
        uint32_t length = operands[i] ? WF_MAX(operands[i]->private_clauses->length, 1) : 1;
        if (length > WEFT_MAX_CONDITIONS - head->length) return single_clause((weft_clause_){.kind = IF_TOO_LONG});
        if (operands[i]) memcpy(head + head->length, operands[i]->private_clauses, length * sizeof *head);
        head[head->length].length = length;
        head->length += length;
    }
    return whole;
}

weft_condition weft_if_not_ref(const weft_condition *condition) { return combine(IF_NOT, &condition, 1); }

weft_condition weft_if_and_ref(const weft_condition *first, const weft_condition *second) {
    return combine(IF_AND, (const weft_condition *[]){first, second}, 2);
}

weft_condition weft_if_or_ref(const weft_condition *first, const weft_condition *second) {
    return combine(IF_OR, (const weft_condition *[]){first, second}, 2);
}

weft_condition weft_if_not(weft_condition condition) { return weft_if_not_ref(&condition); }
weft_condition weft_if_and(weft_condition first, weft_condition second) { return weft_if_and_ref(&first, &second); }
weft_condition weft_if_or(weft_condition first, weft_condition second) { return weft_if_or_ref(&first, &second); }

static const char *clause_problem(const weft_clause_ *clause) {
    if (clause->kind == IF_TEST && !clause->test) return "a NULL test; give weft_if a function";
    if (clause->kind == IF_STATE && !clause->state) return "a NULL state; give weft_if_state a name";
    if (!wf_is_duration(clause->seconds)) return "a time that is negative or not finite; give it in seconds";
    return wf_is_duration(clause->jitter) ? NULL : "a jitter that is negative or not finite; give it in seconds";
}

weft_result wf_condition_copy(weft_world *w, const char *call, wf_system *system, const weft_condition *condition) {
    const weft_clause_ *given = condition->private_clauses;
    for (uint32_t i = 0; i < given->length; i++) {
        if (given->length > WEFT_MAX_CONDITIONS || given[i].kind == IF_TOO_LONG)
            return wf_refuse(&w->env, WEFT_ERROR_LIMIT,
                             "%s: the condition of \"%s\" has more than %d parts; move some into a weft_if test", call,
                             system->name, WEFT_MAX_CONDITIONS);
        const char *problem = clause_problem(&given[i]);
        if (problem)
            return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: the condition of \"%s\" has %s", call, system->name,
                             problem);
    }
    if (!given->length) return WEFT_OK;
    system->clauses = wf_alloc(w->env.heap, given->length * sizeof *given, WF_ALIGN);
    if (!system->clauses) return wf_no_memory(&w->env, call);
    for (uint32_t i = 0; i < given->length; i++) {
        system->clauses[i] = given[i];
        if (wf_ctx_hold(&w->env, given[i].ctx)) system->holding_clauses |= (uint16_t)(1u << i);
        if (!wf_text_copy(w->env.heap, &system->clauses[i].state, given[i].state)) return wf_no_memory(&w->env, call);
    }
    return WEFT_OK;
}

void wf_condition_free(weft_world *w, wf_system *system) {
    if (!system->clauses) return;
    for (uint32_t i = 0; i < system->clauses->length; i++) {
        wf_text_free(w->env.heap, system->clauses[i].state);
        wf_ctx_release(system->clauses[i].ctx, system->holding_clauses >> i & 1);
    }
    wf_free(w->env.heap, system->clauses, system->clauses->length * sizeof *system->clauses, WF_ALIGN);
}

static wf_timer *timers_in(const wf_pool *pool) { return (wf_timer *)(void *)pool->data; }

static bool timer_before(const void *first, const void *second) {
    const wf_timer *a = first, *b = second;
    int order = strcmp(a->system, b->system);
    return order ? order < 0 : a->clause < b->clause;
}

static bool timer_not_after(const void *a, const void *b) { return !timer_before(b, a); }

/* A timer appears when it is first needed, so one that a restore or load took away starts afresh. */
static wf_timer *find_timer(weft_world *w, const char *system, uint32_t clause) {
    const wf_type *type = w->schedule->stepping ? w->schedule->step_timers : w->schedule->frame_timers;
    wf_pool *pool = wf_pool_of(w->store, type);
    wf_timer wanted = {.system = system, .clause = clause};
    size_t at = wf_search(&wanted, pool->data, pool->count, sizeof wanted, timer_not_after);
    if (at < pool->count && !timer_before(&wanted, &timers_in(pool)[at])) return &timers_in(pool)[at];
    wanted.system = wf_intern(w->env.heap, &w->store->strings, system, strlen(system));
    if (!wanted.system || !wf_pool_reserve(w->env.heap, pool, type, (size_t)pool->count + 1)) {
        wf_note(w, wf_no_memory(&w->env, "weft_update"));
        return NULL;
    }
    wf_timer *timer = &timers_in(pool)[at];
    memmove(timer + 1, timer, (pool->count++ - at) * sizeof *timer);
    *timer = wanted;
    return timer;
}

static double next_interval(const weft_world *w, const weft_clause_ *clause, const wf_timer *timer) {
    if (clause->jitter == 0) return clause->seconds;
    uint64_t bits = wf_hash_mix(wf_hash_mix(wf_steps(w)->seed, wf_hash_text(timer->system)), timer->firings);
    double interval = clause->seconds + clause->jitter * ((double)(bits >> 11) * 0x1p-52 - 1);
    return clause->jitter > clause->seconds ? WF_MAX(interval, clause->seconds * LEAST_INTERVAL) : interval;
}

static bool timer_fires(const weft_world *w, const weft_clause_ *clause, wf_timer *timer, double dt) {
    if (!timer || (clause->kind == IF_AFTER && timer->firings)) return false;
    double due = clause->kind == IF_COOLDOWN && !timer->firings ? 0 : next_interval(w, clause, timer);
    timer->elapsed += dt;
    if (timer->elapsed < due - dt * WF_TOLERANCE) return false;
    timer->elapsed -= due;
    /* An interval carries its remainder over, but a stall does not earn a burst of runs. */
    if (clause->kind != IF_EVERY || !(timer->elapsed < clause->seconds)) timer->elapsed = 0;
    timer->firings = WF_MAX(timer->firings + 1, 1);
    return true;
}

bool wf_clause_holds(weft_world *w, const wf_system *system, const weft_clause_ *clause, uint32_t at, double dt) {
    switch (clause->kind) {
    case IF_ALWAYS: return true;
    case IF_TEST: return clause->test(w, dt, clause->ctx);
    case IF_STATE: return weft_state_is(w, clause->state);
    default: return system->phase && timer_fires(w, clause, find_timer(w, system->name, at), dt);
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than WEFT_MAX_CONDITIONS */
static bool clause_holds(weft_world *w, const wf_system *system, const weft_clause_ *clauses, uint32_t at, double dt) {
    const weft_clause_ *clause = &clauses[at];
    switch (clause->kind) {
    case IF_NOT: return !clause_holds(w, system, clauses, at + 1, dt);
    case IF_AND:
        return clause_holds(w, system, clauses, at + 1, dt) &&
               clause_holds(w, system, clauses, at + 1 + clause[1].length, dt);
    case IF_OR:
        return clause_holds(w, system, clauses, at + 1, dt) ||
               clause_holds(w, system, clauses, at + 1 + clause[1].length, dt);
    default: return wf_clause_holds(w, system, clause, at, dt);
    }
}

bool wf_condition_holds(weft_world *w, const wf_system *system, double dt) {
    return clause_holds(w, system, system->clauses, 0, dt);
}

bool wf_condition_calls_back(const wf_system *system) {
    for (uint32_t i = 0; system->clauses && i < system->clauses->length; i++)
        if (system->clauses[i].kind == IF_TEST) return true;
    return false;
}

/* Removes the timers of a system, and those that name none. */
static void remove_timers(wf_pool *pool, const char *system) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->count; i++) {
        wf_timer timer = timers_in(pool)[i];
        if (timer.system && (!system || strcmp(timer.system, system) != 0)) timers_in(pool)[kept++] = timer;
    }
    pool->count = kept;
}

void wf_timers_remove(weft_world *w, const char *system) {
    remove_timers(wf_pool_of(w->store, w->schedule->step_timers), system);
    remove_timers(wf_pool_of(w->store, w->schedule->frame_timers), system);
}

void wf_timers_repair(wf_pool *pool) {
    remove_timers(pool, NULL);
    wf_sort(pool->data, 0, pool->count, sizeof(wf_timer), timer_before);
}
