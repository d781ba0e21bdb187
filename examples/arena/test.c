/* Plays the game from a script with no display, drawing into memory, and checks the world and the picture.
 * A change to the rules, the prefabs or the looks changes the golden values: copy the new ones from what this prints.
 */
#include "../check.h"
#include "app.h"
#include "game/rules.h"

#include <weft/json.h>

#include <inttypes.h>
#include <string.h>

enum { SEED = 7, SKIPPED_STEPS = 105 * STEP_RATE, GIFT_OF_GEMS = 1500, BATTLE_STEPS = 480, STEPS_A_FRAME = 60 };
/* Pictures are compared below the gauges and notices, which show what is not in the world. */
enum { TOP_ROW = 120, PATCH_SIZE = 200, PATCH_COLUMNS = 6, PATCH_ROWS = 3, PATCH_TOLERANCE = 4 };

static const char SAVE[] = "arena-test.weft", RECORDING[] = "arena-test.weftrec";
static const uint64_t GOLDEN_HASH = 0x9dfd68d87791af9f;
/* The mean colour of each patch of the frame, since versions of SDL differ in single pixels. */
static const uint32_t GOLDEN_FRAME[PATCH_ROWS][PATCH_COLUMNS] = {
    {0x1b0f21, 0x0a0e1e, 0x283233, 0x0d0f1b, 0x070816, 0x090718},
    {0x25112b, 0x060715, 0x090915, 0x090a17, 0x070716, 0x050614},
    {0x050614, 0x351b24, 0x0f0d17, 0x080816, 0x3a193d, 0x110a1e},
};

typedef struct {
    SDL_Surface *screen;
    SDL_Renderer *renderer;
    App app;
} Console;

typedef struct {
    uint64_t world, picture;
} Moment;

static void console_open(Console *console, AppOptions options) {
    console->screen = SDL_CreateRGBSurfaceWithFormat(0, ARENA_WIDTH, ARENA_HEIGHT, 32, SDL_PIXELFORMAT_RGB888);
    console->renderer = SDL_CreateSoftwareRenderer(console->screen);
    CHECK(console->renderer != NULL);
    CHECK(app_open(&console->app, console->renderer, options));
    console->app.overlay.hidden = true;
}

static void console_close(Console *console) {
    app_close(&console->app);
    SDL_DestroyRenderer(console->renderer);
    SDL_FreeSurface(console->screen);
}

static uint32_t pixel_at(const Console *console, int x, int y) {
    return ((const uint32_t *)console->screen->pixels)[y * console->screen->pitch / 4 + x] & 0xffffff;
}

static int channel(uint32_t color, int index) { return (int)(color >> (8 * index) & 0xff); }

static void draw(Console *console) {
    app_draw(&console->app, 1.0 / STEP_RATE);
    SDL_RenderFlush(console->renderer);
}

static Moment look(Console *console) {
    Moment moment = {0, 0};
    draw(console);
    CHECK(weft_world_hash(console->app.world, &moment.world) == WEFT_OK);
    for (int y = TOP_ROW; y < ARENA_HEIGHT; y++)
        for (int x = 0; x < ARENA_WIDTH; x++) moment.picture = moment.picture * 1000003 + pixel_at(console, x, y);
    return moment;
}

static bool same(Moment a, Moment b) { return a.world == b.world && a.picture == b.picture; }

static uint32_t steps_played(const Console *console) { return weft_resource(console->app.world, Round)->steps; }

static uint32_t count_of(const Console *console, const weft_type *type) {
    uint32_t count = 0;
    WEFT_EACH_MATCH(span, console->app.world, {.include = {type}}) count += span->count;
    return count;
}

/* Flies in a circle, sweeps the gun the other way, and stuns once. */
static Input script(uint32_t step) {
    Vec middle = {ARENA_WIDTH / 2.0f, ARENA_HEIGHT / 2.0f};
    float seconds = (float)step / STEP_RATE;
    return (Input){.move = vec_polar(seconds * 2, 1),
                   .aim = vec_add(middle, vec_polar(-seconds, ARENA_HEIGHT)),
                   .fire = true,
                   .pulse = step == SKIPPED_STEPS + BATTLE_STEPS - 10};
}

static void play(Console *console, uint32_t steps) {
    for (uint32_t i = 1; i <= steps; i++) {
        Input input = script(steps_played(console));
        app_play(&console->app, &input, 1);
        if (i % STEPS_A_FRAME == 0) draw(console);
    }
}

