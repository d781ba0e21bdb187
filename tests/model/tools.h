/* What every part of the model test uses: checks, growing lists and the source of choices. */
#ifndef MODEL_TOOLS_H
#define MODEL_TOOLS_H

#include <weft/weft.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define REQUIRE(condition, ...) ((condition) ? (void)0 : disagree(__FILE__, __LINE__, __VA_ARGS__))
#define REQUIRE_OK(call) REQUIRE((call) == WEFT_OK, "%s failed", #call)
_Noreturn void disagree(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));

/** An ID in a message, as slot and generation. */
#define ID "%u.%u"
#define ID_PARTS(e) slot_of(e), (uint32_t)((e) / WEFT_MAX_SLOTS)

static inline uint32_t slot_of(weft_entity e) { return (uint32_t)(e % WEFT_MAX_SLOTS); }

#define LIST(T)                 \
    struct {                    \
        T *items;               \
        size_t count, capacity; \
    }
#define APPEND(list, ...)                                                                              \
    ((list).items = with_room((list).items, (list).count + 1, &(list).capacity, sizeof *(list).items), \
     (list).items[(list).count] = __VA_ARGS__, (list).count++)

void *with_room(void *items, size_t count, size_t *capacity, size_t item_size);

/** Scatters the bits of a number (SplitMix64's finaliser). */
static inline uint64_t scramble(uint64_t x) {
    x += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

void choices_start(const uint8_t *bytes, size_t size);
bool choices_remain(void);

/** A number below `bound`, which is at most 65,536. 0 once the bytes have run out. */
uint32_t pick(uint32_t bound);

/** False once the bytes have run out, so that whatever it starts comes to an end. */
static inline bool one_in(uint32_t odds) { return pick(odds) == odds - 1; }

#endif
