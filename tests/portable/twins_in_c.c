/* The types and entities of twins.cpp, as a C program has them. */
#include "twins.h"

#include "golden.h"

#include <string.h>

typedef enum Stance { STANDING, CROUCHED } Stance;

WEFT_STRUCT(Point, { float x, y; });
WEFT_STRUCT(Unit, {
    bool alive;
    char grade;
    double health;
    int16_t grid[2][2];
    Point at;
    Point path[2];
    Stance stance;
    const char *title;
    weft_entity leader;
    uint64_t score;
});
WEFT_STRUCT(Guards, {
    weft_entity target;
    uint8_t zeal;
});
WEFT_STRUCT(Stop, { int32_t minutes; });
WEFT_DECLARE_TAG(Elite);

/* A namespace is part of the name. */
typedef struct {
    float wind[3];
} Weather;
WEFT_DECLARE_AS(Weather, "sky::Weather");

weft_world *c_world(void) {
    weft_world *w = strict_world(1);
    weft_register_component(w, Point);
    weft_register_component(w, Unit, .fields = {WEFT_FIELD(Unit, stance, "int32_t")});
    weft_register_component(w, Elite);
    weft_register_component(w, Stop, .buffer = true);
    weft_register_relationship(w, Guards);
    weft_register_resource(w, Weather, .fields = {WEFT_FIELD(Weather, wind, "float[3]")});
    return w;
}

void c_populate(weft_world *w) {
    weft_entity king = weft_spawn(w, WEFT_VALUE(Point, {1, 2}), WEFT_VALUE(weft_key, {"king"}));
    const Unit unit = {true,     'a',     0.1,  {{1, -2}, {3, 400}}, {5, 6}, {{7, 8}, {9, 10}},
                       CROUCHED, "guard", king, 1ull << 40};
    weft_entity guard = weft_spawn(w, WEFT_REF(Unit, &unit), WEFT_DEFAULT(Elite), WEFT_VALUE(Guards, {king, 200}),
                                   WEFT_VALUE(weft_key, {"guard"}));
    weft_buffer_set(w, guard, Stop, (Stop[]){{15}, {-30}}, 2);
    weft_resource_set(w, Weather, {{1, 0, -1}});
}

void c_expect_populated(weft_world *w) {
    weft_entity king = weft_key_find(w, "king"), guard = weft_key_find(w, "guard");
    const Unit *unit = weft_get(w, guard, Unit);
    EXPECT(unit->grid[1][1] == 400 && unit->path[1].x == 9 && unit->stance == CROUCHED && unit->leader == king);
    EXPECT(strcmp(unit->title, "guard") == 0 && weft_get_edge(w, guard, Guards, king)->zeal == 200);
    uint32_t count = 0;
    EXPECT(weft_buffer(w, guard, Stop, &count)[1].minutes == -30 && weft_resource(w, Weather)->wind[2] == -1);
}
