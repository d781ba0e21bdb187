/* Listing the schedule, and how declared systems are grouped. */
#include "support/support.h"

static void visit_nothing(UNUSED weft_span *span, UNUSED double dt, UNUSED void *ctx) {}
static void do_nothing(UNUSED weft_world *w, UNUSED double dt, UNUSED void *ctx) {}
static bool always(UNUSED weft_world *w, UNUSED double dt, UNUSED void *ctx) { return true; }

#define RUNS(w, name, ...) SYSTEM(w, name, WEFT_PHASE_UPDATE, do_nothing, __VA_ARGS__)
#define VISITS(w, name, ...) SYSTEM(w, name, WEFT_PHASE_UPDATE, .each = visit_nothing, __VA_ARGS__)

/* Notes the update phase's systems, and after the last of each group why it ended. */
static bool note_entry(const weft_schedule_entry *entry, void *ctx) {
    static const char *const ends[] = {[WEFT_BREAK_STRUCTURAL] = "|structural",
                                       [WEFT_BREAK_UNDECLARED] = "|undeclared",
                                       [WEFT_BREAK_CONDITION] = "|condition",
                                       [WEFT_BREAK_SHARED_QUERY] = "|query"};
    fixture *f = ctx;
    assert_int_equal(entry->group, f->calls);
    f->calls += entry->break_after != WEFT_BREAK_NONE;
    assert_int_equal(entry->next == NULL, entry->break_after == WEFT_BREAK_PHASE);
    if (entry->phase != WEFT_PHASE_UPDATE) return true;
    note(f, "%s", entry->name);
    if (entry->break_after == WEFT_BREAK_CONFLICT)
        note(f, "|%s:%s", entry->conflict_system, entry->conflict_type->name);
    else if (ends[entry->break_after])
        note(f, "%s", ends[entry->break_after]);
    return true;
}

static void assert_groups(fixture *f, const char *wanted) {
    f->calls = 0;
    assert_ok(weft_schedule_each(f->w, note_entry, f));
    assert_notes(f, wanted);
}

TEST(group_ends_where_one_writes_what_another_touches) {
    RUNS(w, "a", .reads = {WEFT_TYPE(Velocity)}, .writes = {WEFT_TYPE(Position)});
    RUNS(w, "b", .reads = {WEFT_TYPE(Velocity)}, .writes = {WEFT_TYPE(Health)});
    RUNS(w, "c", .reads = {WEFT_TYPE(Position)});
    RUNS(w, "d", .writes = {WEFT_TYPE(Health), WEFT_TYPE(Score)});
    RUNS(w, "e", .writes = {WEFT_TYPE(Position)});
    RUNS(w, "f", .writes = {WEFT_TYPE(Score)});
    RUNS(w, "g", .writes = {WEFT_TYPE(Score)});
    assert_groups(f, "a b |a:Position c d |c:Position e f |f:Score g");
}

TEST(query_counts_as_read) {
    RUNS(w, "a", .writes = {WEFT_TYPE(Burning)});
    VISITS(w, "b", .query = QUERY(w, .exclude = {WEFT_TYPE(Burning)}), .writes = {WEFT_TYPE(Health)});
    VISITS(w, "c", .query = QUERY(w, .changed = {WEFT_TYPE(Health)}), .writes = {WEFT_TYPE(Likes)});
    VISITS(w, "d", .query = QUERY(w, .via = {{.path = {WEFT_TYPE(Likes)}}}), .writes = {WEFT_TYPE(Shield)});
    VISITS(w, "e", .query = QUERY(w, .via = {{.path = {WEFT_TYPE(Owes)}, .exclude = {WEFT_TYPE(Shield)}}}),
           .reads = {WEFT_TYPE(Score)});
    assert_groups(f, "a |a:Burning b |b:Health c |c:Likes d |d:Shield e");
}

TEST(systems_conflict_over_a_query_only_if_it_has_changes_to_use_up) {
    weft_query *plain = QUERY_OF(w, Health), *watching = QUERY(w, .changed = {WEFT_TYPE(Health)});
    VISITS(w, "a", .query = plain, .reads = {WEFT_TYPE(Score)});
    VISITS(w, "b", .query = watching, .reads = {WEFT_TYPE(Score)});
    VISITS(w, "c", .query = plain, .reads = {WEFT_TYPE(Score)});
    VISITS(w, "d", .query = watching, .reads = {WEFT_TYPE(Score)});
    assert_groups(f, "a b c |query d");
}

TEST(structure_callbacks_and_undeclared_systems_end_groups) {
    RUNS(w, "a", .reads = {WEFT_TYPE(Score)});
    RUNS(w, "b", .reads = {WEFT_TYPE(Score)}, .structural = true);
    RUNS(w, "c", .reads = {WEFT_TYPE(Score)});
    RUNS(w, "d", .reads = {WEFT_TYPE(Score)}, .run_if = weft_if_and(weft_if_state("x"), weft_if_every(1, 0)));
    RUNS(w, "e", .reads = {WEFT_TYPE(Score)}, .run_if = weft_if_or(weft_if_after(1), weft_if(always, NULL)));
    RUNS(w, "f", .reads = {WEFT_TYPE(Score)});
    RUNS(w, "g", .structural = true);
    RUNS(w, "h", .reads = {WEFT_TYPE(Score)});
    assert_groups(f, "a b |structural c d |condition e f |undeclared g |undeclared h");
}

