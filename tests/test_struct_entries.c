/* WEFT_STRUCT: what it refuses, and the entries of `.fields` that are the way out. */
#include "support/outline.h"
#include "support/support.h"

#define F WEFT_FIELD
#define assert_advice(result, text) assert_refused(f, result, WEFT_ERROR_ARGUMENT, "weft_register", text)
#define assert_limit(result, text) assert_refused(f, result, WEFT_ERROR_LIMIT, "weft_register", text)

typedef enum Mood { CALM, ANGRY, MOODS } Mood;
typedef float real;
typedef float matrix[2][2];
typedef struct {
    float x, y;
} Foreign;

WEFT_STRUCT(Point, { float x, y; });

static weft_result register_text(weft_world *w, const char *text) {
    return weft_register_raw(w, &(weft_type_desc){.type = &(weft_type){.name = "Odd", .declaration = text}});
}

WEFT_STRUCT(Temper, {
    enum Mood mood;
    Mood past[2][3];
});

TEST(enum_takes_its_type_from_an_entry) {
    assert_advice(weft_register_component(w, Temper), "add WEFT_FIELD(Temper, mood, \"int32_t\") to .fields");
    assert_advice(weft_register_component(w, Temper, .fields = {F(Temper, mood, "int32_t")}),
                  "member \"past\" of Temper has the type Mood, which this world lacks");
    assert_advice(weft_register_component(w, Temper, .fields = {{.name = "mood", .type = "int32_t"}}),
                  "make it with WEFT_FIELD");
    assert_advice(weft_register_component(w, Temper, .fields = {F(Temper, mood, "float")}), "use int32_t or uint32_t");
    assert_advice(weft_register_component(w, Temper, .fields = {F(Temper, mood, "uint8_t")}), "use int32_t");
    assert_advice(weft_register_component(w, Temper, .fields = {F(Temper, mood, "int32_t[2]")}), "is 4 bytes");
    assert_ok(weft_register_component(w, Temper, .fields = {F(Temper, past, "int"), F(Temper, mood, "uint32_t")}));
    assert_fields(w, Temper, F(Temper, mood, "uint32_t"), F(Temper, past, "int32_t[6]"));
}

WEFT_STRUCT(Reals, {
    real one;
    matrix turn;
});
WEFT_STRUCT(Placed, { Foreign at; });

TEST(no_entry_can_call_a_float_an_integer) {
    assert_advice(weft_register_component(w, Point, .fields = {F(Point, x, "int32_t")}),
                  "member \"x\" of Point is of the type float, not \"int32_t\"");
    assert_advice(weft_register_component(w, Point, .fields = {{.name = "x", .type = "int"}}), "of the type float");
    assert_advice(weft_register_component(w, Reals, .fields = {F(Reals, one, "int32_t")}), "use float");
    assert_advice(weft_register_component(w, Reals, .fields = {F(Reals, one, "float"), F(Reals, turn, "int32_t[4]")}),
                  "use float");
    assert_advice(weft_register_component(w, Placed, .fields = {F(Placed, at, "int32_t[2]")}), "each of its members");
    assert_advice(weft_register_component(w, Placed, .fields = {F(Placed, at.x, "int"), F(Placed, at.y, "float")}),
                  "use float");
    assert_ok(weft_register_component(w, Reals, .fields = {F(Reals, one, "float"), F(Reals, turn, "float[4]")}));
    assert_fields(w, Reals, F(Reals, one, "float"), F(Reals, turn, "float[4]"));
}

typedef bool flag;
typedef const char *label;
typedef void (*callback)(void);
WEFT_STRUCT(Aliases, {
    flag on;
    label name;
    callback call;
});

TEST(typedef_of_a_bool_or_a_pointer_is_checked_too) {
    assert_advice(weft_register_component(w, Aliases, .fields = {F(Aliases, on, "uint8_t")}), "use bool");
    assert_advice(weft_register_component(w, Aliases, .fields = {F(Aliases, on, "bool"), F(Aliases, name, "entity")}),
                  "use string or pointer");
    weft_type_desc desc = {WEFT_TYPE(Aliases),
                           .fields = {F(Aliases, on, "bool"), F(Aliases, name, "string"), F(Aliases, call, "string")}};
    assert_advice(weft_register_raw(w, &desc), "\"call\" of Aliases is not of the type \"string\"");
    desc.fields[2].type = "pointer";
    assert_ok(weft_register_raw(w, &desc));
    assert_fields(w, Aliases, F(Aliases, on, "bool"), F(Aliases, name, "string"), F(Aliases, call, "pointer"));
}

