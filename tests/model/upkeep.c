/* What the calls on a whole world do: clear, compact, checkpoints and saves. */
#include "game.h"

static bool any_entity_has(type_set types) {
    EACH_ALIVE(e) {
        if (e->has & types) return true;
    }
    return false;
}

static void remove_everything(void) {
    for (entity *e = now.slots; e < now.slots + now.slot_count; e++) {
        if (e->life == FREE) continue;
        change before = begin_change(e);
        release(e);
        end_change(&before, true);
    }
}

static void count_everything_as_changed(void) {
    ref.all_touched = ++ref.time;
    EACH_ALIVE(e) e->moved = ref.time;
}

static outcomes clear(void) {
    size_t mark = due_mark();
    ref.defers = 0;
    ref.log.count = 0;
    remove_everything();
    settle(mark);
    return SUCCESS;
}

static outcomes take(snapshot *s) {
    copy_contents(&s->contents, &now);
    for (uint32_t slot = 0; slot < now.slot_count; slot++) s->contents.slots[slot].has &= ~LOCAL;
    s->taken = true;
    return SUCCESS;
}

static void keep_local_values(const contents *before) {
    for (const entity *old = before->slots; old < before->slots + before->slot_count; old++) {
        entity *e = find_alive(old->id);
        EACH_TYPE(type, e ? old->has & LOCAL : 0) {
            e->has |= ONLY(type);
            e->numbers[type] = old->numbers[type];
        }
    }
}

static outcomes restore(const snapshot *s, bool frames_go_on) {
    if (!s->taken) return OUTCOME(WEFT_ERROR_STATE) | OUTCOME(WEFT_ERROR_ARGUMENT);
    static contents before;
    copy_contents(&before, &now);
    copy_contents(&now, &s->contents);
    keep_local_values(&before);
    if (frames_go_on) {
        now.frame = before.frame;
        now.frames_begun = before.frames_begun;
        memcpy(now.systems[EACH_FRAME], before.systems[EACH_FRAME], sizeof now.systems[EACH_FRAME]);
    }
    post(RESTORE_EVENT, 0);
    count_everything_as_changed();
    return SUCCESS;
}

static outcomes load(void) {
    size_t mark = due_mark();
    remove_everything();
    copy_contents(&now, &saved.contents);
    for (int name = 0; name < SYSTEM_COUNT; name++)
        memset(now.systems[EACH_FRAME][name].inboxes, 0, EVENT_COUNT * sizeof(inbox));
    EACH_ALIVE(e) {
        EACH_TYPE(type, TRANSIENT) remove_type(e, type);
        e->audience.count = 0;
        end_change(&(change){.entity = e}, true);
    }
    count_everything_as_changed();
    settle(mark);
    return SUCCESS;
}

/* The reference is not told what callbacks hear meanwhile, but their counts of rows have to come out even. */
void set_aside_and_back(void) {
    game.reactions_left = 0;
    size_t traced = trace.steps.count;
    REQUIRE_OK(weft_replay_begin(game.w, &(weft_replay_desc){.set_aside = true}));
    REQUIRE(!weft_world_stats(game.w).entities, "a world that is set aside still has entities");
    if (game.save.data && !game.save_is_json && one_in(2))
        REQUIRE_OK(weft_load_memory(game.w, game.save.data, game.save.size, &(weft_load_desc){.keep_frames = true}));
    REQUIRE_OK(weft_replay_end(game.w));
    trace.steps.count = traced;
    count_everything_as_changed();
    game.looked_up = 0;
}

outcomes follow_upkeep(const call *c) {
    if (ref.loops || (ref.defers && c->kind != CALL_CLEAR)) return OUTCOME(WEFT_ERROR_STATE);
    if (ref.is_stepping && c->kind != CALL_RESERVE) return OUTCOME(WEFT_ERROR_STATE);
    switch (c->kind) {
    case CALL_RESERVE: return now.used + c->count > ref.max_entities ? OUTCOME(WEFT_ERROR_LIMIT) : SUCCESS;
    case CALL_CLEAR: return clear();
    case CALL_COMPACT: ref.all_touched = ++ref.time; return SUCCESS;
    case CALL_CHECKPOINT: return any_entity_has(UNIQUES & ~LOCAL) ? CANNOT_DUPLICATE : take(&checkpoints[c->index]);
    case CALL_RESTORE: return restore(&checkpoints[c->index], c->on);
    case CALL_SAVE: return take(&saved);
    default: return load();
    }
}
