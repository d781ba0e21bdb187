/* Comparing all that can be read from Weft with the reference. */
#include "game.h"

#define REQUIRE_OF(e, condition, what) \
    REQUIRE(condition, ID " differs in %s: %s", ID_PARTS((e)->id), roles[type].name, what)

const void *look_up(weft_entity id, int type) {
    if (!(game.looked_up & ONLY(type))) game.lookups[type] = weft_lookup_of_raw(game.w, handles[type]);
    game.looked_up |= ONLY(type);
    return weft_lookup_get_raw(&game.lookups[type], id);
}

static void compare_component(const entity *e, int type) {
    const void *bytes = is_buffer(type) ? weft_buffer_raw(game.w, e->id, handles[type], NULL)
                                        : weft_get_raw(game.w, e->id, handles[type]);
    bool is_on = !(ENABLEABLE & ONLY(type)) || e->on & ONLY(type);
    REQUIRE_OF(e, bytes, "it is missing");
    int64_t number = is_buffer(type) ? read_buffer(game.w, e->id, type) : unpack(type, bytes);
    REQUIRE_OF(e, number == e->numbers[type], "the value");
    REQUIRE_OF(e, weft_is_enabled_raw(game.w, e->id, handles[type]) == is_on, "the enable bit");
    if (weft_is_dirty_raw(weft_archetype_of(game.w, e->id), handles[type]))
        REQUIRE_OF(e, may_show_change(e, type, ref.frame_ended), "it is dirty for no reason");
    else
        REQUIRE_OF(e, !must_show_change(e, type, ref.frame_ended), "it is not dirty");
}

static bool is_edge(const void *bytes, const edge *wanted) {
    return bytes && *(const weft_entity *)bytes == wanted->target && unpack(wanted->type, bytes) == wanted->number;
}

static void compare_edges(const entity *e, int type) {
    const edge *wanted = next_edge(e, type, WEFT_NONE), first = first_value(e, type);
    REQUIRE_OF(e, is_edge(weft_get_raw(game.w, e->id, handles[type]), &first), "the first edge");
    weft_entity after = WEFT_NONE;
    for (; wanted; after = wanted->target, wanted = next_edge(e, type, after)) {
        const void *bytes = weft_next_edge_raw(game.w, e->id, handles[type], after);
        REQUIRE_OF(e, is_edge(bytes, wanted), "a listed edge");
        REQUIRE_OF(e, weft_get_edge_raw(game.w, e->id, handles[type], wanted->target) == bytes, "an edge by target");
    }
    REQUIRE_OF(e, !weft_next_edge_raw(game.w, e->id, handles[type], after), "an edge too many");
}

/* Gives the number of marks that the entity has. One that is switched off counts for nothing else. */
static uint32_t compare_marks(const entity *e) {
    uint32_t count = 0;
    for (int state = 0; state < STATE_COUNT; state++) {
        EACH_TYPE(type, names_restore(state) ? EFFECTS : 0) {
            const weft_type *mark = game.marks[state][type];
            REQUIRE_OF(e, weft_is_enabled_raw(game.w, e->id, mark) == ((e->held[state] & ONLY(type)) != 0), mark->name);
            count += weft_has_raw(game.w, e->id, mark);
        }
    }
    return count;
}

static void compare_signature(const entity *e) {
    uint32_t length = count_types(e->has & ~SPARSE) + compare_marks(e);
    type_set seen = 0;
    for (size_t i = 0; i < e->edges.count; i++) {
        int type = e->edges.items[i].type;
        length += !roles[type].sparse && seen & ONLY(type);
        seen |= ONLY(type);
    }
    REQUIRE(!weft_archetype_type_at(weft_archetype_of(game.w, e->id), length, NULL), ID " has a type too many",
            ID_PARTS(e->id));
}

static bool hears_pings(const audience *a) {
    for (int i = 0; i < a->count; i++)
        if (!a->listeners[i].of_despawn) return true;
    return false;
}

void compare_entity(weft_entity id) {
    const entity *e = find_alive(id);
    REQUIRE(weft_is_alive(game.w, id) == (e != NULL), ID " should be %s", ID_PARTS(id), e ? "alive" : "dead");
    EACH_TYPE(type, (game.palette | SPARSE | BUFFERS) & (e ? ~e->has : ~(type_set)0))
    REQUIRE(!weft_has_raw(game.w, id, handles[type]), ID " should have no %s", ID_PARTS(id), roles[type].name);
    EACH_TYPE(type, game.palette & ~BUFFERS) {
        REQUIRE(look_up(id, type) == weft_get_raw(game.w, id, handles[type]), "a lookup of %s is wrong about " ID,
                roles[type].name, ID_PARTS(id));
    }
    if (!e) return;
    REQUIRE(weft_is_despawning(game.w, id) == e->despawning, ID " differs in whether it is despawning", ID_PARTS(id));
    REQUIRE(weft_has_observers(game.w, id, Ping) == hears_pings(&e->audience), ID " differs in observers",
            ID_PARTS(id));
    EACH_TYPE(type, e->has & COMPONENTS) compare_component(e, type);
    EACH_TYPE(type, e->has & RELATIONSHIPS) compare_edges(e, type);
    compare_signature(e);
}

