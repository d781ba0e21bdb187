/* Cutting a phase's order into groups. They follow from the systems alone, and not from which of them will run. */
#include "schedule/declaration.h"

typedef struct forming_group {
    const wf_systems *order;
    uint32_t first, end;
    uint64_t touched[WEFT_MAX_TYPES / 64], written[WEFT_MAX_TYPES / 64]; /* by type index */
} forming_group;

static void put_types(uint64_t *bits, const wf_type_list *list, bool on) {
    for (uint32_t i = 0; i < list->count; i++) weft_put_bit_(bits, wf_type_of(list->items[i])->index, on);
}

static void put_system(forming_group *group, const wf_declaration *declared, bool on) {
    put_types(group->touched, &declared->reads, on);
    put_types(group->touched, &declared->writes, on);
    put_types(group->written, &declared->writes, on);
}

static const wf_type *first_among(const wf_type_list *list, const uint64_t *bits) {
    for (uint32_t i = 0; i < list->count; i++)
        if (weft_bit_(bits, wf_type_of(list->items[i])->index)) return wf_type_of(list->items[i]);
    return NULL;
}

/* Any use of a type conflicts with writing it; only a write conflicts with reading it. */
static bool conflicts_with(const wf_system *member, const wf_type *type, bool is_written) {
    const wf_access *access = &member->declared->owner.access;
    return is_written ? wf_access_reads(access, type) : wf_access_writes(access, type);
}

/* Notes in `last` what keeps `next` out of the group, if anything does. */
static weft_schedule_break find_conflict(const forming_group *group, wf_declaration *last, const wf_system *next) {
    const wf_type *written = first_among(&next->declared->writes, group->touched);
    const wf_type *type = written ? written : first_among(&next->declared->reads, group->written);
    bool uses_up_changes = next->query && next->query->terms.changed;
    for (uint32_t at = group->end; (type || uses_up_changes) && at-- > group->first;) {
        const wf_system *member = group->order->items[at];
        bool is_rival = type ? conflicts_with(member, type, written != NULL) : member->query == next->query;
        if (!is_rival) continue;
        last->conflict = type;
        last->rival = member;
        return type ? WEFT_BREAK_CONFLICT : WEFT_BREAK_SHARED_QUERY;
    }
    return WEFT_BREAK_NONE;
}

/* A system that was removed or moved while its phase ran is still in the order. */
static bool is_declared_in(const wf_system *system, weft_phase id) { return system->phase == id && system->declared; }

static weft_schedule_break judge_next(const forming_group *group, weft_phase id, wf_declaration *last) {
    last->conflict = NULL, last->rival = NULL;
    if (group->end == group->order->count) return WEFT_BREAK_PHASE;
    const wf_system *next = group->order->items[group->end];
    if (last->structural) return WEFT_BREAK_STRUCTURAL;
    if (!is_declared_in(next, id)) return WEFT_BREAK_UNDECLARED;
    if (wf_condition_calls_back(next)) return WEFT_BREAK_CONDITION;
    return find_conflict(group, last, next);
}

static void form_group(forming_group *group, weft_phase id) {
    wf_system *const *systems = group->order->items;
    wf_declaration *last;
    do {
        last = systems[group->end++]->declared;
        put_system(group, last, true);
        last->end = judge_next(group, id, last);
    } while (last->end == WEFT_BREAK_NONE);
    for (uint32_t at = group->first; at < group->end; at++) {
        wf_declaration *member = systems[at]->declared;
        put_system(group, member, false);
        member->group_end = group->end;
        member->owner.system = systems[at];
        member->owner.access.first_beside = &systems[group->first]->declared->owner;
        member->owner.access.next_beside = member == last ? NULL : &systems[at + 1]->declared->owner;
    }
}

/* Whether it needs nothing before or after its function, so that it can take over the context of the one before. */
static bool can_be_chained(const wf_system *system) {
    if (system->parallel || system->clauses || system->receiver) return false;
    return !system->query || !(system->query->terms.by_row | system->query->terms.changed);
}

/* A chain stops short of a group that workers might share. */
static void form_chains(const wf_schedule *schedule, weft_phase id, const wf_systems *order) {
    uint32_t end = order->count;
    for (uint32_t at = order->count; at-- > 0;) {
        const wf_system *system = order->items[at];
        bool is_declared = is_declared_in(system, id);
        if (!is_declared || !can_be_chained(system)) end = at;
        if (!is_declared) continue;
        wf_declaration *declared = system->declared;
        declared->chain_end = end;
        bool starts_group = declared->owner.access.first_beside == &declared->owner;
        if (starts_group && declared->group_end > at + 1 && wf_has_workers(schedule)) end = at;
    }
}

void wf_groups_form(const wf_schedule *schedule, weft_phase id) {
    wf_phase *phase = wf_phase_at(schedule, id);
    forming_group group = {.order = &phase->order};
    for (; group.end < phase->order.count; group.first = group.end) {
        if (is_declared_in(phase->order.items[group.end], id))
            form_group(&group, id);
        else
            group.end++;
    }
    form_chains(schedule, id, &phase->order);
    phase->is_grouped = true;
}
