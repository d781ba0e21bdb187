/* What a JSON call carries: its name, its first error, its place in the text and its scratch memory. */
#ifndef WF_JSON_CALL_H
#define WF_JSON_CALL_H

#include <weft/json.h>

#include <stdio.h>
#include <stdlib.h>

#if (defined(__GNUC__) || defined(__clang__)) && !defined(_WIN32)
#define WF_JSON_PRINTF(text, first) __attribute__((format(printf, text, first)))
#else
#define WF_JSON_PRINTF(text, first)
#endif

/* Integers beyond this are written as strings, because most programs read numbers as doubles. */
#define WF_JSON_EXACT_LIMIT ((uint64_t)1 << 53)

enum { WF_JSON_OWNER_BYTES = 128, WF_JSON_MESSAGE_BYTES = 1280, WF_JSON_KINDS = 3, WF_JSON_ENCODINGS = 3 };

/* The limits that docs/json.md states. A conversion may add the allowance, and the factor times its input's size. */
enum { WF_JSON_NAME_BYTES = 65535, WF_JSON_DEPTH = 2048, WF_JSON_ALLOWANCE_MIB = 32, WF_JSON_FACTOR = 256 };

extern const char *const wf_json_kinds[WF_JSON_KINDS], *const wf_json_encodings[WF_JSON_ENCODINGS];

/* The part of the text that errors name. */
typedef struct wf_json_place {
    const char *owner;  /* such as "allocator" or "blob" */
    const char *label;  /* follows the owner, in quotes */
    weft_entity entity; /* follows the owner, where the text gives an entity a number */
    uint32_t ordinal;   /* one more than an index that follows the owner */
    uint32_t use;       /* one more than the index of the use of a prefab that this is in */
    uint32_t row;       /* in that prefab; above 0 for a part, which follows the owner */
    const char *part;   /* that part's label, or NULL */
    const char *type, *field;
    uint32_t element; /* one more than an index that follows the type */
} wf_json_place;

/* An entry of a list that ascends by name. */
typedef struct wf_json_name {
    const char *name;
    uint32_t index;
} wf_json_name;

typedef struct wf_json_call {
    weft_world *world;
    const char *name;
    const char *path; /* of the file in hand, or NULL */
    weft_result result;
    wf_json_place at;
    weft_scratch scratch;
    void *sorting_room;
    uint64_t input_size, expansion;
    const char **entity_names; /* for a load: by slot, what the text calls the entities whose IDs it left out */
    size_t entity_name_count;
    weft_bytes file; /* what was read from `path` */
    /* Its own error, which waits for wf_json_end. */
    weft_entity culprit;
    char message[WF_JSON_MESSAGE_BYTES];
} wf_json_call;

static inline void wf_json_enter(wf_json_call *call, const char *owner, const char *type) {
    call->at = (wf_json_place){.owner = owner, .type = type};
}

/* Writes such as `entity 7` or `entity "tank1", part "gun"`, and gives its length. */
size_t wf_json_spell_owner(wf_json_place at, char text[WF_JSON_OWNER_BYTES]);

/* Reports the call's first error and returns false. */
bool wf_json_fail(wf_json_call *call, weft_result code, const char *format, ...) WF_JSON_PRINTF(3, 4);
#define wf_json_refuse(call, ...) wf_json_fail(call, WEFT_ERROR_FORMAT, __VA_ARGS__)

/* Appends to a message's list of choices. Where there is no room it ends the list with dots, and gives false. */
bool wf_json_append_choice(char *list, size_t capacity, const char *choice);

bool wf_json_out_of_memory(wf_json_call *call);

/* For a name of over WF_JSON_NAME_BYTES, which need not end in a NUL. */
bool wf_json_refuse_long_name(wf_json_call *call, const char *name);

/* Counts bytes that the input asks for without holding them, and refuses those past the limit. */
bool wf_json_expand(wf_json_call *call, uint64_t bytes, const char *advice);

/* weft_scratch_alloc and weft_scratch_array on the call's scratch. They give NULL only after an error. */
void *wf_json_alloc(wf_json_call *call, size_t count, size_t size);
void *wf_json_reserve(wf_json_call *call, void *items, size_t count, size_t size);

/* Frees what wf_json_reserve gave, before the call's end. */
static inline void wf_json_free(wf_json_call *call, void *items) {
    weft_scratch_array(call->world, &call->scratch, items, 0, 0);
}

/* A stable sort, which is quick on what is in order already. qsort may call malloc, and may take quadratic time. */
bool wf_json_sort(wf_json_call *call, void *items, size_t count, size_t size, int (*order)(const void *, const void *));

/* Searches records that start with their names and ascend by them. `*is_shared`: another has that name too. */
const void *wf_json_find_name(const void *records, size_t count, size_t size, const char *name, bool *is_shared);

/* Gives the length of the character that starts at `at`, or 0 where the bytes are not UTF-8. */
size_t wf_json_character(const unsigned char *at, size_t left, uint32_t *code);

/* The value of up to four hex digits, or -1 if one is not. It reads no further than that one. */
long wf_json_hex(const char *text, size_t digits);

/* Frees the scratch memory and gives the call's result. */
weft_result wf_json_end(wf_json_call *call);

/* Writes a checked document as text. */
bool wf_json_write(wf_json_call *call, const weft_document *document, weft_bytes *json);

/* Reads text into a binary save, for that load or, with NULL, for a conversion. With `skip_unknown`, a type that
 * nothing describes becomes a tag, for the load to drop. */
bool wf_json_read(wf_json_call *call, const void *json, size_t size, const weft_load_desc *load, weft_bytes *save);

/* Reads text into the prefab that is being made. */
bool wf_json_read_prefab(wf_json_call *call, const void *json, size_t size, weft_prefab_draft *draft);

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

/* The NaN that is written as just "nan". */
static inline uint64_t wf_json_plain_nan(weft_scalar scalar) {
    return scalar == WEFT_SCALAR_FLOAT ? 0x7FC00000u : 0x7FF8000000000000u;
}

static inline uint32_t wf_json_slot(weft_entity e) { return (uint32_t)(e % WEFT_MAX_SLOTS); }

static inline int wf_json_order(uint64_t a, uint64_t b) { return (a > b) - (a < b); }

/* Orders names, or records that start with theirs. Most differ in their first byte, and this runs for every value. */
static inline int wf_json_order_by_name(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    return *a != *b ? (unsigned char)*a - (unsigned char)*b : strcmp(a, b);
}

#endif
