// Which C++ type has a name in a world, so that two are never taken for one.
#ifndef WEFT_CPP_IDENTITY_HPP
#define WEFT_CPP_IDENTITY_HPP

#include "facts.hpp"

namespace weft::detail {

// The C++ type that has a name in a world. It points at nothing in the module, which may be unloaded.
struct name_holder {
    uintptr_t handle;
    module_id module;
    uint64_t signature;
    bool by_first_use;
};

// The name of the attachment that is a type's name_holder.
struct holder_name {
    char letters[32];
    WEFT_RARE_ explicit holder_name(const weft_type *handle) noexcept {
        uint64_t digest = weft_digest_(handle->name, 0);
        std::snprintf(letters, sizeof letters, "weft.c++ %x %x", static_cast<unsigned>(digest >> 32),
                      static_cast<unsigned>(digest));
    }
};

inline bool is_built_in(const weft_type *handle) { return std::strncmp(handle->name, "weft_", 5) == 0; }

// Within a module each type has one handle. Between modules there is only its signature to go by.
WEFT_RARE_ name_holder holder_for(const type_facts &facts) noexcept {
    return {reinterpret_cast<uintptr_t>(facts.handle()), facts.module(), facts.signature, false};
}
inline bool is_same_type(const name_holder &a, const name_holder &b) {
    bool in_one_module = a.module.address == b.module.address && a.module.loaded == b.module.loaded;
    return in_one_module ? a.handle == b.handle : a.signature == b.signature;
}

// Whether the world's type of this name, which C or another C++ type has registered, is this one.
WEFT_RARE_ bool may_adopt(weft_world *w, const type_facts &facts, const weft_type_info &info) noexcept {
    const weft_type *handle = facts.handle();
    auto *holder = static_cast<name_holder *>(weft_attachment_find(w, holder_name(handle).letters));
    if (info.type->size != handle->size ||
        (holder ? !is_same_type(*holder, holder_for(facts)) : facts.stored == storage::boxed) ||
        (!holder && facts.differs && facts.differs(w, facts, info)))
        return report(w, WEFT_ERROR_CONFLICT,
                      "weft_register: two different types are called %s in this world; rename one, or give it another "
                      "name with WEFT_NAME or WEFT_DECLARE_AS",
                      handle->name);
    return facts.stored != storage::relocatable || info.has_copy_hook ||
           report(w, WEFT_ERROR_CONFLICT,
                  "weft_register: %s is not trivially copyable, and C registered it without a copy hook; "
                  "give it one, or leave registering it to weft::world",
                  handle->name);
}

// Takes a name for a type. `made` gets the attachment, if it is new. Weft's own types have one struct in each language,
// and a job leaves the name open, since another might be taking it.
WEFT_RARE_ bool hold_name(weft_world *w, const type_facts &facts, void *&made) noexcept {
    const holder_name name(facts.handle());
    if (is_built_in(facts.handle()) || !weft_may_set_up(w) || weft_attachment_find(w, name.letters)) return true;
    made = attach<name_holder>(w, nullptr, name.letters);
    if (made) *static_cast<name_holder *>(made) = holder_for(facts);
    return made != nullptr;
}

} // namespace weft::detail

#endif
