/* The model test: random calls on a Weft world, checked against a naive reference world.
 *
 * An episode turns bytes into calls (choose.c) and makes each one on Weft (perform.c), which leaves a trace of its
 * result, the callbacks it ran and the calls that those made. The reference then makes the same call (rules.c,
 * reference.c) and must predict that trace. It reads from Weft only what Weft is free to choose: IDs, row order,
 * and the order of callbacks that fall due together. Some episodes are played again in a twin world, with other
 * workers, allocator, order of registration, compactions and empty archetypes, which must make those choices alike. In
 * others memory keeps running out (out_of_memory.c). A step or an update is several calls of the trace (ticks.c), and
 * the reference runs its systems one by one (schedule.c). */
#ifndef MODEL_H
#define MODEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Plays one episode and returns the number of calls made. Aborts where the two worlds disagree. With `verbose`,
 *  every call and callback is printed. */
uint64_t model_play(const uint8_t *bytes, size_t size, bool verbose);

enum { MODEL_MAX_BYTES = 1 << 15 };

/** Fills `bytes`, which holds MODEL_MAX_BYTES, with the episode of a seed and returns its size. */
size_t model_generate(uint64_t seed, uint8_t *bytes);

#endif
