/* An entity and its values, as one line of text. */
#include "base/writer.h"
#include "format/convert.h"
#include "stage/access.h"
#include "store/kinds.h"
#include "type/layout.h"

static void add_quoted(wf_text_writer *line, const char *text, size_t size) {
    wf_write_text(line, "\"");
    for (size_t done = 0; done < size;) {
        /* wf_escape must see both bytes of a control character that UTF-8 spells with two. */
        size_t step = (unsigned char)text[done] == 0xC2 && done + 1 < size && (text[done + 1] & 0xE0) == 0x80 ? 2 : 1;
        char piece[2 * sizeof "\\xNN"];
        wf_escape(piece, sizeof piece, text + done, step, false);
        if (text[done] == '"' || text[done] == '\\') wf_write_text(line, "\\");
        wf_write_text(line, piece);
        done += step;
    }
    wf_write_text(line, "\"");
}

static void add_element(wf_text_writer *line, weft_scalar scalar, const void *element) {
    unsigned char packed[sizeof(uint64_t)] = {0};
    wf_copy_little_endian(packed, element, wf_scalar_size(scalar), 1);
    uint64_t bits = wf_packed_get(packed, sizeof packed);
    bool is_address = scalar == WEFT_SCALAR_STRING || scalar == WEFT_SCALAR_POINTER;
    if (is_address && !bits)
        wf_write_text(line, "NULL");
    else if (scalar == WEFT_SCALAR_STRING)
        add_quoted(line, wf_to_pointer(bits), strlen(wf_to_pointer(bits)));
    else if (scalar == WEFT_SCALAR_POINTER)
        wf_write_text(line, "(pointer)");
    else
        wf_write_text(line, wf_say_number(scalar, bits).text);
}

static void add_field_value(wf_text_writer *line, const weft_field_info *field, const char *bytes) {
    if (field->scalar == WEFT_SCALAR_CHAR) {
        add_quoted(line, bytes, wf_used_chars(bytes, field->length).size);
        return;
    }
    if (field->length > 1) wf_write_text(line, "[");
    for (size_t i = 0; i < field->length; i++) {
        if (i) wf_write_text(line, ", ");
        add_element(line, field->scalar, bytes + i * wf_scalar_size(field->scalar));
    }
    if (field->length > 1) wf_write_text(line, "]");
}

static void add_field_values(wf_text_writer *line, const wf_type *type, const char *value) {
    wf_write_text(line, "{");
    for (uint32_t i = 0; i < type->info.field_count; i++) {
        const weft_field_info *field = &type->info.fields[i];
        if (i) wf_write_text(line, ", ");
        wf_write_text(line, field->name);
        wf_write_text(line, ": ");
        add_field_value(line, field, value + field->offset);
    }
    /* A relationship always has one field, its target. */
    uint32_t implied = wf_is_relationship(type), bytes = type->handle.size - implied * (uint32_t)sizeof(weft_entity);
    if (type->info.field_count == implied && bytes)
        wf_write_text(line, wf_say("%s%" PRIu32 " %s", implied ? ", " : "", bytes, bytes == 1 ? "byte" : "bytes").text);
    wf_write_text(line, "}");
}

static void add_buffer_items(wf_text_writer *line, const wf_type *type, const weft_buffer_ *buffer) {
    wf_write_text(line, "[");
    for (size_t i = 0; i < buffer->count; i++) {
        if (i) wf_write_text(line, ", ");
        add_field_values(line, type, (const char *)buffer->items + i * type->handle.size);
    }
    wf_write_text(line, "]");
}

typedef struct entity_line {
    wf_text_writer out;
    const wf_owner *declarer;
    bool has_values;
} entity_line;

static bool add_next_value(const wf_values *value, void *ctx) {
    entity_line *whole = ctx;
    wf_text_writer *line = &whole->out;
    wf_write_text(line, whole->has_values ? ", " : ": ");
    whole->has_values = true;
    wf_write_text(line, value->type->handle.name);
    /* Another system may be writing it. */
    if (whole->declarer && !wf_access_reads(&whole->declarer->access, value->type)) return true;
    if (!value->on) wf_write_text(line, " (off)");
    if (!value->type->handle.size) return true;
    wf_write_text(line, " ");
    if (wf_is_buffer(value->type))
        add_buffer_items(line, value->type, value->data);
    else
        add_field_values(line, value->type, value->data);
    return true;
}

size_t weft_entity_text(const weft_world *w, weft_entity e, char *text, size_t capacity) {
    entity_line line = {wf_text_writer_of(text, capacity), w ? wf_declarer(w) : NULL, false};
    wf_write_text(&line.out, wf_say("entity " WF_ID, e).text);
    if (weft_is_despawning(w, e)) wf_write_text(&line.out, " (despawning)");
    if (w && weft_is_alive(w, e))
        wf_store_visit_entity(w->store, e, add_next_value, &line);
    else
        wf_write_text(&line.out, w && wf_in_use(w, e) ? " (staged)" : " (not alive)");
    return wf_write_end(&line.out);
}
