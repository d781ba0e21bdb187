/* The layout of a file, which docs/recording-format.md specifies. */
#ifndef WF_RECORDING_FORMAT_H
#define WF_RECORDING_FORMAT_H

#include <weft/recording.h>

#define WF_RECORDING_MAGIC "\x89WREC\r\n\x1a"
#define WF_LAST_STEP ((uint64_t)1 << 62)

typedef enum wf_record_kind {
    WF_RECORD_SETUP = 1,
    WF_RECORD_CHANGE,
    WF_RECORD_KEYFRAME,
    WF_RECORD_INPUTS,
    WF_RECORD_PATCH,
    WF_RECORD_HASH,
    WF_RECORD_STOP
} wf_record_kind;

enum {
    WF_MAGIC_BYTES = 8,
    WF_PREAMBLE_BYTES = WF_MAGIC_BYTES + 4,
    WF_HEAD_BYTES = 24,
    WF_CHECKED_BLOCK = 1 << 16,

    WF_SETUP_FIXED_BYTES = 12,
    WF_MOST_SETUP_BYTES = WF_CHECKED_BLOCK,
    WF_KEYFRAME_FIXED_BYTES = 16,
    WF_MOST_KEYFRAME_BYTES = 1 << 30, /* packed or not */
    WF_MOST_PACKING = 256,            /* so that a small file cannot claim much memory */
    WF_RUN_FIXED_BYTES = 8,
    WF_MOST_STOP_BYTES = 511
};

/* What comes before a record's body. */
typedef struct wf_record_head {
    uint32_t kind, size;
    uint64_t step;
    uint32_t checksum; /* of the body */
} wf_record_head;

/* What comes before the zstd frame in a keyframe's body. */
typedef struct wf_keyframe_head {
    uint64_t hash;
    uint32_t save_size, frame_size;
} wf_keyframe_head;

uint64_t wf_recording_get(const unsigned char *bytes, size_t size);
void wf_recording_put(unsigned char *bytes, size_t size, uint64_t number);

/* Whether an input may have this name, which errors will quote. */
bool wf_recording_is_printable(const char *name);

/* Takes a body's checksum on, from 0, by some whole blocks or by all that is left. */
uint32_t wf_recording_checksum(uint32_t so_far, const unsigned char *bytes, size_t size);

/* A head is only good at its own place in the file. */
void wf_recording_head_encode(wf_record_head head, uint64_t offset, unsigned char *bytes);
bool wf_recording_head_decode(const unsigned char *bytes, uint64_t offset, wf_record_head *head);

/* Decoding gives false unless the sizes fit a body of `size` bytes. */
void wf_recording_keyframe_encode(wf_keyframe_head head, unsigned char *body);
bool wf_recording_keyframe_decode(const unsigned char *body, size_t size, wf_keyframe_head *head);

/* Writes the runs of bytes in which `to` differs from `from`, and stores their size. False if they do not fit. */
bool wf_recording_patch_make(const unsigned char *from, const unsigned char *to, size_t size, unsigned char *patch,
                             size_t capacity, size_t *patch_size);

/* Lays a patch over `size` bytes, or with NULL only checks that it fits them. */
bool wf_recording_patch_apply(const unsigned char *patch, size_t patch_size, unsigned char *bytes, size_t size);

#endif
