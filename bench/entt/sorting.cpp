// EnTT: sorting a storage, with each of its algorithms.
#include "../follow.h"
#include "world.hpp"

namespace bench {
namespace {

enum { BY_STD_SORT, BY_INSERTION, BY_RADIX };

void sort_positions(pool<Position> &positions, int way) {
    auto comes_first = [&](entt::entity a, entt::entity b) { return positions.get(a).y < positions.get(b).y; };
    // No key is negative, so their bits are in the same order as they are.
    auto bits_of_key = [&](entt::entity e) {
        uint32_t bits;
        memcpy(&bits, &positions.get(e).y, sizeof bits);
        return bits;
    };
    switch (way) {
    case BY_INSERTION: return positions.sort(comes_first, entt::insertion_sort{});
    case BY_RADIX: return positions.sort(bits_of_key, entt::radix_sort<8, 32>{});
    default: return positions.sort(comes_first);
    }
}

void sort(trial *t) {
    entt::registry registry;
    auto &positions = registry.storage<Position>();
    for (uint32_t i = 0; i < t->scene.entities; i++) positions.emplace(registry.create(), position_of(i));
    ranking ranks = ranking_begin(t);
    // From no order at all, an insertion sort would take minutes.
    for (Position &position : positions) take_key(&position, &ranks);
    sort_positions(positions, BY_STD_SORT);
    while (trial_next(t)) {
        ranking_nudge(&ranks, t);
        for (Position &position : positions) take_key(&position, &ranks);
        trial_start(t, FIRST_HALF);
        sort_positions(positions, t->way);
        trial_stop(t);
        uint64_t folded = 0;
        trial_start(t, SECOND_HALF);
        for (const Position &position : positions) folded = fold_in_order(folded, &position);
        trial_stop(t);
        trial_check(t, folded);
    }
}

} // namespace

const workload sorting[] = {
    {WORK_SORT_NEAR, BY_STD_SORT, "std_sort", sort}, {WORK_SORT_NEAR, BY_INSERTION, "insertion", sort},
    {WORK_SORT_NEAR, BY_RADIX, "radix", sort},       {WORK_SORT_FAR, BY_STD_SORT, "std_sort", sort},
    {WORK_SORT_FAR, BY_RADIX, "radix", sort},        {},
};

} // namespace bench
