/* A world's prefabs: finding, making and replacing them. */
#include "mutate/prefab.h"

#include "mutate/clone.h"

#include <stdio.h>

#define EACH_PREFAB(prefab, w)                                                                                  \
    for (weft_prefab *const *prefab##_at = (w)->mutations->prefabs.all.items, *prefab;                          \
         prefab##_at && prefab##_at != (w)->mutations->prefabs.all.items + (w)->mutations->prefabs.all.count && \
         (prefab = *prefab##_at) != NULL;                                                                       \
         prefab##_at++) /* NOLINT */

weft_prefab *weft_prefab_find(const weft_world *w, const char *name) {
    if (!w || !name) return NULL;
    uint32_t probe = 0;
    weft_prefab *prefab;
    while ((prefab = wf_to_pointer(wf_map_next(&w->mutations->prefabs.by_name, wf_hash_text(name), &probe))) != NULL)
        if (strcmp(prefab->name, name) == 0) break;
    return prefab;
}

weft_prefab *weft_prefab_at(const weft_world *w, uint32_t index) {
    return w && index < w->mutations->prefabs.by_name.count ? w->mutations->prefabs.all.items[index] : NULL;
}

const char *weft_prefab_name(const weft_prefab *prefab) { return prefab ? prefab->name : NULL; }

const void *weft_prefab_get_raw(const weft_prefab *prefab, const weft_type *handle) {
    const char *call = "weft_prefab_get";
    wf_type *type;
    if (!prefab || wf_resolve(prefab->world, call, handle, WF_COMPONENTS, &type)) return NULL;
    if (wf_is_buffer(type) && wf_not_one_value(&prefab->world->env, call, type, "weft_buffer on a spawn")) return NULL;
    return wf_part_value(prefab, 0, handle);
}

weft_result wf_prefab_check(const weft_world *w, const char *call, const weft_prefab *prefab) {
    if (!prefab)
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                         "%s: the prefab is NULL; check that it was made, and the name that weft_prefab_find was given",
                         call);
    if (prefab->world == w->own) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: prefab \"%s\" belongs to another world; make it in this one",
                     call, prefab->name);
}

/* ---- Ending a making ---- */

static void retire_version(weft_world *w, wf_prefab_version *version) {
    if (!version) return;
    version->next_retired = w->mutations->prefabs.retired;
    w->mutations->prefabs.retired = version;
}

static void free_prefab(weft_world *w, weft_prefab *prefab) {
    retire_version(w, prefab->version);
    wf_text_free(w->env.heap, prefab->name);
    wf_delete(w->env.heap, prefab);
}

static void settle_prefab(weft_world *w, weft_prefab *prefab, bool succeeded) {
    if (prefab->is_replaced && !succeeded) WF_SWAP(wf_prefab_version *, prefab->version, prefab->previous);
    retire_version(w, prefab->draft);
    retire_version(w, prefab->previous);
    *prefab = (weft_prefab){prefab->world, prefab->name, .version = prefab->version};
}

/* A new prefab is last in the list, and only gets its name once it has been made. It has no variants. */
static void end_making(weft_world *w, bool succeeded) {
    wf_prefabs *prefabs = &w->mutations->prefabs;
    prefabs->is_making = false;
    prefabs->reading = NULL;
    if (prefabs->all.count == prefabs->by_name.count) {
        EACH_PREFAB(prefab, w) settle_prefab(w, prefab, succeeded);
        return;
    }
    weft_prefab *newest = prefabs->all.items[prefabs->all.count - 1];
    settle_prefab(w, newest, succeeded);
    if (succeeded)
        wf_map_put(&prefabs->by_name, wf_hash_text(newest->name), wf_from_pointer(newest));
    else
        free_prefab(w, prefabs->all.items[--prefabs->all.count]);
}

void wf_prefabs_unwind(weft_world *w) {
    if (w->mutations->prefabs.is_making) end_making(w, false);
    w->has_scope_notes = true;
}

void wf_prefabs_free(weft_world *w) {
    wf_prefabs *prefabs = &w->mutations->prefabs;
    wf_map_free(w->env.heap, &prefabs->by_name);
    while (prefabs->all.count) free_prefab(w, prefabs->all.items[--prefabs->all.count]);
    wf_vec_free(w->env.heap, &prefabs->all);
    for (uint32_t i = 0; i < prefabs->formats.count; i++) wf_text_free(w->env.heap, prefabs->formats.items[i].name);
    wf_vec_free(w->env.heap, &prefabs->formats);
    wf_prefabs_free_retired(w);
}

/* ---- Making ---- */

