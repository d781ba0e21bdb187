/* Types: handles, registration, fields and values. */
#ifndef WEFT_TYPE_H
#define WEFT_TYPE_H

#include "base.h"

WEFT_BEGIN_

/** A type's handle. The name is its identity, so a handle is good in every world, thread and shared library.
 *  To make one at run time, zero it and fill in the name; with `size` and `align` left 0 it takes the world's.
 *  Weft caches a hash in the handle: keep it in writable memory, and zero it again before renaming it. */
struct weft_type {
    const char *name WEFT_ZERO_;
    uint32_t size WEFT_ZERO_, align WEFT_ZERO_;
    uint64_t private_key WEFT_ALIGNED_8_ WEFT_ZERO_;
    /** The type as C spells it, by which other structs' members name it: "Hit". Its members may follow, and then give
     *  its fields: "Hit { weft_entity victim; float amount; }". NULL: it is spelled as it is named. */
    const char *declaration WEFT_ZERO_;
};

/** `WEFT_STRUCT(Hit, { weft_entity victim; float amount; });` defines a struct, its typedef and its handle, at file or
 *  namespace scope. Registration takes the fields from the members, and refuses by name one that it cannot describe.
 *  A member whose type is another struct needs that one to be registered first. */
#define WEFT_STRUCT(T, ...) WEFT_STRUCT_(T, #T, __VA_ARGS__)
/** Declares the handle of a type that is defined elsewhere, at file or namespace scope. */
#define WEFT_DECLARE(T) WEFT_DECLARE_AS(T, #T)
/** The same, under another name in saves and messages. */
#define WEFT_DECLARE_AS(T, name) \
    WEFT_COPYABLE_(T)            \
    WEFT_HANDLE_(T, name, sizeof(T), WEFT_ALIGN_(T), WEFT_TEXT_(T))
/** Declares a C++ type that is not trivially copyable, on the promise that `memcpy` can move it. That is false of
 *  std::string and of most containers: <weft/weft.hpp> takes those with no declaration. */
