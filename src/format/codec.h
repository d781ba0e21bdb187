/* What every save, load and document call carries: its name, its first error and its scratch memory. */
#ifndef WF_FORMAT_CODEC_H
#define WF_FORMAT_CODEC_H

#include "base/env.h"

typedef struct wf_codec {
    weft_world *world;
    wf_heap *heap; /* the temporary one, unless the memory may outlive the call */
    const char *call;
    const char *path; /* of the file in hand, or NULL */
    weft_result result;
    weft_scratch scratch;
    const char *const *entity_names; /* as in weft_load_desc */
    size_t entity_name_count;
    bool is_authored; /* the document is a prefab's source, and not a save that may have been damaged */
} wf_codec;

/* A part of a message, cut off where it does not fit. */
typedef struct wf_phrase {
    char text[200];
} wf_phrase;

wf_phrase wf_say(const char *format, ...) WF_PRINTF(1, 2);

/* What an error calls a saved entity. */
wf_phrase wf_say_entity(const wf_codec *codec, weft_entity e);

/* The call and its file, for an earlier layer to start its errors with. */
wf_phrase wf_say_call(const wf_codec *codec);

/* Reports the call's first error and returns false. */
bool wf_codec_fail(wf_codec *codec, weft_result code, weft_entity entity, const char *format, ...) WF_PRINTF(4, 5);

/* The same, for a save that is damaged or does not suit the world. */
#define wf_codec_refuse(codec, ...) wf_codec_fail(codec, WEFT_ERROR_FORMAT, WEFT_NONE, __VA_ARGS__)

bool wf_codec_out_of_memory(wf_codec *codec);

/* Takes the result of a step that reports its own errors, and tells whether it succeeded. */
static inline bool wf_codec_step(wf_codec *codec, weft_result result) {
    if (result) codec->result = result;
    return !result;
}

/* Room for `count` items, good until wf_codec_end. NULL only after an error. */
void *wf_codec_take(wf_codec *codec, size_t count, size_t size);

/* The same, zeroed. */
void *wf_codec_alloc(wf_codec *codec, size_t count, size_t size);

/* Room for values of any alignment. */
void *wf_codec_take_aligned(wf_codec *codec, size_t count, size_t size);

/* The array with room for one item more than its `count`, which may move. It starts as NULL. */
void *wf_codec_grow(wf_codec *codec, void *items, size_t count, size_t size);

/* Frees the scratch memory and gives the call's result. */
weft_result wf_codec_end(wf_codec *codec);

/* The heap of a caller's scratch, which is first emptied if the world has been recovered since its last use. */
wf_heap *wf_scratch_heap(const weft_world *w, weft_scratch *scratch);

/* The calls of <weft/scratch.h> on any heap, and without zeroing. */
void *wf_scratch_take(wf_heap *heap, weft_scratch *scratch, size_t bytes);
void *wf_scratch_array(wf_heap *heap, weft_scratch *scratch, void *items, size_t bytes);
void wf_scratch_free(wf_heap *heap, weft_scratch *scratch);

/* Copies bytes as far as they fit, with a final NUL and with control characters, or all but ASCII, as \xNN. */
void wf_escape(char *out, size_t capacity, const void *data, size_t size, bool ascii);

#endif
