/* The parsed text, packed into one run of bytes that is about as long as the text without its spaces.
 *
 * A node is a byte for its kind, its key (empty in a list) and a NUL. An object or a list goes on with the size of the
 * rest, its children, and a byte of WF_NODE_END. Any other node goes on with its text and a NUL. */
#ifndef WF_JSON_TREE_H
#define WF_JSON_TREE_H

#include "call.h"

#define WF_JSON_SECTIONS "weft, types, resources, entities, link_order, allocator, blobs"

enum { WF_NODE_SIZE_BYTES = 6 };

typedef enum wf_node_kind {
    WF_NODE_END,
    WF_NODE_OBJECT,
    WF_NODE_LIST,
    WF_NODE_STRING,
    WF_NODE_NUMBER,
    WF_NODE_BOOLEAN,
    WF_NODE_NULL
} wf_node_kind;

/* A node's first byte. NULL stands for a value that the text left out, and has no children. */
typedef unsigned char wf_node;

/* The text's root, in the call's scratch memory, or NULL. */
wf_node *wf_json_parse(wf_json_call *call, const char *text, size_t size);

static inline bool wf_node_is(const wf_node *node, wf_node_kind kind) { return node && *node == kind; }

static inline const char *wf_node_key(const wf_node *node) { return (const char *)node + 1; }

static inline const char *wf_node_text(const wf_node *node) { return strchr(wf_node_key(node), '\0') + 1; }

static inline const char *wf_node_string(const wf_node *node) {
    return wf_node_is(node, WF_NODE_STRING) ? wf_node_text(node) : NULL;
}

static inline bool wf_node_is_true(const wf_node *node) {
    return wf_node_is(node, WF_NODE_BOOLEAN) && *wf_node_text(node) == 't';
}

const wf_node *wf_node_first(const wf_node *parent);
const wf_node *wf_node_next(const wf_node *child);
size_t wf_node_count(const wf_node *parent);
#define WF_EACH_CHILD(child, parent) \
    for (const wf_node *child = wf_node_first(parent); child; child = wf_node_next(child))

/* Edges, resources and the elements of a field are one item, or a list of them. */
static inline const wf_node *wf_node_first_item(const wf_node *given) {
    return wf_node_is(given, WF_NODE_LIST) ? wf_node_first(given) : given;
}

static inline size_t wf_node_item_count(const wf_node *given) {
    return wf_node_is(given, WF_NODE_LIST) ? wf_node_count(given) : 1;
}

#define WF_EACH_ITEM(item, given) \
    for (const wf_node *item = wf_node_first_item(given); item; item = item == (given) ? NULL : wf_node_next(item))

/* A member of an object, or NULL. */
const wf_node *wf_node_get(const wf_node *object, const char *key);

/* What a value is, for a message: "a list", "null". */
const char *wf_node_noun(const wf_node *node);

/* Refuses a value of another kind than the one wanted. NULL passes. */
bool wf_node_expect(wf_json_call *call, const wf_node *node, wf_node_kind wanted, const char *what);

/* Refuses a key of the object that is neither "comment" nor in the list, such as "id, components, enabled". */
bool wf_node_expect_keys(wf_json_call *call, const wf_node *object, const char *keys);

/* Whether a name is a list, or one of its parts between commas. The list may be NULL. */
bool wf_json_is_listed(const char *key, const char *keys);

#endif
