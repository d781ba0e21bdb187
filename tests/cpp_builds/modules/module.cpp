// MODULE names the function that this copy defines.
#include "module.hpp"

using namespace game;

namespace {

struct Secret {
    float weight;
};
struct Cipher {
    float shift;
};
WEFT_REFLECT(Cipher, shift);
struct Letter {
    std::vector<int> lines;
};

template <class T> void spawn_one(weft::world &w) { w.spawn(T{}); }

weft::entity spawn(weft::world &w, const char *name) {
    Profile profile;
    profile.name = name;
    return w.spawn(Position{1, 0}, Speed{2}, std::move(profile), Frozen{}, weft::name{name});
}

void advance(weft_world *raw) {
    weft::world(raw).query<Position, const Speed, Profile>().with<Frozen, Chosen>().each(
        [](Position &position, const Speed &speed, Profile &profile) {
            position.x += speed.value;
            profile.name += '+';
        });
}

void add_system_that_throws(weft::world &w) {
    w.system<const Profile>("rebel").phase(WEFT_PHASE_FIXED_UPDATE).parallel().each([](const Profile &profile) {
        throw Mutiny(profile.name);
    });
}

} // namespace

module_calls MODULE() {
    return {spawn, advance, add_system_that_throws, spawn_one<Secret>, spawn_one<Cipher>, spawn_one<Letter>};
}
