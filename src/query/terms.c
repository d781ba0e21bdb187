/* Compiling terms, and what each means for an archetype. */
#include "query/terms.h"

#define WF_EACH_PAIR(i, list) for (uint32_t i = 0; i < WEFT_MAX_TERMS && (list)[i].relationship; i++)

/* The lists of a desc, in the order of their terms. `source` is that of the enableable types in one. */
static const struct term_list {
    size_t offset;
    wf_operator op;
    wf_source source;
} type_lists[] = {{offsetof(weft_query_desc, include), WF_TERM_HAS, WF_FROM_BIT},
                  {offsetof(weft_query_desc, include_any), WF_TERM_HAS_ANY, WF_FROM_BIT},
                  {offsetof(weft_query_desc, exclude), WF_TERM_LACKS, WF_FROM_BIT},
                  {offsetof(weft_query_desc, disabled), WF_TERM_HAS_OFF, WF_FROM_BIT},
                  {offsetof(weft_query_desc, present), WF_TERM_HAS, WF_FROM_COLUMN},
                  {offsetof(weft_query_desc, absent), WF_TERM_LACKS, WF_FROM_COLUMN}},
  pair_lists[] = {{offsetof(weft_query_desc, targeting), WF_TERM_HAS, WF_FROM_COLUMN},
                  {offsetof(weft_query_desc, not_targeting), WF_TERM_LACKS, WF_FROM_COLUMN}};

static void *list_in(const weft_query_desc *desc, const struct term_list *list) {
    return (void *)((uintptr_t)desc + list->offset);
}

static uint32_t path_length(const weft_via *via) {
    uint32_t length = 0;
    while (length < WEFT_MAX_PATH && via->path[length]) length++;
    return length;
}

uint32_t wf_terms_room(const weft_query_desc *desc) {
    uint32_t count = 2; /* for the built-in tags that it leaves out */
    for (size_t list = 0; list < WF_COUNT(type_lists); list++)
        WF_EACH_TERM(i, (const weft_type **)list_in(desc, &type_lists[list])) count++;
    for (size_t list = 0; list < WF_COUNT(pair_lists); list++)
        WF_EACH_PAIR(i, (const weft_pair *)list_in(desc, &pair_lists[list])) count++;
    WF_EACH_TERM(i, desc->changed) count++;
    for (const weft_via *via = desc->via, *end = via + wf_via_count(desc); via != end; via++) {
        count += path_length(via);
        WF_EACH_TERM(i, via->include) count++;
        WF_EACH_TERM(i, via->exclude) count++;
    }
    return count;
}

static weft_result compile_types(const wf_store *store, const wf_env *env, const char *call, weft_query_desc *desc,
                                 const struct term_list *list, wf_terms *terms) {
    const weft_type **handles = list_in(desc, list);
    WF_EACH_TERM(i, handles) {
        wf_type *type;
        WF_TRY(wf_types_resolve(env, &store->types, call, handles[i], WF_ON_ENTITIES, &type));
        if (list->op == WF_TERM_HAS_OFF && !type->info.enableable)
            return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: query %s lists %s as disabled, which it can never be; %s",
                             call, wf_query_name_in(desc), type->handle.name, wf_way_to_switch(type));
        handles[i] = &type->handle;
        wf_set *set = wf_set_of(store, type);
        wf_source source = set ? WF_FROM_SET : type->info.enableable ? list->source : WF_FROM_COLUMN;
        terms->items[terms->selecting++] = (wf_term){type, WEFT_NONE, list->op, source, set};
        terms->by_set |= set != NULL;
        terms->names_local |= set && type->traits & WF_LOCAL;
        terms->by_row |= source != WF_FROM_COLUMN;
    }
    return WEFT_OK;
}

/* A row needs the first relationship to reach anything, so that term keeps other archetypes from matching. */
static weft_result add_reach(const wf_env *env, wf_heap *heap, const char *call, const wf_reach *reach,
                             wf_terms *terms) {
    if (!wf_vec_push(heap, &terms->reaches, *reach)) return wf_no_memory(env, call);
    terms->items[terms->selecting++] = (wf_term){reach->type, .op = reach->negated ? WF_TERM_READS : WF_TERM_HAS};
    terms->by_row = terms->by_set = true;
    return WEFT_OK;
}

