// Registering C++ types, and knowing at the cost of one comparison that a world has one.
#ifndef WEFT_CPP_REGISTRY_HPP
#define WEFT_CPP_REGISTRY_HPP

#include "fields.hpp"
#include "hooks.hpp"

namespace weft {

template <class T> class buffer;

/// In a list of types, says that `T` is a resource. As a term, it gives the lambda a reference to the resource.
template <class T> struct resource;

/// In a list of types, says that `T` is a relationship. As a term, it gives the lambda the first edge.
template <class T> struct relationship;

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

// A type is at its own place in the table, or at one of the next few.
constexpr uint32_t places_tried = 8;

// All that registration needs of a type, so that its code is shared by them all.
struct type_facts {
    trusted_handle trusted;
    shared_word known, *first_of_name; // `known` is the address of its handle, once a world has it
    const weft_type *own_handle, *(*declared_handle)();
    module_id (*module)();
    uint64_t signature;
    uint32_t place;
    storage stored;
    bool has_lasting_name, move_only;
    void (*list_fields)(field_list &);
    // These two are reached through here so that a file compiles them only if it has a type with fields.
    bool (*differs)(weft_world *w, const type_facts &facts, const weft_type_info &info);
    bool (*with_fields)(weft_world *w, const type_facts &facts, weft_type_desc &desc);
    bool (*make_defaults)(weft_world *w, void *cell);
    decltype(weft_type_desc::copy) copy;
    decltype(weft_type_desc::drop) drop;
    decltype(weft_type_desc::save) save;
    decltype(weft_type_desc::load) load;
    decltype(weft_type_desc::load_fields) load_fields;
    decltype(weft_type_desc::visit_entities) visit_entities;

    const weft_type *known_handle() const {
        return reinterpret_cast<const weft_type *>(static_cast<uintptr_t>(known.load()));
    }
    const weft_type *handle() const { return own_handle ? own_handle : declared_handle(); }
};

// The address of the facts of the first type in this module to use a name; 1 once there have been two.
template <uint64_t Name> struct WEFT_HIDDEN_ name_users {
    static inline shared_word first = {};
};

// Whether C has described a type otherwise. Without memory to tell, it goes by the size.
WEFT_RARE_ bool has_other_fields(weft_world *w, const type_facts &facts, const weft_type_info &theirs) {
    field_list ours(w, facts.handle());
    if (!ours.failed) facts.list_fields(ours);
    if (ours.failed || !theirs.field_count) return false;
    auto is_real = [](weft_scalar scalar) { return scalar == WEFT_SCALAR_FLOAT || scalar == WEFT_SCALAR_DOUBLE; };
    bool same = ours.count == theirs.field_count;
    for (size_t i = 0; same && i < ours.count; i++) {
        const weft_field_info &a = ours.items[i];
        const weft_field_info *b = theirs.fields, *end = b + theirs.field_count;
        while (b != end && b->offset != a.offset) b++;
        same = b != end && std::strcmp(a.name, b->name) == 0 && a.size == b->size &&
               is_real(a.scalar) == is_real(b->scalar);
    }
    return !same;
}

WEFT_RARE_ bool register_with_fields(weft_world *w, const type_facts &facts, weft_type_desc &desc) {
    field_list fields(w, desc.type);
    if (!fields.failed) facts.list_fields(fields);
    desc.exact_fields = fields.items;
    desc.exact_field_count = fields.count;
    return fields.failed ? report_no_memory(w) : weft_register_raw(w, &desc) == WEFT_OK;
}

// What any module, from any compiler, can tell of a type: its qualified name, its size and its members' names.
template <class T> constexpr uint64_t signature_of() {
    uint64_t digest = 0;
    if constexpr (!is_tag<T>) digest = uint64_t{sizeof(T)} * 256 + alignof(T);
    if constexpr (is_reflected<T>) digest = weft_digest_(weft_reflect_(weft_of_<T>()).names, digest);
    return weft_digest_(own_name<T>::value.letters, digest);
}

template <class T> constexpr type_facts gather_facts() {
    type_facts facts{};
    if constexpr (is_declared<T>) {
        facts.declared_handle = handle_of<T>;
        facts.first_of_name = &name_users<declaration<T>::type::quoted_name>::first;
    } else {
        facts.own_handle = &own_handle<T>::value;
        facts.first_of_name = &name_users<weft_digest_("\"", weft_digest_(name_of<T>(), '"'))>::first;
    }
    facts.module = this_module;
    facts.signature = signature_of<T>();
    facts.place = static_cast<uint32_t>(facts.signature * 0x9E3779B97F4A7C15u >> 32) % (type_places - places_tried);
    facts.stored = storage_of<T>();

    facts.has_lasting_name = has_lasting_name<T>();
    if constexpr (is_plain<T>) {
        if constexpr (is_reflected<T> || (is_described<T>() && !is_declared<T>)) {
            facts.list_fields = list_fields<T>;
            facts.with_fields = register_with_fields;
            if constexpr (!is_declared<T>) facts.differs = has_other_fields;
        }
        if constexpr (std::is_default_constructible_v<T> && !std::is_trivially_default_constructible_v<T>)
            facts.make_defaults = fill_with_defaults<T>;
    } else if constexpr (is_tag<T>) {
        return facts;
    } else if constexpr (std::is_move_constructible_v<T>) { // any other has been refused, with the only error
        facts.move_only = !is_copyable<T>();
        facts.copy = copy_hook<T>;
        facts.drop = drop_hook<T>;
        if constexpr (!is_boxed<T>) facts.make_defaults = fill_with_defaults<T>;
        if constexpr (is_described<T>()) facts.save = save_members<T>, facts.load = load_members<T>;
        if constexpr (is_reflected<T>) facts.load_fields = load_old_fields<T>;
        if constexpr (holds_entities<T>()) facts.visit_entities = visit_entities<T>;
    }
    return facts;
}

template <class T> struct WEFT_HIDDEN_ facts_of { static inline type_facts value = gather_facts<T>(); };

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
           "weft::load_hook, "
           "or as "
           "weft::transient";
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

