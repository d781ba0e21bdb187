/* Measuring one row at one size, for every library. */
#ifndef BENCH_MEASURE_H
#define BENCH_MEASURE_H

#include "rows.h"

enum { MAX_ENTRANTS = 12 };

typedef struct library_info {
    const char *key, *title;
    const workload *const *tables; /* NULL for a peer that is not installed */
} library_info;

extern const library_info libraries[LIBRARIES];

/* One way of one library. */
typedef struct entrant {
    enum library library;
    const struct workload *workload;
    double best;
} entrant;

typedef struct result {
    const struct row *row;
    uint32_t n;
    entrant entrants[MAX_ENTRANTS];
    size_t entrant_count;
    bool failed; /* a trial crashed, or the checksums differ */
} result;

/* The row's entrants, with nothing measured yet. */
result result_create(const row *r, uint32_t n);

/* The library's fastest entrant; NULL if it has no figure. */
const entrant *result_winner(const result *res, library which);

/* The library's figure, or NAN. */
double result_figure(const result *res, library which);

/* Runs one trial in this process. */
trial measure_once(const row *r, size at, const workload *load);

/* Runs the entrants in turn, `rounds` times over, and keeps the best of each. Says on stderr what failed. */
result measure(const row *r, size at, uint32_t rounds);

#endif
