// Systems, conditions, states, observers and inboxes.
#include "game.hpp"

namespace game {

CPP_TEST(systems_run_in_their_phases_and_order) {
    std::string order;
    entity e = world.spawn(Position{}, Velocity{60, 0});
    world.system("b").after("a").run([&] { order += "b"; });
    world.system(std::string("c")).after("a").after("b").run([&](weft::world &here) {
        order += here.is_alive(e) ? "c" : "?";
    });
    world.system("a").before("b").run([&](weft::world &, double dt) { order += dt == 0.02 ? "a" : "?"; });
    world.system().phase(WEFT_PHASE_FIXED_UPDATE).each([](weft::row row, Position &p, const Velocity &v) {
        p.x += v.x * float(row.dt);
    });
    world.system<Position>().phase(WEFT_PHASE_STARTUP).each_span([](weft::span span, Position *p) {
        p->y = float(span.size());
    });
    weft_phase own = world.register_phase({"own", 0, 0, 0});
    world.system().phase(own).run([&] { order += "!"; });
    CHECK(world.startup() && world.update(0.02) && world.run_phase(own) && world.check_schedule() && world.shutdown());
    world.set_phase_enabled(WEFT_PHASE_UPDATE, false);
    world.update_frame(1);
    CHECK(order == "abc!" && world.get<Position>(e)->x > 0.99f && world.get<Position>(e)->y == 1);
    CHECK(world.time().step == 1 && !world.is_phase_enabled(WEFT_PHASE_UPDATE));
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "query", world.system().with<Position>().run([] {}));
}

CPP_TEST(a_lambda_is_destroyed_with_its_system_but_not_while_it_runs) {
    auto token = std::make_shared<int>(0);
    world.system("once").run_if([token] { return true; }).run([&, token, own = std::make_unique<int>(4)] {
        world.remove_system("once");
        *token += *own;
    });
    CHECK(token.use_count() == 3);
    CHECK_ERROR(WEFT_ERROR_CONFLICT, "once", world.system("once").run([token] {}));
    world.update(0);
    CHECK(*token == 4 && token.use_count() == 1);
    world.system<Position>("kept").each([token](Position &) {});
    world.system<Position>("kept").replace().each(
        [token, query = world.query<Health>()](Position &) { query.count(); });
    world.spawn(Position{});
    world.update(0);
    CHECK(token.use_count() == 2);
    fixture_close(f);
    CHECK(token.use_count() == 1);
}

CPP_TEST(conditions_combine) {
    std::string ran;
    bool wanted = false;
    world.create_state("menu");
    const weft::condition asked = weft::when([&](weft::world &, double dt) { return wanted && dt == 1; });
    world.system().run_if(weft::every(2)).run([&] { ran += "e"; });
    world.system().run_if(weft::once_after(3) || asked).run([&] { ran += "a"; });
    world.system().run_if(!weft::in_state(std::string("menu")) && weft::cooldown(2)).run([&] { ran += "c"; });
    for (int frame = 1; frame <= 5; frame++) {
        if (frame == 5) wanted = true, world.push_state("menu");
        world.update(1);
        ran += " ";
    }
    CHECK(ran == "c e ac e a ");
    weft::condition huge = asked;
    for (int i = 0; i < 20; i++) huge = huge && asked;
    CHECK_ERROR(WEFT_ERROR_LIMIT, "16 parts", world.system().run_if(huge).run([] {}));
}

