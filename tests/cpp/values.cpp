// Components that are more than their bytes.
#include "game.hpp"

#include <list>
#include <map>

namespace game {

// It knows where it is, so a move by memcpy shows. Its alignment is 1.
struct Anchored {
    static inline int alive = 0, copies = 0;
    std::array<char, sizeof(void *)> home = {};

    Anchored() { settle(); }
    Anchored(const Anchored &) { settle(), copies++; }
    Anchored(Anchored &&) noexcept { settle(); }
    ~Anchored() { alive -= is_home(); }
    void settle() {
        const void *self = this;
        std::memcpy(home.data(), &self, sizeof self);
        alive++;
    }
    bool is_home() const {
        const void *self = this;
        return std::memcmp(home.data(), &self, sizeof self) == 0;
    }
};

struct alignas(64) Aligned {
    std::string text;
};

struct Numbered {
    explicit Numbered(int n) : text(std::to_string(n)) {}
    std::string text;
};

// The standard library calls these copyable.
struct Armoury {
    char label[40] = {};
    std::vector<std::unique_ptr<int>> weapons = {};
};
struct Castle {
    int walls = 0;
    std::map<int, Armoury> rooms = {};
};
struct Tree {
    std::vector<Tree> branches;
};

struct Watcher {
    weft::query<Position> query;
};

CPP_TEST(a_boxed_value_never_moves_and_is_destroyed_once) {
    Anchored::copies = 0;
    entities all;
    for (int i = 0; i < 200; i++) all.push_back(world.spawn(Anchored{}, Aligned{long_text}));
    world.defer([&] { world.set(all[3], Anchored{}); });
    CHECK(Anchored::copies == 0 && Anchored::alive == 200);
    weft::checkpoint before(world);
    before.save();
    for (size_t i = 0; i < 200; i += 2) world.add<Frozen>(all[i]), world.despawn(all[i + 1]);
    before.restore();
    world.compact();
    world.each([](const Anchored &value, const Aligned &wide) {
        CHECK(value.is_home() && reinterpret_cast<uintptr_t>(&wide) % 64 == 0);
    });
    CHECK(Anchored::alive == 400);
    fixture_close(f);
    CHECK(Anchored::alive == 0);
}

CPP_TEST(boxes_come_from_the_worlds_allocator) {
    world.despawn(world.spawn(Aligned{}));
    entity e = world.spawn(Aligned{});
    size_t blocks = f->heap.blocks;
    world.spawn(Aligned{});
    CHECK(f->heap.blocks == blocks + 1);
    world.despawn(e);
    CHECK(f->heap.blocks == blocks);
}

CPP_TEST(a_temporary_is_moved_in_and_a_variable_copied) {
    Profile profile{long_text, {1, 2, 3}};
    const int *medals = profile.medals.data();
    entity copied = world.spawn(profile);
    CHECK(profile.medals.size() == 3 && world.get<Profile>(copied)->medals.data() != medals);
    entity moved = world.spawn(std::move(profile));
    CHECK(world.get<Profile>(moved)->medals.data() == medals);
    world.set(moved, *world.get<Profile>(moved));
    CHECK(world.get<Profile>(moved)->name == long_text);
}

CPP_TEST(a_pointer_to_a_boxed_value_outlasts_an_overwrite) {
    world.register_component<Chat>(weft::sparse);
    entity e = world.spawn(Profile{"a"}, Chat{"a"}, Texture{}, Anchored{});
    world.set_resource(Aligned{"a"});
    const Profile *profile = world.get<Profile>(e);
    const Chat *chat = world.get<Chat>(e);
    const Texture *texture = world.get<Texture>(e);
    const Aligned *resource = world.resource<Aligned>();
    world.set(e, Profile{long_text}, Chat{long_text}, Texture{std::make_unique<int>(1)}, Anchored{});
    world.set_resource(Aligned{long_text});
    CHECK(profile->name == long_text && chat->words == long_text && *texture->pixels == 1 &&
          resource->text == long_text);
    world.defer([&] { world.set(e, Profile{"staged"}); });
    CHECK(profile->name == "staged");
    world.query<const Profile>().each_parallel(
        [](weft::row row, const Profile &) { row.world.set(row.entity, Profile{"job"}); });
    CHECK(profile->name == "job");
    world.query<Profile>().batch_set(Profile{"batched"});
    CHECK(profile->name == "batched" && world.get<Anchored>(e)->is_home());
}

CPP_TEST(a_move_only_component_works_on_every_path) {
    world.register_component<Enemy>(weft::needs<Texture>);
    entity given = world.spawn(Texture{std::make_unique<int>(1)}), added = world.spawn(Position{}), staged;
    world.add<Texture>(added);
    world.defer([&] { staged = world.spawn(Texture{std::make_unique<int>(2)}); });
    world.batch_spawn<Texture>(2);
    world.spawn(Enemy{});
    world.query<Position>().each_parallel(
        [](weft::row row, Position &) { row.world.spawn(Texture{std::make_unique<int>(3)}); });
    world.set(given, Texture{std::make_unique<int>(4)});
    int sum = 0;
    world.each([&](const Texture &texture) { sum += *texture.pixels; });
    CHECK(sum == 4 + 7 + 2 + 7 + 7 + 7 + 3);
}

CPP_TEST(what_would_copy_a_move_only_component_names_it) {
    entity e = world.spawn(Texture{});
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "game::Texture", weft::checkpoint(world).save());
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "move-only", world.clone(e));
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "game::Texture", world.make_prefab("p", e));
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "game::Texture", (void)world.query<Texture>().track<Texture>());
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "game::Texture", world.query<Texture>().batch_set(Texture{}));
    CHECK(*world.get<Texture>(e)->pixels == 7);
}

