/* The scenes of via terms, sorting and trackers, which every library is given. Included from C and C++. */
#ifndef BENCH_FOLLOW_H
#define BENCH_FOLLOW_H

#include "churn.h"

/* The scene's entities are the children. Each parent has `children` of them, and the last perhaps fewer. */
static inline uint32_t parent_count(const scene *s) { return (s->entities - 1) / s->children + 1; }

static inline uint32_t parent_of_child(trial *t, uint32_t child) {
    return (t->scene.scattered ? trial_order(t)[child] : child) / t->scene.children;
}

/* One of every two neighbours, drawn at random. */
static inline bool starts_tagged(uint32_t parent) { return (mix(parent / 2) & 1) == parent % 2; }

/* A parent gains the tag, or loses it. */
typedef struct tag_change {
    uint32_t parent;
    bool tagged;
} tag_change;

static inline uint32_t tag_changes_per_frame(const scene *s) {
    return s->churn ? (parent_count(s) - 1) / CHURN_ONE_IN + 1 : 0;
}

/* The changes of all the trial's frames, in order. */
static inline const tag_change *draw_tag_changes(trial *t) {
    uint32_t parents = parent_count(&t->scene);
    bool *flipped = (bool *)trial_array(t, parents, sizeof *flipped);
    size_t count = (size_t)t->passes * CHURN_FRAMES * tag_changes_per_frame(&t->scene);
    tag_change *changes = (tag_change *)trial_array(t, count, sizeof *changes);
    uint64_t draws = 0;
    for (tag_change *c = changes; c < changes + count; c++) {
        c->parent = draw_between(&draws, 0, parents);
        flipped[c->parent] = !flipped[c->parent];
        c->tagged = starts_tagged(c->parent) != flipped[c->parent];
    }
    return changes;
}

/* An entity's sort key is the y of its Position. No two are equal, so no peer needs a rule for ties. */
typedef struct ranking {
    uint32_t *numbers; /* of the entities, by ascending key */
    float *keys;       /* by number */
    uint64_t draws;
} ranking;

/* The order has nothing to do with that of spawning. The first pass does not count. */
static inline ranking ranking_begin(trial *t) {
    uint32_t n = t->scene.entities;
    ranking ranks = {(uint32_t *)trial_array(t, n, sizeof(uint32_t)), (float *)trial_array(t, n, sizeof(float)), 0};
    memcpy(ranks.numbers, trial_order(t), n * sizeof(uint32_t));
    for (uint32_t place = 0; place < n; place++) ranks.keys[ranks.numbers[place]] = (float)place;
    t->warm_ups = 1;
    t->passes += t->warm_ups;
    return ranks;
}

static inline void move_number(uint32_t *numbers, uint32_t from, uint32_t to) {
    uint32_t moved = numbers[from];
    if (from < to)
        memmove(numbers + from, numbers + from + 1, (to - from) * sizeof *numbers);
    else
        memmove(numbers + to + 1, numbers + to, (from - to) * sizeof *numbers);
    numbers[to] = moved;
}

/* Moves one entity in a hundred by up to the scene's `reach` places, and gives every entity another key. */
static inline void ranking_nudge(ranking *ranks, const trial *t) {
    enum { JITTER = 4 }; /* with a million entities, the keys are still whole numbers that a float holds */
    uint32_t n = t->scene.entities, reach = t->scene.reach;
    for (uint32_t i = 0; i <= (n - 1) / CHURN_ONE_IN; i++) {
        uint32_t from = draw_between(&ranks->draws, 0, n);
        uint32_t low = from > reach ? from - reach : 0, high = n - from > reach ? from + reach + 1 : n;
        move_number(ranks->numbers, from, draw_between(&ranks->draws, low, high));
    }
    for (uint32_t place = 0; place < n; place++)
        ranks->keys[ranks->numbers[place]] =
            (float)((2 * place + t->pass % 2) * JITTER + draw_between(&ranks->draws, 0, JITTER));
}

/* The x of a Position is its entity's number. */
static inline void take_key(Position *position, const ranking *ranks) {
    position->y = ranks->keys[(uint32_t)position->x];
}

/* What a walk in sorted order computes: cheap, and different for another order. */
static inline uint64_t fold_in_order(uint64_t folded, const Position *position) {
    return folded * 3 + bits_of(position);
}

/* What a loop does to every row before a tracker's poll. About one in a hundred ends up different. */
static inline void drift(Position *position, uint32_t pass) {
    position->y += mix((uint64_t)pass << 32 | (uint32_t)position->x) % CHURN_ONE_IN == 0 ? 1.0F : 0.0F;
}

#endif
