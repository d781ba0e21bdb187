/* Reading the components of entities into tables. */
#include "reader.h"

/* An entity's components, without its relationships, in ascending order. */
typedef struct signature {
    uint32_t count;
    uint32_t types[WEFT_MAX_ENTITY_TYPES];
} signature;

/* An object can give a type twice only by way of a former name. */
static bool refuse_repeated_types(wf_json_reader *r, const wf_json_node *object) {
    WF_JSON_EACH_CHILD(value, object) {
        uint32_t type = wf_json_find_type(r, wf_json_key(value));
        r->call->at.type = wf_json_key(value);
        if (type != WF_JSON_NO_TYPE && wf_json_given(r, object, type) != value)
            return wf_json_refuse(r->call, "the type is given under two of its names; keep one of the two");
    }
    return true;
}

static bool has_type(const wf_json_reader *r, const wf_json_entity *entity, uint32_t type) {
    if (type == WF_JSON_NO_TYPE) return false;
    if (!entity->use) return wf_json_given(r, entity->components, type) != NULL;
    for (uint32_t i = 0; i < r->kept_count; i++)
        if (r->kept[i] == type) return true;
    return false;
}

static bool check_enable_bits(wf_json_reader *r, const wf_json_entity *entity) {
    WF_JSON_EACH_CHILD(value, entity->enabled) {
        uint32_t type = wf_json_find_type(r, wf_json_key(value));
        r->call->at.type = wf_json_key(value);
        if (type == WF_JSON_NO_TYPE && !wf_json_check_type_name(r, wf_json_key(value))) return false;
        if (!has_type(r, entity, type))
            return wf_json_refuse(r->call, "the entity lacks this type; add it, or remove it from \"enabled\"");
        if (!r->types[type].enableable && !wf_json_is_unknown(r, type))
            return wf_json_refuse(r->call, "the type is not enableable; remove it from \"enabled\"");
        if (!wf_json_expect(r->call, value, WF_JSON_BOOLEAN, "its value in \"enabled\"")) return false;
    }
    return true;
}

static bool add_to_signature(wf_json_reader *r, wf_json_entity *entity, uint32_t type, signature *s) {
    uint32_t at = s->count;
    r->call->at.type = r->types[type].name;
    entity->has_edges |= r->types[type].kind == WEFT_KIND_RELATIONSHIP;
    if (r->types[type].kind == WEFT_KIND_RELATIONSHIP) return true;
    if (r->types[type].kind == WEFT_KIND_RESOURCE)
        return wf_json_refuse(r->call, "the type is a resource; move it to \"resources\"");
    if (s->count++ == WEFT_MAX_ENTITY_TYPES)
        return wf_json_fail(r->call, WEFT_ERROR_LIMIT, "the entity has too many types; give it at most %d",
                            WEFT_MAX_ENTITY_TYPES);
    while (at && s->types[at - 1] > type) {
        s->types[at] = s->types[at - 1];
        at--;
    }
    s->types[at] = type;
    return true;
}

static bool add_given_types(wf_json_reader *r, wf_json_entity *entity, signature *s) {
    WF_JSON_EACH_CHILD(value, entity->components) {
        if (!add_to_signature(r, entity, wf_json_find_type(r, wf_json_key(value)), s)) return false;
    }
    return true;
}

static bool add_kept_types(wf_json_reader *r, wf_json_entity *entity, signature *s) {
    if (!wf_json_list_kept_types(r, entity)) return false;
    for (uint32_t i = 0; i < r->kept_count; i++)
        if (!add_to_signature(r, entity, r->kept[i], s)) return false;
    return true;
}

static bool read_signature(wf_json_reader *r, wf_json_entity *entity, signature *s) {
    s->count = 0;
    wf_json_enter_entity(r, entity, NULL);
    if (r->alias_count && !(refuse_repeated_types(r, entity->components) && refuse_repeated_types(r, entity->enabled)))
        return false;
    return (entity->use ? add_kept_types : add_given_types)(r, entity, s) && check_enable_bits(r, entity);
}

static bool read_values(wf_json_reader *r, const wf_json_entity *entities, weft_document_column *column) {
    const weft_document_type *type = &r->types[column->type];
    unsigned char *values = wf_json_alloc_values(r, column->type, column->count);
    column->values = values;
    if (!values) return false;
    for (uint32_t row = 0; row < column->count; row++, values += type->size) {
        const wf_json_node *given = wf_json_given(r, entities[row].components, column->type);
        const weft_document_column *inherited = wf_json_inherited_column(r, &entities[row], column->type);
        wf_json_enter_entity(r, &entities[row], NULL);
        if (!wf_json_read_value(r, column->type, given, inherited ? inherited->values : NULL, values)) return false;
    }
    return true;
}

static bool read_enable_bits(wf_json_reader *r, const wf_json_entity *entities, weft_document_column *column) {
    const weft_document_type *type = &r->types[column->type];
    unsigned char *bits = wf_json_alloc(r->call, column->count / 8 + 1, 1);
    column->enabled = bits;
    for (uint32_t row = 0; bits && row < column->count; row++) {
        const wf_json_node *given = wf_json_given(r, entities[row].enabled, column->type);
        const weft_document_column *inherited = wf_json_inherited_column(r, &entities[row], column->type);
        bool on = given ? wf_json_is_true(given) : inherited ? *inherited->enabled & 1 : !type->starts_off;
        if (on) bits[row / 8] |= (unsigned char)(1u << (row % 8));
    }
    return bits != NULL;
}

static bool read_column(wf_json_reader *r, const wf_json_entity *entities, weft_document_column *column) {
    const weft_document_type *type = &r->types[column->type];
    return (type->buffer ? wf_json_read_buffers : read_values)(r, entities, column) &&
           (!type->enableable || read_enable_bits(r, entities, column));
}

static bool read_table(wf_json_reader *r, uint32_t first, uint32_t end, const signature *s) {
    uint32_t count = end - first;
    weft_entity *ids = wf_json_alloc(r->call, count, sizeof *ids);
    weft_document_column *columns = wf_json_alloc(r->call, s->count, sizeof *columns);
    r->document.tables = r->tables =
        wf_json_reserve(r->call, r->tables, r->document.table_count + 1, sizeof *r->tables);
    if (!ids || !columns || !r->tables) return false;
    r->tables[r->document.table_count++] = (weft_document_table){ids, columns, count, s->count};
    for (uint32_t row = 0; row < count; row++) ids[row] = r->entities[first + row].id;
    for (uint32_t i = 0; i < s->count; i++) {
        columns[i] = (weft_document_column){.type = s->types[i], .count = count};
        if (!read_column(r, &r->entities[first], &columns[i])) return false;
    }
    return true;
}

/* Each run of neighbours with the same components is a table. */
bool wf_json_read_tables(wf_json_reader *r) {
    signature run = {0}, next;
    uint32_t first = 0;
    for (uint32_t i = 0; i < r->entity_count; i++) {
        if (!read_signature(r, &r->entities[i], &next)) return false;
        if (next.count == run.count && memcmp(next.types, run.types, run.count * sizeof *run.types) == 0) continue;
        if (i > 0 && !read_table(r, first, i, &run)) return false;
        first = i;
        run = next;
    }
    return !r->entity_count || read_table(r, first, r->entity_count, &run);
}
