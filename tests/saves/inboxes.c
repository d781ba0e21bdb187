/* Inboxes in saves: what is kept, what a load does to them, migration, damage, and the JSON form. */
#include "support/inboxes.h"
#include "json_text.h"
#include "support/buffers.h"

#define FIXED WEFT_PHASE_FIXED_UPDATE
#define FRAME WEFT_PHASE_UPDATE
#define SAMPLE WEFT_TEST_DATA "/inboxes.weft"

static void ignore_events(UNUSED weft_world *w, UNUSED double dt, UNUSED void *ctx) {}

#define RECEIVER(w, name, phase, ...) SYSTEM(w, name, phase, ignore_events, .receives = {__VA_ARGS__})

static weft_world *reopen(fixture *f) {
    assert_ok(register_hit(fixture_reopen(f, NULL)));
    return f->w;
}

/* A save in which these Hits wait for "a". It leaves the fixture with a new world. */
#define SAVED_HITS(f, ...) \
    (RECEIVER(reopen(f), "a", FIXED, WEFT_TYPE(Hit)), EMIT_HITS((f)->w, __VA_ARGS__), save_and_reopen(f))

static weft_bytes save_and_reopen(fixture *f) {
    weft_bytes save = SAVE(f->w, 0);
    reopen(f);
    return save;
}

static uint32_t version_of(weft_world *w, weft_bytes save) {
    const weft_document *document = weft_document_decode(w, save.data, save.size);
    uint32_t version = weft_document_version(document);
    weft_document_destroy(document);
    return version;
}

INBOX_TEST(only_events_for_a_fixed_system_change_a_save) {
    weft_bytes plain = SAVE(w, 0);
    RECEIVER(w, "fixed", FIXED, WEFT_TYPE(Position), WEFT_TYPE(weft_on_spawn));
    RECEIVER(w, "frame", FRAME, WEFT_TYPE(Hit));
    EMIT_HITS(w, 1);
    weft_bytes same = SAVE(w, 0);
    assert_same_bytes(same, plain);
    assert_int_equal(version_of(w, same), 1);
    assert_ok(weft_emit(w, WEFT_WORLD, Position, {1, 2}));
    assert_int_equal(version_of(w, SAVE(w, 0)), 2);
    assert_int_equal(version_of(w, SAVE(w, .without_resources = true)), 1);
}

TEST(load_replaces_the_fixed_inboxes_and_empties_those_of_frames) {
    weft_bytes save = SAVED_HITS(f, 1, 2);
    w = f->w;
    HIT_READER(f, "a", FIXED);
    HIT_READER(f, "b", FIXED);
    HIT_READER(f, "frame", FRAME);
    EMIT_HITS(w, 3);
    assert_ok(LOAD(w, save, 0));
    EMIT_HITS(w, 4);
    run_once(w);
    assert_notes(f, "a:1,2,4 b:4 frame:4");
}

TEST(saved_inbox_waits_for_its_system_and_takes_nothing_new_meanwhile) {
    weft_bytes save = SAVED_HITS(f, 1, 2);
    assert_ok(LOAD(w = f->w, save, 0));
    EMIT_HITS(w, 3);
    assert_false(weft_has_observers(w, WEFT_WORLD, Hit));
    assert_ok(weft_compact(w, NULL, NULL));
    weft_bytes again = SAVE(w, 0);
    assert_same_bytes(again, save);
    HIT_READER(f, "a", FRAME);
    run_once(w);
    HIT_READER(f, "a", FIXED, .replace = true);
    run_once(w);
    assert_notes(f, "a:1,2");

    assert_ok(LOAD(w = reopen(f), save, 0));
    SYSTEM(w, "a", FIXED, .run = ignore_events);
    assert_ok(weft_system_remove(w, "a"));
    assert_int_equal(version_of(w, SAVE(w, 0)), 1);
}

INBOX_TEST(inboxes_go_with_the_resources) {
    HIT_READER(f, "fixed", FIXED);
    HIT_READER(f, "frame", FRAME);
    EMIT_HITS(w, 1);
    weft_bytes bare = SAVE(w, .without_resources = true), filtered = SAVE(w, .filter = QUERY_OF(w, Position));
    EMIT_HITS(w, 2);
    assert_ok(LOAD(w, bare, 0));
    run_once(w);
    assert_ok(LOAD(w, filtered, 0));
    run_once(w);
    assert_notes(f, "fixed:1,2 frame:1,2 fixed:1");
}

