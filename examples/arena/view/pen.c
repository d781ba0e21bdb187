/* The font is five dots by seven, and each dot is a filled box. */
#include "pen.h"

#include <ctype.h>
#include <stdarg.h>

enum { DOT_COLUMNS = 5, DOT_ROWS = 7, LONGEST_LINE = 80 };

/* A number for each row of dots, whose highest bit is the leftmost. */
static const Uint8 GLYPHS[UINT8_MAX + 1][DOT_ROWS] = {
    ['0'] = {14, 17, 19, 21, 25, 17, 14}, ['1'] = {4, 12, 4, 4, 4, 4, 14},      ['2'] = {14, 17, 1, 6, 8, 16, 31},
    ['3'] = {30, 1, 1, 14, 1, 1, 30},     ['4'] = {17, 17, 17, 31, 1, 1, 1},    ['5'] = {31, 16, 30, 1, 1, 17, 14},
    ['6'] = {14, 16, 16, 30, 17, 17, 14}, ['7'] = {31, 1, 2, 4, 4, 4, 4},       ['8'] = {14, 17, 17, 14, 17, 17, 14},
    ['9'] = {14, 17, 17, 15, 1, 1, 14},   ['A'] = {14, 17, 17, 31, 17, 17, 17}, ['B'] = {30, 17, 17, 30, 17, 17, 30},
    ['C'] = {15, 16, 16, 16, 16, 16, 15}, ['D'] = {30, 17, 17, 17, 17, 17, 30}, ['E'] = {31, 16, 16, 30, 16, 16, 31},
    ['F'] = {31, 16, 16, 30, 16, 16, 16}, ['G'] = {15, 16, 16, 19, 17, 17, 15}, ['H'] = {17, 17, 17, 31, 17, 17, 17},
    ['I'] = {14, 4, 4, 4, 4, 4, 14},      ['J'] = {1, 1, 1, 1, 1, 17, 14},      ['K'] = {17, 18, 20, 24, 20, 18, 17},
    ['L'] = {16, 16, 16, 16, 16, 16, 31}, ['M'] = {17, 27, 21, 21, 17, 17, 17}, ['N'] = {17, 25, 21, 19, 17, 17, 17},
    ['O'] = {14, 17, 17, 17, 17, 17, 14}, ['P'] = {30, 17, 17, 30, 16, 16, 16}, ['Q'] = {14, 17, 17, 17, 21, 18, 13},
    ['R'] = {30, 17, 17, 30, 18, 17, 17}, ['S'] = {15, 16, 16, 14, 1, 1, 30},   ['T'] = {31, 4, 4, 4, 4, 4, 4},
    ['U'] = {17, 17, 17, 17, 17, 17, 14}, ['V'] = {17, 17, 17, 17, 10, 10, 4},  ['W'] = {17, 17, 17, 21, 21, 27, 17},
    ['X'] = {17, 17, 10, 4, 10, 17, 17},  ['Y'] = {17, 17, 10, 4, 4, 4, 4},     ['Z'] = {31, 1, 2, 4, 8, 16, 31},
    ['.'] = {0, 0, 0, 0, 0, 0, 4},        [','] = {0, 0, 0, 0, 0, 4, 8},        [':'] = {0, 0, 4, 0, 0, 4, 0},
    ['-'] = {0, 0, 0, 14, 0, 0, 0},       ['<'] = {2, 4, 8, 16, 8, 4, 2},
};

void fill_box(SDL_Renderer *renderer, SDL_Rect box, SDL_Color color) {
    SDL_SetRenderDrawBlendMode(renderer, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    SDL_RenderFillRect(renderer, &box);
}

static void draw_glyph(const Pen *pen, int left, const Uint8 *glyph) {
    SDL_Rect dots[DOT_COLUMNS * DOT_ROWS];
    int count = 0;
    for (int row = 0; row < DOT_ROWS; row++)
        for (int column = 0; column < DOT_COLUMNS; column++)
            if (glyph[row] >> (DOT_COLUMNS - 1 - column) & 1)
                dots[count++] = (SDL_Rect){left + column * pen->size, pen->y + row * pen->size, pen->size, pen->size};
    SDL_RenderFillRects(pen->renderer, dots, count);
}

void pen_print(Pen *pen, const char *format, ...) {
    char text[LONGEST_LINE + 1];
    va_list arguments;
    va_start(arguments, format);
    SDL_vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    int advance = LETTER_WIDTH * pen->size, width = (int)SDL_strlen(text) * advance;
    int left = pen->x - (pen->align == ALIGN_RIGHT ? width : pen->align == ALIGN_CENTER ? width / 2 : 0);
    SDL_SetRenderDrawColor(pen->renderer, pen->color.r, pen->color.g, pen->color.b, pen->color.a);
    for (int i = 0; text[i]; i++) draw_glyph(pen, left + i * advance, GLYPHS[toupper((unsigned char)text[i])]);
    pen->y += LINE_HEIGHT * pen->size;
}
