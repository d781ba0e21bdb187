// Rollback: the world hash, checkpoints and the sync test. The rules are those of rollback.h.
#ifndef WEFT_CPP_ROLLBACK_HPP
#define WEFT_CPP_ROLLBACK_HPP

#include "bundle.hpp"
#include "owner.hpp"

namespace weft {

/// Owns a copy of a world's state. It starts empty, and may be destroyed after its world.
class checkpoint {
  public:
    checkpoint() = default;
    explicit checkpoint(const detail::type_calls &of) : world_(of.raw()) {
        detail::guard checking(world_);
        owner_.keep(link_of(of), weft_checkpoint_create(world_),
                    [](void *made) { weft_checkpoint_destroy(static_cast<weft_checkpoint *>(made)); });
        checking.pass(true);
    }

    /// Refuses, by name, a move-only type that is in use.
    bool save() { return checked(weft_checkpoint_save); }
    bool restore() { return checked(weft_checkpoint_restore); }
    /// A restore that lets frames go on: the call for netcode.
    bool rollback() { return checked(weft_rollback); }

    weft_checkpoint *raw() const { return static_cast<weft_checkpoint *>(owner_.get()); }

  private:
    bool checked(weft_result (*call)(weft_checkpoint *)) { return raw() && detail::guard(world_).ok(call(raw())); }

    weft_world *world_ = nullptr;
    detail::owner owner_;
};

namespace detail {

/// The calls of weft::world for rollback.
class rollback_calls : public bundle_calls {
  public:
    /// 0 after an error.
    uint64_t hash() const {
        uint64_t result = 0;
        return guard(raw()).ok(weft_world_hash(raw(), &result)) ? result : 0;
    }

    /// Whether a recording is replaying what runs now, so that the game should play no sound for it.
    bool is_replaying() const { return weft_is_replaying(raw()); }

    /// Runs steps twice, and fails if the passes differ. A lambda applies the inputs before each step: it takes
    /// (weft::world &, uint32_t index), the world alone or nothing.
    bool sync_test(uint32_t steps = 1) { return test_sync({steps, nullptr, nullptr}); }
    template <class F> bool sync_test(uint32_t steps, F &&before_step) {
        struct inputs {
            shared_state *shared;
            F &apply;
        } borrowed{link_.shared, before_step};
        auto run = [](weft_world *w, uint32_t index, void *ctx) {
            auto &own = *static_cast<inputs *>(ctx);
            callback_world_for<F> lent(link{w, own.shared});
            contain(w, [&] { call_with_world(own.apply, lent.here, index); });
        };
        return test_sync({steps, run, &borrowed});
    }

  protected:
    using bundle_calls::bundle_calls;

  private:
    bool test_sync(const weft_sync_desc &desc) { return guard(raw()).ok(weft_sync_test(raw(), &desc)); }
};

} // namespace detail
} // namespace weft

#endif
