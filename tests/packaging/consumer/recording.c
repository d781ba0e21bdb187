/* A user's program that needs weft::recording. */
#include <weft/recording.h>

#include "check.h"

int main(void) {
    weft_world *w = weft_world_create(NULL);
    weft_entity spark = weft_spawn(w, WEFT_VALUE(weft_ttl, {0.05}));
    weft_recording *recording = weft_recording_start(w, NULL);
    for (int i = 0; i < 200; i++) weft_step(w);
    CHECK(!weft_is_alive(w, spark) && weft_recording_seek(recording, 1) == WEFT_OK && weft_is_alive(w, spark));
    CHECK(weft_recording_close(recording) == WEFT_OK);
    weft_world_destroy(w);
    return 0;
}
