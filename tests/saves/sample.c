/* The scene in tests/data/version1.weft. Its types are its own, so that no other test's needs can change them. */
#include "sample.h"

#include <float.h>
#include <math.h>

typedef struct Scalars {
    bool flag;
    char letter;
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float single[4];
    double real[4];
    weft_entity other;
    const char *words[2], *more;
    void *cache;
    char code[8];
    struct {
        int16_t x, y;
    } cell;
} Scalars;

typedef struct Armor {
    int32_t rating;
} Armor;

typedef struct Tiles {
    unsigned char cells[6];
} Tiles;

typedef struct Route {
    char *stops;
} Route;

typedef struct Bond {
    weft_entity target;
    float strength;
} Bond, Debt;

typedef struct Weather {
    double wind;
    const char *sky;
} Weather;

WEFT_DECLARE(Scalars);
WEFT_DECLARE(Armor);
WEFT_DECLARE(Tiles);
WEFT_DECLARE(Route);
WEFT_DECLARE(Bond);
WEFT_DECLARE(Debt);
WEFT_DECLARE(Weather);
WEFT_DECLARE_TAG(Alert);

#define OWN(member, type) WEFT_FIELD(Scalars, member, type)
#define NEXT_GENERATION ((weft_entity)WEFT_MAX_SLOTS)

/* The world is cleared once, so IDs start at the next generation; the guard's slot is then used a second time. */
static const weft_entity hero = NEXT_GENERATION + 1, guard = 2 * NEXT_GENERATION + 2, sword = NEXT_GENERATION + 3,
                         shield = NEXT_GENERATION + 4, bare = NEXT_GENERATION + 5, crowd = NEXT_GENERATION + 6;
enum { CROWD = 10, STEPS = 7 };

static bool load_route(void *value, const void *data, size_t size, UNUSED void *ctx) {
    char *stops = calloc(size + 1, 1);
    ((Route *)value)->stops = stops;
    return stops && memcpy(stops, data, size);
}

static bool save_route(const void *value, weft_write_fn *write, void *sink, UNUSED void *ctx) {
    const char *stops = ((const Route *)value)->stops;
    return write(sink, stops, strlen(stops) + 1);
}

static void drop_route(void *value, UNUSED void *ctx) { free(((Route *)value)->stops); }

static void blow(weft_world *w, UNUSED double dt, UNUSED void *ctx) { weft_resource_mut(w, Weather)->wind += 1; }

weft_world *sample_open(fixture *f) {
    fixture_close(f);
    weft_world *w = fixture_open_bare(f, &(weft_world_desc){.seed = 1, .timestep = 0.125});
    assert_ok(weft_register_component(w, Alert, .enableable = true, .starts_off = true));
    assert_ok(weft_register_component(w, Armor, .fields = {WEFT_FIELD(Armor, rating, "int")}, .defaults = &(Armor){3},
                                      .needs = {WEFT_TYPE(Alert)}, .enableable = true));
    assert_ok(weft_register_component(
        w, Scalars, .defaults = &(Scalars){.more = "default"},
        .fields = {OWN(flag, "bool"), OWN(letter, "char"), OWN(i8, "int8_t"), OWN(u8, "uint8_t"), OWN(i16, "int16_t"),
                   OWN(u16, "uint16_t"), OWN(i32, "int32_t"), OWN(u32, "uint32_t"), OWN(i64, "int64_t"),
                   OWN(u64, "uint64_t"), OWN(single, "float[4]"), OWN(real, "double[4]"), OWN(other, "entity"),
                   OWN(words, "string[2]"), OWN(more, "string"), OWN(cache, "pointer"), OWN(code, "char[8]"),
                   OWN(cell.x, "int16_t"), OWN(cell.y, "int16_t")}));
    assert_ok(weft_register_component(w, Tiles, .opaque = true));
    assert_ok(weft_register_component(w, Route, .drop = drop_route, .save = save_route, .load = load_route));
    assert_ok(weft_register_relationship(w, Bond, .fields = {WEFT_FIELD(Bond, strength, "float")}));
    assert_ok(weft_register_relationship(w, Debt, .fields = {WEFT_FIELD(Debt, strength, "float")}, .sparse = true));
    assert_ok(weft_register_resource(
        w, Weather, .fields = {WEFT_FIELD(Weather, wind, "double"), WEFT_FIELD(Weather, sky, "string")}));
    assert_non_null(weft_state_create(w, &(weft_state_desc){.name = "world"}));
    assert_non_null(weft_state_create(w, &(weft_state_desc){.name = "menu"}));
    SYSTEM(w, "blow", WEFT_PHASE_FIXED_UPDATE, blow, .run_if = weft_if_every(0.5, 0));
    return w;
}

