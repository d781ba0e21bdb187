/* Trials: the clock, the checksum and scratch memory. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

/* Under `callgrind --collect-atstart=no`, only the timed work is counted. */
#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
static void toggle_callgrind(void) { CALLGRIND_TOGGLE_COLLECT; }
#else
static void toggle_callgrind(void) {}
#endif

enum { CACHE_LINE = 64, CARGO_VARIANTS = 256, NS_PER_SECOND = 1000000000 };

enum { HUGE_PAGE = 2 << 20, LARGE_ARRAY = HUGE_PAGE / 4, OFFSETS = 31 };

/* The first cache line of each scratch array. */
typedef struct scratch {
    struct scratch *next;
    size_t number;
} scratch;

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * NS_PER_SECOND + (uint64_t)now.tv_nsec;
}

static void offer(trial *t, double total) {
    double figure = total / t->operations;
    if (figure < t->best) t->best = figure;
}

bool trial_next(trial *t) {
    if (t->elapsed) offer(t, (double)t->elapsed);
    t->elapsed = 0;
    return t->pass++ < t->passes;
}

void trial_start(trial *t, part which) {
    t->running = t->pass > t->warm_ups && (t->measured == WHOLE || t->measured == which);
    if (!t->running) return;
    t->started = now_ns();
    toggle_callgrind();
}

void trial_stop(trial *t) {
    if (!t->running) return;
    toggle_callgrind();
    t->elapsed += now_ns() - t->started;
    t->running = false;
}

void trial_size(trial *t, part which, size_t bytes) {
    if (t->measured == which && bytes) offer(t, (double)bytes);
}

void trial_check(trial *t, uint64_t value) { t->checksum = mix(t->checksum ^ value); }

/* Large arrays get huge pages and staggered starts, as Weft's columns do: raw arrays would be no limit without them. */
void *trial_array(trial *t, size_t count, size_t size) {
    size_t number = t->scratch ? t->scratch->number + 1 : 0;
    size_t offset = (2 * (number % OFFSETS) + 1) * CACHE_LINE;
    size_t align = count * size >= LARGE_ARRAY ? HUGE_PAGE : CACHE_LINE;
    size_t bytes = ((offset + count * size) / align + 1) * align;
    scratch *block = aligned_alloc(align, bytes);
    if (!block) trial_fail("out of memory");
    if (align == HUGE_PAGE) madvise(block, bytes, MADV_HUGEPAGE);
    memset(block, 0, bytes);
    *block = (scratch){t->scratch, number};
    t->scratch = block;
    return (char *)block + offset;
}

const uint32_t *trial_order(trial *t) {
    if (t->order) return t->order;
    uint32_t count = t->scene.entities;
    uint32_t *order = trial_array(t, count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t other = (mix(mix(i)) >> 32) * (i + 1) >> 32;
        order[i] = order[other];
        order[other] = i;
    }
    return t->order = order;
}

void trial_shuffle_ids(trial *t, void *to, const void *from, size_t size) {
    const uint32_t *order = trial_order(t);
    for (size_t i = 0; i < t->scene.entities; i++)
        memcpy((char *)to + i * size, (const char *)from + order[i] * size, size);
}

void trial_free(trial *t) {
    while (t->scratch) {
        scratch *block = t->scratch;
        t->scratch = block->next;
        free(block);
    }
}

void trial_fail(const char *message) {
    fprintf(stderr, "weft_bench: %s\n", message);
    _Exit(EXIT_FAILURE);
}

size_t resident_bytes(void) {
    /* The kernel walks the page tables for this file, where `statm` gives counters that lag. */
    static const char label[] = "Anonymous:";
    FILE *file = fopen("/proc/self/smaps_rollup", "r");
    if (!file) return 0;
    size_t kibibytes = 0;
    for (char line[128]; fgets(line, sizeof line, file);)
        if (strncmp(line, label, sizeof label - 1) == 0) kibibytes = strtoul(line + sizeof label - 1, NULL, 10);
    fclose(file);
    return kibibytes * 1024;
}

const void *cargo_of(uint32_t i) {
    static uint64_t words[CARGO_VARIANTS + MAX_CARGO_SIZE / sizeof(uint64_t)];
    if (!words[0])
        for (size_t k = 0; k < sizeof words / sizeof *words; k++) words[k] = mix(k);
    return &words[i % CARGO_VARIANTS];
}
