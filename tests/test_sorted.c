/* Sorting a query's matches by a key. tests/test_following.c compares it with a naive sort in a world that changes. */
#include "support/buffers.h"
#include "support/sparse.h"

#include <float.h>
#include <math.h>

WEFT_STRUCT(Point, { float x, y; });
WEFT_STRUCT(Numbers, {
    bool flag;
    char letter;
    int8_t i8;
    uint8_t u8;
    int16_t i16;
    uint16_t u16;
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    double real;
    weft_entity who;
    Point at, corners[2];
    int16_t row[3];
});

#define BY(T, ...) (&(weft_sort_desc){.by = WEFT_TYPE(T), __VA_ARGS__})
#define assert_order(query, desc, ...) check_order(weft_query_sorted(query, desc), ID_LIST(__VA_ARGS__))

static void check_order(weft_ids order, const weft_entity *wanted, size_t count) {
    assert_int_equal(order.count, count);
    for (uint32_t i = 0; i < count; i++) assert_int_equal(weft_ids_at(order, i), wanted[i]);
}

static weft_entity spawn_at(weft_world *w, float x) { return weft_spawn(w, WEFT_VALUE(Position, {x, -x})); }

static weft_query *query_of_numbers(weft_world *w) {
    assert_ok(weft_register_component(w, Point));
    assert_ok(weft_register_component(w, Numbers));
    return QUERY_OF(w, Numbers);
}

static double counted_x(const void *value, void *calls) {
    ++*(int *)calls;
    return (double)((const Position *)value)->x;
}

TEST(order_runs_across_archetypes_and_moves_no_row) {
    weft_entity c = spawn_at(w, 3), a = spawn_at(w, -1), b = spawn_at(w, 2);
    assert_ok(weft_add(w, b, Frozen));
    uint64_t hash = hash_of(w);
    weft_query *query = QUERY_OF(w, Position);
    assert_ok(weft_frame_end(w));
    assert_order(query, BY(Position, .field = "x"), a, b, c);
    assert_order(query, BY(Position, .field = "y"), c, b, a);
    assert_order(query, BY(Position, .field = "y", .descending = true), a, b, c);
    assert_int_equal(hash_of(w), hash);
    assert_false(weft_is_any_dirty(weft_archetype_of(w, a)));
}

TEST(query_without_matches_gives_an_empty_list) {
    weft_query *query = QUERY_OF(w, Position);
    weft_ids order = weft_query_sorted(query, BY(Position, .field = "x"));
    assert_true(order.count == 0 && order.list);
    weft_entity e = spawn_at(w, 1);
    assert_order(query, BY(Position, .field = "x"), e);
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_int_equal(weft_query_sorted(query, BY(Position, .field = "x")).count, 0);
}

TEST(ties_go_by_id_and_the_keyless_come_last_in_both_directions) {
    weft_entity first = spawn_at(w, 0), nan = spawn_at(w, NAN), lacking = weft_spawn_empty(w);
    weft_entity zero = spawn_at(w, -0.0f), other_nan = spawn_at(w, -NAN), high = spawn_at(w, INFINITY);
    weft_entity low = spawn_at(w, -INFINITY), tiny = spawn_at(w, FLT_MIN / 4);
    assert_ok(weft_despawn(w, first));
    weft_entity reused = spawn_at(w, 0);
    assert_true(slot_of(reused) < slot_of(zero) && reused > zero);
    weft_query *query = QUERY(w, .name = "all");
    assert_order(query, BY(Position, .field = "x"), low, zero, reused, tiny, high, nan, lacking, other_nan);
    assert_order(query, BY(Position, .field = "x", .descending = true), high, tiny, zero, reused, low, nan, lacking,
                 other_nan);
    assert_order(query, BY(Position, .key = counted_x, .ctx = &f->calls), low, zero, reused, tiny, high, nan, lacking,
                 other_nan);
    assert_int_equal(f->calls, 7);
}

