/* Choosing the calls on buffers, and making them on Weft. */
#include "game.h"

static const void *item_at(int type, const void *items, uint32_t index) {
    return (const char *)items + (size_t)index * handles[type]->size;
}

int64_t number_of_items(int type, const void *items, uint32_t count) {
    int64_t number = EMPTY_LIST;
    for (uint32_t i = 0; i < count; i++) {
        const void *item = item_at(type, items, i);
        number = number_with(number, (element){unpack(type, item), type == CARGO ? ((const cargo *)item)->aim : 0});
    }
    return number;
}

int64_t read_buffer(const weft_world *w, weft_entity e, int type) {
    uint32_t count = 1;
    const void *items = weft_buffer_raw(w, e, handles[type], &count);
    REQUIRE(items ? weft_has_raw(w, e, handles[type]) : !count && !weft_has_raw(w, e, handles[type]),
            "Weft is of two minds about whether " ID " has a %s", ID_PARTS(e), roles[type].name);
    return number_of_items(type, items, count);
}

static uint32_t length_of(const weft_world *w, weft_entity e, int type) {
    uint32_t count;
    weft_buffer_raw(w, e, handles[type], &count);
    return count;
}

uint32_t choose_length(void) {
    enum { SHORT = 6, MIDDLING = 40, LONG = 600, RARE = 64 };
    uint32_t way = pick(RARE);
    return pick(way == RARE - 1 ? LONG : way > RARE - RARE / 8 ? MIDDLING : SHORT);
}

/* Whether a clone that is made at once reads its original before or after its spawn event is Weft's choice. */
static bool may_be_cloning(void) {
    for (size_t i = 0; i < trace.calls.count; i++)
        if (trace.calls.items[i].kind == CALL_CLONE) return true;
    return false;
}

bool choose_edit(call *c) {
    enum { RARE = 16 };
    if (trace.depth && (!ref.unsettled || may_be_cloning())) return false;
    uint32_t length = length_of(game.w, c->subject, c->values[0].type);
    c->on = c->on && c->salt % 2;
    c->first = pick(length + 1);
    c->count = c->kind == CALL_RESIZE ? choose_length() : pick(length - c->first + 1);
    if (one_in(RARE))
        *(one_in(2) ? &c->first : &c->count) = c->kind == CALL_RESIZE ? WEFT_MAX_BUFFER_ELEMENTS + 1 : length + 1;
    return true;
}

void choose_own_elements(call *c) {
    value *v = &c->values[0];
    const entity *e = find_alive(c->subject);
    if (!e || !(e->has & BUFFERS & ONLY(v->type)) || !one_in(4)) return;
    element_list own = list_of(e->numbers[v->type]);
    if (!own.count) return;
    c->first = pick(own.count);
    v->length = 1 + pick(own.count - c->first);
    v->own_elements = keep_list((element_list){own.items + c->first, v->length});
    v->given = true;
}

static const void *pack_element(int type, element item, parcel *p) {
    return pack(&(value){.type = type, .given = true, .number = item.number, .aim = item.aim}, p).data;
}

weft_result set_buffer(weft_world *w, const call *c) {
    const value *v = &c->values[0];
    const weft_type *type = handles[v->type];
    if (!v->given || !v->length) return weft_buffer_set_raw(w, c->subject, type, NULL, 0);
    if (v->own_elements)
        return weft_buffer_set_raw(w, c->subject, type,
                                   item_at(v->type, weft_buffer_raw(w, c->subject, type, NULL), c->first), v->length);
    parcel *parcels = aligned_alloc(alignof(parcel), v->length * sizeof *parcels);
    char *items = aligned_alloc(WIDE_BYTES, (size_t)v->length * WIDE_BYTES);
    REQUIRE(parcels && items, "the test itself is out of memory");
    for (uint32_t i = 0; i < v->length; i++)
        memcpy(items + (size_t)i * type->size, pack_element(v->type, element_of(v, i), &parcels[i]), type->size);
    weft_result result = weft_buffer_set_raw(w, c->subject, type, items, v->length);
    free(parcels);
    free(items);
    return result;
}

static weft_result push(weft_world *w, weft_entity e, const value *v) {
    parcel p;
    weft_result result = weft_buffer_push_raw(w, e, handles[v->type], pack(v, &p).data);
    discard(v, &p, false);
    return result;
}

