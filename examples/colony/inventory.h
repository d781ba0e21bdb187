/* Inventories: a buffer with one Stack for each kind of item. A system that uses these lists Stack. */
#ifndef COLONY_INVENTORY_H
#define COLONY_INVENTORY_H

#include "types.h"

/* How much `e` has of one item, or with NULL of all. */
int32_t inventory_count(const weft_world *w, weft_entity e, const char *item);

void inventory_add(weft_world *w, weft_entity e, const char *item, int32_t amount);

/* Takes the whole cost or, if `e` has too little, nothing. */
bool inventory_pay(weft_world *w, weft_entity e, const Cost *cost);

#endif
