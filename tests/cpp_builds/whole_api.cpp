// Instantiates every part of the C++ API, since a template gives its warnings only then. It needs neither exceptions
// nor RTTI. The suites test what the calls do; this only expects them to succeed.
#include "types.hpp"

using namespace game;
using weft::entity;

static void register_types(weft::world &w) {
    EXPECT(w.register_component<Speed>(weft::enableable, weft::starts_off(false), weft::defaults(Speed{1})));
    EXPECT(w.register_component<Frozen>(weft::sparse, weft::formerly("Iced")));
    EXPECT(w.register_component<Ticket>(weft::transient, weft::needs<Position>));
    EXPECT(w.register_component<Note>(weft::init_hook([](Note &note) { return note.words.size() < 9; }),
                                      weft::save_hook([](const Note &note) { return note.words; }),
                                      weft::load_hook([](Note &note, weft::bytes saved) {
                                          note.words = std::string(saved.data(), saved.size());
                                          return true;
                                      })));
    EXPECT(w.register_relationship<Likes>(weft::exclusive, weft::reverse_index, weft::cascade_delete));
    EXPECT(w.register_resource<Score>(weft::opaque) && w.register_buffer<Waypoint>());
    EXPECT((w.components<Position, Profile, Chosen, weft::buffer<Waypoint>, weft::resource<Score>>()));
    EXPECT(w.type<Profile>() && w.reserve<Position>(4) && w.add_resource<Score>());
}

static void entities(weft::world &w, entity hero) {
    EXPECT(w.set(hero, Position{3, 4}, Note{"hello"}, Frozen{}) && (w.add<Chosen, Speed>(hero)));
    EXPECT((w.has<Chosen, Note>(hero) && w.remove<Chosen, Frozen>(hero)));
    EXPECT(w.set<Position>(hero, *w.get<Position>(hero)));
    w.get_mut<Profile>(hero)->name = w.get<Note>(hero)->words;
    EXPECT(w.lookup<Position>().get(hero) == w.get_mut<Position>(hero) && w.mark_dirty<Position>(hero));
    EXPECT(w.set_enabled<Speed>(hero, true) && w.is_enabled<Speed>(hero) && !w.entity_text(hero).empty());
    EXPECT(w.despawn(w.clone(hero)) && w.despawn_tree(w.spawn(Ticket{})) && w.spawn_at(entity(hero.id() + 99)));
    EXPECT(w.is_alive(hero) && !w.is_despawning(hero) && w.find_key(std::string("hero")) == hero);
    EXPECT(std::hash<entity>()(hero) && hero.slot() && entity() < hero);
}

static void buffers_and_resources(weft::world &w, entity hero) {
    EXPECT(w.set_buffer(hero, {Waypoint(1), Waypoint(2)}) && w.set_buffer(hero, std::vector<Waypoint>(3)));
    weft::buffer<Waypoint> path = w.buffer_mut<Waypoint>(hero);
    EXPECT(path.clear() && path.push(Waypoint(4)) && path.resize(3) && path.erase(0));
    EXPECT(w.buffer<Waypoint>(hero).data() == weft::buffer<const Waypoint>(path).begin());
    EXPECT(w.remove_resource<Score>() && w.set_resource(Score{2}) && w.resource<Score>() == w.resource_mut<Score>());
}

static void relationships(weft::world &w, entity hero) {
    const entity fan = w.spawn(Position{}, Likes{hero, 1}, weft::child_of{hero}, weft::transform{});
    int visits = 0;
    w.each_edge<Likes>(fan, [&](const Likes &) { visits++; });
    EXPECT(w.sources<Likes>(hero, [&](entity) { visits++; }));
    EXPECT(w.traverse(hero, [&](entity, uint32_t depth) { return depth < 9; }) && w.walk_up(fan, [](entity) {}));
    const auto places = w.query<Position>();
    EXPECT(places.parent_first<Position>([](Position &, const Position *) {}));
    EXPECT((places.ancestor_first<Position, Speed>([](entity, Position &, const Position *, const Speed *) {})));
    places.via<weft::child_of>(weft::with<Profile>, weft::without<Frozen>, weft::repeat, weft::negate(false))
        .targeting<Likes>(hero)
        .not_targeting<Likes>(fan)
        .each([&](weft::row row, Position &) { visits += row.via() == hero; });
    std::as_const(w).query<weft::relationship<const Likes>>().each([&](const Likes &) { visits++; });
    EXPECT(visits == 4 && w.get_edge<Likes>(fan, hero) == w.get_edge_mut<Likes>(fan, hero));
    EXPECT(w.remove_edge<Likes>(fan, hero));
}

