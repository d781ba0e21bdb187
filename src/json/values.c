/* Reading values: numbers, strings, bytes, fields and whole objects, into their packed form. */
#include "reader.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Halfway from the largest float to the next power of two: from here on a double rounds to infinity. */
#define FLOAT_OVERFLOW 0x1.ffffffp127
#define NAN_PREFIX "nan:0x"

enum { FIELD_LIST_BYTES = 200 };

typedef struct integer {
    uint64_t magnitude;
    bool negative, huge;
} integer;

const char *wf_json_digits(const json_t *value) {
    const char *text = json_string_value(json_is_object(value) ? json_object_get(value, WF_JSON_DIGITS_KEY) : value);
    if (!text) return NULL;
    const char *digits = text + (*text == '-');
    return *digits && !digits[strspn(digits, "0123456789")] ? text : NULL;
}

static integer integer_of_digits(const char *text) {
    integer number = {.negative = *text == '-'};
    for (text += number.negative; *text; text++) {
        unsigned digit = (unsigned)(*text - '0');
        number.huge |= number.magnitude > (UINT64_MAX - digit) / 10;
        number.magnitude = number.magnitude * 10 + digit;
    }
    return number;
}

static bool read_integer(wf_json_call *call, const json_t *value, integer *number) {
    const char *digits = wf_json_digits(value);
    if (digits) {
        *number = integer_of_digits(digits);
    } else if (json_is_integer(value)) {
        json_int_t whole = json_integer_value(value);
        *number = (integer){whole < 0 ? 0 - (uint64_t)whole : (uint64_t)whole, whole < 0, false};
    } else if (json_is_real(value)) {
        double real = json_real_value(value), size = real < 0 ? -real : real;
        if (size >= (double)WF_JSON_EXACT_LIMIT)
            return wf_json_refuse(call, "%g is too large to be exact; write all its digits, with no point or exponent",
                                  real);
        *number = (integer){(uint64_t)size, real < 0, false};
        if ((double)number->magnitude != size)
            return wf_json_refuse(call, "%.15g has a fraction; write a whole number", real);
    } else {
        return wf_json_refuse(call, "the value is %s; make it a whole number", wf_json_noun(value));
    }
    return true;
}

/* Gives the number in two's complement. */
static bool read_in_range(wf_json_call *call, const json_t *value, uint64_t below_zero, uint64_t most, uint64_t *bits) {
    integer number = {0};
    if (!read_integer(call, value, &number)) return false;
    *bits = number.negative ? 0 - number.magnitude : number.magnitude;
    if (!number.huge && number.magnitude <= (number.negative ? below_zero : most)) return true;
    return wf_json_refuse(call, "%s%llu%s does not fit; write a number from %s%llu to %llu", number.negative ? "-" : "",
                          (unsigned long long)(number.huge ? UINT64_MAX : number.magnitude),
                          number.huge ? " and more" : "", below_zero ? "-" : "", (unsigned long long)below_zero,
                          (unsigned long long)most);
}

bool wf_read_unsigned(wf_json_call *call, const json_t *value, uint64_t most, uint64_t *number) {
    return read_in_range(call, value, 0, most, number);
}

static int hex_digit(char c) {
    static const char digits[] = "0123456789abcdefABCDEF";
    const char *found = c ? strchr(digits, c) : NULL;
    int index = found ? (int)(found - digits) : -1;
    return index < 16 ? index : index - 6;
}

static bool read_nan(const char *text, bool single, uint64_t *bits) {
    *bits = single ? WF_JSON_FLOAT_NAN : WF_JSON_DOUBLE_NAN;
    if (strcmp(text, "nan") == 0 || strcmp(text, "NaN") == 0) return true;
    if (strncmp(text, NAN_PREFIX, strlen(NAN_PREFIX)) != 0) return false;
    text += strlen(NAN_PREFIX);
    if (strlen(text) != 2 * (single ? sizeof(float) : sizeof(double))) return false;
    for (*bits = 0; hex_digit(*text) >= 0; text++) *bits = *bits << 4 | (unsigned)hex_digit(*text);
    uint64_t without_sign = *bits & (single ? INT32_MAX : INT64_MAX);
    return !*text && without_sign > (single ? 0x7F800000u : 0x7FF0000000000000u);
}

