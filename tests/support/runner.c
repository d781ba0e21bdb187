/* Hands the tests that TEST and PATH_TEST declared to cmocka, so that none can be left out of a list. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_TESTS = 512, MAX_NAME = 128 };

typedef struct test_case {
    char name[MAX_NAME];
    test_fn *run;
    test_path path;
} test_case;

static test_case cases[MAX_TESTS];
static size_t case_count;

void enlist_test(const char *name, test_fn *run, int paths) {
    static const char *const suffixes[PATH_COUNT] = {" (instant)", " (staged)", " (job)"};
    for (int path = 0; path < paths && path < PATH_COUNT; path++) {
        if (case_count == MAX_TESTS) abort();
        test_case *added = &cases[case_count++];
        (void)snprintf(added->name, sizeof added->name, "%s%s", name, paths > 1 ? suffixes[path] : "");
        added->run = run;
        added->path = (test_path)path;
    }
}

static void run_case(void **state) {
    static fixture f;
    const test_case *test = *state;
    fixture_open(&f, NULL);
    f.path = test->path;
    test->run(f.w, &f);
    fixture_close(&f);
}

int run_suite(int argc, char **argv) {
    static struct CMUnitTest tests[MAX_TESTS];
    for (size_t i = 0; i < case_count; i++)
        tests[i] = (struct CMUnitTest){.name = cases[i].name, .test_func = run_case, .initial_state = &cases[i]};
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    bool passed = case_count && _cmocka_run_group_tests(argv[0], tests, case_count, NULL, NULL) == 0;
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