static void loops(weft::world &w, entity hero) {
    size_t rows = 0;
    w.each([&](entity, const Position &, Profile &, const Speed *) { rows++; });
    w.query<const Profile, Frozen *, weft::buffer<Waypoint>, weft::resource<const Score>>().each(
        [&](const Profile &, Frozen *, weft::buffer<Waypoint>, const Score &) { return ++rows < 9; });
    w.query<Position, const Profile>().masked().each_span(
        [&](weft::span span, Position *, weft::view<const Profile> profiles) {
            for (const Profile &profile : profiles) rows += !profile.name.empty();
            for (entity e : span.entities()) EXPECT(e == hero && span.column<const Speed>() && !span.changed<Speed>());
        });
    EXPECT(rows == 3);

    const auto moving = w.query<Position, const Speed>().named("moving").with<Profile>().with_any<Note, Chosen>();
    EXPECT(!moving.without<Frozen>().absent<Chosen>().present<Note>().disabled<Speed *>().changed<Position>().count());
    EXPECT(moving.kind(WEFT_QUERY_LOGIC).with_disabled().count() == 1 && moving.raw());
    EXPECT(moving.each_parallel([](auto &position, auto &speed) { position.x += speed.value; }));
    EXPECT(moving.each_span_parallel([](weft::view<Position>, const Speed *) {}));
    EXPECT(moving.sorted<Position>("x", weft::descending)[0] == hero);
    EXPECT(moving.sorted<Profile>([](const Profile &p) { return p.scores[0]; }, weft::new_keys).size() == 1);

    const auto grouped = moving.group_by([](weft::archetype a) { return a.has<Note>() && !a.target<Likes>(); });
    const std::vector<int64_t> groups = grouped.groups();
    grouped.each_in_group(groups[0], [](weft::row row, Position &, const Speed &) { EXPECT(row.group() == 1); });
    EXPECT(grouped.count_group(1) == 1);
}

static void batches(weft::world &w, entity hero) {
    EXPECT((w.batch_spawn<Position, Chosen>(
                 2, [](Position &p) { p.y = 1; }, weft::skip_defaults)
                .size() == 2));
    EXPECT(w.batch_spawn<Chosen>(1, weft::recycle).size() == 1);
    EXPECT(w.batch_spawn_at<Chosen>(std::array<entity, 1>{entity(hero.id() + 199)}));
    const auto chosen = w.query<Chosen>();
    EXPECT(chosen.batch_set(Note{"many"}) && chosen.batch_add<Speed>() && chosen.batch_set_enabled<Speed>(false));
    EXPECT(w.defer([&] { chosen.batch_fill<Profile>([](weft::row, Profile &profile) { profile.retired = true; }); }));
    EXPECT(chosen.batch_remove<Note>() && chosen.batch_despawn());
}

static void events_and_trackers(weft::world &w, entity hero) {
    int calls = 0;
    const auto notes = w.query<const Note>();
    const weft::observer_id observers[] = {w.observe<Hit>([&](const Hit &hit) { calls += hit.amount; }, weft::once),
                                           w.observe<Note>(hero, [&](weft::row, const Note &) { calls++; }),
                                           notes.on_added([&](const Note &) { calls++; }),
                                           notes.on_removed([](entity, const Note &) {}),
                                           notes.on_activated([](weft::archetype) {}),
                                           notes.on_deactivated([](weft::archetype) {})};
    EXPECT(w.observe<Frozen>([&] { calls++; }, weft::named("ice"), weft::replace) && w.has_observers<Frozen>());
    EXPECT(w.send(Hit{1}) && w.send(hero, Note{"psst"}) && w.send<Frozen>() && calls == 4);
    for (const weft::observer_id &observer : observers) EXPECT(w.stop_observing(observer));
    EXPECT(w.stop_observing<Frozen>("ice") && w.clear_observers());

    auto places = notes.track<Position>();
    auto paths = notes.track<weft::buffer<Waypoint>>();
    for (weft::change<Position> change : places.poll()) EXPECT(change.now && !change.before);
    EXPECT(paths.poll()[0].now.size() == 2);
}

