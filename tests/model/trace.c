/* Recording a trace, and printing it as it grows. */
#include "systems.h"

trace_log trace;

#define AS_TEXT(name) #name,

const char *call_name(call_kind kind) {
    static const char *const names[] = {CALL_KINDS(AS_TEXT)};
    return names[kind];
}

const char *notice_name(notice_kind kind) {
    static const char *const names[] = {NOTICE_KINDS(AS_TEXT)};
    return names[kind];
}

static void print_set(const char *label, type_set set) {
    EACH_TYPE(type, set) printf(" %s:%s", label, roles[type].name);
}

static void print_via(const via_term *term) {
    printf(" (%svia", term->negate ? "not " : "");
    for (int i = 0; i < term->length; i++) printf(" %s", roles[term->path[i]].name);
    print_set("include", term->include);
    print_set("exclude", term->exclude);
    printf("%s)", term->repeat ? " repeat" : "");
}

static void print_filter(const filter *f) {
    print_set("include", f->include);
    print_set("any", f->include_any);
    print_set("exclude", f->exclude);
    print_set("disabled", f->disabled);
    print_set("present", f->present);
    print_set("absent", f->absent);
    print_set("changed", f->changed);
    print_set("targeting", f->targeting);
    print_set("not_targeting", f->not_targeting);
    if (f->target) printf("->" ID, ID_PARTS(f->target));
    for (int i = 0; i < f->via_count; i++) print_via(&f->vias[i]);
    printf("%s%s%s%s%s", f->logic ? " logic" : "", f->with_disabled ? " with_disabled" : "", f->masked ? " masked" : "",
           f->grouped ? " grouped" : "", f->watched ? " watched" : "");
}

static void print_system(const system_plan *s) {
    const condition *c = &s->condition;
    printf(" phase %u%s%s", s->phase, s->declared ? " declared" : "", s->structural ? " structural" : "");
    if (s->parallel) printf(" parallel by %u", s->rows_per_job);
    print_set("reads", s->reads);
    print_set("writes", s->writes);
    EACH_TYPE(event, s->receives) printf(" receives:%s", event_handle(event)->name);
    if (c->joint || c->first.kind)
        printf(" if %u(%u %u, %u %u)", c->joint, c->first.kind, c->first.number, c->second.kind, c->second.number);
    if (s->has_query) printf(" query #%d", s->query);
    print_filter(&s->filter);
}

void print_call(const call *c) {
    printf("%*s%s", 4 * trace.depth, "", call_name(c->kind));
    if (c->subject) printf(" " ID, ID_PARTS(c->subject));
    for (int i = 0; i < c->value_count; i++) {
        const value *v = &c->values[i];
        printf(" %s", roles[v->type].name);
        if (v->given) printf("=%lld", (long long)v->number);
        if (v->target) printf("->" ID, ID_PARTS(v->target));
        if (v->aim) printf("@" ID, ID_PARTS(v->aim));
        if (v->given && is_buffer(v->type)) printf("[%u%s]", v->length, v->own_elements ? " of its own" : "");
    }
    if (c->index) printf(" #%d", c->index);
    if (c->first) printf(" first %u", c->first);
    if (c->count) printf(" count %u", c->count);
    printf("%s%s", c->on ? " on" : "", c->of_despawn ? " of_despawn" : "");
    print_set("fill", c->filled);
    print_filter(&c->filter);
    if (c->system) print_system(c->system);
    if (c->resumes) printf(" goes on");
    puts("");
}

static void print_outcome(const call *c) {
    if (c->result) printf("%*s  = %s\n", 4 * trace.depth, "", weft_result_name(c->result));
    if (c->made) printf("%*s  = " ID "\n", 4 * trace.depth, "", ID_PARTS(c->made));
}

size_t trace_begin_call(const call *c) {
    if (trace.verbose) print_call(c);
    trace.depth++;
    size_t begun = APPEND(trace.calls, *c);
    APPEND(trace.steps, (step){.kind = STEP_CALL, .call = begun});
    return begun;
}

void trace_end_call(size_t begun, const call *c) {
    trace.depth--;
    if (trace.verbose) print_outcome(c);
    trace_digest(c->made + c->result);
    trace.calls.items[begun] = *c;
    APPEND(trace.steps, (step){.kind = STEP_END});
}

void trace_notice(notice n) {
    if (trace.verbose)
        printf("%*s%s #%d " ID "\n", 4 * trace.depth - 2, "", notice_name(n.kind), n.index, ID_PARTS(n.entity));
    trace_digest(n.entity + scramble((uint64_t)n.index + scramble(n.kind)));
    APPEND(trace.steps, (step){.kind = STEP_NOTICE, .notice = n});
}

void trace_end_callback(void) { APPEND(trace.steps, (step){.kind = STEP_END}); }
