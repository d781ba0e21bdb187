/* Run conditions: choosing one, giving it to Weft, and whether it holds in the reference. */
#include "game.h"

static clause choose_clause(void) {
    enum { LONGEST = 3 };
    clause_kind kind = (clause_kind)pick(CLAUSE_KIND_COUNT);
    return (clause){kind, kind == IF_STATE ? pick(STATE_COUNT) : 1 + pick(LONGEST)};
}

condition choose_condition(void) {
    condition c = {0};
    if (!one_in(3)) return c;
    c.joint = one_in(2) ? (joint)pick(JOINT_COUNT) : ALONE;
    c.first = choose_clause();
    c.second = choose_clause();
    return c;
}

static bool passes_test(const system_plan *s, uint64_t seen) { return scramble(seen + s->salt) % 4 != 0; }

/* What it sees shows whether the systems before it have run. */
static bool test(weft_world *w, double dt, void *ctx) {
    const system_plan *s = ctx;
    REQUIRE(dt == FRAME_SECONDS, "the condition of system #%d got another dt", s->name);
    if (game.is_lost) return false;
    uint64_t seen = survey_weft(w);
    EACH_TYPE(event, s->receives) seen += weft_inbox_count_raw(w, event_handle(event));
    trace_notice((notice){NOTICE_TESTED, s->name, WEFT_WORLD, seen});
    trace_end_callback();
    return passes_test(s, seen);
}

static weft_condition describe_clause(const system_plan *s, clause c) {
    switch (c.kind) {
    case IF_TEST: return weft_if(test, (void *)s);
    case IF_STATE: return weft_if_state(roles[FIRST_STATE + c.number].name);
    case IF_AFTER: return weft_if_after(c.number * FRAME_SECONDS);
    case IF_EVERY: return weft_if_every(c.number * FRAME_SECONDS, 0);
    case IF_COOLDOWN: return weft_if_cooldown(c.number * FRAME_SECONDS);
    default: return (weft_condition){0};
    }
}

weft_condition describe_condition(const system_plan *s) {
    weft_condition first = describe_clause(s, s->condition.first);
    switch (s->condition.joint) {
    case JOINT_NOT: return weft_if_not(first);
    case JOINT_AND: return weft_if_and(first, describe_clause(s, s->condition.second));
    case JOINT_OR: return weft_if_or(first, describe_clause(s, s->condition.second));
    default: return first;
    }
}

/* A timer that a system took over from the one it replaced may be far past its time. */
static bool fires(timer *t, clause c) {
    if (c.kind == IF_AFTER && t->has_fired) return false;
    uint32_t due = c.kind == IF_COOLDOWN && !t->has_fired ? 0 : c.number;
    if (++t->frames < due) return false;
    t->frames = c.kind == IF_EVERY && t->frames < 2 * due ? t->frames - due : 0;
    t->has_fired = true;
    return true;
}

static bool clause_holds(const system_plan *s, clause c, int place) {
    if (c.kind == ALWAYS) return true;
    if (c.kind == IF_STATE) return now.state_depth && now.states[now.state_depth - 1] == (int)c.number;
    if (c.kind != IF_TEST) return fires(&now.systems[pace_of(s->phase)][s->name].timers[place], c);
    uint64_t seen = survey_reference() + count_waiting(s);
    hear((notice){NOTICE_TESTED, s->name, WEFT_WORLD, seen});
    return passes_test(s, seen);
}

bool condition_holds(const system_plan *s) {
    const condition *c = &s->condition;
    switch (c->joint) {
    case JOINT_NOT: return !clause_holds(s, c->first, 1);
    case JOINT_AND: return clause_holds(s, c->first, 1) && clause_holds(s, c->second, 2);
    case JOINT_OR: return clause_holds(s, c->first, 1) || clause_holds(s, c->second, 2);
    default: return clause_holds(s, c->first, 0);
    }
}
