// Reflection: fields, hashes, saves, and structs that change.
#include "game.hpp"

#include <deque>
#include <map>
#include <weft/json.hpp>

namespace in_c {
enum Mood { calm, angry };
WEFT_STRUCT(Slot, {
    weft_entity item;
    int16_t count;
});
WEFT_STRUCT(Bag, {
    bool open;
    Slot slot[40];
    Slot lid;
    float grid[2][3];
    int32_t mood;
    uint8_t size;
    const char *label;
    void *cache;
    char code[4];
});
} // namespace in_c

namespace in_cpp {
enum class Size : uint8_t { little, large };
struct Slot {
    weft::entity item;
    int16_t count;
};
struct Lock {
    bool open;
};
struct Bag {
    bool open;
    std::array<Slot, 40> slot;
    Slot lid;
    std::array<float, 3> grid[2];
    in_c::Mood mood;
    Size size;
    const char *label;
    void *cache;
    char code[4];
};
WEFT_REFLECT(Slot, count, item);
WEFT_REFLECT(Bag, code, open, slot, lid, grid, mood, size, label, cache);
WEFT_NAME(Bag, "Bag");
} // namespace in_cpp

namespace then {
struct Gem {
    int16_t carats = 0;
    std::string cut = {};
};
struct Hoard {
    std::string owner = {};
    std::vector<Gem> gems = {};
    std::vector<std::vector<bool>> map = {};
    int hp = 0;
    int rooms[3] = {};
    double weight = 0;
};
struct Spot {
    float u = 0;
};
struct Home {
    Spot pos[2];
};
WEFT_REFLECT(Gem, carats, cut);
WEFT_REFLECT(Hoard, owner, gems, map, hp, rooms, weight);
WEFT_REFLECT(Spot, u);
WEFT_REFLECT(Home, pos);
} // namespace then

namespace now {
struct Gem {
    float carats = 0;
    bool cursed = true;
};
struct Hoard {
    uint8_t weight = 0;
    std::array<int64_t, 2> rooms = {};
    double points = 0;
    std::deque<Gem> gems = {Gem{}};
    std::string motto = "mine";
    std::string owner = {};
};
struct Spot {
    double x = 0;
};
struct Home {
    Spot at[2];
};
WEFT_REFLECT(Gem, carats, cursed);
WEFT_REFLECT(Hoard, weight, rooms, points, gems, motto, owner);
WEFT_FORMERLY(Hoard, points, "health, hp");
WEFT_REFLECT(Spot, x);
WEFT_FORMERLY(Spot, x, "u");
WEFT_REFLECT(Home, at);
WEFT_FORMERLY(Home, at, "place, pos");
} // namespace now

namespace game {

struct Base {
    int id = 0;
};
struct Derived : Frozen, Base {
    char extra = 0;
};
WEFT_REFLECT(Derived, id, extra);

class Secret {
  public:
    Secret() = default;
    explicit Secret(std::string words) : words_(std::move(words)) {}
    const std::string &words() const { return words_; }

