/* Random histories of emits, runs, restores, loads and changes of systems, against inboxes that are plain arrays. */
#include "json_text.h"
#include "support/inboxes.h"

enum { SYSTEMS = 4, FIXED_SYSTEMS = 2, TYPES = 3, MOST_EVENTS = 512, SNAPSHOTS = 3, SEEDS = 30, TURNS = 250 };

typedef struct queue {
    int32_t events[MOST_EVENTS];
    uint32_t count;
} queue;

typedef struct snapshot {
    weft_checkpoint *checkpoint;
    weft_bytes save;
    uint64_t hash;
    queue waiting[SYSTEMS][TYPES];
} snapshot;

typedef struct history {
    fixture *f;
    uint64_t random;
    int32_t serial;
    uint32_t receives[SYSTEMS]; /* a bit for each type; 0 where the system is absent */
    queue waiting[SYSTEMS][TYPES];
    snapshot checkpoints[SNAPSHOTS], saves[SNAPSHOTS];
    uint64_t delivered;
} history;

static history h;
static const char *const system_names[SYSTEMS] = {"late", "early", "sound", "draw"};
static const weft_phase system_phases[SYSTEMS] = {WEFT_PHASE_FIXED_LAST, WEFT_PHASE_FIXED_FIRST, WEFT_PHASE_UPDATE,
                                                  WEFT_PHASE_RENDER};

static uint32_t below(uint32_t limit) {
    h.random = h.random * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(h.random >> 33) % limit;
}

static const weft_type *event_type(uint32_t type) {
    return type == 0 ? WEFT_TYPE(Hit) : type == 1 ? WEFT_TYPE(Label) : WEFT_TYPE(Tracked);
}

static void emit_some(weft_world *w) {
    for (uint32_t left = below(4); left; left--) {
        uint32_t type = below(TYPES);
        int32_t n = ++h.serial;
        char text[16];
        snprintf(text, sizeof text, "%d", (int)n);
        const void *events[TYPES] = {&(Hit){n}, &(Label){text}, &(Tracked){n, NULL}};
        assert_ok(weft_emit_raw(w, WEFT_WORLD, event_type(type), events[type]));
        for (uint32_t system = 0; system < SYSTEMS; system++) {
            queue *q = &h.waiting[system][type];
            assert_true(q->count < MOST_EVENTS);
            if (h.receives[system] >> type & 1) q->events[q->count++] = n;
        }
    }
}

static int32_t number_of(uint32_t type, const void *events, uint32_t index) {
    if (type == 0) return ((const Hit *)events)[index].damage;
    return type == 1 ? (int32_t)strtol(((const Label *)events)[index].text, NULL, 10)
                     : ((const Tracked *)events)[index].value;
}

/* It emits first, which must not show in what it then reads. */
static void read_and_compare(weft_world *w, UNUSED double dt, void *ctx) {
    size_t system = (size_t)((uint32_t *)ctx - h.receives);
    queue wanted[TYPES];
    for (uint32_t type = 0; type < TYPES; type++) {
        wanted[type] = h.waiting[system][type];
        if (h.receives[system] >> type & 1) h.waiting[system][type].count = 0;
    }
    emit_some(w);
    for (uint32_t type = 0, count; type < TYPES; type++) {
        if (!(h.receives[system] >> type & 1)) continue;
        const void *events = weft_inbox_raw(w, event_type(type), &count);
        assert_int_equal(count, wanted[type].count);
        for (uint32_t i = 0; i < count; i++) assert_int_equal(number_of(type, events, i), wanted[type].events[i]);
        h.delivered += count;
    }
}

static bool is_lucky(UNUSED weft_world *w, UNUSED double dt, UNUSED void *ctx) { return below(3) != 0; }

static void add_system(uint32_t system) {
    weft_system_desc desc = {system_names[system],
                             system_phases[system],
                             read_and_compare,
                             .ctx = &h.receives[system],
                             .run_if = weft_if(is_lucky, NULL),
                             .replace = true};
    for (uint32_t type = 0, listed = 0; type < TYPES; type++)
        if (h.receives[system] >> type & 1) desc.receives[listed++] = event_type(type);
    assert_ok(weft_system_add(h.f->w, &desc));
}

