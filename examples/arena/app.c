/* The app takes each step itself, forwards or backwards, and then runs the rest of the frame. */
#include "app.h"

#include "../check.h"

bool app_open(App *app, SDL_Renderer *renderer, AppOptions options) {
    weft_world *w = game_create(options.seed, options.workers);
    *app = (App){.world = w,
                 .start = weft_checkpoint_create(w),
                 .sprites.renderer = renderer,
                 .hud.renderer = renderer,
                 .overlay.sprites = &app->sprites};
    CHECK(weft_plugin_add(w, sprites_plugin, &app->sprites) == WEFT_OK);
    CHECK(weft_plugin_add(w, hud_plugin, &app->hud) == WEFT_OK);
    CHECK(weft_plugin_add(w, overlay_plugin, &app->overlay) == WEFT_OK);
    CHECK(weft_checkpoint_save(app->start) == WEFT_OK);
    if (options.replay) return past_open(&app->past, w, options.replay);
    if (!past_record(&app->past, w, options.record)) return false;
    app_toggle_pause(app);
    return true;
}

void app_close(App *app) {
    weft_world_destroy(app->world);
    sprites_free(&app->sprites);
}

void app_play(App *app, const Input *input, uint32_t steps) {
    app->hud.rewinding = false;
    if (app->past.is_replay) {
        const char *notice = past_advance(&app->past, steps);
        if (notice) hud_notify(&app->hud, notice);
        return;
    }
    for (uint32_t i = 0; i < steps; i++) past_play(&app->past, input);
}

void app_rewind(App *app, uint32_t steps) {
    app->hud.rewinding = true;
    past_rewind(&app->past, steps * REWIND_SPEED);
}

void app_draw(App *app, double dt) {
    app->hud.history_left = past_share(&app->past);
    CHECK(weft_update_frame(app->world, dt) == WEFT_OK);
}

void app_toggle_pause(App *app) {
    if (app->past.is_replay)
        app->past.is_held = !app->past.is_held;
    else if (weft_state_is(app->world, "play"))
        weft_state_push(app->world, "pause");
    else if (weft_state_is(app->world, "pause"))
        weft_state_pop(app->world);
}

void app_restart(App *app, uint64_t seed) {
    CHECK(weft_checkpoint_restore(app->start) == WEFT_OK);
    weft_random_seed(weft_resource_mut(app->world, weft_random), seed);
    past_forget(&app->past);
}

void app_save(App *app, const char *path) {
    hud_notify(&app->hud, weft_save_file(app->world, path, NULL) == WEFT_OK ? "saved" : "could not save");
}

/* A load that fails leaves the world as it was, and Weft has said why on stderr. A sound save of some other
 * world does load, and has no ship. */
void app_load(App *app, const char *path) {
    bool loaded = weft_load_file(app->world, path, NULL) == WEFT_OK;
    bool ours = weft_has(app->world, ship_find(app->world), Ship);
    if (!ours)
        app_restart(app, 0);
    else if (loaded)
        past_forget(&app->past);
    hud_notify(&app->hud, loaded && ours ? "loaded" : "no save to load");
}

/* A rewind plays steps again, which would now come out otherwise. */
void app_read_prefabs(App *app, const char *folder) {
    hud_notify(&app->hud, prefabs_read(app->world, folder) ? "prefabs read" : "see the terminal");
    past_forget(&app->past);
}
