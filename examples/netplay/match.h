/* One player's side of a match: predict the other's input, roll back when the guess was wrong, and compare hashes. */
#ifndef NETPLAY_MATCH_H
#define NETPLAY_MATCH_H

#include "stream.h"

/** Frames that a player may run ahead of the other's last known input. The rest of HISTORY covers the round trips. */
enum { MAX_PREDICTION = HISTORY / 8 };

typedef struct {
    int player;
    uint32_t length;      /**< Frames to play. */
    uint32_t cheat_frame; /**< The frame that this side alone gets wrong; 0 for none. */

    weft_world *world;
    weft_checkpoint *checkpoints[HISTORY]; /**< The world after each frame, modulo HISTORY. */
    uint8_t assumed[HISTORY];              /**< The other player's input, as each frame was last played. */
    Stream inputs, hashes;
    uint32_t agreed; /**< Frames after which both sides' hashes are known to be equal. */
    bool desynced;   /**< They differ after the next one. */
    uint32_t rollbacks, replayed;
} Match;

/** Starts a match whose first three members are set, and records it to a file. */
void match_start(Match *match, const char *recording_path);
void match_end(Match *match);

/** Whether there is a frame to play, and enough is known to play it. */
bool match_can_advance(const Match *match);
void match_advance(Match *match, uint8_t buttons);

void match_write(const Match *match, Packet *packet);
/** Takes in a packet from the other player, and corrects the world. */
void match_read(Match *match, Packet *packet);

bool match_is_over(const Match *match);

/** Takes the world back to the first frame on which the sides differ, and saves it for `weft diff`. */
void match_save_desync(Match *match, const char *path);

#endif
