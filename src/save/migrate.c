/* Matching a document's types and fields with a world's, by name or former name. */
#include "save/migrate.h"

#include "format/convert.h"
#include "save/inboxes.h"

/* Searches records that each start with a name, for `length` bytes of one. Gives `count` if it is not there. */
static uint32_t find_named(const void *records, uint32_t count, size_t size, const char *name, size_t length) {
    for (uint32_t i = 0; i < count; i++) {
        const char *found = *(const char *const *)(const void *)((const char *)records + i * size);
        if (strncmp(found, name, length) == 0 && !found[length]) return i;
    }
    return count;
}

/* The record of this name, or else of the first former name that has one. A type's name may itself hold a comma, so
 * the whole list is tried before its parts. */
static uint32_t find_by_any_name(const void *records, uint32_t count, size_t size, const char *name,
                                 const char *formerly) {
    uint32_t found = find_named(records, count, size, name, strlen(name));
    if (found < count || !formerly) return found;
    found = find_named(records, count, size, formerly, strlen(formerly));
    while (found == count && *formerly) {
        size_t length = strcspn(formerly, ",");
        found = find_named(records, count, size, formerly, length);
        formerly += length + strspn(formerly + length, ", ");
    }
    return found;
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
        if (!type->info.formerly) continue;
        uint32_t former = find_by_any_name(document->types, document->type_count, sizeof *document->types,
                                           type->handle.name, type->info.formerly);
        if (former == document->type_count || wf_types_find_name(types, document->types[former].name)) continue;
        wf_migration *migration = &loader->migrations[former];
        if (migration->type)
            return wf_codec_fail(loader->codec, WEFT_ERROR_CONFLICT, WEFT_NONE,
                                 "both %.100s and %.100s were formerly %.100s; keep that on one of them",
                                 migration->type->handle.name, type->handle.name, migration->saved->name);
        migration->type = type;
    }
    return true;
}

/* Whether any value of one field may become one of the other. Neither is a pointer. */
static bool fields_convert(const weft_field_info *from, const weft_field_info *to) {
    if (from->scalar == to->scalar) return true;
    if (from->scalar == WEFT_SCALAR_STRING) return to->scalar == WEFT_SCALAR_CHAR && from->length == 1;
    if (to->scalar == WEFT_SCALAR_STRING) return from->scalar == WEFT_SCALAR_CHAR && to->length == 1;
    return wf_scalars_convert(from->scalar, to->scalar);
}

static bool match_saved_fields(const wf_loader *loader, wf_migration *migration) {
    const weft_type_info *info = &migration->type->info;
    const weft_document_type *saved = migration->saved;
    migration->flat = wf_packs_flat(migration->type) && saved->size == info->type->size;
    for (uint32_t i = 0; i < info->field_count; i++) {
        const weft_field_info *field = &info->fields[i], *origin = NULL;
        uint32_t found =
            find_by_any_name(saved->fields, saved->field_count, sizeof *field, field->name, field->formerly);
        if (found < saved->field_count && field->scalar != WEFT_SCALAR_POINTER) origin = &saved->fields[found];
        if (origin && !fields_convert(origin, field))
            return wf_codec_refuse(
                loader->codec, "%.100s.%.100s was saved as %s, which cannot become %s; give the field a new name",
                info->type->name, field->name, weft_scalar_name(origin->scalar), weft_scalar_name(field->scalar));
        migration->origins[i] = origin;
        /* A byte of a bool may hold anything in a file, and only 0 or 1 in memory. */
        migration->flat &= origin && origin->scalar == field->scalar && origin->length == field->length &&
                           origin->offset == field->offset && field->scalar != WEFT_SCALAR_BOOL;
    }
    return true;
}

static bool match_payload(const wf_loader *loader, wf_migration *migration) {
    const weft_document_type *saved = migration->saved;
    const wf_type *type = migration->type;
    weft_encoding encoding = wf_encoding_of(type);
    size_t target = wf_is_relationship(type) ? sizeof(weft_entity) : 0;
    migration->has_payload = saved->size > target && (type->handle.size > target || type->hooks.load);
    if (!migration->has_payload) {
        migration->flat = type->handle.size == target && saved->size == target && !type->hooks.copy;
        return true;
    }
    if (type->hooks.drop && !type->hooks.load) {
        if (!type->info.transient) return wf_refuse_unhooked(loader->codec, type);
        /* A field may be the length of what a pointer owns, or a handle, so the hooks must not see a document's. */
        migration->has_payload = false;
        migration->is_preset = wf_can_duplicate(type);
        return true;
    }
    migration->by_hook =
        encoding == WEFT_ENCODING_HOOKS &&
        (saved->encoding == encoding || (saved->encoding == WEFT_ENCODING_FIELDS && type->hooks.load_fields));
    if (migration->by_hook) return true;
    if (saved->encoding != encoding)
        return wf_codec_refuse(loader->codec,
                               "%.100s was saved %s and is now saved %s; register the old form under the old name, and "
                               "the new one under another",
                               type->handle.name, wf_encoding_words(saved->encoding), wf_encoding_words(encoding));
    if (encoding == WEFT_ENCODING_OPAQUE && saved->size != type->handle.size)
        return wf_codec_refuse(loader->codec,
                               "%.100s is opaque and was saved with %" PRIu32 " bytes, not %" PRIu32
                               "; register the old form under the old name, and the new one under another",
                               type->handle.name, saved->size, type->handle.size);
    migration->flat = encoding == WEFT_ENCODING_OPAQUE;
    return encoding != WEFT_ENCODING_FIELDS || match_saved_fields(loader, migration);
}

