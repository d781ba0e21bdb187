/* Entities: spawn one, change its components, and see its ID go stale. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Position, { float x, y; });
WEFT_STRUCT(Health, { int32_t points; });
WEFT_DECLARE_TAG(Hero);

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);

    Health full = {100};
    weft_register_component(w, Position);
    weft_register_component(w, Health, .defaults = &full);
    weft_register_component(w, Hero);

    weft_entity knight = weft_spawn(w, WEFT_VALUE(Position, {3, 4}), WEFT_DEFAULT(Health));
    CHECK(weft_get(w, knight, Health)->points == 100);

    weft_get_mut(w, knight, Health)->points -= 30;
    weft_set(w, knight, Position, {5, 6});
    weft_add(w, knight, Hero);
    CHECK(weft_has(w, knight, Hero) && weft_get(w, knight, Position)->x == 5);

    weft_entity twin = weft_clone(w, knight, false);
    weft_remove(w, twin, Hero);
    CHECK(weft_get(w, twin, Health)->points == 70 && !weft_has(w, twin, Hero));

    /* A slot is used again but an ID is not, so an old ID is always safe to ask about. */
    weft_despawn(w, knight);
    weft_entity squire = weft_spawn(w, WEFT_DEFAULT(Health));
    CHECK(squire != knight && !weft_is_alive(w, knight) && weft_get(w, knight, Health) == NULL);

    printf("%u entities are alive\n", weft_world_stats(w).entities);
    weft_world_destroy(w);
    return 0;
}
