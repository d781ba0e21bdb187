/* Types that keep their data outside their fields: visit_entities, load_fields and overwrite. */
#include "support/support.h"

/* Its ID is on the heap. A value that is given may point anywhere, or nowhere. */
WEFT_STRUCT(Squad, { weft_entity *leader; });
WEFT_STRUCT(Army, { Squad first; });

static bool box_id(void *to, const void *id) {
    weft_entity *leader = ((Squad *)to)->leader = calloc(1, sizeof *leader);
    if (id) memcpy(leader, id, sizeof *leader);
    return true;
}

static bool copy_squad(void *to, const void *from, UNUSED void *ctx) {
    return box_id(to, ((const Squad *)from)->leader);
}
static void drop_squad(void *value, UNUSED void *ctx) { free(((Squad *)value)->leader); }

static bool save_squad(const void *value, weft_write_fn *write, void *sink, UNUSED void *ctx) {
    return write(sink, ((const Squad *)value)->leader, sizeof(weft_entity));
}

static bool load_squad(void *value, const void *data, size_t size, UNUSED void *ctx) {
    return size == sizeof(weft_entity) && box_id(value, data);
}

static bool visit_squad(void *value, weft_id_fn *visit, void *visitor, UNUSED void *ctx) {
    return visit(((Squad *)value)->leader, visitor);
}

static bool load_old_squad(void *value, UNUSED const weft_document *document, const weft_document_type *saved,
                           const void *packed, UNUSED void *ctx) {
    weft_entity leader = 0;
    if (strcmp(saved->fields->name, "leader") != 0) return false;
    for (uint32_t i = 0; i < saved->size; i++) leader |= (weft_entity)((const unsigned char *)packed)[i] << 8 * i;
    return box_id(value, &leader);
}

#define SQUAD_HOOKS .copy = copy_squad, .drop = drop_squad, .save = save_squad, .load = load_squad

static weft_entity leader_of(weft_world *w, weft_entity e) { return *FIELD(w, e, Squad, leader); }

static void keep_new_id(UNUSED weft_entity saved, weft_entity made, void *f) { ((fixture *)f)->c = made; }

TEST(each_hook_needs_its_companion) {
    assert_refused(f, weft_register_component(w, Squad, .visit_entities = visit_squad), WEFT_ERROR_ARGUMENT,
                   "weft_register", "copy hook");
    assert_refused(f, weft_register_component(w, Squad, .load_fields = load_old_squad), WEFT_ERROR_ARGUMENT,
                   "weft_register", "load hooks");
    assert_ok(weft_register_component(w, Squad, .copy = copy_squad, .drop = drop_squad, .visit_entities = visit_squad));
    assert_refused(f, weft_register_component(w, Army, .copy = copy_squad, .drop = drop_squad), WEFT_ERROR_ARGUMENT,
                   "weft_register", "visit_entities hook would not be called");
}

static void keep_box(void *old, void *fresh, UNUSED void *ctx) {
    Squad kept = *(Squad *)old;
    *kept.leader = *((Squad *)fresh)->leader;
    *(Squad *)old = *(Squad *)fresh;
    *(Squad *)fresh = kept;
}

TEST(overwrite_keeps_a_box_at_its_address) {
    assert_refused(f, weft_register_component(w, Squad, .overwrite = keep_box), WEFT_ERROR_ARGUMENT, "weft_register",
                   "copy hook");
    assert_refused(f,
                   weft_register_relationship(w, PartOf, .copy = copy_squad, .drop = drop_squad, .overwrite = keep_box),
                   WEFT_ERROR_ARGUMENT, "weft_register", "for a component or resource");
    assert_ok(weft_register_component(w, Squad, .copy = copy_squad, .drop = drop_squad, .overwrite = keep_box));
    assert_refused(f, weft_register_component(w, Army, .copy = copy_squad, .drop = drop_squad), WEFT_ERROR_ARGUMENT,
                   "weft_register", "overwrite hook would not be called");
    weft_entity e = weft_spawn_empty(w), other = weft_spawn_empty(w);
    assert_ok(weft_set(w, e, Squad, {&e}));
    const weft_entity *leader = FIELD(w, e, Squad, leader);
    assert_ok(weft_set(w, e, Squad, {&other}));
    assert_ptr_equal(FIELD(w, e, Squad, leader), leader);
    assert_int_equal(*leader, other);
}

