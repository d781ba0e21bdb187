/* Putting the world at a step. A seek that follows another backward leaves waypoints 2, 4, 8 and so on steps before its
 * target, so going back through an interval replays each of its steps only a logarithmic number of times. */
#include "recording.h"

/* So near, going on is better than loading a keyframe: it is checked, and the game keeps its local components. */
enum { NEAR_STEPS = 8 };

/* ---- One step ---- */

static weft_result load_save(weft_recording *r, weft_bytes save, uint64_t step) {
    WF_TRY(wf_recording_load(r, save));
    if (weft_world_time(r->w).step == step) return WEFT_OK;
    return wf_recording_fail(r, WEFT_ERROR_FORMAT, "the keyframe of step %" PRIu64 " is of another; use another copy",
                             step);
}

/* That it hashes otherwise is no error yet, since a keyframe is to open after its structs have changed. */
static weft_result load_keyframe(weft_recording *r, const wf_body *keyframe, uint64_t step) {
    uint64_t saved, loaded;
    WF_TRY(wf_recording_unpack(r, keyframe, &r->unpacked, &saved));
    WF_TRY(load_save(r, r->unpacked, step));
    WF_TRY(wf_recording_hash(r, &loaded));
    r->misloaded = loaded == saved ? WEFT_NEVER : step;
    return WEFT_OK;
}

weft_result wf_recording_prepare_step(weft_recording *r, uint64_t step) {
    const wf_step *from = wf_timeline_at(&r->timeline, step);
    if (from->change) WF_TRY(load_keyframe(r, from->change, step));
    WF_TRY(wf_recording_unpatch(r, from->inputs, &r->unpacked));
    return wf_recording_load_inputs(r, r->unpacked);
}

static weft_result refuse_difference(weft_recording *r, uint64_t step) {
    double timestep = weft_world_time(r->w).timestep;
    char why[WEFT_MAX_MESSAGE] =
        "; replay with the same systems, prefabs and enabled phases, keep all that fixed systems read in the world or "
        "among the inputs, which weft_sync_test checks, and set unmarked_writes if the game writes between steps "
        "through a pointer that it kept or got for reading";
    if (r->misloaded != WEFT_NEVER)
        (void)snprintf(why, sizeof why,
                       ", as step %" PRIu64
                       " did when it was loaded; replay with the same structs, and let no observer "
                       "of a load change the simulation",
                       r->misloaded);
    else if (timestep != r->timestep)
        (void)snprintf(why, sizeof why, "; give the world the timestep that was recorded, %g s, and not %g s",
                       r->timestep, timestep);
    return wf_recording_fail(r, WEFT_ERROR_CONFLICT, "step %" PRIu64 " came out differently when it was replayed%s",
                             step, why);
}

/* The errors of a step that has been taken are the game's own, which it had the first time too. */
weft_result wf_recording_replay_step(weft_recording *r, uint64_t step, const bool *is_over) {
    weft_result result = wf_recording_step(r);
    if (weft_world_failed(r->w) || weft_world_time(r->w).step != step + 1)
        return result ? result : refuse_difference(r, step + 1);
    const wf_step *reached = wf_timeline_at(&r->timeline, step + 1);
    if (*is_over || !reached->has_hash) return WEFT_OK;
    uint64_t hash;
    WF_TRY(wf_recording_hash(r, &hash));
    if (hash != reached->hash) return result == WEFT_ERROR_MEMORY ? result : refuse_difference(r, step + 1);
    r->misloaded = WEFT_NEVER;
    return WEFT_OK;
}

static weft_result is_world_at(weft_recording *r, uint64_t step, bool *is_there) {
    const wf_step *recorded = wf_timeline_at(&r->timeline, step);
    uint64_t hash;
    *is_there = false;
    if (weft_world_failed(r->w) || weft_world_time(r->w).step != step || !recorded->has_hash) return WEFT_OK;
    WF_TRY(wf_recording_hash(r, &hash));
    *is_there = hash == recorded->hash;
    return WEFT_OK;
}

/* ---- Waypoints ---- */

void wf_recording_drop_waypoints(weft_recording *r, uint32_t kept) {
    while (r->waypoint_count > kept) weft_bytes_free(r->w, &r->waypoints[--r->waypoint_count].save);
}

static uint32_t count_waypoints_up_to(const weft_recording *r, uint64_t step) {
    uint32_t count = r->waypoint_count;
    while (count && r->waypoints[count - 1].step > step) count--;
    return count;
}

