/* Bundles: each turns a spawn's values into a full list, which the spawn cache then resolves once. */
#include "world/bundle.h"

#include "mutate/spawn.h"
#include "store/spawn_cache.h"

/* What a spawn reads comes first, since among many bundles each step from one block to another is a cache miss. */
struct weft_bundle {
    const weft_world *world;
    uint32_t required, parts;
    uint32_t filled; /* the parts up to the last that is no tag */
    bool is_whole;   /* the required values are all there is to write */
    /* The spawn cache's entry for its list, if it has no factory, with copies of the archetype and the first steps.
     * They are good while `spawns_forgotten` and `spawn_tag` are as they were. */
    uint64_t spawns_forgotten;
    const wf_type *spawn_tag;
    const wf_cached_spawn *entry;
    weft_archetype *archetype;
    struct wf_spawn_step steps[WEFT_MAX_TERMS + 1]; /* up to one with no column */
    void *values[WEFT_MAX_TERMS];                   /* the parts' copies */
    weft_bundle_desc desc;                          /* with the world's own handles */
};

static size_t value_bytes(const wf_type *type) { return WF_MAX(type->handle.size, 1); }

static void free_bundle(weft_world *w, weft_bundle *bundle) {
    for (uint32_t i = 0; i < bundle->parts; i++) {
        const wf_type *type = wf_type_of(bundle->desc.with[i].type);
        if (bundle->values[i]) wf_values_drop(&w->env, type, bundle->values[i], 1);
        wf_free(w->env.heap, bundle->values[i], value_bytes(type), type->handle.align);
    }
    wf_text_free(w->env.heap, bundle->desc.name);
    wf_free(w->env.heap, bundle, sizeof *bundle, WF_CACHE_LINE);
}

/* `init` waits for each spawn, where it runs as it does on any given value. */
static weft_result copy_bundle_part(weft_world *w, const char *call, weft_bundle *bundle, uint32_t index) {
    weft_bundle_part *part = &bundle->desc.with[index];
    const wf_type *type = wf_type_of(part->type);
    const void *given = part->value;
    part->value = NULL;
    if (type->handle.size) bundle->filled = index + 1;
    if (!given || part->make) return WEFT_OK;
    if (!wf_can_duplicate(type)) return wf_cannot_duplicate(&w->env, call, type);
    void *copy = wf_alloc(w->env.heap, value_bytes(type), type->handle.align);
    if (!copy) return wf_no_memory(&w->env, call);
    if (wf_is_buffer(type)) {
        memcpy(copy, given, type->handle.size);
    } else if (!wf_values_copy(&w->env, type, copy, given, 1)) {
        wf_free(w->env.heap, copy, value_bytes(type), type->handle.align);
        return wf_copy_failed(&w->env, call, type);
    }
    part->value = bundle->values[index] = copy;
    return wf_structs_intern(&w->env, &w->store->types, call, type, copy, 1);
}

static weft_result compile_bundle(weft_world *w, const char *call, weft_bundle *bundle) {
    weft_bundle_desc *desc = &bundle->desc;
    const weft_type **handles[2 * WEFT_MAX_TERMS];
    uint32_t count = 0;
    WF_EACH_TERM(i, desc->required) handles[count++] = &desc->required[i];
    bundle->required = count;
    for (uint32_t i = 0; i < WEFT_MAX_TERMS; i++) {
        if (!desc->with[i].type) break;
        handles[count++] = &desc->with[i].type;
    }
    for (uint32_t i = 0; i < count; i++) {
        wf_type *type;
        WF_TRY(wf_resolve(w, call, *handles[i], WF_ON_ENTITIES, &type));
        *handles[i] = &type->handle;
        if (wf_is_relationship(type) && !type->info.exclusive) continue;
        for (uint32_t j = 0; j < i; j++)
            if (*handles[j] == &type->handle)
                return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: bundle \"%s\" lists %s twice; list it once", call,
                                 desc->name, type->handle.name);
    }
    while (bundle->required + bundle->parts < count) WF_TRY(copy_bundle_part(w, call, bundle, bundle->parts++));
    return WEFT_OK;
}

