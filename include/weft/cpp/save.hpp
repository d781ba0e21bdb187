// Saves: to memory and to files, and back. The rules are those of save.h.
#ifndef WEFT_CPP_SAVE_HPP
#define WEFT_CPP_SAVE_HPP

#include "rollback.hpp"

namespace weft {

/// Options of a save, as in weft_save_desc.
WEFT_FLAG_(without_resources);
/// `bool(weft::entity)`: keeps only the entities for which it gives true. It runs as a hook.
WEFT_OPTION_(keep);
WEFT_MEMBER_(filter)
/// Keeps only the query's matches.
template <class... Ts> detail::option<detail::filter_member, weft_query *> filter(const query<Ts...> &matches) {
    return {matches.raw()};
}
WEFT_MEMBER_(blob)
/// Named bytes that travel with the save. It can be given several times.
inline detail::option<detail::blob_member, weft_blob> blob(text name, bytes content) {
    return {{name.c_str(), content.data(), content.size()}};
}

/// Options of a load, as in weft_load_desc.
WEFT_FLAG_(skip_unknown);
WEFT_FLAG_(instantiate);
WEFT_FLAG_(keep_frames);
/// A weft::entity.
WEFT_OPTION_(parent);
/// `void(const char *type, const char *field)`
WEFT_OPTION_(on_dropped);
/// `void(weft::entity saved, weft::entity loaded)`
WEFT_OPTION_(on_entity);
/// `void(const char *name, weft::bytes content)`
WEFT_OPTION_(on_blob);

namespace detail {

// These are templates so that a file which makes no save or load does not compile them.
template <class Entity> struct save_settings {
    weft_world *w = nullptr;
    bool without_resources = false;
    function<bool(Entity)> keep;
    struct {
        weft_query *matches = nullptr;
        bool failed = false;
        void operator=(weft_query *given) { matches = given, failed = !given; }
    } filter;
    struct blob_list : owned_list<std::conditional_t<never<Entity>, void, weft_blob>> {
        void operator=(const weft_blob &given) { this->push_back(given); }
    } blob;

    static bool run_keep(const weft_world *, weft_entity e, void *ctx) {
        auto &self = *static_cast<save_settings *>(ctx);
        bool kept = true;
        contain(self.w, [&] { kept = self.keep(Entity(e)); });
        return kept;
    }
};

template <class Entity> struct load_settings {
    weft_world *w = nullptr;
    bool skip_unknown = false, instantiate = false, keep_frames = false;
    Entity parent;
    function<void(const char *, const char *)> on_dropped;
    function<void(Entity, Entity)> on_entity;
    function<void(const char *, bytes)> on_blob;

    template <auto Member, class... Args> static void run(void *ctx, Args... args) {
        auto &self = *static_cast<load_settings *>(ctx);
        contain(self.w, [&] { (self.*Member)(args...); });
    }
};

template <class... Options> using entity_for = std::conditional_t<never<Options...>, void, entity>;

// Gives a C call the desc that the options make. It is null without any.
template <class Call, class... Options> bool save_with(weft_world *w, Call call, Options &...options) {
    if constexpr (sizeof...(Options) == 0) {
        return guard(w).ok(call(nullptr));
    } else {
        save_settings<entity_for<Options...>> s;
        s.w = w;
        set_options(s, options...);
        const weft_save_desc desc{
            s.filter.matches, s.blob.data(), s.blob.size(), s.without_resources, s.keep ? s.run_keep : nullptr, &s};
        return !s.filter.failed && guard(w).ok(call(&desc));
    }
}

template <class Call, class... Options> bool load_with(weft_world *w, Call call, Options &...options) {
    if constexpr (sizeof...(Options) == 0) {
        return guard(w).ok(call(nullptr));
    } else {
        using settings = load_settings<entity_for<Options...>>;
        settings s;
        s.w = w;
        set_options(s, options...);
        weft_load_desc desc;
        desc.skip_unknown = s.skip_unknown, desc.instantiate = s.instantiate, desc.parent = s.parent.id(),
        desc.keep_frames = s.keep_frames, desc.ctx = &s;
        if (s.on_dropped)
            desc.on_dropped = [](const char *type, const char *field, void *ctx) {
                settings::template run<&settings::on_dropped>(ctx, type, field);
            };
        if (s.on_entity)
            desc.on_entity = [](weft_entity saved, weft_entity loaded, void *ctx) {
                settings::template run<&settings::on_entity>(ctx, entity(saved), entity(loaded));
            };
        if (s.on_blob)
            desc.on_blob = [](const weft_blob *found, void *ctx) {
                settings::template run<&settings::on_blob>(ctx, found->name, bytes(found->data, found->size));
            };
        return guard(w).ok(call(&desc));
    }
}

// A save that `call` makes in the world's memory, copied out of it.
template <class Byte, class Call, class... Options>
owned_list<Byte> saved_by(weft_world *w, Call call, Options &...options) {
    struct lent_bytes : weft_bytes {
        weft_world *lender = nullptr;
        ~lent_bytes() { weft_bytes_free(lender, this); }
    } made;
    made.lender = w;
    save_with(
        w, [&](const weft_save_desc *desc) { return call(w, &made, desc); }, options...);
    return {static_cast<const Byte *>(made.data), made.size};
}

/// The calls of weft::world on saves. A world must know a save's types before it loads one: see `components`.
class save_calls : public rollback_calls {
  public:
    /// Empty after an error. Options: weft::filter, weft::keep, weft::blob, weft::without_resources.
    template <class... Options> owned_list<unsigned char> save(Options... options) {
        return saved_by<unsigned char>(raw(), weft_save_memory, options...);
    }
    template <class... Options> bool save_file(text path, Options... options) {
        return save_with(
            raw(), [&](const weft_save_desc *desc) { return weft_save_file(raw(), path.c_str(), desc); }, options...);
    }

    /// Options: weft::skip_unknown, weft::instantiate, weft::keep_frames, weft::parent, weft::on_dropped,
    /// weft::on_entity, weft::on_blob.
    template <class... Options> bool load(bytes saved, Options... options) {
        return load_with(
            raw(),
            [&](const weft_load_desc *desc) { return weft_load_memory(raw(), saved.data(), saved.size(), desc); },
            options...);
    }
    template <class... Options> bool load_file(text path, Options... options) {
        return load_with(
            raw(), [&](const weft_load_desc *desc) { return weft_load_file(raw(), path.c_str(), desc); }, options...);
    }

  protected:
    using rollback_calls::rollback_calls;
};

} // namespace detail
} // namespace weft

#endif
