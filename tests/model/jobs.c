/* Parallel loops, and the calls of jobs. Jobs cannot share the source of choices, so each row's calls are chosen before
 * they start. */
#include "game.h"

enum { MAX_JOB_CALLS = 16 };

/* Stands, in a job's calls, for the ID that its latest spawn gave. */
#define PROVISIONAL ((weft_entity)WEFT_MAX_SLOTS - 2)

static struct row_plan {
    call_range calls;
    uint32_t visits;
} plans[MAX_POPULATION + 1];

void resolve_provisional(call *c, weft_entity spawned) {
    if (c->subject == PROVISIONAL) c->subject = spawned;
    for (int i = 0; i < c->value_count; i++) {
        value *v = &c->values[i];
        if (v->target == PROVISIONAL) v->target = spawned;
        if (v->aim == PROVISIONAL) v->aim = spawned;
        if (AIMS & ONLY(v->type) && v->number == (int64_t)PROVISIONAL) v->number = (int64_t)spawned;
    }
}

/* The reference is still as it was when the calls were chosen. */
static bool has_died(const weft_world *w, weft_entity id) { return find_alive(id) && !weft_is_alive(w, id); }

/* An earlier system may have changed the world since. */
static bool still_fits(const weft_world *w, const call *c, weft_entity row) {
    for (int i = 0; i < c->value_count; i++)
        if (has_died(w, c->values[i].target)) return false;
    for (uint32_t i = 0; chooses_ids(c->kind) && i < spawn_count(c); i++)
        if (has_died(w, spawn_id(c, i))) return false;
    if (is_spawn_kind(c->kind) || !c->subject || c->subject == PROVISIONAL) return true;
    if (c->kind != CALL_SET_ENABLED) return weft_is_alive(w, c->subject);
    return weft_has_raw(w, c->subject, handles[c->values[0].type]) &&
           (c->subject == row || weft_archetype_of(w, c->subject) != weft_archetype_of(w, row));
}

void perform_job_calls(weft_world *w, weft_entity row, call_range *range) {
    weft_entity spawned = WEFT_NONE;
    for (size_t i = range->first; i < range->end; i++) {
        if (is_edit_kind(game.job_calls.items[i].kind)) {
            perform_edit_in_job(w, &game.job_calls.items[i]);
            continue;
        }
        call c = game.job_calls.items[i];
        if (game.job_calls_may_lapse && !still_fits(w, &c, row)) {
            range->end = i;
            return;
        }
        resolve_provisional(&c, spawned);
        perform_staged(w, &c);
        if (game.runs_out_of_memory && (c.result || (is_provisional_kind(c.kind) && !c.made))) return;
        if (game.job_calls_may_lapse && chooses_ids(c.kind)) continue;
        REQUIRE(!c.result && (!is_provisional_kind(c.kind) || c.made), "a job's %s was refused", call_name(c.kind));
        if (is_provisional_kind(c.kind)) spawned = c.made;
    }
}

void run_job(weft_span *span, void *ctx) {
    (void)ctx;
    WEFT_ROWS(row, span) {
        struct row_plan *plan = &plans[slot_of(span->entities[row])];
        plan->visits++;
        perform_job_calls(span->world, span->entities[row], &plan->calls);
    }
}

/* The rest of a prefab takes its slots in a drain, which comes before the merges of later systems. */
static uint32_t most_slots_taken(const call *c) {
    if (c->kind == CALL_SPAWN_PREFAB && game.job_calls_may_lapse) return ref.prefabs[c->index]->count;
    return spawn_count(c) + (c->kind == CALL_SPAWN_AT ? (uint32_t)c->value_count : 0);
}

static bool has_room_for(const call *c) {
    uint32_t slots = most_slots_taken(c);
    for (size_t i = 0; i < game.job_calls.count; i++) slots += most_slots_taken(&game.job_calls.items[i]);
    for (size_t i = 0; i < ref.log.count; i++) /* The loop of an earlier system has yet to drain. */
        slots += ref.log.items[i].prefab ? ref.log.items[i].prefab->count : 0;
    return now.used + slots <= ref.max_entities;
}

/* A job's errors are reported at the merge, where they would hide the drain's. Only a chosen ID may be refused there,
 * since another job's spawn may have taken its slot. */
static bool is_sure_to_be_accepted(const call *c, const job_scope *scope) {
    for (int i = 0; i < c->value_count; i++) {
        const value *v = &c->values[i];
        if (v->target && !find_alive(v->target) && !may_stand_in(c, v)) return false;
        if (v->type == CHECKED && init_refuses(v->number)) return false;
        if (c->kind == CALL_BATCH_SPAWN_AT && is_relationship(v->type) && !roles[v->type].sparse) return false;
    }
    if (is_spawn_kind(c->kind)) return (ref.hears_spawns || chooses_ids(c->kind)) && has_room_for(c);
    if (c->subject == WEFT_WORLD) return true;
    const entity *e = find_alive(c->subject);
    if (!e || (c->kind == CALL_ADD && is_relationship(c->values[0].type))) return false;
    if (c->kind != CALL_SET_ENABLED) return true;
    if (!(e->has & ONLY(c->values[0].type))) return false;
    if (e->id == scope->row) return scope->own_flips & ONLY(c->values[0].type);
    /* Which other rows of the loop belong to the same job is Weft's choice. */
    return !scope->loop || !matches_archetype(scope->loop, e);
}

