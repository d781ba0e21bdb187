/* What every save, load and document call carries: its name, its first error and its scratch memory. */
#include "format/codec.h"

#include "store/index.h"

#include <stdarg.h>
#include <stdio.h>

enum { CODEC_MESSAGE_BYTES = 768 };

static bool is_control_at(const unsigned char *bytes, size_t size, size_t i) {
    /* Terminals also obey U+0080 to U+009F, which UTF-8 spells C2 80 to C2 9F. */
    if (bytes[i] == 0xC2) return i + 1 < size && (bytes[i + 1] & 0xE0) == 0x80;
    if ((bytes[i] & 0xE0) == 0x80) return i > 0 && bytes[i - 1] == 0xC2;
    return bytes[i] < ' ' || bytes[i] == 0x7F;
}

void wf_escape(char *out, size_t capacity, const void *data, size_t size, bool ascii) {
    const unsigned char *bytes = data;
    size_t used = 0;
    for (size_t i = 0; i < size; i++) {
        if (used + sizeof "\\xNN" > capacity) break;
        if (is_control_at(bytes, size, i) || (ascii && bytes[i] > 0x7F))
            used += (size_t)snprintf(out + used, capacity - used, "\\x%02x", bytes[i]);
        else
            out[used++] = (char)bytes[i];
    }
    out[used] = '\0';
}

bool wf_codec_fail(wf_codec *codec, weft_result code, weft_entity entity, const char *format, ...) {
    if (codec->result != WEFT_OK) return false;
    char cause[CODEC_MESSAGE_BYTES], text[2 * CODEC_MESSAGE_BYTES], message[2 * CODEC_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)snprintf(text, sizeof text, "%s: %.160s%s%s", codec->call, codec->path ? codec->path : "",
                   codec->path ? ": " : "", cause);
    /* The names in a message may come from a stranger's file. */
    wf_escape(message, sizeof message, text, strlen(text), false);
    codec->result = code;
    weft_world_report(codec->world, code, entity, message);
    return false;
}

wf_phrase wf_say(const char *format, ...) {
    wf_phrase said;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(said.text, sizeof said.text, format, arguments);
    va_end(arguments);
    return said;
}

wf_phrase wf_say_call(const wf_codec *codec) {
    return codec->path ? wf_say("%.38s: %.158s", codec->call, codec->path) : wf_say("%s", codec->call);
}

wf_phrase wf_say_entity(const wf_codec *codec, weft_entity e) {
    uint32_t slot = wf_slot(e);
    const char *name = codec->entity_names && slot < codec->entity_name_count ? codec->entity_names[slot] : NULL;
    return name ? wf_say("%.111s", name) : wf_say("entity " WF_ID, e);
}

bool wf_codec_out_of_memory(wf_codec *codec) {
    return wf_codec_fail(codec, WEFT_ERROR_MEMORY, WEFT_NONE, "out of memory; free some and try again");
}

void *wf_codec_take(wf_codec *codec, size_t count, size_t size) {
    void *items = codec->result ? NULL : wf_scratch_take(codec->heap, &codec->scratch, wf_bytes(count, size));
    if (!items) wf_codec_out_of_memory(codec);
    return items;
}

void *wf_codec_alloc(wf_codec *codec, size_t count, size_t size) {
    void *items = wf_codec_take(codec, count, size);
    return items ? memset(items, 0, count * size) : NULL;
}

void *wf_codec_take_aligned(wf_codec *codec, size_t count, size_t size) {
    size_t bytes = wf_bytes(count, size);
    char *start = wf_codec_take(codec, WF_MAX(bytes, bytes + WEFT_MAX_ALIGN), 1);
    return start ? start + (0 - (uintptr_t)start) % WEFT_MAX_ALIGN : NULL;
}

void *wf_codec_grow(wf_codec *codec, void *items, size_t count, size_t size) {
    items = codec->result ? NULL : wf_scratch_array(codec->heap, &codec->scratch, items, wf_bytes(count + 1, size));
    if (!items) wf_codec_out_of_memory(codec);
    return items;
}

weft_result wf_codec_end(wf_codec *codec) {
    wf_scratch_free(codec->heap, &codec->scratch);
    return codec->result;
}
