/* The types that the suites share. */
#ifndef TEST_TYPES_H
#define TEST_TYPES_H

#include <weft/weft.h>

#include <stdalign.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Position {
    float x, y;
} Position;

typedef struct Velocity {
    float x, y;
} Velocity;

/** Its default is FULL_HEALTH. */
typedef struct Health {
    int32_t points;
} Health;
enum { FULL_HEALTH = 100 };

/** Enableable, as are Shield (which starts off) and the tag Stunned. Frozen, Enemy and Marked are plain tags. */
typedef struct Burning {
    int32_t damage;
} Burning;

typedef struct Shield {
    int32_t strength;
} Shield;

typedef struct Label {
    const char *text;
} Label;

/** Holds an entity without being a relationship. */
typedef struct Aim {
    weft_entity at;
} Aim;

enum { WIDE_ALIGN = 64 };
typedef struct Wide {
    alignas(WIDE_ALIGN) float lanes[16];
} Wide;

/** Dense, any number of targets, no index. */
typedef struct Likes {
    weft_entity target;
    int32_t amount;
} Likes;

/** Dense, exclusive, indexed. */
typedef struct Follows {
    weft_entity target;
    float delay;
} Follows;

/** Sparse, any number of targets. */
typedef struct Owes {
    weft_entity target;
    int32_t amount;
} Owes;

/** Dense, exclusive, indexed and cascading. */
typedef struct PartOf {
    weft_entity target;
} PartOf;

/** A resource, not set at first. */
typedef struct Score {
    int64_t points;
} Score;

/** An event, so never registered. */
typedef struct Hit {
    int32_t damage;
} Hit;

/** Has `copy`, `drop`, `save` and `load`. Pass `{value}` to a set: each copy gets a token of its own. */
typedef struct Tracked {
    int32_t value;
    void *token;
} Tracked;

/** Has `drop` alone, and is transient. Build one with owned_make. */
typedef struct Owned {
    int32_t value;
    void *token;
} Owned;

/** What the hooks of Tracked and Owned have seen. They update it atomically. */
typedef struct test_ledger {
    int64_t live; /**< Values built and not yet dropped. */
    int64_t copies, drops;
    int64_t strays;       /**< Drops of a Tracked that no hook built. */
    int64_t fail_copy_at; /**< The copy to fail, counted from 1 like `copies`. 0: none. */
} test_ledger;

/** Registers all of the above but Hit and the tags Ping and Unregistered. Returns the first error. */
weft_result register_common_types(weft_world *w, test_ledger *ledger);

/** Tracked's desc, for other types of its layout or with other flags. */
weft_type_desc tracked_desc(test_ledger *ledger);

/** A value that the caller owns, as a bundle's factory must build. */
Tracked tracked_make(test_ledger *ledger, int32_t value);

Owned owned_make(test_ledger *ledger, int32_t value);

/** Releases a value that Weft did not take. */
void owned_release(test_ledger *ledger, Owned *owned);

#ifdef __cplusplus
}
#endif

WEFT_DECLARE(Position);
WEFT_DECLARE(Velocity);
WEFT_DECLARE(Health);
WEFT_DECLARE(Burning);
WEFT_DECLARE(Shield);
WEFT_DECLARE(Label);
WEFT_DECLARE(Aim);
WEFT_DECLARE(Wide);
WEFT_DECLARE(Likes);
WEFT_DECLARE(Follows);
WEFT_DECLARE(Owes);
WEFT_DECLARE(PartOf);
WEFT_DECLARE(Score);
WEFT_DECLARE(Hit);
WEFT_DECLARE(Tracked);
WEFT_DECLARE(Owned);
WEFT_DECLARE_TAG(Frozen);
WEFT_DECLARE_TAG(Enemy);
WEFT_DECLARE_TAG(Marked);
WEFT_DECLARE_TAG(Stunned);
WEFT_DECLARE_TAG(Ping);
WEFT_DECLARE_TAG(Unregistered);

#endif
