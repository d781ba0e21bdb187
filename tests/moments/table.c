/* The table in docs/where-to-call.md is read from that page, and each of its cells is compared with what the calls do.
 */
#include "calls.h"

#include <weft/recording.h>

#include <weft/json.h>

typedef enum column { SCOPE, HOOK, JOB, STEP, EXIT, COLUMN_COUNT } column;
typedef enum outcome { AT_ONCE, STAGED, REFUSED, OUTCOME_COUNT } outcome;
static const char *const outcome_names[OUTCOME_COUNT] = {"at once", "staged", "refused"};

enum { MAX_ROWS = 40, MAX_LINE = 1024, MAX_NAME = 64 };

typedef struct table_row {
    char calls[MAX_LINE];
    outcome cells[COLUMN_COUNT];
} table_row;

static struct {
    table_row rows[MAX_ROWS];
    int count;
} table;

static outcome read_cell(const char *cell) {
    assert_non_null(cell);
    for (outcome said = AT_ONCE; said < OUTCOME_COUNT; said++)
        if (strstr(cell, outcome_names[said]) == cell + 1) return said;
    fail_msg("the table has a cell that says \"%s\"", cell);
    return REFUSED;
}

static void read_table(void) {
    FILE *page = fopen(WEFT_TEST_DATA "/../../docs/where-to-call.md", "r");
    assert_non_null(page);
    table.count = 0;
    char line[MAX_LINE];
    while (fgets(line, sizeof line, page)) {
        if (line[0] != '|' || line[1] == '-') continue;
        if (strstr(line, "| Calls |") == line) {
            assert_non_null(
                strstr(line, "| In a scope | In a hook | In a job | In a fixed step | In a state's exit |"));
            continue;
        }
        assert_true(table.count < MAX_ROWS);
        table_row *row = &table.rows[table.count++];
        (void)snprintf(row->calls, sizeof row->calls, "%s", strtok(line, "|"));
        for (column place = SCOPE; place < COLUMN_COUNT; place++) row->cells[place] = read_cell(strtok(NULL, "|"));
    }
    assert_int_equal(fclose(page), 0);
}

/* A function is listed between backticks, and a phrase as it is. */
static bool lists(const char *text, const char *call) {
    char quoted[MAX_NAME];
    (void)snprintf(quoted, sizeof quoted, "`%s`", call);
    return strstr(text, strchr(call, ' ') ? call : quoted) != NULL;
}

static const table_row *row_of(const char *call) {
    const table_row *found = NULL;
    for (int i = 0; i < table.count; i++) {
        if (!lists(table.rows[i].calls, call)) continue;
        if (found) fail_msg("the table lists %s twice", call);
        found = &table.rows[i];
    }
    if (!found) fail_msg("the table does not list %s", call);
    return found;
}

static bool is_tried(fixture *f, const char *call) {
    for (int number = 0; choose_call(f, number); number++)
        if (strcmp(attempt.listed, call) == 0) return true;
    return false;
}

TEST(every_row_and_call_of_the_manuals_table_is_tried) {
    read_table();
    open_scene(f);
    bool row_is_tried[MAX_ROWS] = {false};
    for (int number = 0; choose_call(f, number); number++) row_is_tried[row_of(attempt.listed) - table.rows] = true;
    for (int i = 0; i < table.count; i++) {
        if (!row_is_tried[i]) fail_msg("nothing tries the row%s", table.rows[i].calls);
        for (char *word = strtok(table.rows[i].calls, "`"); word; word = strtok(NULL, "`"))
            if (strstr(word, "weft_") == word && !is_tried(f, word)) fail_msg("nothing tries %s", word);
    }
}

/* The ways of being in each column's place. A note under the table makes exceptions, which have tests of their own. */
static const struct place {
    const char *name;
    column column;
    moment when;
    void (*enter)(fixture *f, test_fn *calls); /* in place of `when` */
    const char *exceptions;
} places[] = {
    {"a loop", SCOPE, IN_LOOP, .exceptions = "`weft_update` `weft_update_frame` `weft_step`"},
    {"a query's callback", SCOPE, .when = IN_CALLBACK},
    {"a despawn's observer", SCOPE, .when = IN_DESPAWN_OBSERVER},
    {"a defer", SCOPE, .enter = in_defer,
     .exceptions = "`weft_update` `weft_update_frame` `weft_step` `weft_clear_entities` `weft_world_destroy`"},
    {"init", HOOK, .when = IN_INIT},
    {"drop", HOOK, .when = IN_DROP},
    {"group_by", HOOK, .when = IN_GROUP_BY},
    {"on_activated", HOOK, .when = IN_ACTIVATED},
    {"an observer of a new archetype", HOOK, .when = IN_ARCHETYPE_CREATED},
    {"make", HOOK, .enter = in_make,
     .exceptions = "`weft_resource_set` `weft_resource_add` `weft_resource_mut` `weft_resource_remove`"},
    {"a job", JOB, .when = IN_JOB},
    {"a fixed step", STEP, .when = IN_STEP},
    {"an exit", EXIT, .enter = in_exit},
    {"a blur", EXIT, .enter = in_blur},
};

