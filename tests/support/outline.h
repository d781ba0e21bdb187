/* Comparing the fields that a world took from a WEFT_STRUCT with what the compiler says. For C and C++, and for
 * programs that have no test framework. */
#ifndef TEST_OUTLINE_H
#define TEST_OUTLINE_H

#include <weft/weft.h>

#include <stdio.h>
#include <string.h>

static inline bool field_is_as_wanted(const weft_field_info *field, const weft_field *wanted) {
    weft_scalar scalar;
    uint32_t length;
    return weft_field_parse(wanted->type, &scalar, &length) && strcmp(field->name, wanted->name) == 0 &&
           field->scalar == scalar && field->length == length && field->offset == wanted->offset &&
           field->size == wanted->size &&
           strcmp(field->formerly ? field->formerly : "", wanted->formerly ? wanted->formerly : "") == 0;
}

/** Prints the first difference. */
static inline bool has_fields(const weft_type_info *info, const weft_field *wanted, size_t count) {
    for (size_t i = 0; info && i < count && i < info->field_count; i++) {
        const weft_field_info *field = &info->fields[i];
        if (field_is_as_wanted(field, &wanted[i])) continue;
        printf("wanted %s %s at %u, found %s %s of %u bytes at %u, formerly %s\n", wanted[i].type, wanted[i].name,
               wanted[i].offset, weft_scalar_name(field->scalar), field->name, field->size, field->offset,
               field->formerly ? field->formerly : "nothing");
        return false;
    }
    return info && info->field_count == count;
}

/** Hands `check` whether T has exactly these fields, which are made with WEFT_FIELD. */
#define CHECK_FIELDS(check, w, T, ...)                                                                  \
    do {                                                                                                \
        const weft_field listed[] = {__VA_ARGS__};                                                      \
        check(has_fields(weft_type_describe(w, WEFT_TYPE(T)), listed, sizeof listed / sizeof *listed)); \
    } while (0)

#define assert_fields(w, T, ...) CHECK_FIELDS(assert_true, w, T, __VA_ARGS__)

#endif