CPP_TEST(a_local_move_only_component_lets_the_world_roll_back) {
    world.register_component<Texture>(weft::sparse, weft::transient);
    entity e = world.spawn(Texture{}, Position{});
    weft::checkpoint start(world);
    CHECK(start.save() && start.restore() && world.hash() && world.has<Texture>(e) &&
          !world.has<Texture>(world.clone(e)));
}

CPP_TEST(a_container_of_move_only_things_makes_its_struct_move_only) {
    Castle castle;
    castle.rooms[1].weapons.push_back(std::make_unique<int>(5));
    entity e = world.spawn(std::move(castle), Armoury{});
    CHECK(*world.get<Castle>(e)->rooms.at(1).weapons[0] == 5);
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "move-only", world.clone(e));

    entity tree = world.spawn(Tree{{Tree{}, Tree{}}}, std::list<int>{1}, std::string("bare"));
    CHECK(world.get<Tree>(world.clone(tree))->branches.size() == 2);
}

CPP_TEST(a_type_with_no_default_constructor_needs_a_value) {
    entity e = world.spawn(Numbered(4)), bare = world.spawn(Position{});
    world.set(bare, Numbered(5));
    world.remove<Numbered>(bare);
    CHECK(world.get<Numbered>(world.clone(e))->text == "4");
    CHECK_ERROR(WEFT_ERROR_ARGUMENT, "game::Numbered has no default constructor", world.add<Numbered>(bare));
    assert_error(f, WEFT_ERROR_MEMORY, "weft_add", "Numbered");
    world.register_component<Numbered>(weft::defaults(Numbered(6)));
    world.add<Numbered>(bare);
    CHECK(world.get<Numbered>(bare)->text == "6");
}

CPP_TEST(a_query_that_ends_in_a_hook_is_freed_later) {
    auto churn = [&] {
        entity e = world.spawn(Watcher{world.query<Position>()});
        CHECK(world.get<Watcher>(e)->query.count() == 0);
        world.despawn(e);
    };
    churn(), churn();
    size_t bytes = f->heap.bytes;
    for (int i = 0; i < 50; i++) churn();
    CHECK(f->heap.bytes == bytes);
    world.get<Watcher>(world.spawn(Watcher{world.query<Position>()}))->query.count();
}

CPP_TEST(an_init_hook_corrects_the_defaults_however_they_are_stored) {
    world.register_component<Health>(weft::init_hook([](Health &value) { return value.points = 9, true; }));
    world.register_component<Chat>(weft::init_hook([](Chat &value) { return value.words = long_text, true; }));
    world.register_component<Texture>(weft::init_hook([](Texture &value) { return *value.pixels = 9, true; }));
    entity e = world.spawn();
    world.add<Health, Chat, Texture>(e);
    CHECK(world.get<Health>(e)->points == 9 && world.get<Chat>(e)->words == long_text &&
          *world.get<Texture>(e)->pixels == 9);
}

} // namespace game
