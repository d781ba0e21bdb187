// The types and events that every world has, as builtin.h describes them. Each is the same component as its C struct.
#ifndef WEFT_CPP_BUILTIN_HPP
#define WEFT_CPP_BUILTIN_HPP

#include "names.hpp"
#include "reflect.hpp"

// So that they can be members of reflected structs.
WEFT_REFLECT(weft_transform, x, y, z, layer, rotation, scale_x, scale_y);
WEFT_REFLECT(weft_random, state);

namespace weft {

/// A set or spawn copies the text of these two.
struct name {
    const char *text = nullptr;
};
struct key {
    const char *text = nullptr;
};

struct ttl {
    double remaining = 0;
};

/// Unlike the C struct, this starts with a scale of 1.
struct transform {
    float x = 0, y = 0, z = 0;
    int32_t layer = 0;
    float rotation = 0, scale_x = 1, scale_y = 1;
};
struct relative_transform {
    float x = 0, y = 0, z = 0;
    float rotation = 0, scale_x = 1, scale_y = 1;
};

struct child_of {
    entity target;
};

struct disabled {};
struct paused {};
struct placeholder {};

struct on_spawn {
    weft::entity entity;
};
struct on_despawn {
    weft::entity entity;
};
using on_archetype_created = weft_on_archetype_created;
using on_state_enter = weft_on_state_enter;
using on_state_exit = weft_on_state_exit;
using on_state_blur = weft_on_state_blur;
using on_state_focus = weft_on_state_focus;
struct on_before_save {};
struct on_after_load {};
struct on_after_restore {};

WEFT_REFLECT(transform, x, y, z, layer, rotation, scale_x, scale_y);
WEFT_REFLECT(relative_transform, x, y, z, rotation, scale_x, scale_y);

WEFT_NAME(name, "weft_name");
WEFT_NAME(key, "weft_key");
WEFT_NAME(ttl, "weft_ttl");
WEFT_NAME(transform, "weft_transform");
WEFT_NAME(relative_transform, "weft_relative_transform");
WEFT_NAME(child_of, "weft_child_of");
WEFT_NAME(disabled, "weft_disabled");
WEFT_NAME(paused, "weft_paused");
WEFT_NAME(placeholder, "weft_placeholder");
WEFT_NAME(on_spawn, "weft_on_spawn");
WEFT_NAME(on_despawn, "weft_on_despawn");
WEFT_NAME(on_before_save, "weft_on_before_save");
WEFT_NAME(on_after_load, "weft_on_after_load");
WEFT_NAME(on_after_restore, "weft_on_after_restore");

} // namespace weft

#endif