static weft_result make_version(weft_prefab_draft draft, wf_prefab_fill_fn *fill, const void *ctx) {
    weft_world *w = draft.world;
    weft_prefab *prefab = draft.prefab;
    prefab->draft = wf_new(w->env.heap, wf_prefab_version);
    if (!prefab->draft) return wf_no_memory(&w->env, draft.call);
    prefab->draft->parts = (wf_copier){w, w->env.heap, .call = draft.call};
    WF_TRY(fill(&draft, ctx));
    if (!draft.is_filled)
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                         "%s: the reader of prefab \"%s\" gave it no content; end it in weft_prefab_draft_fill",
                         draft.call, prefab->name);
    *prefab = (weft_prefab){w, prefab->name, prefab->draft, .previous = prefab->version, .is_replaced = true};
    return WEFT_OK;
}

static wf_prefab_format *find_format(const weft_world *w, const char *name) {
    const wf_prefabs *prefabs = &w->mutations->prefabs;
    for (uint32_t i = 0; i < prefabs->formats.count; i++)
        if (strcmp(prefabs->formats.items[i].name, name) == 0) return &prefabs->formats.items[i];
    return NULL;
}

static weft_result read_source(weft_prefab_draft *draft, const void *ctx) {
    weft_prefab_source source = *(const weft_prefab_source *)ctx;
    source.read = find_format(draft->world, source.format)->read;
    wf_prefabs *prefabs = &draft->world->mutations->prefabs;
    prefabs->reading = draft->source = &source;
    weft_result result = source.read(draft->world, &source, draft);
    prefabs->reading = draft->source = NULL;
    return result;
}

static weft_result read_file_of(weft_world *w, weft_prefab_source *source, weft_bytes *file) {
    wf_file_test *wanted = find_format(w, source->format)->wanted;
    WF_TRY(wf_file_read(&w->env, w->env.temporary, source->call, source->path, wanted, file));
    source->data = file->data;
    source->size = file->size;
    return WEFT_OK;
}

bool weft_prefab_draft_is_base_of(const weft_prefab_draft *draft, const char *name) {
    const weft_prefab *named = draft ? weft_prefab_find(draft->world, name) : NULL;
    return named ? named->is_stale : draft && name && strcmp(name, draft->prefab->name) == 0;
}

static bool has_stale_base(const weft_prefab *prefab) {
    for (size_t i = 0; i < prefab->version->base_count; i++)
        if (prefab->version->bases[i]->is_stale) return true;
    return false;
}

/* A base is mostly older than its variants, so here and below one pass does most of the work. */
static void mark_stale(weft_world *w, weft_prefab *replaced) {
    replaced->is_stale = true;
    for (bool found = replaced->version != NULL; found;) {
        found = false;
        EACH_PREFAB(prefab, w)
        if (!prefab->is_stale && has_stale_base(prefab)) found = prefab->is_stale = true;
    }
}

/* The error is being held, and so can still be told why the variant was read. */
static weft_result blame_base(wf_env *env, const weft_prefab *variant, const weft_prefab *base, weft_result result) {
    size_t used = strlen(env->message);
    if (env->held)
        (void)snprintf(env->message + used, sizeof env->message - used,
                       " (\"%.60s\" was not replaced, as \"%.60s\" is made from it; %s)", base->name, variant->name,
                       variant->version->source.path ? "edit that one's file to fit"
                                                     : "first make that one from a text that fits both");
    return result;
}

/* An edit may span the files of a base and its variant, as the renaming of a part does, and then neither could be read
 * first. A file that the base itself is being read from has been reused, and no longer holds the variant. */
static weft_result remake_variant(weft_world *w, weft_prefab *variant, const char *path_of_base) {
    weft_prefab_source source = variant->version->source;
    weft_prefab_draft draft = {w, variant, .call = source.call};
    wf_env before = w->env;
    weft_result result = make_version(draft, read_source, &source);
    weft_bytes file;
    if (!result || result == WEFT_ERROR_MEMORY || !source.path ||
        (path_of_base && strcmp(source.path, path_of_base) == 0) || read_file_of(w, &source, &file))
        return result;
    wf_errors_take_back(&w->env, &before);
    retire_version(w, variant->draft);
    result = make_version(draft, read_source, &source);
    wf_free(w->env.temporary, file.data, file.size, 1);
    return result;
}

static weft_result remake_variants(weft_world *w, const weft_prefab *base, const char *path) {
    for (bool found = base->previous != NULL; found;) {
        found = false;
        EACH_PREFAB(prefab, w) {
            if (!prefab->is_stale || has_stale_base(prefab)) continue;
            weft_result result = remake_variant(w, prefab, path);
            if (result) return blame_base(&w->env, prefab, base, result);
            found = true;
        }
    }
    return WEFT_OK;
}

