/* Dirty tracking: stamps compared with the end of the last frame. */
#include "stage/access.h"
#include "world/archetypes.h"

static uint64_t clean_stamp(const weft_archetype *archetype) {
    return WF_MAX(archetype->store->frame_stamp, archetype->info->cleaned);
}

bool weft_is_dirty_raw(const weft_archetype *archetype, const weft_type *handle) {
    const wf_type *type = archetype ? wf_types_find(&archetype->store->types, handle) : NULL;
    return type && !wf_require_read(wf_world_of(archetype), "weft_is_dirty", type) &&
           wf_type_stamp(archetype, type) > clean_stamp(archetype);
}

bool weft_is_any_dirty(const weft_archetype *archetype) {
    if (!archetype) return false;
    if (wf_may_be_declared(wf_world_of(archetype)))
        WF_EACH_COLUMN(column, archetype)
            if (wf_check_read(wf_world_of(archetype), "weft_is_any_dirty", column->type)) return false;
    for (uint32_t i = 0; i < archetype->column_count; i++)
        if (wf_column_stamp(archetype, weft_columns_(archetype) + i) > clean_stamp(archetype)) return true;
    return false;
}

uint32_t weft_archetype_dirty_types(const weft_archetype *archetype, const weft_type **types, uint32_t capacity) {
    uint32_t count = 0;
    if (!archetype) return 0;
    WF_EACH_COLUMN(column, archetype) {
        if (column[-1].type == column->type || !weft_is_dirty_raw(archetype, &column->type->handle)) continue;
        if (types && count < capacity) types[count] = &column->type->handle;
        count++;
    }
    return count;
}

weft_result weft_archetype_mark_dirty_raw(weft_archetype *archetype, const weft_type *handle) {
    wf_type *type;
    WF_TRY(wf_column_to_write(archetype, "weft_archetype_mark_dirty", handle, &type));
    wf_type_mark(archetype, type);
    return WEFT_OK;
}

static weft_result refuse_if_declared(const weft_world *w, const char *call, const char *instead) {
    const wf_owner *declarer = w ? wf_declarer(w) : NULL;
    if (!declarer) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_STATE,
                     "%s: system \"%s\" is declared, and this call touches every column; use %s on its own types", call,
                     declarer->name, instead);
}

weft_result weft_archetype_mark_all_dirty(weft_archetype *archetype) {
    const char *call = "weft_archetype_mark_all_dirty";
    const weft_world *w = wf_world_of(archetype);
    WF_TRY(wf_require(w, call, WF_FORBID_HOOK | WF_FORBID_FAILED));
    WF_TRY(refuse_if_declared(w, call, "weft_archetype_mark_dirty"));
    WEFT_STORE_(archetype->stamp, archetype->store->head->tick);
    return WEFT_OK;
}

weft_result weft_archetype_clear_dirty(weft_archetype *archetype) {
    WF_TRY(wf_require(wf_world_of(archetype), "weft_archetype_clear_dirty", WF_FORBID_READERS));
    archetype->info->cleaned = wf_store_tick(archetype->store);
    return WEFT_OK;
}

weft_result weft_frame_end(weft_world *w) {
    WF_TRY(wf_require(w, "weft_frame_end", WF_FORBID_READERS));
    w->store->frame_stamp = wf_store_tick(w->store);
    return WEFT_OK;
}

weft_result weft_archetypes_dirty(weft_world *w, weft_span_fn *visit, void *ctx) {
    const char *call = "weft_archetypes_dirty";
    WF_TRY(refuse_if_declared(w, call, "weft_is_dirty"));
    return wf_archetypes_visit(w, call, NULL, weft_is_any_dirty, visit, ctx);
}
