/* States: a menu over a game, each with entities that come and go with it. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Walker, { int32_t steps; });
WEFT_DECLARE_TAG(Button);

static void walk(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Walker *walker = weft_column_mut(span, Walker);
    for (uint32_t i = 0; i < span->count; i++) walker[i].steps++;
}

static void open_menu(weft_world *w, const char *state, void *ctx) {
    (void)ctx;
    printf("entered the %s\n", state);
    weft_spawn(w, WEFT_DEFAULT(Button), WEFT_VALUE(weft_key, {"resume"}));
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Walker);
    weft_register_component(w, Button);

    /* A logic query leaves out paused entities. */
    weft_query *walkers =
        weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Walker)}, .kind = WEFT_QUERY_LOGIC});
    weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_UPDATE, .query = walkers, .each = walk});
    weft_state_create(w,
                      &(weft_state_desc){.name = "game", .on_blur = WEFT_STATE_PAUSE, .on_focus = WEFT_STATE_RESTORE});
    weft_state_create(w, &(weft_state_desc){.name = "menu", .entered = open_menu});

    weft_state_push(w, "game");
    weft_entity hero = weft_spawn(w, WEFT_DEFAULT(Walker));
    weft_entity sleeper = weft_spawn(w, WEFT_DEFAULT(Walker), WEFT_DEFAULT(weft_paused));
    weft_step(w);

    weft_state_push(w, "menu");
    weft_step(w);
    CHECK(weft_get(w, hero, Walker)->steps == 1 && weft_key_find(w, "resume") != WEFT_NONE);

    /* Leaving a state despawns what was spawned in it. */
    weft_state_pop(w);
    weft_step(w);
    CHECK(weft_state_is(w, "game"));
    CHECK(weft_get(w, hero, Walker)->steps == 2 && weft_key_find(w, "resume") == WEFT_NONE);

    /* Restoring wakes only what the state paused. WEFT_STATE_RESUME would wake the sleeper too. */
    CHECK(weft_get(w, sleeper, Walker)->steps == 0);

    weft_state_pop(w);
    CHECK(weft_world_stats(w).entities == 0);

    weft_world_destroy(w);
    return 0;
}
