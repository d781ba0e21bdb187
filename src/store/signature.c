/* Signatures: editing them, and ordering archetypes by them. */
#include "store/archetype.h"

static bool term_before(const wf_type *a, weft_entity a_target, const wf_type *b, weft_entity b_target) {
    return a == b ? a_target < b_target : a->key < b->key;
}

void wf_signature_of(wf_signature *signature, const weft_archetype *archetype) {
    wf_signature_clear(signature);
    WF_EACH_COLUMN(column, archetype) signature->terms[signature->count++] = (wf_term){column->type, column->target};
}

void wf_signature_insert(wf_signature *signature, wf_type *type, weft_entity target) {
    wf_term *terms = signature->terms;
    uint32_t at = 0;
    while (at < signature->count && term_before(terms[at].type, terms[at].target, type, target)) at++;
    if (at < signature->count && terms[at].type == type && terms[at].target == target) return;
    if (signature->count == WEFT_MAX_ENTITY_TYPES) {
        signature->overflow = type;
        return;
    }
    memmove(terms + at + 1, terms + at, (signature->count++ - at) * sizeof *terms);
    terms[at] = (wf_term){type, target};
}

void wf_signature_add(wf_signature *signature, wf_type *type, weft_entity target) {
    bool is_new = true;
    for (uint32_t i = 0; i < signature->count; i++) is_new &= signature->terms[i].type != type;
    if (!is_new && wf_is_dense(type) && type->info.exclusive) wf_signature_remove(signature, type, WEFT_NONE);
    wf_signature_insert(signature, type, wf_is_dense(type) ? target : WEFT_NONE);
    for (uint32_t i = 0; is_new && i < type->needs.count; i++)
        wf_signature_insert(signature, type->needs.items[i], WEFT_NONE);
}

void wf_signature_remove(wf_signature *signature, const wf_type *type, weft_entity target) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < signature->count; i++) {
        wf_term term = signature->terms[i];
        if (term.type != type || (target && term.target != target)) signature->terms[kept++] = term;
    }
    signature->count = kept;
}

bool wf_archetype_before(const weft_archetype *a, const weft_archetype *b) {
    const weft_column_ *x = weft_columns_(a), *y = weft_columns_(b);
    for (uint32_t i = 1; i < a->column_count && i < b->column_count; i++)
        if (x[i].type != y[i].type || x[i].target != y[i].target)
            return term_before(x[i].type, x[i].target, y[i].type, y[i].target);
    return a->column_count < b->column_count;
}

static bool listed_before(const void *a, const void *b) {
    return wf_archetype_before(*(weft_archetype *const *)a, *(weft_archetype *const *)b);
}

void wf_archetypes_sort(wf_archetypes *list) { wf_sort(list->items, 0, list->count, sizeof(void *), listed_before); }
