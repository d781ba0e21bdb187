/* What the edits of a buffer do: push, erase, resize and a write through its pointer. */
#include "game.h"

/* A string that is written through a pointer would have to outlive the world, so a CARGO gets only a new aim. */
static int64_t rewritten(int type, int64_t list, uint32_t index, element written) {
    if (type == CARGO) written.number = list_of(list).items[index].number;
    return spliced(list, index, 1, written, 1);
}

static outcomes edit(const call *c, entity *e) {
    const value *v = &c->values[0];
    int64_t number = e->numbers[v->type];
    element_list old = list_of(number);
    uint32_t shared = c->count < old.count ? c->count : old.count;
    switch (c->kind) {
    case CALL_PUSH:
        number =
            spliced(number, old.count, 0, c->on && c->first < old.count ? old.items[c->first] : element_of(v, 0), 1);
        break;
    case CALL_ERASE:
        if (c->first + c->count > old.count) return OUTCOME(WEFT_ERROR_ARGUMENT);
        number = spliced(number, c->first, c->count, (element){0}, 0);
        break;
    case CALL_RESIZE:
        if (c->count > WEFT_MAX_BUFFER_ELEMENTS) return OUTCOME(WEFT_ERROR_LIMIT);
        number =
            spliced(number, shared, old.count - shared, element_of(&(value){.type = v->type}, 0), c->count - shared);
        break;
    default:
        if (c->first < old.count) number = rewritten(v->type, number, c->first, element_of(v, 0));
        break;
    }
    write_number(e, v->type, number);
    return SUCCESS;
}

outcomes follow_edit(const call *c) {
    int type = c->values[0].type;
    entity *e = find_alive(c->subject);
    bool has = e && e->has & ONLY(type);
    /* The change that is under way has yet to take this buffer away, and the edit with it. */
    if (ref.callbacks && c->subject_had_type && !has)
        return SUCCESS | OUTCOME(WEFT_ERROR_ARGUMENT) | OUTCOME(WEFT_ERROR_LIMIT);
    if (!has || (ref.callbacks && !c->subject_had_type)) {
        bool is_dead = !find(c->subject) && !is_going(c->subject, c->subject_was_open);
        return OUTCOME(is_dead && c->kind != CALL_WRITE_ITEM ? WEFT_ERROR_DEAD_ENTITY : WEFT_ERROR_MISSING);
    }
    outcomes allowed = edit(c, e);
    REQUIRE(c->edited == e->numbers[type], "%s left the wrong %s on " ID, call_name(c->kind), roles[type].name,
            ID_PARTS(e->id));
    return allowed;
}

void write_row(entity *e, int type, int64_t number) {
    if (is_buffer(type)) {
        int64_t list = e->numbers[type];
        uint32_t count = list_of(list).count;
        element written = {number, type == CARGO ? e->id : WEFT_NONE};
        number = count < LONG_ROW ? spliced(list, count, 0, written, 1) : rewritten(type, list, 0, written);
    }
    write_number(e, type, number);
}