static bool collect(weft_entity e, uint32_t depth, void *ctx) {
    (void)depth;
    APPEND(*(id_list *)ctx, e);
    return true;
}

id_list sources_of(weft_entity target, int type) {
    id_list sources = {0};
    REQUIRE_OK(weft_sources_raw(game.w, target, handles[type], collect, &sources));
    return sources;
}

/* Once the order of edges that were linked together has been seen, it has to stay. */
static size_t compare_sources(const entity *target, int type) {
    id_list sources = sources_of(target->id, type);
    uint64_t latest = 0, first_seen = ref.time + 1;
    for (size_t i = 0; i < sources.count; i++) {
        const entity *source = find_alive(sources.items[i]);
        edge *link = source ? find_edge(source, type, target->id) : NULL;
        REQUIRE_OF(target, link && link->linked < first_seen, "a stray or repeated source");
        REQUIRE_OF(target, link->linked >= latest, "the order of its sources");
        trace_digest(source->id);
        latest = link->linked;
        link->linked = ++ref.time;
    }
    free(sources.items);
    return sources.count;
}

typedef struct descent {
    int type;
    bool seen[MAX_POPULATION + 1];
    weft_traversal traversal;
} descent;

static const entity *next_source(const entity *target, int type, uint64_t *after) {
    const entity *earliest = NULL;
    uint64_t linked = UINT64_MAX;
    EACH_ALIVE(e) {
        const edge *link = find_edge(e, type, target->id);
        if (link && link->linked > *after && link->linked < linked) earliest = e, linked = link->linked;
    }
    *after = linked;
    return earliest;
}

static void descend(descent *d, const entity *from, uint32_t depth) {
    int type = d->type;
    uint64_t after = 0;
    d->seen[slot_of(from->id)] = true;
    for (const entity *e = next_source(from, type, &after); e; e = next_source(from, type, &after)) {
        if (d->seen[slot_of(e->id)]) continue;
        REQUIRE_OF(e, weft_traversal_next(&d->traversal) && d->traversal.entity == e->id && d->traversal.depth == depth,
                   "its place in a traversal");
        descend(d, e, depth + 1);
    }
}

static void compare_traversal(const entity *root, int type) {
    descent d = {.type = type};
    weft_traversal_open_raw(&d.traversal, game.w, root->id, handles[type]);
    descend(&d, root, 1);
    REQUIRE_OF(root, !weft_traversal_next(&d.traversal), "a descendant too many");
}

static void compare_ancestors(const entity *e, int type) {
    id_list ancestors = {0};
    REQUIRE_OK(weft_walk_up_raw(game.w, e->id, handles[type], MAX_POPULATION, collect, &ancestors));
    for (size_t i = 0; i < ancestors.count; i++) {
        const edge *up = next_edge(e, type, WEFT_NONE);
        REQUIRE_OF(e, up && up->target == ancestors.items[i], "its ancestors");
        e = find(up->target);
    }
    REQUIRE_OF(e, !next_edge(e, type, WEFT_NONE), "an ancestor too few");
    free(ancestors.items);
}

void compare_index(int type) {
    enum { MAX_TRAVERSED = 500 };
    size_t edges = 0, sources = 0;
    const entity *root = NULL, *leaf = NULL;
    EACH_ALIVE(e) {
        size_t count = compare_sources(e, type);
        sources += count;
        if (count && (!root || ref.time % 2)) root = e;
        for (size_t i = 0; i < e->edges.count; i++)
            if (e->edges.items[i].type == type && e->edges.items[i].target) edges++, leaf = e;
    }
    REQUIRE(edges == sources, "the index of %s lists %zu of %zu edges", roles[type].name, sources, edges);
    if (root && now.used < MAX_TRAVERSED) compare_traversal(root, type);
    if (leaf && roles[type].cascade_delete) compare_ancestors(leaf, type);
}

static void compare_keys(void) {
    for (int64_t number = 1; number < KEY_COUNT; number++) {
        char text[TEXT_BYTES];
        spell(number, text);
        const entity *holder = find_key(number);
        REQUIRE(weft_key_find(game.w, text) == (holder ? holder->id : WEFT_NONE), "the key \"%s\" is wrong", text);
    }
}

static void compare_world_values(void) {
    const void *treasure = weft_resource_raw(game.w, handles[TREASURE]);
    REQUIRE((treasure ? unpack(TREASURE, treasure) : 0) == now.treasure, "the resource differs");
    const char *top = weft_state_peek(game.w);
    REQUIRE(now.state_depth ? top && !strcmp(top, roles[FIRST_STATE + now.states[now.state_depth - 1]].name) : !top,
            "the state on top differs");
    weft_time clocks = weft_world_time(game.w);
    REQUIRE(clocks.step == now.step, "the count of steps differs");
    REQUIRE(clocks.frame == now.frame && clocks.elapsed == (double)now.frames_begun * FRAME_SECONDS,
            "the frame clock differs");
    REQUIRE(weft_is_staging(game.w) == is_staging(), "the worlds differ in whether a scope is open");
}

