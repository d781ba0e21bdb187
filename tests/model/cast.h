/* The cast: one type for each feature that a type can have. To the reference, every value is a single number. */
#ifndef MODEL_CAST_H
#define MODEL_CAST_H

#include "tools.h"

#include <stdalign.h>

enum {
    PLAIN,
    WIDE,
    CHECKED, /* has `init`, and needs PLAIN */
    NEEDY,   /* needs CHECKED and LAMP */
    LAMP,
    DARK, /* starts off */
    FLAG,
    TAG,
    SHARED, /* has `copy` and `drop` */
    UNIQUE, /* has `drop` alone */
    NAME,
    KEY,
    AIM, /* holds an entity */
    SCRATCH,
    PATH,         /* a buffer of wide elements */
    CARGO,        /* an enableable buffer whose elements hold an entity and a string; needs PLAIN */
    TRAIL,        /* a transient buffer */
    WALKER,       /* needs PATH and CARGO */
    NEEDS_SPARSE, /* a column that needs SPARSE_SHARED and SPARSE_NEEDY */
    SPARSE_PLAIN,
    SPARSE_NEEDY, /* wide, and needs LAMP and SPARSE_TAG */
    SPARSE_TAG,
    SPARSE_SHARED,
    SPARSE_UNIQUE,
    SPARSE_TEXT,
    SPARSE_AIM,
    SPARSE_WALKER, /* needs PATH */
    LOCAL_NEEDY,   /* needs LOCAL_SHARED */
    LOCAL_SHARED,
    LOCAL_UNIQUE,
    DISABLED,
    PAUSED,
    PLACEHOLDER,
    FIRST_STATE,
    STATE_COUNT = 3,
    COMPONENT_COUNT = FIRST_STATE + STATE_COUNT,
    CHILD_OF = COMPONENT_COUNT,
    RELATIONSHIP_MIXES = 11,
    TYPE_COUNT = CHILD_OF + 1 + RELATIONSHIP_MIXES,
    TREASURE = TYPE_COUNT /* a resource with `copy` and `drop` */
};

typedef uint64_t type_set;
#define ONLY(type) ((type_set)1 << (type))
#define COMPONENTS (ONLY(COMPONENT_COUNT) - 1)
#define RELATIONSHIPS ((ONLY(TYPE_COUNT) - 1) & ~COMPONENTS)
#define ENABLEABLE (ONLY(LAMP) | ONLY(DARK) | ONLY(FLAG) | ONLY(SHARED) | ONLY(CARGO))
#define BUFFERS (ONLY(PATH) | ONLY(CARGO) | ONLY(TRAIL))
/** The transient types that have a column. */
#define TRANSIENT (ONLY(SCRATCH) | ONLY(TRAIL))
#define LOCAL (ONLY(LOCAL_NEEDY) | ONLY(LOCAL_SHARED) | ONLY(LOCAL_UNIQUE))
/** The components that have no column, local ones included. */
#define SPARSE (ONLY(LOCAL_UNIQUE + 1) - ONLY(SPARSE_PLAIN))
/** The types that have `drop` and no `copy`. */
#define UNIQUES (ONLY(UNIQUE) | ONLY(SPARSE_UNIQUE) | ONLY(LOCAL_UNIQUE))
#define AIMS (ONLY(AIM) | ONLY(SPARSE_AIM))
/** What a state's action can add. */
#define EFFECTS (ONLY(PAUSED) | ONLY(DISABLED))
/** The relationships with `cascade_delete`. */
#define CASCADES (ONLY(CHILD_OF) | ONLY(TYPE_COUNT - 3) | ONLY(TYPE_COUNT - 2) | ONLY(TYPE_COUNT - 1))
/** The types whose bytes a test may write through a pointer. */
#define WRITABLE                                                                                        \
    (ONLY(PLAIN) | ONLY(WIDE) | ONLY(CHECKED) | ONLY(NEEDY) | ONLY(LAMP) | ONLY(DARK) | ONLY(SCRATCH) | \
     ONLY(NEEDS_SPARSE) | ONLY(SPARSE_PLAIN) | ONLY(SPARSE_NEEDY) | ONLY(LOCAL_NEEDY))

