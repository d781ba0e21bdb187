// EnTT: snapshots, through the cheapest archive that there can be.
#include "world.hpp"

#include <entt/entity/snapshot.hpp>

namespace bench {
namespace {

// Neither archive checks its bounds: the buffer is allocated ahead.
struct writer {
    template <class T> void operator()(const T &value) {
        memcpy(at, &value, sizeof value);
        at += sizeof value;
    }
    char *at;
};

struct reader {
    template <class T> void operator()(T &value) {
        memcpy(&value, at, sizeof value);
        at += sizeof value;
    }
    const char *at;
};

char *buffer_for(trial *t) {
    const scene *s = &t->scene;
    size_t per_entity = 3 * sizeof(entt::entity) + sizeof(Position) + sizeof(Velocity);
    for (uint32_t k = 0; k < cargo_count(s); k++) per_entity += sizeof(entt::entity) + s->cargo[k];
    // Two more entities' worth holds the counts.
    return static_cast<char *>(trial_array(t, s->entities + 2, per_entity));
}

template <class Snapshot, class Archive> void transfer(const scene *s, Snapshot snapshot, Archive archive) {
    snapshot.template get<entt::entity>(archive).template get<Position>(archive).template get<Velocity>(archive);
    for (uint32_t k = 0; k < cargo_count(s); k++)
        with_cargo_type(s->cargo[k], [&]<class T>(T) { snapshot.template get<T>(archive, cargo_name(k)); });
}

void replace_all(world &w, uint32_t first) {
    w.registry.clear();
    w.populate(first, nullptr);
}

void snapshot(trial *t) {
    world w(t);
    char *buffer = buffer_for(t);
    while (trial_next(t)) {
        replace_all(w, t->pass);
        trial_start(t, FIRST_HALF);
        transfer(&t->scene, entt::snapshot{w.registry}, writer{buffer});
        trial_stop(t);
        replace_all(w, 0);
        trial_start(t, SECOND_HALF);
        w.registry.clear(); // a loader needs an empty registry, and this one keeps its capacity
        transfer(&t->scene, entt::snapshot_loader{w.registry}, reader{buffer});
        for (uint32_t step = 0; step < t->scene.steps; step++) w.with_movers([](auto movers) { move_all(movers); });
        trial_stop(t);
    }
    w.check();
}

} // namespace

const workload snapshots[] = {
    {WORK_CHECKPOINT, VIEW, "view", snapshot},
    {WORK_CHECKPOINT, GROUP, "group", snapshot},
    {WORK_SAVE, VIEW, nullptr, snapshot},
    {},
};

} // namespace bench
