/* What an entity takes from the row of its base: types, values and edges, less those that the text removes. */
#include "reader.h"

const wf_json_node *wf_json_given(const wf_json_reader *r, const wf_json_node *object, uint32_t type) {
    const wf_json_node *given = wf_json_member(object, r->types[type].name);
    for (uint32_t i = 0; !given && i < r->alias_count; i++)
        if (strcmp(r->aliases[i].name, r->types[type].name) == 0) given = wf_json_member(object, r->aliases[i].former);
    return given;
}

const weft_document_column *wf_json_inherited_column(const wf_json_reader *r, const wf_json_entity *entity,
                                                     uint32_t type) {
    if (!entity->use) return NULL;
    const wf_json_base *base = wf_json_use_of(r, entity)->base;
    const weft_document_table *table = &base->document->tables[entity->row];
    for (uint32_t i = 0; i < table->column_count; i++)
        if (base->types[table->columns[i].type] == type) return &table->columns[i];
    return NULL;
}

/* The first of an entity's edges whose type is not below `type`. The base's types ascend by name, as the text's do. */
static uint32_t first_edge_from(const wf_json_base *base, uint32_t row, uint32_t type) {
    uint32_t low = base->edge_starts[row], high = base->edge_starts[row + 1];
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (base->types[base->edges[middle].column->type] < type)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const wf_json_base_edge *wf_json_inherited_edges(const wf_json_reader *r, const wf_json_entity *entity, uint32_t type,
                                                 uint32_t *count) {
    const wf_json_base *base = wf_json_use_of(r, entity)->base;
    uint32_t first = first_edge_from(base, entity->row, type);
    *count = first_edge_from(base, entity->row, type + 1) - first;
    return base->edges + first;
}

weft_entity wf_json_inherited_id(const wf_json_reader *r, const wf_json_use *use, weft_entity in_base) {
    uint32_t index = in_base && in_base <= use->base->count ? use->entities[in_base - 1] : WF_JSON_NO_ROW;
    return index == WF_JSON_NO_ROW ? WEFT_NONE : r->entities[index].id;
}

static bool has_entity_field(const weft_type_info *info) {
    for (uint32_t i = info->kind == WEFT_KIND_RELATIONSHIP; i < info->field_count; i++)
        if (info->fields[i].scalar == WEFT_SCALAR_ENTITY) return true;
    return false;
}

bool wf_json_inherit_field(wf_json_reader *r, const weft_document_type *type, const weft_field_info *field,
                           const unsigned char *inherited, unsigned char *value) {
    const wf_json_use *use = &r->uses[r->call->at.use - 1];
    memcpy(value + field->offset, inherited + field->offset, field->size);
    if (field->scalar != WEFT_SCALAR_ENTITY && field->scalar != WEFT_SCALAR_STRING) return true;
    r->call->at.field = field->name;
    if (field->scalar == WEFT_SCALAR_STRING && type->encoding == WEFT_ENCODING_HOOKS &&
        has_entity_field(r->mentions[type - r->types].registered))
        return wf_json_refuse(r->call, "the IDs that a save hook wrote cannot follow the copy; remove the type with "
                                       "null, or spawn the prefab from code");
    uint32_t width = field->size / field->length;
    for (uint32_t at = field->offset; at < field->offset + field->size; at += width) {
        uint64_t number = wf_json_get(value + at, width);
        if (field->scalar == WEFT_SCALAR_ENTITY)
            number = wf_json_inherited_id(r, use, number);
        else if (number && !wf_json_add_text(r, use->base->document->texts[number - 1], &number))
            return false;
        wf_json_put(value + at, width, number);
    }
    return true;
}

/* ---- Which types it has ---- */

static void keep_given_types(wf_json_reader *r, const wf_json_entity *entity) {
    WF_JSON_EACH_CHILD(value, entity->components) {
        uint32_t type = wf_json_find_type(r, wf_json_key(value));
        bool has_no_edges = r->types[type].kind == WEFT_KIND_RELATIONSHIP && !wf_json_first_item(value);
        if (!wf_json_is(value, WF_JSON_NULL) && !has_no_edges) r->kept[r->kept_count++] = type;
    }
}

static void keep_inherited_types(wf_json_reader *r, const wf_json_entity *entity) {
    const wf_json_use *use = wf_json_use_of(r, entity);
    const wf_json_base *base = use->base;
    const weft_document_table *table = &base->document->tables[entity->row];
    for (uint32_t i = 0; i < table->column_count; i++) {
        uint32_t type = base->types[table->columns[i].type];
        if (!wf_json_given(r, entity->components, type)) r->kept[r->kept_count++] = type;
    }
    uint32_t previous = WF_JSON_NO_TYPE;
    for (uint32_t i = base->edge_starts[entity->row]; i < base->edge_starts[entity->row + 1]; i++) {
        uint32_t type = base->types[base->edges[i].column->type];
        weft_entity target = wf_json_base_target(base, &base->edges[i]);
        if (type == previous || (target && !wf_json_inherited_id(r, use, target))) continue;
        if (!wf_json_given(r, entity->components, type)) r->kept[r->kept_count++] = type;
        previous = type;
    }
}

static bool check_removal(wf_json_reader *r, const wf_json_entity *entity, uint32_t type) {
    uint32_t edges;
    wf_json_inherited_edges(r, entity, type, &edges);
    if (!edges && !wf_json_inherited_column(r, entity, type))
        return wf_json_refuse(r->call, "prefab \"%.100s\" gives it no such type to remove; leave this key out",
                              weft_prefab_name(wf_json_use_of(r, entity)->base->prefab));
    for (uint32_t i = 0; i < r->kept_count; i++) {
        const wf_json_type *kept = &r->mentions[r->kept[i]];
        if (kept->registered &&
            weft_type_needs(r->call->world, kept->registered->type, r->mentions[type].registered->type))
            return wf_json_refuse(r->call, "%.100s needs it, so it would come back; remove that too, or keep this",
                                  kept->name);
    }
    return true;
}

bool wf_json_list_kept_types(wf_json_reader *r, const wf_json_entity *entity) {
    r->kept_count = 0;
    keep_given_types(r, entity);
    keep_inherited_types(r, entity);
    WF_JSON_EACH_CHILD(value, entity->components) {
        uint32_t type = wf_json_find_type(r, wf_json_key(value));
        r->call->at.type = wf_json_key(value);
        if (wf_json_is(value, WF_JSON_NULL) && !wf_json_is_unknown(r, type) && !check_removal(r, entity, type))
            return false;
    }
    return true;
}
