/* Feeding a document's entities to the copier. */
#include "save/copies.h"

static uint32_t number_of_saved(const void *source, weft_entity saved_id) {
    const wf_saved_copies *copies = source;
    uint32_t found = wf_saved_ids_find(&copies->outgoing.saved_ids, saved_id);
    return found == WF_NOT_SAVED ? WF_NOT_COPIED : copies->numbers[found];
}

static bool add_saved_value(const wf_saved_copies *copies, const weft_document_column *column, uint32_t row,
                            weft_entity saved_id) {
    wf_codec *codec = copies->loader->codec;
    const wf_type *type = copies->loader->migrations[column->type].type;
    /* Nothing is going to fill the copy in. */
    if (!type || type == codec->world->mutations->placeholder_tag) return true;
    void *value = wf_copier_room(copies->copier, type);
    if (!value) return wf_codec_out_of_memory(codec);
    if (!wf_unpack(copies->loader, column, row, 1, &saved_id, value)) return false;
    wf_copier_add(copies->copier, type, value, !column->enabled || wf_saved_bit(column->enabled, row));
    return wf_copier_redirect(copies->copier, type, value) || wf_codec_out_of_memory(codec);
}

static bool supply_to_copy(const wf_saved_copies *copies, const wf_type *type) {
    return wf_codec_step(copies->loader->codec, wf_copier_supply(copies->copier, type));
}

static bool add_new_needs(const wf_saved_copies *copies, const weft_document_column *column) {
    const wf_migration *migration = &copies->loader->migrations[column->type];
    for (uint32_t i = 0; i < migration->new_need_count; i++)
        if (!supply_to_copy(copies, migration->new_needs[i])) return false;
    return true;
}

static bool add_copied_components(const wf_saved_copies *copies, const wf_saved_id *saved) {
    const weft_document_table *table = &copies->loader->document->tables[saved->table];
    const wf_saved_edge *edges = copies->outgoing.edges;
    for (uint32_t i = 0; i < table->column_count; i++)
        if (!add_saved_value(copies, &table->columns[i], saved->row, saved->id)) return false;
    for (uint32_t i = 0; i < table->column_count; i++)
        if (!add_new_needs(copies, &table->columns[i])) return false;
    for (uint32_t at = wf_outgoing_first(&copies->outgoing, saved->id); at; at = edges[at].next)
        if (!add_new_needs(copies, edges[at].column)) return false;
    return supply_to_copy(copies, copies->tag);
}

static bool add_copied_edges(const wf_saved_copies *copies, weft_entity saved_id) {
    wf_copier *copier = copies->copier;
    const wf_spawn_row *row = &copier->group.rows[copier->current];
    bool is_root = true;
    for (uint32_t at = wf_outgoing_first(&copies->outgoing, saved_id); at; at = copies->outgoing.edges[at].next) {
        const wf_saved_edge *edge = &copies->outgoing.edges[at];
        const wf_type *type = wf_outgoing_type(copies->loader, edge);
        if (type == copies->child_of && copies->parent && !wf_outgoing_target(copies->loader, edge)) continue;
        is_root &= type != copies->child_of;
        copies->edges[at - 1] = (wf_edge_place){copier->current, row->count};
        if (!add_saved_value(copies, edge->column, edge->index, saved_id)) return false;
    }
    if (!is_root || !copies->parent) return true;
    copies->edges[copies->outgoing.count + copier->current] = (wf_edge_place){copier->current, row->count};
    if (!supply_to_copy(copies, copies->child_of)) return false;
    ((weft_child_of *)(uintptr_t)copier->values.items[copier->values.count - 1].data)->target = copies->parent;
    return true;
}

bool wf_saved_copies_plan(wf_saved_copies *copies) {
    wf_codec *codec = copies->loader->codec;
    if (!wf_outgoing_build(copies->loader, &copies->outgoing)) return false;
    uint32_t count = copies->outgoing.saved_ids.count;
    size_t places = (size_t)copies->outgoing.count + count;
    copies->child_of = wf_types_find(&copies->loader->store->types, WEFT_TYPE(weft_child_of));
    copies->order = wf_codec_take(codec, count, sizeof *copies->order);
    copies->numbers = wf_codec_take(codec, count, sizeof *copies->numbers);
    copies->edges = wf_codec_take(codec, places, sizeof *copies->edges);
    for (size_t i = 0; copies->edges && i < places; i++) copies->edges[i].row = WF_NOT_COPIED;
    return !codec->result;
}

bool wf_saved_copies_make(wf_saved_copies *copies, weft_entity first) {
    wf_copier *copier = copies->copier;
    const wf_saved_ids *saved_ids = &copies->outgoing.saved_ids;
    copier->number_of = number_of_saved;
    copier->source = copies;
    for (uint32_t i = 0; i < saved_ids->count; i++) copies->numbers[copies->order[i]] = i;
    if (!wf_codec_step(copies->loader->codec, wf_copier_begin(copier, saved_ids->count, first))) return false;
    for (; copier->current < saved_ids->count; copier->current++) {
        const wf_saved_id *saved = &saved_ids->members[copies->order[copier->current]];
        if (!add_copied_components(copies, saved) || !add_copied_edges(copies, saved->id)) return false;
    }
    return true;
}
