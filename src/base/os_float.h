/* A thread's floating-point mode: how it rounds, whether it flushes subnormal numbers to zero, and what traps. */
#ifndef WF_BASE_OS_FLOAT_H
#define WF_BASE_OS_FLOAT_H

#include <weft/weft.h>

/* C has no word for flushing, and fesetenv costs as much as a small job, so known processors are asked directly. */
#if defined(__SSE2__) || defined(_M_IX86) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define WF_FLOAT_MODE_X86
typedef struct wf_float_mode {
    uint32_t sse;
    uint16_t x87;
} wf_float_mode;
#elif defined(__aarch64__) && WEFT_GNU_
#define WF_FLOAT_MODE_AARCH64
typedef struct wf_float_mode {
    uint64_t control;
} wf_float_mode;
#else
#include <fenv.h>
typedef struct wf_float_mode {
    fenv_t environment;
} wf_float_mode;
#endif

wf_float_mode wf_float_mode_get(void);
void wf_float_mode_set(wf_float_mode mode);

#endif
