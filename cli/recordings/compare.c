/* Going through the steps of two recordings, for where their hashes and their inputs part. */
#include "../progress.h"
#include "recordings.h"

/* What a game without inputs has. It is given to a side only so that the other's inputs can be listed. */
static bool make_empty_save(tool *t, input *in) {
    weft_document empty = {.has_resources = true};
    empty.slot_count = 1;
    return weft_document_encode(t->world, &empty, &in->save) == WEFT_OK;
}

static bool read_saves_of_inputs(tool *t, weft_recording *const pair[2], uint64_t step) {
    return read_step_inputs(t, &t->inputs[0], pair[0], step) && read_step_inputs(t, &t->inputs[1], pair[1], step);
}

static bool decode_inputs(tool *t, input *in) {
    return (in->save.size || make_empty_save(t, in)) && decode_input(t, in);
}

bool read_inputs_of_both(tool *t, weft_recording *const pair[2], uint64_t step) {
    return read_saves_of_inputs(t, pair, step) && decode_inputs(t, &t->inputs[0]) && decode_inputs(t, &t->inputs[1]);
}

static bool note_difference(const weft_difference *difference, void *differ) {
    (void)difference;
    *(bool *)differ = true;
    return false;
}

/* Equal bytes settle it. Other bytes may still hold the same values, as they do if fields are in another order. */
static bool compare_inputs(tool *t, weft_recording *const pair[2], uint64_t step, bool *differ) {
    input *a = &t->inputs[0], *b = &t->inputs[1];
    *differ = false;
    if (!read_saves_of_inputs(t, pair, step)) return false;
    if (a->save.size == b->save.size && (!a->save.size || memcmp(a->save.data, b->save.data, a->save.size) == 0))
        return true;
    return decode_inputs(t, a) && decode_inputs(t, b) &&
           weft_document_diff(t->world, a->document, b->document, note_difference, differ) == WEFT_OK;
}

/* Finds the first step whose inputs differ, from `first` up to and not including `end`. */
static bool find_differing_inputs(tool *t, weft_recording *const pair[2], uint64_t first, uint64_t end,
                                  uint64_t *found) {
    *found = WEFT_NEVER;
    progress_stage("comparing steps", NULL);
    for (uint64_t step = first; step < end && *found == WEFT_NEVER; step++) {
        bool differ;
        if (!compare_inputs(t, pair, step, &differ)) return false;
        if (differ) *found = step;
        if ((step - first + 1) % PROGRESS_STRIDE == 0) progress_advance(step - first + 1, end - first);
    }
    return true;
}

/* The hashes are in memory, so this is quick beside opening the files. */
static void compare_hashes(weft_recording *const pair[2], comparison *found) {
    found->differing = found->last_equal = found->equal_again = WEFT_NEVER;
    for (uint64_t step = found->shared.first; step <= found->shared.last; step++) {
        weft_step_info a = step_at(pair[0], step), b = step_at(pair[1], step);
        if (!a.has_hash || !b.has_hash) continue;
        if (found->differing == WEFT_NEVER) {
            *(a.hash == b.hash ? &found->last_equal : &found->differing) = step;
        } else if (a.hash == b.hash) {
            found->equal_again = step;
            return;
        }
    }
}

/* A step's inputs lead to the next step. */
bool compare_steps(tool *t, weft_recording *const pair[2], comparison *found) {
    compare_hashes(pair, found);
    uint64_t end = found->differing == WEFT_NEVER ? found->shared.last : found->differing;
    if (!find_differing_inputs(t, pair, found->shared.first, end, &found->first_inputs)) return false;
    found->recent_inputs = found->first_inputs;
    if (found->last_equal == WEFT_NEVER || found->first_inputs >= found->last_equal) return true;
    return find_differing_inputs(t, pair, found->last_equal, end, &found->recent_inputs);
}
