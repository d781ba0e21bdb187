/* Reading values: numbers, strings, bytes and fields, into their packed form. */
#include "reader.h"

enum { TEXT_RECORD_BYTES = 16 };

bool wf_json_is_whole(const char *text) {
    text += *text == '-';
    return *text && !text[strspn(text, "0123456789")];
}

/* The text of a number, or of a string that spells a whole one; otherwise NULL. */
static const char *number_in(const wf_json_node *value) {
    const char *text = wf_json_string(value);
    if (text) return wf_json_is_whole(text) ? text : NULL;
    return wf_json_is(value, WF_JSON_NUMBER) ? wf_json_text(value) : NULL;
}

/* A number with a point or an exponent stands for the nearest double, as it does to the program that wrote it. */
static bool whole_of_real(wf_json_call *call, const char *text, uint64_t *magnitude) {
    union {
        uint64_t bits;
        double real;
    } given = {0}, whole;
    if (!weft_real_bits_from_text(WEFT_SCALAR_DOUBLE, text + (*text == '-'), &given.bits) ||
        given.real >= (double)WF_JSON_EXACT_LIMIT)
        return wf_json_refuse(call, "%.40s is too large to be exact; write all its digits, with no point or exponent",
                              text);
    *magnitude = (uint64_t)(int64_t)given.real;
    whole.real = (double)(int64_t)*magnitude;
    /* By bits, because flush-to-zero would make a tiny fraction equal 0. */
    return whole.bits == given.bits || wf_json_refuse(call, "%.40s has a fraction; write a whole number", text);
}

bool wf_json_read_digits(wf_json_call *call, const char *text, uint64_t below_zero, uint64_t most, uint64_t *bits) {
    bool negative = *text == '-', huge = false;
    uint64_t magnitude = 0;
    if (wf_json_is_whole(text)) {
        for (const char *at = text + negative; *at; at++) {
            unsigned digit = (unsigned)(*at - '0');
            huge |= magnitude > (UINT64_MAX - digit) / 10;
            magnitude = magnitude * 10 + digit;
        }
    } else if (!whole_of_real(call, text, &magnitude)) {
        return false;
    }
    *bits = negative ? 0 - magnitude : magnitude;
    if (!huge && magnitude <= (negative ? below_zero : most)) return true;
    return wf_json_refuse(call, "%.40s does not fit; write a number from %s%llu to %llu", text, below_zero ? "-" : "",
                          (unsigned long long)below_zero, (unsigned long long)most);
}

bool wf_json_read_whole(wf_json_call *call, const wf_json_node *value, uint64_t below_zero, uint64_t most,
                        uint64_t *bits) {
    const char *text = number_in(value);
    return text ? wf_json_read_digits(call, text, below_zero, most, bits)
                : wf_json_refuse(call, "the value is %s; make it a whole number", wf_json_noun(value));
}

static bool read_real(wf_json_call *call, const wf_json_node *value, weft_scalar scalar, uint64_t *bits) {
    const char *number = number_in(value);
    if (number)
        return weft_real_bits_from_text(scalar, number, bits) ||
               wf_json_refuse(call, "%.40s does not fit a %s; write a smaller number", number,
                              weft_scalar_name(scalar));
    const char *text = wf_json_string(value) ? wf_json_string(value) : "";
    *bits = wf_json_plain_nan(scalar);
    if (strcmp(text, "nan") == 0 || strcmp(text, "NaN") == 0) return true;
    if (strcmp(text + (*text == '-'), "Infinity") == 0) text = *text == '-' ? "-inf" : "inf";
    /* The words for what is not finite have an n, and no number has. */
    if (strchr(text, 'n') && weft_real_bits_from_text(scalar, text, bits)) return true;
    return wf_json_refuse(call, "the value is %s; make it a number without quotes%s, \"inf\", \"-inf\" or \"nan\"",
                          wf_json_noun(value), strchr(text, ',') ? " and with a decimal point for the comma" : "");
}

bool wf_json_read_bytes(wf_json_call *call, const wf_json_node *value, weft_document_text *bytes) {
    const char *text = wf_json_string(value);
    *bytes = (weft_document_text){text ? text : "", text ? strlen(text) : 0};
    if (text) return true;
    const char *hex = wf_json_count(value) == 1 ? wf_json_string(wf_json_member(value, "hex")) : NULL;
    if (!hex)
        return wf_json_refuse(call, "the value is %s; make it a string or {\"hex\": \"...\"}", wf_json_noun(value));
    size_t size = (strlen(hex) + 1) / 2;
    unsigned char *decoded = wf_json_alloc(call, size, 1);
    if (!decoded) return false;
    for (size_t i = 0; i < size; i++) {
        long byte = wf_json_hex(hex + 2 * i, 2);
        if (byte < 0) return wf_json_refuse(call, "\"hex\" is malformed; write two hex digits for each byte");
        decoded[i] = (unsigned char)byte;
    }
    *bytes = (weft_document_text){decoded, size};
    return true;
}

