/* Reading IDs: the elements of "entities", the IDs that were left out, and the allocator's state. */
#include "reader.h"

#define MOST_ID (WF_JSON_EXACT_LIMIT - 1)

void wf_json_enter_entity(wf_json_reader *r, const wf_json_entity *entity, const char *type) {
    const wf_json_entity *listed = entity->row ? &r->entities[wf_json_use_of(r, entity)->root] : entity;
    wf_json_place *at = &r->call->at;
    if (listed->label || listed->numbered)
        *at = (wf_json_place){"entity", listed->label, listed->numbered ? listed->id : WEFT_NONE, .type = type};
    else
        *at = (wf_json_place){"entities", .ordinal = (uint32_t)(listed - r->entities) + 1, .type = type};
    at->use = entity->use;
    at->row = entity->row;
    if (entity->row) at->part = wf_json_use_of(r, entity)->base->labels[entity->row];
}

static int order_by_slot(const void *a, const void *b) {
    return wf_json_order(wf_json_slot((*(wf_json_entity *const *)a)->id),
                         wf_json_slot((*(wf_json_entity *const *)b)->id));
}

static bool take_slot(wf_json_reader *r, unsigned char *taken, weft_entity id) {
    uint32_t slot = wf_json_slot(id);
    if (!slot || taken[slot / 8] >> (slot % 8) & 1) return false;
    taken[slot / 8] |= (unsigned char)(1u << (slot % 8));
    if (slot >= r->document.slots) r->document.slots = slot + 1;
    return true;
}

static bool read_id(wf_json_reader *r, unsigned char *taken, const wf_json_node *value, weft_entity *id) {
    if (!wf_json_read_whole(r->call, value, 0, MOST_ID, id)) return false;
    if (take_slot(r, taken, *id)) return true;
    return wf_json_refuse(r->call, "the ID %llu %s; choose another, or leave it out", (unsigned long long)*id,
                          wf_json_slot(*id) ? "has the slot of another entity or free ID" : "is never an entity's");
}

static bool read_entity(wf_json_reader *r, unsigned char *taken, const wf_json_node *given, wf_json_entity *entity) {
    *entity = (wf_json_entity){.components = wf_json_member(given, "components"),
                               .enabled = wf_json_member(given, "enabled")};
    wf_json_enter_entity(r, entity, NULL);
    if (!wf_json_expect(r->call, given, WF_JSON_OBJECT, "the entity")) return false;
    const wf_json_node *id = wf_json_member(given, "id");
    if (wf_json_string(id) && !wf_json_is_whole(wf_json_string(id))) {
        entity->label = wf_json_string(id);
    } else if (id && !wf_json_is(id, WF_JSON_NULL)) {
        if (!read_id(r, taken, id, &entity->id)) return false;
        entity->numbered = true;
    }
    wf_json_enter_entity(r, entity, NULL);
    /* No entity that Weft writes has a key but these three. */
    bool has_other_keys =
        wf_json_count(given) > (size_t)(id != NULL) + (entity->components != NULL) + (entity->enabled != NULL);
    if (has_other_keys &&
        !(wf_json_expect_keys(r->call, given, "id, components, enabled, prefab, parts") &&
          wf_json_add_use(r, entity, wf_json_member(given, "prefab"), wf_json_member(given, "parts"))))
        return false;
    return wf_json_expect(r->call, entity->components, WF_JSON_OBJECT, "\"components\"") &&
           wf_json_expect(r->call, entity->enabled, WF_JSON_OBJECT, "\"enabled\"");
}

static bool read_allocator(wf_json_reader *r, unsigned char *taken, const wf_json_node *allocator) {
    wf_json_enter(r->call, "allocator", NULL);
    const wf_json_node *slots = wf_json_member(allocator, "slots"),
                       *generation = wf_json_member(allocator, "generation");
    const wf_json_node *free_ids = wf_json_member(allocator, "free");
    uint64_t slot_count = 0, first_generation = 0;
    if (!wf_json_expect_keys(r->call, allocator, "slots, generation, free") ||
        !wf_json_expect(r->call, free_ids, WF_JSON_LIST, "\"free\"") ||
        (slots && !wf_json_read_whole(r->call, slots, 0, WEFT_MAX_SLOTS, &slot_count)) ||
        (generation && !wf_json_read_whole(r->call, generation, 0, MOST_ID / WEFT_MAX_SLOTS, &first_generation)))
        return false;
    if (slot_count > r->document.slots) r->document.slots = (uint32_t)slot_count;
    r->document.generation = (uint32_t)first_generation;
    weft_entity *ids = wf_json_alloc(r->call, wf_json_count(free_ids), sizeof *ids);
    r->document.free_ids = ids;
    if (!ids) return false;
    WF_JSON_EACH_CHILD(id, free_ids) {
        if (!read_id(r, taken, id, &ids[r->document.free_count++])) return false;
    }
    return true;
}

