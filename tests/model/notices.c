/* Reading a trace: each call must end as the reference says, and each callback must be one that is due. */
#include "reference.h"

typedef struct due_notice {
    notice notice;
    bool came;
    size_t earlier; /* One more than the index of the last notice before it for the same slot. */
} due_notice;

static LIST(due_notice) due;
static size_t latest_for_slot[MAX_POPULATION + 1];

static size_t *chain_of(weft_entity e) { return &latest_for_slot[slot_of(e) % COUNT_OF(latest_for_slot)]; }

size_t due_mark(void) { return due.count; }

void expect(notice n) {
    APPEND(due, (due_notice){n, false, *chain_of(n.entity)});
    *chain_of(n.entity) = due.count;
}

static due_notice *find_due(const notice *n) {
    for (size_t at = *chain_of(n->entity); at; at = due.items[at - 1].earlier) {
        due_notice *d = &due.items[at - 1];
        if (!d->came && d->notice.kind == n->kind && d->notice.index == n->index && d->notice.entity == n->entity)
            return d;
    }
    return NULL;
}

static step_kind next_step(void) { return trace.steps.items[trace.read].kind; }

const notice *peek_notice(void) { return next_step() == STEP_NOTICE ? &trace.steps.items[trace.read].notice : NULL; }

void peek_spawns(id_list *ids, uint32_t count) {
    int depth = 0;
    for (const step *s = &trace.steps.items[trace.read]; ids->count < count; s++) {
        bool begins_callback = s->kind == STEP_NOTICE && s[-1].kind != STEP_NOTICE;
        if (!depth && (!begins_callback || s->notice.kind != NOTICE_SPAWNED)) return;
        if (!depth) APPEND(*ids, s->notice.entity);
        depth += (begins_callback || s->kind == STEP_CALL) - (s->kind == STEP_END);
    }
}

/* An entity in a cascade may lose its edges before it goes, and so pass through a query that shuns them. */
static bool is_passing_through(const notice *n) {
    if (!n || n->kind != NOTICE_ADDED || slot_of(n->entity) >= now.slot_count) return false;
    const entity *e = &now.slots[slot_of(n->entity)];
    const filter *f = &ref.queries[n->index];
    return is_going(n->entity, true) && e->doomed && (f->exclude | f->absent | f->not_targeting) & RELATIONSHIPS;
}

/* A callback has filled in a placeholder that the change under way is about to end, so its end is heard of. */
static bool ends_late_fill(const notice *n) {
    if (!n || n->kind != NOTICE_DESPAWNED || !is_going(n->entity, true)) return false;
    return now.slots[slot_of(n->entity)].filling;
}

static bool is_unforeseen(const notice *n) { return is_passing_through(n) || ends_late_fill(n); }
static bool may_come(const notice *n) { return n && (find_due(n) || is_unforeseen(n)); }

static void read_notice(const notice *n) {
    due_notice *d = find_due(n);
    if (d) {
        REQUIRE(!d->notice.digest || d->notice.digest == n->digest, "%s #%d saw the wrong values of " ID,
                notice_name(n->kind), n->index, ID_PARTS(n->entity));
        d->came = true;
    } else if (is_passing_through(n)) {
        expect((notice){NOTICE_REMOVED, n->index, n->entity, 0});
    } else {
        REQUIRE(ends_late_fill(n), "%s #%d " ID " was not due", notice_name(n->kind), n->index, ID_PARTS(n->entity));
        now.slots[slot_of(n->entity)].filling = false;
    }
    trace.read++;
}

static void read_call(void);

static void read_callback(bool must_be_due) {
    while (peek_notice()) {
        post_notice(peek_notice());
        if (must_be_due || may_come(peek_notice()))
            read_notice(peek_notice());
        else
            trace.read++;
    }
    /* A Ping's observers get no scope of their own. */
    int opens_scope = trace.steps.items[trace.read - 1].notice.kind != NOTICE_HEARD_PING;
    ref.callbacks += opens_scope;
    while (next_step() == STEP_CALL) read_call();
    ref.callbacks -= opens_scope;
    trace.read++;
}

void settle(size_t mark) {
    while (mark < due.count || is_unforeseen(peek_notice())) {
        if (mark < due.count && due.items[mark].came) {
            mark++;
            continue;
        }
        const notice *n = mark < due.count ? &due.items[mark].notice : peek_notice();
        REQUIRE(may_come(peek_notice()), "%s #%d " ID " did not come when it was due", notice_name(n->kind), n->index,
                ID_PARTS(n->entity));
        read_callback(true);
    }
}

void hear(notice n) {
    size_t mark = due_mark();
    expect(n);
    settle(mark);
}

void hear_the_rest(void) {
    while (peek_notice()) read_callback(false);
}

void hear_what_is_due(void) {
    while (may_come(peek_notice())) read_callback(true);
}

static void read_call(void) {
    const call *c = &trace.calls.items[trace.steps.items[trace.read++].call];
    outcomes allowed = follow(c);
    REQUIRE(allowed & OUTCOME(c->result), "%s " ID " gave %s, not %s", call_name(c->kind), ID_PARTS(c->subject),
            weft_result_name(c->result), weft_result_name((weft_result)first_type(allowed)));
    const notice *stray = peek_notice();
    REQUIRE(!stray, "%s #%d " ID " was not due", notice_name(stray->kind), stray->index, ID_PARTS(stray->entity));
    trace.read++;
}

void follow_trace(void) {
    read_call();
    for (size_t i = 0; i < due.count; i++) *chain_of(due.items[i].notice.entity) = 0;
    due.count = trace.steps.count = trace.calls.count = trace.families.count = trace.read = 0;
    if (is_staging()) return;
    trace.ids.count = trace.parts.count = 0;
    ref.freed_this_round = 0;
    ref.round++;
}
