/* Printing JSON text, and packed values as JSON. YAJL's generator is not used: it cannot lay out a value a line. */
#ifndef WF_JSON_PRINT_H
#define WF_JSON_PRINT_H

#include "call.h"

/* After an error, printing does nothing. */
typedef struct wf_json_printer {
    wf_json_call *call;
    const weft_document *document;
    char *text;
    size_t size, capacity;
} wf_json_printer;

/* Hands the text over if there was no error, and frees it otherwise. */
bool wf_json_print_finish(wf_json_printer *p, weft_bytes *json);

void wf_json_print(wf_json_printer *p, const char *text);

/* A quoted name, which must be UTF-8. */
void wf_json_print_name(wf_json_printer *p, const char *name);

void wf_json_print_integer(wf_json_printer *p, uint64_t value);

/* A string where the bytes are text, and otherwise {"hex": "..."}. */
void wf_json_print_bytes(wf_json_printer *p, const void *data, size_t size);

void wf_json_print_field(wf_json_printer *p, const weft_document_type *type, const weft_field_info *field,
                         const unsigned char *value);

/* One of a column's packed values, as an object. */
void wf_json_print_value(wf_json_printer *p, const weft_document_column *column, uint32_t index);

#endif
