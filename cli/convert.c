/* `weft convert`: a save or a keyframe, written as binary or JSON. */
#include "cli.h"
#include "progress.h"

static bool convert_to_json(tool *t, const input *in, weft_bytes *json) {
    progress_stage("converting", in->path);
    progress_announce(in->save.size, TO_JSON_SPEED);
    return weft_json_from_save(t->world, in->save.data, in->save.size, json) == WEFT_OK;
}

static bool write_output(tool *t, const char *path, weft_bytes bytes) {
    t->path = path;
    progress_stage("writing", path);
    progress_announce(bytes.size, WRITING_SPEED);
    return weft_file_write(t->world, path, bytes.data, bytes.size) == WEFT_OK;
}

int run_convert(tool *t) {
    const input *in = &t->inputs[0];
    const char *path = t->arguments.operands[1];
    weft_bytes json = {0};
    if (!read_inputs(t, 1) || !require_documents(t, 1)) return STATUS_ERROR;
    if (in->is_recording && strcmp(path, in->path) == 0) {
        complain(path, "the keyframe would replace its own recording; name another file");
        return STATUS_ERROR;
    }
    if (has_json_extension(path) && !convert_to_json(t, in, &json)) return STATUS_ERROR;
    bool is_written = write_output(t, path, json.data ? json : in->save);
    weft_bytes_free(t->world, &json);
    return is_written ? STATUS_OK : STATUS_ERROR;
}
