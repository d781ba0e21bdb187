/* The order of systems under many constraints, and constraints across phases. */
#include "support/support.h"

enum { NAMES = 14, NOBODY = -1 };

/* What was asked for, in the order of adding. */
typedef struct wish {
    int name, before[2], after[2];
    weft_phase phase;
} wish;

typedef struct plan {
    wish wishes[NAMES];
    int count;
} plan;

static const char *const letters[NAMES] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n"};

static bool pulls(const wish *first, const wish *then) {
    return first->phase == then->phase && (first->before[0] == then->name || first->before[1] == then->name);
}

static bool precedes(const wish *first, const wish *then) {
    return pulls(first, then) ||
           (first->phase == then->phase && (then->after[0] == first->name || then->after[1] == first->name));
}

/* The manual's rule, the slow way. False if there is a cycle. */
static bool spell_order(const plan *p, char *text) {
    int ranks[NAMES];
    bool placed[NAMES] = {false};
    for (int i = 0; i < p->count; i++) ranks[i] = i + (p->wishes[i].phase == WEFT_PHASE_LAST ? NAMES : 0);
    for (int round = 0; round < p->count; round++)
        for (int i = 0; i < p->count; i++)
            for (int j = 0; j < p->count; j++)
                if (pulls(&p->wishes[i], &p->wishes[j]) && ranks[j] < ranks[i]) ranks[i] = ranks[j];
    *text = '\0';
    for (int round = 0; round < p->count; round++) {
        int best = NOBODY;
        for (int i = 0; i < p->count; i++) {
            bool ready = !placed[i];
            for (int j = 0; j < p->count; j++) ready &= placed[j] || !precedes(&p->wishes[j], &p->wishes[i]);
            if (ready && (best == NOBODY || ranks[i] < ranks[best])) best = i;
        }
        if (best == NOBODY) return false;
        placed[best] = true;
        if (round) *text++ = ' ';
        *text++ = *letters[p->wishes[best].name];
        *text = '\0';
    }
    return true;
}

static void draw_names(weft_random *random, int *names, const char **texts) {
    for (uint32_t i = 0, count = weft_random_below(random, 3); i < count; i++) {
        names[i] = (int)weft_random_below(random, NAMES);
        texts[i] = letters[names[i]];
    }
}

TEST(random_adds_replacements_and_removals_follow_the_rule) {
    weft_random *random = weft_resource_mut(w, weft_random);
    speaker speakers[NAMES];
    plan now = {0};
    char order[2 * NAMES];
    int cycles = 0;
    for (int turn = 0; turn < 6000; turn++) {
        wish asked = {(int)weft_random_below(random, NAMES), {NOBODY, NOBODY}, {NOBODY, NOBODY}, WEFT_PHASE_UPDATE};
        if (!weft_random_below(random, 6)) asked.phase = WEFT_PHASE_LAST;
        int at = 0;
        while (at < now.count && now.wishes[at].name != asked.name) at++;
        if (at < now.count && !weft_random_below(random, 5)) {
            assert_ok(weft_system_remove(w, letters[asked.name]));
            memmove(now.wishes + at, now.wishes + at + 1, (size_t)(--now.count - at) * sizeof asked);
        } else {
            speakers[asked.name] = (speaker){f, letters[asked.name]};
            weft_system_desc desc = {letters[asked.name], asked.phase, system_says, .ctx = &speakers[asked.name],
                                     .replace = true};
            draw_names(random, asked.before, desc.before);
            draw_names(random, asked.after, desc.after);
            plan next = now;
            next.wishes[at] = asked;
            next.count += at == now.count;
            if (spell_order(&next, order)) {
                assert_ok(weft_system_add(w, &desc));
                now = next;
            } else {
                assert_refused(f, weft_system_add(w, &desc), WEFT_ERROR_CONFLICT, "weft_system_add", "cycle");
                cycles++;
            }
        }
        if (weft_random_below(random, 2)) continue;
        assert_true(spell_order(&now, order));
        assert_ok(weft_update(w, 0));
        assert_notes(f, order);
    }
    assert_true(cycles > 500);
}

TEST(cycle_is_named_by_the_constraints_that_were_stated_first) {
    SYSTEM(w, "idle", WEFT_PHASE_UPDATE, count_runs, .before = {"aim"});
    SYSTEM(w, "fire", WEFT_PHASE_UPDATE, count_runs, .after = {"aim"});
    SYSTEM(w, "duck", WEFT_PHASE_UPDATE, count_runs, .after = {"aim"});
    SYSTEM(w, "reload", WEFT_PHASE_UPDATE, count_runs, .after = {"idle", "fire", "duck"});
    weft_system_desc aim = {"aim", WEFT_PHASE_UPDATE, count_runs, .after = {"reload", "duck"}};
    assert_refused(f, weft_system_add(w, &aim), WEFT_ERROR_CONFLICT, "weft_system_add",
                   "\"aim\" cannot run after \"reload\": aim -> fire -> reload -> aim would");
}

enum { CHAIN = 3000 };

static int chain_turns[CHAIN], chain_runs;

static void take_turn(UNUSED weft_world *w, UNUSED double dt, void *ctx) { *(int *)ctx = chain_runs++; }

