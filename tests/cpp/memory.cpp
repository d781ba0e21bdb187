// Each of the world's allocations fails in turn, under a program that uses most of the API.
#include "game.hpp"

namespace game {

static void play(weft::world &world, const std::shared_ptr<int> &token) {
    world.register_component<Health>(weft::needs<Profile>, weft::init_hook([token](Health &) { return true; }));
    world.create_state("s", weft::entered([token] {}));
    world.observe<Chat>([token] {});
    world.query<Position>().on_added([token](Position &) {});
    world.system<Position>("a")
        .phase(WEFT_PHASE_FIXED_UPDATE)
        .receives<Chat>()
        .run_if(weft::when([token] { return true; }))
        .parallel()
        .each([token](weft::row row, Position &) { row.world.send(Chat{long_text}); });
    entity e = world.spawn(Position{}, Health{});
    world.defer([&] { world.batch_spawn<Profile>(2, [token](Profile &) {}); });
    world.spawn_bundle(world.create_bundle<>("b", [token] { return Profile{}; }));
    world.spawn_prefab(world.make_prefab("p", e));
    auto query = world.query<Profile>().group_by([token](weft::archetype) { return 0; });
    auto tracker = query.track<Profile>();
    tracker.poll();
    weft::checkpoint checkpoint(world);
    checkpoint.save();
    world.step();
    world.load(world.save());
    checkpoint.restore();
    world.set(e, Texture{});
    CHECK(query.count() == 5);
}

TEST(a_failed_allocation_is_thrown_and_leaks_nothing) {
    auto token = std::make_shared<int>();
    for (uint64_t granted = 0;; granted++) {
        test_heap heap{};
        heap_fail_after(&heap, granted, granted % 2);
        weft_world_desc desc;
        desc.allocator = heap_allocator(&heap);
        weft_result code = WEFT_OK;
        try {
            weft::world world(desc);
            play(world, token);
        } catch (const weft::error &error) {
            code = error.code();
            if (code != WEFT_ERROR_MEMORY) print_error("%s\n", error.what());
        }
        CHECK(heap.bytes == 0 && heap.misuses == 0 && token.use_count() == 1);
        CHECK(code == WEFT_OK || (code == WEFT_ERROR_MEMORY && heap.refusals));
        if (!heap.refusals) break;
    }
}

} // namespace game
