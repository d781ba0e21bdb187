/* What the parts of the `weft` command share. */
#ifndef WEFT_CLI_H
#define WEFT_CLI_H

#include <weft/json.h>

#include <inttypes.h>
#include <stdio.h>

enum { STATUS_OK, STATUS_DIFFERENT, STATUS_ERROR };

/* Runs the command with arguments in UTF-8, and gives its exit status. */
int run_weft(int argc, char **argv);

/* ---- options.c ---- */

enum { OPTION_STEP = 1 << 0, OPTION_ENTITY = 1 << 1, OPTION_TYPE = 1 << 2, OPTION_LIMIT = 1 << 3 };
enum { MOST_FILES = 2 };

typedef struct arguments {
    const char *command, *operands[MOST_FILES];
    int operand_count; /* which may be more than were kept */
    bool wants_help, wants_version;
    unsigned options; /* those that were given */
    uint64_t step, limit;
    const char *entity, *type;
} arguments;

/* What is wrong with a command line: a phrase, and the word that ends it. Both are NULL if nothing is. */
typedef struct mistake {
    const char *phrase, *word;
} mistake;

mistake parse_arguments(int argc, char **argv, arguments *parsed);

/* How the first of some options is spelled. */
const char *option_name(unsigned options);

/* False unless the text is decimal digits alone, and fits. */
bool parse_number(const char *text, uint64_t *number);

/* ---- The commands ---- */

/* Here and below, a function that gives false or STATUS_ERROR has said why on stderr. */

typedef struct input {
    const char *path;
    bool is_recording, was_json;
    uint64_t size;   /* of the file, or of the keyframe that was taken from it */
    weft_bytes save; /* in binary. A recording has none, and no document, until one of its keyframes is read. */
    const weft_document *document;
} input;

/* One run of a command. What it holds is freed when that ends. */
typedef struct tool {
    arguments arguments;
    weft_world *world;
    weft_scratch scratch;
    input inputs[MOST_FILES];
    const char *path; /* the file that the library's errors are about */
} tool;

int run_info(tool *t);
int run_convert(tool *t);
int run_diff(tool *t);
int run_show(tool *t);

/* ---- errors.c ---- */

#if defined(__MINGW32__)
#define LIKE_PRINTF(at) __attribute__((format(__MINGW_PRINTF_FORMAT, at, (at) + 1)))
#elif defined(__GNUC__)
#define LIKE_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define LIKE_PRINTF(at)
#endif

/* Starts a line on stderr about a file, or with NULL about none. */
void begin_complaint(const char *path);

/* Prints such a line whole. */
LIKE_PRINTF(2) void complain(const char *path, const char *format, ...);

/* The world's error handler, whose context is the tool. */
void complain_for_library(const weft_error *error, void *ctx);

/* Zeroed memory that lasts for the run, or NULL. */
void *allocate(tool *t, size_t count, size_t size);

/* ---- input.c ---- */

/* Reads the first `count` operands. Of a recording, it only finds out that it is one. */
bool read_inputs(tool *t, int count);

/* Gives each input a document, which for a recording is that of the keyframe of --step. */
bool require_documents(tool *t, int count);

/* Makes the document of an input's save. */
bool decode_input(tool *t, input *in);

/* Frees an input's save and document. */
void empty_input(tool *t, input *in);

bool has_json_extension(const char *path);

/* ---- recordings/, or else no_recordings.c ---- */

bool starts_as_recording(const void *start, size_t size);
bool read_keyframe_of_step(tool *t, input *in);
int run_recording_info(tool *t);
int run_recording_diff(tool *t);

/* ---- text.c ---- */

/* Prints text from a file or an argument, with control characters and bytes that are not UTF-8 as \xNN. Gives the
 * number of bytes that this took. */
size_t show_text(FILE *stream, const char *text);

/* The same for any bytes, in quotes. */
void show_quoted(FILE *stream, const void *bytes, size_t size);

static inline const char *plural(uint64_t count) { return count == 1 ? "" : "s"; }

#endif
