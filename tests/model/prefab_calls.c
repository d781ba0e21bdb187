/* Choosing the calls on prefabs, and making them on Weft. */
#include "game.h"

#include <weft/json.h>

/* The reference takes quadratic time over a prefab. */
enum { MOST_PARTS = 200 };

static const char *const prefab_names[PREFAB_COUNT] = {"tank", "flock", "door"};

/* ---- Seeing a tree at its turn ---- */

/* Without spawn events the parts' IDs can only be read from the tree, which the next staged call may take apart. So a
 * batch that matches nothing is staged behind the spawn, and the `drop` of its value looks at the tree. */
typedef struct Lookout {
    weft_entity root;
} Lookout;
WEFT_DECLARE(Lookout);

static bool note_part(weft_entity e, uint32_t depth, void *root) {
    (void)depth;
    APPEND(trace.parts, (seen_part){*(const weft_entity *)root, e});
    return true;
}

static void note_parts(weft_entity root) {
    if (weft_is_alive(game.w, root)) weft_traverse(game.w, root, weft_child_of, note_part, &root);
}

static bool copy_lookout(void *to, const void *from, void *ctx) {
    (void)ctx;
    *(Lookout *)to = *(const Lookout *)from;
    return true;
}

static void drop_lookout(void *lookout, void *ctx) {
    (void)ctx;
    weft_entity root = ((const Lookout *)lookout)->root;
    if (root) note_parts(root);
}

void create_lookout(void) {
    weft_type_desc desc = {.type = WEFT_TYPE(Lookout), .transient = true, .copy = copy_lookout, .drop = drop_lookout};
    REQUIRE_OK(weft_register_raw(game.w, &desc));
    game.no_entities = weft_query_create(game.w, &(weft_query_desc){.include = {WEFT_TYPE(Lookout)}});
}

static bool hides_ids(const call *c) { return !ref.hears_spawns && ref.prefabs[c->index]->count > 1; }

/* ---- Choosing ---- */

static uint32_t size_of_tree(weft_entity root) {
    uint32_t size = 0;
    EACH_ALIVE(e) size += is_under(e->id, CHILD_OF, root);
    return size;
}

bool choose_making(call *c, weft_entity focus) {
    c->index = (int)pick(PREFAB_COUNT);
    if (c->kind == CALL_PREFAB_FROM_SAVE) /* In a callback the reference lags, and hides_ids would be misled. */
        return saved.taken && saved.contents.used <= MOST_PARTS && (!trace.depth || ref.hears_spawns);
    c->subject = choose_entity(focus);
    const entity *e = find_alive(c->subject);
    const edge *up = e && c->on ? next_edge(e, CHILD_OF, WEFT_NONE) : NULL;
    if (up) c->subject = up->target;
    return size_of_tree(c->subject) <= MOST_PARTS;
}

/* A target that is itself staged dies if its spawn fails. */
static bool targets_may_die(const call *c) {
    for (int i = 0; i < c->value_count; i++)
        if (find(c->values[i].target) && !find_alive(c->values[i].target)) return true;
    for (size_t i = 0; i < ref.log.count; i++)
        if (ref.log.items[i].kind != CALL_SPAWN_PREFAB) return true;
    return trace.depth != 0;
}

/* A tree whose given parent has died by its turn goes within that turn, and only spawn events could tell its IDs. */
bool may_lose_targets(const call *c) {
    for (int i = 0; i < c->value_count; i++)
        if (CASCADES & ONLY(c->values[i].type) && hides_ids(c)) return false;
    return true;
}

/* Weft has a shortcut for a spawn that gives the same types as the one before, so most do. */
bool choose_prefab_spawn(call *c, weft_entity focus) {
    enum { MOST_GIVEN = 3 };
    if (!ref.prefab_count) return false;
    c->index = ref.prefab_order[pick((uint32_t)ref.prefab_count)];
    given_types *given = &game.given[c->index];
    if (one_in(4)) {
        given->count = (int)pick(MOST_GIVEN + 1);
        for (int i = 0; i < given->count; i++) given->types[i] = choose_from(game.palette);
    }
    for (int i = 0; i < given->count; i++) c->values[c->value_count++] = choose_value(given->types[i], focus);
    return may_lose_targets(c) || !targets_may_die(c);
}

/* ---- Performing ---- */

static weft_prefab *prefab_from_save(const char *name) {
    if (game.save_is_json) return weft_json_prefab_memory(game.w, name, (const char *)game.save.data, game.save.size);
    return weft_prefab_from_save(game.w, name, game.save.data, game.save.size);
}

weft_result make_prefab(const call *c) {
    const char *name = prefab_names[c->index];
    weft_prefab *made =
        c->kind == CALL_PREFAB_FROM_SAVE ? prefab_from_save(name) : weft_prefab_from_entity(game.w, name, c->subject);
    if (!made) return game.last_error;
    REQUIRE(!game.prefabs[c->index] || game.prefabs[c->index] == made, "\"%s\" got another handle", name);
    game.prefabs[c->index] = made;
    return WEFT_OK;
}

weft_entity spawn_prefab(weft_world *w, const call *c, const weft_value *values) {
    bool is_staged = weft_is_staging(w);
    if (hides_ids(c) && !is_staged) game.reactions_left = 0;
    weft_entity root = weft_spawn_prefab_raw(w, game.prefabs[c->index], values, (size_t)c->value_count);
    if (!root || !hides_ids(c)) return root;
    if (is_staged)
        weft_batch_set(game.no_entities, WEFT_VALUE(Lookout, {root}));
    else
        note_parts(root);
    return root;
}

void compare_prefabs(void) {
    for (int i = 0; i < PREFAB_COUNT; i++) {
        const weft_prefab *found = weft_prefab_find(game.w, prefab_names[i]);
        REQUIRE(found == game.prefabs[i] && !found == !ref.prefabs[i], "\"%s\" finds the wrong prefab",
                prefab_names[i]);
        REQUIRE(!found || !strcmp(weft_prefab_name(found), prefab_names[i]), "\"%s\" lost its name", prefab_names[i]);
        const weft_prefab *listed = i < ref.prefab_count ? game.prefabs[ref.prefab_order[i]] : NULL;
        REQUIRE(weft_prefab_at(game.w, (uint32_t)i) == listed, "the list of prefabs is wrong at %d", i);
    }
}
