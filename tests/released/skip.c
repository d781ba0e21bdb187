/* Keeps the tests that the variable SKIP names, each between commas, out of a released suite. The linker routes the
 * suite's calls of enlist_test through here. */
#include "support/support.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
void __real_enlist_test(const char *name, test_fn *run, int paths);

void __wrap_enlist_test(const char *name, test_fn *run, int paths) {
    const char *skipped = getenv("SKIP");
    char entry[256];
    (void)snprintf(entry, sizeof entry, ",%s,", name);
    if (!skipped || !strstr(skipped, entry)) __real_enlist_test(name, run, paths);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
