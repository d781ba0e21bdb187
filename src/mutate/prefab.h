/* Prefabs. Making one is all or nothing, together with making its variants again: each gets a new version, and keeps
 * its previous one until all have succeeded. */
#ifndef WF_MUTATE_PREFAB_H
#define WF_MUTATE_PREFAB_H

#include "base/file.h"
#include "mutate/prefab_cache.h"

typedef weft_result wf_prefab_read_fn(weft_world *w, const weft_prefab_source *source, weft_prefab_draft *draft);

typedef struct wf_prefab_format {
    const char *name;
    wf_prefab_read_fn *read;
    wf_file_test *wanted;
} wf_prefab_format;

/* What a prefab holds between two replacements. Once it is made, only its cache changes, which no job reads. */
typedef struct wf_prefab_version {
    wf_copier parts;     /* the root and then depth first; the rest of its memory is in this one's arena */
    const char **labels; /* by part; NULL unless it was read from a source */
    const weft_prefab **bases;
    size_t base_count;
    weft_prefab_source source; /* kept where it has bases */
    wf_prefab_cache cache;
    struct wf_prefab_version *next_retired;
    bool is_dropped; /* its values have been, or a drop hook has left by force */
} wf_prefab_version;

struct weft_prefab {
    const weft_world *world;
    const char *name;
    wf_prefab_version *version; /* NULL while it is first being made */

    /* While prefabs are being made. */
    wf_prefab_version *draft, *previous;
    bool is_replaced, is_stale; /* it has a new version; it waits for one, since a base is to be replaced */
};

struct weft_prefab_draft {
    weft_world *world;
    weft_prefab *prefab;
    const char *call;
    const char *path;                 /* of the file that the call has read, or NULL */
    const weft_prefab_source *source; /* or NULL */
    bool is_filled;
};

/* Feeds a draft's `parts`, and ends in wf_prefab_finish. */
typedef weft_result wf_prefab_fill_fn(weft_prefab_draft *draft, const void *ctx);

weft_prefab *wf_prefab_make(weft_world *w, const char *call, const char *name, wf_prefab_fill_fn *fill,
                            const void *ctx);

/* Takes out of the parts what no prefab holds, and refuses a value that cannot be duplicated. */
weft_result wf_prefab_finish(weft_prefab_draft *draft);

/* Memory, and a copy of a text, that last as long as the draft's version. NULL if memory ran out. */
void *wf_prefab_take(weft_prefab_draft *draft, size_t size);
const char *wf_prefab_text(weft_prefab_draft *draft, const char *text);

/* The number of the part that an ID within a version stands for, or WF_NOT_COPIED for one outside. */
static inline uint32_t wf_part_number(const wf_prefab_version *version, weft_entity e) {
    return e - WF_FIRST_PART < version->parts.group.count ? (uint32_t)(e - WF_FIRST_PART) : WF_NOT_COPIED;
}

/* A part's first value of a type, or NULL. */
const void *wf_part_value(const weft_prefab *prefab, uint32_t part, const weft_type *type);

/* What variants call a part: its label in the source, or without a source the text of its weft_name. May be NULL. */
const char *wf_part_label(const weft_prefab *prefab, uint32_t part);

/* Refuses NULL, and a prefab of another world. */
weft_result wf_prefab_check(const weft_world *w, const char *call, const weft_prefab *prefab);

/* The command of a spawn has the version as its `source`. */
extern const wf_op wf_op_spawn_prefab;

void wf_prefabs_mark_strings(weft_world *w);

/* Undoes a making that was left by force. */
void wf_prefabs_unwind(weft_world *w);
void wf_prefabs_free(weft_world *w);

#endif
