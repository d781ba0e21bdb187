/* A user's program that expands the headers' macros and reaches every layer of the library. Also valid C++. */
#ifdef DROP_IN
#include "weft.h"
#else
#include <weft/weft.h>
#endif

#include "check.h"

typedef struct {
    float x, y;
} Position;
typedef struct {
    int32_t damage;
} Hit;
typedef struct {
    uint32_t points;
} Score;

WEFT_DECLARE(Position);
WEFT_DECLARE(Hit);
WEFT_DECLARE(Score);
WEFT_DECLARE_TAG(Moving);

enum { CROWD = 20000 };

static void move(weft_span *span, double dt, void *ctx) {
    (void)ctx;
    Position *position = weft_column_mut(span, Position);
    for (uint32_t i = 0; i < span->count; i++) position[i].x += (float)dt;
}

static void score_hit(weft_world *w, weft_entity address, const void *event, void *ctx) {
    (void)address, (void)ctx;
    weft_resource_mut(w, Score)->points += (uint32_t)((const Hit *)event)->damage;
}

static weft_world *create_game(void) {
    weft_world_desc config = {.timestep = 0.5, .workers = 2};
    weft_world *w = weft_world_create(&config);
    CHECK(w);
    weft_register_component(w, Position,
                            .fields = {WEFT_FIELD(Position, x, "float"), WEFT_FIELD(Position, y, "float")});
    weft_register_component(w, Moving, .enableable = true);
    weft_register_resource(w, Score, .fields = {WEFT_FIELD(Score, points, "uint32_t")});
    weft_resource_set(w, Score, {0});

    weft_query_desc movers = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Moving)}};
    weft_system_desc movement = {
        .phase = WEFT_PHASE_FIXED_UPDATE, .query = weft_query_create(w, &movers), .each = move, .parallel = true};
    CHECK(weft_system_add(w, &movement) == WEFT_OK);
    weft_observer_desc scoring = {.event = WEFT_TYPE(Hit), .run = score_hit};
    CHECK(weft_observe(w, &scoring) == WEFT_OK);
    return w;
}

static float distance_moved(weft_world *w) {
    float sum = 0;
    WEFT_EACH_MATCH(span, w, {.include = {WEFT_TYPE(Position), WEFT_TYPE(Moving)}, .masked = true}) {
        const Position *position = weft_column(span, Position);
        WEFT_ROWS(i, span) sum += position[i].x;
    }
    return sum;
}

/* The installed library is a release build, which keeps its checks. */
static void overfill_a_world(void) {
    static weft_kept_error error;
    weft_world_desc tiny = {.max_entities = 1, .on_error = {.report = weft_error_keep, .ctx = &error}};
    weft_world *w = weft_world_create(&tiny);
    CHECK(weft_spawn_empty(w) != WEFT_NONE);
    CHECK(weft_spawn_empty(w) == WEFT_NONE && error.code == WEFT_ERROR_LIMIT);
    weft_world_destroy(w);
}

int main(void) {
    overfill_a_world();
    weft_world *w = create_game();
    weft_batch_desc crowd = {.count = CROWD, .types = {WEFT_TYPE(Position), WEFT_TYPE(Moving)}};
    CHECK(weft_batch_spawn(w, &crowd).count == CROWD);
    weft_entity statue = weft_spawn(w, WEFT_VALUE(Position, {3, 4}), WEFT_DEFAULT(Moving));
    weft_set_enabled(w, statue, Moving, false);

    CHECK(weft_update(w, 1) == WEFT_OK);
    CHECK(distance_moved(w) == (float)CROWD);
    weft_emit(w, WEFT_WORLD, Hit, {7});

    weft_bytes save;
    CHECK(weft_save_memory(w, &save, NULL) == WEFT_OK);
    weft_set(w, statue, Position, {0, 0});
    CHECK(weft_load_memory(w, save.data, save.size, NULL) == WEFT_OK);
    CHECK(weft_get(w, statue, Position)->x == 3 && weft_resource(w, Score)->points == 7);

    weft_bytes_free(w, &save);
    weft_world_destroy(w);
    return 0;
}
