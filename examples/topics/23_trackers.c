/* Trackers: a map of how crowded each room is, which follows the world through a rollback with no code for that. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Room, { int32_t number; });
WEFT_DECLARE_TAG(Asleep);

enum { ROOMS = 4, GUESTS = 1000 };

/* Counts do not depend on the order of the changes, so the simulation may read them. Returns how many there were. */
static uint32_t follow(weft_tracker *tracker, int crowd[ROOMS]) {
    uint32_t count;
    const weft_change *changes = weft_tracker_poll(tracker, &count);
    for (uint32_t i = 0; i < count; i++) {
        const Room *before = changes[i].before, *now = changes[i].now;
        if (before) crowd[before->number]--;
        if (now) crowd[now->number]++;
    }
    return count;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Room);
    weft_register_component(w, Asleep);

    weft_entity guests[GUESTS];
    for (int i = 0; i < GUESTS; i++) guests[i] = weft_spawn(w, WEFT_VALUE(Room, {i % 2}));

    weft_query *indoors = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Room)}});
    weft_tracker *tracker = weft_tracker_create(indoors, Room);
    int crowd[ROOMS] = {0};
    CHECK(follow(tracker, crowd) == GUESTS && crowd[0] == 500 && crowd[1] == 500);

    weft_checkpoint *evening = weft_checkpoint_create(w);
    weft_checkpoint_save(evening);

    /* The same value again is no change, and nor is a move to another archetype. */
    weft_set(w, guests[0], Room, {0});
    weft_add(w, guests[1], Asleep);
    CHECK(follow(tracker, crowd) == 0);

    weft_get_mut(w, guests[2], Room)->number = 3;
    weft_despawn(w, guests[3]);
    CHECK(follow(tracker, crowd) == 2 && crowd[0] == 499 && crowd[1] == 499 && crowd[3] == 1);

    /* A rollback marks every column, yet the tracker reports only the two guests whom it affects. */
    weft_rollback(evening);
    uint32_t undone = follow(tracker, crowd);
    CHECK(undone == 2 && crowd[0] == 500 && crowd[1] == 500 && crowd[3] == 0);

    printf("the rollback changed %u of %d guests\n", undone, GUESTS);
    weft_world_destroy(w);
    return 0;
}
