/* Writes the recordings and saves that the scripts here read, into the working folder. */
#include <weft/recording.h>

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { INTERVAL = 10, CROWD = 10000, BLOB_BYTES = 3 << 20 };

#define NOISE_WORDS 131072

WEFT_STRUCT(Pad, {
    int32_t push;
    int32_t unused;
});
WEFT_STRUCT(Mouse, { int32_t x; });
WEFT_STRUCT(Position, { int32_t x; });
WEFT_STRUCT(Health, { int32_t points; });
WEFT_STRUCT(Noise, { uint64_t words[NOISE_WORDS]; });

typedef enum inputs { PAD, PAD_AND_MOUSE, NO_INPUTS, PAD_AS_BLOB } inputs;

/* One run of a game in which Pad.push moves a ship. Members that end in `_at` name a step, and 0 is never. */
typedef struct play {
    const char *path;
    uint64_t first, last;
    uint64_t push_at, pull_at, press_unused_at; /* other inputs */
    uint64_t edit_at, edit_every;               /* changes between steps */
    uint64_t glitch_at;                         /* a system goes by something outside the world */
    uint64_t save_at, crash_at;
    double timestep;
    uint32_t keyframe_steps;
    inputs inputs;
    bool is_noisy; /* with keyframes that do not pack */
} play;

static const play plays[] = {
    {"plain.rec", .last = 45, .save_at = 20},
    {"short.rec", .last = 25},
    {"late.rec", .first = 17, .last = 60},
    {"later.rec", .first = 50, .last = 60},
    {"pushed.rec", .last = 45, .push_at = 23},
    {"pushed_late.rec", .last = 45, .push_at = 42},
    {"pushed_back.rec", .last = 45, .push_at = 23, .pull_at = 26},
    {"pressed.rec", .last = 45, .press_unused_at = 12},
    {"pressed_pushed.rec", .last = 45, .press_unused_at = 12, .push_at = 23},
    {"pressed_glitched.rec", .last = 45, .press_unused_at = 12, .glitch_at = 23},
    {"glitched.rec", .last = 45, .glitch_at = 29},
    {"edited.rec", .last = 45, .edit_at = 23},
    {"edited_pushed.rec", .last = 45, .edit_at = 23, .push_at = 23},
    {"restless.rec", .last = 200, .edit_every = 7},
    {"busy.rec", .last = 6, .edit_every = 1},
    {"crashed.rec", .last = 45, .crash_at = 33},
    {"slow.rec", .last = 45, .timestep = 0.5},
    {"mouse.rec", .last = 45, .inputs = PAD_AND_MOUSE},
    {"no_inputs.rec", .last = 45, .inputs = NO_INPUTS},
    {"blob.rec", .last = 45, .inputs = PAD_AS_BLOB},
    {"blob_pushed.rec", .last = 45, .inputs = PAD_AS_BLOB, .push_at = 23},
    {"still.rec", .last = 0},
    {"long.rec", .last = 8200, .keyframe_steps = 5000, .inputs = NO_INPUTS},
    {"heavy.rec", .last = 8, .keyframe_steps = 1, .is_noisy = true},
};

static void fail(const weft_error *error, void *ctx) {
    (void)ctx;
    fprintf(stderr, "%s\n", error->message);
    exit(EXIT_FAILURE);
}

static weft_world *create_world(double timestep) {
    weft_world *w = weft_world_create(&(weft_world_desc){.timestep = timestep, .on_error = {fail, NULL}});
    weft_register_resource(w, Pad);
    weft_register_resource(w, Mouse);
    weft_register_component(w, Position);
    weft_register_component(w, Health);
    return w;
}

static bool is_now(const weft_world *w, uint64_t step) { return step && weft_world_time(w).step == step; }

static void move(weft_world *w, double dt, void *ctx) {
    const play *p = ctx;
    const Pad *pad = weft_resource(w, Pad);
    (void)dt;
    if (is_now(w, p->crash_at)) _exit(EXIT_SUCCESS);
    weft_get_mut(w, weft_key_find(w, "ship"), Position)->x += 1 + (pad ? pad->push : 0) + is_now(w, p->glitch_at);
}

