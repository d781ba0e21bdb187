// Saves and prefabs as JSON, for C++. These calls need the library `weft::json`, and follow those of json.h.
#ifndef WEFT_JSON_HPP
#define WEFT_JSON_HPP

#include "json.h"
#include "weft.hpp"

namespace weft::json {

/// These take the options of world::save and world::load.
template <class... Options> owned_list<char> save(world &from, Options... options) {
    return detail::saved_by<char>(from.raw(), weft_json_save_memory, options...);
}
template <class... Options> bool save_file(world &from, text path, Options... options) {
    auto call = [&](const weft_save_desc *desc) { return weft_json_save_file(from.raw(), path.c_str(), desc); };
    return detail::save_with(from.raw(), call, options...);
}
template <class... Options> bool load(world &into, bytes json, Options... options) {
    auto call = [&](const weft_load_desc *desc) {
        return weft_json_load_memory(into.raw(), json.data(), json.size(), desc);
    };
    return detail::load_with(into.raw(), call, options...);
}
template <class... Options> bool load_file(world &into, text path, Options... options) {
    auto call = [&](const weft_load_desc *desc) { return weft_json_load_file(into.raw(), path.c_str(), desc); };
    return detail::load_with(into.raw(), call, options...);
}

/// The world must know the types that the text names: see world::components.
inline prefab make_prefab(world &in, text name, bytes json) {
    return {in, in.call(weft_json_prefab_memory, name.c_str(), json.data(), json.size())};
}
inline prefab make_prefab_from_file(world &in, text name, text path) {
    return {in, in.call(weft_json_prefab_file, name.c_str(), path.c_str())};
}

} // namespace weft::json

#endif
