/* Printing JSON text, and packed values as JSON. */
#include "print.h"

#include <float.h>

enum { FIRST_CAPACITY = 4096, NUMBER_BYTES = 48 };

static void print_span(wf_json_printer *p, const char *text, size_t size) {
    if (p->call->result != WEFT_OK || !size) return;
    if (size > p->capacity - p->size) {
        size_t capacity = 2 * p->capacity + size + FIRST_CAPACITY;
        bool fits = p->capacity < SIZE_MAX / 4 && size < SIZE_MAX / 4;
        char *larger = fits ? weft_world_resize(p->call->world, p->text, p->capacity, capacity, 1) : NULL;
        if (!larger) {
            wf_json_out_of_memory(p->call);
            return;
        }
        p->text = larger;
        p->capacity = capacity;
    }
    memcpy(p->text + p->size, text, size);
    p->size += size;
}

void wf_json_print(wf_json_printer *p, const char *text) { print_span(p, text, strlen(text)); }

bool wf_json_print_finish(wf_json_printer *p, weft_bytes *json) {
    weft_world *w = p->call->world;
    void *exact = p->call->result == WEFT_OK ? weft_world_resize(w, p->text, p->capacity, p->size, 1) : NULL;
    if (exact) {
        *json = (weft_bytes){exact, p->size};
        return true;
    }
    if (p->text) weft_world_resize(w, p->text, p->capacity, 0, 1);
    return wf_json_out_of_memory(p->call);
}

static bool is_text(const unsigned char *bytes, size_t size) {
    uint32_t code = 0;
    for (size_t i = 0, length; i < size; i += length) {
        length = wf_json_character(bytes + i, size - i, &code);
        if (!length || !code) return false;
    }
    return true;
}

static void print_text(wf_json_printer *p, const unsigned char *bytes, size_t size) {
    static const char special[] = "\"\\\n\r\t", letters[] = "\"\\nrt";
    uint32_t code = 0;
    wf_json_print(p, "\"");
    for (size_t i = 0, length; i < size; i += length) {
        length = wf_json_character(bytes + i, size - i, &code);
        const char *found = length == 1 ? strchr(special, (int)code) : NULL;
        char escape[NUMBER_BYTES];
        if (found)
            print_span(p, (const char[]){'\\', letters[found - special]}, 2);
        else if (code < ' ' || (code >= 0x7F && code <= 0x9F))
            print_span(p, escape, (size_t)snprintf(escape, sizeof escape, "\\u%04x", (unsigned)code));
        else
            print_span(p, (const char *)bytes + i, length);
    }
    wf_json_print(p, "\"");
}

static void print_hex(wf_json_printer *p, const unsigned char *bytes, size_t size) {
    static const char digits[] = "0123456789abcdef";
    wf_json_print(p, "{\"hex\": \"");
    for (size_t i = 0; i < size; i++) print_span(p, (const char[]){digits[bytes[i] >> 4], digits[bytes[i] & 15]}, 2);
    wf_json_print(p, "\"}");
}

void wf_json_print_bytes(wf_json_printer *p, const void *data, size_t size) {
    if (is_text(data, size))
        print_text(p, data, size);
    else
        print_hex(p, data, size);
}

void wf_json_print_name(wf_json_printer *p, const char *name) {
    if (p->call->result != WEFT_OK) return;
    if (strlen(name) > WF_JSON_NAME_BYTES)
        wf_json_refuse_long_name(p->call, name);
    else if (is_text((const unsigned char *)name, strlen(name)))
        print_text(p, (const unsigned char *)name, strlen(name));
    else
        wf_json_refuse(p->call, "the name %.100s is not UTF-8, as names in JSON must be; rename it", name);
}

static void print_signed(wf_json_printer *p, bool negative, uint64_t magnitude) {
    char number[NUMBER_BYTES];
    const char *quote = magnitude < WF_JSON_EXACT_LIMIT ? "" : "\"";
    (void)snprintf(number, sizeof number, "%s%s%llu%s", quote, negative ? "-" : "", (unsigned long long)magnitude,
                   quote);
    wf_json_print(p, number);
}

void wf_json_print_integer(wf_json_printer *p, uint64_t value) { print_signed(p, false, value); }

static void print_real(wf_json_printer *p, weft_scalar scalar, uint64_t bits) {
    char number[WEFT_MAX_REAL_TEXT] = "nan";
    if (bits != wf_json_plain_nan(scalar))
        weft_real_bits_to_text(scalar, bits, scalar == WEFT_SCALAR_FLOAT ? FLT_DIG : DBL_DIG, number);
    /* The words for what is not finite have an n, and no number has. */
    const char *quote = strchr(number, 'n') ? "\"" : "";
    wf_json_print(p, quote);
    wf_json_print(p, strcmp(number, "-0") == 0 ? "-0.0" : number);
    wf_json_print(p, quote);
}

static void print_element(wf_json_printer *p, weft_scalar scalar, const unsigned char *packed, uint32_t width) {
    uint64_t bits = wf_json_get(packed, width);
    if (scalar == WEFT_SCALAR_BOOL)
        wf_json_print(p, bits ? "true" : "false");
    else if (scalar == WEFT_SCALAR_FLOAT || scalar == WEFT_SCALAR_DOUBLE)
        print_real(p, scalar, bits);
    else if (!bits && (scalar == WEFT_SCALAR_STRING || scalar == WEFT_SCALAR_ENTITY))
        wf_json_print(p, "null");
    else if (scalar == WEFT_SCALAR_STRING)
        wf_json_print_bytes(p, p->document->texts[bits - 1].data, p->document->texts[bits - 1].size);
    else if (wf_json_is_signed(scalar) && packed[width - 1] & 0x80)
        print_signed(p, true, (0 - bits) & wf_json_all_bits(width));
    else
        wf_json_print_integer(p, bits);
}

/* Text always leaves room for its NUL, so that a name typed one letter too long is refused when it is read. */
static void print_chars(wf_json_printer *p, const unsigned char *chars, uint32_t length, bool opaque) {
    uint32_t used = length;
    while (used && !chars[used - 1]) used--;
    if (opaque || (used == length && length > 1))
        print_hex(p, chars, length);
    else
        wf_json_print_bytes(p, chars, used);
}

void wf_json_print_field(wf_json_printer *p, const weft_document_type *type, const weft_field_info *field,
                         const unsigned char *value) {
    const unsigned char *packed = value + field->offset;
    if (field->scalar == WEFT_SCALAR_CHAR) {
        print_chars(p, packed, field->length, type->encoding == WEFT_ENCODING_OPAQUE);
        return;
    }
    uint32_t width = field->size / field->length;
    for (uint32_t i = 0; i < field->length; i++, packed += width) {
        if (field->length > 1) wf_json_print(p, i ? ", " : "[");
        print_element(p, field->scalar, packed, width);
    }
    if (field->length > 1) wf_json_print(p, "]");
}

void wf_json_print_value(wf_json_printer *p, const weft_document_column *column, uint32_t index) {
    const weft_document_type *type = &p->document->types[column->type];
    wf_json_print(p, "{");
    for (uint32_t i = 0; i < type->field_count; i++) {
        if (i) wf_json_print(p, ", ");
        wf_json_print_name(p, type->fields[i].name);
        wf_json_print(p, ": ");
        wf_json_print_field(p, type, &type->fields[i],
                            (const unsigned char *)column->values + (size_t)index * type->size);
    }
    wf_json_print(p, "}");
}
