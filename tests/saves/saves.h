/* What the suites about saves share. */
#ifndef TEST_SAVES_H
#define TEST_SAVES_H

#include "support/support.h"

/** A save that must succeed. The bytes are a copy, which lasts until the program ends. */
#define SAVE(w, ...) checked_save(w, &(weft_save_desc){__VA_ARGS__})
weft_bytes checked_save(weft_world *w, const weft_save_desc *desc);

#define LOAD(w, save, ...) weft_load_memory(w, (save).data, (save).size, &(weft_load_desc){__VA_ARGS__})

/** A copy that lasts until the program ends. A NUL follows it. */
weft_bytes lasting_copy(const void *data, size_t size);

weft_bytes read_whole(weft_world *w, const char *path);

#define assert_same_bytes(a, b) \
    (assert_int_equal((a).size, (b).size), assert_memory_equal((a).data, (b).data, (a).size))

/** A load is refused with this error, and the world stays as it was. */
#define assert_load_refused(f, save, code, subject, ...)                                       \
    do {                                                                                       \
        weft_bytes before_ = SAVE((f)->w, 0);                                                  \
        assert_refused(f, LOAD((f)->w, save, __VA_ARGS__), code, "weft_load_memory", subject); \
        weft_bytes after_ = SAVE((f)->w, 0);                                                   \
        assert_same_bytes(before_, after_);                                                    \
    } while (0)

/** Gives edited bytes the size and checksum that a writer would. */
void reseal(weft_bytes save);

/** Spawns, links and despawns with every common type that can be saved. */
void fill_randomly(weft_world *w, uint64_t seed, uint32_t calls);

/** Callbacks of a load that note "Type" or "Type.field", and "name=bytes", in the fixture at `ctx`. */
void note_dropped(const char *type, const char *field, void *ctx);
void note_blob(const weft_blob *blob, void *ctx);

/** The sources of a target, in link order, are these. */
#define assert_sources(w, target, T, ...) check_sources(w, target, WEFT_TYPE(T), ID_LIST(__VA_ARGS__))
void check_sources(weft_world *w, weft_entity target, const weft_type *type, const weft_entity *wanted, size_t count);

/** `DEFINE(w, "Stats", .fields = {{"hp", "int"}})` registers a type made at run time and returns its handle. */
#define DEFINE(w, name, ...) define_type(w, name, &(weft_type_desc){__VA_ARGS__})
const weft_type *define_type(weft_world *w, const char *name, weft_type_desc *desc);

#endif