INBOX_TEST(scene_or_prefab_brings_no_events_and_needs_none_of_their_types) {
    weft_spawn(w, WEFT_VALUE(Position, {5, 0}));
    RECEIVER(w, "a", FIXED, WEFT_TYPE(Hit), WEFT_TYPE(Position));
    EMIT_HITS(w, 1);
    assert_ok(weft_emit(w, WEFT_WORLD, Position, {1, 2}));
    weft_bytes save = SAVE(w, 0), json = assert_round_trip(w, save);
    RECEIVER(w = fixture_reopen(f, NULL), "a", FIXED, WEFT_TYPE(Position));
    assert_ok(LOAD(w, save, .instantiate = true, .on_dropped = note_dropped, .ctx = f));
    assert_ok(weft_json_load_memory(w, json.data, json.size, &(weft_load_desc){.instantiate = true}));
    weft_spawn_prefab_raw(w, weft_prefab_from_save(w, "binary", save.data, save.size), NULL, 0);
    weft_spawn_prefab_raw(w, weft_json_prefab_memory(w, "text", json.data, json.size), NULL, 0);
    assert_notes(f, "");
    assert_int_equal(count_with(w, Position), 4);
    assert_int_equal(version_of(w, SAVE(w, 0)), 1);
}

static void load_and_read(weft_world *w, double dt, void *ctx) {
    fixture *f = ((speaker *)ctx)->f;
    if (!f->calls++) {
        weft_bytes save = SAVE(w, 0);
        EMIT_HITS(w, 2);
        assert_ok(LOAD(w, save, 0));
        assert_ok(LOAD(w, save, 0));
    }
    note_hits(w, dt, ctx);
    note(f, "%u %u", weft_inbox_count(w, weft_on_before_save), weft_inbox_count(w, weft_on_after_load));
}

INBOX_TEST(frame_system_keeps_its_events_through_its_own_load_and_hears_of_each) {
    SYSTEM(w, "a", FRAME, load_and_read, .ctx = SAYS(f, "a"),
           .receives = {WEFT_TYPE(Hit), WEFT_TYPE(weft_on_before_save), WEFT_TYPE(weft_on_after_load)});
    EMIT_HITS(w, 1);
    run_once(w);
    run_once(w);
    assert_notes(f, "a:1 0 0 1 2");
}

TEST(event_that_a_save_cannot_hold_is_refused_and_a_transient_one_left_out) {
    weft_bytes save;
    assert_ok(weft_register_component(w, Hit));
    RECEIVER(w, "a", FIXED, WEFT_TYPE(Hit));
    EMIT_HITS(w, 1);
    assert_refused(f, weft_save_memory(w, &save, NULL), WEFT_ERROR_ARGUMENT, "weft_save_memory", "Hit");

    save = SAVED_HITS(f, 1);
    assert_ok(weft_register_component(w = fixture_reopen(f, NULL), Hit, .transient = true));
    HIT_READER(f, "a", FIXED);
    EMIT_HITS(w, 2);
    assert_int_equal(version_of(w, SAVE(w, 0)), 1);
    assert_ok(LOAD(w, save, .on_dropped = note_dropped, .ctx = f));
    run_once(w);
    assert_notes(f, "Hit");
}

/* ---- The sample, which has an event of every kind of type. It may never change. ---- */

static void note_sample(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    const Cargo *cargo = weft_inbox(w, Cargo, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "%s*%u@%u", cargo[i].name, cargo[i].amount, slot_of(cargo[i].owner));
    const Likes *likes = weft_inbox(w, Likes, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "l%d@%u", likes[i].amount, slot_of(likes[i].target));
    const Score *scores = weft_inbox(w, Score, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "s%d", (int)scores[i].points);
    const Tracked *tracked = weft_inbox(w, Tracked, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "t%d", tracked[i].value);
    const weft_on_despawn *despawns = weft_inbox(w, weft_on_despawn, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "-%u", slot_of(despawns[i].entity));
    const weft_on_state_enter *entered = weft_inbox(w, weft_on_state_enter, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "%s/%s", entered[i].state, entered[i].other ? entered[i].other : "");
    note(ctx, "%u", weft_inbox_count(w, Stunned));
}

static weft_world *open_sample(fixture *f) {
    assert_ok(register_buffers(reopen(f)));
    weft_state_create(f->w, &(weft_state_desc){.name = "play"});
    return f->w;
}

