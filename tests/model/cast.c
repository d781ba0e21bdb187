/* The cast's registration, its hooks, and the bytes of its values. */
#include "cast.h"

#include <stdatomic.h>

const role roles[TREASURE + 1] = {
    [PLAIN] = {"Plain", SHAPE_NUMBER, .default_number = 3},
    [WIDE] = {"Wide", SHAPE_WIDE, .default_number = 4},
    [CHECKED] = {"Checked", SHAPE_NUMBER, .default_number = 5, .needs = ONLY(PLAIN)},
    [NEEDY] = {"Needy", SHAPE_NUMBER, .needs = ONLY(CHECKED) | ONLY(LAMP)},
    [LAMP] = {"Lamp", SHAPE_NUMBER, .default_number = 6},
    [DARK] = {"Dark", SHAPE_NUMBER, .default_number = 7},
    [FLAG] = {.name = "Flag"},
    [TAG] = {.name = "Tag"},
    [SHARED] = {"Shared", SHAPE_TOKEN, .default_number = 8},
    [UNIQUE] = {.name = "Unique", SHAPE_TOKEN},
    [NAME] = {.name = "weft_name", SHAPE_TEXT},
    [KEY] = {.name = "weft_key", SHAPE_TEXT},
    [AIM] = {.name = "Aim", SHAPE_ENTITY},
    [SCRATCH] = {"Scratch", SHAPE_NUMBER, .default_number = 9},
    [PATH] = {"Path", SHAPE_WIDE, .default_number = 28},
    [CARGO] = {"Cargo", SHAPE_CARGO, .default_number = 29, .needs = ONLY(PLAIN)},
    [TRAIL] = {.name = "Trail", SHAPE_NUMBER},
    [WALKER] = {"Walker", SHAPE_NUMBER, .needs = ONLY(PATH) | ONLY(CARGO)},
    [NEEDS_SPARSE] = {"NeedsSparse", SHAPE_NUMBER, .needs = ONLY(SPARSE_SHARED) | ONLY(SPARSE_NEEDY)},
    [SPARSE_PLAIN] = {"SparsePlain", SHAPE_NUMBER, .default_number = 17},
    [SPARSE_NEEDY] = {"SparseNeedy", SHAPE_WIDE, .default_number = 18, .needs = ONLY(LAMP) | ONLY(SPARSE_TAG)},
    [SPARSE_TAG] = {.name = "SparseTag"},
    [SPARSE_SHARED] = {"SparseShared", SHAPE_TOKEN, .default_number = 19},
    [SPARSE_UNIQUE] = {.name = "SparseUnique", SHAPE_TOKEN},
    [SPARSE_TEXT] = {"SparseText", SHAPE_TEXT, .default_number = 20},
    [SPARSE_AIM] = {.name = "SparseAim", SHAPE_ENTITY},
    [SPARSE_WALKER] = {"SparseWalker", .needs = ONLY(PATH)},
    [LOCAL_NEEDY] = {"LocalNeedy", SHAPE_NUMBER, .default_number = 24, .needs = ONLY(LOCAL_SHARED)},
    [LOCAL_SHARED] = {"LocalShared", SHAPE_TOKEN, .default_number = 25},
    [LOCAL_UNIQUE] = {.name = "LocalUnique", SHAPE_TOKEN},
    [DISABLED] = {.name = "weft_disabled"},
    [PAUSED] = {.name = "weft_paused"},
    [PLACEHOLDER] = {.name = "weft_placeholder"},
    [FIRST_STATE] = {.name = "menu"},
    {.name = "play"},
    {.name = "shop"},
    [CHILD_OF] = {"weft_child_of", .exclusive = true, .sparse = true, .cascade_delete = true},
    {"Many", SHAPE_NUMBER, .default_number = 10},
    {"ManyIndexed", SHAPE_TOKEN, .default_number = 11, .reverse_index = true},
    {"ManySparse", SHAPE_TOKEN, .default_number = 12, .sparse = true},
    {"ManySparseIndexed", SHAPE_NUMBER, .sparse = true, .reverse_index = true},
    {"One", SHAPE_TOKEN, .default_number = 13, .exclusive = true},
    {"OneIndexed", SHAPE_NONE, .exclusive = true, .reverse_index = true},
    {"OneSparse", SHAPE_NUMBER, .default_number = 14, .exclusive = true, .sparse = true},
    {"OneSparseIndexed", SHAPE_TEXT, .exclusive = true, .sparse = true, .reverse_index = true},
    {"Cascade", SHAPE_NUMBER, .exclusive = true, .reverse_index = true, .cascade_delete = true},
    {"CascadeSparse", SHAPE_TOKEN, .default_number = 15, .exclusive = true, .sparse = true, .cascade_delete = true},
    {"CascadeSparseIndexed", SHAPE_NONE, .exclusive = true, .sparse = true, .reverse_index = true,
     .cascade_delete = true},
    [TREASURE] = {"Treasure", SHAPE_TOKEN, .default_number = 16},
};