static weft_result create_bundle(weft_world *w, const weft_bundle_desc *desc) {
    const char *call = "weft_bundle_create";
    WF_TRY(wf_require(w, call, WF_FORBID_READERS));
    if (!desc || !desc->name || !*desc->name) return wf_null(&w->env, call, "the desc or its name");
    if (weft_bundle_find(w, desc->name))
        return wf_refuse(&w->env, WEFT_ERROR_CONFLICT, "%s: there is a bundle \"%s\" already; choose another name",
                         call, desc->name);
    bool has_room =
        wf_vec_room(w->env.heap, &w->upkeep->bundles) && wf_map_room(w->env.heap, &w->upkeep->bundles_by_name);
    weft_bundle *bundle = has_room ? wf_alloc(w->env.heap, sizeof *bundle, WF_CACHE_LINE) : NULL;
    if (!bundle) return wf_no_memory(&w->env, call);
    bundle->world = w;
    bundle->desc = *desc;
    wf_errors_hold(&w->env);
    weft_result result = wf_text_copy(w->env.heap, &bundle->desc.name, desc->name) ? compile_bundle(w, call, bundle)
                                                                                   : wf_no_memory(&w->env, call);
    if (result) free_bundle(w, bundle);
    WF_TRY(wf_errors_release(&w->env, result));
    wf_vec_put(&w->upkeep->bundles, bundle);
    wf_map_put(&w->upkeep->bundles_by_name, wf_hash_text(desc->name), wf_from_pointer(bundle));
    return WEFT_OK;
}

weft_bundle *weft_bundle_create(weft_world *w, const weft_bundle_desc *desc) {
    return create_bundle(w, desc) ? NULL : w->upkeep->bundles.items[w->upkeep->bundles.count - 1];
}

weft_bundle *weft_bundle_find(const weft_world *w, const char *name) {
    if (!w || !name) return NULL;
    uint32_t probe = 0;
    weft_bundle *bundle;
    while ((bundle = wf_to_pointer(wf_map_next(&w->upkeep->bundles_by_name, wf_hash_text(name), &probe))) != NULL)
        if (strcmp(bundle->desc.name, name) == 0) break;
    return bundle;
}

weft_bundle *weft_bundle_at(const weft_world *w, uint32_t index) {
    return w && index < w->upkeep->bundles.count ? w->upkeep->bundles.items[index] : NULL;
}

const weft_bundle_desc *weft_bundle_describe(const weft_bundle *bundle) { return bundle ? &bundle->desc : NULL; }

static weft_result check_supplied(const weft_world *w, const char *call, const weft_bundle *bundle,
                                  const weft_value *values, size_t count) {
    WF_TRY(wf_require(w, call, WF_FORBID_FROZEN));
    const wf_env *env = &w->env;
    if (!bundle || (count && !values)) return wf_null(env, call, bundle ? "the list of values" : "the bundle");
    if (bundle->world != w->own)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: bundle \"%s\" belongs to another world; create it in this one",
                         call, bundle->desc.name);
    for (uint32_t i = 0; i < bundle->required; i++) {
        const wf_type *wanted = wf_type_of(bundle->desc.required[i]);
        if (i >= count || !values[i].type || !values[i].type->name || wf_handle_key(values[i].type) != wanted->key)
            return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                             "%s: bundle \"%s\" needs %s as value %" PRIu32 "; give its required types in order", call,
                             bundle->desc.name, wanted->handle.name, i + 1);
    }
    if (count == bundle->required) return WEFT_OK;
    return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                     "%s: bundle \"%s\" takes %" PRIu32 " values and got more; set the others afterwards", call,
                     bundle->desc.name, bundle->required);
}

static weft_result make_part(weft_world *w, const char *call, const weft_bundle *bundle, const weft_bundle_part *part,
                             weft_value *value) {
    const wf_env *env = &w->env;
    const wf_type *type = wf_type_of(part->type);
    void *made = wf_alloc(env->scratch, value_bytes(type), type->handle.align);
    if (!made) return wf_no_memory(env, call);
    if (!type->hooks.copy) memcpy(made, type->info.defaults, type->handle.size);
    bool sealed = wf_seal(env);
    w->may_write_resources = true;
    bool accepted = part->make(made, part->ctx);
    w->may_write_resources = false;
    wf_unseal(env, sealed);
    value->data = made;
    if (accepted) return WEFT_OK;
    wf_free(env->scratch, made, value_bytes(type), type->handle.align);
    return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: the factory of %s in bundle \"%s\" refused; see why it gave false",
                     call, type->handle.name, bundle->desc.name);
}

/* Only the thread that may change the world gets here. */
static void remember_entry(const weft_world *w, const weft_bundle *bundle, const weft_value *all, size_t count) {
    weft_bundle *cache = (weft_bundle *)(uintptr_t)bundle;
    const wf_type *tag = cache->spawn_tag = w->mutations->spawn_tag;
    const wf_cached_spawn *entry = wf_spawn_cache_find(w->store, all, count, tag);
    bool is_its_own = entry && wf_cached_spawn_fits(entry, count, tag);
    for (size_t i = 0; is_its_own && i < count; i++) is_its_own = wf_spawn_step_takes(&entry->steps[i], &all[i]);
    cache->archetype = is_its_own ? entry->archetype : NULL;
    if (!is_its_own) return;
    cache->entry = entry;
    cache->spawns_forgotten = w->store->spawns_forgotten;
    cache->is_whole = entry->complete && !bundle->filled;
    memcpy(cache->steps, entry->steps, bundle->required * sizeof *entry->steps);
}