static void add_sample_systems(fixture *f) {
    static speaker damage;
    damage = (speaker){f, "damage"};
    SYSTEM(f->w, "damage", FIXED, note_hits, .ctx = &damage, .receives = {WEFT_TYPE(Hit)});
    SYSTEM(f->w, "all sorts", FIXED, note_sample, .ctx = f,
           .receives = {WEFT_TYPE(weft_on_state_enter), WEFT_TYPE(Tracked), WEFT_TYPE(Cargo), WEFT_TYPE(Likes),
                        WEFT_TYPE(Score), WEFT_TYPE(Stunned), WEFT_TYPE(weft_on_despawn), WEFT_TYPE(Hit)});
}

static weft_bytes make_sample(fixture *f) {
    weft_world *w = open_sample(f);
    add_sample_systems(f);
    weft_entity porter = weft_spawn(w, WEFT_VALUE(Cargo, {WEFT_NONE, "salt", 1}));
    assert_ok(weft_despawn(w, weft_spawn_empty(w)));
    assert_ok(weft_state_push(w, "play"));
    EMIT_HITS(w, 30, -4);
    assert_ok(weft_emit(w, WEFT_WORLD, Cargo, {porter, "ore", 2}));
    assert_ok(weft_emit(w, WEFT_WORLD, Cargo, {WEFT_NONE, "wool", 3}));
    assert_ok(weft_emit(w, WEFT_WORLD, Likes, {porter, 5}));
    for (int i = 0; i < 2; i++) assert_ok(weft_emit(w, WEFT_WORLD, Score, {6 + i}));
    assert_ok(weft_emit(w, WEFT_WORLD, Tracked, {8, NULL}));
    for (int i = 0; i < 3; i++) assert_ok(weft_signal(w, WEFT_WORLD, Stunned));
    return SAVE(w, 0);
}

TEST(sample_is_still_written_byte_for_byte_and_has_its_hash) {
    weft_bytes made = make_sample(f);
    weft_bytes committed = read_whole(f->w, SAMPLE), json = assert_round_trip(f->w, made);
    assert_same_bytes(made, committed);
    committed = read_whole(f->w, WEFT_TEST_DATA "/inboxes.json");
    assert_same_bytes(json, committed);
    assert_int_equal(hash_of(f->w), 0xa6ac2e59041844b7u);
}

TEST(sample_loads_before_or_after_its_systems_are_added) {
    make_sample(f);
    uint64_t hash = hash_of(f->w);
    for (int systems_first = 0; systems_first < 2; systems_first++) {
        w = open_sample(f);
        if (systems_first) add_sample_systems(f);
        assert_ok(weft_load_file(w, SAMPLE, NULL));
        if (!systems_first) add_sample_systems(f);
        assert_int_equal(hash_of(w), hash);
        assert_null(weft_resource(w, Score));
        assert_ok(weft_step(w));
        assert_notes(f, "damage:30,-4 ore*2@1 wool*3@0 l5@1 s6 s7 t8 -2 play/ 3");
        assert_live(f, 0);
    }
}

/* ---- Migration ---- */

static void note_pairs(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    const float *pairs = weft_inbox_raw(w, weft_type_find(w, "Blow"), &count);
    for (size_t i = 0; i < count; i++) note(ctx, "%g,%g", (double)pairs[2 * i], (double)pairs[2 * i + 1]);
}

/* The new name puts Blow before Frozen, where Hit came after it. */
INBOX_TEST(events_migrate_as_values_do) {
    RECEIVER(w, "a", FIXED, WEFT_TYPE(Hit), WEFT_TYPE(Frozen));
    RECEIVER(w, "b", FIXED, WEFT_TYPE(Hit));
    EMIT_HITS(w, 1, 2);
    assert_ok(weft_signal(w, WEFT_WORLD, Frozen));
    weft_bytes save = SAVE(w, 0);
    for (int buffer = 0; buffer < 2; buffer++) {
        const weft_type *blow =
            DEFINE(w = fixture_reopen(f, NULL), "Blow", .formerly = "Hit", .defaults = (float[]){7, 0},
                   .buffer = buffer, .fields = {{"added", .type = "float"}, {"force", "float", .formerly = "damage"}});
        SYSTEM(w, "a", FIXED, note_pairs, .ctx = f, .receives = {blow});
        assert_ok(LOAD(w, save, 0));
        assert_ok(weft_world_check(w));
        assert_ok(weft_step(w));
        assert_notes(f, "7,1 7,2");
    }
}

