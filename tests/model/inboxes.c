/* Inboxes. The reference keeps of each only how many events it holds, and a digest of them. */
#include "game.h"

const weft_type *event_handle(int event) {
    switch (event) {
    case PING_EVENT: return WEFT_TYPE(Ping);
    case SPAWN_EVENT: return WEFT_TYPE(weft_on_spawn);
    case DESPAWN_EVENT: return WEFT_TYPE(weft_on_despawn);
    case RESTORE_EVENT: return WEFT_TYPE(weft_on_after_restore);
    default: return handles[event];
    }
}

/* The order of the events of one call is Weft's choice, which the reference learns only from an observer. */
static bool is_in_known_order(int event) {
    return event == SPAWN_EVENT ? ref.hears_spawns : event != DESPAWN_EVENT || ref.hears_despawns;
}

static void put_event(inbox *box, int event, int64_t number) {
    box->count++;
    box->digest = (is_in_known_order(event) ? scramble(box->digest) : box->digest) + scramble((uint64_t)number);
}

static inbox *inbox_of(const system_plan *s, int event) {
    if (event == RESTORE_EVENT) return &ref.systems[s->name].restores;
    return &now.systems[pace_of(s->phase)][s->name].inboxes[event_index(event)];
}

void post(int event, int64_t number) {
    for (int name = 0; name < SYSTEM_COUNT; name++) {
        const system_plan *s = ref.systems[name].plan;
        if (s && s->receives & ONLY(event)) put_event(inbox_of(s, event), event, number);
    }
}

void tell_world(notice n, void (*deliver)(notice)) {
    if (n.kind == NOTICE_SPAWNED ? ref.hears_spawns : ref.hears_despawns)
        deliver(n);
    else
        post_notice(&n);
}

void post_notice(const notice *n) {
    if (n->kind == NOTICE_SPAWNED) post(SPAWN_EVENT, (int64_t)n->entity);
    if (n->kind == NOTICE_DESPAWNED) post(DESPAWN_EVENT, (int64_t)n->entity);
}

static uint64_t digest_with(uint64_t digest, inbox box) { return scramble(digest + box.count) + box.digest; }

uint64_t take_inboxes(const system_plan *s) {
    uint64_t digest = 0;
    EACH_TYPE(event, s->receives) {
        digest = digest_with(digest, *inbox_of(s, event));
        if (event == SHARED) ref.tokens_being_read = inbox_of(s, event)->count;
        *inbox_of(s, event) = (inbox){0};
    }
    return digest;
}

static int64_t number_of_event(int event, const char *events, uint32_t index) {
    size_t size = event_handle(event)->size;
    if (!size) return 0;
    const void *bytes = events + index * size;
    switch (event) {
    case PING_EVENT: return ((const Ping *)bytes)->salt;
    case SPAWN_EVENT: return (int64_t)((const weft_on_spawn *)bytes)->entity;
    case DESPAWN_EVENT: return (int64_t)((const weft_on_despawn *)bytes)->entity;
    default: return unpack(event, bytes);
    }
}

uint64_t read_inboxes(const weft_world *w, const system_plan *s) {
    uint64_t digest = 0;
    EACH_TYPE(event, s->receives) {
        const weft_type *type = event_handle(event);
        uint32_t count = weft_inbox_count_raw(w, type), listed = count;
        const char *events = type->size ? weft_inbox_raw(w, type, &listed) : NULL;
        REQUIRE(listed == count, "system #%d has %u of %s, and %u are listed", s->name, count, type->name, listed);
        inbox box = {0};
        for (uint32_t i = 0; i < count; i++) put_event(&box, event, number_of_event(event, events, i));
        digest = digest_with(digest, box);
    }
    return digest;
}

uint64_t digest_of_fixed_inboxes(void) {
    uint64_t digest = 0;
    for (int name = 0; name < SYSTEM_COUNT; name++)
        for (int i = 0; i < EVENT_COUNT; i++) digest = digest_with(digest, now.systems[EACH_STEP][name].inboxes[i]);
    return digest;
}

long tokens_in_inboxes(const contents *c) {
    long tokens = 0;
    for (int p = 0; p < PACE_COUNT; p++)
        for (int name = 0; name < SYSTEM_COUNT; name++)
            tokens += c->systems[p][name].inboxes[event_index(SHARED)].count;
    return tokens;
}

void hand_over_inboxes(const system_plan *old, const system_plan *heir) {
    type_set taken_over = pace_of(old->phase) == pace_of(heir->phase) ? heir->receives : 0;
    EACH_TYPE(event, old->receives & ~taken_over) * inbox_of(old, event) = (inbox){0};
}

uint64_t count_waiting(const system_plan *s) {
    uint64_t count = 0;
    EACH_TYPE(event, s->receives) count += inbox_of(s, event)->count;
    return count;
}