TEST(every_numeric_field_sorts_over_its_whole_range) {
    weft_query *query = query_of_numbers(w);
    weft_entity high =
        weft_spawn(w, WEFT_VALUE(Numbers, {true, 0, INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX,
                                           INT64_MAX, UINT64_MAX, DBL_MAX, 9, .at = {0, 2}}));
    weft_entity middle = weft_spawn(
        w, WEFT_VALUE(Numbers, {true, 0, 1, 1, 1, 1, 1, 1, INT64_MAX - 1, UINT64_MAX - 1, -0.5, 8, .at = {0, 1}}));
    weft_entity low = weft_spawn(
        w,
        WEFT_VALUE(Numbers, {.i8 = INT8_MIN, .i16 = INT16_MIN, .i32 = INT32_MIN, .i64 = INT64_MIN, .real = -DBL_MAX}));
    const char *fields[] = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "real", "who", "at.y"};
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        assert_order(query, BY(Numbers, .field = fields[i]), low, middle, high);
        assert_order(query, BY(Numbers, .field = fields[i], .descending = true), high, middle, low);
    }
    assert_order(query, BY(Numbers, .field = "flag"), low, high, middle);
}

TEST(greatest_integer_comes_before_the_keyless) {
    query_of_numbers(w);
    weft_entity lacking = weft_spawn_empty(w), greatest = weft_spawn(w, WEFT_VALUE(Numbers, {.u64 = UINT64_MAX}));
    assert_order(QUERY(w, .name = "all"), BY(Numbers, .field = "u64"), greatest, lacking);
    assert_order(QUERY(w, .name = "all"), BY(Numbers, .field = "u32", .descending = true), greatest, lacking);

    weft_query *query = QUERY(w, .name = "all");
    assert_order(query, BY(Numbers, .field = "u64"), greatest, lacking);
    assert_ok(weft_remove(w, greatest, Numbers));
    assert_order(query, BY(Numbers, .field = "u64"), lacking, greatest);
}

TEST(element_of_an_array_is_a_key) {
    weft_query *query = query_of_numbers(w);
    weft_entity a = weft_spawn(w, WEFT_VALUE(Numbers, {.corners = {{0, 0}, {5, 0}}, .row = {1, 9, 1}}));
    weft_entity b = weft_spawn(w, WEFT_VALUE(Numbers, {.corners = {{1, 0}, {4, 0}}, .row = {2, 8, 2}}));
    assert_order(query, BY(Numbers, .field = "row[0]"), a, b);
    assert_order(query, BY(Numbers, .field = "row[1]"), b, a);
    assert_order(query, BY(Numbers, .field = "row[2]"), a, b);
    assert_order(query, BY(Numbers, .field = "corners[1].x"), b, a);
}

SPARSE_TEST(sparse_components_and_first_edges_give_keys) {
    weft_entity x = weft_spawn_empty(w), y = weft_spawn_empty(w);
    weft_entity a = weft_spawn(w, WEFT_DEFAULT(Frozen), WEFT_VALUE(Poison, {2}), WEFT_VALUE(Owes, {y, 0}),
                               WEFT_VALUE(Owes, {x, 7}));
    weft_entity b = weft_spawn(w, WEFT_DEFAULT(Frozen), WEFT_VALUE(Poison, {1}), WEFT_VALUE(Owes, {y, 5}));
    weft_query *query = QUERY_OF(w, Frozen);
    assert_order(query, BY(Poison, .field = "damage"), b, a);
    assert_ok(weft_remove(w, b, Poison));
    assert_order(query, BY(Poison, .field = "damage"), a, b);
    assert_int_equal(FIELD(w, a, Owes, amount), 7);
    assert_order(query, BY(Owes, .field = "amount"), b, a);
    assert_ok(weft_despawn(w, x));
    assert_order(query, BY(Owes, .field = "amount"), a, b);
}

#define assert_unsortable(query, desc, code, subject) \
    assert_nothing(f, weft_query_sorted(query, desc).list, code, "weft_query_sorted", subject)

