/* fuzz_seeds FOLDER writes the inputs that the fuzzers start from into FOLDER/<target>/, which must exist. */
#include "fuzz.h"
#include "model/model.h"
#include "support/sparse.h"

#include <weft/recording.h>

enum { EPISODES = 48, EPISODE_BYTES = 1024, MAX_PATH_BYTES = 4096 };

static const char *folder;

static void write_seed(const char *target, const void *data, size_t size) {
    static unsigned serial;
    char path[MAX_PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s/seed-%u", folder, target, serial++);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(data, 1, size, file) == size && !fclose(file), "cannot write %s", path);
}

static void write_saves(weft_world *w, const weft_save_desc *desc) {
    weft_bytes save = {0}, json = {0};
    REQUIRE_OK(weft_save_memory(w, &save, desc));
    REQUIRE_OK(weft_json_save_memory(w, &json, desc));
    write_seed("binary", save.data, save.size);
    write_seed("json", json.data, json.size);
    weft_bytes_free(w, &save);
    weft_bytes_free(w, &json);
}

static void add_components(weft_world *w) {
    weft_entity e = weft_spawn(w, WEFT_VALUE(Position, {1.5f, -2}), WEFT_VALUE(Label, {"caf\xc3\xa9 \xff"}),
                               WEFT_DEFAULT(Burning), WEFT_DEFAULT(Shield), WEFT_VALUE(weft_key, {"hero"}));
    weft_spawn(w, WEFT_VALUE(Aim, {e}), WEFT_DEFAULT(Stunned), WEFT_VALUE(weft_key, {"herb"}),
               WEFT_DEFAULT(weft_disabled));
    weft_batch_spawn(w, &(weft_batch_desc){9, .types = {WEFT_TYPE(Burning)}});
    weft_despawn(w, weft_spawn_empty(w));
}

static void add_edges(weft_world *w) {
    weft_entity a = weft_spawn(w, WEFT_DEFAULT(weft_transform), WEFT_DEFAULT(Position));
    weft_entity b = weft_spawn(w, WEFT_VALUE(weft_child_of, {a}), WEFT_DEFAULT(weft_transform),
                               WEFT_DEFAULT(weft_relative_transform));
    weft_entity c = weft_spawn(w, WEFT_VALUE(Likes, {a, 1}), WEFT_VALUE(Likes, {b, 2}), WEFT_VALUE(PartOf, {b}));
    weft_spawn(w, WEFT_VALUE(Follows, {c, 0.5f}), WEFT_VALUE(Owes, {a, 3}), WEFT_VALUE(Owes, {c, 4}),
               WEFT_VALUE(weft_child_of, {b}));
    weft_batch_spawn(w, &(weft_batch_desc){1, .types = {WEFT_TYPE(Owes)}});
}

static void add_sparse_values(weft_world *w) {
    weft_entity first = weft_batch_spawn(w, &(weft_batch_desc){5, .types = {WEFT_TYPE(Burning)}}).first;
    weft_add(w, first + 1, Selected);
    weft_set(w, first + 1, Poison, {7});
    weft_set(w, first + 2, Poison, {8});
    weft_spawn(w, WEFT_VALUE(Remark, {"alone"}), WEFT_VALUE(Prey, {first}), WEFT_VALUE(Charm, {2, NULL}));
}

static void add_odd_types(weft_world *w) {
    weft_spawn(w, weft_make_value(weft_type_find(w, "Scalars"), NULL),
               weft_make_value(weft_type_find(w, "Bytes"), "abc"));
}

static void add_buffers(weft_world *w) {
    const weft_type *load = weft_type_find(w, "Load"), *trail = weft_type_find(w, "Trail");
    weft_entity empty = weft_spawn(w, weft_make_value(load, NULL), WEFT_DEFAULT(Selected));
    weft_entity e = weft_spawn(w, weft_make_value(load, NULL), weft_make_value(weft_type_find(w, "Blocks"), "ab"));
    weft_buffer_resize_raw(w, e, load, 2);
    weft_field_write(w, load, weft_buffer_mut_raw(w, e, load, NULL), "what", &(const char *){"salt"}, sizeof(char *));
    weft_field_write(w, load, weft_buffer_mut_raw(w, e, load, NULL), "owner", &empty, sizeof empty);
    weft_set_enabled_raw(w, e, load, false);
    weft_buffer_set_raw(w, empty, trail, (float[]){1, 2, 3, 4}, 2);
}

/* Gives all entities one root, so that their save is a prefab's too. */
static void join_under(weft_world *w, weft_entity root) {
    weft_query *roots =
        weft_query_create(w, &(weft_query_desc){.exclude = {WEFT_TYPE(weft_child_of)}, .with_disabled = true});
    WEFT_EACH(span, roots) {
        for (uint32_t i = 0; i < span->count; i++)
            if (span->entities[i] != root) weft_set(w, span->entities[i], weft_child_of, {root});
    }
}

static void add_time(weft_world *w) {
    weft_state_push(w, "play");
    weft_spawn(w, WEFT_VALUE(weft_ttl, {0.07}));
    weft_state_push(w, "menu");
    weft_resource_set(w, Score, {INT64_MIN});
    weft_update(w, 0.04);
}

static void do_nothing(weft_world *w, double dt, void *ctx) { (void)w, (void)dt, (void)ctx; }

/* The world that loads these has no system "other", and has not registered its built-in events. */
static void add_events(weft_world *w) {
    const weft_type *load = weft_type_find(w, "Load");
    weft_system_add(w, &(weft_system_desc){
                           "other", WEFT_PHASE_FIXED_UPDATE, do_nothing,
                           .receives = {WEFT_TYPE(weft_on_spawn), WEFT_TYPE(weft_on_state_enter), WEFT_TYPE(Label)}});
    weft_state_push(w, "play");
    weft_emit(w, WEFT_WORLD, Likes, {weft_spawn_empty(w), 2});
    weft_emit(w, WEFT_WORLD, Tracked, {3, NULL});
    weft_emit(w, WEFT_WORLD, Score, {4});
    weft_emit_raw(w, WEFT_WORLD, load, weft_type_describe(w, load)->defaults);
    for (int i = 0; i < 2; i++) {
        weft_emit(w, WEFT_WORLD, Label, {i ? NULL : "news"});
        weft_signal(w, WEFT_WORLD, Stunned);
    }
}

/* Saves from an older game: former names, other numbers, and a type and a field that have since gone. */
static void write_old_saves(void) {
    weft_world *w = weft_world_create(NULL);
    weft_type numbers = {.name = "Numbers"}, position = {.name = "Position"}, gone = {.name = "Gone"};
    weft_register_raw(w, &(weft_type_desc){&numbers, .fields = {{"z", .type = "uint8_t"},
                                                                {"c", .type = "double"},
                                                                {"j", .type = "int"},
                                                                {"k", .type = "int64_t"},
                                                                {"words", .type = "string[3]"}}});
    weft_register_raw(w, &(weft_type_desc){&position, .fields = {{"x", .type = "double"}, {"w", .type = "float"}}});
    weft_register_raw(w, &(weft_type_desc){&gone, .enableable = true});
    /* These are now sparse, and local. */
    weft_register_component(w, Poison, .fields = {WEFT_FIELD(Poison, damage, "int")}, .enableable = true);
    weft_register_component(w, Sprite, .fields = {WEFT_FIELD(Sprite, frame, "int")});
    weft_spawn(w, WEFT_DEFAULT(Poison), WEFT_DEFAULT(Sprite));
    weft_spawn(w, weft_make_value(&numbers, NULL), weft_make_value(&position, NULL), weft_make_value(&gone, NULL));
    write_saves(w, &(weft_save_desc){.without_resources = true});
    weft_world_destroy(w);
}

/* From a game whose buffers were plain components, and the reverse. */
static void write_old_buffers(void) {
    weft_world *w = weft_world_create(NULL);
    weft_type freight = {.name = "Freight"}, trail = {.name = "Trail"};
    weft_register_raw(w, &(weft_type_desc){&freight, .fields = {{"n", .type = "int"}, {"what", .type = "char[4]"}}});
    weft_register_raw(w, &(weft_type_desc){&trail, .buffer = true, .fields = {{"y", .type = "double"}}});
    weft_register_component(w, Health, .fields = {WEFT_FIELD(Health, points, "int")}, .buffer = true);
    weft_spawn(w, weft_make_value(&freight, NULL), weft_make_value(&trail, &(double){0.5}), WEFT_VALUE(Health, {3}));
    write_saves(w, &(weft_save_desc){.without_resources = true});
    weft_world_destroy(w);
}

static void write_wide_type(void) {
    char text[4096] = "{\"entities\": [{\"components\": {\"Position\": {}}}], \"types\": {\"Position\": {\"fields\": [";
    for (int i = 0; i < WEFT_MAX_FIELDS; i++)
        sprintf(strchr(text, '\0'), "{\"name\": \"f%d\", \"type\": \"bool\"},", i);
    sprintf(strchr(text, '\0'), "{\"name\": \"x\", \"type\": \"float\"}]}}}");
    weft_world *w = weft_world_create(NULL);
    weft_bytes save = {0};
    REQUIRE_OK(weft_json_to_save(w, text, strlen(text), &save));
    write_seed("json", text, strlen(text));
    write_seed("binary", save.data, save.size);
    weft_bytes_free(w, &save);
    weft_world_destroy(w);
}

/* Each is sound both as a scene and as a prefab, and is written with ' for ". */
static void write_uses_of_prefabs(void) {
    static const char *const texts[] = {
        "{'entities':[{'prefab':'cart','components':{'Position':{'x':5},'Tracked':null,'Freight':{'n':2}},"
        "'enabled':{'Shield':true},'parts':{'seat':{'components':{'Follows':{'delay':2},'Aim':{'at':'axle'}}}}}]}",
        "{'entities':[{'id':'a','prefab':'wagon','components':{'Trail':[{'y':1}],'Likes':{'target':'seat','amount':3}},"
        "'parts':{'axle':null}},{'id':'lamp','components':{'weft_child_of':{'target':'a/seat'}}}]}",
        "{'entities':[{'id':'r','components':{'Aim':{'at':'a/wheel'}}},"
        "{'id':'a','prefab':'cart','components':{'weft_child_of':{'target':'r'},'Likes':[{'target':'7/seat'}]}},"
        "{'id':7,'prefab':'wagon','components':{'weft_child_of':{'target':'r'},'Load':[]},"
        "'parts':{'wheel':{'components':{'Owes':null,'Load':[{'owner':'seat','what':'tar'}]},'enabled':{'Load':false}}}"
        "}],"
        "'link_order':{'weft_child_of':{'a':['a/axle']}}}",
        "{'types':{'Position':{'fields':[{'name':'x','type':'float'},{'name':'y','type':'float','default':1}]}},"
        "'entities':[{'prefab':'wagon','parts':{'seat':{'components':{'Position':{}}}}}]}",
        "{'entities':[{'id':'cart','components':{'Trail':{'x':1}}},"
        "{'id':'seat','components':{'weft_child_of':{'target':'cart'},'Poison':{},'Sprite':{},'Scalars':{'m':'cart'}}}]"
        "}"};
    host h;
    host_open(&h);
    host_add_prefabs(&h);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char text[1024];
        size_t size = strlen(texts[i]);
        for (size_t at = 0; at < size; at++) text[at] = (char)(texts[i][at] == '\'' ? '"' : texts[i][at]);
        weft_json_prefab_memory(h.w, "seed", text, size);
        weft_json_load_memory(h.w, text, size, NULL);
        REQUIRE(!h.errors, "%s", weft_last_error(h.w)->message);
        write_seed("json", text, size);
    }
    host_close(&h);
}

