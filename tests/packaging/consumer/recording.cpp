// A user's program in C++17 that needs weft::recording.
#include <weft/recording.hpp>

#include "check.h"

struct Input {
    int jumps = 0;
};
WEFT_REFLECT(Input, jumps);

int main() {
    weft::world world;
    const weft::entity spark = world.spawn(weft::ttl{0.05});
    int stops = 0, changes = 0;
    auto recording = weft::recording::start(world, weft::inputs<Input>, weft::path("run.weftrec"),
                                            weft::on_stop([&](const weft::error &) { stops++; }));
    for (int i = 0; i < 10; i++) world.set_resource(Input{i}), world.step();
    CHECK(recording.close() && !stops);

    recording = weft::recording::open(world, "run.weftrec");
    CHECK(recording.find([&] { return !world.is_alive(spark); }) && recording.seek(1) && world.is_alive(spark));
    CHECK(
        recording.resource_history<Input>([&](weft::moment, weft::change<Input>) { changes++; }, weft::field("jumps")));
    CHECK(recording.scan([](weft::world &, weft::moment when) { return when.step < 5; }, weft::within(2)));
    CHECK(changes == 10);
}
