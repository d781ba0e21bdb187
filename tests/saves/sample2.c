/* The scene in tests/data/version2.weft. Its types are its own, so that no other test's needs can change them. */
#include "sample2.h"

typedef struct Stop {
    float x, y;
} Stop;

typedef struct Item {
    const char *name, *notes[2];
    weft_entity maker;
    void *cache;
    uint16_t count;
} Item;

typedef struct Order {
    int8_t code;
} Order;

typedef struct Glyph {
    unsigned char rows[3];
} Glyph;

typedef struct Mood {
    const char *word;
} Mood;

typedef struct Corners {
    int16_t first, middle, last;
} Corners;

WEFT_DECLARE(Stop);
WEFT_DECLARE(Item);
WEFT_DECLARE(Order);
WEFT_DECLARE(Glyph);
WEFT_DECLARE(Mood);
WEFT_DECLARE_TAG(Picked);
/* The name sorts after every other, so that adding the type to a document renumbers none. */
WEFT_DECLARE_AS(Corners, "wide_grid");

enum { CARAVAN = 9, CELLS = 35, WIDE_FIELDS = 2 * CELLS, MOST_RECORDS = 32, NAME_BYTES = 16 };

static const weft_entity smith = 1, trader = 2, sign = 3, caravan = 4, grid = 4 + CARAVAN;

weft_world *sample2_open(fixture *f) {
    fixture_close(f);
    weft_world *w = fixture_open_bare(f, NULL);
    weft_register_component(w, Stop, .fields = {WEFT_FIELD(Stop, x, "float"), WEFT_FIELD(Stop, y, "float")},
                            .buffer = true);
    weft_register_component(w, Item, .buffer = true, .defaults = &(Item){"junk", .count = 1},
                            .fields = {WEFT_FIELD(Item, name, "string"), WEFT_FIELD(Item, notes, "string[2]"),
                                       WEFT_FIELD(Item, maker, "entity"), WEFT_FIELD(Item, cache, "pointer"),
                                       WEFT_FIELD(Item, count, "uint16_t")});
    weft_register_component(w, Order, .fields = {WEFT_FIELD(Order, code, "int8_t")}, .buffer = true, .enableable = true,
                            .starts_off = true, .needs = {WEFT_TYPE(Stop)});
    weft_register_component(w, Glyph, .opaque = true, .buffer = true);
    weft_register_component(w, Mood, .fields = {WEFT_FIELD(Mood, word, "string")}, .sparse = true);
    weft_register_component(w, Picked, .sparse = true);
    weft_register_component(w, Corners,
                            .fields = {{"cell[0].x", .type = "int16_t"},
                                       {"cell[17].y", .type = "int16_t"},
                                       {"cell[34].y", .type = "int16_t"}});
    return w;
}

static void make_scene(weft_world *w) {
    const Item wares[] = {{"nails", {"bent", NULL}, smith, w, 300}, {NULL, {"", "\xff"}, WEFT_NONE, NULL, 0}};
    weft_spawn(w, WEFT_VALUE(weft_name, {"Smith"}), WEFT_DEFAULT(Item), WEFT_VALUE(Mood, {"calm"}));
    weft_spawn(w, WEFT_VALUE(weft_name, {"Trader"}), WEFT_DEFAULT(Item), WEFT_VALUE(Mood, {"eager"}));
    weft_buffer_set(w, trader, Item, wares, COUNT_OF(wares));
    weft_buffer_push_raw(w, trader, WEFT_TYPE(Item), NULL);
    weft_spawn(w, WEFT_VALUE(Glyph, {{0, 0x7E, 0xFF}}), WEFT_VALUE(weft_child_of, {smith}));
    weft_buffer_push(w, sign, Glyph, {{1, 2, 3}});
    for (uint32_t i = 0; i < CARAVAN; i++) {
        weft_entity e = weft_spawn(w, WEFT_DEFAULT(Order));
        for (uint32_t n = 0; n < i % 3; n++) weft_buffer_push(w, e, Stop, {(float)i, (float)n / 2});
        if (i % 2) weft_buffer_push(w, e, Order, {(int8_t) - (int)i});
        weft_set_enabled(w, e, Order, i % 4 == 0);
    }
    weft_add(w, caravan, Picked);
    weft_spawn(w, WEFT_VALUE(Corners, {0}));
}

