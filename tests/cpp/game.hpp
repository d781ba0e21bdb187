// The fixture for C++, and the types that these suites share. Tests stand in the namespace `game`, whose types hide the
// C suites' of the same names.
#ifndef TEST_CPP_GAME_HPP
#define TEST_CPP_GAME_HPP

#ifdef __clang__
// The fixture is C, and returns descs, whose members have initialisers in C++.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#endif

#include <weft/weft.hpp>

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "support/fixture.h"

/// A test that gets the fixture's world as `world`.
#define CPP_TEST(name)                                 \
    static void name##_body(weft::world &, fixture *); \
    TEST(name) {                                       \
        weft::world world(w);                          \
        name##_body(world, f);                         \
    }                                                  \
    static void name##_body(UNUSED weft::world &world, UNUSED fixture *f)

#define CHECK(...) assert_true((__VA_ARGS__))

/// The statements throw a weft::error with this code, whose message has `subject`.
#define CHECK_ERROR(code, subject, ...) \
    game::check_error(                  \
        code, subject, [&] { __VA_ARGS__; }, __FILE__, __LINE__)

namespace game {

using weft::entity;

template <class Calls>
void check_error(weft_result code, const char *subject, Calls calls, const char *file, int line) {
    weft_kept_error got{};
    try {
        calls();
    } catch (const weft::error &error) {
        got.code = error.code();
        std::snprintf(got.message, sizeof got.message, "%s", error.what());
    }
    if (got.code == code && std::strstr(got.message, subject)) return;
    print_error("wanted %s about \"%s\"\n   got %s, %s\n", weft_result_name(code), subject, weft_result_name(got.code),
                got.message);
    _fail(file, line);
}

/// Closes the fixture and opens it with this many workers.
inline weft::world reopen(fixture *f, uint32_t workers) {
    weft_world_desc desc;
    desc.workers = workers;
    return weft::world(fixture_reopen(f, &desc));
}

struct Position {
    float x = 0, y = 0;
};
struct Velocity {
    float x = 0, y = 0;
};
struct Health {
    int points = 100;
};
struct Profile {
    std::string name = "nobody at all, at some length";
    std::vector<int> medals = {};
};
struct Waypoint {
    float x = 0, y = 0;
    entity marker = {};
};
struct Likes {
    entity target;
    int amount = 0;
};
struct Gravity {
    float pull = 10;
};
struct Hit {
    entity victim;
    int amount = 0;
};
struct Chat {
    std::string words;
};
struct Texture {
    std::unique_ptr<int> pixels = std::make_unique<int>(7);
};
struct Frozen {};
struct Enemy {};

WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Velocity, x, y);
WEFT_REFLECT(Health, points);
WEFT_REFLECT(Profile, name, medals);
WEFT_REFLECT(Waypoint, x, y, marker);
WEFT_REFLECT(Likes, target, amount);
WEFT_REFLECT(Gravity, pull);
WEFT_REFLECT(Hit, victim, amount);
WEFT_REFLECT(Chat, words);

/// Too long for a std::string to keep inside itself.
inline const std::string long_text(40, 'w'); // NOLINT(cert-err58-cpp)

using entities = std::vector<entity>;

template <class Query> entities visited(const Query &query) {
    entities seen;
    query.each_span([&](weft::span span) {
        for (size_t i = span.next_row(0); i != span.size(); i = span.next_row(i + 1))
            seen.push_back(span.entities()[i]);
    });
    return seen;
}

} // namespace game

#endif