/* The game did not save here. So if its observers of a save change the world, the replay has to start again. */
static weft_result leave_waypoint(weft_recording *r, uint64_t step, bool *is_intact) {
    WF_TRY(wf_recording_save(r, &r->unpacked));
    WF_TRY(is_world_at(r, step, is_intact));
    r->saves_change_world = !*is_intact;
    if (!*is_intact) return WEFT_OK;
    r->waypoints[r->waypoint_count++] = (wf_waypoint){step, r->unpacked};
    r->unpacked = (weft_bytes){0};
    return WEFT_OK;
}

static bool is_waypoint_due(const weft_recording *r, uint64_t step, uint64_t target) {
    uint64_t left = target - step;
    const wf_step *recorded = wf_timeline_at(&r->timeline, step);
    return left > 1 && !(left & (left - 1)) && r->waypoint_count < WF_MOST_WAYPOINTS && !r->saves_change_world &&
           recorded->has_hash && !recorded->change;
}

/* ---- Seeking ---- */

/* The last step up to the target that can be loaded, or that a change makes it needless to load. */
static uint64_t find_start(const weft_recording *r, uint64_t target) {
    uint32_t count = count_waypoints_up_to(r, target);
    for (uint64_t step = target;; step--) {
        const wf_step *recorded = wf_timeline_at(&r->timeline, step);
        if (recorded->keyframe || (recorded->change && step < target)) return step;
        if (count && r->waypoints[count - 1].step == step) return step;
    }
}

static weft_result load_start(weft_recording *r, uint64_t step, uint64_t target) {
    const wf_step *recorded = wf_timeline_at(&r->timeline, step);
    if (recorded->change && step < target) return WEFT_OK;
    if (recorded->keyframe) return load_keyframe(r, recorded->keyframe, step);
    return load_save(r, r->waypoints[count_waypoints_up_to(r, step) - 1].save, step);
}

static weft_result replay_steps(weft_recording *r, uint64_t step, uint64_t target, bool leaves_waypoints,
                                bool *is_intact) {
    static const bool never = false;
    for (*is_intact = true; step < target && *is_intact;) {
        WF_TRY(wf_recording_prepare_step(r, step));
        WF_TRY(wf_recording_replay_step(r, step++, &never));
        if (leaves_waypoints && is_waypoint_due(r, step, target)) WF_TRY(leave_waypoint(r, step, is_intact));
    }
    return WEFT_OK;
}

static weft_result load_and_replay(weft_recording *r, uint64_t target, bool leaves_waypoints) {
    for (bool is_intact = false; !is_intact;) {
        uint64_t start = find_start(r, target);
        WF_TRY(load_start(r, start, target));
        WF_TRY(replay_steps(r, start, target, leaves_waypoints, &is_intact));
    }
    return WEFT_OK;
}

weft_result wf_recording_go_to(weft_recording *r, uint64_t step) { return load_and_replay(r, step, false); }

static weft_result seek_from(weft_recording *r, uint64_t from, uint64_t target) {
    bool has_sought = wf_timeline_has(&r->timeline, from), goes_on = false;
    wf_recording_drop_waypoints(r, count_waypoints_up_to(r, target));
    uint64_t start = find_start(r, target);
    if (r->waypoint_count && r->waypoints[r->waypoint_count - 1].step < start) wf_recording_drop_waypoints(r, 0);
    if (has_sought && from < target && (from >= start || target - from <= NEAR_STEPS))
        WF_TRY(is_world_at(r, from, &goes_on));
    if (goes_on) return replay_steps(r, from, target, false, &goes_on);
    return load_and_replay(r, target, has_sought && target < from);
}

weft_result wf_recording_begin_replay(weft_recording *r, const weft_replay_desc *desc) {
    WF_TRY(weft_replay_begin(r->w, desc));
    wf_recording_settle(r);
    r->call = desc->call;
    r->misloaded = WEFT_NEVER;
    return WEFT_OK;
}

weft_result weft_recording_seek(weft_recording *r, uint64_t step) {
    if (!r) return WEFT_ERROR_ARGUMENT;
    WF_TRY(wf_recording_begin_replay(r, &(weft_replay_desc){.call = __func__}));
    weft_result result = wf_recording_require_step(r, step);
    if (!result) {
        uint64_t from = r->sought;
        r->sought = WEFT_NEVER;
        result = seek_from(r, from, step);
    }
    if (!result) r->sought = step;
    weft_bytes_free(r->w, &r->unpacked);
    weft_result ended = weft_replay_end(r->w);
    return result ? result : ended;
}

bool weft_recording_is_replaying(const weft_recording *r) { return r && weft_is_replaying(r->w); }
