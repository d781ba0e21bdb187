/* Measuring systems: timing, profiler hooks and traces. */
#ifndef WEFT_TIMING_H
#define WEFT_TIMING_H

#include "system.h"

WEFT_BEGIN_

typedef struct weft_system_info {
    const char *name; /**< Good until the system is removed. */
    weft_phase phase;
    uint64_t runs;                      /**< While timing was on. */
    double last_seconds, total_seconds; /**< Of those runs, drains included. */
    void *ctx;                          /**< As it was given, which tells a system from one that replaced it. */
} weft_system_info;

/** Describes the systems, built-in ones too, in the order they were added. False past the last. */
WEFT_API bool weft_system_at(const weft_world *w, uint32_t index, weft_system_info *info);

/** Switches per-system timing on or off. */
WEFT_API weft_result weft_timing_set_enabled(weft_world *w, bool enabled);

/** Called around each run of a system, on the thread that drives the world. Declared systems then run one by one. */
typedef struct weft_profiler {
    void (*begin)(const char *system, void *ctx) WEFT_ZERO_;
    void (*end)(const char *system, void *ctx) WEFT_ZERO_;
    void *ctx WEFT_ZERO_;
} weft_profiler;

/** Installs profiler hooks; NULL removes them. */
WEFT_API weft_result weft_profiler_set(weft_world *w, const weft_profiler *profiler);

/** Starts recording updates, steps, systems and jobs, up to `capacity` runs (0: 65,536). */
WEFT_API weft_result weft_trace_start(weft_world *w, uint32_t capacity);

/** Stops recording and gives the trace as Chrome trace JSON, which Perfetto opens: a track for each worker, and the
 *  step of each run. The text has no final NUL. */
WEFT_API weft_result weft_trace_stop(weft_world *w, weft_bytes *json);

WEFT_END_

#endif
