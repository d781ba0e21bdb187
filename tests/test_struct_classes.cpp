// WEFT_STRUCT in C++: namespaces, and all that a class may hold besides its data.
#ifdef __clang__
// The fixture is C, and returns descs, whose members have initialisers in C++.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif
#include "support/fixture.h"
#include "support/outline.h"

#include <array>
#include <cstdint>

#define F WEFT_FIELD
#define assert_advice(result, text) assert_refused(f, result, WEFT_ERROR_ARGUMENT, "weft_register", text)

namespace math {
WEFT_STRUCT(Vec, { float x = 0, y{1}; });
template <int A, int B> constexpr int sum() { return A + B; }
} // namespace math

namespace game {
WEFT_STRUCT(Mover, {
    math::Vec at;
    ::math::Vec way[1] = {{1, 2}};
    std::int16_t gear = math::sum<1, 2>(), brake = 1 < 2 ? 3 : 4;
    alignas(16) char mark = ';';
    const char *name = R"x(}; ")x";
    Mover *next = nullptr;
    std::uint8_t bytes[0b11 + 1'0];
});
} // namespace game

TEST(namespaces_and_initialisers_are_understood) {
    using game::Mover;
    assert_ok(weft_register_component(w, math::Vec));
    assert_advice(weft_register_component(w, game::Mover), "add WEFT_FIELD(Mover, at, \"Vec\")");
    assert_ok(weft_register_component(w, game::Mover, .fields = {F(Mover, at, "Vec"), F(Mover, way, "Vec")}));
    assert_fields(w, Mover, F(Mover, at.x, "float"), F(Mover, at.y, "float"), F(Mover, way[0].x, "float"),
                  F(Mover, way[0].y, "float"), F(Mover, gear, "int16_t"), F(Mover, brake, "int16_t"),
                  F(Mover, mark, "char"), F(Mover, name, "string"), F(Mover, next, "pointer"),
                  F(Mover, bytes, "uint8_t[13]"));
    assert_int_equal(weft_get(w, weft_spawn(w, WEFT_VALUE(Mover, {})), Mover)->gear, 3);
}

/* clang-format off */
WEFT_STRUCT(Counter, {
  public:
    using Id = int;
    typedef struct { char unused; } Spare;
    enum class Kind : char { A, B };
    struct Step { short by; };
    static constexpr int limits[] = {1, 2};
    static inline int made{0}, lost{0};
    Counter() = default;
    explicit Counter(int start) : count{start}, step{} {}
    Counter(int start, short by) : count(start), step{by} {}
    ~Counter() = default;
    int count;
    [[nodiscard]] int twice() const { return 2 * count; }
    auto half() const -> int { return count / 2; }
    Counter &operator+=(int more) { count += more; return *this; }
    int operator[](int i) const { return i; }
    bool operator==(const Counter &other) const { return count == other.count; }
    operator bool() const { return count != 0; }
    template <class T> T as() const { return static_cast<T>(count); }
    friend int peek(const Counter &counter) { return counter.count; }
    static_assert(sizeof(int) == 4, "");
    mutable Step step;
    void (*notify)(int) noexcept;
});
/* clang-format on */

TEST(only_data_members_are_fields) {
    assert_ok(weft_register_component(w, Counter));
    assert_fields(w, Counter, F(Counter, count, "int"), F(Counter, step.by, "int16_t"), F(Counter, notify, "pointer"));
}

WEFT_STRUCT(Door, {
    enum : char { WIDTH = 2 };
    enum class State : std::uint8_t { Shut, Open } now = State::Shut;
    State before[2];
    enum Side : short { Left, Right } hinge;
    enum Lock : char unsigned { None, Bolt } lock;
});

