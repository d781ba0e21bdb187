/* WEFT_STRUCT: the fields that registration takes from a struct's text. */
#include "support/outline.h"
#include "support/support.h"

#define F WEFT_FIELD
#define SLOTS 2
#define MOST(a, b) ((a) > (b) ? (a) : (b))

WEFT_STRUCT(Point, { float x, y; });
WEFT_STRUCT(Slot, {
    weft_entity item;
    int16_t count;
});
WEFT_STRUCT(Bag, {
    char grade;
    Slot slot[SLOTS];
    const char *label;
});

TEST(handle_alone_is_enough_to_register) {
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = WEFT_TYPE(Point)}));
    assert_fields(w, Point, F(Point, x, "float"), F(Point, y, "float"));

    const weft_type *own = weft_type_find(w, "Point");
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = own}));
    weft_world *other = weft_world_create(NULL);
    assert_ok(weft_register_raw(other, &(weft_type_desc){.type = own}));
    assert_fields(other, Point, F(Point, x, "float"), F(Point, y, "float"));
    weft_world_destroy(other);
}

WEFT_STRUCT(Words, {
    _Bool a;
    bool b;
    char c;
    signed char d;
    unsigned char e;
    short g;
    short unsigned int h;
    signed i;
    unsigned j;
    long long k;
    long unsigned long int l;
    volatile double m;
    uint8_t n;
    int friend, operator, class, template, public[2], using;
});

TEST(every_spelling_of_a_scalar_is_understood) {
    assert_ok(weft_register_component(w, Words));
    assert_fields(w, Words, F(Words, a, "bool"), F(Words, b, "bool"), F(Words, c, "char"), F(Words, d, "int8_t"),
                  F(Words, e, "uint8_t"), F(Words, g, "int16_t"), F(Words, h, "uint16_t"), F(Words, i, "int32_t"),
                  F(Words, j, "uint32_t"), F(Words, k, "int64_t"), F(Words, l, "uint64_t"), F(Words, m, "double"),
                  F(Words, n, "uint8_t"), F(Words, friend, "int"), F(Words, operator, "int"), F(Words, class, "int"),
                  F(Words, template, "int"), F(Words, public, "int[2]"), F(Words, using, "int"));
}

WEFT_STRUCT(Remarked, {
    /* A comment; with { a brace. */
    const int32_t limit; // float not_a_member;
    alignas(16) float turn[2][2];
    Point const /* in the middle */ from, to;
});

TEST(comments_and_qualifiers_make_no_fields) {
    assert_ok(weft_register_component(w, Point));
    assert_ok(weft_register_component(w, Remarked));
    assert_fields(w, Remarked, F(Remarked, limit, "int32_t"), F(Remarked, turn, "float[4]"),
                  F(Remarked, from.x, "float"), F(Remarked, from.y, "float"), F(Remarked, to.x, "float"),
                  F(Remarked, to.y, "float"));
}

WEFT_STRUCT(Node, {
    struct Node *next;
    Node *previous;
    const char *a, letter, *b[2], **list;
    char const *c;
    char *const fixed;
    const unsigned char *bytes;
    size_t *restrict sizes;
    union Unseen *unseen;
    const char *(*name_of)(int, const Node *);
    void (*handlers[3])(void);
    float(*rows)[4];
    int (*(*maker)(void))(int);
    _Static_assert(SLOTS > 1, "a ; and a } in a string");
});

TEST(only_pointer_to_const_char_is_a_string) {
    assert_ok(weft_register_component(w, Node));
    assert_fields(w, Node, F(Node, next, "pointer"), F(Node, previous, "pointer"), F(Node, a, "string"),
                  F(Node, letter, "char"), F(Node, b, "string[2]"), F(Node, list, "pointer"), F(Node, c, "string"),
                  F(Node, fixed, "pointer"), F(Node, bytes, "pointer"), F(Node, sizes, "pointer"),
                  F(Node, unseen, "pointer"), F(Node, name_of, "pointer"), F(Node, handlers, "pointer[3]"),
                  F(Node, rows, "pointer"), F(Node, maker, "pointer"));
}

WEFT_STRUCT(Lengths, {
    char a[(4 * 2u)], b[1 << 3], c[0x1F], d[010], e[SLOTS][SLOTS + 1], g[MOST(3, SLOTS)], h[(13 + 3) & ~3];
    char i[20 - 4 - 3], j[100 / 7 % 5], k[(64ULL >> 2 | 1) ^ 4], l[-1 + +3], m[!0 + (1 && 2) + (0 || 0) + (2 <= 2)];
    char n[1 + 2 * 3], o[(1 == 2) + (1 != 2) + (3 >= 4) + (1 < 2)], p[0 ? 1 : 1 ? 2 : 3];
});

