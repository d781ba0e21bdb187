/* Documents: decoding, encoding, their rules, and their diff. */
#include "saves.h"

enum { MOST_TOLD = 2048 };

typedef struct told {
    char text[MOST_TOLD];
    weft_entity entity;
    char place[64];
    int count, limit;
} told;

static bool hear(const weft_difference *difference, void *ctx) {
    told *t = ctx;
    size_t used = strlen(t->text);
    (void)snprintf(t->text + used, sizeof t->text - used, "%s%s", used ? "\n" : "", difference->message);
    (void)snprintf(t->place, sizeof t->place, "%s.%s", difference->type ? difference->type : "",
                   difference->field ? difference->field : "");
    t->entity = difference->entity;
    return ++t->count != t->limit;
}

static const told *compare(weft_world *w, weft_bytes a, weft_bytes b, int limit) {
    static told t;
    t = (told){.limit = limit};
    const weft_document *first = weft_document_decode(w, a.data, a.size);
    const weft_document *second = weft_document_decode(w, b.data, b.size);
    assert_ok(weft_document_diff(w, first, second, hear, &t));
    weft_document_destroy(first);
    weft_document_destroy(second);
    return &t;
}

/* What changed since `*before`, which then moves on. */
static const char *changes(weft_world *w, weft_bytes *before) {
    weft_bytes after = SAVE(w, 0), earlier = *before;
    *before = after;
    return compare(w, earlier, after, 0)->text;
}

TEST(decoding_and_encoding_give_the_same_bytes) {
    fill_randomly(w, 8, 600);
    weft_bytes save = SAVE(w, .blobs = &(weft_blob){"b", "x", 1}, .blob_count = 1), again;
    const weft_document *document = weft_document_decode(w, save.data, save.size);
    assert_ok(weft_document_encode(w, document, &again));
    assert_same_bytes(again, save);
    assert_int_equal(compare(w, save, again, 0)->count, 0);
    weft_bytes_free(w, &again);
    weft_document_destroy(document);
}

TEST(diff_names_the_entity_type_and_field) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Position, {1.5f, 0}), WEFT_DEFAULT(Wide), WEFT_DEFAULT(Burning),
                               WEFT_DEFAULT(Label), WEFT_DEFAULT(Tracked));
    weft_bytes first = SAVE(w, 0), save = first;
    weft_set(w, e, Position, {0.1f, -0.0f});
    assert_string_equal(changes(w, &save), "entity 1, Position.x: 1.5 != 0.1\nentity 1, Position.y: 0 != -0");
    const told *t = compare(w, first, save, 1);
    assert_true(t->count == 1 && t->entity == e);
    assert_string_equal(t->place, "Position.x");
    weft_get_mut(w, e, Wide)->lanes[7] = 2;
    assert_string_equal(changes(w, &save), "entity 1, Wide.lanes[7]: 0 != 2");
    weft_set(w, e, Burning, {-4});
    weft_set_enabled(w, e, Burning, false);
    assert_string_equal(changes(w, &save), "entity 1, Burning.damage: 0 != -4\nentity 1, Burning: on != off");
    weft_set(w, e, Label, {"a\x1b[0m"});
    assert_string_equal(changes(w, &save), "entity 1, Label.text: null != \"a\\x1b[0m\"");
    weft_set(w, e, Tracked, {.value = 0x414141FF});
    assert_non_null(strstr(changes(w, &save), "entity 1, Tracked.bytes: \"\\x00\\x00\\x00\\x00\" != \"\\xffAAA\""));
    weft_remove(w, e, Wide);
    weft_add(w, e, Frozen);
    assert_string_equal(changes(w, &save), "entity 1, Frozen: only in the second\nentity 1, Wide: only in the first");
    weft_despawn(w, e);
    weft_spawn_empty(w);
    assert_string_equal(changes(w, &save), "entity 1: only in the first\nentity 4194305: only in the second");
}

