/* Reading IDs: entities' numbers and labels, the IDs that were left out, references and the allocator's state. */
#include "reader.h"

#include <stdlib.h>

#define MOST_ID (WF_JSON_EXACT_LIMIT - 1)

void wf_enter_entity(wf_reader *r, const wf_json_entity *entity) {
    if (entity->label || entity->numbered)
        r->call->at = (wf_json_place){"entity", entity->label, .entity = entity->numbered ? entity->id : WEFT_NONE};
    else
        r->call->at = (wf_json_place){"entities", .ordinal = (uint32_t)(entity - r->entities) + 1};
}

static bool is_label(const wf_node *value) { return wf_node_string(value) && !wf_json_is_whole(wf_node_string(value)); }

static int order_by_slot(const void *a, const void *b) {
    return wf_json_order(wf_json_slot((*(wf_json_entity *const *)a)->id),
                         wf_json_slot((*(wf_json_entity *const *)b)->id));
}

static int order_by_label(const void *a, const void *b) {
    return strcmp((*(wf_json_entity *const *)a)->label, (*(wf_json_entity *const *)b)->label);
}

static bool take_slot(wf_reader *r, unsigned char *taken, weft_entity id) {
    uint32_t slot = wf_json_slot(id);
    if (!slot || taken[slot / 8] >> (slot % 8) & 1) return false;
    taken[slot / 8] |= (unsigned char)(1u << (slot % 8));
    if (slot >= r->document.slots) r->document.slots = slot + 1;
    return true;
}

static bool read_id(wf_reader *r, unsigned char *taken, const wf_node *value, weft_entity *id) {
    if (!wf_read_unsigned(r->call, value, MOST_ID, id)) return false;
    if (take_slot(r, taken, *id)) return true;
    return wf_json_refuse(r->call, "the ID %llu %s; choose another, or leave it out", (unsigned long long)*id,
                          wf_json_slot(*id) ? "has the slot of another entity or free ID" : "is never an entity's");
}

static bool read_entity(wf_reader *r, unsigned char *taken, const wf_node *given, wf_json_entity *entity) {
    wf_enter_entity(r, entity);
    if (!wf_node_expect(r->call, given, WF_NODE_OBJECT, "the entity")) return false;
    const wf_node *id = wf_node_get(given, "id");
    if (is_label(id)) {
        entity->label = wf_node_string(id);
        r->by_label = wf_json_reserve(r->call, r->by_label, r->label_count + 1, sizeof *r->by_label);
        if (!r->by_label) return false;
        r->by_label[r->label_count++] = entity;
    } else if (id && !wf_node_is(id, WF_NODE_NULL)) {
        if (!read_id(r, taken, id, &entity->id)) return false;
        entity->numbered = true;
    }
    wf_enter_entity(r, entity);
    entity->components = wf_node_get(given, "components");
    entity->enabled = wf_node_get(given, "enabled");
    return wf_node_expect_keys(r->call, given, "id, components, enabled") &&
           wf_node_expect(r->call, entity->components, WF_NODE_OBJECT, "\"components\"") &&
           wf_node_expect(r->call, entity->enabled, WF_NODE_OBJECT, "\"enabled\"");
}

static bool read_allocator(wf_reader *r, unsigned char *taken, const wf_node *allocator) {
    wf_json_enter(r->call, "allocator");
    const wf_node *slots = wf_node_get(allocator, "slots"), *generation = wf_node_get(allocator, "generation");
    const wf_node *free_ids = wf_node_get(allocator, "free");
    uint64_t slot_count = 0, first_generation = 0;
    if (!wf_node_expect_keys(r->call, allocator, "slots, generation, free") ||
        !wf_node_expect(r->call, free_ids, WF_NODE_LIST, "\"free\"") ||
        (slots && !wf_read_unsigned(r->call, slots, WEFT_MAX_SLOTS, &slot_count)) ||
        (generation && !wf_read_unsigned(r->call, generation, MOST_ID / WEFT_MAX_SLOTS, &first_generation)))
        return false;
    if (slot_count > r->document.slots) r->document.slots = (uint32_t)slot_count;
    r->document.generation = (uint32_t)first_generation;
    weft_entity *ids = wf_json_alloc(r->call, wf_node_count(free_ids), sizeof *ids);
    r->document.free_ids = ids;
    if (!ids) return false;
    WF_EACH_CHILD(id, free_ids) {
        if (!read_id(r, taken, id, &ids[r->document.free_count++])) return false;
    }
    return true;
}