static void count_active(weft_span *span, void *ctx) {
    long *active = ctx;
    for (int i = 0; span->count && i < QUERY_COUNT; i++)
        active[i] += matches_archetype(&ref.queries[i], find(span->entities[0]));
}

static void compare_watchers(void) {
    long active[QUERY_COUNT] = {0};
    REQUIRE_OK(weft_archetypes_each(game.w, count_active, active));
    for (int i = 0; i < QUERY_COUNT; i++) {
        if (!ref.queries[i].watched) continue;
        REQUIRE(game.watchers[i].archetypes == active[i], "query #%d's activations do not balance", i);
        REQUIRE(game.watchers[i].rows == rows_watched(i), "query #%d's added and removed rows do not balance", i);
    }
}

long rows_watched(int index) {
    long rows = 0;
    EACH_ALIVE(e) rows += matches_structure(&ref.queries[index], e);
    return rows;
}

static void compare_books(void) {
    long tokens = game.fixed_tokens + tokens_in(&now);
    for (int i = 0; i < CHECKPOINT_COUNT; i++) tokens += tokens_in(&checkpoints[i].contents);
    for (int i = 0; i < PREFAB_COUNT; i++)
        if (ref.prefabs[i]) tokens += tokens_of(ref.prefabs[i]->parts, ref.prefabs[i]->count);
    long lingering = ref.tokens_being_read; /* Weft may drop these as soon as nobody can read them. */
    for (int i = 0; i < TRACKER_COUNT; i++) {
        tokens += game.followers[i].tokens;
        lingering += game.followers[i].former_tokens;
    }
    REQUIRE(live_tokens() >= tokens && live_tokens() <= tokens + lingering, "%ld values await their drop, not %ld",
            live_tokens(), tokens);
    weft_stats stats = weft_world_stats(game.w);
    REQUIRE(stats.entities == now.used, "the stats count %u entities, not %u", stats.entities, now.used);
    REQUIRE(!game.uses_heap || (stats.bytes == game.heap.bytes && !game.heap.misuses), "the allocator's books differ");
}

void compare_worlds(void) {
    type_set in_use = 0;
    for (const entity *e = now.slots; e < now.slots + now.slot_count; e++) {
        compare_entity(e->id);
        REQUIRE(e->life != FREE || !e->filling || !ref.hears_despawns, ID " had no despawn event", ID_PARTS(e->id));
        in_use |= e->has;
    }
    EACH_TYPE(type, (in_use | game.palette) & RELATIONSHIPS) {
        if (roles[type].sparse || roles[type].reverse_index) compare_index(type);
    }
    if (game.palette & ONLY(KEY)) compare_keys();
    compare_world_values();
    compare_prefabs();
    if (is_staging()) return;
    if (game.has_watchers) compare_watchers();
    compare_books();
    REQUIRE_OK(weft_world_check(game.w));
}

static uint64_t digest_of_contents(void) {
    uint64_t digest = (uint64_t)now.treasure + scramble((uint64_t)now.state_depth + scramble(now.step));
    digest += digest_of_fixed_inboxes();
    EACH_ALIVE(e) {
        uint64_t own = scramble(e->id) + scramble(e->on);
        for (int state = 0; state < STATE_COUNT; state++) own = scramble(own + e->held[state]);
        EACH_TYPE(type, e->has & COMPONENTS & ~TRANSIENT & ~LOCAL) own += digest_of_value(type, e->numbers[type]);
        for (size_t i = 0; i < e->edges.count; i++)
            own +=
                scramble(e->edges.items[i].target + digest_of_value(e->edges.items[i].type, e->edges.items[i].number));
        digest += scramble(own);
    }
    return digest;
}

static void check_stamp(uint64_t hash) {
    uint64_t before = game.stamp;
    REQUIRE_OK(weft_world_stamp(game.w, NULL, &game.stamp));
    REQUIRE(game.stamp != before || hash == game.stamped_hash, "the hash has changed, and the stamp has not");
    game.stamped_hash = hash;
}

fingerprint take_fingerprint(void) {
    fingerprint print = {.contents = digest_of_contents()};
    REQUIRE_OK(weft_world_hash(game.w, &print.hash));
    if (game.watches_stamp) check_stamp(print.hash);
    WEFT_EACH_MATCH(span, game.w, {.with_disabled = true}) {
        for (uint32_t i = 0; i < span->count; i++) print.row_order = scramble(print.row_order + span->entities[i]);
        EACH_TYPE(type, TRANSIENT) print.has_transient |= weft_archetype_has_raw(span->archetype, handles[type]);
    }
    return print;
}
