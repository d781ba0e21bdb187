/* Reading and printing the packed values of a document. */
#ifndef WEFT_CLI_VALUES_H
#define WEFT_CLI_VALUES_H

#include "cli.h"

static inline uint32_t slot_of(weft_entity e) { return (uint32_t)(e % WEFT_MAX_SLOTS); }

/* One of a column's values, or of a buffer's elements. NULL if the type has no fields. */
const unsigned char *packed_value(const weft_document *document, const weft_document_column *column, uint32_t index);

/* What a packed string holds, or NULL. */
const weft_document_text *packed_text(const weft_document *document, const unsigned char *packed);

weft_entity edge_target(const weft_document *document, const weft_document_column *edges, uint32_t index);

/* Prints an ID, or "none". */
void show_entity_id(weft_entity e);

/* Prints " {x: 1, y: 2}" for the fields of a value from `first_field` on, and nothing if there are none. */
void show_value(const weft_document *document, const weft_document_column *column, uint32_t index,
                uint32_t first_field);

#endif