TEST(length_may_be_any_expression_of_numbers) {
    assert_ok(weft_register_component(w, Lengths));
    assert_fields(w, Lengths, F(Lengths, a, "char[8]"), F(Lengths, b, "char[8]"), F(Lengths, c, "char[31]"),
                  F(Lengths, d, "char[8]"), F(Lengths, e, "char[6]"), F(Lengths, g, "char[3]"),
                  F(Lengths, h, "char[16]"), F(Lengths, i, "char[13]"), F(Lengths, j, "char[4]"),
                  F(Lengths, k, "char[21]"), F(Lengths, l, "char[2]"), F(Lengths, m, "char[3]"),
                  F(Lengths, n, "char[7]"), F(Lengths, o, "char[2]"), F(Lengths, p, "char[2]"));
}

WEFT_STRUCT(Nest, {
    struct Point at;
    struct Corner {
        char tag;
        Point to[1][2];
    } corner;
    struct {
        bool lit;
        double heat;
    };
    struct Corner again[1];
    _Alignas(32) char last;
});

TEST(nested_members_flatten_to_paths) {
    assert_ok(weft_register_component(w, Point));
    assert_ok(weft_register_component(w, Nest));
    assert_fields(w, Nest, F(Nest, at.x, "float"), F(Nest, at.y, "float"), F(Nest, corner.tag, "char"),
                  F(Nest, corner.to[0][0].x, "float"), F(Nest, corner.to[0][0].y, "float"),
                  F(Nest, corner.to[0][1].x, "float"), F(Nest, corner.to[0][1].y, "float"), F(Nest, lit, "bool"),
                  F(Nest, heat, "double"), F(Nest, again[0].tag, "char"), F(Nest, again[0].to[0][0].x, "float"),
                  F(Nest, again[0].to[0][0].y, "float"), F(Nest, again[0].to[0][1].x, "float"),
                  F(Nest, again[0].to[0][1].y, "float"), F(Nest, last, "char"));
}

WEFT_STRUCT(Debt, {
    weft_entity target;
    int32_t coins;
});
WEFT_STRUCT(Admires, { weft_entity target; });

TEST(relationship_has_its_target_once) {
    assert_ok(weft_register_relationship(w, Debt));
    assert_ok(weft_register_relationship(w, Admires, .sparse = true));
    assert_fields(w, Debt, F(Debt, target, "entity"), F(Debt, coins, "int32_t"));
    assert_fields(w, Admires, F(Admires, target, "entity"));
    weft_entity lender = weft_spawn(w, WEFT_DEFAULT(Frozen));
    weft_spawn(w, WEFT_VALUE(Debt, {lender, 3}), WEFT_VALUE(Admires, {lender}));
    uint64_t hash;
    assert_ok(weft_world_hash(w, &hash));
}

typedef struct {
    int16_t low, high;
} Range;
WEFT_DECLARE_AS(Range, "Point");
WEFT_STRUCT(Ranged, { Range range; });
WEFT_STRUCT(Pointed, { Point point; });

TEST(nested_type_is_found_by_its_spelling_and_not_its_name) {
    assert_ok(weft_register_component(w, Range, .fields = {F(Range, high, "int16_t"), F(Range, low, "int16_t")}));
    assert_ok(weft_register_component(w, Ranged));
    assert_fields(w, Ranged, F(Ranged, range.high, "int16_t"), F(Ranged, range.low, "int16_t"));
    assert_refused(f, weft_register_component(w, Pointed), WEFT_ERROR_ARGUMENT, "weft_register", "this world lacks");
}

WEFT_STRUCT(Mixture, {
    Debt debt;
    Point point;
    Slot slot;
    weft_ttl life;
});

TEST(nested_type_may_be_of_any_kind_and_lends_no_defaults) {
    assert_ok(weft_register_relationship(w, Debt));
    assert_ok(weft_register_resource(w, Point, .defaults = &(Point){1, 2}, .transient = true));
    assert_ok(weft_register_component(w, Slot, .buffer = true));
    assert_ok(weft_register_component(w, Mixture));
    assert_fields(w, Mixture, F(Mixture, debt.target, "entity"), F(Mixture, debt.coins, "int32_t"),
                  F(Mixture, point.x, "float"), F(Mixture, point.y, "float"), F(Mixture, slot.item, "entity"),
                  F(Mixture, slot.count, "int16_t"), F(Mixture, life.remaining, "double"));
    assert_true(weft_get(w, weft_spawn(w, WEFT_DEFAULT(Mixture)), Mixture)->point.x == 0);
}

