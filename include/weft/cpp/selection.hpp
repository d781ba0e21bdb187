// What a builder has been told. The descs of a query and a system take 10 kB, so it keeps a short list of edits to
// them.
#ifndef WEFT_CPP_SELECTION_HPP
#define WEFT_CPP_SELECTION_HPP

#include "loop.hpp"

namespace weft::detail {

struct descs {
    weft_query_desc query;
    weft_system_desc system;
};

// A member of those. An edit to a list goes to its first free entry.
struct desc_member {
    uint16_t offset;
    uint8_t size, room; // of an entry; 0 unless it is a list
};

#define WEFT_ONE_(member)                                                                                  \
    ::weft::detail::desc_member {                                                                          \
        offsetof(::weft::detail::descs, member), sizeof(std::declval<::weft::detail::descs &>().member), 0 \
    }
#define WEFT_MANY_(member)                                                                                  \
    ::weft::detail::desc_member {                                                                           \
        offsetof(::weft::detail::descs, member), sizeof(std::declval<::weft::detail::descs &>().member[0]), \
            std::extent_v<decltype(std::declval<::weft::detail::descs &>().member)>                         \
    }

// The closures that a desc points at, until the world has taken them.
struct closures {
    link to;
    void *made[WEFT_MAX_CONDITIONS + 2] = {};
    size_t count = 0;
    bool failed = false;

    explicit closures(link world) : to(world) {}
    closures(const closures &) = delete;
    WEFT_APART_ ~closures() {
        while (count) weft_attachment_release(made[--count]);
    }

    // A condition with more is refused, so those need not live.
    void *keep(held closure) {
        failed |= !closure.get();
        return count < WEFT_MAX_CONDITIONS + 2 ? made[count++] = closure.leave() : nullptr;
    }
};

class selection {
  public:
    // Finishes the descs with what takes a closure.
    using finisher = function<void(descs &, closures &)>;

    WEFT_APART_ explicit selection(link world) noexcept : to(world) {}
    WEFT_APART_ selection(const selection &other) = default;
    WEFT_APART_ selection &operator=(const selection &other) = default;
    WEFT_APART_ ~selection() = default;

    link to;
    loop_shape shape;
    uint8_t vias = 0;
    bool failed = false, selects = false, concurrent = false;
    finisher group_by;
    function<weft_condition(closures &)> run_if;

    template <class Value> void set(desc_member member, Value value) { edit(member, &value, sizeof value); }
    WEFT_APART_ void set_text(desc_member member, const char *letters) {
        if (letters) edit(member, letters, std::strlen(letters) + 1, true);
    }

    // A null type is a failure that has been reported.
    WEFT_APART_ void add(desc_member member, const weft_type *type, entity target = {}) {
        const weft_pair pair{type, target.id()};
        failed |= !type;
        selects |= member.offset < sizeof(weft_query_desc);
        edit(member, &pair, member.size);
    }

    WEFT_APART_ void add(desc_member member, type_facts &facts, role first_use) {
        add(member, know_type(to, facts, first_use));
    }

    WEFT_APART_ void add_terms(term_list terms) {
        for (const term_facts &term : terms) {
            const weft_type *type = know_type(to, *term.type, term.first_use);
            const weft_type_info *info = weft_type_describe(to.raw, type);
            if (info && info->kind == WEFT_KIND_RESOURCE && term.first_use == role::component)
                failed = !guard(to.raw).pass(
                    report(to.raw, WEFT_ERROR_ARGUMENT,
                           "weft_query_create: %s is a resource; list the terms, with weft::resource<> around it",
                           type->name));
            if (!type || (!term.is_optional && term.found_in != source::resource)) add(WEFT_MANY_(query.include), type);
            if (info && info->sparse && info->kind == WEFT_KIND_COMPONENT && term.found_in == source::column)
                shape.sparse |= uint64_t{1} << term.place;
        }
    }

    // False after an error.
    WEFT_APART_ bool describe(descs &whole, closures &kept) const {
        edit_head head;
        for (const char *at = edits_.data(), *end = at + edits_.size(); at != end && !failed; at += head.size) {
            std::memcpy(&head, at, sizeof head);
            at += sizeof head;
            char *place = free_place(whole, head.member);
            if (!place) return false;
            std::memcpy(place, head.is_text ? static_cast<const void *>(&at) : at, head.member.size);
        }
        if (group_by) group_by(whole, kept);
        if (run_if) whole.system.run_if = run_if(kept);
        return !failed && !kept.failed;
    }

  private:
    // The new value follows it. That of a text is the address of its letters, which follow.
    struct edit_head {
        size_t size;
        desc_member member;
        bool is_text;
    };

    WEFT_APART_ void edit(desc_member member, const void *value, size_t size, bool is_text = false) {
        const edit_head head{size, member, is_text};
        edits_.append(&head, sizeof head);
        edits_.append(value, size);
    }

    // Every entry of a list starts with a pointer.
    char *free_place(descs &whole, desc_member member) const {
        char *place = reinterpret_cast<char *>(&whole) + member.offset;
        for (const void *taken = nullptr; member.room; place += member.size) {
            std::memcpy(&taken, place, sizeof taken);
            if (!taken) break;
            if (!--member.room) return report_long_list(to.raw), nullptr;
        }
        return place;
    }

    byte_store edits_;
};

} // namespace weft::detail

#endif
