// What the C++ host and its reloadable plugin share.
#ifndef RELOAD_PLUGIN_HPP
#define RELOAD_PLUGIN_HPP

#include <weft/weft.hpp>

#include <string>

struct Progress {
    int32_t steps = 0, greetings = 0;
};
WEFT_REFLECT(Progress, steps, greetings);

struct Greeting {};

struct plugin_calls {
    // Registers the plugin's type, systems and observer, in place of an earlier version's.
    void (*attach)(weft::world &w);
    // Removes the lambda that has a destructor, which could not run once the plugin has gone.
    void (*detach)(weft::world &w);
    weft::entity (*spawn)(weft::world &w);
    std::string (*read_diary)(weft::world &w, weft::entity e);
};

#endif
