/* Rollback netcode. Frames count from 0, and the checkpoint of a frame holds the world after it. */
#include "match.h"

#include "../check.h"
#include "duel.h"

#include <weft/recording.h>

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* The checkpoint before frame 0 sits in the last place of the ring. */
static weft_checkpoint *checkpoint_before(const Match *match, uint32_t frame) {
    return match->checkpoints[(frame + HISTORY - 1) % HISTORY];
}

/* The recording needs no word of rollbacks, and the world's end closes it. */
void match_start(Match *match, const char *recording_path) {
    match->world = duel_create();
    CHECK(
        weft_recording_start(match->world, &(weft_recording_desc){.inputs = {duel_inputs()}, .path = recording_path}));
    match->inputs.width = sizeof(uint8_t);
    match->hashes.width = sizeof(uint64_t);
    for (int i = 0; i < HISTORY; i++) match->checkpoints[i] = weft_checkpoint_create(match->world);
    CHECK(weft_checkpoint_save(checkpoint_before(match, 0)) == WEFT_OK);
}

void match_end(Match *match) { weft_world_destroy(match->world); }

/* Where the input has not come yet, the best guess is that the same buttons are still held. */
static uint8_t remote_input(const Match *match, uint32_t frame) {
    uint32_t known = match->inputs.received;
    return known == 0 ? 0 : (uint8_t)match->inputs.theirs[smaller(frame, known - 1) % HISTORY];
}

static void play_frame(Match *match, uint32_t frame) {
    uint32_t place = frame % HISTORY;
    uint8_t buttons[PLAYERS];
    buttons[match->player] = (uint8_t)match->inputs.ours[place];
    buttons[1 - match->player] = match->assumed[place] = remote_input(match, frame);
    if (frame > 0 && frame == match->cheat_frame) duel_cheat(match->world, match->player);
    duel_step(match->world, buttons);

    CHECK(weft_checkpoint_save(match->checkpoints[place]) == WEFT_OK);
    CHECK(weft_world_hash(match->world, &match->hashes.ours[place]) == WEFT_OK);
}

static void replay_from(Match *match, uint32_t first) {
    CHECK(weft_rollback(checkpoint_before(match, first)) == WEFT_OK);
    for (uint32_t frame = first; frame < match->inputs.produced; frame++) play_frame(match, frame);
    match->rollbacks++;
    match->replayed += match->inputs.produced - first;
}

/* A hash is sent only once its frame is confirmed: until then the two sides may rightly differ. */
static void confirm_frames(Match *match) {
    uint32_t known = smaller(match->inputs.produced, match->inputs.received);
    for (uint32_t frame = match->hashes.produced; frame < known; frame++)
        if (match->assumed[frame % HISTORY] != remote_input(match, frame)) replay_from(match, frame);
    match->hashes.produced = known;
}

static void compare_hashes(Match *match) {
    const Stream *hashes = &match->hashes;
    while (!match->desynced && match->agreed < smaller(hashes->produced, hashes->received)) {
        if (hashes->ours[match->agreed % HISTORY] == hashes->theirs[match->agreed % HISTORY])
            match->agreed++;
        else
            match->desynced = true;
    }
}

bool match_can_advance(const Match *match) {
    return match->inputs.produced < smaller(match->length, match->inputs.received + MAX_PREDICTION);
}

void match_advance(Match *match, uint8_t buttons) {
    uint32_t frame = match->inputs.produced++;
    match->inputs.ours[frame % HISTORY] = buttons;
    play_frame(match, frame);
    confirm_frames(match);
    compare_hashes(match);
}

void match_write(const Match *match, Packet *packet) {
    packet->size = 0;
    stream_write(&match->inputs, packet);
    stream_write(&match->hashes, packet);
}

void match_read(Match *match, Packet *packet) {
    CHECK(stream_read(&match->inputs, packet) && stream_read(&match->hashes, packet));
    confirm_frames(match);
    compare_hashes(match);
}

bool match_is_over(const Match *match) { return match->desynced || match->agreed == match->length; }

void match_save_desync(Match *match, const char *path) {
    CHECK(weft_rollback(match->checkpoints[match->agreed % HISTORY]) == WEFT_OK);
    CHECK(weft_save_file(match->world, path, NULL) == WEFT_OK);
}
