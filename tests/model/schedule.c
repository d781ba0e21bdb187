/* The reference's schedule, which runs systems one by one. It stops wherever a system plays calls of its own. */
#include "game.h"

static struct {
    phase next_phase, end_phase;
    struct entry {
        int name;
        uint64_t added;
    } agenda[SYSTEM_COUNT]; /* The systems that the phase had when it began. */
    int count, next;
    const system_plan *looping;
    outcomes allowed; /* For the first error since the last stop. */
} walk;

static void forget_state(int name) {
    for (int p = 0; p < PACE_COUNT; p++) now.systems[p][name] = (system_state){0};
}

outcomes follow_system_call(const call *c) {
    listed_system *listed = &ref.systems[c->index];
    if (c->kind == CALL_REMOVE_SYSTEM) {
        if (!listed->plan) return OUTCOME(WEFT_ERROR_MISSING);
        *listed = (listed_system){0};
        forget_state(c->index);
        return SUCCESS;
    }
    if (listed->plan && !c->on) return OUTCOME(WEFT_ERROR_CONFLICT);
    if (listed->plan)
        hand_over_inboxes(listed->plan, c->system);
    else
        listed->added = ++ref.time;
    listed->plan = c->system;
    return SUCCESS;
}

static void note_outcomes(outcomes allowed) {
    if (walk.allowed & SUCCESS) walk.allowed = (walk.allowed & ~SUCCESS) | allowed;
}

static void enter_phase(phase p) {
    walk.count = walk.next = 0;
    for (int name = 0; name < SYSTEM_COUNT; name++) {
        const listed_system *listed = &ref.systems[name];
        if (!listed->plan || listed->plan->phase != p || (pace_of(p) == EACH_STEP && !ref.takes_step)) continue;
        int at = walk.count++;
        for (; at && walk.agenda[at - 1].added > listed->added; at--) walk.agenda[at] = walk.agenda[at - 1];
        walk.agenda[at] = (struct entry){name, listed->added};
    }
    ref.is_stepping = pace_of(p) == EACH_STEP && ref.takes_step;
}

static const system_plan *next_system(void) {
    for (;;) {
        while (walk.next < walk.count) {
            struct entry due = walk.agenda[walk.next++];
            const listed_system *listed = &ref.systems[due.name];
            if (listed->added == due.added && listed->plan->phase + 1 == walk.next_phase) return listed->plan;
        }
        if (walk.next_phase == UPDATE && ref.is_stepping) now.step++;
        ref.is_stepping = false;
        if (walk.next_phase == walk.end_phase) return NULL;
        enter_phase(walk.next_phase++);
    }
}

static void finish_loop(void) {
    end_system_loop(walk.looping);
    note_outcomes(end_loop(walk.looping->filter.serial));
    walk.looping = NULL;
}

/* Gives true if Weft has stopped in this system. */
static bool run_system(const system_plan *s, const system_plan *stop) {
    if (!condition_holds(s)) return false;
    ref.inboxes_being_read = take_inboxes(s);
    if (runs_as_jobs(s)) {
        note_outcomes(follow_work(s));
        return false;
    }
    REQUIRE(s == stop || s->has_query, "system #%d did not run", s->name);
    if (!s->has_query) return true;
    begin_system_loop(s);
    walk.looping = s;
    begin_loop(s->filter.serial);
    if (s != stop) finish_loop();
    return s == stop;
}

static void begin_walk(const call *c) {
    walk.next_phase = c->kind == CALL_STEP ? FIXED_UPDATE : PRE_UPDATE;
    walk.end_phase = c->kind == CALL_STEP ? UPDATE : PHASE_COUNT;
    walk.count = walk.next = 0;
    walk.looping = NULL;
    ref.takes_step = c->kind == CALL_STEP || c->on;
    now.frames_begun += c->kind == CALL_UPDATE;
}

static bool walk_to(const system_plan *stop) {
    if (stop && stop == walk.looping) return true;
    if (walk.looping) finish_loop();
    for (const system_plan *s = next_system(); s; s = next_system())
        if (run_system(s, stop)) return true;
    return false;
}

outcomes follow_stretch(const call *c) {
    if (!c->resumes) begin_walk(c);
    walk.allowed = SUCCESS;
    bool has_stopped = walk_to(c->system);
    REQUIRE(has_stopped || !c->system, "system #%d ran out of turn", c->system->name);
    require_no_other_work();
    if (has_stopped) return walk.allowed;
    ref.tokens_being_read = 0;
    if (c->kind == CALL_UPDATE) {
        now.frame++;
        ref.frame_ended = ref.time;
    }
    return walk.allowed;
}
