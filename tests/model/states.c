/* The state stack, and the actions of its transitions. */
#include "game.h"

bool names_restore(int state) {
    for (int t = 0; t < TRANSITION_COUNT; t++)
        if (ref.actions[state][t] == WEFT_STATE_RESTORE) return true;
    return false;
}

static void act(call_kind kind, int effect, type_set members, type_set holder) {
    submit((call){.kind = kind,
                  .values = {{.type = effect}},
                  .filter = {.include = members, .with_disabled = true},
                  .holder = holder});
}

static void make_transition(int state, transition t) {
    weft_state_action action = ref.actions[state][t];
    if (action == WEFT_STATE_DEFAULT) action = t == EXIT ? WEFT_STATE_DESPAWN : WEFT_STATE_KEEP;
    type_set tag = ONLY(FIRST_STATE + state), holder = names_restore(state) ? tag : 0;
    switch (action) {
    case WEFT_STATE_PAUSE: act(CALL_BATCH_ADD, PAUSED, tag, holder); break;
    case WEFT_STATE_DISABLE: act(CALL_BATCH_ADD, DISABLED, tag, holder); break;
    case WEFT_STATE_RESUME: act(CALL_BATCH_REMOVE, PAUSED, tag, 0); break;
    case WEFT_STATE_ENABLE: act(CALL_BATCH_REMOVE, DISABLED, tag, 0); break;
    case WEFT_STATE_DESPAWN: act(CALL_BATCH_DESPAWN, 0, tag, 0); break;
    case WEFT_STATE_RESTORE:
        act(CALL_BATCH_REMOVE, PAUSED, 0, holder);
        act(CALL_BATCH_REMOVE, DISABLED, 0, holder);
        break;
    default: break;
    }
    hear((notice){NOTICE_TRANSITION, state * TRANSITION_COUNT + (int)t, WEFT_WORLD, 0});
}

outcomes push_state(int state) {
    for (int i = 0; i < now.state_depth; i++)
        if (now.states[i] == state) return OUTCOME(WEFT_ERROR_CONFLICT) | OUTCOME(WEFT_ERROR_STATE);
    if (now.state_depth) make_transition(now.states[now.state_depth - 1], BLUR);
    now.states[now.state_depth++] = state;
    make_transition(state, ENTER);
    return SUCCESS;
}

outcomes pop_state(void) {
    if (!now.state_depth) return OUTCOME(WEFT_ERROR_MISSING) | OUTCOME(WEFT_ERROR_STATE);
    make_transition(now.states[--now.state_depth], EXIT);
    if (now.state_depth) make_transition(now.states[now.state_depth - 1], FOCUS);
    return SUCCESS;
}