TEST(visited_id_follows_clones_prefabs_and_instances) {
    assert_ok(weft_register_component(w, Squad, SQUAD_HOOKS, .visit_entities = visit_squad));
    weft_despawn(w, weft_spawn_empty(w));
    weft_entity e = weft_spawn_empty(w);
    assert_ok(weft_set(w, e, Squad, {&e}));
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    const weft_prefab *prefabs[] = {weft_prefab_from_entity(w, "a", e),
                                    weft_prefab_from_save(w, "b", save.data, save.size)};
    weft_scratch scratch = {0};
    weft_prefab_content content;
    assert_ok(weft_prefab_export(w, &scratch, prefabs[0], &content));
    assert_memory_equal(content.document->texts->data, &(weft_entity){1}, sizeof e);
    weft_scratch_free(w, &scratch);

    for (size_t i = 0; i < 2 * COUNT_OF(prefabs); i++) {
        weft_entity copy = weft_spawn_prefab_raw(w, prefabs[i / 2], NULL, 0);
        assert_int_equal(leader_of(w, copy), copy);
    }
    weft_entity clone = weft_clone(w, e, false);
    assert_int_equal(leader_of(w, clone), clone);
    assert_ok(weft_load_memory(w, save.data, save.size,
                               &(weft_load_desc){.instantiate = true, .on_entity = keep_new_id, .ctx = f}));
    assert_int_equal(leader_of(w, f->c), f->c);
    assert_int_equal(leader_of(w, e), e);
    weft_bytes_free(w, &save);
}

static void keep_leader(UNUSED weft_world *w, UNUSED weft_entity address, const void *event, void *f) {
    ((fixture *)f)->c = *((const Squad *)event)->leader;
}

static void spawn_a_leader(weft_world *w, fixture *f) {
    weft_entity leader = weft_spawn(w, WEFT_VALUE(weft_key, {"leader"}));
    weft_set(w, f->a, Squad, {&leader});
    weft_spawn(w, WEFT_VALUE(Squad, {&leader}), WEFT_VALUE(weft_key, {"follower"}));
    weft_emit(w, WEFT_WORLD, Squad, {&leader});
}

PATH_TEST(visited_id_is_the_real_one_of_a_spawn) {
    assert_ok(weft_register_component(w, Squad, SQUAD_HOOKS, .visit_entities = visit_squad));
    OBSERVE(w, WEFT_WORLD, Squad, keep_leader, f);
    f->a = weft_spawn_empty(w);
    assert_ok(on_path(f, spawn_a_leader));
    assert_int_equal(f->c, weft_key_find(w, "leader"));
    assert_int_equal(leader_of(w, f->a), f->c);
    assert_int_equal(leader_of(w, weft_key_find(w, "follower")), f->c);
}

static void note_dropped(const char *type, UNUSED const char *field, void *f) { note(f, "%s", type); }

/* Loads a save of a world in which Squad had one `entity` field, and two entities had it. */
static weft_result load_old_save(fixture *f, const char *field) {
    static fixture old;
    weft_type plain = {.name = "Squad"};
    weft_world *w = fixture_open_bare(&old, NULL);
    assert_ok(weft_register_raw(w, &(weft_type_desc){&plain, .fields = {{field, .type = "entity"}}}));
    f->a = weft_spawn(w, weft_make_value(&plain, NULL));
    f->b = weft_spawn(w, weft_make_value(&plain, &f->a));
    weft_bytes save;
    assert_ok(weft_save_memory(w, &save, NULL));
    weft_result result =
        weft_load_memory(f->w, save.data, save.size, &(weft_load_desc){.on_dropped = note_dropped, .ctx = f});
    weft_bytes_free(w, &save);
    fixture_close(&old);
    return result;
}

TEST(load_fields_reads_a_save_from_before_the_hooks) {
    assert_ok(weft_register_component(w, Squad, SQUAD_HOOKS));
    assert_refused(f, load_old_save(f, "leader"), WEFT_ERROR_FORMAT, "weft_load_memory", "Squad was saved");
    assert_ok(weft_register_component(w, Squad, SQUAD_HOOKS, .load_fields = load_old_squad));
    assert_refused(f, load_old_save(f, "other"), WEFT_ERROR_FORMAT, "weft_load_memory", "refused");
    assert_false(weft_is_alive(w, f->a));
    assert_ok(load_old_save(f, "leader"));
    assert_int_equal(leader_of(w, f->a), WEFT_NONE);
    assert_int_equal(leader_of(w, f->b), f->a);
    assert_notes(f, "");
}

int main(int argc, char **argv) { return run_suite(argc, argv); }
