/* What a JSON call carries: its name, its first error, its place in the text and its scratch memory. */
#include "call.h"

#include <ctype.h>
#include <stdarg.h>

enum { CAUSE_BYTES = 512, LABEL_BYTES = 100 };

const char *const wf_json_kinds[WF_JSON_KINDS] = {
    [WEFT_KIND_COMPONENT] = "component", [WEFT_KIND_RELATIONSHIP] = "relationship", [WEFT_KIND_RESOURCE] = "resource"};
const char *const wf_json_encodings[WF_JSON_ENCODINGS] = {
    [WEFT_ENCODING_FIELDS] = "fields", [WEFT_ENCODING_OPAQUE] = "opaque", [WEFT_ENCODING_HOOKS] = "hooks"};

size_t wf_json_spell_owner(wf_json_place at, char text[WF_JSON_OWNER_BYTES]) {
    int room = at.row ? LABEL_BYTES / 2 : LABEL_BYTES;
    if (at.label)
        (void)snprintf(text, WF_JSON_OWNER_BYTES, "%s \"%.*s\"", at.owner, room, at.label);
    else if (at.entity)
        (void)snprintf(text, WF_JSON_OWNER_BYTES, "%s %llu", at.owner, (unsigned long long)at.entity);
    else if (at.ordinal)
        (void)snprintf(text, WF_JSON_OWNER_BYTES, "%s[%lu]", at.owner, (unsigned long)at.ordinal - 1);
    else
        (void)snprintf(text, WF_JSON_OWNER_BYTES, "%s", at.owner ? at.owner : "");
    size_t used = strlen(text);
    if (at.row && at.part)
        (void)snprintf(text + used, WF_JSON_OWNER_BYTES - used, ", part \"%.*s\"", room, at.part);
    else if (at.row)
        (void)snprintf(text + used, WF_JSON_OWNER_BYTES - used, ", unlabelled part %lu", (unsigned long)at.row);
    return used + strlen(text + used);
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
    char owner[WF_JSON_OWNER_BYTES], element[sizeof "[4294967295]"] = "", cause[CAUSE_BYTES];
    if (call->at.element) (void)snprintf(element, sizeof element, "[%lu]", (unsigned long)(call->at.element - 1));
    wf_json_spell_owner(call->at, owner);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    (void)snprintf(call->message, sizeof call->message, "%.40s: %.160s%s%s%s%.100s%s%s%.100s%s%s", call->name,
                   call->path ? call->path : "", call->path ? ": " : "", owner, call->at.type ? ", " : "",
                   call->at.type ? call->at.type : "", element, call->at.field ? "." : "",
                   call->at.field ? call->at.field : "", owner[0] ? ": " : "", cause);
    blank_control_characters(call->message);
    call->result = code;
    call->culprit = call->at.entity;
    return false;
}

bool wf_json_append_choice(char *list, size_t capacity, const char *choice) {
    size_t used = strlen(list);
    bool fits = used + strlen(choice) + sizeof ", , ..." <= capacity;
    (void)snprintf(list + used, capacity - used, "%s%s", used ? ", " : "", fits ? choice : "...");
    return fits;
}

bool wf_json_out_of_memory(wf_json_call *call) {
    return wf_json_fail(call, WEFT_ERROR_MEMORY, "out of memory; free some and try again");
}

bool wf_json_refuse_long_name(wf_json_call *call, const char *name) {
    return wf_json_fail(call, WEFT_ERROR_LIMIT, "the name %.40s... is over the limit of %d bytes; shorten it", name,
                        WF_JSON_NAME_BYTES);
}

bool wf_json_expand(wf_json_call *call, uint64_t bytes, const char *advice) {
    call->expansion += bytes;
    return call->expansion <= ((uint64_t)WF_JSON_ALLOWANCE_MIB << 20) + WF_JSON_FACTOR * call->input_size ||
           wf_json_fail(call, WEFT_ERROR_LIMIT,
                        "%llu bytes would expand past the limit of %d MiB and %d times their size; %s",
                        (unsigned long long)call->input_size, WF_JSON_ALLOWANCE_MIB, WF_JSON_FACTOR, advice);
}

void *wf_json_alloc(wf_json_call *call, size_t count, size_t size) {
    void *items = call->result ? NULL : weft_scratch_alloc(call->world, &call->scratch, count, size);
    if (!items) wf_json_out_of_memory(call);
    return items;
}

void *wf_json_reserve(wf_json_call *call, void *items, size_t count, size_t size) {
    items = call->result ? NULL : weft_scratch_array(call->world, &call->scratch, items, count ? count : 1, size);
    if (!items) wf_json_out_of_memory(call);
    return items;
}

weft_result wf_json_end(wf_json_call *call) {
    weft_scratch_free(call->world, &call->scratch);
    weft_bytes_free(call->world, &call->file);
    /* Last, since the handler may throw. */
    if (call->message[0]) weft_world_report(call->world, call->result, call->culprit, call->message);
    return call->result;
}

static void merge_sort(char *items, size_t count, size_t size, int (*order)(const void *, const void *), char *room) {
    if (count < 2) return;
    size_t half = count / 2 * size;
    char *right = items + half, *end = items + count * size;
    merge_sort(items, count / 2, size, order, room);
    merge_sort(right, count - count / 2, size, order, room);
    if (order(right - size, right) <= 0) return;
    char *left = memcpy(room, items, half);
    while (left != room + half) {
        char **least = right == end || order(left, right) <= 0 ? &left : &right;
        memcpy(items, *least, size);
        *least += size;
        items += size;
    }
}

bool wf_json_sort(wf_json_call *call, void *items, size_t count, size_t size,
                  int (*order)(const void *, const void *)) {
    call->sorting_room = wf_json_reserve(call, call->sorting_room, count / 2, size);
    if (call->sorting_room) merge_sort(items, count, size, order, call->sorting_room);
    return call->sorting_room != NULL;
}

const void *wf_json_find_name(const void *records, size_t count, size_t size, const char *name, bool *is_shared) {
    const char *first = records, *found = count ? bsearch(&name, records, count, size, wf_json_order_by_name) : NULL;
    *is_shared = found && ((found != first && wf_json_order_by_name(&name, found - size) == 0) ||
                           (found != first + (count - 1) * size && wf_json_order_by_name(&name, found + size) == 0));
    return found;
}

size_t wf_json_character(const unsigned char *at, size_t left, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = *at < 0x80 ? 1 : *at < 0xC0 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : *at < 0xF8 ? 4 : 0;
    if (!length || length > left) return 0;
    *code = length == 1 ? *at : *at & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (at[i] & 0x3Fu);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < least[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

long wf_json_hex(const char *text, size_t digits) {
    long value = 0;
    for (size_t i = 0; i < digits; i++) {
        char c = text[i];
        if (!isxdigit((unsigned char)c)) return -1;
        value = value * 16 + (c <= '9' ? c - '0' : (c | ('a' - 'A')) - 'a' + 10);
    }
    return value;
}