WEFT_STRUCT(Loose, {
    uint64_t owner;
    char *text;
    const char *borrowed;
    void *data;
    char bytes[8];
});

TEST(entry_may_say_what_the_same_bytes_mean) {
    assert_advice(weft_register_component(w, Loose, .fields = {F(Loose, data, "string")}), "of the type pointer");
    assert_advice(weft_register_component(w, Loose, .fields = {F(Loose, bytes, "char[4]")}), "8 elements, not 4");
    assert_ok(weft_register_component(w, Loose,
                                      .fields = {F(Loose, owner, "entity"), F(Loose, text, "string"),
                                                 F(Loose, borrowed, "pointer"), F(Loose, bytes, "uint8_t")}));
    assert_fields(w, Loose, F(Loose, owner, "entity"), F(Loose, text, "string"), F(Loose, borrowed, "pointer"),
                  F(Loose, data, "pointer"), F(Loose, bytes, "uint8_t[8]"));
}

WEFT_STRUCT(Edge, {
    weft_entity target;
    float length;
});
WEFT_STRUCT(Backwards, { weft_entity source, target; });

TEST(entry_must_name_one_member_once) {
    assert_advice(weft_register_component(w, Point, .fields = {{.name = "z", .formerly = "x"}}), "no member \"z\"");
    assert_advice(weft_register_component(w, Point, .fields = {{.name = "x y"}}), "name a member");
    assert_advice(weft_register_component(w, Point, .fields = {{.type = "float"}}), "name a member");
    assert_advice(weft_register_component(w, Point, .fields = {F(Point, x, "float"), F(Point, x, "float")}), "twice");
    assert_advice(weft_register_component(w, Point, .fields = {{"x", "float", .offset = 4, .size = 4}}),
                  "takes bytes 4 to 8, but 0 to 4");
    assert_limit(weft_register_component(w, Point, .fields = {{"x", "float", .offset = UINT32_MAX, .size = 4}}),
                 "ends past");
    assert_advice(weft_register_relationship(w, Edge, .fields = {F(Edge, target, "entity")}), "is implied");
}

TEST(target_must_come_first_whatever_the_options) {
    assert_advice(weft_register_relationship(w, Backwards), "make weft_entity target its first member");
    assert_advice(weft_register_relationship(w, Backwards, .transient = true), "its first member");
}

WEFT_STRUCT(Counted, {
    int16_t levels[MOODS];
    Point marks[2][MOODS];
    struct {
        Mood mood;
    } days[MOODS];
});
WEFT_STRUCT(Square, { Point at[MOODS][MOODS]; });

TEST(length_that_is_an_enumerator_comes_from_an_entry) {
    assert_ok(weft_register_component(w, Point));
    assert_advice(weft_register_component(w, Counted), "add WEFT_FIELD(Counted, levels, \"int16_t\")");
    weft_type_desc desc = {WEFT_TYPE(Counted), .fields = {F(Counted, levels, "uint8_t")}};
    assert_advice(weft_register_raw(w, &desc), "add WEFT_FIELD(Counted, marks, \"struct\")");
    desc.fields[1] = (weft_field)F(Counted, marks, "Point[4]");
    desc.fields[2] = (weft_field)F(Counted, days, "struct");
    desc.fields[3] = (weft_field)F(Counted, days[0].mood, "int32_t");
    assert_advice(weft_register_raw(w, &desc), "is of the type int16_t, not \"uint8_t\"");
    desc.fields[0].type = "int16_t";
    assert_ok(weft_register_raw(w, &desc));
    assert_fields(
        w, Counted, F(Counted, levels, "int16_t[2]"), F(Counted, marks[0][0].x, "float"),
        F(Counted, marks[0][0].y, "float"), F(Counted, marks[0][1].x, "float"), F(Counted, marks[0][1].y, "float"),
        F(Counted, marks[1][0].x, "float"), F(Counted, marks[1][0].y, "float"), F(Counted, marks[1][1].x, "float"),
        F(Counted, marks[1][1].y, "float"), F(Counted, days[0].mood, "int32_t"), F(Counted, days[1].mood, "int32_t"));
    assert_advice(weft_register_component(w, Square, .fields = {F(Square, at, "struct")}), "its size does not tell");
}

