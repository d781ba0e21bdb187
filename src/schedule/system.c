/* Adding, replacing and removing systems. */
#include "schedule/constraint.h"
#include "schedule/declaration.h"
#include "schedule/inbox.h"

#include <stdio.h>

enum { AUTOMATIC_NAME_SIZE = 32 };

/* A phase that is running may still be about to look at it. Its events are dropped only after this, since a drop hook
 * may never return. */
static void retire(weft_world *w, wf_system *system) {
    system->phase = 0;
    system->next_retired = w->schedule->retired;
    w->schedule->retired = system;
}

void wf_systems_free_retired(weft_world *w) {
    while (!w->schedule->running && w->schedule->retired) {
        wf_system *system = w->schedule->retired;
        w->schedule->retired = system->next_retired;
        if (system->query) wf_query_release(system->query);
        wf_condition_free(w, system);
        wf_constraints_free(w, system);
        wf_declaration_free(w, system);
        wf_receiver_free(w, system);
        wf_text_free(w->env.heap, system->name);
        wf_ctx_release(system->ctx, system->holds_ctx);
        wf_delete(w->env.heap, system);
    }
}

void wf_systems_free(weft_world *w) {
    wf_schedule *schedule = w->schedule;
    while (schedule->systems.count) retire(w, schedule->systems.items[--schedule->systems.count]);
    wf_systems_free_retired(w);
    wf_vec_free(w->env.heap, &schedule->systems);
    wf_map_free(w->env.heap, &schedule->nodes_by_name);
}

static bool reserve_member(weft_world *w, weft_phase id) {
    wf_phase *phase = wf_phase_at(w->schedule, id);
    return wf_vec_room(w->env.heap, &phase->members) &&
           wf_vec_reserve(w->env.heap, &phase->order, (size_t)phase->members.count + 1);
}

static void join_phase(const wf_schedule *schedule, wf_system *system) {
    wf_phase *phase = wf_phase_at(schedule, system->phase);
    system->position = phase->members.count;
    wf_vec_put(&phase->members, system);
    phase->stale = true;
    phase->is_grouped = false;
}

static void leave_phase(const wf_schedule *schedule, weft_phase id, uint32_t position) {
    wf_phase *phase = wf_phase_at(schedule, id);
    wf_system *last = phase->members.items[--phase->members.count];
    phase->members.items[position] = last;
    last->position = position;
    phase->stale = true;
    phase->is_grouped = false;
}

static const char *system_problem(const weft_world *w, const weft_system_desc *desc, bool hosted) {
    if (!hosted && !desc->run == !desc->each) return "needs exactly one function; give `run`, or a query and `each`";
    if (!desc->each != !desc->query) return "has only one of `query` and `each`; give both or neither";
    if (desc->parallel && !desc->each) return "is parallel and has no query; give a query and `each`";
    if (desc->query && desc->query->world != w) return "has another world's query; create one in this world";
    return desc->phase ? NULL : "has no phase; give one, such as WEFT_PHASE_UPDATE";
}

static weft_result fill_system(weft_world *w, const char *call, wf_system *system, const weft_system_desc *desc,
                               const char *name, const wf_system *old) {
    *system = (wf_system){.phase = desc->phase,
                          .run = desc->run,
                          .ctx = desc->ctx,
                          .each = desc->each,
                          .query = desc->query,
                          .parallel = desc->parallel,
                          .holds_ctx = wf_ctx_hold(&w->env, desc->ctx),
                          .rows_per_job = desc->rows_per_job};
    if (system->query) wf_query_retain(system->query);
    if (!wf_text_copy(w->env.heap, &system->name, name) || !wf_constraints_copy(w, system, desc) ||
        !reserve_member(w, desc->phase) || !wf_receiver_create(w, system, desc, old))
        return wf_no_memory(&w->env, call);
    WF_TRY(wf_condition_copy(w, call, system, &desc->run_if));
    WF_TRY(wf_declaration_create(w, call, system, desc));
    system->is_bare = !system->clauses && !system->declared && !system->receiver;
    return WEFT_OK;
}

/* Exchanges contents, so that a running phase finds the new system in the old one's place. */
static void exchange_systems(wf_system *listed, wf_system *other) {
    wf_constraints_unlink(listed);
    WF_SWAP(wf_system, *listed, *other);
    wf_constraints_link(listed);
}

