/* Making a world's values from a document's packed ones. No `init` hook runs: the values were accepted once. */
#include "format/convert.h"
#include "save/migrate.h"

/* The value in hand, for errors. */
typedef struct unpacker {
    const wf_loader *loader;
    const wf_type *type;
    const weft_field_info *field;
    weft_entity owner;
    const weft_entity *owners; /* of each value in turn; NULL where `owner` has them all */
    uint32_t index;            /* among those values, and so in a buffer the element's */
    const char *system;        /* whose events they are, or NULL */
} unpacker;

static wf_phrase say_holder(const unpacker *u) {
    if (u->system) return wf_say("inbox of \"%.100s\",", u->system);
    return u->owner ? wf_say("%s,", wf_say_entity(u->loader->codec, u->owner).text) : wf_say("resource");
}

static bool refuse_saved_value(const unpacker *u, const char *value, const char *problem) {
    wf_phrase element = wf_is_buffer(u->type) || u->system ? wf_say("[%" PRIu32 "]", u->index) : wf_say("%s", "");
    return wf_codec_fail(u->loader->codec, WEFT_ERROR_FORMAT, u->owner, "%s %.100s%s%s%.100s: %s %s",
                         say_holder(u).text, u->type->handle.name, element.text, u->field ? "." : "",
                         u->field ? u->field->name : "", value, problem);
}

static bool store_string(const unpacker *u, const weft_document_text *text, unsigned char *out) {
    const wf_store *store = u->loader->store;
    const char *interned = text ? wf_intern(store->env->heap, store->types.strings, text->data, text->size) : NULL;
    memcpy(out, &interned, sizeof interned);
    return !text || interned || wf_codec_out_of_memory(u->loader->codec);
}

/* Text that moves to an array of another length must keep room for its NUL. */
static bool store_chars(const unpacker *u, const weft_document_text *text, unsigned char *out) {
    size_t size = text ? text->size : 0;
    if (size > u->field->length - (u->field->length > 1))
        return refuse_saved_value(u, "the text", "does not fit; lengthen the field");
    memset(out, 0, u->field->length);
    if (size) memcpy(out, text->data, size);
    return true;
}

static bool store_number(const unpacker *u, weft_scalar from, uint64_t saved, unsigned char *out) {
    weft_scalar to = u->field->scalar;
    uint64_t bits = saved;
    if (!weft_scalar_convert(from, to, &bits))
        return refuse_saved_value(u, wf_say_number(from, saved).text,
                                  "does not fit the field's new type; give it one that holds the value");
    unsigned char packed[sizeof bits];
    wf_packed_put(packed, sizeof bits, bits);
    wf_copy_little_endian(out, packed, weft_scalar_packed_size(to), 1);
    return true;
}

static bool convert_field(const unpacker *u, const weft_field_info *origin, const unsigned char *packed,
                          unsigned char *out) {
    const weft_field_info *field = u->field;
    const weft_document *document = u->loader->document;
    size_t used = wf_used_chars(packed, origin->size).size;
    if (origin->scalar == WEFT_SCALAR_CHAR && field->scalar == WEFT_SCALAR_CHAR)
        return store_chars(u, &(weft_document_text){packed, used}, out);
    if (origin->scalar == WEFT_SCALAR_CHAR && field->scalar == WEFT_SCALAR_STRING) {
        const unsigned char *nul = memchr(packed, 0, used);
        return store_string(u, &(weft_document_text){packed, nul ? (size_t)(nul - packed) : used}, out);
    }
    if (origin->scalar == WEFT_SCALAR_STRING && field->scalar == WEFT_SCALAR_CHAR)
        return store_chars(u, wf_saved_text(document, packed), out);

    uint32_t width = weft_scalar_packed_size(origin->scalar), count = WF_MIN(origin->length, field->length);
    if (used > (size_t)count * width)
        return refuse_saved_value(u, "an element", "that is not zero lies past the array's new end; lengthen it");
    for (uint32_t i = 0; i < count; i++, packed += width, out += field->size / field->length)
        if (field->scalar == WEFT_SCALAR_STRING ? !store_string(u, wf_saved_text(document, packed), out)
                                                : !store_number(u, origin->scalar, wf_packed_get(packed, width), out))
            return false;
    return true;
}