TEST(length_whose_value_depends_on_types_is_not_guessed) {
    const char *texts[] = {"{ char a[sizeof(int)]; }", "{ char a[-2 / -1]; }", "{ char a[1 / 0]; }",
                           "{ char a[1 << 40]; }",     "{ char a[0]; }",       "{ char a[1.5]; }",
                           "{ char a[09]; }",          "{ char a[1 ? 2]; }",   "{ char a[65536 * 65536]; }",
                           "{ char a[4294967297]; }"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) assert_advice(register_text(w, texts[i]), "has a length that");
}

WEFT_STRUCT(Sizes, { size_t count; });

TEST(type_whose_size_differs_between_platforms_is_refused) {
    assert_advice(weft_register_component(w, Sizes), "has the type size_t, whose size differs between platforms");
    assert_advice(register_text(w, "{ unsigned long int a; }"), "has the type unsigned long int, whose size");
    assert_advice(register_text(w, "{ long double a; }"), "has the type long double, whose size");
    const char *own = sizeof(size_t) == 8 ? "uint64_t" : "uint32_t",
               *other = sizeof(size_t) == 8 ? "uint32_t" : "uint64_t";
    assert_advice(weft_register_component(w, Sizes, .fields = {F(Sizes, count, other)}), "is not of the type");
    assert_ok(weft_register_component(w, Sizes, .fields = {F(Sizes, count, own)}));
}

WEFT_STRUCT(Either, {
    union {
        char small;
        double large;
    } named;
    union {
        int32_t whole;
        struct {
            int16_t low, high;
        };
    };
});

TEST(union_is_described_by_its_largest_member_or_as_bytes) {
    assert_advice(weft_register_component(w, Either), "member \"named\" of Either is a union");
    assert_advice(weft_register_component(w, Either, .fields = {F(Either, named.small, "char")}),
                  "leave out part of \"large\"");
    assert_advice(weft_register_component(w, Either, .fields = {F(Either, named.large, "double")}),
                  "Either has \"whole\" in an anonymous union");
    assert_advice(weft_register_component(
                      w, Either,
                      .fields = {F(Either, named, "uint8_t"), F(Either, whole, "int32_t"), F(Either, high, "int16_t")}),
                  "entries for \"whole\" and for \"low\"");
    assert_ok(weft_register_component(
        w, Either, .fields = {F(Either, named, "uint8_t"), F(Either, high, "int16_t"), F(Either, low, "int16_t")}));
    assert_fields(w, Either, F(Either, named, "uint8_t[8]"), F(Either, low, "int16_t"), F(Either, high, "int16_t"));
}

WEFT_STRUCT(Order, {
    char tag;
    struct {
        char step;
        union {
            struct {
                uint8_t kind;
                int32_t amount;
            } cast;
            float wait;
        } as;
    } now;
});

TEST(union_is_refused_where_one_member_uses_the_padding_of_the_listed_one) {
    assert_advice(
        weft_register_component(
            w, Order, .fields = {F(Order, now.as.cast.kind, "uint8_t"), F(Order, now.as.cast.amount, "int32_t")}),
        "leave out part of \"wait\"");
    assert_advice(weft_register_component(w, Order, .fields = {F(Order, now.as.wait, "float")}),
                  "one entry of \"uint8_t\" for its bytes");
    assert_ok(weft_register_component(w, Order, .fields = {F(Order, now.as, "uint8_t")}));
    weft_entity e = weft_spawn(w, WEFT_VALUE(Order, {.now.as.wait = 2.5f}));
    weft_bytes save = {0};
    assert_ok(weft_save_memory(w, &save, NULL));
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    weft_bytes_free(w, &save);
    assert_true(weft_get(w, e, Order)->now.as.wait == 2.5f);
}

WEFT_STRUCT(Goal, {
    char tag;
    union {
        int32_t count;
        Point at;
    } as[2];
    char last;
});