static bool was_needed(const weft_document_type *saved, const wf_type *need) {
    return find_by_any_name(saved->needs, saved->need_count, sizeof *saved->needs, need->handle.name,
                            need->info.formerly) < saved->need_count;
}

/* A component that is no longer enableable has no way to be off. */
static bool check_lost_bits(const wf_loader *loader, const weft_document_table *table) {
    for (uint32_t i = 0; i < table->column_count; i++) {
        const weft_document_column *column = &table->columns[i];
        const wf_type *type = loader->migrations[column->type].type;
        if (!column->enabled || !type || type->info.enableable) continue;
        for (uint32_t row = 0; row < table->count; row++)
            if (!wf_saved_bit(column->enabled, row))
                return wf_codec_fail(loader->codec, WEFT_ERROR_FORMAT, table->entities[row],
                                     "%s, %.100s: it was saved switched off; keep the type enableable",
                                     wf_say_entity(loader->codec, table->entities[row]).text, type->handle.name);
    }
    return true;
}

/* A load drops what is transient. A prefab drops only what no spawn could copy, as a clone does. */
static bool is_lost_type(const wf_loader *loader, const wf_type *type) {
    return loader->is_for_prefab ? type->traits & WF_LOCAL && !wf_can_duplicate(type) : type->info.transient;
}

static bool plan_migration(const wf_loader *loader, wf_migration *migration) {
    const wf_type *type = migration->type;
    if (type->info.kind != migration->saved->kind)
        return wf_codec_refuse(loader->codec,
                               "%.100s was saved as a %s and is now a %s; give the new type another name",
                               type->handle.name, wf_kind_noun(migration->saved->kind), wf_kind_noun(type->info.kind));
    migration->origins = wf_codec_alloc(loader->codec, type->info.field_count, sizeof(void *));
    migration->new_needs = wf_codec_take(loader->codec, type->needs.count, sizeof(void *));
    if (!migration->origins || !migration->new_needs) return false;
    /* A need that the saved type had too was removed on purpose wherever it is absent. */
    for (uint32_t i = 0; i < type->needs.count; i++) {
        wf_type *need = type->needs.items[i];
        if (loader->is_for_prefab && is_lost_type(loader, need)) continue;
        if (need->info.transient || !was_needed(migration->saved, need))
            migration->new_needs[migration->new_need_count++] = need;
    }
    return match_payload(loader, migration);
}

static void keep_types_of(const wf_loader *loader, const weft_document_column *columns, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) loader->migrations[columns[i].type].ignored = false;
}

/* Copies of entities come without resources and inboxes, so the world need not know the types of those. */
static void ignore_all_but_entities(const wf_loader *loader) {
    const weft_document *document = loader->document;
    for (uint32_t i = 0; i < document->type_count; i++)
        loader->migrations[i].ignored = document->types[i].kind == WEFT_KIND_RESOURCE;
    if (!document->inbox_count) return;
    for (uint32_t i = 0; i < document->inbox_count; i++)
        loader->migrations[document->inboxes[i].events.type].ignored = true;
    for (uint32_t t = 0; t < document->table_count; t++)
        keep_types_of(loader, document->tables[t].columns, document->tables[t].column_count);
    keep_types_of(loader, document->relationships, document->relationship_count);
}

bool wf_migrations_plan(wf_loader *loader, const weft_load_desc *desc) {
    loader->migrations = wf_codec_take(loader->codec, loader->document->type_count, sizeof *loader->migrations);
    if (!loader->migrations || (!desc->instantiate && !wf_register_saved_events(loader)) || !match_saved_types(loader))
        return false;
    if (desc->instantiate) ignore_all_but_entities(loader);
    for (uint32_t i = 0; i < loader->document->type_count; i++) {
        wf_migration *migration = &loader->migrations[i];
        if (!migration->type && !migration->ignored && !desc->skip_unknown)
            return wf_codec_fail(loader->codec, WEFT_ERROR_MISSING, WEFT_NONE,
                                 "%s holds %.100s, which is not registered in this world; register it%s",
                                 loader->is_for_prefab ? "it" : "the save", migration->saved->name,
                                 loader->is_for_prefab ? "" : ", or set skip_unknown");
        if (migration->ignored || (migration->type && is_lost_type(loader, migration->type))) migration->type = NULL;
        if (migration->type && !plan_migration(loader, migration)) return false;
    }
    for (uint32_t t = 0; t < loader->document->table_count; t++)
        if (!check_lost_bits(loader, &loader->document->tables[t])) return false;
    return true;
}

static bool is_field_taken(const wf_migration *migration, const weft_field_info *field) {
    if (!migration->has_payload) return false;
    bool taken = migration->by_hook || migration->saved->encoding != WEFT_ENCODING_FIELDS;
    for (uint32_t i = 0; i < migration->type->info.field_count; i++) taken |= migration->origins[i] == field;
    return taken;
}

void wf_migrations_list_dropped(const wf_loader *loader, const weft_load_desc *desc) {
    if (!desc->on_dropped) return;
    for (uint32_t i = 0; i < loader->document->type_count; i++) {
        const wf_migration *migration = &loader->migrations[i];
        const weft_document_type *saved = migration->saved;
        if (!migration->type && !migration->ignored) desc->on_dropped(saved->name, NULL, desc->ctx);
        if (!migration->type) continue;
        uint32_t after_target = saved->kind == WEFT_KIND_RELATIONSHIP ? 1 : 0;
        for (uint32_t f = after_target; f < saved->field_count; f++)
            if (!is_field_taken(migration, &saved->fields[f]))
                desc->on_dropped(saved->name, saved->fields[f].name, desc->ctx);
    }
}