TEST(diff_sees_edges_orders_resources_and_free_ids) {
    weft_ids ids = BATCH(w, 5, WEFT_TYPE(Health));
    weft_entity a = ids.first, b = a + 1, c = a + 2;
    weft_bytes save = SAVE(w, 0);
    weft_add(w, a, Frozen);
    weft_remove(w, a, Frozen);
    assert_string_equal(changes(w, &save), "entity 1: the order of rows differs: in its place the second has entity 5");
    weft_set(w, a, Owes, {b, 0});
    weft_set(w, a, Owes, {c, 1});
    weft_set(w, b, Owes, {c, 2});
    assert_non_null(strstr(changes(w, &save), "entity 2, Owes(3): only in the second"));
    weft_remove_edge(w, a, Owes, c);
    weft_set(w, a, Owes, {c, 9});
    assert_string_equal(changes(w, &save),
                        "entity 1, Owes(3).amount: 1 != 9\nentity 3, sources of Owes: linked next is 1 != 2");
    weft_resource_set(w, Score, {1});
    assert_string_equal(changes(w, &save), "resource Score: only in the second");
    weft_resource_set(w, Score, {INT64_MIN});
    assert_string_equal(changes(w, &save), "resource Score.points: 1 != -9223372036854775808");
    weft_despawn(w, weft_spawn_empty(w));
    assert_string_equal(changes(w, &save), "allocator, slots: 6 != 7\nallocator, number of free IDs: 0 != 1");
    weft_despawn(w, weft_spawn_empty(w));
    assert_string_equal(changes(w, &save), "allocator, free IDs: 4194310 != 8388614");
    assert_string_equal(compare(w, save, SAVE(w, .without_resources = true), 0)->text, "resources: only in the first");
}

TEST(diff_sees_schemas_and_blobs) {
    char long_text[100] = {0}, other_text[100] = {[90] = 'x'};
    weft_blob before[] = {{"gone", "", 0}, {"long", long_text, 100}}, after[] = {{"long", other_text, 100}};
    weft_spawn(
        w, weft_make_value(
               DEFINE(w, "T", .fields = {{"c", .type = "char[4]"}, {"a", .type = "int"}, {"b", .type = "int"}}), NULL));
    weft_bytes first = SAVE(w, .blobs = before, .blob_count = 2);
    w = fixture_reopen(f, NULL);
    weft_spawn(
        w, weft_make_value(
               DEFINE(w, "T", .fields = {{"c", .type = "char[4]"}, {"a", .type = "int8_t[2]"}, {"d", .type = "bool"}},
                      .defaults = "hi\0\0\0\0", .enableable = true),
               NULL));
    const char *text = compare(w, first, SAVE(w, .blobs = after, .blob_count = 1), 0)->text;
    const char *const wanted[] = {"entity 1, T.c: \"\" != \"hi\"",  "type T: component != enableable component",
                                  "type T.a: int32_t != int8_t[2]", "type T.b: only in the first",
                                  "type T.d: only in the second",   "default of T.c",
                                  "blob gone: only in the first",   "blob long: ...\""};
    for (size_t i = 0; i < COUNT_OF(wanted); i++)
        if (!strstr(text, wanted[i])) fail_msg("no \"%s\" in:\n%s", wanted[i], text);
}

/* A document that a tool might build: two entities with a Note, the first linked to the second. */
typedef struct handmade {
    weft_document document;
    weft_document_type types[2];
    weft_field_info fields[3];
    weft_document_table table;
    weft_document_column notes, links;
    weft_document_text text;
    weft_blob blob;
    weft_entity ids[2], sources[2], targets[2], free_id;
    uint32_t values[2];
} handmade;

static void make_by_hand(handmade *h) {
    static const uint64_t zero = 0;
    *h = (handmade){
        .document = {h->types, &h->table, &h->links, NULL, &h->text, &h->blob, &h->free_id, 2, 1, 1, 0, 1, 1, 1,
                     .slots = 4},
        .types = {{"Link", WEFT_KIND_RELATIONSHIP, .fields = h->fields, .field_count = 1, .size = 8, .defaults = &zero},
                  {"Note", .fields = h->fields + 1, .field_count = 1, .size = 4, .defaults = &zero}},
        .fields = {{"target", NULL, WEFT_SCALAR_ENTITY, 1, 0, 8},
                   {"text", NULL, WEFT_SCALAR_STRING, 1, 0, 4},
                   {"text", NULL, WEFT_SCALAR_STRING, 1, 4, 4}},
        .table = {h->ids, &h->notes, 2, 1},
        .notes = {1, 2, .values = h->values},
        .links = {0, 1, h->targets, .sources = h->sources},
        .text = {"hi", 2},
        .blob = {"b", NULL, 0},
        .ids = {1, 2},
        .sources = {1, 1},
        .targets = {2, 2},
        .free_id = 3,
        .values = {0, 1}};
}

#define assert_invalid(edit, cause)  \
    (make_by_hand(&h), (void)(edit), \
     assert_refused(f, weft_document_encode(w, &h.document, &save), WEFT_ERROR_FORMAT, "weft_document_encode", cause))

