/* Choosing systems, and adding them to Weft and removing them. */
#include "game.h"

static const char *const system_names[SYSTEM_COUNT] = {"till", "sow", "water", "weed", "reap", "bind", "mill", "bake"};

static LIST(system_plan *) all_planned;

void forget_systems(void) {
    for (size_t i = 0; i < all_planned.count; i++) free(all_planned.items[i]);
    all_planned.count = 0;
}

static type_set choose_types(type_set from, uint32_t most) {
    type_set types = 0;
    for (uint32_t i = pick(most + 1); i; i--) types |= ONLY(choose_from(from));
    return types;
}

/* Without an observer the reference cannot tell whether a placeholder that a callback fills in late has an event. */
static type_set receivable_events(const system_plan *s) {
    type_set events = game.events & ~(pace_of(s->phase) == EACH_STEP ? ONLY(RESTORE_EVENT) : 0);
    return events & ~(game.callbacks_react && !ref.hears_despawns ? ONLY(DESPAWN_EVENT) : 0);
}

static void choose_access(system_plan *s) {
    enum { MOST_TYPES = 2 };
    type_set usable = game.palette | ONLY(TREASURE);
    type_set changeable = (usable & (WRITABLE | BUFFERS)) | (usable & ENABLEABLE) | (s->parallel ? 0 : ONLY(TREASURE));
    s->reads = choose_types(usable, MOST_TYPES);
    if (changeable) s->writes = choose_types(changeable, MOST_TYPES);
    if (!s->reads && !s->writes) s->reads = ONLY(choose_from(usable));
}

/* A flip of its own would make what the inner loop finds depend on when that runs. */
static void choose_inner_loop(system_plan *s) {
    s->inner_query = (int)pick(QUERY_COUNT);
    const filter *inner = &ref.queries[s->inner_query];
    if (inner->changed || types_read_by(inner) & s->writes & ENABLEABLE) return;
    if (count_types(s->reads | types_read_by(inner)) > WEFT_MAX_TERMS) return;
    s->has_inner_loop = true;
    s->inner_serial = inner->serial;
    s->reads |= types_read_by(inner);
}

/* Most are declared and share a phase, so that groups of several form. */
static system_plan choose_system(int name) {
    static const uint32_t job_sizes[] = {0, 0, 1, 1, 2, 3, 7, 64, 100};
    system_plan s = {.name = name, .phase = one_in(3) ? (phase)pick(PHASE_COUNT) : game.busiest_phase};
    s.declared = !one_in(4);
    s.structural = s.declared && one_in(3);
    s.has_query = !one_in(4);
    s.parallel = s.has_query && one_in(2);
    s.rows_per_job = s.parallel ? job_sizes[pick(COUNT_OF(job_sizes))] : 0;
    s.query = (int)pick(QUERY_COUNT);
    if (s.has_query) s.filter = ref.queries[s.query];
    if (runs_as_jobs(&s)) choose_access(&s);
    if (runs_as_jobs(&s) && one_in(3)) choose_inner_loop(&s);
    if (receivable_events(&s)) s.receives = choose_types(receivable_events(&s), 3);
    s.condition = choose_condition();
    s.salt = pick(UINT8_MAX);
    return s;
}

void choose_system_call(call *c) {
    c->index = (int)pick(SYSTEM_COUNT);
    if (c->kind == CALL_REMOVE_SYSTEM) return;
    system_plan *s = malloc(sizeof *s);
    REQUIRE(s, "the test itself is out of memory");
    *s = choose_system(c->index);
    APPEND(all_planned, s);
    c->system = s;
    c->on = c->on || c->salt % 4;
}

weft_result add_system(const call *c) {
    static const weft_phase phases[PHASE_COUNT] = {WEFT_PHASE_PRE_UPDATE, WEFT_PHASE_FIXED_UPDATE,
                                                   WEFT_PHASE_FIXED_POST_UPDATE, WEFT_PHASE_UPDATE, WEFT_PHASE_RENDER};
    const system_plan *s = c->system;
    weft_system_desc desc = {.name = system_names[s->name],
                             .phase = phases[s->phase],
                             .parallel = s->parallel,
                             .ctx = (void *)s,
                             .run_if = describe_condition(s),
                             .replace = c->on,
                             .structural = s->structural,
                             .rows_per_job = s->rows_per_job};
    if (s->has_query) {
        desc.query = game.watchers[s->query].query;
        desc.each = runs_as_jobs(s) ? work_on_span : play_in_span;
    } else {
        desc.run = runs_as_jobs(s) ? work_alone : play_in_system;
    }
    if (s->declared) list_types(desc.reads, s->reads);
    if (s->declared) list_types(desc.writes, s->writes);
    const weft_type **received = desc.receives;
    EACH_TYPE(event, s->receives) *received++ = event_handle(event);
    return weft_system_add(game.w, &desc);
}

weft_result remove_system(const call *c) { return weft_system_remove(game.w, system_names[c->index]); }

void add_first_systems(void) {
    for (uint32_t i = game.first_systems; i && !game.is_lost; i--) {
        call c = {.kind = CALL_ADD_SYSTEM};
        choose_arguments(&c, WEFT_NONE);
        make_call(&c);
    }
}

/* ---- Who runs the jobs ---- */

static void *run_backwards(weft_task_fn *run, void *task, uint32_t count, void *ctx) {
    while (count) run(task, --count);
    return ctx;
}

static void wait_for_nothing(void *ticket, void *ctx) { (void)ticket, (void)ctx; }

/* A host that runs jobs backwards makes every missed conflict show, which threads do only now and then. */
void choose_workers(weft_world_desc *desc, bool is_twin) {
    enum { MOST_WORKERS = 3, WAYS = 6 };
    if (ref.max_entities <= WEFT_CHUNK_ROWS && !game.weights[CALL_ADD_SYSTEM]) return;
    uint32_t way = (pick(WAYS) + (is_twin ? MOST_WORKERS : 0)) % WAYS;
    if (way < MOST_WORKERS)
        desc->workers = 1 + way;
    else
        desc->tasks = (weft_task_system){run_backwards, wait_for_nothing, NULL};
}
