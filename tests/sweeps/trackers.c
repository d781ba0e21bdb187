/* Running out of memory while polling and sorting. What a call reports is summed up in `heard`, so a scene that has
 * lost or repeated a change ends otherwise. */
#include "scenes.h"
#include "support/buffers.h"
#include "support/sparse.h"

enum { NEWCOMERS = 70 };

/* Has a copy hook, and a string to intern after that. */
typedef struct Badge {
    Tracked tracked;
    const char *text;
} Badge;
WEFT_DECLARE(Badge);

static const weft_type *tracked_type;
static weft_tracker *tracker;

static bool copy_badge(void *to, const void *from, void *ledger) {
    ((Badge *)to)->text = ((const Badge *)from)->text;
    return tracked_desc(ledger).copy(to, from, ledger);
}

static weft_result register_types(weft_world *w, stage *s) {
    assert_ok(register_buffers(w));
    assert_ok(register_sparse_types(w, &s->f.ledger));
    weft_type_desc badge = tracked_desc(&s->f.ledger);
    badge.type = WEFT_TYPE(Badge);
    badge.copy = copy_badge;
    badge.fields[0] = (weft_field)WEFT_FIELD(Badge, tracked.value, "int32_t");
    badge.fields[1] = (weft_field)WEFT_FIELD(Badge, tracked.token, "pointer");
    badge.fields[2] = (weft_field)WEFT_FIELD(Badge, text, "string");
    s->query = QUERY(w, .exclude = {WEFT_TYPE(Selected)}, .via = {{{WEFT_TYPE(weft_child_of)}, .negate = true}});
    return weft_register_raw(w, &badge);
}

/* Strings that are written through pointers are new to the world when a poll meets them. */
static weft_result spawn_newcomers(weft_world *w, stage *s) {
    for (int32_t i = 0; i < NEWCOMERS; i++) {
        s->e[LONER + 1] = weft_spawn(w, WEFT_VALUE(Position, {(float)(i % 7), 0}), WEFT_VALUE(Poison, {i}));
        if (i % 10) continue;
        weft_entity e = s->e[LONER + 2] = weft_spawn(w, WEFT_VALUE(Tracked, {i, NULL}), WEFT_DEFAULT(Badge),
                                                     WEFT_DEFAULT(Label), WEFT_VALUE(Cargo, {.amount = 1}));
        weft_get_mut(w, e, Badge)->text = "a badge";
        weft_get_mut(w, e, Label)->text = "a label";
        weft_buffer_mut(w, e, Cargo, NULL)->name = "a load";
    }
    return WEFT_OK;
}

static weft_result stir(weft_world *w, stage *s) {
    assert_ok(weft_add(w, s->e[LONER + 1], Selected));
    assert_ok(weft_add(w, s->e[LONER + 2], Enemy));
    assert_ok(weft_set(w, s->e[LONER + 2], Tracked, {-1, NULL}));
    assert_ok(weft_buffer_resize(w, s->e[LONER + 2], Cargo, 50));
    assert_ok(weft_despawn(w, s->e[ROOT]));
    return spawn_newcomers(w, s);
}

static void hear(stage *s, uint64_t number) { s->heard = (int)(((uint64_t)s->heard * 31 + number) % INT32_MAX); }

static weft_result poll_and_hear(weft_world *w, stage *s) {
    uint32_t count = 9;
    const weft_change *changes = weft_tracker_poll(tracker, &count);
    assert_int_equal(count != 0, changes != NULL);
    for (uint32_t i = 0; changes && i < count; i++) {
        hear(s, changes[i].entity);
        hear(s, changes[i].before_count);
        hear(s, changes[i].now_count);
    }
    return GIVES(changes);
}

static weft_result sort_by(weft_world *w, stage *s, const weft_type *type, const char *field) {
    weft_ids order = weft_query_sorted(s->query, &(weft_sort_desc){.by = type, .field = field});
    for (uint32_t i = 0; i < order.count; i++) hear(s, order.list[i]);
    return GIVES(order.count);
}

ACT(types, IN_PART, register_types(w, s));
ACT(newcomers, IN_PART, spawn_newcomers(w, s));
ACT(keep, IN_PART, GIVES(s->checkpoint = saved_now(w)));
ACT(stirring, IN_PART, stir(w, s));
ACT(go_back, OR_FAILED, weft_rollback(s->checkpoint));
ACT(compact_world, WHOLE, weft_compact(w, NULL, NULL));
ACT(track, WHOLE, GIVES(tracker = weft_tracker_create_raw(s->query, tracked_type)));
ACT(polling, WHOLE, poll_and_hear(w, s));
ACT(sort_by_column, WHOLE, sort_by(w, s, WEFT_TYPE(Position), "x"));
ACT(sort_by_set, WHOLE, sort_by(w, s, WEFT_TYPE(Poison), "damage"));

#define SETTLED &population, &types, &newcomers, &keep

TEST(polls) {
    const weft_type *all[] = {WEFT_TYPE(Position), WEFT_TYPE(Poison),  WEFT_TYPE(Label),
                              WEFT_TYPE(Cargo),    WEFT_TYPE(Tracked), WEFT_TYPE(Badge)};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        tracked_type = all[i];
        SWEEP_AFTER(4, SETTLED, &track, &polling);
        SWEEP_AFTER(8, SETTLED, &track, &polling, &stirring, &compact_world, &polling);
        SWEEP_AFTER(9, SETTLED, &track, &stirring, &polling, &go_back, &compact_world, &polling);
    }
}

TEST(sorts) {
    SWEEP_AFTER(4, SETTLED, &sort_by_column, &compact_world, &sort_by_set);
    SWEEP_AFTER(7, SETTLED, &sort_by_column, &stirring, &compact_world, &sort_by_column);
}
