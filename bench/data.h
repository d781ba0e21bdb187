/* The buffers and the prefab that every library is given. Included from C and C++. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include "scene.h"

enum { LONGEST_BUFFER = 16, PREFAB_CHILDREN = 3 };

/* One element of a buffer. */
typedef struct Stack {
    uint32_t item, amount;
} Stack;

static inline uint32_t length_of(uint32_t i) { return (uint32_t)(mix(i) % (LONGEST_BUFFER + 1)); }

static inline Stack stack_of(uint32_t i, uint32_t element) {
    Stack stack = {element, (uint32_t)mix((uint64_t)i * LONGEST_BUFFER + element) % 100};
    return stack;
}

static inline uint64_t sum_of_stacks(const Stack *stacks, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) sum += stacks[i].amount;
    return sum;
}

#endif
