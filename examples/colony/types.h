/* All the state of the game. It is in whole numbers, so every platform computes the same. */
#ifndef COLONY_TYPES_H
#define COLONY_TYPES_H

#include <weft/weft.h>

/* Anything on the map. */
WEFT_STRUCT(Position, { int32_t x, y; });
WEFT_STRUCT(Look, {
    const char *glyphs; /* of a unit, one for each faction's banner */
    int32_t layer;      /* a higher one is drawn over a lower */
});
WEFT_STRUCT(Cost, {
    const char *item;
    int32_t amount;
});

/* A buffer: what a worker carries, or a camp has in store. */
WEFT_STRUCT(Stack, {
    const char *item;
    int32_t amount;
});
WEFT_STRUCT(Plant, {
    const char *item;
    int32_t amount, most;
});
WEFT_STRUCT(Hut, { int32_t beds; });

/* A unit is in a squad, which serves a faction. The faction's entity is also its camp. */
WEFT_STRUCT(InSquad, { weft_entity target; });
WEFT_STRUCT(Serves, { weft_entity target; });
WEFT_STRUCT(AtWarWith, { weft_entity target; });
WEFT_STRUCT(Squad, { Position rally; });
WEFT_STRUCT(Faction, {
    weft_entity workers, guards; /* its squads */
    int32_t banner;
    int32_t born, fallen, beds;
    int32_t anger;
});

/* Units. */
WEFT_STRUCT(Health, { int32_t points, most; });
WEFT_STRUCT(Bleeding, { int32_t steps; });
WEFT_STRUCT(Legs, { int32_t pace, wait; }); /* in steps for each tile */
WEFT_STRUCT(Goal, { Position at; });
WEFT_STRUCT(Waypoint, { Position at; }); /* a buffer: the tiles that lead to the goal */
WEFT_STRUCT(Worker, {
    weft_entity plant;
    int32_t capacity;
});
WEFT_STRUCT(Soldier, { int32_t sight; });
WEFT_STRUCT(Weapon, { int32_t damage, bleeding, range, reload, wait; }); /* of a soldier's child */

/* Events, which systems receive in their inboxes. */
WEFT_STRUCT(Hit, {
    weft_entity victim;
    int32_t damage, bleeding;
});
WEFT_STRUCT(Death, { weft_entity faction; });
WEFT_STRUCT(Treaty, {
    weft_entity first, second;
    bool broken;
});

void types_register(weft_world *w);

/* Makes a prefab of each file that the game needs from `folder`. */
void prefabs_read(weft_world *w, const char *folder);

#endif
