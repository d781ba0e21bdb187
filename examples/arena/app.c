/* Checkpoints are refused inside a fixed step, so the app takes each step itself and then runs the rest of the frame.
 */
#include "app.h"

#include "../check.h"

void app_open(App *app, SDL_Renderer *renderer, uint64_t seed, uint32_t workers) {
    weft_world *w = game_create(seed, workers);
    *app = (App){.world = w,
                 .start = weft_checkpoint_create(w),
                 .sprites.renderer = renderer,
                 .hud.renderer = renderer,
                 .overlay.sprites = &app->sprites};
    history_init(&app->history, w);
    CHECK(weft_plugin_add(w, sprites_plugin, &app->sprites) == WEFT_OK);
    CHECK(weft_plugin_add(w, hud_plugin, &app->hud) == WEFT_OK);
    CHECK(weft_plugin_add(w, overlay_plugin, &app->overlay) == WEFT_OK);
    CHECK(weft_checkpoint_save(app->start) == WEFT_OK);
    app_toggle_pause(app);
}

void app_close(App *app) {
    weft_world_destroy(app->world);
    sprites_free(&app->sprites);
}

void app_play(App *app, const Input *input, uint32_t steps) {
    app->hud.rewinding = false;
    for (uint32_t i = 0; i < steps; i++) {
        if (weft_state_is(app->world, "play"))
            history_step(&app->history, input);
        else
            game_step(app->world, input);
    }
}

void app_rewind(App *app, uint32_t steps) {
    app->hud.rewinding = true;
    history_rewind(&app->history, steps * REWIND_SPEED);
}

void app_draw(App *app, double dt) {
    app->hud.history_left = (float)(app->history.now - app->history.oldest) / HISTORY_STEPS;
    CHECK(weft_update_frame(app->world, dt) == WEFT_OK);
}

void app_toggle_pause(App *app) {
    if (weft_state_is(app->world, "play"))
        weft_state_push(app->world, "pause");
    else if (weft_state_is(app->world, "pause"))
        weft_state_pop(app->world);
}

void app_restart(App *app, uint64_t seed) {
    CHECK(weft_checkpoint_restore(app->start) == WEFT_OK);
    weft_random_seed(weft_resource_mut(app->world, weft_random), seed);
    history_forget(&app->history);
}

void app_save(App *app, const char *path) {
    hud_notify(&app->hud, weft_save_file(app->world, path, NULL) == WEFT_OK ? "saved" : "could not save");
}

/* A load that fails leaves the world as it was, and Weft has said why on stderr. A sound save of some other
 * world does load, and has no ship. */
void app_load(App *app, const char *path) {
    bool loaded = weft_load_file(app->world, path, NULL) == WEFT_OK;
    bool ours = weft_has(app->world, ship_find(app->world), Ship);
    if (loaded) history_forget(&app->history);
    if (!ours) app_restart(app, 0);
    hud_notify(&app->hud, loaded && ours ? "loaded" : "no save to load");
}

/* A rewind plays steps again, which would now come out otherwise. */
void app_read_prefabs(App *app, const char *folder) {
    hud_notify(&app->hud, prefabs_read(app->world, folder) ? "prefabs read" : "see the terminal");
    history_forget(&app->history);
}
