/* Steps and updates. A system that runs on the calling thread has the reference catch up, and then plays calls as the
 * main loop does. So each stretch between two such stops is one call of the trace. */
#include "game.h"

static struct {
    call stretch;
    size_t begun;
    weft_result first_error; /* Of any stretch. */
} tick;

static void begin_stretch(void) {
    plan_work();
    game.reactions_left = 0;
    game.first_error = WEFT_OK;
    tick.stretch.system = NULL;
    tick.stretch.result = WEFT_OK;
    tick.begun = begin_call(&tick.stretch);
}

static void end_stretch(const system_plan *stop) {
    tick.stretch.system = stop;
    tick.stretch.result = game.first_error;
    if (!tick.first_error) tick.first_error = game.first_error;
    game.looked_up = 0;
    end_call(tick.begun, &tick.stretch);
    tick.stretch.resumes = true;
    if (trace.verbose && stop) printf("in system #%d:\n", stop->name);
}

static void require_inboxes(const system_plan *s) {
    REQUIRE(read_inboxes(game.w, s) == ref.inboxes_being_read, "system #%d has the wrong events", s->name);
}

/* False if the episode is over. */
static bool stop_in(const system_plan *s, double dt) {
    REQUIRE(dt == FRAME_SECONDS, "system #%d got another dt", s->name);
    if (!game.is_lost) end_stretch(s);
    if (!game.is_lost) require_inboxes(s);
    return !game.is_lost;
}

static void go_on_from(const system_plan *s) {
    commit_all();
    if (game.is_lost) return;
    require_inboxes(s);
    begin_stretch();
}

void play_in_system(weft_world *w, double dt, void *ctx) {
    REQUIRE(w == game.w, "a system that declares nothing runs as a job");
    if (!stop_in(ctx, dt)) return;
    if (one_in(8)) compare_worlds();
    play_some_calls(WEFT_NONE);
    go_on_from(ctx);
}

void play_in_span(weft_span *span, double dt, void *ctx) {
    if (!stop_in(ctx, dt)) return;
    visit_system_span(ctx, span);
    go_on_from(ctx);
}

static weft_result pass_time(const call *c) {
    if (c->kind == CALL_STEP) return weft_step(game.w);
    return (c->on ? weft_update : weft_update_frame)(game.w, FRAME_SECONDS);
}

/* The result may also be that of a drain which a system's own calls caused. */
static void play_tick(const call *c) {
    uint64_t errors_before = game.error_count;
    tick.stretch = (call){.kind = c->kind, .on = c->on};
    tick.first_error = WEFT_OK;
    game.is_ticking = true;
    begin_stretch();
    weft_result result = pass_time(c);
    if (!game.is_lost) end_stretch(NULL);
    game.is_ticking = false;
    if (game.is_lost)
        check_remains();
    else
        REQUIRE(result ? game.error_count > errors_before : !tick.first_error, "%s gave %s", call_name(c->kind),
                weft_result_name(result));
}

static bool has_systems(void) {
    for (int name = 0; name < SYSTEM_COUNT; name++)
        if (ref.systems[name].plan) return true;
    return false;
}

/* With no systems they cost little, and automatic compaction needs many. */
void play_ticks(const call *c) {
    enum { FEW = 2, MANY = 48 };
    game.call_count++;
    for (uint32_t i = 1 + pick(has_systems() ? FEW : MANY); i && !game.is_lost; i--) play_tick(c);
}
