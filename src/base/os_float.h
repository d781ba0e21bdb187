/* A thread's floating-point mode: how it rounds, whether it flushes subnormal numbers to zero, and what traps. */
#ifndef WF_BASE_OS_FLOAT_H
#define WF_BASE_OS_FLOAT_H

#include <weft/weft.h>

/* C has no word for flushing, and fesetenv costs as much as a small job, so known processors are asked directly. */
#if defined(__SSE2__) || defined(_M_IX86) || (defined(_M_X64) && !defined(_M_ARM64EC))
#include <xmmintrin.h>

typedef struct wf_float_mode {
    uint32_t sse;
    uint16_t x87;
} wf_float_mode;

/* The rest of the SSE register records what has happened. The x87's traps stay as they are, because enabling one
 * would fire it for something that the thread did earlier. */
#define WF_SSE_MODE_BITS 0xFFC0u
#define WF_X87_MODE_BITS 0x0F00u

/* The x87 serves long double and parts of the C library, except under MSVC. */
static inline uint16_t wf_x87_control(void) {
    uint16_t control = 0;
#if WEFT_GNU_
    __asm__ volatile("fnstcw %0" : "=m"(control));
#endif
    return control;
}

static inline wf_float_mode wf_float_mode_get(void) {
    return (wf_float_mode){_mm_getcsr() & WF_SSE_MODE_BITS, (uint16_t)(wf_x87_control() & WF_X87_MODE_BITS)};
}

static inline void wf_float_mode_set(wf_float_mode mode) {
    uint32_t sse = _mm_getcsr();
    if ((sse & WF_SSE_MODE_BITS) != mode.sse) _mm_setcsr((sse & ~WF_SSE_MODE_BITS) | mode.sse);
#if WEFT_GNU_
    uint16_t x87 = wf_x87_control(), wanted = (uint16_t)((x87 & ~WF_X87_MODE_BITS) | mode.x87);
    if (x87 != wanted) __asm__ volatile("fldcw %0" : : "m"(wanted) : "memory");
#endif
}
#elif defined(__aarch64__) && WEFT_GNU_
typedef struct wf_float_mode {
    uint64_t control;
} wf_float_mode;

static inline wf_float_mode wf_float_mode_get(void) {
    wf_float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode.control));
    return mode;
}

static inline void wf_float_mode_set(wf_float_mode mode) {
    if (wf_float_mode_get().control != mode.control) __asm__ volatile("msr fpcr, %0" : : "r"(mode.control) : "memory");
}
#else
#include <fenv.h>

typedef struct wf_float_mode {
    fenv_t environment;
} wf_float_mode;

static inline wf_float_mode wf_float_mode_get(void) {
    wf_float_mode mode;
    (void)fegetenv(&mode.environment);
    return mode;
}

static inline void wf_float_mode_set(wf_float_mode mode) { (void)fesetenv(&mode.environment); }
#endif

#endif
