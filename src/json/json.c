/* The JSON calls. Each is a conversion, before or after the binary call that it mirrors. */
#include "call.h"

static bool has_output(wf_json_call *call, weft_bytes *output) {
    if (output) *output = (weft_bytes){0};
    if (!call->world) call->result = WEFT_ERROR_ARGUMENT;
    if (!output) wf_json_fail(call, WEFT_ERROR_ARGUMENT, "the output is NULL; pass a weft_bytes to fill");
    return call->result == WEFT_OK;
}

static void write_save(wf_json_call *call, const void *save, size_t size, weft_bytes *json) {
    const weft_document *document = weft_document_decode(call->world, save, size);
    if (document)
        wf_json_write(call, document, json);
    else
        call->result = weft_last_error(call->world)->code;
    weft_document_destroy(document);
}

static weft_result write_world(wf_json_call *call, weft_bytes *json, const weft_save_desc *desc) {
    weft_bytes save;
    if (has_output(call, json)) call->result = weft_save_memory(call->world, &save, desc);
    if (call->result != WEFT_OK) return call->result;
    write_save(call, save.data, save.size, json);
    weft_bytes_free(call->world, &save);
    return wf_json_end(call);
}

static weft_result read_world(wf_json_call *call, const void *json, size_t size, const weft_load_desc *desc) {
    weft_bytes save;
    if (has_output(call, &save)) wf_json_read(call, json, size, desc && desc->skip_unknown, &save);
    if (call->result != WEFT_OK) return wf_json_end(call);
    weft_load_desc named = desc ? *desc : (weft_load_desc){0};
    if (!named.entity_names) {
        named.entity_names = call->entity_names;
        named.entity_name_count = call->entity_name_count;
    }
    call->result = weft_load_memory(call->world, save.data, save.size, &named);
    weft_bytes_free(call->world, &save);
    return wf_json_end(call);
}

weft_result weft_json_save_memory(weft_world *w, weft_bytes *json, const weft_save_desc *desc) {
    return write_world(&(wf_json_call){.world = w, .name = "weft_json_save_memory"}, json, desc);
}

weft_result weft_json_load_memory(weft_world *w, const void *json, size_t size, const weft_load_desc *desc) {
    return read_world(&(wf_json_call){.world = w, .name = "weft_json_load_memory"}, json, size, desc);
}

weft_result weft_json_save_file(weft_world *w, const char *path, const weft_save_desc *desc) {
    weft_bytes json;
    weft_result result = write_world(&(wf_json_call){.world = w, .name = "weft_json_save_file"}, &json, desc);
    if (result != WEFT_OK) return result;
    result = weft_file_write(w, path, json.data, json.size);
    weft_bytes_free(w, &json);
    return result;
}

weft_result weft_json_load_file(weft_world *w, const char *path, const weft_load_desc *desc) {
    weft_bytes json;
    weft_result result = weft_file_read(w, path, &json);
    if (result != WEFT_OK) return result;
    wf_json_call call = {.world = w, .name = "weft_json_load_file", .path = path};
    result = read_world(&call, json.data, json.size, desc);
    weft_bytes_free(w, &json);
    return result;
}

weft_result weft_json_from_save(weft_world *w, const void *save, size_t size, weft_bytes *json) {
    wf_json_call call = {.world = w, .name = "weft_json_from_save"};
    if (has_output(&call, json)) write_save(&call, save, size, json);
    return wf_json_end(&call);
}

weft_result weft_json_to_save(weft_world *w, const void *json, size_t size, weft_bytes *save) {
    wf_json_call call = {.world = w, .name = "weft_json_to_save"};
    if (has_output(&call, save)) wf_json_read(&call, json, size, false, save);
    return wf_json_end(&call);
}