TEST(union_may_be_described_by_a_registered_struct_in_it) {
    const char *types[] = {"Point", "struct"};
    assert_ok(weft_register_component(w, Point));
    assert_advice(weft_register_component(w, Goal, .fields = {F(Goal, as[0].count, "int")}), "part of \"at\"");
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        assert_ok(weft_register_component(w, Goal, .fields = {F(Goal, as[0].at, types[i])}));
        assert_fields(w, Goal, F(Goal, tag, "char"), F(Goal, as[0].at.x, "float"), F(Goal, as[0].at.y, "float"),
                      F(Goal, as[1].at.x, "float"), F(Goal, as[1].at.y, "float"), F(Goal, last, "char"));
    }
}

WEFT_STRUCT(Variant, {
    union {
        void *data;
        const char *text;
        weft_entity who;
        bool flags[8];
        uint64_t number;
    } as;
});
WEFT_STRUCT(Rivalry, {
    union {
        weft_entity foe, ally;
    };
});

TEST(field_that_the_world_rewrites_or_skips_covers_only_its_like) {
    const weft_field lossy[] = {F(Variant, as.data, "pointer"), F(Variant, as.text, "string"),
                                F(Variant, as.who, "entity"), F(Variant, as.flags, "bool"),
                                F(Variant, as.number, "entity")};
    for (size_t i = 0; i < COUNT_OF(lossy); i++)
        assert_advice(weft_register_component(w, Variant, .fields = {lossy[i]}), "would not keep it as it is");
    assert_ok(weft_register_component(w, Variant, .fields = {F(Variant, as.number, "uint64_t")}));
    assert_ok(weft_register_component(w, Rivalry, .fields = {F(Rivalry, foe, "entity")}));
}

union Elsewhere {
    int32_t count;
    Foreign at;
};
WEFT_STRUCT(Unseen, {
    int64_t id;
    union {
        int32_t count;
        Foreign at;
        float pair[2];
    } as;
});
WEFT_STRUCT(Vague, {
    int64_t id;
    union {
        int32_t count;
        Foreign at;
    } as;
});
WEFT_STRUCT(Followed, {
    union {
        int32_t count;
        Foreign at[2];
    } as;
    int32_t next;
});
WEFT_STRUCT(Borrowed, {
    int64_t id;
    union Elsewhere as;
});

TEST(union_with_a_member_of_unknown_size_may_leave_no_byte_out) {
    assert_advice(weft_register_component(w, Vague, .fields = {F(Vague, as.count, "int")}), "might not keep all");
    assert_advice(weft_register_component(w, Borrowed, .fields = {F(Borrowed, as.count, "int")}), "might not keep all");
    weft_type_desc desc = {WEFT_TYPE(Followed), .fields = {F(Followed, as.count, "int"), F(Followed, next, "int")}};
    assert_advice(weft_register_raw(w, &desc), "might not keep all");
    assert_ok(weft_register_component(w, Unseen, .fields = {F(Unseen, as.pair, "float")}));
    assert_ok(weft_register_component(w, Vague, .fields = {F(Vague, as.at.x, "float"), F(Vague, as.at.y, "float")}));
    assert_ok(
        weft_register_component(w, Borrowed, .fields = {F(Borrowed, as.at.x, "float"), F(Borrowed, as.at.y, "float")}));
}

WEFT_STRUCT(Route, {
    Foreign stops[2];
    float speed;
    bool closed;
});

TEST(struct_that_the_world_lacks_may_be_listed) {
    assert_advice(weft_register_component(w, Route), "if it is a struct, register it first");
    assert_advice(weft_register_component(w, Route, .fields = {F(Route, stops[0].x, "float")}), "size Weft cannot see");
    assert_advice(weft_register_component(w, Route, .fields = {F(Route, stops[0].y, "float")}),
                  "follows 4 bytes that are no field");
    assert_ok(
        weft_register_component(w, Route, .fields = {F(Route, stops[0].x, "float"), F(Route, stops[0].y, "float")}));
    assert_fields(w, Route, F(Route, stops[0].x, "float"), F(Route, stops[0].y, "float"), F(Route, stops[1].x, "float"),
                  F(Route, stops[1].y, "float"), F(Route, speed, "float"), F(Route, closed, "bool"));
}

typedef struct {
    int16_t wide;
    char narrow;
} Padded;
WEFT_STRUCT(Hidden, {
    Padded padded;
    char next;
    double last;
});