static weft_result replace_system(weft_world *w, const char *call, wf_system *listed, wf_system *fresh) {
    fresh->serial = listed->serial;
    fresh->runs = listed->runs;
    fresh->last_nanoseconds = listed->last_nanoseconds;
    fresh->total_nanoseconds = listed->total_nanoseconds;
    weft_phase phase = listed->phase;
    uint32_t position = listed->position;
    exchange_systems(listed, fresh);
    weft_result result = wf_cycle_check(w, call, listed);
    if (result) {
        exchange_systems(listed, fresh);
        return result;
    }
    leave_phase(w->schedule, phase, position);
    join_phase(w->schedule, listed);
    return WEFT_OK;
}

static weft_result append_system(weft_world *w, const char *call, wf_system *system) {
    wf_schedule *schedule = w->schedule;
    if (!wf_vec_room(w->env.heap, &schedule->systems)) return wf_no_memory(&w->env, call);
    system->serial = schedule->added++;
    wf_constraints_link(system);
    weft_result result = wf_cycle_check(w, call, system);
    if (result) {
        wf_constraints_unlink(system);
        return result;
    }
    wf_vec_put(&schedule->systems, system);
    join_phase(schedule, system);
    schedule->system_count += !wf_is_built_in(system->name);
    return WEFT_OK;
}

weft_result wf_system_add(weft_world *w, const weft_system_desc *desc, bool hosted, const char **given_name) {
    const char *call = "weft_system_add";
    WF_TRY(wf_require(w, call, WF_FORBID_READERS));
    const wf_env *env = &w->env;
    if (!desc) return wf_null(env, call, "the desc");
    char automatic[AUTOMATIC_NAME_SIZE];
    const char *name = desc->name;
    uint32_t unnamed = w->schedule->unnamed;
    while (!name) {
        (void)snprintf(automatic, sizeof automatic, "system %" PRIu32, ++unnamed);
        if (!wf_system_find(w->schedule, automatic)) name = automatic;
    }
    const char *problem = system_problem(w, desc, hosted);
    if (problem) return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: \"%s\" %s", call, name, problem);
    WF_TRY(wf_phase_check(w, call, desc->phase));
    wf_system *old = wf_system_find(w->schedule, name);
    if (old && !desc->replace)
        return wf_refuse(env, WEFT_ERROR_CONFLICT,
                         "%s: there is a system \"%s\" already; choose another name, or set replace", call, name);
    WF_TRY(wf_receives_check(w, call, desc));

    wf_system *system = wf_new(w->env.heap, wf_system);
    if (!system) return wf_no_memory(env, call);
    wf_errors_hold(&w->env);
    weft_result result = fill_system(w, call, system, desc, name, old);
    if (!result) result = old ? replace_system(w, call, old, system) : append_system(w, call, system);
    if (!result) {
        w->schedule->unnamed = unnamed;
        *given_name = old ? old->name : system->name;
    }
    if (result || old) retire(w, system);
    if (result)
        wf_receiver_close(w, system);
    else if (old)
        wf_receiver_replace(w, old, system);
    wf_systems_free_retired(w);
    return wf_errors_release(&w->env, result);
}

weft_result weft_system_add(weft_world *w, const weft_system_desc *desc) {
    const char *name;
    return wf_system_add(w, desc, false, &name);
}

weft_result weft_system_remove(weft_world *w, const char *name) {
    const char *call = "weft_system_remove";
    WF_TRY(wf_require(w, call, WF_FORBID_READERS));
    if (!name) return wf_null(&w->env, call, "the name");
    wf_schedule *schedule = w->schedule;
    wf_system *system = wf_system_find(schedule, name);
    if (!system)
        return wf_refuse(&w->env, WEFT_ERROR_MISSING, "%s: there is no system \"%s\"; check its name", call, name);
    wf_constraints_unlink(system);
    leave_phase(schedule, system->phase, system->position);
    wf_systems *all = &schedule->systems;
    size_t next = wf_search(&system, all->items, all->count, sizeof(void *), wf_added_earlier);
    wf_vec_erase(all, next - 1);
    schedule->system_count -= !wf_is_built_in(name);
    wf_timers_remove(w, name);
    retire(w, system);
    wf_inboxes_remove(w, system);
    wf_systems_free_retired(w);
    return WEFT_OK;
}
