// A type of each kind that the C++ API tells apart, and an assertion that needs no framework.
#ifndef CPP_BUILDS_TYPES_HPP
#define CPP_BUILDS_TYPES_HPP

#include <weft/weft.hpp>

#include <array>
#include <string>
#include <vector>

#include "../portable/expect.h"

namespace game {

struct Position {
    float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);
WEFT_FORMERLY(Position, x, "left");

WEFT_STRUCT(Speed, { float value; });
WEFT_DECLARE_TAG(Chosen);
struct Frozen {};

enum class Rank : uint8_t { low, high };
struct Profile {
    std::string name;
    std::vector<Position> visited;
    std::array<Rank, 2> ranks = {};
    double scores[2] = {};
    weft::entity rival;
    bool retired = false;
};
WEFT_REFLECT(Profile, name, visited, ranks, scores, rival, retired);

class Ticket {
  public:
    Ticket() = default;
    Ticket(Ticket &&) = default;
    int number = 7;
};

template <class T> struct Amount { T value; };
WEFT_REFLECT(Amount<int>, value);
WEFT_NAME(Amount<int>, "score");
using Score = Amount<int>;

struct Likes {
    weft::entity target;
    int32_t strength = 0;
};
WEFT_REFLECT(Likes, target, strength);

class Waypoint {
  public:
    explicit Waypoint(int16_t at = 0) : at_(at) {}

  private:
    int16_t at_;
    friend WEFT_REFLECT(Waypoint, at_);
};

struct Note {
    std::string words;
};

struct Hit {
    int amount;
};
WEFT_REFLECT(Hit, amount);

} // namespace game

#endif