static uint32_t patch_color(const Console *console, int row, int column) {
    int sums[3] = {0, 0, 0};
    for (int y = 0; y < PATCH_SIZE; y++) {
        for (int x = 0; x < PATCH_SIZE; x++) {
            uint32_t pixel = pixel_at(console, column * PATCH_SIZE + x, TOP_ROW + row * PATCH_SIZE + y);
            for (int i = 0; i < 3; i++) sums[i] += channel(pixel, i);
        }
    }
    uint32_t color = 0;
    for (int i = 0; i < 3; i++) color |= (uint32_t)(sums[i] / (PATCH_SIZE * PATCH_SIZE)) << (8 * i);
    return color;
}

static bool frame_is_golden(const Console *console) {
    bool golden = true;
    for (int row = 0; row < PATCH_ROWS; row++) {
        for (int column = 0; column < PATCH_COLUMNS; column++) {
            uint32_t color = patch_color(console, row, column);
            printf("0x%06" PRIx32 "%s", color, column + 1 < PATCH_COLUMNS ? ", " : "\n");
            for (int i = 0; i < 3; i++)
                golden &= abs(channel(color, i) - channel(GOLDEN_FRAME[row][column], i)) <= PATCH_TOLERANCE;
        }
    }
    return golden;
}

static void title_waits_for_the_player(Console *console) {
    play(console, 5);
    CHECK(weft_state_is(console->app.world, "pause") && steps_played(console) == 0);
    app_toggle_pause(&console->app);
}

/* It skips to late in the round, when the most is going on. */
static void script_gives_the_golden_hash_and_frame(Console *console) {
    weft_world *w = console->app.world;
    weft_resource_mut(w, Round)->steps = SKIPPED_STEPS;
    for (int i = 0; i < GIFT_OF_GEMS; i++) gem_drop(w, ship_position(w));
    play(console, BATTLE_STEPS);

    Moment moment = look(console);
    printf("%u entities, hash 0x%016" PRIx64 "\n", weft_world_stats(w).entities, moment.world);
    bool golden = frame_is_golden(console);
    CHECK(weft_state_is(w, "play") && weft_world_stats(w).entities > 20000 && weft_world_check(w) == WEFT_OK);
    CHECK(count_of(console, WEFT_TYPE(Burning)) > 0 && count_of(console, WEFT_TYPE(Stunned)) > 0);
    CHECK(count_of(console, WEFT_TYPE(Homing)) > 0 && count_of(console, WEFT_TYPE(Turret)) >= TOP_LEVEL - 1);
    CHECK(moment.world == GOLDEN_HASH && golden);
}

static void only_changed_columns_are_rebuilt(Console *console) {
    play(console, 3);
    draw(console);
    const Sprites *sprites = &console->app.sprites;
    uint32_t all = count_of(console, WEFT_TYPE(Sprite)), tiles = count_of(console, WEFT_TYPE(Tile));
    CHECK(sprites->placed > 0 && sprites->placed <= all - tiles && sprites->colored > tiles);
}

/* The second console has other workers and no vertices, so this also shows that no stale vertex is drawn. */
static void quick_save_continues_elsewhere(Console *console) {
    Console other;
    console_open(&other, (AppOptions){.seed = SEED, .workers = 1});
    app_save(&console->app, SAVE);
    app_load(&other.app, SAVE);
    CHECK(remove(SAVE) == 0);
    play(console, 10);
    play(&other, 10);
    Moment moment = look(console);
    CHECK(same(look(&other), moment));

    app_load(&other.app, SAVE);
    CHECK(strcmp(other.app.hud.notice, "loaded") != 0 && same(look(&other), moment));
    console_close(&other);
}

static void rewind_returns_exactly(Console *console) {
    enum { TICKS = 9 };
    Moment before = look(console);
    play(console, TICKS * REWIND_SPEED);
    Moment after = look(console);
    CHECK(after.world != before.world && after.picture != before.picture);

    app_rewind(&console->app, TICKS);
    console->app.hud.rewinding = false;
    CHECK(same(look(console), before));
    play(console, TICKS * REWIND_SPEED);
    CHECK(same(look(console), after));
}

/* The file is read while the game is still writing it, as after a crash. */
static void replay_shows_what_was_played(Console *console) {
    enum { SHOWN_STEPS = 20 };
    Console viewer;
    console_open(&viewer, (AppOptions){.workers = 1, .replay = RECORDING});
    weft_steps steps = weft_recording_steps(viewer.app.past.recording);
    CHECK(weft_recording_seek(viewer.app.past.recording, steps.last - SHOWN_STEPS) == WEFT_OK);
    app_toggle_pause(&viewer.app);
    app_play(&viewer.app, NULL, SHOWN_STEPS);
    CHECK(weft_world_time(viewer.app.world).step == steps.last - SHOWN_STEPS);
    app_toggle_pause(&viewer.app);
    for (int i = 0; i < SHOWN_STEPS; i++) app_play(&viewer.app, NULL, 3);
    CHECK(strcmp(viewer.app.hud.notice, "end of the replay") == 0 && same(look(&viewer), look(console)));
    console_close(&viewer);
}

