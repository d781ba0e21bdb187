/* Each shape is a closed line, or all that lies at some distance from one. Shapes point along x. */
#include "atlas.h"

#include "../../check.h"

enum { MOST_CORNERS = 9 };

typedef struct {
    int pixels;         /**< About twice the size at which it is shown. */
    float distance;     /**< From the line to the middle of the stroke. */
    float stroke, glow; /**< How far each reaches from there. */
    float haze;         /**< The brightness at which the glow starts. */
    int count;
    Vec corners[MOST_CORNERS];
} Outline;

static const Outline OUTLINES[SHAPE_COUNT] = {
    [SHAPE_THREAD] = {20, 0, 0.3f, 0.5f, 0.2f, 2, {{-0.9f, 0}, {0.9f, 0}}},
    [SHAPE_SPARK] = {16, 0, 0.18f, 0.7f, 0.6f, 2, {{-0.8f, 0}, {0.8f, 0}}},
    [SHAPE_SHADOW] = {96, 0, -1, 1.45f, 2.2f, 1, {{0, 0}}},
    [SHAPE_RING] = {384, 1, 0.012f, 0.3f, 0.4f, 1, {{0, 0}}},
    [SHAPE_SHIP] = {84, 0, 0.12f, 0.45f, 0.7f, 4, {{1.05f, 0}, {-0.8f, 0.75f}, {-0.35f, 0}, {-0.8f, -0.75f}}},
    [SHAPE_TURRET] =
        {48,
         0,
         0.14f,
         0.45f,
         0.6f,
         7,
         {{1.05f, 0}, {0.5f, 0}, {0.1f, 0.55f}, {-0.55f, 0.35f}, {-0.55f, -0.35f}, {0.1f, -0.55f}, {0.5f, 0}}},
    [SHAPE_MITE] = {28, 0, 0.16f, 0.55f, 0.5f, 3, {{0.95f, 0}, {-0.65f, 0.6f}, {-0.65f, -0.6f}}},
    [SHAPE_DART] = {52, 0, 0.1f, 0.45f, 0.6f, 4, {{1.05f, 0}, {-0.9f, 0.5f}, {-0.4f, 0}, {-0.9f, -0.5f}}},
    [SHAPE_CARRIER] = {192,
                       0,
                       0.04f,
                       0.45f,
                       0.55f,
                       9,
                       {{1, 0},
                        {0.5f, 0.87f},
                        {-0.5f, 0.87f},
                        {-1, 0},
                        {-0.5f, -0.87f},
                        {0.5f, -0.87f},
                        {1, 0},
                        {-0.5f, 0.87f},
                        {-0.5f, -0.87f}}},
    [SHAPE_BULLET] = {40, 0, 0.13f, 0.6f, 0.55f, 2, {{-0.9f, 0}, {0.9f, 0}}},
    [SHAPE_MISSILE] = {48, 0, 0.2f, 0.6f, 0.8f, 3, {{0.9f, 0}, {-0.7f, 0.25f}, {-0.7f, -0.25f}}},
    [SHAPE_PLASMA] = {42, 0.35f, 0.5f, 1.1f, 1, 1, {{0, 0}}},
    [SHAPE_GEM] = {28, 0, 0.24f, 0.6f, 0.7f, 4, {{0.55f, 0}, {0, 0.85f}, {-0.55f, 0}, {0, -0.85f}}},
};

static float distance_to_segment(Vec point, Vec from, Vec to) {
    Vec along = vec_sub(to, from);
    float squared = vec_dot(along, along);
    float share = squared > 0 ? clamp(vec_dot(vec_sub(point, from), along) / squared, 0, 1) : 0;
    return vec_length(vec_sub(point, vec_mix(from, to, share)));
}

static float brightness(const Outline *outline, Vec point) {
    float nearest = INFINITY;
    for (int i = 0; i < outline->count; i++) {
        Vec next = outline->corners[(i + 1) % outline->count];
        nearest = fminf(nearest, distance_to_segment(point, outline->corners[i], next));
    }
    float distance = fabsf(nearest - outline->distance), pixel = 2 * ATLAS_REACH / (float)outline->pixels;
    float glow = clamp(1 - distance / outline->glow, 0, 1);
    return fmaxf(clamp((outline->stroke - distance) / pixel + 0.5f, 0, 1), fminf(glow * glow * outline->haze, 1));
}

static void draw_outline(const Outline *outline, SDL_Color *pixels, int pitch) {
    float pixel = 2 * ATLAS_REACH / (float)outline->pixels;
    for (int y = 0; y < outline->pixels; y++) {
        for (int x = 0; x < outline->pixels; x++) {
            Vec point = {((float)x + 0.5f) * pixel - ATLAS_REACH, ((float)y + 0.5f) * pixel - ATLAS_REACH};
            pixels[y * pitch + x] = (SDL_Color){255, 255, 255, (Uint8)(255 * brightness(outline, point))};
        }
    }
}

Atlas atlas_create(SDL_Renderer *renderer) {
    int width = 0, height = 0;
    for (int i = 0; i < SHAPE_COUNT; i++) {
        width += OUTLINES[i].pixels;
        height = SDL_max(height, OUTLINES[i].pixels);
    }
    Atlas atlas = {.texture =
                       SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, width, height)};
    SDL_Color *pixels = calloc((size_t)width * (size_t)height, sizeof *pixels);
    CHECK(atlas.texture != NULL && pixels != NULL);

    for (int i = 0, left = 0; i < SHAPE_COUNT; left += OUTLINES[i++].pixels) {
        float size = (float)OUTLINES[i].pixels;
        draw_outline(&OUTLINES[i], pixels + left, width);
        atlas.frames[i] = (SDL_FRect){(float)left / (float)width, 0, size / (float)width, size / (float)height};
    }
    SDL_UpdateTexture(atlas.texture, NULL, pixels, width * (int)sizeof *pixels);
    free(pixels);
    SDL_SetTextureScaleMode(atlas.texture, SDL_ScaleModeLinear);
    return atlas;
}
