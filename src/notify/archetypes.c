/* Creating an archetype, and telling queries and observers. */
#include "notify/archetypes.h"

#include "query/matches.h"

weft_result wf_archetype_for(weft_world *w, const char *call, weft_entity e, const wf_signature *signature,
                             weft_archetype **archetype) {
    if (signature->overflow)
        return wf_fail(&w->env, WEFT_ERROR_LIMIT, e,
                       "%s: %s would be one more than an entity's %d types; use fewer, or a sparse relationship", call,
                       signature->overflow->handle.name, WEFT_MAX_ENTITY_TYPES);
    *archetype = wf_archetype_find(w->store, signature);
    if (*archetype)
        return !wf_is_asleep(*archetype) || wf_queries_offer(w->queries, *archetype) ? WEFT_OK
                                                                                     : wf_no_memory(&w->env, call);
    weft_archetype *created = wf_archetype_create(w->store, signature);
    if (!created) return wf_no_memory(&w->env, call);
    if (!wf_queries_offer(w->queries, created)) {
        wf_archetype_remove(w->store, created);
        return wf_no_memory(&w->env, call);
    }
    bool sealed = wf_seal(&w->env);
    wf_dispatch(w, WEFT_WORLD, WEFT_TYPE(weft_on_archetype_created), &(weft_on_archetype_created){created});
    wf_unseal(&w->env, sealed);
    *archetype = created;
    return WEFT_OK;
}
