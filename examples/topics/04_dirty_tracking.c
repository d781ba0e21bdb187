/* Dirty tracking: a renderer that uploads only the columns that changed. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Position, { float x, y; });
WEFT_STRUCT(Color, { uint32_t rgb; });
WEFT_DECLARE_TAG(Wall);

enum { WALLS = 500 };

/* Returns the bytes that would go to the graphics card. */
static size_t upload(weft_query *changes) {
    size_t bytes = 0;
    WEFT_EACH(span, changes) {
        if (weft_span_changed(span, Position)) bytes += span->count * sizeof(Position);
        if (weft_span_changed(span, Color)) bytes += span->count * sizeof(Color);
    }
    return bytes;
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Position);
    weft_register_component(w, Color);
    weft_register_component(w, Wall);

    for (int i = 0; i < WALLS; i++) weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Color), WEFT_DEFAULT(Wall));
    weft_entity ball = weft_spawn(w, WEFT_DEFAULT(Position), WEFT_DEFAULT(Color));

    weft_query_desc desc = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Color)},
                            .changed = {WEFT_TYPE(Position), WEFT_TYPE(Color)}};
    weft_query *changes = weft_query_create(w, &desc);

    size_t everything = upload(changes);
    CHECK(everything == (WALLS + 1) * (sizeof(Position) + sizeof(Color)));
    CHECK(upload(changes) == 0);

    /* "Dirty" asks about this frame alone. */
    weft_frame_end(w);
    weft_get_mut(w, ball, Position)->x += 1;
    const weft_archetype *balls = weft_archetype_of(w, ball);
    CHECK(weft_is_dirty(balls, Position) && !weft_is_dirty(balls, Color));
    weft_frame_end(w);
    CHECK(!weft_is_any_dirty(balls));

    /* A query remembers when it last ran, so it misses nothing by skipping frames. */
    size_t one_move = upload(changes);
    CHECK(one_move == sizeof(Position));

    printf("the first upload took %zu bytes, and the next %zu\n", everything, one_move);
    weft_world_destroy(w);
    return 0;
}
