/* What a JSON call carries: its name, its first error, its place in the text and its scratch memory. */
#include "call.h"

#include <stdarg.h>
#include <stdio.h>

enum { BLOCK_ALIGN = 16, CAUSE_BYTES = 512, MESSAGE_BYTES = 1280, FIRST_ITEMS = 8 };

const char *const wf_json_kinds[WF_JSON_KINDS] = {"component", "relationship", "resource"};
const char *const wf_json_encodings[WF_JSON_ENCODINGS] = {"fields", "opaque", "hooks"};

typedef struct wf_json_block {
    _Alignas(BLOCK_ALIGN) struct wf_json_block *next;
    size_t size;
} wf_json_block;

void wf_json_enter(wf_json_call *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(call->owner, sizeof call->owner, format, arguments);
    va_end(arguments);
    call->entity = WEFT_NONE;
    call->type = call->field = NULL;
}

/* The names in a message may come from a stranger's file. U+0080 to U+009F are C2 80 to C2 9F in UTF-8. */
static void blank_control_characters(char *text) {
    for (unsigned char *at = (unsigned char *)text; *at; at++) {
        if (at[0] == 0xC2 && (at[1] & 0xE0) == 0x80) at[0] = at[1] = '?';
        if (*at < ' ' || *at == 0x7F) *at = '?';
    }
}

bool wf_json_fail(wf_json_call *call, weft_result code, const char *format, ...) {
    if (call->result != WEFT_OK) return false;
    char cause[CAUSE_BYTES], message[MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)snprintf(message, sizeof message, "%.40s: %.160s%s%s%s%.100s%s%.100s%s%s", call->name,
                   call->path ? call->path : "", call->path ? ": " : "", call->owner, call->type ? ", " : "",
                   call->type ? call->type : "", call->field ? "." : "", call->field ? call->field : "",
                   call->owner[0] ? ": " : "", cause);
    blank_control_characters(message);
    call->result = code;
    weft_world_report(call->world, code, call->entity, message);
    return false;
}

bool wf_json_out_of_memory(wf_json_call *call) {
    return wf_json_fail(call, WEFT_ERROR_MEMORY, "out of memory; free some and try again");
}

void *wf_json_alloc(wf_json_call *call, size_t count, size_t size) {
    if (call->result != WEFT_OK) return NULL;
    wf_json_block *block = NULL;
    if (!size || count <= SIZE_MAX / 2 / size)
        block = weft_world_resize(call->world, NULL, 0, sizeof *block + count * size, BLOCK_ALIGN);
    if (!block) {
        wf_json_out_of_memory(call);
        return NULL;
    }
    *block = (wf_json_block){call->blocks, sizeof *block + count * size};
    call->blocks = block;
    return memset(block + 1, 0, count * size);
}

void *wf_json_grow(wf_json_call *call, void *items, size_t count, size_t size) {
    if (!count) return wf_json_alloc(call, FIRST_ITEMS, size);
    bool full = count >= FIRST_ITEMS && (count & (count - 1)) == 0;
    if (!full) return items;
    void *larger = wf_json_alloc(call, count, 2 * size);
    return larger ? memcpy(larger, items, count * size) : NULL;
}

weft_result wf_json_end(wf_json_call *call) {
    while (call->blocks) {
        wf_json_block *block = call->blocks;
        call->blocks = block->next;
        weft_world_resize(call->world, block, block->size, 0, BLOCK_ALIGN);
    }
    return call->result;
}
