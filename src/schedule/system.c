/* Adding, replacing and removing systems. */
#include "schedule/schedule.h"

#include <stdio.h>

enum { AUTOMATIC_NAME_SIZE = 32 };

static wf_system *find_system(const wf_schedule *schedule, const char *name) {
    return wf_to_pointer(wf_map_get(&schedule->systems_by_name, wf_hash_text(name)));
}

/* A phase that is running may still be about to look at it. */
static void retire(weft_world *w, wf_system *system) {
    system->phase = 0;
    system->next_retired = w->schedule->retired;
    w->schedule->retired = system;
    wf_systems_bury(w);
}

void wf_systems_bury(weft_world *w) {
    while (!w->schedule->running && w->schedule->retired) {
        wf_system *system = w->schedule->retired;
        w->schedule->retired = system->next_retired;
        if (system->query) wf_query_release(system->query);
        wf_condition_free(w, system);
        wf_vec_free(&w->heap, &system->constraints);
        wf_text_free(&w->heap, system->name);
        wf_delete(&w->heap, system);
    }
}

void wf_systems_free(weft_world *w) {
    wf_schedule *schedule = w->schedule;
    while (schedule->systems.count) retire(w, schedule->systems.items[--schedule->systems.count]);
    wf_vec_free(&w->heap, &schedule->systems);
    wf_map_free(&w->heap, &schedule->systems_by_name);
}

/* Orders one or two phases afresh, or neither. */
static weft_result replan(weft_world *w, const char *call, const wf_system *culprit, weft_phase first,
                          weft_phase second) {
    weft_phase phases[] = {first, second};
    wf_systems orders[2] = {{0}};
    size_t count = second && second != first ? 2 : 1;
    weft_result result = WEFT_OK;
    for (size_t i = 0; !result && i < count; i++) {
        wf_phase *phase = wf_phase_at(w->schedule, phases[i]);
        result = wf_order_phase(w, call, phases[i], culprit, &orders[i]);
        if (!result && !(wf_vec_reserve(&w->heap, &phase->planned, orders[i].count) &&
                         wf_vec_reserve(&w->heap, &phase->order, orders[i].count)))
            result = wf_no_memory(&w->store.env, call);
    }
    for (size_t i = 0; i < count; i++) {
        wf_phase *phase = wf_phase_at(w->schedule, phases[i]);
        if (!result) wf_vec_copy(&phase->planned, &orders[i]);
        phase->stale |= !result;
        wf_vec_free(&w->scratch, &orders[i]);
    }
    return result;
}

static const char *system_problem(const weft_world *w, const weft_system_desc *desc) {
    if (!desc->run == !desc->each) return "needs exactly one function; give `run`, or a query and `each`";
    if (!desc->each != !desc->query) return "has only one of `query` and `each`; give both or neither";
    if (desc->parallel && !desc->each) return "is parallel and has no query; give a query and `each`";
    if (desc->query && desc->query->world != w) return "has another world's query; create one in this world";
    return desc->phase ? NULL : "has no phase; give one, such as WEFT_PHASE_UPDATE";
}

static weft_result fill_system(weft_world *w, const char *call, wf_system *system, const weft_system_desc *desc,
                               const char *name) {
    *system = (wf_system){.phase = desc->phase,
                          .run = desc->run,
                          .ctx = desc->ctx,
                          .each = desc->each,
                          .query = desc->query,
                          .parallel = desc->parallel};
    if (system->query) wf_query_retain(system->query);
    bool copied = wf_text_copy(&w->heap, &system->name, name);
    WF_EACH_TERM(i, desc->before)
        copied =
            copied && wf_vec_push(&w->heap, &system->constraints, (wf_constraint){wf_hash_text(desc->before[i]), true});
    WF_EACH_TERM(i, desc->after)
        copied =
            copied && wf_vec_push(&w->heap, &system->constraints, (wf_constraint){wf_hash_text(desc->after[i]), false});
    return copied ? wf_condition_copy(w, call, system, &desc->run_if) : wf_no_memory(&w->store.env, call);
}

