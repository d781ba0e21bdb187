/* The history of one value: a scan that compares it with a copy from the moment before. */
#include "recording.h"

typedef struct historian {
    weft_recording *r;
    const weft_history_desc *desc;
    const weft_type_info *info;
    bool has_begun;
    weft_result result;
} historian;

/* ---- Fields ---- */

/* A name stands for its field, and for those of its members and elements. */
static bool is_within(const char *field, const char *name) {
    size_t length = strlen(name);
    return strncmp(field, name, length) == 0 && (!field[length] || field[length] == '.' || field[length] == '[');
}

static bool is_same_field(const weft_field_info *field, const unsigned char *a, const unsigned char *b) {
    if (field->scalar != WEFT_SCALAR_STRING) return memcmp(a + field->offset, b + field->offset, field->size) == 0;
    for (size_t at = field->offset; at < field->offset + field->size; at += sizeof(const char *)) {
        const char *x, *y;
        memcpy(&x, a + at, sizeof x);
        memcpy(&y, b + at, sizeof y);
        if (x != y && (!x || !y || strcmp(x, y) != 0)) return false;
    }
    return true;
}

static bool is_wanted_change(const historian *h, const wf_followed *before, const wf_followed *now) {
    if (!h->desc->field || !before->values || !now->values || before->count != now->count) return true;
    size_t size = h->info->type->size;
    for (const weft_field_info *field = h->info->fields; field != h->info->fields + h->info->field_count; field++)
        for (size_t at = 0; is_within(field->name, h->desc->field) && at < now->count * size; at += size)
            if (!is_same_field(field, (const unsigned char *)before->values + at,
                               (const unsigned char *)now->values + at))
                return true;
    return false;
}

/* ---- Values ---- */

void wf_recording_unfollow(weft_recording *r, wf_followed *followed) {
    wf_followed old = *followed;
    *followed = (wf_followed){0};
    if (old.count) (void)weft_values_drop(r->w, old.type, old.values, old.count);
    if (old.values) weft_world_resize(r->w, old.values, old.bytes, 0, old.type->align);
}

/* False if it is absent. A tag is there without a value. */
static bool read_value(const historian *h, const void **values, uint32_t *count) {
    const weft_world *w = h->r->w;
    const weft_type *type = h->info->type;
    *count = 1;
    if (h->info->kind == WEFT_KIND_RESOURCE) return (*values = weft_resource_raw(w, type)) != NULL;
    if (!weft_has_raw(w, h->desc->entity, type)) return false;
    if (h->info->buffer)
        *values = weft_buffer_raw(w, h->desc->entity, type, count);
    else
        *values = type->size ? weft_get_raw(w, h->desc->entity, type) : NULL;
    return true;
}

static weft_result follow(const historian *h, const void *values, uint32_t count, uint64_t hash, wf_followed *copy) {
    const weft_type *type = h->info->type;
    size_t bytes = (size_t)count * type->size + 1;
    *copy = (wf_followed){type, weft_world_resize(h->r->w, NULL, 0, bytes, type->align), bytes, .hash = hash};
    if (!copy->values) return wf_recording_no_memory(h->r);
    WF_TRY(weft_values_copy(h->r->w, type, copy->values, values, count));
    copy->count = count;
    return WEFT_OK;
}

static weft_result compare_value(historian *h, weft_moment moment, bool *goes_on) {
    wf_followed *before = &h->r->followed[0], *now = &h->r->followed[1];
    if (!h->has_begun) wf_recording_unfollow(h->r, before);
    wf_recording_unfollow(h->r, now);
    const void *values;
    uint32_t count;
    uint64_t hash = 0;
    bool is_there = read_value(h, &values, &count);
    if (is_there) WF_TRY(weft_values_hash(h->r->w, h->info->type, values, count, &hash));
    if (is_there == (before->values != NULL) && hash == before->hash) return WEFT_OK;
    if (is_there) WF_TRY(follow(h, values, count, hash, now));
    weft_change change = {h->desc->entity, before->values, now->values, before->count, now->count};
    if (h->has_begun && is_wanted_change(h, before, now)) *goes_on = h->desc->visit(moment, &change, h->desc->ctx);
    wf_followed old = *before;
    *before = *now;
    *now = old;
    return WEFT_OK;
}

static bool visit_moment(weft_world *w, weft_moment moment, void *ctx) {
    historian *h = ctx;
    bool goes_on = true;
    h->info = weft_type_describe(w, h->desc->type);
    h->result = compare_value(h, moment, &goes_on);
    h->has_begun = true;
    return goes_on && !h->result;
}

static const char *find_problem(const weft_history_desc *desc, const weft_type_info *info, weft_result *code) {
    *code = WEFT_ERROR_MISSING;
    if (!info) return "is not registered; register it first";
    bool has_field = !desc->field;
    for (uint32_t i = 0; !has_field && i < info->field_count; i++)
        has_field = is_within(info->fields[i].name, desc->field);
    if (!has_field) return "has no such field; name one that it has, or none";
    *code = WEFT_ERROR_ARGUMENT;
    if (info->transient) return "is transient, so no recording holds it; follow a type of the simulation";
    if (info->kind == WEFT_KIND_RESOURCE) return desc->entity ? "is a resource; give no entity" : NULL;
    return desc->entity ? NULL : "is no resource; give the entity that has it";
}

weft_result weft_recording_history(weft_recording *r, const weft_history_desc *desc) {
    if (!r) return WEFT_ERROR_ARGUMENT;
    if (!desc || !desc->visit)
        return wf_recording_refuse(r, __func__, WEFT_ERROR_ARGUMENT,
                                   "the desc or its `visit` is NULL; pass a valid one");
    if (!desc->type || !desc->type->name)
        return wf_recording_refuse(r, __func__, WEFT_ERROR_ARGUMENT,
                                   "the type is NULL, as weft_type_find gives for an unknown name; pass a valid one");
    weft_result code;
    const char *problem = find_problem(desc, weft_type_describe(r->w, desc->type), &code);
    if (problem) {
        char message[WEFT_MAX_MESSAGE];
        (void)snprintf(message, sizeof message, "%.100s%s%.100s%s %s", desc->type->name,
                       desc->field ? ", asked for " : "", desc->field ? desc->field : "", desc->field ? "," : "",
                       problem);
        return wf_recording_refuse(r, __func__, code, message);
    }
    historian h = {.r = r, .desc = desc};
    WF_TRY(wf_recording_scan(r, __func__, &(weft_scan_desc){visit_moment, &h, desc->steps}));
    return h.result;
}
