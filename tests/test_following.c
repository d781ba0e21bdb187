/* Trackers and sorts beside naive versions, in a world that changes at random and keeps going back in time. */
#include "support/buffers.h"
#include "support/sparse.h"

#include <math.h>

enum { MOST_SLOTS = 1024, CROWD = 260, CHECKPOINTS = 3, MOST_FOLLOWERS = 40, TEXT_SIZE = 64, ROUNDS = 250, SEEDS = 6 };

/* An entity and its value in words, which two values share just if they count as the same. */
typedef struct entry {
    weft_entity entity;
    char text[TEXT_SIZE];
} entry;

typedef struct follower {
    weft_query *query;
    const weft_type *type;
    const char *field; /* to sort by, if the type has a number */
    weft_tracker *tracker;
    entry known[MOST_SLOTS]; /* by slot, as of the last poll */
    const weft_change *changes;
    uint32_t change_count;
    uint64_t changes_digest;
} follower;

typedef struct game {
    fixture *f;
    weft_world *w;
    weft_random random;
    weft_entity leaders[2];
    weft_checkpoint *checkpoints[CHECKPOINTS];
    weft_bytes save;
    follower followers[MOST_FOLLOWERS];
    uint32_t follower_count, came, left, changed;
} game;

static uint32_t draw(game *g, uint32_t below) { return weft_random_below(&g->random, below); }

/* ---- The naive tracker ---- */

static bool is_type(const weft_type *type, const weft_type *other) { return strcmp(type->name, other->name) == 0; }

static void put_in_words(const weft_type *type, const void *value, uint32_t count, char *text) {
    int length = sprintf(text, "%u", count);
    for (const char *item = value; item && count--; item += type->size) {
        const Cargo *cargo = (const void *)item;
        const Likes *edge = (const void *)item;
        size_t room = (size_t)(TEXT_SIZE - length);
        if (is_type(type, WEFT_TYPE(Cargo))) {
            length += snprintf(text + length, room, " %s*%u", cargo->name ? cargo->name : "-", cargo->amount);
        } else if (is_type(type, WEFT_TYPE(Label)) || is_type(type, WEFT_TYPE(Remark))) {
            const char *words = ((const Label *)(const void *)item)->text;
            length += snprintf(text + length, room, " %s", words ? words : "-");
        } else if (is_type(type, WEFT_TYPE(Likes)) || is_type(type, WEFT_TYPE(Owes))) {
            length += snprintf(text + length, room, " %llu*%d", (unsigned long long)edge->target, (int)edge->amount);
        } else if (type->size) {
            uint32_t first;
            memcpy(&first, item, sizeof first);
            length += snprintf(text + length, room, " %x", first);
        }
        assert_true(length < TEXT_SIZE);
    }
}

/* Lists the entities that are followed, in loop order. */
static uint32_t list_followed(game *g, const follower *who, entry *entries) {
    static weft_entity all[MOST_SLOTS];
    uint32_t listed = 0;
    for (uint32_t i = 0, matches = collect(who->query, all, MOST_SLOTS); i < matches; i++) {
        if (!weft_has_raw(g->w, all[i], who->type)) continue;
        uint32_t count = 1;
        const void *value = weft_type_describe(g->w, who->type)->buffer
                                ? weft_buffer_raw(g->w, all[i], who->type, &count)
                            : who->type->size ? weft_get_raw(g->w, all[i], who->type)
                                              : "";
        entries[listed].entity = all[i];
        put_in_words(who->type, value, count, entries[listed++].text);
    }
    return listed;
}

static void assert_side(const follower *who, const void *value, uint32_t count, const entry *wanted) {
    char text[TEXT_SIZE];
    assert_int_equal(value != NULL, wanted != NULL);
    if (!wanted) {
        assert_int_equal(count, 0);
        return;
    }
    assert_aligned(value, who->type->align);
    put_in_words(who->type, value, count, text);
    assert_string_equal(text, wanted->text);
}

