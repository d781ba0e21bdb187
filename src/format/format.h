/* The save format, as docs/save-format.md describes it: from bytes to a document and back. */
#ifndef WF_FORMAT_FORMAT_H
#define WF_FORMAT_FORMAT_H

#include "format/codec.h"
#include "store/index.h"
#include "type/pack.h"

/* Like PNG's, it is changed by any transfer that takes the file for text. */
#define WF_SAVE_MAGIC "\x89WEFT\r\n\x1a"
/* The one field of an opaque or hook-saved payload. */
#define WF_SAVE_PAYLOAD "bytes"

enum {
    WF_SAVE_MAGIC_BYTES = sizeof WF_SAVE_MAGIC - 1,
    WF_SAVE_HEADER_BYTES = WF_SAVE_MAGIC_BYTES + 4 + 4 + 8,
    WF_SAVE_CHECKSUM_BYTES = 8,
    WF_SAVE_TEXT_BYTES = 4, /* a string in a packed value */

    WF_SAVE_HAS_RESOURCES = 1, /* the flags of a save */
    WF_SAVE_HAS_INBOXES = 2,
    WF_SAVE_ENABLEABLE = 1, /* the flags of a type */
    WF_SAVE_STARTS_OFF = 2,
    WF_SAVE_BUFFER = 4
};

static inline uint64_t wf_packed_get(const void *at, size_t size) {
    uint64_t value = 0;
    if (wf_is_little_endian())
        memcpy(&value, at, size);
    else
        for (size_t i = 0; i < size; i++) value |= (uint64_t)((const unsigned char *)at)[i] << (8 * i);
    return value;
}

static inline void wf_packed_put(void *at, size_t size, uint64_t value) {
    for (size_t i = 0; i < size; i++) ((unsigned char *)at)[i] = (unsigned char)(value >> (8 * i));
}

/* The zero bytes that bring a list of IDs to a multiple of their size, so that a reader need not copy them. */
static inline size_t wf_id_padding(uint64_t offset) { return (size_t)((0 - offset) % sizeof(weft_entity)); }

static inline size_t wf_bit_bytes(uint32_t count) { return ((size_t)count + 7) / 8; }

static inline bool wf_saved_bit(const unsigned char *bits, uint32_t row) { return bits[row / 8] >> (row % 8) & 1; }

static inline const unsigned char *wf_saved_value(const weft_document *document, const weft_document_column *column,
                                                  uint32_t row) {
    return (const unsigned char *)column->values + (size_t)row * document->types[column->type].size;
}

/* Where the packed values of a row start, and how many they are: a buffer's elements, or else one. */
static inline uint32_t wf_saved_start(const weft_document_column *column, uint32_t row) {
    return column->starts ? column->starts[row] : row;
}

static inline uint32_t wf_saved_length(const weft_document_column *column, uint32_t row) {
    return wf_saved_start(column, row + 1) - wf_saved_start(column, row);
}

static inline weft_entity wf_saved_target(const weft_document *document, const weft_document_column *edges,
                                          uint32_t index) {
    return wf_packed_get(wf_saved_value(document, edges, index), sizeof(weft_entity));
}

/* The text that a packed string names, or NULL. In a decoded document a NUL follows it. */
static inline const weft_document_text *wf_saved_text(const weft_document *document, const void *packed) {
    uint32_t number = (uint32_t)wf_packed_get(packed, WF_SAVE_TEXT_BYTES);
    return number ? &document->texts[number - 1] : NULL;
}

/* What an array of char holds before its final zeros. */
static inline weft_document_text wf_used_chars(const void *chars, size_t size) {
    while (size && !((const char *)chars)[size - 1]) size--;
    return (weft_document_text){chars, size};
}

/* Copy a range of enable bits from a column's words to a save's zeroed bytes, and back. */
void wf_bits_export(unsigned char *to, uint32_t to_row, const uint64_t *from, uint32_t from_row, uint32_t count);
void wf_bits_import(uint64_t *to, uint32_t to_row, const unsigned char *from, uint32_t from_row, uint32_t count);

/* Every document that a program is given, with the memory that weft_document_destroy frees. */
typedef struct wf_owned_document {
    weft_document document;
    wf_codec codec;
} wf_owned_document;

/* Such as "as fields". NULL for a number that is no encoding. */
const char *wf_encoding_words(weft_encoding encoding);

/* How a type's payload is saved. */
weft_encoding wf_encoding_of(const wf_type *type);

/* Refuses a type that owns memory and has no save hooks. */
bool wf_refuse_unhooked(wf_codec *codec, const wf_type *type);

/* Reads and checks a save. The document points into `data` and the codec's memory. */
bool wf_document_decode(wf_codec *codec, const void *data, size_t size, weft_document *document);

/* Verifies every rule of a document that does not depend on a world. */
bool wf_document_check(wf_codec *codec, const weft_document *document);

/* Writes a document that is known to be sound. */
bool wf_document_encode(wf_codec *codec, const weft_document *document, weft_bytes *save);

/* Its two steps, for a caller that has the memory. The size is 0 after an error. */
size_t wf_document_measure(wf_codec *codec, const weft_document *document);
void wf_document_write(const weft_document *document, void *out, size_t size);

#endif
