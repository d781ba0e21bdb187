/* Packed values as text, with numbers spelled as in a difference. */
#include "values.h"

#include <float.h>

static uint64_t packed_bits(const unsigned char *packed, weft_scalar scalar) {
    uint64_t bits = 0;
    for (uint32_t i = weft_scalar_packed_size(scalar); i > 0; i--) bits = bits << 8 | packed[i - 1];
    return bits;
}

const unsigned char *packed_value(const weft_document *document, const weft_document_column *column, uint32_t index) {
    size_t size = document->types[column->type].size;
    return size ? (const unsigned char *)column->values + index * size : NULL;
}

const weft_document_text *packed_text(const weft_document *document, const unsigned char *packed) {
    uint64_t number = packed_bits(packed, WEFT_SCALAR_STRING);
    return number ? &document->texts[number - 1] : NULL;
}

weft_entity edge_target(const weft_document *document, const weft_document_column *edges, uint32_t index) {
    return packed_bits(packed_value(document, edges, index), WEFT_SCALAR_ENTITY);
}

void show_entity_id(weft_entity e) {
    if (e)
        printf("%" PRIu64, e);
    else
        fputs("none", stdout);
}

static void show_string(const weft_document_text *text) {
    if (text)
        show_quoted(stdout, text->data, text->size);
    else
        fputs("null", stdout);
}

static void show_number(weft_scalar scalar, uint64_t bits) {
    char real[WEFT_MAX_REAL_TEXT];
    uint64_t as_signed = bits;
    if (weft_real_bits_to_text(scalar, bits, FLT_DIG, real))
        fputs(real, stdout);
    else if (weft_scalar_convert(scalar, WEFT_SCALAR_INT64, &as_signed))
        printf("%" PRId64, (int64_t)as_signed);
    else
        printf("%" PRIu64, bits);
}

static void show_element(const weft_document *document, weft_scalar scalar, const unsigned char *packed) {
    switch (scalar) {
    case WEFT_SCALAR_STRING: show_string(packed_text(document, packed)); break;
    case WEFT_SCALAR_ENTITY: show_entity_id(packed_bits(packed, scalar)); break;
    case WEFT_SCALAR_BOOL: fputs(*packed ? "true" : "false", stdout); break;
    default: show_number(scalar, packed_bits(packed, scalar));
    }
}

/* The NULs that fill up an array of char are left out, unless it stands for the bytes of an opaque type. */
static void show_chars(const weft_document_type *type, const unsigned char *chars, size_t size) {
    while (type->encoding == WEFT_ENCODING_FIELDS && size && !chars[size - 1]) size--;
    show_quoted(stdout, chars, size);
}

static void show_elements(const weft_document *document, const weft_field_info *field, const unsigned char *packed) {
    size_t width = weft_scalar_packed_size(field->scalar);
    if (field->length > 1) putchar('[');
    for (uint32_t i = 0; i < field->length; i++) {
        if (i) fputs(", ", stdout);
        show_element(document, field->scalar, packed + i * width);
    }
    if (field->length > 1) putchar(']');
}

void show_value(const weft_document *document, const weft_document_column *column, uint32_t index,
                uint32_t first_field) {
    const weft_document_type *type = &document->types[column->type];
    const unsigned char *value = packed_value(document, column, index);
    if (!value || first_field == type->field_count) return;
    for (uint32_t i = first_field; i < type->field_count; i++) {
        const weft_field_info *field = &type->fields[i];
        fputs(i == first_field ? " {" : ", ", stdout);
        show_text(stdout, field->name);
        fputs(": ", stdout);
        if (field->scalar == WEFT_SCALAR_CHAR)
            show_chars(type, value + field->offset, field->size);
        else
            show_elements(document, field, value + field->offset);
    }
    putchar('}');
}