static uint64_t play(fixture *f, uint32_t workers) {
    weft::world world = reopen(f, workers);
    world.components<Enemy, Chat>();
    world.set_resource(Gravity{});
    world.batch_spawn<Position, Velocity, Health, Profile>(3000);
    auto fixed = [](auto builder) { return builder.phase(WEFT_PHASE_FIXED_UPDATE); };
    fixed(world.system<Velocity, weft::resource<const Gravity>>("fall"))
        .concurrent()
        .parallel(100)
        .each([](Velocity &v, const Gravity &g) { v.y += g.pull; });
    fixed(world.system<Profile>("award")).concurrent().parallel().each([](entity e, Profile &p) {
        p.medals.push_back(int(e.slot()));
    });
    fixed(world.system<Position>("move")).reads<Velocity>().each([](weft::row row, Position &p) {
        p.y += row.world.get<Velocity>(row)->y;
    });
    fixed(world.system<const Profile>("talk"))
        .concurrent()
        .parallel()
        .structural()
        .each([](weft::row row, const Profile &p) {
            if (row.entity.slot() % 500) return;
            row.world.send(Chat{p.name + std::to_string(row.entity.slot())});
            row.world.spawn(Enemy{}, Chat{long_text});
        });
    fixed(world.system("listen")).receives<Chat>().writes<weft::resource<Gravity>>().run([](weft::world &here) {
        for (const Chat &chat : here.inbox<Chat>()) here.resource_mut<Gravity>()->pull += float(chat.words.size());
    });
    CHECK(std::string(world.schedule_text()).find("\"award\": parallel; writes game::Profile") != std::string::npos);
    CHECK(world.sync_test(3) && world.query<Enemy>().count() == 18 && world.resource<Gravity>()->pull > 500);
    return world.hash();
}

TEST(concurrent_systems_give_one_world_on_any_workers) { CHECK(play(f, 1) == play(f, 4)); }

CPP_TEST(undeclared_access_is_thrown_in_the_system) {
    entity e = world.spawn(Position{}, Health{});
    world.system<const Position>("sly").concurrent().each(
        [](weft::row row, const Position &) { row.world.get_mut<Health>(row)->points--; });
    CHECK_ERROR(WEFT_ERROR_STATE, "game::Health", world.update(0));
    world.system("sly").replace().concurrent().run(
        [&] { CHECK_ERROR(WEFT_ERROR_STATE, "game::Health", world.get<Health>(e)); });
    CHECK(world.update(0) && world.get<Health>(e)->points == 100);
}

CPP_TEST(states_call_back_and_tag_their_entities) {
    auto log = std::make_shared<std::string>();
    const weft_type *playing =
        world.create_state("play", weft::on_blur(WEFT_STATE_PAUSE), weft::on_focus(WEFT_STATE_RESTORE),
                           weft::entered([log](weft::world &here) { here.spawn(Position{}), *log += "enter "; }),
                           weft::blurred([log] { *log += "blur "; }),
                           weft::focused([log](weft::world &, const char *state) { *log += state; }));
    world.create_state("menu", weft::repeatable, weft::exited([log] { *log += "exit "; }));
    world.push_state("play");
    world.push_state("menu");
    CHECK(world.is_in_state("menu") && world.query<weft::paused>().with(playing).count() == 1);
    world.pop_state();
    CHECK(*log == "enter blur exit play" && std::string(world.peek_state()) == "play" && log.use_count() == 5);
    world.create_state("play", weft::replace);
    CHECK(log.use_count() == 2);
}

CPP_TEST(observers_take_the_event_the_address_or_nothing) {
    std::string log;
    entity e = world.spawn(Health{});
    world.observe<Hit>(e, [](weft::row row, const Hit &hit) { row.world.get_mut<Health>(row)->points -= hit.amount; });
    world.observe<Hit>(
        e, [&](entity at) { log += at == e ? "at " : "? "; }, weft::once);
    world.observe<Chat>([&](const auto &chat) { log += chat.words; });
    world.observe<Frozen>([&] { log += " cold"; });
    world.observe<weft::on_despawn>([&](weft::on_despawn gone) { log += gone.entity == e ? " gone" : " ?"; });
    world.observe<weft_on_before_save>([&] { log += " save"; });
    world.send(e, Hit{e, 5});
    world.send(e, Hit{e, 5});
    world.send(Chat{"hello"});
    world.send(Frozen{});
    world.send<Frozen>();
    world.save();
    CHECK(world.get<Health>(e)->points == 90 && world.has_observers<Hit>(e) && !world.has_observers<Hit>());
    world.despawn(e);
    CHECK(log == "at hello cold cold save gone");
}