static inline int first_type(type_set set) { return set ? __builtin_ctzll(set) : 0; }
static inline uint32_t count_types(type_set set) { return (uint32_t)__builtin_popcountll(set); }
#define EACH_TYPE(type, set)                                                          \
    for (type_set type##_left = (set), type##_once = 1; type##_once; type##_once = 0) \
        for (int type; type = first_type(type##_left), type##_left; type##_left &= type##_left - 1)

/** How a number is laid out as bytes. */
typedef enum shape { SHAPE_NONE, SHAPE_NUMBER, SHAPE_WIDE, SHAPE_TOKEN, SHAPE_TEXT, SHAPE_ENTITY, SHAPE_CARGO } shape;

typedef struct cargo {
    weft_entity aim;
    const char *text;
    int16_t number; /**< The one in the text. Padding follows it. */
} cargo;

typedef struct role {
    const char *name;
    shape shape;
    int32_t default_number;
    type_set needs;
    bool exclusive, sparse, reverse_index, cascade_delete;
} role;

extern const role roles[TREASURE + 1];
extern const weft_type *handles[TREASURE + 1];

static inline bool is_relationship(int type) { return (RELATIONSHIPS & ONLY(type)) != 0; }
static inline bool is_sparse(int type) { return (SPARSE & ONLY(type)) != 0; }
static inline bool is_buffer(int type) { return (BUFFERS & ONLY(type)) != 0; }
static inline bool is_unique(int type) { return (UNIQUES & ONLY(type)) != 0; }

typedef struct value {
    int type;
    bool given; /**< Otherwise the type's defaults. */
    int64_t number;
    weft_entity target;
    bool target_was_open; /**< Weft held the target to be alive or despawning when the call was made. */

    /* Of a buffer, whose elements count up from `number`. */
    uint32_t length;
    weft_entity aim;
    int64_t own_elements; /**< If not 0, the list of those that it is set to, which are some of its own. */
} value;

/** CHECKED's `init` refuses some numbers and adds to the rest, so that running it twice shows. */
enum { INIT_ADDS = 1000 };
static inline bool init_refuses(int64_t number) { return number % 8 == 7; }

enum { WIDE_BYTES = 64, TEXT_BYTES = 24 };

/** Room for any value and its text. */
typedef struct parcel {
    alignas(WIDE_BYTES) unsigned char bytes[WIDE_BYTES];
    char text[TEXT_BYTES];
} parcel;

/** Registers all but the states, starting from `first`, or from what that needs. */
void cast_register(weft_world *w, int first);

/** Builds the argument of a set or spawn, which of a buffer is one element. */
weft_value pack(const value *v, parcel *p);

/** Releases what Weft did not take, and spoils the rest so that a pointer kept to it shows. */
void discard(const value *v, parcel *p, bool accepted);

/** The number in a stored value, which must be whole, aligned and not yet dropped. */
int64_t unpack(int type, const void *bytes);

/** WEFT_NONE unless the value is an edge. */
static inline weft_entity target_in(int type, const void *bytes) {
    return is_relationship(type) ? *(const weft_entity *)bytes : WEFT_NONE;
}

/** Writes the number of a value that has no hooks, and leaves a target alone. */
void overwrite(int type, void *bytes, int64_t number);

void spell(int64_t number, char text[TEXT_BYTES]);

/** Whether a stored value of this type and number is waiting for its `drop`. */
static inline bool holds_token(int type, int64_t number) { return roles[type].shape == SHAPE_TOKEN && number != 0; }

/** The values that have been built and not yet dropped. */
long live_tokens(void);

#endif
