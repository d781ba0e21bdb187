/* Checks that this platform computes and saves the same world of buffers and prefabs as every other. */
#include "golden.h"

/* These change only when the scene, the hash or the save format does, and then on every platform alike. */
#define GOLDEN_HASH UINT64_C(0x3471ed813bb44084)
#define GOLDEN_SAVE_BYTES UINT64_C(0xc1b10ddceb2bf868)

/* Its size and padding differ between 32-bit and 64-bit platforms. */
WEFT_STRUCT(Parcel, {
    uint8_t size;
    double weight;
    const char *content;
    weft_entity driver;
});
WEFT_STRUCT(Stop, { int16_t x, y; });
WEFT_STRUCT(Van, {
    weft_entity driver;
    uint32_t trips;
});
WEFT_STRUCT(Driver, { float patience; });

enum { VANS = 3000, MIDDLE_STEP = 9, LAST_STEP = 20 };

static void load_parcel(weft_world *w, weft_entity e, const Van *van, double dt) {
    uint32_t count;
    const Parcel *parcels = weft_buffer(w, e, Parcel, &count);
    double weight = count ? parcels[count - 1].weight * 1.1 + dt : 1;
    weft_buffer_push(w, e, Parcel, {(uint8_t)count, weight, e % 2 ? "tea" : "caf\xc3\xa9", van->driver});
}

/* Jobs grow and cut their own buffers, replace those of others and spawn, so their order shows in IDs and values. */
static void drive(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    weft_world *w = span->world;
    Van *vans = weft_column_mut(span, Van);
    WEFT_ROWS(i, span) {
        weft_entity e = span->entities[i];
        uint32_t stops, luck = (uint32_t)(e * 7919 + weft_world_time(w).step);
        const Stop *route = weft_buffer(w, e, Stop, &stops);
        if (luck % 7 == 0) weft_buffer_set(w, vans[i].driver, Stop, route, stops);
        if (luck % 3) load_parcel(w, e, &vans[i], dt);
        if (stops) {
            weft_buffer_erase(w, e, Stop, 0, 1);
            continue;
        }
        weft_buffer_resize(w, e, Stop, luck % 9);
        weft_buffer_resize(w, e, Parcel, 1);
        if (++vans[i].trips % 2 && luck % 10 == 0)
            weft_spawn_prefab(w, weft_prefab_find(w, "van"), WEFT_VALUE(Stop, {(int16_t)(luck % 100), -1}));
        if (luck % 50 == 1) weft_clone(w, e, true);
        if (luck % 10 == 2) weft_despawn(w, e);
    }
}

/* The van is made in a world of its own, so that no ID of the game's is spent on it. */
static void make_van(weft_world *w, weft_world *workshop) {
    const Stop route[] = {{1, 2}, {-3, 4}, {5, -600}};
    weft_entity van = weft_spawn(workshop, WEFT_DEFAULT(Van));
    weft_entity driver = weft_spawn(workshop, WEFT_VALUE(Driver, {0.5f}), WEFT_VALUE(weft_child_of, {van}));
    weft_set(workshop, van, Van, {driver, 0});
    weft_buffer_set(workshop, van, Stop, route, 3);
    weft_buffer_set(workshop, van, Parcel, &(Parcel){9, 0.1, "lunch", driver}, 1);
    weft_bytes save;
    weft_save_memory(workshop, &save, NULL);
    weft_prefab_from_save(w, "van", save.data, save.size);
    weft_bytes_free(workshop, &save);
    weft_world_destroy(workshop);
}

static weft_world *with_types(weft_world *w) {
    weft_register_component(w, Parcel, .buffer = true);
    weft_register_component(w, Stop, .buffer = true, .defaults = &(Stop){-7, 300});
    weft_register_component(w, Van);
    weft_register_component(w, Driver);
    return w;
}

static weft_world *create(uint32_t workers) {
    weft_world *w = with_types(strict_world(workers));
    make_van(w, with_types(strict_world(1)));
    weft_query *vans = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Van)}});
    weft_system_add(
        w, &(weft_system_desc){.phase = WEFT_PHASE_FIXED_UPDATE, .query = vans, .each = drive, .parallel = true});
    return w;
}

static weft_world *play_to_middle(uint32_t workers) {
    weft_world *w = create(workers);
    for (int i = 0; i < VANS; i++) weft_spawn_prefab_raw(w, weft_prefab_find(w, "van"), NULL, 0);
    return play(w, MIDDLE_STEP);
}

static void finish(weft_world *w) { expect_hash(play(w, LAST_STEP - MIDDLE_STEP), GOLDEN_HASH); }

static void one_worker(void) { finish(play_to_middle(1)); }
static void four_workers(void) { finish(play_to_middle(4)); }
static void rolled_back_and_compacted(void) { finish(roll_back_and_compact(play_to_middle(1))); }
static void saved_and_loaded(void) { finish(hand_over(play_to_middle(1), create(1), GOLDEN_SAVE_BYTES)); }

int main(void) {
    RUN(one_worker);
    RUN(four_workers);
    RUN(rolled_back_and_compacted);
    RUN(saved_and_loaded);
    return EXIT_SUCCESS;
}
