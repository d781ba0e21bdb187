/* Sort keys: what a desc names, and turning each value into an unsigned number of the same order. */
#include "query/sorted.h"
#include "type/layout.h"

#define SORT_SIGN ((uint64_t)1 << 63)

/* ---- Rules ---- */

/* Splits "name[3]". Gives the length of the name, or 0 if the text has no such form. */
static size_t split_element(const char *text, uint64_t *index) {
    const char *bracket = strrchr(text, '[');
    if (!bracket) return 0;
    const char *digit = bracket + 1;
    for (*index = 0; *digit >= '0' && *digit <= '9'; digit++)
        *index = WF_MIN(*index * 10 + (uint64_t)(*digit - '0'), UINT32_MAX);
    return digit != bracket + 1 && strcmp(digit, "]") == 0 ? (size_t)(bracket - text) : 0;
}

/* The field that has an element such as "name[3]"; NULL if there is none. */
static const weft_field_info *find_array_of(const wf_type *type, const char *element, uint64_t *index) {
    size_t length = split_element(element, index);
    for (uint32_t i = 0; length && i < type->info.field_count; i++) {
        const weft_field_info *field = &type->info.fields[i];
        if (strncmp(field->name, element, length) == 0 && !field->name[length] && *index < field->length) return field;
    }
    return NULL;
}

static weft_result choose_sort_field(const wf_env *env, const char *call, const char *name, wf_sort_rule *rule) {
    const char *type_name = rule->type->handle.name;
    const weft_field_info *whole = wf_field_find(rule->type, name);
    uint64_t index = 0;
    const weft_field_info *field = whole ? whole : find_array_of(rule->type, name, &index);
    if (!field) return wf_field_resolve(env, call, rule->type, name, 0, &field);
    if (field->scalar == WEFT_SCALAR_CHAR || field->scalar == WEFT_SCALAR_STRING ||
        field->scalar == WEFT_SCALAR_POINTER)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s.%s is a %s; name a numeric field, or give a key function",
                         call, type_name, name, weft_scalar_name(field->scalar));
    if (whole && whole->length > 1)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s.%s is an array; name one element, such as \"%s[0]\"", call,
                         type_name, name, name);
    rule->scalar = field->scalar;
    rule->offset = field->offset + (uint32_t)index * wf_scalar_size(field->scalar);
    return WEFT_OK;
}

weft_result wf_sort_rule_of(const wf_store *store, const char *call, const weft_sort_desc *desc, wf_sort_rule *rule) {
    const wf_env *env = store->env;
    wf_type *type;
    WF_TRY(wf_types_resolve(env, &store->types, call, desc->by, WF_ON_ENTITIES, &type));
    if (wf_is_buffer(type) || !type->handle.size)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s is a %s, so it gives no key; sort by a type with one value",
                         call, type->handle.name, wf_is_buffer(type) ? "buffer" : "tag");
    if (!desc->field == !desc->key)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: the sort by %s has %s a key function; give one of them", call,
                         type->handle.name, desc->key ? "both a field and" : "neither a field nor");
    *rule = (wf_sort_rule){type, desc->key, desc->ctx, WEFT_SCALAR_DOUBLE, 0, desc->descending};
    return desc->key ? WEFT_OK : choose_sort_field(env, call, desc->field, rule);
}

/* ---- Keys ---- */

/* Takes the bits of a float or double, with its sign at the top. Bits, unlike arithmetic, do not depend on how the
 * processor treats tiny numbers. Both zeros give one key. False for NaN. */
static inline bool key_of_real(uint64_t bits, uint64_t infinity, uint64_t *key) {
    uint64_t magnitude = bits & ~SORT_SIGN, negative = 0 - (bits >> 63);
    *key = SORT_SIGN + ((magnitude ^ negative) - negative);
    return magnitude <= infinity;
}