static weft_result compile_read(const wf_store *store, const wf_env *env, const char *call, const weft_type **handle,
                                unsigned kinds, wf_terms *terms) {
    wf_type *type;
    WF_TRY(wf_types_resolve(env, &store->types, call, *handle, kinds, &type));
    *handle = &type->handle;
    terms->items[terms->selecting++] = (wf_term){type, .op = WF_TERM_READS};
    return WEFT_OK;
}

static weft_result compile_via(const wf_store *store, const wf_env *env, wf_heap *heap, const char *call, weft_via *via,
                               wf_terms *terms) {
    wf_type *first;
    WF_TRY(wf_types_resolve(env, &store->types, call, via->path[0], WF_RELATIONSHIPS, &first));
    via->path[0] = &first->handle;
    wf_reach reach = {first, .negated = via->negate, .paths = {.via = via, .length = path_length(via)}};
    for (uint32_t i = 1; i < reach.paths.length; i++)
        WF_TRY(compile_read(store, env, call, &via->path[i], WF_RELATIONSHIPS, terms));
    WF_EACH_TERM(i, via->include) WF_TRY(compile_read(store, env, call, &via->include[i], WF_ON_ENTITIES, terms));
    WF_EACH_TERM(i, via->exclude) WF_TRY(compile_read(store, env, call, &via->exclude[i], WF_ON_ENTITIES, terms));
    return add_reach(env, heap, call, &reach, terms);
}

static weft_result compile_vias(const wf_store *store, const wf_env *env, wf_heap *heap, const char *call,
                                weft_query_desc *desc, wf_terms *terms) {
    uint32_t count = wf_via_count(desc);
    for (uint32_t i = 0; i < count; i++) WF_TRY(compile_via(store, env, heap, call, &desc->via[i], terms));
    const weft_via *last = &desc->via[count];
    if (count == WEFT_MAX_VIA || !(last->include[0] || last->exclude[0] || last->repeat || last->negate))
        return WEFT_OK;
    return wf_refuse(env, WEFT_ERROR_ARGUMENT,
                     "%s: via term %" PRIu32 " of query %s has no path; list the relationships to follow in `path`",
                     call, count, wf_query_name_in(desc));
}

static weft_result compile_pairs(const wf_store *store, const wf_env *env, wf_heap *heap, const char *call,
                                 weft_query_desc *desc, const struct term_list *list, wf_terms *terms) {
    weft_pair *pairs = list_in(desc, list);
    WF_EACH_PAIR(i, pairs) {
        wf_type *type;
        WF_TRY(wf_types_resolve(env, &store->types, call, pairs[i].relationship, WF_RELATIONSHIPS, &type));
        if (!wf_index_in_use(store, pairs[i].target))
            return wf_fail(env, WEFT_ERROR_DEAD_ENTITY, pairs[i].target,
                           "%s: query %s names the dead target " WF_ID " of %s; give a living one", call,
                           wf_query_name_in(desc), pairs[i].target, type->handle.name);
        pairs[i].relationship = &type->handle;
        if (type->info.sparse) {
            wf_reach reach = {type, pairs[i].target, .negated = list->op == WF_TERM_LACKS};
            WF_TRY(add_reach(env, heap, call, &reach, terms));
        } else {
            terms->items[terms->selecting++] = (wf_term){type, pairs[i].target, list->op, list->source, NULL};
        }
    }
    return WEFT_OK;
}

static void leave_out_unless_named(wf_terms *terms, const wf_type *tag) {
    for (uint32_t i = 0; i < terms->selecting; i++)
        if (terms->items[i].type == tag && terms->items[i].op != WF_TERM_READS) return;
    terms->items[terms->selecting++] = (wf_term){tag, WEFT_NONE, WF_TERM_LACKS, WF_FROM_COLUMN, NULL};
}

