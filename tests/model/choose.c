/* Turning bytes into the arguments of calls. */
#include "game.h"

enum { MAX_NUMBER = 64, MAX_SALT = 64, MAX_SPAWN_VALUES = 4 };

int choose_from(type_set set) {
    for (uint32_t skip = pick(count_types(set)); skip; skip--) set &= set - 1;
    return first_type(set);
}

int choose_type(type_set allowed) { return choose_from(game.palette & allowed ? game.palette & allowed : allowed); }

/* While weft_placeholder comes or goes, whether a callback's call meets a placeholder is Weft's choice. */
static type_set changeable_types(void) {
    return (COMPONENTS | RELATIONSHIPS) & ~(game.callbacks_react ? ONLY(PLACEHOLDER) : 0);
}

static int choose_changed_type(void) { return choose_type(changeable_types()); }

weft_entity choose_entity(weft_entity focus) {
    enum { TRIES = 4, RARE = 32 };
    uint32_t way = pick(RARE);
    if (focus && way < RARE / 3) return focus;
    if (way >= RARE - 2 * RECENT_IDS && game.recent[way % RECENT_IDS]) return game.recent[way % RECENT_IDS];
    const entity *e = &now.slots[pick(now.slot_count + 1) % COUNT_OF(now.slots)];
    for (int i = 0; i < TRIES && e->life == FREE && now.used; i++) e = &now.slots[pick(now.slot_count)];
    if (way == RARE / 2 && e->id > WEFT_MAX_SLOTS) return e->id - WEFT_MAX_SLOTS;
    return e->id ? e->id : WEFT_MAX_SLOTS - 1;
}

static int64_t choose_number(int type) {
    switch (roles[type].shape) {
    case SHAPE_NONE: return 0;
    case SHAPE_ENTITY: return (int64_t)choose_entity(WEFT_NONE);
    case SHAPE_TEXT: return pick(type == KEY ? KEY_COUNT : MAX_NUMBER);
    default: return 1 + pick(MAX_NUMBER);
    }
}

value choose_value(int type, weft_entity focus) {
    value v = {.type = type, .given = is_relationship(type) || (roles[type].shape != SHAPE_NONE && !one_in(6))};
    if (v.given) v.number = choose_number(type);
    if (is_relationship(type)) v.target = choose_entity(focus);
    if (is_buffer(type)) v.length = 1;
    if (type == CARGO && v.given) v.aim = choose_entity(focus);
    return v;
}

static void give(call *c, value v) { c->values[c->value_count++] = v; }
static void name_type(call *c, int type) { give(c, (value){.type = type}); }

static void choose_spawn_values(call *c, weft_entity focus) {
    for (uint32_t i = pick(MAX_SPAWN_VALUES + 1); i; i--) give(c, choose_value(choose_from(game.palette), focus));
}

static void choose_batch_spawn(call *c) {
    type_set types = 0;
    for (uint32_t i = pick(MAX_SPAWN_VALUES); i; i--) types |= ONLY(choose_from(game.palette));
    EACH_TYPE(type, types) name_type(c, type);
    type_set fillable = types & (WRITABLE | BUFFERS);
    if (fillable && one_in(2)) c->filled = ONLY(choose_from(fillable));
    c->count = 1 + pick(one_in(2) ? ref.max_entities - ref.max_entities / 4 : MAX_CHOSEN_IDS);
    if (c->kind == CALL_BATCH_SPAWN_AT) choose_batch_ids(c);
}

/* Mostly in an archetype that holds rows, whose columns then move while none of its rows changes. */
static void choose_reserve(call *c, weft_entity focus) {
    const entity *like = find_alive(choose_entity(focus));
    c->count = pick(ref.max_entities - now.used + 2);
    EACH_TYPE(type, like ? like->has & COMPONENTS : ONLY(choose_type(COMPONENTS))) {
        if (c->value_count < MAX_VALUES) name_type(c, type);
    }
}

static bool choose_edge(call *c, bool writable) {
    const entity *e = find_alive(c->subject);
    if (!e || !e->edges.count) return false;
    const edge *chosen = &e->edges.items[pick((uint32_t)e->edges.count)];
    give(c, (value){.type = chosen->type, .given = writable, .number = choose_number(PLAIN), .target = chosen->target});
    return chosen->target && (!writable || (roles[chosen->type].shape == SHAPE_NUMBER && !roles[chosen->type].sparse));
}

static bool choose_write(call *c) {
    if (c->kind == CALL_WRITE && one_in(3)) return choose_edge(c, true);
    int type =
        choose_type(c->kind == CALL_WRITE ? WRITABLE : COMPONENTS & ~SPARSE & ~BUFFERS & ~ONLY(KEY) & ~ONLY(CHECKED));
    give(c, (value){.type = type, .given = true, .number = choose_number(type)});
    return c->kind == CALL_WRITE || (find_alive(c->subject) && roles[type].shape != SHAPE_NONE);
}

/* Which rows a batch on a `changed` query takes depends on whole archetypes, which the reference does not have. */
static bool choose_query(call *c) {
    c->index = (int)pick(QUERY_COUNT);
    c->filter = ref.queries[c->index];
    return !c->filter.changed && game.watchers[c->index].query;
}

/* Observers end somewhere inside a despawn, so those of an entity that is despawning are left alone. */
static bool choose_address(call *c, weft_entity focus) {
    c->index = (int)pick(LISTENERS);
    c->subject = c->kind != CALL_CLEAR_OBSERVERS && one_in(3) ? WEFT_WORLD : choose_entity(focus);
    c->of_despawn = c->subject && !trace.depth && one_in(3);
    if (!c->subject) return true;
    return (weft_is_alive(game.w, c->subject) || (!trace.depth && find(c->subject))) &&
           !weft_is_despawning(game.w, c->subject);
}