TEST(what_gives_no_key_is_refused_by_name_and_the_last_list_stays) {
    weft_query *query = query_of_numbers(w);
    assert_ok(register_buffers(w));
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Numbers));
    weft_ids order = weft_query_sorted(query, BY(Numbers, .field = "i8"));
    assert_unsortable(query, NULL, WEFT_ERROR_ARGUMENT, "desc");
    assert_unsortable(query, &(weft_sort_desc){.field = "x"}, WEFT_ERROR_ARGUMENT, "`by`");
    assert_unsortable(query, BY(Unregistered, .field = "x"), WEFT_ERROR_MISSING, "Unregistered");
    assert_unsortable(query, BY(Score, .field = "points"), WEFT_ERROR_ARGUMENT, "Score");
    assert_unsortable(query, BY(Step, .field = "n"), WEFT_ERROR_ARGUMENT, "Step is a buffer");
    assert_unsortable(query, BY(Frozen, .key = counted_x), WEFT_ERROR_ARGUMENT, "Frozen is a tag");
    assert_unsortable(query, BY(Position, .descending = true), WEFT_ERROR_ARGUMENT, "neither");
    assert_unsortable(query, BY(Position, .field = "x", .key = counted_x), WEFT_ERROR_ARGUMENT, "both");
    assert_unsortable(query, BY(Label, .field = "text"), WEFT_ERROR_ARGUMENT, "Label.text is a string");
    assert_unsortable(query, BY(Numbers, .field = "letter"), WEFT_ERROR_ARGUMENT, "Numbers.letter is a char");
    assert_unsortable(query, BY(Numbers, .field = "row"), WEFT_ERROR_ARGUMENT, "row[0]");
    const char *unknown[] = {
        "", "z", "at", "row[3]", "row[]", "row[1", "row[1]x", "row[-1]", "ro[0]", "[0]", "row[18446744073709551616]"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        assert_unsortable(query, BY(Numbers, .field = unknown[i]), WEFT_ERROR_MISSING, unknown[i]);
    assert_int_equal(weft_query_sorted(NULL, BY(Position, .field = "x")).count, 0);
    check_order(order, &e, 1);
}

TEST(keys_are_read_only_where_a_column_was_marked) {
    weft_entity a = spawn_at(w, 1), b = spawn_at(w, 2), c = spawn_at(w, 3);
    assert_ok(weft_add(w, c, Health));
    weft_query *query = QUERY_OF(w, Position);
    const weft_sort_desc *desc = BY(Position, .key = counted_x, .ctx = &f->calls);
    assert_order(query, desc, a, b, c);
    weft_get_mut(w, c, Health)->points++;
    uint64_t requests = f->heap.requests;
    assert_order(query, desc, a, b, c);
    assert_int_equal(f->calls, 3);
    weft_get_mut(w, c, Position)->x = 0;
    assert_order(query, desc, c, a, b);
    assert_int_equal(f->calls, 4);
    assert_int_equal(f->heap.requests, requests);

    int other_calls = 0;
    assert_order(query, BY(Position, .key = counted_x, .ctx = &other_calls), c, a, b);
    assert_int_equal(other_calls, 3);
}

static double distance_from(const void *value, void *origin) {
    double offset = (double)((const Position *)value)->x - *(const double *)origin;
    return offset * offset;
}

TEST(new_keys_has_every_key_read_again) {
    weft_entity a = spawn_at(w, 0), b = spawn_at(w, 10);
    weft_query *query = QUERY_OF(w, Position);
    double origin = 1;
    const weft_sort_desc *desc = BY(Position, .key = distance_from, .ctx = &origin, .new_keys = true);
    assert_order(query, desc, a, b);
    origin = 9;
    assert_order(query, desc, b, a);
}

static void sort_in_a_loop(weft_world *w, UNUSED double dt, void *ctx) {
    fixture *f = ctx;
    WEFT_EACH(span, f->query) assert_order(f->query, BY(Position, .key = counted_x, .ctx = &f->calls), f->a);
    (void)w;
}

TEST(sort_that_always_runs_in_a_scope_comes_to_rest) {
    f->a = spawn_at(w, 1);
    f->query = QUERY_OF(w, Position);
    SYSTEM(w, .phase = WEFT_PHASE_FIXED_UPDATE, .run = sort_in_a_loop, .ctx = f);
    for (int i = 0; i < 10; i++) assert_ok(weft_step(w));
    assert_int_equal(f->calls, 2);
}

TEST(write_after_a_sort_through_an_earlier_pointer_is_seen) {
    weft_entity a = spawn_at(w, 1), b = spawn_at(w, 2);
    weft_query *query = QUERY_OF(w, Position);
    WEFT_EACH(span, query) {
        Position *positions = weft_column_mut(span, Position);
        for (int i = 0; i < 3; i++) assert_order(query, BY(Position, .field = "x"), a, b);
        positions[0].x = 3;
    }
    assert_order(query, BY(Position, .field = "x"), b, a);
}

TEST(changed_list_is_neither_read_nor_consumed) {
    weft_entity a = spawn_at(w, 2), b = spawn_at(w, 1);
    weft_query *query = QUERY(w, .include = {WEFT_TYPE(Position)}, .changed = {WEFT_TYPE(Position)});
    assert_order(query, BY(Position, .field = "x"), b, a);
    assert_matches(query, a, b);
    assert_no_matches(query);
    assert_order(query, BY(Position, .field = "y"), a, b);
}