weft_result wf_terms_compile(const wf_store *store, const wf_env *env, wf_heap *heap, const char *call,
                             weft_query_desc *desc, wf_terms *terms) {
    for (size_t i = 0; i < WF_COUNT(type_lists); i++)
        WF_TRY(compile_types(store, env, call, desc, &type_lists[i], terms));
    WF_EACH_TERM(i, desc->changed) {
        wf_type *type;
        WF_TRY(wf_types_resolve(env, &store->types, call, desc->changed[i], WF_ON_ENTITIES, &type));
        desc->changed[i] = &type->handle;
    }
    WF_TRY(compile_vias(store, env, heap, call, desc, terms));
    for (size_t i = 0; i < WF_COUNT(pair_lists); i++)
        WF_TRY(compile_pairs(store, env, heap, call, desc, &pair_lists[i], terms));
    if (!desc->with_disabled) leave_out_unless_named(terms, wf_types_find(&store->types, WEFT_TYPE(weft_disabled)));
    if (desc->kind == WEFT_QUERY_LOGIC)
        leave_out_unless_named(terms, wf_types_find(&store->types, WEFT_TYPE(weft_paused)));
    WF_EACH_TERM(i, desc->changed)
        terms->items[terms->selecting + terms->changed++] =
            (wf_term){wf_type_of(desc->changed[i]), .op = WF_TERM_CHANGED};
    return WEFT_OK;
}

static inline const weft_column_ *column_of_term(const weft_archetype *archetype, const wf_term *term) {
    return term->target ? wf_column_of_edge(archetype, term->type, term->target) : wf_column_of(archetype, term->type);
}

bool wf_terms_match(const wf_terms *terms, const weft_archetype *archetype) {
    bool wants_any = false, has_any = false;
    for (const wf_term *term = terms->items, *end = term + terms->selecting; term != end; term++) {
        if (wf_term_requires(term)) {
            if (!column_of_term(archetype, term)) return false;
        } else if (term->op == WF_TERM_LACKS) {
            if (term->source == WF_FROM_COLUMN && column_of_term(archetype, term)) return false;
        } else if (term->op == WF_TERM_HAS_ANY) {
            wants_any = true;
            has_any |= term->set || column_of_term(archetype, term);
        }
    }
    return has_any || !wants_any;
}

static bool row_has(const wf_term *term, const wf_row_view *view) {
    if (term->set)
        return view->has ? view->has(term->set, view->entity, view->ctx) : wf_set_has(term->set, view->entity);
    const weft_column_ *column = column_of_term(view->archetype, term);
    return column && (view->row == WF_BY_STRUCTURE || wf_cell_is_on(column, view->row));
}

static WF_NOINLINE bool reaches_hold(const wf_terms *terms, const wf_row_view *view) {
    for (uint32_t i = 0; i < terms->reaches.count; i++) {
        bool shared;
        const uint64_t *bits = wf_reach_bits(&terms->reaches.items[i], view->archetype, &shared);
        if ((bits ? weft_bit_(bits, view->row) : shared) == terms->reaches.items[i].negated) return false;
    }
    return true;
}

bool wf_terms_hold(const wf_terms *terms, const wf_row_view *view) {
    bool wants_any = false, has_any = false;
    WF_EACH_SELECTING(term, terms) {
        if (term->op == WF_TERM_HAS_ANY) {
            wants_any = true;
            has_any = has_any || row_has(term, view);
        } else if (term->source == WF_FROM_SET || (term->source == WF_FROM_BIT && view->row != WF_BY_STRUCTURE)) {
            if (row_has(term, view) != (term->op == WF_TERM_HAS)) return false;
        }
    }
    return (has_any || !wants_any) && (!terms->reaches.count || reaches_hold(terms, view));
}

uint64_t wf_terms_stamp(const wf_terms *terms, const weft_archetype *archetype) {
    uint64_t latest = WEFT_LOAD_(archetype->stamp);
    if (!terms->by_row) return latest;
    WF_EACH_SELECTING(term, terms) {
        if (term->source == WF_FROM_COLUMN) continue;
        const weft_column_ *column = term->set ? term->set->table.columns : wf_column_of(archetype, term->type);
        uint64_t stamp = column ? WEFT_LOAD_(column->stamp) : 0;
        latest = WF_MAX(latest, stamp);
    }
    for (uint32_t i = 0; i < terms->reaches.count; i++) {
        const wf_answers *answers = wf_answers_in(&terms->reaches.items[i], archetype);
        if (answers) latest = WF_MAX(latest, answers->stamp);
    }
    return latest;
}

uint32_t wf_terms_changes(const wf_terms *terms, const weft_archetype *archetype, uint64_t since) {
    uint32_t changes = 0;
    for (uint32_t i = 0; i < terms->changed; i++)
        if (wf_type_stamp(archetype, terms->items[terms->selecting + i].type) > since) changes |= 1u << i;
    return changes;
}
