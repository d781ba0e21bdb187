/* Neither query names an enableable component, so each span here is a whole archetype. */
#include "sprites.h"

#include "../../check.h"
#include "../game/rules.h"

enum { CORNERS = 4, INDICES = 6 };
/* Back to front. The ship's shadow keeps it in sight however bright the sparks get. */
enum { LAYER_LIGHT, LAYER_SHADOW, LAYER_ACTORS, LAYER_PLASMA, LAYER_SHIP };

static const Vec SQUARE[CORNERS] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};
static const int TRIANGLES[INDICES] = {0, 1, 2, 0, 2, 3};

static void *resize(void *block, size_t count, size_t size) {
    void *resized = realloc(block, count * size);
    CHECK(resized != NULL);
    return resized;
}

static void mesh_grow(Mesh *mesh, uint32_t capacity) {
    mesh->corners = resize(mesh->corners, capacity, CORNERS * sizeof *mesh->corners);
    mesh->texels = resize(mesh->texels, capacity, CORNERS * sizeof *mesh->texels);
    mesh->colors = resize(mesh->colors, capacity, CORNERS * sizeof *mesh->colors);
    mesh->indices = resize(mesh->indices, capacity, INDICES * sizeof *mesh->indices);
    for (uint32_t i = mesh->capacity * INDICES; i < capacity * INDICES; i++)
        mesh->indices[i] = (int)(i / INDICES * CORNERS) + TRIANGLES[i % INDICES];
    mesh->capacity = capacity;
}

/* An archetype's ID is never used again, which its address may be. */
static Mesh *mesh_of(Sprites *sprites, const weft_span *span) {
    uint64_t archetype = weft_archetype_id(span->archetype);
    size_t index = 0;
    while (index < sprites->mesh_count && sprites->meshes[index].archetype != archetype) index++;
    if (index == sprites->mesh_count) {
        sprites->meshes = resize(sprites->meshes, ++sprites->mesh_count, sizeof(Mesh));
        sprites->meshes[index] = (Mesh){.archetype = archetype};
    }
    Mesh *mesh = &sprites->meshes[index];
    if (span->count > mesh->capacity) mesh_grow(mesh, 2 * span->count);
    return mesh;
}

static void build_corners(Vec *corner, const weft_span *span) {
    const weft_transform *place = weft_column(span, weft_transform);
    const Sprite *sprite = weft_column(span, Sprite);
    for (uint32_t i = 0; i < span->count; i++) {
        Vec ahead = vec_polar(place[i].rotation, sprite[i].radius * ATLAS_REACH);
        for (int k = 0; k < CORNERS; k++)
            *corner++ = (Vec){place[i].x + ahead.x * SQUARE[k].x - ahead.y * SQUARE[k].y,
                              place[i].y + ahead.y * SQUARE[k].x + ahead.x * SQUARE[k].y};
    }
}

static void build_texels(Vec *texel, const weft_span *span, const Atlas *atlas) {
    const Sprite *sprite = weft_column(span, Sprite);
    for (uint32_t i = 0; i < span->count; i++) {
        SDL_FRect frame = atlas->frames[sprite[i].shape % SHAPE_COUNT];
        for (int k = 0; k < CORNERS; k++)
            *texel++ = (Vec){frame.x + (SQUARE[k].x > 0 ? frame.w : 0), frame.y + (SQUARE[k].y > 0 ? frame.h : 0)};
    }
}

static void build_colors(SDL_Color *color, const weft_span *span) {
    const Tint *tint = weft_column(span, Tint);
    for (uint32_t i = 0; i < span->count; i++)
        for (int k = 0; k < CORNERS; k++) *color++ = (SDL_Color){tint[i].r, tint[i].g, tint[i].b, tint[i].a};
}

