/* JSON prefabs with transient types that own memory. */
#include "tanks.h"

#include <stdlib.h>

/* Its hooks trust `count`. */
typedef struct Mesh {
    char *points;
    int32_t count;
    const char *style;
} Mesh;

static bool copy_mesh(void *to, const void *from, UNUSED void *ctx) {
    const Mesh *original = from;
    char *points = malloc((size_t)original->count);
    if (!points) return false;
    *(Mesh *)to = (Mesh){memcpy(points, original->points, (size_t)original->count), original->count, original->style};
    return true;
}

static void drop_mesh(void *value, UNUSED void *ctx) { free(((Mesh *)value)->points); }

static const weft_type *add_mesh(weft_world *w, const char *name, weft_type_desc desc) {
    static char points[] = "ab";
    static const Mesh defaults = {points, sizeof points, "flat"};
    desc.type = &(weft_type){name, sizeof(Mesh), .align = _Alignof(Mesh)};
    desc.fields[0] = (weft_field)WEFT_FIELD(Mesh, points, "pointer");
    desc.fields[1] = (weft_field)WEFT_FIELD(Mesh, count, "int");
    desc.fields[2] = (weft_field)WEFT_FIELD(Mesh, style, "string");
    desc.drop = drop_mesh;
    desc.defaults = desc.copy ? &defaults : NULL;
    return define_type(w, name, &desc);
}

static const char *points_of(weft_world *w, weft_entity e, const weft_type *mesh) {
    return ((const Mesh *)weft_get_raw(w, e, mesh))->points;
}

TEST(transient_type_that_owns_memory_takes_its_defaults) {
    const weft_type *mesh = add_mesh(w, "Mesh", (weft_type_desc){.transient = true, .copy = copy_mesh});
    const weft_type *local =
        add_mesh(w, "Local", (weft_type_desc){.transient = true, .sparse = true, .copy = copy_mesh});
    weft_entity e = spawn_text(w, ONE("'Mesh': {}, 'Local': {'count': 3, 'style': 'flat'}"));
    assert_string_equal(points_of(w, e, mesh), "ab");
    assert_string_equal(points_of(w, e, local), "ab");

    char points[] = "abcdef";
    Mesh large = {points, sizeof points, "round"};
    assert_non_null(weft_prefab_from_entity(w, "tank", weft_spawn(w, weft_make_value(mesh, &large))));
    assert_string_equal(points_of(w, spawn_named(w, "tank"), mesh), "abcdef");
    assert_string_equal(points_of(w, spawn_text(w, TANK("'components': {'Mesh': {}}")), mesh), "ab");
}

TEST(text_cannot_set_the_fields_that_hooks_trust) {
    add_mesh(w, "Mesh", (weft_type_desc){.transient = true, .copy = copy_mesh});
    make_prefab(w, "tank", ONE("'Mesh': {}"));
    static const char *const cases[][2] = {
        {ONE("'Mesh': {'count': 900}"), "entities[0], Mesh.count: the type has a drop hook, so only code can set"},
        {ONE("'Mesh': {'style': 'flap'}"), "Mesh.style: the type has a drop hook"},
        {ONE("'Mesh': {'style': null}"), "Mesh.style: the type has a drop hook"},
        {TANK("'components': {'Mesh': {'count': 900}}"), "Mesh.count: the type has a drop hook, so only code can set"},
        {ONE("'Mesh': {'points': 1}"), "Mesh.points: only code can set a pointer"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_bad_prefab(f, cases[i][0], WEFT_ERROR_FORMAT, cases[i][1]);
}

TEST(local_type_that_cannot_be_copied_is_left_out) {
    const weft_type *sprite = add_mesh(w, "Sprite", (weft_type_desc){.transient = true, .sparse = true});
    const weft_type *shown = DEFINE(w, "Shown", .transient = true, .sparse = true, .needs = {sprite});
    weft_entity e = spawn_text(w, ONE("'Health': {}, 'Sprite': {}"));
    assert_true(weft_has(w, e, Health) && !weft_has_raw(w, e, sprite));
    e = spawn_text(w, ONE("'Shown': {}"));
    assert_true(weft_has_raw(w, e, shown) && !weft_has_raw(w, e, sprite));
}

TEST(type_that_a_prefab_cannot_hold_gets_advice_that_it_has_not_taken) {
    add_mesh(w, "Single", (weft_type_desc){.transient = true});
    add_mesh(w, "Lasting", (weft_type_desc){.copy = copy_mesh});
    assert_bad_prefab(f, ONE("'Single': {'count': 1}"), WEFT_ERROR_ARGUMENT, "give it a copy hook");
    assert_bad_prefab(f, ONE("'Lasting': {}"), WEFT_ERROR_ARGUMENT, "or make it transient");
}
