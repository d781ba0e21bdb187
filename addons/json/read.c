/* Reading JSON into a document: its sections, in turn. */
#include "reader.h"

static bool read_resource(wf_json_reader *r, const wf_json_node *given, weft_document_column *column) {
    const weft_document_type *type = &r->types[column->type];
    wf_json_enter(r->call, "resources", type->name);
    if (type->kind != WEFT_KIND_RESOURCE)
        return wf_json_refuse(r->call, "the type is a %s; give it to an entity", wf_json_kinds[type->kind]);
    column->count = wf_json_is_unknown(r, column->type) ? 1 : (uint32_t)wf_json_item_count(given);
    unsigned char *values = wf_json_alloc_values(r, column->type, column->count);
    column->values = values;
    if (!values) return false;
    WF_JSON_EACH_ITEM(item, given) {
        if (!wf_json_read_value(r, column->type, item, NULL, values)) return false;
        values += type->size;
    }
    return true;
}

static bool read_resources(wf_json_reader *r, const wf_json_node *resources) {
    weft_document_column *columns = wf_json_alloc(r->call, wf_json_count(resources), sizeof *columns);
    r->document.resources = columns;
    r->document.has_resources = resources != NULL;
    if (!columns) return false;
    for (uint32_t type = 0; type < r->document.type_count; type++) {
        const wf_json_node *given = r->mentions[type].resource;
        if (!wf_json_first_item(given)) continue;
        columns[r->document.resource_count].type = type;
        if (!read_resource(r, given, &columns[r->document.resource_count++])) return false;
    }
    return true;
}

static bool read_blobs(wf_json_reader *r, const wf_json_node *given) {
    weft_blob *blobs = wf_json_alloc(r->call, wf_json_count(given), sizeof *blobs);
    if (!blobs) return false;
    WF_JSON_EACH_CHILD(value, given) {
        const char *name = wf_json_key(value);
        weft_document_text bytes;
        r->call->at = (wf_json_place){.owner = "blob", .label = name};
        if (!wf_json_read_bytes(r->call, value, &bytes)) return false;
        blobs[r->document.blob_count++] = (weft_blob){name, bytes.data, bytes.size};
    }
    r->document.blobs = blobs;
    return wf_json_sort(r->call, blobs, r->document.blob_count, sizeof *blobs, wf_json_order_by_name);
}

static bool read_version(wf_json_call *call, const wf_json_node *given) {
    uint64_t version = WEFT_SAVE_VERSION;
    wf_json_enter(call, "\"weft\"", NULL);
    if (given && !wf_json_read_whole(call, given, 0, UINT32_MAX, &version)) return false;
    wf_json_enter(call, NULL, NULL);
    if (!version) return wf_json_refuse(call, "there is no format version 0; write \"weft\": %d", WEFT_SAVE_VERSION);
    return version <= WEFT_SAVE_VERSION ||
           wf_json_refuse(call,
                          "the save has format version %llu, newer than the %d that this library reads; update Weft",
                          (unsigned long long)version, WEFT_SAVE_VERSION);
}

static bool check_sections(wf_json_call *call, const wf_json_node *root) {
    static const char *const objects[] = {"types", "resources", "inboxes", "link_order", "allocator", "blobs"};
    if (!read_version(call, wf_json_member(root, "weft"))) return false;
    /* Any other JSON would otherwise load as an empty world. */
    if (!wf_json_member(root, "entities"))
        return wf_json_refuse(call, "this JSON is not a Weft save; write one as {\"entities\": [...]}");
    for (size_t i = 0; i < sizeof objects / sizeof *objects; i++)
        if (!wf_json_expect(call, wf_json_member(root, objects[i]), WF_JSON_OBJECT, objects[i])) return false;
    return wf_json_expect(call, wf_json_member(root, "entities"), WF_JSON_LIST, "entities") &&
           wf_json_expect_keys(call, root, WF_JSON_SECTIONS);
}

/* The order is that in which a save numbers its texts, so that a round trip gives the same bytes. Types
 * are listed before a root is looked for, since a misspelt weft_child_of would pass for a second root. */
static bool read_sections(wf_json_reader *r, const wf_json_node *root, bool keep_unknown) {
    return wf_json_read_ids(r, wf_json_member(root, "entities"), wf_json_member(root, "allocator")) &&
           wf_json_list_types(r, root, keep_unknown) && wf_json_name_entities(r) && wf_json_describe_types(r) &&
           wf_json_read_tables(r) && wf_json_read_edges(r, wf_json_member(root, "link_order")) &&
           read_resources(r, wf_json_member(root, "resources")) &&
           wf_json_read_inboxes(r, wf_json_member(root, "inboxes")) && read_blobs(r, wf_json_member(root, "blobs"));
}

bool wf_json_read(wf_json_call *call, const void *json, size_t size, const weft_load_desc *load, weft_bytes *save) {
    call->input_size = size;
    wf_json_node *root = wf_json_parse(call, json, size);
    wf_json_reader r = {.call = call, .is_conversion = !load};
    if (!root || !check_sections(call, root) || !read_sections(&r, root, load && load->skip_unknown)) return false;
    /* The largest parts go as soon as they can, to keep the peak low. */
    wf_json_free(call, r.entities);
    wf_json_free(call, r.by_slot);
    call->result = weft_document_encode(call->world, &r.document, save);
    wf_json_free(call, root);
    return call->result == WEFT_OK;
}

static const char *const *labels_by_slot(wf_json_reader *r) {
    const char **labels = r->label_count ? wf_json_alloc(r->call, r->document.slots, sizeof *labels) : NULL;
    for (uint32_t i = 0; labels && i < r->label_count; i++)
        if (!r->labels[i].is_second_name) labels[wf_json_slot(r->entities[r->labels[i].entity].id)] = r->labels[i].name;
    return labels;
}

bool wf_json_read_prefab(wf_json_call *call, const void *json, size_t size, weft_prefab_draft *draft) {
    call->input_size = size;
    wf_json_node *root = wf_json_parse(call, json, size);
    /* A text that Weft wrote has "types", and its fields may name entities that had died or were filtered out. */
    wf_json_reader r = {.call = call, .draft = draft, .refuses_dead_ids = !wf_json_member(root, "types")};
    if (!root || !check_sections(call, root) || !read_sections(&r, root, false)) return false;
    wf_json_enter(call, NULL, NULL);
    const char *const *labels = labels_by_slot(&r);
    const weft_prefab **bases = wf_json_alloc(call, r.base_count, sizeof *bases);
    if (!bases) return false;
    for (uint32_t i = 0; i < r.base_count; i++) bases[i] = r.bases[i]->prefab;
    call->result = weft_prefab_draft_fill(
        draft, &(weft_prefab_content){&r.document, labels, call->entity_names, bases, r.base_count});
    return call->result == WEFT_OK;
}
