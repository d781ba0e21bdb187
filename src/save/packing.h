/* Packing a world's values into a document's columns, and numbering the texts that they refer to. */
#ifndef WF_SAVE_PACKING_H
#define WF_SAVE_PACKING_H

#include "format/format.h"

/* Zeroed but for its codec, it has no texts. All its memory is the codec's. */
typedef struct wf_packing {
    wf_codec *codec;
    weft_document_text *texts;
    uint32_t text_count;
    bool from_hook; /* the bytes being referred to will not outlive the call */
} wf_packing;

/* Describes a type, or refuses one that a save cannot hold. */
bool wf_pack_schema(wf_packing *packing, const wf_type *type, weft_document_type *saved);

/* Packs an array of structs of the type. */
bool wf_pack_structs(wf_packing *packing, const wf_type *type, const void *structs, uint32_t count, unsigned char *out);

/* Gives a column, whose count is set, the lengths and the elements of that many buffers. */
bool wf_pack_buffers(wf_packing *packing, const wf_type *type, const weft_buffer_ *buffers,
                     weft_document_column *column);

#endif
