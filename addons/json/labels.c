/* Labels: those of the text and of the parts that it uses, and the references that name entities. */
#include "reader.h"
#include "spelling.h"

enum { NUMBER_BYTES = 24 };

/* ---- Listing them ---- */

static bool add_label(wf_json_reader *r, wf_json_label label) {
    r->labels = wf_json_reserve(r->call, r->labels, (size_t)r->label_count + 1, sizeof *r->labels);
    if (r->labels) r->labels[r->label_count++] = label;
    return r->labels != NULL;
}

/* ID 0 is the same as null. */
static bool names_no_entity(const wf_json_node *target) {
    /* A call that has failed already reports nothing more. */
    wf_json_call silent = {.result = WEFT_ERROR_FORMAT};
    return wf_json_is(target, WF_JSON_NULL) || wf_json_read_whole(&silent, target, 0, 0, &(uint64_t){0});
}

/* `*has` tells whether it has one. An edge that is malformed would only be miscounted, so it is refused here. */
static bool find_parent(wf_json_reader *r, const wf_json_entity *entity, bool *has) {
    const char *name = WEFT_TYPE(weft_child_of)->name;
    const wf_json_node *given = wf_json_member(entity->components, name);
    *has = false;
    if (wf_json_is(given, WF_JSON_NULL)) return true;
    wf_json_enter_entity(r, entity, name);
    WF_JSON_EACH_ITEM(edge, given) {
        const wf_json_node *target = wf_json_target(r->call, edge);
        if (!target) return false;
        *has |= !names_no_entity(target);
    }
    return true;
}

/* Of a prefab's text. The core would refuse a second root too, but by then their parts' labels have clashed. */
static bool find_root(wf_json_reader *r, const wf_json_entity **root) {
    char first[WF_JSON_OWNER_BYTES] = "";
    for (const wf_json_entity *entity = r->entities; entity != r->entities + r->entity_count; entity++) {
        bool has_parent = entity->row != 0;
        if (!has_parent && !find_parent(r, entity, &has_parent)) return false;
        if (has_parent) continue;
        wf_json_enter_entity(r, entity, NULL);
        if (*root)
            return wf_json_refuse(
                r->call, "it has no parent, nor has %s, and a prefab has one root; give one of them a weft_child_of",
                first);
        wf_json_spell_owner(r->call->at, first);
        *root = entity;
    }
    if (*root || !r->entity_count) return true;
    wf_json_enter_entity(r, r->entities, NULL);
    return wf_json_refuse(
        r->call, "it has a parent, as has every entity, and a prefab has one root; remove the root's weft_child_of");
}

/* A variant keeps the labels of its base as they are. */
static bool add_kept_labels(wf_json_reader *r, const wf_json_use *use) {
    for (uint32_t row = r->entities[use->root].label ? 1 : 0; row < use->base->count; row++) {
        wf_json_label label = {use->base->labels[row], use->entities[row], .is_inherited = true};
        if (label.name && label.entity != WF_JSON_NO_ROW && !add_label(r, label)) return false;
    }
    return true;
}

/* Labels such as "left/barrel". */
static bool add_paths(wf_json_reader *r, const wf_json_use *use, bool is_second_name) {
    const wf_json_entity *root = &r->entities[use->root];
    char number[NUMBER_BYTES];
    (void)snprintf(number, sizeof number, "%llu", (unsigned long long)root->id);
    const char *prefix = root->numbered ? number : root->label;
    for (uint32_t i = 0; prefix && i < use->base->part_count; i++) {
        const wf_json_name *part = &use->base->parts[i];
        if (use->entities[part->index] == WF_JSON_NO_ROW) continue;
        size_t size = strlen(prefix) + sizeof "/" + strlen(part->name);
        char *path = wf_json_alloc(r->call, size, 1);
        if (!path) return false;
        (void)snprintf(path, size, "%s/%s", prefix, part->name);
        if (!add_label(r, (wf_json_label){path, use->entities[part->index], true, is_second_name})) return false;
    }
    return true;
}

/* Parts that one base gives the same label are only refused where that label is used. */
static bool refuse_repeated_labels(wf_json_reader *r) {
    for (uint32_t i = 1; i < r->label_count; i++) {
        const wf_json_label *a = &r->labels[i - 1], *b = &r->labels[i];
        const wf_json_entity *first = &r->entities[a->entity], *second = &r->entities[b->entity];
        if (wf_json_order_by_name(a, b) || (a->is_inherited && b->is_inherited && first->use == second->use)) continue;
        char other[WF_JSON_OWNER_BYTES];
        wf_json_enter_entity(r, second, NULL);
        if (!b->is_inherited) return wf_json_refuse(r->call, "two entities have this \"id\"; change one");
        wf_json_spell_owner(r->call->at, other);
        wf_json_enter_entity(r, first, NULL);
        return wf_json_refuse(r->call, "\"%.100s\" is also the label of %s; change an \"id\"", a->name, other);
    }
    return true;
}

