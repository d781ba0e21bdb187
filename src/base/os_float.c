/* Reading and setting the calling thread's floating-point mode. */
#include "base/os_float.h"

#if defined(WF_FLOAT_MODE_X86)
#include <xmmintrin.h>

/* The rest of the SSE register records what has happened. The x87's traps stay as they are, because enabling one
 * would fire it for something that the thread did earlier. */
#define SSE_MODE_BITS 0xFFC0u
#define X87_MODE_BITS 0x0F00u

/* The x87 serves long double and parts of the C library, except under MSVC. */
static uint16_t x87_control(void) {
    uint16_t control = 0;
#if WEFT_GNU_
    __asm__ volatile("fnstcw %0" : "=m"(control));
#endif
    return control;
}

wf_float_mode wf_float_mode_get(void) {
    return (wf_float_mode){_mm_getcsr() & SSE_MODE_BITS, (uint16_t)(x87_control() & X87_MODE_BITS)};
}

void wf_float_mode_set(wf_float_mode mode) {
    uint32_t sse = _mm_getcsr();
    if ((sse & SSE_MODE_BITS) != mode.sse) _mm_setcsr((sse & ~SSE_MODE_BITS) | mode.sse);
#if WEFT_GNU_
    uint16_t x87 = x87_control(), wanted = (uint16_t)((x87 & ~X87_MODE_BITS) | mode.x87);
    if (x87 != wanted) __asm__ volatile("fldcw %0" : : "m"(wanted) : "memory");
#endif
}
#elif defined(WF_FLOAT_MODE_AARCH64)
wf_float_mode wf_float_mode_get(void) {
    wf_float_mode mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode.control));
    return mode;
}

void wf_float_mode_set(wf_float_mode mode) {
    if (wf_float_mode_get().control != mode.control) __asm__ volatile("msr fpcr, %0" : : "r"(mode.control) : "memory");
}
#else
wf_float_mode wf_float_mode_get(void) {
    wf_float_mode mode;
    (void)fegetenv(&mode.environment);
    return mode;
}

void wf_float_mode_set(wf_float_mode mode) { (void)fesetenv(&mode.environment); }
#endif