typedef Bag ListedBag;
WEFT_DECLARE_AS(ListedBag, "Bag");

static weft_bytes save_of_a_bag(weft_world *w, uint64_t *hash) {
    weft_bytes bytes = {0};
    weft_entity item = weft_spawn(w, WEFT_DEFAULT(Frozen));
    weft_spawn(w, WEFT_VALUE(Bag, {'a', {{item, 2}, {WEFT_NONE, -7}}, "loot"}));
    assert_ok(weft_world_hash(w, hash));
    assert_ok(weft_save_memory(w, &bytes, NULL));
    return bytes;
}

TEST(struct_hashes_and_saves_as_its_listed_twin_does) {
    static fixture twin;
    fixture_open(&twin, NULL);
    assert_ok(weft_register_component(w, Slot));
    assert_ok(weft_register_component(w, Bag));
    assert_ok(weft_register_component(twin.w, ListedBag,
                                      .fields = {F(Bag, grade, "char"), F(Bag, slot[0].item, "entity"),
                                                 F(Bag, slot[0].count, "int16_t"), F(Bag, slot[1].item, "entity"),
                                                 F(Bag, slot[1].count, "int16_t"), F(Bag, label, "string")}));
    uint64_t hash, twin_hash;
    weft_bytes save = save_of_a_bag(w, &hash), twin_save = save_of_a_bag(twin.w, &twin_hash);
    assert_int_equal(hash, twin_hash);
    assert_int_equal(save.size, twin_save.size);
    assert_memory_equal(save.data, twin_save.data, save.size);
    weft_bytes_free(w, &save);
    weft_bytes_free(twin.w, &twin_save);

    assert_ok(weft_register_component(twin.w, Slot));
    assert_ok(weft_register_component(twin.w, Bag));
    fixture_close(&twin);
}

TEST(elements_of_a_buffer_keep_their_nested_fields_through_a_save) {
    assert_ok(weft_register_component(w, Slot));
    assert_ok(weft_register_component(w, Bag, .buffer = true));
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Bag)), item = weft_spawn_empty(w);
    char label[] = "loot";
    assert_ok(weft_buffer_push(w, e, Bag, {.grade = 'a'}));
    assert_ok(weft_buffer_push(w, e, Bag, {'b', {{WEFT_NONE, 1}, {item, -7}}, label}));
    label[0] = 'b';
    uint64_t hash = hash_of(w);
    weft_bytes save = {0};
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_ok(weft_clear_entities(w));
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    weft_bytes_free(w, &save);
    assert_int_equal(hash_of(w), hash);

    uint32_t count;
    Bag *bags = weft_buffer_mut(w, e, Bag, &count);
    assert_int_equal(count, 2);
    assert_int_equal(bags[1].slot[1].item, item);
    assert_string_equal(bags[1].label, "loot");
    bags[1].slot[1].count++;
    assert_int_not_equal(hash_of(w), hash);
}

TEST(clone_gives_a_nested_entity_its_copy) {
    assert_ok(weft_register_component(w, Slot));
    assert_ok(weft_register_component(w, Bag));
    weft_entity owner = weft_spawn_empty(w), item = weft_spawn(w, WEFT_VALUE(weft_child_of, {owner}));
    assert_ok(weft_set(w, owner, Bag, {.slot[1].item = item}));
    weft_entity copy = weft_clone(w, owner, true), copied_item = weft_get(w, copy, Bag)->slot[1].item;
    assert_int_equal(weft_get(w, copied_item, weft_child_of)->target, copy);
}

TEST(registering_again_replaces_the_defaults) {
    assert_ok(weft_register_component(w, Point, .defaults = &(Point){1, 2}));
    assert_ok(weft_register_component(w, Point, .defaults = &(Point){3, 4}));
    assert_true(weft_get(w, weft_spawn(w, WEFT_DEFAULT(Point)), Point)->y == 4);

    weft_type changed = {"Point", 8, 4, .declaration = "Point { float x; int y; }"};
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){.type = &changed}), WEFT_ERROR_CONFLICT, "weft_register",
                   "differs in its fields");
}

TEST(text_without_a_size_is_laid_out_as_a_compiler_would) {
    weft_type bag = {.name = "Bag", .declaration = "{ char grade; Slot slot[2]; const char *label; }"};
    assert_ok(weft_register_component(w, Slot));
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &bag}));
    assert_int_equal(weft_type_find(w, "Bag")->size, sizeof(Bag));
    assert_ok(weft_register_component(w, Bag));
}

