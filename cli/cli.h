/* What the parts of the `weft` command share. */
#ifndef WEFT_CLI_H
#define WEFT_CLI_H

#include <weft/json.h>

#include <stdio.h>

enum { STATUS_OK, STATUS_DIFFERENT, STATUS_ERROR };

/* Runs the command with arguments in UTF-8, and gives its exit status. */
int run_weft(int argc, char **argv);

/* Prints text from a file or an argument, with control characters and bytes that are not UTF-8 as \xNN. */
void show_text(FILE *stream, const char *text);

/* Prints what a save holds. */
void show_info(const weft_document *document);

#endif
