/* Bases: the prefabs that a text uses, each exported and indexed once. */
#ifndef WF_JSON_BASES_H
#define WF_JSON_BASES_H

#include "call.h"

#define WF_JSON_NO_ROW UINT32_MAX
#define WF_JSON_SEVERAL_ROWS (UINT32_MAX - 1)

typedef struct wf_json_base_edge {
    const weft_document_column *column;
    uint32_t index;
} wf_json_base_edge;

/* Its entities are its rows: the root is row 0, and every parent comes before its children. */
typedef struct wf_json_base {
    const weft_prefab *prefab;
    const weft_document *document;
    uint32_t count;
    const char *const *labels; /* by row, and NULL for a row that has none */
    wf_json_name *parts;       /* the labels of all rows but the root */
    uint32_t part_count;
    uint32_t *parents;        /* by row */
    wf_json_base_edge *edges; /* by source, and then by type */
    uint32_t *edge_starts;    /* by row, and one more */
    uint32_t *types;          /* for each of its types, the text's */
    uint64_t bytes;           /* what a use counts against the limit on expansion */
} wf_json_base;

/* NULL after an error. */
wf_json_base *wf_json_base_open(wf_json_call *call, const weft_prefab *prefab);

/* The row of the part that has a label, WF_JSON_NO_ROW or WF_JSON_SEVERAL_ROWS. */
uint32_t wf_json_base_find(const wf_json_base *base, const char *label);

static inline const unsigned char *wf_json_base_value(const wf_json_base *base, const weft_document_column *column,
                                                      uint32_t index) {
    return (const unsigned char *)column->values + (size_t)index * base->document->types[column->type].size;
}

/* The target's ID in the base, which is one more than its row, or 0. */
static inline weft_entity wf_json_base_target(const wf_json_base *base, const wf_json_base_edge *edge) {
    return wf_json_get(wf_json_base_value(base, edge->column, edge->index), sizeof(weft_entity));
}

#endif
