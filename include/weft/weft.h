/* Weft, an entity component system. This header brings in every topic but JSON (<weft/json.h>). */
#ifndef WEFT_H
#define WEFT_H

/* The inline calls are C, casts included. */
#if defined(__cplusplus) && (defined(__GNUC__) || defined(__clang__))
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wold-style-cast"
#endif

#include "archetype.h"
#include "attachment.h"
#include "base.h"
#include "batch.h"
#include "buffer.h"
#include "builtin.h"
#include "bundle.h"
#include "catch.h"
#include "condition.h"
#include "dirty.h"
#include "document.h"
#include "entity.h"
#include "event.h"
#include "inbox.h"
#include "phase.h"
#include "prefab.h"
#include "query.h"
#include "relationship.h"
#include "replay.h"
#include "resource.h"
#include "rollback.h"
#include "save.h"
#include "schedule.h"
#include "scratch.h"
#include "sorted.h"
#include "state.h"
#include "system.h"
#include "timing.h"
#include "tracker.h"
#include "type.h"
#include "world.h"

#include "private.h"

#if defined(__cplusplus) && (defined(__GNUC__) || defined(__clang__))
#pragma GCC diagnostic pop
#endif

#endif