static bool save_nothing(UNUSED const void *value, UNUSED weft_write_fn *write, UNUSED void *sink, UNUSED void *ctx) {
    return true;
}

static bool load_nothing(UNUSED void *value, UNUSED const void *data, UNUSED size_t size, UNUSED void *ctx) {
    return true;
}

WEFT_STRUCT(Flags, { unsigned low : 16, high : 16; });

TEST(type_that_needs_no_fields_goes_without_where_it_must) {
    const weft_type_desc descs[] = {{WEFT_TYPE(Flags), .opaque = true},
                                    {WEFT_TYPE(Flags), .transient = true},
                                    {WEFT_TYPE(Flags), .save = save_nothing, .load = load_nothing}};
    for (size_t i = 0; i < COUNT_OF(descs); i++) {
        w = fixture_reopen(f, NULL);
        assert_ok(weft_register_raw(w, &descs[i]));
        assert_int_equal(weft_type_describe(w, WEFT_TYPE(Flags))->field_count, 0);
        weft_spawn(w, WEFT_VALUE(Flags, {1, 2}));
        uint64_t hash;
        assert_ok(weft_world_hash(w, &hash));
    }
}

TEST(transient_type_has_fields_where_it_can_and_opaque_one_never) {
    assert_ok(weft_register_component(w, Slot, .transient = true));
    assert_fields(w, Slot, F(Slot, item, "entity"), F(Slot, count, "int16_t"));
    assert_ok(weft_register_component(w, Point, .opaque = true));
    assert_int_equal(weft_type_describe(w, WEFT_TYPE(Point))->field_count, 0);
}

WEFT_STRUCT(Pocket, { Slot slot; });

TEST(type_that_went_without_fields_can_be_registered_again) {
    assert_ok(weft_register_component(w, Pocket, .transient = true));
    assert_ok(weft_register_component(w, Slot));
    assert_ok(weft_register_component(w, Pocket, .transient = true));
    assert_int_equal(weft_type_describe(w, WEFT_TYPE(Pocket))->field_count, 0);
}

WEFT_STRUCT(Caption, {
    enum Side { LEFT, RIGHT } side;
    const char *text;
});

TEST(type_with_a_string_or_an_entity_never_goes_without_fields) {
    assert_ok(weft_register_component(w, Slot));
    const char *texts[] = {"{ enum E e; weft_entity owner; }",
                           "{ struct { const char *text[2]; } in; int bit : 1; }",
                           "{ union { weft_entity owner; float wait; }; }",
                           "{ enum E e; Slot slot; }",
                           "{ items::Slot slot; }",
                           "{ std::array<Slot, 2> slots; }",
                           "{ std::optional<const char *> text; }",
                           "{ _Atomic(weft_entity) owner; }",
                           "{ int (odd); weft_entity owner; }"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        weft_type type = {"Odd", 32, 8, .declaration = texts[i]};
        const weft_type_desc descs[] = {{&type, .transient = true},
                                        {&type, .save = save_nothing, .load = load_nothing}};
        for (size_t k = 0; k < COUNT_OF(descs); k++) {
            assert_refused(f, weft_register_raw(w, &descs[k]), WEFT_ERROR_ARGUMENT, "weft_register", "; ");
            assert_null(strstr(weft_last_error(w)->message, "transient"));
        }
    }
    assert_refused(f, weft_register_component(w, Caption, .transient = true), WEFT_ERROR_ARGUMENT, "weft_register",
                   "add WEFT_FIELD(Caption, side, \"int32_t\")");
    assert_ok(weft_register_component(w, Caption, .transient = true, .fields = {F(Caption, side, "int32_t")}));
    char text[] = "kept";
    weft_entity e = weft_spawn(w, WEFT_VALUE(Caption, {LEFT, text}));
    text[0] = 'w';
    assert_string_equal(weft_get(w, e, Caption)->text, "kept");
}

TEST(target_and_pointers_do_not_make_a_type_need_fields) {
    assert_ok(weft_register_component(w, Slot));
    weft_type type = {"Odd", 32, 8, .declaration = "{ weft_entity target; enum E e; Slot *slot; Box<Slot *> box; }"};
    assert_ok(weft_register_raw(w, &(weft_type_desc){&type, .kind = WEFT_KIND_RELATIONSHIP, .transient = true}));
}

WEFT_STRUCT(Widest, { Point at[WEFT_MAX_STRUCT_FIELDS / 2]; });
WEFT_STRUCT(WidestEdge, {
    weft_entity target;
    Widest data;
});
WEFT_STRUCT(TooWide, {
    Widest data;
    char more;
});
WEFT_STRUCT(FarTooWide, { Point at[1000][1000]; });