/* An event at an entity's address must reach no inbox. */
static bool choose_post(call *c, weft_entity focus) {
    int type = choose_from(game.events & POSTED ? game.events & POSTED : POSTED);
    give(c, (value){.type = type, .given = roles[type].shape != SHAPE_NONE, .number = choose_number(type)});
    if (one_in(8)) c->subject = choose_entity(focus);
    return !c->subject || weft_is_alive(game.w, c->subject);
}

static bool choose_for_entity(call *c, weft_entity focus) {
    c->subject = choose_entity(focus);
    switch (c->kind) {
    case CALL_CLONE: c->on = c->on && !trace.depth; return true;
    case CALL_DESPAWN: c->on = c->on && c->salt % 4; return true;
    case CALL_SET:
        give(c, choose_value(choose_changed_type(), focus));
        if (is_buffer(c->values[0].type)) c->values[0].length = choose_length();
        return true;
    case CALL_PUSH:
    case CALL_ERASE:
    case CALL_RESIZE:
    case CALL_WRITE_ITEM: give(c, choose_value(choose_type(BUFFERS), focus)); return choose_edit(c);
    case CALL_MISUSE:
        name_type(c, choose_from(game.palette));
        return is_open(c->subject) && !weft_is_despawning(game.w, c->subject);
    case CALL_ADD:
    case CALL_REMOVE: name_type(c, choose_changed_type()); return true;
    case CALL_REMOVE_EDGE: return choose_edge(c, false);
    case CALL_SET_ENABLED:
        /* Mid-batch, whether a callback's flip reaches another row before the batch does is Weft's choice. */
        if (trace.depth) c->subject = focus;
        name_type(c, choose_type(ENABLEABLE));
        return true;
    case CALL_WRITE:
    case CALL_SET_ROW: return choose_write(c);
    default: return true;
    }
}

/* Mid-batch, whether a callback's edit reaches another row before the batch writes it is Weft's choice. */
static bool choose_for_query(call *c, weft_entity focus) {
    switch (c->kind) {
    case CALL_BATCH_SET: give(c, choose_value(choose_type(changeable_types() & ~ref.unsettled), focus)); break;
    case CALL_BATCH_ADD:
    case CALL_BATCH_REMOVE: name_type(c, choose_changed_type()); break;
    case CALL_BATCH_SET_ENABLED: name_type(c, choose_type(ENABLEABLE)); break;
    case CALL_BATCH_FILL:
        name_type(c, choose_type((WRITABLE | BUFFERS) & ~ref.unsettled));
        c->filled = ONLY(c->values[0].type);
        break;
    default: break;
    }
    return choose_query(c);
}

bool choose_arguments(call *c, weft_entity focus) {
    uint32_t bits = pick(MAX_SALT);
    c->on = bits % 2;
    c->salt = bits / 2;
    if (is_query_batch_kind(c->kind) || c->kind == CALL_PARALLEL_LOOP) return choose_for_query(c, focus);
    switch (c->kind) {
    case CALL_SPAWN_AT:
        choose_spawn_values(c, focus);
        choose_spawn_at(c);
        return true;
    case CALL_SPAWN: choose_spawn_values(c, focus); return true;
    case CALL_SPAWN_PREFAB: return choose_prefab_spawn(c, focus);
    case CALL_PREFAB_FROM_ENTITY:
    case CALL_PREFAB_FROM_SAVE: return choose_making(c, focus);
    case CALL_SPAWN_BUNDLE:
        c->index = (int)pick(BUNDLE_COUNT);
        for (int i = 0; i < BUNDLE_REQUIRES; i++) give(c, choose_value(bundle_requires[c->index][i], focus));
        add_bundle_parts(c);
        return true;
    case CALL_BATCH_SPAWN:
    case CALL_BATCH_SPAWN_AT: choose_batch_spawn(c); return true;
    case CALL_SET_RESOURCE: give(c, choose_value(TREASURE, focus)); return true;
    case CALL_OBSERVE:
    case CALL_STOP_OBSERVING:
    case CALL_CLEAR_OBSERVERS:
    case CALL_EMIT: return choose_address(c, focus);
    case CALL_POST: return choose_post(c, focus);
    case CALL_SORT: choose_sort(c); return game.watchers[c->index].query;
    case CALL_TRACK:
    case CALL_POLL: return choose_tracker_call(c);
    case CALL_ADD_SYSTEM:
    case CALL_REMOVE_SYSTEM: choose_system_call(c); return true;
    case CALL_PUSH_STATE: c->index = (int)pick(STATE_COUNT); return true;
    case CALL_REPLACE_QUERY: c->filter = choose_filter(); /* fall through */
    case CALL_OPEN_LOOP: c->index = (int)pick(QUERY_COUNT); return true;
    case CALL_RESERVE: choose_reserve(c, focus); return true;
    case CALL_CHECKPOINT:
    case CALL_RESTORE: c->index = (int)pick(CHECKPOINT_COUNT); return true;
    case CALL_LOAD: return saved.taken;
    case CALL_STEP:
    case CALL_UPDATE: return !is_staging() && !game.is_ticking;
    case CALL_FRAME_END: return !is_staging();
    default: return c->kind > CALL_SET_ROW || choose_for_entity(c, focus);
    }
}
