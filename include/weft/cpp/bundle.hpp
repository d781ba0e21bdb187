// Bundles: named templates for spawning. The rules are those of bundle.h.
#ifndef WEFT_CPP_BUNDLE_HPP
#define WEFT_CPP_BUNDLE_HPP

#include "prefab.hpp"

namespace weft {

/// A handle that is good until the world is destroyed. Each spawn gives a value of each of `Required`.
template <class... Required> class bundle {
  public:
    bundle() = default;
    explicit bundle(const weft_bundle *raw) : raw_(raw) {}

    explicit operator bool() const { return raw_ != nullptr; }
    const weft_bundle *raw() const { return raw_; }

  private:
    const weft_bundle *raw_ = nullptr;
};

namespace detail {

// A value for every spawn.
template <class Part, class = void> class bundle_part {
  public:
    bundle_part(link to, const Part &value) : type_(use<Part>(to)), given_(value, false) {}
    weft_bundle_part for_c() const { return {type_, given_.cell(), nullptr, nullptr}; }
    void hand_over() {}

  private:
    const weft_type *type_;
    given<Part> given_;
};

// A lambda that makes one.
template <class F> class bundle_part<F, std::void_t<std::invoke_result_t<F &>>> {
  public:
    bundle_part(link to, const F &make) : type_(use<T>(to)), ctx_(enclose_copy(to, make)) {}
    weft_bundle_part for_c() const { return {ctx_.get() ? type_ : nullptr, nullptr, run, ctx_.get()}; }
    // A bundle lasts as long as its world, which then destroys the lambda.
    void hand_over() { ctx_.leave(); }

  private:
    using T = bare<std::invoke_result_t<F &>>;
    static bool run(void *cell, void *ctx) {
        return fill_cell<T>(world_of(ctx), cell, [&](void *room) { ::new (room) T(payload_of<F>(ctx)()); });
    }

    const weft_type *type_;
    held ctx_;
};

/// The calls of weft::world on bundles.
class bundle_calls : public prefab_calls {
  public:
    /// `create_bundle<Position>("bullet", Velocity{9, 0}, [] { return Sprite{...}; })`: each part is a value that every
    /// spawn gets, or a lambda, which is copied, that makes one.
    template <class... Required, class... Parts> bundle<Required...> create_bundle(text name, const Parts &...parts) {
        static_assert(sizeof...(Parts) <= WEFT_MAX_TERMS, "Weft: a bundle has at most 32 parts; use a prefab");
        guard checking(raw());
        if constexpr (sizeof...(Parts) <= WEFT_MAX_TERMS)
            return checking.pass(create<Required...>(name.c_str(), bundle_part<std::decay_t<Parts>>(link_, parts)...));
        else
            return {};
    }
    template <class... Required>
    entity spawn_bundle(bundle<Required...> from, typename identity<Required>::type... values) {
        return entity(call_with_values(link_, weft_spawn_bundle_raw, from.raw(),
                                       list_values(give(std::move(values))...), WEFT_NONE));
    }

  protected:
    using prefab_calls::prefab_calls;

  private:
    template <class... Required, class... Parts> bundle<Required...> create(const char *name, Parts &&...parts) {
        weft_bundle_desc desc{name, {use<Required>(link_)...}, {parts.for_c()...}};
        for (size_t i = 0; i != sizeof...(Required); i++)
            if (!desc.required[i]) return {};
        bundle<Required...> made((parts.for_c().type && ...) ? weft_bundle_create(raw(), &desc) : nullptr);
        if (made) (parts.hand_over(), ...);
        return made;
    }
};

} // namespace detail
} // namespace weft

#endif
