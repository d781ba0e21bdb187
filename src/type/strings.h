/* Interned strings: the text of `string` fields, owned by the world. */
#ifndef WF_TYPE_STRINGS_H
#define WF_TYPE_STRINGS_H

#include "base/containers.h"

typedef struct wf_strings {
    wf_map by_text;
    wf_lock lock;
} wf_strings;

/* The world's copy of `length` bytes of text, or NULL if memory ran out. Safe in jobs. */
const char *wf_intern(wf_heap *heap, wf_strings *strings, const char *text, size_t length);

/* The world's copy, or NULL if it has none. Safe in jobs. */
const char *wf_strings_find(wf_strings *strings, const char *text);

/* Keeps a string through the next sweep. `text` may be NULL, or not interned. */
void wf_strings_mark(wf_strings *strings, const char *text);

/* Frees the strings that were not marked. */
void wf_strings_sweep(wf_heap *heap, wf_strings *strings);

#endif
