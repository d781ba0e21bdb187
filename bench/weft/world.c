/* Building and checking a scene in Weft. */
#include "world.h"

#include <inttypes.h>
#include <stdio.h>

const workload *const with_weft[] = {weft_entities,   weft_queries,  weft_statuses,  weft_links,
                                     weft_transforms, weft_pipeline, weft_snapshots, weft_recordings,
                                     weft_data,       weft_follow,   weft_cpp,       NULL};

/* Handles of the types made at run time, which belong to the world that was opened last. */
static const weft_type *tag_types[MAX_TAGS], *cargo_types[MAX_CARGO];

static void fail_on_error(const weft_error *error, void *ctx) {
    (void)ctx;
    trial_fail(error->message);
}

const weft_type *register_numbered(weft_world *w, const char *stem, uint32_t number, uint32_t size) {
    char name[32];
    snprintf(name, sizeof name, "%s%" PRIu32, stem, number);
    weft_type handle = {.name = name, .size = size, .align = size ? cargo_align(size) : 1};
    weft_register_raw(w, &(weft_type_desc){.type = &handle, .opaque = size > 0});
    return weft_type_find(w, name);
}

weft_world *open_world(const scene *s) {
    weft_world *w = weft_world_create(&(weft_world_desc){.workers = s->workers, .on_error = {.report = fail_on_error}});
    weft_register_component(w, Position,
                            .fields = {WEFT_FIELD(Position, x, "float"), WEFT_FIELD(Position, y, "float")});
    weft_register_component(w, Velocity,
                            .fields = {WEFT_FIELD(Velocity, x, "float"), WEFT_FIELD(Velocity, y, "float")});
    weft_register_component(w, Health, .sparse = s->sparse);
    for (uint32_t k = 0; k < MAX_TAGS; k++) tag_types[k] = register_numbered(w, "Tag", k, 0);
    for (uint32_t k = 0; k < cargo_count(s); k++) cargo_types[k] = register_numbered(w, "Cargo", k, s->cargo[k]);
    for (uint32_t k = 0; k < s->idle_types; k++) register_numbered(w, "Idle", k, sizeof(uint64_t));
    for (uint32_t k = 0; k < s->idle_queries; k++) wounded_query(w, k);
    return w;
}

const weft_type *scene_tag(uint32_t index) { return tag_types[index]; }

void populate(weft_world *w, const scene *s, uint32_t first, weft_entity *ids) {
    uint32_t n = s->entities, cargo = cargo_count(s);
    for (uint32_t i = 0, tags = 0; i < n; i++, tags = next_tags(s, tags)) {
        Position position = position_of(first + i);
        Velocity velocity = velocity_of(first + i);
        weft_value values[2 + MAX_CARGO + MAX_TAGS];
        size_t count = 0;
        values[count++] = WEFT_REF(Position, &position);
        values[count++] = WEFT_REF(Velocity, &velocity);
        for (uint32_t k = 0; k < cargo; k++) values[count++] = weft_make_value(cargo_types[k], cargo_of(first + i + k));
        for (uint32_t bits = tags; bits; bits &= bits - 1)
            values[count++] = weft_make_value(tag_types[lowest_bit(bits)], NULL);
        weft_entity e = weft_spawn_raw(w, values, count);
        if (ids) ids[i] = e;
    }
}

weft_entity *populate_listed(trial *t, weft_world *w) {
    weft_entity *ids = trial_array(t, t->scene.entities, sizeof *ids);
    populate(w, &t->scene, 0, ids);
    return ids;
}

weft_entity *populate_shuffled(trial *t, weft_world *w) {
    weft_entity *ids = trial_array(t, t->scene.entities, sizeof *ids);
    trial_shuffle_ids(t, ids, populate_listed(t, w), sizeof *ids);
    return ids;
}

weft_query *movers_query(weft_world *w) {
    return weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position), WEFT_TYPE(Velocity)}});
}

weft_query *wounded_query(weft_world *w, uint32_t index) {
    weft_query_desc desc = {.include = {WEFT_TYPE(Position), WEFT_TYPE(Health), tag_types[index % MAX_TAGS]}};
    return weft_query_create(w, &desc);
}

uint64_t sum_of(weft_world *w, const weft_type *type) {
    uint64_t sum = 0;
    size_t size = type->size;
    WEFT_EACH_MATCH(span, w, {.include = {type}}) {
        const Position *position = weft_column(span, Position);
        for (uint32_t i = 0; i < span->count; i++)
            sum += digest(&position[i], size ? weft_get_raw(w, span->entities[i], type) : NULL, size);
    }
    return sum;
}

void check_scene(trial *t, weft_world *w) {
    trial_check(t, sum_of(w, WEFT_TYPE(Velocity)));
    for (uint32_t k = 0; k < cargo_count(&t->scene); k++) trial_check(t, sum_of(w, cargo_types[k]));
    for (uint32_t k = 0; k < tag_count(&t->scene); k++) trial_check(t, sum_of(w, tag_types[k]));
}

void move_system(weft_span *span, double dt, void *ctx) {
    (void)dt, (void)ctx;
    move_span(span);
}
