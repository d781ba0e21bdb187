// The orders that a query can give its matches: by a key, and parents first.
#ifndef WEFT_CPP_SORTED_HPP
#define WEFT_CPP_SORTED_HPP

#include "options.hpp"
#include "relationship.hpp"

namespace weft {

/// Options of a sort, as in weft_sort_desc.
WEFT_FLAG_(descending);
WEFT_FLAG_(new_keys);

namespace detail {

// The ctx of a query's sorts. It stays at one address, so the query keeps its keys between them.
struct sort_context {
    weft_world *w = nullptr;
    void *key = nullptr;
    bool threw = false;

    template <class T, class F> static double run(const void *cell, void *ctx) {
        auto &self = *static_cast<sort_context *>(ctx);
        double key = 0;
        self.threw |= !contain(self.w, [&] {
            F &key_of = *static_cast<F *>(self.key);
            if constexpr (std::is_member_object_pointer_v<F> && std::is_invocable_r_v<double, F &, const T &>)
                key = static_cast<double>(value_in<const T>(cell)->*key_of);
            else if constexpr (std::is_invocable_r_v<double, F &, const T &>)
                key = static_cast<double>(key_of(*value_in<const T>(cell)));
            else
                static_assert(never<F>, "Weft sorts by a number, with no comparator; give a field's name, &T::member, "
                                        "or a lambda from (const T &) to a number");
        });
        return key;
    }
};

template <class Value, class Input, class F> struct tree_walk {
    F &visit;

    template <class... Args> void call(entity e, Args &&...args) {
        if constexpr (std::is_invocable_v<F &, Args...>)
            visit(args...);
        else if constexpr (std::is_invocable_v<F &, entity, Args...>)
            visit(e, args...);
        else
            static_assert(never<F>,
                          "Weft: the lambda does not fit this walk; after an optional weft::entity, take (Value &, "
                          "const Value *parent), and then (const Input *) if there is one");
    }
    static void run(const weft_tree *tree, void *ctx) {
        contain(tree->world, [&] {
            for (uint32_t i = 0; i != tree->count; i++) {
                auto with = [&](auto... input) {
                    static_cast<tree_walk *>(ctx)->call(entity(tree->entities[i]), *value_in<Value>(tree->values[i]),
                                                        value_or_null<const Value>(tree->parent_values[i]), input...);
                };
                if constexpr (std::is_void_v<Input>)
                    with();
                else
                    with(value_or_null<const Input>(tree->inputs[i]));
            }
        });
    }
};

} // namespace detail
} // namespace weft

#endif
