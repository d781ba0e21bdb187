// Terms, loops, batches, orders and trackers.
#include "game.hpp"

#include <algorithm>

namespace game {

static bool same(entities a, entities b) {
    std::sort(a.begin(), a.end());
    std::sort(b.begin(), b.end());
    return a == b;
}

static void nudge(Position &position) { position.x++; }

CPP_TEST(a_lambda_takes_terms_with_or_without_row_entity_and_tags) {
    entity e = world.spawn(Position{}, Velocity{1, 0}, Frozen{}, Profile{long_text});
    auto query = world.query<Position, Frozen, const Velocity, const Health *, Profile *, const Enemy *>();
    query.each([](Position &p, const Velocity &v, const Health *none, Profile *profile, const Enemy *no) {
        p.x += v.x * (!none && !no && profile->name == long_text ? 1.f : 0.f);
    });
    query.each([&](entity seen, Position &p, Frozen, Velocity, const Health *, const Profile *, bool) {
        p.x += seen == e ? 1.f : 0.f;
    });
    query.each(
        [&](auto row, auto &p, auto &, auto *, auto *, auto *) { p.x += row.entity == e && row.dt == 0 ? 1.f : 0.f; });
    world.query<Position>().each(nudge);
    world.each(nudge);
    world.each(
        [](weft::row, Position &p, Frozen, const Frozen *is, const Health *) noexcept { p.x += is ? 1.f : 0.f; });
    CHECK(world.get<Position>(e)->x == 6);
}

CPP_TEST(a_loop_stages_changes_and_stops_on_false) {
    world.batch_spawn<Position>(10);
    int calls = 0;
    world.query<const Position>().each([&](entity e, const Position &) {
        world.despawn(e);
        CHECK(world.is_alive(e));
        return ++calls < 3;
    });
    CHECK(calls == 3 && world.stats().entities == 7 && !world.is_staging());
}

CPP_TEST(every_list_of_terms_selects) {
    world.register_component<Health>(weft::enableable);
    entity on = world.spawn(Position{}, Health{}), off = world.spawn(Position{}, Health{}, Enemy{});
    entity none = world.spawn(Position{}, Frozen{}), paused = world.spawn(Position{}, weft::paused{});
    entity hidden = world.spawn(Position{}, weft::disabled{});
    world.set_enabled<Health>(off, false);
    const auto all = world.query<const Position>();
    CHECK(same(visited(all.with<Health>()), {on}) && same(visited(all.without<Health>()), {off, none, paused}));
    CHECK(same(visited(all.disabled<Health>()), {off}) && same(visited(all.present<Health>()), {on, off}));
    CHECK(same(visited(all.absent<Health>().kind(WEFT_QUERY_LOGIC)), {none}));
    CHECK(same(visited(all.with_any<Enemy, Frozen>()), {off, none}));
    CHECK(same(visited(all.with_disabled().absent<Health, Frozen>()), {paused, hidden}));
    CHECK(same(visited(all.with(world.type<Enemy>())), {off}) && all.without(world.type<Enemy>()).count() == 3);
    CHECK(all.count() == 4 && weft_query_count(all.raw()) == 4);
}

CPP_TEST(terms_follow_edges) {
    entity tank = world.spawn(Frozen{}), jeep = world.spawn();
    entity turret = world.spawn(Position{}, weft::child_of{tank}),
           gun = world.spawn(Position{}, weft::child_of{turret});
    entity seat = world.spawn(Position{}, weft::child_of{jeep});
    const auto all = world.query<Position>();
    CHECK(same(visited(all.targeting<weft::child_of>(tank)), {turret}) &&
          all.not_targeting<weft::child_of>(tank).count() == 2);
    CHECK(same(visited(all.via<weft::child_of, weft::child_of>()), {gun}));
    CHECK(same(visited(all.via<weft::child_of>(weft::with<Frozen>, weft::repeat, weft::negate)), {seat}));
    entities reached;
    all.via<weft::child_of>(weft::without<Frozen>)
        .via<weft::child_of>(weft::with<Frozen>, weft::repeat)
        .each([&](weft::row row, Position &) {
            reached = {row.entity, row.via(), row.via(1)};
        });
    CHECK(reached == entities{gun, turret, tank});
}

CPP_TEST(too_many_terms_are_refused) {
    auto many = world.query<Position>().named("many"), far = many;
    for (int i = 0; i < WEFT_MAX_TERMS; i++) many = many.without<Frozen>();
    for (int i = 0; i < WEFT_MAX_VIA; i++) far = far.via<weft::child_of>();
    CHECK(many.count() == 0 && far.count() == 0);
    CHECK_ERROR(WEFT_ERROR_LIMIT, "over 32", many.without<Enemy>().count());
    CHECK_ERROR(WEFT_ERROR_LIMIT, "via terms", far.via<weft::child_of>().count());
}

CPP_TEST(only_terms_that_are_not_const_are_marked_dirty) {
    entity e = world.spawn(Position{}, Velocity{}, Health{});
    auto moved = world.query<>().with<Position>().changed<Position>(),
         sped = world.query<>().with<Velocity>().changed<Velocity>();
    CHECK(visited(moved).size() == 1 && visited(sped).size() == 1 && visited(moved).empty());
    world.query<Position, const Velocity>().each([](Position &, const Velocity &) {});
    moved.each_span([](weft::span span) { CHECK(span.changed<Position>()); });
    world.query<Position, const Velocity *>().each_span([](Position *, const Velocity *) {});
    CHECK(visited(moved).size() == 1 && visited(sped).empty());
    world.mark_dirty<Velocity>(e);
    CHECK(visited(sped).size() == 1);
}

CPP_TEST(sparse_and_masked_rows_reach_the_lambda_like_any_other) {
    world.register_component<Health>(weft::sparse);
    world.register_component<Profile>(weft::sparse);
    world.register_component<Velocity>(weft::enableable);
    weft::ids made =
        world.batch_spawn<Position, Velocity>(200, [](entity e, Position &p, Velocity &) { p.x = float(e.slot()); });
    entities all(made.begin(), made.end());
    for (size_t i = 0; i < 200; i += 4)
        world.set(all[i], Health{int(all[i].slot())}), world.set_enabled<Velocity>(all[i], false);
    world.set(all[8], Profile{long_text});
    int held = 0, named = 0, on = 0;
    world.each([&](const Position &p, Health &health, const Profile *profile) {
        held += health.points++ == int(p.x);
        named += profile && profile->name == long_text;
    });
    world.query<const Position, Velocity>().masked().each(
        [&](entity e, const Position &p, Velocity &) { on += p.x == float(e.slot()); });
    CHECK(held == 50 && named == 1 && on == 150 && world.get<Health>(all[4])->points == int(all[4].slot()) + 1);
    world.add<Frozen>(all[1]);
    int rows = 0;
    world.each([&](const Position &, const Health *health) { rows++, held -= health != nullptr; });
    world.query<Health>().each_parallel([](Health &health) { health.points = 0; });
    CHECK(rows == 200 && held == 0 && world.get<Health>(all[196])->points == 0);
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "no column", world.query<Health>().each_span([](Health *) { fail(); }));
}