static void write_scenes(void) {
    static void (*const scenes[])(weft_world *) = {add_components, add_edges, add_sparse_values, add_odd_types,
                                                   add_buffers,    add_time,  add_events};
    const weft_blob blobs[] = {{"title", "level", 5}, {"icon", "\0\xff", 2}};
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        host h;
        host_open(&h);
        weft_remove(h.w, h.anchor, weft_key);
        scenes[i](h.w);
        write_saves(h.w, NULL);
        join_under(h.w, h.anchor);
        write_saves(h.w, &(weft_save_desc){.blobs = blobs, .blob_count = COUNT_OF(blobs), .without_resources = true});
        REQUIRE(!h.errors, "%s", weft_last_error(h.w)->message);
        host_close(&h);
    }
}

/* With and without inputs, each with a change and a rollback. */
static void write_recordings(void) {
    for (int64_t has_inputs = 0; has_inputs < 2; has_inputs++) {
        char path[MAX_PATH_BYTES];
        snprintf(path, sizeof path, "%s/recording/seed-%d", folder, (int)has_inputs);
        host h;
        host_open(&h);
        weft_checkpoint *checkpoint = weft_checkpoint_create(h.w);
        weft_recording_start(h.w,
                             &(weft_recording_desc){{has_inputs ? WEFT_TYPE(Score) : NULL}, path, .keyframe_steps = 4});
        for (int64_t turn = 0; turn < 8; turn++) {
            if (has_inputs) weft_resource_set(h.w, Score, {turn});
            if (turn == 1) weft_checkpoint_save(checkpoint);
            if (turn == 3) weft_rollback(checkpoint);
            if (turn == 4) weft_set(h.w, h.anchor, Tracked, {2, NULL});
            weft_step(h.w);
        }
        REQUIRE(!h.errors, "%s", weft_last_error(h.w)->message);
        host_close(&h);
    }
}

