// The hooks of a type that is more than its bytes.
#ifndef WEFT_CPP_HOOKS_HPP
#define WEFT_CPP_HOOKS_HPP

#include "cell.hpp"
#include "old_fields.hpp"
#include "record_reader.hpp"

namespace weft::detail {

// A move-only type's hook is given no value that is in the world, but for the defaults.
template <class T> bool copy_hook(void *to, const void *from, void *ctx) {
    weft_world *w = world_of(ctx);
    if constexpr (is_boxed<T>) {
        box given = *static_cast<const box *>(from);
        if (given == box_to_register) return *static_cast<box *>(to) = box_of_defaults, true;
        if (given == box_of_defaults) return fill_with_defaults<T>(w, to);
    } else if constexpr (!is_copyable<T>()) {
        const weft_type_info *info = weft_type_describe(w, handle_of<T>());
        if (info && from == info->defaults) return fill_with_defaults<T>(w, to);
    }
    lent_value lent = given_in<T>(from);
    T &value = *static_cast<T *>(lent.value);
    return fill_cell<T>(w, to, [&](void *room) {
        if constexpr (is_copyable<T>())
            if (!lent.may_move) return void(::new (room) T(std::as_const(value)));
        ::new (room) T(std::move(value));
    });
}

template <class T> void drop_hook(void *cell, void *ctx) { empty_cell<T>(world_of(ctx), cell); }

// Moves a new value into the box of the one that it replaces, so a pointer to that stays good, as it does in a column.
// If the move throws, the new value stays in its own box.
template <class T> void overwrite_hook(void *old, void *fresh, void *ctx) {
    T *kept = value_in<T>(old), *given = value_in<T>(fresh);
    kept->~T();
    if (contain(world_of(ctx), [&] { ::new (static_cast<void *>(kept)) T(std::move(*given)); }))
        return std::swap(*static_cast<box *>(old), *static_cast<box *>(fresh));
    free_box<T>(world_of(ctx), kept);
    *static_cast<box *>(old) = box_of_defaults;
}

// Runs `use` on a cell's value, which for the defaults has to be made first. False if that fails, or `use` does.
template <class T, class Use> bool with_value(weft_world *w, const void *cell, Use use) {
    bool accepted = false;
    alignas(cell_align<T>()) unsigned char made[is_boxed<T> ? sizeof(box) : 1] = {};
    bool is_absent = !value_in<T>(cell);
    if constexpr (is_boxed<T>)
        if (is_absent && !fill_with_defaults<T>(w, made)) return false;
    contain(w, [&] { accepted = use(*value_in<T>(is_absent ? made : cell)); });
    if constexpr (is_boxed<T>) empty_cell<T>(w, made);
    return accepted;
}

// Builds a value from its defaults and what `read` does to it. The world's defaults come before the constructor's.
template <class T, class Read> bool load_value(void *cell, void *ctx, Read read) {
    weft_world *w = world_of(ctx);
    const void *defaults = weft_type_describe(w, handle_of<T>())->defaults;
    if constexpr (is_plain<T>)
        std::memcpy(cell, defaults, sizeof(T));
    else if (!copy_hook<T>(cell, defaults, ctx))
        return false;
    if (with_value<T>(w, cell, read)) return true;
    empty_cell<T>(w, cell);
    return false;
}

template <class T> bool save_members(const void *cell, weft_write_fn *write, void *sink, void *ctx) {
    return with_value<T>(world_of(ctx), cell, [&](const T &value) {
        record_writer writer(write, sink);
        if (writer.write_all(value)) return true;
        return writer.is_too_deep &&
               report(world_of(ctx), WEFT_ERROR_LIMIT,
                      "weft_save: a value of %s has lists and structs nested over %u deep; flatten it",
                      handle_of<T>()->name, deepest_record);
    });
}

template <class T, class Reader> bool load_with_reader(void *cell, void *ctx, Reader &&reader) {
    return load_value<T>(cell, ctx, [&](T &value) {
        if (reader.read_all(value)) return true;
        if (!reader.problem) return report_no_memory(world_of(ctx));
        return report(world_of(ctx), WEFT_ERROR_FORMAT, "weft_load: in %s, %.*s %s", handle_of<T>()->name,
                      static_cast<int>(reader.member.size()), reader.member.data(), reader.problem);
    });
}

template <class T> bool load_members(void *cell, const void *data, size_t size, void *ctx) {
    return load_with_reader<T>(cell, ctx, record_reader(data, size));
}

template <class T>
bool load_old_fields(void *cell, const weft_document *saved, const weft_document_type *type, const void *packed,
                     void *ctx) {
    return load_with_reader<T>(cell, ctx, field_reader(world_of(ctx), *saved, *type, packed));
}

template <class M, class... Seen> constexpr bool holds_entities();
template <class... Seen, auto... Pointers> constexpr bool any_holds_entities(members<Pointers...>) {
    return (holds_entities<member_type<Pointers>, Seen...>() || ...);
}
template <class M, class... Seen> constexpr bool holds_entities() {
    if constexpr (array_of<M>::is_one || is_vector<M>)
        return holds_entities<typename decltype(element_of<M>())::type, Seen...>();
    else if constexpr (is_reflected<M> && !(std::is_same_v<M, Seen> || ...))
        return any_holds_entities<M, Seen...>(weft_reflect_(weft_of_<M>()));
    else
        return std::is_same_v<M, entity>;
}

template <class M>
bool visit_entities_in([[maybe_unused]] M &value, [[maybe_unused]] weft_id_fn *visit, [[maybe_unused]] void *visitor) {
    if constexpr (!holds_entities<M>()) {
        return true;
    } else if constexpr (std::is_same_v<M, entity>) {
        return visit(&value, visitor);
    } else if constexpr (is_reflected<M>) {
        return each_member<M>([&](auto pointer, bytes, const char *) {
            return visit_entities_in(*unconst(detail::address_of(value.*pointer)), visit, visitor);
        });
    } else {
        for (auto &element : value)
            if (!visit_entities_in(*unconst(detail::address_of(element)), visit, visitor)) return false;
        return true;
    }
}

template <class T> bool visit_entities(void *cell, weft_id_fn *visit, void *visitor, void *) {
    T *value = value_in<T>(cell);
    return !value || visit_entities_in(*value, visit, visitor);
}

// The hooks that the program gave as options.
template <class T> struct own_hooks {
    function<bool(T &)> init_hook;
    struct {
        function<bool(const T &, weft_write_fn *, void *)> run;
        template <class F, class = decltype(bytes(std::declval<F &>()(std::declval<const T &>())))>
        void operator=(F &encode) {
            run = [encode](const T &value, weft_write_fn *write, void *sink) mutable {
                const auto &encoded = encode(value);
                return write(sink, bytes(encoded).data(), bytes(encoded).size());
            };
        }
    } save_hook;
    function<bool(T &, bytes)> load_hook;

    // A box's defaults are made anew for each value, so that is when they are corrected.
    static bool run_copy(void *to, const void *from, void *ctx) {
        if (!copy_hook<T>(to, from, ctx)) return false;
        if (value_in<T>(from) || run_init(to, ctx)) return true;
        empty_cell<T>(world_of(ctx), to);
        return false;
    }
    static bool run_init(void *cell, void *ctx) {
        return !value_in<T>(cell) || with_value<T>(world_of(ctx), cell, [&](T &value) {
            return payload_of<own_hooks>(ctx).init_hook(value);
        });
    }
    static bool run_save(const void *cell, weft_write_fn *write, void *sink, void *ctx) {
        return with_value<T>(world_of(ctx), cell, [&](const T &value) {
            return payload_of<own_hooks>(ctx).save_hook.run(value, write, sink);
        });
    }
    static bool run_load(void *cell, const void *data, size_t size, void *ctx) {
        return load_value<T>(cell, ctx, [&](T &value) {
            return payload_of<own_hooks>(ctx).load_hook(value, {data, size});
        });
    }
};

} // namespace weft::detail

#endif
