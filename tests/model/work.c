/* What a system that runs as jobs reads and writes. Each value that it writes depends on all that it read, so two
 * systems that run in the wrong order leave another world. */
#include "work.h"

static uint64_t digest_of_cell(int64_t number, weft_entity target, bool on) {
    return scramble((uint64_t)number + scramble(target + on));
}

/* ---- Weft's side ---- */

static bool is_own_row(const worker *by, weft_entity id) { return by->span && by->span->entities[by->row] == id; }

static bool weft_side_has(const worker *by, weft_entity id, int type) {
    return type == TREASURE ? weft_resource_raw(by->w, handles[type]) != NULL : weft_has_raw(by->w, id, handles[type]);
}

static const void *value_of(const worker *by, weft_entity id, int type) {
    if (type == TREASURE) return weft_resource_raw(by->w, handles[type]);
    if (!is_own_row(by, id) || is_relationship(type) || is_sparse(type)) return weft_get_raw(by->w, id, handles[type]);
    const char *column = weft_column_raw(by->span, handles[type]);
    return column ? column + (size_t)by->row * handles[type]->size : NULL;
}

static uint64_t weft_side_read(const worker *by, weft_entity id, int type) {
    bool on = ENABLEABLE & ONLY(type) && weft_is_enabled_raw(by->w, id, handles[type]);
    if (is_buffer(type)) return digest_of_cell(read_buffer(by->w, id, type), WEFT_NONE, on);
    if (!handles[type]->size) return digest_of_cell(0, WEFT_NONE, on);
    const void *bytes = value_of(by, id, type);
    REQUIRE(bytes, "a system was refused the %s of " ID, roles[type].name, ID_PARTS(id));
    return digest_of_cell(unpack(type, bytes), target_in(type, bytes), on);
}

static void weft_side_write(const worker *by, weft_entity id, int type, int64_t number) {
    if (is_buffer(type)) {
        write_buffer_row(by->w, id, type, number);
    } else if (type != TREASURE && is_own_row(by, id) && number % 2) {
        write_cell(by->span, by->row, type, number);
    } else {
        void *bytes =
            type == TREASURE ? weft_resource_mut_raw(by->w, handles[type]) : weft_get_mut_raw(by->w, id, handles[type]);
        REQUIRE(bytes, "system #%d may not write the %s of " ID, by->system->name, roles[type].name, ID_PARTS(id));
        overwrite(type, bytes, number);
    }
}

static void weft_side_flip(const worker *by, weft_entity id, int type, bool on) {
    weft_result result = weft_set_enabled_raw(by->w, id, handles[type], on);
    REQUIRE(!result || result == WEFT_ERROR_MEMORY, "system #%d may not flip " ID, by->system->name, ID_PARTS(id));
}

static weft_entity weft_side_reach(const worker *by, weft_entity id, int term) {
    (void)id;
    return weft_span_via(by->span, (uint32_t)term, by->row);
}

const side weft_side = {weft_side_has, weft_side_read, weft_side_write, weft_side_flip, weft_side_reach};

/* ---- The reference's side ---- */

static bool reference_has(const worker *by, weft_entity id, int type) {
    (void)by;
    return type == TREASURE ? now.treasure != 0 : find_alive(id) && find(id)->has & ONLY(type);
}

static uint64_t reference_read(const worker *by, weft_entity id, int type) {
    (void)by;
    if (type == TREASURE) return digest_of_cell(now.treasure, WEFT_NONE, false);
    edge first = first_value(find(id), type);
    return digest_of_cell(first.number, first.target, find(id)->on & ONLY(type));
}

static void reference_write(const worker *by, weft_entity id, int type, int64_t number) {
    (void)by;
    if (type == TREASURE)
        now.treasure = number;
    else
        write_row(find(id), type, number);
}

static void reference_flip(const worker *by, weft_entity id, int type, bool on) {
    (void)by;
    flip(find(id), type, on);
}

static weft_entity reference_reach(const worker *by, weft_entity id, int term) {
    return reached_by(&by->system->filter, term, find(id));
}

const side reference_side = {reference_has, reference_read, reference_write, reference_flip, reference_reach};

/* ---- Either side ---- */

static uint64_t read_types(const worker *by, uint64_t seen, weft_entity id, type_set types) {
    EACH_TYPE(type, types) seen = scramble(seen + (by->side->has(by, id, type) ? by->side->read(by, id, type) : 0));
    return seen;
}

static void write_types(const worker *by, uint64_t seen, weft_entity id, type_set types) {
    EACH_TYPE(type, types) {
        uint64_t chance = scramble(seen + (uint64_t)type);
        if (chance % 4 && by->side->has(by, id, type))
            by->side->write(by, id, type, 1 + (int64_t)(chance / 4 % (INIT_ADDS - 1)));
    }
}

type_set own_flips(const system_plan *s) { return s->has_query ? s->writes & ENABLEABLE : 0; }

uint64_t work_on(const worker *by, weft_entity id) {
    const system_plan *s = by->system;
    type_set readable = s->reads | s->writes | types_read_by(&s->filter),
             shared = readable & ~(s->parallel ? s->writes : 0);
    type_set writable = s->writes & (WRITABLE | BUFFERS | ONLY(TREASURE));
    uint64_t seen = read_types(by, by->start + id + s->salt, id, readable);
    weft_entity neighbour = game.neighbours[seen % NEIGHBOUR_COUNT];
    seen = read_types(by, seen, neighbour, shared);
    for (int term = 0; term < s->filter.via_count; term++) {
        weft_entity reached = by->side->reach(by, id, term);
        seen = read_types(by, seen + reached, reached, shared);
    }
    write_types(by, seen, id, writable);
    if (!s->parallel) write_types(by, ~seen, neighbour, writable);
    /* A system that stages has its flips among its planned calls, whose order the merge keeps. */
    EACH_TYPE(type, stages_in_jobs(s) ? 0 : own_flips(s)) {
        if (by->side->has(by, id, type)) by->side->flip(by, id, type, scramble(seen - (uint64_t)type) % 2);
    }
    return seen;
}

static uint64_t survey(const worker *by, uint64_t seen) {
    for (int i = 0; i < NEIGHBOUR_COUNT; i++)
        seen = read_types(by, seen, game.neighbours[i], game.palette | ONLY(TREASURE));
    return seen;
}

uint64_t survey_weft(weft_world *w) { return survey(&(worker){&weft_side, .w = w}, weft_world_time(w).step); }
uint64_t survey_reference(void) { return survey(&(worker){.side = &reference_side}, now.step); }