const weft_type *handles[TREASURE + 1];

/* A value with hooks holds a serial number, which stays marked here until it is dropped. Jobs run hooks too. */
typedef struct token {
    int32_t number;
    uint32_t serial;
} token;

enum { SERIALS = 1 << 18, WIDE_LANES = WIDE_BYTES / sizeof(int32_t) };
static atomic_bool serial_is_live[SERIALS];
static atomic_uint last_serial;
static atomic_long token_count;

long live_tokens(void) { return token_count; }

static token issue_token(int32_t number) {
    uint32_t serial = 0;
    while (!serial || atomic_exchange(&serial_is_live[serial], true)) serial = ++last_serial % SERIALS;
    token_count++;
    return (token){number, serial};
}

static size_t payload_offset(int type) { return is_relationship(type) ? sizeof(weft_entity) : 0; }
static void *payload_of(int type, void *bytes) { return (char *)bytes + payload_offset(type); }
static int type_of(const void *ctx) { return (int)((const role *)ctx - roles); }

static bool copy_token(void *to, const void *from, void *ctx) {
    int type = type_of(ctx);
    token copy = issue_token((int32_t)unpack(type, from));
    memcpy(to, from, payload_offset(type));
    *(token *)payload_of(type, to) = copy;
    return true;
}

static void drop_token(void *bytes, void *ctx) {
    const token *t = payload_of(type_of(ctx), bytes);
    if (is_unique(type_of(ctx)) && !t->number && !t->serial) return;
    REQUIRE(t->serial < SERIALS && atomic_exchange(&serial_is_live[t->serial], false),
            "a %s was dropped twice, or never built", roles[type_of(ctx)].name);
    token_count--;
}

static bool save_token(const void *bytes, weft_write_fn *write, void *sink, void *ctx) {
    int32_t number = (int32_t)unpack(type_of(ctx), bytes);
    return write(sink, &number, sizeof number);
}

static bool load_token(void *bytes, const void *data, size_t size, void *ctx) {
    int32_t number;
    if (size != sizeof number) return false;
    memcpy(&number, data, size);
    if (number) *(token *)payload_of(type_of(ctx), bytes) = issue_token(number);
    return number || is_unique(type_of(ctx));
}

static bool init_checked(void *bytes, void *ctx) {
    (void)ctx;
    int32_t *number = bytes;
    if (init_refuses(*number)) return false;
    *number += INIT_ADDS;
    return true;
}

static const char text_prefix[] = "text ";

void spell(int64_t number, char text[TEXT_BYTES]) { snprintf(text, TEXT_BYTES, "%s%d", text_prefix, (int)number); }

static bool has_text(int64_t cargo_number) { return cargo_number % 4 != 0; }

void overwrite(int type, void *bytes, int64_t number) {
    int32_t *lanes = payload_of(type, bytes);
    int count = roles[type].shape == SHAPE_WIDE ? WIDE_LANES : 1;
    for (int i = 0; i < count; i++) lanes[i] = (int32_t)number + i;
}

weft_value pack(const value *v, parcel *p) {
    if (!v->given) return weft_make_value(handles[v->type], NULL);
    memset(p->bytes, (int)(v->number & 0xff), sizeof p->bytes); /* Padding must not matter. */
    memcpy(p->bytes, &v->target, payload_offset(v->type));
    void *payload = payload_of(v->type, p->bytes);
    switch (roles[v->type].shape) {
    case SHAPE_NONE: break;
    case SHAPE_NUMBER:
    case SHAPE_WIDE: overwrite(v->type, p->bytes, v->number); break;
    case SHAPE_TOKEN: *(token *)payload = issue_token((int32_t)v->number); break;
    case SHAPE_ENTITY: *(weft_entity *)payload = (weft_entity)v->number; break;
    case SHAPE_TEXT:
        spell(v->number, p->text);
        *(const char **)payload = v->number ? p->text : NULL;
        break;
    case SHAPE_CARGO:
        spell(v->number, p->text);
        ((cargo *)payload)->aim = v->aim;
        ((cargo *)payload)->text = has_text(v->number) ? p->text : NULL;
        ((cargo *)payload)->number = (int16_t)v->number;
        break;
    }
    return weft_make_value(handles[v->type], p->bytes);
}

void discard(const value *v, parcel *p, bool accepted) {
    bool taken = accepted && is_unique(v->type);
    if (v->given && roles[v->type].shape == SHAPE_TOKEN && !taken) drop_token(p->bytes, (void *)&roles[v->type]);
    memset(p, '?', sizeof *p);
}

static int64_t unpack_wide(const int32_t *lanes) {
    for (int i = 0; i < WIDE_LANES; i++) REQUIRE(lanes[i] == lanes[0] + i, "a Wide is torn at lane %d", i);
    return lanes[0];
}

static int64_t unpack_token(int type, const token *t) {
    bool is_zero = is_unique(type) && !t->number && !t->serial;
    REQUIRE(is_zero || (t->serial < SERIALS && serial_is_live[t->serial]), "a %s is in use after its drop",
            roles[type].name);
    return t->number;
}