/* Swaps the narrow form, which is the last type, for the wide one. Field `i` of that holds 100 - 3i. */
static weft_bytes widen(weft_world *w, weft_bytes narrow) {
    static char names[WIDE_FIELDS][NAME_BYTES];
    static const unsigned char zeros[2 * WIDE_FIELDS];
    weft_field_info fields[WIDE_FIELDS];
    unsigned char value[sizeof zeros];
    for (uint32_t i = 0; i < WIDE_FIELDS; i++) {
        (void)snprintf(names[i], NAME_BYTES, "cell[%u].%c", (unsigned)i / 2, "xy"[i % 2]);
        fields[i] = (weft_field_info){names[i], NULL, WEFT_SCALAR_INT16, 1, 2 * i, 2};
        value[2 * i] = (unsigned char)(100 - 3 * i);
        value[2 * i + 1] = (unsigned char)((100 - 3 * i) >> 8);
    }
    const weft_document *decoded = weft_document_decode(w, narrow.data, narrow.size);
    weft_document document = *decoded;
    weft_document_type types[MOST_RECORDS];
    weft_document_table tables[MOST_RECORDS];
    document.types = memcpy(types, decoded->types, decoded->type_count * sizeof *types);
    document.tables = memcpy(tables, decoded->tables, decoded->table_count * sizeof *tables);
    uint32_t wide = document.type_count - 1;
    types[wide] = (weft_document_type){types[wide].name, .fields = fields, .field_count = WIDE_FIELDS,
                                       .size = sizeof value, .defaults = zeros};
    weft_document_column column = {wide, 1, .values = value};
    for (uint32_t i = 0; i < document.table_count; i++)
        if (tables[i].entities[0] == grid) tables[i].columns = &column;
    weft_bytes save;
    assert_ok(weft_document_encode(w, &document, &save));
    weft_bytes copy = lasting_copy(save.data, save.size);
    weft_bytes_free(w, &save);
    weft_document_destroy(decoded);
    return copy;
}

weft_bytes sample2_make(weft_world *w) {
    make_scene(w);
    return widen(w, SAVE(w, .without_resources = true));
}

static void check_items(weft_world *w) {
    uint32_t count;
    assert_true(weft_buffer(w, smith, Item, &count) && count == 0);
    const Item *items = weft_buffer(w, trader, Item, &count);
    assert_int_equal(count, 3);
    assert_string_equal(items[0].name, "nails");
    assert_string_equal(items[0].notes[0], "bent");
    assert_true(!items[0].notes[1] && items[0].maker == smith && !items[0].cache && items[0].count == 300);
    assert_true(!items[1].name && items[1].maker == WEFT_NONE && items[1].count == 0);
    assert_string_equal(items[1].notes[0], "");
    assert_string_equal(items[1].notes[1], "\xff");
    assert_string_equal(items[2].name, "junk");
    assert_int_equal(items[2].count, 1);
}

static void check_caravan(weft_world *w) {
    for (uint32_t i = 0; i < CARAVAN; i++) {
        uint32_t count;
        const Stop *stops = weft_buffer(w, caravan + i, Stop, &count);
        assert_int_equal(count, i % 3);
        for (uint32_t n = 0; n < count; n++) assert_true(stops[n].x == (float)i && stops[n].y == (float)n / 2);
        const Order *orders = weft_buffer(w, caravan + i, Order, &count);
        assert_true(count == i % 2 && (!count || orders->code == -(int)i));
        assert_int_equal(weft_is_enabled(w, caravan + i, Order), i % 4 == 0);
        assert_int_equal(weft_has(w, caravan + i, Picked), i == 0);
    }
}

void sample2_check(weft_world *w) {
    uint32_t count;
    assert_int_equal(weft_world_stats(w).entities, grid);
    check_items(w);
    check_caravan(w);
    assert_string_equal(FIELD(w, smith, Mood, word), "calm");
    assert_string_equal(FIELD(w, trader, Mood, word), "eager");
    const Glyph *glyphs = weft_buffer(w, sign, Glyph, &count);
    assert_int_equal(count, 2);
    assert_memory_equal(glyphs, "\0\x7e\xff\1\2\3", 2 * sizeof *glyphs);
    assert_sources(w, smith, weft_child_of, sign);
    const Corners *corners = weft_get(w, grid, Corners);
    assert_true(corners->first == 100 && corners->middle == 100 - 3 * 35 && corners->last == 100 - 3 * 69);
}
