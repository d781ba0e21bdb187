/* Netplay: two processes play one match over a slow link that loses packets. Only inputs and hashes cross it. */
#include "../check.h"
#include "duel.h"
#include "match.h"

#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EXIT_DESYNC = 1, EXIT_TROUBLE = 2 };
enum { FRAMES_PER_DECISION = 15, MOST_FRAMES = 10000000, MOST_LATENCY_MS = 2000, MOST_LOSS_PERCENT = 90 };

static const char *const DESYNC_FILES[PLAYERS] = {"desync-1.weft", "desync-2.weft"};
static const char *const RECORDINGS[PLAYERS] = {"player-1.weftrec", "player-2.weftrec"};
static const char USAGE[] = "usage: weft_netplay [--frames N] [--latency MS] [--loss PERCENT] [--desync FRAME]\n"
                            "  --frames   frames to play, at 60 a second (default 3600)\n"
                            "  --latency  delay in each direction, up to 2000 (default 100)\n"
                            "  --loss     packets lost in each direction, up to 90 (default 5)\n"
                            "  --desync   make player 2 get this frame wrong, counting from 0 (default: none)\n"
                            "Each side records its match, as player-1.weftrec or player-2.weftrec.\n"
                            "Exits with 0 if the players agree, 1 on a desync and 2 on an error.\n";

typedef struct {
    uint32_t frames, latency, loss, desync;
} Options;

static bool parse_number(const char *text, uint32_t least, uint32_t most, uint32_t *number) {
    char *rest;
    unsigned long parsed = strtoul(text, &rest, 10);
    *number = (uint32_t)parsed;
    return rest != text && *rest == '\0' && parsed >= least && parsed <= most;
}

static bool parse_option(const char *name, const char *value, Options *options) {
    if (strcmp(name, "--frames") == 0) return parse_number(value, 1, MOST_FRAMES, &options->frames);
    if (strcmp(name, "--latency") == 0) return parse_number(value, 0, MOST_LATENCY_MS, &options->latency);
    if (strcmp(name, "--loss") == 0) return parse_number(value, 0, MOST_LOSS_PERCENT, &options->loss);
    if (strcmp(name, "--desync") == 0) return parse_number(value, 1, MOST_FRAMES, &options->desync);
    return false;
}

static bool parse_options(int argc, char **argv, Options *options) {
    for (int i = 1; i < argc; i += 2)
        if (i + 1 == argc || !parse_option(argv[i], argv[i + 1], options)) return false;
    return options->desync < options->frames;
}

/* Stands in for a gamepad: a player who presses something else four times a second. */
static uint8_t read_buttons(int player, uint32_t frame) {
    weft_random whim;
    weft_random_seed(&whim, frame / FRAMES_PER_DECISION * PLAYERS + (uint32_t)player);
    return (uint8_t)weft_random_below(&whim, ALL_BUTTONS + 1);
}

static void play(Match *match, Link *link) {
    Packet out, in;
    while (!match_is_over(match)) {
        if (match_can_advance(match)) match_advance(match, read_buttons(match->player, match->inputs.produced));
        match_write(match, &out);
        if (link_exchange(link, &out, &in)) match_read(match, &in);
    }
    match_write(match, &out);
    link_leave(link, &out);
}

/* The same match on one machine, with no guess and no rollback. */
static uint64_t hash_played_straight(uint32_t frames) {
    weft_world *w = duel_create();
    for (uint32_t frame = 0; frame < frames; frame++)
        duel_step(w, (uint8_t[PLAYERS]){read_buttons(0, frame), read_buttons(1, frame)});
    uint64_t hash = 0;
    CHECK(weft_world_hash(w, &hash) == WEFT_OK);
    weft_world_destroy(w);
    return hash;
}

static void report(Match *match, const Link *link) {
    int player = match->player + 1;
    if (match->desynced) {
        match_save_desync(match, DESYNC_FILES[match->player]);
        printf("player %d: desync in frame %u, saved as %s\n", player, match->agreed, DESYNC_FILES[match->player]);
        return;
    }
    uint64_t hash = match->hashes.ours[(match->length - 1) % HISTORY];
    CHECK(hash == hash_played_straight(match->length));
    printf("player %d: %u packets lost, %u rollbacks, %u frames replayed, score %u:%u, hash %016" PRIx64 "\n", player,
           link->lost, match->rollbacks, match->replayed, duel_score(match->world, 0), duel_score(match->world, 1),
           hash);
}

static int run_player(int player, Link *link, const Options *options) {
    Match match = {.player = player, .length = options->frames, .cheat_frame = player == 1 ? options->desync : 0};
    weft_random_seed(&link->luck, (uint64_t)player);
    match_start(&match, RECORDINGS[player]);
    play(&match, link);
    report(&match, link);
    match_end(&match);
    link_close(link);
    enet_deinitialize();
    fflush(stdout);
    return match.desynced ? EXIT_DESYNC : EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    Options options = {.frames = 3600, .latency = 100, .loss = 5};
    if (!parse_options(argc, argv, &options)) {
        fputs(USAGE, stderr);
        return EXIT_TROUBLE;
    }
    CHECK(enet_initialize() == 0);
    Link link = {.delay = (options.latency * FRAME_RATE + 999) / 1000, .loss_percent = options.loss};
    uint16_t port = link_bind(&link);

    pid_t guest = fork();
    CHECK(guest >= 0);
    if (guest == 0) {
        link_close(&link); /* That socket is the host's. */
        link_bind(&link);
        link_connect(&link, port);
        return run_player(1, &link, &options);
    }

    link_accept(&link);
    int result = run_player(0, &link, &options), status = 0;
    if (waitpid(guest, &status, 0) != guest || !WIFEXITED(status) || WEXITSTATUS(status) != result) return EXIT_TROUBLE;
    if (result == EXIT_DESYNC)
        printf("to see when and why: weft diff %s %s\nto see what differs: weft diff %s %s\n", RECORDINGS[0],
               RECORDINGS[1], DESYNC_FILES[0], DESYNC_FILES[1]);
    else
        printf("%u frames at %u ms and %u%% loss: no desync\n", options.frames, options.latency, options.loss);
    return result;
}