WEFT_FAST_ bool key_of_scalar(weft_scalar scalar, const void *place, uint64_t *key) {
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        uint64_t u64;
    } as;
    switch (scalar) {
    case WEFT_SCALAR_FLOAT: memcpy(&as, place, 4); return key_of_real((uint64_t)as.u32 << 32, 0x7F80000000000000u, key);
    case WEFT_SCALAR_DOUBLE: memcpy(&as, place, 8); return key_of_real(as.u64, 0x7FF0000000000000u, key);
    case WEFT_SCALAR_INT8: memcpy(&as, place, 1), *key = (uint64_t)(int64_t)as.i8 ^ SORT_SIGN; break;
    case WEFT_SCALAR_INT16: memcpy(&as, place, 2), *key = (uint64_t)(int64_t)as.i16 ^ SORT_SIGN; break;
    case WEFT_SCALAR_INT32: memcpy(&as, place, 4), *key = (uint64_t)(int64_t)as.i32 ^ SORT_SIGN; break;
    case WEFT_SCALAR_INT64: memcpy(&as, place, 8), *key = as.u64 ^ SORT_SIGN; break;
    case WEFT_SCALAR_BOOL:
    case WEFT_SCALAR_UINT8: memcpy(&as, place, 1), *key = as.u8; break;
    case WEFT_SCALAR_UINT16: memcpy(&as, place, 2), *key = as.u16; break;
    case WEFT_SCALAR_UINT32: memcpy(&as, place, 4), *key = as.u32; break;
    default: memcpy(key, place, 8); break;
    }
    return true;
}

/* `place` is NULL if the entity lacks the type. Gives 0 if the item was the same before. */
WEFT_FAST_ uint64_t put_sort_item(wf_sort_item *by_slot, weft_entity e, weft_scalar scalar, const void *place,
                                  bool descending) {
    wf_sort_item item = {UINT64_MAX, e | WF_KEYLESS}, *old = &by_slot[wf_slot(e)];
    uint64_t key;
    if (WEFT_LIKELY_(place && key_of_scalar(scalar, place, &key)))
        item = (wf_sort_item){key ^ (0 - (uint64_t)descending), e};
    uint64_t difference = (old->key ^ item.key) | (old->tie ^ item.tie);
    *old = item;
    return difference;
}

static bool read_any_items(const wf_sort_rule *rule, const weft_archetype *archetype, const weft_entity *entities,
                           uint32_t count, wf_sort_item *by_slot) {
    const wf_env *env = archetype->store->env;
    const weft_entity *all = wf_entities(archetype);
    const weft_column_ *column = wf_column_of(archetype, rule->type);
    uint64_t difference = 0;
    bool sealed = wf_seal(env);
    for (uint32_t i = 0; i < count; i++) {
        weft_entity e = entities[i];
        uint32_t row = entities == all ? i : wf_record_row(archetype->store->head->records[wf_slot(e)]);
        const weft_column_ *holding = column ? column : wf_column_holding(archetype, rule->type, &row);
        const unsigned char *value = holding ? wf_cell(holding, row) : NULL;
        const void *place = value ? value + rule->offset : NULL;
        double given;
        if (value && rule->key) given = rule->key(value, rule->ctx), place = &given;
        difference |= put_sort_item(by_slot, e, rule->scalar, place, rule->descending);
    }
    wf_unseal(env, sealed);
    return difference != 0;
}

/* What that comes to for a field of a whole column. */
WEFT_FAST_ bool read_column_items(const wf_sort_rule *rule, weft_scalar scalar, const weft_column_ *column,
                                  const weft_entity *entities, size_t count, wf_sort_item *by_slot) {
    const unsigned char *fields = column->data + rule->offset;
    size_t size = column->size;
    bool descending = rule->descending;
    uint64_t difference = 0;
    for (size_t row = 0; row < count; row++)
        difference |= put_sort_item(by_slot, entities[row], scalar, fields + row * size, descending);
    return difference != 0;
}

bool wf_sort_items_read(const wf_sort_rule *rule, const weft_archetype *archetype, const weft_entity *entities,
                        uint32_t count, wf_sort_item *by_slot) {
    const weft_column_ *column = wf_column_of(archetype, rule->type);
    if (!column || rule->key || count != archetype->count)
        return read_any_items(rule, archetype, entities, count, by_slot);
    if (rule->scalar == WEFT_SCALAR_FLOAT)
        return read_column_items(rule, WEFT_SCALAR_FLOAT, column, entities, count, by_slot);
    return read_column_items(rule, rule->scalar, column, entities, count, by_slot);
}
