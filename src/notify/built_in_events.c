/* The table of Weft's own events. */
#include "notify/built_in_events.h"

typedef enum event_shape { OF_ENTITY, OF_STATES, OF_ARCHETYPE, OF_NOTHING } event_shape;

typedef struct built_in_event {
    const weft_type *type;
    event_shape shape;
    bool is_per_machine;
} built_in_event;

static built_in_event find_built_in_event(const char *name) {
    const built_in_event all[] = {{WEFT_TYPE(weft_on_spawn), OF_ENTITY, false},
                                  {WEFT_TYPE(weft_on_despawn), OF_ENTITY, false},
                                  {WEFT_TYPE(weft_on_state_enter), OF_STATES, false},
                                  {WEFT_TYPE(weft_on_state_exit), OF_STATES, false},
                                  {WEFT_TYPE(weft_on_state_blur), OF_STATES, false},
                                  {WEFT_TYPE(weft_on_state_focus), OF_STATES, false},
                                  {WEFT_TYPE(weft_on_archetype_created), OF_ARCHETYPE, true},
                                  {WEFT_TYPE(weft_on_before_save), OF_NOTHING, true},
                                  {WEFT_TYPE(weft_on_after_load), OF_NOTHING, true},
                                  {WEFT_TYPE(weft_on_after_restore), OF_NOTHING, true}};
    for (size_t i = 0; i < WF_COUNT(all); i++)
        if (strcmp(all[i].type->name, name) == 0) return all[i];
    return (built_in_event){0};
}

weft_result wf_event_register(wf_store *store, const char *call, const char *name) {
    built_in_event event = find_built_in_event(name);
    wf_type *known = wf_types_find(&store->types, event.type);
    if (!event.type) return WEFT_OK;
    if (known) return wf_types_resolve(store->env, &store->types, call, event.type, WF_ANY_KIND, &known);
    weft_type_desc desc = {.type = event.type};
    if (event.shape == OF_ENTITY) desc.fields[0] = (weft_field)WEFT_FIELD(weft_on_spawn, entity, "entity");
    if (event.shape == OF_STATES) {
        desc.fields[0] = (weft_field)WEFT_FIELD(weft_on_state_enter, state, "string");
        desc.fields[1] = (weft_field)WEFT_FIELD(weft_on_state_enter, other, "string");
    }
    return wf_store_register(store, &desc, 0);
}

bool wf_event_is_per_machine(const char *name) { return find_built_in_event(name).is_per_machine; }
