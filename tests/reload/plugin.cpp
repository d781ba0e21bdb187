// The reloadable C++ plugin. It exports all that it can, and each effect of its code tells its VERSION.
#include "plugin.hpp"

// The host never sees this type, so its hooks can only be a plugin's.
struct Diary {
    std::string entries = "Too long to lie within its string: ";
};
WEFT_REFLECT(Diary, entries);

static void attach(weft::world &w) {
    w.register_component<Diary>();
    w.system("advance").phase(WEFT_PHASE_FIXED_UPDATE).replace().parallel().each([](Progress &progress) {
        progress.steps += VERSION;
    });
    w.system("write").phase(WEFT_PHASE_FIXED_UPDATE).each([entry = std::string(1, '0' + VERSION)](Diary &diary) {
        diary.entries += entry;
    });
    w.observe<Greeting>([](weft::row row) { row.world.each([](Progress &all) { all.greetings += VERSION; }); },
                        weft::named("greet"), weft::replace);
}

extern "C" const plugin_calls plugin = {
    attach,
    [](weft::world &w) { w.remove_system("write"); },
    [](weft::world &w) { return w.spawn(Progress{}, Diary{}); },
    [](weft::world &w, weft::entity e) { return w.get<Diary>(e)->entries.substr(Diary().entries.size()); },
};
