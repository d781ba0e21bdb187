/* Archetypes that hold nothing, and loops that pass over them. Neither may show, so the reference is not told. */
#include "game.h"

/* A record has room for the index of this many archetypes. */
enum { FEW_ARCHETYPES = 2047, FILLERS = 12 };

static struct {
    uint32_t played;
    uint32_t crowd_at, crowd; /* After how many calls the world is to have how many archetypes. */
    bool idles;
} plan;

/* Every other one has a type of the episode's, so that its queries match them. */
static void add_archetypes(bool by_spawning) {
    static const char *const names[FILLERS] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l"};
    const weft_type *fillers[FILLERS];
    for (int i = 0; i < FILLERS; i++) {
        REQUIRE_OK(weft_register_raw(game.w, &(weft_type_desc){.type = &(weft_type){.name = names[i], .align = 1}}));
        fillers[i] = weft_type_find(game.w, names[i]);
    }
    uint32_t wanted = weft_world_stats(game.w).archetypes;
    for (uint32_t mix = 1; wanted < plan.crowd; mix++, wanted++) {
        const weft_type *types[FILLERS + 1];
        weft_value values[FILLERS + 1];
        size_t count = 0;
        EACH_TYPE(filler, mix) types[count++] = fillers[filler];
        if (mix % 2) types[count++] = handles[first_type(game.palette & COMPONENTS)];
        for (size_t i = 0; i < count; i++) values[i] = weft_make_value(types[i], NULL);
        REQUIRE_OK(by_spawning ? weft_despawn(game.w, weft_spawn_raw(game.w, values, count))
                               : weft_reserve(game.w, 1, types, count));
    }
    REQUIRE(weft_world_stats(game.w).archetypes == wanted, "an archetype was not made");
    plan.crowd = 0;
    game.looked_up = 0;
}

/* Those that a reserve made are kept ready, so others come from spawns. A restore takes their IDs back. */
static void add_archetypes_at_the_start(void) {
    weft_checkpoint *start = weft_checkpoint_create(game.w);
    REQUIRE_OK(weft_checkpoint_save(start));
    add_archetypes(true);
    REQUIRE_OK(weft_checkpoint_restore(start));
    weft_checkpoint_destroy(start);
}

void plan_empty_archetypes(bool is_twin) {
    enum { CROWD_ODDS = 32, LATEST = 200, AROUND = 16, IDLE_ODDS = 8 };
    plan.played = 0;
    plan.crowd_at = one_in(2) ? 1 + pick(LATEST) : 0;
    plan.crowd = FEW_ARCHETYPES - AROUND + pick(2 * AROUND);
    if (pick(CROWD_ODDS) != 1u + is_twin) plan.crowd = 0;
    plan.idles = pick(IDLE_ODDS) == 1u + is_twin;
    if (plan.crowd && !plan.crowd_at) add_archetypes_at_the_start();
}

static void loop_idly(int index) {
    enum { LOOPS = 300 };
    if (ref.queries[index].changed) return;
    uint32_t count = weft_query_count(game.watchers[index].query);
    for (int i = 0; i < LOOPS; i++) {
        uint32_t rows = 0;
        WEFT_EACH(span, game.watchers[index].query) {
            WEFT_ROWS(row, span) rows++;
        }
        REQUIRE(rows == count, "query #%d visits %u rows in one loop, and has %u", index, rows, count);
    }
}

void play_empty_archetypes(void) {
    enum { CALLS_TO_A_RUN = 32, MOST_ROWS = 100 };
    if (game.is_lost) return;
    plan.played++;
    if (plan.crowd && plan.played > plan.crowd_at && !is_staging() && now.used < ref.max_entities)
        add_archetypes(false);
    if (plan.idles && plan.played % CALLS_TO_A_RUN == 0 && now.used < MOST_ROWS)
        loop_idly((int)(plan.played / CALLS_TO_A_RUN % QUERY_COUNT));
}