static void change_system(void) {
    uint32_t system = below(SYSTEMS), old = h.receives[system], fresh = below(1 << TYPES);
    if (!old && !fresh) return;
    h.receives[system] = fresh;
    if (fresh)
        add_system(system);
    else
        assert_ok(weft_system_remove(h.f->w, system_names[system]));
    for (uint32_t type = 0; type < TYPES; type++)
        if (!fresh || (old & ~fresh) >> type & 1) h.waiting[system][type].count = 0;
}

static void remember(snapshot *s) {
    s->hash = hash_of(h.f->w);
    memcpy(s->waiting, h.waiting, sizeof h.waiting);
}

static void save_checkpoint(snapshot *s) {
    if (!s->checkpoint) s->checkpoint = weft_checkpoint_create(h.f->w);
    assert_ok(weft_checkpoint_save(s->checkpoint));
    remember(s);
}

static void go_back(const snapshot *s, bool frames_too) {
    if (!s->checkpoint) return;
    assert_ok(frames_too ? weft_checkpoint_restore(s->checkpoint) : weft_rollback(s->checkpoint));
    memcpy(h.waiting, s->waiting, (frames_too ? SYSTEMS : FIXED_SYSTEMS) * sizeof *h.waiting);
    assert_int_equal(hash_of(h.f->w), s->hash);
}

static void open_world(void) {
    assert_ok(register_hit(fixture_reopen(h.f, &(weft_world_desc){.auto_compact = below(2)})));
    memset(h.checkpoints, 0, sizeof h.checkpoints);
}

static void add_systems(void) {
    for (uint32_t system = 0; system < SYSTEMS; system++)
        if (h.receives[system]) add_system(system);
}

/* Into the same world, or into a new one before or after that gets its systems. */
static void load_save(const snapshot *s) {
    if (!s->save.data) return;
    uint32_t way = below(8);
    if (way < 2) open_world();
    if (way == 0) add_systems();
    weft_bytes json = below(4) ? (weft_bytes){0} : assert_round_trip(h.f->w, s->save);
    assert_ok(json.data ? weft_json_load_memory(h.f->w, json.data, json.size, NULL) : LOAD(h.f->w, s->save, 0));
    if (way == 1) add_systems();
    memset(h.waiting, 0, sizeof h.waiting);
    memcpy(h.waiting, s->waiting, FIXED_SYSTEMS * sizeof *h.waiting);
    assert_int_equal(hash_of(h.f->w), s->hash);
    weft_bytes again = SAVE(h.f->w, 0);
    assert_same_bytes(again, s->save);
}

static void take_turn(weft_world *w) {
    snapshot *checkpoint = &h.checkpoints[below(SNAPSHOTS)], *save = &h.saves[below(SNAPSHOTS)];
    switch (below(16)) {
    case 0:
    case 1: assert_ok(weft_step(w)); break;
    case 2: assert_ok(weft_update(w, below(3) / 60.0)); break;
    case 3:
    case 4:
    case 5: save_checkpoint(checkpoint); break;
    case 6:
    case 7: go_back(checkpoint, false); break;
    case 8: go_back(checkpoint, true); break;
    case 9: save->save = SAVE(w, 0), remember(save); break;
    case 10: load_save(save); break;
    case 11: change_system(); break;
    case 12: assert_ok(below(2) ? weft_compact(w, NULL, NULL) : weft_clear_entities(w)); break;
    default: emit_some(w);
    }
}

TEST(random_histories_deliver_each_event_exactly_once) {
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        memset(&h, 0, sizeof h);
        h.f = f, h.random = seed;
        open_world();
        for (uint32_t system = 0; system < SYSTEMS; system++) h.receives[system] = (1 << TYPES) - 1;
        add_systems();
        for (int turn = 0; turn < TURNS; turn++) {
            take_turn(f->w);
            assert_ok(weft_world_check(f->w));
        }
        assert_true(h.delivered > TURNS / 4);
    }
}
