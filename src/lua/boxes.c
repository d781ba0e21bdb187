/* Handing out boxes, and listing those that Weft copies and drops. */
#include "lua/boxes.h"

#include "stage/context.h"

enum { LEAST_BOXES = 256 };

/* New boxes go under the others, so that the dropped ones stay on top, and come out in ascending order. */
bool weft_lua_reserve_boxes_(weft_lua_mailbox_ *mailbox, int32_t count) {
    weft_lua_boxes_ *boxes = &mailbox->boxes;
    if (boxes->free_count >= count) return true;
    int32_t more = WF_MAX(WF_MAX(boxes->made, count), LEAST_BOXES);
    if (more > INT32_MAX - boxes->made) return false;
    int32_t total = boxes->made + more;
    int32_t *stack = wf_resize(mailbox->world->env.heap, boxes->free, (size_t)boxes->made * sizeof *stack,
                               wf_bytes((size_t)total, sizeof *stack), WF_ALIGN);
    if (!stack) return false;
    memmove(stack + more, stack, (size_t)boxes->free_count * sizeof *stack);
    for (int32_t i = 0; i < more; i++) stack[i] = total - i;
    boxes->free = stack;
    boxes->free_count += more;
    boxes->made = total;
    return true;
}

int32_t wf_lua_take_box(weft_lua_mailbox_ *mailbox) {
    weft_lua_boxes_ *boxes = &mailbox->boxes;
    if (!weft_lua_reserve_boxes_(mailbox, 1)) return 0;
    if (boxes->dropped) boxes->dropped--;
    return boxes->free[--boxes->free_count];
}

bool wf_lua_copy_box(weft_lua_mailbox_ *mailbox, int32_t *box) {
    if (*box <= 0) return true;
    weft_lua_copy_ copy = {.from = *box};
    copy.to = wf_vec_room(mailbox->world->env.heap, &mailbox->boxes.copies) ? wf_lua_take_box(mailbox) : 0;
    if (!copy.to) return false;
    wf_vec_put(&mailbox->boxes.copies, copy);
    wf_lua_signal(mailbox);
    *box = copy.to;
    return true;
}

static bool copy_box(void *to, const void *from, void *ctx) {
    const weft_lua_box_type_ *type = ctx;
    int32_t box;
    memcpy(&box, (const char *)from + type->offset, sizeof box);
    if (!wf_lua_copy_box(type->mailbox, &box)) return false;
    if (type->offset) memcpy(to, from, sizeof(weft_entity));
    memcpy((char *)to + type->offset, &box, sizeof box);
    return true;
}

static void drop_box(void *value, void *ctx) {
    const weft_lua_box_type_ *type = ctx;
    weft_lua_boxes_ *boxes = &type->mailbox->boxes;
    int32_t box;
    memcpy(&box, (const char *)value + type->offset, sizeof box);
    if (box <= 0 || !type->mailbox->world) return;
    boxes->free[boxes->free_count++] = box;
    boxes->dropped++;
    wf_lua_signal(type->mailbox);
}

/* The copy hook and the defaults come afterwards, so that the type keeps the traits of one whose values are taken over.
 */
weft_result weft_lua_register_boxed_(weft_lua_box_type_ *type, weft_type_desc *desc, int32_t default_box) {
    weft_world *w = type->mailbox->world;
    desc->drop = drop_box;
    desc->ctx = type;
    WF_TRY(weft_register_raw(w, desc));
    wf_type *registered = wf_types_find(&w->store->types, desc->type);
    registered->hooks.copy = copy_box;
    memcpy((char *)(uintptr_t)registered->info.defaults + type->offset, &default_box, sizeof default_box);
    return WEFT_OK;
}