static void pause_freezes_everything(Console *console) {
    Moment before = look(console);
    app_toggle_pause(&console->app);
    draw(console);
    play(console, 5);
    draw(console);
    CHECK(console->app.sprites.placed == 0 && console->app.sprites.colored == 0);
    app_toggle_pause(&console->app);
    CHECK(look(console).picture == before.picture);
}

static void rewind_undoes_a_defeat(Console *console) {
    weft_world *w = console->app.world;
    uint32_t steps = steps_played(console);
    weft_get_mut(w, ship_find(w), Ship)->hull = 0;
    play(console, 5);
    draw(console);
    CHECK(weft_state_is(w, "lost") && steps_played(console) == steps + 1);

    /* That leads into the pause before, which it skips. */
    app_rewind(&console->app, 2);
    CHECK(weft_state_is(w, "play") && steps_played(console) == steps);
    app_rewind(&console->app, 1);
    CHECK(weft_state_is(w, "play") && steps_played(console) == steps - REWIND_SPEED);
    CHECK(weft_sync_test(w, &(weft_sync_desc){.steps = 4}) == WEFT_OK);
}

static void round_is_won_and_starts_again(Console *console) {
    weft_world *w = console->app.world;
    weft_resource_mut(w, Round)->steps = ROUND_STEPS - 1;
    console->app.overlay.hidden = false;
    play(console, STEPS_A_FRAME);
    CHECK(weft_state_is(w, "won") && steps_played(console) == ROUND_STEPS);

    app_restart(&console->app, SEED);
    CHECK(weft_state_is(w, "play") && steps_played(console) == 0 && count_of(console, WEFT_TYPE(Enemy)) == 0);
}

static Turret turret_of_a_new_carrier(weft_world *w) {
    weft_entity carrier = weft_spawn_prefab(w, weft_prefab_find(w, "carrier"), WEFT_DEFAULT(weft_transform));
    Turret turret = {0};
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Turret), WEFT_TYPE(weft_child_of)}})
        WEFT_ROWS(i, span)
            if (weft_column(span, weft_child_of)[i].target == carrier) turret = weft_column(span, Turret)[i];
    weft_despawn(w, carrier);
    return turret;
}

/* The edit is to the turret, whose variant is a part of the carrier. */
static void edited_prefab_reaches_what_is_made_of_it(Console *console) {
    static const char edit[] = "{\"entities\": [{\"components\": {\"Turret\": {\"range\": 99}}}]}";
    weft_world *w = console->app.world;
    CHECK(weft_json_prefab_memory(w, "turret", edit, strlen(edit)) != NULL);
    CHECK(turret_of_a_new_carrier(w).range == 99 && turret_of_a_new_carrier(w).hostile);
    app_read_prefabs(&console->app, ARENA_PREFABS);
    CHECK(strcmp(console->app.hud.notice, "prefabs read") == 0 && turret_of_a_new_carrier(w).range == 170);
}

static void save_of_another_world_is_not_played(Console *console) {
    weft_world *empty = weft_world_create(NULL);
    CHECK(weft_save_file(empty, SAVE, NULL) == WEFT_OK);
    weft_world_destroy(empty);
    app_load(&console->app, SAVE);
    play(console, 1);
    CHECK(remove(SAVE) == 0 && strcmp(console->app.hud.notice, "loaded") != 0 && steps_played(console) == 1);
}

int main(int argc, char **argv) {
    (void)argc, (void)argv;
    Console console;
    console_open(&console, (AppOptions){.seed = SEED, .workers = 3, .record = RECORDING});
    title_waits_for_the_player(&console);
    script_gives_the_golden_hash_and_frame(&console);
    only_changed_columns_are_rebuilt(&console);
    quick_save_continues_elsewhere(&console);
    rewind_returns_exactly(&console);
    replay_shows_what_was_played(&console);
    pause_freezes_everything(&console);
    rewind_undoes_a_defeat(&console);
    round_is_won_and_starts_again(&console);
    edited_prefab_reaches_what_is_made_of_it(&console);
    save_of_another_world_is_not_played(&console);
    console_close(&console);
    CHECK(remove(RECORDING) == 0);
    SDL_Quit();
    return 0;
}
