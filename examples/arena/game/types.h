/* All the state of the game. Whatever is here is hashed, saved and rewound with no further code. */
#ifndef ARENA_TYPES_H
#define ARENA_TYPES_H

#include "vec.h"

typedef enum {
    SHAPE_THREAD,
    SHAPE_SPARK,
    SHAPE_SHADOW,
    SHAPE_RING,
    SHAPE_SHIP,
    SHAPE_TURRET,
    SHAPE_MITE,
    SHAPE_DART,
    SHAPE_CARRIER,
    SHAPE_BULLET,
    SHAPE_MISSILE,
    SHAPE_PLASMA,
    SHAPE_GEM,
    SHAPE_COUNT
} Shape;

/* An entity is drawn if it has a weft_transform, a Sprite and a Tint. They are three components because they change
 * at different times, and a column is what gets dirty. */
typedef struct {
    uint32_t shape;
    float radius;
} Sprite;

typedef struct {
    uint8_t r, g, b, a;
} Tint;

typedef Vec Velocity;

typedef struct {
    int32_t hull, level, gems;
    float gun_wait, missile_wait, pulse_wait, shield; /**< Seconds left. */
} Ship;

/** A child of the ship or of a carrier. */
typedef struct {
    float wait;
    bool hostile;
} Turret;

typedef struct {
    uint32_t breed;
    float health, speed;
} Enemy;

/** Enableable: every enemy has both, and they flip hundreds of times a second without moving a row. */
typedef struct {
    float seconds;
} Burning, Stunned;

typedef struct {
    int32_t hits_left;
} Bullet;

/** The edge from a missile to its prey. Weft removes it when the prey dies. */
typedef struct {
    weft_entity target;
} Homing;

typedef struct {
    float speed;
} Shockwave;

/** A resource: what the player is doing in this step. */
typedef struct {
    Vec move, aim;
    bool fire, pulse;
} Input;

/** A resource. */
typedef struct {
    uint32_t steps, score, kills;
} Round;

/** A resource. The tiles have consecutive IDs, row by row. */
typedef struct {
    weft_entity first_tile;
} Floor;

/** An event at the world's address: something should be seen to blow up. */
typedef struct {
    Vec at;
    float radius;
    uint32_t sparks;
    Tint tint;
    bool shockwave;
} Blast;

WEFT_DECLARE(Sprite);
WEFT_DECLARE(Tint);
WEFT_DECLARE(Velocity);
WEFT_DECLARE(Ship);
WEFT_DECLARE(Turret);
WEFT_DECLARE(Enemy);
WEFT_DECLARE(Burning);
WEFT_DECLARE(Stunned);
WEFT_DECLARE(Bullet);
WEFT_DECLARE(Homing);
WEFT_DECLARE(Shockwave);
WEFT_DECLARE(Input);
WEFT_DECLARE(Round);
WEFT_DECLARE(Floor);
WEFT_DECLARE(Blast);
WEFT_DECLARE_TAG(Missile);
WEFT_DECLARE_TAG(Plasma);
WEFT_DECLARE_TAG(Gem);
WEFT_DECLARE_TAG(Spark);
WEFT_DECLARE_TAG(Tile);
WEFT_DECLARE_TAG(Shadow);

void types_register(weft_world *w);

#endif
