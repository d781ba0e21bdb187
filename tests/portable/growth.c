/* A world of a million entities grows, shrinks and grows again on the default allocator, and keeps every value. */
#include <weft/weft.h>

#include "expect.h"

enum { MILLION = 1000000, WIDE_WORDS = 8 };

typedef struct {
    uint64_t number;
} Narrow;
typedef struct {
    uint64_t words[WIDE_WORDS];
} Wide;

WEFT_DECLARE(Narrow);
WEFT_DECLARE(Wide);

static weft_entity ids[MILLION];

static Wide wide_value(uint32_t number) {
    Wide value;
    for (uint64_t i = 0; i < WIDE_WORDS; i++) value.words[i] = ~(uint64_t)number * (2 * i + 1);
    return value;
}

static void check_values(weft_world *w, uint32_t count) {
    EXPECT(weft_world_stats(w).entities == count && weft_world_check(w) == WEFT_OK);
    for (uint32_t i = 0; i < count; i++) {
        Wide wanted = wide_value(i);
        EXPECT(weft_get(w, ids[i], Narrow)->number == i);
        EXPECT(memcmp(weft_get(w, ids[i], Wide), &wanted, sizeof wanted) == 0);
    }
}

/* One entity at a time, so that each column passes through every capacity. */
static void grow_to(weft_world *w, uint32_t count) {
    for (uint32_t i = weft_world_stats(w).entities; i < count; i++) {
        Wide value = wide_value(i);
        ids[i] = weft_spawn(w, WEFT_VALUE(Narrow, {i}), WEFT_REF(Wide, &value));
        EXPECT(ids[i] != WEFT_NONE);
    }
    check_values(w, count);
}

static void shrink_to(weft_world *w, uint32_t count) {
    weft_stats before = weft_world_stats(w);
    for (uint32_t i = count; i < before.entities; i++) EXPECT(weft_despawn(w, ids[i]) == WEFT_OK);
    EXPECT(weft_compact(w, NULL, NULL) == WEFT_OK);
    EXPECT(weft_world_stats(w).bytes < before.bytes / 2);
    check_values(w, count);
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    EXPECT(w != NULL);
    EXPECT(weft_register_component(w, Narrow, .opaque = true) == WEFT_OK);
    EXPECT(weft_register_component(w, Wide, .opaque = true) == WEFT_OK);
    grow_to(w, MILLION);
    /* The first leaves columns that have mappings of their own, and the second columns that malloc holds. */
    shrink_to(w, MILLION / 5);
    grow_to(w, MILLION);
    shrink_to(w, 1000);
    grow_to(w, MILLION);
    weft_world_destroy(w);
    puts("ok     a million entities, grown three times");
    return EXIT_SUCCESS;
}
