/* What a JSON call carries: its name, its first error, its place in the text and its scratch memory. */
#ifndef WF_JSON_CALL_H
#define WF_JSON_CALL_H

#include <weft/json.h>

#if defined(__GNUC__) && !defined(_WIN32)
#define WF_JSON_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define WF_JSON_PRINTF(text, first)
#endif

/* Integers beyond this are written as strings, because most programs read numbers as doubles. */
#define WF_JSON_EXACT_LIMIT ((uint64_t)1 << 53)
#define WF_JSON_FLOAT_NAN 0x7FC00000u
#define WF_JSON_DOUBLE_NAN 0x7FF8000000000000u

enum { WF_JSON_OWNER_BYTES = 128, WF_JSON_TEXT_BYTES = 4, WF_JSON_KINDS = 3, WF_JSON_ENCODINGS = 3 };

extern const char *const wf_json_kinds[WF_JSON_KINDS], *const wf_json_encodings[WF_JSON_ENCODINGS];

typedef struct wf_json_call {
    weft_world *world;
    const char *name;
    const char *path; /* of the file in hand, or NULL */
    weft_result result;
    struct wf_json_block *blocks;
    char owner[WF_JSON_OWNER_BYTES]; /* such as "entity 7" */
    weft_entity entity;              /* where the text gives it a number */
    const char *type, *field;
    const char **entity_names; /* for a load: by slot, what the text calls the entities whose IDs it left out */
    size_t entity_name_count;
} wf_json_call;

/* Moves the place that errors name, and forgets its entity, type and field. */
void wf_json_enter(wf_json_call *call, const char *format, ...) WF_JSON_PRINTF(2, 3);

/* Reports the call's first error and returns false. */
bool wf_json_fail(wf_json_call *call, weft_result code, const char *format, ...) WF_JSON_PRINTF(3, 4);
#define wf_json_refuse(call, ...) wf_json_fail(call, WEFT_ERROR_FORMAT, __VA_ARGS__)

bool wf_json_out_of_memory(wf_json_call *call);

/* Zeroed room for `count` items, good until wf_json_end. NULL only after an error. */
void *wf_json_alloc(wf_json_call *call, size_t count, size_t size);

/* The array with room for one item more than its `count`, which must have grown one by one from NULL. */
void *wf_json_grow(wf_json_call *call, void *items, size_t count, size_t size);

/* Frees the scratch memory and gives the call's result. */
weft_result wf_json_end(wf_json_call *call);

/* Writes a checked document as text. */
bool wf_json_write(wf_json_call *call, const weft_document *document, weft_bytes *json);

/* Reads text into a binary save. With `keep_unknown`, a type that nothing describes becomes a tag, for a load to
 * refuse or drop. */
bool wf_json_read(wf_json_call *call, const void *json, size_t size, bool keep_unknown, weft_bytes *save);

static inline uint64_t wf_json_get(const unsigned char *packed, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) value |= (uint64_t)packed[i] << (8 * i);
    return value;
}

static inline void wf_json_put(unsigned char *packed, size_t size, uint64_t value) {
    for (size_t i = 0; i < size; i++) packed[i] = (unsigned char)(value >> (8 * i));
}

static inline uint64_t wf_json_all_bits(uint32_t width) {
    return width < sizeof(uint64_t) ? ((uint64_t)1 << 8 * width) - 1 : UINT64_MAX;
}

static inline bool wf_json_is_signed(weft_scalar scalar) {
    return scalar == WEFT_SCALAR_INT8 || scalar == WEFT_SCALAR_INT16 || scalar == WEFT_SCALAR_INT32 ||
           scalar == WEFT_SCALAR_INT64;
}

static inline uint32_t wf_json_slot(weft_entity e) { return (uint32_t)(e % WEFT_MAX_SLOTS); }

static inline int wf_json_order(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

#endif
