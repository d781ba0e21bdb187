// A user's program in C++17 that needs weft::json.
#include <weft/json.hpp>

#include <string>

#include "check.h"

int main() {
    weft::world world;
    const weft::entity door = world.spawn(weft::name{"door"});
    const std::string json = weft::json::save(world, weft::without_resources);
    CHECK(weft::json::save_file(world, "door.json") && world.despawn(door));
    CHECK(weft::json::load(world, json) && world.is_alive(door));
    CHECK(weft::json::load_file(world, "door.json", weft::instantiate));
    world.spawn_prefab(weft::json::make_prefab(world, "from text", json));
    world.spawn_prefab(weft::json::make_prefab_from_file(world, "from a file", "door.json"));
    CHECK(world.query<weft::name>().count() == 4);
}