static Scalars extremes(void) {
    Scalars s = {true,
                 'w',
                 INT8_MIN,
                 UINT8_MAX,
                 INT16_MIN,
                 UINT16_MAX,
                 INT32_MIN,
                 UINT32_MAX,
                 INT64_MIN,
                 UINT64_MAX,
                 .single = {0.1f, -0.0f, FLT_MAX, 0},
                 .real = {0.1, 0x1p-1074, -INFINITY, 0},
                 .other = guard,
                 .words = {"caf\xc3\xa9 \"1\"\n", NULL},
                 .more = "\xff",
                 .code = "abc",
                 .cell = {-2, 5}};
    memcpy(&s.single[3], &(uint32_t){0xFFC00123}, sizeof(float));
    memcpy(&s.real[3], &(uint64_t){0x7FF8000000000000}, sizeof(double));
    return s;
}

static void spawn_sample(weft_world *w) {
    Scalars scalars = extremes();
    Route route;
    assert_true(load_route(&route, "inn,mill", 8, NULL));
    weft_spawn(w, WEFT_REF(Scalars, &scalars), WEFT_VALUE(weft_key, {"hero"}), WEFT_DEFAULT(Armor));
    weft_despawn(w, weft_spawn_empty(w));
    weft_spawn(w, WEFT_VALUE(weft_name, {"Guard"}), WEFT_REF(Route, &route), WEFT_VALUE(Armor, {9}));
    weft_spawn(w, WEFT_VALUE(weft_relative_transform, {1, 2, 0, 0, 1, 1}), WEFT_VALUE(weft_ttl, {60}));
    weft_spawn(w, WEFT_VALUE(Tiles, {{0, 1, 2, 253, 254, 255}}), WEFT_DEFAULT(weft_disabled),
               WEFT_DEFAULT(weft_paused));
    weft_spawn_empty(w);
    BATCH(w, CROWD + 2, WEFT_TYPE(Armor));
    BATCH(w, 1, WEFT_TYPE(Debt));
}

weft_bytes sample_make(weft_world *w) {
    weft_spawn_empty(w);
    assert_ok(weft_clear_entities(w));
    spawn_sample(w);
    weft_set(w, hero, weft_transform, {10, 20, 0, 1, 0, 1, 1});
    weft_remove(w, guard, Alert);
    for (uint32_t i = 0; i < CROWD; i++) {
        weft_set_enabled(w, crowd + i, Armor, i % 3 != 0);
        weft_set_enabled(w, crowd + i, Alert, i % 4 == 0);
    }
    weft_set(w, sword, weft_child_of, {hero});
    weft_set(w, shield, weft_child_of, {hero});
    weft_set(w, hero, Bond, {guard, 0.5f});
    weft_set(w, hero, Bond, {bare, 0.25f});
    weft_set(w, guard, Debt, {guard, 1});
    weft_set(w, guard, Debt, {sword, 2});
    weft_set(w, hero, Debt, {sword, 3});
    assert_ok(weft_state_push(w, "world"));
    assert_ok(weft_state_push(w, "menu"));
    weft_spawn(w, WEFT_VALUE(weft_key, {"button"}));
    weft_despawn(w, crowd + CROWD + 1);
    weft_despawn(w, crowd + CROWD);
    weft_resource_set(w, Weather, {0.5, "clear"});
    assert_ok(weft_update(w, 0.125 * STEPS + 0.0625));
    weft_random_next(weft_resource_mut(w, weft_random));
    const weft_blob blobs[] = {{"title", "Chapter 1", 9}, {"thumbnail", "\x89\0\1", 3}, {"empty", NULL, 0}};
    return SAVE(w, .blobs = blobs, .blob_count = COUNT_OF(blobs));
}

