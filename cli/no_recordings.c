/* What a command that was built without weft::recording does with a recording: it says how to get one that reads it. */
#include "cli.h"

bool starts_as_recording(const void *start, size_t size) {
    static const char magic[] = "\x89WREC";
    return size >= strlen(magic) && memcmp(start, magic, strlen(magic)) == 0;
}

static int refuse(const input *in) {
    complain(in->path, "it is a recording, which this build of weft cannot read; install zstd (libzstd-dev on Debian) "
                       "and build Weft with -DWEFT_RECORDING=ON");
    return STATUS_ERROR;
}

bool read_keyframe_of_step(tool *t, input *in) { return (void)t, refuse(in) == STATUS_OK; }
int run_recording_info(tool *t) { return refuse(&t->inputs[0]); }
int run_recording_diff(tool *t) { return refuse(&t->inputs[0]); }