CPP_TEST(spans_give_views_and_pointers) {
    world.batch_spawn<Position, Profile>(3);
    world.batch_spawn<Position, Profile, Health>(2);
    world.set_resource(Gravity{2});
    size_t healthy = 0;
    world.query<Position, Profile, const Health *, weft::resource<const Gravity>>().each_span(
        [&](weft::span span, Position *position, weft::view<Profile> profiles, weft::view<const Health> health,
            const Gravity &gravity) {
            for (size_t i = 0; i < span.size(); i++) position[i].y = gravity.pull;
            for (Profile &profile : profiles) profile.medals.push_back(1);
            healthy += health.size();
            CHECK(bool(health) == bool(span.column<const Health>()));
        });
    world.each([](const Position &p, const Profile &profile) { CHECK(p.y == 2 && profile.medals.size() == 1); });
    CHECK(healthy == 2);
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "weft::resource<>", world.each([](const Gravity &) {}));
    world.remove_resource<Gravity>();
    CHECK_ERROR(WEFT_ERROR_MISSING, "game::Gravity",
                world.query<Position, weft::resource<Gravity>>().each([](Position &, Gravity &) { fail(); }));
}

CPP_TEST(a_term_that_cannot_be_written_throws_before_the_lambda) {
    world.spawn(weft::key{"k"});
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "weft_key", world.each([](weft::key &) { fail(); }));
}

CPP_TEST(queries_made_in_a_loop_leak_nothing) {
    world.batch_spawn<Position>(5);
    auto frame = [&] {
        int pairs = 0;
        world.each([&](const Position &) {
            auto kept = world.query<const Position>().without<Frozen>();
            kept.each([&](const Position &) { pairs++; });
            pairs += int(world.query<Position>().count());
        });
        CHECK(pairs == 50);
    };
    frame();
    size_t bytes = f->heap.bytes;
    for (int i = 0; i < 20; i++) frame();
    CHECK(f->heap.bytes == bytes);
}

