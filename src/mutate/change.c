/* Changes have three steps: all that can refuse one, then making room, and then changing the rows. */
#include "mutate/change.h"

#include "mutate/despawn.h"
#include "mutate/gains.h"
#include "store/edges.h"
#include "store/move_cache.h"

weft_result wf_fill_accept(weft_world *w, const char *call, const weft_fill *given, wf_fill *fill) {
    *fill = (wf_fill){given->run, given->ctx, NULL};
    if (!given->run || !given->ctx || !wf_is_staging(w)) return WEFT_OK;
    if (!given->ctx_size && wf_is_attachment(&w->env, given->ctx)) {
        wf_loan_begin(fill->loan = given->ctx);
        return WEFT_OK;
    }
    if (!given->ctx_size)
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                         "%s: a staged fill runs later and has a ctx of unknown size; set ctx_size", call);
    fill->ctx = wf_log_take_sized(w, given->ctx_size);
    if (!fill->ctx) return wf_no_memory(&w->env, call);
    memcpy(fill->ctx, given->ctx, given->ctx_size);
    return WEFT_OK;
}

void wf_fill_run(weft_world *w, const wf_fill *fill, weft_archetype *archetype, uint32_t first, uint32_t count) {
    if (!fill || !fill->run) return;
    weft_span span = wf_span(w, archetype, first, count);
    wf_callback begun = wf_callback_begin(w);
    fill->run(&span, fill->ctx);
    wf_callback_end(w, begun, "a batch's", "fill");
}

/* Whether the rows lose what they have of the type: an exclusive edge gives way even to one whose target is dead. */
static bool takes_away(const wf_change *change) {
    return change->kind == WF_CHANGE_REMOVE || (change->kind == WF_CHANGE_ADD_NEEDS && change->type->info.exclusive);
}

static weft_result find_destination(weft_world *w, const wf_change *change, wf_row_selection *rows) {
    const wf_type *type = change->type;
    const wf_set *set = wf_set_of(w->store, type);
    bool has = set ? wf_set_has(set, wf_selected_entity(rows, 0)) : wf_column_of(rows->from, type) != NULL;
    rows->to = rows->from;
    if (!has && change->kind != WF_CHANGE_REMOVE && type->traits & (WF_SPARSE | WF_SPARSE_NEEDS)) rows->gained = type;
    if (has && change->kind == WF_CHANGE_REMOVE && set) rows->lost = type;
    if (set && !(rows->gained && type->needs.count)) return WEFT_OK;
    if (change->kind == WF_CHANGE_ADD && has && wf_column_of_edge(rows->from, type, change->target)) return WEFT_OK;
    if (change->kind == WF_CHANGE_REMOVE && !has) return WEFT_OK;
    wf_signature signature;
    wf_signature_of(&signature, weft_columns_(rows->from), rows->from->column_count);
    if (change->kind == WF_CHANGE_ADD) wf_signature_add(&signature, type, change->target);
    if (takes_away(change)) wf_signature_remove(&signature, type, change->target);
    if (change->kind == WF_CHANGE_ADD_NEEDS && !has) wf_signature_insert_needs(&signature, type);
    return wf_archetype_for(w, change->call, wf_selected_entity(rows, 0), &signature, &rows->to);
}

static weft_result admit_rows(weft_world *w, const wf_change *change, wf_plan *plan, const wf_row_selection *rows) {
    if (!change->values || !(change->type->traits & WF_KEPT)) return WEFT_OK;
    for (uint32_t i = 0; i < rows->count; i++)
        WF_TRY(wf_value_admit(w->store, plan, change->type, wf_selected_entity(rows, i), change->values));
    return WEFT_OK;
}

