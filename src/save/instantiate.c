/* Spawning a document's entities into a running world. */
#include "save/instantiate.h"

#include "save/copies.h"

static void order_by_tables(const wf_saved_copies *copies) {
    const weft_document *document = copies->loader->document;
    uint32_t *next = copies->order;
    for (uint32_t t = 0; t < document->table_count; t++)
        for (uint32_t row = 0; row < document->tables[t].count; row++)
            *next++ = wf_saved_ids_find(&copies->outgoing.saved_ids, document->tables[t].entities[row]);
}

/* Gives the copies' IDs. */
static const weft_entity *spawn_copies(const wf_saved_copies *copies) {
    weft_world *w = copies->copier->world;
    wf_group *group = &copies->copier->group;
    weft_entity *ids = wf_codec_take(copies->loader->codec, group->count, sizeof *ids);
    if (!ids) return NULL;
    for (uint32_t i = 0; i < group->count; i++) ids[i] = group->rows[i].entity;
    group->edges = copies->edges;
    for (uint32_t i = 0; i < copies->outgoing.count + group->count; i++)
        if (copies->edges[i].row != WF_NOT_COPIED) copies->edges[group->edge_count++] = copies->edges[i];
    wf_scope scope = wf_scope_open(w);
    wf_codec_step(copies->loader->codec, wf_copier_spawn(copies->copier));
    w->midway = false;
    /* What callbacks staged has its own errors. */
    (void)wf_scope_close(w, scope);
    return ids;
}

const weft_entity *wf_instantiate(weft_world *w, const wf_loader *loader, weft_entity parent) {
    wf_copier copier = {w, w->env.temporary, .call = loader->codec->call};
    wf_saved_copies copies = {&copier, loader, .tag = w->mutations->spawn_tag, .parent = parent};
    if (!wf_saved_copies_plan(&copies)) return NULL;
    order_by_tables(&copies);
    const weft_entity *ids = wf_saved_copies_make(&copies, WEFT_NONE) ? spawn_copies(&copies) : NULL;
    wf_copier_drop(&copier);
    wf_copier_free(&copier);
    return loader->codec->result ? NULL : ids;
}