static uint64_t digest_changes(const follower *who) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < who->change_count; i++) {
        char text[2 * TEXT_SIZE];
        const weft_change *change = &who->changes[i];
        put_in_words(who->type, change->before, change->before_count, text);
        put_in_words(who->type, change->now, change->now_count, text + strlen(text));
        for (const char *c = text; *c; c++) digest = digest * 31 + (uint64_t)*c + change->entity;
    }
    return digest;
}

static void check_poll(game *g, follower *who) {
    static entry now[MOST_SLOTS];
    static weft_entity now_by_slot[MOST_SLOTS];
    assert_int_equal(digest_changes(who), who->changes_digest);
    const weft_change *change = who->changes = weft_tracker_poll(who->tracker, &who->change_count);
    assert_non_null(change);
    const weft_change *end = change + who->change_count;
    who->changes_digest = digest_changes(who);

    uint32_t count = list_followed(g, who, now);
    memset(now_by_slot, 0, sizeof now_by_slot);
    for (uint32_t i = 0; i < count; i++) now_by_slot[slot_of(now[i].entity)] = now[i].entity;
    for (; change != end && !change->now; change++, g->left++) {
        entry *known = &who->known[slot_of(change->entity)];
        assert_int_equal(known->entity, change->entity);
        assert_int_not_equal(now_by_slot[slot_of(change->entity)], change->entity);
        assert_side(who, change->before, change->before_count, known);
        assert_side(who, change->now, change->now_count, NULL);
        known->entity = WEFT_NONE;
    }
    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++)
        if (who->known[slot].entity) assert_int_equal(who->known[slot].entity, now_by_slot[slot]);
    for (uint32_t i = 0; i < count; i++) {
        entry *known = &who->known[slot_of(now[i].entity)];
        if (known->entity && strcmp(known->text, now[i].text) == 0) continue;
        assert_true(change != end);
        assert_int_equal(change->entity, now[i].entity);
        assert_side(who, change->before, change->before_count, known->entity ? known : NULL);
        assert_side(who, change->now, change->now_count, &now[i]);
        ++*(known->entity ? &g->changed : &g->came);
        *known = now[i];
        change++;
    }
    assert_ptr_equal(change, end);
}

/* ---- The naive sort ---- */

typedef struct keyed {
    double key;
    weft_entity entity;
} keyed;

static int compare_keyed(const void *left, const void *right) {
    const keyed *a = left, *b = right;
    if (!isnan(a->key) != !isnan(b->key)) return isnan(a->key) ? 1 : -1;
    if (a->key < b->key || a->key > b->key) return a->key < b->key ? -1 : 1;
    return a->entity < b->entity ? -1 : 1;
}

static double number_in(const void *value, void *ctx) {
    const follower *who = ctx;
    if (is_type(who->type, WEFT_TYPE(Position))) return (double)((const Position *)value)->x;
    return strcmp(who->field, "amount") == 0 ? ((const Likes *)value)->amount : *(const int32_t *)value;
}

static void check_sort(game *g, follower *who, bool by_function, bool descending) {
    static weft_entity all[MOST_SLOTS];
    static keyed wanted[MOST_SLOTS];
    weft_sort_desc desc = {who->type, by_function ? NULL : who->field, by_function ? number_in : NULL, who,
                           .descending = descending};
    weft_ids order = weft_query_sorted(who->query, &desc);
    uint32_t count = collect(who->query, all, MOST_SLOTS);
    for (uint32_t i = 0; i < count; i++) {
        const void *value = weft_get_raw(g->w, all[i], who->type);
        wanted[i] = (keyed){value ? number_in(value, who) * (descending ? -1 : 1) : (double)NAN, all[i]};
    }
    qsort(wanted, count, sizeof *wanted, compare_keyed);
    assert_int_equal(order.count, count);
    for (uint32_t i = 0; i < count; i++) assert_int_equal(order.list[i], wanted[i].entity);
}

/* Each follower skips some rounds, so that changes pile up and undo each other. */
static void check_followers(game *g) {
    for (uint32_t i = 0; i < g->follower_count; i++) {
        follower *who = &g->followers[i];
        if (draw(g, 3) == 0) check_poll(g, who);
        if (who->field && draw(g, 3) == 0) check_sort(g, who, i % 3 == 0, (i % 2 == 0) != (draw(g, 20) == 0));
    }
}