CPP_TEST(a_job_can_loop_over_any_query) {
    weft::world busy = reopen(f, 4);
    busy.batch_spawn<Position>(2000);
    busy.batch_spawn<Health>(3);
    const auto never_used = busy.query<const Health>();
    busy.query<Position>().each_span_parallel([&](weft::span span, Position *position) {
        position->x = float(never_used.count() + span.world.query<const Health>().count());
        never_used.each([&](const Health &health) { position->x += float(health.points); });
    });
    CHECK(busy.get<Position>(visited(busy.query<Position>())[0])->x == 306);
}

CPP_TEST(groups_order_a_loop) {
    auto counted = std::make_shared<int>(0);
    entity first = world.spawn(), second = world.spawn();
    world.register_relationship<Likes>();
    entity b = world.spawn(Position{}, Likes{second}), a = world.spawn(Position{}, Likes{first}),
           cold = world.spawn(Position{}, Frozen{});
    auto group = [counted](weft::archetype type) {
        return type.has<Frozen>() ? 9 : int64_t{type.target<Likes>().slot()};
    };
    world.components<Frozen>();
    {
        auto query = world.query<Position>().group_by(group);
        CHECK(visited(query) == entities{a, b, cold} && query.count_group(9) == 1);
        CHECK(std::vector<int64_t>(query.groups()) == std::vector<int64_t>{first.slot(), second.slot(), 9});
        query.each_in_group(9, [&](weft::row row, Position &) { *counted += row.group() == 9 && row.entity == cold; });
        entities at_once;
        world.query<Position>().group_by(group).each([&](entity e, Position &) { at_once.push_back(e); });
        CHECK(at_once == entities{a, b, cold});
    }
    CHECK(*counted == 1 && counted.use_count() == 2);
}

CPP_TEST(batches_spawn_and_change_many) {
    world.register_component<Frozen>(weft::enableable);
    world.batch_spawn<Position>(
        4,
        [](Position &p) {
            p = {1, 1};
        },
        weft::skip_defaults);
    world.batch_spawn_at<Position, Enemy>(entities{entity(70), entity(80)});
    CHECK(world.batch_spawn<Health>(1, weft::recycle).size() == 1);
    auto all = world.query<Position>();
    all.batch_set(Profile{long_text});
    all.batch_add<Frozen>();
    all.with<Enemy>().batch_set_enabled<Frozen>(false);
    all.batch_fill<Velocity>([](entity e, Velocity &v) { v.x = float(e.slot()); });
    CHECK(world.get<Velocity>(entity(80))->x == 80 && world.get<Profile>(entity(70))->name == long_text);
    all.with<Frozen>().batch_despawn();
    all.batch_remove<Velocity>();
    CHECK(same(visited(all.without<Velocity>()), {entity(70), entity(80)}) && all.count() == 2);
}

CPP_TEST(a_staged_fill_keeps_its_lambda_until_its_turn) {
    auto name = std::make_shared<std::string>(long_text);
    world.defer();
    world.batch_spawn<Profile>(2, [name](Profile &profile) { profile.name = *name; });
    world.query<Profile>().batch_fill<Health>([name](Health &health) { health.points = int(name->size()); });
    CHECK(name.use_count() == 3);
    world.commit();
    CHECK(name.use_count() == 1 && world.query<Health>().count() == 2);
    world.each(
        [](const Profile &profile, const Health &health) { CHECK(profile.name == long_text && health.points == 40); });
}

static double by_medals(const Profile &profile) { return double(profile.medals.size()); }

CPP_TEST(matches_are_sorted_by_a_field_or_a_lambda) {
    entity a = world.spawn(Position{0, 3}, Profile{"a", {1}}), b = world.spawn(Position{0, 1}, Profile{"b", {1, 2}});
    entity c = world.spawn(Position{0, 2}, Profile{"c"});
    auto query = world.query<Position>();
    auto listed = [](const weft::ids &list) -> entities { return list; };
    CHECK(listed(query.sorted<Position>("y")) == entities{b, c, a});
    CHECK(listed(query.sorted<Position>(&Position::y)) == entities{b, c, a});
    CHECK(listed(query.sorted<Profile>(by_medals, weft::descending)) == entities{b, a, c});
    for (float centre : {3.f, 1.f})
        CHECK(query.sorted<Position>([centre](const Position &p) { return (p.y - centre) * (p.y - centre); })[0] ==
              (centre == 3 ? a : b));
    static int calls;
    calls = 0;
    for (int i = 0; i < 2; i++) query.sorted<Position>([](const Position &p) { return calls++, p.y; });
    CHECK(calls == 3);
}

