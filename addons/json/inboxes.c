/* Reading "inboxes": by system and then by type, a list of events. */
#include "reader.h"

typedef struct given_inbox {
    const char *system;
    uint32_t type;
    const wf_json_node *events;
} given_inbox;

static int order_of_inboxes(const void *first, const void *second) {
    const given_inbox *a = first, *b = second;
    int order = strcmp(a->system, b->system);
    return order ? order : wf_json_order(a->type, b->type);
}

static bool read_events(wf_json_reader *r, const given_inbox *given, weft_document_inbox *inbox) {
    wf_json_enter_inbox(r, given->system);
    if (!*given->system)
        return wf_json_refuse(r->call, "the system has no name; give it the one that it is added under");
    size_t count = wf_json_item_count(given->events);
    unsigned char *values = wf_json_alloc_values(r, given->type, count);
    if (!values) return false;
    if (count > WEFT_MAX_INBOX)
        return wf_json_fail(r->call, WEFT_ERROR_LIMIT, "the inbox has %llu events; list at most %lu",
                            (unsigned long long)count, (unsigned long)WEFT_MAX_INBOX);
    *inbox = (weft_document_inbox){given->system, {given->type, (uint32_t)count, .values = values}};
    WF_JSON_EACH_ITEM(event, given->events) {
        r->call->at.element += event != given->events;
        if (!wf_json_read_value(r, given->type, event, NULL, values)) return false;
        values += r->types[given->type].size;
    }
    return true;
}

bool wf_json_read_inboxes(wf_json_reader *r, const wf_json_node *inboxes) {
    size_t count = 0;
    WF_JSON_EACH_CHILD(system, inboxes) count += wf_json_count(system);
    if (!count) return true;
    given_inbox *given = wf_json_alloc(r->call, count, sizeof *given);
    weft_document_inbox *read = wf_json_alloc(r->call, count, sizeof *read);
    if (!given || !read) return false;
    count = 0;
    WF_JSON_EACH_CHILD(system, inboxes) {
        WF_JSON_EACH_CHILD(events, system) {
            if (wf_json_first_item(events))
                given[count++] = (given_inbox){wf_json_key(system), wf_json_find_type(r, wf_json_key(events)), events};
        }
    }
    wf_json_enter(r->call, "inboxes", NULL);
    if (count && !r->document.has_resources)
        return wf_json_refuse(r->call,
                              "they are loaded only together with resources; add \"resources\", or remove them");
    if (!wf_json_sort(r->call, given, count, sizeof *given, order_of_inboxes)) return false;
    r->document.inboxes = read;
    for (size_t i = 0; i < count; i++)
        if (!read_events(r, &given[i], &read[r->document.inbox_count++])) return false;
    return true;
}