bool wf_json_add_text(wf_json_reader *r, weft_document_text text, uint64_t *number) {
    if (r->document.text_count == UINT32_MAX) return wf_json_out_of_memory(r->call);
    weft_document_text *texts = wf_json_reserve(r->call, r->texts, r->document.text_count + 1, sizeof *texts);
    if (!texts) return false;
    r->document.texts = r->texts = texts;
    texts[r->document.text_count++] = text;
    *number = r->document.text_count;
    return true;
}

static bool read_string(wf_json_reader *r, const weft_document_type *type, const wf_json_node *value,
                        uint64_t *number) {
    weft_document_text text;
    if (wf_json_is(value, WF_JSON_NULL)) return true;
    if (!wf_json_read_bytes(r->call, value, &text)) return false;
    if (type->encoding == WEFT_ENCODING_FIELDS && memchr(text.data, 0, text.size))
        return wf_json_refuse(r->call, "a string cannot hold a NUL; remove it");
    return wf_json_add_text(r, text, number);
}

static bool read_chars(wf_json_call *call, const weft_document_type *type, const weft_field_info *field,
                       const wf_json_node *value, unsigned char *packed) {
    if (field->length == 1 && wf_json_is(value, WF_JSON_NUMBER)) {
        uint64_t bits = 0;
        bool fits = wf_json_read_whole(call, value, (uint64_t)-INT8_MIN, UINT8_MAX, &bits);
        *packed = (unsigned char)bits;
        return fits;
    }
    weft_document_text text;
    if (!wf_json_read_bytes(call, value, &text)) return false;
    if (type->encoding == WEFT_ENCODING_OPAQUE && (wf_json_is(value, WF_JSON_STRING) || text.size != field->length))
        return wf_json_refuse(call, "the type is opaque; write exactly %lu bytes, as {\"hex\": \"...\"}",
                              (unsigned long)field->length);
    uint32_t room = field->length - (wf_json_is(value, WF_JSON_STRING) && field->length > 1);
    if (text.size > room)
        return wf_json_refuse(call, "%llu bytes do not fit; write at most %lu", (unsigned long long)text.size,
                              (unsigned long)room);
    memcpy(packed, text.data, text.size);
    return true;
}

static bool read_element(wf_json_reader *r, const weft_document_type *type, weft_scalar scalar, uint32_t width,
                         const wf_json_node *value, uint64_t *bits) {
    uint64_t most = wf_json_all_bits(width);
    switch (scalar) {
    case WEFT_SCALAR_BOOL:
        *bits = wf_json_is_true(value);
        return wf_json_is(value, WF_JSON_NUMBER) ? wf_json_read_whole(r->call, value, 0, 1, bits)
                                                 : wf_json_expect(r->call, value, WF_JSON_BOOLEAN, "the value");
    case WEFT_SCALAR_FLOAT:
    case WEFT_SCALAR_DOUBLE: return read_real(r->call, value, scalar, bits);
    case WEFT_SCALAR_STRING: return read_string(r, type, value, bits);
    case WEFT_SCALAR_ENTITY: return wf_json_read_reference(r, value, r->refuses_dead_ids, bits);
    default:
        return wf_json_is_signed(scalar) ? wf_json_read_whole(r->call, value, most / 2 + 1, most / 2, bits)
                                         : wf_json_read_whole(r->call, value, 0, most, bits);
    }
}

bool wf_json_read_field(wf_json_reader *r, const weft_document_type *type, const weft_field_info *field,
                        const wf_json_node *given, unsigned char *value) {
    unsigned char *packed = value + field->offset;
    r->call->at.field = field->name;
    if (field->scalar == WEFT_SCALAR_CHAR) return read_chars(r->call, type, field, given, packed);
    size_t count = wf_json_item_count(given);
    bool is_real = field->scalar == WEFT_SCALAR_FLOAT || field->scalar == WEFT_SCALAR_DOUBLE;
    if (count != field->length)
        return wf_json_refuse(r->call, "the number of values is %llu; make it %lu%s", (unsigned long long)count,
                              (unsigned long)field->length,
                              is_real && count > field->length ? ", and use a decimal point, not a comma" : "");
    uint32_t width = field->size / field->length;
    WF_JSON_EACH_ITEM(item, given) {
        uint64_t bits = 0;
        if (!read_element(r, type, field->scalar, width, item, &bits)) return false;
        wf_json_put(packed, width, bits);
        packed += width;
    }
    return true;
}

bool wf_json_copy_texts(wf_json_reader *r, const weft_document *from, const weft_document_type *type,
                        const weft_field_info *field, unsigned char *value) {
    if (field->scalar != WEFT_SCALAR_STRING) return true;
    uint32_t width = field->size / field->length;
    for (uint32_t at = field->offset; at < field->offset + field->size; at += width) {
        uint64_t number = wf_json_get(value + at, width);
        if (!number) continue;
        weft_document_text text = from->texts[number - 1];
        uint64_t added = r->mentions[type - r->types].schema ? TEXT_RECORD_BYTES + (uint64_t)text.size : 0;
        if (!wf_json_expand(r->call, added, "shorten the default") || !wf_json_add_text(r, text, &number)) return false;
        wf_json_put(value + at, width, number);
    }
    return true;
}
