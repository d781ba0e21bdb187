/* Finding in a document the entities and types that a user names. */
#ifndef WEFT_CLI_LOOKUP_H
#define WEFT_CLI_LOOKUP_H

#include "cli.h"

/* A zeroed one is empty. Its memory lasts for the run. */
typedef struct entity_set {
    weft_entity *ids; /* ascending */
    size_t count;
} entity_set;

/* Adds the entity with this ID; or else the one with this key; or else all with this name. There may be none. */
bool add_entities_called(tool *t, const weft_document *document, const char *word, entity_set *set);

/* Adds the entities that have a component. */
bool add_entities_with(tool *t, const weft_document *document, const char *type, entity_set *set);

bool set_has(const entity_set *set, weft_entity e);

/* Says why a word names no entity of an input. */
void complain_of_entity(const input *in, const char *word);

const weft_document_type *find_type(const weft_document *document, const char *name);

#endif
