/* Reporting: results held against their bars, as a table and as JSON. */
#ifndef BENCH_REPORT_H
#define BENCH_REPORT_H

#include "measure.h"

enum { MAX_RESULTS = 256 };

typedef struct report {
    result results[MAX_RESULTS];
    const section *sections[MAX_RESULTS];
    size_t count;
} report;

/* Keeps a result and prints its line, under a heading if it opens a section. */
void report_add(report *all, const section *within, const result *res);

/* Prints how many bars were met, and which were missed. */
void report_summarize(const report *all);

/* False if the file could not be written. */
bool report_write_json(const report *all, const char *path);

#endif
