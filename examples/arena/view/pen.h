/* Text and boxes, in a built-in font of capitals. */
#ifndef ARENA_PEN_H
#define ARENA_PEN_H

#include <SDL.h>

/** What a character takes up at size 1. */
enum { LETTER_WIDTH = 6, LINE_HEIGHT = 9 };

typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;

typedef struct {
    SDL_Renderer *renderer;
    int x, y, size;
    SDL_Color color;
    Align align;
} Pen;

/** Writes a line and moves down to the next. */
void pen_print(Pen *pen, SDL_PRINTF_FORMAT_STRING const char *format, ...) SDL_PRINTF_VARARG_FUNC(2);

void fill_box(SDL_Renderer *renderer, SDL_Rect box, SDL_Color color);

#endif