/* As a binding does, whose inputs are not C's. */
static weft_result save_pad_as_blob(weft_world *w, weft_bytes *save, void *ctx) {
    const Pad *pad = weft_resource(w, Pad);
    const char *text = pad && pad->push ? "push" : "rest";
    weft_document document = {.blobs = &(weft_blob){"keys", text, strlen(text)}, .blob_count = 1};
    (void)ctx;
    document.slot_count = 1;
    return weft_document_encode(w, &document, save);
}

static weft_recording *start_recording(weft_world *w, const play *p) {
    weft_recording_desc desc = {.path = p->path, .keyframe_steps = p->keyframe_steps ? p->keyframe_steps : INTERVAL};
    if (p->inputs != NO_INPUTS) desc.inputs[0] = WEFT_TYPE(Pad);
    if (p->inputs == PAD_AND_MOUSE) desc.inputs[1] = WEFT_TYPE(Mouse);
    if (p->inputs == PAD_AS_BLOB) desc.host.save_inputs = save_pad_as_blob;
    return weft_recording_start(w, &desc);
}

static void add_noise(weft_world *w) {
    weft_register_resource(w, Noise);
    weft_resource_add(w, Noise);
    Noise *noise = weft_resource_mut(w, Noise);
    weft_random *random = weft_resource_mut(w, weft_random);
    for (size_t i = 0; i < NOISE_WORDS; i++) noise->words[i] = weft_random_next(random);
}

static void take_step(weft_world *w, const play *p) {
    if (p->inputs != NO_INPUTS)
        weft_resource_set(w, Pad, {is_now(w, p->push_at) - is_now(w, p->pull_at), is_now(w, p->press_unused_at)});
    if (is_now(w, p->edit_at) || (p->edit_every && weft_world_time(w).step % p->edit_every == 0))
        weft_get_mut(w, weft_key_find(w, "rock"), Health)->points--;
    weft_step(w);
}

static void record(play p) {
    weft_world *w = create_world(p.timestep > 0 ? p.timestep : 0.25);
    weft_spawn(w, WEFT_VALUE(weft_key, {"ship"}), WEFT_DEFAULT(Position));
    weft_spawn(w, WEFT_VALUE(weft_key, {"rock"}), WEFT_VALUE(Health, {100}));
    if (p.is_noisy) add_noise(w);
    weft_system_add(w, &(weft_system_desc){"move", WEFT_PHASE_FIXED_UPDATE, move, .ctx = &p});
    while (weft_world_time(w).step < p.first) take_step(w, &p);
    weft_recording *recording = start_recording(w, &p);
    while (weft_world_time(w).step < p.last) {
        take_step(w, &p);
        /* What the game itself saves at a step is what that step's keyframe must be. */
        if (is_now(w, p.save_at)) weft_save_file(w, "saved.weft", NULL);
    }
    weft_recording_close(recording);
    weft_world_destroy(w);
}

static bool record_in_child(play p) {
    int status;
    pid_t child = fork();
    if (child == 0) {
        record(p);
        _exit(EXIT_FAILURE);
    }
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void save_large_worlds(void) {
    static const char zeros[BLOB_BYTES];
    weft_world *w = create_world(0);
    weft_save_file(w, "blob.weft", &(weft_save_desc){.blobs = &(weft_blob){"map", zeros, BLOB_BYTES}, .blob_count = 1});
    for (int32_t i = 0; i < CROWD; i++) weft_spawn(w, WEFT_VALUE(Position, {i}));
    weft_save_file(w, "crowd.weft", NULL);
    weft_world_destroy(w);
}

int main(void) {
    for (size_t i = 0; i < sizeof plays / sizeof *plays; i++) {
        if (!plays[i].crash_at)
            record(plays[i]);
        else if (!record_in_child(plays[i]))
            return EXIT_FAILURE;
    }
    save_large_worlds();
    return EXIT_SUCCESS;
}
