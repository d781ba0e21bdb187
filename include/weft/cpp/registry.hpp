// Registering C++ types, and knowing at the cost of one comparison that a world has one.
#ifndef WEFT_CPP_REGISTRY_HPP
#define WEFT_CPP_REGISTRY_HPP

#include "fields.hpp"
#include "hooks.hpp"

namespace weft {

template <class T> class buffer;

/// In a list of types, says that `T` is a resource. As a term, it gives the lambda a reference to the resource.
template <class T> struct resource;

namespace detail {

// What a type becomes, if this is its first use.
enum class role { component, relationship, resource, buffer, event };

// Tells one loading of a program or library from any other, even at the same address.
struct module_id {
    const void *address;
    std::clock_t loaded;
};
WEFT_HIDDEN_ inline module_id this_module() {
    static const std::clock_t loaded = std::clock();
    return {&loaded, loaded};
}

// All that registration needs of a type, so that its code is shared by them all.
struct type_facts {
    const weft_type *(*handle)();
    module_id (*module)();
    const char *signature;
    uint32_t place;
    storage stored;
    bool is_declared, has_lasting_name, move_only;
    void (*list_fields)(field_list &);
    bool (*make_defaults)(weft_world *w, void *cell);
    decltype(weft_type_desc::copy) copy;
    decltype(weft_type_desc::drop) drop;
    decltype(weft_type_desc::save) save;
    decltype(weft_type_desc::load) load;
};

template <class T> constexpr type_facts gather_facts() {
    type_facts facts{};
    facts.handle = [] { return handle_of<T>(); };
    facts.module = this_module;
    facts.signature = weft_signature_<T>();
    facts.place =
        static_cast<uint32_t>(weft_digest_(weft_signature_<T>(), 0) * 0x9E3779B97F4A7C15u >> 32) % type_places;
    facts.stored = storage_of<T>();
    facts.is_declared = is_declared<T>;
    facts.has_lasting_name = has_lasting_name<T>();
    if constexpr (is_plain<T>) {
        if constexpr (is_reflected<T> || (is_described<T>() && !is_declared<T>)) facts.list_fields = list_fields<T>;
        if constexpr (std::is_default_constructible_v<T> && !std::is_trivially_default_constructible_v<T>)
            facts.make_defaults = fill_with_defaults<T>;
    } else if constexpr (!is_tag<T>) {
        facts.move_only = !is_copyable<T>();
        facts.copy = copy_hook<T>;
        facts.drop = drop_hook<T>;
        if constexpr (!is_boxed<T>) facts.make_defaults = fill_with_defaults<T>;
        if constexpr (is_described<T>()) facts.save = save_members<T>, facts.load = load_members<T>;
    }
    return facts;
}

template <class T> struct WEFT_HIDDEN_ facts_of { static constexpr type_facts value = gather_facts<T>(); };

// A type that a world has been checked to have. It points at nothing in the module, which may be unloaded.
struct known_type {
    const known_type *next;
    const weft_type *handle, *registered;
    module_id module;
    uint64_t signature;
};

inline bool is_built_in(const weft_type *handle) { return std::strncmp(handle->name, "weft_", 5) == 0; }

// Within a module each type has one handle. Between modules there is only its spelling to go by.
inline bool is_same_type(const known_type &known, const type_facts &facts) {
    module_id here = facts.module();
    if (known.module.address == here.address && known.module.loaded == here.loaded)
        return known.handle == facts.handle();
    return known.signature == weft_digest_(facts.signature, 0);
}

inline const known_type *find_known(const shared_state &shared, const weft_type *registered) {
    for (const auto &chain : shared.known)
        for (const known_type *known = chain.load(std::memory_order_acquire); known; known = known->next)
            if (known->registered == registered) return known;
    return nullptr;
}

inline bool have_same_fields(const field_list &ours, const weft_type_info &theirs) {
    auto is_real = [](weft_scalar scalar) { return scalar == WEFT_SCALAR_FLOAT || scalar == WEFT_SCALAR_DOUBLE; };
    bool same = ours.count == theirs.field_count;
    for (size_t i = 0; same && i < ours.count; i++) {
        const weft_field_info &a = ours.items[i];
        const weft_field_info *b = theirs.fields, *end = b + theirs.field_count;
        while (b != end && b->offset != a.offset) b++;
        same = b != end && std::strcmp(a.name, b->name) == 0 && a.size == b->size &&
               is_real(a.scalar) == is_real(b->scalar);
    }
    return same;
}

// Whether the world's type of this name, which C or another C++ type may have registered, is this one.
WEFT_RARE_ bool may_adopt(link to, const type_facts &facts, const weft_type_info &info) {
    const weft_type *handle = facts.handle();
    const known_type *known = is_built_in(handle) ? nullptr : find_known(*to.shared, info.type);
    bool same =
        info.type->size == handle->size && (known ? is_same_type(*known, facts) : facts.stored != storage::boxed);
    if (same && !known && facts.list_fields && !facts.is_declared && info.field_count && !is_built_in(handle)) {
        field_list ours(to.raw, handle);
        if (!ours.failed) facts.list_fields(ours);
        if (ours.failed)
            return report(to.raw, WEFT_ERROR_MEMORY, "weft_register: out of memory; free some and try again");
        same = have_same_fields(ours, info);
    }
    if (!same)
        return report(to.raw, WEFT_ERROR_CONFLICT,
                      "weft_register: two different types are called %s in this world; rename one, or give it another "
                      "name with WEFT_NAME or WEFT_DECLARE_AS",
                      handle->name);
    return facts.stored != storage::relocatable || info.has_copy_hook ||
           report(to.raw, WEFT_ERROR_CONFLICT,
                  "weft_register: %s is not trivially copyable, and C registered it without a copy hook; "
                  "give it one, or leave registering it to weft::world",
                  handle->name);
}

// `room` is an attachment, or null after an error.
WEFT_RARE_ bool remember(link to, const type_facts &facts, held room) {
    auto *known = static_cast<known_type *>(room.get());
    if (!known) return false;
    room.leave();
    std::atomic<const known_type *> &chain = to.shared->known[facts.place];
    *known = {chain.load(), facts.handle(), weft_type_find(to.raw, facts.handle()->name), facts.module(),
              weft_digest_(facts.signature, 0)};
    while (!chain.compare_exchange_weak(known->next, known)) continue;
    if (!known->next) to.shared->first_known[facts.place].store(known->handle, std::memory_order_relaxed);
    return true;
}

inline bool is_known(link to, const type_facts &facts) {
    const known_type *known = to.shared->known[facts.place].load(std::memory_order_acquire);
    while (known && known->handle != facts.handle()) known = known->next;
    return known != nullptr;
}

inline const char *why_unsaved(const type_facts &facts, const weft_type_desc &desc) {
    if (!facts.has_lasting_name) return "compilers do not agree on that name; give it one with WEFT_NAME";
    bool is_only_a_target = desc.kind == WEFT_KIND_RELATIONSHIP && desc.type->size == sizeof(entity);
    bool is_described = facts.list_fields || desc.save || desc.opaque || !desc.type->size || is_only_a_target;
    if (is_described || (facts.is_declared && facts.stored == storage::plain)) return nullptr;
    return "Weft cannot see its members; list them with WEFT_REFLECT, or register it with weft::save and weft::load, "
           "or as "
           "weft::transient";
}

// Completes a desc that has the program's options, and registers it.
WEFT_RARE_ bool register_type(link to, const type_facts &facts, weft_type_desc &desc) {
    const weft_type_info *old = weft_type_describe(to.raw, desc.type = facts.handle());
    if (!weft_may_set_up(to.raw))
        return to.raw &&
               report(to.raw, WEFT_ERROR_STATE,
                      "weft_register: %s cannot be registered in a job or a hook; call components<%s>() on the world "
                      "beforehand",
                      desc.type->name, desc.type->name);
    if ((to.shared = state_for_setting_up(to)) == nullptr || (old && !may_adopt(to, facts, *old))) return false;

    // Its record is made first, so that a failure cannot leave a type that C++ would take for C's.
    bool is_new = !is_known(to, facts);
    held record(is_new ? attach<known_type>(to.raw, nullptr) : nullptr);
    if (is_new && !record.get()) return false;

    field_list fields(to.raw, desc.type);
    if (facts.list_fields && !desc.opaque && !fields.failed) facts.list_fields(fields);
    if (fields.failed)
        return report(to.raw, WEFT_ERROR_MEMORY, "weft_register: out of memory; free some and try again");
    desc.exact_fields = fields.items;
    desc.exact_field_count = fields.count;
    desc.copy = facts.copy;
    desc.drop = facts.drop;
    desc.move_only = facts.move_only;
    if (!desc.save && !desc.load) desc.save = facts.save, desc.load = facts.load;
    if (!desc.ctx) desc.ctx = static_cast<context *>(to.shared);
    desc.unsaved_because = why_unsaved(facts, desc);

    bool makes_defaults = !desc.defaults && facts.make_defaults;
    if (makes_defaults && !facts.make_defaults(to.raw, fields.sample)) return false;
    if (makes_defaults) desc.defaults = fields.sample;
    if (!desc.defaults && facts.stored == storage::boxed)
        desc.defaults = &(*reinterpret_cast<box *>(fields.sample) = box_to_register);
    bool registered = weft_register_raw(to.raw, &desc) == WEFT_OK;
    if (makes_defaults && facts.drop) facts.drop(fields.sample, desc.ctx);
    return registered && (!is_new || remember(to, facts, std::move(record)));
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
WEFT_RARE_ bool meet_type(link to, const type_facts &facts, role first_use) {
    guard checking(to.raw);
    if (!to.shared->own) to = link_to(to.raw);
    if (is_known(to, facts)) return true;
    const weft_type_info *info = weft_type_describe(to.raw, facts.handle());
    if (info)
        return checking.pass(may_adopt(to, facts, *info) &&
                             (!to.shared->own || remember(to, facts, held(attach<known_type>(to.raw, nullptr)))));
    if (first_use == role::event && (is_built_in(facts.handle()) || (!facts.copy && !weft_may_set_up(to.raw))))
        return true;
    weft_type_desc desc = desc_for(first_use);
    return checking.pass(register_type(to, facts, desc));
}

WEFT_APART_ bool know_type(weft_world *w, shared_state *shared, const type_facts &facts, role first_use) {
    return is_known({w, shared}, facts) || meet_type({w, shared}, facts, first_use);
}

// What a list of types may have: a type, which may be const or a pointer, or a buffer or resource of one.
template <class Listed> struct listed {
    using type = std::remove_cv_t<Listed>;
    static constexpr role first_use = role::component;
    static constexpr bool is_const = std::is_const_v<Listed>, is_optional = false;
};
template <class Listed> struct listed<Listed *> : listed<Listed> { static constexpr bool is_optional = true; };
template <class T> struct listed<buffer<T>> : listed<T> { static constexpr role first_use = role::buffer; };
template <class T> struct listed<resource<T>> : listed<T> { static constexpr role first_use = role::resource; };
template <class T> struct listed<const buffer<T>> : listed<buffer<const T>> {};
template <class T> struct listed<const resource<T>> : listed<resource<const T>> {};

// The handle of a type that the world now has. Null after an error.
template <class Listed> WEFT_ALWAYS_ const weft_type *use(link to, role first_use = listed<Listed>::first_use) {
    using T = typename listed<Listed>::type;
    static_assert(
        listed<Listed>::first_use != role::buffer || is_plain<T>,
        "Weft: a buffer's elements must be trivially copyable and have data; use a std::vector member for others");
    const weft_type *handle = handle_of<T>();
    constexpr uint32_t place = facts_of<T>::value.place;
    if (WEFT_LIKELY_(to.shared->first_known[place].load(std::memory_order_relaxed) == handle)) return handle;
    return know_type(to.raw, to.shared, facts_of<T>::value, first_use) || WEFT_EXCEPTIONS_ ? handle : nullptr;
}

} // namespace detail
} // namespace weft

#endif
