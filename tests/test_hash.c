/* The world hash: what it covers, what it skips and what it refuses. */
#include "support/support.h"

typedef struct Padded {
    uint8_t small;
    double large;
    void *cache;
} Padded;
WEFT_DECLARE(Padded);

static weft_world *open_scene(fixture *f) {
    weft_world *w = fixture_reopen(f, NULL);
    f->a = weft_spawn(w, WEFT_VALUE(Position, {1, 2}), WEFT_DEFAULT(Burning));
    f->b = weft_spawn(w, WEFT_VALUE(Position, {1, 2}), WEFT_DEFAULT(Burning));
    f->c = weft_spawn(w, WEFT_VALUE(Label, {"text"}), WEFT_DEFAULT(Tracked), WEFT_DEFAULT(Stunned),
                      WEFT_VALUE(Likes, {f->a, 1}), WEFT_VALUE(Owes, {f->a, 1}), WEFT_VALUE(Owes, {f->b, 1}),
                      WEFT_VALUE(weft_child_of, {f->a}));
    weft_spawn(w, WEFT_VALUE(weft_child_of, {f->a}));
    BATCH(w, 2, NULL);
    return w;
}

static bool change_scene(fixture *f, int change) {
    weft_world *w = f->w;
    switch (change) {
    case 0: break;
    case 1: weft_set(w, f->a, Position, {1, 3}); break;
    case 2: weft_set(w, f->b, Position, {1, 3}); break;
    case 3: weft_set_enabled(w, f->a, Burning, false); break;
    case 4: weft_set_enabled(w, f->c, Stunned, false); break;
    case 5: weft_add(w, f->c, Frozen); break;
    case 6: weft_add(w, f->c, Enemy); break;
    case 7: weft_add(w, f->a, Frozen), weft_remove(w, f->a, Frozen); break;
    case 8: weft_set(w, f->c, Label, {"other"}); break;
    case 9: weft_set(w, f->c, Label, {""}); break;
    case 10: weft_set(w, f->c, Label, {NULL}); break;
    case 11: weft_set(w, f->c, Tracked, {.value = 1}); break;
    case 12: weft_set(w, f->c, Likes, {f->a, 2}); break;
    case 13: weft_set(w, f->c, Owes, {f->b, 2}); break;
    case 14: weft_remove_edge(w, f->c, Owes, f->b); break;
    case 15: weft_set(w, f->c, weft_child_of, {f->b}); break;
    case 16: weft_set(w, f->c, weft_child_of, {f->b}), weft_set(w, f->c, weft_child_of, {f->a}); break;
    case 17: dead_entity(w); break;
    case 18: dead_entity(w), dead_entity(w); break;
    case 19: weft_despawn(w, 5), weft_despawn(w, 6); break;
    case 20: weft_despawn(w, 6), weft_despawn(w, 5); break;
    case 21: weft_resource_set(w, Score, {0}); break;
    case 22: weft_resource_set(w, Score, {1}); break;
    case 23: weft_random_next(weft_resource_mut(w, weft_random)); break;
    case 24: weft_step(w); break;
    case 25: weft_clear_entities(w); break;
    case 26: weft_clear_entities(w), weft_spawn_empty(w), weft_clear_entities(w); break;

    default: return false;
    }
    return true;
}

TEST(every_change_that_could_alter_the_future_gives_its_own_hash) {
    uint64_t hashes[32];
    for (int change = 0; open_scene(f) && change_scene(f, change); change++) {
        hashes[change] = hash_of(f->w);
        for (int other = 0; other < change; other++)
            if (hashes[other] == hashes[change]) fail_msg("changes %d and %d hash alike", other, change);
        open_scene(f);
        change_scene(f, change);
        assert_int_equal(hash_of(f->w), hashes[change]);
    }
}

