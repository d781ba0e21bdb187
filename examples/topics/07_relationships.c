/* Relationships: edges between entities, which never outlive their targets. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Owes, {
    weft_entity target;
    int32_t coins;
});

static weft_entity spawn_named(weft_world *w, const char *name) { return weft_spawn(w, WEFT_VALUE(weft_name, {name})); }

static int32_t debt_of(const weft_world *w, weft_entity debtor) {
    int32_t coins = 0;
    for (const Owes *edge = weft_next_edge(w, debtor, Owes, WEFT_NONE); edge;
         edge = weft_next_edge(w, debtor, Owes, edge->target))
        coins += edge->coins;
    return coins;
}

static void keep_debts(weft_world *w) {
    weft_register_relationship(w, Owes);
    weft_entity smith = spawn_named(w, "smith"), baker = spawn_named(w, "baker"), knight = spawn_named(w, "knight");

    weft_set(w, knight, Owes, {smith, 30});
    weft_set(w, knight, Owes, {baker, 5});
    weft_get_edge_mut(w, knight, Owes, baker)->coins += 2;
    CHECK(debt_of(w, knight) == 37);

    weft_query_desc in_debt_to_smith = {.targeting = {{WEFT_TYPE(Owes), smith}}};
    CHECK(weft_query_count(weft_query_create(w, &in_debt_to_smith)) == 1);

    weft_despawn(w, smith);
    CHECK(debt_of(w, knight) == 7);
}

static bool print_part(weft_entity e, uint32_t depth, void *ctx) {
    const weft_world *w = ctx;
    printf("%*s%s\n", (int)depth * 2, "", weft_get(w, e, weft_name)->text);
    return true;
}

static void build_a_tank(weft_world *w) {
    weft_entity tank = spawn_named(w, "tank"), turret = spawn_named(w, "turret");
    weft_entity barrel = spawn_named(w, "barrel"), driver = spawn_named(w, "driver");
    weft_set(w, turret, weft_child_of, {tank});
    weft_set(w, barrel, weft_child_of, {turret});
    weft_set(w, driver, weft_child_of, {tank});

    print_part(tank, 0, w);
    CHECK(weft_traverse(w, tank, weft_child_of, print_part, w) == WEFT_OK);

    /* Children die with their parent, unless they get out first. */
    weft_remove(w, driver, weft_child_of);
    weft_despawn(w, tank);
    CHECK(!weft_is_alive(w, barrel) && weft_is_alive(w, driver));
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    keep_debts(w);
    build_a_tank(w);
    weft_world_destroy(w);
    return 0;
}
