/* The JSON calls. Each is a conversion, before or after the binary call that it mirrors. */
#include "mistakes.h"

static bool has_output(wf_json_call *call, weft_bytes *output) {
    if (output) *output = (weft_bytes){0};
    if (!call->world) call->result = WEFT_ERROR_ARGUMENT;
    if (!output) wf_json_fail(call, WEFT_ERROR_ARGUMENT, "the output is NULL; pass a weft_bytes to fill");
    return call->result == WEFT_OK;
}

/* A save holds each name once, and the text repeats a type's with every row, and a field's with every value or element.
 */
static bool count_names(wf_json_call *call, const weft_document *document, const uint64_t *field_bytes,
                        const weft_document_column *columns, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const weft_document_column *column = &columns[i];
        const weft_document_type *type = &document->types[column->type];
        uint64_t type_bytes = (uint64_t)strlen(type->name) * (type->enableable ? 2 : 1);
        uint32_t values = column->starts ? column->starts[column->count] : column->count;
        wf_json_enter(call, "types", type->name);
        if (!wf_json_expand(call, type_bytes * column->count + field_bytes[column->type] * values, "use shorter names"))
            return false;
    }
    wf_json_enter(call, NULL, NULL);
    return true;
}

static bool names_fit(wf_json_call *call, const weft_document *document) {
    uint64_t *field_bytes = wf_json_alloc(call, document->type_count, sizeof *field_bytes);
    if (!field_bytes) return false;
    for (uint32_t t = 0; t < document->type_count; t++) {
        const weft_document_type *type = &document->types[t];
        for (uint32_t f = 0; f < type->field_count; f++) field_bytes[t] += strlen(type->fields[f].name);
    }
    for (uint32_t t = 0; t < document->table_count; t++)
        if (!count_names(call, document, field_bytes, document->tables[t].columns, document->tables[t].column_count))
            return false;
    for (uint32_t i = 0; i < document->inbox_count; i++)
        if (!count_names(call, document, field_bytes, &document->inboxes[i].events, 1)) return false;
    return count_names(call, document, field_bytes, document->relationships, document->relationship_count) &&
           count_names(call, document, field_bytes, document->resources, document->resource_count);
}

/* Only a save that is the call's input has a limit on its names. */
static void write_save(wf_json_call *call, const void *save, size_t size, weft_bytes *json) {
    const weft_document *document = weft_document_decode(call->world, save, size);
    if (!document) call->result = weft_last_error(call->world)->code;
    if (document && (!call->input_size || names_fit(call, document))) wf_json_write(call, document, json);
    weft_document_destroy(document);
}

static weft_result write_world(wf_json_call *call, weft_bytes *json, const weft_save_desc *desc) {
    weft_bytes save;
    if (has_output(call, json)) call->result = weft_save_memory(call->world, &save, desc);
    if (call->result != WEFT_OK) return wf_json_end(call);
    write_save(call, save.data, save.size, json);
    weft_bytes_free(call->world, &save);
    return wf_json_end(call);
}

static weft_result read_world(wf_json_call *call, const void *json, size_t size, const weft_load_desc *desc) {
    weft_bytes save;
    weft_load_desc named = desc ? *desc : (weft_load_desc){0};
    if (has_output(call, &save)) wf_json_read(call, json, size, &named, &save);
    if (call->result != WEFT_OK) return wf_json_end(call);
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

bool weft_json_may_be_save(const void *start, size_t size) {
    /* A call that has failed already reports nothing more. */
    wf_json_call silent = {.result = WEFT_ERROR_FORMAT};
    wf_json_source source = wf_json_source_of(&silent, start, start ? size : 0);
    return size < strlen(WF_JSON_BYTE_ORDER_MARK) || wf_json_check_start(&source);
}

weft_result weft_json_load_file(weft_world *w, const char *path, const weft_load_desc *desc) {
    wf_json_call call = {.world = w, .name = "weft_json_load_file", .path = path};
    weft_result result = weft_file_read_if(w, path, weft_json_may_be_save, &call.file);
    return result != WEFT_OK ? result : read_world(&call, call.file.data, call.file.size, desc);
}

weft_result weft_json_from_save(weft_world *w, const void *save, size_t size, weft_bytes *json) {
    wf_json_call call = {.world = w, .name = "weft_json_from_save", .input_size = size};
    if (has_output(&call, json)) write_save(&call, save, size, json);
    return wf_json_end(&call);
}

weft_result weft_json_to_save(weft_world *w, const void *json, size_t size, weft_bytes *save) {
    wf_json_call call = {.world = w, .name = "weft_json_to_save"};
    if (has_output(&call, save)) wf_json_read(&call, json, size, NULL, save);
    return wf_json_end(&call);
}
