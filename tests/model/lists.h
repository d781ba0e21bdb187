/* The contents of buffers. A list never changes and is known by its digest, so a buffer too is a single number. */
#ifndef MODEL_LISTS_H
#define MODEL_LISTS_H

#include "cast.h"

typedef struct element {
    int64_t number;
    weft_entity aim; /**< Only a CARGO has one. */
} element;

typedef struct element_list {
    const element *items;
    uint32_t count;
} element_list;

enum { EMPTY_LIST = 0 };

/** The number of a list that has one more element. */
static inline int64_t number_with(int64_t number, element last) {
    return (int64_t)scramble(scramble((uint64_t)number + last.aim) + (uint64_t)last.number);
}

/** Makes a list known, and gives its number. Not for jobs. */
int64_t keep_list(element_list list);
element_list list_of(int64_t number);
void forget_lists(void);

/** The list in which `count` copies of `added` take the place of `removed` elements from `first` on. */
int64_t spliced(int64_t number, uint32_t first, uint32_t removed, element added, uint32_t count);

/** An element of a buffer's value, or the type's defaults if that is not given. */
element element_of(const value *v, uint32_t index);
int64_t list_in(const value *v);

#endif
