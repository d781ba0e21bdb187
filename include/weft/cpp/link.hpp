// What C++ keeps in a world. It is all in attachments, so every file, library and weft::world finds the same.
#ifndef WEFT_CPP_LINK_HPP
#define WEFT_CPP_LINK_HPP

#include "inline.hpp"
#include "list.hpp"

namespace weft::detail {

struct shared_state;

// A world, or the context of one of its jobs.
struct link {
    weft_world *raw;
    shared_state *shared;
};

// The start of every `ctx` that C++ gives to the world.
struct context {
    shared_state *shared;
};

// The places in a world's table of the C++ types that it has been checked to have.
constexpr uint32_t type_places = 1024;

// Zero bytes are an empty one. Jobs may store to the words, one at a time, and nothing is lost if a store is.
struct shared_state : context {
    weft_world *own;
    alignas(link) unsigned char lasting_world[2 * sizeof(link)]; // the weft::world that callbacks get
    uint64_t observers_named;
    struct kept *newest_kept;
    shared_word has_abandoned;
    shared_word known[type_places]; // the addresses of handles
};

// For a world that has none yet and cannot be given one now. Nothing writes it.
WEFT_HIDDEN_ inline shared_state no_state;

template <class T> T *attach(weft_world *w, void (*drop)(void *), const char *name = nullptr) {
    weft_attachment_desc desc{name, sizeof(T), alignof(T), drop};
    return static_cast<T *>(weft_attachment_create(w, &desc));
}

inline void make_lasting_world(shared_state &shared); // in world.hpp

WEFT_APART_ link link_to(weft_world *w) {
    const char *name = "weft.c++";
    auto *shared = static_cast<shared_state *>(weft_attachment_find(w, name));
    if (!shared && weft_may_set_up(w) && (shared = attach<shared_state>(w, nullptr, name)) != nullptr) {
        shared->shared = shared;
        shared->own = w;
        make_lasting_world(*shared);
    }
    return {w, shared ? shared : &no_state};
}

inline weft_world *world_of(void *ctx) { return static_cast<context *>(ctx)->shared->own; }

inline link link_in(void *ctx, weft_world *w = nullptr) {
    return {w ? w : world_of(ctx), static_cast<context *>(ctx)->shared};
}

// The world that a callback gets. Outside a job it lasts as long as the C world does, so a lambda may capture it.
template <class World> class callback_world {
  public:
    WEFT_ALWAYS_ explicit callback_world(link to)
        : job_(to),
          here(to.raw == to.shared->own ? *std::launder(reinterpret_cast<World *>(to.shared->lasting_world)) : job_) {}

  private:
    World job_;

  public:
    World &here;
};
template <class Later> using callback_world_for = callback_world<world_for<Later>>;

// The state, for a call that sets something up. Null after an error.
WEFT_APART_ shared_state *state_for_setting_up(link to) {
    if (!to.shared->own) to = link_to(to.raw);
    if (to.shared->own) return to.shared;
    if (!weft_may_set_up(to.raw))
        report(to.raw, WEFT_ERROR_STATE,
               "weft: this world is first used from C++ in a job or a hook; call "
               "components<T>() on a weft::world of it beforehand");
    return nullptr;
}

// One use of an attachment.
class held {
  public:
    held() = default;
    explicit held(void *attachment) : attachment_(attachment) {}
    held(held &&other) noexcept : attachment_(std::exchange(other.attachment_, nullptr)) {}
    held &operator=(held other) noexcept {
        std::swap(attachment_, other.attachment_);
        return *this;
    }
    ~held() { weft_attachment_release(attachment_); }
    void *get() const { return attachment_; }
    // Leaves it to the world, which drops it at its end.
    void *leave() { return std::exchange(attachment_, nullptr); }

  private:
    void *attachment_ = nullptr;
};

// The ctx of a callback. Its payload is a lambda, or whatever else the callback needs.
struct closure : context {
    void *payload;
    void (*destroy)(void *payload); // null until the payload has been made, which may throw
};

template <class Payload> Payload &payload_of(void *ctx) {
    return *static_cast<Payload *>(static_cast<closure *>(ctx)->payload);
}

// A payload that is about to be moved into a closure. One of plain bytes has neither function.
struct lambda {
    void *original;
    size_t size, align;
    void (*move)(void *room, void *original) = nullptr;
    void (*destroy)(void *payload) = nullptr;

    template <class F>
    WEFT_ALWAYS_ explicit lambda(F &f) : original(__builtin_addressof(f)), size(sizeof(F)), align(alignof(F)) {
        if constexpr (!std::is_trivially_copyable_v<F>) {
            move = [](void *room, void *from) { ::new (room) F(std::move(*static_cast<F *>(from))); };
            destroy = [](void *payload) { static_cast<F *>(payload)->~F(); };
        }
    }
};

// A closure that lives for as long as the world uses it. One that needs no destructor leaves the world no function to
// call, so its library can be unloaded before it goes.
WEFT_APART_ held enclose(link to, const lambda &f, const char *name = nullptr, size_t head_size = sizeof(closure)) {
    shared_state *shared = state_for_setting_up(to);
    const size_t offset = (head_size + f.align - 1) & ~(f.align - 1);
    weft_attachment_desc desc{name, offset + f.size, f.align, nullptr};
    if (f.destroy)
        desc.drop = [](void *ctx) {
            if (auto *made = static_cast<closure *>(ctx); made->destroy) made->destroy(made->payload);
        };
    held result(shared ? weft_attachment_create(to.raw, &desc) : nullptr);
    if (auto *made = static_cast<closure *>(result.get())) {
        *made = {{shared}, static_cast<char *>(result.get()) + offset, nullptr};
        f.move ? f.move(made->payload, f.original) : void(std::memcpy(made->payload, f.original, f.size));
        made->destroy = f.destroy;
    }
    return result;
}

template <class F> held enclose_copy(link to, F f, bool needs_destructor = true) {
    lambda copy(f);
    if (!needs_destructor) copy.destroy = nullptr;
    return enclose(to, copy);
}

// Calls a lambda with as much of the world and one more argument as it takes.
template <class F, class World, class Extra>
decltype(auto) call_with_world(F &f, World &here, [[maybe_unused]] Extra extra) {
    if constexpr (std::is_invocable_v<F &, World &, Extra>) {
        return f(here, extra);
    } else if constexpr (std::is_invocable_v<F &, World &>) {
        return f(here);
    } else if constexpr (std::is_invocable_v<F &>) {
        return f();
    } else {
        static_assert(never<F>, "Weft: this lambda takes nothing, or (weft::world &), or that and then a system's dt, "
                                "a state's name or a sync test's index");
        return false;
    }
}

} // namespace weft::detail

#endif