TEST(list_outlives_changes_to_the_world) {
    weft_entity a = spawn_at(w, 2), b = spawn_at(w, 1);
    weft_ids order =
        weft_query_sorted(QUERY(w, .include = {WEFT_TYPE(Position)}, .temp = true), BY(Position, .field = "x"));
    assert_ok(weft_clear_entities(w));
    BATCH(w, 100, WEFT_TYPE(Position));
    assert_ok(weft_compact(w, NULL, NULL));
    check_order(order, ID_LIST(b, a));
}

static float shaped_key(int shape, uint32_t i, uint32_t count, weft_random *random) {
    switch (shape) {
    case 0: return (float)i;
    case 1: return (float)(count - i);
    case 2: return (float)(i < count / 2 ? i : count - i);
    case 3: return (float)(i ^ 1);
    case 4: return (float)((i + count / 3) % count);
    case 5: return 7;
    case 6: return (float)(weft_random_below(random, 100) ? i : weft_random_below(random, count));
    default: return (float)weft_random_below(random, count) - 1000;
    }
}

TEST(large_list_is_sorted_from_any_earlier_order) {
    enum { COUNT = 3001, SHAPES = 8 };
    weft_entity first = BATCH(w, COUNT, WEFT_TYPE(Position)).first;
    weft_query *query = QUERY_OF(w, Position);
    weft_random random;
    weft_random_seed(&random, 1);
    for (int turn = 0; turn < 2 * SHAPES * SHAPES; turn++) {
        int shape = turn % 2 ? turn / 2 % SHAPES : turn / 2 / SHAPES;
        for (uint32_t i = 0; i < COUNT; i++)
            weft_get_mut(w, first + i, Position)->x = shaped_key(shape, i, COUNT, &random);
        weft_ids order = weft_query_sorted(query, BY(Position, .field = "x"));
        assert_int_equal(order.count, COUNT);
        for (uint32_t i = 1; i < COUNT; i++) {
            float before = FIELD(w, order.list[i - 1], Position, x), after = FIELD(w, order.list[i], Position, x);
            assert_true(before < after || (before <= after && order.list[i - 1] < order.list[i]));
        }
    }
}

static double meddling_key(const void *value, void *ctx) {
    fixture *f = ctx;
    assert_refused(f, weft_despawn(f->w, f->a), WEFT_ERROR_STATE, "weft_despawn", "hook");
    assert_unsortable(f->query, BY(Position, .field = "x"), WEFT_ERROR_STATE, "hook");
    weft_query_destroy(f->query);
    assert_error(f, WEFT_ERROR_STATE, "weft_query_destroy", "hook");
    assert_ptr_equal(weft_get(f->w, f->a, Position), value);
    return 0;
}

TEST(key_may_only_read_the_world) {
    f->a = spawn_at(w, 1);
    f->query = QUERY_OF(w, Position);
    assert_order(f->query, BY(Position, .key = meddling_key, .ctx = f), f->a);
    assert_ok(weft_despawn(w, f->a));
}

static void sort_from_a_job(UNUSED weft_world *w, fixture *f) {
    f->calls = (int)weft_query_sorted(f->query, BY(Position, .field = "x")).count;
}

TEST(job_cannot_sort) {
    spawn_at(w, 1);
    f->query = QUERY_OF(w, Position);
    in_job(f, sort_from_a_job);
    assert_error(f, WEFT_ERROR_STATE, "weft_query_sorted", "job");
    assert_int_equal(f->calls, 0);
}

static jmp_buf escape;

static double jumping_key(const void *value, void *calls_left) {
    if (--*(int *)calls_left == 0) longjmp(escape, 1);
    return (double)((const Position *)value)->x;
}

TEST(sort_that_a_key_jumped_out_of_loses_no_change) {
    f->a = spawn_at(w, 1), f->b = spawn_at(w, 2), f->c = spawn_at(w, 3);
    f->query = QUERY_OF(w, Position);
    const weft_sort_desc desc = {WEFT_TYPE(Position), .key = jumping_key, .ctx = &f->calls};
    assert_order(f->query, &desc, f->a, f->b, f->c);
    weft_get_mut(w, f->a, Position)->x = 9;
    f->calls = 2;
    if (!setjmp(escape)) {
        weft_query_sorted(f->query, &desc);
        fail();
    }
    assert_ok(weft_world_recover(w));
    assert_order(f->query, &desc, f->b, f->c, f->a);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
