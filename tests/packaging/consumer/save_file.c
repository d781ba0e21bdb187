/* Saves a world to saved.weft and prints the result's name. */
#include <weft/weft.h>

#include "check.h"

int main(void) {
    weft_world *w = weft_world_create(NULL);
    CHECK(w);
    puts(weft_result_name(weft_save_file(w, "saved.weft", NULL)));
    weft_world_destroy(w);
    return 0;
}
