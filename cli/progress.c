/* Progress: one line that is written over on a terminal, and a few plain lines anywhere else. */
#include "progress.h"

#include "cli.h"
#include "os.h"

#define QUIET_SECONDS 1.0
#define BRIEF_STAGE_SECONDS 0.05 /* which is not worth a word, however long the run has been */
#define REDRAW_SECONDS 0.1
#define PLAIN_LINE_SECONDS 1.0

enum {
    PLAIN_LINE_PERCENT = 25,
    TERMINAL_PATH_BYTES = 48, /* so that the line does not wrap, after which it could not be written over */
    NO_PERCENT = -1
};

/* There is one of these, as there is one stderr. */
static struct {
    bool on_terminal;
    double started, shown_at;
    const char *verb, *path;
    bool is_stage_shown;
    int percent;  /* that was last shown of this stage */
    size_t width; /* of the line on the terminal, or a little more */
} progress;

void progress_start(void) {
    progress.on_terminal = os_stderr_is_terminal();
    progress.started = progress.shown_at = os_seconds();
}

void progress_stage(const char *verb, const char *path) {
    progress.verb = verb;
    progress.path = path;
    progress.is_stage_shown = false;
    progress.percent = NO_PERCENT;
}

void progress_erase(void) {
    if (progress.width) fprintf(stderr, "\r%*s\r", (int)progress.width, "");
    progress.width = 0;
}

static size_t show_path(const char *path) {
    size_t length = strlen(path);
    if (!progress.on_terminal || length <= TERMINAL_PATH_BYTES) return show_text(stderr, path);
    const char *tail = path + length - TERMINAL_PATH_BYTES;
    while ((*tail & 0xC0) == 0x80) tail++;
    size_t width = show_text(stderr, "...");
    return width + show_text(stderr, tail);
}

static void show_line(int percent, double now) {
    char ending[sizeof ": -2147483648%"] = "";
    if (percent != NO_PERCENT) snprintf(ending, sizeof ending, ": %d%%", percent);
    progress_erase();
    size_t width = show_text(stderr, "weft: ");
    width += show_text(stderr, progress.verb);
    if (progress.path) {
        width += show_text(stderr, " ");
        width += show_path(progress.path);
    }
    width += show_text(stderr, ending);
    if (progress.on_terminal)
        progress.width = width;
    else
        fputc('\n', stderr);
    fflush(stderr);
    progress.is_stage_shown = true;
    progress.percent = percent;
    progress.shown_at = now;
}

void progress_announce(uint64_t bytes, uint64_t speed) {
    double seconds = (double)bytes / (double)speed;
    if (seconds < BRIEF_STAGE_SECONDS) return;
    double now = os_seconds();
    if (now - progress.started + seconds >= QUIET_SECONDS) show_line(NO_PERCENT, now);
}

void progress_announce_late(void) {
    double now = os_seconds();
    if (!progress.is_stage_shown && now - progress.started >= QUIET_SECONDS) show_line(NO_PERCENT, now);
}

static bool is_worth_showing(int percent, double waited) {
    if (progress.on_terminal) return percent != progress.percent && waited >= REDRAW_SECONDS;
    bool has_moved = !progress.is_stage_shown || percent >= progress.percent + PLAIN_LINE_PERCENT;
    return has_moved && waited >= PLAIN_LINE_SECONDS;
}

void progress_advance(uint64_t done, uint64_t total) {
    double now = os_seconds();
    int percent = done < total ? (int)(100 * (double)done / (double)total) : 100;
    if (now - progress.started >= QUIET_SECONDS && is_worth_showing(percent, now - progress.shown_at))
        show_line(percent, now);
}
