// The program that compile_time.py compiles, in flecs' C++ API.
#include <flecs.h>

#include <cstdio>

struct Position {
    float x = 0, y = 0;
};
struct Velocity {
    float x = 0, y = 0;
};
struct Health {
    int points = 100;
};
struct Poisoned {
    int damage = 0;
};
struct Frozen {};

int main() {
    flecs::world world;

    world.system<Position, const Velocity>("move").without<Frozen>().each(
        [](flecs::iter &it, size_t, Position &position, const Velocity &velocity) {
            position.x += velocity.x * it.delta_time();
            position.y += velocity.y * it.delta_time();
        });
    world.system<Health, const Poisoned>("poison").each([](flecs::entity e, Health &health, const Poisoned &poisoned) {
        health.points -= poisoned.damage;
        if (health.points <= 0) e.destruct();
    });

    flecs::entity player = world.entity().set(Position{}).set(Velocity{1, 2}).set(Health{});
    for (int i = 0; i < 100; i++) {
        flecs::entity monster = world.entity().set(Position{float(i), 0}).set(Velocity{0, 1}).set(Health{i + 1});
        if (i % 2 == 0) monster.set(Poisoned{5});
        if (i % 3 == 0) monster.add<Frozen>();
    }

    player.set(Poisoned{10});
    for (int frame = 0; frame < 8; frame++) {
        world.progress(0.125F);
        if (player.get<Health>().points <= 50 && player.has<Poisoned>()) {
            player.remove<Poisoned>();
            player.set(Velocity{4, 0});
        }
    }

    int alive = 0, points = 0;
    float distance = 0;
    world.query<const Position, const Health>().each([&](const Position &position, const Health &health) {
        alive++;
        points += health.points;
        distance += position.x + position.y;
    });
    std::printf("%d alive, %d points, %.3f from home\n", alive, points, double(distance));
}