/* No column has grown by the end of this, so a refusal moves no value. */
static weft_result plan_change(weft_world *w, const wf_change *change, wf_row_selection *parts, uint32_t count) {
    wf_plan plan = {.call = change->call, .slots = w->head.slot_count};
    for (uint32_t i = 0; i < count; i++) {
        WF_TRY(admit_rows(w, change, &plan, &parts[i]));
        WF_TRY(find_destination(w, change, &parts[i]));
    }
    return wf_values_make_room(w->store, &plan, change->type) ? WEFT_OK : wf_no_memory(&w->env, change->call);
}

static weft_result make_gains(weft_world *w, const wf_change *change, wf_gains *gains, const wf_row_selection *parts,
                              uint32_t count) {
    bool ready = (change->values || wf_gains_add(w, gains, change->type)) && wf_gains_add_needs(w, gains, change->type);
    for (const wf_row_selection *rows = parts; gains->list.count && rows != parts + count; rows++)
        for (uint32_t i = 0; ready && rows->gained && i < rows->count; i++)
            ready = wf_gains_admit(w, gains, wf_selected_entity(rows, i));
    return ready ? wf_gains_make(w, change->call, gains) : wf_no_memory(&w->env, change->call);
}

static weft_result prepare_rows(weft_world *w, const wf_change *change, wf_row_selection *rows) {
    if (rows->to == rows->from) return WEFT_OK;
    wf_move_cache_learn(w->env.heap, rows->from, rows->to, change->type);
    rows->supplied = wf_columns_shared(rows->to, rows->from);
    if (change->values && !(change->type->traits & WF_SPARSE))
        wf_column_set_add(&rows->supplied, rows->to, wf_column_of_edge(rows->to, change->type, change->target));
    return wf_rows_prepare(w->store, change->call, rows->to, rows->count, &rows->supplied);
}

static weft_result prepare_change(weft_world *w, const wf_change *change, wf_row_selection *parts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        weft_result result = prepare_rows(w, change, &parts[i]);
        if (!result) continue;
        while (i-- > 0)
            if (parts[i].to != parts[i].from)
                wf_rows_unprepare(w->store, parts[i].to, parts[i].count, &parts[i].supplied);
        return result;
    }
    return WEFT_OK;
}

static void release_values(weft_world *w, const wf_change *change, const wf_row_selection *rows) {
    if (!takes_away(change) || !(change->type->traits & WF_KEPT)) return;
    for (uint32_t i = 0, row; i < rows->count; i++) {
        wf_index_find(w->store, wf_selected_entity(rows, i), &row);
        wf_kind_of(change->type)->remove(w->store, rows->from, row, (wf_column_id){change->type, change->target});
    }
}

static void write_values(weft_world *w, wf_change *change, weft_archetype *archetype, uint32_t first, uint32_t count,
                         bool fresh) {
    if (!change->values) return;
    wf_rows_write(w->store, archetype, first, count, change->type, change->values, change->stride, fresh);
    change->values += count * change->stride;
}

static void move_rows(weft_world *w, wf_change *change, wf_gains *gains, const wf_row_selection *rows) {
    if (wf_is_watched(rows->from)) wf_tell_removed(w, rows);
    release_values(w, change, rows);
    wf_column_pair pairs[WEFT_MAX_ENTITY_TYPES];
    wf_move move = wf_move_plan(rows->from, rows->to, pairs);
    uint32_t first = rows->to->count;
    if (rows->whole)
        wf_rows_move_all(w->store, rows->from, move);
    else
        wf_rows_move(w->store, rows->from, move, rows->entities, rows->count);
    if (rows->gained) wf_gains_give(w, gains, wf_entities(rows->to) + first, rows->count);
    write_values(w, change, rows->to, first, rows->count, true);
    uint64_t newest = w->queries->serial;
    wf_tell_emptied(w, rows->from);
    wf_tell_filled(w, rows->to, first);
    wf_fill_run(w, change->fill, rows->to, first, rows->count);
    if (wf_is_watched(rows->to)) wf_tell_added(w, rows, rows->to, first, rows->count, newest);
}

