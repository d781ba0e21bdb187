// What a C++ fragment in the manual may use without declaring it. Each type has a paragraph of its own, which is left
// out for a page that declares a type of that name.
#include <weft/weft.hpp>

#include <array>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

extern weft::world world;
extern weft::entity e;
extern weft_world *w;
extern double dt;

struct Position {
    float x = 0, y = 0;
};
WEFT_REFLECT(Position, x, y);

struct Velocity {
    float x = 0, y = 0;
};
WEFT_REFLECT(Velocity, x, y);

struct Health {
    int points = 100;
};
WEFT_REFLECT(Health, points);

struct Burning {
    int damage = 1;
};
WEFT_REFLECT(Burning, damage);

struct Frozen {};