static void write_fields(void) {
    char text[64];
    for (weft_scalar scalar = WEFT_SCALAR_BOOL; weft_scalar_name(scalar); scalar++) {
        const char *name = weft_scalar_name(scalar);
        int size = snprintf(text, sizeof text, "a:char\nb.c:%s\nd: %s [2][ 3 ]\ne:int", name, name);
        write_seed("fields", text, (size_t)size);
    }
}

static void write_structs(void) {
    static const char *const texts[] = {
        "{ float x, y; unsigned long long n; const char *s[2], **p; weft_entity e; _Alignas(16) bool b[2][3]; }",
        "{ weft_entity target; struct Point at[2]; struct In { char c; Point p; } in; struct { In again[1]; }; }",
        "{ char a[(4 * 2u) << 1], b[0x1F & ~3], c[1 < 2 ? 010 : 0b11 % 2]; void (*f[2])(int); int bits : 3; }",
        "{ public: std::int16_t a = f<1, 2>(), b{3}; Odd() : a{1} {} int get() const { return a; } using I = int; "
        "enum class K : char { A } k; static int n; [[deprecated]] const char *s = R\"x(;)x\"; }",
        "{ Mood m; int a[N]; union { char c; double d; } u; }\n"
        "m:int:0:4:old\na:int:4:12\nu.d:double:16:8",
        "{ Other o[2]; Alias to; size_t n; }\no[0].x:float:0:4\nto:Point:8:8:from, was\nn:uint64_t:16:8"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        char text[512];
        write_seed("structs", text, (size_t)snprintf(text, sizeof text, "@@%s", texts[i]));
    }
}

static void write_episodes(void) {
    static uint8_t bytes[MODEL_MAX_BYTES];
    for (uint64_t seed = 1; seed <= EPISODES; seed++) {
        size_t size = model_generate(seed, bytes);
        write_seed("calls", bytes, size < EPISODE_BYTES ? size : EPISODE_BYTES);
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "usage: fuzz_seeds FOLDER");
    folder = argv[1];
    write_scenes();
    write_old_saves();
    write_old_buffers();
    write_wide_type();
    write_uses_of_prefabs();
    write_recordings();
    write_fields();
    write_structs();
    write_episodes();
    return EXIT_SUCCESS;
}
