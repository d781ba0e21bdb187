/* Reading a column of buffers: first how many elements each row has, and then the elements. */
#include "reader.h"

static bool count_elements(wf_json_reader *r, const wf_json_entity *entity, uint32_t type, uint32_t *count) {
    const wf_json_node *given = wf_json_given(r, entity->components, type);
    const weft_document_column *inherited = wf_json_inherited_column(r, entity, type);
    *count = inherited ? inherited->starts[1] : 0;
    if (!given) return true;
    if (*count > 1 && wf_json_is(given, WF_JSON_OBJECT))
        return wf_json_refuse(
            r->call,
            "the prefab gives it %lu elements, and an object could mean any; write a list, which replaces them",
            (unsigned long)*count);
    if (!wf_json_is(given, WF_JSON_LIST) && !wf_json_is(given, WF_JSON_OBJECT))
        return wf_json_refuse(r->call, "the value is %s; make it a list of elements, or [] for none",
                              wf_json_noun(given));
    size_t listed = wf_json_item_count(given);
    *count = (uint32_t)listed;
    return listed <= WEFT_MAX_BUFFER_ELEMENTS ||
           wf_json_fail(r->call, WEFT_ERROR_LIMIT, "the buffer has %llu elements; list at most %lu",
                        (unsigned long long)listed, (unsigned long)WEFT_MAX_BUFFER_ELEMENTS);
}

static bool read_starts(wf_json_reader *r, const wf_json_entity *entities, weft_document_column *column) {
    uint32_t *starts = wf_json_alloc(r->call, (size_t)column->count + 1, sizeof *starts);
    column->starts = starts;
    for (uint32_t row = 0; starts && row < column->count; row++) {
        uint32_t count = 0;
        wf_json_enter_entity(r, &entities[row], r->types[column->type].name);
        if (!count_elements(r, &entities[row], column->type, &count)) return false;
        if (count > UINT32_MAX - starts[row]) return wf_json_out_of_memory(r->call);
        starts[row + 1] = starts[row] + count;
    }
    return starts != NULL;
}

/* A lone object changes a lone element field by field, as it did before the type became a buffer. */
static bool read_elements(wf_json_reader *r, const wf_json_entity *entity, uint32_t type, unsigned char *values) {
    const wf_json_node *given = wf_json_given(r, entity->components, type);
    const weft_document_column *inherited = wf_json_inherited_column(r, entity, type);
    size_t size = r->types[type].size, kept = inherited && !wf_json_is(given, WF_JSON_LIST) ? inherited->starts[1] : 0;
    wf_json_enter_entity(r, entity, NULL);
    for (size_t i = 0; i < kept; i++)
        if (!wf_json_read_value(r, type, given, (const unsigned char *)inherited->values + i * size, values + i * size))
            return false;
    if (kept) return true;
    WF_JSON_EACH_ITEM(item, given) {
        r->call->at.element += item != given;
        if (!wf_json_read_value(r, type, item, NULL, values)) return false;
        values += size;
    }
    return true;
}

bool wf_json_read_buffers(wf_json_reader *r, const wf_json_entity *entities, weft_document_column *column) {
    if (!read_starts(r, entities, column)) return false;
    size_t size = r->types[column->type].size;
    unsigned char *values = wf_json_alloc_values(r, column->type, column->starts[column->count]);
    column->values = values;
    for (uint32_t row = 0; values && row < column->count; row++)
        if (!read_elements(r, &entities[row], column->type, values + column->starts[row] * size)) return false;
    return values != NULL;
}