/* With `next` at byte 3 and not 4, the struct would have the same size. */
TEST(member_that_padding_could_hide_needs_an_entry) {
    weft_type_desc desc = {WEFT_TYPE(Hidden),
                           .fields = {F(Hidden, padded.wide, "int16_t"), F(Hidden, padded.narrow, "char")}};
    assert_advice(weft_register_raw(w, &desc), "member \"next\" of Hidden follows a struct or union whose size");
    desc.fields[2] = (weft_field)F(Hidden, next, "char");
    assert_ok(weft_register_raw(w, &desc));
    assert_fields(w, Hidden, desc.fields[0], desc.fields[1], desc.fields[2], F(Hidden, last, "double"));
}

typedef Point Heading;
WEFT_STRUCT(Steered, { Heading to; });
WEFT_STRUCT(Pointed, { Point at; });

TEST(alias_of_a_registered_struct_is_named_by_an_entry) {
    assert_ok(weft_register_component(w, Point));
    assert_advice(weft_register_component(w, Steered, .fields = {F(Steered, to, "Health")}), "is 8 bytes, but 4");
    assert_advice(weft_register_component(w, Steered, .fields = {F(Steered, to, "Frozen")}), "which has no fields");
    assert_advice(weft_register_component(w, Pointed, .fields = {F(Pointed, at, "Nowhere")}), "use \"struct\"");
    assert_advice(weft_register_component(w, Pointed, .fields = {F(Pointed, at, "float[2]")}), "use \"struct\"");
    assert_ok(weft_register_component(w, Steered, .fields = {F(Steered, to, "Point")}));
    assert_fields(w, Steered, F(Steered, to.x, "float"), F(Steered, to.y, "float"));
}

TEST(nested_type_of_another_layout_shows_in_the_size) {
    weft_type impostor = {.name = "Point", .declaration = "Point { float x; }"};
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &impostor}));
    assert_advice(weft_register_component(w, Pointed), "Pointed is 8 bytes aligned to 4, but its members make 4");
}

static void drop_nothing(UNUSED void *value, UNUSED void *ctx) {}
static bool accept_all(UNUSED void *value, UNUSED void *ctx) { return true; }

TEST(nested_type_lends_neither_hooks_nor_opaque_bytes) {
    assert_ok(weft_register_component(w, Point, .drop = drop_nothing, .init = accept_all));
    assert_advice(weft_register_component(w, Pointed), "is a Point, whose drop hook would not be called");
    assert_advice(weft_register_component(w, Pointed, .drop = drop_nothing), "whose init hook");
    assert_ok(weft_register_component(w, Pointed, .drop = drop_nothing, .init = accept_all));

    w = fixture_reopen(f, NULL);
    assert_ok(weft_register_component(w, Point, .opaque = true));
    assert_advice(weft_register_component(w, Pointed), "is a Point, which has no fields");
    assert_ok(weft_register_component(w, Pointed, .fields = {F(Pointed, at.x, "float"), F(Pointed, at.y, "float")}));
}

WEFT_STRUCT(Titled, { const char *title; });

TEST(text_that_a_drop_hook_may_own_is_not_interned_unasked) {
    assert_advice(weft_register_component(w, Titled, .drop = drop_nothing), "is text that the drop hook might free");
    assert_ok(weft_register_component(w, Titled, .drop = drop_nothing, .fields = {F(Titled, title, "pointer")}));

    w = fixture_reopen(f, NULL);
    const char *title = "mine";
    assert_ok(weft_register_component(w, Titled, .drop = drop_nothing, .transient = true));
    assert_ptr_equal(weft_get(w, weft_spawn(w, WEFT_VALUE(Titled, {title})), Titled)->title, title);
}

TEST(opaque_is_refused_where_the_text_shows_it_false) {
    assert_advice(weft_register_component(w, Titled, .opaque = true), "\"title\" of Titled is a pointer");
    assert_advice(weft_register_component(w, Edge, .opaque = true), "Edge has padding");
    assert_advice(weft_register_component(w, Point, .opaque = true, .fields = {F(Point, x, "float")}), "choose one");
}

TEST(entry_makes_a_transient_type_insist_on_fields) {
    assert_advice(weft_register_component(w, Temper, .transient = true, .fields = {F(Temper, mood, "int")}),
                  "\"past\"");
}

typedef float wide_vector[4] __attribute__((aligned(16)));
WEFT_STRUCT(Shifted, {
    char first;
    int16_t second __attribute__((aligned(8)));
    _Alignas(double) char third;
    wide_vector fourth;
    char fifth;
});

