/* Parallel loops. Jobs cannot share the source of choices, so each row's calls are chosen before the loop starts. */
#include "game.h"

enum { MAX_JOB_CALLS = 16 };

/* Stands, in a job's calls, for the ID that its latest spawn gave. */
#define PROVISIONAL ((weft_entity)WEFT_MAX_SLOTS - 2)

static struct row_plan {
    size_t first, end;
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

void run_job(weft_span *span, void *ctx) {
    (void)ctx;
    WEFT_ROWS(row, span) {
        struct row_plan *plan = &plans[slot_of(span->entities[row])];
        weft_entity spawned = WEFT_NONE;
        plan->visits++;
        for (size_t i = plan->first; i < plan->end; i++) {
            if (is_edit_kind(game.job_calls.items[i].kind)) {
                perform_edit_in_job(span->world, &game.job_calls.items[i]);
                continue;
            }
            call c = game.job_calls.items[i];
            resolve_provisional(&c, spawned);
            perform_staged(span->world, &c);
            if (game.runs_out_of_memory && (c.result || (is_provisional_kind(c.kind) && !c.made))) break;
            REQUIRE(!c.result && (!is_provisional_kind(c.kind) || c.made), "a job's %s was refused", call_name(c.kind));
            if (is_provisional_kind(c.kind)) spawned = c.made;
        }
    }
}

static uint32_t most_slots_taken(const call *c) {
    return spawn_count(c) + (c->kind == CALL_SPAWN_AT ? (uint32_t)c->value_count : 0);
}

static bool has_room_for(const call *c) {
    uint32_t slots = most_slots_taken(c);
    for (size_t i = 0; i < game.job_calls.count; i++) slots += most_slots_taken(&game.job_calls.items[i]);
    return now.used + slots <= ref.max_entities;
}

/* A job's errors are reported at the merge, where they would hide the drain's. Only a chosen ID may be refused there,
 * since another job's spawn may have taken its slot. */
static bool is_sure_to_be_accepted(const call *c, const filter *f, weft_entity row) {
    for (int i = 0; i < c->value_count; i++) {
        const value *v = &c->values[i];
        if (v->target && !find_alive(v->target) && !may_stand_in(c, v)) return false;
        if (v->type == CHECKED && init_refuses(v->number)) return false;
        if (c->kind == CALL_BATCH_SPAWN_AT && is_relationship(v->type) && !roles[v->type].sparse) return false;
    }
    if (is_spawn_kind(c->kind)) return (ref.hears_spawns || chooses_ids(c->kind)) && has_room_for(c);
    const entity *e = find_alive(c->subject);
    if (!e || (c->kind == CALL_ADD && is_relationship(c->values[0].type))) return false;
    /* Which other rows of the loop belong to the same job is Weft's choice. */
    return c->kind != CALL_SET_ENABLED ||
           (e->has & ONLY(c->values[0].type) && (e->id == row || !matches_archetype(f, e)));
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
    else if (!is_spawn_kind(c->kind))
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

static bool choose_job_call(call *c, const filter *f, weft_entity row) {
    static const call_kind kinds[] = {
        CALL_SPAWN,          CALL_SPAWN,       CALL_SET,         CALL_SET,     CALL_ADD,
        CALL_REMOVE,         CALL_REMOVE_EDGE, CALL_SET_ENABLED, CALL_DESPAWN, CALL_SPAWN_AT,
        CALL_BATCH_SPAWN_AT, CALL_SPAWN_PREFAB};
    if (game.palette & BUFFERS && one_in(3)) return choose_edit_in_job(c, f, row);
    c->kind = kinds[pick(COUNT_OF(kinds))];
    return choose_arguments(c, row) && is_sure_to_be_accepted(c, f, row);
}

static void plan_row(const filter *f, weft_entity row) {
    bool has_spawned = false;
    while (game.job_calls.count < MAX_JOB_CALLS && !one_in(3) && choices_remain()) {
        call c = {0};
        if (!choose_job_call(&c, f, row)) continue;
        if (has_spawned && !is_edit_kind(c.kind) && (is_provisional_kind(c.kind) || one_in(2))) use_provisional(&c);
        has_spawned |= is_provisional_kind(c.kind);
        if (trace.verbose) printf("in the job of " ID ": ", ID_PARTS(row)), print_call(&c);
        APPEND(game.job_calls, c);
    }
}

void play_parallel_loop(int index) {
    weft_query *query = game.watchers[index].query;
    uint32_t spacing = 1 + weft_query_count(query) / (MAX_JOB_CALLS / 2), seen = 0;
    game.job_calls.count = 0;
    memset(plans, 0, now.slot_count * sizeof *plans);
    id_list rows = {0};
    WEFT_EACH(span, query) {
        WEFT_ROWS(i, span) {
            struct row_plan *plan = &plans[slot_of(span->entities[i])];
            plan->first = game.job_calls.count;
            if (seen++ % spacing == 0) plan_row(&ref.queries[index], span->entities[i]);
            plan->end = game.job_calls.count;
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
