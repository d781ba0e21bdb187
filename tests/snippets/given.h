/* What a fragment in the manual may use without declaring it. Each type has a paragraph of its own, which is left
 * out for a page that declares a type of that name. */
#include <weft/weft.h>

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern weft_world *w;
extern weft_entity e;
extern weft_query *query;
extern weft_span *span;
extern double dt;

typedef struct {
    float x, y;
} Position;
WEFT_DECLARE(Position);

typedef struct {
    float x, y;
} Velocity;
WEFT_DECLARE(Velocity);

typedef struct {
    int32_t points;
} Health;
WEFT_DECLARE(Health);

typedef struct {
    int32_t damage;
} Burning;
WEFT_DECLARE(Burning);

WEFT_DECLARE_TAG(Frozen);
