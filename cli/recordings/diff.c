/* `weft diff` of two recordings: putting into words where they part, and why. */
#include "../diff.h"
#include "../progress.h"
#include "recordings.h"

#include <float.h>

static const char indent[] = "  ";

/* ---- How the two were set up ---- */

static void show_timestep(double timestep) {
    char text[WEFT_MAX_REAL_TEXT];
    uint64_t bits;
    memcpy(&bits, &timestep, sizeof bits);
    weft_real_bits_to_text(WEFT_SCALAR_DOUBLE, bits, FLT_DIG, text);
    fputs(text, stdout);
}

static bool tell_of_timesteps(double a, double b) {
    if (a == b) return false;
    fputs("the timesteps differ: ", stdout);
    show_timestep(a);
    fputs(" != ", stdout);
    show_timestep(b);
    putchar('\n');
    return true;
}

static bool is_listed(const weft_type *const *list, const char *name) {
    while (*list && strcmp((*list)->name, name) != 0) list++;
    return *list != NULL;
}

static bool tell_of_unshared_inputs(const weft_type *const *list, const weft_type *const *other, const char *side) {
    bool has_any = false;
    for (; *list; list++) {
        if (is_listed(other, (*list)->name)) continue;
        fputs("the lists of inputs differ: ", stdout);
        show_text(stdout, (*list)->name);
        printf(" is only in the %s\n", side);
        has_any = true;
    }
    return has_any;
}

/* Gives whether they differ. */
static bool tell_of_setups(weft_recording *const pair[2]) {
    weft_recording_info a = weft_recording_describe(pair[0]), b = weft_recording_describe(pair[1]);
    bool differ = tell_of_timesteps(a.timestep, b.timestep);
    differ |= tell_of_unshared_inputs(a.inputs, b.inputs, "first");
    differ |= tell_of_unshared_inputs(b.inputs, a.inputs, "second");
    return differ;
}

static void tell_of_last_step(const weft_recording *recording, const char *side) {
    uint64_t last = weft_recording_steps(recording).last;
    if (step_at(recording, last).has_hash) return;
    printf("step %" PRIu64 " of the %s %s\n", last, side,
           weft_recording_describe(recording).stopped_by ? "has no hash: an error stopped the recording"
                                                         : "never ended");
}

static void tell_of_extents(weft_recording *const pair[2]) {
    weft_steps a = weft_recording_steps(pair[0]), b = weft_recording_steps(pair[1]);
    if (a.first != b.first || a.last != b.last)
        printf("the first has steps %" PRIu64 " to %" PRIu64 ", and the second %" PRIu64 " to %" PRIu64 "\n", a.first,
               a.last, b.first, b.last);
    tell_of_last_step(pair[0], "first");
    tell_of_last_step(pair[1], "second");
}

/* ---- Why they part ---- */

static bool list_inputs(tool *t, weft_recording *const pair[2], uint64_t step) {
    return read_inputs_of_both(t, pair, step) && list_differences(t, NULL, indent) != STATUS_ERROR;
}

static bool tell_of_first_inputs(tool *t, weft_recording *const pair[2], const comparison *found) {
    if (found->first_inputs == WEFT_NEVER) return true;
    bool had_no_effect = found->last_equal != WEFT_NEVER && found->first_inputs < found->last_equal;
    printf("the inputs first differ at step %" PRIu64 "%s:\n", found->first_inputs,
           had_no_effect ? ", with no effect on the hashes" : "");
    return list_inputs(t, pair, found->first_inputs);
}

static bool tell_of_recent_inputs(tool *t, weft_recording *const pair[2], const comparison *found) {
    if (found->first_inputs == WEFT_NEVER)
        puts("the inputs were the same up to there");
    else if (found->recent_inputs == WEFT_NEVER)
        printf("the inputs were the same at step %" PRIu64 "\n", found->last_equal);
    if (found->recent_inputs == WEFT_NEVER || found->recent_inputs == found->first_inputs) return true;
    printf("the inputs also differ at step %" PRIu64 ":\n", found->recent_inputs);
    return list_inputs(t, pair, found->recent_inputs);
}

/* Gives whether either was changed. */
static bool tell_of_changes(weft_recording *const pair[2], const comparison *found) {
    for (uint64_t step = found->last_equal; step < found->differing; step++) {
        bool a = step_at(pair[0], step).was_changed, b = step_at(pair[1], step).was_changed;
        if (!a && !b) continue;
        const char *who = a && b ? "both were" : a ? "the first was" : "the second was";
        printf("%s changed between steps %" PRIu64 " and %" PRIu64 ", by more than the inputs\n", who, step, step + 1);
        return true;
    }
    return false;
}

