// Owning an object of a world, which may end before its owner does.
#ifndef WEFT_CPP_OWNER_HPP
#define WEFT_CPP_OWNER_HPP

#include "link.hpp"

namespace weft::detail {

// The world's record of an object that a C++ handle owns. Its drop tells the handle that the world has gone first.
struct kept : context {
    void *object;
    void (*destroy)(void *object);
    kept **handle; // null once it is abandoned
    kept *older, *newer;
};

// Owns a query, tracker, checkpoint or recording. It may end after its world, and in a job or a hook, as in a
// component's destructor. Then the object waits, and is destroyed when the next one is made.
class owner {
  public:
    owner() = default;
    owner(owner &&other) noexcept { take(other); }
    owner &operator=(owner &&other) noexcept {
        if (this == &other) return *this;
        reset();
        take(other);
        return *this;
    }
    ~owner() { reset(); }

    void *get() const { return kept_ ? kept_->object : nullptr; }

    // Takes an object that was just made, or destroys it if memory runs out.
    WEFT_APART_ void keep(link to, void *object, void (*destroy)(void *)) {
        shared_state *shared = object ? state_for_setting_up(to) : nullptr;
        kept *record = shared ? attach<kept>(to.raw, forget) : nullptr;
        if (!record && object) destroy(object);
        if (!record) return;
        *record = kept{{shared}, object, destroy, &kept_, shared->newest_kept, nullptr};
        if (record->older) record->older->newer = record;
        shared->newest_kept = kept_ = record;
        // Destroying one can abandon others.
        while (shared->has_abandoned.load() && weft_may_set_up(shared->own)) {
            shared->has_abandoned.store(0);
            for (kept *next = record->older; next;) {
                kept *old = std::exchange(next, next->older);
                if (!old->handle) end(old);
            }
        }
    }

    void reset() noexcept {
        if (kept_) let_go(std::exchange(kept_, nullptr));
    }

    // For an object that has been destroyed already.
    void disown() noexcept {
        if (kept_) kept_->destroy = [](void *) {};
        reset();
    }

  private:
    static void forget(void *record) {
        if (kept **handle = static_cast<kept *>(record)->handle) *handle = nullptr;
    }
    static void end(kept *record) {
        if (record->older) record->older->newer = record->newer;
        (record->newer ? record->newer->older : record->shared->newest_kept) = record->older;
        record->destroy(record->object);
        weft_attachment_release(record);
    }
    WEFT_APART_ static void let_go(kept *record) noexcept {
        record->handle = nullptr;
        if (weft_may_set_up(record->shared->own))
            end(record);
        else
            record->shared->has_abandoned.store(1);
    }
    void take(owner &other) noexcept {
        kept_ = std::exchange(other.kept_, nullptr);
        if (kept_) kept_->handle = &kept_;
    }

    kept *kept_ = nullptr;
};

} // namespace weft::detail

#endif
