/* Rollback: run ahead on a guess, take it back, and end where the true inputs lead. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Position, { float x; });
WEFT_STRUCT(Input, { float push; });

enum { STEPS = 8 };

/* All that a step reads is in the world: the input and the random generator too. */
static void drift(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    float push = weft_resource(span->world, Input)->push;
    weft_random *random = weft_resource_mut(span->world, weft_random);
    Position *position = weft_column_mut(span, Position);
    for (uint32_t i = 0; i < span->count; i++) {
        position[i].x += (push + weft_random_float(random)) * (float)dt;
        if (push > 0) weft_spawn(span->world, WEFT_VALUE(weft_ttl, {0.05}));
    }
}

static weft_world *create_game(void) {
    weft_world *w = weft_world_create(&(weft_world_desc){.seed = 7});
    CHECK(w != NULL);
    weft_register_component(w, Position);
    weft_register_resource(w, Input);
    weft_query *boats = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}});
    weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_UPDATE, .query = boats, .each = drift});
    weft_spawn(w, WEFT_DEFAULT(Position));
    return w;
}

/* Returns the hash of the world that results. */
static uint64_t play(weft_world *w, float push) {
    weft_resource_set(w, Input, {push});
    for (int i = 0; i < STEPS; i++) weft_step(w);
    uint64_t hash = 0;
    CHECK(weft_world_hash(w, &hash) == WEFT_OK);
    return hash;
}

int main(void) {
    weft_world *server = create_game(), *client = create_game();
    uint64_t truth = play(server, -1);

    weft_checkpoint *confirmed = weft_checkpoint_create(client);
    CHECK(weft_checkpoint_save(confirmed) == WEFT_OK);
    CHECK(play(client, +1) != truth);
    CHECK(weft_rollback(confirmed) == WEFT_OK);
    CHECK(play(client, -1) == truth);

    /* Had a system kept state outside the world, this would name the first field to show it. */
    CHECK(weft_sync_test(client, &(weft_sync_desc){.steps = STEPS}) == WEFT_OK);

    printf("the client took back %d steps and agrees with the server\n", STEPS);
    weft_world_destroy(client);
    weft_world_destroy(server);
    return 0;
}
