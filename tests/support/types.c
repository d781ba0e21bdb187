/* The types that the suites share, and the hooks that keep their ledger. */
#include "types.h"

#include <stdlib.h>
#include <string.h>

#define BUMP(counter, by) __atomic_add_fetch(&(counter), by, __ATOMIC_RELAXED)

/* A token is a real allocation, so the sanitizer points at the place of a second drop or a lost value. */
static void *token_take(test_ledger *ledger) {
    BUMP(ledger->live, 1);
    return malloc(1);
}

static void token_return(test_ledger *ledger, void *token) {
    BUMP(ledger->drops, 1);
    BUMP(ledger->live, -1);
    free(token);
}

Tracked tracked_make(test_ledger *ledger, int32_t value) { return (Tracked){value, token_take(ledger)}; }

Owned owned_make(test_ledger *ledger, int32_t value) { return (Owned){value, token_take(ledger)}; }

void owned_release(test_ledger *ledger, Owned *owned) {
    if (owned->token) token_return(ledger, owned->token);
}

static void drop_owned(void *value, void *ctx) { owned_release(ctx, value); }

static bool copy_tracked(void *to, const void *from, void *ctx) {
    test_ledger *ledger = ctx;
    if (BUMP(ledger->copies, 1) == ledger->fail_copy_at) return false;
    *(Tracked *)to = tracked_make(ledger, ((const Tracked *)from)->value);
    return true;
}

static void drop_tracked(void *value, void *ctx) {
    test_ledger *ledger = ctx;
    Tracked *tracked = value;
    if (tracked->token)
        token_return(ledger, tracked->token);
    else
        BUMP(ledger->strays, 1);
}

static bool save_tracked(const void *value, weft_write_fn *write, void *sink, void *ctx) {
    (void)ctx;
    return write(sink, &((const Tracked *)value)->value, sizeof(int32_t));
}

static bool load_tracked(void *value, const void *data, size_t size, void *ctx) {
    int32_t number;
    if (size != sizeof number) return false;
    memcpy(&number, data, sizeof number);
    *(Tracked *)value = tracked_make(ctx, number);
    return true;
}

weft_type_desc tracked_desc(test_ledger *ledger) {
    return (weft_type_desc){.type = WEFT_TYPE(Tracked),
                            .copy = copy_tracked,
                            .drop = drop_tracked,
                            .ctx = ledger,
                            .save = save_tracked,
                            .load = load_tracked};
}

weft_result register_common_types(weft_world *w, test_ledger *ledger) {
    const Health full = {FULL_HEALTH};
    const weft_kind edge = WEFT_KIND_RELATIONSHIP;
    const weft_type_desc descs[] = {
        {WEFT_TYPE(Position), .fields = {WEFT_FIELD(Position, x, "float"), WEFT_FIELD(Position, y, "float")}},
        {WEFT_TYPE(Velocity), .fields = {WEFT_FIELD(Velocity, x, "float"), WEFT_FIELD(Velocity, y, "float")}},
        {WEFT_TYPE(Health), .fields = {WEFT_FIELD(Health, points, "int32_t")}, .defaults = &full},
        {WEFT_TYPE(Burning), .fields = {WEFT_FIELD(Burning, damage, "int32_t")}, .enableable = true},
        {WEFT_TYPE(Shield), .fields = {WEFT_FIELD(Shield, strength, "int32_t")}, .enableable = true,
         .starts_off = true},
        {WEFT_TYPE(Label), .fields = {WEFT_FIELD(Label, text, "string")}},
        {WEFT_TYPE(Aim), .fields = {WEFT_FIELD(Aim, at, "entity")}},
        {WEFT_TYPE(Wide), .fields = {WEFT_FIELD(Wide, lanes, "float[16]")}},
        {WEFT_TYPE(Likes), edge, .fields = {WEFT_FIELD(Likes, amount, "int32_t")}},
        {WEFT_TYPE(Follows), edge, .fields = {WEFT_FIELD(Follows, delay, "float")}, .exclusive = true,
         .reverse_index = true},
        {WEFT_TYPE(Owes), edge, .fields = {WEFT_FIELD(Owes, amount, "int32_t")}, .sparse = true},
        {WEFT_TYPE(PartOf), edge, .exclusive = true, .reverse_index = true, .cascade_delete = true},
        {WEFT_TYPE(Score), WEFT_KIND_RESOURCE, .fields = {WEFT_FIELD(Score, points, "int64_t")}},
        tracked_desc(ledger),
        {WEFT_TYPE(Owned), .drop = drop_owned, .ctx = ledger, .transient = true},
        {.type = WEFT_TYPE(Frozen)},
        {.type = WEFT_TYPE(Enemy)},
        {.type = WEFT_TYPE(Marked)},
        {WEFT_TYPE(Stunned), .enableable = true},
    };
    weft_result result = WEFT_OK;
    for (size_t i = 0; i < sizeof descs / sizeof *descs && result == WEFT_OK; i++)
        result = weft_register_raw(w, &descs[i]);
    return result;
}
