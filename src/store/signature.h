/* Signatures: the columns that an archetype has, or is going to. */
#ifndef WF_STORE_SIGNATURE_H
#define WF_STORE_SIGNATURE_H

#include "type/type.h"

typedef struct wf_column_id {
    const wf_type *type;
    weft_entity target; /* of a dense edge; otherwise WEFT_NONE */
} wf_column_id;

/* In order of type key and target. */
typedef struct wf_signature {
    uint32_t count;
    const wf_type *overflow; /* a type that did not fit */
    wf_column_id ids[WEFT_MAX_ENTITY_TYPES];
} wf_signature;

/* The first of the columns is that of entities. */
void wf_signature_of(wf_signature *signature, const weft_column_ *columns, uint32_t count);

static inline void wf_signature_clear(wf_signature *signature) {
    signature->count = 0;
    signature->overflow = NULL;
}

/* Adds a column and, if its type is new here, what that needs. An exclusive dense edge replaces the one there. */
void wf_signature_add(wf_signature *signature, const wf_type *type, weft_entity target);

/* These add just the column, or just what the type needs, unless it is there. A sparse component has none. */
void wf_signature_insert(wf_signature *signature, const wf_type *type, weft_entity target);
void wf_signature_insert_needs(wf_signature *signature, const wf_type *type);

/* Removes one dense edge, or with WEFT_NONE every column of the type. */
void wf_signature_remove(wf_signature *signature, const wf_type *type, weft_entity target);

static inline uint64_t wf_column_id_hash(const wf_type *type, weft_entity target) {
    return target ? wf_hash_mix(type->key, target) : type->key;
}

uint64_t wf_signature_hash(const wf_signature *signature);

/* Whether columns, of which the first is that of entities, are those of a signature. */
bool wf_signature_fits(const wf_signature *signature, const weft_column_ *columns, uint32_t count);

static inline bool wf_column_before(const wf_type *a, weft_entity a_target, const wf_type *b, weft_entity b_target) {
    return a == b ? a_target < b_target : a->key < b->key;
}

/* The order of iteration, which depends on signatures alone. */
bool wf_archetype_before(const weft_archetype *a, const weft_archetype *b);

#endif
