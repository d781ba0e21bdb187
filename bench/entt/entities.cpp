// EnTT: registries, and creating, destroying, reading and changing entities.
#include "world.hpp"

#include <memory>
#include <vector>

namespace bench {
namespace {

void empty_world(trial *t) {
    std::vector<std::unique_ptr<entt::registry>> registries(t->scene.entities);
    while (trial_next(t)) {
        size_t before = resident_bytes();
        trial_start(t, FIRST_HALF);
        for (auto &registry : registries) registry = std::make_unique<entt::registry>();
        trial_stop(t);
        trial_size(t, RESIDENT_BYTES, resident_bytes() - before);
        trial_check(t, registries[0]->valid(registries[0]->create()));
        trial_start(t, SECOND_HALF);
        for (auto &registry : registries) registry.reset();
        trial_stop(t);
    }
}

// Runs `fill` once to grow the world, then times it in each pass on the emptied world.
template <class Fill> void time_refills(world &w, Fill fill) {
    fill();
    while (trial_next(w.t)) {
        w.registry.clear();
        trial_start(w.t, WHOLE);
        fill();
        trial_stop(w.t);
    }
    w.check();
}

void spawn_movers(world &w) {
    pool<Position> &positions = w.positions;
    pool<Velocity> &velocities = w.velocities;
    for (uint32_t i = 0, n = w.t->scene.entities; i < n; i++) {
        entt::entity e = w.registry.create();
        positions.emplace(e, position_of(i));
        velocities.emplace(e, velocity_of(i));
    }
}

void spawn(trial *t) {
    world w(t);
    time_refills(w, [&] { spawn_movers(w); });
}

void spawn_cold(trial *t) {
    while (trial_next(t)) {
        size_t before = resident_bytes();
        world w(t);
        trial_start(t, WHOLE);
        spawn_movers(w);
        trial_stop(t);
        trial_size(t, RESIDENT_BYTES, resident_bytes() - before);
        w.check();
    }
}

void spawn_scene(trial *t) {
    world w(t);
    time_refills(w, [&] { w.populate(0, nullptr); });
}

// Nothing is staged: a loop may create entities, and destroy the one that it is at.
void spawn_staged(trial *t) {
    world w(t);
    entt::entity *ids = w.id_array();
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        trial_start(t, FIRST_HALF);
        for (uint32_t i = 0; i < n; i++) {
            entt::entity e = ids[i] = w.registry.create();
            w.positions.emplace(e, position_of(i));
            w.velocities.emplace(e, velocity_of(i));
        }
        trial_stop(t);
        w.check();
        trial_start(t, SECOND_HALF);
        for (uint32_t i = 0; i < n; i++) w.registry.destroy(ids[i]);
        trial_stop(t);
        w.check();
    }
}

// An iterator over value(0), value(1), ..., so that a range is inserted with no array in between.
template <class T, T (*value)(uint32_t)> struct generated {
    using iterator_category = std::input_iterator_tag;
    using value_type = T;
    using difference_type = ptrdiff_t;
    using pointer = const T *;
    using reference = T;

    T operator*() const { return value(index); }
    generated &operator++() { return index++, *this; }

    uint32_t index = 0;
};

void batch_spawn(trial *t) {
    world w(t);
    entt::entity *first = w.id_array(), *last = first + t->scene.entities;
    time_refills(w, [&] {
        w.registry.create(first, last);
        w.positions.insert(first, last, generated<Position, position_of>{});
        w.velocities.insert(first, last, generated<Velocity, velocity_of>{});
    });
}

void despawn(trial *t) {
    world w(t);
    entt::entity *ids = w.id_array(), *victims = w.id_array();
    uint32_t n = t->operations = victim_count(&t->scene);
    while (trial_next(t)) {
        w.registry.clear();
        w.populate(0, ids);
        trial_shuffle_ids(t, victims, ids, sizeof *ids);
        trial_start(t, WHOLE);
        for (uint32_t i = 0; i < n; i++) w.registry.destroy(victims[i]);
        trial_stop(t);
    }
    w.check();
}

void batch_despawn(trial *t) {
    world w(t);
    entt::entity *ids = w.id_array();
    for (uint32_t i = 0; i < SURVIVORS; i++) w.positions.emplace(w.registry.create(), position_of(i));
    while (trial_next(t)) {
        w.populate(0, ids);
        trial_start(t, WHOLE);
        w.with_movers([&](auto movers) { w.registry.destroy(movers.begin(), movers.end()); });
        trial_stop(t);
        for (uint32_t i = 0; i < t->scene.entities; i++) trial_check(t, w.registry.valid(ids[i]));
        trial_check(t, w.sum_of(w.positions, sizeof(Position)));
    }
}

void get(trial *t) {
    world w(t);
    const entt::entity *ids = w.populate_shuffled();
    const pool<Position> &positions = w.positions;
    entt::registry &registry = w.registry;
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        uint64_t sum = 0;
        trial_start(t, WHOLE);
        if (t->scene.bare)
            for (uint32_t i = 0; i < n; i++) sum += bits_of(&positions.get(ids[i]));
        else
            for (uint32_t i = 0; i < n; i++) sum += bits_of(&registry.get<Position>(ids[i]));
        trial_stop(t);
        trial_check(t, sum);
    }
}

