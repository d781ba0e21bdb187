/* Colony: three factions gather, build and fight, with no display. The game is played four times, in ways that must all
 * end in the same world.
 *
 * usage: weft_colony [STEPS] */
#include "game.h"
#include "map.h"
#include "view.h"

#include <inttypes.h>
#include <stdio.h>

enum { DEFAULT_STEPS = 1500, MOST_STEPS = 1000000, WORKERS = 4, STRETCH = 50, WRONG_STEPS = 8 };

static weft_world *new_game(uint32_t workers) {
    weft_world *w = game_create(workers);
    map_populate(w);
    return w;
}

static uint64_t end_game(weft_world *w, uint64_t steps) {
    game_play_until(w, steps);
    uint64_t hash = 0;
    weft_world_hash(w, &hash);
    weft_world_destroy(w);
    return hash;
}

static uint64_t play_and_show(uint64_t steps) {
    weft_world *w = new_game(1);
    add_drawing(w);
    add_chronicle(w);
    print_schedule(w);
    putchar('\n');
    game_play_until(w, steps);
    putchar('\n');
    print_census(w);
    putchar('\n');
    print_picture(w);
    putchar('\n');
    return end_game(w, steps);
}

/* Stands for a wrong guess at a peer's input: a blow to every unit, which kills all but the strongest. */
static void strike_everyone(weft_world *w) {
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Health)}}) {
        for (uint32_t i = 0; i < span->count; i++)
            weft_emit(w, WEFT_WORLD, Hit, {.victim = span->entities[i], .damage = 20});
    }
}

static uint64_t play_with_rollbacks(uint64_t steps) {
    weft_world *w = new_game(WORKERS);
    add_drawing(w);
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    for (uint64_t step = 0; step < steps; step += STRETCH) {
        game_play_until(w, step);
        weft_checkpoint_save(checkpoint);
        strike_everyone(w);
        game_play_until(w, step + WRONG_STEPS);
        weft_rollback(checkpoint);
    }
    return end_game(w, steps);
}

static weft_world *move_to_fresh_world(weft_world *old) {
    weft_bytes save;
    weft_save_memory(old, &save, NULL);
    weft_world *fresh = game_create(WORKERS);
    weft_load_memory(fresh, save.data, save.size, NULL);
    weft_bytes_free(old, &save);
    weft_world_destroy(old);
    return fresh;
}

static uint64_t play_with_saves(uint64_t steps) {
    weft_world *w = new_game(WORKERS);
    for (uint64_t step = 0; step < steps; step += STRETCH) {
        game_play_until(w, step);
        w = move_to_fresh_world(w);
    }
    return end_game(w, steps);
}

static bool report(const char *how, uint64_t hash, uint64_t expected) {
    printf("%016" PRIx64 "  %s%s\n", hash, how, hash == expected ? "" : ": DIFFERENT");
    return hash == expected;
}

int main(int argc, char **argv) {
    char *end = NULL;
    uint64_t steps = argc > 1 ? strtoull(argv[1], &end, 10) : DEFAULT_STEPS;
    if (argc > 2 || (end && *end) || steps < 1 || steps > MOST_STEPS) {
        fprintf(stderr, "usage: weft_colony [STEPS], from 1 to %d\n", MOST_STEPS);
        return EXIT_FAILURE;
    }
    uint64_t hash = play_and_show(steps);
    printf("%016" PRIx64 "  on 1 worker\n", hash);
    bool same = report("on 4 workers", end_game(new_game(WORKERS), steps), hash);
    same &= report("with wrong steps that were rolled back", play_with_rollbacks(steps), hash);
    same &= report("saved and loaded into fresh worlds", play_with_saves(steps), hash);
    return same ? EXIT_SUCCESS : EXIT_FAILURE;
}
