/* Raw arrays: the answers that via terms, sorting and trackers must give, with the least work that reaches them. */
#include "../follow.h"
#include "table.h"

/* Each child keeps the number of its parent, and asks in every frame. */
static void via(trial *t) {
    table rows = table_filled(t);
    uint32_t *parents = trial_array(t, rows.count, sizeof *parents);
    bool *tagged = trial_array(t, parent_count(&t->scene), sizeof *tagged);
    for (uint32_t i = 0; i < rows.count; i++) parents[i] = parent_of_child(t, i);
    for (uint32_t i = 0; i < parent_count(&t->scene); i++) tagged[i] = starts_tagged(i);
    churn_begin(t);
    const tag_change *next = draw_tag_changes(t);
    uint32_t count = tag_changes_per_frame(&t->scene);
    while (trial_next(t)) {
        trial_start(t, WHOLE);
        for (uint32_t frame = 0; frame < CHURN_FRAMES; frame++) {
            for (uint32_t i = 0; i < count; i++, next++) tagged[next->parent] = next->tagged;
            for (uint32_t i = 0; i < rows.count; i++)
                if (tagged[parents[i]]) advance(&rows.position[i], &rows.velocity[i]);
        }
        trial_stop(t);
    }
    table_check(t, &rows);
}

/* The order is known, so there is no time to report: this gives the checksum where no peer is installed. */
static void sorted(trial *t) {
    table rows = table_filled(t);
    ranking ranks = ranking_begin(t);
    while (trial_next(t)) {
        ranking_nudge(&ranks, t);
        uint64_t folded = 0;
        for (uint32_t place = 0; place < rows.count; place++) {
            Position *position = &rows.position[ranks.numbers[place]];
            take_key(position, &ranks);
            folded = fold_in_order(folded, position);
        }
        trial_check(t, folded);
    }
}

/* memcmp stops at a difference, so it is timed once the copy has caught up. It reads the values and no IDs. */
static void tracker_poll(trial *t) {
    table rows = table_filled(t);
    size_t bytes = rows.count * sizeof(Position);
    Position *copy = memcpy(trial_array(t, rows.count, sizeof *copy), rows.position, bytes);
    while (trial_next(t)) {
        uint32_t count = 0;
        for (uint32_t i = 0; i < rows.count; i++) {
            drift(&rows.position[i], t->pass);
            if (bits_of(&copy[i]) == bits_of(&rows.position[i])) continue;
            trial_check(t, digest(&copy[i], &rows.position[i], sizeof(Position)));
            copy[i] = rows.position[i];
            count++;
        }
        trial_start(t, WHOLE);
        int difference = memcmp((const void *)copy, (const void *)rows.position, bytes);
        trial_stop(t);
        trial_check(t, difference ? UINT64_MAX : count);
    }
}

const workload raw_follow[] = {
    {WORK_VIA, .run = via},
    {WORK_SORT_NEAR, .run = sorted},
    {WORK_SORT_FAR, .run = sorted},
    {WORK_TRACKER_POLL, .run = tracker_poll},
    {0},
};