TEST(enum_that_is_defined_in_place_has_the_type_of_its_base) {
    assert_advice(weft_register_component(w, Door), "member \"lock\" of Door is an enum");
    assert_ok(weft_register_component(w, Door, .fields = {F(Door, lock, "uint8_t")}));
    assert_fields(w, Door, F(Door, now, "uint8_t"), F(Door, before, "uint8_t[2]"), F(Door, hinge, "int16_t"),
                  F(Door, lock, "uint8_t"));
}

enum class Team : std::uint8_t { Red, Blue };
WEFT_STRUCT(Player, {
    using Health = float;
    Team team;
    Health health;
    std::array<std::array<float, 2>, 2> turn;
    Team rivals[2][2][2];
});

TEST(entries_are_checked_by_the_compiler) {
    assert_advice(weft_register_component(w, Player, .fields = {F(Player, team, "int32_t")}), "use int8_t or uint8_t");
    assert_advice(weft_register_component(w, Player, .fields = {F(Player, team, "uint8_t")}),
                  "member \"health\" of Player has the type Health, which Weft cannot see into");
    weft_type_desc desc = {.type = WEFT_TYPE(Player),
                           .fields = {F(Player, team, "uint8_t"), F(Player, health, "float"),
                                      F(Player, turn, "int32_t[4]"), F(Player, rivals, "int8_t[8]")}};
    assert_advice(weft_register_raw(w, &desc), "use float");
    desc.fields[2].type = "float[4]";
    assert_ok(weft_register_raw(w, &desc));
    assert_fields(w, Player, desc.fields[0], desc.fields[1], desc.fields[2], desc.fields[3]);
}

namespace physics {
struct Body {
    float mass;
};
WEFT_STRUCT(Crate, { Body body; });
} // namespace physics
namespace render {
struct Body {
    std::int32_t mesh;
};
} // namespace render
template <class T, int N> struct Pair { T first, second; };
WEFT_DECLARE(physics::Body);
WEFT_DECLARE(render::Body);
WEFT_STRUCT(Prop, { render::Body body; });
WEFT_STRUCT(Paired, { Pair<Pair<char, 1>, (2 > 1)> pair; });

TEST(structs_of_one_name_in_two_namespaces_are_told_apart) {
    using physics::Crate;
    assert_ok(weft_register_component(w, physics::Body, .fields = {F(physics::Body, mass, "float")}));
    assert_advice(weft_register_component(w, Prop), "has the type render::Body, which this world lacks");
    assert_advice(weft_register_component(w, Crate), "add WEFT_FIELD(Crate, body, \"physics::Body\")");
    assert_ok(weft_register_component(w, render::Body, .fields = {F(render::Body, mesh, "int32_t")}));
    assert_ok(weft_register_component(w, Prop));
    assert_fields(w, Prop, F(Prop, body.mesh, "int32_t"));
    assert_advice(weft_register_component(w, Crate), "which several of this world's types could be");
    assert_ok(weft_register_component(w, Crate, .fields = {F(Crate, body, "physics::Body")}));
    assert_fields(w, Crate, F(Crate, body.mass, "float"));
}

TEST(template_is_refused_by_its_whole_name) {
    assert_advice(weft_register_component(w, Paired), "has the type Pair<Pair<char, 1>, (2 > 1)>, which");
}

template <class Tag, size_t Bits> struct Id { std::uint32_t value; };
template <class T> struct Box { T content; };
typedef float Lanes __attribute__((vector_size(16), may_alias));
typedef float Spaced __attribute__((aligned(16)));
struct Sprite {
    Lanes tint[2];
    Spaced depth;
    Id<struct TextureTag, 24> texture;
    Id<void, 1> plain;
    Id<Box<struct Unseen>, 1> boxed;
    Id<int &, 1> referring;
    Id<void(), 1> calling;
    Box<struct Unseen> *box;
    const volatile Team teams[2];
};
WEFT_DECLARE(Sprite);
struct __attribute__((packed)) Wire {
    char kind;
    volatile std::int32_t words[2];
};
WEFT_DECLARE(Wire);

