/* However WEFT_EACH is left, its scope closes. In C that rests on an extension, which each compiler has to be known
 * for. */
#include <weft/weft.h>

#include "expect.h"

WEFT_DECLARE_TAG(Doomed);

static void leave_by_return(weft_world *w, weft_query *query) {
    WEFT_EACH(span, query) {
        weft_despawn(w, span->entities[0]);
        return;
    }
}

static void leave_by_goto(weft_world *w, weft_query *query) {
    WEFT_EACH(span, query) {
        weft_despawn(w, span->entities[0]);
        goto left;
    }
left:;
}

static void leave_a_match_by_return(weft_world *w, weft_query *query) {
    (void)query;
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Doomed)}}) {
        weft_despawn(w, span->entities[0]);
        return;
    }
}

static void check(void (*leave)(weft_world *w, weft_query *query)) {
    weft_world *w = weft_world_create(NULL);
    EXPECT(w && weft_register_component(w, Doomed) == WEFT_OK);
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Doomed));
    EXPECT(weft_is_alive(w, e));
    leave(w, weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Doomed)}}));
    EXPECT(!weft_is_staging(w) && !weft_is_alive(w, e));
    weft_world_destroy(w);
}

int main(void) {
    check(leave_by_return);
    check(leave_by_goto);
    check(leave_a_match_by_return);
    puts("ok     return and goto close the scope of a loop");
    return EXIT_SUCCESS;
}