/* The two exchange contents, so that a running phase finds the new system in the old one's place. */
static weft_result replace_system(weft_world *w, const char *call, wf_system *old, wf_system *fresh) {
    fresh->runs = old->runs, fresh->last_nanoseconds = old->last_nanoseconds,
    fresh->total_nanoseconds = old->total_nanoseconds;
    WF_SWAP(wf_system, *old, *fresh);
    weft_result result = replan(w, call, old, old->phase, fresh->phase);
    if (result) WF_SWAP(wf_system, *old, *fresh);
    return result;
}

static weft_result enlist_system(weft_world *w, const char *call, wf_system *system) {
    wf_schedule *schedule = w->schedule;
    uint64_t name = wf_hash_text(system->name);
    if (!wf_vec_room(&w->heap, &schedule->systems) ||
        !wf_map_add(&w->heap, &schedule->systems_by_name, name, wf_from_pointer(system)))
        return wf_no_memory(&w->store.env, call);
    wf_vec_put(&schedule->systems, system);
    weft_result result = replan(w, call, system, system->phase, 0);
    if (result) {
        schedule->systems.count--;
        wf_map_remove(&schedule->systems_by_name, name, wf_from_pointer(system));
    } else {
        w->system_count += !wf_is_built_in(system->name);
    }
    return result;
}

weft_result weft_system_add(weft_world *w, const weft_system_desc *desc) {
    const char *call = "weft_system_add";
    WF_TRY(wf_require(w, call, WF_NOT_READING));
    const wf_env *env = &w->store.env;
    if (!desc) return wf_null(env, call, "the desc");
    char automatic[AUTOMATIC_NAME_SIZE];
    const char *name = desc->name;
    uint32_t unnamed = w->schedule->unnamed;
    while (!name) {
        (void)snprintf(automatic, sizeof automatic, "system %" PRIu32, ++unnamed);
        if (!find_system(w->schedule, automatic)) name = automatic;
    }
    const char *problem = system_problem(w, desc);
    if (problem) return wf_refuse(env, WEFT_ERROR_ARGUMENT, "%s: \"%s\" %s", call, name, problem);
    WF_TRY(wf_phase_check(w, call, desc->phase));
    wf_system *old = find_system(w->schedule, name);
    if (old && !desc->replace)
        return wf_refuse(env, WEFT_ERROR_CONFLICT,
                         "%s: there is a system \"%s\" already; choose another name, or set replace", call, name);

    wf_system *system = wf_new(&w->heap, wf_system);
    if (!system) return wf_no_memory(env, call);
    weft_result result = fill_system(w, call, system, desc, name);
    if (!result) result = old ? replace_system(w, call, old, system) : enlist_system(w, call, system);
    if (result || old) retire(w, system);
    if (!result) w->schedule->unnamed = unnamed;
    return result;
}

weft_result weft_system_remove(weft_world *w, const char *name) {
    const char *call = "weft_system_remove";
    WF_TRY(wf_require(w, call, WF_NOT_READING));
    if (!name) return wf_null(&w->store.env, call, "the name");
    wf_schedule *schedule = w->schedule;
    wf_system *system = find_system(schedule, name);
    if (!system)
        return wf_refuse(&w->store.env, WEFT_ERROR_MISSING, "%s: there is no system \"%s\"; check its name", call,
                         name);
    weft_phase phase = system->phase;
    system->phase = 0;
    weft_result result = replan(w, call, system, phase, 0);
    system->phase = phase;
    if (result) return result;
    uint32_t at = 0;
    while (schedule->systems.items[at] != system) at++;
    wf_vec_erase(&schedule->systems, at);
    wf_map_remove(&schedule->systems_by_name, wf_hash_text(name), wf_from_pointer(system));
    w->system_count -= !wf_is_built_in(name);
    wf_timers_remove(w, name);
    retire(w, system);
    return WEFT_OK;
}
