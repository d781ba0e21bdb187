// The program that compile_time.py compiles, in EnTT. It has no scheduler, so a system is a function with a view.
#include <entt/entt.hpp>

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

static void move(entt::registry &registry, float dt) {
    registry.view<Position, const Velocity>(entt::exclude<Frozen>)
        .each([dt](Position &position, const Velocity &velocity) {
            position.x += velocity.x * dt;
            position.y += velocity.y * dt;
        });
}

static void poison(entt::registry &registry) {
    registry.view<Health, const Poisoned>().each([&](entt::entity e, Health &health, const Poisoned &poisoned) {
        health.points -= poisoned.damage;
        if (health.points <= 0) registry.destroy(e);
    });
}

static entt::entity spawn(entt::registry &registry, Position position, Velocity velocity, Health health) {
    entt::entity e = registry.create();
    registry.emplace<Position>(e, position);
    registry.emplace<Velocity>(e, velocity);
    registry.emplace<Health>(e, health);
    return e;
}

int main() {
    entt::registry registry;

    entt::entity player = spawn(registry, Position{}, Velocity{1, 2}, Health{});
    for (int i = 0; i < 100; i++) {
        entt::entity monster = spawn(registry, Position{float(i), 0}, Velocity{0, 1}, Health{i + 1});
        if (i % 2 == 0) registry.emplace<Poisoned>(monster, Poisoned{5});
        if (i % 3 == 0) registry.emplace<Frozen>(monster);
    }

    registry.emplace<Poisoned>(player, Poisoned{10});
    for (int frame = 0; frame < 8; frame++) {
        move(registry, 0.125F);
        poison(registry);
        if (registry.get<Health>(player).points <= 50 && registry.all_of<Poisoned>(player)) {
            registry.remove<Poisoned>(player);
            registry.replace<Velocity>(player, Velocity{4, 0});
        }
    }

    int alive = 0, points = 0;
    float distance = 0;
    registry.view<const Position, const Health>().each([&](const Position &position, const Health &health) {
        alive++;
        points += health.points;
        distance += position.x + position.y;
    });
    std::printf("%d alive, %d points, %.3f from home\n", alive, points, double(distance));
}
