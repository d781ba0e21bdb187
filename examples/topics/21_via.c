/* Queries that follow edges: units whose squad's faction is at war, parts under a burning hull, and one squad's units.
 */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Health, { int32_t points; });
WEFT_STRUCT(Fire, { int32_t damage; });
WEFT_STRUCT(InSquad, { weft_entity target; });
WEFT_STRUCT(Serves, { weft_entity target; });
WEFT_DECLARE_TAG(AtWar);

enum { SQUAD_SIZE = 5 };

/* The term has found the nearest fire above each part, so the loop does not climb. */
static void burn(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Health *health = weft_column_mut(span, Health);
    for (uint32_t i = 0; i < span->count; i++)
        health[i].points -= weft_get(span->world, weft_span_via(span, 0, i), Fire)->damage;
}

static weft_entity spawn_squad(weft_world *w, weft_entity faction) {
    weft_entity squad = weft_spawn(w, WEFT_VALUE(Serves, {faction}));
    for (int i = 0; i < SQUAD_SIZE; i++) weft_spawn(w, WEFT_VALUE(Health, {100}), WEFT_VALUE(InSquad, {squad}));
    return squad;
}

static void go_to_war(weft_world *w) {
    weft_entity north = weft_spawn(w, WEFT_VALUE(weft_key, {"north"}));
    weft_entity south = weft_spawn(w, WEFT_VALUE(weft_key, {"south"}));
    weft_entity scouts = spawn_squad(w, north);
    spawn_squad(w, south);

    weft_query_desc desc = {.include = {WEFT_TYPE(Health), WEFT_TYPE(InSquad)},
                            .via = {{.path = {WEFT_TYPE(InSquad), WEFT_TYPE(Serves)}, .include = {WEFT_TYPE(AtWar)}}}};
    weft_query *fighting = weft_query_create(w, &desc);
    desc.via[0].negate = true;
    weft_query *resting = weft_query_create(w, &desc);
    CHECK(weft_query_count(fighting) == 0);

    /* One tag on the faction changes what all its units match, and moves none of them. */
    weft_add(w, south, AtWar);
    printf("%u units fight and %u rest\n", weft_query_count(fighting), weft_query_count(resting));
    CHECK(weft_query_count(fighting) == SQUAD_SIZE);

    weft_set(w, scouts, Serves, {south});
    CHECK(weft_query_count(fighting) == 2 * SQUAD_SIZE && weft_query_count(resting) == 0);

    uint32_t members = 0;
    WEFT_EACH_MATCH(span, w, {.targeting = {{WEFT_TYPE(InSquad), scouts}}}) members += span->count;
    CHECK(members == SQUAD_SIZE);
}

static void set_a_ship_on_fire(weft_world *w) {
    weft_query_desc under_fire = {
        .include = {WEFT_TYPE(Health)},
        .via = {{.path = {WEFT_TYPE(weft_child_of)}, .include = {WEFT_TYPE(Fire)}, .repeat = true}}};
    weft_query *exposed = weft_query_create(w, &under_fire);
    weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_UPDATE, .query = exposed, .each = burn});

    weft_entity hull = weft_spawn(w, WEFT_VALUE(Fire, {1}));
    weft_entity mast = weft_spawn(w, WEFT_VALUE(Health, {100}), WEFT_VALUE(weft_child_of, {hull}));
    weft_entity sail = weft_spawn(w, WEFT_VALUE(Health, {100}), WEFT_VALUE(weft_child_of, {mast}));
    weft_step(w);
    weft_set(w, mast, Fire, {20});
    weft_step(w);
    printf("the mast has %d points and the sail %d\n", weft_get(w, mast, Health)->points,
           weft_get(w, sail, Health)->points);
    CHECK(weft_get(w, mast, Health)->points == 98 && weft_get(w, sail, Health)->points == 79);
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Health);
    weft_register_component(w, Fire);
    weft_register_component(w, AtWar);
    weft_register_relationship(w, InSquad, .exclusive = true, .sparse = true);
    weft_register_relationship(w, Serves, .exclusive = true);
    go_to_war(w);
    set_a_ship_on_fire(w);
    weft_world_destroy(w);
    return 0;
}