#define WEFT_DECLARE_RELOCATABLE(T) WEFT_HANDLE_(T, #T, sizeof(T), WEFT_ALIGN_(T), WEFT_TEXT_(T))
/** Declares a tag: a type with no data and no typedef. */
#define WEFT_DECLARE_TAG(T) \
    WEFT_TAG_(T)            \
    WEFT_HANDLE_(T, #T, 0, 1, WEFT_NO_TEXT_)
/** The handle of a declared type. */
#define WEFT_TYPE(T) WEFT_HANDLE_OF_(T)

typedef enum weft_kind { WEFT_KIND_COMPONENT, WEFT_KIND_RELATIONSHIP, WEFT_KIND_RESOURCE } weft_kind;

typedef struct weft_field {
    const char *name WEFT_ZERO_; /**< A member's path as C spells it: `x`, `center.x`, `slot[0].item`. */
    /** "bool", "char", "int", "int8_t" to "uint64_t", "float", "double", "entity", "string" (`const char *`),
     *  "pointer", or an array such as "float[4]". */
    const char *type WEFT_ZERO_;
    uint32_t offset WEFT_ZERO_, size WEFT_ZERO_; /**< Size 0: Weft lays the field out as a C compiler would. */
    const char *formerly WEFT_ZERO_;             /**< Its names in older saves, newest first, with commas. */
    uint32_t private_holds WEFT_ZERO_;
} weft_field;

/** Describes a member of a struct. For a member of a WEFT_STRUCT, `type` may leave out an array's length, and for one
 *  that is a struct it is "struct" or a registered type's name. An entry for an array's first scalar stands for the
 *  whole array. */
#define WEFT_FIELD(T, member, type) WEFT_RENAMED_FIELD(T, member, type, NULL)
/** Describes a member that older saves know by another name. */
#define WEFT_RENAMED_FIELD(T, member, type, formerly) \
    { #member, type, offsetof(T, member), sizeof(WEFT_CAST_(T *, 0)->member), formerly, WEFT_HOLDS_(T, member) }

/** The bytes of one field, by name. `size` must be the field's. */
typedef struct weft_field_value {
    const char *name WEFT_ZERO_;
    const void *data WEFT_ZERO_;
    size_t size WEFT_ZERO_;
} weft_field_value;

/** Takes the bytes of a save hook. Gives false when memory has run out. */
typedef bool weft_write_fn(void *sink, const void *data, size_t size);

/** Reads, and may change, the weft_entity at `id`. */
typedef bool weft_id_fn(void *id, void *visitor);

struct weft_document;
struct weft_document_type;

/** Hooks may read the world but not change it, and run on workers when a job sets a value. A `drop` hook must not read
 *  entities' values that have one, since the same call may have dropped them already. */
typedef struct weft_type_desc {
    const weft_type *type WEFT_ZERO_;
    weft_kind kind WEFT_ZERO_;
    /** Needed to hash or save, unless the type is a WEFT_STRUCT: then each amends the member of its name, with a former
     *  name or with what the text does not tell, such as an enum's type. Never a relationship's `target`. */
    weft_field fields[WEFT_MAX_FIELDS] WEFT_ZERO_;
    const void *defaults WEFT_ZERO_;                   /**< NULL: zero bytes. */
    const weft_type *needs[WEFT_MAX_TERMS] WEFT_ZERO_; /**< Registered components, added along with this one. */
    /** Normalises each value given to a set or spawn, and the defaults once. False refuses it. */
    bool (*init)(void *value, void *ctx) WEFT_ZERO_;
    /** Duplicates a value, the defaults included, into uninitialised memory. False means out of memory. */
    bool (*copy)(void *to, const void *from, void *ctx) WEFT_ZERO_;
    /** Releases a value, exactly once. Without `copy`, a successful set takes ownership, the default is zero
     *  bytes, and whatever would duplicate a value is refused. */
    void (*drop)(void *value, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;       /**< Passed to every hook. */
    bool opaque WEFT_ZERO_;     /**< No fields, yet safe to hash and save as bytes: no padding or pointers. */
    bool transient WEFT_ZERO_;  /**< Neither hashed nor saved. */
    bool enableable WEFT_ZERO_; /**< A component with an on/off bit per entity. */
    bool starts_off WEFT_ZERO_; /**< That bit is off when the component is added. */
    bool exclusive WEFT_ZERO_;  /**< A relationship with one target per entity. */
    /** A component that lives in a set of its own, so that adding or removing it moves no row. It has no column and
     *  cannot be enableable. One that is also `transient` is local: checkpoints do not hold it, and it can need, and be
     *  needed by, only local ones. Or a relationship whose targets share an archetype, which implies an index. */
    bool sparse WEFT_ZERO_;
    bool reverse_index WEFT_ZERO_;   /**< A relationship that can be walked from its targets. */
    bool cascade_delete WEFT_ZERO_;  /**< Sources die with their target. Needs `exclusive` and an index. */
    const char *formerly WEFT_ZERO_; /**< The type's names in older saves, newest first, with commas. */
    /** Writes a value as bytes for saves and the hash, in place of its fields. Needed where there is a `drop`. */
    bool (*save)(const void *value, weft_write_fn *write, void *sink, void *ctx) WEFT_ZERO_;
    /** Builds a value in zeroed memory from what `save` wrote. False refuses the bytes. */
    bool (*load)(void *value, const void *data, size_t size, void *ctx) WEFT_ZERO_;
    /** Defaults by field name, laid over `defaults`: for types whose layout Weft chooses. */
    const weft_field_value *field_defaults WEFT_ZERO_;
    size_t field_default_count WEFT_ZERO_;
    /** A component that holds any number of elements, of which the type describes one: see buffer.h. It has data and no
     *  hooks, and cannot be sparse. */
    bool buffer WEFT_ZERO_;
    /** `copy` serves only to take a value that is given, as `defaults` is, and to make one from the type's defaults.
     *  Whatever would duplicate a value in the world is refused, as for a type with `drop` alone. Needs both hooks. */
    bool move_only WEFT_ZERO_;
    /** Fields that a compiler or a binding has worked out, in place of `fields` and the handle's declaration: up to
     *  WEFT_MAX_STRUCT_FIELDS, by ascending offset, and of a relationship with `target` first. The handle gives the
     *  size. Bytes that are in no field are neither hashed nor saved. */
    const struct weft_field_info *exact_fields WEFT_ZERO_;
    size_t exact_field_count WEFT_ZERO_;
    /** Unless the type is transient, the hash and saves refuse it while it is in use, and their error ends with this
     *  text, which is a reason and a way out: "it has no lasting name; give it one". */
    const char *unsaved_because WEFT_ZERO_;
    /** Calls `visit` on each ID that a value holds outside its fields, so that those follow copies and a job's spawns
     *  as `entity` fields do. It stops, and gives false, if `visit` does. It must not call Weft, and must return.
     *  Needs `copy`. */
    bool (*visit_entities)(void *value, weft_id_fn *visit, void *visitor, void *ctx) WEFT_ZERO_;
    /** As `load`, which it needs, for a save from when the type had fields and no hooks. `packed` is one value of
     *  `saved`. */
    bool (*load_fields)(void *value, const struct weft_document *document, const struct weft_document_type *saved,
                        const void *packed, void *ctx) WEFT_ZERO_;
    /** Runs when a set is about to drop `old` and store `fresh` in its place, and may change both. So a value that is
     * kept outside its column can stay at its address. Needs `copy`. Not for a relationship. */
    void (*overwrite)(void *old, void *fresh, void *ctx) WEFT_ZERO_;
} weft_type_desc;

/** Registers a type; everything in the desc is copied. Registering a name again, with no scope open and the same
 *  layout, flags and needs, replaces its hooks and defaults. Any other difference is WEFT_ERROR_CONFLICT. */
WEFT_API weft_result weft_register_raw(weft_world *w, const weft_type_desc *desc);

/** `weft_register_component(w, Burning, .enableable = true)`: the options are weft_type_desc members. */
#define weft_register_component(w, ...) WEFT_REGISTER_(w, WEFT_KIND_COMPONENT, __VA_ARGS__, )
/** Registers a struct that starts with `weft_entity target`. */
#define weft_register_relationship(w, ...) WEFT_REGISTER_(w, WEFT_KIND_RELATIONSHIP, __VA_ARGS__, )
/** Registers a type of which the world holds one value. */
#define weft_register_resource(w, ...) WEFT_REGISTER_(w, WEFT_KIND_RESOURCE, __VA_ARGS__, )

/** The world's own handle for a name, good until the world is destroyed. NULL, with no error, if it has none. */
WEFT_API const weft_type *weft_type_find(const weft_world *w, const char *name);

/** The world's types in the order of registration; NULL past the last. */
WEFT_API const weft_type *weft_type_at(const weft_world *w, uint32_t index);

/** The element type of a field. "int" is WEFT_SCALAR_INT32. Saves store these numbers. */
typedef enum weft_scalar {
    WEFT_SCALAR_BOOL,
    WEFT_SCALAR_CHAR,
    WEFT_SCALAR_INT8,
    WEFT_SCALAR_UINT8,
    WEFT_SCALAR_INT16,
    WEFT_SCALAR_UINT16,
    WEFT_SCALAR_INT32,
    WEFT_SCALAR_UINT32,
    WEFT_SCALAR_INT64,
    WEFT_SCALAR_UINT64,
    WEFT_SCALAR_FLOAT,
    WEFT_SCALAR_DOUBLE,
    WEFT_SCALAR_ENTITY,
    WEFT_SCALAR_STRING,
    WEFT_SCALAR_POINTER
} weft_scalar;

/** A scalar's spelling in a field type, or NULL for a number that is none. */
WEFT_API const char *weft_scalar_name(weft_scalar scalar);

/** Parses a field type such as "float[4]"; `length` is 1 where it is no array. False if it is not valid. */
WEFT_API bool weft_field_parse(const char *type, weft_scalar *scalar, uint32_t *length);

typedef struct weft_field_info {
    const char *name, *formerly;
    weft_scalar scalar;
    uint32_t length; /**< Elements. */
    uint32_t offset, size;
} weft_field_info;

typedef struct weft_type_info {
    const weft_type *type; /**< The world's handle, with the size and alignment. */
    weft_kind kind;
    const weft_field_info *fields; /**< As declared, after a relationship's `target`. */
    uint32_t field_count;
    const void *defaults;
    const char *formerly;
    bool opaque, transient, enableable, starts_off;
    bool exclusive, sparse, reverse_index, cascade_delete;
    bool has_save_hooks;
    bool buffer; /**< The size, fields and defaults are those of one element. */
    bool has_copy_hook;
} weft_type_info;

/** How a type was registered, good until it is registered again. NULL, with no error, if it is not registered. */
WEFT_API const weft_type_info *weft_type_describe(const weft_world *w, const weft_type *type);

/** Whether adding `type` brings `needed` with it, directly or through another type. False, with no error, if either
 *  is not registered. */
WEFT_API bool weft_type_needs(const weft_world *w, const weft_type *type, const weft_type *needed);

/** Copies the field `name` of `value` to `out`. `size` must be the field's. */
WEFT_API weft_result weft_field_read(const weft_world *w, const weft_type *type, const void *value, const char *name,
                                     void *out, size_t size);

/** Copies `data` into the field `name` of `value`. `size` must be the field's. A `string` field gets the world's copy
 *  of the text, which lasts until a compaction finds that the world does not hold it. */
WEFT_API weft_result weft_field_write(const weft_world *w, const weft_type *type, void *value, const char *name,
                                      const void *data, size_t size);

/** Fills `out` with the bytes of the type's defaults and then the given fields, ready for a set or spawn.
 *  A C initialiser, by contrast, zeroes what it omits. Strings stay the caller's until that set or spawn. */
WEFT_API weft_result weft_value_build(const weft_world *w, const weft_type *type, void *out,
                                      const weft_field_value *fields, size_t count);

typedef struct weft_value {
    const weft_type *type;
    const void *data; /**< NULL: the type's defaults. */
} weft_value;

WEFT_INLINE weft_value weft_make_value(const weft_type *type, const void *data);

/** `WEFT_VALUE(Position, {1, 2})` holds a temporary, so it is for arguments only. */
#define WEFT_VALUE(T, ...) weft_make_value(WEFT_TYPE(T), WEFT_TEMP_(T, __VA_ARGS__))
/** `WEFT_REF(Position, &place)` points at a variable. */
#define WEFT_REF(T, ...) weft_make_value(WEFT_TYPE(T), 1 ? (__VA_ARGS__) : WEFT_CAST_(const T *, 0))
/** A type's defaults, or a tag. */
#define WEFT_DEFAULT(T) weft_make_value(WEFT_TYPE(T), NULL)

WEFT_END_

#define WEFT_REGISTER_(w, K, T, ...) \
    weft_register_raw(w, WEFT_TEMP_(weft_type_desc, {.type = WEFT_TYPE(T), .kind = K, __VA_ARGS__}))

/* Only Microsoft's layout lets a member be aligned beyond a `#pragma pack`. The struct's own alignment then hides the
 * packing, so its members are withheld, and a "!" says so. */
struct weft_unpacked_ {
    uint64_t word;
};
#define WEFT_HIDES_PACKING_(T, P) \
    (WEFT_ALIGN_(P) < WEFT_ALIGN_(struct weft_unpacked_) && WEFT_ALIGN_(P) < WEFT_ALIGN_(T))

/* The macros among the members have been expanded on the way here. */
#define WEFT_STRUCT_(T, name, ...)                   \
    WEFT_TYPEDEF_(T)                                 \
    struct T __VA_ARGS__;                            \
    struct weft_packing_of_##T {                     \
        uint64_t word;                               \
    };                                               \
    WEFT_COPYABLE_(T)                                \
    WEFT_HANDLE_(T, name, sizeof(T), WEFT_ALIGN_(T), \
                 WEFT_HIDES_PACKING_(T, struct weft_packing_of_##T) ? #T "!" : WEFT_LONG_TEXT_ #T " " #__VA_ARGS__)
#define WEFT_TEXT_(T) #T

/* ISO C promises only 4,095 characters in a string. */
#if WEFT_GNU_
#define WEFT_LONG_TEXT_ __extension__
#else
#define WEFT_LONG_TEXT_
#endif

/* What the compiler takes a member, or each element of one, to be. A number has its size added. */
enum {
    WEFT_HOLDS_OTHER_ = 0x100,
    WEFT_HOLDS_BOOL_ = 0x200,
    WEFT_HOLDS_TEXT_ = 0x300,
    WEFT_HOLDS_INTEGER_ = 0x400,
    WEFT_HOLDS_REAL_ = 0x500
};
/* clang-format off */
#define WEFT_HOLDERS_(X)                                                                                     \
    X(bool, WEFT_HOLDS_BOOL_) X(char *, WEFT_HOLDS_TEXT_) X(const char *, WEFT_HOLDS_TEXT_)                  \
    X(float, WEFT_HOLDS_REAL_ + 4) X(double, WEFT_HOLDS_REAL_ + 8) X(char, WEFT_HOLDS_INTEGER_ + 1)          \
    X(signed char, WEFT_HOLDS_INTEGER_ + 1) X(unsigned char, WEFT_HOLDS_INTEGER_ + 1)                        \
    X(short, WEFT_HOLDS_INTEGER_ + 2) X(unsigned short, WEFT_HOLDS_INTEGER_ + 2)                             \
    X(int, WEFT_HOLDS_INTEGER_ + 4) X(unsigned, WEFT_HOLDS_INTEGER_ + 4)                                     \
    X(long, WEFT_HOLDS_INTEGER_ + sizeof(long)) X(unsigned long, WEFT_HOLDS_INTEGER_ + sizeof(long))         \
    X(long long, WEFT_HOLDS_INTEGER_ + 8) X(unsigned long long, WEFT_HOLDS_INTEGER_ + 8)
/* clang-format on */

#ifdef __cplusplus
extern "C++" {
/* A handle is found by overload on the type, so that namespaces and aliases work, and then on the last word of its
 * spelling, so that two typedefs of one struct stay two components. */
template <class T> struct weft_of_ {};
template <uint64_t Word> struct weft_word_ {
    weft_word_() = default;
    template <uint64_t Other> weft_word_(weft_word_<Other>) {}
};
constexpr uint64_t weft_last_word_(const char *text, uint64_t hash = 0) {
    return *text ? weft_last_word_(text + 1, *text == ':' ? 0 : hash * 131 + static_cast<uint64_t>(*text)) : hash;
}
constexpr uint64_t weft_digest_(const char *text, uint64_t hash) {
    for (; *text; text++) hash = hash * 131 + static_cast<unsigned char>(*text);
    return hash;
}
constexpr uint64_t weft_digest_(decltype(nullptr), uint64_t hash) { return hash; }
template <size_t Size, uint64_t QuotedName> struct weft_declared_ {
    static constexpr uint64_t quoted_name = QuotedName;
    static constexpr bool is_tag = Size == 0;
    const weft_type *handle;
    const weft_type *get() const { return handle; }
};
template <class T, size_t N> const T *weft_first_(const T (&items)[N]) { return items; }
template <class T, size_t N> char (&weft_length_(const T (&items)[N]))[N];

/* `bytes` is 0 for all but scalars and arrays of them, so that nothing asks the size of what may be incomplete. */
template <uint32_t Holds, size_t Bytes> struct weft_held_ {
    static constexpr uint32_t holds = Holds;
    static constexpr size_t bytes = Bytes;
};
template <class E, bool IsEnum = __is_enum(E)> struct weft_holds_ : weft_held_<WEFT_HOLDS_OTHER_, 0> {};
template <class E> struct weft_holds_<E, true> : weft_held_<WEFT_HOLDS_INTEGER_ + sizeof(E), sizeof(E)> {};
#define WEFT_HOLDER_(E, holds) \
    template <> struct weft_holds_<E> : weft_held_<holds, sizeof(E)> {};
WEFT_HOLDERS_(WEFT_HOLDER_)
template <class E, size_t N> using weft_holds_each_ = weft_held_<weft_holds_<E>::holds, N * weft_holds_<E>::bytes>;
template <class E, size_t N> struct weft_holds_<E[N], false> : weft_holds_each_<E, N> {};
/* For std::array, which its size tells from other templates of this shape. */
template <template <class, size_t> class Array, class E, size_t N>
struct weft_holds_<Array<E, N>, false> : weft_holds_each_<E, N> {};
template <template <class, size_t> class Array, class E, size_t N>
struct weft_holds_<Array<const E, N>, false> : weft_holds_each_<E, N> {};
template <class E> struct weft_holder_ {
    static constexpr uint32_t holds =
        weft_holds_<E>::bytes == sizeof(E) ? weft_holds_<E>::holds : uint32_t{WEFT_HOLDS_OTHER_};
};
template <class E> weft_holder_<E> weft_unqualified_(const volatile E *);
/* The type is deduced, since GCC warns of a template argument that has attributes, and from a function's result, since
 * no reference binds to a packed member. */
template <class E> decltype((weft_unqualified_)(static_cast<E *>(nullptr))) weft_holder_of_(E &(*)());
}
/* The brackets around the name stop a lookup by argument, which would instantiate the templates that a type names. */
#define WEFT_HOLDS_(T, member) \
    decltype((weft_holder_of_)(static_cast<decltype(WEFT_CAST_(T *, 0)->member) &(*)()>(nullptr)))::holds
#define WEFT_TYPEDEF_(T)
/* The files that declare a type alike share one function. The last parameter keeps apart those that do not. */
#define WEFT_HANDLE_(T, name, size, align, text)                                                          \
    extern "C++" {                                                                                        \
    WEFT_HIDDEN_ WEFT_UNUSED_ inline weft_declared_<size, weft_digest_(#name, 0)>                         \
    weft_handle_(weft_of_<T>, weft_word_<weft_last_word_(#T)>,                                            \
                 weft_word_<weft_digest_(text, weft_digest_(#name, (size)*256 + (align)))> * = nullptr) { \
        static weft_type handle = {name, size, align, 0, text};                                           \
        return {&handle};                                                                                 \
    }                                                                                                     \
    }                                                                                                     \
    static_assert(true, "")
#define WEFT_HANDLE_OF_(T) (weft_handle_(weft_of_<T>(), weft_word_<weft_last_word_(#T)>()).get())
#define WEFT_COPYABLE_(T)                                                                                             \
    static_assert(__is_trivially_copyable(T),                                                                         \
                  "Weft's C calls move values with memcpy, which this type does not allow: include <weft/weft.hpp>, " \
                  "and use it through weft::world with no declaration");
#define WEFT_TAG_(T) struct T;
#define WEFT_NO_TEXT_ nullptr
#define WEFT_ALIGN_(T) alignof(T)
#define WEFT_TEMP_(T, ...) weft_first_<T>({__VA_ARGS__})
#define WEFT_LIST_(T, ...) weft_first_<T>({__VA_ARGS__}), sizeof(weft_length_<T>({__VA_ARGS__}))
#else
/* An array is known by its address, and an array of arrays by the address of a row, to which it decays. */
/* clang-format off */
#define WEFT_HOLDER_(E, holds) E: holds,
#define WEFT_ROW_HOLDER_(E, holds) E (*)[]: holds, E const (*)[]: holds,
#define WEFT_HOLDS_(T, member)                                                                               \
    _Generic(&((T *)0)->member, WEFT_HOLDERS_(WEFT_ROW_HOLDER_)                                              \
             default: _Generic(((T *)0)->member, WEFT_HOLDERS_(WEFT_HOLDER_) WEFT_HOLDERS_(WEFT_ROW_HOLDER_) \
                               default: WEFT_HOLDS_OTHER_))
/* clang-format on */
#define WEFT_TYPEDEF_(T) typedef struct T T;
#define WEFT_HANDLE_(T, name, size, align, text) \
    WEFT_UNUSED_ static weft_type weft_type_of_##T = {name, size, align, 0, text}
#define WEFT_HANDLE_OF_(T) ((const weft_type *)&weft_type_of_##T)
#define WEFT_COPYABLE_(T)
#define WEFT_TAG_(T)
#define WEFT_NO_TEXT_ NULL
#define WEFT_ALIGN_(T) _Alignof(T)
#define WEFT_TEMP_(T, ...) ((T[1]){__VA_ARGS__})
#define WEFT_LIST_(T, ...) (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__}) / sizeof(T)
#endif

#endif