    desc.copy = facts.copy;
    desc.drop = facts.drop;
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

// What a list of types may have: a type, which may be const or a pointer, or a buffer or resource of one.
template <class Listed> struct listed {
    using type = std::remove_cv_t<Listed>;
    static constexpr role first_use = role::component;
    static constexpr bool is_const = std::is_const_v<Listed>, is_optional = false;
};
template <class Listed> struct listed<Listed *> : listed<Listed> { static constexpr bool is_optional = true; };
template <class T> struct listed<buffer<T>> : listed<T> { static constexpr role first_use = role::buffer; };
template <class T> struct listed<resource<T>> : listed<T> { static constexpr role first_use = role::resource; };
template <class T> struct listed<relationship<T>> : listed<T> { static constexpr role first_use = role::relationship; };
template <class T> struct listed<const relationship<T>> : listed<relationship<const T>> {};
template <class T> struct listed<const buffer<T>> : listed<buffer<const T>> {};
template <class T> struct listed<const resource<T>> : listed<resource<const T>> {};

template <class T, class = void> constexpr bool starts_with_target = false;
template <class T>
constexpr bool
    starts_with_target<T, std::enable_if_t<std::is_standard_layout_v<T> && sizeof(T::target) == sizeof(entity)>> =
        offsetof(T, target) == 0 &&
        (std::is_same_v<decltype(T::target), entity> || std::is_same_v<decltype(T::target), weft_entity>);

template <class Listed> constexpr type_facts &facts_for() {
    using T = typename listed<Listed>::type;
    static_assert(
        listed<Listed>::first_use != role::buffer || is_plain<T>,
        "Weft: a buffer's elements must be trivially copyable and have data; use a std::vector member for others");
    if constexpr (listed<Listed>::first_use == role::relationship)
        static_assert(
            is_plain<T> && starts_with_target<T>,
            "Weft: a relationship is a trivially copyable struct whose first member is `weft::entity target`");
    return facts_of<T>::value;
}

// The handle of a type that the world now has. Null after an error.
template <class Listed> WEFT_ALWAYS_ const weft_type *use(link to, role first_use = listed<Listed>::first_use) {
    return know_type(to, facts_for<Listed>(), first_use);
}

} // namespace detail
} // namespace weft

#endif
