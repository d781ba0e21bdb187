// Types. One registers itself when it is first used, with no options, so only those that need some are registered by
// hand.
#ifndef WEFT_CPP_TYPE_HPP
#define WEFT_CPP_TYPE_HPP

#include "options.hpp"

namespace weft {

/// Options of a type, as in weft_type_desc.
WEFT_FLAG_(enableable);
WEFT_FLAG_(starts_off);
WEFT_FLAG_(sparse);
WEFT_FLAG_(transient);
WEFT_FLAG_(opaque);
WEFT_FLAG_(exclusive);
WEFT_FLAG_(reverse_index);
WEFT_FLAG_(cascade_delete);
/// `weft::needs<Health, Position>`: components that are added along with this one.
WEFT_TYPES_(needs);
/// The type's names in older saves, newest first, with commas.
WEFT_OPTION_(formerly);
/// A value to use in place of what the default constructor gives.
WEFT_OPTION_(defaults);
/// `bool(T &)`: corrects the defaults and each value that is given to a set or spawn, or refuses it.
WEFT_OPTION_(init_hook);
/// A lambda from `const T &` to a container of bytes, which saves and the hash take in place of its members.
WEFT_OPTION_(save_hook);
/// `bool(T &, weft::bytes)`: reads those bytes into a default value, or refuses them.
WEFT_OPTION_(load_hook);

namespace detail {

template <class T> struct value_setting {
    const T *value = nullptr;
    value_setting &operator=(const T &given) { return value = detail::address_of(given), *this; }
    template <class Other> value_setting &operator=(const Other &) = delete;
};

template <class T> struct hook_settings : own_hooks<T> { value_setting<T> defaults; };
struct no_hook_settings {};

template <class T> struct type_settings : std::conditional_t<is_tag<T>, no_hook_settings, hook_settings<T>> {
    bool enableable = false, starts_off = false, sparse = false, transient = false, opaque = false;
    bool exclusive = false, reverse_index = false, cascade_delete = false;
    type_list needs;
    text_setting formerly;
};

template <class T> bool register_with_hooks(link to, hook_settings<T> &hooks, weft_type_desc desc) {
    if (hooks.init_hook) desc.init = own_hooks<T>::run_init;
    if constexpr (is_boxed<T>)
        if (hooks.init_hook) desc.copy = own_hooks<T>::run_copy;
    if (hooks.save_hook.run) desc.save = own_hooks<T>::run_save;
    if (hooks.load_hook) desc.load = own_hooks<T>::run_load;
    held ctx;
    if (desc.init || desc.save || desc.load) {
        ctx = enclose_copy<own_hooks<T>>(to, hooks,
                                         hooks.init_hook.needs_destructor() || hooks.save_hook.run.needs_destructor() ||
                                             hooks.load_hook.needs_destructor());
        if ((desc.ctx = ctx.get()) == nullptr) return false;
    }
    if (!hooks.defaults.value) return register_type(to, facts_of<T>::value, desc);
    if (!is_copyable<T>())
        return report(to.raw, WEFT_ERROR_ARGUMENT,
                      "weft_register: %s is move-only, so only its default constructor can give defaults; "
                      "leave out weft::defaults",
                      handle_of<T>()->name);
    given<T> value(*hooks.defaults.value, false);
    desc.defaults = value.cell();
    return register_type(to, facts_of<T>::value, desc);
}

// C would say that the type differs from how it was registered, which the program has never done.
inline bool comes_too_late(weft_world *w, const weft_type *type, const weft_type_desc &desc) {
    auto *holder = static_cast<name_holder *>(weft_attachment_find(w, holder_name(type).letters));
    const weft_type_info *old = holder && holder->by_first_use ? weft_type_describe(w, type) : nullptr;
    bool has_flags = desc.enableable || desc.sparse || desc.transient || desc.opaque || desc.exclusive ||
                     desc.reverse_index || desc.needs[0];
    if (!old || (!has_flags && old->kind == desc.kind && old->buffer == desc.buffer)) return false;
    return !report(w, WEFT_ERROR_CONFLICT,
                   "weft_register: %s has been used already, which registered it without these options; register it "
                   "before its first use",
                   type->name);
}

/// The calls of weft::world on types.
class type_calls {
  public:
    /// The same world for C; in a job, the job's context.
    weft_world *raw() const { return link_.raw; }

    /// Registers those of the types that the world lacks, with no options: before a load, or before a job uses them.
    /// `weft::relationship<T>`, `weft::buffer<T>` and `weft::resource<T>` say that one is no plain component.
    template <class... Ts> bool components() { return (use<Ts>(link_) && ...); }

    /// Registers a type with options, before its first use. Doing so again, with the same flags, replaces its hooks.
    template <class T, class... Options> bool register_component(Options... options) {
        return register_as<T>(role::component, options...);
    }
    /// Its first member is `weft::entity target`. One that is not registered before it is set is a plain component.
    template <class T, class... Options> bool register_relationship(Options... options) {
        static_cast<void>(use<relationship<T>>);
        return register_as<T>(role::relationship, options...);
    }
    template <class T, class... Options> bool register_resource(Options... options) {
        return register_as<T>(role::resource, options...);
    }
    /// `T` is one element.
    template <class T, class... Options> bool register_buffer(Options... options) {
        static_cast<void>(use<buffer<T>>);
        return register_as<T>(role::buffer, options...);
    }

    /// The type's handle, for the C calls that end in `_raw`. Only a trivially copyable type's values are what C
    /// expects.
    template <class T> const weft_type *type() const { return use<T>(link_); }

  protected:
    explicit type_calls(link to) : link_(to) {}
    friend link link_of(const type_calls &calls) { return calls.link_; }

    link link_;

  private:
    template <class T, class... Options> bool register_as(role kind, Options &...options) {
        type_settings<T> settings;
        set_options(settings, options...);
        weft_type_desc desc = desc_for(kind);
        desc.enableable = settings.enableable, desc.starts_off = settings.starts_off, desc.sparse = settings.sparse;
        desc.transient = settings.transient, desc.opaque = settings.opaque, desc.exclusive = settings.exclusive;
        desc.reverse_index = settings.reverse_index, desc.cascade_delete = settings.cascade_delete;
        desc.formerly = settings.formerly.c_str;
        guard checking(raw());
        if (!settings.needs.append_to(link_, desc.needs) || comes_too_late(raw(), handle_of<T>(), desc))
            return checking.pass(false);
        if constexpr (is_tag<T>)
            return checking.pass(register_type(link_, facts_of<T>::value, desc));
        else
            return checking.pass(register_with_hooks<T>(link_, settings, desc));
    }
};

} // namespace detail
} // namespace weft

#endif