TEST(long_chain_added_in_any_order_runs_in_order_with_no_allocation) {
    const int strides[] = {1, CHAIN - 1, 1237};
    for (size_t s = 0; s < COUNT_OF(strides); s++) {
        w = fixture_reopen(f, NULL);
        assert_ok(weft_update(w, 0));
        for (int i = 0; i < CHAIN; i++) {
            int link = i * strides[s] % CHAIN;
            char name[16], previous[16], next[16];
            (void)snprintf(name, sizeof name, "%d", link);
            (void)snprintf(previous, sizeof previous, "%d", link - 1);
            (void)snprintf(next, sizeof next, "%d", link + 1);
            SYSTEM(w, name, WEFT_PHASE_UPDATE, take_turn, .before = {next}, .after = {previous},
                   .ctx = &chain_turns[link]);
        }
        weft_system_desc closer = {"closer", WEFT_PHASE_UPDATE, count_runs, .before = {"0"}, .after = {"2999"}};
        assert_refused(f, weft_system_add(w, &closer), WEFT_ERROR_CONFLICT, "weft_system_add", "cycle");
        uint64_t requests = f->heap.requests;
        chain_runs = 0;
        assert_ok(weft_update(w, 0));
        for (int i = 0; i < CHAIN; i++) assert_int_equal(chain_turns[i], i);
        assert_ok(weft_system_remove(w, "1500"));
        assert_int_equal(f->heap.requests, requests);
    }
}

TEST(check_names_both_systems_and_phases) {
    SYSTEM(w, "camera", WEFT_PHASE_PRE_UPDATE, system_says, .ctx = SAYS(f, "camera"), .after = {"move"});
    assert_ok(weft_schedule_check(w));
    SYSTEM(w, "move", WEFT_PHASE_UPDATE, system_says, .ctx = SAYS(f, "move"));
    assert_refused(f, weft_schedule_check(w), WEFT_ERROR_CONFLICT, "weft_schedule_check",
                   "\"camera\" in phase \"pre-update\" cannot run after \"move\", whose phase \"update\" runs later");
    assert_ok(weft_update(w, 0));
    assert_notes(f, "camera move");
    assert_ok(weft_system_remove(w, "camera"));
    assert_ok(weft_schedule_check(w));
    SYSTEM(w, "draw", WEFT_PHASE_RENDER, count_runs, .before = {"weft.transforms"});
    assert_refused(f, weft_schedule_check(w), WEFT_ERROR_CONFLICT, "weft_schedule_check",
                   "before \"weft.transforms\", whose phase \"post-update\" runs earlier");
    assert_int_equal(weft_schedule_check(NULL), WEFT_ERROR_ARGUMENT);
}

/* Whether a system in `first` is told that it cannot precede one in `then`, whichever of the two asks. */
static bool is_reported(fixture *f, weft_phase first, weft_phase then) {
    weft_result results[2];
    for (int asker = 0; asker < 2; asker++) {
        SYSTEM(f->w, "first", first, count_runs, .before = {asker ? NULL : "then"}, .replace = true);
        SYSTEM(f->w, "then", then, count_runs, .after = {asker ? "first" : NULL}, .replace = true);
        results[asker] = weft_schedule_check(f->w);
        if (results[asker]) assert_error(f, WEFT_ERROR_CONFLICT, "weft_schedule_check", weft_phase_name(f->w, then));
    }
    assert_int_equal(results[0], results[1]);
    return results[0] != WEFT_OK;
}

TEST(check_agrees_with_the_order_in_which_phases_run) {
    weft_phase phases[WEFT_PHASE_SHUTDOWN_GROUP + 5];
    size_t count = 0;
    for (weft_phase phase = 1; phase <= WEFT_PHASE_SHUTDOWN_GROUP; phase++) phases[count++] = phase;
    weft_phase ai = phases[count++] = weft_phase_register(w, &(weft_phase_desc){"ai", .parent = WEFT_PHASE_UPDATE});
    phases[count++] = weft_phase_register(w, &(weft_phase_desc){"plan", .parent = ai});
    phases[count++] = weft_phase_register(w, &(weft_phase_desc){"sense", .before = ai});
    phases[count++] = weft_phase_register(w, &(weft_phase_desc){"physics", .after = WEFT_PHASE_FIXED_LAST});
    phases[count++] = weft_phase_register(w, &(weft_phase_desc){"assets", .before = WEFT_PHASE_PRE_STARTUP});
    for (size_t i = 0; i < count; i++) SYSTEM(w, .phase = phases[i], .run = take_turn, .ctx = &chain_turns[i]);
    chain_runs = 0;
    assert_ok(weft_startup(w));
    assert_ok(weft_update(w, 1.0 / 60));
    assert_ok(weft_shutdown(w));
    assert_int_equal(chain_runs, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            assert_int_equal(is_reported(f, phases[i], phases[j]), chain_turns[i] > chain_turns[j]);
}

TEST(check_passes_phases_whose_order_is_the_programs) {
    w = fixture_reopen(f, &(weft_world_desc){.frame = count_runs});
    weft_phase editor = weft_phase_register(w, &(weft_phase_desc){.name = "editor"});
    weft_phase gizmos = weft_phase_register(w, &(weft_phase_desc){"gizmos", .parent = editor});
    assert_false(is_reported(f, gizmos, WEFT_PHASE_STARTUP) || is_reported(f, WEFT_PHASE_SHUTDOWN, editor));
    assert_false(is_reported(f, WEFT_PHASE_RENDER, WEFT_PHASE_UPDATE));
    assert_true(is_reported(f, gizmos, editor) && is_reported(f, WEFT_PHASE_RENDER, WEFT_PHASE_PRE_RENDER));
    assert_true(is_reported(f, WEFT_PHASE_RENDER, WEFT_PHASE_STARTUP));
    assert_true(is_reported(f, WEFT_PHASE_SHUTDOWN, WEFT_PHASE_UPDATE));
}

static void check_from_a_job(weft_world *w, UNUSED fixture *f) {
    assert_int_equal(weft_schedule_check(w), WEFT_ERROR_STATE);
}

TEST(check_is_refused_in_a_job) {
    assert_refused(f, in_job(f, check_from_a_job), WEFT_ERROR_STATE, "weft_schedule_check", "job");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