TEST(alignment_that_the_text_hides_comes_from_an_entry) {
    assert_advice(weft_register_component(w, Shifted), "\"second\" of Shifted has an attribute or an alignment");
    assert_ok(weft_register_component(
        w, Shifted, .fields = {F(Shifted, second, "int16_t"), F(Shifted, third, "char"), F(Shifted, fourth, "float")}));
    assert_fields(w, Shifted, F(Shifted, first, "char"), F(Shifted, second, "int16_t"), F(Shifted, third, "char"),
                  F(Shifted, fourth, "float[4]"), F(Shifted, fifth, "char"));
}

WEFT_STRUCT(Track, { Point stops[2]; });

TEST(former_names_combine_from_every_level) {
    assert_ok(weft_register_component(w, Point, .fields = {{.name = "x", .formerly = "u, s"}}));
    assert_ok(weft_register_component(
        w, Track,
        .fields = {WEFT_RENAMED_FIELD(Track, stops, "struct", "path"), {.name = "stops[1].y", .formerly = "height"}}));
    assert_fields(w, Track,
                  WEFT_RENAMED_FIELD(Track, stops[0].x, "float", "stops[0].u,stops[0].s,path[0].x,path[0].u,path[0].s"),
                  WEFT_RENAMED_FIELD(Track, stops[0].y, "float", "path[0].y"),
                  WEFT_RENAMED_FIELD(Track, stops[1].x, "float", "stops[1].u,stops[1].s,path[1].x,path[1].u,path[1].s"),
                  WEFT_RENAMED_FIELD(Track, stops[1].y, "float", "height,path[1].y"));
}

TEST(old_save_loads_by_former_names) {
    weft_type old = {.name = "Track", .declaration = "{ struct { int16_t u, y; } path[2]; }"};
    static fixture before;
    fixture_open(&before, NULL);
    assert_ok(weft_register_raw(before.w, &(weft_type_desc){.type = &old}));
    weft_entity e = weft_spawn(before.w, weft_make_value(&old, (int16_t[]){1, 2, 3, 4}));
    weft_bytes save = {0};
    assert_ok(weft_save_memory(before.w, &save, NULL));

    assert_ok(weft_register_component(w, Point, .fields = {{.name = "x", .formerly = "u"}}));
    assert_ok(weft_register_component(w, Track, .fields = {{.name = "stops", .formerly = "path"}}));
    assert_ok(weft_load_memory(w, save.data, save.size, NULL));
    assert_memory_equal(weft_get(w, e, Track), (&(Track){{{1, 2}, {3, 4}}}), sizeof(Track));
    weft_bytes_free(before.w, &save);
    fixture_close(&before);
}

