/* Inboxes: events that wait for a system's next run, and go back with a rollback. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Health, { int32_t points; });
WEFT_STRUCT(Hit, {
    weft_entity victim;
    int32_t damage;
});

static void take_hits(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    uint32_t count;
    const Hit *hits = weft_inbox(w, Hit, &count);
    for (uint32_t i = 0; i < count; i++) {
        /* The victim may have died since the event was emitted. */
        if (!weft_is_alive(w, hits[i].victim)) continue;
        Health *health = weft_get_mut(w, hits[i].victim, Health);
        health->points -= hits[i].damage;
        if (health->points <= 0) weft_despawn(w, hits[i].victim);
    }
}

static void count_fallen(weft_world *w, double dt, void *ctx) {
    (void)dt;
    *(uint32_t *)ctx += weft_inbox_count(w, weft_on_despawn);
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Health);
    weft_register_component(w, Hit); /* An event that is received must be registered, unless it is built in. */

    uint32_t fallen = 0;
    weft_system_add(
        w, &(weft_system_desc){
               .name = "take hits", .phase = WEFT_PHASE_FIXED_UPDATE, .run = take_hits, .receives = {WEFT_TYPE(Hit)}});
    weft_system_add(w, &(weft_system_desc){.name = "count the fallen",
                                           .phase = WEFT_PHASE_RENDER,
                                           .run = count_fallen,
                                           .ctx = &fallen,
                                           .receives = {WEFT_TYPE(weft_on_despawn)}});

    /* Nothing happens until the system runs. */
    weft_entity ogre = weft_spawn(w, WEFT_VALUE(Health, {50}));
    weft_emit(w, WEFT_WORLD, Hit, {ogre, 30});
    CHECK(weft_get(w, ogre, Health)->points == 50);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    weft_checkpoint_save(checkpoint);
    weft_step(w);
    weft_step(w);
    CHECK(weft_get(w, ogre, Health)->points == 20);

    /* The first hit waits again after a rollback, so with a second one the ogre falls. */
    weft_rollback(checkpoint);
    weft_emit(w, WEFT_WORLD, Hit, {ogre, 30});
    weft_step(w);
    CHECK(!weft_is_alive(w, ogre));

    /* A frame system gets what all the steps since the last frame have emitted. */
    weft_step(w);
    weft_update_frame(w, 1.0 / 60);
    printf("fallen: %u\n", (unsigned)fallen);
    CHECK(fallen == 1);

    weft_world_destroy(w);
    return 0;
}
