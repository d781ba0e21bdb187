/* Keys and resources: find one entity by name, and keep one value for the whole world. */
#include <weft/weft.h>

#include "../check.h"

#include <string.h>

WEFT_STRUCT(Score, { int32_t points; });

static void explain(const weft_error *error, void *ctx) {
    (void)ctx;
    printf("refused, as it should be: %s\n", error->message);
}

int main(void) {
    weft_world *w = weft_world_create(&(weft_world_desc){.on_error = {explain, NULL}});
    CHECK(w != NULL);

    weft_register_resource(w, Score);
    CHECK(weft_resource(w, Score) == NULL);
    weft_resource_set(w, Score, {10});
    weft_resource_mut(w, Score)->points += 5;
    CHECK(weft_resource(w, Score)->points == 15);

    /* The world keeps its own copy of the text. */
    char text[] = "north gate";
    weft_entity gate = weft_spawn(w, WEFT_VALUE(weft_key, {text}));
    memset(text, 0, sizeof text);
    CHECK(weft_key_find(w, "north gate") == gate);

    /* A key is unique for as long as its entity lives. */
    CHECK(weft_spawn(w, WEFT_VALUE(weft_key, {"north gate"})) == WEFT_NONE);
    CHECK(weft_last_error(w)->code == WEFT_ERROR_CONFLICT);
    weft_despawn(w, gate);
    CHECK(weft_key_find(w, "north gate") == WEFT_NONE);

    weft_world_destroy(w);
    return 0;
}