/* Entities without a number take the lowest slots that nothing else claims, in the order of the text. */
static bool choose_ids(wf_reader *r, unsigned char *taken) {
    uint32_t slot = 1;
    for (uint32_t i = 0; i < r->entity_count; i++) {
        wf_json_entity *entity = r->by_slot[i] = &r->entities[i];
        if (entity->numbered) continue;
        while (slot < WEFT_MAX_SLOTS && !take_slot(r, taken, slot)) slot++;
        if (slot == WEFT_MAX_SLOTS)
            return wf_json_fail(r->call, WEFT_ERROR_LIMIT, "no slot is left for an entity; remove some free IDs");
        entity->id = (weft_entity)r->document.generation * WEFT_MAX_SLOTS + slot;
        r->has_chosen_ids = true;
    }
    return wf_json_sort(r->call, r->by_slot, r->entity_count, sizeof *r->by_slot, order_by_slot);
}

/* The author never saw the chosen IDs, so a load's errors must not use them. */
static bool name_entities(wf_reader *r) {
    wf_json_call *call = r->call;
    char owner[WF_JSON_OWNER_BYTES];
    size_t bytes = 0;
    for (const wf_json_entity *entity = r->entities; entity != r->entities + r->entity_count; entity++) {
        if (entity->numbered) continue;
        wf_enter_entity(r, entity);
        bytes += wf_json_spell_owner(call->at, owner) + 1;
        call->entity_name_count = (size_t)wf_json_slot(entity->id) + 1;
    }
    call->entity_names = wf_json_alloc(call, call->entity_name_count, sizeof *call->entity_names);
    char *text = wf_json_alloc(call, bytes, 1);
    for (const wf_json_entity *entity = r->entities; text && entity != r->entities + r->entity_count; entity++) {
        if (entity->numbered) continue;
        wf_enter_entity(r, entity);
        call->entity_names[wf_json_slot(entity->id)] = memcpy(text, owner, wf_json_spell_owner(call->at, owner) + 1);
        text += strlen(text) + 1;
    }
    return text != NULL;
}

static bool sort_labels(wf_reader *r) {
    if (!wf_json_sort(r->call, r->by_label, r->label_count, sizeof *r->by_label, order_by_label)) return false;
    for (uint32_t i = 1; i < r->label_count; i++) {
        if (order_by_label(&r->by_label[i - 1], &r->by_label[i])) continue;
        wf_enter_entity(r, r->by_label[i]);
        return wf_json_refuse(r->call, "two entities have this \"id\"; change one");
    }
    return true;
}

bool wf_read_ids(wf_reader *r, const wf_node *entities, const wf_node *allocator) {
    size_t count = wf_node_count(entities);
    if (count >= WEFT_MAX_SLOTS)
        return wf_json_fail(r->call, WEFT_ERROR_LIMIT, "no world holds so many entities; split the scene");
    r->document.slots = 1;
    r->entities = wf_json_alloc(r->call, count, sizeof *r->entities);
    r->by_slot = wf_json_alloc(r->call, count, sizeof *r->by_slot);
    r->by_label = wf_json_alloc(r->call, 0, sizeof *r->by_label);
    unsigned char *taken = wf_json_alloc(r->call, WEFT_MAX_SLOTS / 8, 1);
    if (!taken) return false;
    WF_EACH_CHILD(given, entities) {
        if (!read_entity(r, taken, given, &r->entities[r->entity_count++])) return false;
    }
    return read_allocator(r, taken, allocator) && choose_ids(r, taken) && sort_labels(r) && name_entities(r);
}

static bool read_label(wf_reader *r, const char *label, weft_entity *e) {
    const wf_json_entity *key = &(wf_json_entity){.label = label};
    wf_json_entity **found = bsearch(&key, r->by_label, r->label_count, sizeof *r->by_label, order_by_label);
    if (found) *e = (*found)->id;
    return found || wf_json_refuse(r->call, "no entity has the \"id\" \"%.100s\"; check its spelling", label);
}

static bool check_reference(wf_reader *r, weft_entity e, bool must_exist) {
    if (e == WEFT_NONE || (!must_exist && !r->has_chosen_ids)) return true;
    const wf_json_entity *key = &(wf_json_entity){.id = e};
    wf_json_entity **found = bsearch(&key, r->by_slot, r->entity_count, sizeof *r->by_slot, order_by_slot);
    bool exists = found && (*found)->id == e;
    /* A number that only happens to be the ID chosen for some entity was not written with that entity in mind. */
    if (exists ? (*found)->numbered : !must_exist) return true;
    return wf_json_refuse(r->call, "no entity has the \"id\" %llu; give it to the entity that is meant",
                          (unsigned long long)e);
}

bool wf_read_reference(wf_reader *r, const wf_node *value, bool must_exist, weft_entity *e) {
    *e = WEFT_NONE;
    if (wf_node_is(value, WF_NODE_NULL)) return true;
    if (is_label(value)) return read_label(r, wf_node_string(value), e);
    return wf_read_unsigned(r->call, value, UINT64_MAX, e) && check_reference(r, *e, must_exist);
}

bool wf_read_key_reference(wf_reader *r, const char *key, weft_entity *e) {
    if (!wf_json_is_whole(key)) return read_label(r, key, e);
    return wf_read_digits(r->call, key, UINT64_MAX, e) && check_reference(r, *e, true);
}
