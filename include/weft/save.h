/* Saves: to memory and to files, and back. */
#ifndef WEFT_SAVE_H
#define WEFT_SAVE_H

#include "type.h"

WEFT_BEGIN_

typedef struct weft_save_desc weft_save_desc;
typedef struct weft_load_desc weft_load_desc;

WEFT_API weft_result weft_save_memory(weft_world *w, weft_bytes *save, const weft_save_desc *desc);
WEFT_API weft_result weft_load_memory(weft_world *w, const void *data, size_t size, const weft_load_desc *desc);
WEFT_API weft_result weft_save_file(weft_world *w, const char *path, const weft_save_desc *desc);
WEFT_API weft_result weft_load_file(weft_world *w, const char *path, const weft_load_desc *desc);

WEFT_END_

#endif
