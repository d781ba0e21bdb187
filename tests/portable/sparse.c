/* Checks that this platform computes and saves the same world of sparse and local components as every other. */
#include "golden.h"

/* These change only when the scene, the hash or the save format does, and then on every platform alike. */
#define GOLDEN_HASH UINT64_C(0x047775cc65584531)
#define GOLDEN_SAVE_BYTES UINT64_C(0x7294a4d509c35f9a)

/* Its size and padding differ between 32-bit and 64-bit platforms. */
typedef struct {
    uint8_t stage;
    double dose;
    const char *strain;
    weft_entity source;
} Illness;
typedef struct {
    int32_t points;
} Health;
typedef struct {
    void *texture;
} Sprite;

WEFT_DECLARE(Illness);
WEFT_DECLARE(Health);
WEFT_DECLARE(Sprite);
WEFT_DECLARE_TAG(Immune);
WEFT_DECLARE_TAG(Bedridden);

enum { PEOPLE = 10000, FIRST_CASES = 40, MIDDLE_STEP = 9, LAST_STEP = 20 };

/* Jobs add, remove, move and spawn, so the order of rows and of their merge shows in IDs and values. */
static void spread(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    weft_world *w = span->world;
    Health *health = weft_column_mut(span, Health);
    WEFT_ROWS(i, span) {
        weft_entity e = span->entities[i], other = 1 + (e * 7919 + weft_world_time(w).step) % PEOPLE;
        Illness *illness = weft_get_mut(w, e, Illness);
        illness->dose = illness->dose * 1.1 + dt;
        health[i].points -= ++illness->stage;
        if (illness->stage % 2) weft_set(w, other, Illness, {0, illness->dose, e % 2 ? "grippe" : "fi\xc3\xa8vre", e});
        if (illness->stage == 2) weft_add(w, e, Bedridden);
        if (illness->stage < 4) continue;
        weft_remove(w, e, Illness);
        weft_add(w, e, Immune);
        if (e % 5 == 0) weft_clone(w, e, false);
    }
}

static weft_world *create(uint32_t workers) {
    weft_world *w = strict_world(workers);
    weft_register_component(w, Health, .fields = {WEFT_FIELD(Health, points, "int32_t")});
    weft_register_component(w, Illness, .sparse = true, .needs = {WEFT_TYPE(Health)},
                            .fields = {WEFT_FIELD(Illness, stage, "uint8_t"), WEFT_FIELD(Illness, dose, "double"),
                                       WEFT_FIELD(Illness, strain, "string"), WEFT_FIELD(Illness, source, "entity")});
    weft_register_component(w, Immune, .sparse = true);
    weft_register_component(w, Bedridden);
    weft_register_component(w, Sprite, .sparse = true, .transient = true);
    weft_query_desc ill = {.include = {WEFT_TYPE(Illness)}, .exclude = {WEFT_TYPE(Immune)}, .masked = true};
    weft_system_add(w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_UPDATE,
                                           .query = weft_query_create(w, &ill),
                                           .each = spread,
                                           .parallel = true});
    return w;
}

static weft_world *play_to_middle(uint32_t workers, bool with_sprites) {
    weft_world *w = create(workers);
    weft_batch_spawn(w, &(weft_batch_desc){.count = PEOPLE, .types = {WEFT_TYPE(Health)}});
    for (weft_entity e = PEOPLE; e > 0; e -= PEOPLE / FIRST_CASES) weft_add(w, e, Illness);
    for (weft_entity e = 1; with_sprites && e <= PEOPLE; e += 3) weft_set(w, e, Sprite, {w});
    return play(w, MIDDLE_STEP);
}

static void finish(weft_world *w) { expect_hash(play(w, LAST_STEP - MIDDLE_STEP), GOLDEN_HASH); }

static void one_worker(void) { finish(play_to_middle(1, false)); }
static void four_workers_and_local_values(void) { finish(play_to_middle(4, true)); }

static void rolled_back_and_compacted(void) {
    weft_world *w = roll_back_and_compact(play_to_middle(1, true));
    EXPECT(weft_get(w, 1, Sprite)->texture == w);
    finish(w);
}

static void saved_and_loaded(void) { finish(hand_over(play_to_middle(1, true), create(1), GOLDEN_SAVE_BYTES)); }

int main(void) {
    RUN(one_worker);
    RUN(four_workers_and_local_values);
    RUN(rolled_back_and_compacted);
    RUN(saved_and_loaded);
    return EXIT_SUCCESS;
}
