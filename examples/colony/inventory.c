/* Inventories. The name of an item is a string that the world keeps, so the prefab files can bring in new ones. */
#include "inventory.h"

#include <string.h>

int32_t inventory_count(const weft_world *w, weft_entity e, const char *item) {
    uint32_t count;
    const Stack *stacks = weft_buffer(w, e, Stack, &count);
    int32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!item || strcmp(stacks[i].item, item) == 0) total += stacks[i].amount;
    return total;
}

void inventory_add(weft_world *w, weft_entity e, const char *item, int32_t amount) {
    uint32_t count;
    Stack *stacks = weft_buffer_mut(w, e, Stack, &count);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(stacks[i].item, item) != 0) continue;
        stacks[i].amount += amount;
        return;
    }
    weft_buffer_push(w, e, Stack, {item, amount});
}

bool inventory_pay(weft_world *w, weft_entity e, const Cost *cost) {
    if (inventory_count(w, e, cost->item) < cost->amount) return false;
    inventory_add(w, e, cost->item, -cost->amount);
    return true;
}
