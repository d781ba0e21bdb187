/* What a player sees, as text. None of it changes the simulation. */
#ifndef COLONY_VIEW_H
#define COLONY_VIEW_H

#include <weft/weft.h>

/* Adds the systems that draw a picture in each frame. */
void add_drawing(weft_world *w);

/* Prints the picture of the last frame. */
void print_picture(const weft_world *w);

/* Adds a system that prints each war and peace as it comes. */
void add_chronicle(weft_world *w);

/* Prints a line for each faction. */
void print_census(weft_world *w);

void print_schedule(weft_world *w);

#endif
