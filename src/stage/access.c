/* The table of what a declared system may use, and the refusals of all else. */
#include "stage/jobs.h"

enum { ACCESS_SPARSENESS = 2 };

/* Inline calls never ask for this, so a parallel system's writes all come to the check of its rows. */
#define OWN_ROWS_KEY (WEFT_WRITE_KEY_ << 1)

/* As in the world's table, there are spare entries at the end, so that no probe runs off it. */
static size_t access_table_size(size_t mask) { return 2 * (mask + sizeof(weft_column_index_)); }

bool wf_access_init(wf_heap *heap, wf_access *access, uint32_t count) {
    size_t homes = 1;
    while (homes <= (size_t)ACCESS_SPARSENESS * count) homes *= 2;
    access->mask = (homes - 1) * sizeof *access->table;
    access->table = wf_alloc(heap, access_table_size(access->mask), WF_CACHE_LINE);
    return access->table != NULL;
}

void wf_access_free(wf_heap *heap, wf_access *access) {
    wf_free(heap, access->table, access_table_size(access->mask), WF_CACHE_LINE);
}

static uint64_t key_to_read(const wf_type *type) {
    return type->handle.private_key ^ (wf_is_buffer(type) ? WEFT_BUFFER_KEY_ : 0);
}

static uint64_t key_to_write(const wf_access *access, const wf_type *type) {
    return key_to_read(type) ^ (access->is_parallel ? OWN_ROWS_KEY : WEFT_WRITE_KEY_);
}

static weft_column_index_ *access_entry(const wf_access *access, uint64_t key) {
    return weft_column_index_in_(access->table, access->mask, key);
}

void wf_access_allow_read(wf_access *access, const wf_type *type) {
    access_entry(access, key_to_read(type))->key = key_to_read(type);
}

void wf_access_allow_write(wf_access *access, const wf_type *type) {
    access_entry(access, key_to_write(access, type))->key = key_to_write(access, type);
}

bool wf_access_reads(const wf_access *access, const wf_type *type) {
    return access_entry(access, key_to_read(type))->key != 0;
}

bool wf_access_writes(const wf_access *access, const wf_type *type) {
    return access_entry(access, key_to_write(access, type))->key != 0;
}

void wf_access_refresh(wf_access *access, const wf_store *store, const wf_type *type) {
    const weft_column_index_ *entry = weft_column_index_of_(store->head, key_to_read(type));
    if (entry->key) *access_entry(access, entry->key) = *entry;
}

const wf_owner *wf_declarer(const weft_world *w) {
    const wf_job *job = wf_may_be_declared(w) ? wf_job_of(wf_context_here(w)) : NULL;
    return job ? job->owner : NULL;
}

/* An error on the world's own context would count as one call that strayed, and hide the next. */
#define refuse_declarer(w, e, ...) wf_fail(&wf_context_here(w)->env, WEFT_ERROR_STATE, e, __VA_ARGS__)

weft_result wf_check_read(const weft_world *w, const char *call, const wf_type *type) {
    const wf_owner *owner = wf_declarer(w);
    if (!owner || wf_access_reads(&owner->access, type)) return WEFT_OK;
    return refuse_declarer(w, WEFT_NONE, "%s: system \"%s\" has not declared %s; add it to its `reads`", call,
                           owner->name, type->handle.name);
}

weft_result wf_check_write(const weft_world *w, const char *call, const wf_type *type) {
    const wf_owner *owner = wf_declarer(w);
    if (!owner || wf_access_writes(&owner->access, type)) return WEFT_OK;
    return refuse_declarer(w, WEFT_NONE, "%s: system \"%s\" has not declared that it writes %s; add it to its `writes`",
                           call, owner->name, type->handle.name);
}

weft_result wf_check_rows(const weft_world *w, const char *call, const wf_type *type, const weft_archetype *archetype,
                          uint32_t first, uint32_t count) {
    const wf_owner *owner = wf_declarer(w);
    if (!owner || !owner->access.is_parallel || !count) return WEFT_OK;
    const wf_job *job = wf_job_of(wf_context_here(w));
    bool has_first = wf_job_owns(job, archetype, first);
    if (has_first && wf_job_owns(job, archetype, first + count - 1)) return WEFT_OK;
    weft_entity e = wf_entities(archetype)[has_first ? first + count - 1 : first];
    return refuse_declarer(w, e,
                           "%s: system \"%s\" is parallel, and the %s of entity " WF_ID
                           " is not among this job's rows; emit an event for it, or do not make the system parallel",
                           call, owner->name, type->handle.name, e);
}

static bool is_left_out_unasked(const wf_term *term) {
    return term->op == WF_TERM_LACKS && (term->type->key == wf_handle_key(WEFT_TYPE(weft_disabled)) ||
                                         term->type->key == wf_handle_key(WEFT_TYPE(weft_paused)));
}

weft_result wf_query_types_each(const weft_query *query, wf_named_type_fn *visit, void *ctx) {
    const wf_terms *terms = &query->terms;
    for (const wf_term *term = terms->items; term != terms->items + terms->selecting + terms->changed; term++) {
        bool by_bit = term->source == WF_FROM_BIT || (term->op == WF_TERM_READS && term->type->info.enableable);
        if (!is_left_out_unasked(term)) WF_TRY(visit(term->type, by_bit || term->op == WF_TERM_CHANGED, ctx));
    }
    return WEFT_OK;
}

typedef struct query_check {
    const weft_world *w;
    const char *call;
} query_check;

/* Which entities have a type cannot change before the merge, so asking that needs no declaration. */
static weft_result check_named_type(const wf_type *type, bool by_value, void *ctx) {
    const query_check *check = ctx;
    return by_value ? wf_check_read(check->w, check->call, type) : WEFT_OK;
}

weft_result wf_check_query(const weft_world *w, const char *call, const weft_query *query) {
    const wf_owner *owner = wf_declarer(w);
    if (!owner || query == owner->query) return WEFT_OK;
    for (const wf_owner *other = owner->access.first_beside; other; other = other->access.next_beside)
        if (other->query == query && query->terms.changed)
            return refuse_declarer(w, WEFT_NONE,
                                   "%s: system \"%s\" runs beside \"%s\", which uses up the changes of query %s; give "
                                   "each a query of its own",
                                   call, owner->name, other->name, wf_query_name(query));
    return wf_query_types_each(query, check_named_type, &(query_check){w, call});
}
