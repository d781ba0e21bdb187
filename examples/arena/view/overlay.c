/* Counts come from queries and times from Weft's own timing, averaged so that they hold still enough to read. */
#include "overlay.h"

#include "../game/rules.h"
#include "pen.h"

#include <stdlib.h>

enum { AVERAGED_FRAMES = 30, SYSTEMS_SHOWN = 6, TEXT_SIZE = 2, COLUMNS = 19, PADDING = 10 };
enum { LINES = 1 + COUNTED_KINDS + 3 + 1 + SYSTEMS_SHOWN };

static const SDL_Color HEADING = {235, 245, 255, 255}, DETAIL = {125, 150, 195, 255}, SHADE = {3, 3, 10, 150};

static const struct {
    const char *name;
    const weft_type *type;
} KINDS[COUNTED_KINDS] = {{"enemies", WEFT_TYPE(Enemy)},
                          {" burning", WEFT_TYPE(Burning)},
                          {" stunned", WEFT_TYPE(Stunned)},
                          {"sparks", WEFT_TYPE(Spark)},
                          {"tiles", WEFT_TYPE(Tile)}};

static int slower_first(const void *a, const void *b) {
    double first = ((const SystemTime *)a)->milliseconds, second = ((const SystemTime *)b)->milliseconds;
    return (first < second) - (first > second);
}

static void measure(weft_world *w, double dt, void *ctx) {
    (void)dt;
    Overlay *overlay = ctx;
    if (++overlay->frames < AVERAGED_FRAMES) return;
    overlay->frames = 0;

    uint32_t count = 0;
    for (weft_system_info system; count < MOST_SYSTEMS && weft_system_at(w, count, &system); count++) {
        double seconds = system.total_seconds - overlay->totals[count];
        overlay->slowest[count] = (SystemTime){system.name, seconds * 1000 / AVERAGED_FRAMES};
        overlay->totals[count] = system.total_seconds;
    }
    qsort(overlay->slowest, count, sizeof(SystemTime), slower_first);
}

static void draw(weft_world *w, double dt, void *ctx) {
    (void)dt;
    const Overlay *overlay = ctx;
    if (overlay->hidden) return;
    SDL_Rect box = {0, 0, COLUMNS * LETTER_WIDTH * TEXT_SIZE + 2 * PADDING,
                    LINES * LINE_HEIGHT * TEXT_SIZE + 2 * PADDING};
    box.y = ARENA_HEIGHT - box.h;
    fill_box(overlay->sprites->renderer, box, SHADE);

    Pen pen = {overlay->sprites->renderer, PADDING, box.y + PADDING, TEXT_SIZE, HEADING, ALIGN_LEFT};
    pen_print(&pen, "entities %10u", weft_world_stats(w).entities);
    pen.color = DETAIL;
    for (int i = 0; i < COUNTED_KINDS; i++)
        pen_print(&pen, " %-11s %6u", KINDS[i].name, weft_query_count(overlay->counted[i]));

    pen.color = HEADING;
    pen_print(&pen, "sprites rebuilt");
    pen.color = DETAIL;
    pen_print(&pen, " corners %10u", overlay->sprites->placed);
    pen_print(&pen, " colors %11u", overlay->sprites->colored);

    pen.color = HEADING;
    pen_print(&pen, "systems %11s", "ms");
    pen.color = DETAIL;
    for (int i = 0; i < SYSTEMS_SHOWN && overlay->slowest[i].name; i++)
        pen_print(&pen, " %-11.11s %6.2f", overlay->slowest[i].name, overlay->slowest[i].milliseconds);
}

weft_result overlay_plugin(weft_world *w, void *ctx) {
    Overlay *overlay = ctx;
    for (int i = 0; i < COUNTED_KINDS; i++)
        overlay->counted[i] = weft_query_create(w, &(weft_query_desc){.include = {KINDS[i].type}});
    weft_timing_set_enabled(w, true);
    weft_system_desc systems[] = {{.name = "measure", .run = measure, .ctx = overlay},
                                  {.name = "overlay", .run = draw, .ctx = overlay}};
    return add_systems(w, WEFT_PHASE_RENDER_LAST, systems, COUNT_OF(systems));
}
