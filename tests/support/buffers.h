/* The buffer types that the suites share. */
#ifndef TEST_BUFFERS_H
#define TEST_BUFFERS_H

#include "probes.h"

/** Its default is DEFAULT_STEP. */
typedef struct Step {
    int32_t n;
} Step;
enum { DEFAULT_STEP = 7 };

/** Enableable. */
typedef struct Cargo {
    weft_entity owner;
    const char *name;
    uint8_t amount;
} Cargo;

WEFT_DECLARE(Step);
WEFT_DECLARE(Cargo);

weft_result register_buffers(weft_world *w);

/** The entity's Step buffer holds these numbers. */
#define assert_steps(w, e, ...) \
    check_steps(w, e, (int32_t[]){__VA_ARGS__}, COUNT_OF(((int32_t[]){__VA_ARGS__})), __FILE__, __LINE__)
#define assert_no_steps(w, e) check_steps(w, e, NULL, 0, __FILE__, __LINE__)
void check_steps(const weft_world *w, weft_entity e, const int32_t *wanted, size_t count, const char *file, int line);

/** Spawns an entity whose Step buffer counts from `first`. */
weft_entity spawn_steps(weft_world *w, int32_t first, uint32_t count);

#endif
