/* What the fuzz targets share. */
#ifndef FUZZ_H
#define FUZZ_H

#include "model/tools.h"
#include "support/heap.h"
#include "support/types.h"

#include <weft/json.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/** A small world that knows a type of every kind, with states and timed systems. */
typedef struct host {
    weft_world *w;
    test_heap heap;
    test_ledger ledger;
    weft_entity anchor; /**< Alive until a load replaces the entities. */
    long errors, rows;  /**< Reported, and added less removed. */
} host;

#define REQUIRE_DONE(h, call) REQUIRE((call) == WEFT_OK, "%s", weft_last_error((h)->w)->message)

/** `h` must not move. */
void host_open(host *h);

/** The world is sound, and its queries have heard of every entity. */
void host_check(host *h);

/** Checks the world and destroys it, which must return every byte and drop every value. */
void host_close(host *h);

uint64_t host_hash(host *h);

typedef weft_result load_fn(weft_world *w, const void *data, size_t size, const weft_load_desc *desc);

/** Instantiates and loads the input. A refusal must change nothing; what is accepted must be a sound world that
 *  runs, and that comes back the same from a save. */
void host_try_loading(host *h, load_fn *load, const void *data, size_t size);

typedef weft_prefab *prefab_fn(weft_world *w, const char *name, const void *data, size_t size);

/** Makes the prefabs "cart", which has the parts "seat", "axle" and "wheel", and its variant "wagon". */
void host_add_prefabs(host *h);

/** Makes a prefab of the input under a name. A refusal must change no prefab; what is accepted must spawn, and a
 *  variant of it that overrides nothing must equal it. */
void host_try_prefab(host *h, prefab_fn *make, const char *name, const void *data, size_t size);

/** If the save is valid, it must come back the same from JSON. */
void host_try_converting(host *h, const void *save, size_t size);

#endif
