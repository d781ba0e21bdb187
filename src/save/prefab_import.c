/* Making a prefab from a document. */
#include "mutate/prefab.h"
#include "save/copies.h"

/* A saved entity's place in the tree. Each is one more than a member of the saved IDs, or 0. */
typedef struct tree_place {
    uint32_t parent, first_child, next_sibling;
} tree_place;

/* A document has the edges of one target in link order, so going backwards keeps that order among siblings. */
static void link_places(const wf_saved_copies *copies, tree_place *places) {
    const wf_outgoing *outgoing = &copies->outgoing;
    for (const wf_saved_edge *edge = &outgoing->edges[outgoing->count]; edge != outgoing->edges; edge--) {
        weft_entity target = wf_outgoing_target(copies->loader, edge);
        if (!target || wf_outgoing_type(copies->loader, edge) != copies->child_of) continue;
        uint32_t child = wf_saved_ids_find(&outgoing->saved_ids, edge->column->sources[edge->index]) + 1;
        uint32_t parent = places[child].parent = wf_saved_ids_find(&outgoing->saved_ids, target) + 1;
        places[child].next_sibling = places[parent].first_child;
        places[parent].first_child = child;
    }
}

/* 0 after an error. There is no cycle, so only an empty document has no root. */
static uint32_t find_only_root(wf_codec *codec, const wf_saved_ids *saved_ids, const tree_place *places) {
    uint32_t root = 0;
    for (uint32_t i = 1; i <= saved_ids->count; i++) {
        if (places[i].parent) continue;
        weft_entity e = saved_ids->members[i - 1].id;
        if (root)
            return wf_codec_fail(codec, WEFT_ERROR_FORMAT, e,
                                 "%s and %s both have no parent, and a prefab has one root; give one a weft_child_of",
                                 wf_say_entity(codec, saved_ids->members[root - 1].id).text,
                                 wf_say_entity(codec, e).text);
        root = i;
    }
    if (!root) wf_codec_refuse(codec, "there is no entity, and a prefab has one root; add one");
    return root;
}

static bool order_depth_first(const wf_saved_copies *copies) {
    wf_codec *codec = copies->loader->codec;
    const wf_saved_ids *saved_ids = &copies->outgoing.saved_ids;
    if (saved_ids->count > WEFT_MAX_PREFAB_ENTITIES)
        return wf_codec_fail(codec, WEFT_ERROR_LIMIT, WEFT_NONE,
                             "%" PRIu32 " entities are more than a prefab's %d; split it, or load it with instantiate",
                             saved_ids->count, WEFT_MAX_PREFAB_ENTITIES);
    tree_place *places = wf_codec_alloc(codec, (size_t)saved_ids->count + 1, sizeof *places);
    if (!places) return false;
    link_places(copies, places);
    uint32_t at = find_only_root(codec, saved_ids, places), *next = copies->order;
    while (at) {
        *next++ = at - 1;
        if (places[at].first_child) {
            at = places[at].first_child;
            continue;
        }
        while (at && !places[at].next_sibling) at = places[at].parent;
        at = places[at].next_sibling;
    }
    return !codec->result;
}

static bool keep_labels(weft_prefab_draft *draft, const wf_saved_copies *copies, const char *const *by_slot) {
    const wf_saved_ids *saved_ids = &copies->outgoing.saved_ids;
    const char **labels = draft->prefab->draft->labels = wf_prefab_take(draft, saved_ids->count * sizeof *labels);
    for (uint32_t i = 0; labels && i < saved_ids->count; i++) {
        const char *label = by_slot ? by_slot[wf_slot(saved_ids->members[copies->order[i]].id)] : NULL;
        labels[i] = label ? wf_prefab_text(draft, label) : NULL;
        if (label && !labels[i]) return false;
    }
    return labels != NULL;
}

