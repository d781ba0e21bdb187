/* Short ways to fill a world and to see what it holds or did. */
#include "probes.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LISTED = 64 };

weft_query *checked_query(weft_world *w, const weft_query_desc *desc) {
    weft_query *query = weft_query_create(w, desc);
    if (!query) fail_msg("%s", weft_last_error(w)->message);
    return query;
}

weft_ids checked_batch(weft_world *w, const weft_batch_desc *desc) {
    weft_ids ids = weft_batch_spawn(w, desc);
    if (ids.count != desc->count) fail_msg("%s", weft_last_error(w)->message);
    return ids;
}

uint32_t count_with_raw(weft_world *w, const weft_type *type) {
    int rows = 0;
    assert_ok(weft_archetypes_with_raw(w, type, count_rows, &rows));
    return (uint32_t)rows;
}

uint32_t collect(weft_query *query, weft_entity *entities, uint32_t capacity) {
    uint32_t count = 0;
    WEFT_EACH(span, query) {
        WEFT_ROWS(i, span) {
            if (count < capacity) entities[count] = span->entities[i];
            count++;
        }
    }
    return count;
}

static bool lists(const weft_entity *entities, size_t count, weft_entity e) {
    for (size_t i = 0; i < count; i++)
        if (entities[i] == e) return true;
    return false;
}

void check_matches(weft_query *query, const weft_entity *wanted, size_t count, const char *file, int line) {
    weft_entity found[MAX_LISTED];
    uint32_t counted = weft_query_count(query);
    uint32_t visited = collect(query, found, MAX_LISTED);
    bool same = counted == count && visited == count && count <= MAX_LISTED;
    for (size_t i = 0; same && i < count; i++) same = lists(found, visited, wanted[i]);
    if (same) return;
    print_error("wanted %zu rows, counted %" PRIu32 ", visited %" PRIu32 "\n", count, counted, visited);
    for (uint32_t i = 0; i < visited && i < MAX_LISTED; i++) print_error("  entity %" PRIu64 "\n", found[i]);
    _fail(file, line);
}

const void *checked_get(const weft_world *w, weft_entity e, const weft_type *type, const char *file, int line) {
    const void *value = weft_get_raw(w, e, type);
    if (!value) {
        print_error("entity %" PRIu64 " has no %s\n", e, type->name);
        _fail(file, line);
    }
    return value;
}

void check_near(double actual, double wanted, double margin, const char *file, int line) {
    if (actual >= wanted - margin && actual <= wanted + margin) return;
    print_error("%.17g is not within %g of %.17g\n", actual, margin, wanted);
    _fail(file, line);
}

uint64_t hash_of(weft_world *w) {
    uint64_t hash = 0;
    if (weft_world_hash(w, &hash) != WEFT_OK) fail_msg("%s", weft_last_error(w)->message);
    return hash;
}

weft_entity dead_entity(weft_world *w) {
    weft_entity e = weft_spawn_empty(w);
    assert_true(weft_is_alive(w, e));
    assert_ok(weft_despawn(w, e));
    return e;
}

uint32_t slot_of(weft_entity e) { return (uint32_t)(e % WEFT_MAX_SLOTS); }

void register_numbered(weft_world *w, const char *prefix, const weft_type **types, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "%s%" PRIu32, prefix, i);
        weft_type handle = {.name = name};
        assert_ok(weft_register_raw(w, &(weft_type_desc){&handle, .fields = {{.name = "n", .type = "int32_t"}}}));
        types[i] = weft_type_find(w, name);
    }
}

void note(fixture *f, const char *format, ...) {
    size_t used = strlen(f->notes);
    assert_true(used + 2 < sizeof f->notes);
    if (used) f->notes[used++] = ' ';
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(f->notes + used, sizeof f->notes - used, format, arguments);
    va_end(arguments);
}

void observer_says(UNUSED weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    const speaker *says = ctx;
    note(says->f, "%s", says->word);
}

void system_says(weft_world *w, UNUSED double dt, void *ctx) { observer_says(w, WEFT_WORLD, NULL, ctx); }

void count_events(UNUSED weft_world *w, UNUSED weft_entity address, UNUSED const void *event, void *ctx) {
    ++*(int *)ctx;
}

void count_runs(UNUSED weft_world *w, UNUSED double dt, void *ctx) { ++*(int *)ctx; }

void count_rows(weft_span *span, void *ctx) { *(int *)ctx += (int)span->count; }

bool count_visits(UNUSED weft_entity e, UNUSED uint32_t depth, void *ctx) {
    ++*(int *)ctx;
    return true;
}

weft_checkpoint *saved_now(weft_world *w) {
    weft_checkpoint *checkpoint = weft_checkpoint_create(w);
    assert_ok(weft_checkpoint_save(checkpoint));
    return checkpoint;
}

void assert_restores(weft_world *w, weft_checkpoint *checkpoint, uint64_t hash) {
    assert_ok(weft_checkpoint_restore(checkpoint));
    assert_ok(weft_world_check(w));
    assert_int_equal(hash_of(w), hash);
}
