/* Traces, in Chrome's JSON format. */
#include "base/writer.h"
#include "schedule/schedule.h"
#include "stage/jobs.h"

enum { DEFAULT_RUNS = 1 << 16 };

typedef struct traced_run {
    uint64_t start, duration, step;
    const char *name;
    uint32_t job, worker; /* worker 0 drives the world */
} traced_run;

typedef struct wf_trace {
    uint64_t origin;
    uint32_t limit;
    WF_VEC(traced_run) runs;
    WF_VEC(uint64_t) threads; /* of the other workers, in the order they were first seen */
    wf_strings names;         /* copied, since a system may be removed */
} wf_trace;

void wf_trace_free(weft_world *w) {
    wf_trace *trace = w->schedule->trace;
    if (!trace) return;
    wf_vec_free(w->env.heap, &trace->runs);
    wf_vec_free(w->env.heap, &trace->threads);
    wf_strings_free(w->env.heap, &trace->names);
    wf_delete(w->env.heap, trace);
    w->schedule->trace = NULL;
    wf_schedule_note_observers(w->schedule);
}

weft_result weft_trace_start(weft_world *w, uint32_t capacity) {
    const char *call = "weft_trace_start";
    WF_TRY(wf_require(w, call, WF_FORBID_READERS));
    if (w->schedule->trace)
        return wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: a trace is being recorded; call weft_trace_stop first", call);
    if (!capacity) capacity = DEFAULT_RUNS;
    wf_trace *trace = w->schedule->trace = wf_new(w->env.heap, wf_trace);
    if (!trace || !wf_vec_reserve(w->env.heap, &trace->runs, capacity)) {
        wf_trace_free(w);
        return wf_no_memory(&w->env, call);
    }
    trace->limit = capacity;
    trace->origin = wf_os_now();
    wf_schedule_note_observers(w->schedule);
    return WEFT_OK;
}

/* False if memory ran out. */
static bool find_worker(wf_heap *heap, wf_trace *trace, uint64_t thread, uint32_t *worker) {
    *worker = 0;
    if (thread == wf_this_thread()) return true;
    while (*worker < trace->threads.count)
        if (trace->threads.items[(*worker)++] == thread) return true;
    ++*worker;
    return wf_vec_push(heap, &trace->threads, thread);
}

/* A run that finds no memory is left out. */
void wf_trace_record_job(weft_world *w, const char *name, uint32_t job, uint64_t thread, uint64_t start, uint64_t end) {
    wf_trace *trace = w->schedule->trace;
    if (!trace || trace->runs.count == trace->limit || start < trace->origin) return;
    traced_run run = {start - trace->origin, end - start, wf_steps(w)->step, .job = job};
    run.name = wf_intern(w->env.heap, &trace->names, name, strlen(name));
    if (run.name && find_worker(w->env.heap, trace, thread, &run.worker)) wf_vec_put(&trace->runs, run);
}

void wf_trace_record(weft_world *w, const char *name, uint64_t start, uint64_t end) {
    wf_trace_record_job(w, name, 0, wf_this_thread(), start, end);
}

/* The length of the UTF-8 character at `text`, or 0 if it is not well formed. */
static size_t character_length(const unsigned char *text) {
    unsigned lead = text[0];
    size_t length = lead < 0x80 ? 1 : lead < 0xC2 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF5 ? 4 : 0;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xC0) != 0x80) return 0;
    /* After these leads, some second bytes would spell an overlong form, a surrogate or a number past Unicode. */
    if ((lead == 0xE0 && text[1] < 0xA0) || (lead == 0xF0 && text[1] < 0x90)) return 0;
    if ((lead == 0xED && text[1] > 0x9F) || (lead == 0xF4 && text[1] > 0x8F)) return 0;
    return length;
}

static void put_escaped(wf_text_writer *out, const char *text) {
    while (*text) {
        unsigned char lead = (unsigned char)*text;
        size_t length = character_length((const unsigned char *)text);
        if (lead == '"' || lead == '\\') wf_write_text(out, "\\");
        if (length && lead >= ' ')
            wf_write_chars(out, text, length);
        else
            wf_write_short(out, "\\u%04x", lead);
        text += WF_MAX(length, 1);
    }
}

/* Times are printed as integers, which no locale changes. */
static void put_run(wf_text_writer *out, const traced_run *run) {
    wf_write_text(out, "{\"name\":\"");
    put_escaped(out, run->name);
    if (run->job) wf_write_short(out, " (job %" PRIu32 ")", run->job);
    wf_write_short(out,
                   "\",\"ph\":\"X\",\"pid\":1,\"tid\":%" PRIu32 ",\"ts\":%" PRIu64 ".%03u,\"dur\":%" PRIu64
                   ".%03u,\"args\":{\"step\":%" PRIu64 "}}",
                   run->worker + 1, run->start / 1000, (unsigned)(run->start % 1000), run->duration / 1000,
                   (unsigned)(run->duration % 1000), run->step);
}

static void put_trace(wf_text_writer *out, const wf_trace *trace) {
    wf_write_text(out, "{\"traceEvents\":[");
    for (uint32_t i = 0; i < trace->runs.count; i++) {
        wf_write_text(out, i ? ",\n" : "\n");
        put_run(out, &trace->runs.items[i]);
    }
    for (uint32_t i = 0; trace->threads.count && i <= trace->threads.count; i++)
        wf_write_short(out,
                       ",\n{\"name\":\"thread_name\",\"ph\":\"M\",\"pid\":1,\"tid\":%" PRIu32
                       ",\"args\":{\"name\":\"worker %" PRIu32 "\"}}",
                       i + 1, i + 1);
    wf_write_text(out, "\n]}\n");
}

weft_result weft_trace_stop(weft_world *w, weft_bytes *json) {
    const char *call = "weft_trace_stop";
    WF_TRY(wf_require(w, call, WF_FORBID_READERS));
    if (!json) return wf_null(&w->env, call, "the place for the trace");
    if (!w->schedule->trace)
        return wf_refuse(&w->env, WEFT_ERROR_STATE, "%s: no trace is being recorded; call weft_trace_start first",
                         call);
    wf_text_writer measured = {0};
    put_trace(&measured, w->schedule->trace);
    wf_text_writer out = wf_text_writer_of(wf_resize(w->env.heap, NULL, 0, measured.length, 1), measured.length);
    *json = (weft_bytes){out.text, out.capacity};
    if (!out.text) return wf_no_memory(&w->env, call);
    put_trace(&out, w->schedule->trace);
    wf_trace_free(w);
    return WEFT_OK;
}