bool wf_json_read_labels(wf_json_reader *r) {
    const wf_json_entity *root = NULL;
    if (r->draft && !find_root(r, &root)) return false;
    for (uint32_t i = 0; i < r->entity_count; i++)
        if (r->entities[i].label && !add_label(r, (wf_json_label){r->entities[i].label, .entity = i})) return false;
    for (uint32_t i = 0; i < r->use_count; i++) {
        bool is_variant = root && &r->entities[r->uses[i].root] == root;
        if ((is_variant && !add_kept_labels(r, &r->uses[i])) || !add_paths(r, &r->uses[i], is_variant)) return false;
    }
    return wf_json_sort(r->call, r->labels, r->label_count, sizeof *r->labels, wf_json_order_by_name) &&
           refuse_repeated_labels(r);
}

/* ---- References ---- */

static bool refuse_missing_label(wf_json_reader *r, const char *text, uint32_t own_part) {
    if (own_part != WF_JSON_NO_ROW)
        return wf_json_refuse(r->call, "the part \"%.100s\" is removed; keep it, or name another entity", text);
    wf_json_spelling spelling = {.given = text};
    for (uint32_t i = 0; i < r->label_count; i++) wf_json_spelling_offer(&spelling, r->labels[i].name);
    return wf_json_refuse(r->call, "no entity has the \"id\" \"%.100s\"; %s%s", text,
                          wf_json_spelling_advice(&spelling),
                          r->use_count ? ", and name a part that is not removed as \"id/part\"" : "");
}

/* Within a use, a label may also be that of one of its parts or, failing all else, what its base calls the root. */
static bool find_label(wf_json_reader *r, const char *text, weft_entity *e) {
    const wf_json_use *use = r->call->at.use ? &r->uses[r->call->at.use - 1] : NULL;
    bool is_shared;
    const wf_json_label *listed = wf_json_find_name(r->labels, r->label_count, sizeof *listed, text, &is_shared);
    uint32_t row = use ? wf_json_base_find(use->base, text) : WF_JSON_NO_ROW;
    if (is_shared || row == WF_JSON_SEVERAL_ROWS)
        return wf_json_refuse(
            r->call, "several parts have the label \"%.100s\"; give them different names in their prefab", text);
    uint32_t part = row == WF_JSON_NO_ROW ? WF_JSON_NO_ROW : use->entities[row], found = listed ? listed->entity : part;
    if (part != WF_JSON_NO_ROW && part != found)
        return wf_json_refuse(r->call,
                              "\"%.100s\" is both a part of its prefab and another entity; write \"id/part\" for a "
                              "part, or change the other's \"id\"",
                              text);
    if (found == WF_JSON_NO_ROW && use && use->base->labels[0] && strcmp(use->base->labels[0], text) == 0)
        found = use->root;
    if (found == WF_JSON_NO_ROW) return refuse_missing_label(r, text, row);
    *e = r->entities[found].id;
    return true;
}

static int order_id_by_slot(const void *id, const void *entity) {
    return wf_json_order(wf_json_slot(*(const weft_entity *)id), wf_json_slot((*(wf_json_entity *const *)entity)->id));
}

static bool check_reference(wf_json_reader *r, weft_entity e, bool must_exist) {
    bool has_chosen_ids = r->call->entity_name_count != 0;
    if (e == WEFT_NONE || (!must_exist && !has_chosen_ids)) return true;
    wf_json_entity **found = bsearch(&e, r->by_slot, r->entity_count, sizeof *r->by_slot, order_id_by_slot);
    bool exists = found && (*found)->id == e;
    /* A number that only happens to be the ID chosen for some entity was not written with that entity in mind. */
    if (exists ? (*found)->numbered : !must_exist) return true;
    return wf_json_refuse(r->call, "no entity has the \"id\" %llu; give it to the entity that is meant",
                          (unsigned long long)e);
}

bool wf_json_read_reference(wf_json_reader *r, const wf_json_node *value, bool must_exist, weft_entity *e) {
    *e = WEFT_NONE;
    if (wf_json_is(value, WF_JSON_NULL)) return true;
    if (wf_json_string(value)) return wf_json_read_reference_text(r, wf_json_string(value), must_exist, e);
    return wf_json_read_whole(r->call, value, 0, UINT64_MAX, e) && check_reference(r, *e, must_exist);
}

bool wf_json_read_reference_text(wf_json_reader *r, const char *text, bool must_exist, weft_entity *e) {
    if (wf_json_is_whole(text))
        return wf_json_read_digits(r->call, text, 0, UINT64_MAX, e) && check_reference(r, *e, must_exist);
    return find_label(r, text, e);
}
