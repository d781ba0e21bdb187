/* The reference world's entities, and what can happen to one. */
#include "reference.h"

reference ref;
contents now;
snapshot checkpoints[CHECKPOINT_COUNT], saved;

static void empty_contents(contents *c) {
    for (uint32_t slot = 0; slot < c->slot_count; slot++) free(c->slots[slot].edges.items);
    memset(c->slots, 0, c->slot_count * sizeof *c->slots);
    c->slot_count = c->used = 0;
    c->state_depth = 0;
    c->treasure = 0;
    c->step = c->frame = c->frames_begun = 0;
    memset(c->systems, 0, sizeof c->systems);
}

void copy_contents(contents *to, const contents *from) {
    empty_contents(to);
    for (uint32_t slot = 0; slot < from->slot_count; slot++) {
        const entity *original = &from->slots[slot];
        entity *copy = &to->slots[slot];
        *copy = *original;
        memset(&copy->edges, 0, sizeof copy->edges);
        for (size_t i = 0; i < original->edges.count; i++) APPEND(copy->edges, original->edges.items[i]);
    }
    to->slot_count = from->slot_count;
    to->used = from->used;
    memcpy(to->states, from->states, sizeof to->states);
    to->state_depth = from->state_depth;
    to->treasure = from->treasure;
    to->step = from->step;
    to->frame = from->frame;
    to->frames_begun = from->frames_begun;
    memcpy(to->systems, from->systems, sizeof to->systems);
}

static void forget(snapshot *s) {
    empty_contents(&s->contents);
    s->taken = false;
}

void reference_reset(void) {
    empty_contents(&now);
    forget(&saved);
    for (int i = 0; i < CHECKPOINT_COUNT; i++) forget(&checkpoints[i]);
    forget_lists();
    forget_prefabs();
    free(ref.log.items);
    for (size_t i = 0; i < ref.histories.count; i++) free(ref.histories.items[i].bits);
    free(ref.histories.items);
    ref = (reference){.round = 1};
}

entity *find(weft_entity id) {
    if (slot_of(id) >= now.slot_count) return NULL;
    entity *e = &now.slots[slot_of(id)];
    return e->id == id && e->life != FREE ? e : NULL;
}

entity *find_alive(weft_entity id) {
    entity *e = find(id);
    return e && e->life == ALIVE ? e : NULL;
}

entity *find_key(int64_t number) {
    EACH_ALIVE(e) {
        if (number && e->has & ONLY(KEY) && e->numbers[KEY] == number) return e;
    }
    return NULL;
}

edge *find_edge(const entity *e, int type, weft_entity target) {
    for (size_t i = 0; i < e->edges.count; i++)
        if (e->edges.items[i].type == type && e->edges.items[i].target == target) return &e->edges.items[i];
    return NULL;
}

const edge *next_edge(const entity *e, int type, weft_entity after) {
    const edge *lowest = NULL;
    for (size_t i = 0; i < e->edges.count; i++) {
        const edge *candidate = &e->edges.items[i];
        if (candidate->type != type || candidate->target <= after) continue;
        if (!lowest || candidate->target < lowest->target) lowest = candidate;
    }
    return lowest;
}

edge first_value(const entity *e, int type) {
    if (!is_relationship(type)) return (edge){.type = type, .number = e->numbers[type]};
    const edge *lowest = next_edge(e, type, WEFT_NONE);
    return *(lowest ? lowest : find_edge(e, type, WEFT_NONE));
}

bool is_under(weft_entity id, int type, weft_entity ancestor) {
    if (id == ancestor) return true;
    const entity *e = find_alive(id);
    const edge *up = e ? next_edge(e, type, WEFT_NONE) : NULL;
    return up && is_under(up->target, type, ancestor);
}

static bool has_all(type_set set, type_set wanted) { return (set & wanted) == wanted; }

bool matches_structure(const filter *f, const entity *e) {
    type_set hidden = ((f->with_disabled ? 0 : ONLY(DISABLED)) | (f->logic ? ONLY(PAUSED) : 0)) & ~named_types(f);
    if (e->life != ALIVE || !has_all(e->has, f->include | f->disabled | f->present)) return false;
    if (e->has & (f->absent | (f->exclude & ~ENABLEABLE) | hidden)) return false;
    if (f->include_any && !(e->has & f->include_any)) return false;
    if (f->targeting && !find_edge(e, first_type(f->targeting), f->target)) return false;
    return !f->not_targeting || !find_edge(e, first_type(f->not_targeting), f->target);
}

