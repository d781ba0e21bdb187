/* Buffers with no room to grow: the elements of them all in one array, and a length for each. */
#include "../data.h"
#include "table.h"

typedef struct packed_buffers {
    uint64_t *ids, *records;
    uint32_t *lengths;
    Stack *stacks;
    size_t total;
} packed_buffers;

static packed_buffers buffers_create(trial *t) {
    size_t n = t->scene.entities;
    return (packed_buffers){trial_array(t, n, sizeof(uint64_t)), trial_array(t, n, sizeof(uint64_t)),
                            trial_array(t, n, sizeof(uint32_t)), trial_array(t, n * LONGEST_BUFFER, sizeof(Stack)), 0};
}

static void buffers_fill(packed_buffers *buffers, const scene *s, uint32_t first) {
    buffers->total = 0;
    for (uint32_t i = 0; i < s->entities; i++) {
        buffers->ids[i] = buffers->records[i] = i;
        buffers->lengths[i] = length_of(first + i);
        for (uint32_t k = 0; k < buffers->lengths[i]; k++) buffers->stacks[buffers->total++] = stack_of(first + i, k);
    }
}

static uint64_t buffers_sum(const packed_buffers *buffers, const scene *s) {
    uint64_t sum = 0;
    const Stack *stacks = buffers->stacks;
    for (uint32_t i = 0; i < s->entities; stacks += buffers->lengths[i++])
        sum += sum_of_stacks(stacks, buffers->lengths[i]);
    return sum;
}

static void buffers_copy(packed_buffers *to, const packed_buffers *from, const scene *s) {
    to->total = from->total;
    memcpy(to->ids, from->ids, s->entities * sizeof *to->ids);
    memcpy(to->records, from->records, s->entities * sizeof *to->records);
    memcpy(to->lengths, from->lengths, s->entities * sizeof *to->lengths);
    memcpy(to->stacks, from->stacks, from->total * sizeof *to->stacks);
}

static void buffer_iterate(trial *t) {
    packed_buffers buffers = buffers_create(t);
    buffers_fill(&buffers, &t->scene, 0);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        uint64_t sum = buffers_sum(&buffers, &t->scene);
        trial_stop(t);
        trial_check(t, sum);
    }
}

static void buffer_checkpoint(trial *t) {
    packed_buffers buffers = buffers_create(t), saved = buffers_create(t);
    while (trial_next(t)) {
        buffers_fill(&buffers, &t->scene, t->pass);
        trial_start(t, FIRST_HALF);
        buffers_copy(&saved, &buffers, &t->scene);
        trial_stop(t);
        buffers_fill(&buffers, &t->scene, 0);
        trial_start(t, SECOND_HALF);
        buffers_copy(&buffers, &saved, &t->scene);
        trial_stop(t);
    }
    trial_check(t, buffers_sum(&buffers, &t->scene));
}

const workload raw_buffers[] = {
    {WORK_BUFFER_ITERATE, .run = buffer_iterate},
    {WORK_BUFFER_CHECKPOINT, .run = buffer_checkpoint},
    {0},
};
