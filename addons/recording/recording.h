/* What the parts of the library share. A recording is an attachment, so the world's end closes it. All that a call
 * holds while the game's code runs is in it, so a longjmp out of that code leaks nothing. */
#ifndef WF_RECORDING_RECORDING_H
#define WF_RECORDING_RECORDING_H

#include "os.h"
#include "timeline.h"

#include <inttypes.h>
#include <string.h>

#if defined(__MINGW32__)
#define WF_RECORDING_PRINTF __attribute__((format(gnu_printf, 3, 4)))
#elif defined(__GNUC__) || defined(__clang__)
#define WF_RECORDING_PRINTF __attribute__((format(printf, 3, 4)))
#else
#define WF_RECORDING_PRINTF
#endif

/* Returns the result of a step that failed. */
#define WF_TRY(step)                        \
    do {                                    \
        weft_result tried = (step);         \
        if (tried != WEFT_OK) return tried; \
    } while (0)

/* A save that is being packed into the body of a keyframe's record. */
typedef struct wf_packing {
    weft_bytes save, body; /* no save: nothing is being packed */
    size_t body_size;      /* 0 if zstd failed */
    uint64_t step, hash;
    bool is_change;
    wf_recording_task task;
} wf_packing;

/* A save of a step between two keyframes, for seeks that go further back. */
typedef struct wf_waypoint {
    uint64_t step;
    weft_bytes save;
} wf_waypoint;

enum { WF_MOST_WAYPOINTS = 16 };

/* Copies of the value that a history follows. */
typedef struct wf_followed {
    const weft_type *type;
    void *values; /* NULL: it is absent */
    size_t bytes;
    uint32_t count;
    uint64_t hash;
} wf_followed;

struct weft_recording {
    weft_world *w;
    const char *call; /* that errors name */
    weft_recording_host host;
    wf_timeline timeline;

    wf_body *setup; /* has the names of the inputs */
    weft_type input_handles[WEFT_MAX_TERMS];
    const weft_type *inputs[WEFT_MAX_TERMS + 1];
    double timestep;
    uint32_t keyframe_steps;
    wf_body *whole_inputs, *latest_inputs; /* in the order of the file */

    FILE *file;
    bool has_file_ended; /* with a stop, or with a write that failed */
    wf_body *path;
    uint64_t file_bytes;
    bool is_cut;

    /* Of one that was started. */
    bool is_started, unmarked_writes;
    size_t max_bytes;
    weft_error_handler on_stop;
    bool is_in_step_hook; /* or at its work, so an error stops the recording. A jump out of the hook leaves it set. */
    bool is_closing;
    weft_kept_error stop; /* of one that was opened, only the message is set */
    bool has_told_of_stop;
    uint64_t stamp, stamped_step; /* the world equals that step while it has this stamp */
    uint64_t restarted_at;        /* where the timeline began anew, and the file's may not have */
    uint64_t added_at_keyframe;
    wf_packing packing;

    /* For seeks and searches. */
    uint64_t sought;                          /* where the last seek left the world, or WEFT_NEVER */
    uint64_t misloaded;                       /* the keyframe in use, if it did not load as it was saved */
    wf_waypoint waypoints[WF_MOST_WAYPOINTS]; /* ascending */
    uint32_t waypoint_count;
    bool saves_change_world;
    weft_bytes unpacked;
    wf_followed followed[2];
};

/* ---- life.c ---- */

/* NULL after an error. */
weft_recording *wf_recording_create(weft_world *w, const char *call, const char *name, weft_recording_host host);

/* Reports an error under the call in progress. In a step hook it stops the recording instead. */
WF_RECORDING_PRINTF weft_result wf_recording_fail(weft_recording *r, weft_result code, const char *format, ...);
weft_result wf_recording_no_memory(weft_recording *r);

/* Reports the error that has stopped it, if nobody has heard of that. The recording may be closed when this returns. */
void wf_recording_tell_of_stop(weft_recording *r);

/* Reports an error for a call that has not begun, and so may have been made from inside another. */
weft_result wf_recording_refuse(const weft_recording *r, const char *call, weft_result code, const char *problem);

/* Gives zeroed or used bytes the size, or frees them and reports why not. */
weft_result wf_recording_allocate(weft_recording *r, weft_bytes *bytes, size_t size);

/* Takes the body of a setup record. False if it is not valid. */
bool wf_recording_set_up(weft_recording *r, wf_body *setup);

/* ---- host.c: the host's functions, or Weft's calls ---- */

weft_result wf_recording_step(weft_recording *r);
weft_result wf_recording_hash(weft_recording *r, uint64_t *hash);
weft_result wf_recording_save(weft_recording *r, weft_bytes *save);
weft_result wf_recording_save_inputs(weft_recording *r, weft_bytes *save);
weft_result wf_recording_load(weft_recording *r, weft_bytes save);
weft_result wf_recording_load_inputs(weft_recording *r, weft_bytes save);

/* ---- file.c ---- */

weft_result wf_recording_open_file(weft_recording *r, const char *path, bool writes);

/* Appends a record, if there is a file. It has reached the system when this returns. */
weft_result wf_recording_write(weft_recording *r, wf_record_kind kind, uint64_t step, const void *body, size_t size);

/* Reads from where the file stands. */
weft_result wf_recording_read(weft_recording *r, void *bytes, size_t size);

/* Reads a body that is only in the file. */
weft_result wf_recording_fetch(weft_recording *r, const wf_body *body, weft_bytes *bytes);

/* ---- keyframes.c ---- */

/* Takes over a save, and starts to pack it. Nothing else is being packed. */
weft_result wf_recording_pack(weft_recording *r, weft_bytes *save, uint64_t step, uint64_t hash, bool is_change);

/* Waits for the packing, and gives its body. */
weft_result wf_recording_finish_packing(weft_recording *r, wf_body **body);
void wf_recording_drop_packing(weft_recording *r);

/* These fill `save`, which is zeroed or used. */
weft_result wf_recording_unpack(weft_recording *r, const wf_body *keyframe, weft_bytes *save, uint64_t *hash);
weft_result wf_recording_unpatch(weft_recording *r, const wf_body *inputs, weft_bytes *save);

/* ---- record.c ---- */

/* Puts the keyframe that is being packed, if there is one, into the timeline and the file. A failure stops the
 * recording, whose steps can still be used. */
void wf_recording_settle(weft_recording *r);

/* ---- seek.c. The first two are for a replay. ---- */

/* Brings the world to a step, whatever it holds. */
weft_result wf_recording_go_to(weft_recording *r, uint64_t step);

/* The two halves of going on from a step. The second checks the hash unless `*is_over` has become true. */
weft_result wf_recording_prepare_step(weft_recording *r, uint64_t step);
weft_result wf_recording_replay_step(weft_recording *r, uint64_t step, const bool *is_over);

/* Begins a replay for a public call, which names itself in the desc. */
weft_result wf_recording_begin_replay(weft_recording *r, const weft_replay_desc *desc);

void wf_recording_drop_waypoints(weft_recording *r, uint32_t kept);

/* ---- describe.c, search.c and history.c ---- */

weft_result wf_recording_require_step(weft_recording *r, uint64_t step);
weft_result wf_recording_scan(weft_recording *r, const char *call, const weft_scan_desc *desc);
void wf_recording_unfollow(weft_recording *r, wf_followed *followed);

#endif
