/* A bad network, simulated over a good one: ENet on 127.0.0.1.
 *
 * Time is counted in ticks, not read from a clock, so a match takes only as long as it takes to compute, and the same
 * packets are lost on every run. A real game would send unreliable packets and poll for whatever has come. */
#ifndef NETPLAY_LINK_H
#define NETPLAY_LINK_H

#include <weft/weft.h>

#include <enet/enet.h>

enum { PACKET_BYTES = 1200 };

typedef struct {
    uint8_t data[PACKET_BYTES];
    size_t size, read;
} Packet;

typedef struct {
    uint32_t delay;        /**< Ticks from one end to the other. */
    uint32_t loss_percent; /**< Of the packets in each direction. */
    uint32_t ticks, lost;
    weft_random luck;
    ENetHost *host;
    ENetPeer *peer;
    bool peer_left;
} Link;

/** Binds a free port of 127.0.0.1, and returns it. */
uint16_t link_bind(Link *link);

/** One end accepts and the other connects. Both wait until the link is up. */
void link_accept(Link *link);
void link_connect(Link *link, uint16_t port);

/** One tick: sends `out`, and gives what the other end sent `delay` ticks ago. False if there is nothing. */
bool link_exchange(Link *link, const Packet *out, Packet *in);

/** Sends a last packet, which is never lost, and waits for the other end to leave too. */
void link_leave(Link *link, const Packet *last);

void link_close(Link *link);

#endif
