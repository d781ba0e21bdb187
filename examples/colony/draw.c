/* The picture: a character for each tile, drawn from the lowest layer up. */
#include "map.h"
#include "view.h"

#include <stdio.h>

/* A local component, where a real renderer would keep a handle. It is not hashed, saved or rolled back. */
WEFT_STRUCT(Sprite, { char glyph; });

typedef struct Picture {
    char lines[MAP_HEIGHT][MAP_WIDTH];
} Picture;

WEFT_DECLARE(Picture);

static int32_t banner_of(const weft_world *w, weft_entity e) {
    const InSquad *squad = weft_get(w, e, InSquad);
    return squad ? weft_get(w, weft_get(w, squad->target, Serves)->target, Faction)->banner : 0;
}

/* Whatever lacks a sprite gets one, be it new, loaded, or brought back by a rollback. */
static void add_sprites(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    const Look *look = weft_column(span, Look);
    for (uint32_t i = 0; i < span->count; i++)
        weft_set(span->world, span->entities[i], Sprite, {look[i].glyphs[banner_of(span->world, span->entities[i])]});
}

static void draw(weft_world *w, double dt, void *visible) {
    (void)dt;
    Picture *picture = weft_resource_mut(w, Picture);
    for (int32_t y = 0; y < MAP_HEIGHT; y++)
        for (int32_t x = 0; x < MAP_WIDTH; x++) picture->lines[y][x] = map_is_open((Position){x, y}) ? ' ' : '#';

    weft_ids order = weft_query_sorted(visible, &(weft_sort_desc){.by = WEFT_TYPE(Look), .field = "layer"});
    weft_lookup positions = weft_lookup_of(w, Position), sprites = weft_lookup_of(w, Sprite);
    for (uint32_t i = 0; i < order.count; i++) {
        weft_entity e = weft_ids_at(order, i);
        const Position *at = weft_lookup_get(&positions, e, Position);
        picture->lines[at->y][at->x] = weft_lookup_get(&sprites, e, Sprite)->glyph;
    }
}

void add_drawing(weft_world *w) {
    weft_register_component(w, Sprite, .sparse = true, .transient = true);
    weft_register_resource(w, Picture, .transient = true);
    weft_resource_add(w, Picture);
    weft_query_desc unseen = {.include = {WEFT_TYPE(Look)}, .exclude = {WEFT_TYPE(Sprite)}};
    weft_query_desc visible = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Look), WEFT_TYPE(Sprite)}};
    weft_system_add(w, &(weft_system_desc){.name = "add sprites",
                                           .phase = WEFT_PHASE_PRE_RENDER,
                                           .query = weft_query_create(w, &unseen),
                                           .each = add_sprites});
    /* It declares nothing, because a job cannot sort a query. */
    weft_system_add(
        w, &(weft_system_desc){
               .name = "draw", .phase = WEFT_PHASE_RENDER, .run = draw, .ctx = weft_query_create(w, &visible)});
}

void print_picture(const weft_world *w) {
    const Picture *picture = weft_resource(w, Picture);
    for (int32_t y = 0; y < MAP_HEIGHT; y++) printf("|%.*s|\n", MAP_WIDTH, picture->lines[y]);
    puts(" @ camp  ^ hut  * bush  ! tree  # rock  abc workers  ABC soldiers");
}
