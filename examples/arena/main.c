/* Arena: the window, the keys and the clock. */
#include "app.h"

#include <stdio.h>

enum { MOST_WORKERS = 4, MOST_STEPS_A_FRAME = 4 };

static const char QUICK_SAVE[] = "arena.weft";
static const char USAGE[] = "usage: weft_play [--record FILE | --replay FILE]\n"
                            "  --record  write the round to a file as it is played\n"
                            "  --replay  watch such a file\n";

static bool parse_options(int argc, char **argv, AppOptions *options) {
    if (argc != 3) return argc == 1;
    if (SDL_strcmp(argv[1], "--record") == 0) options->record = argv[2];
    if (SDL_strcmp(argv[1], "--replay") == 0) options->replay = argv[2];
    return options->record || options->replay;
}

static void press_file_key(App *app, SDL_Scancode key) {
    if (key == SDL_SCANCODE_F2) app_read_prefabs(app, ARENA_PREFABS);
    if (key == SDL_SCANCODE_F5) app_save(app, QUICK_SAVE);
    if (key == SDL_SCANCODE_F9) app_load(app, QUICK_SAVE);
}

static void press_key(App *app, SDL_Window *window, SDL_Scancode key) {
    bool over = weft_state_is(app->world, "won") || weft_state_is(app->world, "lost");
    Uint32 fullscreen = SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN_DESKTOP;
    switch (key) {
    case SDL_SCANCODE_RETURN:
        if (over && !app->past.is_replay)
            app_restart(app, SDL_GetPerformanceCounter());
        else
            app_toggle_pause(app);
        break;
    case SDL_SCANCODE_ESCAPE:
    case SDL_SCANCODE_P: app_toggle_pause(app); break;
    case SDL_SCANCODE_TAB: app->overlay.hidden = !app->overlay.hidden; break;
    case SDL_SCANCODE_F11: SDL_SetWindowFullscreen(window, fullscreen ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP); break;
    default:
        if (!app->past.is_replay) press_file_key(app, key);
        break;
    }
}

/* False once the player has quit. SDL gives the mouse in the arena's coordinates, whatever the window's size. */
static bool handle_events(App *app, SDL_Window *window, Input *input) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        bool paused = !app->past.is_replay && weft_state_is(app->world, "pause");
        bool playing = !app->past.is_replay && weft_state_is(app->world, "play");
        switch (event.type) {
        case SDL_QUIT: return false;
        case SDL_MOUSEMOTION: input->aim = (Vec){(float)event.motion.x, (float)event.motion.y}; break;
        case SDL_MOUSEBUTTONDOWN:
            if (paused) app_toggle_pause(app);
            input->pulse |= event.button.button == SDL_BUTTON_RIGHT;
            break;
        case SDL_WINDOWEVENT:
            if (playing && event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) app_toggle_pause(app);
            break;
        case SDL_KEYDOWN:
            if (!playing && event.key.keysym.scancode == SDL_SCANCODE_Q) return false;
            input->pulse |= event.key.keysym.scancode == SDL_SCANCODE_SPACE;
            if (!event.key.repeat) press_key(app, window, event.key.keysym.scancode);
            break;
        default: break;
        }
    }
    return true;
}

static float held(SDL_Scancode key, SDL_Scancode other) {
    const Uint8 *keys = SDL_GetKeyboardState(NULL);
    return keys[key] || keys[other] ? 1 : 0;
}

static void read_held_keys(Input *input) {
    input->move.x = held(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) - held(SDL_SCANCODE_A, SDL_SCANCODE_LEFT);
    input->move.y = held(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - held(SDL_SCANCODE_W, SDL_SCANCODE_UP);
    input->fire = SDL_GetMouseState(NULL, NULL) & SDL_BUTTON_LMASK;
}

static double seconds_now(void) { return (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency(); }

static void run(App *app, SDL_Window *window, SDL_Renderer *renderer) {
    Input input = {.aim = {ARENA_WIDTH, ARENA_HEIGHT / 2.0f}};
    double then = seconds_now(), steps_due = 0;
    while (handle_events(app, window, &input)) {
        double now = seconds_now();
        steps_due = SDL_min(steps_due + (now - then) * STEP_RATE, MOST_STEPS_A_FRAME);
        then = now;
        uint32_t steps = (uint32_t)steps_due;
        steps_due -= steps;
        if (steps == 0) {
            SDL_Delay(1);
            continue;
        }

        read_held_keys(&input);
        if (SDL_GetKeyboardState(NULL)[SDL_SCANCODE_R])
            app_rewind(app, steps);
        else
            app_play(app, &input, steps);
        input.pulse = false;
        app_draw(app, (double)steps / STEP_RATE);
        SDL_RenderPresent(renderer);
    }
}

/* With no screen SDL settles for a driver that shows nothing, and the game would seem to hang. */
static bool open_display(void) {
    if (SDL_Init(SDL_INIT_VIDEO) != 0) return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    bool blind = SDL_strcmp(driver, "offscreen") == 0 || SDL_strcmp(driver, "dummy") == 0;
    return !blind || SDL_getenv("SDL_VIDEODRIVER") || SDL_SetError("there is no display; `make demo` needs none") == 0;
}

int main(int argc, char **argv) {
    AppOptions options = {.seed = SDL_GetPerformanceCounter(),
                          .workers = (uint32_t)SDL_min(SDL_GetCPUCount(), MOST_WORKERS)};
    if (!parse_options(argc, argv, &options)) {
        fputs(USAGE, stderr);
        return 2;
    }
    SDL_Window *window = NULL;
    SDL_Renderer *renderer = NULL;
    SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
    Uint32 flags = SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI;
    if (!open_display() || SDL_CreateWindowAndRenderer(ARENA_WIDTH, ARENA_HEIGHT, flags, &window, &renderer) != 0) {
        fprintf(stderr, "weft_play: cannot open a window: %s\n", SDL_GetError());
        SDL_Quit();
        return 1;
    }
    SDL_SetWindowTitle(window, "Weft Arena");
    SDL_RenderSetLogicalSize(renderer, ARENA_WIDTH, ARENA_HEIGHT);
    SDL_Cursor *crosshair = SDL_CreateSystemCursor(SDL_SYSTEM_CURSOR_CROSSHAIR);
    SDL_SetCursor(crosshair);

    App app;
    bool is_open = app_open(&app, renderer, options);
    if (is_open) run(&app, window, renderer);
    app_close(&app);

    SDL_FreeCursor(crosshair);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
    SDL_Quit();
    return is_open ? 0 : 1;
}
