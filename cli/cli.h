/* What the parts of the `weft` command share. */
#ifndef WEFT_CLI_H
#define WEFT_CLI_H

#include <weft/json.h>

#include <stdio.h>

/* Prints text from a file or an argument, with control characters and bytes that are not UTF-8 as \xNN. */
void show_text(FILE *stream, const char *text);

/* Prints what a save holds. */
void show_info(const weft_document *document);

#endif
