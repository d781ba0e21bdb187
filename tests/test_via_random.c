/* Random via terms and sparse targets in a random world, against a search from each row. */
#include "support/sparse.h"

#include <stdlib.h>

#define T WEFT_TYPE

enum { MOST_SLOTS = 512, QUERIES = 6, HUBS = 12, ROUNDS = 120 };

typedef struct trial {
    weft_world *w;
    weft_random random;
    weft_entity entities[MOST_SLOTS]; /* the living; the first HUBS are most of the targets */
    uint32_t count;
    weft_query_desc descs[QUERIES];
    weft_query *queries[QUERIES];
    weft_checkpoint *checkpoint;
    weft_bytes save;
    uint64_t matched, missed;

    /* Of the query that is being checked, by slot. */
    const weft_query_desc *desc;
    weft_query *query;
    bool wanted[MOST_SLOTS];
    weft_entity reached[MOST_SLOTS][2];
    uint32_t total;
    int visits[MOST_SLOTS]; /* 1 for each visit that reached the right entities, and 2 for any other */
} trial;

static uint32_t below(trial *t, uint32_t bound) { return weft_random_below(&t->random, bound); }
static weft_entity any_entity(trial *t) { return t->entities[below(t, t->count)]; }
static weft_entity any_target(trial *t) { return below(t, 3) ? t->entities[below(t, HUBS)] : any_entity(t); }

static const weft_type *any_relationship(trial *t) {
    const weft_type *types[] = {T(weft_child_of), T(weft_child_of), T(Owes), T(Owes), T(Likes), T(Follows)};
    return types[below(t, COUNT_OF(types))];
}

static const weft_type *any_component(trial *t) {
    const weft_type *types[] = {T(Enemy), T(Burning), T(Selected), T(Stunned)};
    return types[below(t, COUNT_OF(types))];
}

/* ---- The naive version ---- */

static bool is_on(const trial *t, weft_entity e, const weft_type *type) {
    bool enableable = weft_type_describe(t->w, type)->enableable;
    return enableable ? weft_is_enabled_raw(t->w, e, type) : weft_has_raw(t->w, e, type);
}

static bool passes(const trial *t, weft_entity e, const weft_type *include, const weft_type *exclude) {
    return (!include || is_on(t, e, include)) && !(exclude && is_on(t, e, exclude));
}

static uint32_t take_step(const trial *t, const weft_type *type, weft_entity *front, uint32_t count) {
    weft_entity next[MOST_SLOTS];
    bool listed[MOST_SLOTS] = {0};
    uint32_t found = 0;
    for (uint32_t i = 0; i < count; i++)
        for (const weft_entity *to = weft_next_edge_raw(t->w, front[i], type, WEFT_NONE); to;
             to = weft_next_edge_raw(t->w, front[i], type, *to)) {
            if (!listed[slot_of(*to)]) next[found++] = *to;
            listed[slot_of(*to)] = true;
        }
    memcpy(front, next, found * sizeof *next);
    return found;
}

static weft_entity search(const trial *t, const weft_via *via, weft_entity from) {
    weft_entity front[MOST_SLOTS], best = WEFT_NONE;
    bool seen[MOST_SLOTS] = {0};
    uint32_t count = 1;
    front[0] = from;
    do {
        for (uint32_t step = 0; via->path[step]; step++) count = take_step(t, via->path[step], front, count);
        uint32_t fresh = 0;
        for (uint32_t i = 0; i < count; i++) {
            weft_entity e = front[i];
            if (!seen[slot_of(e)]) front[fresh++] = e;
            seen[slot_of(e)] = true;
            if (passes(t, e, via->include[0], via->exclude[0]) && (!best || e < best)) best = e;
        }
        count = fresh;
    } while (via->repeat && count && !best);
    return best;
}

static bool has_edge(const trial *t, weft_entity e, weft_pair pair) {
    return weft_get_edge_raw(t->w, e, pair.relationship, pair.target) != NULL;
}

static void work_out(trial *t) {
    const weft_query_desc *desc = t->desc;
    memset(t->wanted, 0, sizeof t->wanted);
    t->total = 0;
    for (uint32_t i = 0; i < t->count; i++) {
        weft_entity e = t->entities[i];
        bool matches = weft_has(t->w, e, Position) && passes(t, e, NULL, desc->exclude[0]);
        if (desc->targeting[0].target) matches &= has_edge(t, e, desc->targeting[0]);
        if (desc->not_targeting[0].target) matches &= !has_edge(t, e, desc->not_targeting[0]);
        for (int term = 0; term < 2; term++) {
            weft_entity found = desc->via[term].path[0] ? search(t, &desc->via[term], e) : WEFT_NONE;
            if (desc->via[term].path[0]) matches &= (found != WEFT_NONE) != desc->via[term].negate;
            t->reached[slot_of(e)][term] = found;
        }
        t->wanted[slot_of(e)] = matches;
        t->total += matches;
    }
    t->matched += t->total;
    t->missed += t->count - t->total;
}

