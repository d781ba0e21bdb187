// Plain types that C++ reflects, and C declares with the same fields, give the same hash and the same save.
#include <weft/weft.hpp>

#include <array>

#include "golden.h"
#include "twins.h"

namespace {

enum class Stance { standing, crouched };

struct Point {
    float x, y;
};
WEFT_REFLECT(Point, x, y);
struct Unit {
    bool alive;
    char grade;
    double health;
    int16_t grid[2][2];
    Point at;
    std::array<Point, 2> path;
    Stance stance;
    const char *title;
    weft::entity leader;
    uint64_t score;
};
WEFT_REFLECT(Unit, score, alive, grade, health, grid, at, path, stance, title, leader);
struct Guards {
    weft::entity target;
    uint8_t zeal;
};
WEFT_REFLECT(Guards, target, zeal);
struct Stop {
    int32_t minutes;
};
WEFT_REFLECT(Stop, minutes);
struct Elite {};

namespace sky {
struct Weather {
    std::array<float, 3> wind;
};
WEFT_REFLECT(Weather, wind);
} // namespace sky

weft::world cpp_world() {
    weft::world w(strict_desc(1));
    w.register_relationship<Guards>();
    w.components<weft::resource<sky::Weather>, weft::buffer<Stop>, Elite, Unit, Point>();
    return w;
}

weft::world cpp_populated() {
    weft::world w = cpp_world();
    const weft::entity king = w.spawn(Point{1, 2}, weft::key{"king"});
    const Unit unit = {true,    'a',  0.1,       {{1, -2}, {3, 400}}, {5, 6}, {{{7, 8}, {9, 10}}}, Stance::crouched,
                       "guard", king, 1ull << 40};
    w.set_buffer<Stop>(w.spawn(unit, Elite{}, Guards{king, 200}, weft::key{"guard"}), {{15}, {-30}});
    w.set_resource(sky::Weather{{1, 0, -1}});
    return w;
}

// Destroys the C world.
void expect_same(weft_world *c, weft::world &cpp) {
    weft_bytes saved;
    weft_save_memory(c, &saved, nullptr);
    EXPECT(weft::bytes(saved.data, saved.size) == weft::bytes(cpp.save()));
    weft_bytes_free(c, &saved);
    expect_hash(c, cpp.hash());
}

void both_languages_build_the_same_world() {
    weft_world *c = c_world();
    c_populate(c);
    weft::world cpp = cpp_populated();
    expect_same(c, cpp);
}

void save_from_cpp_loads_in_c() {
    weft::world cpp = cpp_populated();
    const auto saved = cpp.save();
    weft_world *c = c_world();
    weft_load_memory(c, saved.data(), saved.size(), nullptr);
    c_expect_populated(c);
    expect_same(c, cpp);
}

void save_from_c_loads_in_cpp() {
    weft_world *c = c_world();
    c_populate(c);
    weft_bytes saved;
    weft_save_memory(c, &saved, nullptr);
    weft::world cpp = cpp_world();
    cpp.load({saved.data, saved.size});
    weft_bytes_free(c, &saved);

    const weft::entity king = cpp.find_key("king"), guard = cpp.find_key("guard");
    const Unit &unit = *cpp.get<Unit>(guard);
    EXPECT(unit.grid[1][1] == 400 && unit.path[1].x == 9 && unit.stance == Stance::crouched && unit.leader == king);
    EXPECT(cpp.get_edge<Guards>(guard, king)->zeal == 200 && cpp.buffer<Stop>(guard)[1].minutes == -30);
    expect_same(c, cpp);
}

} // namespace

int main() {
    RUN(both_languages_build_the_same_world);
    RUN(save_from_cpp_loads_in_c);
    RUN(save_from_c_loads_in_cpp);
}
