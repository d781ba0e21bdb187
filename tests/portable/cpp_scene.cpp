// A scene in C++ has the same names, hash and save under every compiler and on every platform. It needs no exceptions.
#include <weft/weft.hpp>

#include <array>
#include <string>
#include <vector>

#include "golden.h"

// These change only when the scene, the hash or the save format does.
constexpr uint64_t golden_hash = 0x86500d7ca9d0be89, golden_save = 0xdb78d8c7f91b68ee;

namespace realm::physics {
struct Vector {
    float x = 0, y = 0;
};
WEFT_REFLECT(Vector, x, y);
struct Body {
    char grade = 'b';
    double mass = 1.5; // 32-bit x86 aligns it to 4
    Vector at, speed = {1, -0.5f};
};
WEFT_REFLECT(Body, speed, at, mass, grade);
} // namespace realm::physics

namespace realm::render {
class Body {
  public:
    enum Layer { ground, sky }; // unsigned to GCC, and int to Microsoft
    enum class Blend : uint8_t { add = 3 };

    std::array<Layer, 2> layers = {ground, sky};
    Blend blend = Blend::add;
    int16_t corners[2][2] = {{1, -2}, {300, 4}};
    std::array<physics::Vector, 2> outline;
    bool visible = true;

    struct Shadow {};
};
WEFT_REFLECT(Body, layers, blend, corners, outline, visible);
} // namespace realm::render

namespace realm {
namespace {
enum class Mood : int64_t { calm = -1, angry = int64_t{1} << 40 };
struct Deed {
    std::string place;
    std::vector<physics::Vector> route;
    Mood mood = Mood::calm;
};
WEFT_REFLECT(Deed, place, route, mood);
struct Legend {
    std::string title = "nobody";
    std::vector<Deed> deeds;
    std::vector<std::vector<uint16_t>> scores;
    std::array<std::string, 2> mottos;
    weft::entity rival;
    double fame = 0;
};
WEFT_REFLECT(Legend, title, deeds, scores, mottos, rival, fame);
} // namespace

struct Footprint {
    physics::Vector at;
    uint8_t depth = 0;
};
WEFT_REFLECT(Footprint, at, depth);
struct Follows {
    weft::entity target;
    float distance = 0;
};
WEFT_REFLECT(Follows, target, distance);
template <class T> struct Counter { T value = 0; };
WEFT_REFLECT(Counter<uint64_t>, value);
WEFT_NAME(Counter<uint64_t>, "realm::Turns");
using Turns = Counter<uint64_t>;
} // namespace realm

using namespace realm;

static void add_systems(weft::world &w) {
    w.system<physics::Body, weft::resource<const Turns>>("move")
        .phase(WEFT_PHASE_FIXED_UPDATE)
        .parallel(64)
        .each([](weft::row row, physics::Body &body, const Turns &turns) {
            body.at.x += body.speed.x * static_cast<float>(row.dt);
            body.at.y += body.speed.y * static_cast<float>(row.dt / body.mass);
            if ((row.entity.slot() + turns.value) % 97 == 0) row.world.set(row.entity, Legend{}, Mood::angry);
        });
    w.system("tell").phase(WEFT_PHASE_FIXED_LAST).each([](weft::row row, Legend &legend, const physics::Body &body) {
        legend.fame += body.mass / 3;
        legend.title += static_cast<char>('a' + row.entity.slot() % 26);
        legend.deeds.push_back({legend.title, {body.at, body.speed}, Mood::angry});
    });
    w.system<const physics::Body, weft::buffer<Footprint>>("tread")
        .phase(WEFT_PHASE_FIXED_LAST)
        .each([](const physics::Body &body, weft::buffer<Footprint> trail) {
            trail.push({body.at, static_cast<uint8_t>(trail.size())});
        });
    w.system("count").phase(WEFT_PHASE_FIXED_LAST).run([](weft::world &here) { here.resource_mut<Turns>()->value++; });
}

static weft::world empty_scene(uint32_t workers) {
    weft::world w(strict_desc(workers));
    w.register_relationship<Follows>(weft::exclusive, weft::sparse);
    w.components<Legend, Mood, render::Body, render::Body::Shadow>();
    add_systems(w);
    return w;
}

static weft::world play(weft::world w, int steps) {
    while (steps--) w.step();
    return w;
}

static weft::world half_played(uint32_t workers) {
    weft::world w = empty_scene(workers);
    w.set_resource(Turns{uint64_t{1} << 33});
    const weft::entity leader = w.spawn(physics::Body{}, render::Body{}, render::Body::Shadow{}, weft::name{"leader"});
    w.set(leader,
          Legend{"caf\xc3\xa9, and too long to lie within its string", {}, {{1, 513}, {}}, {"", "go"}, leader, 2});
    w.set_buffer<Footprint>(leader, {{{1, 2}, 3}});
    for (int i = 0; i != 300; i++)
        w.spawn(physics::Body{'c', 1 + i / 7.0, {}, {0.1f * static_cast<float>(i), 2}}, Follows{leader, 0.25f});
    return play(std::move(w), 10);
}

static void finish(weft::world w) {
    w = play(std::move(w), 10);
    EXPECT(w.check_invariants() && w.query<Legend>().count() > 50);
    expect_golden(w.hash(), golden_hash);
}

static void names_are_the_qualified_ones() {
    struct Local {};
    weft::world w = empty_scene(1);
    const auto is_named = [](const weft_type *type, const char *name) { return std::strcmp(type->name, name) == 0; };
    EXPECT(is_named(w.type<physics::Body>(), "realm::physics::Body"));
    EXPECT(is_named(w.type<render::Body>(), "realm::render::Body"));
    EXPECT(is_named(w.type<render::Body::Shadow>(), "realm::render::Body::Shadow"));
    EXPECT(is_named(w.type<Legend>(), "realm::Legend") && is_named(w.type<Mood>(), "realm::Mood"));
    EXPECT(is_named(w.type<Local>(), "Local"));
}

static void any_number_of_workers_gives_the_golden_hash() {
    for (uint32_t workers : {1u, 4u}) finish(half_played(workers));
}

static void rollback_gives_the_golden_hash() {
    weft::world w = half_played(2);
    weft::checkpoint middle(w);
    middle.save();
    w = play(std::move(w), 5);
    middle.restore();
    finish(std::move(w));
}

static void save_has_the_golden_bytes_and_loads() {
    const auto saved = half_played(1).save();
    expect_golden(digest_of(saved.data(), saved.size()), golden_save);
    weft::world twin = empty_scene(1);
    twin.load(saved);
    finish(std::move(twin));
}

int main() {
    RUN(names_are_the_qualified_ones);
    RUN(any_number_of_workers_gives_the_golden_hash);
    RUN(rollback_gives_the_golden_hash);
    RUN(save_has_the_golden_bytes_and_loads);
}