TEST(what_cannot_be_described_is_refused_by_name) {
    const char *cases[][2] = {
        {"{ int a; unsigned b : 3; }", "member \"b\" of Odd is a bit-field"},
        {"{ int a, : 3; }", "Odd has a bit-field without a name"},
        {"{ int a; float b[]; }", "member \"b\" of Odd is an array without a length"},
        {"{ _Atomic int a; }", "\"a\" of Odd has the type _Atomic int, which Weft cannot see into"},
        {"{ _Atomic uint32_t a; }", "\"a\" of Odd has the type uint32_t, which Weft cannot"},
        {"{ _Atomic(int) a; }", "cannot see into"},
        {"{ double _Complex a; }", "cannot see into"},
        {"{ struct { int b; } __attribute__((packed)) a; }", "cannot see into"},
        {"{ }", "Odd has no members"},
        {"{ int a, a; }", "is declared twice"},
        {"{ int a; int (b); }", "cannot read, \"int (b)\""},
        {"{ int a; } __attribute__((packed))", "cannot read, \"__attribute__((packed))\""},
        {"{ int a", "cannot read"},
        {"{ int a[1][1][1][1][1][1][1][1][1]; }", "cannot read"},
        {"Odd!", "Odd is packed"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_advice(register_text(w, cases[i][0]), cases[i][1]);
    assert_limit(register_text(w, "{ double a[2048][2048]; }"), "past 16777216 bytes");
}

/* The text stays good until the next call. */
static const char *repeated(const char *start, const char *piece, size_t count, const char *end) {
    static char text[1 << 20];
    size_t used = (size_t)snprintf(text, sizeof text, "%s", start);
    for (size_t i = 0; i < count; i++) used += (size_t)snprintf(text + used, sizeof text - used, piece, i + 1, i);
    (void)snprintf(text + used, sizeof text - used, "%s", end);
    return text;
}

TEST(depth_and_length_are_bounded) {
    assert_advice(register_text(w, repeated("{", "struct {", 100000, "")), "cannot read");
    assert_advice(register_text(w, repeated("{ int a[", "(", 100000, "")), "cannot read");
    assert_advice(register_text(w, repeated("{ int a[", "1 ? 1 : ", 100000, "1]; }")), "has a length that");
    assert_advice(register_text(w, repeated("{ int a[", "- ", 100000, "1]; }")), "has a length that");
    assert_limit(register_text(w, repeated("{ struct S0 { int a; };", "struct S%zu { struct S%zu a; };", 10000,
                                           "struct S10000 a; }")),
                 "over 16 structs deep");
    assert_limit(register_text(w, repeated("{ int ", "a", 256, "; }")), "over 255 bytes");
    assert_limit(weft_register_component(w, Point, .fields = {{"x", .formerly = repeated("", "a%zu,", 500, "")}}),
                 "bytes of former names");
}

typedef float cube[2][2][2];
WEFT_STRUCT(Deep, {
    matrix bones[2];
    enum Mood grid[2][2][2];
    matrix poses[MOODS];
    cube cells;
});

TEST(array_of_any_depth_is_one_field_by_an_entry_for_its_first_element) {
    assert_advice(weft_register_component(w, Deep), "add WEFT_FIELD(Deep, bones[0], \"...\")");
    weft_type_desc desc = {WEFT_TYPE(Deep), .fields = {F(Deep, bones[0], "int32_t")}};
    assert_advice(weft_register_raw(w, &desc), "use float");
    desc.fields[0] = (weft_field)WEFT_RENAMED_FIELD(Deep, bones[0], "float[4]", "joints");
    assert_advice(weft_register_raw(w, &desc), "add WEFT_FIELD(Deep, grid[0][0][0], \"int32_t\")");
    desc.fields[1] = (weft_field)F(Deep, grid[0][0][0], "int32_t");
    assert_advice(weft_register_raw(w, &desc), "add WEFT_FIELD(Deep, poses, \"...\")");
    desc.fields[2] = (weft_field)F(Deep, poses, "float");
    assert_advice(weft_register_raw(w, &desc), "add one for its first scalar");
    desc.fields[3] = (weft_field)F(Deep, poses[0][0][0], "float");
    desc.fields[4] = (weft_field)F(Deep, cells[0], "float");
    desc.fields[5] = (weft_field)F(Deep, cells, "int32_t");
    assert_advice(weft_register_raw(w, &desc), "use float");
    desc.fields[5].type = "float[8]";
    assert_ok(weft_register_raw(w, &desc));
    assert_fields(w, Deep, WEFT_RENAMED_FIELD(Deep, bones, "float[8]", "joints"), F(Deep, grid, "int32_t[8]"),
                  F(Deep, poses, "float[8]"), F(Deep, cells, "float[8]"));
}

TEST(pointer_is_offered_only_for_a_member_of_that_size) {
    assert_advice(weft_register_component(w, Deep, .fields = {F(Deep, bones, "float")}), "its first scalar");
    assert_null(strstr(weft_last_error(w)->message, "pointer"));
    assert_advice(
        weft_register_component(
            w, Aliases, .fields = {F(Aliases, on, "bool"), F(Aliases, name, "string"), F(Aliases, call, "float")}),
        "use pointer");
}

typedef Point Segment[2];
WEFT_STRUCT(Wall, { Segment ends; });

TEST(typedef_of_an_array_of_structs_says_so_in_its_entry) {
    assert_ok(weft_register_component(w, Point));
    assert_advice(weft_register_component(w, Wall, .fields = {F(Wall, ends, "Point")}), "add [] to the entry's type");
    assert_advice(weft_register_component(w, Wall, .fields = {F(Wall, ends, "Point[3]")}), "is 16 bytes");
    assert_ok(weft_register_component(w, Wall, .fields = {F(Wall, ends, "Point[]")}));
    assert_fields(w, Wall, F(Wall, ends[0].x, "float"), F(Wall, ends[0].y, "float"), F(Wall, ends[1].x, "float"),
                  F(Wall, ends[1].y, "float"));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
