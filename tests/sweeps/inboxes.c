/* Running out of memory with inboxes. */
#include "support/inboxes.h"
#include "scenes.h"

#include <weft/json.h>

static void count_received(weft_world *w, UNUSED double dt, void *ctx) {
    stage *s = ctx;
    s->heard += (int)(weft_inbox_count(w, Hit) + weft_inbox_count(w, Label) + weft_inbox_count(w, Tracked));
}

static weft_result add_receiver(weft_world *w, stage *s, const char *name, weft_phase phase, const weft_type *extra) {
    return weft_system_add(
        w, &(weft_system_desc){name, phase, count_received, .ctx = s, .replace = true,
                               .receives = {WEFT_TYPE(Hit), WEFT_TYPE(Label), WEFT_TYPE(Tracked), extra}});
}

static weft_result observe_hits(weft_world *w, stage *s) {
    weft_result result = WEFT_OK;
    for (int i = 0; i < 10 && !result; i++)
        result = weft_observe(w, &(weft_observer_desc){.event = WEFT_TYPE(Hit), .run = count_events, .ctx = &s->heard});
    return result;
}

static void emit_in_job(weft_span *span, UNUSED void *ctx) {
    weft_emit(span->world, WEFT_WORLD, Label, {"made in a job"});
    weft_emit(span->world, WEFT_WORLD, Tracked, {2, NULL});
}

static weft_result emit_in_jobs(weft_world *w) {
    weft_query *query = weft_query_create(w, &(weft_query_desc){.include = {WEFT_TYPE(Position)}});
    return query ? weft_query_parallel(query, emit_in_job, NULL) : weft_last_error(w)->code;
}

static weft_result save_with(weft_world *w, stage *s,
                             weft_result (*save)(weft_world *, weft_bytes *, const weft_save_desc *)) {
    weft_bytes_free(w, &s->bytes);
    return save(w, &s->bytes, NULL);
}

ACT(hit_type, WHOLE, register_hit(w));
ACT(hit_observers, IN_PART, observe_hits(w, s));
ACT(add_fixed, WHOLE, add_receiver(w, s, "a", WEFT_PHASE_FIXED_UPDATE, NULL));
ACT(add_second, WHOLE, add_receiver(w, s, "b", WEFT_PHASE_FIXED_LAST, WEFT_TYPE(Frozen)));
ACT(add_frame, WHOLE, add_receiver(w, s, "c", WEFT_PHASE_UPDATE, NULL));
ACT(replace_fixed, WHOLE, add_receiver(w, s, "a", WEFT_PHASE_FIXED_FIRST, WEFT_TYPE(Wide)));
ACT(remove_fixed, WHOLE, weft_system_remove(w, "a"));
ACT(emit_plain, WHOLE, weft_emit(w, WEFT_WORLD, Hit, {1}));
ACT(emit_text, WHOLE, weft_emit(w, WEFT_WORLD, Label, {"a new text"}));
ACT(emit_hooked, WHOLE, weft_emit(w, WEFT_WORLD, Tracked, {1, NULL}));
ACT(emit_tag, WHOLE, weft_signal(w, WEFT_WORLD, Frozen));
ACT(emit_from_jobs, IN_PART, emit_in_jobs(w));
ACT(run_frame, IN_PART, weft_update(w, 1 / 60.0));

#define FILLED &hit_type, &add_fixed, &add_second, &add_frame, &emit_plain, &emit_text, &emit_hooked, &emit_tag

TEST(adding_systems_and_emitting) {
    SWEEP_AFTER(3, &population, &hit_type, &hit_observers, &add_fixed, &add_second, &add_frame, &emit_plain, &emit_text,
                &emit_hooked, &emit_tag, &replace_fixed, &emit_from_jobs, &run_frame, &emit_hooked, &remove_fixed,
                &run_frame);
}

/* The type of a built-in event stays registered when the rest of the call fails. */
ACT(receive_despawns, IN_PART, add_receiver(w, s, "d", WEFT_PHASE_FIXED_UPDATE, WEFT_TYPE(weft_on_despawn)));
ACT(despawn_heard, IN_PART, weft_despawn(w, s->e[ROOT]));

TEST(built_in_events) { SWEEP_AFTER(2, &population, &hit_type, &receive_despawns, &despawn_heard, &run_frame); }

ACT(make_checkpoint, WHOLE, GIVES(s->checkpoint = weft_checkpoint_create(w)));
ACT(save_checkpoint, WHOLE, weft_checkpoint_save(s->checkpoint));
ACT(restore_checkpoint, OR_FAILED, weft_checkpoint_restore(s->checkpoint));
ACT(roll_back, OR_FAILED, weft_rollback(s->checkpoint));
ACT(compact_inboxes, WHOLE, weft_compact(w, NULL, NULL));

TEST(checkpoints_of_inboxes) {
    SWEEP_AFTER(8, FILLED, &make_checkpoint, &save_checkpoint, &emit_hooked, &save_checkpoint, &run_frame,
                &compact_inboxes, &roll_back, &remove_fixed, &restore_checkpoint, &add_fixed, &run_frame);
}

ACT(save_binary, WHOLE, save_with(w, s, weft_save_memory));
ACT(load_binary, WHOLE, weft_load_memory(w, s->bytes.data, s->bytes.size, NULL));
ACT(save_text, WHOLE, save_with(w, s, weft_json_save_memory));
ACT(load_text, WHOLE, weft_json_load_memory(w, s->bytes.data, s->bytes.size, NULL));

TEST(saves_of_inboxes) {
    SWEEP_AFTER(8, FILLED, &save_binary, &emit_hooked, &remove_fixed, &load_binary, &save_text, &add_fixed, &run_frame,
                &load_text, &run_frame);
}