/* Entities without a number take the lowest slots that nothing else claims, in the order of the text. */
static bool choose_ids(wf_json_reader *r, unsigned char *taken) {
    uint32_t slot = 1;
    r->by_slot = wf_json_reserve(r->call, NULL, r->entity_count, sizeof *r->by_slot);
    if (!r->by_slot) return false;
    for (uint32_t i = 0; i < r->entity_count; i++) {
        wf_json_entity *entity = r->by_slot[i] = &r->entities[i];
        if (entity->numbered) continue;
        while (slot < WEFT_MAX_SLOTS && !take_slot(r, taken, slot)) slot++;
        if (slot == WEFT_MAX_SLOTS)
            return wf_json_fail(r->call, WEFT_ERROR_LIMIT, "no slot is left for an entity; remove some free IDs");
        entity->id = (weft_entity)r->document.generation * WEFT_MAX_SLOTS + slot;
        r->call->entity_name_count = (size_t)slot + 1;
    }
    return wf_json_sort(r->call, r->by_slot, r->entity_count, sizeof *r->by_slot, order_by_slot);
}

/* A prefab's labels and names go by slot, however few of the slots its entities have. */
static bool count_unused_slots(wf_json_reader *r) {
    uint64_t unused =
        r->draft && (r->call->entity_name_count || r->label_count) ? r->document.slots - r->entity_count : 0;
    wf_json_enter(r->call, NULL, NULL);
    return wf_json_expand(r->call, unused * 2 * sizeof(const char *), "use smaller IDs, and leave out \"allocator\"");
}

/* The author never saw the chosen IDs, so a load's errors must not use them. */
static bool keep_entity_names(wf_json_reader *r) {
    wf_json_call *call = r->call;
    if (!call->entity_name_count) return true;
    if (r->draft) call->entity_name_count = r->document.slots;
    call->entity_names = wf_json_alloc(call, call->entity_name_count, sizeof *call->entity_names);
    for (uint32_t i = 0; i < r->entity_count; i++) {
        if (r->entities[i].numbered) continue;
        wf_json_enter_entity(r, &r->entities[i], NULL);
        char owner[WF_JSON_OWNER_BYTES];
        size_t size = wf_json_spell_owner(call->at, owner) + 1;
        char *name = wf_json_alloc(call, size, 1);
        if (!name) return false;
        call->entity_names[wf_json_slot(r->entities[i].id)] = memcpy(name, owner, size);
    }
    return call->result == WEFT_OK;
}

bool wf_json_read_ids(wf_json_reader *r, const wf_json_node *entities, const wf_json_node *allocator) {
    size_t count = wf_json_count(entities);
    if (count >= WEFT_MAX_SLOTS)
        return wf_json_fail(r->call, WEFT_ERROR_LIMIT, "no world holds so many entities; split the scene");
    r->document.slots = 1;
    r->entities = wf_json_reserve(r->call, NULL, count, sizeof *r->entities);
    unsigned char *taken = wf_json_reserve(r->call, NULL, WEFT_MAX_SLOTS / 8, 1);
    if (!taken) return false;
    memset(taken, 0, WEFT_MAX_SLOTS / 8);
    WF_JSON_EACH_CHILD(given, entities) {
        if (!read_entity(r, taken, given, &r->entities[r->entity_count++])) return false;
    }
    if (!wf_json_add_parts(r) || !read_allocator(r, taken, allocator) || !choose_ids(r, taken)) return false;
    wf_json_free(r->call, taken);
    return true;
}

bool wf_json_name_entities(wf_json_reader *r) {
    return wf_json_read_labels(r) && count_unused_slots(r) && keep_entity_names(r);
}
