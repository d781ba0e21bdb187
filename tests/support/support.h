/* Everything that a suite needs: cmocka, Weft, the common types and the fixture. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "fixture.h"
#include "moments.h"
#include "probes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#endif
