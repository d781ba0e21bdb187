/* Keys, which are unique, and names, which are not. */
#include "support/support.h"

static void rename_and_hand_on(weft_world *w, fixture *f) {
    assert_ok(weft_set(w, f->a, weft_key, {"old"}));
    assert_ok(weft_set(w, f->a, weft_key, {"new"}));
    assert_ok(weft_set(w, f->b, weft_key, {"old"}));
    assert_ok(weft_add(w, f->b, Frozen));
}

PATH_TEST(key_follows_its_entity_and_is_freed_by_a_rename) {
    f->a = weft_spawn(w, WEFT_VALUE(weft_key, {"old"}));
    f->b = weft_spawn_empty(w);
    assert_ok(on_path(f, rename_and_hand_on));
    assert_int_equal(weft_key_find(w, "new"), f->a);
    assert_int_equal(weft_key_find(w, "old"), f->b);
    assert_int_equal(weft_key_find(w, "other"), WEFT_NONE);
}

static void take_twice(weft_world *w, fixture *f) {
    weft_set(w, f->a, weft_key, {"one"});
    weft_set(w, f->b, weft_key, {"one"});
    weft_spawn(w, WEFT_VALUE(weft_key, {"one"}));
}

PATH_TEST(duplicate_key_is_refused_and_the_old_one_kept) {
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn(w, WEFT_VALUE(weft_key, {"two"}));
    on_path(f, take_twice);
    assert_error(f, WEFT_ERROR_CONFLICT, "weft_set", "one");
    assert_error(f, WEFT_ERROR_CONFLICT, "weft_spawn", "one");
    assert_int_equal(weft_key_find(w, "one"), f->a);
    assert_int_equal(weft_key_find(w, "two"), f->b);
}

TEST(every_way_of_losing_a_key_frees_it) {
    weft_query *keyed = QUERY_OF(w, weft_key);
    for (int way = 0; way < 8; way++) {
        weft_entity parent = weft_spawn_empty(w);
        weft_entity e = weft_spawn(w, WEFT_VALUE(weft_key, {"k"}));
        assert_int_equal(weft_key_find(w, "k"), e);
        switch (way) {
        case 0: weft_despawn(w, e); break;
        case 1: weft_remove(w, e, weft_key); break;
        case 2: weft_set(w, e, weft_key, {NULL}); break;
        case 3: weft_set_raw(w, e, WEFT_TYPE(weft_key), NULL); break;
        case 4: weft_batch_remove(keyed, weft_key); break;
        case 5: weft_batch_despawn(keyed); break;
        case 6: weft_clear_entities(w); break;
        default: weft_set(w, e, weft_child_of, {parent}); weft_despawn(w, parent);
        }
        assert_int_equal(weft_key_find(w, "k"), WEFT_NONE);
        assert_ok(weft_world_check(w));
    }
}

TEST(key_is_found_only_while_its_entity_is_placed) {
    weft_entity old = weft_spawn(w, WEFT_VALUE(weft_key, {"boss"}));
    weft_defer(w);
    assert_ok(weft_despawn(w, old));
    weft_entity heir = weft_spawn(w, WEFT_VALUE(weft_key, {"boss"}));
    assert_int_equal(weft_key_find(w, "boss"), old);
    assert_ok(weft_commit(w));
    assert_int_equal(weft_key_find(w, "boss"), heir);
}

TEST(null_text_is_no_key_and_names_may_repeat) {
    BATCH(w, 2, WEFT_TYPE(weft_key));
    for (int i = 0; i < 2; i++) assert_ok(weft_add(w, weft_spawn(w, WEFT_VALUE(weft_name, {"orc"})), weft_key));
    weft_entity blank = weft_spawn(w, WEFT_VALUE(weft_key, {"unused"}), WEFT_VALUE(weft_key, {""}));
    assert_int_equal(count_with(w, weft_key), 5);
    assert_int_equal(weft_key_find(w, ""), blank);
    assert_int_equal(weft_key_find(w, "orc") | weft_key_find(w, "unused"), WEFT_NONE);
}

TEST(key_cannot_be_written_through_a_pointer) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(weft_key, {"k"}));
    assert_nothing(f, weft_get_mut(w, e, weft_key), WEFT_ERROR_ARGUMENT, "weft_get_mut", "weft_key");
    WEFT_EACH(span, QUERY_OF(w, weft_key))
        assert_nothing(f, weft_column_mut(span, weft_key), WEFT_ERROR_ARGUMENT, "weft_column_mut", "weft_key");
}

TEST(thousands_of_keys_survive_removal_compaction_and_restore) {
    enum { COUNT = 3000 };
    char text[16];
    weft_ids ids = BATCH(w, COUNT, NULL);
    for (uint32_t i = 0; i < COUNT; i++) {
        (void)snprintf(text, sizeof text, "key %u", i);
        assert_ok(weft_set(w, ids.first + i, weft_key, {text}));
    }
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    for (uint32_t i = 0; i < COUNT; i += 2) assert_ok(weft_despawn(w, ids.first + i));
    weft_spawn(w, WEFT_VALUE(weft_key, {"later"}));
    assert_ok(weft_compact(w, NULL, NULL));
    for (int restored = 0; restored < 2; restored++) {
        for (uint32_t i = 0; i < COUNT; i++) {
            (void)snprintf(text, sizeof text, "key %u", i);
            assert_int_equal(weft_key_find(w, text), restored || i % 2 ? ids.first + i : WEFT_NONE);
        }
        assert_ok(weft_checkpoint_restore(checkpoint));
    }
    assert_int_equal(weft_key_find(w, "later"), WEFT_NONE);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
