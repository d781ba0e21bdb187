/* The benchmark's command line. */
#include "report.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    DEFAULT_ROUNDS = 7,
    CHECK_SIZE = 2000, /* the most that --check runs at */
    CHECK_PASSES = 2,
    MAX_N = 1000000, /* EnTT's default IDs end a little above this */
    EXIT_USAGE = 2
};

static const char usage[] = "usage: weft_bench [FILE]     measure, print a table, and write JSON to FILE\n"
                            "       weft_bench --check    run each row once at a small size, and compare checksums\n"
                            "       weft_bench --list     name the rows\n"
                            "       weft_bench --run ROW LIBRARY[:WAY] [N [PASSES]]\n"
                            "                             run one trial in this process, for a profiler\n"
                            "\n"
                            "LIBRARY is weft, flecs, entt or limit. In the environment, ROWS=\"get set\" picks rows\n"
                            "and ROUNDS sets how many trials each figure is the best of (7).\n";

static const char separators[] = " ,\t\n";

static __attribute__((noreturn)) void refuse(const char *problem, const char *text) {
    fprintf(stderr, "weft_bench: %s: %s\n", problem, text);
    _Exit(EXIT_USAGE);
}

static uint32_t parse_count(const char *text) {
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    if (*end || value < 1 || value > MAX_N) refuse("not a number from 1 to 1000000", text);
    return (uint32_t)value;
}

static const row *parse_row(const char *name) {
    const row *r = row_find(name);
    if (!r) refuse("no such row (see --list)", name);
    return r;
}

/* Whether ROWS names this row, or one that is measured against it. Without ROWS, every row is picked. */
static bool is_picked(const row *r) {
    const char *list = getenv("ROWS");
    if (!list || !list[strspn(list, separators)]) return true;
    bool picked = false;
    for (list += strspn(list, separators); *list; list += strspn(list, separators)) {
        char name[64];
        size_t length = strcspn(list, separators);
        snprintf(name, sizeof name, "%.*s", (int)length, list);
        const row *named = parse_row(name);
        picked |= named == r || (named->base_row && row_find(named->base_row) == r);
        list += length;
    }
    return picked;
}

static void name_missing_peers(void) {
    for (library which = WEFT; which < LIBRARIES; which++)
        if (!libraries[which].tables)
            printf("%s is missing: give its prefix with `make bench PEERS=<prefix>`.\n", libraries[which].title);
}

static int measure_rows(const char *path) {
    static report all;
    const char *rounds_text = getenv("ROUNDS");
    uint32_t rounds = rounds_text && *rounds_text ? parse_count(rounds_text) : DEFAULT_ROUNDS;
    bool failed = false;
    name_missing_peers();
    printf("Best of %" PRIu32 " interleaved trials. Lower is better.\n", rounds);
    for (const section *s = sections; s->title; s++)
        for (const row *r = s->rows; r->name; r++)
            for (size_t i = 0; i < MAX_SIZES && r->sizes[i].n && is_picked(r); i++) {
                result res = measure(r, r->sizes[i], rounds);
                report_add(&all, s, &res);
                failed |= res.failed;
            }
    report_summarize(&all);
    if (path && !report_write_json(&all, path)) {
        perror(path);
        return EXIT_FAILURE;
    }
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}

static uint32_t at_most(uint32_t value, uint32_t most) { return value < most ? value : most; }

static row shrunk(const row *r) {
    row small = *r;
    small.sizes[0] = (size){at_most(r->sizes[0].n, CHECK_SIZE), at_most(r->sizes[0].passes, CHECK_PASSES)};
    small.scene.entities = at_most(r->scene.entities, CHECK_SIZE);
    small.scene.idle_archetypes = at_most(r->scene.idle_archetypes, CHECK_SIZE);
    return small;
}

static int check_rows(void) {
    size_t count = 0, failures = 0;
    name_missing_peers();
    for (const section *s = sections; s->title; s++)
        for (const row *r = s->rows; r->name; r++) {
            if (!is_picked(r)) continue;
            row small = shrunk(r);
            failures += measure(&small, small.sizes[0], 1).failed;
            count++;
        }
    printf("%zu rows checked, %zu failed.\n", count, failures);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int list_rows(void) {
    for (const section *s = sections; s->title; s++) {
        printf("%s\n", s->title);
        for (const row *r = s->rows; r->name; r++) printf("  %-27s %s\n", r->name, r->about);
    }
    return EXIT_SUCCESS;
}

/* `name` is a library, which stands for its first way, or "library:way". */
static const workload *parse_entrant(const row *r, const char *name) {
    result res = result_create(r, 0);
    for (const entrant *e = res.entrants; e < res.entrants + res.entrant_count; e++) {
        const char *key = libraries[e->library].key, *way = e->workload->way_name;
        char full[64];
        snprintf(full, sizeof full, "%s:%s", key, way ? way : "");
        if (strcmp(name, key) == 0 || strcmp(name, full) == 0) return e->workload;
    }
    refuse("this build has no such library or way for the row", name);
}

static int run_one(int count, char **words) {
    const row *r = parse_row(words[0]);
    const workload *load = parse_entrant(r, words[1]);
    size at = r->sizes[0];
    if (count > 2) at.n = parse_count(words[2]);
    if (count > 3) at.passes = parse_count(words[3]);
    trial t = measure_once(r, at, load);
    printf("%s %s n=%" PRIu32 ": %" PRIu32 " passes of %" PRIu32 " operations, best %.3f %s each, checksum %016" PRIx64
           "\n",
           r->name, words[1], at.n, t.passes, t.operations, t.best, row_unit(r), t.checksum);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc == 1) return measure_rows(NULL);
    if (argc == 2 && argv[1][0] != '-') return measure_rows(argv[1]);
    if (argc == 2 && strcmp(argv[1], "--check") == 0) return check_rows();
    if (argc == 2 && strcmp(argv[1], "--list") == 0) return list_rows();
    if (argc >= 4 && argc <= 6 && strcmp(argv[1], "--run") == 0) return run_one(argc - 2, argv + 2);
    bool asked = argc == 2 && strcmp(argv[1], "--help") == 0;
    fputs(usage, asked ? stdout : stderr);
    return asked ? EXIT_SUCCESS : EXIT_USAGE;
}