TEST(caches_frames_and_unused_types_leave_the_hash_alone) {
    uint64_t hash = hash_of(open_scene(f));
    w = f->w;
    const weft_type *unused;
    register_numbered(w, "Unused", &unused, 1);
    assert_ok(weft_register_component(w, Hit));
    assert_ok(weft_reserve(w, 1000, (const weft_type *[]){WEFT_TYPE(Hit), unused}, 2));
    QUERY_OF(w, Position);
    OBSERVE(w, f->a, Ping, .run = count_events);
    weft_state_create(w, &(weft_state_desc){.name = "unused"});
    SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = count_runs, .ctx = &f->calls, .run_if = weft_if_every(1, 0));
    assert_ok(weft_update(w, 0.001));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_int_equal(hash_of(w), hash);
}

TEST(padding_pointers_and_transient_values_are_skipped_and_text_is_read) {
    uint64_t hashes[2];
    for (int i = 0; i < 2; i++) {
        w = fixture_reopen(f, NULL);
        assert_ok(weft_register_component(w, Padded,
                                          .fields = {WEFT_FIELD(Padded, small, "uint8_t"),
                                                     WEFT_FIELD(Padded, large, "double"),
                                                     WEFT_FIELD(Padded, cache, "pointer")}));
        assert_ok(weft_register_resource(w, Hit, .transient = true));
        if (i) assert_ok(weft_resource_set(w, Hit, {1}));
        Padded padded;
        memset(&padded, i ? 0xFF : 0, sizeof padded);
        padded.small = 1;
        padded.large = 2;
        weft_entity e = weft_spawn(w, WEFT_REF(Padded, &padded), WEFT_VALUE(Label, {"same"}),
                                   WEFT_VALUE(Owned, owned_make(&f->ledger, i)));
        if (i) weft_get_mut(w, e, Label)->text = "same";
        hashes[i] = hash_of(w);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(bits_left_behind_by_old_rows_are_not_hashed) {
    uint64_t hashes[2];
    for (int on = 0; on < 2; on++) {
        w = fixture_reopen(f, NULL);
        weft_entity last = BATCH(w, 3, WEFT_TYPE(Burning)).first + 2;
        assert_ok(weft_set_enabled(w, last, Burning, on));
        assert_ok(weft_despawn(w, last));
        hashes[on] = hash_of(w);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

TEST(order_of_registration_and_the_allocator_do_not_matter) {
    const weft_type *types[] = {WEFT_TYPE(Frozen), WEFT_TYPE(PartOf), WEFT_TYPE(Follows), WEFT_TYPE(Enemy)};
    uint64_t hashes[2];
    for (size_t reversed = 0; reversed < 2; reversed++) {
        weft_world *own = weft_world_create(
            &(weft_world_desc){.allocator = reversed ? heap_allocator(&f->heap) : (weft_allocator){0}});
        for (size_t i = 0; i < 4; i++) {
            const weft_type *type = types[reversed ? 3 - i : i];
            assert_ok(weft_register_raw(
                own, &(weft_type_desc){type, type->size ? WEFT_KIND_RELATIONSHIP : WEFT_KIND_COMPONENT,
                                       .opaque = type == WEFT_TYPE(Follows), .sparse = type->size != 0}));
        }
        weft_entity a = weft_spawn(own, WEFT_DEFAULT(Frozen)), b = weft_spawn(own, WEFT_DEFAULT(Enemy));
        static Follows edge;
        edge.target = a;
        weft_spawn(own, WEFT_REF(Follows, &edge), WEFT_VALUE(PartOf, {a}), WEFT_VALUE(PartOf, {b}));
        hashes[reversed] = hash_of(own);
        weft_world_destroy(own);
    }
    assert_int_equal(hashes[0], hashes[1]);
}

static uint64_t hash_with_timers(fixture *f, const char *first, const char *second, int late_steps) {
    weft_world *w = fixture_reopen(f, NULL);
    SYSTEM(w, first, WEFT_PHASE_FIXED_UPDATE, count_runs, .ctx = &f->calls, .run_if = weft_if_every(1, 0));
    for (int i = 0; i < late_steps; i++) assert_ok(weft_step(w));
    SYSTEM(w, second, WEFT_PHASE_FIXED_UPDATE, count_runs, .ctx = &f->calls, .run_if = weft_if_every(1, 0));
    for (int i = late_steps; i < 5; i++) assert_ok(weft_step(w));
    return hash_of(w);
}

TEST(fixed_timers_are_hashed_by_name) {
    assert_int_equal(hash_with_timers(f, "a", "b", 0), hash_with_timers(f, "b", "a", 0));
    assert_int_not_equal(hash_with_timers(f, "a", "b", 0), hash_with_timers(f, "a", "b", 2));
    assert_int_not_equal(hash_with_timers(f, "a", "b", 2), hash_with_timers(f, "b", "a", 2));
}

TEST(type_in_use_without_a_description_is_refused_by_name) {
    uint64_t hash = 0;
    assert_ok(weft_register_component(w, Hit));
    assert_ok(weft_register_resource(w, Padded));
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Hit));
    assert_refused(f, weft_world_hash(w, &hash), WEFT_ERROR_ARGUMENT, "weft_world_hash", "Hit");
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_world_hash(w, &hash));
    assert_ok(weft_resource_set_raw(w, WEFT_TYPE(Padded), NULL));
    assert_refused(f, weft_world_hash(w, &hash), WEFT_ERROR_ARGUMENT, "weft_world_hash", "Padded");
}

TEST(last_byte_of_a_long_column_counts) {
    assert_ok(weft_register_component(w, Hit, .opaque = true));
    weft_entity last = weft_ids_at(BATCH(w, 5000, WEFT_TYPE(Hit), WEFT_TYPE(Label), WEFT_TYPE(Stunned)), 4999);
    for (int change = 0; change < 3; change++) {
        uint64_t before = hash_of(w);
        assert_ok(change == 0   ? weft_set(w, last, Hit, {1 << 30})
                  : change == 1 ? weft_set(w, last, Label, {"x"})
                                : weft_set_enabled(w, last, Stunned, false));
        assert_int_not_equal(hash_of(w), before);
    }
}

typedef struct Secret {
    weft_entity target;
    int64_t number;
} Secret;
WEFT_DECLARE(Secret);

static bool save_unless_negative(const void *value, weft_write_fn *write, void *sink, UNUSED void *ctx) {
    const Secret *secret = value;
    return secret->number >= 0 && write(sink, &secret->number, secret->number ? sizeof secret->number : 0);
}

TEST(every_edge_is_hashed_by_its_save_hook_or_as_bytes_unless_transient) {
    const weft_type_desc descs[] = {{WEFT_TYPE(Secret), WEFT_KIND_RELATIONSHIP, .sparse = true, .opaque = true},
                                    {WEFT_TYPE(Secret), WEFT_KIND_RELATIONSHIP, .sparse = true, .transient = true},
                                    {WEFT_TYPE(Secret), WEFT_KIND_RELATIONSHIP, .sparse = true,
                                     .save = save_unless_negative, .load = tracked_desc(NULL).load}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        w = fixture_reopen(f, NULL);
        assert_ok(weft_register_raw(w, &descs[i]));
        f->a = weft_spawn_empty(w);
        f->b = weft_spawn(w, WEFT_VALUE(Secret, {f->a, 0}));
        assert_ok(weft_set(w, f->b, Secret, {f->b, 0}));
        for (weft_entity target = f->a; target <= f->b; target++) {
            uint64_t before = hash_of(w);
            assert_ok(weft_set(w, f->b, Secret, {target, 1}));
            assert_int_equal(hash_of(w) == before, descs[i].transient);
        }
    }
    assert_ok(weft_set(w, f->b, Secret, {f->b, -1}));
    assert_refused(f, weft_world_hash(w, &(uint64_t){0}), WEFT_ERROR_ARGUMENT, "weft_world_hash", "Secret");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
