/* Fuzzes the binary loader and prefabs from saves. The input gets the size and checksum that fit it, so that mutations
 * reach past those. */
#include "fuzz.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* As docs/save-format.md lays a save out. */
enum { SIZE_OFFSET = 16, HEADER_BYTES = 24, CHECKSUM_BYTES = 8 };

static void put_little_endian(uint8_t *at, uint64_t number) {
    for (size_t i = 0; i < sizeof number; i++) at[i] = (uint8_t)(number >> 8 * i);
}

static uint8_t *sealed_copy(const uint8_t *data, size_t size) {
    uint8_t *save = malloc(size ? size : 1);
    REQUIRE(save, "the test itself is out of memory");
    memcpy(save, data, size);
    if (size < HEADER_BYTES + CHECKSUM_BYTES) return save;
    put_little_endian(save + SIZE_OFFSET, size);
    put_little_endian(save + size - CHECKSUM_BYTES, XXH3_64bits(save, size - CHECKSUM_BYTES));
    return save;
}

/* Were the format to change, the fuzzer would otherwise go on finding nothing. */
static void require_seal_to_fit(host *h) {
    weft_bytes genuine = {0};
    REQUIRE_OK(weft_save_memory(h->w, &genuine, NULL));
    uint8_t *sealed = sealed_copy(genuine.data, genuine.size);
    REQUIRE(!memcmp(sealed, genuine.data, genuine.size), "this target seals saves otherwise than Weft does");
    free(sealed);
    weft_bytes_free(h->w, &genuine);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool seal_fits;
    host h;
    host_open(&h);
    if (!seal_fits) require_seal_to_fit(&h);
    seal_fits = true;
    uint8_t *save = sealed_copy(data, size);
    host_try_converting(&h, save, size);
    host_try_prefab(&h, weft_prefab_from_save, "input", save, size);
    host_try_loading(&h, weft_load_memory, save, size);
    free(save);
    host_close(&h);
    return 0;
}