static bool read_real(wf_json_call *call, const json_t *value, bool single, uint64_t *bits) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    const char *word = text + (*text == '-'), *digits = wf_json_digits(value);
    double real = digits ? strtod(digits, NULL) : json_number_value(value);
    if (strcmp(word, "inf") == 0 || strcmp(word, "Infinity") == 0)
        real = word == text ? (double)INFINITY : -(double)INFINITY;
    else if (read_nan(text, single, bits))
        return true;
    else if (!json_is_number(value) && !digits)
        return wf_json_refuse(call, "the value is %s; make it a number without quotes, \"inf\", \"-inf\" or \"nan\"",
                              wf_json_noun(value));
    else if (fabs(real) >= (single ? FLOAT_OVERFLOW : (double)INFINITY))
        return wf_json_refuse(call, "%g does not fit a %s; write a smaller number", real, single ? "float" : "double");
    float narrow = (float)real;
    uint32_t low;
    memcpy(&low, &narrow, sizeof low);
    memcpy(bits, &real, sizeof real);
    if (single) *bits = low;
    return true;
}

bool wf_read_bytes(wf_json_call *call, json_t *value, weft_document_text *bytes) {
    *bytes = (weft_document_text){json_string_value(value), json_string_length(value)};
    if (json_is_string(value)) return true;
    const char *hex = json_object_size(value) == 1 ? json_string_value(json_object_get(value, "hex")) : NULL;
    if (!hex)
        return wf_json_refuse(call, "the value is %s; make it a string or {\"hex\": \"...\"}", wf_json_noun(value));
    size_t size = (strlen(hex) + 1) / 2;
    unsigned char *decoded = wf_json_alloc(call, size, 1);
    if (!decoded) return false;
    for (size_t i = 0; i < size; i++) {
        int high = hex_digit(hex[2 * i]), low = hex_digit(hex[2 * i + 1]);
        if (high < 0 || low < 0)
            return wf_json_refuse(call, "\"hex\" is malformed; write two hex digits for each byte");
        decoded[i] = (unsigned char)(high * 16 + low);
    }
    *bytes = (weft_document_text){decoded, size};
    return true;
}

bool wf_pack_text(wf_reader *r, weft_document_text text, unsigned char *packed) {
    if (r->document.text_count == UINT32_MAX) return wf_json_out_of_memory(r->call);
    weft_document_text *texts = wf_json_grow(r->call, r->texts, r->document.text_count, sizeof *texts);
    if (!texts) return false;
    r->document.texts = r->texts = texts;
    texts[r->document.text_count++] = text;
    wf_json_put(packed, WF_JSON_TEXT_BYTES, r->document.text_count);
    return true;
}

static bool read_string(wf_reader *r, const weft_document_type *type, json_t *value, unsigned char *packed) {
    weft_document_text text;
    if (json_is_null(value)) return true;
    if (!wf_read_bytes(r->call, value, &text)) return false;
    if (type->encoding == WEFT_ENCODING_FIELDS && memchr(text.data, 0, text.size))
        return wf_json_refuse(r->call, "a string cannot hold a NUL; remove it");
    return wf_pack_text(r, text, packed);
}

static bool read_chars(wf_json_call *call, const weft_document_type *type, const weft_field_info *field, json_t *value,
                       unsigned char *packed) {
    if (field->length == 1 && json_is_number(value)) {
        uint64_t bits = 0;
        bool fits = read_in_range(call, value, (uint64_t)-INT8_MIN, UINT8_MAX, &bits);
        *packed = (unsigned char)bits;
        return fits;
    }
    weft_document_text text;
    if (!wf_read_bytes(call, value, &text)) return false;
    if (type->encoding == WEFT_ENCODING_OPAQUE && (json_is_string(value) || text.size != field->length))
        return wf_json_refuse(call, "the type is opaque; write exactly %lu bytes, as {\"hex\": \"...\"}",
                              (unsigned long)field->length);
    uint32_t room = field->length - (json_is_string(value) && field->length > 1);
    if (text.size > room)
        return wf_json_refuse(call, "%llu bytes do not fit; write at most %lu", (unsigned long long)text.size,
                              (unsigned long)room);
    memcpy(packed, text.data, text.size);
    return true;
}

