/* Listing the schedule, for programs and as text. */
#include "base/writer.h"
#include "schedule/constraint.h"
#include "schedule/declaration.h"
#include "schedule/inbox.h"

static const wf_system *next_in_phase(const wf_phase *phase, weft_phase id, uint32_t *at) {
    for (; *at < phase->order.count; ++*at)
        if (phase->order.items[*at]->phase == id) return phase->order.items[(*at)++];
    return NULL;
}

static weft_schedule_entry describe_system(const wf_system *system, const wf_system *next, uint32_t group) {
    static const weft_type *const none[] = {NULL};
    const wf_declaration *declared = system->declared;
    weft_schedule_entry entry = {.name = system->name,
                                 .phase = system->phase,
                                 .group = group,
                                 .declared = declared != NULL,
                                 .parallel = system->parallel,
                                 .structural = declared && declared->structural,
                                 .reads = declared ? declared->reads.items : none,
                                 .writes = declared ? declared->writes.items : none,
                                 .receives = wf_received_types(system),
                                 .next = next ? next->name : NULL,
                                 .break_after = declared ? declared->end : WEFT_BREAK_UNDECLARED};
    if (!next) entry.break_after = WEFT_BREAK_PHASE;
    if (next && declared && declared->conflict) entry.conflict_type = &declared->conflict->handle;
    if (next && declared && declared->rival) entry.conflict_system = declared->rival->name;
    return entry;
}

typedef struct listing {
    weft_schedule_fn *visit;
    void *ctx;
    uint32_t group;
} listing;

static bool list_phase(const wf_schedule *schedule, weft_phase id, listing *list) {
    wf_phase *phase = wf_phase_at(schedule, id);
    if (phase->stale && !phase->running) wf_order_phase(phase);
    if (!phase->is_grouped) wf_groups_form(schedule, id);
    uint32_t at = 0;
    for (const wf_system *system = next_in_phase(phase, id, &at), *next; system; system = next) {
        next = next_in_phase(phase, id, &at);
        weft_schedule_entry entry = describe_system(system, next, list->group);
        list->group += entry.break_after != WEFT_BREAK_NONE;
        if (!list->visit(&entry, list->ctx)) return false;
    }
    return true;
}

/* The phase that runs after one's own systems, or 0. */
static weft_phase phase_after(const wf_schedule *schedule, weft_phase id) {
    if (wf_phase_at(schedule, id)->first_child) return wf_phase_at(schedule, id)->first_child;
    while (id && !wf_phase_at(schedule, id)->next) id = wf_phase_at(schedule, id)->parent;
    return id ? wf_phase_at(schedule, id)->next : 0;
}

static weft_result list_schedule(weft_world *w, const char *call, listing list) {
    WF_TRY(wf_require(w, call, WF_FORBID_READERS));
    if (!list.visit) return wf_null(&w->env, call, "the callback");
    bool sealed = wf_seal(&w->env);
    weft_phase id = phase_after(w->schedule, 0);
    while (id && list_phase(w->schedule, id, &list)) id = phase_after(w->schedule, id);
    wf_unseal(&w->env, sealed);
    return WEFT_OK;
}

weft_result weft_schedule_each(weft_world *w, weft_schedule_fn *visit, void *ctx) {
    return list_schedule(w, "weft_schedule_each", (listing){visit, ctx, 0});
}

/* ---- As text ---- */

typedef struct schedule_text {
    wf_text_writer out;
    const weft_world *w;
    weft_phase phase; /* of the last line */
} schedule_text;

static void write_quoted(wf_text_writer *out, const char *before, const char *name) {
    wf_write_text(out, before);
    wf_write_text(out, "\"");
    wf_write_text(out, name);
    wf_write_text(out, "\"");
}

/* The first part of a system's line follows a colon, and the others a semicolon. */
static void write_part(wf_text_writer *out, bool *is_first, const char *word) {
    wf_write_text(out, *is_first ? ": " : "; ");
    wf_write_text(out, word);
    *is_first = false;
}

static void write_type_list(wf_text_writer *out, bool *is_first, const char *verb, const weft_type *const *types) {
    for (size_t i = 0; types[i]; i++) {
        if (i == 0) write_part(out, is_first, verb);
        wf_write_text(out, i ? ", " : " ");
        wf_write_text(out, types[i]->name);
    }
}

/* The other reasons show in the systems' own lines. */
static void write_break(wf_text_writer *out, const weft_schedule_entry *entry) {
    if (!entry->conflict_system && entry->break_after != WEFT_BREAK_CONDITION) return;
    write_quoted(out, "  -- ", entry->next);
    if (entry->conflict_system) {
        write_quoted(out, " waits for ", entry->conflict_system);
        wf_write_text(out, " because of ");
        wf_write_text(out, entry->conflict_type ? entry->conflict_type->name : "the changes of their query");
    } else {
        wf_write_text(out, " waits because its condition has a callback");
    }
    wf_write_text(out, "\n");
}

static bool write_schedule_entry(const weft_schedule_entry *entry, void *ctx) {
    schedule_text *text = ctx;
    wf_text_writer *out = &text->out;
    if (entry->phase != text->phase) {
        wf_write_text(out, weft_phase_name(text->w, text->phase = entry->phase));
        wf_write_text(out, "\n");
    }
    bool is_first = true;
    wf_write_short(out, "  group %-3" PRIu32, entry->group);
    write_quoted(out, " ", entry->name);
    if (!entry->declared) write_part(out, &is_first, "undeclared");
    if (entry->parallel) write_part(out, &is_first, "parallel");
    if (entry->structural) write_part(out, &is_first, "structural");
    write_type_list(out, &is_first, "reads", entry->reads);
    write_type_list(out, &is_first, "writes", entry->writes);
    write_type_list(out, &is_first, "receives", entry->receives);
    wf_write_text(out, "\n");
    write_break(out, entry);
    return true;
}

size_t weft_schedule_text(weft_world *w, char *text, size_t capacity) {
    schedule_text written = {wf_text_writer_of(text, capacity), w, 0};
    list_schedule(w, "weft_schedule_text", (listing){write_schedule_entry, &written, 0});
    return wf_write_end(&written.out);
}
