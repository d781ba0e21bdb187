/* Saves and loads in steps. */
#include "lua/saves.h"

#include "mutate/prefab.h"
#include "query/query.h"
#include "save/capture.h"
#include "save/save.h"
#include "stage/moment.h"

/* ---- Saves ---- */

#define LUA_SAVE_CALL "weft_save_memory"

enum { LUA_SAVE_FORBIDDEN = WF_FORBID_BUSY_OR_FAILED & ~WF_FORBID_STEP };

weft_result weft_lua_save_begin_(weft_world *w, const weft_save_desc *desc, bool may_be_in_step) {
    WF_TRY(wf_save_check(w, LUA_SAVE_CALL, desc, LUA_SAVE_FORBIDDEN | (may_be_in_step ? 0 : WF_FORBID_STEP)));
    if (desc->filter) wf_query_retain(desc->filter);
    return WEFT_OK;
}

void weft_lua_save_end_(weft_query *filter) {
    if (filter) wf_query_release(filter);
}

static weft_result capture_for_lua(weft_world *w, const weft_save_desc *desc, wf_document_fn *use, void *ctx) {
    WF_TRY(wf_save_check(w, LUA_SAVE_CALL, desc, LUA_SAVE_FORBIDDEN));
    wf_codec codec = {.world = w, .heap = w->env.temporary, .call = LUA_SAVE_CALL};
    wf_capture(&codec, desc, use, ctx);
    return wf_codec_end(&codec);
}

typedef struct save_room {
    void *data;
    size_t capacity, size;
} save_room;

static bool write_if_it_fits(wf_codec *codec, const weft_document *document, void *ctx) {
    save_room *room = ctx;
    room->size = wf_document_measure(codec, document);
    if (room->size && room->size <= room->capacity) wf_document_write(document, room->data, room->size);
    return room->size != 0;
}

size_t weft_lua_save_into_(weft_world *w, const weft_save_desc *desc, void *room, size_t capacity) {
    save_room given = {room, capacity, 0};
    return capture_for_lua(w, desc, write_if_it_fits, &given) ? 0 : given.size;
}

weft_result weft_lua_save_bytes_(weft_world *w, const weft_save_desc *desc, weft_bytes *save) {
    return capture_for_lua(w, desc, wf_encode_captured, save);
}

bool weft_lua_sieve_keeps_(const weft_world *w, weft_entity e, void *sieve) {
    const weft_lua_sieve_ *rules = sieve;
    if (rules->keeps_none) return false;
    for (uint32_t i = 0; i < rules->excluded_count; i++)
        if (weft_has_raw(w, e, rules->excluded[i])) return false;
    const weft_transform *place = rules->has_layers ? weft_get(w, e, weft_transform) : NULL;
    return !place || ((uint32_t)place->layer < 32 && rules->layers >> place->layer & 1);
}

/* ---- Loads ---- */

typedef struct stepped_load {
    weft_lua_load_ shown;
    wf_codec codec;
    wf_loader loader;
    weft_load_desc desc;
    wf_phrase origin; /* of a prefab, for errors */
    uint32_t new_id_count;
    unsigned char *mended; /* the values that were copied last */
} stepped_load;

static stepped_load *whole_load(weft_lua_load_ *load) { return (stepped_load *)(void *)load; }

static stepped_load *begin_stepped_load(weft_world *w, const char *call) {
    stepped_load *load = wf_new(w->env.heap, stepped_load);
    if (!load) {
        (void)wf_no_memory(&w->env, call);
        return NULL;
    }
    load->codec = (wf_codec){.world = w, .heap = w->env.heap, .call = call};
    load->loader = (wf_loader){&load->codec, w->store, .document = &load->shown.document};
    return load;
}

static weft_lua_load_ *keep_load_if_sound(stepped_load *load) {
    if (!load->codec.result) return &load->shown;
    weft_lua_load_close_(&load->shown);
    return NULL;
}

