/* The inboxes of fixed systems, from a store to a document and from a document to an image. */
#ifndef WF_SAVE_INBOXES_H
#define WF_SAVE_INBOXES_H

#include "save/migrate.h"
#include "save/packing.h"
#include "store/inboxes.h"

/* Gives a document, which has their types, the inboxes that are saved. */
bool wf_capture_inboxes(wf_packing *packing, const wf_store *store, weft_document *document);

/* Registers the built-in events that a document's inboxes hold, so that a load may precede the adding of systems. */
bool wf_register_saved_events(const wf_loader *loader);

bool wf_rebuild_inboxes(const wf_loader *loader, wf_image *image);

#endif