/* What a program can see of the scene from any place. A call that is staged anywhere changes this. */
typedef struct sight {
    int32_t facts[8];
} sight;

static int events_heard;
static bool showed_at_once;

static int32_t health_of(weft_world *w, weft_entity e) {
    const Health *health = weft_get(w, e, Health);
    return health ? health->points : -1;
}

static sight look(weft_world *w, const fixture *f) {
    uint32_t steps;
    weft_buffer(w, attempt.walker, Step, &steps);
    return (sight){{(int32_t)steps, (int32_t)weft_world_stats(w).entities, events_heard, health_of(w, f->a),
                    health_of(w, f->b), weft_has(w, f->a, Frozen), weft_has(w, f->a, Likes),
                    weft_is_enabled(w, f->a, Burning)}};
}

static bool differ(sight one, sight other) { return memcmp(&one, &other, sizeof one) != 0; }

static void try_and_look(weft_world *w, fixture *f) {
    sight before = look(w, f);
    try_any_call(w, f);
    showed_at_once = differ(before, look(w, f));
}

static const char recording_path[] = "test_moments.weftrec";

static void visit_place(fixture *f, const struct place *place, test_fn *calls, const char *call) {
    open_scene(f);
    events_heard = 0;
    OBSERVE(f->w, f->a, Hit, .run = count_events, .ctx = &events_heard);
    OBSERVE(f->w, f->a, Ping, .run = count_events, .ctx = &events_heard);
    if (strcmp(call, "weft_trace_stop") == 0) assert_ok(weft_trace_start(f->w, 1));
    if (strstr(call, "weft_recording")) attempt.recording = weft_recording_open(f->w, recording_path);
    if (place->enter)
        place->enter(f, calls);
    else
        at_moment(f, place->when, calls);
}

static void check_cell(fixture *f, const struct place *place, const char *call, sight untouched, uint64_t hash) {
    const table_row *row = row_of(call);
    attempt.has_no_result = false;
    visit_place(f, place, try_and_look, call);
    bool shows_afterwards = differ(untouched, look(f->w, f));
    outcome seen = f->log.count ? REFUSED : shows_afterwards && !showed_at_once ? STAGED : AT_ONCE;
    if (seen != row->cells[place->column])
        fail_msg("%s in %s: the table says \"%s\", but it is \"%s\"", call, place->name,
                 outcome_names[row->cells[place->column]], outcome_names[seen]);
    if (!attempt.has_no_result && attempt.worked != (seen != REFUSED))
        fail_msg("%s in %s: its result and its errors disagree", call, place->name);
    if (seen == REFUSED) {
        assert_int_equal(f->log.count, 1);
        assert_int_equal(f->log.errors[0].code, WEFT_ERROR_STATE);
        f->log.count = 0;
        assert_false(shows_afterwards);
        assert_int_equal(hash_of(f->w), hash);
    } else if (row->cells[SCOPE] == STAGED || row->cells[JOB] == STAGED) {
        assert_true(shows_afterwards);
    }
}

static void keep_save(weft_world *w, saved_scene *saved, weft_bytes *bytes) {
    assert_true(bytes->size <= sizeof saved->data);
    saved->size = bytes->size;
    memcpy(saved->data, bytes->data, bytes->size);
    assert_ok(weft_file_write(w, saved->path, bytes->data, bytes->size));
    weft_bytes_free(w, bytes);
}

TEST(each_call_does_what_the_manuals_table_says) {
    read_table();
    open_scene(f);
    weft_bytes bytes;
    assert_ok(weft_save_memory(f->w, &bytes, NULL));
    keep_save(f->w, &binary, &bytes);
    assert_ok(weft_json_save_memory(f->w, &bytes, NULL));
    keep_save(f->w, &json, &bytes);
    const weft_save_desc one_entity = {.filter = f->driver};
    assert_ok(weft_save_memory(f->w, &bytes, &one_entity));
    keep_save(f->w, &binary_prefab, &bytes);
    assert_ok(weft_json_save_memory(f->w, &bytes, &one_entity));
    keep_save(f->w, &json_prefab, &bytes);
    assert_ok(weft_recording_close(weft_recording_start(f->w, &(weft_recording_desc){.path = recording_path})));

    for (const struct place *place = places; place < places + COUNT_OF(places); place++) {
        visit_place(f, place, no_calls, "");
        sight untouched = look(f->w, f);
        uint64_t hash = hash_of(f->w);
        for (int number = 0; choose_call(f, number); number++) {
            bool is_exception = place->exceptions && lists(place->exceptions, attempt.listed);
            if (!is_exception) check_cell(f, place, attempt.listed, untouched, hash);
        }
    }
    assert_int_equal(remove(binary.path) | remove(json.path) | remove(binary_prefab.path) | remove(json_prefab.path) |
                         remove(recording_path),
                     0);
}
