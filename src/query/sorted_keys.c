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
    if (!desc->by) return wf_null(env, call, "the desc's `by`");
    WF_TRY(wf_types_resolve(env, &store->types, call, desc->by, WF_ON_ENTITIES, &type));
    if (wf_is_buffer(type) || !type->handle.size)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: %s is a %s, so it gives no key; sort by a type with one value",
                         call, type->handle.name, wf_is_buffer(type) ? "buffer" : "tag");
    if (!desc->field == !desc->key)
        return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: the sort by %s has %s a key function; give one of them", call,
                         type->handle.name, desc->key ? "both a field and" : "neither a field nor");
    *rule = (wf_sort_rule){type, desc->key, desc->ctx, WEFT_SCALAR_DOUBLE, 0, desc->descending, desc->new_keys};
    return desc->key ? WEFT_OK : choose_sort_field(env, call, desc->field, rule);
}

/* ---- Keys ---- */

/* These go by bits, since arithmetic depends on how the processor is set to treat tiny numbers. Both zeros give one
 * key, and none gives WF_LAST_KEY. False for NaN. */
static inline bool key_of_float(uint32_t bits, uint64_t *key) {
    const uint32_t sign = 0x80000000u, infinity = 0x7F800000u;
    *key = bits & sign ? 0 - bits : bits + sign;
    return bits << 1 <= infinity << 1;
}

static inline bool key_of_double(uint64_t bits, uint64_t *key) {
    const uint64_t infinity = 0x7FF0000000000000u;
    *key = bits & SORT_SIGN ? 0 - bits : bits + SORT_SIGN;
    return bits << 1 <= infinity << 1;
}

/* `flip` is all ones to descend, and otherwise 0. */
WEFT_FAST_ bool key_of_scalar(weft_scalar scalar, const void *place, uint64_t flip, uint64_t *key) {
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        int32_t i32;
        uint32_t u32;
        int64_t i64;
        uint64_t u64;
    } as;
    int64_t number;
    switch (scalar) {
    case WEFT_SCALAR_FLOAT: memcpy(&as, place, 4); return key_of_float(as.u32 ^ (uint32_t)flip << 31, key);
    case WEFT_SCALAR_DOUBLE: memcpy(&as, place, 8); return key_of_double(as.u64 ^ flip << 63, key);
    case WEFT_SCALAR_BOOL:
    case WEFT_SCALAR_UINT8: memcpy(&as, place, 1), number = as.u8; break;
    case WEFT_SCALAR_INT8: memcpy(&as, place, 1), number = (int64_t)as.i8; break;
    case WEFT_SCALAR_UINT16: memcpy(&as, place, 2), number = as.u16; break;
    case WEFT_SCALAR_INT16: memcpy(&as, place, 2), number = as.i16; break;
    case WEFT_SCALAR_UINT32: memcpy(&as, place, 4), number = as.u32; break;
    case WEFT_SCALAR_INT32: memcpy(&as, place, 4), number = as.i32; break;
    case WEFT_SCALAR_INT64: memcpy(&as, place, 8), number = as.i64; break;
    default: memcpy(&as, place, 8), *key = as.u64 ^ flip; return true;
    }
    *key = (uint64_t)number ^ SORT_SIGN ^ flip;
    return true;
}

/* Gives 0 if the entity had it before. */
static WF_NOINLINE uint64_t put_last_key(wf_sort_keys *keys, weft_entity e, bool keyless) {
    uint32_t slot = wf_slot(e);
    bool is_same = keys->by_slot.items[slot] == WF_LAST_KEY && weft_bit_(keys->keyless.items, slot) == keyless;
    keys->by_slot.items[slot] = WF_LAST_KEY;
    weft_put_bit_(keys->keyless.items, slot, keyless);
    return !is_same;
}

/* Gives 0 if the entity had that key before. `by_slot` is that of `keys`. */
WEFT_FAST_ uint64_t put_sort_key(wf_sort_keys *keys, uint64_t *by_slot, weft_entity e, weft_scalar scalar,
                                 const void *place, uint64_t flip) {
    uint64_t key;
    bool has_key = key_of_scalar(scalar, place, flip, &key);
    if (!WEFT_LIKELY_(has_key && key != WF_LAST_KEY)) return put_last_key(keys, e, !has_key);
    uint64_t difference = by_slot[wf_slot(e)] ^ key;
    by_slot[wf_slot(e)] = key;
    return difference;
}

static bool read_any_keys(wf_sort_keys *keys, const wf_sort_rule *rule, const weft_archetype *archetype,
                          const weft_entity *entities, uint32_t count) {
    const wf_env *env = archetype->store->env;
    const weft_column_ *column = wf_column_of(archetype, rule->type);
    uint64_t difference = 0, flip = rule->descending ? UINT64_MAX : 0;
    bool sealed = wf_seal(env);
    for (uint32_t i = 0; i < count; i++) {
        weft_entity e = entities[i];
        uint32_t row = count == archetype->count ? i : wf_record_row(archetype->store->head->records[wf_slot(e)]);
        const weft_column_ *holding = column ? column : wf_column_holding(archetype, rule->type, &row);
        const unsigned char *value = holding ? wf_cell(holding, row) : NULL;
        const void *place = value ? value + rule->offset : NULL;
        double given;
        if (value && rule->key) given = rule->key(value, rule->ctx), place = &given;
        difference |=
            place ? put_sort_key(keys, keys->by_slot.items, e, rule->scalar, place, flip) : put_last_key(keys, e, true);
    }
    wf_unseal(env, sealed);
    return difference != 0;
}

/* What that comes to for a field of a whole column. */
WEFT_FAST_ bool read_column_keys(wf_sort_keys *keys, const wf_sort_rule *rule, weft_scalar scalar,
                                 const weft_column_ *column, const weft_entity *entities, size_t count) {
    const unsigned char *value = column->data;
    size_t size = column->size, offset = rule->offset;
    uint64_t difference = 0, flip = rule->descending ? UINT64_MAX : 0;
    uint64_t *by_slot = keys->by_slot.items;
    for (const weft_entity *end = entities + count; entities != end; entities++, value += size)
        difference |= put_sort_key(keys, by_slot, *entities, scalar, value + offset, flip);
    return difference != 0;
}

bool wf_sort_keys_read(wf_sort_keys *keys, const wf_sort_rule *rule, const weft_archetype *archetype,
                       const weft_entity *entities, uint32_t count) {
    const weft_column_ *column = wf_column_of(archetype, rule->type);
    if (!column || rule->key || count != archetype->count) return read_any_keys(keys, rule, archetype, entities, count);
    switch (rule->scalar) {
    case WEFT_SCALAR_FLOAT: return read_column_keys(keys, rule, WEFT_SCALAR_FLOAT, column, entities, count);
    case WEFT_SCALAR_INT32: return read_column_keys(keys, rule, WEFT_SCALAR_INT32, column, entities, count);
    default: return read_column_keys(keys, rule, rule->scalar, column, entities, count);
    }
}