/* ---- Changes ---- */

static float draw_float(game *g) {
    static const float odd[] = {0.0f, -0.0f, NAN, -NAN, INFINITY, -INFINITY};
    return draw(g, 4) ? (float)draw(g, 9) - 4 : odd[draw(g, COUNT_OF(odd))];
}

static void spawn_one(game *g) {
    weft_entity e = weft_spawn(g->w, WEFT_VALUE(Position, {draw_float(g), 0}), WEFT_VALUE(Burning, {1}));
    if (draw(g, 2)) weft_set(g->w, e, Health, {(int32_t)draw(g, 3)});
}

static void change_one(game *g, weft_entity e, weft_entity other) {
    weft_world *w = g->w;
    const weft_type *types[] = {WEFT_TYPE(Health), WEFT_TYPE(Frozen),   WEFT_TYPE(Burning),       WEFT_TYPE(Label),
                                WEFT_TYPE(Poison), WEFT_TYPE(Selected), WEFT_TYPE(Tracked),       WEFT_TYPE(Charm),
                                WEFT_TYPE(Cargo),  WEFT_TYPE(Sprite),   WEFT_TYPE(weft_disabled), WEFT_TYPE(Remark),
                                WEFT_TYPE(Likes),  WEFT_TYPE(Owes),     WEFT_TYPE(weft_child_of), WEFT_TYPE(Enemy)};
    int32_t n = (int32_t)draw(g, 3);
    char text[8];
    sprintf(text, "t%u", draw(g, draw(g, 2) ? 2 : 1000));
    const Cargo load[] = {{WEFT_NONE, text, 1}, {WEFT_NONE, NULL, (uint8_t)n}, {WEFT_NONE, "ore", 3}};
    switch (draw(g, 20)) {
    case 0: weft_set(w, e, Position, {draw_float(g), 0}); break;
    case 1: weft_set(w, e, Health, {n}); break;
    case 2: weft_set(w, e, Label, {text}); break;
    case 3: weft_set(w, e, Remark, {text}); break;
    case 4: weft_set(w, e, Poison, {n}); break;
    case 5: weft_set(w, e, Tracked, {n, NULL}); break;
    case 6: weft_set(w, e, Charm, {n, NULL}); break;
    case 7: weft_set(w, e, Sprite, {n}); break;
    case 8: weft_buffer_set(w, e, Cargo, load, draw(g, 4)); break;
    case 9: weft_set(w, e, Likes, {g->leaders[draw(g, 2)], n}); break;
    case 10: weft_set(w, e, Owes, {draw(g, 2) ? other : g->leaders[0], n}); break;
    case 11:
        if (slot_of(other) < slot_of(e)) weft_set(w, e, weft_child_of, {other});
        break;
    case 12:
        if (weft_has(w, e, Burning)) weft_set_enabled(w, e, Burning, n != 0);
        break;
    case 13: weft_get_mut(w, e, Position)->x = draw_float(g); break;
    case 14:
        weft_add_raw(w, draw(g, 2) ? e : g->leaders[draw(g, 2)], n ? WEFT_TYPE(Enemy) : WEFT_TYPE(Selected));
        break;
    case 15: weft_add_raw(w, e, types[draw(g, COUNT_OF(types) - 4)]); break;
    case 16: weft_remove(w, g->leaders[draw(g, 2)], Enemy); break;
    default: weft_remove_raw(w, e, types[draw(g, COUNT_OF(types))]); break;
    }
}

static void change_some(game *g, weft_query *everyone) {
    static weft_entity all[MOST_SLOTS];
    uint32_t count = collect(everyone, all, MOST_SLOTS);
    for (uint32_t left = draw(g, 2) ? draw(g, 3) : draw(g, 30); left; left--) {
        weft_entity e = count ? all[draw(g, count)] : WEFT_NONE, other = count ? all[draw(g, count)] : WEFT_NONE;
        if (draw(g, 8) == 0 && count < CROWD)
            spawn_one(g);
        else if (weft_is_alive(g->w, e) && draw(g, 12) == 0)
            weft_despawn(g->w, e);
        else if (weft_is_alive(g->w, e) && weft_is_alive(g->w, other))
            change_one(g, e, other);
    }
}

