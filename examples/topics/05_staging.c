/* Staging: changes made inside a loop wait for its end, and then apply in order. */
#include <weft/weft.h>

#include "../check.h"

WEFT_STRUCT(Asteroid, { int32_t size; });
WEFT_DECLARE_TAG(Scanned);

/* The loop never meets the pieces, and no row moves under it. */
static void shatter(weft_world *w, weft_query *asteroids) {
    WEFT_EACH(span, asteroids) {
        const Asteroid *asteroid = weft_column(span, Asteroid);
        for (uint32_t i = 0; i < span->count; i++) {
            weft_despawn(w, span->entities[i]);
            weft_spawn(w, WEFT_VALUE(Asteroid, {asteroid[i].size / 2}));
            weft_spawn(w, WEFT_VALUE(Asteroid, {asteroid[i].size / 2}));
        }
    }
}

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w != NULL);
    weft_register_component(w, Asteroid);
    weft_register_component(w, Scanned);
    weft_query *asteroids = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Asteroid)}});

    weft_spawn(w, WEFT_VALUE(Asteroid, {64}));
    for (int i = 0; i < 3; i++) shatter(w, asteroids);
    CHECK(weft_query_count(asteroids) == 8);

    /* weft_defer opens the same kind of scope by hand. A staged spawn's ID takes further calls at once. */
    weft_defer(w);
    weft_entity rock = weft_spawn(w, WEFT_VALUE(Asteroid, {1}));
    weft_add(w, rock, Scanned);
    weft_set(w, rock, Asteroid, {2});
    weft_remove(w, rock, Scanned);
    CHECK(!weft_is_alive(w, rock));
    CHECK(weft_commit(w) == WEFT_OK);
    CHECK(weft_get(w, rock, Asteroid)->size == 2 && !weft_has(w, rock, Scanned));

    /* A set is staged even where the component exists; a write through a pointer never is. */
    weft_defer(w);
    weft_set(w, rock, Asteroid, {3});
    weft_get_mut(w, rock, Asteroid)->size = 4;
    CHECK(weft_get(w, rock, Asteroid)->size == 4);
    CHECK(weft_commit(w) == WEFT_OK);
    CHECK(weft_get(w, rock, Asteroid)->size == 3);

    printf("%u asteroids\n", weft_query_count(asteroids));
    weft_world_destroy(w);
    return 0;
}