CPP_TEST(a_lambda_is_destroyed_with_its_observer) {
    auto token = std::make_shared<int>(0);
    entity e = world.spawn();
    weft::observer_id first = world.observe<Hit>([token] { ++*token; });
    world.observe<Hit>([token] { *token += 10; }, weft::named("n"));
    world.observe<Hit>([&, token] { world.observe<Hit>([] {}, weft::named("self"), weft::replace), *token += 100; },
                       weft::named("self"));
    world.observe<Hit>([token] { *token += 1000; }, weft::once);
    world.send(Hit{});
    CHECK(*token == 1111 && token.use_count() == 3);
    world.stop_observing(first);
    world.observe<Hit>([token] {});
    world.stop_observing(first);
    world.stop_observing<Hit>("n");
    CHECK(token.use_count() == 2 && world.clear_observers() && token.use_count() == 1);

    world.observe<Hit>(e, [token] { *token = 0; });
    {
        weft::checkpoint before(world);
        before.save();
        world.despawn(e);
        before.restore();
    }
    world.send(e, Hit{});
    CHECK(*token == 0 && token.use_count() == 2 && world.despawn(e) && token.use_count() == 1);
}

CPP_TEST(inboxes_keep_boxed_and_built_in_events) {
    std::string heard;
    world.system("ears")
        .phase(WEFT_PHASE_FIXED_UPDATE)
        .receives<Chat, weft::on_spawn, Frozen>()
        .run_if(weft::when([](weft::world &here) { return here.inbox_count<Chat>() > 0; }))
        .run([&](weft::world &here) {
            for (const Chat &chat : here.inbox<Chat>()) heard += chat.words;
            for (weft::on_spawn born : here.inbox<weft::on_spawn>()) heard += here.is_alive(born.entity) ? "+" : "?";
            heard += std::to_string(here.inbox_count<Frozen>());
        });
    world.spawn();
    world.step();
    world.send(Chat{long_text});
    world.send<Frozen>();
    world.load(world.save());
    world.step();
    CHECK(heard == long_text + "+1");
    CHECK_ERROR(WEFT_ERROR_STATE, "weft_inbox", world.inbox<Chat>());
}

CPP_TEST(a_jobs_boxed_event_lasts_until_the_merge) {
    std::string heard;
    world.observe<Chat>([&](const Chat &chat) { heard = chat.words; });
    world.spawn(Position{});
    world.query<Position>().each_parallel(
        [](weft::row row, Position &) { row.world.send(Chat{long_text}), row.world.send(Hit{}); });
    CHECK(heard == long_text);
}

CPP_TEST(each_run_if_adds_a_condition) {
    int frame = 0;
    std::string ran;
    world.system().run_if([&] { return frame % 2 == 0; }).run_if([&] { return frame % 3 == 0; }).run([&] {
        ran += std::to_string(frame);
    });
    for (; frame != 8; frame++) world.update(1);
    CHECK(ran == "06");
}

CPP_TEST(the_world_that_a_callback_gets_can_be_captured) {
    std::vector<weft::world *> given;
    world.spawn(Position{});
    world.observe<Hit>([&](weft::row row) { given.push_back(&row.world); });
    world.create_state("menu", weft::entered([&](weft::world &here) { given.push_back(&here); }));
    world.system().each([&](weft::row row, Position &) { given.push_back(&row.world); });
    world.system().run_if([&](weft::world &here) { return given.push_back(&here), true; }).run([&](weft::world &here) {
        given.push_back(&here);
    });
    world.update(1);
    world.send(Hit{});
    world.push_state("menu");
    CHECK(given.size() == 5);
    for (weft::world *kept : given) CHECK(kept == given[0] && world.is_alive(kept->spawn(Health{})));
}

CPP_TEST(an_observer_is_stopped_only_in_its_own_world) {
    weft::world other;
    int heard = 0;
    world.observe<Hit>([&] { heard++; });
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "another world", world.stop_observing(other.observe<Hit>([] {})));
    world.send(Hit{});
    CHECK(heard == 1);
}

} // namespace game
