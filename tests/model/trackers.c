/* Trackers. Each feeds a mirror, which is told of nothing else and must equal the reference after every poll. */
#include "game.h"

typedef struct mirrored {
    weft_entity id;
    int64_t number;
} mirrored;

static mirrored mirrors[TRACKER_COUNT][MAX_POPULATION + 1];

static int64_t number_with_target(int64_t number, weft_entity target) {
    return target ? number ^ (int64_t)scramble(target) : number;
}

static int64_t number_in(int type, const void *values, uint32_t count) {
    if (is_buffer(type)) return number_of_items(type, values, count);
    REQUIRE(count == (values != NULL), "a change has %u values of %s", count, roles[type].name);
    return values ? number_with_target(unpack(type, values), target_in(type, values)) : 0;
}

static uint64_t digest_of_changes(const follower *f) {
    uint64_t digest = 0;
    for (uint32_t i = 0; i < f->count; i++) {
        const weft_change *c = &f->changes[i];
        digest = scramble(digest + c->entity) + (uint64_t)number_in(f->type, c->before, c->before_count);
        digest = scramble(digest) + (uint64_t)number_in(f->type, c->now, c->now_count);
    }
    return digest;
}

bool choose_tracker_call(call *c) {
    c->index = (int)pick(TRACKER_COUNT);
    if (c->kind == CALL_POLL && game.followers[c->index].tracker) return true;
    c->kind = CALL_TRACK;
    c->first = pick(QUERY_COUNT);
    c->values[c->value_count++] = (value){.type = choose_from(game.palette)};
    return !trace.depth;
}

weft_result replace_tracker(const call *c) {
    follower *f = &game.followers[c->index];
    weft_tracker *made = weft_tracker_create_raw(game.watchers[c->first].query, handles[c->values[0].type]);
    if (!made) return game.last_error;
    weft_tracker_destroy(f->tracker);
    *f = (follower){.tracker = made, .type = c->values[0].type, .filter = ref.queries[c->first]};
    memset(mirrors[c->index], 0, (ref.max_entities + 1) * sizeof(mirrored));
    return WEFT_OK;
}

static void apply_change(int index, const weft_change *c) {
    follower *f = &game.followers[index];
    REQUIRE(slot_of(c->entity) <= ref.max_entities, "tracker #%d tells of no entity", index);
    mirrored *m = &mirrors[index][slot_of(c->entity)];
    int64_t before = number_in(f->type, c->before, c->before_count), after = number_in(f->type, c->now, c->now_count);
    REQUIRE(c->before ? m->id == c->entity && m->number == before : !m->id,
            "tracker #%d is wrong about what it last told of " ID, index, ID_PARTS(c->entity));
    REQUIRE(c->before && c->now ? before != after : c->before || c->now, "tracker #%d tells of " ID " for no reason",
            index, ID_PARTS(c->entity));
    *m = (mirrored){c->now ? c->entity : WEFT_NONE, after};
    f->former_tokens += holds_token(f->type, before);
    f->tokens += holds_token(f->type, after) - holds_token(f->type, before);
}

weft_result poll_tracker(const call *c) {
    follower *f = &game.followers[c->index];
    REQUIRE(digest_of_changes(f) == f->digest, "the last changes of tracker #%d did not keep", c->index);
    uint64_t errors_before = game.error_count;
    f->changes = weft_tracker_poll(f->tracker, &f->count);
    f->digest = digest_of_changes(f);
    if (game.error_count > errors_before) {
        REQUIRE(!f->count, "a poll that failed gave changes");
        return game.last_error;
    }
    f->former_tokens = 0;
    for (uint32_t i = 0; i < f->count; i++) apply_change(c->index, &f->changes[i]);
    return WEFT_OK;
}

static void check_order(int index) {
    const follower *f = &game.followers[index];
    uint32_t i = 0;
    while (i < f->count && !f->changes[i].now) i++;
    for (int group = 0; group < (f->filter.grouped ? GROUP_COUNT : 1) && i < f->count; group++) {
        WEFT_EACH(span, game.everything) {
            if (f->filter.grouped && rank_of_group(group_of(find(span->entities[0])->has)) != group) continue;
            for (uint32_t row = 0; row < span->count && i < f->count; row++)
                i += f->changes[i].now && f->changes[i].entity == span->entities[row];
        }
    }
    REQUIRE(i == f->count, "tracker #%d tells of " ID " out of order", index, ID_PARTS(f->changes[i].entity));
}

void check_tracker(int index) {
    const follower *f = &game.followers[index];
    for (uint32_t slot = 0; slot <= ref.max_entities; slot++) {
        const entity *e = &now.slots[slot];
        const mirrored *m = &mirrors[index][slot];
        if (!(e->has & ONLY(f->type)) || !matches(&f->filter, e)) {
            REQUIRE(!m->id, "tracker #%d missed that " ID " left", index, ID_PARTS(m->id));
            continue;
        }
        edge held = first_value(e, f->type);
        REQUIRE(m->id == e->id && m->number == number_with_target(held.number, held.target),
                "tracker #%d missed a change of " ID, index, ID_PARTS(e->id));
    }
    check_order(index);
}
