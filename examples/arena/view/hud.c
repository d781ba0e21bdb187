/* Each panel is a system that runs in its own state. */
#include "hud.h"

#include "../game/rules.h"
#include "pen.h"

enum {
    MIDDLE = ARENA_WIDTH / 2,
    MARGIN = 16,
    BAR_HEIGHT = 44,
    GAUGE_WIDTH = 110,
    GAUGE_PITCH = 128,
    PANEL_WIDTH = 680
};

static const double NOTICE_SECONDS = 1.5;
static const SDL_Color WHITE = {235, 245, 255, 255}, GREY = {125, 150, 195, 255}, SHADE = {3, 3, 10, 205};
static const SDL_Color RED = {255, 80, 90, 255}, CYAN = {70, 220, 255, 255}, GREEN = {70, 255, 130, 255};
static const SDL_Color VIOLET = {180, 140, 255, 255}, TROUGH = {40, 48, 80, 255}, REWIND_WASH = {120, 80, 255, 40};

static const char *const KEYS[][2] = {
    {"W A S D", "fly"},
    {"left button", "fire at the cursor"},
    {"space", "stun, then ram them"},
    {"hold R", "rewind time"},
    {"F5, F9", "quick save, load"},
    {"P, Q", "pause, then quit"},
    {"tab, F11", "overlay, full screen"},
};

void hud_notify(Hud *hud, const char *notice) {
    hud->notice = notice;
    hud->notice_seconds = NOTICE_SECONDS;
}

static void draw_gauge(const Hud *hud, int place, const char *label, float share, SDL_Color color) {
    Pen pen = {hud->renderer, MARGIN + place * GAUGE_PITCH, 8, 2, color, ALIGN_LEFT};
    pen_print(&pen, "%s", label);
    fill_box(hud->renderer, (SDL_Rect){pen.x, pen.y + 1, GAUGE_WIDTH, 8}, TROUGH);
    fill_box(hud->renderer, (SDL_Rect){pen.x, pen.y + 1, (int)(clamp(share, 0, 1) * GAUGE_WIDTH), 8}, color);
}

static void draw_status(weft_world *w, double dt, void *ctx) {
    Hud *hud = ctx;
    const Ship *ship = weft_get(w, ship_find(w), Ship);
    const Round *round = weft_resource(w, Round);
    char level[32];
    SDL_snprintf(level, sizeof level, "level %d", ship->level);
    float growth = ship->level == TOP_LEVEL ? 1 : (float)ship->gems / (float)ship_gems_needed(ship->level);

    if (hud->rewinding) fill_box(hud->renderer, (SDL_Rect){0, 0, ARENA_WIDTH, ARENA_HEIGHT}, REWIND_WASH);
    fill_box(hud->renderer, (SDL_Rect){0, 0, ARENA_WIDTH, BAR_HEIGHT}, (SDL_Color){3, 3, 10, 150});
    draw_gauge(hud, 0, "hull", (float)ship->hull / FULL_HULL, RED);
    draw_gauge(hud, 1, level, growth, GREEN);
    draw_gauge(hud, 2, "stun", 1 - ship->pulse_wait / PULSE_SECONDS, ship->pulse_wait > 0 ? GREY : CYAN);
    draw_gauge(hud, 3, "rewind", hud->history_left, VIOLET);

    uint32_t seconds = (ROUND_STEPS - round->steps + STEP_RATE - 1) / STEP_RATE;
    pen_print(&(Pen){hud->renderer, MIDDLE, 8, 4, WHITE, ALIGN_CENTER}, "%u:%02u", seconds / 60, seconds % 60);
    pen_print(&(Pen){hud->renderer, ARENA_WIDTH - MARGIN, 8, 4, WHITE, ALIGN_RIGHT}, "%u", round->score);

    Pen pen = {hud->renderer, MIDDLE, BAR_HEIGHT + MARGIN, 3, WHITE, ALIGN_CENTER};
    if (hud->rewinding) pen_print(&pen, "<< rewind");
    if (hud->notice_seconds > 0) pen_print(&pen, "%s", hud->notice);
    hud->notice_seconds -= dt;
}

/* Returns a pen for what goes under the title. */
static Pen open_panel(const Hud *hud, int height, const char *title, SDL_Color color) {
    SDL_Rect box = {MIDDLE - PANEL_WIDTH / 2, (ARENA_HEIGHT - height) / 2, PANEL_WIDTH, height};
    fill_box(hud->renderer, box, SHADE);
    fill_box(hud->renderer, (SDL_Rect){box.x, box.y, box.w, 2}, color);
    fill_box(hud->renderer, (SDL_Rect){box.x, box.y + box.h, box.w, 2}, color);
    Pen pen = {hud->renderer, MIDDLE, box.y + 2 * MARGIN, 7, color, ALIGN_CENTER};
    pen_print(&pen, "%s", title);
    return (Pen){hud->renderer, MIDDLE, pen.y + MARGIN, 2, WHITE, ALIGN_CENTER};
}

static void draw_pause(weft_world *w, double dt, void *ctx) {
    (void)dt;
    Pen pen = open_panel(ctx, 410, weft_resource(w, Round)->steps == 0 ? "weft arena" : "paused", CYAN);
    pen_print(&pen, "survive two minutes. green gems make you stronger.");
    pen.y += MARGIN;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        pen.y += MARGIN / 2;
        pen_print(&(Pen){pen.renderer, MIDDLE - 4 * MARGIN, pen.y, pen.size, CYAN, ALIGN_RIGHT}, "%s", KEYS[i][0]);
        pen.color = GREY;
        pen_print(&pen, "%14s%-20s", "", KEYS[i][1]);
    }
    pen.y += 2 * MARGIN;
    pen.color = WHITE;
    pen_print(&pen, "click to play");
}

static void draw_result(weft_world *w, double dt, void *ctx) {
    (void)dt;
    const Round *round = weft_resource(w, Round);
    bool won = weft_state_is(w, "won");
    Pen pen = open_panel(ctx, 200, won ? "you survived" : "ship lost", won ? GREEN : RED);
    pen_print(&pen, "%u points, %u enemies destroyed", round->score, round->kills);
    pen.y += MARGIN;
    pen.color = GREY;
    pen_print(&pen, "%senter: new round   Q: quit", won ? "" : "hold R: rewind   ");
}

weft_result hud_plugin(weft_world *w, void *ctx) {
    weft_condition over = weft_if_or(weft_if_state("won"), weft_if_state("lost"));
    weft_system_desc systems[] = {
        {.name = "status", .run = draw_status, .ctx = ctx},
        {.name = "pause panel", .run = draw_pause, .ctx = ctx, .run_if = weft_if_state("pause")},
        {.name = "result panel", .run = draw_result, .ctx = ctx, .run_if = over},
    };
    return add_systems(w, WEFT_PHASE_POST_RENDER, systems, COUNT_OF(systems));
}
