/* An assertion for programs that have no test framework. It stays in release builds. */
#ifndef PORTABLE_EXPECT_H
#define PORTABLE_EXPECT_H

#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) \
    ((condition) ? (void)0 : (printf("FAILED: %s:%d: %s\n", __FILE__, __LINE__, #condition), exit(EXIT_FAILURE)))

/* Calls a test, and names it once it has passed. */
#define RUN(test) ((test)(), printf("ok     %s\n", #test))

#endif
