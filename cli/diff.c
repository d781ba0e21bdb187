/* `weft diff` of two saves or keyframes: which of the differences to print. */
#include "diff.h"

#include "os.h"
#include "progress.h"

static bool is_in_resources(const weft_document *document, const weft_document_type *type) {
    for (uint32_t i = 0; i < document->inbox_count; i++)
        if (&document->types[document->inboxes[i].events.type] == type) return true;
    return type->kind == WEFT_KIND_RESOURCE;
}

bool select_in(tool *t, const weft_document *document, selection *chosen) {
    const arguments *given = &t->arguments;
    if (given->entity && !add_entities_called(t, document, given->entity, &chosen->entities)) return false;
    const weft_document_type *type = given->type ? find_type(document, given->type) : NULL;
    if (!type) return true;
    chosen->has_type = true;
    chosen->type_is_in_resources |= is_in_resources(document, type);
    return add_entities_with(t, document, given->type, &chosen->holders);
}

static bool lacks_entity(const tool *t, const selection *chosen) {
    return t->arguments.entity && !chosen->entities.count;
}

bool is_found(const tool *t, const selection *chosen) {
    return !lacks_entity(t, chosen) && (!t->arguments.type || chosen->has_type);
}

void complain_of_selection(const tool *t, const selection *chosen, const char *subject) {
    if (lacks_entity(t, chosen))
        complain(NULL, "%s an entity whose ID, key or name is \"%s\"; `weft show` lists them", subject,
                 t->arguments.entity);
    else
        complain(NULL, "%s a type \"%s\"; `weft info` lists them", subject, t->arguments.type);
}

typedef struct listing {
    const arguments *given;
    const selection *chosen;
    const char *indent;
    bool goes_to_file;
    uint64_t visited, count;
} listing;

/* An entity that one side lacks is told of once, with no type, and so are all the resources and inboxes. */
static bool concerns_type(const listing *list, const weft_difference *difference) {
    static const char all_resources[] = "resources: ";
    if (difference->type) return strcmp(difference->type, list->given->type) == 0;
    if (difference->entity) return set_has(&list->chosen->holders, difference->entity);
    return list->chosen->type_is_in_resources &&
           strncmp(difference->message, all_resources, strlen(all_resources)) == 0;
}

static bool is_chosen(const listing *list, const weft_difference *difference) {
    if (!list->chosen) return true;
    if (list->given->entity && !set_has(&list->chosen->entities, difference->entity)) return false;
    return !list->given->type || concerns_type(list, difference);
}

static bool show_difference(const weft_difference *difference, void *ctx) {
    listing *list = ctx;
    bool is_screen_free = list->goes_to_file || !list->count;
    if (++list->visited % PROGRESS_STRIDE == 0 && is_screen_free) progress_announce_late();
    if (!is_chosen(list, difference)) return true;
    bool fits = list->count++ < list->given->limit;
    if (!list->goes_to_file) progress_erase();
    fputs(list->indent, stdout);
    show_text(stdout, fits ? difference->message : "... and more");
    putchar('\n');
    return fits && !ferror(stdout);
}

int list_differences(tool *t, const selection *chosen, const char *indent) {
    const input *a = &t->inputs[0], *b = &t->inputs[1];
    listing list = {&t->arguments, chosen, indent, os_stdout_is_file(), 0, 0};
    t->path = NULL;
    progress_stage("comparing", NULL);
    progress_announce((uint64_t)a->save.size + b->save.size, COMPARING_SPEED);
    weft_result result = weft_document_diff(t->world, a->document, b->document, show_difference, &list);
    progress_erase();
    if (result != WEFT_OK) return STATUS_ERROR;
    return list.count ? STATUS_DIFFERENT : STATUS_OK;
}

int run_diff(tool *t) {
    const input *a = &t->inputs[0], *b = &t->inputs[1];
    selection chosen = {0};
    if (!read_inputs(t, 2)) return STATUS_ERROR;
    if (a->is_recording && b->is_recording && !(t->arguments.options & OPTION_STEP)) return run_recording_diff(t);
    if (!require_documents(t, 2) || !select_in(t, a->document, &chosen) || !select_in(t, b->document, &chosen))
        return STATUS_ERROR;
    if (is_found(t, &chosen)) return list_differences(t, &chosen, "");
    complain_of_selection(t, &chosen, "neither file has");
    return STATUS_ERROR;
}
