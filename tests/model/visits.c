/* Systems that run as jobs. Each job notes the rows it visits and what it saw there. The reference then visits the same
 * rows in loop order, one system after another, and has to see the same. */
#include "work.h"

#include <stdatomic.h>

enum { MOST_PLANNED_ROWS = 3, CALLS_A_SYSTEM = 6 };

typedef struct visit {
    weft_entity id;
    uint64_t place; /* In the loop. */
    uint64_t seen;
} visit;

/* A system with no query has one row, which is WEFT_NONE. */
static struct workload {
    struct planned_row {
        weft_entity id;
        call_range calls;
    } rows[MOST_PLANNED_ROWS];
    uint32_t row_count;
    atomic_uint visit_count;
    visit visits[MAX_POPULATION];
} workloads[SYSTEM_COUNT];

static struct planned_row *planned_row(const system_plan *s, weft_entity id) {
    struct workload *load = &workloads[s->name];
    for (uint32_t i = 0; i < load->row_count; i++)
        if (load->rows[i].id == id) return &load->rows[i];
    return NULL;
}

/* ---- Before the jobs run ---- */

static void plan_calls(const system_plan *s) {
    struct workload *load = &workloads[s->name];
    size_t limit = game.job_calls.count + CALLS_A_SYSTEM;
    for (uint32_t tries = pick(MOST_PLANNED_ROWS + 1); tries; tries--) {
        weft_entity id = s->has_query ? choose_match(&s->filter) : WEFT_NONE;
        if ((s->has_query && !id) || planned_row(s, id)) continue;
        if (trace.verbose) printf("for system #%d:\n", s->name);
        job_scope scope = {.row = id, .own_flips = own_flips(s), .limit = limit};
        load->rows[load->row_count++] = (struct planned_row){id, plan_job_calls(&scope)};
    }
}

void plan_work(void) {
    bool has_neighbours = false;
    game.job_calls.count = 0;
    game.job_calls_may_lapse = true;
    for (int name = 0; name < SYSTEM_COUNT; name++) {
        const system_plan *s = ref.systems[name].plan;
        workloads[name].row_count = 0;
        workloads[name].visit_count = 0;
        if (!s) continue;
        for (int i = 0; i < NEIGHBOUR_COUNT && !has_neighbours; i++) game.neighbours[i] = choose_entity(WEFT_NONE);
        has_neighbours = true;
        if (stages_in_jobs(s)) plan_calls(s);
    }
}

/* ---- In a job ---- */

static uint64_t work_on_neighbours(const worker *by) {
    uint64_t seen = 0;
    for (int i = 0; i < NEIGHBOUR_COUNT; i++) seen = scramble(seen + work_on(by, game.neighbours[i]));
    return seen;
}

static void finish_visit(const worker *by, visit made) {
    struct workload *load = &workloads[by->system->name];
    uint32_t index = load->visit_count++;
    REQUIRE(index < COUNT_OF(load->visits), "system #%d visits more rows than there are", by->system->name);
    load->visits[index] = made;
    struct planned_row *planned = planned_row(by->system, made.id);
    if (planned) perform_job_calls(by->w, made.id, &planned->calls);
}

static uint64_t place_of(const weft_span *span) {
    uint64_t place = (uint64_t)rank_of_group(weft_span_group(span)) * MAX_POPULATION;
    WEFT_EACH(whole, game.everything) {
        if (whole->archetype == span->archetype) return place + (uint64_t)(span->entities - whole->entities);
        place += whole->count;
    }
    disagree(__FILE__, __LINE__, "a job has rows that the world does not");
}

static bool loops_inside(const system_plan *s) {
    return s->has_inner_loop && ref.queries[s->inner_query].serial == s->inner_serial;
}

static uint64_t digest_of_inner_loop(const system_plan *s) {
    weft_query *query = game.watchers[s->inner_query].query;
    uint64_t digest = weft_query_count(query);
    WEFT_EACH(span, query) {
        WEFT_ROWS(row, span) digest += scramble(scramble(span->entities[row]) + weft_span_via(span, 0, row));
    }
    return digest;
}

static bool begin_work(worker *by, double dt) {
    REQUIRE(dt == FRAME_SECONDS, "system #%d got another dt", by->system->name);
    REQUIRE(by->w != game.w, "system #%d does not run as a job", by->system->name);
    if (game.is_lost || weft_world_failed(game.w)) return false;
    by->start = read_inboxes(by->w, by->system) + (loops_inside(by->system) ? digest_of_inner_loop(by->system) : 0);
    return true;
}

