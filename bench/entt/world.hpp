// What EnTT's workloads share: building and checking a scene.
//
// They keep references to storages rather than go through the registry, which would look each one up on every call.
// Only a get has a row for each of the two. A storage exists only where a row uses it, because destroying an entity
// visits them all.
#ifndef BENCH_ENTT_WORLD_HPP
#define BENCH_ENTT_WORLD_HPP

#include "../trial.h"

#include <entt/entity/registry.hpp>

namespace bench {

extern const workload entities[], loops[], snapshots[], buffers[], sorting[];

// The ways to walk Position and Velocity together. An owning group makes loops faster and changes slower.
enum { VIEW, GROUP };

struct Tag {};
struct Burning {};

template <size_t Size> struct Cargo { unsigned char bytes[Size]; };

template <class T> using pool = entt::registry::storage_for_type<T>;

// Calls `use` with a value of the cargo type of this size.
template <class Use> void with_cargo_type(uint32_t size, Use use) {
    switch (size) {
    case 1: return use(Cargo<1>{});
    case 4: return use(Cargo<4>{});
    case 8: return use(Cargo<8>{});
    case 12: return use(Cargo<12>{});
    case 16: return use(Cargo<16>{});
    case MAX_CARGO_SIZE: return use(Cargo<MAX_CARGO_SIZE>{});
    default: trial_fail("EnTT has no cargo type of this size");
    }
}

// The names of storages that share a type.
inline entt::id_type tag_name(uint32_t index) { return index; }
inline entt::id_type cargo_name(uint32_t index) { return MAX_TAGS + index; }

struct world {
    // The scene's storages, with the group if the trial's way is not VIEW, and no entities.
    explicit world(trial *owner);

    // Creates the scene's entities, with the values of those numbered from `first`. `ids` may be null.
    void populate(uint32_t first, entt::entity *ids);

    // The same from 0, into a new array of IDs.
    entt::entity *populate_listed();

    // The same, with the IDs in the trial's order.
    entt::entity *populate_shuffled();

    // The sum of the digests of the entities in a storage whose values have this size.
    uint64_t sum_of(const entt::sparse_set &storage, size_t size) const;

    // Checks every value and tag that populate gives.
    void check() const;

    entt::entity *id_array() const {
        return static_cast<entt::entity *>(trial_array(t, t->scene.entities, sizeof(entt::entity)));
    }

    auto view() { return entt::basic_view{positions, velocities}; }
    auto group() { return registry.group<Position, Velocity>(); }

    // Calls `use` with the view or the group, as the trial's way says.
    template <class Use> void with_movers(Use use) { t->way == VIEW ? use(view()) : use(group()); }

    trial *t;
    entt::registry registry;
    pool<Position> &positions;
    pool<Velocity> &velocities;
    pool<Tag> *tags[MAX_TAGS] = {};
    entt::sparse_set *cargo[MAX_CARGO] = {};
};

template <class Movers> void move_all(const Movers &movers) {
    movers.each([](Position &position, const Velocity &velocity) { advance(&position, &velocity); });
}

} // namespace bench

#endif