/* ---- The ways to read a query ---- */

static void note_visits(weft_span *span, void *ctx) {
    trial *t = ctx;
    WEFT_ROWS(row, span) {
        const weft_entity *wanted = t->reached[slot_of(span->entities[row])];
        bool right = weft_span_via(span, 0, row) == wanted[0] && weft_span_via(span, 1, row) == wanted[1];
        t->visits[slot_of(span->entities[row])] += right ? 1 : 2;
    }
}

static void by_loop(trial *t) {
    WEFT_EACH(span, t->query) note_visits(span, t);
}

static void by_groups(trial *t) {
    int64_t groups[2];
    uint32_t count = weft_query_groups(t->query, groups, 2), total = 0;
    for (uint32_t i = 0; i < count; i++) {
        total += weft_query_count_group(t->query, groups[i]);
        WEFT_EACH_GROUP(span, t->query, groups[i]) note_visits(span, t);
    }
    assert_int_equal(total, t->total);
}

static bool has_dead_target(const trial *t) {
    weft_entity target = t->desc->targeting[0].target | t->desc->not_targeting[0].target;
    return target && !weft_is_alive(t->w, target);
}

static void by_desc(trial *t) {
    weft_cursor cursor;
    if (has_dead_target(t))
        weft_cursor_open(&cursor, t->query);
    else
        weft_cursor_open_desc(&cursor, t->w, t->desc);
    for (weft_span *span = weft_cursor_next(&cursor); span; span = weft_cursor_next(&cursor)) note_visits(span, t);
}

static void by_temp_query(trial *t) {
    weft_query_desc desc = *t->desc;
    desc.temp = true;
    weft_query *temp = has_dead_target(t) ? NULL : checked_query(t->w, &desc);
    WEFT_EACH(span, temp ? temp : t->query) note_visits(span, t);
    weft_query_destroy(temp);
}

static void by_jobs(trial *t) { assert_ok(weft_query_parallel(t->query, note_visits, t)); }

static void loop_in_job(weft_span *span, void *ctx) {
    trial *t = ctx;
    (void)span;
    if (weft_query_count(t->query) == t->total) by_loop(t);
}

/* There is one entity with Health. */
static void by_loop_in_a_job(trial *t) {
    weft_query *driver = QUERY_OF(t->w, Health);
    assert_ok(weft_query_parallel(driver, loop_in_job, t));
    weft_query_destroy(driver);
}

static void by_batch(trial *t) {
    weft_query *marked = QUERY_OF(t->w, Poison);
    assert_ok(weft_batch_add(t->query, Poison));
    WEFT_EACH(span, marked) {
        for (uint32_t i = 0; i < span->count; i++) t->visits[slot_of(span->entities[i])]++;
    }
    assert_ok(weft_batch_remove(marked, Poison));
    weft_query_destroy(marked);
}

static void check_query(trial *t, uint32_t index) {
    void (*const readers[])(trial *) = {by_loop, by_groups,        by_desc, by_temp_query,
                                        by_jobs, by_loop_in_a_job, by_batch};
    t->desc = &t->descs[index];
    t->query = t->queries[index];
    work_out(t);
    memset(t->visits, 0, sizeof t->visits);
    readers[below(t, COUNT_OF(readers))](t);
    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++) assert_int_equal(t->visits[slot], t->wanted[slot]);
    assert_int_equal(weft_query_count(t->query), t->total);
}

/* ---- Changes ---- */

static int64_t enemies_last(const weft_archetype *archetype, void *ctx) {
    (void)ctx;
    return weft_archetype_has(archetype, Enemy);
}

static void replace_query(trial *t, uint32_t index) {
    weft_query_desc *desc = &t->descs[index];
    *desc = (weft_query_desc){.include = {T(Position)}, .masked = below(t, 2)};
    if (!below(t, 3)) desc->group_by = enemies_last;
    if (!below(t, 3)) desc->exclude[0] = any_component(t);
    uint32_t terms = below(t, 6) ? 1 + !below(t, 4) : 0;
    for (weft_via *via = desc->via; via != desc->via + terms; via++) {
        for (uint32_t step = below(t, 2) ? 1 : 1 + below(t, 3); step-- > 0;) via->path[step] = any_relationship(t);
        if (below(t, 4)) via->include[0] = below(t, 8) ? any_component(t) : any_relationship(t);
        if (!below(t, 3)) via->exclude[0] = any_component(t);
        via->repeat = below(t, 2);
        via->negate = !below(t, 4);
    }
    weft_pair *pair = below(t, 2) ? desc->targeting : desc->not_targeting;
    if (!terms || !below(t, 8)) {
        pair->relationship = any_relationship(t);
        pair->target = any_target(t);
    }
    weft_query_destroy(t->queries[index]);
    t->queries[index] = checked_query(t->w, desc);
}

