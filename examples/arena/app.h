/* The game as a player meets it: pause, rewind, quick save and restart, around a world and its picture. */
#ifndef ARENA_APP_H
#define ARENA_APP_H

#include "past.h"
#include "view/hud.h"
#include "view/overlay.h"

/** Rewinding runs this many times as fast as play. */
enum { REWIND_SPEED = 2 };

typedef struct {
    weft_world *world;
    weft_checkpoint *start;
    Past past;
    Sprites sprites;
    Hud hud;
    Overlay overlay;
} App;

typedef struct {
    uint64_t seed;
    uint32_t workers;
    const char *record; /**< A file to record to, or NULL. */
    const char *replay; /**< A file to watch in place of playing, or NULL. */
} AppOptions;

/** Starts paused, on the title, or at the start of a replay. `app` must stay where it is until it is closed, which it
 *  has to be even if this gives false. Weft has then said what is wrong with the file. */
bool app_open(App *app, SDL_Renderer *renderer, AppOptions options);
void app_close(App *app);

/** Lets `steps` fixed steps pass, forwards or backwards. */
void app_play(App *app, const Input *input, uint32_t steps);
void app_rewind(App *app, uint32_t steps);

void app_draw(App *app, double dt);

void app_toggle_pause(App *app);

/** These are not for a replay. */
void app_restart(App *app, uint64_t seed);
void app_save(App *app, const char *path);
void app_load(App *app, const char *path);
void app_read_prefabs(App *app, const char *folder);

#endif