static weft_result write_item(weft_world *w, weft_entity e, int type, uint32_t index, element written) {
    uint32_t count;
    char *items = weft_buffer_mut_raw(w, e, handles[type], &count);
    if (!items) return weft_has_raw(w, e, handles[type]) ? WEFT_ERROR_STATE : WEFT_ERROR_MISSING;
    if (index >= count) return WEFT_OK;
    void *item = items + (size_t)index * handles[type]->size;
    if (type == CARGO)
        ((cargo *)item)->aim = written.aim;
    else
        overwrite(type, item, written.number);
    return WEFT_OK;
}

static weft_result edit_buffer(weft_world *w, const call *c) {
    const value *v = &c->values[0];
    const weft_type *type = handles[v->type];
    uint32_t count;
    const void *items = weft_buffer_raw(w, c->subject, type, &count);
    switch (c->kind) {
    case CALL_PUSH:
        if (c->on && c->first < count)
            return weft_buffer_push_raw(w, c->subject, type, item_at(v->type, items, c->first));
        return push(w, c->subject, v);
    case CALL_ERASE: return weft_buffer_erase_raw(w, c->subject, type, c->first, c->count);
    case CALL_RESIZE: return weft_buffer_resize_raw(w, c->subject, type, c->count);
    default: return write_item(w, c->subject, v->type, c->first, element_of(v, 0));
    }
}

void perform_edit_in_job(weft_world *w, call *c) {
    c->result = edit_buffer(w, c);
    c->edited = read_buffer(w, c->subject, c->values[0].type);
}

static uint64_t digest_of_places(int type, weft_entity left_out) {
    enum { MOST_SLOTS = 64 };
    uint64_t digest = 0;
    for (uint32_t slot = 0; slot < now.slot_count && slot < MOST_SLOTS; slot++)
        if (now.slots[slot].id != left_out)
            digest += scramble(slot + (uintptr_t)weft_buffer_raw(game.w, now.slots[slot].id, handles[type], NULL));
    return digest;
}

weft_result perform_edit(call *c) {
    int type = c->values[0].type;
    uint32_t length, new_length;
    const void *place = weft_buffer_raw(game.w, c->subject, handles[type], &length);
    uint64_t others = digest_of_places(type, c->subject);
    perform_edit_in_job(game.w, c);
    bool has_moved = weft_buffer_raw(game.w, c->subject, handles[type], &new_length) != place;
    REQUIRE(game.lacked_memory ||
                (digest_of_places(type, c->subject) == others && (!has_moved || new_length != length)),
            "%s moved a buffer whose size it did not change", call_name(c->kind));
    return c->result;
}

void write_buffer_row(weft_world *w, weft_entity e, int type, int64_t number) {
    value v = {.type = type, .given = true, .number = number, .aim = type == CARGO ? e : WEFT_NONE};
    weft_result result =
        length_of(w, e, type) < LONG_ROW ? push(w, e, &v) : write_item(w, e, type, 0, element_of(&v, 0));
    REQUIRE(!result || result == WEFT_ERROR_MEMORY || game.lacked_memory, ID " has no %s to write", ID_PARTS(e),
            roles[type].name);
}

static weft_result result_of_get(const void *found, uint64_t errors_before) {
    return found || game.error_count == errors_before ? WEFT_OK : game.last_error;
}

weft_result misuse_type(const call *c) {
    enum { SET, GET, GET_MUT, PUSH, ERASE, RESIZE, WAYS };
    weft_world *w = game.w;
    weft_entity e = c->subject;
    const weft_type *type = handles[c->values[0].type];
    uint64_t errors = game.error_count;
    if (is_buffer(c->values[0].type)) {
        if (c->on) return weft_set_raw(w, e, type, NULL);
        return result_of_get(c->salt % 2 ? weft_get_raw(w, e, type) : weft_get_mut_raw(w, e, type), errors);
    }
    switch (c->salt % WAYS) {
    case SET: return weft_buffer_set_raw(w, e, type, NULL, 0);
    case GET: return result_of_get(weft_buffer_raw(w, e, type, NULL), errors);
    case GET_MUT: return result_of_get(weft_buffer_mut_raw(w, e, type, NULL), errors);
    case PUSH: return weft_buffer_push_raw(w, e, type, NULL);
    case ERASE: return weft_buffer_erase_raw(w, e, type, 0, 0);
    default: return weft_buffer_resize_raw(w, e, type, 1);
    }
}