  private:
    std::string words_;
    int *cache_ = nullptr;
    friend WEFT_REFLECT(Secret, words_, cache_);
};

struct Node {
    std::vector<Node> children = {};
};
WEFT_REFLECT(Node, children);

struct Ledger {
    std::map<char, char> entries;
};

TEST(plain_types_have_the_hash_and_save_that_c_gives_them) {
    weft::world cpp, c;
    in_cpp::Bag bag{};
    bag.slot[39] = {entity(1), -3};
    bag.grid[1][2] = 0.5f;
    bag.mood = in_c::angry;
    bag.size = in_cpp::Size::large;
    bag.label = "sack";
    bag.cache = &bag;
    entity e = cpp.spawn(bag);
    for (const weft_type *type : {WEFT_TYPE(in_c::Slot), WEFT_TYPE(in_c::Bag)}) {
        weft_type_desc desc{type};
        assert_ok(weft_register_raw(c.raw(), &desc));
    }
    c.load(cpp.save());
    const in_c::Bag *loaded = weft_get(c.raw(), e.id(), in_c::Bag);
    CHECK(loaded->slot[39].count == -3 && loaded->grid[1][2] == 0.5f && loaded->mood == 1 && !loaded->cache);
    CHECK(c.hash() == cpp.hash() && c.save() == cpp.save());
    cpp.load(c.save());
    assert_string_equal(cpp.get<in_cpp::Bag>(e)->label, "sack");
    entity copy = cpp.clone(e);
    CHECK(cpp.get<in_cpp::Bag>(copy)->slot[39].item == copy);
}

CPP_TEST(boxed_types_hash_roll_back_and_save) {
    entity e = world.spawn(Profile{std::string("a\0b", 3), {1, -2}}, Derived{{}, {4}, 'x'},
                           Secret(std::string(1000, 's')), Node{{Node{{Node{}}}}});
    const uint64_t hash = world.hash();
    weft::checkpoint start(world);
    start.save();
    world.get_mut<Profile>(e)->medals[1] = 2;
    CHECK(world.hash() != hash && start.rollback() && world.hash() == hash);

    for (bool as_json : {false, true}) {
        weft::world twin;
        twin.components<Profile, Derived, Secret, Node>();
        as_json ? weft::json::load(twin, weft::json::save(world)) : twin.load(std::vector<unsigned char>(world.save()));
        CHECK(twin.hash() == hash && twin.get<Profile>(e)->name.size() == 3 && twin.get<Derived>(e)->id == 4);
        CHECK(twin.get<Secret>(e)->words().size() == 1000 && twin.get<Node>(e)->children.at(0).children.size() == 1);
    }
}

static weft::owned_list<unsigned char> save_of(const then::Hoard &hoard) {
    weft::world old;
    old.spawn(hoard, then::Home{{{1}, {2}}});
    return old.save();
}

static void register_new_types(weft::world &world) {
    world.register_component<now::Hoard>(weft::formerly("then::Hoard"));
    world.register_component<now::Home>(weft::formerly("then::Home"));
}

CPP_TEST(members_load_by_name_after_their_structs_change) {
    register_new_types(world);
    world.load(save_of({"Smaug", {{3, "rose"}, {-4, ""}}, {{true, false}}, 70, {1, 2, 0}, 200}));
    const now::Hoard &hoard = *world.get<now::Hoard>(entity(1));
    CHECK(hoard.owner == "Smaug" && hoard.motto == "mine" && hoard.points == 70 && hoard.weight == 200 &&
          hoard.rooms[1] == 2);
    CHECK(hoard.gems.size() == 2 && hoard.gems[1].carats == -4 && hoard.gems[1].cursed);
    CHECK(world.get<now::Home>(entity(1))->at[1].x == 2);
}

CPP_TEST(a_member_that_does_not_fit_is_named_and_nothing_loads) {
    register_new_types(world);
    CHECK_ERROR(WEFT_ERROR_FORMAT, "now::Hoard, weight was saved with a value",
                world.load(save_of({"", {}, {}, 0, {}, 256})));
    CHECK_ERROR(WEFT_ERROR_FORMAT, "rooms was saved with more", world.load(save_of({"", {}, {}, 0, {1, 2, 3}, 0})));
    CHECK(std::exchange(f->log.count, 0u) == 2 && world.stats().entities == 0);
}

struct Scroll {
    const char *title;
    char seal[4];
    int16_t marks[2][2];
    then::Spot pos[2];
    entity reader;
    int lost;
};
struct Book {
    std::string title = "untitled", seal = {}, author = "anonymous";
    double marks[2][2] = {};
    now::Spot at[2] = {};
    entity reader = {};
    std::vector<entity> borrowers = {};
};
struct Atlas {
    std::vector<int> marks;
};
WEFT_REFLECT(Scroll, title, seal, marks, pos, reader, lost);
WEFT_REFLECT(Book, title, seal, author, marks, at, reader, borrowers);
WEFT_FORMERLY(Book, at, "pos");
WEFT_REFLECT(Atlas, marks);

CPP_TEST(a_plain_type_that_gains_a_string_loads_its_old_saves) {
    weft::world old, other;
    entity e = old.spawn(Scroll{"Maps", {'w', 'a', 'x', '!'}, {{1, 2}, {3, -4}}, {{5}, {6}}, entity(1), 7});
    world.register_component<Book>(weft::formerly("game::Scroll"));
    world.load(old.save());
    const Book &book = *world.get<Book>(e);
    CHECK(book.title == "Maps" && book.seal == "wax!" && book.author == "anonymous");
    CHECK(book.marks[1][1] == -4 && book.at[1].x == 6 && book.reader == e);
    other.register_component<Atlas>(weft::formerly("game::Scroll"));
    CHECK_ERROR(WEFT_ERROR_FORMAT, "game::Atlas, marks was saved as an array", other.load(old.save()));
}

CPP_TEST(entities_in_a_boxed_value_follow_its_copies) {
    entity root = world.spawn(), child = world.spawn(weft::child_of{root}, weft::name{"child"});
    Book book;
    book.reader = root;
    book.borrowers = {child};
    world.set(root, book);
    auto is_whole = [&](entity copy) {
        const Book &own = *world.get<Book>(copy);
        return own.reader == copy && world.get<weft::child_of>(own.borrowers.at(0))->target == copy;
    };
    auto saved = world.save();
    CHECK(is_whole(world.clone(root, true)) && is_whole(world.spawn_prefab(world.make_prefab("base", root))));
    CHECK(is_whole(
        world.spawn_prefab(weft::json::make_prefab(world, "variant", R"({"entities": [{"prefab": "base"}]})"))));
    CHECK(is_whole(world.spawn_prefab(world.find_prefab("base"))));
    world.load(saved, weft::instantiate,
               weft::on_entity([&](entity was, entity is) { root = was == book.reader ? is : root; }));
    CHECK(root != book.reader && is_whole(root));

    entity host = world.spawn(Position{});
    world.query<Position>().each_parallel([&](weft::row row, Position &) {
        book.reader = row.world.spawn();
        row.world.set(host, book);
    });
    CHECK(world.is_alive(world.get<Book>(host)->reader));
}

// Stands in for a boxed type, to save any bytes under its name or to read those that it saved.
struct Raw {
    std::string bytes;
};
WEFT_NAME(Raw, "then::Hoard");

static weft::world raw_world() {
    weft::world world;
    world.register_component<Raw>(
        weft::save_hook([](const Raw &raw) { return raw.bytes; }),
        weft::load_hook([](Raw &raw, std::string_view bytes) { return raw.bytes = bytes, true; }));
    return world;
}

static std::string bytes_of(const then::Hoard &hoard) {
    weft::world world = raw_world();
    world.load(save_of(hoard), weft::skip_unknown);
    return world.get<Raw>(entity(1))->bytes;
}

TEST(the_bytes_of_members_are_as_specified) {
    using namespace std::string_literals;
    CHECK(bytes_of({"Al", {{-2, "x"}}, {{true}}, 258, {1, 0, 0}, 1}) ==
          "\x21\6\0\0\0"
          "\5\0\0\0owner\x0d\2\0\0\0Al"
          "\4\0\0\0gems\x20\x21\1\0\0\0\2\0\0\0\6\0\0\0carats\4\xfe\xff\3\0\0\0cut\x0d\1\0\0\0x"
          "\3\0\0\0map\x20\x20\1\0\0\0\0\1\0\0\0\1"
          "\2\0\0\0hp\6\2\1\0\0"
          "\5\0\0\0rooms\x20\6\3\0\0\0\1\0\0\0\0\0\0\0\0\0\0\0"
          "\6\0\0\0weight\x0b\0\0\0\0\0\0\xf0\x3f"s);
}

TEST(damaged_members_are_refused_or_read_safely) {
    const std::string whole = bytes_of({"Smaug", {{3, "rose"}}, {{true, false}}, 70, {1, 2, 0}, 200});
    weft::world forger = raw_world(), same, changed;
    same.components<then::Hoard>();
    register_new_types(changed);
    entity e = forger.spawn(Raw{});
    auto loads = [&](const std::string &bytes) {
        forger.set(e, Raw{bytes});
        int count = 0;
        for (weft::world *world : {&same, &changed}) try {
                count += world->load(forger.save());
            } catch (const weft::error &error) {
                CHECK(error.code() == WEFT_ERROR_FORMAT);
            }
        return count;
    };
    CHECK(loads(whole) == 2 && loads(whole + '\0') == 0);
    for (size_t i = 0; i < whole.size(); i++) {
        CHECK(loads(whole.substr(0, i)) == 0);
        for (char other : {'\0', '\x0d', '\x0e', '\x20', '\x21', '\xff'})
            loads(whole.substr(0, i) + other + whole.substr(i + 1));
    }
    std::string deep("\x21\1\0\0\0\1\0\0\0z\x20", 11);
    for (int i = 0; i < 100000; i++) deep.append("\x20\1\0\0\0", 5);
    CHECK(loads(deep) == 0);
}

CPP_TEST(a_value_too_deep_to_load_is_not_saved) {
    auto chain = [](int length) {
        Node node;
        for (int i = 1; i < length; i++) {
            Node outer;
            outer.children.push_back(std::move(node));
            node = std::move(outer);
        }
        return node;
    };
    entity e = world.spawn(chain(128));
    CHECK(world.load(world.save()));
    world.set(e, chain(129));
    CHECK_ERROR(WEFT_ERROR_LIMIT, "game::Node", world.save());
    f->log.count = 0;
}

CPP_TEST(own_hooks_save_what_reflection_cannot) {
    world.register_component<Ledger>(weft::save_hook([](const Ledger &ledger) {
                                         std::vector<char> bytes;
                                         for (auto [key, value] : ledger.entries)
                                             bytes.insert(bytes.end(), {key, value});
                                         return bytes;
                                     }),
                                     weft::load_hook([](Ledger &ledger, weft::bytes bytes) {
                                         for (size_t i = 0; i + 1 < bytes.size(); i += 2)
                                             ledger.entries[bytes.data()[i]] = bytes.data()[i + 1];
                                         return bytes.size() % 2 == 0;
                                     }));
    entity e = world.spawn(Ledger{{{'a', 'b'}}});
    CHECK(world.load(world.save()) && world.get<Ledger>(e)->entries.at('a') == 'b');
}

CPP_TEST(saves_and_loads_take_options) {
    entity kept = world.spawn(Position{}, Health{1});
    world.spawn(Position{}, Health{2});
    world.spawn(Health{1});
    world.set_resource(Gravity{});
    const std::string path = "cpp_options.weft";
    world.save_file(path, weft::filter(world.query<Position>()),
                    weft::keep([&](entity e) { return world.get<Health>(e)->points == 1; }), weft::blob("a", "one"),
                    weft::blob("b", long_text), weft::without_resources);
    weft::world other;
    other.components<Health>();
    entity level = other.spawn(), placed;
    std::string told;
    other.load_file(path, weft::instantiate, weft::parent(level), weft::skip_unknown,
                    weft::on_dropped([&](const char *type, const char *) { told += type; }),
                    weft::on_entity([&](entity saved, entity loaded) { placed = saved == kept ? loaded : entity(); }),
                    weft::on_blob([&](const char *name, const std::string &content) { told += name + content; }));
    CHECK(told == "game::Positionaoneb" + long_text && other.stats().entities == 2 &&
          other.get<weft::child_of>(placed)->target == level);

    weft::json::save_file(world, path, weft::filter(world.query<Position>().without<Position>()));
    CHECK(weft::json::load_file(world, path) && world.stats().entities == 0 && std::remove(path.c_str()) == 0);
    CHECK_ERROR(WEFT_ERROR_IO, "cpp_options", weft::json::make_prefab_from_file(world, "p", path));
}

} // namespace game
