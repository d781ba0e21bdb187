/* The built-ins at work: a turret that follows its tank, and a flash that expires. */
#include <weft/weft.h>

#include "../check.h"

#include <math.h>

static const float QUARTER_TURN = 1.5707964f;

static bool is_at(const weft_world *w, weft_entity e, float x, float y) {
    const weft_transform *place = weft_get(w, e, weft_transform);
    return fabsf(place->x - x) < 0.001f && fabsf(place->y - y) < 0.001f;
}

static weft_entity attach(weft_world *w, weft_entity parent, float ahead) {
    return weft_spawn(w, WEFT_VALUE(weft_child_of, {parent}),
                      WEFT_VALUE(weft_relative_transform, weft_relative_transform_at(ahead, 0, 0)));
}

int main(void) {
    weft_world *w = weft_world_create(&(weft_world_desc){.timestep = 0.25});
    CHECK(w != NULL);

    weft_entity tank = weft_spawn(w, WEFT_VALUE(weft_transform, weft_transform_at(100, 50, 0)));
    /* An entity that only groups others needs no transform. */
    weft_entity weapons = weft_spawn(w, WEFT_VALUE(weft_child_of, {tank}));
    weft_entity turret = attach(w, weapons, 10);
    weft_entity flash = attach(w, turret, 5);
    weft_set(w, flash, weft_ttl, {0.6});

    weft_step(w);
    CHECK(is_at(w, turret, 110, 50) && is_at(w, flash, 115, 50));

    weft_get_mut(w, tank, weft_transform)->rotation = QUARTER_TURN;
    weft_step(w);
    CHECK(is_at(w, turret, 100, 60) && is_at(w, flash, 100, 65));

    weft_step(w);
    CHECK(!weft_is_alive(w, flash));

    const weft_transform *place = weft_get(w, turret, weft_transform);
    printf("the turret is at %g, %g\n", (double)place->x, (double)place->y);
    weft_world_destroy(w);
    return 0;
}
