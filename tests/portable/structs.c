/* WEFT_STRUCT puts every field where this compiler does, and its values hash the same everywhere. */
#include "../support/outline.h"
#include "expect.h"

#define F WEFT_FIELD
#define expect_fields(w, T, ...) CHECK_FIELDS(EXPECT, w, T, __VA_ARGS__)
#define SLOTS (1u << 1)

#define GOLDEN_HASH UINT64_C(0x8371bd1a9c61687c)

typedef enum Mood { CALM, ANGRY, MOODS } Mood;
typedef float real;

WEFT_STRUCT(Slot, {
    char grade;
    double weight;
    short count;
});

WEFT_STRUCT(Hero, {
    bool alive;
    unsigned long long score;
    signed char luck;
    const char *title;
    Slot slot[SLOTS];
    struct {
        char mark;
        weft_entity friend;
    } bond;
    struct Hero *next;
    Mood mood;
    real resistance[MOODS][2];
});

WEFT_STRUCT(Aligned, {
    char first;
    _Alignas(8) double second;
    char third;
    int64_t fourth;
    _Alignas(32) float fifth[3];
});

#pragma pack(push, 2)
WEFT_STRUCT(Packed, {
    char first;
    Slot slot;
    struct {
        char mark;
        double size;
    } inner;
    int32_t last;
});
/* Microsoft's layout honours this _Alignas, and the others do not. */
WEFT_STRUCT(Torn, {
    char first;
    int32_t second;
    _Alignas(16) char third;
});
#pragma pack(pop)

#pragma pack(push, 2)
WEFT_STRUCT(PackedChoice, {
    char first;
    union {
        double size;
        char text[9];
    } as;
    char last;
});
#pragma pack(pop)
WEFT_STRUCT(Choice, {
    char first;
    union {
        double size;
        char text[9];
    } as;
    char last;
});

WEFT_STRUCT(Long, { long count; });
WEFT_STRUCT(Sized, { size_t count; });

static weft_kept_error kept;

static weft_world *open_world(void) {
    weft_world *w = weft_world_create(&(weft_world_desc){.on_error = {weft_error_keep, &kept}});
    kept.code = WEFT_OK;
    EXPECT(w && weft_register_component(w, Slot) == WEFT_OK);
    EXPECT(weft_register_component(w, Hero, .fields = {F(Hero, mood, "int32_t"), F(Hero, resistance, "float")}) ==
           WEFT_OK);
    EXPECT(weft_register_component(w, Aligned) == WEFT_OK && weft_register_component(w, Packed) == WEFT_OK);
    return w;
}

static void fields_are_where_the_compiler_put_them(void) {
    weft_world *w = open_world();
    expect_fields(w, Hero, F(Hero, alive, "bool"), F(Hero, score, "uint64_t"), F(Hero, luck, "int8_t"),
                  F(Hero, title, "string"), F(Hero, slot[0].grade, "char"), F(Hero, slot[0].weight, "double"),
                  F(Hero, slot[0].count, "int16_t"), F(Hero, slot[1].grade, "char"), F(Hero, slot[1].weight, "double"),
                  F(Hero, slot[1].count, "int16_t"), F(Hero, bond.mark, "char"), F(Hero, bond.friend, "entity"),
                  F(Hero, next, "pointer"), F(Hero, mood, "int32_t"), F(Hero, resistance, "float[4]"));
    expect_fields(w, Aligned, F(Aligned, first, "char"), F(Aligned, second, "double"), F(Aligned, third, "char"),
                  F(Aligned, fourth, "int64_t"), F(Aligned, fifth, "float[3]"));
    expect_fields(w, Packed, F(Packed, first, "char"), F(Packed, slot.grade, "char"), F(Packed, slot.weight, "double"),
                  F(Packed, slot.count, "int16_t"), F(Packed, inner.mark, "char"), F(Packed, inner.size, "double"),
                  F(Packed, last, "int32_t"));
    weft_world_destroy(w);
}

static void unions_are_where_the_compiler_put_them(void) {
    weft_world *w = open_world();
    EXPECT(weft_register_component(w, Choice, .fields = {F(Choice, as.text, "char")}) == WEFT_OK);
    expect_fields(w, Choice, F(Choice, first, "char"), F(Choice, as.text, "char[9]"), F(Choice, last, "char"));
    EXPECT(weft_register_component(w, PackedChoice, .fields = {F(PackedChoice, as.text, "char")}) == WEFT_OK);
    expect_fields(w, PackedChoice, F(PackedChoice, first, "char"), F(PackedChoice, as.text, "char[9]"),
                  F(PackedChoice, last, "char"));
    weft_world_destroy(w);
}

static void packing_that_an_alignment_hides_is_refused(void) {
    weft_world *w = open_world();
    bool is_hidden = _Alignof(Torn) > 2;
    EXPECT(weft_register_component(w, Torn) == (is_hidden ? WEFT_ERROR_ARGUMENT : WEFT_OK));
    if (is_hidden)
        EXPECT(strstr(kept.message, "Torn is packed"));
    else
        expect_fields(w, Torn, F(Torn, first, "char"), F(Torn, second, "int32_t"), F(Torn, third, "char"));
    weft_world_destroy(w);
}

static void types_of_varying_size_are_refused_everywhere(void) {
    weft_world *w = open_world();
    EXPECT(weft_register_component(w, Long) == WEFT_ERROR_ARGUMENT && strstr(kept.message, "differs between"));
    EXPECT(weft_register_component(w, Sized) == WEFT_ERROR_ARGUMENT);
    weft_world_destroy(w);
}

static void hash_is_the_golden_one(void) {
    weft_world *w = open_world();
    Hero hero = {true, 1ull << 40, -3,   "knight", {{'a', 1.5, 2}, {'b', -2.5, 300}}, {'c', WEFT_NONE},
                 NULL, ANGRY,      {{0}}};
    hero.next = &hero;
    hero.resistance[ANGRY][1] = 0.25f;
    EXPECT(weft_spawn(w, WEFT_REF(Hero, &hero), WEFT_VALUE(Aligned, {'d', 3, 'e', -4, {5, 6, 7}}),
                      WEFT_VALUE(Packed, {'f', {'g', 8, 9}, {'h', 10}, 11})));
    uint64_t hash = 0;
    EXPECT(weft_world_hash(w, &hash) == WEFT_OK);
    if (hash != GOLDEN_HASH) printf("the hash is 0x%08x%08x\n", (unsigned)(hash >> 32), (unsigned)hash);
    EXPECT(hash == GOLDEN_HASH);
    weft_world_destroy(w);
}

int main(void) {
    RUN(fields_are_where_the_compiler_put_them);
    RUN(unions_are_where_the_compiler_put_them);
    RUN(packing_that_an_alignment_hides_is_refused);
    RUN(types_of_varying_size_are_refused_everywhere);
    RUN(hash_is_the_golden_one);
    return EXIT_SUCCESS;
}
