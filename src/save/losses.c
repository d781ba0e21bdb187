/* Finding what a save and a load would not bring back. */
#include "stage/moment.h"
#include "store/inboxes.h"
#include "store/pool.h"
#include "store/sets.h"
#include "type/pack.h"

static const char *lost_pointer_field(const wf_type *type) {
    for (uint32_t i = 0; !type->hooks.save && i < type->info.field_count; i++)
        if (type->info.fields[i].scalar == WEFT_SCALAR_POINTER) return type->info.fields[i].name;
    return NULL;
}

static bool waits_for_a_step(const wf_store *store, const wf_type *type) {
    WF_EACH_INBOX(inbox, store->inboxes.waiting)
        if (inbox->type == type && inbox->owner == WF_OF_STEPS && inbox->events.count) return true;
    return false;
}

static bool is_in_the_simulation(const wf_store *store, const wf_type *type) {
    if (type->traits & WF_LOCAL) return false;
    if (type->traits & WF_SPARSE) return wf_set_of(store, type)->table.count != 0;
    if (type->info.kind == WEFT_KIND_RESOURCE) return wf_pool_of(store, type)->count != 0;
    for (uint32_t i = 0; i < store->all.count; i++)
        if (store->all.items[i]->count && wf_column_of(store->all.items[i], type)) return true;
    return false;
}

static const char *way_to_leave_out(const wf_type *type) {
    if (type->info.kind == WEFT_KIND_RESOURCE) return ", or make it transient";
    if (wf_is_relationship(type) || wf_is_buffer(type)) return "";
    return ", or make it sparse and transient, and so local";
}

static weft_result check_type_survives(const weft_world *w, const char *call, const wf_type *type) {
    const char *name = type->handle.name, *pointer = lost_pointer_field(type);
    if (!pointer && !type->info.transient && type->described) return WEFT_OK;
    bool is_held = is_in_the_simulation(w->store, type);
    if (!is_held && !waits_for_a_step(w->store, type)) return WEFT_OK;
    if (type->info.transient)
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                         "%s: %.100s is in use but transient, so no save brings it back; register it without that%s",
                         call, name, is_held ? way_to_leave_out(type) : "");
    if (!pointer) return wf_pack_check(&w->env, call, type);
    return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                     "%s: %.100s is in use but no save brings back its pointer %.100s; use an index or save hooks%s",
                     call, name, pointer, is_held ? way_to_leave_out(type) : "");
}

weft_result weft_replay_check_types(weft_world *w) {
    WF_TRY(wf_require(w, __func__, WF_FORBID_JOB | WF_FORBID_BESIDE_JOBS));
    for (uint32_t i = 0; i < w->store->types.all.count; i++)
        WF_TRY(check_type_survives(w, __func__, wf_store_type(w->store, i)));
    return WEFT_OK;
}
