/* Systems that tell what their inboxes held. */
#ifndef TEST_INBOXES_H
#define TEST_INBOXES_H

#include "support.h"

weft_result register_hit(weft_world *w);

/** A system that notes its speaker's word and its Hits, as in "a:1,2", unless it has none. */
void note_hits(weft_world *w, double dt, void *ctx);

/** Adds such a system under the name that it says. The rest of its desc follows the phase. */
#define HIT_READER(f, word, ...)                                                                       \
    SYSTEM((f)->w, .name = word, .run = note_hits, .ctx = SAYS(f, word), .receives = {WEFT_TYPE(Hit)}, \
           .phase = __VA_ARGS__)

/** Emits a Hit at the world's address for each number. */
#define EMIT_HITS(w, ...) emit_hits(w, (int32_t[]){__VA_ARGS__}, COUNT_OF(((int32_t[]){__VA_ARGS__})))
void emit_hits(weft_world *w, const int32_t *damages, size_t count);

/** Runs one step and one frame. */
void run_once(weft_world *w);

/** TEST and PATH_TEST, in a world that has registered Hit. */
#define INBOX_TEST(name) DECLARE_INBOX_TEST(name, 1)
#define INBOX_PATH_TEST(name) DECLARE_INBOX_TEST(name, PATH_COUNT)

#define DECLARE_INBOX_TEST(name, paths) \
    static test_fn run_##name;          \
    DECLARE_TEST(name, paths) {         \
        assert_ok(register_hit(w));     \
        run_##name(w, f);               \
    }                                   \
    static void run_##name(UNUSED weft_world *w, UNUSED fixture *f)

#endif
