/* Reading IDs: entities' numbers and labels, the IDs that were left out, references and the allocator's state. */
#include "reader.h"

#include <stdlib.h>

#define MOST_ID (WF_JSON_EXACT_LIMIT - 1)

void wf_enter_entity(wf_reader *r, const wf_json_entity *entity) {
    if (entity->label)
        wf_json_enter(r->call, "entity \"%.100s\"", entity->label);
    else if (entity->numbered)
        wf_json_enter(r->call, "entity %llu", (unsigned long long)entity->id);
    else
        wf_json_enter(r->call, "entities[%llu]", (unsigned long long)(entity - r->entities));
    if (entity->numbered) r->call->entity = entity->id;
}

static bool is_label(const json_t *value) { return json_is_string(value) && !wf_json_digits(value); }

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

static bool read_id(wf_reader *r, unsigned char *taken, const json_t *value, weft_entity *id) {
    if (!wf_read_unsigned(r->call, value, MOST_ID, id)) return false;
    if (take_slot(r, taken, *id)) return true;
    return wf_json_refuse(r->call, "the ID %llu %s; choose another, or leave it out", (unsigned long long)*id,
                          wf_json_slot(*id) ? "has the slot of another entity or free ID" : "is never an entity's");
}

static bool read_entity(wf_reader *r, unsigned char *taken, json_t *given, wf_json_entity *entity) {
    wf_enter_entity(r, entity);
    if (!wf_json_expect(r->call, given, JSON_OBJECT, "the entity")) return false;
    const json_t *id = json_object_get(given, "id");
    if (is_label(id)) {
        entity->label = json_string_value(id);
        r->by_label[r->label_count++] = entity;
    } else if (id && !json_is_null(id)) {
        if (!read_id(r, taken, id, &entity->id)) return false;
        entity->numbered = true;
    }
    wf_enter_entity(r, entity);
    entity->components = json_object_get(given, "components");
    entity->enabled = json_object_get(given, "enabled");
    return wf_json_expect_keys(r->call, given, "id, components, enabled") &&
           wf_json_expect(r->call, entity->components, JSON_OBJECT, "\"components\"") &&
           wf_json_expect(r->call, entity->enabled, JSON_OBJECT, "\"enabled\"");
}

static bool read_allocator(wf_reader *r, unsigned char *taken, json_t *allocator) {
    wf_json_enter(r->call, "allocator");
    const json_t *slots = json_object_get(allocator, "slots"), *generation = json_object_get(allocator, "generation");
    const json_t *free_ids = json_object_get(allocator, "free");
    uint64_t slot_count = 0, first_generation = 0;
    if (!wf_json_expect_keys(r->call, allocator, "slots, generation, free") ||
        !wf_json_expect(r->call, free_ids, JSON_ARRAY, "\"free\"") ||
        (slots && !wf_read_unsigned(r->call, slots, WEFT_MAX_SLOTS, &slot_count)) ||
        (generation && !wf_read_unsigned(r->call, generation, MOST_ID / WEFT_MAX_SLOTS, &first_generation)))
        return false;
    if (slot_count > r->document.slots) r->document.slots = (uint32_t)slot_count;
    r->document.generation = (uint32_t)first_generation;
    weft_entity *ids = wf_json_alloc(r->call, json_array_size(free_ids), sizeof *ids);
    r->document.free_ids = ids;
    for (uint32_t i = 0; ids && i < json_array_size(free_ids); i++, r->document.free_count++)
        if (!read_id(r, taken, json_array_get(free_ids, i), &ids[i])) return false;
    return ids != NULL;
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
    qsort(r->by_slot, r->entity_count, sizeof *r->by_slot, order_by_slot);
    return true;
}

/* The author never saw the chosen IDs, so a load's errors must not use them. */
static bool name_entities(wf_reader *r) {
    wf_json_call *call = r->call;
    size_t bytes = 0;
    for (const wf_json_entity *entity = r->entities; entity != r->entities + r->entity_count; entity++) {
        if (entity->numbered) continue;
        wf_enter_entity(r, entity);
        bytes += strlen(call->owner) + 1;
        call->entity_name_count = (size_t)wf_json_slot(entity->id) + 1;
    }
    call->entity_names = wf_json_alloc(call, call->entity_name_count, sizeof *call->entity_names);
    char *text = wf_json_alloc(call, bytes, 1);
    for (const wf_json_entity *entity = r->entities; text && entity != r->entities + r->entity_count; entity++) {
        if (entity->numbered) continue;
        wf_enter_entity(r, entity);
        call->entity_names[wf_json_slot(entity->id)] = memcpy(text, call->owner, strlen(call->owner) + 1);
        text += strlen(text) + 1;
    }
    return text != NULL;
}

static bool sort_labels(wf_reader *r) {
    qsort(r->by_label, r->label_count, sizeof *r->by_label, order_by_label);
    for (uint32_t i = 1; i < r->label_count; i++) {
        if (order_by_label(&r->by_label[i - 1], &r->by_label[i])) continue;
        wf_enter_entity(r, r->by_label[i]);
        return wf_json_refuse(r->call, "two entities have this \"id\"; change one");
    }
    return true;
}

bool wf_read_ids(wf_reader *r, json_t *entities, json_t *allocator) {
    if (json_array_size(entities) >= WEFT_MAX_SLOTS)
        return wf_json_fail(r->call, WEFT_ERROR_LIMIT, "no world holds so many entities; split the scene");
    r->entity_count = (uint32_t)json_array_size(entities);
    r->document.slots = 1;
    r->entities = wf_json_alloc(r->call, r->entity_count, sizeof *r->entities);
    r->by_slot = wf_json_alloc(r->call, r->entity_count, sizeof *r->by_slot);
    r->by_label = wf_json_alloc(r->call, r->entity_count, sizeof *r->by_label);
    unsigned char *taken = wf_json_alloc(r->call, WEFT_MAX_SLOTS / 8, 1);
    if (!taken) return false;
    for (uint32_t i = 0; i < r->entity_count; i++)
        if (!read_entity(r, taken, json_array_get(entities, i), &r->entities[i])) return false;
    return read_allocator(r, taken, allocator) && choose_ids(r, taken) && sort_labels(r) && name_entities(r);
}

static bool read_label(wf_reader *r, const char *label, weft_entity *e) {
    const wf_json_entity *key = &(wf_json_entity){.label = label};
    wf_json_entity **found = bsearch(&key, r->by_label, r->label_count, sizeof *r->by_label, order_by_label);
    if (found) *e = (*found)->id;
    return found || wf_json_refuse(r->call, "no entity has the \"id\" \"%.100s\"; check its spelling", label);
}

bool wf_read_reference(wf_reader *r, const json_t *value, bool must_exist, weft_entity *e) {
    *e = WEFT_NONE;
    if (is_label(value)) return read_label(r, json_string_value(value), e);
    if (!json_is_null(value) && !wf_read_unsigned(r->call, value, UINT64_MAX, e)) return false;
    if (*e == WEFT_NONE || (!must_exist && !r->has_chosen_ids)) return true;
    const wf_json_entity *key = &(wf_json_entity){.id = *e};
    wf_json_entity **found = bsearch(&key, r->by_slot, r->entity_count, sizeof *r->by_slot, order_by_slot);
    bool exists = found && (*found)->id == *e;
    /* A number that only happens to be the ID chosen for some entity was not written with that entity in mind. */
    if (exists ? (*found)->numbered : !must_exist) return true;
    return wf_json_refuse(r->call, "no entity has the \"id\" %llu; give it to the entity that is meant",
                          (unsigned long long)*e);
}
