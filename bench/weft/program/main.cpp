// The program that compile_time.py compiles, in Weft.
#include <weft/weft.hpp>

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

int main() try {
    weft::world world;

    world.system<Position, const Velocity>("move").without<Frozen>().each(
        [](weft::row row, Position &position, const Velocity &velocity) {
            position.x += velocity.x * float(row.dt);
            position.y += velocity.y * float(row.dt);
        });
    world.system<Health, const Poisoned>("poison").each([](weft::row row, Health &health, const Poisoned &poisoned) {
        health.points -= poisoned.damage;
        if (health.points <= 0) row.world.despawn(row.entity);
    });

    weft::entity player = world.spawn(Position{}, Velocity{1, 2}, Health{});
    for (int i = 0; i < 100; i++) {
        weft::entity monster = world.spawn(Position{float(i), 0}, Velocity{0, 1}, Health{i + 1});
        if (i % 2 == 0) world.set(monster, Poisoned{5});
        if (i % 3 == 0) world.add<Frozen>(monster);
    }

    world.set(player, Poisoned{10});
    for (int frame = 0; frame < 8; frame++) {
        world.update(0.125);
        if (world.get<Health>(player)->points <= 50 && world.has<Poisoned>(player)) {
            world.remove<Poisoned>(player);
            world.set(player, Velocity{4, 0});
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
} catch (const weft::error &error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
