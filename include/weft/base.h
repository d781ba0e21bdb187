/* Basics: the version, entity IDs, results, limits and the allocator.
 *
 * A call that cannot do its job changes nothing, returns a code (or NULL, or WEFT_NONE) and gives the world's
 * error handler one sentence. Calls that only look something up (`_find`, `_at`, `_describe`, `_parse`) report
 * nothing. Names that end in an underscore or start with `private_` are not API. */
#ifndef WEFT_BASE_H
#define WEFT_BASE_H

#ifndef WEFT_H
#error "Include <weft/weft.h>, which brings in every topic."
#endif

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_VERSION_MAJOR 1
#define WEFT_VERSION_MINOR 1
#define WEFT_VERSION_PATCH 0
/** Headers and libraries with the same value are binary compatible. */
#define WEFT_ABI (WEFT_VERSION_MAJOR * 1000 + WEFT_VERSION_MINOR)

/* Clang has GCC's extensions in every mode, but as clang-cl it does not define __GNUC__. */
#if defined(__GNUC__) || defined(__clang__)
#define WEFT_GNU_ 1
#else
#define WEFT_GNU_ 0
#endif

#if defined(_MSC_VER) && !defined(__clang__) && (!defined(_MSVC_TRADITIONAL) || _MSVC_TRADITIONAL)
#error "Weft's macros need the conforming preprocessor: compile with /Zc:preprocessor, in Visual Studio 2022 or later."
#endif

#if defined(_WIN32) && defined(WEFT_SHARED) && defined(WEFT_BUILDING)
#define WEFT_API __declspec(dllexport)
#elif defined(_WIN32) && defined(WEFT_SHARED)
#define WEFT_API __declspec(dllimport)
#elif WEFT_GNU_ && defined(WEFT_SHARED)
#define WEFT_API __attribute__((visibility("default")))
#else
#define WEFT_API
#endif

#if WEFT_GNU_
#define WEFT_UNUSED_ __attribute__((unused))
#define WEFT_FAST_ static inline __attribute__((always_inline, unused))
#elif defined(_MSC_VER)
#define WEFT_UNUSED_
#define WEFT_FAST_ static __forceinline
#else
#define WEFT_UNUSED_
#define WEFT_FAST_ static inline
#endif

/* Static data that is not exported lets a shared library be unloaded, and is never another library's by mistake. */
#if WEFT_GNU_ && !defined(_WIN32) && !defined(__CYGWIN__)
#define WEFT_HIDDEN_ __attribute__((visibility("hidden")))
#else
#define WEFT_HIDDEN_
#endif

/* An atomic access to 8 bytes needs them aligned, which 32-bit x86 leaves out everywhere but on Windows. */
#if WEFT_GNU_
#define WEFT_ALIGNED_8_ __attribute__((aligned(8)))
#else
#define WEFT_ALIGNED_8_
#endif

/* The library compiles these functions once more, exported, for bindings. */
#ifdef WEFT_EXPORT_INLINE_
#define WEFT_INLINE WEFT_API
#else
#define WEFT_INLINE WEFT_FAST_
#endif

#ifdef __cplusplus
#define WEFT_BEGIN_ extern "C" {
#define WEFT_END_ }
#define WEFT_ZERO_ = {}
#define WEFT_CAST_(T, ...) static_cast<T>(__VA_ARGS__)
#else
#define WEFT_BEGIN_
#define WEFT_END_
#define WEFT_ZERO_
#define WEFT_CAST_(T, ...) ((T)(__VA_ARGS__))
#endif

WEFT_BEGIN_

#define WEFT_MAX_SLOTS (1u << 22)   /**< Entity slots in a world; slot 0 holds none. */
#define WEFT_MAX_TYPES 4096         /**< Types in a world, the built-in ones included. */
#define WEFT_MAX_ENTITY_TYPES 255   /**< Types on an entity; each dense edge counts as one. */
#define WEFT_MAX_FIELDS 64          /**< Declared fields of a type. */
#define WEFT_MAX_STRUCT_FIELDS 4096 /**< Fields that the members of a WEFT_STRUCT flatten to. */
#define WEFT_MAX_TERMS 32           /**< Entries of a list in a desc. A shorter list ends at its first NULL. */
#define WEFT_MAX_ALIGN 128          /**< Alignment of a type. */
#define WEFT_MAX_SIZE (1u << 24)    /**< Bytes in one value. */
#define WEFT_MAX_NESTING 64 /**< Events emitted from inside events, and waves in a row that despawn nothing old. */
#define WEFT_CHUNK_ROWS 128 /**< Rows in a chunk, the unit in which jobs are cut by default. */

