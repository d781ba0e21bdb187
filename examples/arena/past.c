/* Recording the arena is one call, and rewinding it or playing a file is a seek. */
#include "past.h"

#include <inttypes.h>
#include <stdio.h>

static uint64_t step_now(const Past *past) { return weft_world_time(past->world).step; }

bool past_record(Past *past, weft_world *w, const char *path) {
    *past = (Past){.world = w, .path = path, .last_played = weft_world_time(w).step};
    past->recording = weft_recording_start(w, &(weft_recording_desc){.inputs = {WEFT_TYPE(Input)}, .path = path});
    return past->recording != NULL;
}

bool past_open(Past *past, weft_world *w, const char *path) {
    *past = (Past){.world = w, .recording = weft_recording_open(w, path), .path = path, .is_replay = true};
    if (weft_recording_seek(past->recording, weft_recording_steps(past->recording).first) != WEFT_OK) return false;
    if (weft_has(w, ship_find(w), Ship)) return true;
    fprintf(stderr, "%s is a recording of another game\n", path);
    return false;
}

/* Without a recording the game goes on, and only cannot be rewound. */
void past_forget(Past *past) {
    weft_recording_close(past->recording);
    past_record(past, past->world, past->path);
}

void past_play(Past *past, const Input *input) {
    bool is_playing = weft_state_is(past->world, "play");
    game_step(past->world, input);
    if (is_playing) past->last_played = step_now(past);
}

const char *past_advance(Past *past, uint32_t steps) {
    uint64_t now = step_now(past), last = weft_recording_steps(past->recording).last;
    if (past->is_held || now == last) return NULL;
    uint64_t target = last - now < steps ? last : now + steps;
    past->is_held = weft_recording_seek(past->recording, target) != WEFT_OK;
    if (past->is_held) return "see the terminal";
    if (target < last) return NULL;
    printf("%s has been replayed to its end, at step %" PRIu64 "\n", past->path, last);
    fflush(stdout);
    return "end of the replay";
}

/* Pausing is a change between steps, so the recording knows where a pause began. */
static uint64_t step_before_pause(const Past *past, uint64_t step) {
    weft_step_info info;
    while (weft_recording_describe_step(past->recording, step - 1, &info)) {
        step--;
        if (info.was_changed) break;
    }
    return step;
}

void past_rewind(Past *past, uint32_t steps) {
    weft_steps held = weft_recording_steps(past->recording);
    uint64_t from = past->is_replay ? step_now(past) : past->last_played;
    if (from <= held.first || from > held.last) return;
    uint64_t target = from - held.first < steps ? held.first : from - steps;
    if (weft_recording_seek(past->recording, target) != WEFT_OK) return;
    if (!past->is_replay && weft_state_is(past->world, "pause"))
        weft_recording_seek(past->recording, step_before_pause(past, target));
    past->last_played = step_now(past);
}

float past_share(const Past *past) {
    weft_steps held = weft_recording_steps(past->recording);
    uint64_t now = past->is_replay ? step_now(past) : past->last_played;
    if (now <= held.first || now > held.last) return 0;
    return (float)(now - held.first) / (float)(past->is_replay ? held.last - held.first : ROUND_STEPS);
}