/* A column of values at once, so that what a field needs is decided once. */
static bool unpack_field(unpacker *u, const weft_field_info *origin, const unsigned char *packed, size_t stride,
                         uint32_t count, unsigned char *out) {
    const weft_field_info *field = u->field;
    size_t size = u->type->handle.size, width = weft_scalar_packed_size(field->scalar);
    bool same = origin->scalar == field->scalar && origin->length == field->length;
    if (same && field->scalar == WEFT_SCALAR_BOOL) {
        for (uint32_t row = 0; row < count; row++, packed += stride, out += size)
            for (uint32_t i = 0; i < field->length; i++) out[i] = packed[i] != 0;
    } else if (same && field->scalar != WEFT_SCALAR_STRING) {
        for (uint32_t row = 0; row < count; row++, packed += stride, out += size)
            wf_copy_little_endian(out, packed, width, field->length);
    } else {
        for (uint32_t row = 0; row < count; row++, packed += stride, out += size) {
            if (u->owners) u->owner = u->owners[row];
            u->index = row;
            if (!convert_field(u, origin, packed, out)) return false;
        }
    }
    return true;
}

static bool intern_loaded_string(void *element, void *ctx) {
    const char *text;
    memcpy(&text, element, sizeof text);
    return !text || store_string(ctx, &(weft_document_text){text, strlen(text)}, element);
}

static bool unpack_by_hook(unpacker *u, const weft_document_type *saved, const unsigned char *packed,
                           unsigned char *value) {
    const wf_type *type = u->type;
    const wf_env *env = u->loader->store->env;
    size_t target = wf_is_relationship(type) ? sizeof(weft_entity) : 0;
    const weft_document *document = u->loader->document;
    bool had_fields = saved->encoding == WEFT_ENCODING_FIELDS;
    const weft_document_text *text = had_fields ? NULL : wf_saved_text(document, packed + target);
    if (!text && !had_fields) return wf_unpack_defaults(u->loader, type, 1, value);
    memset(value, 0, type->handle.size);
    wf_copy_little_endian(value, packed, target, 1);
    bool sealed = wf_seal(env), loaded = had_fields
                                             ? type->hooks.load_fields(value, document, saved, packed, type->hooks.ctx)
                                             : type->hooks.load(value, text->data, text->size, type->hooks.ctx);
    wf_unseal(env, sealed);
    if (!loaded) return refuse_saved_value(u, "the load hook", "refused the saved bytes; make it read them");
    if (!(type->traits & WF_HAS_STRINGS) ||
        wf_values_visit(type, WEFT_SCALAR_STRING, value, 1, intern_loaded_string, u))
        return true;
    wf_values_drop(env, type, value, 1);
    return false;
}

/* Gives structs of the type its defaults, which for a buffer are those of an element. */
static bool start_structs(const wf_loader *loader, const wf_type *type, uint32_t count, void *structs) {
    if (!wf_is_buffer(type)) return wf_unpack_defaults(loader, type, count, structs);
    wf_bytes_repeat(structs, type->info.defaults, type->handle.size, count);
    return true;
}

static bool unpack_payloads(unpacker *u, const wf_migration *migration, const unsigned char *packed, uint32_t count,
                            unsigned char *values) {
    const wf_type *type = migration->type;
    size_t stride = migration->saved->size, size = type->handle.size;
    if (migration->by_hook) {
        for (uint32_t row = 0; row < count; row++) {
            if (u->owners) u->owner = u->owners[row];
            u->index = row;
            if (unpack_by_hook(u, migration->saved, packed + row * stride, values + row * size)) continue;
            wf_values_drop(u->loader->store->env, type, values, row);
            return false;
        }
        return true;
    }
    /* A type that is saved as fields has no drop hook, so a failure leaves nothing to release. */
    if (!start_structs(u->loader, type, count, values)) return false;
    for (uint32_t i = 0; i < type->info.field_count; i++) {
        const weft_field_info *origin = migration->origins[i];
        u->field = &type->info.fields[i];
        if (origin && !unpack_field(u, origin, packed + origin->offset, stride, count, values + u->field->offset))
            return false;
    }
    return true;
}

bool wf_unpack_defaults(const wf_loader *loader, const wf_type *type, uint32_t count, void *values) {
    const wf_env *env = loader->store->env;
    return wf_values_repeat(env, type, values, type->default_value, count) ||
           wf_codec_step(loader->codec, wf_copy_failed(env, loader->codec->call, type));
}