/* Polls and sorts come between taking a column and writing to it. */
static void write_around_checks(game *g, weft_query *everyone) {
    uint32_t spans = 0;
    WEFT_EACH(span, everyone) {
        Position *positions = weft_column_mut(span, Position);
        for (int i = 0; i < 2 && spans < 2; i++) check_followers(g);
        positions[draw(g, span->count)].x = draw_float(g);
        spans++;
    }
}

/* They also come in the middle of a change. */
static void check_now_and_then(UNUSED weft_span *span, void *g) {
    if (draw(g, 16) == 0) check_followers(g);
}

static void fill_around_checks(weft_span *span, void *g) {
    Position *positions = weft_column_mut(span, Position);
    for (int i = 0; i < 2; i++) check_followers(g);
    for (uint32_t row = 0; row < span->count; row++) positions[row].x = draw_float(g);
}

static void change_in_batches(game *g, weft_query *everyone) {
    weft_query *some = g->followers[2 + draw(g, 4)].query;
    if (weft_query_count(everyone) < CROWD)
        checked_batch(g->w, &(weft_batch_desc){.count = 1 + draw(g, 70),
                                               .types = {WEFT_TYPE(Position), WEFT_TYPE(Burning)},
                                               .fill = {.run = fill_around_checks, .ctx = g},
                                               .recycle = true});
    assert_ok(weft_batch_set(some, WEFT_VALUE(Health, {(int32_t)draw(g, 3)})));
    if (draw(g, 4) == 0) assert_ok(weft_batch_set(some, WEFT_VALUE(Poison, {(int32_t)draw(g, 3)})));
}

static void travel(game *g) {
    weft_checkpoint *checkpoint = g->checkpoints[draw(g, CHECKPOINTS)];
    switch (draw(g, 12)) {
    case 0: assert_ok(weft_checkpoint_restore(checkpoint)); break;
    case 1:
        weft_bytes_free(g->w, &g->save);
        assert_ok(weft_save_memory(g->w, &g->save, NULL));
        break;
    case 2: assert_ok(weft_load_memory(g->w, g->save.data, g->save.size, NULL)); break;
    case 3:
        assert_ok(weft_clear_entities(g->w));
        if (draw(g, 2)) assert_ok(weft_compact(g->w, NULL, NULL));
        check_followers(g);
        assert_ok(weft_rollback(checkpoint));
        break;
    case 4:
    case 5: assert_ok(weft_compact(g->w, NULL, NULL)); break;
    case 6:
    case 7:
    case 8: assert_ok(weft_checkpoint_save(checkpoint)); break;
    default: assert_ok(weft_rollback(checkpoint)); break;
    }
}

/* ---- The game ---- */

#define FOLLOW(g, T, field, ...) add_follower(g, WEFT_TYPE(T), field, QUERY((g)->w, __VA_ARGS__))

static void add_follower(game *g, const weft_type *type, const char *field, weft_query *query) {
    assert_true(g->follower_count < MOST_FOLLOWERS);
    follower *who = &g->followers[g->follower_count++];
    who->query = query, who->type = type, who->field = field;
    who->tracker = weft_tracker_create_raw(query, type);
    assert_non_null(who->tracker);
}

static int64_t frozen_last(const weft_archetype *archetype, UNUSED void *ctx) {
    return weft_archetype_has(archetype, Frozen);
}

