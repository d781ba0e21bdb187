// Basics: entities, errors, and how errors and exceptions pass between Weft's C frames and the program.
//
// Where exceptions are on, a call throws the first error that arises in it, or the first exception that one of its
// callbacks throws, once the C call has finished. Where they are off, errors go to the world's handler, and the call
// gives false, null or no entity. Nothing in weft::detail is API, though weft::world inherits its calls from there.
#ifndef WEFT_CPP_BASE_HPP
#define WEFT_CPP_BASE_HPP

#ifndef WEFT_HPP
#error "Include <weft/weft.hpp>, which brings in every topic."
#endif

#include "../weft.h"

#include <cstdarg>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <exception>
#include <initializer_list>
#include <new>
#include <type_traits>
#include <typeindex> // the lightest header that declares std::hash
#include <utility>

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define WEFT_EXCEPTIONS_ 1
#else
#define WEFT_EXCEPTIONS_ 0
#endif

#if WEFT_GNU_
#define WEFT_ALWAYS_ __attribute__((always_inline)) inline
#define WEFT_INLINED_ __attribute__((always_inline))
#define WEFT_APART_ __attribute__((noinline)) inline
#define WEFT_RARE_ __attribute__((noinline, cold)) inline
#define WEFT_PRINTF_(text, first) __attribute__((format(printf, text, first)))
#else
#define WEFT_ALWAYS_ __forceinline
#define WEFT_INLINED_
#define WEFT_APART_ __declspec(noinline) inline
#define WEFT_RARE_ WEFT_APART_
#define WEFT_PRINTF_(text, first)
#endif

namespace weft {

class world;

/// An entity's ID, as a plain value. As a reflected member it is an `entity` field, which follows copies and loads.
class entity {
  public:
    /// No entity; as the address of an event, the world.
    constexpr entity() = default;
    constexpr explicit entity(weft_entity id) : id_(id) {}

    constexpr weft_entity id() const { return id_; }
    /// An index for side tables: see weft_entity_slot.
    uint32_t slot() const { return weft_entity_slot(id_); }
    /// Whether it is an ID at all. Only world::is_alive tells whether the entity lives.
    constexpr explicit operator bool() const { return id_ != 0; }

    friend constexpr bool operator==(entity a, entity b) { return a.id_ == b.id_; }
    friend constexpr bool operator!=(entity a, entity b) { return a.id_ != b.id_; }
    friend constexpr bool operator<(entity a, entity b) { return a.id_ < b.id_; }
    friend constexpr bool operator>(entity a, entity b) { return a.id_ > b.id_; }
    friend constexpr bool operator<=(entity a, entity b) { return a.id_ <= b.id_; }
    friend constexpr bool operator>=(entity a, entity b) { return a.id_ >= b.id_; }

  private:
    weft_entity id_ = 0;
};

/// One of Weft's errors. `what()` names the call, what went wrong and the way out.
class error : public std::exception {
  public:
    explicit error(const weft_kept_error &kept) noexcept : kept_(kept) {}

    const char *what() const noexcept override { return kept_.message; }
    weft_result code() const noexcept { return kept_.code; }
    /// The entity involved, if one is.
    weft::entity entity() const noexcept { return weft::entity(kept_.entity); }
    /// The system that was running, or "".
    const char *system() const noexcept { return kept_.system; }
    uint64_t step() const noexcept { return kept_.step; }