TEST(struct_may_have_thousands_of_fields) {
    assert_ok(weft_register_component(w, Point));
    assert_ok(weft_register_component(w, Widest));
    assert_ok(weft_register_relationship(w, WidestEdge));
    assert_int_equal(weft_type_describe(w, WEFT_TYPE(WidestEdge))->field_count, WEFT_MAX_STRUCT_FIELDS + 1);

    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Widest));
    float y = 7;
    assert_ok(weft_field_write(w, WEFT_TYPE(Widest), weft_get_mut(w, e, Widest), "at[2047].y", &y, sizeof y));
    assert_refused(f, weft_field_read(w, WEFT_TYPE(Widest), weft_get(w, e, Widest), "at[2048].y", &y, sizeof y),
                   WEFT_ERROR_MISSING, "weft_field_read", "at[2048].y");
    weft_bytes save = {0};
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_ok(weft_despawn(w, e));
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    assert_true(weft_get(w, e, Widest)->at[2047].y == 7);
    weft_bytes_free(w, &save);
}

TEST(fields_past_the_limit_are_refused_before_they_take_memory) {
    assert_ok(weft_register_component(w, Point));
    size_t before = f->heap.bytes;
    assert_refused(f, weft_register_component(w, FarTooWide), WEFT_ERROR_LIMIT, "weft_register", "past 4096 fields");
    assert_in_range(f->heap.peak_bytes, before, before + (1 << 20));
    assert_ok(weft_register_component(w, Widest));
    assert_refused(f, weft_register_component(w, TooWide), WEFT_ERROR_LIMIT, "weft_register",
                   "member \"more\" of TooWide takes it past 4096 fields");
}

#define TEN(p) p##0, p##1, p##2, p##3, p##4, p##5, p##6, p##7, p##8, p##9
#define FIFTY(p) TEN(p##0), TEN(p##1), TEN(p##2), TEN(p##3), TEN(p##4)
WEFT_STRUCT(Wordy,
            { float FIFTY(a_name_so_long_that_fifty_of_them_pass_the_length_that_iso_c_promises_for_a_string); });

TEST(text_may_be_longer_than_iso_c_promises) {
    assert_true(strlen(WEFT_TYPE(Wordy)->declaration) > 4095);
    assert_ok(weft_register_component(w, Wordy));
    assert_int_equal(weft_type_describe(w, WEFT_TYPE(Wordy))->field_count, 50);
}

WEFT_STRUCT(Crate, {
    struct Lid {
        bool open;
    } lid;
    Slot slot[200];
});

static void register_crate_as_memory_fails(fixture *f, const weft_type_desc *desc) {
    assert_ok(weft_register_component(f->w, Slot, .fields = {{.name = "item", .formerly = "thing"}}));
    weft_result result = WEFT_ERROR_MEMORY;
    uint64_t granted = 0;
    for (; result; granted++) {
        heap_fail_after(&f->heap, granted, granted % 2);
        result = weft_register_raw(f->w, desc);
        heap_recover(&f->heap);
        if (result) assert_refused(f, result, WEFT_ERROR_MEMORY, "weft_register", "out of memory");
        assert_true(!result == (weft_type_find(f->w, "Crate") != NULL));
    }
    assert_true(granted > 400);
    assert_int_equal(weft_type_describe(f->w, WEFT_TYPE(Crate))->field_count, 401);
}

TEST(each_allocation_may_fail) {
    register_crate_as_memory_fails(f, &(weft_type_desc){.type = WEFT_TYPE(Crate)});
    fixture_reopen(f, NULL);
    register_crate_as_memory_fails(f, &(weft_type_desc){WEFT_TYPE(Crate), .transient = true});
}

static jmp_buf escape;

static void jump_out(UNUSED const weft_error *error, UNUSED void *ctx) { longjmp(escape, 1); }

TEST(handler_that_jumps_out_of_a_refusal_leaks_nothing) {
    static test_heap heap;
    weft_world *jumpy =
        weft_world_create(&(weft_world_desc){.allocator = heap_allocator(&heap), .on_error = {.report = jump_out}});
    assert_ok(weft_register_component(jumpy, Point));
    if (!setjmp(escape)) {
        weft_register_component(jumpy, FarTooWide);
        fail();
    }
    assert_ok(weft_world_recover(jumpy));
    assert_ok(weft_register_component(jumpy, Widest));
    weft_world_destroy(jumpy);
    assert_int_equal(heap.bytes, 0);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