static void systems_and_states(weft::world &w, entity) {
    const weft_type *menu = w.create_state("menu", weft::on_exit(WEFT_STATE_DESPAWN), weft::repeatable,
                                           weft::entered([](weft::world &, const char *) {}), weft::exited([] {}));
    EXPECT(w.push_state("menu") && w.is_in_state("menu") && w.peek_state() && w.pop_state());
    const weft::condition holds = (weft::every(1) && !weft::in_state("menu")) || weft::once_after(0.5) ||
                                  weft::cooldown(2.0f) || weft::when([](weft::world &, double dt) { return dt > 0; });
    EXPECT((w.system<Position, const Speed>("move").without(menu).parallel().run_if(holds).each(
        [](weft::row row, Position &position, const Speed &speed) { position.x += speed.value * float(row.dt); })));
    EXPECT(w.system<Speed>("brake").after("move").reads<Position>().writes<Note>().structural().each_span(
        [](weft::span) {}));
    EXPECT(w.system("rest").before("move").concurrent().replace().each([](const Position &) {}));
    EXPECT(w.system("count").phase(WEFT_PHASE_FIXED_LAST).receives<Hit>().run([](weft::world &here) {
        EXPECT(here.inbox<Hit>().size() == here.inbox_count<Hit>());
    }));
    EXPECT(w.check_schedule() && !w.schedule_text().empty() && w.startup() && w.update(0.1) && w.update_frame(0.1));
    EXPECT(w.step() && w.run_phase(WEFT_PHASE_UPDATE) && w.shutdown() && w.remove_system("count"));
}

static void prefabs_and_bundles(weft::world &w, entity) {
    const weft::prefab rock = w.make_prefab("rock", w.spawn(Position{}));
    EXPECT(w.find_prefab("rock").get<Position>() && w.spawn_prefab(rock, Note{"copy"}));
    const auto pebble = w.create_bundle<Position>("pebble", Speed{2}, Frozen{}, [] { return Note{"made"}; });
    EXPECT(w.spawn_bundle(pebble, {1, 2}));
}

static void rollback_and_saves(weft::world &w, entity hero) {
    weft::checkpoint before(w);
    EXPECT(before.save() && before.restore() && before.rollback() && w.sync_test(1, [](weft::world &, uint32_t) {}));
    const uint64_t hash = w.hash();
    EXPECT(w.load(w.save()) && w.hash() == hash);
    const std::vector<unsigned char> part =
        w.save(weft::filter(w.query<Speed>()), weft::without_resources, weft::keep([&](entity e) { return e != hero; }),
               weft::blob("a", "b"));
    EXPECT(w.load(part, weft::instantiate, weft::skip_unknown, weft::parent(hero),
                  weft::on_entity([](entity, entity) {}), weft::on_dropped([](const char *, const char *) {}),
                  weft::on_blob([](const char *, weft::bytes) {})));
    EXPECT(w.save_file("whole_api.weft") && w.load_file("whole_api.weft") && std::remove("whole_api.weft") == 0);
}

int main() {
    weft_world_desc desc;
    desc.on_error.report = [](const weft_error *error, void *) { EXPECT(!puts(error->message)); };
    weft::world w;
    w = weft::world(desc);
    register_types(w);
    const entity hero = w.spawn(Position{1, 2}, Profile{}, weft::key{"hero"});
    for (auto part : {entities, buffers_and_resources, relationships, loops, batches, events_and_trackers,
                      systems_and_states, prefabs_and_bundles, rollback_and_saves})
        part(w, hero);
    w.defer();
    EXPECT(weft::world(w.raw()).is_staging() && w.commit() && w.call(weft_is_alive, hero.id()));
    EXPECT(w.clear_entities() && w.compact() && w.check_invariants() && !w.failed() && !w.stats().entities);
}
