/* Sparse components: a rare status that moves no row, a lookup to read it, and sprites that a rollback leaves alone. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Health, { int32_t points; });
WEFT_STRUCT(Poisoned, { int32_t damage; });
WEFT_STRUCT(Sprite, { int handle; });

enum { GOBLINS = 1000 };

/* Stands in for a renderer. */
static int sprites_made, sprites_dropped;

static void drop_sprite(void *value, void *ctx) {
    (void)value, (void)ctx;
    sprites_dropped++;
}

static void add_sprites(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    for (uint32_t i = 0; i < span->count; i++) weft_set(span->world, span->entities[i], Sprite, {++sprites_made});
}

/* Poisoned has no column, so its values are found by entity. */
static void poison(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Health *health = weft_column_mut(span, Health);
    weft_lookup doses = weft_lookup_of(span->world, Poisoned);
    for (uint32_t i = 0; i < span->count; i++) {
        health[i].points -= weft_lookup_get(&doses, span->entities[i], Poisoned)->damage;
        if (health[i].points <= 0) weft_despawn(span->world, span->entities[i]);
    }
}

static uint64_t hash_of(weft_world *w) {
    uint64_t hash;
    CHECK(weft_world_hash(w, &hash) == WEFT_OK);
    return hash;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Health);
    weft_register_component(w, Poisoned, .sparse = true);
    weft_register_component(w, Sprite, .sparse = true, .transient = true, .drop = drop_sprite);

    weft_query *sick = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Health), WEFT_TYPE(Poisoned)}});
    weft_query_desc lacks_sprite = {.include = {WEFT_TYPE(Health)}, .exclude = {WEFT_TYPE(Sprite)}};
    weft_query *unseen = weft_query_create(w, &lacks_sprite);
    weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_UPDATE, .query = sick, .each = poison});
    weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_PRE_RENDER, .query = unseen, .each = add_sprites});

    weft_entity goblins[GOBLINS];
    for (int i = 0; i < GOBLINS; i++) goblins[i] = weft_spawn(w, WEFT_VALUE(Health, {100}));

    weft_entity hurt = goblins[7], doomed = goblins[500];
    weft_set(w, hurt, Poisoned, {30});
    weft_set(w, doomed, Poisoned, {100});
    CHECK(weft_archetype_of(w, hurt) == weft_archetype_of(w, goblins[0]));
    printf("%u of %d goblins are poisoned\n", weft_query_count(sick), GOBLINS);

    /* Sprites are local: a server that makes none has the same hash. */
    uint64_t hash = hash_of(w);
    weft_update_frame(w, 0);
    CHECK(sprites_made == GOBLINS && hash_of(w) == hash);

    weft_checkpoint *before = weft_checkpoint_create(w);
    weft_checkpoint_save(before);
    int handle = weft_get(w, hurt, Sprite)->handle;
    weft_step(w);
    CHECK(weft_get(w, hurt, Health)->points == 70 && !weft_is_alive(w, doomed) && sprites_dropped == 1);

    /* The goblin that comes back is poisoned again, and gets a new sprite in the next frame. The others keep theirs. */
    weft_rollback(before);
    CHECK(weft_has(w, doomed, Poisoned) && !weft_has(w, doomed, Sprite));
    weft_update_frame(w, 0);
    CHECK(weft_get(w, doomed, Sprite)->handle == GOBLINS + 1 && weft_get(w, hurt, Sprite)->handle == handle);

    weft_world_destroy(w);
    CHECK(sprites_dropped == sprites_made);
    return 0;
}
