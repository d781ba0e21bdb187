// What a program's other file, and its shared library, each do to the program's world. Both are made from module.cpp.
#ifndef CPP_BUILDS_MODULE_HPP
#define CPP_BUILDS_MODULE_HPP

#include "../types.hpp"

#include <stdexcept>

#define EXPORTED __attribute__((visibility("default")))

struct EXPORTED Mutiny : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct module_calls {
    // Has a Position, a Speed, a Profile with this name, and Frozen.
    weft::entity (*spawn)(weft::world &w, const char *name);
    // Adds its Speed to the Position of each that is Frozen and Chosen, and a + to its name.
    void (*advance)(weft_world *raw);
    void (*add_system_that_throws)(weft::world &w);
    // Each spawns a value of a type in the file's unnamed namespace. The host has its own types of these names.
    void (*spawn_secret)(weft::world &w), (*spawn_cipher)(weft::world &w), (*spawn_letter)(weft::world &w);
};

EXPORTED module_calls other_file();
EXPORTED module_calls library();

#endif
