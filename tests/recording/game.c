/* The game, and where the suite starts. */
#define _POSIX_C_SOURCE 200809L
#include "game.h"

#include "support/inboxes.h"

#include <math.h>
#include <unistd.h>

uint64_t hashes[MOST_STEPS];

static uint64_t step_of(const weft_world *w) { return weft_world_time(w).step; }

static void steer(weft_world *w, UNUSED double dt, void *ctx) {
    const Input *input = weft_resource(w, Input);
    ((fixture *)ctx)->calls++;
    weft_resource_mut(w, Score)->points += input->push + (int64_t)strlen(input->chat);
    weft_emit(w, WEFT_WORLD, Hit, {input->push});
    if (step_of(w) % 10 == 3)
        weft_spawn(w, WEFT_DEFAULT(Position), WEFT_VALUE(weft_ttl, {0.3}), WEFT_VALUE(Label, {input->chat}),
                   WEFT_VALUE(Poison, {(int32_t)weft_random_below(weft_resource_mut(w, weft_random), 100)}));
}

static void move(weft_span *span, double dt, UNUSED void *ctx) {
    Position *position = weft_column_mut(span, Position);
    const Velocity *velocity = weft_column(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++) position[i].x += velocity[i].x * (float)dt;
}

static void thief(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    for (uint32_t i = 0; i < span->count; i++)
        if (span->entities[i] == VICTIM && step_of(span->world) == THEFT_STEP)
            weft_remove(span->world, span->entities[i], Health);
}

/* Like `thief` it asks for all that it might write, so only the values tell the two apart. */
static void bystander(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    assert_non_null(weft_column_mut(span, Health));
    assert_non_null(weft_column_mut(span, Velocity));
}

static void drag(weft_span *span, UNUSED double dt, UNUSED void *ctx) {
    Velocity *velocity = weft_column_mut(span, Velocity);
    for (uint32_t i = 0; i < span->count; i++)
        if (span->entities[i] == RUNNER && step_of(span->world) == NAN_STEP) velocity[i].y = NAN;
}

weft_world *add_game(fixture *f) {
    weft_world *w = fixture_add_sparse(f);
    const weft_phase fixed = WEFT_PHASE_FIXED_UPDATE;
    assert_ok(register_buffers(w));
    assert_ok(register_hit(w));
    assert_ok(weft_register_resource(w, Input));
    weft_query *movers = QUERY(w, .include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)});
    weft_query *living = QUERY(w, .include = {WEFT_TYPE(Health), WEFT_TYPE(Velocity)});
    SYSTEM(w, "steer", fixed, .run = steer, .ctx = f);
    SYSTEM(w, "move", fixed, .query = movers, .each = move);
    SYSTEM(w, "thief", fixed, .query = living, .each = thief);
    SYSTEM(w, "drag", fixed, .query = movers, .each = drag);
    SYSTEM(w, "bystander", fixed, .query = living, .each = bystander);
    return w;
}

weft_world *open_game(fixture *f) {
    weft_world *w = add_game(f);
    for (weft_entity e = RUNNER; e <= VICTIM; e++)
        assert_ok(weft_spawn_at(w, e, WEFT_DEFAULT(Position), WEFT_VALUE(Velocity, {1, 0}), WEFT_DEFAULT(Health),
                                WEFT_VALUE(Tracked, {(int32_t)e, NULL}), WEFT_VALUE(Step, {1})));
    assert_ok(weft_set(w, RUNNER, Owes, {VICTIM, 5}));
    assert_ok(weft_resource_set(w, Score, {0}));
    hashes[0] = hash_of(w);
    return w;
}

weft_recording *checked_start(weft_world *w, const weft_recording_desc *desc) {
    weft_recording *recording = weft_recording_start(w, desc);
    if (!recording) fail_msg("%s", weft_last_error(w)->message);
    return recording;
}

void set_inputs(weft_world *w) {
    static const char *const chats[] = {"", "hello", "go left", "hello"};
    weft_resource_set(w, Input, {(int32_t)(step_of(w) / 3 % 7), chats[step_of(w) / 20 % COUNT_OF(chats)]});
}

void play_until(weft_world *w, uint64_t step) {
    while (step_of(w) < step) {
        set_inputs(w);
        assert_ok(weft_step(w));
        hashes[step_of(w) % MOST_STEPS] = hash_of(w);
    }
}

weft_step_info step_info(const weft_recording *recording, uint64_t step) {
    weft_step_info info = {0};
    assert_true(weft_recording_describe_step(recording, step, &info));
    return info;
}

uint32_t count_changes(const weft_recording *recording) {
    weft_steps steps = weft_recording_steps(recording);
    uint32_t count = 0;
    for (uint64_t step = steps.first; step <= steps.last; step++) count += step_info(recording, step).was_changed;
    return count;
}

bool never(UNUSED weft_world *w, UNUSED void *ctx) { return false; }

const char *scratch_path(void) {
    static char path[64];
    if (!*path) (void)snprintf(path, sizeof path, "test_recording.%ld.weftrec", (long)getpid());
    return path;
}

int main(int argc, char **argv) {
    int status = run_suite(argc, argv);
    (void)remove(scratch_path());
    return status;
}
