/* Fuzzes the field type parser and the layouts built on it. Each line of the input is a field: "name:type". */
#include "fuzz.h"

enum { MAX_INPUT = 4096, MAX_SAVED_SIZE = 1 << 12 };

static const uint32_t scalar_sizes[] = {1, 1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 8, sizeof(char *), sizeof(void *)};

/* A second parser, which leans on libc. It gives the number of elements, or 0. */
static double parse_naively(const char *text, weft_scalar *scalar) {
    char word[MAX_INPUT] = "";
    text += strspn(text, " ");
    size_t length = strcspn(text, " ["), index = 0;
    memcpy(word, text, length);
    if (!strcmp(word, "int")) snprintf(word, sizeof word, "int32_t");
    while (index < COUNT_OF(scalar_sizes) && strcmp(word, weft_scalar_name((weft_scalar)index)) != 0) index++;
    if (index == COUNT_OF(scalar_sizes)) return 0;
    *scalar = (weft_scalar)index;
    double elements = 1;
    for (text += length; *(text += strspn(text, " ")); text++) {
        if (*text++ != '[') return 0;
        text += strspn(text, " ");
        if (*text < '1' || *text > '9') return 0;
        elements *= strtod(text, NULL);
        text += strspn(text, "0123456789");
        text += strspn(text, " ");
        if (*text != ']') return 0;
    }
    return elements * scalar_sizes[index] <= WEFT_MAX_SIZE ? elements : 0;
}

static bool check_parse(const char *text) {
    weft_scalar scalar, wanted = WEFT_SCALAR_BOOL;
    uint32_t length;
    double elements = parse_naively(text, &wanted);
    bool valid = weft_field_parse(text, &scalar, &length);
    REQUIRE(valid ? scalar == wanted && length == elements : elements == 0, "the parsers differ on \"%s\"", text);
    return valid;
}

/* Each field follows the last with less padding than its own element takes. */
static void check_layout(const weft_type_info *info, uint32_t declared) {
    uint32_t end = 0;
    REQUIRE(info->field_count == declared + (info->kind == WEFT_KIND_RELATIONSHIP), "a field was lost");
    for (uint32_t i = 0; i < info->field_count; i++) {
        const weft_field_info *field = &info->fields[i];
        uint32_t element = scalar_sizes[field->scalar],
                 align = element < info->type->align ? element : info->type->align;
        REQUIRE(field->size == field->length * element, "%s has the wrong size", field->name);
        REQUIRE(field->offset >= end && field->offset - end < element && field->offset % align == 0, "%s is misplaced",
                field->name);
        end = field->offset + field->size;
    }
    REQUIRE(info->type->size >= end && info->type->size - end < info->type->align &&
                info->type->size % info->type->align == 0,
            "the type has the wrong size");
}

static void check_save(weft_world *w, const weft_type_info *info) {
    uint64_t before, after;
    weft_bytes json = {0};
    if (info->kind != WEFT_KIND_COMPONENT || info->type->size > MAX_SAVED_SIZE) return;
    REQUIRE(weft_spawn(w, weft_make_value(info->type, NULL)), "%s", weft_last_error(w)->message);
    bool kept = !weft_world_hash(w, &before) && !weft_json_save_memory(w, &json, NULL) &&
                !weft_json_load_memory(w, json.data, json.size, NULL) && !weft_world_hash(w, &after);
    REQUIRE(kept && before == after, "the type does not come back from a save: %s", weft_last_error(w)->message);
    weft_bytes_free(w, &json);
}

static void ignore_error(const weft_error *error, void *ctx) { (void)error, (void)ctx; }

static char *cut_at(char *text, char separator) {
    char *found = strchr(text, separator);
    if (found) *found++ = '\0';
    return found;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char text[MAX_INPUT] = "";
    if (!size || size >= sizeof text) return 0;
    memcpy(text, data, size);
    weft_type type = {.name = "Fuzzed"};
    weft_type_desc desc = {&type, .kind = size % 4 ? WEFT_KIND_COMPONENT : WEFT_KIND_RELATIONSHIP};
    uint32_t count = 0;
    bool all_valid = true;
    for (char *line = text, *next; line && *line && count < WEFT_MAX_FIELDS; line = next) {
        next = cut_at(line, '\n');
        const char *field_type = cut_at(line, ':');
        all_valid &= field_type && check_parse(field_type);
        desc.fields[count++] = (weft_field){line, .type = field_type};
    }
    weft_world *w = weft_world_create(&(weft_world_desc){.on_error = {.report = ignore_error}});
    if (weft_register_raw(w, &desc) == WEFT_OK) {
        REQUIRE(all_valid, "a field of no valid type was accepted");
        check_layout(weft_type_describe(w, &type), count);
        check_save(w, weft_type_describe(w, &type));
    }
    weft_world_destroy(w);
    return 0;
}
