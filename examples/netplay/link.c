/* ENet delivers every packet in order; the receiving end holds each back for the delay, and drops its share. */
#include "link.h"

#include "../check.h"

#include <string.h>

enum { PATIENCE_MS = 20000, PARTING_MS = 500, PEERS = 1, CHANNELS = 1 };
/* The first byte of an ENet packet. */
enum { KIND_TICK, KIND_LAST };

static ENetAddress loopback(uint16_t port) {
    ENetAddress address = {.port = port};
    CHECK(enet_address_set_host_ip(&address, "127.0.0.1") == 0);
    return address;
}

static ENetEvent await(Link *link, ENetEventType type) {
    ENetEvent event;
    if (enet_host_service(link->host, &event, PATIENCE_MS) > 0 && event.type == type) return event;
    fprintf(stderr, "weft_netplay: the other player does not answer\n");
    exit(2);
}

uint16_t link_bind(Link *link) {
    ENetAddress address = loopback(ENET_PORT_ANY);
    link->host = enet_host_create(&address, PEERS, CHANNELS, 0, 0);
    CHECK(link->host != NULL);
    return link->host->address.port;
}

void link_accept(Link *link) { link->peer = await(link, ENET_EVENT_TYPE_CONNECT).peer; }

void link_connect(Link *link, uint16_t port) {
    ENetAddress address = loopback(port);
    CHECK(enet_host_connect(link->host, &address, CHANNELS, 0) != NULL);
    link_accept(link);
}

static void send_packet(Link *link, uint8_t kind, const Packet *packet) {
    ENetPacket *sent = enet_packet_create(NULL, 1 + packet->size, ENET_PACKET_FLAG_RELIABLE);
    CHECK(sent != NULL);
    sent->data[0] = kind;
    memcpy(sent->data + 1, packet->data, packet->size);
    CHECK(enet_peer_send(link->peer, 0, sent) == 0);
    enet_host_flush(link->host);
}

static void receive_packet(Link *link, Packet *packet) {
    ENetPacket *received = await(link, ENET_EVENT_TYPE_RECEIVE).packet;
    CHECK(received->dataLength >= 1 && received->dataLength <= 1 + sizeof packet->data);
    link->peer_left = received->data[0] == KIND_LAST;
    packet->size = received->dataLength - 1;
    packet->read = 0;
    memcpy(packet->data, received->data + 1, packet->size);
    enet_packet_destroy(received);
}

bool link_exchange(Link *link, const Packet *out, Packet *in) {
    CHECK(!link->peer_left);
    send_packet(link, KIND_TICK, out);
    if (link->ticks++ < link->delay) return false;

    receive_packet(link, in);
    bool lost = !link->peer_left && weft_random_below(&link->luck, 100) < link->loss_percent;
    link->lost += lost;
    return !lost;
}

void link_leave(Link *link, const Packet *last) {
    send_packet(link, KIND_LAST, last);
    for (Packet ignored; !link->peer_left;) receive_packet(link, &ignored);

    ENetEvent farewell;
    enet_peer_disconnect_later(link->peer, 0);
    enet_host_service(link->host, &farewell, PARTING_MS);
}

void link_close(Link *link) {
    enet_host_destroy(link->host);
    link->host = NULL;
}
