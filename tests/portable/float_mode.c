/* Jobs compute in the floating-point mode of the thread that drives the world, and leave each thread's mode alone. */
#include <weft/weft.h>

#include "expect.h"

#include <fenv.h>
#include <float.h>
#include <stdatomic.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

enum { ROWS = 20000, WORKERS = 4 };

/* What arithmetic shows of a mode. */
typedef struct {
    bool rounds_up, rounds_wide_up, flushes_results, flushes_operands;
} Behaviour;

WEFT_DECLARE(Behaviour);

static bool is_zero(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits == 0;
}

static Behaviour behaviour(void) {
    volatile float one = 1, smallest_normal = FLT_MIN, subnormal = FLT_MIN / 4;
    volatile long double wide_one = 1;
    volatile float sum = one + smallest_normal, half = smallest_normal / 2, grown = subnormal * 8;
    volatile long double wide_sum = wide_one + smallest_normal;
    return (Behaviour){sum > one, wide_sum > wide_one, is_zero(half), is_zero(grown)};
}

static bool same(Behaviour a, Behaviour b) { return memcmp(&a, &b, sizeof a) == 0; }

typedef enum mode { PLAIN, UPWARD, FLUSH_RESULTS, FLUSH_OPERANDS } mode;

#if defined(__SSE2__)
static const mode modes[] = {UPWARD, FLUSH_RESULTS, FLUSH_OPERANDS};

static void set_flushing(mode wanted) {
    const unsigned results = 0x8000, operands = 0x40;
    _mm_setcsr((_mm_getcsr() & ~(results | operands)) | (wanted == FLUSH_RESULTS ? results : 0) |
               (wanted == FLUSH_OPERANDS ? operands : 0));
}
#elif defined(__aarch64__)
static const mode modes[] = {UPWARD, FLUSH_RESULTS};

static void set_flushing(mode wanted) {
    const uint64_t flush = 1 << 24;
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"(wanted == FLUSH_RESULTS ? control | flush : control & ~flush));
}
#else
static const mode modes[] = {UPWARD};

static void set_flushing(mode wanted) { (void)wanted; }
#endif

static void set_mode(mode wanted) {
    EXPECT(fesetround(wanted == UPWARD ? FE_UPWARD : FE_TONEAREST) == 0);
    set_flushing(wanted);
}

static void record(weft_span *span, void *ctx) {
    (void)ctx;
    Behaviour *seen = weft_column_mut(span, Behaviour);
    for (uint32_t i = 0; i < span->count; i++) seen[i] = behaviour();
}

/* No job ends before a second has begun, so at least two threads take part. */
static void record_in_company(weft_span *span, void *ctx) {
    atomic_int *begun = ctx;
    atomic_fetch_add(begun, 1);
    while (atomic_load(begun) < 2) continue;
    record(span, NULL);
}

static void record_and_meddle(weft_span *span, void *ctx) {
    record(span, ctx);
    set_mode(PLAIN);
}

/* A host's task system whose thread is in the plain mode. */
static void *run_in_plain_mode(weft_task_fn *run, void *task, uint32_t count, void *ctx) {
    set_mode(PLAIN);
    Behaviour own = behaviour();
    for (uint32_t i = 0; i < count; i++) {
        run(task, i);
        EXPECT(same(behaviour(), own));
    }
    set_mode(*(const mode *)ctx);
    return NULL;
}

static void wait_for_nothing(void *ticket, void *ctx) { (void)ticket, (void)ctx; }

/* The mode changes after the world is made, as when a driver or an audio library starts. */
static void check(const weft_world_desc *desc, mode wanted, weft_span_fn *job) {
    weft_world *w = weft_world_create(desc);
    EXPECT(w && weft_register_component(w, Behaviour, .opaque = true) == WEFT_OK);
    weft_batch_spawn(w, &(weft_batch_desc){.count = ROWS, .types = {WEFT_TYPE(Behaviour)}});
    weft_query *all = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Behaviour)}});
    EXPECT(weft_query_count(all) == ROWS);

    Behaviour plain = behaviour();
    set_mode(wanted);
    Behaviour driver = behaviour();
    EXPECT(!same(driver, plain));
    atomic_int begun = 0;
    EXPECT(weft_query_parallel(all, job, &begun) == WEFT_OK);
    EXPECT(same(behaviour(), driver));
    set_mode(PLAIN);

    WEFT_EACH(span, all) {
        const Behaviour *seen = weft_column(span, Behaviour);
        for (uint32_t i = 0; i < span->count; i++) EXPECT(same(seen[i], driver));
    }
    weft_world_destroy(w);
}

int main(void) {
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++) {
        mode wanted = modes[i];
        check(&(weft_world_desc){.workers = WORKERS}, wanted, record_in_company);
        check(&(weft_world_desc){.tasks = {run_in_plain_mode, wait_for_nothing, &wanted}}, wanted, record);
        check(NULL, wanted, record_and_meddle);
    }
    puts("ok     jobs run in the driving thread's floating-point mode");
    return EXIT_SUCCESS;
}