bool matches_archetype(const filter *f, const entity *e) {
    filter by_columns = *f;
    by_columns.include &= ~SPARSE;
    by_columns.exclude &= ~SPARSE;
    by_columns.present &= ~SPARSE;
    by_columns.absent &= ~SPARSE;
    if (roles[first_type(f->targeting)].sparse) by_columns.targeting = 0;
    if (roles[first_type(f->not_targeting)].sparse) by_columns.not_targeting = 0;
    entity with_all = *e;
    with_all.has |= SPARSE;
    return matches_structure(&by_columns, &with_all);
}

bool matches(const filter *f, const entity *e) {
    type_set on = types_on(e);
    return matches_structure(f, e) && has_all(on, f->include) && !(on & (f->exclude | f->disabled)) &&
           (!f->include_any || on & f->include_any) && matches_vias(f, e);
}

int64_t group_of(type_set has) { return (has & ONLY(PLAIN) ? INT64_MAX / 2 : 0) - (has & ONLY(TAG) ? 1 : 0); }

int rank_of_group(int64_t group) { return (group >= 0) + (group > 0) + (group >= INT64_MAX / 2); }

uint64_t digest_of(const entity *e) {
    uint64_t digest = 1;
    EACH_TYPE(type, e->has & COMPONENTS)
    digest += digest_of_value(type, ref.unsettled & ONLY(type) ? 0 : e->numbers[type]);
    return digest;
}

long tokens_of(const entity *entities, uint32_t entity_count) {
    long count = 0;
    for (const entity *e = entities; e < entities + entity_count; e++) {
        EACH_TYPE(type, e->has & COMPONENTS) count += holds_token(type, e->numbers[type]);
        for (size_t i = 0; i < e->edges.count; i++)
            count += holds_token(e->edges.items[i].type, e->edges.items[i].number);
    }
    return count;
}

long tokens_in(const contents *c) {
    return holds_token(TREASURE, c->treasure) + tokens_of(c->slots, c->slot_count) + tokens_in_inboxes(c);
}

int64_t stored_number(const value *v) {
    if (is_buffer(v->type)) return list_in(v);
    return (v->given ? v->number : roles[v->type].default_number) + (v->type == CHECKED ? INIT_ADDS : 0);
}

entity *reserve_chosen(weft_entity id) {
    REQUIRE(slot_of(id) && slot_of(id) <= ref.max_entities, ID " is outside the world", ID_PARTS(id));
    entity *e = &now.slots[slot_of(id)];
    REQUIRE(e->life == FREE, ID " was given a slot that is in use", ID_PARTS(id));
    if (slot_of(id) >= now.slot_count) now.slot_count = slot_of(id) + 1;
    now.used++;
    e->id = id;
    e->life = RESERVED;
    e->despawning = e->doomed = e->stands_in = e->filling = false;
    return e;
}

entity *reserve(weft_entity id) {
    REQUIRE(slot_of(id) >= now.slot_count || id > now.slots[slot_of(id)].id, ID " has been given out before",
            ID_PARTS(id));
    return reserve_chosen(id);
}

static size_t bucket_of(type_set has) { return (size_t)(scramble(has & ~SPARSE) % STAMP_BUCKETS); }

void strip(entity *e) {
    ref.rows_touched[bucket_of(e->has)] = ++ref.time;
    EACH_TYPE(type, e->has & SPARSE) ref.sparse_touched[type] = ref.time;
    e->has = e->on = 0;
    memset(e->held, 0, sizeof e->held);
    e->edges.count = 0;
}

void release(entity *e) {
    if (e->life == ALIVE) strip(e);
    e->life = FREE;
    e->filling = false;
    e->audience.count = 0;
    e->freed_in = ref.round;
    ref.freed_this_round++;
    now.used--;
}

void touch_column(type_set has, int type) {
    *(is_sparse(type) ? &ref.sparse_touched[type] : &ref.column_touched[bucket_of(has)][type]) = ++ref.time;
}

bool must_show_change(const entity *e, int type, uint64_t since) {
    return e->moved > since || e->written[type] > since || ref.sparse_changed[type] > since;
}

bool may_show_change(const entity *e, int type, uint64_t since) {
    size_t bucket = bucket_of(e->has);
    return ref.all_touched > since || ref.rows_touched[bucket] > since || ref.column_touched[bucket][type] > since ||
           ref.sparse_touched[type] > since;
}

bool must_count_as_changed(const filter *f, uint64_t ran, const entity *e) {
    EACH_TYPE(type, f->changed) {
        if (!ran || must_show_change(e, type, ran)) return true;
    }
    return !f->changed;
}

