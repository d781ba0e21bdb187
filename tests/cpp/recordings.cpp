// Recordings.
#include "game.hpp"

#include <weft/recording.hpp>

#include <cmath>
#include <stdexcept>

namespace game {
namespace {

constexpr entity hero(1);

void add_game(weft::world &world) {
    world
        .components<Position, Health, Profile, weft::buffer<Waypoint>, weft::resource<Chat>, weft::resource<Gravity>>();
    world.system("listen").phase(WEFT_PHASE_FIXED_UPDATE).run([](weft::world &w) {
        w.get_mut<Profile>(hero)->name = w.resource<Chat>()->words;
    });
    world.system("bugs").phase(WEFT_PHASE_FIXED_UPDATE).run([](weft::world &w) {
        if (w.time().step == 2) w.remove<Health>(hero);
        if (w.time().step == 3) w.buffer_mut<Waypoint>(hero).push({});
        if (w.time().step == 5) w.get_mut<Position>(hero)->y = NAN;
        if (w.time().step == 6) w.get_mut<Position>(hero)->x = 1;
    });
}

template <class... Options> weft::recording play(weft::world &world, Options... options) {
    add_game(world);
    world.spawn(Position{}, Health{}, Profile{}, Waypoint{});
    weft::recording recording = weft::recording::start(world, weft::inputs<Chat>, options...);
    for (int step = 0; step < 8; step++) world.set_resource(Chat{long_text + std::to_string(step / 4)}), world.step();
    return recording;
}

std::string words(weft::moment when) { return std::to_string(when.step) + (when.system ? when.system : "-") + " "; }

CPP_TEST(recording_seeks_in_its_own_world_and_from_its_file) {
    const std::string path = "test_cpp.weftrec";
    weft::recording recording = play(world, weft::path(path), weft::keyframe_steps(3u), weft::max_bytes(1u << 20));
    CHECK(recording.steps().last == 8 && recording.info().keyframe_steps == 3);
    CHECK(recording.seek(4) && world.get<Profile>(hero)->name == long_text + "0");
    CHECK_ERROR(WEFT_ERROR_MISSING, "no step 9", recording.seek(9));
    CHECK(recording.close() && !recording && !recording.seek(0));

    weft::recording opened;
    {
        weft::world other;
        add_game(other);
        opened = weft::recording::open(other, path);
        CHECK(opened.seek(5) && other.get<Profile>(hero)->name == long_text + "1");
    }
    CHECK(!opened && std::remove(path.c_str()) == 0);
    CHECK_ERROR(WEFT_ERROR_IO, "test_cpp.weftrec", (void)weft::recording::open(world, path));
}

CPP_TEST(searches_take_lambdas_and_give_typed_values) {
    weft::recording recording = play(world);
    world.register_component<Texture>(weft::sparse, weft::transient);
    world.add<Texture>(hero);
    const Texture *texture = world.get<Texture>(hero);
    std::string seen;
    recording.history<Health>(hero, [&](weft::moment when, weft::change<Health> change) {
        CHECK(change.before->points == 100 && !change.now && world.is_replaying() && recording.is_replaying());
        seen += words(when);
    });
    recording.history<Profile>(hero, [&](weft::moment when, weft::change<Profile> change) {
        seen += words(when);
        return change.before->name != long_text + "0" || change.now->name != long_text + "1";
    });
    recording.history<weft::buffer<Waypoint>>(hero, [&](weft::moment when, auto change) {
        if (change.before.size() == 1 && change.now.size() == 2) seen += words(when);
    });
    recording.history<Position>(
        hero, [&](weft::moment when, auto) { seen += words(when); }, weft::field("x"));
    recording.resource_history<Chat>([&](weft::moment when, weft::change<Chat>) { seen += words(when); },
                                     weft::within(1));
    CHECK(seen == "2bugs 0listen 4listen 3bugs 6bugs 4- ");

    auto has_nan = [](const weft::world &w) { return std::isnan(w.get<Position>(hero)->y); };
    CHECK(words(recording.find(has_nan)) == "5bugs " && !recording.find(has_nan, weft::within(0, 5)));
    CHECK(recording.find([&] { return !world.has<Health>(hero); }).step == 2);
    uint64_t last = 0;
    CHECK(recording.scan([&](weft::world &, weft::moment when) { return (last = when.step) < 3; }) && last == 3);
    CHECK(world.get<Texture>(hero) == texture && !world.is_replaying());
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "buffer", recording.history<Waypoint>(hero, [](weft::moment, auto) {}));
}

CPP_TEST(exception_ends_a_search_and_comes_out_of_it_with_the_world_put_back) {
    weft::recording recording = play(world);
    const uint64_t hash = world.hash();
    int thrown = 0;
    for (int call = 0; call < 3; call++) {
        try {
            if (call == 0) recording.find([&]() -> bool { throw std::runtime_error("test"); });
            if (call == 1) recording.scan([](weft::world &, weft::moment) { throw std::runtime_error("scan"); });
            if (call == 2)
                recording.history<Health>(hero, [](weft::moment, auto) { throw std::runtime_error("visit"); });
        } catch (const std::runtime_error &) {
            thrown++;
        }
    }
    CHECK(thrown == 3 && world.hash() == hash);
}

CPP_TEST(error_that_stops_a_recording_is_thrown_by_no_step) {
    std::string message;
    weft::recording recording = play(world, weft::on_stop([&](const weft::error &error) { message = error.what(); }));
    world.register_component<Frozen>(weft::transient);
    world.add<Frozen>(hero);
    CHECK(world.step() && message.find("Frozen") != std::string::npos && !recording.close());
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "Frozen", (void)weft::recording::start(world));

    world.remove<Frozen>(hero);
    recording = weft::recording::start(world, weft::unmarked_writes);
    world.add<Frozen>(hero);
    CHECK(world.step());
    assert_error(f, WEFT_ERROR_ARGUMENT, "weft_recording", "Frozen");

    world.remove<Frozen>(hero);
    CHECK(!recording.close());
    recording = weft::recording::start(world, weft::on_stop([&](const weft::error &) { CHECK(!recording.close()); }));
    world.add<Frozen>(hero);
    CHECK(world.step() && !recording);
}

} // namespace
} // namespace game
