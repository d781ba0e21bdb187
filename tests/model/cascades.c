/* A staged weft_despawn_tree: what will cascade, by the edges that there are and the calls that are staged. */
#include "game.h"

typedef struct member {
    family family;
    bool in_tree, seen;
    size_t heard; /* Where its first event is in the trace, or 0. */
} member;

/* By slot. */
typedef struct forecast {
    member *members;
    uint32_t count;
} forecast;

static member *member_of(const forecast *f, weft_entity id) {
    return id && slot_of(id) < f->count && f->members[slot_of(id)].family.id == id ? &f->members[slot_of(id)] : NULL;
}

/* In the middle of a change, the edges that there are so far are for Weft to say. */
static void add_present_edges(const forecast *f, const call *c) {
    for (uint32_t slot = 0; slot < f->count; slot++) {
        const entity *e = &now.slots[slot];
        if (e->life != FREE) f->members[slot].family.id = e->id;
        EACH_TYPE(type, ref.callbacks ? 0 : e->has & CASCADES) {
            const edge *up = next_edge(e, type, WEFT_NONE);
            if (up) f->members[slot].family.parents[cascade_index(type)] = up->target;
        }
    }
    for (size_t i = 0; ref.callbacks && i < c->family_count; i++) {
        const family *said = &trace.families.items[c->first_family + i];
        f->members[slot_of(said->id)].family = *said;
    }
}

static void add_staged_call(const forecast *f, const call *c) {
    bool spawns = c->kind == CALL_SPAWN || c->kind == CALL_SPAWN_AT || c->kind == CALL_SPAWN_BUNDLE ||
                  c->kind == CALL_SPAWN_PREFAB;
    member *m = member_of(f, spawns ? c->made : c->subject);
    if (!m) return;
    if (spawns) memset(m->family.parents, 0, sizeof m->family.parents);
    EACH_TYPE(type, c->prefab ? CASCADES : 0) {
        const edge *up = next_edge(c->prefab->parts, type, WEFT_NONE);
        if (up) m->family.parents[cascade_index(type)] = up->target;
    }
    for (int i = 0; i < c->value_count; i++) {
        const value *v = &c->values[i];
        if (!(CASCADES & ONLY(v->type))) continue;
        weft_entity *parent = &m->family.parents[cascade_index(v->type)];
        if (spawns || c->kind == CALL_SET) *parent = v->target;
        if (c->kind == CALL_REMOVE || (c->kind == CALL_REMOVE_EDGE && *parent == v->target)) *parent = WEFT_NONE;
    }
}

static bool has_parent_in_tree(const forecast *f, const member *m) {
    for (int i = 0; i < CASCADE_COUNT; i++) {
        const member *parent = member_of(f, m->family.parents[i]);
        if (parent && parent->in_tree) return true;
    }
    return false;
}

static void find_tree(const forecast *f, weft_entity root) {
    member_of(f, root)->in_tree = true;
    for (bool grew = true; grew;) {
        grew = false;
        for (member *m = f->members; m < f->members + f->count; m++)
            if (!m->in_tree && has_parent_in_tree(f, m)) m->in_tree = grew = true;
    }
}

static bool hangs_from(const forecast *f, member *m, const member *ancestor) {
    if (!m || m->seen) return false;
    m->seen = true;
    for (int i = 0; m != ancestor && i < CASCADE_COUNT; i++)
        if (hangs_from(f, member_of(f, m->family.parents[i]), ancestor)) return true;
    return m == ancestor;
}

/* Edges of several relationships can form a ring, in which some parent has to come first. */
static bool forms_ring(const forecast *f, const member *child, member *parent) {
    for (member *m = f->members; m < f->members + f->count; m++) m->seen = false;
    return hangs_from(f, parent, child);
}

static void check_order(const forecast *f, size_t first_step) {
    for (size_t at = trace.read; at-- > first_step;) {
        const step *s = &trace.steps.items[at];
        bool is_despawn = s->notice.kind == NOTICE_DESPAWNED || s->notice.kind == NOTICE_HEARD_DESPAWN;
        member *m = s->kind == STEP_NOTICE && is_despawn ? member_of(f, s->notice.entity) : NULL;
        if (m && m->in_tree) m->heard = at;
    }
    for (const member *m = f->members; m < f->members + f->count; m++) {
        for (int i = 0; i < CASCADE_COUNT; i++) {
            member *parent = member_of(f, m->family.parents[i]);
            REQUIRE(!parent || !parent->heard || m->heard < parent->heard || forms_ring(f, m, parent),
                    ID " had its despawn event after its parent", ID_PARTS(m->family.id));
        }
    }
}

void stage_tree_despawn(const call *c) {
    forecast f = {calloc(now.slot_count, sizeof *f.members), now.slot_count};
    REQUIRE(f.members, "the test itself is out of memory");
    add_present_edges(&f, c);
    for (size_t i = ref.turns_begun; i < ref.log.count; i++) add_staged_call(&f, &ref.log.items[i]);
    REQUIRE(member_of(&f, c->subject), ID " takes calls, but is in no archetype", ID_PARTS(c->subject));
    find_tree(&f, c->subject);

    size_t mark = due_mark(), first_step = trace.read;
    call despawn = {.kind = CALL_DESPAWN, .first_id = trace.ids.count};
    for (const member *m = f.members; m < f.members + f.count; m++) {
        entity *e = m->in_tree ? find(m->family.id) : NULL;
        if (!e || e->despawning) continue;
        drop_calls_if_unborn(e);
        announce_despawn(e, false);
        APPEND(trace.ids, e->id);
        despawn.count++;
    }
    APPEND(ref.log, despawn);
    settle(mark);
    hear_what_is_due();
    check_order(&f, first_step);
    free(f.members);
}
