// The C query and the C cursor behind a loop.
#ifndef WEFT_CPP_CURSOR_HPP
#define WEFT_CPP_CURSOR_HPP

#include "owner.hpp"
#include "sorted.hpp"
#include "terms.hpp"

namespace weft::detail {

// The C query behind a weft::query, which is made when it is first needed. A copy starts without one.
class lasting_query {
  public:
    lasting_query() = default;
    lasting_query(const lasting_query &) {}
    lasting_query(lasting_query &&) = default;
    lasting_query &operator=(lasting_query other) noexcept { return owner_ = std::move(other.owner_), *this; }

    weft_query *get() const { return static_cast<weft_query *>(owner_.get()); }
    WEFT_ALWAYS_ weft_query *need(const selection &terms) { return WEFT_LIKELY_(get()) ? get() : make(terms); }

    sort_context sorting;

  private:
    WEFT_APART_ weft_query *make(const selection &terms) {
        descs whole;
        closures kept(terms.to);
        owner_.keep(terms.to, terms.describe(whole, kept) ? weft_query_create(terms.to.raw, &whole.query) : nullptr,
                    [](void *made) { weft_query_destroy(static_cast<weft_query *>(made)); });
        return get();
    }

    owner owner_;
};

// A loop, with the guard that covers it. It closes however it is left. Nothing here throws but the end of `finish`,
// since GCC keeps no float in a register across a call that may, and the lambda's own loop would pay for that.
class open_loop {
  public:
    // `opening` is one of the three below.
    template <class Opening>
    WEFT_APART_ open_loop(term_list wanted, const selection &terms, lasting_query &lasting, Opening opening) noexcept
        : single(wanted, terms.shape), world_(terms.to.raw), checking_(world_) {
        if (!contain(world_, [&] { open(terms, lasting, opening); })) weft_cursor_open(&cursor_, nullptr);
    }
    open_loop(const open_loop &) = delete;
    // The loop is still open only if its lambda has thrown.
    WEFT_APART_ ~open_loop() {
        checking_.give_up();
        close();
    }

    WEFT_ALWAYS_ weft_span *next_span() { return detail::next_span(world_, &cursor_); }
    WEFT_APART_ bool next_row() noexcept {
        for (; !single.next(); single.after = 0)
            if ((single.span = next_span()) == nullptr) return false;
        return true;
    }

    // Closes the loop, and throws what went wrong in it.
    WEFT_ALWAYS_ void finish() {
        close();
        checking_.pass(true);
    }

    struct kept {};
    struct at_once {};
    struct group {
        int64_t number;
    };

    single_row single;

  private:
    // Where no C query can be made, a loop goes straight from a desc. So does one over a query that is used at once.
    void open(const selection &terms, lasting_query &lasting, kept) {
        if (lasting.get() || weft_may_set_up(world_))
            weft_cursor_open(&cursor_, lasting.need(terms));
        else
            open(terms, lasting, at_once());
    }
    // Such a loop has all its groups once it is open, so their closure can go.
    void open(const selection &terms, lasting_query &lasting, at_once) {
        if (lasting.get()) return void(weft_cursor_open(&cursor_, lasting.get()));
        descs whole;
        closures made(terms.to);
        weft_cursor_open_desc(&cursor_, terms.describe(whole, made) ? world_ : nullptr, &whole.query);
    }
    void open(const selection &terms, lasting_query &lasting, group which) {
        weft_cursor_open_group(&cursor_, lasting.need(terms), which.number);
    }

    WEFT_APART_ void close() noexcept {
        contain(world_, [&] { weft_cursor_close(&cursor_); });
    }

    weft_world *world_;
    guard checking_;
    weft_cursor cursor_;
};

// A lambda that captures nothing gains nothing from being among its caller's variables, and may lose registers to them.
template <class Body, class F> WEFT_APART_ void visit_apart(F &f, shared_state *shared, open_loop &rows, bool splits) {
    Body::visit(f, shared, rows, splits, 0);
}

} // namespace weft::detail

#endif
