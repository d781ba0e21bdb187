/* What the suites about saves share. */
#include "saves.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { SIZE_OFFSET = 16, MOST_SOURCES = 16, LIVE_ENTITIES = 300 };

typedef struct lasting {
    struct lasting *next;
    char bytes[];
} lasting;

weft_bytes lasting_copy(const void *data, size_t size) {
    static lasting *volatile copies;
    lasting *copy = calloc(1, sizeof *copy + size + 1);
    if (!copy) abort();
    if (size) memcpy(copy->bytes, data, size);
    copy->next = copies;
    copies = copy;
    return (weft_bytes){copy->bytes, size};
}

static weft_bytes adopt(weft_world *w, weft_bytes *bytes) {
    weft_bytes copy = lasting_copy(bytes->data, bytes->size);
    weft_bytes_free(w, bytes);
    return copy;
}

weft_bytes checked_save(weft_world *w, const weft_save_desc *desc) {
    weft_bytes save;
    if (weft_save_memory(w, &save, desc) != WEFT_OK) fail_msg("%s", weft_last_error(w)->message);
    return adopt(w, &save);
}

weft_bytes read_whole(weft_world *w, const char *path) {
    weft_bytes file;
    if (weft_file_read(w, path, &file) != WEFT_OK) fail_msg("%s", weft_last_error(w)->message);
    return adopt(w, &file);
}

static void put_little_endian(unsigned char *at, uint64_t value) {
    for (size_t i = 0; i < sizeof value; i++) at[i] = (unsigned char)(value >> 8 * i);
}

void reseal(weft_bytes save) {
    unsigned char *bytes = save.data;
    size_t covered = save.size - sizeof(uint64_t);
    put_little_endian(bytes + SIZE_OFFSET, save.size);
    put_little_endian(bytes + covered, XXH3_64bits(bytes, covered));
}

static void change_randomly(weft_world *w, weft_random *random, weft_entity e, weft_entity other) {
    static const char *const texts[] = {"", "plain", "\"q\" \\ \n\t\x1b", "\xc3\xa9\xe2\x82\xac", "\xff\xfe", NULL};
    int32_t n = (int32_t)weft_random_below(random, 1000);
    bool older = slot_of(other) < slot_of(e);
    switch (weft_random_below(random, 17)) {
    case 0: weft_set(w, e, Velocity, {weft_random_float(random), -0.0f}); break;
    case 1: weft_set(w, e, Burning, {n}), weft_set_enabled(w, e, Burning, n % 2); break;
    case 2: weft_set(w, e, Shield, {n}), weft_set_enabled(w, e, Shield, n % 2); break;
    case 3: weft_add(w, e, Stunned), weft_set_enabled(w, e, Stunned, n % 2); break;
    case 4: weft_set(w, e, Label, {texts[(size_t)n % COUNT_OF(texts)]}); break;
    case 5: weft_set(w, e, Aim, {other}); break;
    case 6: weft_set(w, e, Wide, {{(float)n, [15] = 1}}); break;
    case 7: weft_set(w, e, Tracked, {.value = n}); break;
    case 8: weft_set(w, e, Likes, {other, n}); break;
    case 9: weft_set(w, e, Follows, {other, (float)n}); break;
    case 10:
    case 11: weft_set(w, e, Owes, {other, n}); break;
    case 12: older ? weft_set(w, e, weft_child_of, {other}) : weft_add(w, e, weft_disabled); break;
    case 13: older ? weft_set(w, e, PartOf, {other}) : weft_add(w, e, Frozen); break;
    case 14: weft_resource_set(w, Score, {(int64_t)weft_random_next(random)}); break;
    case 15: weft_remove(w, e, Position); break;
    default: weft_despawn(w, e); break;
    }
}

void fill_randomly(weft_world *w, uint64_t seed, uint32_t calls) {
    weft_entity pool[LIVE_ENTITIES] = {0};
    uint32_t size = calls / 4 < LIVE_ENTITIES ? calls / 4 + 1 : LIVE_ENTITIES;
    weft_random random;
    weft_random_seed(&random, seed);
    for (uint32_t i = 0; i < calls; i++) {
        weft_entity *e = &pool[weft_random_below(&random, size)], *other = &pool[weft_random_below(&random, size)];
        if (!weft_is_alive(w, *e)) *e = weft_spawn(w, WEFT_VALUE(Position, {(float)i, weft_random_float(&random)}));
        if (!weft_is_alive(w, *other)) *other = weft_spawn_empty(w);
        change_randomly(w, &random, *e, *other);
    }
}

void note_dropped(const char *type, const char *field, void *ctx) {
    note(ctx, "%s%s%s", type, field ? "." : "", field ? field : "");
}

void note_blob(const weft_blob *blob, void *ctx) {
    note(ctx, "%s=%.*s", blob->name, (int)blob->size, (const char *)blob->data);
}

typedef struct source_list {
    weft_entity items[MOST_SOURCES];
    size_t count;
} source_list;

static bool list_source(weft_entity e, UNUSED uint32_t depth, void *ctx) {
    source_list *list = ctx;
    list->items[list->count++] = e;
    return list->count < MOST_SOURCES;
}

void check_sources(weft_world *w, weft_entity target, const weft_type *type, const weft_entity *wanted, size_t count) {
    source_list list = {0};
    assert_ok(weft_sources_raw(w, target, type, list_source, &list));
    assert_int_equal(list.count, count);
    for (size_t i = 0; i < count; i++) assert_int_equal(list.items[i], wanted[i]);
}

const weft_type *define_type(weft_world *w, const char *name, weft_type_desc *desc) {
    weft_type handle = {.name = name};
    weft_type_desc named = *desc;
    if (!named.type) named.type = &handle;
    if (weft_register_raw(w, &named) != WEFT_OK) fail_msg("%s", weft_last_error(w)->message);
    return weft_type_find(w, name);
}
