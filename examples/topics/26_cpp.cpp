// C++: plain structs as components, lambdas as systems, and errors as exceptions.
#include <weft/weft.hpp>

#include <cstdio>
#include <string>
#include <vector>

#include "../check.h"

namespace orchard {

struct Tree {
    int fruit = 0, growth = 1;
};
struct Withered {};
struct Weather {
    int sun = 2;
};
struct Picker {
    std::string name;
    std::vector<int> baskets;
};
struct Works {
    weft::entity target;
};
struct Picked {
    weft::entity picker;
    int fruit = 0;
};

// Only hashes and saves need these. A tag, or an edge with nothing but its target, has nothing to list.
WEFT_REFLECT(Tree, fruit, growth);
WEFT_REFLECT(Weather, sun);
WEFT_REFLECT(Picker, name, baskets);
WEFT_REFLECT(Picked, picker, fruit);

static weft::world make_world() {
    weft::world world;
    // Any other type registers itself when it is first used.
    world.register_relationship<Works>(weft::exclusive);
    world.set_resource(Weather{});

    world.system<Tree, weft::resource<const Weather>>("grow")
        .phase(WEFT_PHASE_FIXED_UPDATE)
        .without<Withered>()
        .each([](Tree &tree, const Weather &weather) { tree.fruit += tree.growth * weather.sun; });

    // With no types in the brackets, the lambda's parameters are the terms.
    world.system("pick").phase(WEFT_PHASE_FIXED_UPDATE).each([](weft::row row, const Works &works) {
        Tree *tree = row.world.get_mut<Tree>(works.target);
        if (tree->fruit < 6) return;
        row.world.send(Picked{row.entity, tree->fruit});
        tree->fruit = 0;
    });

    world.components<Picker>(); // A load must know it, and nothing above has used it.
    world.system("store").phase(WEFT_PHASE_FIXED_LAST).receives<Picked>().run([](weft::world &here) {
        for (const Picked &picked : here.inbox<Picked>())
            here.get_mut<Picker>(picked.picker)->baskets.push_back(picked.fruit);
    });
    return world;
}

static void play(weft::world &world, int steps) {
    for (int step = 0; step < steps; step++) world.step();
}

static void show() {
    weft::world world = make_world();
    weft::entity apple = world.spawn(Tree{}), stump = world.spawn(Tree{}, Withered{});
    weft::entity ada = world.spawn(Picker{"Ada", {}}, Works{apple});

    play(world, 3);
    CHECK(world.get<Picker>(ada)->baskets == std::vector<int>{6});
    CHECK(world.get<Tree>(stump)->fruit == 0);

    // Strings and vectors go back with everything else.
    weft::checkpoint noon(world);
    noon.save();
    play(world, 6);
    CHECK(world.get<Picker>(ada)->baskets.size() == 3);
    noon.restore();
    CHECK(world.get<Picker>(ada)->baskets.size() == 1);

    // A world that loads the save plays the same game.
    weft::world other = make_world();
    other.load(world.save());
    play(world, 6);
    play(other, 6);
    CHECK(other.hash() == world.hash());
    other.each(
        [](const Picker &picker) { std::printf("%s: %zu baskets\n", picker.name.c_str(), picker.baskets.size()); });

    // A call that is refused throws, and changes nothing.
    world.despawn(apple);
    weft_result refusal = WEFT_OK;
    try {
        world.add<Withered>(apple);
    } catch (const weft::error &error) {
        std::puts(error.what());
        refusal = error.code();
    }
    CHECK(refusal == WEFT_ERROR_DEAD_ENTITY && !world.has<Works>(ada));
}

} // namespace orchard

int main() {
    try {
        orchard::show();
    } catch (const std::exception &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