static bool keep_source(weft_prefab_draft *draft, const weft_prefab_content *content) {
    wf_prefab_version *version = draft->prefab->draft;
    const weft_prefab_source *source = draft->source;
    if (!content->base_count) return true;
    void *data = wf_prefab_take(draft, source->size);
    version->source = (weft_prefab_source){wf_prefab_text(draft, source->format),
                                           NULL,
                                           data,
                                           source->size,
                                           wf_prefab_text(draft, source->call),
                                           source->origin ? wf_prefab_text(draft, source->origin) : NULL,
                                           .path = source->path ? wf_prefab_text(draft, source->path) : NULL};
    version->bases = wf_prefab_take(draft, wf_bytes(content->base_count, sizeof(void *)));
    if (!data || !version->bases || !version->source.format || !version->source.call ||
        (source->origin && !version->source.origin) || (source->path && !version->source.path))
        return false;
    if (source->size) memcpy(data, source->data, source->size);
    memcpy((void *)version->bases, (const void *)content->bases, content->base_count * sizeof(void *));
    version->base_count = content->base_count;
    return true;
}

/* The copier's own errors start with its call, and so with the file too. */
static bool name_origin(wf_codec *codec, wf_copier *parts) {
    if (!codec->path) return true;
    wf_phrase *start = wf_codec_take(codec, 1, sizeof *start);
    if (!start) return false;
    *start = wf_say_call(codec);
    parts->call = start->text;
    return true;
}

static void copy_document(weft_prefab_draft *draft, wf_codec *codec, const weft_prefab_content *content) {
    wf_loader loader = {codec, draft->world->store, content->document, .is_for_prefab = true};
    wf_saved_copies copies = {&draft->prefab->draft->parts, .loader = &loader};
    if (!name_origin(codec, copies.copier) || !wf_migrations_plan(&loader, &(weft_load_desc){.instantiate = true}) ||
        !wf_saved_copies_plan(&copies) || !order_depth_first(&copies) || !wf_saved_copies_make(&copies, WF_FIRST_PART))
        return;
    if (draft->source && (!keep_labels(draft, &copies, content->labels) || !keep_source(draft, content)))
        wf_codec_out_of_memory(codec);
    else
        wf_codec_step(codec, wf_prefab_finish(draft));
}

static weft_result copy_save(weft_prefab_draft *draft, const void *ctx) {
    const weft_document_text *save = ctx;
    wf_phrase origin = wf_say("prefab \"%.100s\"", draft->prefab->name);
    wf_codec codec = {draft->world, draft->world->env.temporary, draft->call, .path = origin.text};
    weft_document document;
    if (wf_document_decode(&codec, save->data, save->size, &document))
        copy_document(draft, &codec, &(weft_prefab_content){.document = &document});
    return wf_codec_end(&codec);
}

weft_prefab *weft_prefab_from_save(weft_world *w, const char *name, const void *data, size_t size) {
    return wf_prefab_make(w, __func__, name, copy_save, &(weft_document_text){data, size});
}

/* The prefab that is being replaced is stale, and so is each that is made from it. */
static bool check_bases(const weft_prefab_draft *draft, wf_codec *codec, const weft_prefab_content *content) {
    for (size_t i = 0; i < content->base_count; i++) {
        const weft_prefab *base = content->bases ? content->bases[i] : NULL;
        if (!wf_codec_step(codec, wf_prefab_check(draft->world, draft->call, base)) || !base) return false;
        if (base->is_stale)
            return wf_codec_fail(codec, WEFT_ERROR_CONFLICT, WEFT_NONE,
                                 "prefab \"%.100s\" would be made from itself, by way of \"%.100s\"; give it another "
                                 "name, or another base",
                                 draft->prefab->name, base->name);
    }
    return true;
}

weft_result weft_prefab_draft_fill(weft_prefab_draft *draft, const weft_prefab_content *content) {
    if (!draft) return WEFT_ERROR_ARGUMENT;
    weft_world *w = draft->world;
    if (!content || !content->document) return wf_null(&w->env, __func__, "the content or its document");
    if (draft->prefab->draft->parts.group.rows)
        return wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: the draft has been filled; call this once", __func__);
    wf_codec codec = {w,
                      w->env.temporary,
                      draft->call,
                      draft->source->origin,
                      .entity_names = content->entity_names,
                      .entity_name_count = content->document->slot_count,
                      .is_authored = true};
    if (check_bases(draft, &codec, content) && wf_document_check(&codec, content->document))
        copy_document(draft, &codec, content);
    return wf_codec_end(&codec);
}
