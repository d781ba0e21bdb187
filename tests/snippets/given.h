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

WEFT_STRUCT(Position, { float x, y; });

WEFT_STRUCT(Velocity, { float x, y; });

WEFT_STRUCT(Health, { int32_t points; });

WEFT_STRUCT(Burning, { int32_t damage; });

WEFT_DECLARE_TAG(Frozen);