static void use_provisional(call *c) {
    value *v = &c->values[0];
    for (int i = 1; i < c->value_count; i++)
        if (c->values[i].target || (AIMS | ONLY(CARGO)) & ONLY(c->values[i].type)) v = &c->values[i];
    if (v->target && (is_provisional_kind(c->kind) || one_in(2)))
        v->target = PROVISIONAL;
    else if (AIMS & ONLY(v->type) && v->given)
        v->number = (int64_t)PROVISIONAL;
    else if (v->type == CARGO && v->given && !one_in(4))
        v->aim = PROVISIONAL;
    else if (!is_spawn_kind(c->kind) && c->subject)
        c->subject = PROVISIONAL;
}

/* An edit's result is known only once the job has run. Most are of the job's own row, so that few errors hide the
 * drain's; the rest are of a buffer in an archetype that no job has. */
static bool choose_edit_in_job(call *c, const filter *f, weft_entity row) {
    c->kind = (call_kind)(CALL_PUSH + pick(CALL_WRITE_ITEM - CALL_PUSH + 1));
    if (!choose_arguments(c, row)) return false;
    type_set type = ONLY(c->values[0].type);
    const entity *e = find_alive(c->subject);
    c->is_trespass = e && e->has & type && !matches_archetype(f, e);
    if (c->is_trespass) return true;
    c->subject = row;
    return (find(row)->has & type || one_in(8)) && choose_edit(c);
}

static bool choose_job_call(call *c, const job_scope *scope) {
    static const call_kind kinds[] = {
        CALL_SPAWN,          CALL_SPAWN,        CALL_SET,         CALL_SET,     CALL_ADD,
        CALL_REMOVE,         CALL_REMOVE_EDGE,  CALL_SET_ENABLED, CALL_DESPAWN, CALL_SPAWN_AT,
        CALL_BATCH_SPAWN_AT, CALL_SPAWN_PREFAB, CALL_EMIT,        CALL_POST};
    if (scope->loop && game.palette & BUFFERS && one_in(3)) return choose_edit_in_job(c, scope->loop, scope->row);
    c->kind = kinds[pick(COUNT_OF(kinds))];
    return choose_arguments(c, scope->row) && is_sure_to_be_accepted(c, scope);
}

call_range plan_job_calls(const job_scope *scope) {
    size_t first = game.job_calls.count;
    bool has_spawned = false;
    while (game.job_calls.count < scope->limit && !one_in(3) && choices_remain()) {
        call c = {0};
        if (!choose_job_call(&c, scope)) continue;
        if (has_spawned && !is_edit_kind(c.kind) && (is_provisional_kind(c.kind) || one_in(2))) use_provisional(&c);
        has_spawned |= is_provisional_kind(c.kind);
        if (trace.verbose) printf("in the job of " ID ": ", ID_PARTS(scope->row)), print_call(&c);
        APPEND(game.job_calls, c);
    }
    return (call_range){first, game.job_calls.count};
}

void play_parallel_loop(int index) {
    weft_query *query = game.watchers[index].query;
    uint32_t spacing = 1 + weft_query_count(query) / (MAX_JOB_CALLS / 2), seen = 0;
    const filter *f = &ref.queries[index];
    job_scope scope = {.loop = f, .own_flips = ENABLEABLE, .limit = MAX_JOB_CALLS};
    game.job_calls.count = 0;
    game.job_calls_may_lapse = false;
    memset(plans, 0, now.slot_count * sizeof *plans);
    id_list rows = {0};
    WEFT_EACH(span, query) {
        WEFT_ROWS(i, span) {
            scope.row = span->entities[i];
            if (seen++ % spacing == 0) plans[slot_of(scope.row)].calls = plan_job_calls(&scope);
            APPEND(rows, span->entities[i]);
        }
    }
    uint32_t slot_count = now.slot_count;
    game.call_count += game.job_calls.count;
    make_call(&(call){.kind = CALL_PARALLEL_LOOP, .index = index});
    for (size_t i = 0; i < rows.count; i++) plans[slot_of(rows.items[i])].visits--;
    for (uint32_t slot = 0; slot < slot_count && !game.is_lost; slot++)
        REQUIRE(!plans[slot].visits, "jobs and a plain loop differ on slot %u", slot);
    free(rows.items);
}