static WF_NOINLINE weft_entity spawn_from_list(weft_world *w, const weft_bundle *bundle, const weft_value *values,
                                               size_t count) {
    const char *call = wf_op_spawn_bundle.call;
    if (check_supplied(w, call, bundle, values, count)) return WEFT_NONE;
    weft_value all[2 * WEFT_MAX_TERMS];
    for (size_t i = 0; i < count; i++) all[i] = values[i];
    uint32_t ready = 0;
    for (; ready < bundle->parts; ready++) {
        const weft_bundle_part *part = &bundle->desc.with[ready];
        all[count + ready] = (weft_value){part->type, part->value};
        if (part->make && make_part(w, call, bundle, part, &all[count + ready])) break;
    }
    weft_entity e = ready == bundle->parts ? wf_spawn(w, all, count + ready, &wf_op_spawn_bundle) : WEFT_NONE;
    bool has_factory = false;
    for (uint32_t i = 0; i < ready; i++) {
        if (!bundle->desc.with[i].make) continue;
        has_factory = true;
        const wf_type *type = wf_type_of(all[count + i].type);
        void *made = (void *)(uintptr_t)all[count + i].data;
        if (!e || type->hooks.copy) wf_values_drop(&w->env, type, made, 1);
        wf_free(w->env.scratch, made, value_bytes(type), type->handle.align);
    }
    if (e && !has_factory && !w->head.gate) remember_entry(w, bundle, all, count + ready);
    return e;
}

static WF_NOINLINE bool write_parts(wf_store *store, const weft_bundle *bundle) {
    const wf_cached_spawn *entry = bundle->entry;
    for (uint32_t i = 0; i < bundle->filled; i++) {
        weft_value part = {bundle->desc.with[i].type, bundle->desc.with[i].value};
        wf_spawn_steps_write(&entry->steps[bundle->required + i], entry->archetype->count, &part, 1);
    }
    return entry->complete || wf_cached_spawn_complete(store, entry, wf_index_peek(store, 0));
}

/* Whether the bundle's copy of its entry can serve a spawn now. Its columns are fetched while that is found out. */
WEFT_FAST_ bool is_ready(const weft_world *w, const weft_bundle *bundle, size_t count) {
    if (!WEFT_LIKELY_(bundle && bundle->world == w && !w->head.gate && bundle->archetype && count == bundle->required))
        return false;
    if (!WEFT_LIKELY_(bundle->spawns_forgotten == w->store->spawns_forgotten)) return false;
    WEFT_PREFETCH_(weft_columns_(bundle->archetype));
    for (const struct wf_spawn_step *step = bundle->steps; step->column; step++) WEFT_PREFETCH_(step->column);
    return WEFT_LIKELY_(bundle->spawn_tag == w->mutations->spawn_tag && wf_spawns_unheard(w) &&
                        wf_takes_cached_spawn(bundle->archetype));
}

weft_entity weft_spawn_bundle_raw(weft_world *w, const weft_bundle *bundle, const weft_value *values, size_t count) {
    if (WEFT_LIKELY_(
            is_ready(w, bundle, count) &&
            (!count || (values && wf_spawn_steps_write(bundle->steps, bundle->archetype->count, values, count))) &&
            (bundle->is_whole || write_parts(w->store, bundle))))
        return wf_spawn_written(w->store, bundle->archetype);
    return spawn_from_list(w, bundle, values, count);
}

weft_entity weft_spawn_bundle_named_raw(weft_world *w, const char *name, const weft_value *values, size_t count) {
    const weft_bundle *bundle = weft_bundle_find(w, name);
    if (bundle || !w || !name) return weft_spawn_bundle_raw(w, bundle, values, count);
    (void)wf_refuse(&w->env, WEFT_ERROR_MISSING,
                    "weft_spawn_bundle_named: there is no bundle \"%s\"; call weft_bundle_create first", name);
    return WEFT_NONE;
}

void wf_bundles_mark_strings(weft_world *w) {
    for (uint32_t i = 0; i < w->upkeep->bundles.count; i++) {
        const weft_bundle *bundle = w->upkeep->bundles.items[i];
        for (uint32_t j = 0; j < bundle->parts; j++)
            wf_structs_mark_strings(&w->store->strings, wf_type_of(bundle->desc.with[j].type), bundle->values[j],
                                    bundle->values[j] != NULL);
    }
}

void wf_bundles_free(weft_world *w) {
    wf_map_free(w->env.heap, &w->upkeep->bundles_by_name);
    while (w->upkeep->bundles.count) free_bundle(w, w->upkeep->bundles.items[--w->upkeep->bundles.count]);
    wf_vec_free(w->env.heap, &w->upkeep->bundles);
}
