/* Making, finding and releasing attachments. */
#include "support/attachments.h"

#define ATTACH(w, ...) weft_attachment_create(w, &(weft_attachment_desc){__VA_ARGS__})

TEST(attachment_is_zeroed_and_aligned) {
    static const unsigned char zeros[100] = {0};
    assert_aligned(ATTACH(w, .size = 1), alignof(max_align_t));
    for (size_t align = 1; align <= WEFT_MAX_ALIGN; align *= 2) {
        void *made = ATTACH(w, .size = sizeof zeros, .align = align);
        assert_aligned(made, align);
        assert_memory_equal(made, zeros, sizeof zeros);
        memset(made, 0xFF, sizeof zeros);
        weft_attachment_release(made);
    }
}

TEST(bad_alignment_or_size_is_refused) {
    assert_nothing(f, ATTACH(w, .size = 8, .align = 24), WEFT_ERROR_ARGUMENT, "weft_attachment_create", "24");
    assert_nothing(f, ATTACH(w, .align = 2 * (size_t)WEFT_MAX_ALIGN), WEFT_ERROR_ARGUMENT, "weft_attachment_create",
                   "256");
    assert_nothing(f, ATTACH(w, .size = SIZE_MAX - 8), WEFT_ERROR_MEMORY, "weft_attachment_create", "memory");
}

TEST(name_is_copied_and_is_taken_until_the_attachment_ends) {
    char name[] = "physics";
    void *physics = ATTACH(w, .name = name), *audio = ATTACH(w, .name = "audio");
    name[0] = 'x';
    assert_ptr_not_equal(physics, audio);
    assert_ptr_equal(weft_attachment_find(w, "physics"), physics);
    assert_null(weft_attachment_find(w, name));
    assert_nothing(f, ATTACH(w, .name = "audio"), WEFT_ERROR_CONFLICT, "weft_attachment_create", "audio");
    assert_ptr_equal(weft_attachment_find(w, "audio"), audio);

    weft_attachment_release(audio);
    assert_null(weft_attachment_find(w, "audio"));
    assert_non_null(ATTACH(w, .name = "audio"));
}

TEST(released_attachments_give_their_memory_back_in_any_order) {
    weft_attachment_release(ATTACH(w, .name = "warm-up"));
    size_t bytes = f->heap.bytes;
    speaker *a = attach_speaker(w, f, "a"), *b = attach_speaker(w, f, "b"), *c = attach_speaker(w, f, "c");
    weft_attachment_release(b);
    weft_attachment_release(c);
    weft_attachment_release(a);
    assert_notes(f, "~b ~c ~a");
    assert_int_equal(f->heap.bytes, bytes);
}

TEST(attachment_is_no_part_of_the_simulation) {
    weft_checkpoint *before = saved_now(w);
    uint64_t hash = hash_of(w);
    int *number = ATTACH(w, .name = "number", .size = sizeof *number);
    *number = 7;
    assert_int_equal(hash_of(w), hash);
    assert_restores(w, before, hash);
    assert_ok(weft_clear_entities(w));
    assert_ok(weft_compact(w, NULL, NULL));
    assert_int_equal(*(int *)weft_attachment_find(w, "number"), 7);
}

static void make_find_and_release(weft_world *w, fixture *f) {
    speaker *made = ATTACH(w, .name = "brief", .size = sizeof *made, .drop = drop_speaker);
    assert_ptr_equal(weft_attachment_find(w, "brief"), made);
    *made = (speaker){f, "brief"};
    weft_attachment_release(made);
    assert_notes(f, "~brief");
    f->calls = weft_may_set_up(w);
}

TEST(attachments_work_at_every_moment_and_setting_up_does_not) {
    for (moment when = AT_REST; when < MOMENT_COUNT; when++) {
        fixture_reopen(f, NULL);
        f->calls = -1;
        at_moment(f, when, make_find_and_release);
        assert_int_equal(f->calls, when < IN_JOB);
    }
}

static void try_to_spawn(void *attachment) {
    fixture *f = *(fixture **)attachment;
    f->calls += weft_is_alive(f->w, f->a) && !weft_may_set_up(f->w) && !weft_spawn_empty(f->w);
}

TEST(drop_runs_as_a_hook) {
    f->a = weft_spawn_empty(w);
    fixture **made = ATTACH(w, .size = sizeof(fixture *), .drop = try_to_spawn);
    *made = f;
    weft_attachment_release(made);
    assert_int_equal(f->calls, 1);
    assert_error(f, WEFT_ERROR_STATE, "weft_spawn", "hook");
    assert_true(weft_spawn_empty(w));
}

/* An attachment that is the user of another. */
typedef struct keeper {
    speaker self;
    speaker *kept;
} keeper;

static void drop_keeper(void *attachment) {
    keeper *ending = attachment;
    note(ending->self.f, "~%s(%s)", ending->self.word, ending->kept->word);
    weft_attachment_release(ending->kept);
}

static keeper *attach_keeper(weft_world *w, fixture *f) {
    keeper *made = ATTACH(w, .size = sizeof *made, .drop = drop_keeper);
    made->self = (speaker){f, "keeper"};
    return made;
}

TEST(drop_may_release_another_attachment) {
    keeper *outer = attach_keeper(w, f);
    outer->kept = attach_speaker(w, f, "inner");
    weft_attachment_release(outer);
    assert_notes(f, "~keeper(inner) ~inner");
}

TEST(world_drops_what_is_left_once_newest_first_and_frees_it_afterwards) {
    speaker *older = attach_speaker(w, f, "older");
    attach_keeper(w, f)->kept = older;
    keeper *last = attach_keeper(w, f);
    last->kept = attach_speaker(w, f, "newer");
    fixture_close(f);
    assert_notes(f, "~newer ~keeper(newer) ~keeper(older) ~older");
}

static void count_values_left(void *attachment) {
    fixture *f = *(fixture **)attachment;
    note(f, "%d values", (int)f->ledger.live);
    assert_nothing(f, ATTACH(f->w, .size = 1), WEFT_ERROR_STATE, "weft_attachment_create", "being destroyed");
}

TEST(world_drops_attachments_after_its_values_and_then_makes_none) {
    *(fixture **)ATTACH(w, .size = sizeof(fixture *), .drop = count_values_left) = f;
    weft_entity e = weft_spawn(w, WEFT_DEFAULT(Tracked));
    saved_now(w);
    assert_non_null(weft_prefab_from_entity(w, "tracked", e));
    assert_non_null(weft_tracker_poll(weft_tracker_create(QUERY_OF(w, Tracked), Tracked), NULL));
    fixture_close(f);
    assert_notes(f, "0 values");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
