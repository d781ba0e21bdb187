/* Fuzzes the parser behind WEFT_STRUCT. The input is a byte of options, a byte that gives the struct's size, and a line
 * with its members. Each further line is an entry of `.fields`: "name:type:offset:size:formerly". */
#include "fuzz.h"

enum { HEAD_BYTES = 2, MAX_TEXT = 4096, MAX_CHECKED_SIZE = 1 << 12 };
enum { AS_RELATIONSHIP = 1, AS_TRANSIENT = 2, AS_OPAQUE = 4, WITH_SIZE = 8, ALIGN_SHIFT = 4, ALIGN_MASK = 3 };

WEFT_STRUCT(Point, { float x, y; });

/* Ends the text at the separator, and leaves `*rest` after it. NULL once nothing is left. */
static char *take_until(char **rest, char separator) {
    char *text = *rest;
    *rest = text ? strchr(text, separator) : NULL;
    if (*rest) *(*rest)++ = '\0';
    return text;
}

static uint32_t take_number(char **rest) {
    const char *text = take_until(rest, ':');
    return text ? (uint32_t)strtoul(text, NULL, 10) : 0;
}

/* An entry that WEFT_FIELD makes also has the compiler's view of the member, which is here the one that suits it. */
static weft_field entry_like(const char *type) {
    typedef struct {
        int32_t whole;
        uint64_t wide;
        float real;
        double precise;
        const char *text;
        Point other;
    } Sample;
    static const weft_field samples[] = {WEFT_FIELD(Sample, whole, "int"), WEFT_FIELD(Sample, wide, "uint64_t"),
                                         WEFT_FIELD(Sample, real, "float"), WEFT_FIELD(Sample, precise, "double"),
                                         WEFT_FIELD(Sample, text, "string")};
    for (size_t i = 0; type && i < COUNT_OF(samples); i++)
        if (strncmp(type, samples[i].type, strlen(samples[i].type)) == 0) return samples[i];
    return (weft_field)WEFT_FIELD(Sample, other, "struct");
}

static weft_field read_entry(char *line) {
    const char *name = take_until(&line, ':'), *type = take_until(&line, ':');
    weft_field entry = entry_like(type);
    entry.name = name;
    entry.type = type;
    entry.offset = take_number(&line);
    entry.size = take_number(&line);
    entry.formerly = line;
    return entry;
}

/* Each field lies inside the value, shares no byte with another, and is the one that its name leads to. */
static void check_fields(weft_world *w, const weft_type_info *info) {
    unsigned char value[MAX_CHECKED_SIZE] = {0}, ones[MAX_CHECKED_SIZE], read[MAX_CHECKED_SIZE];
    memset(ones, 1, sizeof ones);
    for (uint32_t i = 0; i < info->field_count; i++) {
        const weft_field_info *field = &info->fields[i];
        REQUIRE(field->length && field->size && field->size % field->length == 0, "%s has a bad size", field->name);
        REQUIRE((uint64_t)field->offset + field->size <= info->type->size, "%s is outside the value", field->name);
        if (info->type->size > MAX_CHECKED_SIZE) continue;
        REQUIRE(!memchr(value + field->offset, 1, field->size), "%s overlaps another field", field->name);
        memset(value + field->offset, 1, field->size);
        REQUIRE_OK(weft_field_read(w, info->type, value, field->name, read, field->size));
        REQUIRE(memcmp(read, ones, field->size) == 0, "%s leads to another field", field->name);
    }
}

static void check_round_trip(weft_world *w, const weft_type_info *info) {
    uint64_t before, after;
    weft_bytes save = {0};
    if (info->kind != WEFT_KIND_COMPONENT || info->type->size > MAX_CHECKED_SIZE) return;
    bool kept = weft_spawn(w, weft_make_value(info->type, NULL)) && !weft_world_hash(w, &before) &&
                !weft_save_memory(w, &save, NULL) && !weft_load_memory(w, save.data, save.size, NULL) &&
                !weft_world_hash(w, &after);
    REQUIRE(kept && before == after, "the type does not come back from a save: %s", weft_last_error(w)->message);
    weft_bytes_free(w, &save);
}

static void try_registering(weft_world *w, const weft_type_desc *desc) {
    weft_result result = weft_register_raw(w, desc);
    const weft_type_info *info = weft_type_describe(w, desc->type);
    const char *message = weft_last_error(w)->message;
    if (result) {
        REQUIRE(result == WEFT_ERROR_ARGUMENT || result == WEFT_ERROR_LIMIT, "a wrong code: %s", message);
        REQUIRE(!info, "a type that was refused is registered: %s", message);
        REQUIRE(strstr(message, "; ") && strlen(message) < WEFT_MAX_MESSAGE - 1, "no whole advice: %s", message);
        return;
    }
    check_fields(w, info);
    check_round_trip(w, info);
    REQUIRE(!weft_register_raw(w, desc), "it cannot be registered again: %s", weft_last_error(w)->message);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char text[MAX_TEXT] = "", *rest = text;
    if (size <= HEAD_BYTES || size >= sizeof text || data[HEAD_BYTES] != '{') return 0;
    memcpy(text, data + HEAD_BYTES, size - HEAD_BYTES);

    weft_type type = {.name = "Odd", .declaration = take_until(&rest, '\n')};
    if (data[0] & WITH_SIZE) {
        type.align = 1u << (data[0] >> ALIGN_SHIFT & ALIGN_MASK);
        type.size = data[1] * type.align;
    }
    weft_type_desc desc = {&type, .kind = data[0] & AS_RELATIONSHIP ? WEFT_KIND_RELATIONSHIP : WEFT_KIND_COMPONENT,
                           .transient = data[0] & AS_TRANSIENT, .opaque = data[0] & AS_OPAQUE};
    for (uint32_t i = 0; rest && i < WEFT_MAX_FIELDS; i++) desc.fields[i] = read_entry(take_until(&rest, '\n'));

    test_heap heap = {0};
    weft_kept_error kept = {0};
    weft_world *w =
        weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&heap), .on_error = {weft_error_keep, &kept}});
    REQUIRE_OK(weft_register_component(w, Point, .fields = {{.name = "x", .formerly = "u"}}));
    try_registering(w, &desc);
    weft_world_destroy(w);
    REQUIRE(!heap.blocks && !heap.misuses, "memory was lost or misused");
    return 0;
}
