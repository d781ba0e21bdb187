/* Reading values: numbers, strings, bytes, fields and whole objects, into their packed form. */
#include "reader.h"

#include "base/decimal.h"

#define NAN_PREFIX "nan:0x"

enum { FIELD_LIST_BYTES = 200, TEXT_RECORD_BYTES = 16 };

typedef struct integer {
    uint64_t magnitude;
    bool negative, huge;
} integer;

bool wf_json_is_whole(const char *text) {
    text += *text == '-';
    return *text && !text[strspn(text, "0123456789")];
}

/* The text of a number, or of a string that spells a whole one; otherwise NULL. */
static const char *number_in(const wf_node *value) {
    const char *text = wf_node_string(value);
    if (text) return wf_json_is_whole(text) ? text : NULL;
    return wf_node_is(value, WF_NODE_NUMBER) ? wf_node_text(value) : NULL;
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

/* A number with a point or an exponent stands for the nearest double, as it does to the program that wrote it. */
static bool integer_of_real(wf_json_call *call, const char *text, integer *number) {
    wf_real_parts parts = wf_real_split(wf_real_read(text, false), wf_real_format_of(false));
    if (parts.exponent > 0)
        return wf_json_refuse(call, "%.40s is too large to be exact; write all its digits, with no point or exponent",
                              text);
    int shift = parts.exponent > -63 ? -parts.exponent : 63;
    *number = (integer){parts.mantissa >> shift, *text == '-', false};
    return number->magnitude << shift == parts.mantissa ||
           wf_json_refuse(call, "%.40s has a fraction; write a whole number", text);
}

/* Gives the number in two's complement. */
static bool fit_in_range(wf_json_call *call, const char *text, uint64_t below_zero, uint64_t most, uint64_t *bits) {
    integer number = {0};
    if (wf_json_is_whole(text))
        number = integer_of_digits(text);
    else if (!integer_of_real(call, text, &number))
        return false;
    *bits = number.negative ? 0 - number.magnitude : number.magnitude;
    if (!number.huge && number.magnitude <= (number.negative ? below_zero : most)) return true;
    return wf_json_refuse(call, "%.40s does not fit; write a number from %s%llu to %llu", text, below_zero ? "-" : "",
                          (unsigned long long)below_zero, (unsigned long long)most);
}

static bool read_in_range(wf_json_call *call, const wf_node *value, uint64_t below_zero, uint64_t most,
                          uint64_t *bits) {
    const char *text = number_in(value);
    return text ? fit_in_range(call, text, below_zero, most, bits)
                : wf_json_refuse(call, "the value is %s; make it a whole number", wf_node_noun(value));
}

bool wf_read_unsigned(wf_json_call *call, const wf_node *value, uint64_t most, uint64_t *number) {
    return read_in_range(call, value, 0, most, number);
}

bool wf_read_digits(wf_json_call *call, const char *digits, uint64_t most, uint64_t *number) {
    return fit_in_range(call, digits, 0, most, number);
}

static bool read_nan(const char *text, bool single, uint64_t *bits) {
    *bits = single ? WF_JSON_FLOAT_NAN : WF_JSON_DOUBLE_NAN;
    if (strcmp(text, "nan") == 0 || strcmp(text, "NaN") == 0) return true;
    if (strncmp(text, NAN_PREFIX, strlen(NAN_PREFIX)) != 0) return false;
    text += strlen(NAN_PREFIX);
    if (strlen(text) != 2 * (single ? sizeof(float) : sizeof(double))) return false;
    for (*bits = 0; wf_json_hex_digit(*text) >= 0; text++) *bits = *bits << 4 | (unsigned)wf_json_hex_digit(*text);
    return !*text && (*bits & ~wf_real_format_of(single).sign) > wf_real_format_of(single).infinity;
}

static bool read_real(wf_json_call *call, const wf_node *value, bool single, uint64_t *bits) {
    wf_real_format format = wf_real_format_of(single);
    const char *number = number_in(value);
    if (number) {
        *bits = wf_real_read(number, single);
        return (*bits & ~format.sign) != format.infinity ||
               wf_json_refuse(call, "%.40s does not fit a %s; write a smaller number", number,
                              single ? "float" : "double");
    }
    const char *text = wf_node_string(value) ? wf_node_string(value) : "", *word = text + (*text == '-');
    *bits = format.infinity | (word == text ? 0 : format.sign);
    if (strcmp(word, "inf") == 0 || strcmp(word, "Infinity") == 0 || read_nan(text, single, bits)) return true;
    return wf_json_refuse(call, "the value is %s; make it a number without quotes%s, \"inf\", \"-inf\" or \"nan\"",
                          wf_node_noun(value), strchr(text, ',') ? " and with a decimal point for the comma" : "");
}

bool wf_read_bytes(wf_json_call *call, const wf_node *value, weft_document_text *bytes) {
    const char *text = wf_node_string(value);
    *bytes = (weft_document_text){text ? text : "", text ? strlen(text) : 0};
    if (text) return true;
    const char *hex = wf_node_count(value) == 1 ? wf_node_string(wf_node_get(value, "hex")) : NULL;
    if (!hex)
        return wf_json_refuse(call, "the value is %s; make it a string or {\"hex\": \"...\"}", wf_node_noun(value));
    size_t size = (strlen(hex) + 1) / 2;
    unsigned char *decoded = wf_json_alloc(call, size, 1);
    if (!decoded) return false;
    for (size_t i = 0; i < size; i++) {
        int high = wf_json_hex_digit(hex[2 * i]), low = wf_json_hex_digit(hex[2 * i + 1]);
        if (high < 0 || low < 0)
            return wf_json_refuse(call, "\"hex\" is malformed; write two hex digits for each byte");
        decoded[i] = (unsigned char)(high * 16 + low);
    }
    *bytes = (weft_document_text){decoded, size};
    return true;
}

bool wf_pack_text(wf_reader *r, weft_document_text text, unsigned char *packed) {
    if (r->document.text_count == UINT32_MAX) return wf_json_out_of_memory(r->call);
    weft_document_text *texts = wf_json_reserve(r->call, r->texts, r->document.text_count + 1, sizeof *texts);
    if (!texts) return false;
    r->document.texts = r->texts = texts;
    texts[r->document.text_count++] = text;
    wf_json_put(packed, WF_JSON_TEXT_BYTES, r->document.text_count);
    return true;
}

static bool read_string(wf_reader *r, const weft_document_type *type, const wf_node *value, unsigned char *packed) {
    weft_document_text text;
    if (wf_node_is(value, WF_NODE_NULL)) return true;
    if (!wf_read_bytes(r->call, value, &text)) return false;
    if (type->encoding == WEFT_ENCODING_FIELDS && memchr(text.data, 0, text.size))
        return wf_json_refuse(r->call, "a string cannot hold a NUL; remove it");
    return wf_pack_text(r, text, packed);
}

static bool read_chars(wf_json_call *call, const weft_document_type *type, const weft_field_info *field,
                       const wf_node *value, unsigned char *packed) {
    if (field->length == 1 && wf_node_is(value, WF_NODE_NUMBER)) {
        uint64_t bits = 0;
        bool fits = read_in_range(call, value, (uint64_t)-INT8_MIN, UINT8_MAX, &bits);
        *packed = (unsigned char)bits;
        return fits;
    }
    weft_document_text text;
    if (!wf_read_bytes(call, value, &text)) return false;
    if (type->encoding == WEFT_ENCODING_OPAQUE && (wf_node_is(value, WF_NODE_STRING) || text.size != field->length))
        return wf_json_refuse(call, "the type is opaque; write exactly %lu bytes, as {\"hex\": \"...\"}",
                              (unsigned long)field->length);
    uint32_t room = field->length - (wf_node_is(value, WF_NODE_STRING) && field->length > 1);
    if (text.size > room)
        return wf_json_refuse(call, "%llu bytes do not fit; write at most %lu", (unsigned long long)text.size,
                              (unsigned long)room);
    memcpy(packed, text.data, text.size);
    return true;
}

static bool read_number(wf_reader *r, weft_scalar scalar, uint32_t width, const wf_node *value, uint64_t *bits) {
    uint64_t most = wf_json_all_bits(width);
    switch (scalar) {
    case WEFT_SCALAR_BOOL:
        *bits = wf_node_is_true(value);
        return wf_node_is(value, WF_NODE_NUMBER) ? wf_read_unsigned(r->call, value, 1, bits)
                                                 : wf_node_expect(r->call, value, WF_NODE_BOOLEAN, "the value");
    case WEFT_SCALAR_FLOAT:
    case WEFT_SCALAR_DOUBLE: return read_real(r->call, value, scalar == WEFT_SCALAR_FLOAT, bits);
    case WEFT_SCALAR_ENTITY: return wf_read_reference(r, value, false, bits);
    default:
        return wf_json_is_signed(scalar) ? read_in_range(r->call, value, most / 2 + 1, most / 2, bits)
                                         : wf_read_unsigned(r->call, value, most, bits);
    }
}

bool wf_read_field(wf_reader *r, const weft_document_type *type, const weft_field_info *field, const wf_node *given,
                   unsigned char *value) {
    unsigned char *packed = value + field->offset;
    r->call->at.field = field->name;
    if (field->scalar == WEFT_SCALAR_CHAR) return read_chars(r->call, type, field, given, packed);
    size_t count = wf_node_item_count(given);
    bool is_real = field->scalar == WEFT_SCALAR_FLOAT || field->scalar == WEFT_SCALAR_DOUBLE;
    if (count != field->length)
        return wf_json_refuse(r->call, "the number of values is %llu; make it %lu%s", (unsigned long long)count,
                              (unsigned long)field->length,
                              is_real && count > field->length ? ", and use a decimal point, not a comma" : "");
    uint32_t width = field->size / field->length;
    WF_EACH_ITEM(item, given) {
        uint64_t bits = 0;
        if (field->scalar == WEFT_SCALAR_STRING) {
            if (!read_string(r, type, item, packed)) return false;
        } else {
            if (!read_number(r, field->scalar, width, item, &bits)) return false;
            wf_json_put(packed, width, bits);
        }
        packed += width;
    }
    return true;
}

/* No two values of a save share a text, so each takes a copy of its default's. */
static bool take_default(wf_reader *r, const weft_document_type *type, const weft_field_info *field,
                         unsigned char *value) {
    unsigned char *packed = memcpy(value + field->offset, (const char *)type->defaults + field->offset, field->size);
    r->call->at.field = field->name;
    for (uint32_t at = 0; field->scalar == WEFT_SCALAR_STRING && at < field->size; at += WF_JSON_TEXT_BYTES) {
        uint64_t number = wf_json_get(packed + at, WF_JSON_TEXT_BYTES);
        if (!number) continue;
        weft_document_text text = r->texts[number - 1];
        uint64_t added = r->mentions[type - r->types].schema ? TEXT_RECORD_BYTES + (uint64_t)text.size : 0;
        if (!wf_json_expand(r->call, added, "shorten the default") || !wf_pack_text(r, text, packed + at)) return false;
    }
    return true;
}

static bool names_field(const weft_field_info *field, const char *key) {
    return strcmp(field->name, key) == 0 || wf_json_is_listed(key, field->formerly);
}

static const wf_node *member_for(const wf_node *given, const weft_field_info *field) {
    const wf_node *named = wf_node_get(given, field->name);
    if (named || !field->formerly) return named;
    WF_EACH_CHILD(member, given) {
        if (names_field(field, wf_node_key(member))) return member;
    }
    return NULL;
}

/* Some key of the object gave no field its value. */
static bool refuse_spare_key(wf_json_call *call, const weft_document_type *type, const wf_node *given) {
    char list[FIELD_LIST_BYTES] = "";
    for (size_t i = 0, used = 0; i < type->field_count && used < sizeof list; i++)
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%.100s", i ? ", " : "", type->fields[i].name);
    WF_EACH_CHILD(value, given) {
        const char *key = wf_node_key(value);
        uint32_t i = 0;
        while (i < type->field_count && !names_field(&type->fields[i], key)) i++;
        if (i < type->field_count) continue;
        call->at.field = key;
        return wf_json_refuse(call, "there is no such field; %s%s", *list ? "use one of: " : "write {}", list);
    }
    return wf_json_refuse(call, "a field is given under its name and its former name; keep one of the two");
}

bool wf_read_value(wf_reader *r, uint32_t type_index, const wf_node *given, unsigned char *value) {
    const weft_document_type *type = &r->types[type_index];
    r->call->at.type = type->name;
    r->call->at.field = NULL;
    if (wf_is_unknown(r, type_index) || (wf_node_is_true(given) && !type->field_count)) return true;
    if (!wf_node_is(given, WF_NODE_OBJECT))
        return wf_json_refuse(r->call, "the value is %s; make it an object of fields, or {} for the defaults",
                              wf_node_noun(given));
    size_t used = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        const weft_field_info *field = &type->fields[i];
        const wf_node *member = member_for(given, field);
        if (!(member ? wf_read_field(r, type, field, member, value) : take_default(r, type, field, value)))
            return false;
        used += member != NULL;
    }
    r->call->at.field = NULL;
    return used == wf_node_count(given) || refuse_spare_key(r->call, type, given);
}
