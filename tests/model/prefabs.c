/* What a prefab holds, and what a spawn of it places. */
#include "game.h"

/* The parts of a prefab have this ID and those after it, which no entity can have. */
#define FIRST_PART ((weft_entity)1 << 60)

/* A staged spawn may need a content that has been replaced, so all last until the episode ends. */
static LIST(prefab *) all_made;

void forget_prefabs(void) {
    for (size_t i = 0; i < all_made.count; i++) {
        prefab *p = all_made.items[i];
        for (uint32_t part = 0; part < p->count; part++) free(p->parts[part].edges.items);
        free(p->parts);
        free(p);
    }
    all_made.count = 0;
}

/* ---- Making ---- */

static const entity *next_child(const contents *in, weft_entity parent, uint64_t *after) {
    const entity *earliest = NULL;
    uint64_t linked = UINT64_MAX;
    for (const entity *e = in->slots; e < in->slots + in->slot_count; e++) {
        const edge *up = e->life == ALIVE ? find_edge(e, CHILD_OF, parent) : NULL;
        if (up && up->linked > *after && up->linked < linked) earliest = e, linked = up->linked;
    }
    *after = linked;
    return earliest;
}

static void pair_with_parts(pairing *p, const contents *in, const entity *e) {
    uint64_t after = 0;
    pair(p, e->id, FIRST_PART + p->copies.count);
    for (const entity *child = next_child(in, e->id, &after); child; child = next_child(in, e->id, &after))
        pair_with_parts(p, in, child);
}

static void remove_what_states_gave(entity *part) {
    for (int state = 0; state < STATE_COUNT; state++) {
        part->has &= ~ONLY(FIRST_STATE + state) & ~part->held[state];
        part->held[state] = 0;
    }
}

static const prefab *copy_parts(const pairing *p, const contents *in, type_set left_out) {
    prefab *made = malloc(sizeof *made);
    entity *parts = calloc(p->copies.count, sizeof *parts);
    REQUIRE(made && parts, "the test itself is out of memory");
    *made = (prefab){parts, (uint32_t)p->copies.count};
    APPEND(all_made, made);
    for (uint32_t i = 0; i < made->count; i++) {
        parts[i].id = p->copies.items[i];
        copy_entity(p, &parts[i], &in->slots[slot_of(p->originals.items[i])], 0);
        remove_what_states_gave(&parts[i]);
        parts[i].has &= ~left_out;
    }
    return made;
}

static const entity *only_root(const contents *in) {
    const entity *root = NULL;
    for (const entity *e = in->slots; e < in->slots + in->slot_count; e++) {
        if (e->life != ALIVE || next_edge(e, CHILD_OF, WEFT_NONE)) continue;
        if (root) return NULL;
        root = e;
    }
    return root;
}

outcomes follow_making(const call *c) {
    bool from_save = c->kind == CALL_PREFAB_FROM_SAVE;
    const contents *in = from_save ? &saved.contents : &now;
    const entity *root = from_save ? only_root(in) : find_alive(c->subject);
    if (!root) return OUTCOME(from_save ? WEFT_ERROR_FORMAT : WEFT_ERROR_DEAD_ENTITY);
    pairing p = {.outsiders = from_save ? OUTSIDERS_GO : OUTSIDERS_STAY};
    pair_with_parts(&p, in, root);
    const prefab *made = copy_parts(&p, in, from_save ? TRANSIENT : 0);
    free_pairing(&p);
    for (uint32_t i = 0; i < made->count; i++)
        if (made->parts[i].has & UNIQUES) return CANNOT_DUPLICATE;
    if (!ref.prefabs[c->index]) ref.prefab_order[ref.prefab_count++] = c->index;
    ref.prefabs[c->index] = made;
    return SUCCESS;
}

/* ---- Spawning ---- */

outcomes refusals_of_prefab(const call *c) {
    uint32_t further_slots = c->prefab->count - is_staging();
    return now.used + further_slots > ref.max_entities ? OUTCOME(WEFT_ERROR_LIMIT) : 0;
}

/* Only Weft knows the IDs. Spawn events give them depth first, and failing those the tree has been looked at. */
static void pair_with_ids(pairing *p, const call *c, bool root_is_heard) {
    id_list ids = {0};
    if (root_is_heard || !ref.hears_spawns) APPEND(ids, c->made);
    if (ref.hears_spawns) peek_spawns(&ids, c->prefab->count);
    for (size_t i = 0; i < trace.parts.count; i++)
        if (trace.parts.items[i].root == c->made) APPEND(ids, trace.parts.items[i].id);
    REQUIRE(ids.count == c->prefab->count && ids.items[0] == c->made, ID " came with %zu entities, not %u",
            ID_PARTS(c->made), ids.count, c->prefab->count);
    for (uint32_t i = 0; i < ids.count; i++) pair(p, c->prefab->parts[i].id, ids.items[i]);
    free(ids.items);
}

/* The root's own edge gives way even to one whose target has died. */
static void lay_over_root(const call *c, entity *root, uint64_t linked) {
    for (int i = 0; i < c->value_count; i++) {
        value v = spawned_value(c, i);
        if (is_overridden(c, i)) continue;
        if (roles[v.type].exclusive) remove_type(root, v.type);
        put_or_lose(root, &v, linked);
    }
}

void place_prefab(const call *c) {
    const entity *staged_root = find(c->made);
    if (staged_root && staged_root->despawning) return;
    pairing p = {.outsiders = LIVING_OUTSIDERS_STAY};
    pair_with_ids(&p, c, staged_root != NULL);
    size_t first_new = staged_root != NULL;
    for (size_t i = first_new; i < p.copies.count; i++) reserve(p.copies.items[i]);
    for (size_t i = first_new; i < p.copies.count; i++)
        tell_world((notice){NOTICE_SPAWNED, 0, p.copies.items[i], 0}, hear);
    for (size_t i = 0; i < p.copies.count; i++) {
        entity *e = find(p.copies.items[i]);
        if (e->despawning) continue;
        change before = begin_change(e);
        uint64_t linked = ++ref.time;
        copy_entity(&p, e, &c->prefab->parts[i], linked);
        if (!i) lay_over_root(c, e, linked);
        add_state_tag(c, e);
        end_change(&before, true);
    }
    free_pairing(&p);
}
