/* All the state of the game. Whatever is here is hashed, saved and rewound with no further code. */
#ifndef ARENA_TYPES_H
#define ARENA_TYPES_H

#include "vec.h"

/* The prefabs give these by number. */
typedef enum {
    SHAPE_THREAD,
    SHAPE_SPARK,
    SHAPE_SHADOW,
    SHAPE_RING,
    SHAPE_SHIP,
    SHAPE_TURRET = 5,
    SHAPE_MITE = 6,
    SHAPE_DART = 7,
    SHAPE_CARRIER = 8,
    SHAPE_BULLET,
    SHAPE_MISSILE,
    SHAPE_PLASMA,
    SHAPE_GEM,
    SHAPE_COUNT
} Shape;

/* An entity is drawn if it has a weft_transform, a Sprite and a Tint. They are three components because they change
 * at different times, and a column is what gets dirty. */
WEFT_STRUCT(Sprite, {
    uint32_t shape;
    float radius;
});

WEFT_STRUCT(Tint, { uint8_t r, g, b, a; });

typedef Vec Velocity;
WEFT_DECLARE(Velocity);

WEFT_STRUCT(Ship, {
    int32_t hull, level, gems;
    float gun_wait, missile_wait, pulse_wait, shield; /**< Seconds left. */
});

/** A child of the ship or of a carrier. */
WEFT_STRUCT(Turret, {
    float wait, seconds; /**< Until the next shot, and between two. */
    float range;         /**< A hostile one fires at any distance. */
    bool hostile;
});

WEFT_STRUCT(Enemy, {
    float health, speed, agility;
    float spin; /**< 0: it faces where it flies. */
    Tint tint;  /**< Its own, to go back to after fire and frost. */
});

/** What an enemy leaves behind. */
WEFT_STRUCT(Bounty, {
    uint32_t score, sparks;
    float gems; /**< On average. */
    bool shockwave;
});

/** Enableable: every enemy has both, and they flip hundreds of times a second without moving a row. */
WEFT_STRUCT(Burning, { float seconds; });
WEFT_STRUCT(Stunned, { float seconds; });

WEFT_STRUCT(Bullet, { int32_t hits_left; });

/** The edge from a missile to its prey. Weft removes it when the prey dies. */
WEFT_STRUCT(Homing, { weft_entity target; });

WEFT_STRUCT(Shockwave, { float speed; });

/** A resource: what the player is doing in this step. */
WEFT_STRUCT(Input, {
    Vec move, aim;
    bool fire, pulse;
});

/** A resource. */
WEFT_STRUCT(Round, { uint32_t steps, score, kills; });

/** A resource. The tiles have consecutive IDs, row by row. */
WEFT_STRUCT(Floor, { weft_entity first_tile; });

/** An event at the world's address: something should be seen to blow up. */
WEFT_STRUCT(Blast, {
    Vec at;
    float radius;
    uint32_t sparks;
    Tint tint;
    bool shockwave;
});

WEFT_DECLARE_TAG(Missile);
WEFT_DECLARE_TAG(Plasma);
WEFT_DECLARE_TAG(Gem);
WEFT_DECLARE_TAG(Spark);
WEFT_DECLARE_TAG(Tile);
WEFT_DECLARE_TAG(Shadow);

void types_register(weft_world *w);

/** Reads the enemies and turrets, again if need be. One whose file is wrong stays as it was, and Weft says why. */
bool prefabs_read(weft_world *w, const char *folder);

#endif