static int64_t unpack_text(const char *text) {
    if (!text) return 0;
    REQUIRE(!strncmp(text, text_prefix, strlen(text_prefix)), "a string was not kept");
    return strtol(text + strlen(text_prefix), NULL, 10);
}

static int64_t unpack_cargo(const cargo *c) {
    REQUIRE(unpack_text(c->text) == (has_text(c->number) ? c->number : 0), "a Cargo has another's text");
    return c->number;
}

int64_t unpack(int type, const void *bytes) {
    const void *payload = (const char *)bytes + payload_offset(type);
    REQUIRE(!((uintptr_t)bytes & (handles[type]->align - 1)), "a %s is not aligned", roles[type].name);
    switch (roles[type].shape) {
    case SHAPE_NUMBER: return *(const int32_t *)payload;
    case SHAPE_WIDE: return unpack_wide(payload);
    case SHAPE_TOKEN: return unpack_token(type, payload);
    case SHAPE_TEXT: return unpack_text(*(const char *const *)payload);
    case SHAPE_ENTITY: return (int64_t) * (const weft_entity *)payload;
    case SHAPE_CARGO: return unpack_cargo(payload);
    default: return 0;
    }
}

static const struct {
    const char *field;
    uint32_t size, align;
} layouts[] = {
    [SHAPE_NONE] = {NULL, 0, 1},
    [SHAPE_NUMBER] = {"int32_t", sizeof(int32_t), alignof(int32_t)},
    [SHAPE_WIDE] = {"int32_t[16]", WIDE_BYTES, WIDE_BYTES},
    [SHAPE_TOKEN] = {"uint32_t[2]", sizeof(token), alignof(token)},
    [SHAPE_TEXT] = {"string", sizeof(char *), alignof(char *)},
    [SHAPE_ENTITY] = {"entity", sizeof(weft_entity), alignof(weft_entity)},
    [SHAPE_CARGO] = {NULL, sizeof(cargo), alignof(cargo)},
};

static void declare(int type) {
    static weft_type declared[TREASURE + 1];
    uint32_t align = is_relationship(type) ? alignof(weft_entity) : layouts[roles[type].shape].align;
    uint32_t size = (uint32_t)payload_offset(type) + layouts[roles[type].shape].size;
    declared[type] = (weft_type){.name = roles[type].name, .size = (size + align - 1) / align * align, .align = align};
    handles[type] = &declared[type];
}

static weft_type_desc describe(int type) {
    const role *r = &roles[type];
    weft_type_desc desc = {.type = handles[type], .ctx = (void *)r, .transient = (TRANSIENT | LOCAL) & ONLY(type)};
    if (is_relationship(type)) desc.kind = WEFT_KIND_RELATIONSHIP;
    if (type == TREASURE) desc.kind = WEFT_KIND_RESOURCE;
    if (layouts[r->shape].field)
        desc.fields[0] =
            (weft_field){"n", layouts[r->shape].field, (uint32_t)payload_offset(type), .size = layouts[r->shape].size};
    if (r->shape == SHAPE_CARGO) {
        desc.fields[0] = (weft_field)WEFT_FIELD(cargo, aim, "entity");
        desc.fields[1] = (weft_field)WEFT_FIELD(cargo, text, "string");
        desc.fields[2] = (weft_field)WEFT_FIELD(cargo, number, "int16_t");
    }
    if (r->shape == SHAPE_TOKEN) {
        desc.copy = is_unique(type) ? NULL : copy_token;
        desc.drop = drop_token;
        desc.save = save_token;
        desc.load = load_token;
    }
    if (type == CHECKED) desc.init = init_checked;
    desc.enableable = ENABLEABLE & ONLY(type);
    desc.buffer = is_buffer(type);
    desc.starts_off = type == DARK;
    desc.exclusive = r->exclusive;
    desc.sparse = r->sparse || is_sparse(type);
    desc.reverse_index = r->reverse_index;
    desc.cascade_delete = r->cascade_delete;
    return desc;
}

static void register_type(weft_world *w, int type) {
    if (weft_type_find(w, roles[type].name)) return;
    weft_type_desc desc = describe(type);
    int need_count = 0;
    EACH_TYPE(needed, roles[type].needs) {
        register_type(w, needed);
        desc.needs[need_count++] = handles[needed];
    }
    value defaults = {.type = type, .given = roles[type].default_number != 0, .number = roles[type].default_number};
    parcel p;
    desc.defaults = pack(&defaults, &p).data;
    REQUIRE_OK(weft_register_raw(w, &desc));
    discard(&defaults, &p, false);
}

void cast_register(weft_world *w, int first) {
    for (int type = 0; type <= TREASURE; type++) declare(type);
    for (int i = 0; i <= TREASURE; i++) {
        int type = (first + i) % (TREASURE + 1);
        if (type < FIRST_STATE || type >= COMPONENT_COUNT) register_type(w, type);
    }
}
