/* Recordings: every past step of a game, to go back to and to search. These calls are in a library of their own,
 * `weft::recording`, which needs zstd.
 *
 * Step N is the world as it was when `weft_world_time().step` became N, before the next inputs were set. A change made
 * at moment N, between steps or by a system, first shows at step N + 1.
 *
 * A recording belongs to its world, and to the thread that drives it. Seeks and searches are for the main loop: they
 * are refused in a system, a scope, a hook and a replay. */
#ifndef WEFT_RECORDING_H
#define WEFT_RECORDING_H

#include "weft.h"

WEFT_BEGIN_

#define WEFT_RECORDING_VERSION 1        /**< The newest format of file that this library reads and writes. */
#define WEFT_MAX_INPUT_BYTES (1u << 20) /**< In the save of one step's inputs. */
#define WEFT_NEVER UINT64_MAX           /**< No step. */

typedef struct weft_recording weft_recording;

/** For a binding whose systems, values or inputs are not all in C. Each function that it gives takes the place of one
 *  of Weft's calls, and reports its own errors. Saves are made with weft_world_resize, as weft_bytes are. */
typedef struct weft_recording_host {
    weft_result (*step)(weft_world *w, void *ctx) WEFT_ZERO_;                          /**< weft_step */
    weft_result (*hash)(weft_world *w, uint64_t *hash, void *ctx) WEFT_ZERO_;          /**< weft_world_hash_without */
    weft_result (*save)(weft_world *w, weft_bytes *save, void *ctx) WEFT_ZERO_;        /**< weft_save_memory */
    weft_result (*save_inputs)(weft_world *w, weft_bytes *save, void *ctx) WEFT_ZERO_; /**< weft_resources_save */
    /** weft_load_memory, with `keep_frames`. */
    weft_result (*load)(weft_world *w, const void *data, size_t size, void *ctx) WEFT_ZERO_;
    /** weft_resources_load */
    weft_result (*load_inputs)(weft_world *w, const void *data, size_t size, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
} weft_recording_host;

typedef struct weft_recording_desc {
    /** Resources that the host sets before each step. They are registered, and not transient. */
    const weft_type *inputs[WEFT_MAX_TERMS] WEFT_ZERO_;
    const char *path WEFT_ZERO_;        /**< A file to create or replace. NULL: in memory only. */
    uint32_t keyframe_steps WEFT_ZERO_; /**< Each step that is a multiple of this gets a keyframe. 0: 120. */
    size_t max_bytes WEFT_ZERO_;        /**< In memory, past which the oldest steps go; not in the file. 0: 256 MiB. */
    /** The game may write between steps through a pointer that it got earlier, or for reading. To notice that, each
     *  step is hashed twice. */
    bool unmarked_writes WEFT_ZERO_;
    /** Gets the error that stops the recording, from a step or the close, in place of the world's handler. It may close
     *  the recording. */
    weft_error_handler on_stop WEFT_ZERO_;
    weft_recording_host host WEFT_ZERO_;
} weft_recording_desc;

/** Records every fixed step from now on; a NULL desc takes every default. A step that follows a seek, a restore or a
 *  load replaces the recorded steps after it, or all of them if its number is not among them.
 *
 *  Gives NULL where a save is refused, for a type that weft_replay_check_types reports, if the world is being recorded
 *  already, and if the file cannot be written. If one of those comes about later, such as a full disk, the recording
 *  reports it once and stops, and keeps what it has. The step goes on, and does not fail. */
WEFT_API weft_recording *weft_recording_start(weft_world *w, const weft_recording_desc *desc);

/** Opens a file, which it checks whole and never changes. The world stays as it is until a seek, for which it needs
 *  the game's types, systems and prefabs. A file that was cut short has the steps whose inputs are whole. Gives NULL
 *  and WEFT_ERROR_FORMAT for one that is damaged, foreign or newer, or that ends within its first keyframe. */
WEFT_API weft_recording *weft_recording_open(weft_world *w, const char *path);

typedef struct weft_recording_open_desc {
    /** Called now and then with the bytes that have been checked. False gives up, with WEFT_ERROR_STATE. */
    bool (*progress)(uint64_t done, uint64_t total, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
    weft_recording_host host WEFT_ZERO_;
} weft_recording_open_desc;

/** weft_recording_open with options. */
WEFT_API weft_recording *weft_recording_open_with(weft_world *w, const char *path,
                                                  const weft_recording_open_desc *desc);

/** Finishes the file and frees the recording, and returns the error that stopped it, if one did. Optional: the world's
 *  end does the same. NULL does nothing. Refused, with nothing freed, in a job, a hook, a replay or a keyframe's
 *  save. */
WEFT_API weft_result weft_recording_close(weft_recording *recording);

/** False if no file that starts with these bytes is a recording. */
WEFT_API bool weft_may_be_recording(const void *start, size_t size);

typedef struct weft_steps {
    uint64_t first, last;
} weft_steps;

/** The steps that it has. Both can be sought. After a crash, seeking the last runs the step that crashed. */
WEFT_API weft_steps weft_recording_steps(const weft_recording *recording);

/** Puts the world at a step, by loading the keyframe before it and replaying the rest. That is a load with
 *  `keep_frames`, and has a load's events. Going forward from the last seek needs no load, and repeated seeks backward
 *  keep a few saves so that each replays little. WEFT_ERROR_MISSING is for a step that it does not have.
 *
 *  Each replayed step is checked against its hash. If one differs the world stays at it, and the error, which is
 *  WEFT_ERROR_CONFLICT, names it. Errors of the game's own systems are reported again, and stop nothing. */
WEFT_API weft_result weft_recording_seek(weft_recording *recording, uint64_t step);

/** weft_is_replaying of its world: true throughout a seek or a search, and safe in jobs. False for NULL. */
WEFT_API bool weft_recording_is_replaying(const weft_recording *recording);

typedef struct weft_moment {
    uint64_t step;      /**< weft_world_time().step, as the system saw it. */
    const char *system; /**< NULL: between steps. */
} weft_moment;

typedef struct weft_scan_desc {
    /** May only read. False ends the scan, and the rest of that step is not run. */
    bool (*visit)(weft_world *w, weft_moment moment, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
    /** It goes from the world at `first` to the world at `last`, so one slice starts where another ended. A `last` of 0
     *  is the recording's, and steps that it does not have are left out. */
    weft_steps steps WEFT_ZERO_;
} weft_scan_desc;

/** Replays steps and shows `visit` the world as it is at the start, before each step once the inputs are set, after
 *  each system, and at the end. It then leaves the world as it found it, with its local components and its entities'
 *  observers, though a pointer into it is no longer good. Meanwhile queries and the world's observers hear of each load
 *  and step, and of the world's return as `set_aside` in weft_replay_desc describes. A step that differs is an error,
 *  as in a seek. */
WEFT_API weft_result weft_recording_scan(weft_recording *recording, const weft_scan_desc *desc);

typedef struct weft_history_desc {
    weft_entity entity WEFT_ZERO_;    /**< WEFT_NONE for a resource. */
    const weft_type *type WEFT_ZERO_; /**< Not a local one. Of a relationship, it follows the first edge. */
    const char *field WEFT_ZERO_;     /**< A field, or a member that has several. NULL: any. */
    weft_steps steps WEFT_ZERO_;      /**< As for a scan. Zero: all. */
    /** Gets whole values, which like the system's name are good for the call. It may only read. False stops. */
    bool (*visit)(weft_moment moment, const weft_change *change, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
} weft_history_desc;

/** A scan that lists each change to one value, and its coming and going. It compares what is there after each system,
 *  as the hash would, so a write of the same value is no change. Nor is a flip of its enable bit. */
WEFT_API weft_result weft_recording_history(weft_recording *recording, const weft_history_desc *desc);

typedef struct weft_find_desc {
    bool (*test)(weft_world *w, void *ctx) WEFT_ZERO_; /**< May only read. */
    void *ctx WEFT_ZERO_;
    weft_steps steps WEFT_ZERO_; /**< As for a scan. Zero: all. */
} weft_find_desc;

/** A scan for the first moment after which the test holds. `found->step` is WEFT_NEVER if there is none, or on failure.
 *  A test that holds from the start gives the first step and no system. A system's name lasts as long as the world. */
WEFT_API weft_result weft_recording_find(weft_recording *recording, const weft_find_desc *desc, weft_moment *found);

typedef struct weft_recording_info {
    uint32_t version, keyframe_steps;
    double timestep;
    const weft_type *const *inputs; /**< Handles that have only a name, ending at a NULL. Good until it is closed. */
    size_t bytes;                   /**< That its steps and keyframes take in memory. */
    uint64_t file_bytes;            /**< 0 without a file. */
    bool is_cut;                    /**< The file that was opened ends in the middle of a record. */
    const char *stopped_by;         /**< The message of the error that stopped it, or NULL. A file keeps that too. */
} weft_recording_info;

WEFT_API weft_recording_info weft_recording_describe(const weft_recording *recording);

typedef struct weft_step_info {
    uint64_t hash; /**< Of the world without its inputs. */
    bool has_hash; /**< False if the step that led here never ended. */
    bool has_keyframe;
    bool was_changed; /**< By more than the inputs, before the next step ran. That forced a keyframe. */
} weft_step_info;

/** Describes a step. False, with no error, if the recording does not have it. */
WEFT_API bool weft_recording_describe_step(const weft_recording *recording, uint64_t step, weft_step_info *info);

/** A step's keyframe, which is an ordinary save that the caller returns with weft_bytes_free. Where there is only one
 *  that a change forced, it has that change and the next inputs. WEFT_ERROR_MISSING names the nearest. */
WEFT_API weft_result weft_recording_keyframe(weft_recording *recording, uint64_t step, weft_bytes *save);

/** The inputs that were set at a step, for the next, as weft_resources_save gave them. With no inputs they are no
 *  bytes. The last step has none, which is WEFT_ERROR_MISSING. */
WEFT_API weft_result weft_recording_step_inputs(weft_recording *recording, uint64_t step, weft_bytes *save);

WEFT_END_

#endif
