/* Checks that via terms, sorting, trackers, inboxes and declared systems give the same world on this platform as on
 * every other. */
#include "golden.h"

/* These change only when the scene, the hash or the save format does, and then on every platform alike. */
#define GOLDEN_HASH UINT64_C(0xbf67384395d69c60)
#define GOLDEN_SAVE_BYTES UINT64_C(0x70c614a3ecba4cd5)

WEFT_STRUCT(Trader, {
    double wealth;
    int64_t rank;
});
WEFT_STRUCT(Mood, { uint32_t level; });
WEFT_STRUCT(MemberOf, { weft_entity target; });
WEFT_STRUCT(Census, { uint64_t sum; });
WEFT_DECLARE_TAG(Open);

/* Its size and padding differ between 32-bit and 64-bit platforms. */
WEFT_STRUCT(Payment, {
    uint8_t tip;
    double amount;
    const char *reason;
    weft_entity to;
});

enum { GUILDS = 9, TRADERS = 700, MIDDLE_STEP = 10, LAST_STEP = 24 };

static void collect(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    uint32_t count;
    const Payment *payments = weft_inbox(w, Payment, &count);
    for (uint32_t i = 0; i < count; i++) {
        Trader *trader = weft_get_mut(w, payments[i].to, Trader);
        trader->wealth = trader->wealth * 0.99 + payments[i].amount + payments[i].tip + (payments[i].reason[0] == 't');
    }
}

static void open_and_close(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    Mood *mood = weft_column_mut(span, Mood);
    WEFT_ROWS(i, span) {
        mood[i].level = mood[i].level * 1664525u + 1013904223u;
        weft_set_enabled(span->world, span->entities[i], Open, mood[i].level >> 30 != 0);
    }
}

static void pay(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    const Trader *traders = weft_column(span, Trader);
    WEFT_ROWS(i, span) {
        uint32_t luck = (uint32_t)(traders[i].rank * 31 + (int64_t)weft_span_via(span, 0, i));
        if (luck % 3) continue;
        weft_emit(span->world, WEFT_WORLD, Payment,
                  {(uint8_t)(luck % 5), traders[i].wealth * dt, luck % 2 ? "tea" : "caf\xc3\xa9",
                   GUILDS + 1 + luck % TRADERS});
    }
}

/* The sum is a mirror that the tracker keeps, which a new world starts afresh. */
static struct {
    weft_query *traders;
    weft_tracker *ranks;
    uint64_t sum;
} ledger;

static uint64_t weigh(weft_entity e, const Trader *trader) { return trader ? e * (uint64_t)trader->rank : 0; }

static void rank(weft_world *w, double dt, void *ctx) {
    (void)dt, (void)ctx;
    weft_ids order =
        weft_query_sorted(ledger.traders, &(weft_sort_desc){WEFT_TYPE(Trader), "wealth", .descending = true});
    for (uint32_t i = 0; i < order.count; i++) weft_get_mut(w, weft_ids_at(order, i), Trader)->rank = i;
    uint32_t count;
    const weft_change *changes = weft_tracker_poll(ledger.ranks, &count);
    for (uint32_t i = 0; i < count; i++)
        ledger.sum += weigh(changes[i].entity, changes[i].now) - weigh(changes[i].entity, changes[i].before);
    weft_resource_mut(w, Census)->sum = weft_resource(w, Census)->sum * 31 + ledger.sum;
}

static weft_world *create(uint32_t workers) {
    weft_world *w = strict_world(workers);
    weft_register_component(w, Trader);
    weft_register_component(w, Mood);
    weft_register_component(w, Payment);
    weft_register_component(w, Open, .enableable = true);
    weft_register_relationship(w, MemberOf, .sparse = true);
    weft_register_resource(w, Census);
    weft_resource_add(w, Census);
    weft_query *guilds = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Mood)}});
    weft_query *trading =
        weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Trader)},
                                                .via = {{{WEFT_TYPE(MemberOf)}, {WEFT_TYPE(Open)}, .repeat = true}}});
    ledger.traders = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Trader)}});
    ledger.ranks = weft_tracker_create(trading, Trader);
    ledger.sum = 0;
    const weft_phase phase = WEFT_PHASE_FIXED_UPDATE;
    const weft_system_desc systems[] = {
        {"collect", phase, collect, .receives = {WEFT_TYPE(Payment)}, .writes = {WEFT_TYPE(Trader)}},
        {"open", phase, .query = guilds, .each = open_and_close, .parallel = true,
         .writes = {WEFT_TYPE(Mood), WEFT_TYPE(Open)}, .rows_per_job = 2},
        {"rank", phase, .run = rank},
        {"pay", phase, .query = trading, .each = pay, .parallel = true, .reads = {WEFT_TYPE(Trader)},
         .structural = true, .rows_per_job = 50}};
    for (size_t i = 0; i < sizeof systems / sizeof *systems; i++) weft_system_add(w, &systems[i]);
    return w;
}

static weft_world *play_to_middle(uint32_t workers) {
    weft_world *w = create(workers);
    for (uint32_t i = 0; i < GUILDS; i++) {
        weft_entity guild = weft_spawn(w, WEFT_VALUE(Mood, {i}), WEFT_DEFAULT(Open));
        if (i >= 3) weft_set(w, guild, MemberOf, {1 + i / 3});
    }
    for (uint32_t i = 0; i < TRADERS; i++) {
        weft_entity e =
            weft_spawn(w, WEFT_VALUE(Trader, {(double)(i % 17) - 4, 0}), WEFT_VALUE(MemberOf, {1 + i % GUILDS}));
        if (i % 5 == 0) weft_set(w, e, MemberOf, {1 + i % 4});
    }
    return play(w, MIDDLE_STEP);
}

static void finish(weft_world *w) { expect_hash(play(w, LAST_STEP - MIDDLE_STEP), GOLDEN_HASH); }

static void one_worker(void) { finish(play_to_middle(1)); }
static void four_workers(void) { finish(play_to_middle(4)); }
static void rolled_back_and_compacted(void) { finish(roll_back_and_compact(play_to_middle(1))); }

static void saved_and_loaded(void) {
    weft_world *first = play_to_middle(1);
    finish(hand_over(first, create(1), GOLDEN_SAVE_BYTES));
}

int main(void) {
    RUN(one_worker);
    RUN(four_workers);
    RUN(rolled_back_and_compacted);
    RUN(saved_and_loaded);
    return EXIT_SUCCESS;
}
