/* Gains: listing, making and giving them. */
#include "mutate/gains.h"

bool wf_gains_add(weft_world *w, wf_gains *gains, const wf_type *type) {
    wf_set *set = wf_set_of(w->store, type);
    for (uint32_t i = 0; i < gains->list.count; i++)
        if (gains->list.items[i].set == set) return true;
    return !set || wf_vec_push(w->env.scratch, &gains->list, (wf_gain){.set = set});
}

bool wf_gains_add_needs(weft_world *w, wf_gains *gains, const wf_type *type) {
    for (uint32_t i = 0; i < type->needs.count; i++)
        if (!wf_gains_add(w, gains, type->needs.items[i])) return false;
    return true;
}

bool wf_gains_admit(weft_world *w, wf_gains *gains, weft_entity e) {
    gains->entities++;
    for (uint32_t i = 0; i < gains->list.count; i++)
        if (!wf_set_cover(w->store, gains->list.items[i].set, e)) return false;
    return true;
}

static size_t copies_size(const wf_gains *gains, const wf_gain *gain) {
    return wf_bytes(gains->entities, gain->set->type->handle.size);
}

static weft_result make_gain(weft_world *w, const char *call, const wf_gains *gains, wf_gain *gain) {
    const wf_env *env = &w->env;
    const wf_type *type = gain->set->type;
    if (!wf_set_reserve(env->heap, gain->set, (size_t)gain->set->table.count + gains->entities))
        return wf_no_memory(env, call);
    if (!type->hooks.copy) return WEFT_OK;
    gain->given = gains->entities;
    gain->copies = wf_resize(env->scratch, NULL, 0, copies_size(gains, gain), type->handle.align);
    if (!gain->copies) return wf_no_memory(env, call);
    if (!wf_values_repeat(env, type, gain->copies, type->info.defaults, gains->entities))
        return wf_copy_failed(env, call, type);
    gain->given = 0;
    return WEFT_OK;
}

weft_result wf_gains_make(weft_world *w, const char *call, wf_gains *gains) {
    for (uint32_t i = 0; gains->entities && i < gains->list.count; i++)
        WF_TRY(make_gain(w, call, gains, &gains->list.items[i]));
    return WEFT_OK;
}

void wf_gains_give(weft_world *w, wf_gains *gains, const weft_entity *entities, uint32_t count) {
    for (uint32_t i = 0; i < gains->list.count; i++) {
        wf_gain *gain = &gains->list.items[i];
        const wf_type *type = gain->set->type;
        gain->set->settled = gain->set->table.count;
        for (const weft_entity *e = entities; e != entities + count; e++) {
            uint32_t *entry = wf_holder_entry(gain->set, *e);
            if (*entry) continue;
            const void *value =
                gain->copies ? gain->copies + (size_t)gain->given++ * type->handle.size : type->info.defaults;
            wf_set_insert(&w->head, w->store, gain->set, entry, *e, value);
        }
    }
}

void wf_gains_free(weft_world *w, wf_gains *gains) {
    for (uint32_t i = 0; i < gains->list.count; i++) {
        wf_gain *gain = &gains->list.items[i];
        const wf_type *type = gain->set->type;
        if (!gain->copies) continue;
        wf_values_drop(&w->env, type, gain->copies + (size_t)gain->given * type->handle.size,
                       gains->entities - gain->given);
        wf_free(w->env.scratch, gain->copies, copies_size(gains, gain), type->handle.align);
    }
    wf_vec_free(w->env.scratch, &gains->list);
}
