/* The `weft` command: looks into saves, converts them and compares them, with none of the game's code. */
#include "cli.h"

#include <ctype.h>

enum { SHOWN_DIFFERENCES = 20 };

static const char usage[] = "Usage: weft info FILE         what a save holds\n"
                            "       weft convert IN OUT    to JSON if OUT ends in .json, and otherwise to binary\n"
                            "       weft diff A B          the first entities, types and fields that differ\n"
                            "       weft --help | --version\n"
                            "\n"
                            "Each input may be a binary save or JSON.\n"
                            "Exit status: 0 on success or if equal, 1 if different, 2 on error.\n";

typedef struct tool {
    weft_world *world;
    const char *path; /* the file that errors are about */
} tool;

typedef struct input {
    weft_bytes save;
    size_t file_size;
    bool was_json;
    const weft_document *document;
} input;

/* The library's messages start with a C function's name, which means nothing here. */
static void show_error(const weft_error *error, void *ctx) {
    const tool *t = ctx;
    const char *cause = strstr(error->message, ": ");
    fputs("weft: ", stderr);
    if (t->path && error->code != WEFT_ERROR_IO) {
        show_text(stderr, t->path);
        fputs(": ", stderr);
    }
    show_text(stderr, cause ? cause + strlen(": ") : error->message);
    fputc('\n', stderr);
}

static bool has_json_extension(const char *path) {
    static const char extension[] = ".json";
    size_t length = strlen(path), wanted = strlen(extension);
    if (length < wanted) return false;
    for (size_t i = 0; i < wanted; i++)
        if (tolower((unsigned char)path[length - wanted + i]) != extension[i]) return false;
    return true;
}

/* The content decides, so that pipes and misnamed files work. The JSON reader has the advice for all other text. */
static bool is_binary(const void *start, size_t size) {
    static const char magic[] = "\x89WEFT";
    return size && memcmp(start, magic, size < strlen(magic) ? size : strlen(magic)) == 0;
}

static bool may_be_save(const void *start, size_t size) {
    return is_binary(start, size) || weft_json_may_be_save(start, size);
}

static bool open_input(tool *t, const char *path, input *in) {
    t->path = path;
    if (weft_file_read_if(t->world, path, may_be_save, &in->save) != WEFT_OK) return false;
    in->file_size = in->save.size;
    in->was_json = in->save.size ? !is_binary(in->save.data, in->save.size) : has_json_extension(path);
    if (in->was_json) {
        weft_bytes json = in->save;
        weft_result result = weft_json_to_save(t->world, json.data, json.size, &in->save);
        weft_bytes_free(t->world, &json);
        if (result != WEFT_OK) return false;
    }
    in->document = weft_document_decode(t->world, in->save.data, in->save.size);
    return in->document != NULL;
}

static int run_info(tool *t, char **paths, input *in) {
    if (!open_input(t, paths[0], in)) return STATUS_ERROR;
    printf("format:    %s, version %d, %llu bytes\n", in->was_json ? "JSON" : "binary",
           (int)weft_document_version(in->document), (unsigned long long)in->file_size);
    show_info(in->document);
    return STATUS_OK;
}

static int run_convert(tool *t, char **paths, input *in) {
    if (!open_input(t, paths[0], in)) return STATUS_ERROR;
    weft_bytes json = {0};
    if (has_json_extension(paths[1]) && weft_json_from_save(t->world, in->save.data, in->save.size, &json) != WEFT_OK)
        return STATUS_ERROR;
    const weft_bytes *output = json.data ? &json : &in->save;
    t->path = paths[1];
    weft_result result = weft_file_write(t->world, paths[1], output->data, output->size);
    weft_bytes_free(t->world, &json);
    return result == WEFT_OK ? STATUS_OK : STATUS_ERROR;
}

static bool show_difference(const weft_difference *difference, void *ctx) {
    unsigned *count = ctx;
    show_text(stdout, ++*count <= SHOWN_DIFFERENCES ? difference->message : "... and more");
    putchar('\n');
    return *count <= SHOWN_DIFFERENCES;
}

static int run_diff(tool *t, char **paths, input *in) {
    if (!open_input(t, paths[0], &in[0]) || !open_input(t, paths[1], &in[1])) return STATUS_ERROR;
    unsigned count = 0;
    t->path = NULL;
    if (weft_document_diff(t->world, in[0].document, in[1].document, show_difference, &count) != WEFT_OK)
        return STATUS_ERROR;
    return count ? STATUS_DIFFERENT : STATUS_OK;
}

typedef struct command {
    const char *name;
    int path_count;
    int (*run)(tool *t, char **paths, input *in);
} command;

static const command commands[] = {{"info", 1, run_info}, {"convert", 2, run_convert}, {"diff", 2, run_diff}};

static int run_command(const command *c, char **paths) {
    tool t = {0};
    input inputs[2] = {0};
    t.world = weft_world_create(&(weft_world_desc){.on_error = {show_error, &t}});
    if (!t.world) return STATUS_ERROR;
    int status = c->run(&t, paths, inputs);
    for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
        weft_document_destroy(inputs[i].document);
        weft_bytes_free(t.world, &inputs[i].save);
    }
    weft_world_destroy(t.world);
    return status;
}

static int misuse(const char *what, const char *word) {
    fprintf(stderr, "weft: %s", what);
    show_text(stderr, word);
    fprintf(stderr, "\n%s", usage);
    return STATUS_ERROR;
}

static int dispatch(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) return fputs(usage, stdout), STATUS_OK;
        if (strcmp(argv[i], "--version") == 0) return printf("weft %s\n", weft_version()), STATUS_OK;
        if (argv[i][0] == '-') return misuse("unknown option ", argv[i]);
    }
    if (argc < 2) return misuse("no command was given", "");
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
        if (strcmp(argv[1], commands[i].name) != 0) continue;
        if (argc - 2 != commands[i].path_count) return misuse("wrong number of files for ", argv[1]);
        return run_command(&commands[i], argv + 2);
    }
    return misuse("unknown command ", argv[1]);
}

int run_weft(int argc, char **argv) {
    int status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fputs("weft: the output could not be written\n", stderr);
    return STATUS_ERROR;
}