static bool is_saved_default(const weft_document *document, const weft_field_info *field, const unsigned char *value,
                             const unsigned char *defaults) {
    if (field->scalar != WEFT_SCALAR_STRING)
        return memcmp(value + field->offset, defaults + field->offset, field->size) == 0;
    for (uint32_t at = field->offset; at < field->offset + field->size; at += WF_SAVE_TEXT_BYTES) {
        const weft_document_text *a = wf_saved_text(document, value + at), *b = wf_saved_text(document, defaults + at);
        if (a && b ? a->size != b->size || (a->size && memcmp(a->data, b->data, a->size) != 0) : a != b) return false;
    }
    return true;
}

/* What a prefab cannot take is refused, since it would be lost without a word. */
static bool check_presets(unpacker *u, const weft_document_type *saved, const unsigned char *packed, uint32_t count) {
    for (uint32_t row = 0; row < count; row++, packed += saved->size)
        for (uint32_t i = wf_is_relationship(u->type); i < saved->field_count; i++) {
            if (is_saved_default(u->loader->document, &saved->fields[i], packed, saved->defaults)) continue;
            if (u->owners) u->owner = u->owners[row];
            u->field = &saved->fields[i];
            return refuse_saved_value(u, "the type has a drop hook, so only code can set its fields;",
                                      "leave this out, or give the type save and load hooks");
        }
    return true;
}

/* `first` counts the column's packed values, and not its rows. */
static bool unpack_structs(unpacker *u, const weft_document_column *column, uint32_t first, uint32_t count,
                           void *values) {
    const wf_migration *migration = &u->loader->migrations[column->type];
    const wf_type *type = migration->type;
    const unsigned char *packed = wf_saved_value(u->loader->document, column, first);
    if (migration->is_preset && !check_presets(u, migration->saved, packed, count)) return false;
    if (migration->flat) {
        wf_copy(values, packed, (size_t)count * type->handle.size);
        if (wf_is_little_endian()) return true;
    } else if (migration->has_payload ? !unpack_payloads(u, migration, packed, count, values)
                                      : !start_structs(u->loader, type, count, values)) {
        return false;
    }
    if (!wf_is_relationship(type)) return true;
    for (size_t row = 0; row < count; row++)
        wf_copy_little_endian((unsigned char *)values + row * type->handle.size, packed + row * migration->saved->size,
                              sizeof(weft_entity), 1);
    return true;
}

/* What was a plain value becomes one element, and what was a tag none. */
static bool unpack_buffers(unpacker *u, const weft_document_column *column, uint32_t first, uint32_t count,
                           const weft_entity *owners, weft_buffer_ *buffers) {
    if (!u->loader->migrations[column->type].has_payload) return wf_unpack_defaults(u->loader, u->type, count, buffers);
    size_t size = u->type->handle.size, total = wf_saved_start(column, first + count) - wf_saved_start(column, first);
    unsigned char *items = wf_codec_take(u->loader->codec, total, size);
    for (uint32_t i = 0; items && i < count; i++) {
        buffers[i] = wf_buffer_view(items, wf_saved_length(column, first + i));
        u->owner = owners[i];
        if (buffers[i].count && !unpack_structs(u, column, wf_saved_start(column, first + i), buffers[i].count, items))
            return false;
        items += buffers[i].count * size;
    }
    return items != NULL;
}

/* A buffer of one can become a plain value. */
static bool has_single_elements(unpacker *u, const weft_document_column *column, uint32_t first, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t length = wf_saved_length(column, first + i);
        if (length == 1) continue;
        u->owner = u->owners[i];
        return refuse_saved_value(u, wf_say("it was saved as a buffer of %" PRIu32 " elements,", length).text,
                                  "and only one fits; keep the type a buffer");
    }
    return true;
}

bool wf_unpack(const wf_loader *loader, const weft_document_column *column, uint32_t first, uint32_t count,
               const weft_entity *owners, void *values) {
    const wf_migration *migration = &loader->migrations[column->type];
    unpacker u = {loader, .type = migration->type};
    if (wf_is_buffer(u.type)) return unpack_buffers(&u, column, first, count, owners, values);
    u.owners = owners;
    if (column->starts && !migration->has_payload) return wf_unpack_defaults(loader, u.type, count, values);
    if (column->starts && !has_single_elements(&u, column, first, count)) return false;
    return unpack_structs(&u, column, wf_saved_start(column, first), count, values);
}

bool wf_unpack_events(const wf_loader *loader, const weft_document_inbox *inbox, void *events) {
    unpacker u = {loader, .type = loader->migrations[inbox->events.type].type, .system = inbox->system};
    return unpack_structs(&u, &inbox->events, 0, inbox->events.count, events);
}
