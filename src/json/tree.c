/* Walking the parsed text, and refusing nodes of the wrong kind. */
#include "tree.h"

static const char *const nouns[] = {
    [WF_NODE_END] = "nothing",     [WF_NODE_OBJECT] = "an object", [WF_NODE_LIST] = "a list",
    [WF_NODE_STRING] = "a string", [WF_NODE_NUMBER] = "a number",  [WF_NODE_BOOLEAN] = "a boolean",
    [WF_NODE_NULL] = "null"};

static bool has_children(const wf_node *node) {
    return wf_node_is(node, WF_NODE_OBJECT) || wf_node_is(node, WF_NODE_LIST);
}

static const wf_node *unless_end(const wf_node *node) { return *node == WF_NODE_END ? NULL : node; }

const wf_node *wf_node_first(const wf_node *parent) {
    return has_children(parent) ? unless_end((const wf_node *)wf_node_text(parent) + WF_NODE_SIZE_BYTES) : NULL;
}

const wf_node *wf_node_next(const wf_node *child) {
    const wf_node *rest = (const wf_node *)wf_node_text(child);
    return unless_end(
        rest + (has_children(child) ? (size_t)wf_json_get(rest, WF_NODE_SIZE_BYTES) : strlen((const char *)rest) + 1));
}

size_t wf_node_count(const wf_node *parent) {
    size_t count = 0;
    WF_EACH_CHILD(child, parent) count++;
    return count;
}

const wf_node *wf_node_get(const wf_node *object, const char *key) {
    if (!wf_node_is(object, WF_NODE_OBJECT)) return NULL;
    WF_EACH_CHILD(member, object) {
        if (*wf_node_key(member) == *key && strcmp(wf_node_key(member), key) == 0) return member;
    }
    return NULL;
}

const char *wf_node_noun(const wf_node *node) { return nouns[node ? *node : WF_NODE_END]; }

bool wf_node_expect(wf_json_call *call, const wf_node *node, wf_node_kind wanted, const char *what) {
    return !node || *node == wanted ||
           wf_json_refuse(call, "%s is %s; make it %s", what, wf_node_noun(node), nouns[wanted]);
}

bool wf_node_expect_keys(wf_json_call *call, const wf_node *object, const char *keys) {
    WF_EACH_CHILD(member, object) {
        const char *key = wf_node_key(member);
        if (!wf_json_is_listed(key, keys) && strcmp(key, "comment") != 0)
            return wf_json_refuse(call, "the key \"%.100s\" is unknown; use one of: %s, comment", key, keys);
    }
    return true;
}

bool wf_json_is_listed(const char *key, const char *keys) {
    size_t length = strlen(key);
    if (keys && strcmp(key, keys) == 0) return true;
    while (keys && *keys) {
        size_t listed = strcspn(keys, ",");
        if (listed == length && memcmp(keys, key, length) == 0) return true;
        keys += listed + strspn(keys + listed, ", ");
    }
    return false;
}
