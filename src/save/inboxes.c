/* Saving and loading inboxes. */
#include "save/inboxes.h"

#include "notify/built_in_events.h"
#include "stage/context.h"

static bool name_precedes_type(const void *name, const void *type) {
    return strcmp(name, ((const weft_document_type *)type)->name) <= 0;
}

static bool capture_inbox(wf_packing *packing, const weft_document *document, const wf_inbox *inbox,
                          weft_document_inbox *saved) {
    size_t type = wf_search(inbox->type->handle.name, document->types, document->type_count, sizeof *document->types,
                            name_precedes_type);
    const wf_events *events = &inbox->events;
    *saved = (weft_document_inbox){inbox->system, {(uint32_t)type, events->count, .values = events->data}};
    if (wf_packs_flat(inbox->type)) return true;
    unsigned char *packed = wf_codec_take(packing->codec, events->count, document->types[type].size);
    saved->events.values = packed;
    return packed && wf_pack_structs(packing, inbox->type, events->data, events->count, packed);
}

bool wf_capture_inboxes(wf_packing *packing, const wf_store *store, weft_document *document) {
    weft_document_inbox *saved = NULL;
    WF_EACH_INBOX(inbox, store->inboxes.waiting) {
        if (!wf_inbox_is_saved(inbox)) continue;
        document->inboxes = saved = wf_codec_grow(packing->codec, saved, document->inbox_count, sizeof *saved);
        if (!saved || !capture_inbox(packing, document, inbox, &saved[document->inbox_count++])) return false;
    }
    return true;
}

bool wf_register_saved_events(const wf_loader *loader) {
    const weft_document *document = loader->document;
    wf_codec *codec = loader->codec;
    for (uint32_t i = 0; i < document->inbox_count; i++) {
        const char *name = document->types[document->inboxes[i].events.type].name;
        if (wf_event_is_per_machine(name))
            return wf_codec_refuse(codec, "%s waits for \"%.100s\", and no fixed system can receive it; remove that",
                                   name, document->inboxes[i].system);
        if (!wf_codec_step(codec, wf_event_register(codec->world->store, codec->call, name))) return false;
    }
    return true;
}

bool wf_rebuild_inboxes(const wf_loader *loader, wf_image *image) {
    const weft_document *document = loader->document;
    wf_heap *heap = loader->store->env->heap;
    wf_inbox **of_system = &image->inboxes;
    for (uint32_t i = 0; i < document->inbox_count; i++) {
        const weft_document_inbox *saved = &document->inboxes[i];
        const wf_type *type = loader->migrations[saved->events.type].type;
        if (!type) continue;
        while (*of_system && strcmp((*of_system)->system, saved->system) != 0) of_system = &(*of_system)->next;
        /* A type that has been renamed may have another place among those of its system. */
        wf_inbox **link = of_system;
        wf_inbox *inbox = wf_inbox_ensure(heap, &link, (wf_inbox_id){WF_OF_STEPS, saved->system, type});
        if (!inbox || !wf_inbox_reserve(heap, inbox, saved->events.count)) return wf_codec_out_of_memory(loader->codec);
        if (!wf_unpack_events(loader, saved, inbox->events.data)) return false;
        inbox->events.count = saved->events.count;
    }
    return true;
}