static bool read_number(wf_reader *r, weft_scalar scalar, uint32_t width, const json_t *value, uint64_t *bits) {
    uint64_t most = wf_json_all_bits(width);
    switch (scalar) {
    case WEFT_SCALAR_BOOL:
        *bits = json_is_true(value);
        return json_is_number(value) ? wf_read_unsigned(r->call, value, 1, bits)
                                     : wf_json_expect(r->call, value, JSON_TRUE, "the value");
    case WEFT_SCALAR_FLOAT:
    case WEFT_SCALAR_DOUBLE: return read_real(r->call, value, scalar == WEFT_SCALAR_FLOAT, bits);
    case WEFT_SCALAR_ENTITY: return wf_read_reference(r, value, false, bits);
    default:
        return wf_json_is_signed(scalar) ? read_in_range(r->call, value, most / 2 + 1, most / 2, bits)
                                         : wf_read_unsigned(r->call, value, most, bits);
    }
}

bool wf_read_field(wf_reader *r, const weft_document_type *type, const weft_field_info *field, json_t *given,
                   unsigned char *value) {
    unsigned char *packed = value + field->offset;
    r->call->field = field->name;
    if (field->scalar == WEFT_SCALAR_CHAR) return read_chars(r->call, type, field, given, packed);
    if (wf_json_count(given) != field->length)
        return wf_json_refuse(r->call, "the number of values is %llu; make it %lu",
                              (unsigned long long)wf_json_count(given), (unsigned long)field->length);
    uint32_t width = field->size / field->length;
    for (uint32_t i = 0; i < field->length; i++, packed += width) {
        uint64_t bits = 0;
        if (field->scalar == WEFT_SCALAR_STRING) {
            if (!read_string(r, type, wf_json_item(given, i), packed)) return false;
        } else {
            if (!read_number(r, field->scalar, width, wf_json_item(given, i), &bits)) return false;
            wf_json_put(packed, width, bits);
        }
    }
    return true;
}

static bool take_default(wf_reader *r, const weft_document_type *type, const weft_field_info *field,
                         unsigned char *value) {
    unsigned char *packed = memcpy(value + field->offset, (const char *)type->defaults + field->offset, field->size);
    for (uint32_t at = 0; field->scalar == WEFT_SCALAR_STRING && at < field->size; at += WF_JSON_TEXT_BYTES) {
        uint64_t number = wf_json_get(packed + at, WF_JSON_TEXT_BYTES);
        if (number && !wf_pack_text(r, r->texts[number - 1], packed + at)) return false;
    }
    return true;
}

static bool names_field(const weft_field_info *field, const char *key) {
    return strcmp(field->name, key) == 0 || wf_json_is_listed(key, field->formerly);
}

static json_t *member_for(json_t *given, const weft_field_info *field) {
    const char *key;
    json_t *member = json_object_get(given, field->name);
    if (member || !field->formerly) return member;
    json_object_foreach(given, key, member) {
        if (names_field(field, key)) return member;
    }
    return NULL;
}

/* Some key of the object gave no field its value. */
static bool refuse_spare_key(wf_json_call *call, const weft_document_type *type, json_t *given) {
    char list[FIELD_LIST_BYTES] = "";
    for (size_t i = 0, used = 0; i < type->field_count && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", i ? ", " : "", type->fields[i].name);
    const char *key;
    json_t *value;
    json_object_foreach(given, key, value) {
        uint32_t i = 0;
        while (i < type->field_count && !names_field(&type->fields[i], key)) i++;
        if (i < type->field_count) continue;
        call->field = key;
        return wf_json_refuse(call, "there is no such field; %s%s", *list ? "use one of: " : "write {}", list);
    }
    return wf_json_refuse(call, "a field is given under its name and its former name; keep one of the two");
}

bool wf_read_value(wf_reader *r, uint32_t type_index, json_t *given, unsigned char *value) {
    const weft_document_type *type = &r->types[type_index];
    r->call->type = type->name;
    r->call->field = NULL;
    if (r->unknown[type_index] || (json_is_true(given) && !type->field_count)) return true;
    if (!json_is_object(given))
        return wf_json_refuse(r->call, "the value is %s; make it an object of fields, or {} for the defaults",
                              wf_json_noun(given));
    size_t used = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const weft_field_info *field = &type->fields[i];
        json_t *member = member_for(given, field);
        if (!(member ? wf_read_field(r, type, field, member, value) : take_default(r, type, field, value)))
            return false;
        used += member != NULL;
    }
    r->call->field = NULL;
    return used == json_object_size(given) || refuse_spare_key(r->call, type, given);
}
