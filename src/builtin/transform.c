/* Transforms, composed parent first. */
#include "builtin/builtin.h"

weft_transform weft_transform_at(float x, float y, float rotation) {
    return (weft_transform){.x = x, .y = y, .rotation = rotation, .scale_x = 1, .scale_y = 1};
}

weft_relative_transform weft_relative_transform_at(float x, float y, float rotation) {
    return (weft_relative_transform){.x = x, .y = y, .rotation = rotation, .scale_x = 1, .scale_y = 1};
}

static void compose_tree(const weft_tree *tree, void *ctx) {
    (void)ctx;
    float rotation = 0, sine = 0, cosine = 1;
    for (uint32_t i = 0; i < tree->count; i++) {
        const weft_transform *parent = tree->parent_values[i];
        const weft_relative_transform *local = tree->inputs[i];
        if (!parent) continue;
        if (parent->rotation != rotation) weft_sin_cos(rotation = parent->rotation, &sine, &cosine);
        float x = local->x * parent->scale_x, y = local->y * parent->scale_y;
        *(weft_transform *)tree->values[i] = (weft_transform){.x = parent->x + (x * cosine - y * sine),
                                                              .y = parent->y + (x * sine + y * cosine),
                                                              .z = parent->z + local->z,
                                                              .layer = parent->layer,
                                                              .rotation = parent->rotation + local->rotation,
                                                              .scale_x = parent->scale_x * local->scale_x,
                                                              .scale_y = parent->scale_y * local->scale_y};
    }
}

static void compose(weft_world *w, double dt, void *children) {
    (void)w, (void)dt;
    weft_tree_desc desc = {
        .value = WEFT_TYPE(weft_transform), .input = WEFT_TYPE(weft_relative_transform), .run = compose_tree};
    weft_query_parent_first(children, &desc);
}

#define FLOAT_FIELD(T, member) WEFT_FIELD(T, member, "float")
#define PLACE_FIELDS(T) FLOAT_FIELD(T, x), FLOAT_FIELD(T, y), FLOAT_FIELD(T, z)
#define SHAPE_FIELDS(T) FLOAT_FIELD(T, rotation), FLOAT_FIELD(T, scale_x), FLOAT_FIELD(T, scale_y)

static weft_result register_transforms(weft_world *w) {
    weft_transform identity = weft_transform_at(0, 0, 0);
    weft_relative_transform same = weft_relative_transform_at(0, 0, 0);
    weft_result result =
        weft_register_component(w, weft_transform,
                                .fields = {PLACE_FIELDS(weft_transform), WEFT_FIELD(weft_transform, layer, "int32_t"),
                                           SHAPE_FIELDS(weft_transform)},
                                .defaults = &identity);
    if (result) return result;
    return weft_register_component(
        w, weft_relative_transform,
        .fields = {PLACE_FIELDS(weft_relative_transform), SHAPE_FIELDS(weft_relative_transform)}, .defaults = &same,
        .needs = {WEFT_TYPE(weft_transform)});
}

/* Composing an unchanged tree changes nothing, the child's own transform being among what is watched. So it does not
 * matter to the simulation how often this runs between steps. */
weft_result wf_transform_plugin(weft_world *w, void *ctx) {
    (void)ctx;
    weft_result result = register_transforms(w);
    if (result) return result;
    weft_query_desc children = {
        .name = "weft.transforms",
        .include = {WEFT_TYPE(weft_relative_transform), WEFT_TYPE(weft_transform), WEFT_TYPE(weft_child_of)},
        .changed = {WEFT_TYPE(weft_relative_transform), WEFT_TYPE(weft_transform)},
        .with_disabled = true};
    weft_system_desc system = {.run = compose, .ctx = weft_query_create(w, &children)};
    weft_phase step_end =
        system.ctx
            ? weft_phase_register(w, &(weft_phase_desc){.name = "weft.step-end", .parent = WEFT_PHASE_FIXED_GROUP})
            : 0;
    if (!step_end) return WEFT_ERROR_MEMORY;
    const struct {
        const char *name;
        weft_phase phase;
    } places[] = {{"weft.transforms.step-start", WEFT_PHASE_FIXED_GROUP},
                  {"weft.transforms.step-end", step_end},
                  {"weft.transforms", WEFT_PHASE_POST_UPDATE}};
    for (size_t i = 0; !result && i < sizeof places / sizeof *places; i++) {
        system.name = places[i].name;
        system.phase = places[i].phase;
        result = weft_system_add(w, &system);
    }
    return result;
}