static void add_edge(trial *t, weft_entity e, const weft_type *type) {
    Owes edge = {any_target(t), 0};
    weft_entity above = type == T(weft_child_of) ? edge.target : WEFT_NONE;
    while (above && above != e)
        above = weft_has(t->w, above, weft_child_of) ? FIELD(t->w, above, weft_child_of, target) : WEFT_NONE;
    if (!above) assert_ok(weft_set_raw(t->w, e, type, &edge));
}

/* Lists the living in the order of their slots, and spawns what is missing. Most new ones share an archetype. */
static void take_stock(trial *t, uint32_t wanted) {
    weft_entity by_slot[MOST_SLOTS] = {0};
    WEFT_EACH_MATCH(span, t->w, {.include = {T(Position)}}) {
        for (uint32_t i = 0; i < span->count; i++) by_slot[slot_of(span->entities[i])] = span->entities[i];
    }
    t->count = 0;
    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++)
        if (by_slot[slot]) t->entities[t->count++] = by_slot[slot];
    if (!count_with(t->w, Health)) weft_spawn(t->w, WEFT_DEFAULT(Health));
    while (t->count < wanted) {
        weft_entity e = t->entities[t->count++] = weft_spawn(t->w, WEFT_DEFAULT(Position));
        assert_true(slot_of(e) < MOST_SLOTS);
        if (t->count <= HUBS) continue;
        add_edge(t, e, T(weft_child_of));
        if (below(t, 2)) add_edge(t, e, T(Owes));
    }
}

static void change_an_entity(trial *t) {
    weft_entity e = any_target(t);
    const weft_type *component = any_component(t), *relationship = any_relationship(t);
    const weft_entity *edge = weft_next_edge_raw(t->w, e, relationship, WEFT_NONE);
    bool can_flip = weft_type_describe(t->w, component)->enableable && weft_has_raw(t->w, e, component);
    uint32_t choice = below(t, 10);
    if (choice < 3)
        add_edge(t, below(t, 2) ? e : any_entity(t), relationship);
    else if (choice < 5 && edge)
        assert_ok(weft_remove_edge_raw(t->w, e, relationship, *edge));
    else if (choice < 9 && can_flip)
        assert_ok(weft_set_enabled_raw(t->w, e, component, !is_on(t, e, component)));
    else if (weft_has_raw(t->w, e, component))
        assert_ok(weft_remove_raw(t->w, e, component));
    else
        assert_ok(weft_add_raw(t->w, e, component));
}

static void keep_the_world(trial *t) {
    weft_bytes_free(t->w, &t->save);
    assert_ok(weft_checkpoint_save(t->checkpoint));
    assert_ok(weft_save_memory(t->w, &t->save, NULL));
}

static void change_the_world(trial *t) {
    uint32_t choice = below(t, 40);
    if (choice < 4) assert_ok(weft_despawn(t->w, any_entity(t)));
    if (choice == 4) assert_ok(weft_despawn(t->w, any_target(t)));
    if (choice == 5) keep_the_world(t);
    if (choice == 6 || choice == 7) assert_ok(weft_checkpoint_restore(t->checkpoint));
    if (choice == 8) assert_ok(weft_load_memory(t->w, t->save.data, t->save.size, NULL));
    if (choice == 9) assert_ok(weft_compact(t->w, NULL, NULL));
    if (choice == 10 && !below(t, 3)) assert_ok(weft_clear_entities(t->w));
    if (choice > 30) assert_ok(weft_update(t->w, 0));
}

static void play(fixture *f, uint64_t seed, uint32_t size) {
    trial *t = calloc(1, sizeof *t);
    t->w = fixture_reopen_sparse(f, &(weft_world_desc){.auto_compact = seed % 2});
    weft_random_seed(&t->random, seed);
    t->checkpoint = weft_checkpoint_create(t->w);
    take_stock(t, size);
    for (int i = 0; i < 80; i++) change_an_entity(t);
    keep_the_world(t);
    for (uint32_t i = 0; i < QUERIES; i++) replace_query(t, i);
    for (int round = 0; round < ROUNDS; round++) {
        change_the_world(t);
        take_stock(t, size);
        for (uint32_t changes = below(t, 4); changes; changes--) change_an_entity(t);
        if (!below(t, 8)) replace_query(t, below(t, QUERIES));
        for (uint32_t i = 0; i < QUERIES; i++)
            if (below(t, 2)) check_query(t, i);
    }
    assert_true(t->matched > ROUNDS && t->missed > ROUNDS);
    weft_bytes_free(t->w, &t->save);
    free(t);
}

TEST(small_worlds_agree_with_a_search_from_each_row) {
    for (uint64_t seed = 1; seed <= 12; seed++) play(f, seed, 30);
}

TEST(large_archetypes_agree_with_a_search_from_each_row) {
    for (uint64_t seed = 101; seed <= 103; seed++) play(f, seed, 400);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
