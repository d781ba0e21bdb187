/* Timing and profiler hooks. */
#include "schedule/schedule.h"

void wf_schedule_note_observers(wf_schedule *schedule) {
    schedule->observed = schedule->timing || schedule->trace || wf_runs_one_by_one(schedule);
}

bool weft_system_at(const weft_world *w, uint32_t index, weft_system_info *info) {
    if (!w || !info || index >= w->schedule->systems.count) return false;
    const wf_system *system = w->schedule->systems.items[index];
    *info = (weft_system_info){system->name,
                               system->phase,
                               system->runs,
                               (double)system->last_nanoseconds * 1e-9,
                               (double)system->total_nanoseconds * 1e-9,
                               system->ctx};
    return true;
}

weft_result weft_timing_set_enabled(weft_world *w, bool enabled) {
    WF_TRY(wf_require(w, "weft_timing_set_enabled", WF_FORBID_READERS));
    w->schedule->timing = enabled;
    wf_schedule_note_observers(w->schedule);
    return WEFT_OK;
}

weft_result weft_profiler_set(weft_world *w, const weft_profiler *profiler) {
    WF_TRY(wf_require(w, "weft_profiler_set", WF_FORBID_READERS));
    w->schedule->profiler = profiler ? *profiler : (weft_profiler){0};
    wf_schedule_note_observers(w->schedule);
    return WEFT_OK;
}
