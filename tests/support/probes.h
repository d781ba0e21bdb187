/* Short ways to fill a world and to see what it holds or did. */
#ifndef TEST_PROBES_H
#define TEST_PROBES_H

#include "fixture.h"

#ifdef __cplusplus
extern "C" {
#endif

/** `QUERY(w, .include = {WEFT_TYPE(Position)})` creates a query that must be accepted. */
#define QUERY(w, ...) checked_query(w, &(weft_query_desc){__VA_ARGS__})
#define QUERY_OF(w, T) QUERY(w, .include = {WEFT_TYPE(T)})
weft_query *checked_query(weft_world *w, const weft_query_desc *desc);

/** `OBSERVE(w, WEFT_WORLD, Hit, .run = on_hit)` adds an observer that must be accepted. */
#define OBSERVE(w, at, T, ...) \
    assert_ok(weft_observe(w, &(weft_observer_desc){.address = (at), .event = WEFT_TYPE(T), __VA_ARGS__}))

/** `SYSTEM(w, .phase = WEFT_PHASE_UPDATE, .run = tick)` adds a system that must be accepted. */
#define SYSTEM(w, ...) assert_ok(weft_system_add(w, &(weft_system_desc){__VA_ARGS__}))

/** `BATCH(w, 10, WEFT_TYPE(Position))` batch-spawns entities with their defaults. */
#define BATCH(w, n, ...) checked_batch(w, &(weft_batch_desc){.count = (n), .types = {__VA_ARGS__}})
weft_ids checked_batch(weft_world *w, const weft_batch_desc *desc);

/** The entities that have the type, on or off, disabled ones too. */
#define count_with(w, T) count_with_raw(w, WEFT_TYPE(T))
uint32_t count_with_raw(weft_world *w, const weft_type *type);

/** Stores up to `capacity` of the entities that a loop visits, in order, and returns how many it visits. */
uint32_t collect(weft_query *query, weft_entity *entities, uint32_t capacity);

/** A loop visits exactly these entities, in any order, and the query's count agrees. */
#define assert_matches(query, ...) check_matches(query, ID_LIST(__VA_ARGS__), __FILE__, __LINE__)
#define ID_LIST(...) (weft_entity[]){__VA_ARGS__}, COUNT_OF(((weft_entity[]){__VA_ARGS__}))
#define assert_no_matches(query) check_matches(query, NULL, 0, __FILE__, __LINE__)
void check_matches(weft_query *query, const weft_entity *wanted, size_t count, const char *file, int line);

/** A member of a component that the entity must have. */
#define FIELD(w, e, T, member) (((const T *)checked_get(w, e, WEFT_TYPE(T), __FILE__, __LINE__))->member)
const void *checked_get(const weft_world *w, weft_entity e, const weft_type *type, const char *file, int line);

/** Floats that must be exactly equal. */
#define assert_exactly(actual, wanted) check_near((double)(actual), (double)(wanted), 0, __FILE__, __LINE__)
#define assert_near(actual, wanted, margin) check_near((double)(actual), (double)(wanted), margin, __FILE__, __LINE__)
void check_near(double actual, double wanted, double margin, const char *file, int line);

#define assert_aligned(pointer, align) assert_int_equal((uintptr_t)(pointer) % (align), 0)

uint64_t hash_of(weft_world *w);

/** An ID that was alive in this world and is not any more. */
weft_entity dead_entity(weft_world *w);

uint32_t slot_of(weft_entity e);

/** Registers the components "<prefix>0", "<prefix>1", ..., each with one int32_t `n`, and stores their handles. */
void register_numbered(weft_world *w, const char *prefix, const weft_type **types, uint32_t count);

/** Appends a word to the fixture's notes, which record the order of callbacks. */
void note(fixture *f, const char *format, ...) __attribute__((format(printf, 2, 3)));

/** The notes are these words, and start afresh. */
#define assert_notes(f, words) (assert_string_equal((f)->notes, words), (void)((f)->notes[0] = '\0'))

/** A callback context that says which word to note. */
typedef struct speaker {
    fixture *f;
    const char *word;
} speaker;
#define SAYS(f, word) (&(speaker){f, word})

/** An observer and a system that note their speaker's word. */
void observer_says(weft_world *w, weft_entity address, const void *event, void *ctx);
void system_says(weft_world *w, double dt, void *ctx);

/** Callbacks that add to the `int` at `ctx`: one for each call, or for count_rows one for each row. */
void count_events(weft_world *w, weft_entity address, const void *event, void *ctx);
void count_runs(weft_world *w, double dt, void *ctx);
void count_rows(weft_span *span, void *ctx);
bool count_visits(weft_entity e, uint32_t depth, void *ctx);

weft_checkpoint *saved_now(weft_world *w);

/** Restores the checkpoint, which must leave a sound world with this hash. */
void assert_restores(weft_world *w, weft_checkpoint *checkpoint, uint64_t hash);

#ifdef __cplusplus
}
#endif

#endif
