/* Edges whose payloads are opaque or saved by hooks. */
#include "saves.h"

typedef struct Message {
    weft_entity target;
    const char *text;
    weft_entity author;
    void *token;
} Message;
WEFT_DECLARE(Message);

typedef struct Stamp {
    weft_entity target;
    char ink[8];
} Stamp;
WEFT_DECLARE(Stamp);

static bool copy_message(void *to, const void *from, void *ctx) {
    *(Message *)to = *(const Message *)from;
    ((Message *)to)->token = owned_make(&((fixture *)ctx)->ledger, 0).token;
    return true;
}

static void drop_message(void *value, void *ctx) {
    owned_release(&((fixture *)ctx)->ledger, &(Owned){0, ((Message *)value)->token});
}

static bool save_message(const void *value, weft_write_fn *write, void *sink, UNUSED void *ctx) {
    const Message *message = value;
    return write(sink, &message->author, sizeof message->author) &&
           write(sink, message->text, strlen(message->text) + 1);
}

/* Its text points into the save, and it leaves the target zero. It refuses the call that `f->calls` counts down to. */
static bool load_message(void *value, const void *data, UNUSED size_t size, void *ctx) {
    Message message = {.text = (const char *)data + sizeof message.author};
    memcpy(&message.author, data, sizeof message.author);
    return --((fixture *)ctx)->calls && copy_message(value, &message, ctx);
}

static weft_world *open_with_messages(fixture *f, bool sparse) {
    weft_world *w = fixture_reopen(f, NULL);
    assert_ok(weft_register_relationship(w, Stamp, .opaque = true, .sparse = sparse, .needs = {WEFT_TYPE(Owned)}));
    assert_ok(weft_register_relationship(w, Message, .copy = copy_message, .drop = drop_message, .ctx = f,
                                         .save = save_message, .load = load_message, .sparse = sparse,
                                         .fields = {WEFT_FIELD(Message, text, "string"),
                                                    WEFT_FIELD(Message, author, "entity"),
                                                    WEFT_FIELD(Message, token, "pointer")}));
    return w;
}

/* Entities 3 and 4 each have a message to 1 and to 2. */
static weft_bytes save_messages(weft_world *w) {
    BATCH(w, 4, WEFT_TYPE(Tracked));
    for (weft_entity e = 3; e <= 4; e++) {
        assert_ok(weft_set(w, e, Message, {1, "first", e, NULL}));
        assert_ok(weft_set(w, e, Message, {2, "second", e, NULL}));
        assert_ok(weft_set(w, e, Stamp, {2, "red"}));
    }
    return SAVE(w, 0);
}

static void map_id(weft_entity saved, weft_entity loaded, void *ctx) { ((weft_entity *)ctx)[saved] = loaded; }

TEST(hooked_and_opaque_edges_load_and_instantiate) {
    for (int variant = 0; variant < 4; variant++) {
        bool sparse = variant & 1, instantiate = variant & 2;
        weft_entity ids[5];
        weft_bytes save = save_messages(open_with_messages(f, sparse));
        BATCH(w = open_with_messages(f, sparse), 10, WEFT_TYPE(Health));
        assert_ok(LOAD(w, save, .instantiate = instantiate, .on_entity = map_id, .ctx = ids));
        memset(save.data, 0, save.size);
        const Message *message = weft_get_edge(w, ids[4], Message, ids[2]);
        assert_string_equal(message->text, "second");
        assert_int_equal(message->author, ids[4]);
        assert_string_equal(weft_get_edge(w, ids[4], Stamp, ids[2])->ink, "red");
        assert_true(weft_has(w, ids[4], Owned));
        assert_int_equal(ids[4] != 4, instantiate);
    }
}

TEST(edge_that_fails_to_load_leaves_none_behind) {
    for (int variant = 0; variant < 4; variant++) {
        bool sparse = variant & 1, instantiate = variant & 2;
        weft_bytes save = save_messages(open_with_messages(f, sparse));
        for (int call = 1; call <= 4; call++) {
            f->calls = call;
            assert_load_refused(f, save, WEFT_ERROR_FORMAT, "Message: the load hook", .instantiate = instantiate);
        }
        for (uint64_t granted = 0;; granted++) {
            w = open_with_messages(f, sparse);
            heap_fail_after(&f->heap, granted, true);
            if (LOAD(w, save, .instantiate = instantiate) == WEFT_OK) break;
            assert_error(f, WEFT_ERROR_MEMORY, "weft_load_memory", "memory");
            assert_int_equal(weft_world_stats(w).entities, 0);
        }
    }
}
