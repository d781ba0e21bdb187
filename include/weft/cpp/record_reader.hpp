// Reading the bytes that record.hpp writes into a struct that may have changed since. Anyone can edit a save, so no
// count is trusted.
#ifndef WEFT_CPP_RECORD_READER_HPP
#define WEFT_CPP_RECORD_READER_HPP

#include "record.hpp"

namespace weft::detail {

class record_reader {
  public:
    record_reader(const void *data, size_t size) : rest_(data, size) {}

    // Members that the bytes lack keep what `value` has.
    template <class T> bool read_all(T &value) {
        read(value, next_kind(), 0);
        if (!rest_.empty()) fail(damaged);
        return !problem;
    }

    const char *problem = nullptr;
    bytes member = "its value"; // the innermost one that has the problem

  private:
    static constexpr const char *damaged = "is damaged; load another save";

    // The members of one saved struct, which may come in any order.
    struct saved_struct {
        bytes members;
        uint32_t count;
        unsigned depth;
    };

    template <class M> void read(M &value, int kind, unsigned depth) {
        if constexpr (!check_member<M>() || kind_of<M>() == unsaved_kind) {
            skip(kind, depth);
        } else if constexpr (kind_of<M>() == text_kind) {
            bytes letters = expect(kind, text_kind) ? next_text() : "";
            value.assign(letters.data(), letters.size());
        } else if constexpr (kind_of<M>() == list_kind) {
            if (expect(kind, list_kind) && may_enter(depth)) read_list(value, depth + 1);
        } else if constexpr (kind_of<M>() == struct_kind) {
            if (expect(kind, struct_kind) && may_enter(depth)) read_struct(value, depth + 1);
        } else {
            auto bits = static_cast<word_of<sizeof(M)>>(next_number(kind, scalar_of<M>()));
            std::memcpy(static_cast<void *>(&value), &bits, sizeof bits);
        }
    }

    template <class M> void read_list(M &list, unsigned depth) {
        int kind = next_kind();
        uint32_t count = next_count(), done = 0;
        if constexpr (is_vector<M>) {
            for (list.clear(); done != count && !problem; done++) {
                auto element = typename M::value_type();
                read(element, kind, depth);
                list.push_back(std::move(element));
            }
        } else {
            for (; done != count && done != array_of<M>::length && !problem; done++) read(list[done], kind, depth);
            skip_lost_elements(kind, count - done, depth);
        }
    }

    template <class M> void read_struct(M &value, unsigned depth) {
        uint32_t count = next_count();
        const saved_struct saved{rest_, count, depth};
        skip_members(count, depth);
        const bytes after = rest_;
        each_member<M>([&](auto pointer, bytes name, const char *formerly) {
            int kind = find_member(saved, name, formerly);
            bytes outer = std::exchange(member, name);
            if (kind != unsaved_kind) read(*unconst(detail::address_of(value.*pointer)), kind, depth);
            if (!problem) member = outer;
            return !problem;
        });
        if (!problem) rest_ = after;
    }

    // Moves to the value of the saved member of that name, or else of its newest former name, and gives its kind.
    WEFT_APART_ int find_member(const saved_struct &saved, bytes name, const char *formerly) {
        for (; !name.empty() && !problem; name = next_name(formerly)) {
            rest_ = saved.members;
            for (uint32_t i = 0; i != saved.count; i++) {
                bool is_it = next_text() == name;
                int kind = next_kind();
                if (is_it) return kind;
                skip(kind, saved.depth);
            }
        }
        return unsaved_kind;
    }

    WEFT_APART_ void skip(int kind, unsigned depth) {
        if (kind == text_kind) return void(next_text());
        if (kind < text_kind) return void(take(size_of(kind)));
        if (!may_enter(depth)) return;
        if (kind == struct_kind) return skip_members(next_count(), depth + 1);
        if (kind != list_kind) return fail(damaged);
        int element = next_kind();
        skip_elements(element, next_count(), depth + 1);
    }
    void skip_members(uint32_t count, unsigned depth) {
        for (; count && !problem; count--) next_text(), skip(next_kind(), depth);
    }
    void skip_elements(int kind, uint32_t count, unsigned depth) {
        if (kind < text_kind) return void(take(uint64_t{count} * size_of(kind)));
        for (; count && !problem; count--) skip(kind, depth);
    }
    WEFT_APART_ void skip_lost_elements(int kind, uint32_t count, unsigned depth) {
        const char *lost = rest_.data();
        skip_elements(kind, count, depth);
        while (lost != rest_.data() && !*lost) lost++;
        if (lost != rest_.data())
            fail("was saved with more elements than fit now; keep the array as long, or make it a std::vector");
    }

    WEFT_APART_ uint64_t next_number(int kind, int wanted) {
        if (kind >= text_kind) return expect(kind, wanted);
        uint64_t bits = next_bits(size_of(kind));
        if (kind == WEFT_SCALAR_BOOL) bits = bits != 0;
        if (weft_scalar_convert(static_cast<weft_scalar>(kind), static_cast<weft_scalar>(wanted), &bits)) return bits;
        fail("was saved with a value that its type cannot hold now; give the member a new name or a wider type");
        return 0;
    }
    bool expect(int kind, int wanted) {
        if (kind != wanted) fail("was saved as another kind of thing; give the member a new name");
        return !problem;
    }
    bool may_enter(unsigned depth) {
        if (depth >= deepest_record) fail(damaged);
        return !problem;
    }

    static uint32_t size_of(int scalar) { return weft_scalar_packed_size(static_cast<weft_scalar>(scalar)); }
    int next_kind() { return static_cast<int>(next_bits(1)); }
    uint32_t next_count() { return static_cast<uint32_t>(next_bits(4)); }
    bytes next_text() { return take(next_count()); }
    WEFT_APART_ uint64_t next_bits(size_t size) {
        bytes taken = take(size);
        uint64_t bits = 0;
        for (size_t i = taken.size(); i-- > 0;) bits = bits << 8 | static_cast<unsigned char>(taken.data()[i]);
        return bits;
    }
    bytes take(uint64_t size) {
        if (size > rest_.size()) fail(damaged);
        bytes taken(rest_.data(), problem ? 0 : static_cast<size_t>(size));
        rest_ = {taken.end(), rest_.size() - taken.size()};
        return taken;
    }
    void fail(const char *why) {
        if (!problem) problem = why;
    }

    bytes rest_;
};

} // namespace weft::detail

#endif
