/* Uses of prefabs: reading "prefab" and "parts", and making an entity of each part that stays. */
#include "reader.h"
#include "spelling.h"

enum { PART_LIST_BYTES = 200, NUMBER_BYTES = 16 };

static bool refuse_missing_prefab(wf_json_reader *r, const char *name) {
    const weft_world *w = r->call->world;
    /* Such as the weft command, whose user cannot make one. */
    if (r->is_conversion && !weft_prefab_at(w, 0))
        return wf_json_fail(r->call, WEFT_ERROR_MISSING,
                            "it uses prefab \"%.100s\", and there are no prefabs here; only the game that makes them "
                            "can read such a text",
                            name);
    wf_json_spelling spelling = {.given = name};
    for (uint32_t i = 0; weft_prefab_at(w, i); i++) {
        const char *other = weft_prefab_name(weft_prefab_at(w, i));
        if (!weft_prefab_draft_is_base_of(r->draft, other)) wf_json_spelling_offer(&spelling, other);
    }
    return wf_json_fail(r->call, WEFT_ERROR_MISSING,
                        "the world has no prefab \"%.100s\"; %s, or make it before this text is read", name,
                        wf_json_spelling_advice(&spelling));
}

static const wf_json_base *find_base(wf_json_reader *r, const char *name) {
    if (weft_prefab_draft_is_base_of(r->draft, name)) {
        wf_json_fail(r->call, WEFT_ERROR_CONFLICT,
                     "using \"%.100s\" would make this prefab its own base; give it another name, or use another",
                     name);
        return NULL;
    }
    const weft_prefab *prefab = weft_prefab_find(r->call->world, name);
    if (!prefab) {
        refuse_missing_prefab(r, name);
        return NULL;
    }
    for (uint32_t i = 0; i < r->base_count; i++)
        if (r->bases[i]->prefab == prefab) return r->bases[i];
    r->bases = wf_json_reserve(r->call, r->bases, (size_t)r->base_count + 1, sizeof *r->bases);
    wf_json_base *base = r->bases ? wf_json_base_open(r->call, prefab) : NULL;
    if (base) r->bases[r->base_count++] = base;
    return base;
}

bool wf_json_add_use(wf_json_reader *r, wf_json_entity *entity, const wf_json_node *prefab, const wf_json_node *parts) {
    if (!prefab)
        return !parts || wf_json_refuse(r->call, "it has \"parts\" and no \"prefab\"; name the prefab, or remove them");
    if (!wf_json_expect(r->call, prefab, WF_JSON_STRING, "\"prefab\"") ||
        !wf_json_expect(r->call, parts, WF_JSON_OBJECT, "\"parts\""))
        return false;
    const wf_json_base *base = find_base(r, wf_json_string(prefab));
    if (!base) return false;
    uint64_t paths = (uint64_t)base->part_count * (entity->label ? strlen(entity->label) : NUMBER_BYTES);
    if (!wf_json_expand(r->call, base->bytes + paths, "use fewer or smaller prefabs, or spawn them from code"))
        return false;
    r->uses = wf_json_reserve(r->call, r->uses, (size_t)r->use_count + 1, sizeof *r->uses);
    if (!r->uses) return false;
    r->uses[r->use_count++] = (wf_json_use){base, parts, .root = (uint32_t)(entity - r->entities)};
    entity->use = r->use_count;
    return true;
}

static bool refuse_part(wf_json_call *call, const wf_json_base *base, const char *label, uint32_t row) {
    const char *name = weft_prefab_name(base->prefab);
    if (row == WF_JSON_SEVERAL_ROWS)
        return wf_json_refuse(call, "prefab \"%.100s\" has several parts \"%.100s\"; give them different names there",
                              name, label);
    if (base->labels[0] && strcmp(base->labels[0], label) == 0)
        return wf_json_refuse(
            call, "\"%.100s\" is the root of prefab \"%.100s\", not a part; put its changes beside \"prefab\"", label,
            name);
    char list[PART_LIST_BYTES] = "";
    for (uint32_t i = 0; i < base->part_count; i++)
        if (!wf_json_append_choice(list, sizeof list, base->parts[i].name)) break;
    return wf_json_refuse(call, "prefab \"%.60s\" has no part \"%.60s\"; %s%s", name, label,
                          *list ? "use one of: " : "give its parts an \"id\" or a weft_name", list);
}

