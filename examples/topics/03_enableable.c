/* Enableable components: a status that comes and goes without moving its entity. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Health, { int32_t points; });
WEFT_STRUCT(Burning, { int32_t damage; });

enum { TREES = 1000 };

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Health);
    weft_register_component(w, Burning, .enableable = true, .starts_off = true);

    weft_entity trees[TREES];
    for (int i = 0; i < TREES; i++) trees[i] = weft_spawn(w, WEFT_VALUE(Health, {100}), WEFT_VALUE(Burning, {15}));

    const weft_archetype *home = weft_archetype_of(w, trees[0]);
    for (int i = 0; i < TREES; i += 4) weft_set_enabled(w, trees[i], Burning, true);
    CHECK(weft_archetype_of(w, trees[0]) == home);

    /* Scattered bits would cut the rows into many short spans. A masked span keeps the gaps; WEFT_ROWS skips them. */
    weft_query_desc on_fire = {.include = {WEFT_TYPE(Health), WEFT_TYPE(Burning)}, .masked = true};
    weft_query *burning = weft_query_create(w, &on_fire);
    WEFT_EACH(span, burning) {
        Health *health = weft_column_mut(span, Health);
        const Burning *fire = weft_column(span, Burning);
        WEFT_ROWS(i, span) health[i].points -= fire[i].damage;
    }
    CHECK(weft_get(w, trees[0], Health)->points == 85 && weft_get(w, trees[1], Health)->points == 100);
    printf("%u of %d trees burn\n", weft_query_count(burning), TREES);

    /* Rain. The values stay, ready for the next fire. */
    weft_batch_set_enabled(burning, Burning, false);
    weft_query_desc unlit = {.disabled = {WEFT_TYPE(Burning)}};
    CHECK(weft_query_count(weft_query_create(w, &unlit)) == TREES);
    CHECK(weft_get(w, trees[0], Burning)->damage == 15);

    weft_world_destroy(w);
    return 0;
}