  private:
    weft_kept_error kept_;
};

namespace detail {

template <class...> constexpr bool never = false;
template <class T> using bare = std::remove_cv_t<std::remove_reference_t<T>>;

template <class... Ts> struct pack {};
template <class... As, class... Bs> pack<As..., Bs...> operator+(pack<As...>, pack<Bs...>);

// The world's class is made of the topics, so in them it is complete only once a template is instantiated.
template <class Later> using world_for = std::conditional_t<never<Later>, void, world>;

template <class T> T *address_of(T &value) { return __builtin_addressof(value); }
template <class T> T *unconst(const T *pointer) { return const_cast<T *>(pointer); }

#if WEFT_EXCEPTIONS_

[[noreturn]] WEFT_RARE_ void throw_caught(weft_catch &caught) {
    if (caught.thrown) std::rethrow_exception(*static_cast<std::exception_ptr *>(caught.thrown));
    throw error(caught.error);
}

// `guard(w).pass(call(w))` makes a C call, and throws what went wrong in it.
class guard {
  public:
    WEFT_APART_ explicit guard(const weft_world *w) noexcept { weft_catch_begin(w, &caught_); }
    guard(const guard &) = delete;
    WEFT_APART_ ~guard() {
        if (!WEFT_LIKELY_(weft_catch_end(&caught_) == WEFT_OK)) weft_attachment_release(caught_.thrown);
    }
    template <class Result> WEFT_ALWAYS_ Result pass(Result result) {
        if (!WEFT_LIKELY_(caught_.error.code == WEFT_OK)) throw_caught(caught_);
        return result;
    }
    WEFT_ALWAYS_ bool ok(weft_result result) { return pass(result) == WEFT_OK; }
    // It will not throw, so any error from here on is a later one, for the handler.
    void give_up() {
        if (caught_.error.code == WEFT_OK) caught_.error.code = WEFT_ERROR_STATE, caught_.thrown = nullptr;
    }

  private:
    weft_catch caught_;
};

// Hands the exception in flight to the world, which brings it to the guard of the call that led to the callback.
WEFT_RARE_ void hand_over_exception(weft_world *w) noexcept {
    char message[WEFT_MAX_MESSAGE] = "weft: a callback threw, and no C++ call could throw that again; catch it there";
    try {
        throw;
    } catch (const std::exception &thrown) {
        std::snprintf(message, sizeof message,
                      "weft: a callback threw \"%.400s\", and no C++ call could throw that again; catch it there",
                      thrown.what());
    } catch (...) {
    }
    weft_attachment_desc desc;
    desc.size = sizeof(std::exception_ptr);
    desc.drop = [](void *thrown) { static_cast<std::exception_ptr *>(thrown)->~exception_ptr(); };
    void *thrown = weft_attachment_create(w, &desc);
    if (thrown) ::new (thrown) std::exception_ptr(std::current_exception());
    weft_throw(w, message, thrown);
}

// Runs the program's code under a C frame. False if it threw.
template <class Body> WEFT_ALWAYS_ bool contain(weft_world *w, Body &&body) noexcept {
    try {
        body();
        return true;
    } catch (...) {
        hand_over_exception(w);
        return false;
    }
}

#else

class guard {
  public:
    explicit guard(const weft_world *) {}
    template <class Result> Result pass(Result result) { return result; }
    bool ok(weft_result result) { return result == WEFT_OK; }
    void give_up() {}
};

template <class Body> WEFT_ALWAYS_ bool contain(weft_world *, Body &&body) {
    body();
    return true;
}

#endif

// Reports an error as the C library would, to whichever guard is open. Gives false.
// NOLINTNEXTLINE(cert-dcl50-cpp): the compiler checks the format, and one copy serves every caller
WEFT_PRINTF_(3, 4) WEFT_RARE_ bool report(weft_world *w, weft_result code, const char *format, ...) {
    char message[WEFT_MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    std::vsnprintf(message, sizeof message, format, arguments); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(arguments);
    weft_world_report(w, code, WEFT_NONE, message);
    return false;
}

inline bool report_no_memory(weft_world *w) {
    return report(w, WEFT_ERROR_MEMORY, "weft: out of memory; free some, or compact the world, and try again");
}

WEFT_RARE_ bool report_long_list(weft_world *w) {
    return report(w, WEFT_ERROR_LIMIT, "weft: a list has over %d types or names, or a path over %d; use fewer",
                  WEFT_MAX_TERMS, WEFT_MAX_PATH);
}

// Adds to one of a desc's lists, whose end is its first null. A null type is a failure that has been reported.
inline bool append(weft_world *w, const weft_type *(&types)[WEFT_MAX_TERMS], const weft_type *type) {
    for (const weft_type *&place : types)
        if (!place) return (place = type) != nullptr;
    return report_long_list(w);
}

} // namespace detail
} // namespace weft

template <> struct std::hash<weft::entity> {
    size_t operator()(weft::entity e) const noexcept { return static_cast<size_t>(e.id() ^ e.id() >> 32); }
};

#endif
