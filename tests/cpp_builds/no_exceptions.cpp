// Without exceptions and RTTI, each error goes to the world's handler once, and the call gives false, null or nothing.
#include "types.hpp"

#if defined(__cpp_exceptions) || defined(__cpp_rtti)
#error "This file is to be compiled with -fno-exceptions -fno-rtti."
#endif

using namespace game;
using weft::entity;

namespace other {
struct Note {
    std::vector<int> pitches;
};
WEFT_NAME(Note, "game::Note");
} // namespace other

static int errors;
static weft_kept_error last;

static void count_error(const weft_error *error, void *) {
    errors++;
    last.code = WEFT_OK;
    weft_error_keep(error, &last);
}

static weft_world_desc counting() {
    weft_world_desc desc;
    desc.on_error.report = count_error;
    return desc;
}

static bool reported(weft_result code, const char *words) {
    const bool is_expected = std::exchange(errors, 0) == 1 && last.code == code && std::strstr(last.message, words);
    if (!is_expected) std::printf("the last error was %s: %s\n", weft_result_name(last.code), last.message);
    return is_expected;
}

static void errors_of_the_library_reach_the_handler() {
    weft::world w(counting());
    const entity dead = w.spawn(Position{});
    EXPECT(w.despawn(dead) && !errors);
    EXPECT(!w.set(dead, Position{}) && reported(WEFT_ERROR_DEAD_ENTITY, "weft_set"));
    EXPECT(!w.set(dead, Note{"lost"}) && reported(WEFT_ERROR_DEAD_ENTITY, "weft_set"));
    EXPECT(w.last_error().code == WEFT_ERROR_DEAD_ENTITY);
    EXPECT(!w.clone(dead) && reported(WEFT_ERROR_DEAD_ENTITY, "weft_clone"));
    EXPECT(!w.load("no save") && reported(WEFT_ERROR_FORMAT, "weft_load"));
    EXPECT(!w.make_prefab("ghost", dead) && reported(WEFT_ERROR_DEAD_ENTITY, "weft_prefab"));
    EXPECT(w.system("twice").run([] {}) && !w.system("twice").run([] {}) && reported(WEFT_ERROR_CONFLICT, "twice"));
    EXPECT(w.step() && w.check_invariants() && !errors);
}

static void type_that_cannot_be_registered_fails_each_call() {
    weft::world w(counting());
    const entity e = w.spawn(Note{"first"});
    const auto clashed = [] { return reported(WEFT_ERROR_CONFLICT, "two different types are called game::Note"); };
    EXPECT(!w.spawn(other::Note{}) && clashed());
    EXPECT(!w.get<other::Note>(e) && clashed());
    EXPECT(!w.get_mut<other::Note>(e) && clashed());
    EXPECT(!w.has<other::Note>(e) && clashed());
    EXPECT(!w.set(e, other::Note{}) && clashed());
    EXPECT(!w.remove<other::Note>(e) && clashed());
    EXPECT(!w.resource<other::Note>() && clashed());
    EXPECT(!w.observe<other::Note>([] {}) && clashed());
    EXPECT(w.batch_spawn<other::Note>(3).empty() && clashed());
    EXPECT(!w.system<other::Note>("play").each([](other::Note &) {}) && clashed());
    w.each([](other::Note &) { EXPECT(false); });
    EXPECT(clashed());
    EXPECT(w.get<Note>(e)->words == "first" && w.stats().entities == 1 && w.check_invariants());
}

static void what_would_copy_a_move_only_value_names_it() {
    weft::world w(counting());
    const entity e = w.spawn(Ticket{});
    EXPECT(!w.clone(e) && reported(WEFT_ERROR_ARGUMENT, "game::Ticket"));
    EXPECT(!weft::checkpoint(w).save() && reported(WEFT_ERROR_ARGUMENT, "game::Ticket"));
    EXPECT(w.hash() == 0 && reported(WEFT_ERROR_ARGUMENT, "game::Ticket"));
    EXPECT(w.save().empty() && reported(WEFT_ERROR_ARGUMENT, "game::Ticket"));
}

static void loop_without_its_resource_visits_nothing() {
    weft::world w(counting());
    w.spawn(Position{});
    w.query<Position, weft::resource<Score>>().each([](Position &, Score &) { EXPECT(false); });
    EXPECT(reported(WEFT_ERROR_MISSING, "call set_resource first") && !w.is_staging());
}

static void world_that_was_not_made_is_false() {
    weft_world_desc desc = counting();
    desc.timestep = -1;
    weft::world w(desc);
    EXPECT(!w && reported(WEFT_ERROR_ARGUMENT, "weft_world_create"));
    EXPECT(!w.spawn(Position{}) && !w.get<Position>(entity(1)) && !w.step() && !w.query<Position>().count());
}

int main() {
    RUN(errors_of_the_library_reach_the_handler);
    RUN(type_that_cannot_be_registered_fails_each_call);
    RUN(what_would_copy_a_move_only_value_names_it);
    RUN(loop_without_its_resource_visits_nothing);
    RUN(world_that_was_not_made_is_false);
}
