// Code reload in C++: a plugin that uses <weft/weft.hpp> can really be unloaded, and its world goes on.
#include "plugin.hpp"

#include "../portable/expect.h"

#include <dlfcn.h>

namespace {

class host {
  public:
    host() {
        open(PLUGIN_1);
        hero = calls->spawn(world);
    }
    host(const host &) = delete;
    ~host() {
        world = weft::world();
        dlclose(library_);
    }

    // With `elsewhere`, the next is mapped before this one goes, so that it cannot hide a pointer into this one.
    // Without, it is likely to get the same addresses, and so do its handles.
    void reload(const char *next, bool elsewhere) {
        void *pinned = elsewhere ? dlopen(next, RTLD_NOW | RTLD_LOCAL) : nullptr;
        calls->detach(world);
        EXPECT(dlclose(library_) == 0 && !dlopen(path_, RTLD_NOW | RTLD_NOLOAD));
        open(next);
        EXPECT(!pinned || dlclose(pinned) == 0);
    }

    weft::world world;
    weft::entity hero;
    const plugin_calls *calls = nullptr;

  private:
    void open(const char *path) {
        EXPECT((library_ = dlopen(path_ = path, RTLD_NOW | RTLD_LOCAL)) != nullptr);
        EXPECT((calls = static_cast<const plugin_calls *>(dlsym(library_, "plugin"))) != nullptr);
        calls->attach(world);
    }

    void *library_ = nullptr;
    const char *path_ = nullptr;
};

void newest_code_runs_on_the_old_values() {
    for (bool elsewhere : {true, false}) {
        host h;
        for (const char *next : {PLUGIN_2, PLUGIN_1, PLUGIN_2}) {
            h.world.step();
            h.world.send<Greeting>();
            const uint64_t hash = h.world.hash();
            h.reload(next, elsewhere);
            EXPECT(h.world.hash() == hash);
        }
        const Progress &progress = *h.world.get<Progress>(h.hero);
        EXPECT(progress.steps == 1 + 2 + 1 && progress.greetings == 1 + 2 + 1);
        EXPECT(h.calls->read_diary(h.world, h.world.clone(h.hero)) == "121" && h.world.check_invariants());
    }
}

void checkpoint_and_save_from_before_the_reload_bring_back_boxed_values() {
    host h;
    h.world.step();
    weft::checkpoint before(h.world);
    before.save();
    const auto saved = h.world.save();
    h.reload(PLUGIN_2, true);
    h.world.despawn(h.hero);
    before.restore();
    h.world.step();
    EXPECT(h.calls->read_diary(h.world, h.hero) == "12");
    h.world.load(saved);
    EXPECT(h.calls->read_diary(h.world, h.hero) == "1");
}

} // namespace

int main() {
    RUN(newest_code_runs_on_the_old_values);
    RUN(checkpoint_and_save_from_before_the_reload_bring_back_boxed_values);
}
