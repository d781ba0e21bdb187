/* What the suites about JSON prefabs share. */
#include "tanks.h"

enum { TREE_BYTES = 512 };

const char tank_text[] =
    "{'entities': ["
    " {'id': 'barrel', 'components': {'weft_name': {'text': 'barrel'}, 'weft_child_of': {'target': 'gun'}}},"
    " {'id': 'hull', 'enabled': {'Burning': false}, 'components': {"
    "   'weft_name': {'text': 'hull'}, 'Position': {'x': 1, 'y': 2}, 'Health': {'points': 70}, 'Burning': {'damage': "
    "3},"
    "   'Aim': {'at': 'barrel'}, 'Tracked': {'bytes': {'hex': '07070707'}},"
    "   'Cargo': [{'what': 'shells', 'packer': 'gun', 'count': 9}, {'what': 'tea', 'packer': 'hatch'}],"
    "   'Likes': [{'target': 'gun', 'amount': 1}, {'target': 'hatch', 'amount': 2}]}},"
    " {'id': 'gun', 'components': {'weft_name': {'text': 'gun'}, 'weft_child_of': {'target': 'hull'},"
    "   'Gun': {'damage': 5, 'range': 40}, 'Cargo': {'what': 'oil', 'count': 2}}},"
    " {'id': 'hatch', 'components': {'weft_name': {'text': 'hatch'}, 'weft_child_of': {'target': 'hull'},"
    "   'Follows': {'target': 'gun', 'delay': 0.5}, 'Shield': {'strength': 4}}, 'enabled': {'Shield': true}}]}";

weft_prefab *add_tank(weft_world *w) {
    assert_ok(weft_register_component(w, Cargo, .buffer = true,
                                      .fields = {WEFT_FIELD(Cargo, what, "string"), WEFT_FIELD(Cargo, packer, "entity"),
                                                 WEFT_FIELD(Cargo, count, "int")}));
    assert_ok(weft_register_component(
        w, Gun, .formerly = "Cannon", .needs = {WEFT_TYPE(Velocity)},
        .fields = {WEFT_RENAMED_FIELD(Gun, damage, "int", "power"), WEFT_FIELD(Gun, range, "int")}));
    return make_prefab(w, "tank", tank_text);
}

weft_prefab *try_prefab(weft_world *w, const char *name, const char *text) {
    weft_bytes json = double_quoted(text);
    return weft_json_prefab_memory(w, name, json.data, json.size);
}

weft_prefab *make_prefab(weft_world *w, const char *name, const char *text) {
    weft_prefab *prefab = try_prefab(w, name, text);
    if (!prefab) fail_msg("%s", weft_last_error(w)->message);
    return prefab;
}

weft_entity spawn_named(weft_world *w, const char *prefab) {
    weft_entity root = weft_spawn_prefab_raw(w, weft_prefab_find(w, prefab), NULL, 0);
    if (!root) fail_msg("%s", weft_last_error(w)->message);
    return root;
}

weft_entity spawn_text(weft_world *w, const char *text) {
    return spawn_named(w, weft_prefab_name(make_prefab(w, "latest", text)));
}

typedef struct tree_walk {
    weft_world *world;
    const char *name;
    weft_entity found;
    char text[TREE_BYTES];
} tree_walk;

static void append(tree_walk *walk, const char *text) {
    strncat(walk->text, text, TREE_BYTES - 1 - strlen(walk->text));
}

static bool visit(weft_entity e, UNUSED uint32_t depth, void *ctx) {
    tree_walk *walk = ctx;
    const weft_name *name = weft_get(walk->world, e, weft_name);
    if (name && walk->name && !walk->found && strcmp(name->text, walk->name) == 0) walk->found = e;
    if (walk->text[0] && strchr(walk->text, '\0')[-1] != '(') append(walk, " ");
    append(walk, name ? name->text : "?");
    append(walk, "(");
    assert_ok(weft_sources_raw(walk->world, e, WEFT_TYPE(weft_child_of), visit, walk));
    char *last = strchr(walk->text, '\0') - 1;
    if (*last == '(')
        *last = '\0';
    else
        append(walk, ")");
    return true;
}

weft_entity part_of(weft_world *w, weft_entity root, const char *name) {
    tree_walk walk = {w, .name = name};
    visit(root, 0, &walk);
    return walk.found;
}

void assert_tree(weft_world *w, weft_entity root, const char *wanted) {
    tree_walk walk = {.world = w};
    visit(root, 0, &walk);
    assert_string_equal(walk.text, wanted);
}

void assert_bad_prefab(fixture *f, const char *text, weft_result code, const char *subject) {
    if (try_prefab(f->w, "bad", text)) fail_msg("accepted: %.300s", text);
    if (!strstr(f->log.errors[0].message, ": prefab \"bad\": ")) fail_msg("%s", f->log.errors[0].message);
    assert_error(f, code, "weft_json_prefab_memory", subject);
    assert_null(weft_prefab_find(f->w, "bad"));
}
