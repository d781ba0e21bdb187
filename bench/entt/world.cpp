// Building and checking a scene in EnTT.
#include "world.hpp"

const workload *const with_entt[] = {bench::entities, bench::loops,   bench::snapshots,
                                     bench::buffers,  bench::sorting, nullptr};

namespace bench {

world::world(trial *owner)
    : t(owner), positions(registry.storage<Position>()), velocities(registry.storage<Velocity>()) {
    const scene *s = &t->scene;
    for (uint32_t k = 0; k < tag_count(s); k++) tags[k] = &registry.storage<Tag>(tag_name(k));
    for (uint32_t k = 0; k < cargo_count(s); k++)
        with_cargo_type(s->cargo[k], [&]<class T>(T) { cargo[k] = &registry.storage<T>(cargo_name(k)); });
    for (uint32_t k = 0; k < s->idle_types; k++) registry.storage<Cargo<8>>(cargo_name(MAX_CARGO + k));
    if (t->way != VIEW) group();
}

void world::populate(uint32_t first, entt::entity *ids) {
    const scene *s = &t->scene;
    uint32_t n = s->entities, cargo_types = cargo_count(s);
    for (uint32_t i = 0, tag_bits = 0; i < n; i++, tag_bits = next_tags(s, tag_bits)) {
        entt::entity e = registry.create();
        positions.emplace(e, position_of(first + i));
        velocities.emplace(e, velocity_of(first + i));
        for (uint32_t k = 0; k < cargo_types; k++)
            with_cargo_type(s->cargo[k], [&]<class T>(T value) {
                memcpy(&value, cargo_of(first + i + k), sizeof value);
                static_cast<pool<T> *>(cargo[k])->emplace(e, value);
            });
        for (uint32_t bits = tag_bits; bits; bits &= bits - 1) tags[lowest_bit(bits)]->emplace(e);
        if (ids) ids[i] = e;
    }
}

entt::entity *world::populate_listed() {
    entt::entity *ids = id_array();
    populate(0, ids);
    return ids;
}

entt::entity *world::populate_shuffled() {
    entt::entity *ids = id_array();
    trial_shuffle_ids(t, ids, populate_listed(), sizeof *ids);
    return ids;
}

uint64_t world::sum_of(const entt::sparse_set &storage, size_t size) const {
    uint64_t sum = 0;
    for (entt::entity e : storage) sum += digest(&positions.get(e), storage.value(e), size);
    return sum;
}

void world::check() const {
    trial_check(t, sum_of(velocities, sizeof(Velocity)));
    for (uint32_t k = 0; k < cargo_count(&t->scene); k++) trial_check(t, sum_of(*cargo[k], t->scene.cargo[k]));
    for (uint32_t k = 0; k < tag_count(&t->scene); k++) trial_check(t, sum_of(*tags[k], 0));
}

} // namespace bench
