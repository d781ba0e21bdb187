/* Signatures: editing them, and ordering archetypes by them. */
#include "store/signature.h"

void wf_signature_of(wf_signature *signature, const weft_column_ *columns, uint32_t count) {
    wf_signature_clear(signature);
    for (uint32_t i = 1; i < count; i++) signature->ids[i - 1] = (wf_column_id){columns[i].type, columns[i].target};
    signature->count = count - 1;
}

void wf_signature_insert(wf_signature *signature, const wf_type *type, weft_entity target) {
    if (type->traits & WF_SPARSE) return;
    wf_column_id *ids = signature->ids;
    uint32_t at = 0;
    while (at < signature->count && wf_column_before(ids[at].type, ids[at].target, type, target)) at++;
    if (at < signature->count && ids[at].type == type && ids[at].target == target) return;
    if (signature->count == WEFT_MAX_ENTITY_TYPES) {
        signature->overflow = type;
        return;
    }
    memmove(ids + at + 1, ids + at, (signature->count++ - at) * sizeof *ids);
    ids[at] = (wf_column_id){type, target};
}

void wf_signature_insert_needs(wf_signature *signature, const wf_type *type) {
    for (uint32_t i = 0; i < type->needs.count; i++) wf_signature_insert(signature, type->needs.items[i], WEFT_NONE);
}

void wf_signature_add(wf_signature *signature, const wf_type *type, weft_entity target) {
    bool is_new = true;
    for (uint32_t i = 0; i < signature->count; i++) is_new &= signature->ids[i].type != type;
    if (!is_new && wf_is_dense(type) && type->info.exclusive) wf_signature_remove(signature, type, WEFT_NONE);
    wf_signature_insert(signature, type, wf_is_dense(type) ? target : WEFT_NONE);
    if (is_new) wf_signature_insert_needs(signature, type);
}

void wf_signature_remove(wf_signature *signature, const wf_type *type, weft_entity target) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < signature->count; i++) {
        wf_column_id id = signature->ids[i];
        if (id.type != type || (target && id.target != target)) signature->ids[kept++] = id;
    }
    signature->count = kept;
}

bool wf_archetype_before(const weft_archetype *a, const weft_archetype *b) {
    const weft_column_ *x = weft_columns_(a), *y = weft_columns_(b);
    for (uint32_t i = 1; i < WF_MIN(a->column_count, b->column_count); i++)
        if (x[i].type != y[i].type || x[i].target != y[i].target)
            return wf_column_before(x[i].type, x[i].target, y[i].type, y[i].target);
    return a->column_count < b->column_count;
}

uint64_t wf_signature_hash(const wf_signature *signature) {
    uint64_t hash = signature->count;
    for (uint32_t i = 0; i < signature->count; i++)
        hash = hash * 31 + wf_column_id_hash(signature->ids[i].type, signature->ids[i].target);
    return hash;
}

bool wf_signature_fits(const wf_signature *signature, const weft_column_ *columns, uint32_t count) {
    if (count != signature->count + 1) return false;
    for (uint32_t i = 1; i < count; i++)
        if (columns[i].type != signature->ids[i - 1].type || columns[i].target != signature->ids[i - 1].target)
            return false;
    return true;
}