/* Rows that come or go, a rewind and a load all count as changes, so none of them needs a word here. */
static void rebuild(weft_span *span, double dt, void *ctx) {
    (void)dt;
    Sprites *sprites = ctx;
    Mesh *mesh = mesh_of(sprites, span);
    if (weft_span_changed(span, Sprite)) build_texels(mesh->texels, span, &sprites->atlas);
    if (weft_span_changed(span, Sprite) || weft_span_changed(span, weft_transform)) {
        build_corners(mesh->corners, span);
        sprites->placed += span->count;
    }
    if (weft_span_changed(span, Tint)) {
        build_colors(mesh->colors, span);
        sprites->colored += span->count;
    }
}

static void clear(weft_world *w, double dt, void *ctx) {
    (void)w, (void)dt;
    Sprites *sprites = ctx;
    sprites->placed = sprites->colored = 0;
    SDL_SetRenderDrawColor(sprites->renderer, 3, 3, 10, SDL_ALPHA_OPAQUE);
    SDL_RenderClear(sprites->renderer);
}

/* A query visits its groups in order, so sprites need no sorting. */
static int64_t layer_of(const weft_archetype *archetype, void *ctx) {
    (void)ctx;
    if (weft_archetype_has(archetype, Tile) || weft_archetype_has(archetype, Spark) ||
        weft_archetype_has(archetype, Shockwave))
        return LAYER_LIGHT;
    if (weft_archetype_has(archetype, Shadow)) return LAYER_SHADOW;
    if (weft_archetype_has(archetype, Plasma)) return LAYER_PLASMA;
    return weft_archetype_has(archetype, Ship) ? LAYER_SHIP : LAYER_ACTORS;
}

static void draw(weft_span *span, double dt, void *ctx) {
    (void)dt;
    Sprites *sprites = ctx;
    const Mesh *mesh = mesh_of(sprites, span);
    SDL_BlendMode blend = weft_span_group(span) == LAYER_LIGHT ? SDL_BLENDMODE_ADD : SDL_BLENDMODE_BLEND;
    SDL_SetTextureBlendMode(sprites->atlas.texture, blend);
    SDL_RenderGeometryRaw(sprites->renderer, sprites->atlas.texture, &mesh->corners->x, sizeof(Vec), mesh->colors,
                          sizeof(SDL_Color), &mesh->texels->x, sizeof(Vec), (int)span->count * CORNERS, mesh->indices,
                          (int)span->count * INDICES, sizeof(int));
}

weft_result sprites_plugin(weft_world *w, void *ctx) {
    Sprites *sprites = ctx;
    sprites->atlas = atlas_create(sprites->renderer);
    weft_query_desc visible = {.include = {WEFT_TYPE(weft_transform), WEFT_TYPE(Sprite), WEFT_TYPE(Tint)},
                               .kind = WEFT_QUERY_RENDER,
                               .group_by = layer_of};
    weft_query_desc stale = {.include = {WEFT_TYPE(weft_transform), WEFT_TYPE(Sprite), WEFT_TYPE(Tint)},
                             .changed = {WEFT_TYPE(weft_transform), WEFT_TYPE(Sprite), WEFT_TYPE(Tint)},
                             .kind = WEFT_QUERY_RENDER};
    weft_system_desc systems[] = {
        {.name = "clear", .run = clear, .ctx = sprites},
        {.name = "vertices", .query = weft_query_create(w, &stale), .each = rebuild, .ctx = sprites},
        {.name = "draw", .query = weft_query_create(w, &visible), .each = draw, .ctx = sprites},
    };
    return add_systems(w, WEFT_PHASE_RENDER, systems, COUNT_OF(systems));
}

void sprites_free(Sprites *sprites) {
    for (size_t i = 0; i < sprites->mesh_count; i++) {
        free(sprites->meshes[i].corners);
        free(sprites->meshes[i].texels);
        free(sprites->meshes[i].colors);
        free(sprites->meshes[i].indices);
    }
    free(sprites->meshes);
    SDL_DestroyTexture(sprites->atlas.texture);
}
