// Weft through its C++ API. The C rows' own code builds and checks each scene, so only the timed work differs.
#include "setup.h"

#include <weft/weft.hpp>

namespace {

void spawn_movers(weft::world &world, uint32_t n) {
    for (uint32_t i = 0; i < n; i++) world.spawn(position_of(i), velocity_of(i));
}

void spawn(trial *t) {
    weft::world world(open_world(&t->scene));
    spawn_movers(world, t->scene.entities);
    while (trial_next(t)) {
        world.query<Position, Velocity>().batch_despawn();
        trial_start(t, WHOLE);
        spawn_movers(world, t->scene.entities);
        trial_stop(t);
    }
    check_scene(t, world.raw());
    weft_world_destroy(world.raw());
}

void iterate(trial *t) {
    weft::world world(open_world(&t->scene));
    auto movers = world.query<Position, const Velocity>();
    movers.count(); // Makes the query before the archetypes and off the clock, as the C row does.
    populate(world.raw(), &t->scene, 0, nullptr);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        movers.each([](Position &position, const Velocity &velocity) { advance(&position, &velocity); });
        trial_stop(t);
    }
    check_scene(t, world.raw());
    weft_world_destroy(world.raw());
}

void get(trial *t) {
    weft::world world(open_world(&t->scene));
    const weft_entity *ids = populate_shuffled(t, world.raw());
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        uint64_t sum = 0;
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) sum += bits_of(world.get<Position>(weft::entity(ids[i])));
        trial_stop(t);
        trial_check(t, sum);
    }
    weft_world_destroy(world.raw());
}

void set(trial *t) {
    weft::world world(open_world(&t->scene));
    const weft_entity *ids = populate_shuffled(t, world.raw());
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        uint32_t pass = t->pass;
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) world.set(weft::entity(ids[i]), position_of(pass + i));
        trial_stop(t);
    }
    check_scene(t, world.raw());
    weft_world_destroy(world.raw());
}

} // namespace

const workload weft_cpp[] = {
    {WORK_CPP_SPAWN, 0, nullptr, spawn},
    {WORK_CPP_ITERATE, 0, nullptr, iterate},
    {WORK_CPP_GET, 0, nullptr, get},
    {WORK_CPP_SET, 0, nullptr, set},
    {},
};