static void overwrite_rows(weft_world *w, wf_change *change, const wf_row_selection *rows) {
    if (!change->values && !change->fill) return;
    for (uint32_t i = 0, row, run; i < rows->count; i += run) {
        run = wf_selected_run(rows, i, &row);
        write_values(w, change, rows->from, row, run, false);
        wf_fill_run(w, change->fill, rows->from, row, run);
    }
}

/* The rows stay where they are, and only their sets change. */
static void shift_rows(weft_world *w, wf_change *change, wf_gains *gains, const wf_row_selection *rows) {
    if (wf_is_watched(rows->from)) wf_tell_removed(w, rows);
    release_values(w, change, rows);
    if (rows->gained) wf_gains_give(w, gains, rows->entities ? rows->entities : wf_entities(rows->from), rows->count);
    uint64_t newest = w->queries->serial;
    overwrite_rows(w, change, rows);
    for (uint32_t i = 0, row, run; wf_is_watched(rows->from) && i < rows->count; i += run) {
        run = wf_selected_run(rows, i, &row);
        wf_tell_added(w, rows, rows->from, row, run, newest);
    }
}

static weft_result change_rows(weft_world *w, wf_change *change, wf_gains *gains, wf_row_selection *parts,
                               uint32_t count) {
    WF_TRY(prepare_change(w, change, parts, count));
    for (uint32_t i = 0; i < count; i++) {
        if (parts[i].to != parts[i].from)
            move_rows(w, change, gains, &parts[i]);
        else if (parts[i].gained || parts[i].lost)
            shift_rows(w, change, gains, &parts[i]);
        else
            overwrite_rows(w, change, &parts[i]);
    }
    return WEFT_OK;
}

weft_result wf_change_rows(weft_world *w, wf_change *change, wf_row_selection *parts, uint32_t count) {
    WF_TRY(plan_change(w, change, parts, count));
    w->midway = true;
    wf_gains gains = {0};
    bool may_gain = change->kind != WF_CHANGE_REMOVE && change->type->traits & (WF_SPARSE | WF_SPARSE_NEEDS);
    weft_result result = may_gain ? make_gains(w, change, &gains, parts, count) : WEFT_OK;
    if (!result) result = change_rows(w, change, &gains, parts, count);
    if (may_gain) wf_gains_free(w, &gains);
    return result;
}

weft_result wf_change_one(weft_world *w, wf_change *change, weft_entity e) {
    uint32_t row;
    wf_row_selection rows = {.from = wf_index_at(w->store, wf_slot(e), &row), .entities = &e, .count = 1};
    return wf_change_rows(w, change, &rows, 1);
}

weft_result wf_change_cut(weft_world *w, const char *call, weft_entity e, const wf_type *type, weft_entity target) {
    wf_store *store = w->store;
    uint32_t link = target ? wf_link_find(store, type, e, target) : 0;
    if (!link) return WEFT_OK;
    if (type->info.sparse && (wf_link_first(store, type, e) != link ||
                              wf_link_after(&store->links, store->head->records, type, wf_slot(e), target))) {
        wf_edge_cut(store, link);
        return WEFT_OK;
    }
    wf_change change = {call, type, WF_CHANGE_REMOVE, type->info.sparse ? WEFT_NONE : target, NULL, 0, NULL};
    return wf_change_one(w, &change, e);
}

weft_result wf_change_dead_target(weft_world *w, const char *call, weft_entity e, const wf_type *type) {
    wf_change change = {.call = call, .type = type, .kind = WF_CHANGE_ADD_NEEDS};
    /* It would have taken the place of an edge that had no target yet. */
    uint32_t row;
    if (type->info.sparse && wf_column_of(wf_index_at(w->store, wf_slot(e), &row), type) &&
        !wf_link_first(w->store, type, e))
        change.kind = WF_CHANGE_REMOVE;
    return type->info.cascade_delete ? wf_teardown(w, call, e) : wf_change_one(w, &change, e);
}