TEST(groups_follow_the_order_as_it_changes) {
    RUNS(w, "a", .writes = {WEFT_TYPE(Score)});
    RUNS(w, "b", .reads = {WEFT_TYPE(Health)});
    assert_groups(f, "a b");
    RUNS(w, "c", .reads = {WEFT_TYPE(Score)}, .before = {"b"});
    assert_groups(f, "a |a:Score c b");
    RUNS(w, "a", .writes = {WEFT_TYPE(Health)}, .replace = true);
    assert_groups(f, "a c |a:Health b");
    assert_ok(weft_system_remove(w, "a"));
    assert_groups(f, "c b");
}

static void change_and_list(weft_world *w, UNUSED double dt, void *f) {
    assert_ok(weft_system_remove(w, "c"));
    RUNS(w, "new", .before = {"a"});
    assert_groups(f, "a |undeclared b");
}

TEST(phase_that_is_running_is_listed_as_it_runs) {
    SYSTEM(w, "a", WEFT_PHASE_UPDATE, change_and_list, .ctx = f);
    RUNS(w, "b", .reads = {WEFT_TYPE(Score)});
    RUNS(w, "c", .reads = {WEFT_TYPE(Score)});
    assert_ok(weft_update(w, 0));
    assert_groups(f, "new |undeclared a |undeclared b");
}

static bool note_own_name(const weft_schedule_entry *entry, void *f) {
    if (strncmp(entry->name, "weft.", 5) != 0) note(f, "%s", entry->name);
    return strcmp(entry->name, "stop") != 0;
}

TEST(phases_are_listed_in_the_order_they_run) {
    const weft_phase phases[] = {weft_phase_register(w, &(weft_phase_desc){.name = "alone"}),
                                 WEFT_PHASE_SHUTDOWN,
                                 WEFT_PHASE_RENDER,
                                 WEFT_PHASE_FIXED_FIRST,
                                 WEFT_PHASE_MAIN_GROUP,
                                 WEFT_PHASE_STARTUP};
    for (size_t i = 0; i < COUNT_OF(phases); i++)
        SYSTEM(w, weft_phase_name(w, phases[i]), phases[i], .run = do_nothing);
    assert_ok(weft_schedule_each(w, note_own_name, f));
    assert_notes(f, "startup main-group fixed-first render shutdown alone");
    SYSTEM(w, "stop", WEFT_PHASE_UPDATE, .run = do_nothing);
    assert_ok(weft_schedule_each(w, note_own_name, f));
    assert_notes(f, "startup main-group fixed-first stop");
}

static bool try_to_remove(const weft_schedule_entry *entry, void *w) { return !weft_system_remove(w, entry->name); }

TEST(listing_cannot_change_the_world) {
    assert_ok(weft_schedule_each(w, try_to_remove, w));
    assert_error(f, WEFT_ERROR_STATE, "weft_system_remove", "hook");
    assert_refused(f, weft_schedule_each(w, NULL, NULL), WEFT_ERROR_ARGUMENT, "weft_schedule_each", "callback");
}

TEST(text_has_each_system_with_its_access_and_each_conflict) {
    char text[2048], cut[20];
    SYSTEM(w, "move", WEFT_PHASE_STARTUP, .each = visit_nothing,
           .query = QUERY(w, .include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)}), .parallel = true,
           .reads = {WEFT_TYPE(Score), WEFT_TYPE(Position)}, .writes = {WEFT_TYPE(Position), WEFT_TYPE(Position)});
    SYSTEM(w, "aim", WEFT_PHASE_STARTUP, do_nothing, .reads = {WEFT_TYPE(Position)}, .receives = {WEFT_TYPE(Aim)},
           .structural = true);
    SYSTEM(w, "log", WEFT_PHASE_STARTUP, .run = do_nothing);
    size_t length = weft_schedule_text(w, text, sizeof text);
    assert_int_equal(length, strlen(text));
    assert_non_null(strstr(text, "startup\n"
                                 "  group 0   \"move\": parallel; reads Score, Velocity; writes Position\n"
                                 "  -- \"aim\" waits for \"move\" because of Position\n"
                                 "  group 1   \"aim\": structural; reads Position; receives Aim\n"
                                 "  group 2   \"log\": undeclared\n"));
    assert_int_equal(weft_schedule_text(w, NULL, 0), length);
    assert_int_equal(weft_schedule_text(w, cut, sizeof cut), length);
    assert_true(strlen(cut) == sizeof cut - 1 && strncmp(cut, text, sizeof cut - 1) == 0);
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
