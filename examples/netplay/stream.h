/* Streams: one number a frame, in each direction, over a link that loses packets. Every packet repeats all that the
 * other side has not acknowledged, so nothing ever waits for a resend. */
#ifndef NETPLAY_STREAM_H
#define NETPLAY_STREAM_H

#include "link.h"

/** Frames that a stream remembers. */
enum { HISTORY = 128 };

typedef struct {
    uint32_t width;                          /**< Bytes that a number takes in a packet. */
    uint64_t ours[HISTORY], theirs[HISTORY]; /**< By frame, modulo HISTORY. */
    uint32_t produced, acknowledged;         /**< Frames of ours that are final, and that have arrived. */
    uint32_t received;                       /**< Frames of theirs. */
} Stream;

void stream_write(const Stream *stream, Packet *packet);

/** Takes what is new from the packet. False if stream_write cannot have made it. */
bool stream_read(Stream *stream, Packet *packet);

#endif
