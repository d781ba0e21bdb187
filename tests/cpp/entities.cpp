// Worlds, entities, relationships, buffers, resources, prefabs and bundles.
#include "game.hpp"

#include <unordered_set>
#include <weft/json.hpp>

namespace game {

CPP_TEST(entities_are_spawned_changed_and_despawned) {
    const Velocity slow{1, 0};
    entity e = world.spawn(Position{1, 2}, slow, Frozen{});
    CHECK(world.has<Position, Velocity, Frozen>(e) && !world.has<Position, Health>(e) && !world.get<Health>(e));
    world.set(e, Position{3, 4}, Health{7}, Enemy{});
    world.get_mut<Velocity>(e)->y = 9;
    world.remove<Frozen, Health>(e);
    CHECK(world.get<Position>(e)->y == 4 && world.get<Velocity>(e)->y == 9 && !world.has<Frozen>(e) &&
          world.has<Enemy>(e));
    entity copy = world.clone(e);
    CHECK(world.lookup<Position>().get(copy)->x == 3 && std::unordered_set<entity>{e, copy, e}.size() == 2);
    world.despawn(e);
    CHECK(!world.is_alive(e) && !world.get<Position>(e) && !world.lookup<Position>().get(e) && !entity());
    world.spawn_at(entity(500), Health{1});
    CHECK(world.get<Health>(entity(500))->points == 1);
}

CPP_TEST(an_error_is_thrown_with_all_that_it_knows_and_skips_the_handler) {
    entity dead = world.spawn();
    world.despawn(dead);
    world.step();
    world.system("haunt").phase(WEFT_PHASE_FIXED_UPDATE).run([&] { world.set(dead, Health{}); });
    weft::error seen{weft_kept_error{}};
    try {
        world.step();
    } catch (const weft::error &error) {
        seen = error;
    }
    CHECK(seen.code() == WEFT_ERROR_DEAD_ENTITY && seen.entity() == dead && seen.step() == 1);
    assert_string_equal(seen.system(), "haunt");
    assert_refused(f, weft_add(world.raw(), dead.id(), ::Frozen), WEFT_ERROR_DEAD_ENTITY, "weft_add", "not alive");
}

CPP_TEST(a_staged_error_is_thrown_by_the_call_that_drains) {
    entity e = world.spawn(weft::key{"only"});
    world.defer();
    CHECK(world.is_staging() && world.spawn(weft::key{"only"}));
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "only", world.commit());
    world.defer([&] { CHECK(world.despawn(e) && world.is_despawning(e)); });
    CHECK(!world.is_alive(e));
    CHECK_ERROR(WEFT_ERROR_STATE, "trace", weft_bytes json; world.call(weft_trace_stop, &json));
}

TEST(a_world_owns_what_it_made_and_can_be_moved) {
    test_heap heap{};
    error_log log{};
    weft_world_desc desc;
    desc.allocator = heap_allocator(&heap);
    desc.on_error = error_log_handler(&log);
    {
        weft::world first(desc), second(desc);
        entity e = first.spawn(Profile{long_text});
        auto query = first.query<Profile>();
        second = std::move(first);
        CHECK(second.get<Profile>(e)->name == long_text && query.count() == 1 && second.check_invariants());
        CHECK(second.reserve<Position>(100) && second.clear_entities() && second.compact() && !second.stats().entities);
        CHECK(weft_state_pop(second.raw()) != WEFT_OK && log.count == 1);
    }
    CHECK(heap.bytes == 0);
    desc.timestep = -1;
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "timestep", weft::world bad(desc));
    CHECK(log.count == 1);
}

TEST(handles_may_outlive_their_world) {
    weft::query<Position> query;
    weft::tracker<Position> tracker;
    weft::checkpoint checkpoint;
    {
        weft::world world;
        world.spawn(Position{});
        query = world.query<Position>();
        tracker = query.track<Position>();
        checkpoint = weft::checkpoint(world);
        CHECK(query.count() == 1 && tracker.poll().size() == 1 && checkpoint.save());
    }
    CHECK(!tracker.raw() && !checkpoint.raw() && !checkpoint.restore() && tracker.poll().empty());
}