static bool tell_of_parting(tool *t, weft_recording *const pair[2], const comparison *found, bool setups_differ) {
    printf("first step whose hashes differ: %" PRIu64 "\n", found->differing);
    if (found->last_equal == WEFT_NEVER)
        puts("no step before it is equal: they began differently, or parted before the steps that both have");
    else
        printf("last equal step before it: %" PRIu64 "\n", found->last_equal);
    if (found->equal_again != WEFT_NEVER)
        printf("the hashes are equal again at step %" PRIu64 "\n", found->equal_again);
    if (!tell_of_first_inputs(t, pair, found)) return false;
    if (found->last_equal == WEFT_NEVER) return true;
    if (!tell_of_recent_inputs(t, pair, found)) return false;
    if (!tell_of_changes(pair, found) && found->recent_inputs == WEFT_NEVER && !setups_differ)
        puts("neither was changed between steps just before, so the game is not deterministic");
    return true;
}

/* ---- Keyframes ---- */

static uint64_t next_shared_keyframe(weft_recording *const pair[2], uint64_t step) {
    step = next_keyframe(pair[0], step);
    while (step != WEFT_NEVER && !step_at(pair[1], step).has_keyframe) step = next_keyframe(pair[0], step + 1);
    return step;
}

static bool list_keyframes(tool *t, weft_recording *const pair[2], uint64_t step) {
    selection chosen = {0};
    for (size_t i = 0; i < 2; i++)
        if (!read_keyframe(t, &t->inputs[i], pair[i], step) || !select_in(t, t->inputs[i].document, &chosen))
            return false;
    if (!is_found(t, &chosen)) {
        char subject[sizeof "neither keyframe of step 18446744073709551615 has"];
        snprintf(subject, sizeof subject, "neither keyframe of step %" PRIu64 " has", step);
        complain_of_selection(t, &chosen, subject);
        return false;
    }
    printf("differences in the keyframes of step %" PRIu64 ":\n", step);
    int status = list_differences(t, &chosen, indent);
    if (status == STATUS_OK) printf("%snone\n", indent);
    return status != STATUS_ERROR;
}

/* With no keyframes to list, a misspelt --entity or --type would otherwise pass for one that is equal. */
static bool check_selection(tool *t, weft_recording *const pair[2]) {
    selection chosen = {0};
    for (size_t i = 0; i < 2; i++) {
        weft_steps steps = weft_recording_steps(pair[i]);
        uint64_t step = next_keyframe(pair[i], steps.first);
        progress_stage("searching", t->inputs[i].path);
        while (step != WEFT_NEVER && !is_found(t, &chosen)) {
            if (!read_keyframe(t, &t->inputs[i], pair[i], step) || !select_in(t, t->inputs[i].document, &chosen))
                return false;
            progress_advance(step - steps.first, steps.last - steps.first);
            step = next_keyframe(pair[i], step + 1);
        }
    }
    if (!is_found(t, &chosen)) complain_of_selection(t, &chosen, "no keyframe of either file has");
    return is_found(t, &chosen);
}

/* ---- The whole ---- */

static bool tell_of_agreement(tool *t, weft_recording *const pair[2], const comparison *found) {
    printf("the hashes are equal from step %" PRIu64 " to %" PRIu64 "%s\n", found->shared.first, found->last_equal,
           found->first_inputs == WEFT_NEVER ? ", and so are the inputs" : "");
    return tell_of_first_inputs(t, pair, found);
}

static int tell(tool *t, weft_recording *const pair[2], const comparison *found) {
    uint64_t keyframe = next_shared_keyframe(pair, found->differing);
    if (keyframe == WEFT_NEVER && !check_selection(t, pair)) return STATUS_ERROR;
    progress_erase();
    bool setups_differ = tell_of_setups(pair);
    tell_of_extents(pair);
    if (found->differing == WEFT_NEVER) {
        if (!tell_of_agreement(t, pair, found)) return STATUS_ERROR;
        return setups_differ || found->first_inputs != WEFT_NEVER ? STATUS_DIFFERENT : STATUS_OK;
    }
    if (!tell_of_parting(t, pair, found, setups_differ)) return STATUS_ERROR;
    if (keyframe != WEFT_NEVER) return list_keyframes(t, pair, keyframe) ? STATUS_DIFFERENT : STATUS_ERROR;
    printf("no step from %" PRIu64 " on has a keyframe in both, so only the game can show what differs\n",
           found->differing);
    return STATUS_DIFFERENT;
}

int run_recording_diff(tool *t) {
    weft_recording *pair[2];
    for (size_t i = 0; i < 2; i++) {
        pair[i] = open_recording(t, &t->inputs[i]);
        if (!pair[i]) return STATUS_ERROR;
    }
    weft_steps a = weft_recording_steps(pair[0]), b = weft_recording_steps(pair[1]);
    comparison found = {.shared = {a.first > b.first ? a.first : b.first, a.last < b.last ? a.last : b.last}};
    if (!compare_steps(t, pair, &found)) return STATUS_ERROR;
    if (found.differing != WEFT_NEVER || found.last_equal != WEFT_NEVER) return tell(t, pair, &found);
    complain(NULL,
             "no step has a hash in both recordings, so they cannot be compared: the first has steps %" PRIu64
             " to %" PRIu64 ", and the second %" PRIu64 " to %" PRIu64,
             a.first, a.last, b.first, b.last);
    return STATUS_ERROR;
}