/* Leaves 0 for each row that stays. */
static bool mark_removed_parts(wf_json_reader *r, wf_json_use *use) {
    const wf_json_base *base = use->base;
    use->entities = wf_json_alloc(r->call, base->count, sizeof *use->entities);
    if (!use->entities) return false;
    WF_JSON_EACH_CHILD(part, use->parts) {
        uint32_t row = wf_json_base_find(base, wf_json_key(part));
        if (row >= base->count) return refuse_part(r->call, base, wf_json_key(part), row);
        if (wf_json_is(part, WF_JSON_NULL)) use->entities[row] = WF_JSON_NO_ROW;
    }
    for (uint32_t row = 1; row < base->count; row++)
        if (use->entities[base->parents[row]] == WF_JSON_NO_ROW) use->entities[row] = WF_JSON_NO_ROW;
    return true;
}

static bool check_count(wf_json_reader *r, uint32_t count) {
    if (r->draft && count > WEFT_MAX_PREFAB_ENTITIES)
        return wf_json_fail(
            r->call, WEFT_ERROR_LIMIT,
            "this takes the prefab past its limit of %d entities; split it, or load it with instantiate",
            WEFT_MAX_PREFAB_ENTITIES);
    return count < WEFT_MAX_SLOTS ||
           wf_json_fail(r->call, WEFT_ERROR_LIMIT, "no world holds so many entities; split the scene");
}

/* Gives each part that stays the next index in the entities, of which `*count` are taken. */
static bool place_parts(wf_json_reader *r, wf_json_use *use, uint32_t *count) {
    wf_json_enter_entity(r, &r->entities[use->root], NULL);
    if (!mark_removed_parts(r, use)) return false;
    use->entities[0] = use->root;
    for (uint32_t row = 1; row < use->base->count; row++)
        if (use->entities[row] != WF_JSON_NO_ROW) use->entities[row] = (*count)++;
    return check_count(r, *count);
}

static bool read_part(wf_json_reader *r, uint32_t use_index, const wf_json_node *given) {
    const wf_json_use *use = &r->uses[use_index];
    uint32_t row = wf_json_base_find(use->base, wf_json_key(given));
    wf_json_entity part = {.components = wf_json_member(given, "components"),
                           .enabled = wf_json_member(given, "enabled"),
                           .use = use_index + 1,
                           .row = (uint16_t)row};
    wf_json_enter_entity(r, &part, NULL);
    if (!wf_json_is(given, WF_JSON_OBJECT))
        return wf_json_refuse(r->call, "the part is %s; make it {\"components\": ...}, or null to remove it",
                              wf_json_noun(given));
    if (use->entities[row] == WF_JSON_NO_ROW)
        return wf_json_refuse(r->call,
                              "it is below a part that is removed, and goes with it; keep that one, or leave this out");
    r->entities[use->entities[row]] = part;
    return wf_json_expect_keys(r->call, given, "components, enabled") &&
           wf_json_expect(r->call, part.components, WF_JSON_OBJECT, "\"components\"") &&
           wf_json_expect(r->call, part.enabled, WF_JSON_OBJECT, "\"enabled\"");
}

static bool read_parts(wf_json_reader *r, uint32_t use_index) {
    const wf_json_use *use = &r->uses[use_index];
    for (uint32_t row = 1; row < use->base->count; row++)
        if (use->entities[row] != WF_JSON_NO_ROW)
            r->entities[use->entities[row]] = (wf_json_entity){.use = use_index + 1, .row = (uint16_t)row};
    WF_JSON_EACH_CHILD(given, use->parts) {
        if (!wf_json_is(given, WF_JSON_NULL) && !read_part(r, use_index, given)) return false;
    }
    return true;
}

bool wf_json_add_parts(wf_json_reader *r) {
    uint32_t count = r->entity_count;
    if (count > WEFT_MAX_PREFAB_ENTITIES) wf_json_enter_entity(r, &r->entities[WEFT_MAX_PREFAB_ENTITIES], NULL);
    if (!check_count(r, count)) return false;
    for (uint32_t i = 0; i < r->use_count; i++)
        if (!place_parts(r, &r->uses[i], &count)) return false;
    r->entities = wf_json_reserve(r->call, r->entities, count, sizeof *r->entities);
    if (!r->entities) return false;
    r->entity_count = count;
    for (uint32_t i = 0; i < r->use_count; i++)
        if (!read_parts(r, i)) return false;
    return true;
}
