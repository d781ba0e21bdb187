/* Events: messages to an entity or to the world, and the observers that get them. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Health, { int32_t points; });
WEFT_STRUCT(Hit, { int32_t damage; });

static void take_hit(weft_world *w, weft_entity victim, const void *event, void *ctx) {
    (void)ctx;
    const Hit *hit = event;
    Health *health = weft_get_mut(w, victim, Health);
    health->points -= hit->damage;
    if (health->points <= 0) weft_despawn(w, victim);
}

/* The entity can still be read. */
static void mourn(weft_world *w, weft_entity address, const void *event, void *ctx) {
    (void)address;
    const weft_on_despawn *despawn = event;
    printf("the %s has fallen\n", weft_get(w, despawn->entity, weft_name)->text);
    ++*(int *)ctx;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Health); /* An event, such as Hit, needs no registration. */

    int fallen = 0;
    weft_observer_desc mourner = {
        .address = WEFT_WORLD, .event = WEFT_TYPE(weft_on_despawn), .run = mourn, .ctx = &fallen};
    weft_observe(w, &mourner);

    weft_entity ogre = weft_spawn(w, WEFT_VALUE(weft_name, {"ogre"}), WEFT_VALUE(Health, {50}));
    weft_entity ghost = weft_spawn(w, WEFT_VALUE(weft_name, {"ghost"}), WEFT_VALUE(Health, {1}));
    weft_observe(w, &(weft_observer_desc){.address = ogre, .event = WEFT_TYPE(Hit), .run = take_hit});

    /* Only the observers at the address hear an event. */
    weft_emit(w, ghost, Hit, {30});
    weft_emit(w, ogre, Hit, {30});
    CHECK(weft_get(w, ghost, Health)->points == 1 && weft_get(w, ogre, Health)->points == 20);

    weft_emit(w, ogre, Hit, {30});
    CHECK(fallen == 1 && !weft_has_observers(w, ogre, Hit));

    weft_stop_observing(w, &mourner);
    weft_despawn(w, ghost);
    CHECK(fallen == 1);

    weft_world_destroy(w);
    return 0;
}
