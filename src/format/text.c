/* An entity and its values, as one line of text. */
#include "format/convert.h"
#include "stage/context.h"
#include "store/kinds.h"
#include "type/layout.h"

/* Counts what does not fit, as snprintf does. */
typedef struct text_line {
    char *text;
    size_t capacity, length;
    bool has_values;
} text_line;

static void add_text(text_line *line, const char *text) {
    size_t size = strlen(text);
    if (line->length < line->capacity)
        memcpy(line->text + line->length, text, WF_MIN(size, line->capacity - line->length));
    line->length += size;
}

static void add_quoted(text_line *line, const char *text, size_t size) {
    add_text(line, "\"");
    for (size_t done = 0; done < size;) {
        /* wf_escape must see both bytes of a control character that UTF-8 spells with two. */
        size_t step = (unsigned char)text[done] == 0xC2 && done + 1 < size && (text[done + 1] & 0xE0) == 0x80 ? 2 : 1;
        char piece[2 * sizeof "\\xNN"];
        wf_escape(piece, sizeof piece, text + done, step, false);
        if (text[done] == '"' || text[done] == '\\') add_text(line, "\\");
        add_text(line, piece);
        done += step;
    }
    add_text(line, "\"");
}

static void add_element(text_line *line, weft_scalar scalar, const void *element) {
    unsigned char packed[sizeof(uint64_t)] = {0};
    wf_copy_little_endian(packed, element, wf_scalar_size(scalar), 1);
    uint64_t bits = wf_packed_get(packed, sizeof packed);
    bool is_address = scalar == WEFT_SCALAR_STRING || scalar == WEFT_SCALAR_POINTER;
    if (is_address && !bits)
        add_text(line, "NULL");
    else if (scalar == WEFT_SCALAR_STRING)
        add_quoted(line, wf_to_pointer(bits), strlen(wf_to_pointer(bits)));
    else if (scalar == WEFT_SCALAR_POINTER)
        add_text(line, "(pointer)");
    else
        add_text(line, wf_say_number(scalar, bits).text);
}

static void add_field_value(text_line *line, const weft_field_info *field, const char *bytes) {
    if (field->scalar == WEFT_SCALAR_CHAR) {
        add_quoted(line, bytes, wf_used_chars(bytes, field->length).size);
        return;
    }
    if (field->length > 1) add_text(line, "[");
    for (size_t i = 0; i < field->length; i++) {
        if (i) add_text(line, ", ");
        add_element(line, field->scalar, bytes + i * wf_scalar_size(field->scalar));
    }
    if (field->length > 1) add_text(line, "]");
}

static void add_field_values(text_line *line, const wf_type *type, const char *value) {
    add_text(line, "{");
    for (uint32_t i = 0; i < type->info.field_count; i++) {
        const weft_field_info *field = &type->info.fields[i];
        if (i) add_text(line, ", ");
        add_text(line, field->name);
        add_text(line, ": ");
        add_field_value(line, field, value + field->offset);
    }
    /* A relationship always has one field, its target. */
    uint32_t implied = wf_is_relationship(type), bytes = type->handle.size - implied * (uint32_t)sizeof(weft_entity);
    if (type->info.field_count == implied && bytes)
        add_text(line, wf_say("%s%" PRIu32 " %s", implied ? ", " : "", bytes, bytes == 1 ? "byte" : "bytes").text);
    add_text(line, "}");
}

static void add_buffer_items(text_line *line, const wf_type *type, const weft_buffer_ *buffer) {
    add_text(line, "[");
    for (size_t i = 0; i < buffer->count; i++) {
        if (i) add_text(line, ", ");
        add_field_values(line, type, (const char *)buffer->items + i * type->handle.size);
    }
    add_text(line, "]");
}

static bool add_next_value(const wf_values *value, void *ctx) {
    text_line *line = ctx;
    add_text(line, line->has_values ? ", " : ": ");
    line->has_values = true;
    add_text(line, value->type->handle.name);
    if (!value->on) add_text(line, " (off)");
    if (!value->type->handle.size) return true;
    add_text(line, " ");
    if (wf_is_buffer(value->type))
        add_buffer_items(line, value->type, value->data);
    else
        add_field_values(line, value->type, value->data);
    return true;
}

size_t weft_entity_text(const weft_world *w, weft_entity e, char *text, size_t capacity) {
    text_line line = {text, text ? capacity : 0, 0, false};
    add_text(&line, wf_say("entity " WF_ID, e).text);
    if (weft_is_despawning(w, e)) add_text(&line, " (despawning)");
    if (weft_is_alive(w, e))
        wf_store_visit_entity(w->store, e, add_next_value, &line);
    else
        add_text(&line, w && wf_in_use(w, e) ? " (staged)" : " (not alive)");
    if (text && capacity) text[WF_MIN(line.length, capacity - 1)] = '\0';
    return line.length;
}
