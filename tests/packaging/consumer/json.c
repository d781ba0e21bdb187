/* A user's program that needs weft::json. */
#include <weft/json.h>

#include "check.h"

int main(void) {
    weft_world *w = weft_world_create(NULL);
    weft_entity door = weft_spawn(w, WEFT_VALUE(weft_key, {"door"}));
    weft_bytes json;
    CHECK(weft_json_save_memory(w, &json, NULL) == WEFT_OK);
    weft_despawn(w, door);
    CHECK(weft_json_load_memory(w, json.data, json.size, NULL) == WEFT_OK);
    CHECK(weft_key_find(w, "door") == door);
    weft_bytes_free(w, &json);
    weft_world_destroy(w);
    return 0;
}
