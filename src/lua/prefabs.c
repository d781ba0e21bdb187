/* Looking into prefabs, spawning them, and mending those that were read from text. */
#include "lua/prefabs.h"

#include "lua/events.h"
#include "lua/saves.h"
#include "mutate/prefab.h"

static const wf_group *parts_of(const weft_prefab *prefab) { return &prefab->version->parts.group; }

bool weft_lua_prefab_has_(const weft_prefab *prefab, const weft_type *type) {
    return wf_part_value(prefab, 0, type) != NULL;
}

bool weft_lua_prefab_part_lacks_(const weft_prefab *prefab, const char *label, const weft_type *type) {
    for (uint32_t part = 1; part < parts_of(prefab)->count; part++) {
        const char *own = wf_part_label(prefab, part);
        if (own && strcmp(own, label) == 0) return !wf_part_value(prefab, part, type);
    }
    return false;
}

bool weft_lua_prefab_emits_midway_(const weft_prefab *prefab) {
    const weft_world *w = prefab->world;
    return w->observers->spawns && !w->head.gate && parts_of(prefab)->count > 1;
}

/* A tree is never staged here, since what its observers spawn would then get other IDs than where they are called back.
 */
weft_entity weft_lua_spawn_prefab_(weft_lua_mailbox_ *mailbox, const weft_prefab *prefab, const weft_value *values,
                                   int32_t count) {
    bool holds = parts_of(prefab)->count == 1 && wf_lua_hold_for_spawn(mailbox, values, count);
    weft_entity root = weft_spawn_prefab_raw(mailbox->world, prefab, values, (size_t)count);
    if (holds) wf_lua_hand_over_scope(mailbox);
    return root;
}

static bool mend_element(void *element, void *size) {
    wf_lua_mend_real(element, *(const uint32_t *)size);
    return true;
}

void weft_lua_prefab_mend_fields_(weft_prefab *prefab) {
    const wf_group *parts = parts_of(prefab);
    for (const wf_spawn_row *row = parts->rows; row != parts->rows + parts->count; row++)
        for (uint32_t i = 0; i < row->count; i++) {
            const wf_type *type = wf_spawn_row_type(row, i);
            void *value = (void *)(uintptr_t)row->values[i].data;
            wf_values_visit(type, WEFT_SCALAR_FLOAT, value, 1, mend_element, &(uint32_t){sizeof(float)});
            wf_values_visit(type, WEFT_SCALAR_DOUBLE, value, 1, mend_element, &(uint32_t){sizeof(double)});
        }
}

static void mend_structs(const wf_type *type, void *value, uint32_t offset, uint32_t size) {
    weft_buffer_ structs = wf_structs_of(type, value);
    for (size_t i = 0; i < structs.count; i++) wf_lua_mend_real(structs.items + i * type->handle.size + offset, size);
}

void weft_lua_prefab_mend_(weft_prefab *prefab, const weft_type *type, uint32_t offset, uint32_t size) {
    const wf_type *wanted = wf_types_find(&prefab->world->store->types, type);
    const wf_group *parts = parts_of(prefab);
    for (const wf_spawn_row *row = parts->rows; row != parts->rows + parts->count; row++)
        for (uint32_t i = 0; i < row->count; i++)
            if (wf_spawn_row_type(row, i) == wanted)
                mend_structs(wanted, (void *)(uintptr_t)row->values[i].data, offset, size);
}
