/* A ring of checkpoints and a ring of inputs. */
#include "history.h"

#include "../check.h"

void history_init(History *history, weft_world *w) {
    history->world = w;
    for (int i = 0; i < KEYFRAMES; i++) history->keyframes[i] = weft_checkpoint_create(w);
    history_forget(history);
}

void history_forget(History *history) { history->oldest = history->now = 0; }

static weft_checkpoint *keyframe_before(const History *history, uint32_t step) {
    return history->keyframes[step / KEYFRAME_STEPS % KEYFRAMES];
}

void history_step(History *history, const Input *input) {
    if (history->now % KEYFRAME_STEPS == 0) {
        CHECK(weft_checkpoint_save(keyframe_before(history, history->now)) == WEFT_OK);
        if (history->now - history->oldest == HISTORY_STEPS) history->oldest += KEYFRAME_STEPS;
    }
    history->inputs[history->now++ % HISTORY_STEPS] = *input;
    game_step(history->world, input);
}

void history_rewind(History *history, uint32_t steps) {
    uint32_t room = history->now - history->oldest;
    if (room == 0 || steps == 0) return;
    history->now -= steps < room ? steps : room;

    CHECK(weft_checkpoint_restore(keyframe_before(history, history->now)) == WEFT_OK);
    for (uint32_t step = history->now - history->now % KEYFRAME_STEPS; step < history->now; step++)
        game_step(history->world, &history->inputs[step % HISTORY_STEPS]);
}