weft_lua_load_ *weft_lua_load_open_(weft_world *w, const void *data, size_t size) {
    stepped_load *load = begin_stepped_load(w, "weft_load_memory");
    if (!load) return NULL;
    wf_document_decode(&load->codec, data, size, &load->shown.document);
    return keep_load_if_sound(load);
}

weft_lua_load_ *weft_lua_load_open_document_(weft_world *w, const weft_document *document) {
    stepped_load *load = begin_stepped_load(w, "loadSnapshot");
    if (!load) return NULL;
    load->shown.document = *document;
    wf_document_check(&load->codec, document);
    return keep_load_if_sound(load);
}

void weft_lua_pack_(weft_world *w, const weft_type *type, const void *value, void *packed) {
    wf_packer packer = {.env = &w->env, .reference_size = WF_SAVE_TEXT_BYTES};
    (void)wf_pack(&packer, __func__, wf_types_find(&w->store->types, type), value, 1, packed);
}

static void list_dropped_for_lua(const char *type, const char *field, void *ctx) {
    weft_lua_load_ *load = ctx;
    const char **pair = load->dropped + 2 * (size_t)load->dropped_count++;
    pair[0] = type;
    pair[1] = field;
}

static void list_new_id(weft_entity saved, weft_entity loaded, void *ctx) {
    (void)saved;
    stepped_load *load = ctx;
    load->shown.new_ids[load->new_id_count++] = loaded;
}

/* A prefab may be made in a scope, where a load is refused. */
static bool plan_stepped_load(stepped_load *load) {
    wf_codec *codec = &load->codec;
    if (!load->shown.prefab && !wf_codec_step(codec, wf_load_check(codec->world, codec->call, &load->desc)))
        return false;
    return wf_migrations_plan(&load->loader, &load->desc);
}

static const weft_type *planned_type(const stepped_load *load, uint32_t saved) {
    const wf_type *type = load->loader.migrations[saved].type;
    return type ? &type->handle : NULL;
}

static void plan_for_prefab(stepped_load *load) {
    load->origin = wf_say("prefab \"%.100s\"", load->shown.prefab);
    load->codec.call = "weft_prefab_from_save";
    load->codec.path = load->origin.text;
    load->loader.is_for_prefab = true;
}

weft_result weft_lua_load_plan_(weft_lua_load_ *load, const weft_load_desc *desc) {
    stepped_load *whole = whole_load(load);
    wf_codec *codec = &whole->codec;
    const weft_document *document = &load->document;
    whole->desc = (weft_load_desc){desc->skip_unknown, desc->instantiate, desc->parent, .ctx = whole};
    whole->desc.keep_frames = desc->keep_frames;
    if (load->prefab) plan_for_prefab(whole);
    if (!plan_stepped_load(whole)) return codec->result;

    size_t names = document->type_count, entities = 0;
    for (uint32_t i = 0; i < document->type_count; i++) names += document->types[i].field_count;
    for (uint32_t t = 0; t < document->table_count; t++) entities += document->tables[t].count;
    load->types = wf_codec_take(codec, document->type_count, sizeof *load->types);
    load->dropped = wf_codec_take(codec, names, 2 * sizeof *load->dropped);
    load->new_ids = desc->instantiate ? wf_codec_take(codec, entities, sizeof *load->new_ids) : NULL;
    if (codec->result) return codec->result;
    whole->desc.on_entity = desc->instantiate ? list_new_id : NULL;
    for (uint32_t i = 0; i < document->type_count; i++) load->types[i] = planned_type(whole, i);
    wf_migrations_list_dropped(&whole->loader, &(weft_load_desc){.on_dropped = list_dropped_for_lua, .ctx = load});
    return WEFT_OK;
}

/* The program's own functions have run since the plan, and may have opened a scope or declared types. */
static bool plan_still_holds(stepped_load *whole) {
    const weft_lua_load_ *load = &whole->shown;
    if (whole->codec.result || !plan_stepped_load(whole)) return false;
    for (uint32_t i = 0; i < load->document.type_count; i++)
        if (load->types[i] != planned_type(whole, i))
            wf_codec_fail(&whole->codec, WEFT_ERROR_STATE, WEFT_NONE,
                          "%.100s was declared while the save was being read; declare it beforehand",
                          load->document.types[i].name);
    return !whole->codec.result;
}

