/* Sparse and local types, for the suites that want them beside the common ones. */
#include "sparse.h"

static void drop_body(void *value, void *ctx) { owned_release(ctx, value); }

weft_result register_sparse_types(weft_world *w, test_ledger *ledger) {
    const Poison mild = {MILD};
    weft_type_desc charm = tracked_desc(ledger);
    charm.type = WEFT_TYPE(Charm);
    charm.sparse = true;
    const weft_type_desc descs[] = {
        {WEFT_TYPE(Poison), .fields = {WEFT_FIELD(Poison, damage, "int32_t")}, .defaults = &mild, .sparse = true},
        {WEFT_TYPE(Remark), .fields = {WEFT_FIELD(Remark, text, "string")}, .sparse = true},
        {WEFT_TYPE(Prey), .fields = {WEFT_FIELD(Prey, at, "entity")}, .sparse = true},
        charm,
        {WEFT_TYPE(Selected), .sparse = true},
        {WEFT_TYPE(Sprite), .transient = true, .sparse = true},
        {WEFT_TYPE(Body), .drop = drop_body, .ctx = ledger, .transient = true, .sparse = true},
    };
    weft_result result = WEFT_OK;
    for (size_t i = 0; i < COUNT_OF(descs) && result == WEFT_OK; i++) result = weft_register_raw(w, &descs[i]);
    return result;
}

weft_world *fixture_add_sparse(fixture *f) {
    if (register_sparse_types(f->w, &f->ledger) != WEFT_OK) fail_msg("%s", weft_last_error(f->w)->message);
    f->defaults = f->ledger.live;
    return f->w;
}

weft_world *fixture_reopen_sparse(fixture *f, const weft_world_desc *desc) {
    fixture_reopen(f, desc);
    return fixture_add_sparse(f);
}

void give_body(fixture *f, weft_entity e, int32_t value) {
    Body body = owned_make(&f->ledger, value);
    assert_ok(weft_set_raw(f->w, e, WEFT_TYPE(Body), &body));
}
