/* String fields: the world keeps its own copy of their text. */
#include "support/support.h"

typedef struct Motto {
    const char *lines[2];
} Motto;
WEFT_DECLARE(Motto);

static void label_from_a_buffer(weft_world *w, fixture *f) {
    char text[] = "first";
    assert_ok(weft_set(w, f->a, Label, {text}));
    text[0] = 'F';
    assert_ok(weft_set(w, f->b, Label, {text}));
    weft_spawn(w, WEFT_VALUE(Label, {text}), WEFT_VALUE(weft_key, {text}));
    weft_spawn_bundle_named(w, "sign", WEFT_VALUE(weft_key, {"bundled"}), WEFT_VALUE(Label, {text}));
    memset(text, '?', sizeof text - 1);
}

PATH_TEST(text_is_copied_when_the_call_is_made) {
    weft_bundle_create(w, &(weft_bundle_desc){"sign", .required = {WEFT_TYPE(weft_key), WEFT_TYPE(Label)}});
    f->a = weft_spawn_empty(w);
    f->b = weft_spawn(w, WEFT_VALUE(Label, {"old"}));
    assert_ok(on_path(f, label_from_a_buffer));
    assert_string_equal(FIELD(w, f->a, Label, text), "first");
    assert_string_equal(FIELD(w, f->b, Label, text), "First");
    assert_ptr_equal(FIELD(w, weft_key_find(w, "First"), Label, text), FIELD(w, f->b, Label, text));
    assert_ptr_equal(FIELD(w, weft_key_find(w, "bundled"), Label, text), FIELD(w, f->b, Label, text));
}

TEST(batch_and_archetype_sets_copy_text) {
    char text[] = "abc";
    weft_entity a = weft_spawn(w, WEFT_DEFAULT(Enemy)), b = weft_spawn(w, WEFT_DEFAULT(Label));
    weft_defer(w);
    assert_ok(weft_batch_set(QUERY_OF(w, Enemy), WEFT_VALUE(Label, {text})));
    assert_ok(weft_archetype_set(weft_archetype_of(w, b), 0, Label, {text}));
    text[0] = '?';
    assert_ok(weft_commit(w));
    assert_string_equal(FIELD(w, a, Label, text), "abc");
    assert_string_equal(FIELD(w, b, Label, text), "abc");
}

TEST(null_empty_and_long_text_are_kept_as_given) {
    static char lengthy[100000];
    memset(lengthy, 'x', sizeof lengthy - 1);
    assert_null(FIELD(w, weft_spawn(w, WEFT_VALUE(Label, {NULL})), Label, text));
    assert_string_equal(FIELD(w, weft_spawn(w, WEFT_VALUE(Label, {""})), Label, text), "");
    assert_string_equal(FIELD(w, weft_spawn(w, WEFT_VALUE(Label, {lengthy})), Label, text), lengthy);
}

TEST(text_in_defaults_bundles_and_resources_survives_compaction) {
    char text[] = "a";
    assert_ok(weft_register_resource(w, Motto, .fields = {WEFT_FIELD(Motto, lines, "string[2]")}));
    assert_ok(
        weft_register_component(w, Label, .fields = {WEFT_FIELD(Label, text, "string")}, .defaults = &(Label){text}));
    text[0] = 'b';
    weft_bundle *bundle =
        weft_bundle_create(w, &(weft_bundle_desc){"sign", .with = {{WEFT_TYPE(Label), .value = &(Label){text}}}});
    text[0] = 'c';
    assert_ok(weft_resource_set(w, Motto, {{NULL, text}}));
    text[0] = '?';
    assert_ok(weft_compact(w, NULL, NULL));
    assert_string_equal(FIELD(w, weft_spawn(w, WEFT_DEFAULT(Label)), Label, text), "a");
    assert_string_equal(FIELD(w, weft_spawn_bundle_raw(w, bundle, NULL, 0), Label, text), "b");
    assert_string_equal(weft_resource(w, Motto)->lines[1], "c");
}

typedef struct Calls {
    weft_entity target;
    const char *nickname;
} Calls;
WEFT_DECLARE(Calls);

TEST(text_in_every_edge_survives_compaction) {
    for (int sparse = 0; sparse < 2; sparse++) {
        w = fixture_reopen(f, NULL);
        assert_ok(
            weft_register_relationship(w, Calls, .fields = {WEFT_FIELD(Calls, nickname, "string")}, .sparse = sparse));
        weft_entity a = weft_spawn_empty(w), b = weft_spawn_empty(w);
        char text[] = "a";
        weft_entity e = weft_spawn(w, WEFT_VALUE(Calls, {a, text}));
        text[0] = 'b';
        assert_ok(weft_set(w, e, Calls, {b, text}));
        text[0] = '?';
        assert_ok(weft_compact(w, NULL, NULL));
        assert_string_equal(weft_get_edge(w, e, Calls, a)->nickname, "a");
        assert_string_equal(weft_get_edge(w, e, Calls, b)->nickname, "b");
    }
}

TEST(compact_reclaims_text_that_nothing_uses) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Label, {"start"}));
    size_t before = f->heap.bytes;
    for (int i = 0; i < 2000; i++) {
        char text[256];
        (void)snprintf(text, sizeof text, "%0200d", i);
        assert_ok(weft_set(w, e, Label, {text}));
    }
    assert_true(f->heap.bytes > before + 400000);
    assert_ok(weft_compact(w, NULL, NULL));
    assert_in_range(f->heap.bytes, 0, before + 100000);
    assert_string_equal(FIELD(w, e, Label, text) + 196, "1999");
}

TEST(compact_keeps_text_that_only_a_checkpoint_uses) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Label, {"then"}), WEFT_VALUE(weft_key, {"old key"}));
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_string_equal(FIELD(w, e, Label, text), "then");
    assert_int_equal(weft_key_find(w, "old key"), e);
}

TEST(text_written_through_a_pointer_stays_the_callers) {
    static const char mine[] = "mine";
    weft_entity e = weft_spawn(w, WEFT_VALUE(Label, {"interned"}));
    weft_get_mut(w, e, Label)->text = mine;
    assert_ok(weft_compact(w, NULL, NULL));
    assert_string_equal(FIELD(w, e, Label, text), "mine");
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_compact(w, NULL, NULL));
}

TEST(pointer_into_the_middle_of_interned_text_can_be_set) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Label, {"prefix-rest"}));
    assert_ok(weft_set(w, e, Label, {FIELD(w, e, Label, text) + 7}));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_string_equal(FIELD(w, e, Label, text), "rest");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
