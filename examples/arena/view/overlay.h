/* The overlay: how many entities there are, and which systems the time goes to. */
#ifndef ARENA_OVERLAY_H
#define ARENA_OVERLAY_H

#include "sprites.h"

enum { COUNTED_KINDS = 5, MOST_SYSTEMS = 64 };

typedef struct {
    const char *name;
    double milliseconds; /**< In a frame, on average. */
} SystemTime;

typedef struct {
    const Sprites *sprites;
    bool hidden;
    weft_query *counted[COUNTED_KINDS];
    uint32_t frames;                  /**< Since the times were last worked out. */
    double totals[MOST_SYSTEMS];      /**< Each system's seconds at that moment. */
    SystemTime slowest[MOST_SYSTEMS]; /**< Slowest first. */
} Overlay;

/** Its context is an Overlay with only the sprites set. */
weft_plugin_fn overlay_plugin;

#endif
