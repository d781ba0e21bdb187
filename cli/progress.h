/* Showing on stderr how long work is going. Nothing shows unless the run lasts about a second. */
#ifndef WEFT_CLI_PROGRESS_H
#define WEFT_CLI_PROGRESS_H

#include <stdint.h>

/* Rough speeds of the library's calls, in bytes of input a second. They only decide whether a stage is announced. */
enum {
    READING_SPEED = 1000000000,
    WRITING_SPEED = 500000000,
    FROM_JSON_SPEED = 80000000,
    TO_JSON_SPEED = 15000000,
    COMPARING_SPEED = 100000000
};

/* Starts the run's clock. */
void progress_start(void);

/* Names the stage in hand, such as "reading" and a path, which may be NULL. It prints nothing yet. */
void progress_stage(const char *verb, const char *path);

/* For a stage that is one call, which cannot tell how far it is: says that it begins, if the run will be a long one. */
void progress_announce(uint64_t bytes, uint64_t speed);

/* Says the same from within such a stage, if the run has turned out to be a long one. */
void progress_announce_late(void);

/* For a stage that can tell. Like the last it reads the clock, so a loop calls it only every PROGRESS_STRIDE items. */
void progress_advance(uint64_t done, uint64_t total);
enum { PROGRESS_STRIDE = 4096 };

/* Takes the line off the terminal, which must be done before anything else is printed. */
void progress_erase(void);

#endif
