/* Different things whose hashes are equal. */
#include "support/support.h"

/* These have the same 64-bit XXH3. */
#define NAME "oikoghaolchaeehh"
#define TWIN "gneepeklggpbpgcb"

TEST(type_whose_name_hashes_like_anothers_is_refused) {
    assert_ok(weft_register_raw(w, &(weft_type_desc){.type = &(weft_type){.name = NAME}}));
    assert_refused(f, weft_register_raw(w, &(weft_type_desc){.type = &(weft_type){.name = TWIN}}), WEFT_ERROR_CONFLICT,
                   "weft_register", NAME);
    assert_null(weft_type_find(w, TWIN));
}

TEST(texts_keys_and_bundles_that_hash_alike_stay_apart) {
    weft_entity first = weft_spawn(w, WEFT_VALUE(weft_key, {NAME}));
    assert_int_equal(weft_key_find(w, TWIN), WEFT_NONE);
    weft_entity second = weft_spawn(w, WEFT_VALUE(weft_key, {TWIN}));
    assert_int_equal(weft_key_find(w, NAME), first);
    assert_ok(weft_despawn(w, first));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_int_equal(weft_key_find(w, TWIN), second);
    assert_string_equal(FIELD(w, second, weft_key, text), TWIN);

    weft_bundle *bundle = weft_bundle_create(w, &(weft_bundle_desc){.name = NAME});
    weft_bundle *twin = weft_bundle_create(w, &(weft_bundle_desc){.name = TWIN});
    assert_true(bundle != twin && weft_bundle_find(w, NAME) == bundle && weft_bundle_find(w, TWIN) == twin);
}

/* With these IDs, the signatures (Likes a, Likes b) and (Likes c, Likes d) have the same hash. */
TEST(signatures_that_hash_alike_are_compared_in_full) {
    const weft_entity targets[2][2] = {{1, UINT64_C(3822407647235)}, {2, UINT64_C(8017864732705891)}};
    weft_entity sources[2];
    for (int i = 0; i < 4; i++) assert_ok(weft_spawn_at_raw(w, targets[i / 2][i % 2], NULL, 0));
    for (int i = 0; i < 2; i++)
        sources[i] = weft_spawn(w, WEFT_VALUE(Likes, {targets[i][0], 0}), WEFT_VALUE(Likes, {targets[i][1], i}));
    assert_ptr_not_equal(weft_archetype_of(w, sources[0]), weft_archetype_of(w, sources[1]));
    assert_matches(QUERY(w, .targeting = {{WEFT_TYPE(Likes), targets[1][1]}}), sources[1]);
    assert_ok(weft_despawn(w, targets[0][1]));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_ptr_equal(weft_archetype_of(w, weft_clone(w, sources[1], false)), weft_archetype_of(w, sources[1]));
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
