/* The save and load hooks of types whose saved form Lua makes. */
#include "lua/saved_values.h"

#include "mutate/mutations.h"
#include "stage/context.h"

static bool list_saved_value(weft_lua_saved_type_ *type, const void *value, weft_write_fn *write, void *sink) {
    if (!wf_vec_reserve(type->boxed.mailbox->world->env.heap, &type->listed, (size_t)type->listed.count + type->size))
        /* No sink has room for this, so the call reports that memory ran out. */
        return write(sink, value, SIZE_MAX);
    wf_copy(type->listed.items + type->listed.count, value, type->size);
    type->listed.count += type->size;
    return true;
}

/* A table's defaults get a box of their own when they are read. */
static bool is_as_listed(const weft_lua_saved_type_ *type, const uint8_t *listed, const void *value) {
    int32_t box = 0;
    if (type->is_boxed) memcpy(&box, listed + type->boxed.offset, sizeof box);
    return memcmp(listed, value, box < 0 ? type->boxed.offset : type->size) == 0;
}

static bool serve_saved_value(weft_lua_saved_type_ *type, const void *value, weft_write_fn *write, void *sink) {
    size_t next = type->served++;
    type->is_stale = next >= type->count || !is_as_listed(type, type->values + next * type->size, value);
    if (type->is_stale) return false;
    size_t start = (size_t)type->starts[next];
    return write(sink, type->bytes + start, (size_t)type->starts[next + 1] - start);
}

#define TICKET_MARK "weftlent"

typedef struct value_ticket {
    char mark[sizeof TICKET_MARK - 1];
    uint32_t index; /* among the listed values */
} value_ticket;

static bool is_reading_json(const weft_lua_saved_type_ *type) {
    const weft_lua_mailbox_ *mailbox = type->boxed.mailbox;
    return mailbox->world->mutations->prefabs.is_making && !mailbox->is_reading_save;
}

static bool lend_value(weft_lua_saved_type_ *type, const void *value, weft_write_fn *write, void *sink) {
    value_ticket ticket = {.index = type->listed.count / type->size};
    memcpy(ticket.mark, TICKET_MARK, sizeof ticket.mark);
    return list_saved_value(type, value, write, sink) && write(sink, &ticket, sizeof ticket);
}

/* A version of a prefab is not dropped until the making is over, so a box that it lent still stands for its table. */
static bool copy_lent_value(weft_lua_saved_type_ *type, unsigned char *value, const void *data, size_t size) {
    value_ticket ticket = {0};
    if (size == sizeof ticket) memcpy(&ticket, data, size);
    if (memcmp(ticket.mark, TICKET_MARK, sizeof ticket.mark) != 0 || ticket.index >= type->listed.count / type->size) {
        type->refused_text = true;
        return false;
    }
    uint32_t offset = type->boxed.offset;
    const unsigned char *payload = type->listed.items + (size_t)ticket.index * type->size + offset;
    if (!type->is_boxed) {
        wf_copy(value + offset, payload, type->size - offset);
        return true;
    }
    int32_t box;
    memcpy(&box, payload, sizeof box);
    if (!wf_lua_copy_box(type->boxed.mailbox, &box)) return false;
    memcpy(value + offset, &box, sizeof box);
    return true;
}

bool weft_lua_save_value_(const void *value, weft_write_fn *write, void *sink, void *type) {
    weft_lua_saved_type_ *saved = type;
    if (is_reading_json(saved)) return lend_value(saved, value, write, sink);
    if (saved->mode == WEFT_LUA_SERVING_) return serve_saved_value(saved, value, write, sink);
    if (saved->mode == WEFT_LUA_LISTING_) return list_saved_value(saved, value, write, sink);
    return saved->ask && saved->ask(value, write, sink, saved->ask_ctx);
}

bool weft_lua_load_value_(void *value, const void *data, size_t size, void *type) {
    weft_lua_saved_type_ *saved = type;
    if (is_reading_json(saved)) return copy_lent_value(saved, value, data, size);
    if (size != saved->size) return false;
    unsigned char *made = (unsigned char *)(uintptr_t)data;
    uint32_t offset = saved->boxed.offset;
    wf_copy((unsigned char *)value + offset, made + offset, size - offset);
    memset(made, 0, size);
    return true;
}

void weft_lua_unlist_(weft_lua_saved_type_ *type) { wf_vec_free(type->boxed.mailbox->world->env.heap, &type->listed); }
