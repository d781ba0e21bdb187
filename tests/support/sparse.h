/* Sparse and local types, for the suites that want them beside the common ones. */
#ifndef TEST_SPARSE_H
#define TEST_SPARSE_H

#include "support.h"

/** Sparse, as are the next three and the tag Selected. Its default is MILD. */
typedef struct Poison {
    int32_t damage;
} Poison;
enum { MILD = 3 };

typedef struct Remark {
    const char *text;
} Remark;

typedef struct Prey {
    weft_entity at;
} Prey;

/** Has Tracked's hooks. */
typedef Tracked Charm;

/** Local, and has no fields. */
typedef struct Sprite {
    int32_t frame;
} Sprite;

/** Local, and has `drop` alone. Build one with owned_make. */
typedef Owned Body;

WEFT_DECLARE(Poison);
WEFT_DECLARE(Remark);
WEFT_DECLARE(Prey);
WEFT_DECLARE(Charm);
WEFT_DECLARE(Sprite);
WEFT_DECLARE(Body);
WEFT_DECLARE_TAG(Selected);

/** Registers all of the above. Returns the first error. */
weft_result register_sparse_types(weft_world *w, test_ledger *ledger);

/** Registers them in a world that holds no values yet, and returns it. */
weft_world *fixture_add_sparse(fixture *f);

/** fixture_reopen, and then the same. */
weft_world *fixture_reopen_sparse(fixture *f, const weft_world_desc *desc);

/** Sets a new Body, which must be accepted. */
void give_body(fixture *f, weft_entity e, int32_t value);

/** TEST and PATH_TEST, in a world that has these types too. */
#define SPARSE_TEST(name) DECLARE_SPARSE_TEST(name, 1)
#define SPARSE_PATH_TEST(name) DECLARE_SPARSE_TEST(name, PATH_COUNT)

#define DECLARE_SPARSE_TEST(name, paths)                                \
    static test_fn run_##name;                                          \
    DECLARE_TEST(name, paths) { run_##name(fixture_add_sparse(f), f); } \
    static void run_##name(UNUSED weft_world *w, UNUSED fixture *f)

#endif
