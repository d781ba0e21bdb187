/* Recording: play with a bug in the game, ask which system did it, and go back to see. */
#include <weft/recording.h>

#include "../check.h"

#include <inttypes.h>
#include <string.h>

WEFT_STRUCT(Health, { int32_t points; });
WEFT_STRUCT(Input, { int32_t healing; });

static void heal(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Health *health = weft_column_mut(span, Health);
    for (uint32_t i = 0; i < span->count; i++) health[i].points += weft_resource(span->world, Input)->healing;
}

/* The bug. Its call is staged, so no breakpoint on the removal would show it. */
static void tidy(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    const Health *health = weft_column(span, Health);
    for (uint32_t i = 0; i < span->count; i++)
        if (health[i].points > 255) weft_remove(span->world, span->entities[i], Health);
}

static bool keep_loss(weft_moment moment, const weft_change *change, void *loss) {
    if (!change->now) *(weft_moment *)loss = moment;
    return change->now != NULL;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    weft_register_component(w, Health);
    weft_register_resource(w, Input);
    weft_query *living = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Health)}});
    weft_system_add(w, &(weft_system_desc){"heal", WEFT_PHASE_FIXED_UPDATE, .query = living, .each = heal});
    weft_system_add(w, &(weft_system_desc){"tidy", WEFT_PHASE_FIXED_UPDATE, .query = living, .each = tidy});
    weft_entity knight = weft_spawn(w, WEFT_VALUE(Health, {100}));

    weft_recording *recording = weft_recording_start(w, &(weft_recording_desc){.inputs = {WEFT_TYPE(Input)}});
    for (int32_t step = 0; step < 600; step++) {
        weft_resource_set(w, Input, {step % 2});
        weft_step(w);
    }
    CHECK(!weft_has(w, knight, Health));

    weft_moment loss = {WEFT_NEVER, NULL};
    weft_history_desc history = {knight, WEFT_TYPE(Health), .visit = keep_loss, .ctx = &loss};
    CHECK(weft_recording_history(recording, &history) == WEFT_OK && loss.system && strcmp(loss.system, "tidy") == 0);
    CHECK(weft_recording_seek(recording, loss.step) == WEFT_OK && weft_get(w, knight, Health)->points == 255);
    printf("\"%s\" took the knight's Health in step %" PRIu64 "\n", loss.system, loss.step);

    weft_world_destroy(w);
    return 0;
}