bool may_count_as_changed(const filter *f, uint64_t ran, const entity *e) {
    EACH_TYPE(type, f->changed) {
        if (!ran || may_show_change(e, type, ran)) return true;
    }
    return !f->changed;
}

void write_number(entity *e, int type, int64_t number) {
    touch_column(e->has, type);
    if (e->numbers[type] != number || is_buffer(type))
        *(is_sparse(type) ? &ref.sparse_changed[type] : &e->written[type]) = ref.time;
    e->numbers[type] = number;
}

void flip(entity *e, int type, bool on) {
    touch_column(e->has, type);
    if (on == ((e->on & ONLY(type)) != 0)) return;
    e->on ^= ONLY(type);
    e->written[type] = e->flipped = ref.time;
}

static void add_needs(entity *e, int type) {
    EACH_TYPE(needed, roles[type].needs) {
        add_component(e, needed);
        add_needs(e, needed);
    }
}

void add_component(entity *e, int type) {
    if (e->has & ONLY(type)) return;
    e->has |= ONLY(type);
    if (type != DARK) e->on |= ONLY(type) & ENABLEABLE;
    e->numbers[type] = stored_number(&(value){.type = type});
    add_needs(e, type);
}

static void remove_edges(entity *e, int type, const weft_entity *only_target) {
    size_t kept = 0;
    e->has &= ~ONLY(type);
    for (size_t i = 0; i < e->edges.count; i++) {
        edge candidate = e->edges.items[i];
        if (candidate.type == type && (!only_target || candidate.target == *only_target)) continue;
        e->edges.items[kept++] = candidate;
        e->has |= ONLY(candidate.type);
    }
    e->edges.count = kept;
    ref.rows_touched[bucket_of(e->has)] = ++ref.time;
}

void remove_edge(entity *e, int type, weft_entity target) { remove_edges(e, type, &target); }

void remove_type(entity *e, int type) {
    if (is_relationship(type)) remove_edges(e, type, NULL);
    e->has &= ~ONLY(type);
    e->on &= ~ONLY(type);
    for (int state = 0; state < STATE_COUNT; state++) e->held[state] &= ~ONLY(type);
}

static void put_edge(entity *e, const value *v, uint64_t linked) {
    edge *same = find_edge(e, v->type, v->target);
    if (same) {
        same->number = stored_number(v);
        return;
    }
    if (roles[v->type].exclusive) remove_type(e, v->type);
    remove_edge(e, v->type, WEFT_NONE);
    APPEND(e->edges, (edge){v->type, v->target, stored_number(v), linked});
    e->has |= ONLY(v->type);
    ref.rows_touched[bucket_of(e->has)] = ++ref.time;
}

void put_value(entity *e, const value *v, uint64_t linked) {
    if (is_relationship(v->type)) {
        put_edge(e, v, linked);
        return;
    }
    add_component(e, v->type);
    write_number(e, v->type, stored_number(v));
}

static uint32_t watchers_of(const entity *e) {
    uint32_t watchers = 0;
    for (int i = 0; i < QUERY_COUNT; i++)
        if (ref.queries[i].watched && matches_structure(&ref.queries[i], e)) watchers |= 1u << i;
    return watchers;
}

change begin_change(entity *e) {
    uint32_t watchers = watchers_of(e);
    return (change){e, watchers, e->has, watchers ? digest_of(e) : 0, e->life == ALIVE};
}

void expect_removal(entity *e) {
    change c = begin_change(e);
    for (int i = 0; i < QUERY_COUNT; i++)
        if (c.watchers & 1u << i) expect((notice){NOTICE_REMOVED, i, e->id, c.digest});
}

void end_change(const change *c, bool values_are_settled) {
    entity *e = c->entity;
    uint32_t watchers = watchers_of(e);
    for (int i = 0; i < QUERY_COUNT; i++) {
        if (c->watchers & ~watchers & 1u << i)
            expect((notice){NOTICE_REMOVED, i, e->id, values_are_settled ? c->digest : 0});
        if (watchers & ~c->watchers & 1u << i)
            expect((notice){NOTICE_ADDED, i, e->id, values_are_settled ? digest_of(e) : 0});
    }
    EACH_TYPE(type, e->life == ALIVE ? (c->had ^ e->has) & SPARSE : 0) {
        ref.sparse_touched[type] = ref.sparse_changed[type] = ++ref.time;
    }
    if (c->was_alive && !((c->had ^ e->has) & ~SPARSE)) return;
    e->moved = ref.rows_touched[bucket_of(c->had)] = ref.rows_touched[bucket_of(e->has)] = ++ref.time;
}