TEST(handmade_document_loads_and_each_rule_is_enforced) {
    handmade h;
    weft_bytes save;
    make_by_hand(&h);
    assert_ok(weft_document_encode(w, &h.document, &save));
    const weft_type *text = DEFINE(w, "Note", .fields = {{"text", .type = "string"}});
    assert_ok(LOAD(w, save, .skip_unknown = true));
    assert_string_equal(*(const char *const *)weft_get_raw(w, 2, text), "hi");
    weft_bytes_free(w, &save);

    assert_invalid(h.document.tables = NULL, "a list is missing");
    assert_invalid(h.document.generation = UINT32_MAX, "generation");
    assert_invalid(h.document.type_count = WEFT_MAX_TYPES + 1, "too many types");
    assert_invalid(h.document.resource_count = 1, "says that it has none");
    assert_invalid(h.document.free_ids = NULL, "IDs is missing");
    assert_invalid(h.free_id = 2, "repeats the slot");
    assert_invalid(h.types[0].name = "Zed", "out of order");
    assert_invalid(h.types[0].enableable = true, "switched on and off");
    assert_invalid(h.types[0].defaults = h.targets, "default target");
    assert_invalid(h.types[1].kind = (weft_kind)3, "unknown kind");
    assert_invalid(h.types[1].kind = WEFT_KIND_RESOURCE, "another kind");
    assert_invalid(h.types[1].encoding = WEFT_ENCODING_OPAQUE, "suit its encoding");
    assert_invalid(h.types[1].need_count = 1, "needs");
    assert_invalid(h.types[1].field_count = WEFT_MAX_STRUCT_FIELDS + 1, "too many fields");
    assert_invalid(h.types[1].field_count = 2, "two fields of one name");
    assert_invalid(h.types[1].fields = NULL, "lacks its fields");
    assert_invalid(h.types[1].size = 5, "size");
    assert_invalid(h.types[1].enableable = true, "lacks its enable bits");
    assert_invalid(h.fields[0].name = "to", "start with its target");
    assert_invalid(h.fields[1].name = "", "no name");
    assert_invalid(h.fields[1].scalar = WEFT_SCALAR_POINTER, "no known type");
    assert_invalid(h.table.count = 0, "table is empty");
    assert_invalid(h.table.column_count = 256, "too many types");
    assert_invalid(h.table.columns = NULL, "columns is missing");
    assert_invalid(h.notes.count = 1, "differs in length");
    assert_invalid(h.notes.type = 2, "of no type");
    assert_invalid(h.notes.values = NULL, "lacks its values");
    assert_invalid(h.values[0] = 1, "missing or shared");
    assert_invalid(h.text.size = 3, "NUL");
    assert_invalid(h.text.data = NULL, "lacks its bytes");
    assert_invalid(h.blob.size = 1, "blobs");
    assert_invalid(h.links.count = 0, "wrong number");
    assert_invalid(h.targets[0] = 3, "not there");
    assert_invalid(h.links.count = 2, "is repeated");
    assert_invalid((h.links.count = 2, h.targets[1] = 1), "out of order");
    assert_invalid((h.links.count = 2, h.targets[0] = 0), "beside one with no target");
}

TEST(document_calls_refuse_null_and_survive_failed_allocations) {
    weft_bytes save = SAVE(w, 0), out;
    weft_document_destroy(NULL);
    assert_null(weft_document_decode(NULL, save.data, save.size));
    assert_int_equal(weft_document_encode(NULL, NULL, &out), WEFT_ERROR_ARGUMENT);
    assert_int_equal(weft_document_diff(NULL, NULL, NULL, hear, NULL), WEFT_ERROR_ARGUMENT);
    assert_refused(f, weft_document_encode(w, NULL, &out), WEFT_ERROR_ARGUMENT, "weft_document_encode", "NULL");
    assert_refused(f, weft_document_diff(w, NULL, NULL, hear, NULL), WEFT_ERROR_ARGUMENT, "weft_document_diff", "NULL");
    fill_randomly(w, 2, 1500);
    save = SAVE(w, 0);
    weft_result result = WEFT_ERROR_MEMORY;
    for (uint64_t granted = 0; result != WEFT_OK; granted++) {
        told t = {0};
        heap_fail_after(&f->heap, granted, false);
        const weft_document *document = weft_document_decode(w, save.data, save.size);
        result = document ? weft_document_diff(w, document, document, hear, &t) : WEFT_ERROR_MEMORY;
        if (result == WEFT_OK) result = weft_document_encode(w, document, &out);
        weft_document_destroy(document);
        assert_int_equal(f->log.count, result != WEFT_OK);
        assert_true(!t.count && (result == WEFT_OK || f->log.errors[0].code == WEFT_ERROR_MEMORY));
        f->log.count = 0;
    }
    weft_bytes_free(w, &out);
}
