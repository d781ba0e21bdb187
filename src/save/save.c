/* The public calls that save and load a world. */
#include "save/save.h"

#include "base/file.h"
#include "rollback/checkpoint.h"
#include "save/capture.h"
#include "save/instantiate.h"
#include "save/rebuild.h"

weft_result wf_save_check(const weft_world *w, const char *call, const weft_save_desc *desc, uint32_t forbidden) {
    WF_TRY(wf_require(w, call, forbidden));
    if (!desc->filter || desc->filter->world == w) return WEFT_OK;
    return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT,
                     "%s: the filter %s belongs to another world; create one in this world", call,
                     wf_query_name(desc->filter));
}

bool wf_encode_captured(wf_codec *codec, const weft_document *document, void *save) {
    return wf_document_encode(codec, document, save);
}

static weft_result save_world(weft_world *w, const char *call, weft_bytes *save, const weft_save_desc *given) {
    weft_save_desc desc = given ? *given : (weft_save_desc){0};
    if (save) *save = (weft_bytes){0};
    WF_TRY(wf_save_check(w, call, &desc, WF_FORBID_BUSY_OR_FAILED));
    if (!save) return wf_null(&w->env, call, "the place for the save");
    /* An observer may destroy the filter, or leave a scope open. */
    if (desc.filter) wf_query_retain(desc.filter);
    wf_codec codec = {.world = w, .heap = w->env.temporary, .call = call};
    if (wf_codec_step(&codec, weft_signal(w, WEFT_WORLD, weft_on_before_save)) &&
        wf_codec_step(&codec, wf_save_check(w, call, &desc, WF_FORBID_BUSY_OR_FAILED)))
        wf_capture(&codec, &desc, wf_encode_captured, save);
    if (desc.filter) wf_query_release(desc.filter);
    return wf_codec_end(&codec);
}

static bool replace_world(const wf_loader *loader, bool keeps_frames) {
    wf_codec *codec = loader->codec;
    weft_world *w = codec->world;
    wf_image *image = w->checkpoints->loading = wf_codec_alloc(codec, 1, sizeof *image);
    if (!image) return false;
    bool replaced =
        wf_rebuild(loader, image) &&
        wf_codec_step(codec, wf_image_install(w, codec->call, image, loader->document->has_resources, keeps_frames));
    wf_image_free(loader->store, image);
    w->checkpoints->loading = NULL;
    return replaced;
}

static void run_load_callbacks(const wf_loader *loader, const weft_load_desc *desc, const weft_entity *new_ids) {
    const weft_document *document = loader->document;
    weft_world *w = loader->codec->world;
    w->busy++;
    wf_migrations_list_dropped(loader, desc);
    uint32_t tables = desc->on_entity ? document->table_count : 0, blobs = desc->on_blob ? document->blob_count : 0;
    for (uint32_t t = 0; t < tables; t++)
        for (uint32_t row = 0; row < document->tables[t].count; row++) {
            weft_entity saved = document->tables[t].entities[row];
            desc->on_entity(saved, new_ids ? *new_ids++ : saved, desc->ctx);
        }
    for (uint32_t i = 0; i < blobs; i++) desc->on_blob(&document->blobs[i], desc->ctx);
    w->busy--;
}

weft_result wf_load_check(const weft_world *w, const char *call, const weft_load_desc *desc) {
    WF_TRY(wf_require(w, call, desc->instantiate ? WF_FORBID_BUSY_OR_FAILED : WF_FORBID_BUSY));
    if (desc->parent && !desc->instantiate)
        return wf_refuse(&w->env, WEFT_ERROR_ARGUMENT, "%s: the desc has a parent; also set instantiate", call);
    return desc->parent && !weft_is_alive(w, desc->parent) ? wf_dead_entity(w, call, desc->parent) : WEFT_OK;
}

void wf_load_planned(const wf_loader *loader, const weft_load_desc *desc) {
    const weft_entity *new_ids = desc->instantiate ? wf_instantiate(loader->codec->world, loader, desc->parent) : NULL;
    if (desc->instantiate ? new_ids != NULL : replace_world(loader, desc->keep_frames))
        run_load_callbacks(loader, desc, new_ids);
}

static weft_result load_world(wf_codec *codec, const void *data, size_t size, const weft_load_desc *desc) {
    weft_world *w = codec->world;
    codec->heap = w->env.temporary;
    codec->entity_names = desc->entity_names;
    codec->entity_name_count = desc->entity_name_count;
    weft_document document;
    wf_loader loader = {codec, w->store, .document = &document};
    if (wf_document_decode(codec, data, size, &document) && wf_migrations_plan(&loader, desc))
        wf_load_planned(&loader, desc);
    WF_TRY(wf_codec_end(codec));
    /* The load has succeeded, whatever its observers do. */
    if (!desc->instantiate) (void)weft_signal(w, WEFT_WORLD, weft_on_after_load);
    return WEFT_OK;
}

weft_result weft_save_memory(weft_world *w, weft_bytes *save, const weft_save_desc *desc) {
    return save_world(w, __func__, save, desc);
}

weft_result weft_load_memory(weft_world *w, const void *data, size_t size, const weft_load_desc *desc) {
    weft_load_desc settled = desc ? *desc : (weft_load_desc){0};
    WF_TRY(wf_load_check(w, __func__, &settled));
    return load_world(&(wf_codec){.world = w, .call = __func__}, data, size, &settled);
}

weft_result weft_save_file(weft_world *w, const char *path, const weft_save_desc *desc) {
    weft_bytes save;
    WF_TRY(save_world(w, __func__, &save, desc));
    wf_errors_hold(&w->env);
    weft_result result = wf_file_write(&w->env, __func__, path, save.data, save.size);
    weft_bytes_free(w, &save);
    return wf_errors_release(&w->env, result);
}

static bool starts_as_save(const void *start, size_t size) {
    return size >= WF_SAVE_MAGIC_BYTES && memcmp(start, WF_SAVE_MAGIC, WF_SAVE_MAGIC_BYTES) == 0;
}

weft_result weft_load_file(weft_world *w, const char *path, const weft_load_desc *desc) {
    weft_load_desc settled = desc ? *desc : (weft_load_desc){0};
    weft_bytes save;
    WF_TRY(wf_load_check(w, __func__, &settled));
    WF_TRY(wf_file_read(&w->env, w->env.temporary, __func__, path, starts_as_save, &save));
    weft_result result =
        load_world(&(wf_codec){.world = w, .call = __func__, .path = path}, save.data, save.size, &settled);
    wf_free(w->env.temporary, save.data, save.size, 1);
    return result;
}

weft_result weft_file_read_if(weft_world *w, const char *path, wf_file_test *wanted, weft_bytes *bytes) {
    if (!w) return WEFT_ERROR_ARGUMENT;
    if (!bytes) return wf_null(&w->env, "weft_file_read", "the place for the bytes");
    return wf_file_read(&w->env, w->env.heap, "weft_file_read", path, wanted, bytes);
}

weft_result weft_file_read(weft_world *w, const char *path, weft_bytes *bytes) {
    return weft_file_read_if(w, path, NULL, bytes);
}

weft_result weft_file_write(weft_world *w, const char *path, const void *data, size_t size) {
    return w ? wf_file_write(&w->env, __func__, path, data, size) : WEFT_ERROR_ARGUMENT;
}
