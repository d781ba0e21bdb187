/* The schema that a save gives a registered type. */
#include "format/schema.h"

#include "stage/moment.h"

static void add_saved_field(weft_document_type *saved, weft_field_info *fields, weft_field_info field) {
    field.offset = saved->size;
    field.size = field.length * weft_scalar_packed_size(field.scalar);
    if (field.size) fields[saved->field_count++] = field;
    saved->size += field.size;
}

bool wf_schema_of(wf_codec *codec, const wf_packer *packer, const wf_type *type, weft_document_type *saved) {
    const weft_type_info *info = &type->info;
    weft_field_info *fields = wf_codec_take(codec, info->field_count + 1, sizeof *fields);
    const char **needs = wf_codec_take(codec, type->needs.count, sizeof *needs);
    if (!fields || !needs) return false;
    *saved = (weft_document_type){type->handle.name, info->kind,       wf_encoding_of(type), info->enableable,
                                  info->starts_off,  .fields = fields, .needs = needs,       .buffer = info->buffer};
    uint32_t declared = saved->encoding == WEFT_ENCODING_FIELDS ? info->field_count : wf_is_relationship(type);
    for (uint32_t i = 0; i < declared; i++) add_saved_field(saved, fields, info->fields[i]);
    weft_field_info bytes = {WF_SAVE_PAYLOAD, .scalar = WEFT_SCALAR_CHAR, .length = type->handle.size - saved->size};
    weft_field_info text = {WF_SAVE_PAYLOAD, .scalar = WEFT_SCALAR_STRING, .length = 1};
    if (saved->encoding == WEFT_ENCODING_OPAQUE) add_saved_field(saved, fields, bytes);
    if (saved->encoding == WEFT_ENCODING_HOOKS) add_saved_field(saved, fields, text);

    /* A transient need is left out, so that a load adds it again. */
    for (uint32_t i = 0; i < type->needs.count; i++)
        if (!type->needs.items[i]->info.transient) needs[saved->need_count++] = type->needs.items[i]->handle.name;
    wf_sort(needs, 0, saved->need_count, sizeof *needs, wf_name_before);

    unsigned char *defaults = wf_codec_alloc(codec, 1, saved->size);
    saved->defaults = defaults;
    if (!defaults) return false;
    if (saved->encoding == WEFT_ENCODING_HOOKS) return true;
    return wf_codec_step(codec, wf_pack(packer, codec->call, type, info->defaults, 1, defaults));
}

typedef struct description {
    wf_owned_document owned;
    weft_document_type type;
    weft_document_text *texts;
} description;

/* A failure stays in the codec, since the packer would report one that it was told of. */
static bool add_default_text(void *ctx, const void *data, size_t size, uint64_t *reference) {
    description *d = ctx;
    *reference = 0;
    if (!data) return true;
    d->owned.document.texts = d->texts =
        wf_codec_grow(&d->owned.codec, d->texts, d->owned.document.text_count, sizeof *d->texts);
    if (d->texts) d->texts[d->owned.document.text_count] = (weft_document_text){data, size};
    *reference = ++d->owned.document.text_count;
    return true;
}

const weft_document *weft_document_of_type(weft_world *w, weft_scratch *scratch, const weft_type *type) {
    const weft_type_info *info = weft_type_describe(w, type);
    description *d = info ? weft_scratch_alloc(w, scratch, 1, sizeof *d) : NULL;
    if (!d) return NULL;
    /* A codec without a world reports nothing. */
    d->owned.codec = (wf_codec){.heap = w->env.temporary, .call = __func__, .scratch = *scratch};
    d->owned.document = (weft_document){.types = &d->type, .type_count = 1, .slots = 1};
    wf_packer packer = {&w->env, WF_SAVE_TEXT_BYTES, add_default_text, d};
    wf_schema_of(&d->owned.codec, &packer, wf_type_of(info->type), &d->type);
    *scratch = d->owned.codec.scratch;
    d->owned.codec.scratch = (weft_scratch){0};
    return d->owned.codec.result ? NULL : &d->owned.document;
}
