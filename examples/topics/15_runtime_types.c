/* Types made at run time, as an editor or a scripting language makes them: no struct and no macro. */
#include <weft/weft.h>

#include "../check.h"

static void print_layout(const weft_type_info *info) {
    printf("%s takes %u bytes\n", info->type->name, info->type->size);
    for (uint32_t i = 0; i < info->field_count; i++) {
        const weft_field_info *field = &info->fields[i];
        printf("  at %2u: %s %s[%u]\n", field->offset, weft_scalar_name(field->scalar), field->name, field->length);
    }
}

static float read_float(const weft_world *w, weft_entity e, const weft_type *type, const char *field) {
    float value = 0;
    CHECK(weft_field_read(w, type, weft_get_raw(w, e, type), field, &value, sizeof value) == WEFT_OK);
    return value;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);

    /* Given only names and types, Weft lays the fields out as a C compiler would. */
    float usual_range = 8;
    weft_type handle = {.name = "Lamp"};
    weft_type_desc desc = {.type = &handle,
                           .fields = {{.name = "lit", .type = "bool"},
                                      {.name = "range", .type = "float"},
                                      {.name = "color", .type = "float[3]"}},
                           .field_defaults = &(weft_field_value){"range", &usual_range, sizeof usual_range},
                           .field_default_count = 1};
    CHECK(weft_register_raw(w, &desc) == WEFT_OK);

    const weft_type *lamp = weft_type_find(w, "Lamp");
    CHECK(lamp != NULL && lamp->size == 5 * sizeof(float));
    print_layout(weft_type_describe(w, lamp));

    /* A value starts from the defaults, and takes the fields that are given. */
    bool lit = true;
    void *value = malloc(lamp->size);
    CHECK(weft_value_build(w, lamp, value, &(weft_field_value){"lit", &lit, sizeof lit}, 1) == WEFT_OK);
    weft_entity torch = weft_spawn_raw(w, &(weft_value){lamp, value}, 1);
    free(value);
    CHECK(read_float(w, torch, lamp, "range") == usual_range);

    float far = 20;
    weft_field_write(w, lamp, weft_get_mut_raw(w, torch, lamp), "range", &far, sizeof far);
    CHECK(read_float(w, torch, lamp, "range") == far);

    weft_world_destroy(w);
    return 0;
}