TEST(signals_of_a_tag_that_has_gained_data_take_its_defaults) {
    RECEIVER(w, "a", FIXED, DEFINE(w, "Blow", 0));
    for (int i = 0; i < 2; i++) assert_ok(weft_emit_raw(w, WEFT_WORLD, weft_type_find(w, "Blow"), NULL));
    weft_bytes save = SAVE(w, 0);
    for (int buffer = 0; buffer < 2; buffer++) {
        const weft_type *blow = DEFINE(w = fixture_reopen(f, NULL), "Blow", .defaults = (float[]){3, 4},
                                       .buffer = buffer, .fields = {{"xy", .type = "float[2]"}});
        SYSTEM(w, "a", FIXED, note_pairs, .ctx = f, .receives = {blow});
        assert_ok(LOAD(w, save, 0));
        assert_ok(weft_step(w));
        assert_notes(f, "3,4 3,4");
    }
}

TEST(event_that_no_longer_fits_or_has_no_type_is_refused) {
    weft_bytes save = SAVED_HITS(f, 1, 300);
    DEFINE(fixture_reopen(f, NULL), "Hit", .fields = {{"damage", .type = "int8_t"}});
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "inbox of \"a\", Hit[1].damage: 300 does not fit", 0);
    w = fixture_reopen(f, NULL);
    assert_load_refused(f, save, WEFT_ERROR_MISSING, "Hit", 0);
    assert_ok(LOAD(w, save, .skip_unknown = true, .on_dropped = note_dropped, .ctx = f));
    assert_notes(f, "Hit");
    assert_int_equal(version_of(w, SAVE(w, 0)), 1);
}

/* ---- Documents ---- */

#define assert_invalid(edit, cause)                                                                           \
    (document = *decoded, document.inboxes = memcpy(inboxes, decoded->inboxes, sizeof inboxes), (void)(edit), \
     assert_refused(f, weft_document_encode(w, &document, &save), WEFT_ERROR_FORMAT, "weft_document_encode", cause))

TEST(each_rule_of_inboxes_in_a_document_is_enforced) {
    weft_bytes save = make_sample(f);
    const weft_document *decoded = weft_document_decode(w = f->w, save.data, save.size);
    weft_document document;
    weft_document_inbox inboxes[9];
    assert_int_equal(decoded->inbox_count, COUNT_OF(inboxes));
    assert_invalid(document.inboxes = NULL, "a list is missing");
    assert_invalid((document.has_resources = false, document.resource_count = 0), "only with resources");
    assert_invalid(inboxes[0].system = NULL, "unnamed");
    assert_invalid(inboxes[0].system = "", "unnamed");
    assert_invalid(inboxes[8].system = "a", "out of order");
    assert_invalid(inboxes[2] = inboxes[1], "repeated");
    assert_invalid(inboxes[8].events.type = document.type_count, "of no type");
    assert_invalid(inboxes[8].events.count = 0, "number of events");
    assert_invalid(inboxes[8].events.count = WEFT_MAX_INBOX + 1, "number of events");
    assert_invalid(inboxes[8].events.values = NULL, "lacks its values");
    assert_invalid(inboxes[0].events.starts = &inboxes[0].events.count, "lengths");
    assert_invalid(inboxes[0].events.values = document.tables->columns->values, "missing or shared");
    weft_document_destroy(decoded);
}

TEST(damaged_inboxes_are_refused_or_load_soundly) {
    enum { VERSION_OFFSET = 8, CHECKSUM_BYTES = 8, TAIL = 420 };
    weft_bytes save = make_sample(f);
    unsigned char *bytes = save.data;
    w = f->w;
    bytes[VERSION_OFFSET] = 1;
    reseal(save);
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "version or flags", 0);
    bytes[VERSION_OFFSET] = 2;
    int loads = 0, refusals = 0;
    for (size_t at = save.size - TAIL; at < save.size - CHECKSUM_BYTES; at++)
        for (unsigned flip = 1; flip < 256; flip *= 8) {
            bytes[at] ^= (unsigned char)flip;
            reseal(save);
            weft_result result = LOAD(w, save, 0);
            bytes[at] ^= (unsigned char)flip;
            if (result) assert_error(f, WEFT_ERROR_FORMAT, "weft_load_memory", "");
            ++*(result ? &refusals : &loads);
            assert_ok(weft_world_check(w));
        }
    assert_true(loads > 100 && refusals > 100);
}

