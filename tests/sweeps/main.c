/* Running out of memory while a world is made and its types are registered. */
#include "sweep.h"

TEST(world_that_cannot_be_created_leaks_nothing) {
    for (int keep_failing = 0; keep_failing < 2; keep_failing++) {
        test_heap heap = {.refusals = 1};
        for (uint64_t granted = 0; heap.refusals; granted++) {
            error_log log = {0};
            heap = (test_heap){0};
            heap_fail_after(&heap, granted, keep_failing);
            weft_world *made = weft_world_create(&(weft_world_desc){
                .workers = 3, .allocator = heap_allocator(&heap), .on_error = error_log_handler(&log)});
            heap_recover(&heap);
            assert_true(made ? !log.count && granted : log.count && log.errors[0].code == WEFT_ERROR_MEMORY);
            if (made) assert_ok(weft_update(made, 1));
            weft_world_destroy(made);
            assert_int_equal(heap.blocks, 0);
            assert_int_equal(heap.misuses, 0);
        }
    }
}

static weft_type sign = {.name = "Sign"}, badge = {.name = "Badge"}, treasure = {.name = "Treasure"};

static weft_result register_sign(weft_world *w, const char *text) {
    const weft_field_value defaults[] = {{"text", &text, sizeof text}};
    return weft_register_raw(
        w, &(weft_type_desc){&sign, .fields = {{"text", .type = "string"}, {"size", "float[2]", .formerly = "old"}},
                             .needs = {WEFT_TYPE(Tracked), WEFT_TYPE(Shield)}, .formerly = "Post",
                             .field_defaults = defaults, .field_default_count = 1});
}

static weft_result register_tracked(weft_world *w, stage *s, weft_type *type, weft_kind kind, int32_t value) {
    weft_type_desc desc = tracked_desc(&s->f.ledger);
    type->size = sizeof(Tracked), type->align = alignof(Tracked);
    desc.type = type;
    desc.kind = kind;
    desc.defaults = &(Tracked){value, NULL};
    return weft_register_raw(w, &desc);
}

ACT(register_from_fields, WHOLE, register_sign(w, "keep out"));
ACT(register_with_hooks, WHOLE, register_tracked(w, s, &badge, WEFT_KIND_COMPONENT, 1));
ACT(spawn_from_defaults, WHOLE, GIVES(weft_spawn(w, weft_make_value(&sign, NULL), weft_make_value(&badge, NULL))));
ACT(replace_text_default, WHOLE, register_sign(w, "welcome"));
ACT(replace_hooked_default, WHOLE, register_tracked(w, s, &badge, WEFT_KIND_COMPONENT, 2));
ACT(register_resource, WHOLE, register_tracked(w, s, &treasure, WEFT_KIND_RESOURCE, 3));
ACT(set_resource_to_default, WHOLE, weft_resource_set_raw(w, &treasure, NULL));
ACT(overwrite_resource, WHOLE, weft_resource_set_raw(w, &treasure, &(Tracked){4, NULL}));
ACT(set_plain_resource, WHOLE, weft_resource_set(w, Score, {5}));
ACT(remove_resource, WHOLE, weft_resource_remove_raw(w, &treasure));

TEST(types_and_resources) {
    SWEEP(&register_from_fields, &register_with_hooks, &spawn_from_defaults, &replace_text_default,
          &replace_hooked_default, &spawn_from_defaults, &register_resource, &set_resource_to_default,
          &overwrite_resource, &set_plain_resource, &remove_resource);
}

typedef enum Metal { IRON, GOLD } Metal;
WEFT_STRUCT(Coin, {
    Metal metal;
    const char *motto;
});
/* It has a type of its own, and so many fields that they are indexed by name. */
WEFT_STRUCT(Chest, {
    struct Lid {
        bool open;
    } lid;
    Coin coins[WEFT_MAX_FIELDS / 2];
});

ACT(register_struct, WHOLE,
    weft_register_component(w, Coin, .fields = {WEFT_RENAMED_FIELD(Coin, metal, "int32_t", "kind")},
                            .defaults = &(Coin){GOLD, "in gold we trust"}, .buffer = true));
ACT(register_nested_struct, WHOLE,
    weft_register_component(w, Chest, .fields = {{.name = "coins", .formerly = "money"}}));
ACT(spawn_structs, WHOLE, GIVES(weft_spawn(w, WEFT_DEFAULT(Coin), WEFT_VALUE(Chest, {.coins[3].motto = "spend"}))));

TEST(structs) { SWEEP(&register_struct, &register_nested_struct, &spawn_structs, &register_struct); }

int main(int argc, char **argv) { return run_suite(argc, argv); }
