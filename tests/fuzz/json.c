/* Fuzzes the JSON loader and the conversion from JSON to a binary save. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    host h;
    weft_bytes save = {0};
    host_open(&h);
    if (weft_json_to_save(h.w, data, size, &save) == WEFT_OK) host_try_converting(&h, save.data, save.size);
    weft_bytes_free(h.w, &save);
    host_try_loading(&h, weft_json_load_memory, data, size);
    host_close(&h);
    return 0;
}