void set(trial *t) {
    world w(t);
    const entt::entity *ids = w.populate_shuffled();
    pool<Position> &positions = w.positions;
    uint32_t n = t->scene.entities;
    while (trial_next(t)) {
        uint32_t pass = t->pass;
        trial_start(t, WHOLE);
        if (t->scene.bare)
            for (uint32_t i = 0; i < n; i++) positions.get(ids[i]) = position_of(pass + i);
        else
            for (uint32_t i = 0; i < n; i++) positions.patch(ids[i], [=](Position &p) { p = position_of(pass + i); });
        trial_stop(t);
    }
    w.check();
}

void set_staged(trial *t) {
    world w(t);
    w.populate(0, nullptr);
    pool<Velocity> &velocities = w.velocities;
    while (trial_next(t)) {
        uint32_t pass = t->pass;
        trial_start(t, WHOLE);
        entt::basic_view{w.positions}.each([&](entt::entity e, const Position &position) {
            velocities.patch(e, [&](Velocity &velocity) { velocity = velocity_at(&position, pass); });
        });
        trial_stop(t);
    }
    w.check();
}

template <class Add, class Remove> void time_health(world &w, Add add, Remove remove) {
    pool<Health> &healths = w.registry.storage<Health>();
    while (trial_next(w.t)) {
        trial_start(w.t, FIRST_HALF);
        add(healths);
        trial_stop(w.t);
        trial_check(w.t, w.sum_of(healths, sizeof(Health)));
        trial_start(w.t, SECOND_HALF);
        remove(healths);
        trial_stop(w.t);
        trial_check(w.t, w.sum_of(healths, sizeof(Health)));
    }
    w.check();
}

template <class Range> void time_health_of_each(world &w, Range range) {
    auto add = [range](pool<Health> &healths) {
        for (entt::entity e : range) healths.emplace(e, full_health());
    };
    auto remove = [range](pool<Health> &healths) {
        for (entt::entity e : range) healths.erase(e);
    };
    time_health(w, add, remove);
}

void add_remove(trial *t) {
    world w(t);
    entt::entity *ids = w.populate_listed();
    time_health_of_each(w, entt::iterable_adaptor{ids, ids + t->scene.entities});
}

// A loop may change a storage that it does not walk, so nothing has to be staged.
void add_remove_staged(trial *t) {
    world w(t);
    w.populate(0, nullptr);
    w.with_movers([&](auto movers) { time_health_of_each(w, movers); });
}

void batch_add_remove(trial *t) {
    world w(t);
    w.populate(0, nullptr);
    w.with_movers([&](auto movers) {
        auto add = [&](pool<Health> &healths) { healths.insert(movers.begin(), movers.end(), full_health()); };
        time_health(w, add, [](pool<Health> &healths) { healths.clear(); });
    });
}

} // namespace

const workload entities[] = {
    {WORK_EMPTY_WORLD, VIEW, nullptr, empty_world},
    {WORK_SPAWN, VIEW, nullptr, spawn},
    {WORK_SPAWN_COLD, VIEW, nullptr, spawn_cold},
    {WORK_SPAWN_SCENE, VIEW, nullptr, spawn_scene},
    {WORK_SPAWN_BUNDLED, VIEW, nullptr, spawn_scene},
    {WORK_SPAWN_STAGED, VIEW, nullptr, spawn_staged},
    {WORK_BATCH_SPAWN, VIEW, nullptr, batch_spawn},
    {WORK_DESPAWN, VIEW, nullptr, despawn},
    {WORK_BATCH_DESPAWN, VIEW, "view", batch_despawn},
    {WORK_BATCH_DESPAWN, GROUP, "group", batch_despawn},
    {WORK_GET, VIEW, nullptr, get},
    {WORK_GET_KEPT, VIEW, nullptr, get},
    {WORK_SET, VIEW, nullptr, set},
    {WORK_SET_STAGED, VIEW, nullptr, set_staged},
    {WORK_ADD_REMOVE, VIEW, nullptr, add_remove},
    {WORK_ADD_REMOVE_STAGED, VIEW, "view", add_remove_staged},
    {WORK_ADD_REMOVE_STAGED, GROUP, "group", add_remove_staged},
    {WORK_BATCH_ADD_REMOVE, VIEW, "view", batch_add_remove},
    {WORK_BATCH_ADD_REMOVE, GROUP, "group", batch_add_remove},
    {},
};

} // namespace bench