static void check_scalars(const Scalars *s) {
    Scalars wanted = extremes();
    assert_true(s->flag && s->letter == 'w' && s->i8 == INT8_MIN && s->u8 == UINT8_MAX && s->i16 == INT16_MIN);
    assert_true(s->u16 == UINT16_MAX && s->i32 == INT32_MIN && s->u32 == UINT32_MAX);
    assert_true(s->i64 == INT64_MIN && s->u64 == UINT64_MAX && s->other == guard && s->cell.x == -2 && s->cell.y == 5);
    assert_memory_equal(s->single, wanted.single, sizeof s->single);
    assert_memory_equal(s->real, wanted.real, sizeof s->real);
    assert_string_equal(s->words[0], wanted.words[0]);
    assert_string_equal(s->more, wanted.more);
    assert_string_equal(s->code, wanted.code);
    assert_true(!s->words[1] && !s->cache);
}

static void check_future(weft_world *w) {
    weft_random random;
    weft_random_seed(&random, 1);
    weft_random_next(&random);
    assert_int_equal(weft_random_next(weft_resource_mut(w, weft_random)), weft_random_next(&random));
    assert_int_equal(weft_world_time(w).step, STEPS);
    assert_exactly(weft_resource(w, Weather)->wind, 1.5);
    assert_ok(weft_update(w, 0.0625));
    assert_exactly(weft_resource(w, Weather)->wind, 2.5);
    assert_int_equal(weft_spawn_empty(w), crowd + CROWD + NEXT_GENERATION);
    assert_int_equal(weft_spawn_empty(w), crowd + CROWD + 1 + NEXT_GENERATION);
    assert_int_equal(weft_spawn_empty(w), crowd + CROWD + 4);
    assert_ok(weft_state_pop(w));
    assert_int_equal(weft_key_find(w, "button"), WEFT_NONE);
    assert_string_equal(weft_state_peek(w), "world");
}

void sample_check(weft_world *w) {
    assert_int_equal(weft_world_stats(w).entities, CROWD + 7);
    assert_int_equal(weft_key_find(w, "hero"), hero);
    assert_int_equal(weft_key_find(w, "button"), crowd + CROWD + 3);
    check_scalars(checked_get(w, hero, WEFT_TYPE(Scalars), __FILE__, __LINE__));
    assert_string_equal(FIELD(w, guard, weft_name, text), "Guard");
    assert_string_equal(FIELD(w, guard, Route, stops), "inn,mill");
    assert_true(FIELD(w, guard, Armor, rating) == 9 && !weft_has(w, guard, Alert));
    assert_memory_equal(FIELD(w, shield, Tiles, cells), "\0\1\2\xfd\xfe\xff", sizeof(Tiles));
    assert_true(weft_has(w, shield, weft_disabled) && weft_has(w, shield, weft_paused));
    assert_exactly(FIELD(w, sword, weft_transform, y), 22);
    assert_exactly(FIELD(w, sword, weft_ttl, remaining), 60 - 0.125 * STEPS);
    for (uint32_t i = 0; i < CROWD; i++) {
        assert_int_equal(weft_is_enabled(w, crowd + i, Armor), i % 3 != 0);
        assert_int_equal(weft_is_enabled(w, crowd + i, Alert), i % 4 == 0);
    }
    assert_sources(w, hero, weft_child_of, sword, shield);
    assert_sources(w, sword, Debt, guard, hero);
    assert_exactly(weft_get_edge(w, hero, Bond, guard)->strength, 0.5);
    assert_exactly(FIELD(w, hero, Bond, strength), 0.25);
    assert_exactly(weft_get_edge(w, guard, Debt, guard)->strength, 1);
    assert_int_equal(FIELD(w, crowd + CROWD + 2, Debt, target), WEFT_NONE);
    assert_string_equal(weft_resource(w, Weather)->sky, "clear");
    check_future(w);
}