static weft_prefab *add_prefab(weft_world *w, const char *name) {
    wf_prefabs *prefabs = &w->mutations->prefabs;
    wf_heap *heap = w->env.heap;
    bool has_room = wf_vec_room(heap, &prefabs->all) && wf_map_room(heap, &prefabs->by_name);
    weft_prefab *prefab = has_room ? wf_new(heap, weft_prefab) : NULL;
    if (prefab && wf_text_copy(heap, &prefab->name, name)) {
        prefab->world = w;
        return wf_vec_put(&prefabs->all, prefab);
    }
    wf_delete(heap, prefab);
    return NULL;
}

static weft_result check_making(const weft_world *w, const char *call, const char *name) {
    WF_TRY(wf_require(w, call, WF_FORBID_READERS_OR_FAILED));
    if (!name || !*name) return wf_null(&w->env, call, "the name");
    if (!w->mutations->prefabs.is_making) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_STATE,
                     "%s: another prefab is being read; make this one before it" WF_OR_RECOVER, call);
}

static weft_result make_with_variants(weft_prefab_draft draft, wf_prefab_fill_fn *fill, const void *ctx) {
    weft_world *w = draft.world;
    w->mutations->prefabs.is_making = true;
    w->busy++;
    mark_stale(w, draft.prefab);
    weft_result result = make_version(draft, fill, ctx);
    if (!result) result = remake_variants(w, draft.prefab, draft.path);
    w->busy--;
    end_making(w, !result);
    if (wf_is_staging(w))
        w->has_scope_notes = true;
    else
        wf_prefabs_free_retired(w);
    return result;
}

/* The draft has no prefab yet, and check_making has passed. */
static weft_prefab *make_named(weft_prefab_draft draft, const char *name, wf_prefab_fill_fn *fill, const void *ctx) {
    weft_world *w = draft.world;
    draft.prefab = weft_prefab_find(w, name);
    if (!draft.prefab) draft.prefab = add_prefab(w, name);
    wf_errors_hold(&w->env);
    weft_result result = draft.prefab ? make_with_variants(draft, fill, ctx) : wf_no_memory(&w->env, draft.call);
    return wf_errors_release(&w->env, result) ? NULL : draft.prefab;
}

weft_prefab *wf_prefab_make(weft_world *w, const char *call, const char *name, wf_prefab_fill_fn *fill,
                            const void *ctx) {
    return check_making(w, call, name) ? NULL : make_named((weft_prefab_draft){w, .call = call}, name, fill, ctx);
}

static weft_result copy_living_tree(weft_prefab_draft *draft, const void *root) {
    weft_entity e = *(const weft_entity *)root;
    if (!wf_is_alive(draft->world, e)) return wf_dead_entity(draft->world, draft->call, e);
    WF_TRY(wf_copy_tree(&draft->prefab->draft->parts,
                        (wf_tree_copy){e, true, WF_FIRST_PART, .limit = WEFT_MAX_PREFAB_ENTITIES}));
    return wf_prefab_finish(draft);
}

weft_prefab *weft_prefab_from_entity(weft_world *w, const char *name, weft_entity root) {
    return wf_prefab_make(w, __func__, name, copy_living_tree, &root);
}

static weft_result note_format(weft_world *w, const weft_prefab_source *source) {
    wf_prefabs *prefabs = &w->mutations->prefabs;
    wf_prefab_format *known = find_format(w, source->format), added = {NULL, source->read, source->wanted};
    if (known)
        *known = (wf_prefab_format){known->name, source->read, source->wanted};
    else if (wf_vec_room(w->env.heap, &prefabs->formats) && wf_text_copy(w->env.heap, &added.name, source->format))
        wf_vec_put(&prefabs->formats, added);
    else
        return wf_no_memory(&w->env, source->call);
    return WEFT_OK;
}

static weft_result check_source(const weft_world *w, const char *name, const weft_prefab_source *source) {
    WF_TRY(check_making(w, source->call, name));
    if (source->format && source->read && (source->data || !source->size)) return WEFT_OK;
    return wf_null(&w->env, source->call, "the source, or its format, reader or data,");
}

weft_prefab *weft_prefab_from_source(weft_world *w, const char *name, const weft_prefab_source *given) {
    weft_prefab_source source = given ? *given : (weft_prefab_source){0};
    weft_bytes file = {0};
    if (!source.call) source.call = __func__;
    if (!source.origin) source.origin = source.path;
    if (check_source(w, name, &source) || note_format(w, &source) || (source.path && read_file_of(w, &source, &file)))
        return NULL;
    weft_prefab *prefab =
        make_named((weft_prefab_draft){w, .call = source.call, .path = source.path}, name, read_source, &source);
    wf_free(w->env.temporary, file.data, file.size, 1);
    return prefab;
}
