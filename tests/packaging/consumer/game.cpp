// A user's program in C++17.
#ifdef DROP_IN
#include "weft.hpp"
#else
#include <weft/weft.hpp>
#endif

#include <string>

#include "check.h"

struct Position {
    float x = 0, y = 0;
};
struct Label {
    std::string text;
};
WEFT_REFLECT(Position, x, y);
WEFT_REFLECT(Label, text);

int main() {
    weft::world world;
    world.system("drift").phase(WEFT_PHASE_FIXED_UPDATE).parallel().each([](Position &position) { position.x++; });
    const weft::entity boat = world.spawn(Position{}, Label{"boat"});
    const auto saved = world.save();
    world.step();
    CHECK(world.get<Position>(boat)->x == 1);
    world.despawn(boat);

    bool refused = false;
    try {
        world.set(boat, Position{});
    } catch (const weft::error &error) {
        refused = error.code() == WEFT_ERROR_DEAD_ENTITY;
    }
    world.load(saved);
    CHECK(refused && world.get<Label>(boat)->text == "boat");
}