weft_result weft_lua_load_finish_(weft_lua_load_ *load) {
    stepped_load *whole = whole_load(load);
    if (plan_still_holds(whole)) wf_load_planned(&whole->loader, &whole->desc);
    return whole->codec.result;
}

typedef struct prefab_load {
    const stepped_load *load;
    weft_lua_mailbox_ *mailbox;
} prefab_load;

static weft_result fill_from_load(weft_prefab_draft *draft, const void *ctx) {
    const prefab_load *from = ctx;
    weft_prefab_source source = {.origin = from->load->origin.text};
    draft->source = &source;
    from->mailbox->is_reading_save = true;
    weft_result result = weft_prefab_draft_fill(draft, &(weft_prefab_content){.document = &from->load->shown.document});
    from->mailbox->is_reading_save = false;
    draft->source = NULL;
    /* As in any prefab from a save, the parts go by their names. */
    draft->prefab->draft->labels = NULL;
    return result;
}

weft_prefab *weft_lua_load_make_prefab_(weft_lua_load_ *load, weft_lua_mailbox_ *mailbox) {
    stepped_load *whole = whole_load(load);
    if (!plan_still_holds(whole)) return NULL;
    return wf_prefab_make(mailbox->world, whole->codec.call, load->prefab, fill_from_load,
                          &(prefab_load){whole, mailbox});
}

void weft_lua_load_close_(weft_lua_load_ *load) {
    if (!load) return;
    stepped_load *whole = whole_load(load);
    wf_codec_end(&whole->codec);
    wf_delete(whole->codec.heap, whole);
}

/* ---- NaNs ---- */

/* The parts of a number's second highest byte. */
typedef struct nan_form {
    uint8_t exponent, quiet, tag;
} nan_form;

static nan_form nan_form_of(uint32_t size) {
    return size == sizeof(float) ? (nan_form){0x80, 0x40, 0x38} : (nan_form){0xF0, 0x08, 0x07};
}

static inline bool is_tagged_nan(uint8_t top, uint8_t second, nan_form form) {
    return (top & 0x7F) == 0x7F && (second & form.exponent) == form.exponent && second & form.tag;
}

bool weft_lua_is_unsafe_nan_(uint8_t top, uint8_t second, uint32_t size) {
    return is_tagged_nan(top, second, nan_form_of(size));
}

static uint8_t without_tag(uint8_t second, nan_form form) { return (uint8_t)((second & ~form.tag) | form.quiet); }

void wf_lua_mend_real(unsigned char *real, uint32_t size) {
    uint32_t top = wf_is_little_endian() ? size - 1 : 0, second = wf_is_little_endian() ? size - 2 : 1;
    nan_form form = nan_form_of(size);
    if (is_tagged_nan(real[top], real[second], form)) real[second] = without_tag(real[second], form);
}

static bool copy_to_mend(stepped_load *load, weft_document_column *column, size_t bytes) {
    if (column->values == load->mended) return true;
    load->mended = wf_codec_take(&load->codec, bytes, 1);
    if (load->mended) column->values = memcpy(load->mended, column->values, bytes);
    return load->mended != NULL;
}

void weft_lua_load_mend_(weft_lua_load_ *load, weft_document_column *column, uint32_t top, uint32_t second,
                         uint32_t size) {
    stepped_load *whole = whole_load(load);
    const unsigned char *values = column->values;
    size_t stride = load->document.types[column->type].size, bytes = stride * wf_saved_start(column, column->count);
    nan_form form = nan_form_of(size);
    for (size_t at = 0; at < bytes; at += stride) {
        if (WEFT_LIKELY_(!is_tagged_nan(values[at + top], values[at + second], form))) continue;
        if (!copy_to_mend(whole, column, bytes)) return;
        whole->mended[at + second] = without_tag(values[at + second], form);
    }
}
