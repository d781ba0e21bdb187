/* A stream in a packet: frames received, first frame, frame count, and that many numbers, all little-endian. */
#include "stream.h"

#include "../check.h"

enum { COUNTER_BYTES = 4 };

static void put(Packet *packet, uint64_t number, uint32_t bytes) {
    CHECK(packet->size + bytes <= sizeof packet->data);
    for (uint32_t i = 0; i < bytes; i++) packet->data[packet->size++] = (uint8_t)(number >> (8 * i));
}

static bool take(Packet *packet, uint64_t *number, uint32_t bytes) {
    if (packet->read + bytes > packet->size) return false;
    *number = 0;
    for (uint32_t i = 0; i < bytes; i++) *number |= (uint64_t)packet->data[packet->read++] << (8 * i);
    return true;
}

void stream_write(const Stream *stream, Packet *packet) {
    put(packet, stream->received, COUNTER_BYTES);
    put(packet, stream->acknowledged, COUNTER_BYTES);
    put(packet, stream->produced - stream->acknowledged, COUNTER_BYTES);
    for (uint32_t frame = stream->acknowledged; frame < stream->produced; frame++)
        put(packet, stream->ours[frame % HISTORY], stream->width);
}

bool stream_read(Stream *stream, Packet *packet) {
    uint64_t acknowledged, first, count;
    if (!take(packet, &acknowledged, COUNTER_BYTES) || !take(packet, &first, COUNTER_BYTES) ||
        !take(packet, &count, COUNTER_BYTES))
        return false;
    if (acknowledged > stream->produced || first > stream->received || count > HISTORY) return false;

    if (acknowledged > stream->acknowledged) stream->acknowledged = (uint32_t)acknowledged;
    for (uint64_t frame = first; frame < first + count; frame++) {
        uint64_t number;
        if (!take(packet, &number, stream->width)) return false;
        if (frame == stream->received) stream->theirs[stream->received++ % HISTORY] = number;
    }
    return true;
}
