/* Reading the files that a command is given. The content decides what each is, so pipes and misnamed files work. */
#include "cli.h"
#include "os.h"
#include "progress.h"

#include <ctype.h>

/* Of the file that is being read, for a callback that has no context. 0 if it has none. */
static uint64_t size_on_disk;

bool has_json_extension(const char *path) {
    static const char extension[] = ".json";
    size_t length = strlen(path), wanted = strlen(extension);
    if (length < wanted) return false;
    for (size_t i = 0; i < wanted; i++)
        if (tolower((unsigned char)path[length - wanted + i]) != extension[i]) return false;
    return true;
}

static bool starts_as_binary(const void *start, size_t size) {
    static const char magic[] = "\x89WEFT";
    return size && memcmp(start, magic, size < strlen(magic) ? size : strlen(magic)) == 0;
}

/* The JSON reader has the advice for a file that is neither, and needs only its start for that. */
static bool is_worth_reading(const void *start, size_t size) {
    if (!starts_as_binary(start, size) && !weft_json_may_be_save(start, size)) return false;
    progress_announce(size_on_disk, READING_SPEED);
    return true;
}

static bool convert_from_json(tool *t, input *in) {
    weft_bytes json = in->save;
    progress_stage("converting", in->path);
    progress_announce(json.size, FROM_JSON_SPEED);
    weft_result result = weft_json_to_save(t->world, json.data, json.size, &in->save);
    weft_bytes_free(t->world, &json);
    return result == WEFT_OK;
}

bool decode_input(tool *t, input *in) {
    t->path = in->path;
    in->document = weft_document_decode(t->world, in->save.data, in->save.size);
    return in->document != NULL;
}

void empty_input(tool *t, input *in) {
    weft_document_destroy(in->document);
    in->document = NULL;
    weft_bytes_free(t->world, &in->save);
}

static bool read_input(tool *t, const char *path, input *in) {
    t->path = in->path = path;
    bool is_regular = os_regular_file_size(path, &size_on_disk);
    progress_stage("reading", path);
    if (weft_file_read_if(t->world, path, is_worth_reading, &in->save) != WEFT_OK) return false;
    bool is_binary = starts_as_binary(in->save.data, in->save.size);
    in->is_recording = !is_binary && starts_as_recording(in->save.data, in->save.size);
    if (in->is_recording) {
        empty_input(t, in);
        if (!is_regular)
            complain(path, "a recording cannot come through a pipe, since it is not read in order; put it in a file");
        return is_regular;
    }
    in->size = in->save.size;
    in->was_json = in->save.size ? !is_binary : has_json_extension(path);
    return (!in->was_json || convert_from_json(t, in)) && decode_input(t, in);
}

bool read_inputs(tool *t, int count) {
    bool has_recording = false;
    for (int i = 0; i < count; i++) {
        if (!read_input(t, t->arguments.operands[i], &t->inputs[i])) return false;
        has_recording |= t->inputs[i].is_recording;
    }
    if (has_recording || !(t->arguments.options & OPTION_STEP)) return true;
    complain(NULL, "--step picks a keyframe of a recording, and a save has none; leave it out");
    return false;
}

bool require_documents(tool *t, int count) {
    for (int i = 0; i < count; i++)
        if (t->inputs[i].is_recording && !read_keyframe_of_step(t, &t->inputs[i])) return false;
    return true;
}