static bool note_difference(const weft_difference *difference, void *ctx) {
    note(ctx, "%s;", difference->message);
    return true;
}

TEST(differences_name_the_system_the_event_and_the_field) {
    weft_bytes saves[] = {SAVED_HITS(f, 1, 2), SAVED_HITS(f, 1, 5, 6), SAVE(f->w, 0)};
    const weft_document *documents[COUNT_OF(saves)];
    w = f->w;
    for (size_t i = 0; i < COUNT_OF(saves); i++) documents[i] = weft_document_decode(w, saves[i].data, saves[i].size);
    assert_ok(weft_document_diff(w, documents[0], documents[0], note_difference, f));
    assert_ok(weft_document_diff(w, documents[0], documents[1], note_difference, f));
    assert_notes(f, "inbox of \"a\", Hit: 2 events != 3; inbox of \"a\", Hit[1].damage: 2 != 5;");
    assert_ok(weft_document_diff(w, documents[2], documents[0], note_difference, f));
    assert_ok(weft_document_diff(w, documents[0], documents[2], note_difference, f));
    assert_notes(f, "inbox of \"a\", Hit: 0 events != 2; inbox of \"a\", Hit: 2 events != 0;");
    for (size_t i = 0; i < COUNT_OF(saves); i++) weft_document_destroy(documents[i]);
}

/* ---- JSON ---- */

#define WITH_INBOXES(inboxes) "{'entities': [{'id': 'ogre'}], 'resources': {}, 'inboxes': " inboxes "}"

static void note_aims(weft_world *w, UNUSED double dt, void *ctx) {
    uint32_t count;
    const Aim *aims = weft_inbox(w, Aim, &count);
    for (uint32_t i = 0; i < count; i++) note(ctx, "@%u", slot_of(aims[i].at));
}

INBOX_TEST(text_gives_events_in_any_order_of_systems_with_labels_and_defaults) {
    HIT_READER(f, "a", FIXED);
    SYSTEM(w, "z", FIXED, note_aims, .ctx = f, .receives = {WEFT_TYPE(Aim)});
    assert_ok(load_text(w,
                        WITH_INBOXES("{'z': {'Hit': [], 'Aim': {'at': 'ogre'}}, 'm': {}, 'n': {'Gone': [{'x': 1}]},"
                                     " 'a': {'Hit': [{'damage': 4}, {}]}}"),
                        &(weft_load_desc){.skip_unknown = true}));
    assert_ok(weft_step(w));
    assert_notes(f, "a:4,0 @1");
}

#define assert_text_refused(text, code, subject) \
    assert_refused(f, load_text(w, text, NULL), code, "weft_json_load_memory", subject)

INBOX_TEST(mistakes_in_a_text_are_placed) {
    assert_text_refused(WITH_INBOXES("[]"), WEFT_ERROR_FORMAT, "inboxes");
    assert_text_refused(WITH_INBOXES("{'a': [{}]}"), WEFT_ERROR_FORMAT, "inbox of \"a\"");
    assert_text_refused(WITH_INBOXES("{'a': {'hit': [{}]}}"), WEFT_ERROR_MISSING, "use \"Hit\"");
    assert_text_refused(WITH_INBOXES("{'a': {'Hit': [{}, {'dmg': 1}]}}"), WEFT_ERROR_FORMAT,
                        "inbox of \"a\", Hit[1].dmg: there is no such field");
    assert_text_refused(WITH_INBOXES("{'': {'Hit': [{}]}}"), WEFT_ERROR_FORMAT, "name");
    assert_text_refused("{'entities': [], 'inboxes': {'a': {'Hit': [{}]}}}", WEFT_ERROR_FORMAT, "add \"resources\"");
    assert_text_refused(
        repeated("{'entities': [], 'resources': {}, 'inboxes': {'a': {'Frozen': [", "{},", WEFT_MAX_INBOX, "{}]}}}"),
        WEFT_ERROR_LIMIT, "at most 1048576");
    weft_bytes save = save_of_text(w, "{'types': {'weft_on_after_load': {}}, 'entities': [], 'resources': {},"
                                      " 'inboxes': {'a': {'weft_on_after_load': [{}]}}}");
    assert_load_refused(f, save, WEFT_ERROR_FORMAT, "no fixed system can receive it", 0);
}
