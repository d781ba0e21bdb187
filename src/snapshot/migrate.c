/* Matching a document's types and fields with a world's, by name or former name. */
#include "snapshot/migrate.h"

#include "snapshot/convert.h"

static const weft_field_info *saved_field_called(const weft_document_type *saved, const char *name) {
    for (uint32_t i = 0; name && i < saved->field_count; i++)
        if (strcmp(saved->fields[i].name, name) == 0) return &saved->fields[i];
    return NULL;
}

/* Searches a sorted list of records that each start with a name. Gives `count` if it is not there. */
static uint32_t find_named(const void *records, uint32_t count, size_t size, const char *name) {
    for (uint32_t low = 0, high = name ? count : 0; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        int order = strcmp(name, *(const char *const *)(const void *)((const char *)records + middle * size));
        if (!order) return middle;
        if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    return count;
}

static uint32_t find_saved_type(const weft_document *document, const char *name) {
    return find_named(document->types, document->type_count, sizeof *document->types, name);
}

/* A name in use wins over a former name, and a type takes its former name's values only if it has none of its own. */
static bool match_saved_types(const wf_loader *loader) {
    const weft_document *document = loader->document;
    const wf_types *types = &loader->store->types;
    for (uint32_t i = 0; i < document->type_count; i++)
        loader->migrations[i] =
            (wf_migration){.saved = &document->types[i], .type = wf_types_find_name(types, document->types[i].name)};
    for (uint32_t i = 0; i < types->all.count; i++) {
        wf_type *type = types->all.items[i];
        uint32_t former = find_saved_type(document, type->info.formerly);
        if (former == document->type_count || wf_types_find_name(types, type->info.formerly) ||
            find_saved_type(document, type->handle.name) < document->type_count)
            continue;
        wf_migration *migration = &loader->migrations[former];
        if (migration->type)
            return wf_codec_fail(loader->codec, WEFT_ERROR_CONFLICT, WEFT_NONE,
                                 "both %.100s and %.100s were formerly %.100s; keep that on one of them",
                                 migration->type->handle.name, type->handle.name, type->info.formerly);
        migration->type = type;
    }
    return true;
}

static bool fields_convert(const weft_field_info *from, const weft_field_info *to) {
    if (from->scalar == WEFT_SCALAR_STRING && to->scalar == WEFT_SCALAR_CHAR) return from->length == 1;
    if (from->scalar == WEFT_SCALAR_CHAR && to->scalar == WEFT_SCALAR_STRING) return to->length == 1;
    return wf_scalars_convert(from->scalar, to->scalar);
}

static bool match_saved_fields(const wf_loader *loader, wf_migration *migration) {
    const weft_type_info *info = &migration->type->info;
    migration->flat = wf_packs_flat(migration->type) && migration->saved->size == info->type->size;
    for (uint32_t i = 0; i < info->field_count; i++) {
        const weft_field_info *field = &info->fields[i], *origin = saved_field_called(migration->saved, field->name);
        if (!origin) origin = saved_field_called(migration->saved, field->formerly);
        if (field->scalar == WEFT_SCALAR_POINTER) origin = NULL;
        if (origin && !fields_convert(origin, field))
            return wf_codec_fail(loader->codec, WEFT_ERROR_FORMAT, WEFT_NONE,
                                 "%.100s.%.100s was saved as %s, which cannot become %s; give the field a new name",
                                 info->type->name, field->name, weft_scalar_name(origin->scalar),
                                 weft_scalar_name(field->scalar));
        migration->origins[i] = origin;
        /* A byte of a bool may hold anything in a file, and only 0 or 1 in memory. */
        migration->flat &= origin && origin->scalar == field->scalar && origin->length == field->length &&
                           origin->offset == field->offset && field->scalar != WEFT_SCALAR_BOOL;
    }
    return true;
}

static bool match_payload(const wf_loader *loader, wf_migration *migration) {
    static const char *const ways[] = {"as fields", "as opaque bytes", "by hooks"};
    const weft_document_type *saved = migration->saved;
    const wf_type *type = migration->type;
    weft_encoding encoding = wf_encoding_of(type);
    size_t target = wf_is_relationship(type) ? sizeof(weft_entity) : 0;
    migration->has_payload = saved->size > target && (type->handle.size > target || type->hooks.load);
    if (!migration->has_payload) {
        migration->flat =
            type->handle.size == target && saved->size == target && !type->hooks.copy && wf_is_little_endian();
        return true;
    }
    if (type->hooks.drop && !type->hooks.load) return wf_refuse_unhooked(loader->codec, type);
    if (saved->encoding != encoding)
        return wf_codec_fail(loader->codec, WEFT_ERROR_FORMAT, WEFT_NONE,
                             "%.100s was saved %s and is now saved %s; register the old form under the old name, and "
                             "the new one under another",
                             type->handle.name, ways[saved->encoding], ways[encoding]);
    if (encoding == WEFT_ENCODING_OPAQUE && saved->size != type->handle.size)
        return wf_codec_fail(loader->codec, WEFT_ERROR_FORMAT, WEFT_NONE,
                             "%.100s is opaque and was saved with %" PRIu32 " bytes, not %" PRIu32
                             "; register the old form under the old name, and the new one under another",
                             type->handle.name, saved->size, type->handle.size);
    migration->flat = encoding == WEFT_ENCODING_OPAQUE && wf_packs_flat(type);
    return encoding != WEFT_ENCODING_FIELDS || match_saved_fields(loader, migration);
}

static bool was_needed(const weft_document_type *saved, const char *name) {
    return find_named(saved->needs, saved->need_count, sizeof *saved->needs, name) < saved->need_count;
}

static bool plan_migration(const wf_loader *loader, wf_migration *migration) {
    static const char *const kinds[] = {"component", "relationship", "resource"};
    const wf_type *type = migration->type;
    if (type->info.kind != migration->saved->kind)
        return wf_codec_fail(loader->codec, WEFT_ERROR_FORMAT, WEFT_NONE,
                             "%.100s was saved as a %s and is now a %s; give the new type another name",
                             type->handle.name, kinds[migration->saved->kind], kinds[type->info.kind]);
    migration->origins = wf_codec_alloc(loader->codec, type->info.field_count, sizeof(void *));
    migration->new_needs = wf_codec_take(loader->codec, type->needs.count, sizeof(void *));
    if (!migration->origins || !migration->new_needs) return false;
    /* A need that the saved type had too was removed on purpose wherever it is absent. */
    for (uint32_t i = 0; i < type->needs.count; i++) {
        wf_type *need = type->needs.items[i];
        if (need->info.transient ||
            !(was_needed(migration->saved, need->handle.name) || was_needed(migration->saved, need->info.formerly)))
            migration->new_needs[migration->new_need_count++] = need;
    }
    return match_payload(loader, migration);
}

bool wf_migrations_plan(wf_loader *loader, const weft_load_desc *desc) {
    loader->migrations = wf_codec_take(loader->codec, loader->document->type_count, sizeof *loader->migrations);
    if (!loader->migrations || !match_saved_types(loader)) return false;
    for (uint32_t i = 0; i < loader->document->type_count; i++) {
        wf_migration *migration = &loader->migrations[i];
        migration->ignored = desc->instantiate && migration->saved->kind == WEFT_KIND_RESOURCE;
        if (!migration->type && !migration->ignored && !desc->skip_unknown)
            return wf_codec_fail(loader->codec, WEFT_ERROR_MISSING, WEFT_NONE,
                                 "the save holds %.100s, which is not registered in this world; register it, or set "
                                 "skip_unknown",
                                 migration->saved->name);
        if (migration->ignored || (migration->type && migration->type->info.transient)) migration->type = NULL;
        if (migration->type && !plan_migration(loader, migration)) return false;
    }
    return true;
}

static bool is_field_taken(const wf_migration *migration, const weft_field_info *field) {
    if (!migration->has_payload) return false;
    bool taken = migration->saved->encoding != WEFT_ENCODING_FIELDS;
    for (uint32_t i = 0; i < migration->type->info.field_count; i++) taken |= migration->origins[i] == field;
    return taken;
}

void wf_migrations_list_dropped(const wf_loader *loader, const weft_load_desc *desc) {
    for (uint32_t i = 0; desc->on_dropped && i < loader->document->type_count; i++) {
        const wf_migration *migration = &loader->migrations[i];
        const weft_document_type *saved = migration->saved;
        if (!migration->type && !migration->ignored) desc->on_dropped(saved->name, NULL, desc->ctx);
        for (uint32_t f = saved->kind == WEFT_KIND_RELATIONSHIP; migration->type && f < saved->field_count; f++)
            if (!is_field_taken(migration, &saved->fields[f]))
                desc->on_dropped(saved->name, saved->fields[f].name, desc->ctx);
    }
}
