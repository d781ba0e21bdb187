// Registering C++ types, and remembering which of them a world has.
#ifndef WEFT_CPP_REGISTRY_HPP
#define WEFT_CPP_REGISTRY_HPP

#include "identity.hpp"

namespace weft::detail {

// Quick paths skip the table, and take a type on trust if the world has one of its name and size. So a type is trusted
// only once a world has been checked to have it, and only while no other here has that name. A box is never trusted.
WEFT_RARE_ void remember(shared_state &shared, type_facts &facts) noexcept {
    const weft_type *handle = facts.handle();
    const uintptr_t address = reinterpret_cast<uintptr_t>(handle), self = reinterpret_cast<uintptr_t>(&facts);
    uint32_t place = facts.place;
    while (place != facts.place + places_tried - 1 && shared.known[place].load() &&
           shared.known[place].load() != address)
        place++;
    if (shared.own) shared.known[place].store(address);
    facts.known.store(address);

    const auto first = static_cast<uintptr_t>(is_built_in(handle) ? self : facts.first_of_name->load());
    const bool is_alone = !first || first == self;
    facts.first_of_name->store(is_alone ? self : 1);
    if (is_alone && facts.stored != storage::boxed) facts.trusted.follow(handle);
    if (!is_alone && first != 1) reinterpret_cast<type_facts *>(first)->trusted.follow(nullptr);
}

inline const char *why_unsaved(const type_facts &facts, const weft_type_desc &desc) {
    if (!facts.has_lasting_name) return "compilers do not agree on that name; give it one with WEFT_NAME";
    bool is_only_a_target = desc.kind == WEFT_KIND_RELATIONSHIP && desc.type->size == sizeof(entity);
    bool is_described = facts.list_fields || desc.save || desc.opaque || !desc.type->size || is_only_a_target;
    if (is_described || (facts.declared_handle && facts.stored == storage::plain)) return nullptr;
    return "Weft cannot see its members; list them with WEFT_REFLECT, or register it with weft::save_hook and "
           "weft::load_hook, or as weft::transient";
}

// Completes a desc that has the program's options, and registers it.
WEFT_RARE_ bool register_type(link to, type_facts &facts, weft_type_desc desc, bool by_first_use = false) noexcept {
    weft_world *w = to.raw;
    const weft_type *type = desc.type = facts.handle();
    const weft_type_info *old = weft_type_describe(w, type);
    if (!weft_may_set_up(w))
        return report(w, WEFT_ERROR_STATE,
                      "weft_register: %s cannot be registered in a job or a hook; call components<%s>() on the world "
                      "beforehand",
                      type->name, type->name);
    shared_state *shared = state_for_setting_up(to);
    void *holder = nullptr;
    if (!shared || (old && !may_adopt(w, facts, *old)) || !hold_name(w, facts, holder)) return false;

    if (!desc.copy) desc.copy = facts.copy;
    desc.drop = facts.drop;
    desc.overwrite = facts.overwrite;
    desc.move_only = facts.move_only;
    if (!desc.save && !desc.load) desc.save = facts.save, desc.load = facts.load, desc.load_fields = facts.load_fields;
    desc.visit_entities = facts.visit_entities;
    if (!desc.ctx) desc.ctx = static_cast<context *>(shared);
    desc.unsaved_because = why_unsaved(facts, desc);

    const box marker = box_to_register;
    bool makes_defaults = !desc.defaults && facts.make_defaults;
    void *defaults = makes_defaults ? weft_world_resize(w, nullptr, 0, type->size, type->align) : nullptr;
    if (!desc.defaults) desc.defaults = facts.stored == storage::boxed ? &marker : defaults;
    bool done = !makes_defaults || (defaults ? facts.make_defaults(w, defaults) : report_no_memory(w));
    if (done) {
        done = facts.with_fields && !desc.opaque ? facts.with_fields(w, facts, desc)
                                                 : weft_register_raw(w, &desc) == WEFT_OK;
        if (defaults && facts.drop) facts.drop(defaults, desc.ctx);
    }
    if (defaults) weft_world_resize(w, defaults, type->size, 0, type->align);
    if (holder) static_cast<name_holder *>(holder)->by_first_use = by_first_use;
    done ? remember(*shared, facts) : weft_attachment_release(holder);
    return done;
}

inline weft_type_desc desc_for(role first_use) {
    weft_type_desc desc;
    desc.kind = first_use == role::relationship ? WEFT_KIND_RELATIONSHIP
                : first_use == role::resource   ? WEFT_KIND_RESOURCE
                                                : WEFT_KIND_COMPONENT;
    desc.buffer = first_use == role::buffer;
    return desc;
}

// Weft's own events are the library's to register, and a job can send one of plain bytes without that.
WEFT_RARE_ bool meet_type(link to, type_facts &facts, role first_use) noexcept {
    const weft_type_info *info = weft_type_describe(to.raw, facts.handle());
    weft_type_desc desc = desc_for(first_use);
    void *holder = nullptr;
    if (!info && first_use == role::event && (is_built_in(facts.handle()) || (!facts.copy && !weft_may_set_up(to.raw))))
        return true;
    if (!info) return register_type(to, facts, desc, true);
    if (!may_adopt(to.raw, facts, *info) || !hold_name(to.raw, facts, holder)) return false;
    remember(*to.shared, facts);
    return true;
}

// Null after an error.
WEFT_APART_ const weft_type *know_type(link to, type_facts &facts, role first_use) {
    const weft_type *handle = facts.handle();
    // A library that is loaded again may get its old addresses, which the table still has, but its facts are new.
    for (uint32_t i = 0; i != places_tried && facts.known.load(); i++)
        if (to.shared->known[facts.place + i].load() == reinterpret_cast<uintptr_t>(handle)) return handle;
    return guard(to.raw).pass(meet_type(to, facts, first_use)) ? handle : nullptr;
}

// The handle of a type that the world now has. Null after an error.
template <class Listed> WEFT_ALWAYS_ const weft_type *use(link to, role first_use = listed<Listed>::first_use) {
    return know_type(to, facts_for<Listed>(), first_use);
}

} // namespace weft::detail

#endif
