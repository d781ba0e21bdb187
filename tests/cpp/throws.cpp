// A throw from every kind of callback comes out of the call that led to it, and the world goes on. The fixture then
// checks the world, and that nothing has leaked.
#include "game.hpp"

#include <stdexcept>

namespace game {

// It owns memory, and is no std::exception.
struct Oops {
    std::string where;
};

[[noreturn]] static void oops(const std::string &where = "") { throw Oops{long_text + where}; }

template <class Calls> static bool throws(Calls calls, const std::string &where = "") {
    try {
        calls();
    } catch (const Oops &thrown) {
        return thrown.where == long_text + where;
    }
    return false;
}
#define CHECK_THROWS(...) CHECK(throws([&] { __VA_ARGS__; }) && !world.is_staging() && !world.failed())

struct Brittle {
    static inline bool breaks = false;
    static inline int copies_left = 0;
    std::string text = long_text;

    Brittle() {
        if (breaks) oops();
    }
    Brittle(const Brittle &other) : text(other.text) {
        if (breaks || --copies_left == 0) oops();
    }
};

CPP_TEST(from_a_loop_whose_staged_calls_are_applied) {
    entity e = world.spawn(Position{}), child = world.spawn(Position{}, weft::child_of{e});
    auto query = world.query<Position>();
    CHECK_THROWS(query.each([&](entity seen, Position &) { world.add<Frozen>(seen), oops(); }));
    CHECK(world.query<Frozen>().count() == 1);
    CHECK_THROWS(query.each_span([](weft::span) { oops(); }));
    CHECK_THROWS(world.each([&](Position &) { query.each([](Position &) { oops(); }); }));
    CHECK_THROWS(query.parent_first<Position>([](Position &, const Position *) { oops(); }));
    CHECK_THROWS(world.sources(e, [](entity) { oops(); }));
    CHECK_THROWS(world.traverse(e, [](entity) { oops(); }));
    CHECK_THROWS(world.walk_up(child, [](entity) { oops(); }));
    CHECK_THROWS(world.each_edge<weft::child_of>(child, [](weft::child_of) { oops(); }));
    CHECK_THROWS(world.defer([&] { world.despawn(e), oops(); }));
    CHECK(!world.is_alive(child));
}

CPP_TEST(from_a_system_whose_step_finishes) {
    world.spawn(Position{});
    int later = 0;
    auto fixed = world.system("bad").replace().phase(WEFT_PHASE_FIXED_UPDATE);
    world.system().phase(WEFT_PHASE_FIXED_LAST).run([&] { later++; });
    fixed.run([] { oops(); });
    CHECK_THROWS(world.step());
    fixed.each([](Position &) { oops(); });
    CHECK_THROWS(world.update(1.0 / 60));
    fixed.with<Position>().each_span([](weft::span) { oops(); });
    CHECK_THROWS(world.step());
    fixed.concurrent().run([] { oops(); });
    CHECK_THROWS(world.step());
    fixed.run_if(weft::when([]() -> bool { oops(); })).run([] { fail(); });
    CHECK_THROWS(world.step());
    CHECK(later == 5 && world.time().step == 5);
    world.remove_system("bad");
    CHECK_THROWS(world.sync_test(1, [once = true]() mutable {
        if (std::exchange(once, false)) oops();
    }));
}

CPP_TEST(from_jobs_the_first_in_row_order_is_thrown) {
    for (uint32_t workers : {1u, 4u}) {
        weft::world busy = reopen(f, workers);
        busy.batch_spawn<Position>(2048, [n = 0](Position &p) mutable { p.x = float(n++); });
        auto body = [](const Position &p) {
            if (p.x == 600 || p.x == 2000) oops(std::to_string(int(p.x)));
        };
        busy.system().parallel().each(body);
        CHECK(throws([&] { busy.update(0); }, "600"));
        assert_error(f, WEFT_ERROR_STATE, "weft", "threw");
        CHECK(throws([&] { busy.query<const Position>().each_parallel(body); }, "600"));
        assert_error(f, WEFT_ERROR_STATE, "weft", "threw");
    }
}

CPP_TEST(from_an_observer_while_the_rest_are_called) {
    int later = 0;
    world.observe<Hit>([] { oops(); });
    world.observe<Hit>([&] { later++; });
    CHECK_THROWS(world.send(Hit{}));
    world.observe<weft::on_spawn>([] { oops(); }, weft::once);
    CHECK_THROWS(world.spawn(Position{}));
    entity e = visited(world.query<Position>()).at(0);
    world.observe<weft::on_despawn>(e, [] { oops(); });
    CHECK_THROWS(world.each([&](entity seen, Position &) { world.despawn(seen); }));
    world.observe<weft::on_archetype_created>([] { oops(); }, weft::once);
    CHECK_THROWS(world.spawn(Health{}));
    CHECK(later == 1 && !world.is_alive(e) && world.stats().entities == 1);
}

CPP_TEST(from_a_querys_callbacks) {
    entity e = world.spawn();
    auto query = world.query<Position>();
    query.on_added([](Position &) { oops(); });
    CHECK_THROWS(world.add<Position>(e));
    query.on_removed([](Position &) { oops(); });
    CHECK_THROWS(world.remove<Position>(e));
    world.query<Health>().on_activated([](weft::archetype) { oops(); });
    CHECK_THROWS(world.add<Health>(e));
    world.query<Health>().on_deactivated([](weft::archetype) { oops(); });
    CHECK_THROWS(world.remove<Health>(e));
    world.add<Velocity>(e);
    CHECK_THROWS(world.query<Velocity>().group_by([](weft::archetype) -> int { oops(); }).count());
    CHECK(!world.has<Position>(e) && !world.has<Health>(e));
}

CPP_TEST(from_a_sorts_key_which_is_asked_again) {
    static bool breaks;
    entity high = world.spawn(Position{5, 0}), low = world.spawn(Position{2, 0});
    auto query = world.query<Position>();
    auto key = [](const Position &p) { return breaks && p.x == 5 ? (oops(), 0.f) : p.x; };
    breaks = true;
    CHECK_THROWS(query.sorted<Position>(key));
    breaks = false;
    CHECK(query.sorted<Position>(key)[0] == low && query.sorted<Position>(key)[1] == high);
}

CPP_TEST(from_a_fill_or_a_factory) {
    CHECK_THROWS(world.batch_spawn<Profile>(3, [](Profile &) { oops(); }));
    CHECK_THROWS(world.query<Profile>().batch_fill<Health>([](Health &) { oops(); }));
    CHECK_THROWS(world.defer([&] { world.batch_spawn<Profile>(3, [](Profile &) { oops(); }); }));
    CHECK(world.query<Profile>().count() == 6 && world.query<Health>().count() == 3);
    auto bundle = world.create_bundle<>("b", []() -> Profile { oops(); });
    CHECK_THROWS(world.spawn_bundle(bundle));
    assert_error(f, WEFT_ERROR_ARGUMENT, "weft_spawn_bundle", "factory");
}

CPP_TEST(from_a_states_callbacks) {
    auto bad = [] { oops(); };
    world.create_state("calm");
    world.create_state("wild", weft::entered(bad), weft::blurred(bad), weft::focused(bad), weft::exited(bad));
    CHECK_THROWS(world.push_state("wild"));
    CHECK_THROWS(world.push_state("calm"));
    CHECK_THROWS(world.pop_state());
    CHECK_THROWS(world.pop_state());
    CHECK(!world.peek_state());
}

CPP_TEST(from_a_constructor_and_the_call_changes_nothing) {
    entity e = world.spawn(Brittle{}), bare = world.spawn();
    weft::checkpoint checkpoint(world);
    const Brittle original;
    Brittle::breaks = true;
    CHECK_THROWS(world.spawn(Profile{}, original));
    CHECK_THROWS(world.set(e, original));
    CHECK_THROWS(world.add<Brittle>(bare));
    CHECK_THROWS(world.clone(e));
    CHECK_THROWS(checkpoint.save());
    for (const char *call : {"weft_spawn", "weft_set", "weft_add", "weft_clone", "weft_checkpoint_save"})
        assert_error(f, WEFT_ERROR_MEMORY, call, "Brittle");
    world.query<const Brittle>().each_parallel(
        [&](weft::row row, const Brittle &) { CHECK(throws([&] { row.world.set(bare, original); })); });
    CHECK_THROWS(world.observe<Hit>([original] {}));
    Brittle::breaks = false;
    CHECK(world.stats().entities == 2 && !world.has<Brittle>(bare) && world.get<Brittle>(e)->text == long_text);
}

CPP_TEST(from_the_move_into_the_old_box_and_the_set_stands) {
    entity e = world.spawn(Brittle{});
    Brittle next;
    next.text = "next";
    Brittle::copies_left = 2;
    CHECK_THROWS(world.set(e, next));
    CHECK(world.get<Brittle>(e)->text == "next");
}

CPP_TEST(from_a_types_hooks) {
    std::string breaking;
    auto visit = [&](const char *hook) { return breaking == hook ? (oops(), false) : true; };
    world.register_component<Brittle>(weft::init_hook([&](Brittle &) { return visit("init"); }),
                                      weft::save_hook([&](const Brittle &value) { return visit("save"), value.text; }),
                                      weft::load_hook([&](Brittle &, weft::bytes) { return visit("load"); }));
    world.spawn(Brittle{});
    auto saved = world.save();
    breaking = "init";
    CHECK_THROWS(world.spawn(Brittle{}));
    breaking = "save";
    CHECK_THROWS(world.hash());
    breaking = "load";
    CHECK_THROWS(world.load(saved));
    CHECK(std::exchange(f->log.count, 0u) == 3 && world.stats().entities == 1);
}

CPP_TEST(from_the_callbacks_of_saves_and_loads) {
    world.spawn(Position{});
    CHECK_THROWS(world.save(weft::keep([](entity) -> bool { oops(); })));
    auto saved = world.save(weft::blob("b", "bytes"));
    CHECK_THROWS(world.load(saved, weft::on_entity([](entity, entity) { oops(); })));
    CHECK_THROWS(world.load(saved, weft::on_blob([](const char *, weft::bytes) { oops(); })));
    weft::world other;
    CHECK_THROWS(other.load(saved, weft::skip_unknown, weft::on_dropped([](const char *, const char *) { oops(); })));
    CHECK(other.stats().entities == 1);
}

CPP_TEST(the_nearest_call_throws_and_what_is_caught_goes_no_further) {
    world.observe<Hit>([] { oops(); });
    world.system().run([&] { CHECK(throws([&] { world.send(Hit{}); })); });
    CHECK(world.update(0));
}

CPP_TEST(under_a_c_call_the_exception_becomes_an_error) {
    world.system("bad").run([] { throw std::runtime_error("the reason"); });
    weft_update(world.raw(), 0);
    assert_error(f, WEFT_ERROR_STATE, "weft", "the reason");
    size_t bytes = f->heap.bytes;
    assert_refused(f, weft_update(world.raw(), 0), WEFT_ERROR_STATE, "weft", "the reason");
    CHECK(f->heap.bytes == bytes);
}

CPP_TEST(from_a_constructor_in_a_restore_which_fails_the_world_until_the_next) {
    entity e = world.spawn(Brittle{});
    weft::checkpoint checkpoint(world);
    checkpoint.save();
    world.set(e, Brittle{});
    Brittle::breaks = true;
    CHECK(throws([&] { checkpoint.restore(); }) && world.failed());
    Brittle::breaks = false;
    assert_error(f, WEFT_ERROR_MEMORY, "weft_checkpoint_restore", "Brittle");
    checkpoint.restore();
    CHECK(!world.failed() && world.get<Brittle>(e)->text == long_text);
}

CPP_TEST(from_a_loop_and_then_from_what_it_staged_which_the_handler_hears_of) {
    world.spawn(Position{});
    world.query<Enemy>().on_added([] { throw std::runtime_error("the second"); });
    CHECK_THROWS(world.each([&](Position &) {
        world.spawn(Enemy{});
        oops();
    }));
    assert_error(f, WEFT_ERROR_STATE, "weft", "the second");
}

} // namespace game