typedef struct weft_world weft_world;
typedef struct weft_archetype weft_archetype;
typedef struct weft_query weft_query;
typedef struct weft_type weft_type;

/** An entity's ID: generation * 2^22 + slot, below 2^53. */
typedef uint64_t weft_entity;
#define WEFT_NONE WEFT_CAST_(weft_entity, 0)  /**< Never an entity. */
#define WEFT_WORLD WEFT_CAST_(weft_entity, 0) /**< The world's own event address. */

typedef enum weft_result {
    WEFT_OK = 0,
    WEFT_ERROR_ARGUMENT,    /**< The call is wrong whatever the world holds. */
    WEFT_ERROR_DEAD_ENTITY, /**< The entity or target is dead, stale or made up. */
    WEFT_ERROR_MISSING,     /**< No such type, component, field, system, state or bundle. */
    WEFT_ERROR_CONFLICT,    /**< A name, key or slot is taken, layouts differ, or a cycle would form. */
    WEFT_ERROR_LIMIT,       /**< A stated limit would be passed. */
    WEFT_ERROR_STATE,       /**< Not allowed at this moment: in a scope, a job, a hook or a failed world. */
    WEFT_ERROR_MEMORY,      /**< The allocator, or a copy hook, failed. */
    WEFT_ERROR_FORMAT,      /**< A save is damaged, foreign, newer, or holds a value that does not fit. */
    WEFT_ERROR_IO           /**< A file could not be read or written. */
} weft_result;

typedef struct weft_error {
    weft_result code;
    const char *message; /**< The call, what went wrong and the way out. Valid until the next error. */
    weft_entity entity;  /**< WEFT_NONE where none is involved. */
    const char *system;  /**< The system that was running, or NULL. Valid as long as the message. */
    uint64_t step;       /**< The `step` of weft_world_time at that moment. */
} weft_error;

/** Receives errors, always on the thread that drives the world. It may read the world but not change it. */
typedef struct weft_error_handler {
    void (*report)(const weft_error *error, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
} weft_error_handler;

#define WEFT_MAX_MESSAGE 512      /**< Bytes in an error's message, its NUL included. */
#define WEFT_MAX_ERROR_SYSTEM 128 /**< Bytes of a system's name that an error holds, its NUL included. */

/** Where weft_error_keep stores an error. Set `code` back to WEFT_OK to make room for the next. */
typedef struct weft_kept_error {
    weft_result code;
    weft_entity entity;
    char message[WEFT_MAX_MESSAGE];
    char system[WEFT_MAX_ERROR_SYSTEM]; /**< Empty outside a system. */
    uint64_t step;
} weft_kept_error;

/** A handler that prints nothing and copies the first error into `kept`, a weft_kept_error: for programs and
 *  bindings that would rather look after a call than be called back. */
WEFT_API void weft_error_keep(const weft_error *error, void *kept);

typedef struct weft_allocator {
    /** Allocates (`block` is NULL), resizes, or frees (`new_size` is 0). NULL means out of memory, with `block`
     *  untouched. A block keeps its `align`, a power of two. One world never makes two calls at once. */
    void *(*resize)(void *ctx, void *block, size_t old_size, size_t new_size, size_t align)WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
} weft_allocator;

/** Bytes that a world allocated for the caller, who returns them with weft_bytes_free. An add-on makes
 *  them with weft_world_resize and an alignment of 1. */
typedef struct weft_bytes {
    void *data WEFT_ZERO_;
    size_t size WEFT_ZERO_;
} weft_bytes;

/** The library's version, such as "1.1.0". */
WEFT_API const char *weft_version(void);

/** The enumerator's spelling, such as "WEFT_ERROR_LIMIT". */
WEFT_API const char *weft_result_name(weft_result result);

WEFT_END_

#endif