void work_on_span(weft_span *span, double dt, void *ctx) {
    worker by = {&weft_side, ctx, .w = span->world, .span = span};
    if (!begin_work(&by, dt)) return;
    uint64_t first_place = place_of(span);
    WEFT_ROWS(row, span) {
        by.row = row;
        finish_visit(&by, (visit){span->entities[row], first_place + row, work_on(&by, span->entities[row])});
    }
}

void work_alone(weft_world *w, double dt, void *ctx) {
    worker by = {&weft_side, ctx, .w = w};
    if (begin_work(&by, dt)) finish_visit(&by, (visit){.seen = work_on_neighbours(&by)});
}

/* ---- In the reference ---- */

static int compare_places(const void *first, const void *second) {
    const visit *a = first, *b = second;
    return (a->place > b->place) - (a->place < b->place);
}

static void check_rows(const system_plan *s, const visit *visits, uint32_t count) {
    uint64_t ran = history_of(s->filter.serial)->ran;
    uint32_t owed = 0;
    EACH_ALIVE(e) owed += matches(&s->filter, e) && must_count_as_changed(&s->filter, ran, e);
    for (uint32_t i = 0; i < count; i++) {
        const entity *e = find_alive(visits[i].id);
        REQUIRE(e && matches(&s->filter, e) && (!i || visits[i - 1].id != e->id),
                "system #%d visits " ID " twice, or though it does not match", s->name, ID_PARTS(visits[i].id));
        owed -= must_count_as_changed(&s->filter, ran, e);
    }
    REQUIRE(!owed, "system #%d missed %u rows", s->name, owed);
}

static void show_own_flips(const struct planned_row *planned) {
    for (size_t i = planned->calls.first; i < planned->calls.end; i++) {
        const call *c = &game.job_calls.items[i];
        if (c->kind == CALL_SET_ENABLED && c->subject == planned->id) flip(find(c->subject), c->values[0].type, c->on);
    }
}

static uint64_t digest_of_matches(const filter *f) {
    uint64_t digest = 0;
    EACH_ALIVE(e) {
        if (matches(f, e)) digest += 1 + scramble(scramble(e->id) + (f->via_count ? reached_by(f, 0, e) : WEFT_NONE));
    }
    return digest;
}

static void follow_visit(const worker *by, const visit *made) {
    const system_plan *s = by->system;
    REQUIRE(!made->id || may_count_as_changed(&s->filter, history_of(s->filter.serial)->ran, find(made->id)),
            "system #%d visits " ID ", which has not changed", s->name, ID_PARTS(made->id));
    uint64_t seen = made->id ? work_on(by, made->id) : work_on_neighbours(by);
    REQUIRE(seen == made->seen, "system #%d saw other values or events at " ID, s->name, ID_PARTS(made->id));
    trace_digest(made->id);
    if (planned_row(s, made->id)) show_own_flips(planned_row(s, made->id));
    game.call_count++;
}

static void follow_loop(const worker *by, const visit *visits, uint32_t count) {
    const system_plan *s = by->system;
    check_rows(s, visits, count);
    hold_answers(s->filter.serial);
    for (uint32_t i = 0; i < count; i++) follow_visit(by, &visits[i]);
    release_answers(s->filter.serial);
    history_of(s->filter.serial)->ran = ++ref.time;
}

outcomes follow_work(const system_plan *s) {
    struct workload *load = &workloads[s->name];
    worker by = {&reference_side, s, .start = ref.inboxes_being_read};
    if (loops_inside(s)) by.start += digest_of_matches(&ref.queries[s->inner_query]);
    uint32_t count = load->visit_count;
    load->visit_count = 0;
    qsort(load->visits, count, sizeof *load->visits, compare_places);
    if (s->has_query) {
        follow_loop(&by, load->visits, count);
    } else {
        REQUIRE(count == 1, "system #%d ran %u times", s->name, count);
        follow_visit(&by, load->visits);
    }

    call_range ranges[MOST_PLANNED_ROWS];
    size_t range_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const struct planned_row *planned = planned_row(s, load->visits[i].id);
        if (planned) ranges[range_count++] = planned->calls;
    }
    return merge_job_calls(ranges, range_count);
}

void require_no_other_work(void) {
    for (int name = 0; name < SYSTEM_COUNT; name++)
        REQUIRE(!workloads[name].visit_count, "system #%d ran out of turn", name);
}
