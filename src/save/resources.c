/* Saves of a few resources alone, which is how a recording keeps inputs. */
#include "save/migrate.h"
#include "save/packing.h"
#include "stage/moment.h"
#include "store/pool.h"

typedef struct listed_resources {
    wf_type *types[WEFT_MAX_TERMS]; /* ascending by name, each once */
    uint32_t count;
} listed_resources;

static weft_result list_named_resources(weft_world *w, const char *call, const weft_type *const *handles,
                                        listed_resources *list) {
    WF_TRY(wf_require(w, call, WF_FORBID_BUSY_OR_FAILED));
    list->count = 0;
    for (uint32_t i = 0; handles && i < WEFT_MAX_TERMS && handles[i]; i++) {
        wf_type *type;
        WF_TRY(wf_resolve(w, call, handles[i], WF_RESOURCES, &type));
        if (type->traits & (WF_LOCAL | WF_PRIVATE))
            return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: %s %s", call, type->handle.name,
                             type->traits & WF_LOCAL ? "is transient, and no save holds it; register it without that"
                                                     : "is written only by Weft; list resources of your own");
        uint32_t at = 0;
        while (at < list->count && strcmp(list->types[at]->handle.name, type->handle.name) < 0) at++;
        if (at < list->count && list->types[at] == type) continue;
        for (uint32_t later = list->count++; later > at; later--) list->types[later] = list->types[later - 1];
        list->types[at] = type;
    }
    return WEFT_OK;
}

static bool encode_resources(wf_codec *codec, const listed_resources *list, weft_bytes *save) {
    const wf_store *store = codec->world->store;
    const wf_type *held[WEFT_MAX_TERMS];
    weft_document_type types[WEFT_MAX_TERMS];
    weft_document_column columns[WEFT_MAX_TERMS];
    wf_packing packing = {.codec = codec};
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!wf_pool_of(store, list->types[i])->count) continue;
        held[count] = list->types[i];
        if (!wf_pack_schema(&packing, list->types[i], &types[count++])) return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        unsigned char *packed = wf_codec_take(codec, 1, types[i].size);
        if (!packed || !wf_pack_structs(&packing, held[i], wf_pool_of(store, held[i])->data, 1, packed)) return false;
        columns[i] = (weft_document_column){i, 1, .values = packed};
    }
    weft_document document = {.types = types,
                              .resources = columns,
                              .texts = packing.texts,
                              .type_count = count,
                              .resource_count = count,
                              .text_count = packing.text_count,
                              .has_resources = true};
    document.slot_count = 1;
    return wf_document_encode(codec, &document, save);
}

weft_result weft_resources_save(weft_world *w, const weft_type *const *resources, weft_bytes *save) {
    listed_resources list;
    if (save) *save = (weft_bytes){0};
    WF_TRY(list_named_resources(w, __func__, resources, &list));
    if (!save) return wf_null(&w->env, __func__, "the place for the save");
    wf_codec codec = {.world = w, .heap = w->env.temporary, .call = __func__};
    encode_resources(&codec, &list, save);
    return wf_codec_end(&codec);
}

/* `*value` stays NULL if the save lacks the resource. */
static bool unpack_resource(const wf_loader *loader, const wf_type *type, void **value) {
    const weft_document *document = loader->document;
    wf_codec *codec = loader->codec;
    for (uint32_t i = 0; i < document->resource_count; i++) {
        const weft_document_column *column = &document->resources[i];
        if (loader->migrations[column->type].type != type || !column->count) continue;
        if (!wf_pool_reserve(codec->world->env.heap, wf_pool_of(loader->store, type), type, 1))
            return wf_codec_out_of_memory(codec);
        void *room = wf_codec_take_aligned(codec, 1, type->handle.size);
        if (!room || !wf_unpack(loader, column, 0, 1, NULL, room)) return false;
        *value = room;
        break;
    }
    return true;
}

static void replace_resource(weft_world *w, const wf_type *type, const void *value) {
    wf_pool *pool = wf_pool_of(w->store, type);
    if (!value && type->traits & WF_BUILT_IN) return;
    if (value) wf_values_give_way(&w->env, type, pool->data, value, pool->count);
    wf_pool_clear(&w->env, pool, type);
    if (!value) return;
    memcpy(pool->data, value, type->handle.size);
    pool->count = 1;
    pool->stamp = w->head.tick;
}

weft_result weft_resources_load(weft_world *w, const weft_type *const *resources, const void *data, size_t size) {
    listed_resources list;
    WF_TRY(list_named_resources(w, __func__, resources, &list));
    wf_codec codec = {.world = w, .heap = w->env.temporary, .call = __func__};
    weft_document document;
    wf_loader loader = {&codec, w->store, .document = &document};
    void *values[WEFT_MAX_TERMS] = {0};
    wf_errors_hold(&w->env);
    bool is_read = wf_document_decode(&codec, data, size, &document) &&
                   wf_migrations_plan(&loader, &(weft_load_desc){.skip_unknown = true});
    for (uint32_t i = 0; is_read && i < list.count; i++) is_read = unpack_resource(&loader, list.types[i], &values[i]);
    for (uint32_t i = 0; i < list.count; i++) {
        if (is_read)
            replace_resource(w, list.types[i], values[i]);
        else if (values[i])
            wf_values_drop(&w->env, list.types[i], values[i], 1);
    }
    return wf_errors_release(&w->env, wf_codec_end(&codec));
}
