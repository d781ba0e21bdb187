/* Long lists of observers, against a plain array. */
#include "support/support.h"

enum { ROUNDS = 6000, MOST = 400, NAMES = 150, CONTEXTS = 40 };

typedef struct listener {
    int name, context; /* a name of -1 is none */
    bool of_ping;
} listener;

static struct {
    listener items[MOST];
    int count;
} expected, kept;

static int contexts[CONTEXTS], calls[MOST], call_count;

static void record(UNUSED weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    calls[call_count++] = (int)((int *)ctx - contexts);
}

static int find_named(listener like) {
    for (int i = 0; like.name >= 0 && i < expected.count; i++)
        if (expected.items[i].name == like.name && expected.items[i].of_ping == like.of_ping) return i;
    return -1;
}

static void observe(fixture *f, weft_observer_desc desc, listener fresh) {
    int old = find_named(fresh);
    if (old >= 0 && !desc.replace) {
        assert_refused(f, weft_observe(f->w, &desc), WEFT_ERROR_CONFLICT, "weft_observe", desc.name);
    } else if (old >= 0 || expected.count < MOST) {
        assert_ok(weft_observe(f->w, &desc));
        expected.items[old >= 0 ? old : expected.count++] = fresh;
    }
}

static void stop(weft_world *w, weft_observer_desc desc, listener like) {
    assert_ok(weft_stop_observing(w, &desc));
    int left = 0;
    for (int i = 0; i < expected.count; i++) {
        listener item = expected.items[i];
        bool same = like.name >= 0 ? item.name == like.name : item.context == like.context;
        if (!same || item.of_ping != like.of_ping) expected.items[left++] = item;
    }
    expected.count = left;
}

static void assert_heard_in_order(weft_world *w, weft_entity address, bool of_ping) {
    const weft_type *event = of_ping ? WEFT_TYPE(Ping) : WEFT_TYPE(Frozen);
    int heard = call_count = 0;
    assert_ok(weft_emit_raw(w, address, event, NULL));
    for (int i = 0; i < expected.count; i++)
        if (expected.items[i].of_ping == of_ping) assert_int_equal(calls[heard++], expected.items[i].context);
    assert_int_equal(call_count, heard);
    assert_int_equal(weft_has_observers_raw(w, address, event), heard != 0);
}

static void churn(weft_world *w, fixture *f, weft_entity address) {
    weft_random random;
    weft_random_seed(&random, address);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    expected.count = 0;
    for (int round = 0; round < ROUNDS; round++) {
        listener chosen = {.name = (int)weft_random_below(&random, NAMES)};
        if (chosen.name % 5 == 0) chosen.name = -1;
        chosen.context = (int)weft_random_below(&random, CONTEXTS);
        chosen.of_ping = weft_random_below(&random, 8) != 0;
        char name[16];
        (void)snprintf(name, sizeof name, "n%d", chosen.name);
        weft_observer_desc desc = {.address = address,
                                   .event = chosen.of_ping ? WEFT_TYPE(Ping) : WEFT_TYPE(Frozen),
                                   .run = record,
                                   .ctx = &contexts[chosen.context],
                                   .name = chosen.name >= 0 ? name : NULL,
                                   .replace = round % 2};
        bool growing = round / 1000 % 2 == 0;
        if (weft_random_below(&random, 20) < (growing ? 16u : 1u))
            observe(f, desc, chosen);
        else
            stop(w, desc, chosen);
        if (address && round % 1300 == 600) {
            assert_ok(weft_checkpoint_save(checkpoint));
            kept = expected;
        } else if (address && round % 1300 == 1299) {
            assert_ok(weft_checkpoint_restore(checkpoint));
            expected = kept;
        }
        assert_heard_in_order(w, address, round % 2);
    }
}

TEST(observers_of_the_world_are_found_by_name_and_by_callback) { churn(w, f, WEFT_WORLD); }

TEST(observers_of_an_entity_are_found_through_restores) { churn(w, f, weft_spawn_empty(w)); }

TEST(running_out_of_memory_adds_no_observer) {
    for (int added = 0; added < 40;) {
        heap_fail_after(&f->heap, 1, true);
        weft_result result =
            weft_observe(w, &(weft_observer_desc){.event = WEFT_TYPE(Ping), .run = count_events, .ctx = &f->calls});
        heap_recover(&f->heap);
        if (result) assert_refused(f, result, WEFT_ERROR_MEMORY, "weft_observe", "memory");
        added += result == WEFT_OK;
        f->calls = 0;
        assert_ok(weft_signal(w, WEFT_WORLD, Ping));
        assert_int_equal(f->calls, added);
    }
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
