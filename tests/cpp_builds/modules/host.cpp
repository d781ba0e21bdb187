// One world, and the same types, in two files and a shared library.
#include "module.hpp"

using namespace game;

namespace {

// The modules' Secret is just like this one, their Cipher has another member, and their Letter another size.
struct Secret {
    float weight;
};
struct Cipher {
    int32_t key;
};
WEFT_REFLECT(Cipher, key);
struct Letter {
    std::string greeting, text;
};

const char long_name[] = "a name that is too long to lie within its std::string";

void types_are_the_same_whoever_uses_them_first(const module_calls &first, const module_calls &second) {
    weft::world w;
    const weft::entity a = first.spawn(w, long_name), b = second.spawn(w, "short");
    EXPECT(w.add<Chosen>(a) && w.add<Chosen>(b));
    weft::checkpoint start(w);
    start.save();
    const uint64_t hash = w.hash();

    first.advance(w.raw());
    second.advance(w.raw());
    EXPECT(w.get<Position>(a)->x == 5 && w.get<Position>(b)->x == 5 && weft_get(w.raw(), a.id(), Speed)->value == 2);
    EXPECT(w.get<Profile>(a)->name == std::string(long_name) + "++" && w.get<Profile>(b)->name == "short++");
    EXPECT((w.query<Position, Speed, Profile, Frozen>().count() == 2 && w.stats().components == 6));
    start.restore();

    weft::world twin;
    twin.components<Position, Speed, Profile, Frozen, Chosen>();
    twin.load(w.save());
    second.advance(twin.raw());
    EXPECT(w.hash() == hash && twin.get<Profile>(b)->name == "short+");
}

void exception_comes_out_of_the_hosts_step(const module_calls &module) {
    weft_world_desc desc;
    desc.workers = 2;
    weft::world w(desc);
    module.spawn(w, long_name);
    module.add_system_that_throws(w);
    std::string caught;
    try {
        w.step();
    } catch (const Mutiny &mutiny) {
        caught = mutiny.what();
    }
    EXPECT(caught == long_name && w.remove_system("rebel") && w.step() && w.check_invariants());
}

template <class Own> void other_type_of_this_name_is_refused(void (*spawn_other)(weft::world &), const char *name) {
    weft::world w;
    w.spawn(Own{});
    std::string said;
    try {
        spawn_other(w);
    } catch (const weft::error &error) {
        said = error.what();
    }
    EXPECT(said.find(std::string("two different types are called ") + name) != std::string::npos);
    EXPECT(w.stats().entities == 1 && w.check_invariants());
}

} // namespace

int main() {
    types_are_the_same_whoever_uses_them_first(other_file(), library());
    types_are_the_same_whoever_uses_them_first(library(), other_file());
    for (const module_calls &module : {other_file(), library()}) {
        exception_comes_out_of_the_hosts_step(module);
        other_type_of_this_name_is_refused<Cipher>(module.spawn_cipher, "Cipher");
        other_type_of_this_name_is_refused<Letter>(module.spawn_letter, "Letter");
    }
    // From another library this would pass for the same type, as it must when a library is reloaded.
    other_type_of_this_name_is_refused<Secret>(other_file().spawn_secret, "Secret");
}
