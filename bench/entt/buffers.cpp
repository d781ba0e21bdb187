// EnTT: a component with a vector in it.
#include "../data.h"
#include "world.hpp"

#include <vector>

namespace bench {
namespace {

struct Inventory {
    std::vector<Stack> stacks;
};

void buffer_iterate(trial *t) {
    entt::registry registry;
    auto &inventories = registry.storage<Inventory>();
    for (uint32_t i = 0; i < t->scene.entities; i++) {
        Inventory &inventory = inventories.emplace(registry.create());
        for (uint32_t k = 0; k < length_of(i); k++) inventory.stacks.push_back(stack_of(i, k));
    }
    while (trial_next(t)) {
        uint64_t sum = 0;
        trial_start(t, WHOLE);
        entt::basic_view{inventories}.each([&](const Inventory &inventory) {
            sum += sum_of_stacks(inventory.stacks.data(), inventory.stacks.size());
        });
        trial_stop(t);
        trial_check(t, sum);
    }
}

} // namespace

const workload buffers[] = {
    {WORK_BUFFER_ITERATE, VIEW, nullptr, buffer_iterate},
    {},
};

} // namespace bench