TEST(field_compiles_whatever_the_type_of_its_member) {
    assert_ok(weft_register_component(
        w, Sprite,
        .fields = {F(Sprite, tint, "float[8]"), F(Sprite, depth, "float"), F(Sprite, texture, "uint32_t"),
                   F(Sprite, plain, "uint32_t"), F(Sprite, boxed, "uint32_t"), F(Sprite, referring, "uint32_t"),
                   F(Sprite, calling, "uint32_t"), F(Sprite, box, "pointer"), F(Sprite, teams, "uint8_t[2]")}));
    assert_ok(weft_register_component(
        w, Wire, .fields = {F(Wire, kind, "char"), F(Wire, words[0], "int"), F(Wire, words[1], "int")}));
}

WEFT_STRUCT(Point, { float x, y; });
WEFT_STRUCT(State, { float timer; });
namespace grid {
struct Point {
    std::int32_t x, y;
};
enum class State : std::int32_t { Idle, Run };
WEFT_STRUCT(Pawn, {
    Point cell;
    State state;
});
} // namespace grid
WEFT_DECLARE(grid::Point);
WEFT_STRUCT(Unit, {
    grid::Point cell;
    grid::State state;
    ::Point at;
});

TEST(qualified_name_is_not_taken_for_a_type_with_the_same_last_word) {
    assert_ok(weft_register_component(w, Point));
    assert_ok(weft_register_component(w, State));
    assert_advice(weft_register_component(w, Unit), "has the type grid::Point, which no registered type is spelled as");
    weft_type_desc desc = {.type = WEFT_TYPE(Unit), .fields = {F(Unit, cell.x, "int"), F(Unit, cell.y, "int")}};
    assert_advice(weft_register_raw(w, &desc), "has the type grid::State");
    desc.fields[2] = F(Unit, state, "State");
    assert_advice(weft_register_raw(w, &desc), "use int32_t");
    desc.fields[2].type = "int";
    assert_ok(weft_register_raw(w, &desc));
    assert_fields(w, Unit, desc.fields[0], desc.fields[1], desc.fields[2], F(Unit, at.x, "float"),
                  F(Unit, at.y, "float"));
}

TEST(entry_wins_over_a_type_of_the_same_spelling) {
    using grid::Pawn;
    assert_ok(weft_register_component(w, Point));
    assert_ok(weft_register_component(w, State));
    const weft_field x = F(Pawn, cell.x, "int"), y = F(Pawn, cell.y, "int"), state = F(Pawn, state, "int");
    assert_ok(weft_register_component(w, Pawn, .fields = {x, y, state}));
    assert_fields(w, Pawn, x, y, state);

    w = fixture_reopen(f, NULL);
    assert_ok(weft_register_component(w, Point));
    assert_ok(weft_register_component(w, grid::Point, .fields = {F(grid::Point, x, "int"), F(grid::Point, y, "int")}));
    assert_ok(weft_register_component(w, Pawn, .fields = {F(Pawn, cell, "grid::Point"), state}));
    assert_fields(w, Pawn, x, y, state);
}

WEFT_STRUCT(Outline, {
    std::array<Point, 2> corners;
    std::array<Point, 1> pivot;
});
struct PlainOutline {
    Point corners[2], pivot[1];
};

TEST(std_array_of_structs_takes_its_length_from_the_entry) {
    assert_ok(weft_register_component(w, Point));
    assert_advice(weft_register_component(w, Outline), "the registered struct that it holds");
    assert_ok(
        weft_register_component(w, Outline, .fields = {F(Outline, corners, "Point"), F(Outline, pivot, "Point[1]")}));
    assert_fields(w, Outline, F(PlainOutline, corners[0].x, "float"), F(PlainOutline, corners[0].y, "float"),
                  F(PlainOutline, corners[1].x, "float"), F(PlainOutline, corners[1].y, "float"),
                  F(PlainOutline, pivot[0].x, "float"), F(PlainOutline, pivot[0].y, "float"));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
