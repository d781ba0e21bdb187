/* The transforms of a world of weft.tecs. */
#include "lua/transforms.h"

#include "builtin/builtin.h"
#include "query/query.h"

/* The first type that the query includes is the relative transform. */
static void compose_as_tecs(weft_world *w, double dt, void *ctx) {
    (void)w, (void)dt;
    weft_query *children = ctx;
    weft_tree_desc desc = {
        .value = WEFT_TYPE(weft_transform), .input = children->desc.include[0], .run = wf_transform_compose_plainly};
    weft_query_parent_first(children, &desc);
}

weft_result weft_lua_replace_transforms_(weft_world *w, const void *defaults, const weft_type *relative) {
    WF_TRY(wf_transform_register(w, defaults));
    WF_TRY(weft_system_remove(w, "weft.transforms.step-start"));
    WF_TRY(weft_system_remove(w, "weft.transforms.step-end"));
    WF_TRY(weft_system_remove(w, "weft.transforms.render-start"));
    weft_query_desc children = {.name = "weft.transforms",
                                .include = {relative, WEFT_TYPE(weft_transform), WEFT_TYPE(weft_child_of)},
                                .changed = {relative, WEFT_TYPE(weft_transform)},
                                .with_disabled = true};
    weft_system_desc system = {.name = "weft.transforms",
                               .phase = WEFT_PHASE_POST_UPDATE,
                               .run = compose_as_tecs,
                               .ctx = weft_query_create(w, &children),
                               .replace = true};
    return system.ctx ? weft_system_add(w, &system) : WEFT_ERROR_MEMORY;
}
