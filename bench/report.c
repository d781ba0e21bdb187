/* Reporting: results held against their bars, as a table and as JSON. */
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

enum { MAX_RATIOS = 6 };

/* Weft's figure over another. */
typedef struct ratio {
    const char *against;
    double value; /* NAN if either was not measured */
    double bar;   /* 0: none */
} ratio;

typedef struct ratios {
    ratio items[MAX_RATIOS];
    size_t count;
} ratios;

static double weft_figure(const report *all, const row *r, uint32_t n) {
    for (size_t i = 0; i < all->count; i++)
        if (all->results[i].row == r && all->results[i].n == n) return result_figure(&all->results[i], WEFT);
    return (double)NAN;
}

static void add_ratio(ratios *list, const char *against, double value, double bar) {
    if (bar > 0 || !isnan(value)) list->items[list->count++] = (ratio){against, value, bar};
}

static ratios ratios_of(const report *all, const result *res) {
    const row *r = res->row;
    double weft = result_figure(res, WEFT);
    ratios list = {0};
    add_ratio(&list, "flecs", weft / result_figure(res, FLECS), r->bars.flecs);
    add_ratio(&list, "entt", weft / result_figure(res, ENTT), r->bars.entt);
    add_ratio(&list, "limit", weft / result_figure(res, LIMIT), r->bars.limit);
    if (r->bars.smaller > 0 && res->n != r->sizes[0].n)
        add_ratio(&list, "smaller", weft / weft_figure(all, r, r->sizes[0].n), r->bars.smaller);
    if (r->base_row)
        add_ratio(&list, r->base_row, weft / weft_figure(all, row_find(r->base_row), res->n), r->bars.base);
    if (r->bars.most > 0) add_ratio(&list, "most", weft, r->bars.most);
    return list;
}

static bool is_met(const ratio *q) { return q->bar > 0 && q->value <= q->bar; }

static bool is_missed(const ratio *q) { return q->bar > 0 && q->value > q->bar; }

/* Three significant digits or more, and no exponent. */
static int decimals(double value) { return value >= 100 ? 0 : value >= 10 ? 1 : value >= 0.1 ? 2 : 3; }

static void print_ratio(const ratio *q) {
    if (isnan(q->value))
        printf("  %s not measured", q->against);
    else
        printf("  %s %.*f", q->against, decimals(q->value), q->value);
    if (is_met(q)) printf(" (<= %.5g met)", q->bar);
    if (is_missed(q)) printf(" (> %.5g MISSED)", q->bar);
}

static void print_heading(const section *s) {
    printf("\n%-26s %8s %-15s", s->title, "n", "unit");
    for (library which = WEFT; which < LIBRARIES; which++) printf(" %8s", libraries[which].title);
    printf("  Weft over each (bar)\n");
}

static const char *operation_of(const row *r) { return r->per ? r->per : "entity"; }

static void print_result(const report *all, const result *res) {
    char unit[32];
    snprintf(unit, sizeof unit, "%s/%s", row_unit(res->row), operation_of(res->row));
    printf("%-26s %8" PRIu32 " %-15s", res->row->name, res->n, unit);
    for (library which = WEFT; which < LIBRARIES; which++) {
        double figure = result_figure(res, which);
        if (isnan(figure))
            printf(" %8s", "-");
        else
            printf(" %8.*f", decimals(figure), figure);
    }
    ratios list = ratios_of(all, res);
    for (size_t i = 0; i < list.count && !res->failed; i++) print_ratio(&list.items[i]);
    puts(res->failed ? "  FAILED" : "");
    fflush(stdout);
}

void report_add(report *all, const section *within, const result *res) {
    if (all->count == MAX_RESULTS) trial_fail("there are more results than MAX_RESULTS");
    if (!all->count || all->sections[all->count - 1] != within) print_heading(within);
    all->sections[all->count] = within;
    all->results[all->count++] = *res;
    print_result(all, res);
}

void report_summarize(const report *all) {
    size_t met = 0, missed = 0, bar_count = 0;
    for (const result *res = all->results; res < all->results + all->count; res++) {
        ratios list = ratios_of(all, res);
        for (const ratio *q = list.items; q < list.items + list.count; q++) {
            bar_count += q->bar > 0;
            met += is_met(q);
            if (!is_missed(q)) continue;
            printf("%s  %s at %" PRIu32 ":", missed++ ? "" : "\nMissed:\n", res->row->name, res->n);
            print_ratio(q);
            putchar('\n');
        }
    }
    printf("\nBars: %zu met, %zu missed, %zu not measured.\n", met, missed, bar_count - met - missed);
}

static void write_number(FILE *file, const char *key, double value) {
    if (isfinite(value))
        fprintf(file, ", \"%s\": %.6g", key, value);
    else
        fprintf(file, ", \"%s\": null", key);
}

static void write_ratios(FILE *file, const ratios *list) {
    fputs(", \"ratios\": [", file);
    for (const ratio *q = list->items; q < list->items + list->count; q++) {
        fprintf(file, "%s{\"against\": \"%s\"", q == list->items ? "" : ", ", q->against);
        write_number(file, "value", q->value);
        write_number(file, "bar", q->bar > 0 ? q->bar : (double)NAN);
        fprintf(file, ", \"met\": %s}", is_met(q) ? "true" : is_missed(q) ? "false" : "null");
    }
    fputc(']', file);
}

static void write_ways(FILE *file, const result *res) {
    const char *separator = "";
    fputs(", \"ways\": [", file);
    for (const entrant *e = res->entrants; e < res->entrants + res->entrant_count; e++) {
        if (!e->workload->way_name || res->failed) continue;
        fprintf(file, "%s{\"library\": \"%s\", \"way\": \"%s\"", separator, libraries[e->library].key,
                e->workload->way_name);
        write_number(file, "value", e->best);
        fputc('}', file);
        separator = ", ";
    }
    fputc(']', file);
}

/* Every string comes from the table of rows, and none needs escaping. */
static void write_result(FILE *file, const report *all, size_t index) {
    const result *res = &all->results[index];
    const row *r = res->row;
    fprintf(file, "{\"row\": \"%s\", \"n\": %" PRIu32, r->name, res->n);
    for (library which = WEFT; which < LIBRARIES; which++)
        write_number(file, libraries[which].key, result_figure(res, which));
    fprintf(file, ", \"unit\": \"%s\", \"per\": \"%s\", \"section\": \"%s\", \"about\": \"%s\"", row_unit(r),
            operation_of(r), all->sections[index]->title, r->about);
    ratios list = ratios_of(all, res);
    write_ratios(file, &list);
    write_ways(file, res);
    fputc('}', file);
}

bool report_write_json(const report *all, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file) return false;
    fputc('[', file);
    for (size_t i = 0; i < all->count; i++) {
        fputs(i ? ",\n" : "\n", file);
        write_result(file, all, i);
    }
    fputs("\n]\n", file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}
