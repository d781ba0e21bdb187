/* Buffers: an inventory that grows, names other entities, and is rolled back and cloned with no code for it. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Item, {
    const char *name;
    int32_t count;
    weft_entity made_by;
});

static void print_inventory(const weft_world *w, weft_entity e) {
    uint32_t count;
    const Item *items = weft_buffer(w, e, Item, &count);
    for (uint32_t i = 0; i < count; i++) printf("%s%d %s", i ? ", " : "", items[i].count, items[i].name);
    printf("\n");
}

/* It goes from the end, so that an erase moves no element that is yet to be seen. */
static void use_one_of_each(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    for (uint32_t row = 0; row < span->count; row++) {
        weft_entity e = span->entities[row];
        uint32_t left;
        weft_buffer(span->world, e, Item, &left);
        while (left--)
            if (--weft_buffer_mut(span->world, e, Item, NULL)[left].count == 0)
                weft_buffer_erase(span->world, e, Item, left, 1);
    }
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Item, .buffer = true);
    weft_query *carriers = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Item)}});
    weft_system_add(w,
                    &(weft_system_desc){.phase = WEFT_PHASE_FIXED_UPDATE, .query = carriers, .each = use_one_of_each});

    weft_entity smith = weft_spawn(w, WEFT_VALUE(Item, {"bread", 1, WEFT_NONE}));
    weft_buffer_push(w, smith, Item, {"nails", 12, smith});
    print_inventory(w, smith);

    weft_checkpoint *morning = weft_checkpoint_create(w);
    weft_checkpoint_save(morning);
    weft_step(w);
    uint32_t count;
    CHECK(weft_buffer(w, smith, Item, &count)[0].count == 11 && count == 1);
    print_inventory(w, smith);

    weft_rollback(morning);
    CHECK(weft_buffer(w, smith, Item, &count)[1].count == 12 && count == 2);

    /* The twin has nails of its own, and made them itself. */
    weft_entity twin = weft_clone(w, smith, false);
    weft_buffer_resize(w, smith, Item, 0);
    CHECK(weft_buffer(w, twin, Item, NULL)[1].made_by == twin);

    weft_world_destroy(w);
    return 0;
}