CPP_TEST(parents_come_first) {
    entity leaf = world.spawn(Position{}, Velocity{1, 0}), root = world.spawn(Position{10, 0}),
           gap = world.spawn(weft::child_of{root});
    entity middle = world.spawn(Position{}, Velocity{2, 0}, weft::child_of{gap});
    world.set(leaf, weft::child_of{middle});
    auto query = world.query<Position>();
    query.ancestor_first<Position, Velocity>([](Position &own, const Position *parent, const Velocity *offset) {
        if (parent) own.x = parent->x + offset->x;
    });
    entities orphans;
    query.parent_first<Position>([&](entity e, Position &, const Position *parent) {
        if (!parent) orphans.push_back(e);
    });
    CHECK(world.get<Position>(leaf)->x == 13 && same(orphans, {root, middle}));
}

CPP_TEST(trackers_give_typed_changes) {
    entity stays = world.spawn(Profile{"a"}), leaves = world.spawn(Profile{"b"});
    world.set_buffer<Waypoint>(stays, {{1, 1}});
    weft::tracker<Profile> names = world.query<const Profile>().track<Profile>();
    auto paths = world.query<>().track<weft::buffer<Waypoint>>();
    CHECK(names.poll().size() == 2 && !paths.poll()[0].before);
    world.set(stays, Profile{"a"});
    CHECK(names.poll().empty());
    world.get_mut<Profile>(stays)->name = long_text;
    world.despawn(leaves);
    world.buffer_mut<Waypoint>(stays).push({2, 2});
    std::string story;
    for (auto [e, before, now] : names.poll())
        story += before->name + ">" + (now ? now->name : "gone") + (e == stays ? "." : ",");
    CHECK(story == "b>gone,a>" + long_text + "." && paths.poll()[0].now[1].x == 2);
}

CPP_TEST(a_querys_callbacks_last_until_they_are_stopped) {
    auto log = std::make_shared<std::string>();
    entity old = world.spawn(Profile{"old"});
    weft::observer_id added =
        world.query<const Profile>().without<Frozen>().on_added([log](const Profile &p) { *log += "+" + p.name; });
    world.query<const Profile>().without<Frozen>().on_removed(
        [log](entity, const Profile &p) { *log += "-" + p.name; });
    world.query<Health>().on_activated([log](weft::archetype type) { *log += "<" + std::to_string(type.size()); });
    world.query<Health>().on_deactivated([log](weft::archetype) { *log += ">"; });
    world.spawn(Profile{"new"});
    world.add<Frozen>(old);
    world.despawn(world.spawn(Health{}));
    CHECK(log.use_count() == 5 && world.stop_observing(added) && world.stop_observing(added) && log.use_count() == 4);
    world.spawn(Profile{"unheard"});
    CHECK(*log == "+old+new-old<1>");
}

CPP_TEST(a_boxed_resource_can_be_removed_between_rows) {
    world.batch_spawn<Position>(3);
    std::string seen;
    world.set_resource(Chat{long_text});
    CHECK_ERROR(WEFT_ERROR_MISSING, "game::Chat",
                world.query<Position, weft::resource<Chat>>().each([&](Position &, Chat &chat) {
                    seen += chat.words;
                    world.remove_resource<Chat>();
                }));
    world.set_resource(Chat{"!"});
    world.query<Position, weft::resource<Chat> *>().each([&](Position &, Chat *chat) {
        seen += chat ? chat->words : "-";
        world.remove_resource<Chat>();
    });
    CHECK(seen == long_text + "!--");
}

CPP_TEST(the_ids_of_a_batch_outlast_the_next) {
    for (int i = 0; i != 8; i++) world.spawn(Enemy{});
    world.query<Enemy>().batch_despawn();
    weft::ids first = world.batch_spawn<Position>(3, weft::recycle), copy;
    const entities wanted = first;
    copy = first;
    world.batch_spawn<Position>(5000, weft::recycle);
    CHECK(entities(first.begin(), first.end()) == wanted);
    first = {};
    CHECK(entities(copy.begin(), copy.end()) == wanted);
}

CPP_TEST(a_tracker_must_know_a_buffer_from_a_value) {
    world.register_buffer<Waypoint>();
    auto query = world.query<Position>();
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "as a weft::buffer<>", void(query.track<Waypoint>()));
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "without weft::buffer<>", void(query.track<weft::buffer<Position>>()));
}

} // namespace game
