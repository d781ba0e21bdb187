/* Scenes: the entities, values and arithmetic that every library is given. Included from C and C++. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define FRAME_SECONDS (1.0F / 60)

enum {
    MAX_TAGS = 13,       /* their combinations give up to 8,192 archetypes */
    MAX_CARGO = 8,       /* further components on an entity */
    MAX_CARGO_SIZE = 64, /* bytes in one of them */
    SURVIVORS = 16,      /* entities that a despawn or flip must leave, so that its checksum says something */
    EMITS = 10000,
    SYSTEMS = 100,
    HEAVY_SYSTEMS = 8,
    SYSTEM_FRAMES = 100,
    HEAVY_FRAMES = 5,
    NEW_QUERIES = 100,
    EMPTY_WORLDS = 50
};

typedef struct Position {
    float x, y;
} Position;

typedef struct Velocity {
    float x, y;
} Velocity;

typedef struct Health {
    int32_t points, most;
} Health;

typedef struct Damage {
    uint32_t points;
} Damage;

/* A translation and a rotation. Local is relative to the parent's Global. */
typedef struct Local {
    float x, y, cosine, sine;
} Local;

typedef struct Global {
    float x, y, cosine, sine;
} Global;

/* How an entity says that it is burning. */
typedef enum status_form { STATUS_ENABLEABLE, STATUS_TAG, STATUS_FIELD, STATUS_SPARSE } status_form;

/* Entity i has a Position, a Velocity, all the cargo, and a tag for each bit of `i % archetypes`. */
typedef struct scene {
    uint32_t entities;
    uint32_t archetypes;       /* 0: 1 */
    uint32_t cargo[MAX_CARGO]; /* sizes, up to the first 0 */
    uint32_t idle_types;       /* registered and never used */
    uint32_t idle_queries;     /* that want a Health, and so match none of these entities */
    uint32_t idle_archetypes;  /* with a Position and a Velocity, and no entity any more */
    uint32_t idle_observers;   /* at other addresses */
    uint32_t percent_burning;
    status_form status;
    uint32_t children; /* of each node of a tree */
    uint32_t steps;    /* replayed after a restore */
    uint32_t reach;    /* how many places a key that is out of order has moved, at most */
    uint32_t workers;
    bool declared;  /* Weft's systems say what they write */
    bool scattered; /* siblings are spawned in no order, rather than one after another */
    bool unmasked;  /* Weft loops over runs of enabled rows, with no mask */
    bool churn;     /* the world changes between one loop or step and the next */
    bool sparse;    /* the component or edge under test is stored outside the archetype, where a library can do that */
    bool bare;      /* a library may go below its usual call for the work, and give up what that call does besides */
} scene;

/* How many entities a shuffled despawn or flip takes. */
static inline uint32_t victim_count(const scene *s) { return s->entities > SURVIVORS ? s->entities - SURVIVORS : 1; }

static inline uint32_t cargo_count(const scene *s) {
    uint32_t count = 0;
    while (count < MAX_CARGO && s->cargo[count]) count++;
    return count;
}

static inline uint32_t cargo_align(uint32_t size) { return size % 8 == 0 ? 8 : size % 4 == 0 ? 4 : 1; }

/* As a program that knows its types would copy one: with no call. */
static inline void copy_cargo(void *to, const void *from, uint32_t size) {
    switch (size) {
    case 1: memcpy(to, from, 1); break;
    case 4: memcpy(to, from, 4); break;
    case 8: memcpy(to, from, 8); break;
    case 12: memcpy(to, from, 12); break;
    case 16: memcpy(to, from, 16); break;
    case MAX_CARGO_SIZE: memcpy(to, from, MAX_CARGO_SIZE); break;
    default: memcpy(to, from, size);
    }
}

static inline uint32_t tag_count(const scene *s) {
    uint32_t count = 0;
    while (1U << count < s->archetypes) count++;
    return count;
}

/* The tags of the next entity, as bits. */
static inline uint32_t next_tags(const scene *s, uint32_t tags) { return tags + 1 < s->archetypes ? tags + 1 : 0; }

static inline uint32_t lowest_bit(uint64_t bits) { return (uint32_t)__builtin_ctzll(bits); }

/* The output function of SplitMix64. */
static inline uint64_t mix(uint64_t x) {
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

static inline uint64_t bits_of(const Position *position) {
    uint64_t bits;
    memcpy(&bits, position, sizeof bits);
    return bits;
}

/* An entity is known by its position, since IDs differ between libraries. Digests are summed, since order does. */
static inline uint64_t digest(const Position *position, const void *value, size_t size) {
    uint64_t hash = mix(bits_of(position));
    for (size_t done = 0; done < size; done += sizeof hash) {
        uint64_t word = 0;
        if (size - done >= sizeof word)
            memcpy(&word, (const char *)value + done, sizeof word);
        else
            memcpy(&word, (const char *)value + done, size - done);
        hash = mix(hash ^ word);
    }
    return hash;
}

static inline Position position_of(uint32_t i) {
    Position position = {(float)(int32_t)i, 1};
    return position;
}

static inline Velocity velocity_of(uint32_t i) {
    Velocity velocity = {2, (float)(int32_t)(i & 0xff)};
    return velocity;
}

/* What a loop overwrites an entity's Velocity with. */
static inline Velocity velocity_at(const Position *position, uint32_t pass) {
    Velocity velocity = {position->x, (float)(int32_t)pass};
    return velocity;
}

static inline Health full_health(void) {
    Health health = {100, 100};
    return health;
}

static inline bool starts_burning(uint32_t i, uint32_t percent) { return mix(i) % 100 < percent; }

static inline void advance(Position *position, const Velocity *velocity) {
    Position moved = {position->x + velocity->x * FRAME_SECONDS, position->y + velocity->y * FRAME_SECONDS};
    *position = moved;
}

/* Enough dependent arithmetic that memory does not limit a second worker. */
static inline void advance_slowly(Position *position, const Velocity *velocity) {
    enum { SUBSTEPS = 100 };
    Position p = *position;
    for (int step = 0; step < SUBSTEPS; step++) {
        p.x += (velocity->x - p.y) * FRAME_SECONDS;
        p.y += (velocity->y + p.x) * FRAME_SECONDS;
    }
    *position = p;
}

/* Node 0 is the root, and every parent has a lower number than its children. */
static inline uint32_t parent_of(uint32_t node, uint32_t children) { return (node - 1) / children; }

static inline Local local_of(uint32_t node) {
    Local local = {(float)(int32_t)node, 1, 0.6F, 0.8F};
    return local;
}

static inline Global global_of(uint32_t i) {
    Global global = {(float)(int32_t)i, 0, 1, 0};
    return global;
}

static inline Global compose(const Global *parent, const Local *local) {
    Global global = {parent->x + parent->cosine * local->x - parent->sine * local->y,
                     parent->y + parent->sine * local->x + parent->cosine * local->y,
                     parent->cosine * local->cosine - parent->sine * local->sine,
                     parent->sine * local->cosine + parent->cosine * local->sine};
    return global;
}

/* `parent` is NULL for the root. */
static inline uint64_t digest_node(const Local *local, const Global *global, const Local *parent) {
    Position link = {local->x, parent ? parent->x : -1};
    return digest(&link, global, sizeof *global);
}

#endif
