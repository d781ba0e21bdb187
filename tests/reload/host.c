/* Code reload: the host owns a world, which outlives the module that filled it. */
#include "game.h"

#include <dlfcn.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct {
    weft_world *w;
    game_memory memory;
    void *library;
    const game_module *game;
} host;

static void fail_on_error(const weft_error *error, void *ctx) {
    (void)ctx;
    fail_msg("%s", error->message);
}

static void open_module(host *h, const char *path) {
    h->library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    assert_non_null(h->library);
    h->game = dlsym(h->library, "game");
    assert_non_null(h->game);
    h->game->attach(h->w, &h->memory);
}

/* The second version is mapped before the first goes, so it cannot land on the same addresses and hide a pointer
 * into the first. */
static void reload(host *h) {
    void *pinned = dlopen(GAME_2, RTLD_NOW | RTLD_LOCAL);
    h->game->detach(&h->memory);
    assert_int_equal(dlclose(h->library), 0);
    assert_null(dlopen(GAME_1, RTLD_NOW | RTLD_NOLOAD));
    open_module(h, GAME_2);
    assert_int_equal(dlclose(pinned), 0);
}

static int start(void **state) {
    host *h = *state = calloc(1, sizeof *h);
    h->w = weft_world_create(&(weft_world_desc){.timestep = 0.25, .workers = 3, .on_error = {fail_on_error, NULL}});
    weft_register_resource(h->w, Tally, .opaque = true);
    weft_resource_set(h->w, Tally, {0});
    open_module(h, GAME_1);
    h->game->populate(h->w, &h->memory);
    return 0;
}

static int finish(void **state) {
    host *h = *state;
    weft_result soundness = weft_world_check(h->w);
    weft_world_destroy(h->w);
    dlclose(h->library);
    free(h);
    return soundness != WEFT_OK;
}

static int32_t distance_of_captain(const host *h) { return weft_get(h->w, h->memory.captain, Distance)->value; }

static uint64_t hash_of(weft_world *w) {
    uint64_t hash = 0;
    assert_int_equal(weft_world_hash(w, &hash), WEFT_OK);
    return hash;
}

static void module_has_its_own_copy_of_weft(void **state) {
    const host *h = *state;
    assert_true(h->game->step != weft_step);
}

static void reload_leaves_the_world_as_it_was(void **state) {
    host *h = *state;
    weft_step(h->w);
    /* A new query's on_added would count the captain a second time. */
    weft_remove(h->w, h->memory.captain, Battery);
    uint64_t before = hash_of(h->w);
    reload(h);
    assert_int_equal(hash_of(h->w), before);
    assert_int_equal(weft_key_find(h->w, "captain"), h->memory.captain);
    assert_string_equal(weft_state_peek(h->w), "race");
    assert_string_equal(weft_query_describe(h->memory.runners)->name, "runners");
    assert_string_equal(weft_type_describe(h->w, WEFT_TYPE(Distance))->fields[0].name, "value");
}

/* The module takes the first step, so whatever the jobs start on first use is started by code that then goes. */
static void either_copy_steps_the_world_with_the_newest_systems(void **state) {
    host *h = *state;
    h->game->step(h->w);
    weft_step(h->w);
    assert_int_equal(distance_of_captain(h), 1 + 1);
    reload(h);
    weft_step(h->w);
    h->game->step(h->w);
    assert_int_equal(distance_of_captain(h), 1 + 1 + 2 + 2);
    assert_int_equal(weft_world_stats(h->w).systems, 2);
}

static void replaced_system_keeps_its_timer(void **state) {
    host *h = *state;
    for (int i = 1; i < STEPS_PER_ALARM; i++) weft_step(h->w);
    reload(h);
    assert_int_equal(weft_resource(h->w, Tally)->alarms, 0);
    weft_step(h->w);
    assert_int_equal(weft_resource(h->w, Tally)->alarms, 2);
}

static void observers_and_state_callbacks_are_replaced(void **state) {
    host *h = *state;
    weft_signal(h->w, WEFT_WORLD, Ping);
    reload(h);
    weft_state_pop(h->w);
    assert_int_equal(weft_resource(h->w, Tally)->pings, 1 + 2);
    assert_int_equal(weft_world_stats(h->w).entities, 0);
}

static void new_hooks_defaults_and_query_callbacks_take_over(void **state) {
    host *h = *state;
    reload(h);
    weft_resource_mut(h->w, Tally)->arrivals = 0;
    weft_entity recruit = weft_spawn(h->w, WEFT_DEFAULT(Distance), WEFT_DEFAULT(Battery));
    assert_int_equal(weft_get(h->w, recruit, Distance)->value, 2 * HEAD_START);
    assert_int_equal(weft_resource(h->w, Tally)->arrivals, 2);

    h->memory.last_dropper = 0;
    weft_despawn(h->w, h->memory.captain);
    assert_int_equal(h->memory.last_dropper, 2);
}

static void checkpoint_from_before_the_reload_restores(void **state) {
    host *h = *state;
    uint64_t before = hash_of(h->w);
    weft_step(h->w);
    reload(h);
    weft_despawn(h->w, h->memory.captain);
    weft_checkpoint_restore(h->memory.checkpoint);
    assert_int_equal(hash_of(h->w), before);
    assert_int_equal(*weft_get(h->w, h->memory.captain, Battery)->charge, FULL_CHARGE);
    weft_step(h->w);
    assert_int_equal(distance_of_captain(h), 2);
}

#define HOSTED(test) cmocka_unit_test_setup_teardown(test, start, finish)

int main(void) {
    const struct CMUnitTest tests[] = {
        HOSTED(module_has_its_own_copy_of_weft),
        HOSTED(reload_leaves_the_world_as_it_was),
        HOSTED(either_copy_steps_the_world_with_the_newest_systems),
        HOSTED(replaced_system_keeps_its_timer),
        HOSTED(observers_and_state_callbacks_are_replaced),
        HOSTED(new_hooks_defaults_and_query_callbacks_take_over),
        HOSTED(checkpoint_from_before_the_reload_restores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
