/* Traits: what makes a type, or an archetype, more than rows of bytes. Whether a shortcut may be taken is decided by
 * the masks at the end, and nowhere else. An archetype has the traits of all its types. */
#ifndef WF_TYPE_TRAITS_H
#define WF_TYPE_TRAITS_H

enum {
    /* These follow from a type's desc. */
    WF_HOOKED = 1 << 0, /* a value that is given passes through hooks, or has strings to intern */
    WF_COPIES = 1 << 1, /* a value that is given is copied by a hook, and not taken over */
    WF_DROPS = 1 << 2,  /* it has a drop hook */
    WF_HAS_STRINGS = 1 << 3,
    WF_HAS_BITS = 1 << 4,
    WF_OVERALIGNED = 1 << 5,  /* to more than WF_PLAIN_ALIGN */
    WF_ONE_EDGE = 1 << 6,     /* a sparse, exclusive relationship, of which the spawn cache can link one */
    WF_LOCAL = 1 << 7,        /* a resource or sparse component that is not hashed, saved or held by checkpoints */
    WF_GUARDED = 1 << 8,      /* an index depends on its values, so no pointer to write through is given out */
    WF_SPARSE_NEEDS = 1 << 9, /* it has needs, and it or one of those is a sparse component */

    /* Weft gives these to its own types. */
    WF_BUILT_IN = 1 << 10,
    WF_UNIQUE = 1 << 11,      /* no two entities have the same value */
    WF_PRIVATE = 1 << 12,     /* a resource that only Weft writes */
    WF_LIST = 1 << 13,        /* a resource of many values */
    WF_PER_MACHINE = 1 << 14, /* a resource that is saved, but not hashed and not taken back by weft_rollback */

    /* These are an archetype's own. */
    WF_WATCHED = 1 << 15, /* a query with callbacks matches it; of a set, names it */
    WF_FAR = 1 << 16,     /* its index does not fit in a record */
    WF_CROWDED = 1 << 17, /* its map cannot tell all its columns apart */
    WF_ASLEEP = 1 << 18,  /* it is empty, and lasting queries do not list it: see query/sleep.h */
    WF_MOSTLY_TAGS = 1 << 19,

    /* Which kind of state keeps track of a type's values, if a column is not enough: see store/kinds.h. */
    WF_FIRST_KIND_BIT = 20,
    WF_KEPT = 0x7FF << WF_FIRST_KIND_BIT,
    /* The bit of the sets, for a sparse component. Every archetype of a world that has such a type has it too. */
    WF_SPARSE = 1 << (WF_FIRST_KIND_BIT + 6),
    WF_BUFFER = 1 << (WF_FIRST_KIND_BIT + 2), /* that of the buffers */

    WF_FORBID_CACHED_VALUE = WF_HOOKED | WF_KEPT | WF_SPARSE_NEEDS, /* the use of either cache for the type */
    WF_FORBID_PLAIN_SET = WF_HOOKED | WF_KEPT | WF_DROPS,
    WF_FORBID_PLAIN_STAGING = (WF_FORBID_PLAIN_SET & ~WF_SPARSE) | WF_OVERALIGNED,
    WF_FORBID_PLAIN_SPARSE = WF_HOOKED | WF_DROPS | WF_SPARSE_NEEDS | WF_WATCHED, /* of a set */
    WF_FORBID_CACHED_SPAWN = WF_WATCHED | WF_ASLEEP | WF_COPIES, /* this and the next two are of archetypes */
    WF_FORBID_CACHED_MOVE = WF_WATCHED | WF_ASLEEP,
    WF_FORBID_PLAIN_DESPAWN = WF_WATCHED | WF_DROPS | WF_KEPT
};

enum { WF_PLAIN_ALIGN = 8 };

#endif
