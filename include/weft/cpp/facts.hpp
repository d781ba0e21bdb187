// What is known of a C++ type at compile time, gathered in a struct that is no template.
#ifndef WEFT_CPP_FACTS_HPP
#define WEFT_CPP_FACTS_HPP

#include "fields.hpp"
#include "hooks.hpp"
#include "listed.hpp"

namespace weft::detail {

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
    decltype(weft_type_desc::overwrite) overwrite;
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
        if constexpr (is_boxed<T>) facts.overwrite = overwrite_hook<T>;
        if constexpr (!is_boxed<T>) facts.make_defaults = fill_with_defaults<T>;
        if constexpr (is_described<T>()) facts.save = save_members<T>, facts.load = load_members<T>;
        if constexpr (is_reflected<T>) facts.load_fields = load_old_fields<T>;
        if constexpr (holds_entities<T>()) facts.visit_entities = visit_entities<T>;
    }
    return facts;
}

template <class T> struct WEFT_HIDDEN_ facts_of { static inline type_facts value = gather_facts<T>(); };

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

} // namespace weft::detail

#endif