CPP_TEST(edges_are_set_read_and_walked) {
    world.register_relationship<Likes>(weft::reverse_index);
    entity a = world.spawn(), b = world.spawn(), fan = world.spawn(Likes{b, 2}, Likes{a, 1});
    world.get_edge_mut<Likes>(fan, b)->amount = 5;
    std::vector<int> amounts;
    world.each_edge<Likes>(fan, [&](const Likes &edge) { amounts.push_back(edge.amount); });
    CHECK(amounts == std::vector<int>{1, 5});
    entities seen;
    world.sources<Likes>(b, [&](entity e) { seen.push_back(e); });
    world.remove_edge<Likes>(fan, a);
    CHECK(seen == entities{fan} && !world.get_edge<Likes>(fan, a) && world.get_edge<Likes>(fan, b));

    entity child = world.spawn(weft::child_of{a}), grandchild = world.spawn(weft::child_of{child});
    std::vector<uint32_t> depths;
    world.traverse(a, [&](entity, uint32_t depth) { depths.push_back(depth); });
    seen.clear();
    world.walk_up(grandchild, [&](entity e) { return seen.push_back(e), false; });
    CHECK(depths == std::vector<uint32_t>{1, 2} && seen == entities{child});
    world.despawn_tree(a);
    CHECK(!world.is_alive(grandchild));
}

CPP_TEST(buffers_are_read_and_changed_through_views) {
    entity e = world.spawn(), other = world.spawn();
    CHECK(!world.buffer<Waypoint>(e) && world.buffer<Waypoint>(e).empty());
    world.set_buffer<Waypoint>(e, {{1, 1}, {2, 2, e}});
    weft::buffer<Waypoint> path = world.buffer_mut<Waypoint>(e);
    weft::buffer<const Waypoint> reader = path;
    for (int i = 0; i < 100; i++) weft::buffer<Waypoint>(path).push({3, 3});
    CHECK(path.size() == 102 && reader[101].y == 3);
    path.erase(0);
    path.resize(2);
    path[1].x = 4;
    CHECK(path.size() == 2 && world.buffer<Waypoint>(e)[1].x == 4);
    entity copy = world.clone(e);
    CHECK(world.buffer<Waypoint>(copy)[0].marker == copy);
    world.set_buffer(other, std::vector<Waypoint>(3));
    world.add<weft::buffer<Waypoint>>(world.spawn());

    std::vector<size_t> sizes;
    world.query<weft::buffer<Waypoint>>().each([](weft::buffer<Waypoint> own) { own.push({}); });
    world.each([&](weft::buffer<const Waypoint> own) { sizes.push_back(own.size()); });
    CHECK(sizes == std::vector<size_t>{3, 3, 4, 1});
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "weft_buffer_erase", world.buffer_mut<Waypoint>(e).erase(9));
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "is a buffer", world.get<Waypoint>(e));
}

CPP_TEST(resources_are_plain_or_boxed) {
    CHECK(!world.resource<Gravity>());
    world.add_resource<Gravity>();
    world.set_resource(Profile{long_text});
    world.resource_mut<Profile>()->medals.push_back(1);
    CHECK(world.resource<Gravity>()->pull == 10 && world.resource<Profile>()->medals.size() == 1);
    world.remove_resource<Profile>();
    CHECK(!world.resource<Profile>());
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "is a resource", world.spawn(Gravity{}));
}

CPP_TEST(prefabs_copy_boxed_values_and_take_overrides) {
    entity root = world.spawn(Profile{long_text}, Health{3});
    world.spawn(weft::child_of{root}, Position{5, 5});
    weft::prefab knight = world.make_prefab("knight", root);
    world.make_prefab("saved", world.save(weft::without_resources));
    world.despawn(root);
    entity plain = world.spawn_prefab(world.find_prefab("saved")), other = world.spawn_prefab(knight, Profile{"other"});
    CHECK(world.get<Profile>(plain)->name == long_text && world.get<Profile>(other)->name == "other");
    CHECK(knight.get<Profile>()->name == long_text && world.query<Position>().count() == 2 &&
          !world.find_prefab("none"));

    weft::prefab variant = weft::json::make_prefab(
        world, "variant", R"({"entities": [{"prefab": "knight", "components": {"game::Health": {"points": 9}}}]})");
    entity strong = world.spawn_prefab(variant);
    CHECK(world.get<Health>(strong)->points == 9 && world.get<Profile>(strong)->name == long_text);
}

CPP_TEST(bundles_take_values_and_factories) {
    auto made = std::make_shared<int>(0);
    weft::bundle<Position> bullet = world.create_bundle<Position>(
        "bullet", Velocity{9, 0}, Profile{long_text}, Enemy{},
        [made] { return Texture{std::make_unique<int>(++*made)}; }, [] { return Health{1}; });
    world.spawn_bundle(bullet, {1, 1});
    entity e = world.spawn_bundle(bullet, {2, 2});
    CHECK(world.get<Position>(e)->x == 2 && world.get<Profile>(e)->name == long_text && world.has<Enemy, Velocity>(e));
    CHECK(*world.get<Texture>(e)->pixels == 2 && world.get<Health>(e)->points == 1 && made.use_count() == 2);
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "bullet", world.create_bundle<>("bullet", [made] { return Health{}; }));
    CHECK(made.use_count() == 2);
    fixture_close(f);
    CHECK(made.use_count() == 1);
}

} // namespace game
