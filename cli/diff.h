/* Listing the differences between documents, which the comparisons of saves and of recordings share. */
#ifndef WEFT_CLI_DIFF_H
#define WEFT_CLI_DIFF_H

#include "lookup.h"

/* What --entity and --type ask for, as it was found in some documents. A zeroed one has found nothing. */
typedef struct selection {
    entity_set entities;
    entity_set holders; /* of the type */
    bool has_type, type_is_in_resources;
} selection;

bool select_in(tool *t, const weft_document *document, selection *chosen);

/* Whether all that was asked for has been found. */
bool is_found(const tool *t, const selection *chosen);

/* Says what has not, after words such as "neither file has". */
void complain_of_selection(const tool *t, const selection *chosen, const char *subject);

/* Prints the differences between the inputs' documents, each after `indent`, up to --limit. A NULL selection takes
 * them all. Gives an exit status. */
int list_differences(tool *t, const selection *chosen, const char *indent);

#endif
