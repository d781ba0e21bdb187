/* Fuzzes sequences of API calls: the input is an episode of the model test. */
#include "fuzz.h"
#include "model/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    model_play(data, size, getenv("WEFT_SHOW_CALLS") != NULL);
    return 0;
}