static void add_followers(game *g) {
    const weft_type *position = WEFT_TYPE(Position), *burning = WEFT_TYPE(Burning), *selected = WEFT_TYPE(Selected);
    FOLLOW(g, Position, "x", .include = {position});
    FOLLOW(g, Position, "x", .include = {burning}, .group_by = frozen_last);
    FOLLOW(g, Position, "x", .exclude = {selected, WEFT_TYPE(Frozen)}, .with_disabled = true);
    FOLLOW(g, Position, "x", .include_any = {selected, WEFT_TYPE(Poison), WEFT_TYPE(Frozen)});
    FOLLOW(g, Position, "x", .targeting = {{WEFT_TYPE(Likes), g->leaders[1]}});
    FOLLOW(g, Position, "x", .targeting = {{WEFT_TYPE(Owes), g->leaders[0]}});
    FOLLOW(g, Position, "x", .not_targeting = {{WEFT_TYPE(Owes), g->leaders[0]}});
    FOLLOW(g, Position, "x", .via = {{{WEFT_TYPE(Likes)}, .include = {WEFT_TYPE(Enemy)}}});
    FOLLOW(g, Position, "x", .via = {{{WEFT_TYPE(Owes)}, .include = {burning}, .negate = true}});
    FOLLOW(g, Health, "points", .via = {{{WEFT_TYPE(weft_child_of)}, .exclude = {WEFT_TYPE(Health)}, .repeat = true}});
    FOLLOW(g, Label, NULL, .via = {{{WEFT_TYPE(Owes), WEFT_TYPE(Likes)}, .include = {selected}, .negate = true}});
    FOLLOW(g, Health, "points", .include = {position});
    FOLLOW(g, Health, "points", .disabled = {burning});
    FOLLOW(g, Burning, "damage", .include = {position});
    FOLLOW(g, Poison, "damage", .include = {WEFT_TYPE(Poison)});
    FOLLOW(g, Poison, "damage", .include = {burning});
    FOLLOW(g, Likes, "amount", .include = {position});
    FOLLOW(g, Owes, "amount", .include = {burning});
    FOLLOW(g, Label, NULL, .include = {burning});
    FOLLOW(g, Remark, NULL, .include = {position});
    FOLLOW(g, Tracked, NULL, .include = {burning});
    FOLLOW(g, Charm, NULL, .include = {position});
    FOLLOW(g, Cargo, NULL, .include = {burning});
    FOLLOW(g, Sprite, NULL, .include = {position});
    FOLLOW(g, Frozen, NULL, .include = {burning});
    FOLLOW(g, Selected, NULL, .include = {position});
}

static void play(fixture *f, uint64_t seed) {
    static game state;
    game *g = memset(&state, 0, sizeof state);
    weft_world *w = g->w = fixture_reopen_sparse(g->f = f, &(weft_world_desc){.auto_compact = seed % 2});
    assert_ok(register_buffers(w));
    weft_random_seed(&g->random, seed);
    for (size_t i = 0; i < COUNT_OF(g->leaders); i++) g->leaders[i] = weft_spawn_empty(w);
    add_followers(g);
    weft_query *everyone = QUERY(w, .include = {WEFT_TYPE(Position)}, .with_disabled = true);
    if (seed % 4 == 0)
        QUERY(w, .include = {WEFT_TYPE(Health)}, .exclude = {WEFT_TYPE(Selected)}, .on_added = check_now_and_then,
              .on_removed = check_now_and_then, .ctx = g);
    for (uint32_t i = 0; i < (seed % 3 ? CROWD : 10); i++) spawn_one(g);
    for (int i = 0; i < CHECKPOINTS; i++) g->checkpoints[i] = saved_now(w);
    assert_ok(weft_save_memory(w, &g->save, NULL));

    for (int round = 0; round < ROUNDS; round++) {
        change_some(g, everyone);
        if (draw(g, 3) == 0) travel(g);
        if (draw(g, 20) == 0) change_in_batches(g, everyone);
        if (draw(g, 20) == 0) write_around_checks(g, everyone);
        for (uint32_t turns = draw(g, 30) ? 1 : 200; turns; turns--) assert_ok(weft_update(w, 0));
        check_followers(g);
    }
    assert_true(g->came > ROUNDS && g->left > ROUNDS && g->changed > ROUNDS / 2);
    weft_bytes_free(w, &g->save);
}

TEST(trackers_and_sorts_agree_with_naive_ones) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) play(f, seed);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
