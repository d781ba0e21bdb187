/* The parsed text, packed into one run of bytes that is about as long as the text without its spaces.
 *
 * A node is a byte for its kind, its key (empty in a list) and a NUL. An object or a list goes on with the size of the
 * rest, its children, and a byte of WF_JSON_END. Any other node goes on with its text and a NUL. */
#ifndef WF_JSON_TREE_H
#define WF_JSON_TREE_H

#include "call.h"

#define WF_JSON_SECTIONS "weft, types, resources, inboxes, entities, link_order, allocator, blobs"

enum { WF_JSON_SIZE_BYTES = 6 };

typedef enum wf_json_node_kind {
    WF_JSON_END,
    WF_JSON_OBJECT,
    WF_JSON_LIST,
    WF_JSON_STRING,
    WF_JSON_NUMBER,
    WF_JSON_BOOLEAN,
    WF_JSON_NULL
} wf_json_node_kind;

/* A node's first byte. NULL stands for a value that the text left out, and has no children. */
typedef unsigned char wf_json_node;

/* The text's root, in the call's scratch memory, or NULL. */
wf_json_node *wf_json_parse(wf_json_call *call, const char *text, size_t size);

static inline bool wf_json_is(const wf_json_node *node, wf_json_node_kind kind) { return node && *node == kind; }

static inline const char *wf_json_key(const wf_json_node *node) { return (const char *)node + 1; }

static inline const char *wf_json_text(const wf_json_node *node) { return strchr(wf_json_key(node), '\0') + 1; }

static inline const char *wf_json_string(const wf_json_node *node) {
    return wf_json_is(node, WF_JSON_STRING) ? wf_json_text(node) : NULL;
}

static inline bool wf_json_is_true(const wf_json_node *node) {
    return wf_json_is(node, WF_JSON_BOOLEAN) && *wf_json_text(node) == 't';
}

const wf_json_node *wf_json_first(const wf_json_node *parent);
const wf_json_node *wf_json_next(const wf_json_node *child);
size_t wf_json_count(const wf_json_node *parent);
#define WF_JSON_EACH_CHILD(child, parent) \
    for (const wf_json_node *child = wf_json_first(parent); child; child = wf_json_next(child))

/* Edges, resources and the elements of a field are one item, or a list of them. */
static inline const wf_json_node *wf_json_first_item(const wf_json_node *given) {
    return wf_json_is(given, WF_JSON_LIST) ? wf_json_first(given) : given;
}

static inline size_t wf_json_item_count(const wf_json_node *given) {
    return wf_json_is(given, WF_JSON_LIST) ? wf_json_count(given) : 1;
}

#define WF_JSON_EACH_ITEM(item, given) \
    for (const wf_json_node *item = wf_json_first_item(given); item; item = item == (given) ? NULL : wf_json_next(item))

/* A member of an object, or NULL. */
const wf_json_node *wf_json_member(const wf_json_node *object, const char *key);

/* What a value is, for a message: "a list", "null". */
const char *wf_json_noun(const wf_json_node *node);

/* Refuses a value of another kind than the one wanted. NULL passes. */
bool wf_json_expect(wf_json_call *call, const wf_json_node *node, wf_json_node_kind wanted, const char *what);

/* Refuses a key of the object that is neither "comment" nor in the list, such as "id, components, enabled". */
bool wf_json_expect_keys(wf_json_call *call, const wf_json_node *object, const char *keys);

/* Whether a name is a list, or one of its parts between commas. The list may be NULL. */
bool wf_json_is_listed(const char *key, const char *keys);

#endif
